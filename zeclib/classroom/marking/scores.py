"""Work the marks out again from the raw answers, with the teacher's own copy of the bank."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import inf
from typing import Any, NamedTuple

from zeclib.classroom.homework.assignments import Assignment, FileAssignment, marked_parts
from zeclib.classroom.homework.codes import digest
from zeclib.classroom.homework.editions import differences, edition, same_question
from zeclib.classroom.homework.hand_ins import VERSION_NUMBER, Answer, Task
from zeclib.classroom.homework.lesson_hand_in import GAME
from zeclib.classroom.homework.lesson_work import LessonWork
from zeclib.classroom.marking.intake import Received
from zeclib.classroom.marking.mark_cache import MarkCache, long_digest
from zeclib.keeping.order import unreplaced
from zeclib.questions import BankError, Mark, Question, Variant, bank, mark
from zeclib.questions.marking import Status
from zeclib.questions.model import Values, in_words
from zeclib.questions.part import Part
from zeclib.text.numbers import percent
from zeclib.text.wording import counted

CellValue = int | float | str  # an empty text is no mark at all
Work = Sequence[Received]

TO_MARK = "to mark"  # by the teacher. Until then there is no percentage
EXCUSED, ABSENT = "excused", "absent"

_VERDICTS = {
    "right": "right",
    "wrong": "wrong",
    "rounded": "rounded too far",
    "carried": "right after an earlier slip",
    "unreadable": "unreadable",
    "kept": "for you to read",
}
_NUMERAL = re.compile(r"-?[\d./%]{1,12}")


@dataclass
class Column:
    """One of the questions that were set."""

    label: str  # Q1, Q2, ...
    slug: str
    question: Question | None  # None if the bank no longer has it
    out_of: int

    @property
    def title(self) -> str:
        return self.question.title if self.question else self.slug

    @cached_property
    def edition(self) -> str:
        return edition(self.question) if self.question else ""

    @cached_property
    def marked_parts(self) -> list[Part]:
        return marked_parts(self.question) if self.question else []

    @cached_property
    def skill(self) -> str:
        """The first release's questions name none, so they have that of today's."""
        try:
            return (self.question and self.question.skill) or bank.question(self.slug).skill
        except BankError:
            return ""

    @cached_property
    def wording(self) -> str:
        """A digest of all that the question holds, replies and marks too."""
        return long_digest(repr(self.question))


class Step(NamedTuple):
    """A mark as plain data."""

    status: str
    misconception: str
    reply: str
    share: float | None
    key: str  # the right answer, as it would be typed
    cells: Mapping[str, Status]  # of a diagram, by address


@dataclass
class Score:
    """One learner's work on one question."""

    points: CellValue
    task: Task | None = None
    variant: Variant | None = None  # None if it could not be marked
    marks: Mapping[str, Step] = field(default_factory=dict)
    key: str = ""  # in the memo
    notes: list[str] = field(default_factory=list)

    @property
    def answers(self) -> Mapping[str, Answer]:
        return self.task.answers if self.task else {}

    @cached_property
    def digest(self) -> str:
        """What a decision is made on. Earlier gradebooks hold only its first four characters."""
        given = sorted((s, a.text, a.reason) for s, a in self.answers.items() if a.text or a.reason)
        values = sorted(self.task.values.items()) if self.task and given else []
        texts = json.dumps([each[:2] for each in given])
        return digest(texts)[:4] + digest(json.dumps([given, values]))

    @property
    def time(self) -> str:
        return max((each.time for each in self.answers.values()), default="")

    @property
    def unreadable(self) -> list[str]:
        return [self.answers[s].text for s, m in self.marks.items() if m.status == "unreadable"]

    @property
    def verdicts(self) -> str:
        said = (
            f'"{self.answers[step].text:.60}" is {_VERDICTS[each.status]}'
            if each.share is None
            else f"{percent(each.share, 0)} of the diagram is right"
            for step, each in self.marks.items()
            if each.status != "blank"
        )
        return ", ".join(said) or "there is no answer"


