"""Panels that put a learner's own answer to work, or check it against simulated results."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from inspect import signature

import sympy
from htpy import Node

from zeclib.answers.reading import is_tame
from zeclib.controls import button, faint, note, row
from zeclib.engine.errors import refuse
from zeclib.game.dealing import generator, new_seed
from zeclib.panels.host import Host
from zeclib.panels.state import Setting
from zeclib.questions import bank
from zeclib.questions.kinds.typed import Typed
from zeclib.questions.model import BankError, Question
from zeclib.questions.variants import Variant
from zeclib.questions.work import Work
from zeclib.text.typeset import maths
from zeclib.text.wording import doubted
from zeclib.widgets.chance import MOST_RUNS, why_no_more_runs
from zeclib.widgets.exercises import or_mistake
from zeclib.widgets.gates import Gate
from zeclib.widgets.showing import stopped

Show = Callable[..., object]
Deal = Callable[..., Iterable[object]]


def with_answer(
    slug: str, show: Show, title: str, step: str | None = None, *, deal: Deal | None = None
) -> Host:
    """Return a panel that shows `show(answer)` for the learner's latest answer, right or wrong.

    - `slug` names the question, and `step` names one of its steps.
    - `show` is given the answer as a sympy value, and a right rounding as the exact value. What it
      may return is the same as for `after`.
    - `title` heads the panel.
    - `deal(seed)` returns one run of simulated results. With it the call is
      `show(answer, results)`, and a button pools another run with the results.

    If the two functions also take the question's parameters between them, the panel follows the
    learner to other numbers.
    """

    def make() -> WithAnswer:
        question = bank.for_lesson(slug)
        if deal is None:
            return WithAnswer(question, step, show, title)
        return PooledCheck(question, step, show, title, deal)

    return or_mistake(make)


class WithAnswer(Gate):
    def __init__(self, question: Question, step: str | None, show: Show, title: str) -> None:
        self._question, self._part = question, question.part(step)
        if not isinstance(self._part, Typed):
            raise BankError(
                f"{question.file}, {question.slug}: it has no number or formula to use."
            )
        waits = f"This works on your own answer to “{question.title}”, once you have given one."
        super().__init__(title, [question.slug], waits, show)

    def inside(self) -> Node:
        work = Work.resumed(self._question, self.progress)
        variant, mark = work.variant, work.mark(self._part)
        follows = variant.values.keys() <= self._parameters()
        if not follows and variant.values != self._question.variants[0]:
            return faint[
                "This works with the lesson's own numbers, and you have turned to others. To use "
                "it, press “Back to the lesson's numbers” in the question."
            ]
        if (value := mark.value) is None:
            return None
        said: Node = faint["Your answer: ", maths(mark.read_as)]
        if mark.status == "right" and not value.free_symbols and not self._question.predict:
            # A rounding that is right must not fail against a hundred thousand hands.
            exact = variant.numbers[self._part.name]
            said = said, value != exact and faint["This uses the exact value that you rounded."]
            value = exact
        if not is_tame(value):
            return said, stopped["Your answer grows too fast to be tried here."]
        token = doubted.set(mark.status != "right")
        try:
            return said, self._tried(value, work, _numbers(variant) if follows else {})
        finally:
            doubted.reset(token)

    def _parameters(self) -> set[str]:
        return _named_by(self.show)

    def _tried(self, answer: sympy.Expr, work: Work, numbers: Mapping[str, object]) -> Node:
        return self.result(lambda: self.show(answer, **numbers), answer, numbers)


class PooledCheck(WithAnswer):
    """Results are only ever added to. Neither a new answer nor a rerun of the cell deals afresh."""

    runs = Setting[dict[str, int]]({})  # for each go at the question

    def __init__(
        self, question: Question, step: str | None, show: Show, title: str, deal: Deal
    ) -> None:
        self._deal = deal
        self._run = lru_cache(MOST_RUNS)(lambda seed, **numbers: list(deal(seed, **numbers)))
        super().__init__(question, step, show, title)

    def do_more(self, go: str) -> None:
        refuse(why_no_more_runs(self._runs_of(go)))
        self.runs[go] = self._runs_of(go) + 1

    def _runs_of(self, go: str) -> int:
        runs = self.runs.get(go, 1)
        return runs if runs in range(1, MOST_RUNS + 1) else 1

    def _parameters(self) -> set[str]:
        return _named_by(self.show) | _named_by(self._deal)

    def _tried(self, answer: sympy.Expr, work: Work, numbers: Mapping[str, object]) -> Node:
        # The time of the first answer differs from learner to learner, and never changes.
        go = work.entries("answer")[0].time
        runs = self._runs_of(go)

        def show() -> object:
            seeds = (new_seed(generator(f"{go} {run}")) for run in range(runs))
            dealt = (self._run(seed, **_taken_by(self._deal, numbers)) for seed in seeds)
            results = [result for run in dealt for result in run]
            return self.show(answer, results, **_taken_by(self.show, numbers))

        more = button("Deal more, and pool the runs", "more", go, why_not=why_no_more_runs(runs))
        so_far = f"{runs} runs are pooled here." if runs > 1 else "This is one run."
        return self.result(show, answer, numbers, go, runs), row(more, note[so_far])


def _numbers(variant: Variant) -> dict[str, object]:
    return {name: variant.numbers.get(name, word) for name, word in variant.values.items()}


def _named_by(function: Show) -> set[str]:
    """A function's parameters after the first, which is the answer or the seed."""
    return set(list(signature(function).parameters)[1:])


def _taken_by(function: Show, numbers: Mapping[str, object]) -> dict[str, object]:
    return {name: numbers[name] for name in numbers.keys() & _named_by(function)}
