"""A homework's life in one class: it is a draft, is given out, falls due, or is withdrawn."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from zeclib.classroom.homework.assignments import Assignment
from zeclib.classroom.marking.corrections import recording
from zeclib.classroom.marking.dates import today
from zeclib.classroom.marking.markbook import Entry, Markbook, Member
from zeclib.classroom.marking.register import Register, is_known_by
from zeclib.classroom.marking.roster import Roster

DRAFT, GIVEN, WITHDRAWN = "draft", "given", "withdrawn"
MOST_NAME = 60  # characters


class Life(NamedTuple):
    """Where one homework stands."""

    stage: str
    due: date | None
    has_work: bool  # a hand-in, or a mark that the teacher gave

    @property
    def is_due(self) -> bool:
        """Whether anyone can be missing. With no date, that is once some work has come in."""
        return self.stage == GIVEN and (self.due <= today() if self.due else self.has_work)


def life_of(book: Markbook, code: str) -> Life:
    """Work that has come in shows that a homework was given out, wherever that was done."""
    has_work = bool(book.standing(("hand-in", "marked", "mark"), code))
    steps = book.standing((GIVEN, WITHDRAWN), code)
    due = next((entry.value for entry in reversed(steps) if entry.kind == GIVEN), "")
    stage = steps[-1].kind if steps else GIVEN if has_work else DRAFT
    return Life(stage, date.fromisoformat(due) if due else None, has_work)


def giving_out(book: Markbook, assignment: Assignment, due: date | None) -> list[Entry]:
    """Returns the entries that give a homework out, or that change its date.

    Its questions are recorded, so it is marked on them whatever becomes of the question files.
    """
    code, entries = assignment.code, []
    if not book.standing("set", code) and (slugs := assignment.slugs()):
        entries.append(Entry("set", slugs, code))
    entries += recording(book, assignment)
    if life_of(book, code)[:2] != (GIVEN, due) or not book.standing(GIVEN, code):
        entries.append(Entry(GIVEN, due.isoformat() if due else "", code))
    return entries


def naming(book: Markbook, code: str, name: str) -> list[Entry]:
    """Returns the entry that gives a homework that name, unless it has it already."""
    name = " ".join(name.split())[:MOST_NAME]
    return [Entry("name", name, code)] * (name != book.homework(code).name)


def given_so_far(book: Markbook) -> list[str]:
    """Returns the codes of the homeworks that a learner who joins today cannot have missed."""
    lives = {each.code: life_of(book, each.code) for each in book.homeworks}
    return [c for c, life in lives.items() if life.is_due or life[:2] == (GIVEN, None)]


def newcomers(book: Markbook, roster: Roster) -> list[str]:
    """Returns the names on a new roster that the one in use lacks, if one is in use."""
    if not (rosters := book.rosters):
        return []
    before, ids = Register((), rosters, {}), [member.ids for member in rosters[-1]]
    members = [Member(name, dict(ids)) for name, ids in zip(roster.names, roster.ids, strict=True)]
    return [
        name
        for name, learner in Register((), [members], {}).learners.items()
        if not before.find(name) and not (is_known_by(learner.ids) and learner.ids in ids)
    ]


def joining(learners: Iterable[str], codes: Iterable[str]) -> list[Entry]:
    """Returns the entries that say that those learners joined after those homeworks."""
    return [Entry("joined later", "", code, name) for name in learners for code in codes]