class Scorer:
    def __init__(
        self,
        assignment: Assignment,
        slugs: Sequence[str],
        everyone: Sequence[Work],
        memo: MarkCache,
        worths: Mapping[str, int],  # as last recorded, for a question that is not here
    ) -> None:
        self.assignment, self._memo = assignment, memo
        self.columns = [
            _column(assignment, f"Q{n}", slug, worths.get(slug, 1))
            for n, slug in enumerate(slugs, 1)
        ]
        self._variants: dict[tuple[object, ...], Variant] = {}
        # One learner's odd copy may be an edited file. The same in several is a bank that changed.
        self._editions = Counter(
            (column.slug, found[1].edition if (found := _latest(work, column.slug)) else None)
            for work in everyone
            if work
            for column in self.columns
        )

    def notes(self) -> list[str]:
        notes = []
        for column in self.columns:
            named = f"{column.label} ({column.title})"
            others = sum(
                count
                for (slug, seen), count in self._editions.items()
                if slug == column.slug and seen != column.edition
            )
            if not column.question:
                notes.append(f"{named} {self.assignment.where_to_look}")
            elif others and not isinstance(self.assignment, FileAssignment):
                notes.append(
                    f"{named} is not as it was in the copy of "
                    f"{counted(others, 'learner')}. Where it is still the same question, your "
                    "copy decides what is right, on the numbers that they were given."
                )
        return notes

    def score(self, work: Work, column: Column) -> Score:
        found = _latest(work, column.slug)
        if found is None:
            shared = self._editions[column.slug, None] > 1
            points = TO_MARK if shared or not column.question else 0
            return Score(points, notes=[f"{column.label} is not in this hand-in."])
        name, task = found
        score = Score(TO_MARK, task)
        if not (asked := column.question):
            return score
        try:
            values, figures = self._numbers(work, column, asked, name, task, score.notes)
            if values is not None:
                numbers = (column.slug, figures, *sorted(values.items()))
                variant = self._variants.setdefault(numbers, Variant(asked, values, figures))
                texts = {step: answer.text for step, answer in sorted(task.answers.items())}
                key = long_digest(f"{column.wording} {numbers} {texts}")
                score.points, steps = self._memo.get(key, lambda: _marked(column, variant, texts))
                score.marks = {step: Step(*each) for step, each in steps.items()}
                score.variant, score.key = variant, key
        except BankError as mistake:
            score.notes.append(f"{column.label} could not be marked. {mistake}")
        return score

    def _numbers(
        self, work: Work, column: Column, asked: Question, name: str, task: Task, notes: list[str]
    ) -> tuple[Values | None, int]:
        """The numbers to mark by, and the figures that were asked for.

        For a homework that was given as a file, only the markbook has them.
        """
        if not (isinstance(set_as := self.assignment, FileAssignment) and set_as.as_set):
            return self._values(work, column, asked, name, task, notes), task.figures
        number = set_as.version(column.slug, name, len(asked.variants))
        if task.values != (own := {VERSION_NUMBER: str(number)}):
            notes.append(_other_numbers(column, task, own))
        return asked.variants[number - 1], set_as.as_set.figures(column.slug)

    def _values(
        self, work: Work, column: Column, asked: Question, name: str, task: Task, notes: list[str]
    ) -> Values | None:
        """The numbers to mark by, if there are any that can be relied on."""
        if isinstance(self.assignment, LessonWork) and task.values in asked.variants:
            own = task.values  # in a lesson, the learner chooses
        else:
            own = self._memo.get(
                long_digest(f"{column.wording} {self.assignment.code} {name}"),
                lambda: self.assignment.variant(asked, name).values,
            )
        steps = {GAME, *(part.name for part in asked.parts)}
        usable = task.answers.keys() <= steps and same_question(task.edition, column.edition)
        if task.edition == column.edition or (usable and task.values == own):
            if task.values != own:
                notes.append(_other_numbers(column, task, own))
            return own
        if usable and task.values in asked.variants and self._began_as_set(work, column, task):
            return task.values
        shared = self._editions[column.slug, task.edition] > 1
        if usable and shared and _fits(asked, task.values):
            return task.values
        notes.append(
            f"{column.label} is left for you: this learner had another version of it "
            f"({shown(task.values)})."
        )
        return None

    def _began_as_set(self, work: Work, column: Column, task: Task) -> bool:
        """Whether the code vouches for this learner's variants, where the bank now has others."""
        slugs = {each.slug for each in self.columns}
        return "variants" in differences(task.edition, column.edition) and any(
            self.assignment.has_variants_of({t.slug: t.edition for t in tasks if t.slug in slugs})
            for tasks in (hand_in.tasks for _, hand_in in work)
        )


