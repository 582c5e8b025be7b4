"""The answer box: one question from the bank, with its hints, feedback and solution."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from secrets import token_hex
from typing import Any, NoReturn

import htpy as h
from htpy import Node

from zeclib.controls import button, claim, fault, live, row
from zeclib.engine.errors import Refusal
from zeclib.keeping.progress import Change
from zeclib.keeping.records import QuestionRecord
from zeclib.panels.host import Host
from zeclib.panels.panel import NOTICE, Panel
from zeclib.panels.runs import Runs, dated
from zeclib.panels.state import Setting
from zeclib.panels.updates import at_once
from zeclib.questions import bank
from zeclib.questions.kinds.code import source_of
from zeclib.questions.marking import Mark
from zeclib.questions.model import BankError, Question, UnknownQuestion
from zeclib.questions.part import Part
from zeclib.questions.variants import Variant
from zeclib.questions.work import MOST_CHARACTERS, Work, standing
from zeclib.text.typeset import markdown
from zeclib.text.wording import counted
from zeclib.widgets.answer_boxes import (
    as_given,
    hint,
    marked,
    other_answer,
    question_box,
    step,
    tag,
)

_TRY_FIRST = "Have a go first, or take the hints."
_NOT_THEIR_RUN = "If this is your answer, run the cell to have it marked."
_CHANGED = "You have changed this since."


def exercise(slug: str, answer: object = None) -> Host:
    """Return the panel that asks the question with that `slug`.

    Give an `answer`, which is a value or a function, to check it from code. The panel's
    `check(answer, step=None, reason="")` does the same, and both save the answer in the learner's
    progress. If the question's file has a mistake, the panel shows it, and the rest of the lesson
    still runs.
    """

    def make() -> Exercise:
        panel = Exercise(bank.for_lesson(slug))
        if answer is not None:
            panel.check(answer)
        return panel

    return or_mistake(make)


def or_mistake(make: Callable[[], Panel]) -> Host:
    try:
        return Host(make())
    except UnknownQuestion as unknown:
        raise unknown.with_traceback(None) from None
    except BankError as mistake:
        return Host(Mistake(mistake))


class Mistake(Panel):
    """Stands in for a question that cannot be read, so that the rest of the lesson still runs."""

    def __init__(self, mistake: BankError) -> None:
        self._mistake, self.static = mistake, f"**A mistake in the question file.** {mistake}"
        super().__init__()

    def check(self, answer: object, step: str | None = None, reason: str = "") -> NoReturn:
        raise self._mistake

    def render(self) -> Node:
        said = h.b["There is a mistake in the question file."]
        return fault[said, f" {self._mistake} Mend it, and run this cell again."]


class _QuestionRuns(Runs["Exercise"]):
    """They are in the question's own records, where gates and the progress report see them too."""

    def start_again(self, **state: object) -> None:
        self._turn_to(token_hex(4))

    def go_back(self, id: str) -> None:
        if id in self.earlier():
            self._turn_to(id.removeprefix("#"))

    def _turn_to(self, run: str) -> None:
        self.panel.code = ""
        self.panel.work.turn_to_run(run)

    def can_start_again(self) -> bool:
        return bool(_done_in(self.panel.progress.about(self.panel.question.slug)))

    def earlier(self) -> dict[str, str]:
        return {
            f"#{run}": dated(done[-1].time, counted(_answers_in(done), "answer"))
            for run, entries in self.panel.progress.runs_at(self.panel.question.slug).items()
            if run != self.panel.work.run and (done := _done_in(entries))
        }

    def what_is_lost(self) -> str:
        return "It will count as not tried. What you have now will be under “Earlier runs”."


