"""Lays the teacher's own marks and comment over a learner's automatic marks, where they hold."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from zeclib.classroom.marking.markbook import NO_FILE, TOTAL, Entry, Markbook
from zeclib.classroom.marking.scores import TO_MARK, Column, answers_digest, digest_of_all

if TYPE_CHECKING:
    from zeclib.classroom.marking.results import Row

Counted = Callable[[Entry], list[str]]
Worth = Callable[[Entry], dict[str, int]]


def counted_then(book: Markbook, decision: Entry) -> list[str]:
    """Returns the slugs that counted when the teacher decided that, or none if it is not known."""
    position = _position(decision)
    undone = {entry.value for entry in book.standing("undo", "") if book.held(entry, position)}
    chosen = [
        entry
        for entry in book.about(decision.homework)
        if entry.kind == "questions" and book.held(entry, position)
        if entry.stamp.id not in undone
    ]
    found = chosen[-1:] or book.standing("set", decision.homework)
    return list(found[0].value) if found else []


def last_worths(book: Markbook, code: str) -> dict[str, int]:
    """Returns what each question was out of when it was last marked, here or in a gradebook."""
    marked = book.standing("marked", code)
    return {slug: out_of for entry in marked for slug, (*_, out_of) in entry.value.items()}


def other_worths(book: Markbook, code: str, columns: Sequence[Column]) -> dict[str, list[Entry]]:
    """Returns the automatic marks of each question that was not always out of what it is now."""
    marked = book.standing("marked", code)
    found = [(each, [e for e in marked if each.slug in e.value]) for each in columns]
    return {
        column.slug: entries
        for column, entries in found
        if column.question and any(e.value[column.slug][2] != column.out_of for e in entries)
    }


def worth_then(
    book: Markbook, marked: Mapping[str, list[Entry]], decision: Entry
) -> dict[str, int]:
    """Returns what those questions were out of when the teacher decided that, where it is known."""
    position = _position(decision)
    return {
        slug: entry.value[slug][2]
        for slug, entries in marked.items()
        for entry in entries
        if book.held(entry, position)
    }


def _position(decision: Entry) -> str:
    """What was typed in a gradebook was decided on the markbook as that gradebook showed it."""
    return decision.source.partition(" ")[2] if decision.source else decision.stamp.id


def apply_decisions(row: "Row", entries: Sequence[Entry], counted: Counted, worth: Worth) -> None:
    """Fills in the row's changes and comment.

    `counted` gives the slugs behind a total, and `worth` what questions were then out of.
    """
    notes, decided = row.learner.notes, defaultdict(list)
    for entry in (entry for entry in entries if entry.kind == "mark"):
        decided[entry.question].append(entry)
    for question, label in (*((each.slug, each.label) for each in row.columns), (TOTAL, "Total")):
        made = decided[question]
        holding = [entry for entry in made if _holds(entry, row, counted)]
        if holding and (mark := holding[-1].value) != "":
            row.changes[question] = mark
            if not isinstance(mark, str):
                notes += _doubts(row, label, holding[-1], counted, worth)
            if not holding[-1].answer and len({h.time for _, h in row.learner.work}) > 1:
                notes.append(f"{label}: your gradebook does not say which answer got your {mark}.")
        elif not holding and made and made[-1].value != "":
            why = "before this file came" if made[-1].answer == NO_FILE else "to other answers"
            notes.append(f"{label}: your {made[-1].value} was given {why}, so it does not count.")
        elif question in row.scores and (texts := row.scores[question].unreadable):
            notes.append(f'{label}: "{texts[0]:.60}" could not be read, and has earned nothing.')
    if comments := [entry for entry in entries if entry.kind == "comment"]:
        row.comment = comments[-1].value
        if row.comment and not _holds(comments[-1], row, counted):
            notes.append("Your comment was written before their latest answers came.")


def _doubts(row: "Row", label: str, decision: Entry, counted: Counted, worth: Worth) -> list[str]:
    """Checks a number. One that no longer fits its questions waits for the teacher again."""
    mark, is_total, then = decision.value, decision.question == TOTAL, worth(decision)
    now = {c.slug: c.out_of for c in row.columns if is_total or c.slug == decision.question}
    most = row.most if is_total else now[decision.question]
    if is_total and set(counted(decision) or now) != now.keys():
        why = "was given when other questions counted"
    elif (was := sum(then.get(slug, now[slug]) for slug in now)) != sum(now.values()):
        why = f"was given out of {was}"
    elif 0 <= mark <= most:
        return []
    elif is_total:
        why = "does not fit the marks that count"
    else:  # an earlier release's gradebook took any number
        return [f"{label}: your {mark} is kept, but it is out of {most}."]
    row.changes[decision.question] = TO_MARK
    return [f"{label}: your {mark} {why}. Give it again, out of {most}, or empty its box."]


def _holds(decision: Entry, row: "Row", counted: Counted) -> bool:
    """Whether the answer that it was made on is still the one that counts."""
    if not decision.answer:
        # The gradebook did not say which, but it cannot be one that was given afterwards.
        score = row.scores.get(decision.question)
        return (score.time if score else row.time) <= decision.time
    if row.answer(decision.question).startswith(decision.answer):
        return True
    if decision.question != TOTAL or not row.work:
        return False
    then = (answers_digest(row.work, slug) for slug in counted(decision))
    return digest_of_all(then).startswith(decision.answer)
