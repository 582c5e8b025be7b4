"""Keeps the questions of a homework that was given as a file, and the teacher's corrections."""

from contextlib import suppress

from zeclib.classroom.homework.as_set import Written
from zeclib.classroom.homework.assignments import Assignment, FileAssignment, HomeworkError
from zeclib.classroom.homework.homework_files import as_file
from zeclib.classroom.marking.markbook import Entry, Markbook
from zeclib.questions import BankError, bank


def recording(book: Markbook, assignment: FileAssignment) -> list[Entry]:
    """Returns the entries that record a homework's questions as it is given out.

    Its code owes nothing to their answers, so it may be given out again with those corrected.
    """
    known = book.homework(assignment.code)
    old, new = isinstance(known, FileAssignment) and known.as_set, assignment.as_set
    if not new or new is old:
        return []
    if not old:
        return [Entry("as set", new.plain(), assignment.code)]
    changed = (each for each in new.written if old.change_in(new.asked[each.slug]))
    return [_correction(assignment, each) for each in changed]


def recover(book: Markbook, assignment: FileAssignment, slugs: list[str]) -> None:
    """Records a homework's questions from the question files, for a markbook that lacks them.

    That is done only if they make the very file that learners had.
    """
    with suppress(BankError, HomeworkError):
        questions = list(map(bank.question, slugs))
        made = as_file(assignment.lesson, assignment.class_code, assignment.title, questions)
        if made == assignment and made.as_set:
            book.add(Entry("as set", made.as_set.plain(), made.code, source="question files"))


def corrections(assignment: Assignment) -> list[tuple[Entry, str]]:
    """Returns a decision for each question that the teacher has corrected, with what changed."""
    if not isinstance(assignment, FileAssignment) or not assignment.as_set:
        return []
    found = assignment.as_set.corrections_in_bank()
    return [(_correction(assignment, Written.of(new)), change) for new, change in found]


def _correction(assignment: Assignment, written: Written) -> Entry:
    return Entry("corrected", written.text, assignment.code, question=written.slug)
