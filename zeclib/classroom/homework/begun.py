"""One learner's homework, kept in their progress beside their lessons."""

from contextlib import suppress
from dataclasses import replace
from secrets import token_hex
from typing import Self

from zeclib.classroom.homework.assignments import Assignment, FileAssignment, HomeworkError
from zeclib.classroom.homework.editions import edition
from zeclib.classroom.homework.hand_ins import (
    FROM_A_FILE,
    VERSION_NUMBER,
    Answer,
    HandIn,
    Task,
    as_text,
    checked_name,
    read_hand_in,
    write_hand_in,
)
from zeclib.classroom.homework.homework_files import HomeworkFile, file_name
from zeclib.keeping.progress import Progress
from zeclib.keeping.records import ValueRecord, as_json
from zeclib.questions import BankError, Variant
from zeclib.questions.work import MOST_CHARACTERS
from zeclib.questions.writer import Table

_COVER = "homework cover "


class BegunHomework:
    """The cover is a hand-in without answers. It fixes the numbers, whatever the bank becomes."""

    def __init__(self, cover: HandIn, progress: Progress) -> None:
        self.cover, self.progress = cover, progress

    @classmethod
    def open(cls, homework: Assignment | HomeworkFile, progress: Progress) -> Self:
        """That learner's work on a homework, which is begun now if it has not been."""
        assignment = homework.assignment if isinstance(homework, HomeworkFile) else homework
        for each in begun_homeworks(progress):
            if each.cover.assignment == assignment:
                return cls(each.cover, progress)
        return cls.load(blank_hand_in(homework, progress.name, token_hex(4)), progress)

    @classmethod
    def load(cls, hand_in: HandIn, progress: Progress) -> Self:
        """Carry on from a hand-in. No answer that it has not replaced is lost."""
        cover = replace(hand_in, tasks=tuple(replace(task, answers={}) for task in hand_in.tasks))
        begun = cls(cover, progress)
        progress.keep(_COVER + cover.assignment.code, write_hand_in(cover).decode())
        progress.add(
            ValueRecord(time, begun._key(task, part), "", as_json([text, reason]), id, after)
            for task in hand_in.tasks
            for part, (time, text, reason, id, after) in task.answers.items()
        )
        return begun

    def keep(self, task: Task, part: str, text: str, reason: str) -> None:
        """Whatever was typed, readable or not."""
        self.progress.keep(self._key(task, part), [text, reason])

    def typed(self, task: Task, part: str) -> tuple[str, str]:
        return _texts(self.progress.records.value(self._key(task, part)))

    def typed_elsewhere(self, task: Task, part: str) -> list[tuple[str, str]]:
        """Other answers in that box, given on a computer that had not seen the one that shows."""
        rivals = map(_texts, self.progress.records.rivals(self._key(task, part)))
        return [texts for texts in rivals if "".join(texts).strip()]

    def hand_in(self) -> HandIn:
        self.progress.refresh()
        cover, name = self.cover, self.progress.name
        numbers_of = cover.begun_as or cover.name
        begun_as = (
            "" if cover.assignment.key(name) == cover.assignment.key(numbers_of) else numbers_of
        )
        return replace(
            cover, name=name, begun_as=begun_as, tasks=tuple(map(self._answered, cover.tasks))
        )

    def _answered(self, task: Task) -> Task:
        start, answers = self._key(task, ""), {}
        for key, runs in self.progress.records.values.items():
            if key.startswith(start) and (value := runs.get("")):
                text, reason = (
                    as_text(each).strip()[:MOST_CHARACTERS] for each in _texts(value.plain)
                )
                time, id, after = value.stamp
                answers[key.removeprefix(start)] = Answer(time, text, reason, id, after)
        return replace(task, answers=answers)

    def _key(self, task: Task, part: str) -> str:
        values = ",".join(f"{name}={value}" for name, value in sorted(task.values.items()))
        return f"homework {self.cover.assignment.code} {task.slug} ({values}) {part}"


def _texts(stored: object) -> tuple[str, str]:
    match stored:
        case [str(text), str(reason)]:
            return text, reason
    return "", ""


def blank_hand_in(homework: Assignment | HomeworkFile, name: str, id: str) -> HandIn:
    """That learner's questions. A code is refused if this copy of the course lacks one of them."""
    name = checked_name(name)
    if isinstance(homework, HomeworkFile):
        tasks = (_task_in(homework, question, name) for question in homework.questions)
        return HandIn(homework.assignment, name, id, tuple(tasks))
    if isinstance(homework, FileAssignment):
        raise HomeworkError(
            f"This homework's questions come in a file, {file_name(homework)}. Get it from your "
            "teacher, and load it here."
        )
    if not (questions := [homework.question(slug) for slug in homework.slugs()]):
        raise HomeworkError(
            "The code is sound, but this copy of the course lacks one of its questions. Ask your "
            "teacher to give the homework out as a file, and load that here."
        )
    return HandIn(homework, name, id, tuple(_task(homework.variant(q, name)) for q in questions))


def _task_in(file: HomeworkFile, question: Table, name: str) -> Task:
    number, blank = file.blank_for(question, name)
    return Task(question["question"], FROM_A_FILE, {VERSION_NUMBER: str(number)}, blank=blank)


def _task(variant: Variant) -> Task:
    task = Task(variant.question.slug, edition(variant.question), variant.values)
    with suppress(BankError):  # the page says so in the question's place
        return replace(task, figures=variant.figures)
    return task


def begun_homeworks(progress: Progress) -> list[BegunHomework]:
    """Every homework that this learner has begun."""
    found = []
    for key in progress.records.values:
        if key.startswith(_COVER):
            with suppress(HomeworkError):
                cover = read_hand_in(str(progress.records.value(key)).encode())
                found.append(BegunHomework(cover, progress))
    return found