def _other_numbers(column: Column, task: Task, own: Values) -> str:
    return (
        f"{column.label}: the file has {shown(task.values)}, but this learner was set "
        f"{shown(own)}. It is marked by the numbers that were set."
    )


def answers_digest(work: Work, slug: str) -> str:
    """Returns the digest of a learner's answers to one question, without marking them."""
    found = _latest(work, slug)
    return Score("", found[1] if found else None).digest


def digest_of_all(digests: Iterable[str]) -> str:
    """Returns the digest that a total is decided on, or nothing if one of these is not known."""
    starts = sorted(each[:4] for each in digests)
    return digest(" ".join(starts)) if all(starts) else ""


def _marked(column: Column, variant: Variant, texts: Mapping[str, str]) -> tuple[CellValue, Any]:
    marks, parts = mark(variant, texts), variant.question.parts
    steps = {}
    for part in parts:
        each = marks[part.name]
        share = None if each.share is None else float(each.share)
        steps[part.name] = Step(
            each.status,
            each.misconception,
            each.reply,
            share,
            part.typed_key(variant),
            dict(each.cells),
        )
    if not column.marked_parts and any(text.strip() for text in texts.values()):
        return TO_MARK, steps
    return number(sum(part.marks * earns(marks[part.name]) for part in parts)), steps


def number(amount: float | Fraction, places: int = 2) -> int | float:
    rounded = round(float(amount), places)
    return int(rounded) if rounded.is_integer() else rounded


def earns(mark: Mark) -> Fraction:
    """The share of its part's marks. A slip costs its own step, and none that follows from it."""
    return Fraction(mark.status in ("right", "carried")) if mark.share is None else mark.share


def shown(values: Values) -> str:
    return in_words(values)[:200] or "no numbers"


def _latest(work: Work, slug: str) -> tuple[str, Task] | None:
    """The name that the numbers came from, and the latest answers to the numbers last worked on."""
    given = [
        (hand_in.begun_as or hand_in.name, task)
        for _, hand_in in work
        for task in hand_in.tasks
        if task.slug == slug
    ]
    if not given:
        return None
    if len(given) == 1:
        return given[0]
    every = [answer for _, task in given for answer in task.answers.values()]
    places = {answer: -at for at, answer in enumerate(unreplaced(every))}
    name, last = max(
        given,
        key=lambda each: max((places.get(a, -inf) for a in each[1].answers.values()), default=-inf),
    )
    alike = [task for _, task in given if task.values == last.values]
    answers = {
        part: unreplaced(task.answers[part] for task in alike if part in task.answers)[0]
        for part in dict.fromkeys(part for task in alike for part in task.answers)
    }
    return name, Task(slug, last.edition, last.values, answers, min(t.figures for t in alike))


def _column(assignment: Assignment, label: str, slug: str, last_worth: int) -> Column:
    try:
        asked = assignment.question(slug)
    except BankError:
        return Column(label, slug, None, last_worth)
    return Column(label, slug, asked, assignment.out_of(asked))


def _fits(asked: Question, values: Values) -> bool:
    """Whether these could be the question's parameters. Words from a file never reach a page."""
    return values.keys() == asked.variants[0].keys() and all(
        _NUMERAL.fullmatch(value) or any(each[name] == value for each in asked.variants)
        for name, value in values.items()
    )
