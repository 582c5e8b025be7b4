"""What the panels under Mark share: the open class's markbook, and the marks worked out from it."""

from collections.abc import Iterable

from zeclib.classroom.homework.assignments import Assignment, FileAssignment, HomeworkError
from zeclib.classroom.marking.erasing import without
from zeclib.classroom.marking.homework_life import DRAFT, GIVEN, WITHDRAWN, life_of
from zeclib.classroom.marking.mark_cache import MARKS, SUMMARY, long_digest
from zeclib.classroom.marking.markbook import Entry, Markbook
from zeclib.classroom.marking.register import Register
from zeclib.classroom.marking.results import Bar, Results, describe, mark_homework, register_for
from zeclib.classroom.marking.summaries import Summary
from zeclib.classroom.marking.teachers_classes import teachers_classes
from zeclib.classroom.marking.term import Term
from zeclib.questions import bank

_WORK = ("hand-in", "mark", "comment", "owner", "until", "questions")


class OpenClass:
    """Only one homework's marks are held in full. Of each other there is a summary."""

    def __init__(self, bar: Bar) -> None:
        self.classes, self._bar = teachers_classes(), bar
        self.shows_term = False
        self.turn_to(None)

    def turn_to(self, sample: Markbook | None) -> None:
        """Forgets the last class. With a `sample`, that simulated class is shown, and not saved."""
        self.sample = sample
        self.code = ""  # of the homework on show
        self.results: Results | None = None
        self.term: Term | None = None  # only while it is on show
        self.titles: dict[str, str] = {}  # of the homeworks that can be shown, by code
        self._described: dict[str, str] = {}
        self._summaries: dict[str, tuple[str, Summary]] = {}  # with the key of each, by code
        self._bank = ""  # a digest of the question files
        self._looked_at: tuple[Markbook, int] | None = None

    @property
    def book(self) -> Markbook:
        """The markbook on show."""
        return self.sample or self.classes.book

    @property
    def is_stale(self) -> bool:
        """Whether the markbook has changed since its marks were worked out."""
        return bool(self.book.entries) and self._looked_at != self._state()

    def look(self) -> None:
        """Works everything out again, with what other panels and notebooks have saved."""
        self.classes.refresh()
        if (fingerprint := bank.fingerprint()) != self._bank:
            self._bank, self._described = fingerprint, {}
        book = self.book
        lives = {each: life_of(book, each.code) for each in book.homeworks}
        shown = {
            each.code: each
            for each, life in lives.items()
            if life.stage != DRAFT and (life.stage == GIVEN or life.has_work)
        }
        self.titles = {
            code: self.describe(each) + ", withdrawn" * (lives[each].stage == WITHDRAWN)
            for code, each in shown.items()
        }
        if self.code not in shown:
            worked_on = (e.homework for e in reversed(book.entries) if e.kind in _WORK)
            self.code = next((c for c in (*worked_on, *reversed(shown)) if c in shown), "")
        self.results = self._mark(shown[self.code]) if shown else None
        given = [each for each, life in lives.items() if life.stage == GIVEN]
        self.term = Term(self.summaries(given)) if self.shows_term else None
        self._looked_at = self._state()
        self.classes.tell()

    def decide(self, *entries: Entry) -> None:
        """Adds those entries as one action, and shows what follows from them."""
        if self.sample:
            self.sample.add(*entries)
        else:
            self.classes.add(*entries)
        if self.is_stale:
            self.look()

    def marks(self) -> Results:
        """Returns the marks of the homework on show."""
        if not self.results:
            raise HomeworkError("There is no homework here yet.")
        return self.results

    def describe(self, assignment: Assignment) -> str:
        """Returns a homework's title. The question files are read for it only once."""
        if assignment.name or isinstance(assignment, FileAssignment):  # the markbook has it
            return describe(assignment)
        if assignment.code not in self._described:
            self._described[assignment.code] = describe(assignment)
        return self._described[assignment.code]

    def summaries(self, homeworks: Iterable[Assignment]) -> list[Summary]:
        """Returns a summary of each, and marks only those that have changed since the last."""
        return [self._saved_summary(each.code) or self._summarise(each) for each in homeworks]

    def everyone(self) -> list[str]:
        """Returns the name of each learner who is anywhere in the markbook. It marks nothing."""
        book = self.book
        found = list(Register((), book.rosters, {}).learners)
        for code in (each.code for each in book.homeworks):
            if summary := self._saved_summary(code):
                found += [outcome.name for outcome in summary.outcomes]
            else:
                found += register_for(book, code).learners
                found += [entry.learner for entry in book.standing("marked", code) if entry.source]
        return list(dict.fromkeys(found))

    def erase(self, learner: str = "") -> None:
        """Erases that learner for good, or else the whole class."""
        book = self.sample or self.classes.current()
        rests = [without(book, learner)] if learner else []
        if self.sample:
            self.turn_to(Markbook(*rests) if rests else None)
        else:
            self.classes.replace(*rests, erased=learner)
        self.look()

    def _mark(self, assignment: Assignment) -> Results:
        book, code = self.book, assignment.code
        memo = book.caches.read(MARKS, code)
        results = mark_homework(book, assignment, memo, self._bar)
        book.caches.write(MARKS, code, memo)
        key, saved = self._key(code), book.caches.read(SUMMARY, code)
        summary = saved.get(key, lambda: Summary.of(results, life_of(book, code)))
        book.caches.write(SUMMARY, code, saved)
        self._summaries[code] = key, Summary.read(summary)
        return results

    def _summarise(self, assignment: Assignment) -> Summary:
        self._mark(assignment)
        return self._summaries[assignment.code][1]

    def _saved_summary(self, code: str) -> Summary | None:
        if self._summaries.get(code, ("",))[0] != (key := self._key(code)):
            if key not in (saved := self.book.caches.read(SUMMARY, code)):
                return None
            self._summaries[code] = key, Summary.read(saved.get(key, list))
        return self._summaries[code][1]

    def _key(self, code: str) -> str:
        """Names all that the homework's marks depend on."""
        book = self.book
        entries = [
            entry.key
            for entry in (*book.about(""), *book.about(code))
            if entry.kind not in ("class", "undo", "seen") and book.stands(entry)
        ]
        return long_digest(f"{self._bank} {life_of(book, code).is_due} {entries}")

    def _state(self) -> tuple[Markbook, int]:
        return self.book, len(self.book.entries)
