"""Parts of a lesson that would give an answer away, and so wait for the learner."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import htpy as h
from htpy import Node

from zeclib.controls import button, faint, live, row, title
from zeclib.panels.host import Host
from zeclib.panels.panel import Panel
from zeclib.panels.state import Setting
from zeclib.questions import bank
from zeclib.questions.marking import Mark
from zeclib.questions.model import BankError, Note, Question
from zeclib.questions.variants import Variant
from zeclib.questions.work import Work, standing
from zeclib.text.typeset import markdown
from zeclib.text.wording import listed
from zeclib.widgets.answer_boxes import as_given
from zeclib.widgets.exercises import or_mistake
from zeclib.widgets.showing import outcome


def reveal(slug: str) -> Host:
    """Return a panel that shows a note from a question file, or a prediction beside its answer.

    `slug` names the note or the prediction. The panel opens once the questions in its `after` field
    are finished, or when the learner asks to see it.
    """

    def make() -> Gate:
        found = bank.find(slug)
        if isinstance(found, Note):
            return After(found.after, lambda: found.text, found.title)
        if not found.predict:
            raise BankError(f"{found.file}, {slug}: only a note or a prediction can be revealed.")
        return LookBack(found)

    return or_mistake(make)


def after(slugs: str | Iterable[str], show: Callable[[], object], title: str) -> Host:
    """Return a panel that shows what `show()` returns, once some questions are finished.

    - `slugs` names one question or several. A question is finished when it is answered rightly or
      its solution is opened. The learner can also ask to see the panel sooner.
    - `show` is called only then. It returns Markdown, a sympy value, a picture, a comparison, a
      zeclib widget or a list of these, and displays nothing itself.
    - `title` heads the panel.
    """
    return or_mistake(lambda: After([slugs] if isinstance(slugs, str) else slugs, show, title))


class Gate(Panel):
    styles = ("exercises.css",)
    offers_restart = False

    def __init__(
        self, title: str, slugs: list[str], waits: str, show: Callable[..., object]
    ) -> None:
        self.title, self.show, self._waits = title, show, waits
        self.static, self.questions = f"**{title}**\n\n{waits}", frozenset(slugs)
        super().__init__("gate", title, slugs)

    def rebuild(self, moves: Sequence[Any]) -> None:
        self._shown: tuple[object, Node] | None = None  # what it is about, and what came of that

    def inside(self) -> Node:
        """None while the gate is shut."""
        raise NotImplementedError

    def shut(self) -> Node:
        return faint[self._waits]

    def render(self) -> Node:
        inside = self.inside()
        state, shown = ("shut", self.shut()) if inside is None else ("open", inside)
        return h.section(f".zl-gate.zl-{state}", aria_label=self.title)[
            title[self.title], live[shown]
        ]

    def result(self, show: Callable[[], object], *about: object) -> Node:
        """`show` is called only when the gate opens, and again only if what it is about changes."""
        if self._shown is None or self._shown[0] != about:
            self._shown = about, outcome(show)
        return self._shown[1]


class After(Gate):
    asked = Setting(False)

    def __init__(
        self, slugs: Iterable[str], show: Callable[[], object], title: str, also: Iterable[str] = ()
    ) -> None:
        if not callable(show):
            raise TypeError("Pass a function that makes what is to be shown: lambda: ...")
        self._awaited = [bank.for_lesson(slug) for slug in slugs]
        names = [f"“{question.title}”" for question in self._awaited]
        waits = "Open this when ready."
        if names:
            waits = f"This opens when you have finished {listed(names)}."
        super().__init__(title, [*(each.slug for each in self._awaited), *also], waits, show)

    def do_open(self, shut: str) -> None:
        self.asked = not shut

    def inside(self) -> Node:
        standings = {standing(question, self.progress) for question in self._awaited}
        if standings and standings <= {"done", "shown"}:
            return [self.opened()]
        hide = h.div(".zl-keeping")[row(button("Hide it again", "open", "shut"))]
        return [self.opened(), hide] if self.asked else None

    def opened(self) -> Node:
        return self.result(self.show)

    def shut(self) -> Node:
        return row(super().shut(), button("Show it now", "open"))


class LookBack(After):
    def __init__(self, prediction: Question) -> None:
        self.prediction = prediction
        title = f"Back to your prediction: {prediction.title}"
        super().__init__(prediction.after, lambda: None, title, also=[prediction.slug])

    def opened(self) -> Node:
        question, part = self.prediction, self.prediction.part()
        variant = Variant(question)
        work = Work(variant, self.progress)
        said: Node = h.p["You made no prediction this time."]
        if entry := work.latest(part):
            said = as_given(variant, part, entry.answer, entry.reason), _hindsight(work.mark(part))
        answer = f"**The answer:** {answer}\n\n" if (answer := variant.answer(part)) else ""
        return said, markdown(answer + variant.fill(question.solution))


def _hindsight(mark: Mark) -> Node:
    verdict = "**You were right.** " if mark.status == "right" else ""
    named = f"**A common trap: “{mark.misconception}”.** " if mark.misconception else ""
    return mark.attempted and markdown(verdict + named + mark.reply)
