"""Keeps the questions of a homework that was given as a file, and the teacher's corrections."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from zeclib.classroom.homework.as_set import AsSet, Written
from zeclib.classroom.homework.assignments import Assignment, FileAssignment, HomeworkError
from zeclib.classroom.homework.homework_files import as_file
from zeclib.classroom.homework.later_answers import has_other_words
from zeclib.classroom.marking.markbook import Entry, Markbook
from zeclib.questions import BankError, Question, bank

_RECOVERED = (
    "This markbook did not have the answers as you set them, so they were taken from the question "
    "files of the computer that first marked the work. If yours differ, load the markbook from "
    "which you gave the homework out."
)


class Correction(NamedTuple):
    """Another way to mark one question, which counts only once the teacher has chosen it."""

    entry: Entry  # the decision that takes it
    change: str  # in words, such as "2 marks in place of 1"
    is_reworded: bool  # so it may be another question now, and no correction at all


def recording(book: Markbook, assignment: Assignment) -> list[Entry]:
    """Returns the entry that records a file's questions, if the markbook lacks them."""
    new = _as_set(assignment)
    if not new or _as_set(book.homework(assignment.code)):
        return []
    return [Entry("as set", new.plain(), assignment.code)]


def recover(book: Markbook, assignment: FileAssignment, slugs: list[str]) -> None:
    """Records a homework's questions from the question files, for a markbook that lacks them.

    That is done only if they make the very file that learners had.
    """
    with suppress(BankError, HomeworkError):
        questions = list(map(bank.question, slugs))
        made = as_file(assignment.lesson, assignment.class_code, assignment.title, questions)
        if made == assignment and made.as_set:
            book.add(Entry("as set", made.as_set.plain(), made.code, source="question files"))


def doubts_about_answers(book: Markbook, code: str) -> list[str]:
    """Returns a note if they were recovered, or recorded in two ways. No file vouches for them."""
    kept = book.standing("as set", code)
    if not (given := [entry.value for entry in kept if not entry.source]):
        return [_RECOVERED] * bool(kept)
    first, *others = map(AsSet.read, given)
    return [
        f"Two copies of the markbook gave this file out. In the later one, which counts unless you "
        f"have corrected it since, “{each.title}” has {change}. To mark by this computer's "
        "question file, give the homework out again."
        for other in others
        for each in other.asked.values()
        if (change := first.change_in(each))
    ]


def corrections(assignment: Assignment) -> list[Correction]:
    """Returns what the teacher has corrected in the question files since the homework was set."""
    if not (as_set := _as_set(assignment)):
        return []
    # Another computer may have an older copy.
    newer = (each for each in _in_bank(as_set) if not as_set.has_marked_by(each))
    return corrections_in(newer, assignment)


def corrections_in(questions: Iterable[Question], assignment: Assignment) -> list[Correction]:
    """Returns a correction for each of those questions that would mark the homework differently."""
    as_set = _as_set(assignment)
    return [
        Correction(
            Entry("corrected", Written.of(new).text, assignment.code, question=new.slug),
            change,
            has_other_words(new, as_set.asked[new.slug]),
        )
        for new in questions
        if as_set and (change := as_set.change_in(new))
    ]


def _in_bank(as_set: AsSet) -> Iterator[Question]:
    """Each question as its own file has it now. Another file may have one with the same slug."""
    homes = {f"{each.name}.toml": each.questions for each in bank.question_files()}
    for each in as_set.written:
        with suppress(BankError):
            new = homes.get(each.file, {}).get(each.slug) or bank.question(each.slug)
            if each.is_ours or not bank.is_ours(new):  # ours may stand in for an edited one
                yield new


def _as_set(assignment: Assignment) -> AsSet | None:
    return assignment.as_set if isinstance(assignment, FileAssignment) else None