class Exercise(Panel):
    """One question, as far as this learner has got with it."""

    styles = ("exercises.css", "diagrams.css")
    offers_other_numbers = True
    kind_of_runs = _QuestionRuns
    code = Setting("")  # of the last function that was checked, even if it stopped with an error

    def __init__(self, question: Question, kept_as: str = "question") -> None:
        self.question, self.questions = question, frozenset([question.slug])
        self._in_cell = ""
        self.label = tag(question)
        super().__init__(f"{kept_as} {question.slug}")
        self.drafts.offers_lapsed = True  # as when a loaded file brings an answer to the same box

    def rebuild(self, moves: Sequence[Any]) -> None:
        self._turn_to_work(Work.resumed(self.question, self.progress))

    def hear(self, change: Change) -> None:
        slug = self.question.slug
        if slug in change.questions and (
            change.elsewhere or self.progress.run_at(slug) != self.work.run
        ):
            self.rebuild(())  # they may have turned to other numbers, or to another run
        super().hear(change)

    def _turn_to_work(self, work: Work) -> None:
        self.work = work
        # Replies to what was no attempt and so is not kept, by part and the answer typed over.
        self._unmarked: dict[tuple[str, QuestionRecord | None], Mark] = {}
        numbers = (f"{name}={value} " for name, value in sorted(work.variant.values.items()))
        self.drafts.scope = (work.run and f"{work.run} ") + "".join(numbers)

    def check(self, answer: object, step: str | None = None, reason: str = "") -> Mark:
        """Mark and keep an answer, as the button does. A derivation takes the name of a step."""
        part = self.question.part(step)
        if not self.follow().records_answers:
            return self._show_unrecorded(part, answer)
        with at_once():
            self._unmarked.pop(over := (part.name, self.work.latest(part)), None)
            mark = self.work.answer(part, answer, reason)
            if not mark.attempted:
                self._unmarked[over] = mark if mark.reply else Mark("blank", "Have a go first.")
            if part.in_code and mark.status != "blank":
                self.code = self._in_cell = source_of(answer) or self.code
            self.changed()
        return Mark("kept") if self.question.predict and mark.attempted else mark

    def _show_unrecorded(self, part: Part, answer: object) -> Mark:
        """This answer may not be the learner's, so it is marked only if they have given it."""
        mark, entry = part.attempt(self.work.variant, answer, {}), self.work.latest(part)
        given = (part.kept(answer)[:MOST_CHARACTERS], mark.status)
        if mark.attempted and not (entry and (entry.answer, entry.status) == given):
            mark = Mark("unreadable", _NOT_THEIR_RUN)
        self._unmarked[part.name, entry], self._in_cell = mark, source_of(answer)
        self.changed()
        return mark

    def do_check(self, name: str) -> None:
        part = self.question.part(name)
        self.send(part, *self._typed(part, self.fields))

    def unsent(self) -> list[tuple[Part, str, str]]:
        """Each part whose boxes hold something new, with the answer and the reason in them."""
        found = []
        for part in self.question.parts:
            texts = {name: self.drafts.shown(name, own) for name, own in self._boxes(part).items()}
            if self._is_retyped(part):
                found.append((part, *self._typed(part, texts)))
        self.changed()  # now, as a later save from here could replace newer drafts
        return found

    def send(self, part: Part, answer: str, reason: str) -> Mark:
        """Check or save what is in a part's boxes, as its button does."""
        with at_once():
            if (mark := self.check(answer, part.name, reason)).attempted:
                self.drafts.drop(*self._boxes(part))
        return mark

    def _typed(self, part: Part, texts: Mapping[str, str]) -> tuple[str, str]:
        *answer, reason = (texts.get(name, "") for name in self._boxes(part))
        return part.joined(answer), reason

    def _is_retyped(self, part: Part) -> bool:
        boxes = self._boxes(part)
        return any(map(self.drafts.differs, boxes, boxes.values()))

    def _boxes(self, part: Part) -> dict[str, str]:
        """What each of a part's boxes holds if nothing has been typed in it, the reason's last."""
        entry = self.work.latest(part)
        answer, reason = (entry.answer, entry.reason) if entry else ("", "")
        return part.boxes(part.name, answer) | {f"{part.name}-reason": reason}

    def do_settle(self, chosen: str) -> None:
        name, _, id = chosen.partition(" ")
        part = self.question.part(name)
        self.drafts.drop(*self._boxes(part))
        self.work.settle_on(part, id)

    def do_hint(self, name: str) -> None:
        self.work.take_hint(self.question.part(name))

    def do_solution(self, _: str) -> None:
        if not self._has_tried():
            raise Refusal(_TRY_FIRST)
        self.work.open_solution()

    def do_another(self, _: str) -> None:
        self._turn_to_work(self.work.another())

    def do_back(self, _: str) -> None:
        self._turn_to_work(self.work.turn_to(self.question.variants[0]))

    def done(self) -> bool:
        return standing(self.question, self.progress) == "done"

    def _has_tried(self) -> bool:
        first = self.question.parts[0]
        return bool(self.work.entries("answer")) or self.work.hints(first) == first.hints

    @cached_property
    def static(self) -> str:  # type: ignore[override]
        question, first = self.question, self.question.parts[0]
        lines = [f"**{self.label}: {question.title}**", question.ask]
        lines += [f"**Step 1 of {len(question.parts)}.** {first.ask}"] if first.ask else []
        lines += [f"**{letter}.** {text}" for letter, text in first.choices.items()]
        return "\n\n".join(map(Variant(question).fill, lines))

    def render(self) -> Node:
        question = self.question
        asked = live[self.work.variant.asked]
        body = h.div(data_key=self.drafts.scope)[
            self._prediction() if question.predict else self._parts()
        ]
        return question_box(
            question, self.label, asked, body, question.predict or self._ending(), NOTICE
        )

    def _prediction(self) -> Node:
        part, variant = self.question.part(), self.work.variant
        if entry := self.work.latest(part):
            mark = Mark("kept", "You will meet this prediction again, once you can test it.")
            box = as_given(variant, part, entry.answer, entry.reason)
        else:
            mark = self._unmarked.get((part.name, None), Mark("blank"))
            lock = button("Lock in my prediction", "check", part.name, primary=True)
            box = part.box(variant, part.name, "", "", lock)
        return box, h.div(role="status", data_key="mark")[self._marked(mark)], self._others(part)

    def _parts(self) -> Node:
        """Each step waits until the one before has been tried, as its words may give that away."""
        parts, shown = self.question.parts, []
        for at, part in enumerate(parts):
            shown.append(step(self.work.variant, part, self._part(part)))
            if not self.work.entries("solution") and not any(map(self.work.latest, parts[at:])):
                break
        return shown

    def _part(self, part: Part) -> Node:
        work, entry = self.work, self.work.latest(part)
        mark, taken = self._unmarked.get((part.name, entry)) or work.mark(part), work.hints(part)
        label = "Save" if part.in_words else "Check"
        buttons = [] if part.in_code else [button(label, "check", part.name, primary=True)]
        if len(taken) < len(part.hints) and mark.status != "right":
            buttons.append(button("Another hint" if taken else "Hint", "hint", part.name))
        hints = [hint(work.variant, part, at) for at in range(len(taken))]
        answer, reason = (entry.answer, entry.reason) if entry else ("", "")
        said = self._marked(mark)
        if mark.status in ("right", "kept") and not part.in_code:  # a wrong one's reply helps on
            instead = f"{_CHANGED} Press {label}."
            about = claim(" ".join(self._boxes(part)), instead)
            said = about[instead if self._is_retyped(part) else said]
        box = part.marked_box(work.variant, part.name, answer, reason, buttons, work.mark(part))
        lost = part.in_code and self._lost_code(part, entry)
        return box, h.div(role="status", data_key="mark")[said, hints], self._others(part), lost

    def _others(self, part: Part) -> Node:
        shown, history = self.work.latest(part), self.progress.records.history(self.question.slug)
        offers = []
        for entry in self.work.other_answers(part):
            is_apart = shown and not history.saw(shown, entry)
            keep = shown and is_apart and f"{part.name} {shown.stamp.id}"
            use = f"{part.name} {entry.stamp.id}"
            given = (self.work.variant, part, entry.answer, entry.reason)
            offers.append(other_answer(*given, use=use, keep=keep or None))
        return offers

    def _marked(self, mark: Mark) -> Node:
        return None if mark.status == "kept" and self.follow().not_saving else marked(mark)

    def _lost_code(self, part: Part, entry: QuestionRecord | None) -> Node:
        """The code that counts as the answer, or that was last checked, if its cell has other."""
        answer = entry.answer if entry else ""
        is_at_issue = (part.name, entry) not in self._unmarked or self.work.other_answers(part)
        if is_at_issue and self._in_cell and answer not in ("", self._in_cell[:MOST_CHARACTERS]):
            code, what = answer, "the code that counts as your answer"
        else:
            code, what = self.code or answer, "what you last had checked"
        return (
            code not in ("", self._in_cell)
            and h.div(".zl-hint.zl-lost-code")[
                h.b["Your code is no longer in its cell."],
                f" This is {what}. Copy it back to carry on.",
                h.pre(tabindex=0)[h.code[code]],
            ]
        )

    def _ending(self) -> Node:
        work, question = self.work, self.question
        statuses = {work.mark(part).status for part in question.parts}
        asked, written = bool(work.entries("solution")), statuses == {"kept"}
        solution, buttons = None, []
        if asked or statuses <= {"right", "kept"}:
            solution = h.details(".zl-solution", open=asked or written)[
                h.summary["A model answer" if written else "Worked solution"],
                markdown(work.variant.solution),
            ]
        else:
            why_not = None if self._has_tried() else _TRY_FIRST
            buttons.append(button("Show the solution", "solution", why_not=why_not))
        if self.offers_other_numbers and len(question.variants) > 1:
            buttons.append(button("Another like this", "another"))
        if self.offers_other_numbers and work.variant.values != question.variants[0]:
            buttons.append(button("Back to the lesson's numbers", "back"))
        return (
            h.div(aria_live="polite", data_key="solution")[solution],
            h.div(".zl-foot", data_key="foot")[bool(buttons) and row(buttons)],
        )


def _done_in(run: list[QuestionRecord]) -> list[QuestionRecord]:
    return [entry for entry in run if entry.event != "run"]


def _answers_in(run: list[QuestionRecord]) -> int:
    return sum(entry.event == "answer" for entry in run)
