"""Work one homework's marks out from the markbook, with all that the teacher should know."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import partial
from math import floor

from zeclib.classroom.homework.assignments import Assignment, FileAssignment
from zeclib.classroom.homework.codes import digest
from zeclib.classroom.marking.changed_marks import compare_with_earlier
from zeclib.classroom.marking.corrections import (
    Correction,
    corrections,
    doubts_about_answers,
    recover,
)
from zeclib.classroom.marking.dates import day
from zeclib.classroom.marking.decisions import made_apart
from zeclib.classroom.marking.hand_in_order import counting, versions
from zeclib.classroom.marking.homework_life import life_of
from zeclib.classroom.marking.intake import Received, Unused
from zeclib.classroom.marking.mark_cache import MarkCache
from zeclib.classroom.marking.markbook import NO_FILE, TOTAL, Entry, Markbook
from zeclib.classroom.marking.register import Learner, Register, tag
from zeclib.classroom.marking.scores import (
    TO_MARK,
    CellValue,
    Column,
    Score,
    Scorer,
    digest_of_all,
    number,
)
from zeclib.classroom.marking.teachers_marks import (
    apply_decisions,
    counted_then,
    last_worths,
    other_worths,
    worth_then,
)
from zeclib.keeping.names import forms
from zeclib.running.progress_bar import progress_bar
from zeclib.text.wording import counted

Bar = Callable[[int, str], AbstractContextManager[Callable[[int], None]]]

MISSING, NOT_DUE, JOINED_LATER = "missing", "not due", "joined later"
WITHOUT_WORK = (MISSING, NOT_DUE, JOINED_LATER)  # the status of a learner who has given nothing


@dataclass
class Row:
    """One learner's marks in one homework."""

    learner: Learner
    columns: list[Column]
    homework: str
    status: str = MISSING
    work: list[Received] = field(default_factory=list)  # the files that count
    scores: dict[str, Score] = field(default_factory=dict)  # like the next three, by slug
    automatic: dict[str, CellValue] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)  # a digest of each
    changes: dict[str, CellValue] = field(
        default_factory=dict
    )  # the teacher's. TOTAL is among them
    comment: str = ""
    tags: list[str] = field(default_factory=list)
    until: str = ""  # the name of the last version that the teacher lets count

    def mark(self, column: Column) -> CellValue:
        return self.changes.get(column.slug, self.automatic.get(column.slug, ""))

    def answer(self, question: str) -> str:
        if question != TOTAL or not self.answers:
            return self.answers.get(question, NO_FILE)
        return digest_of_all(self.answers.values())

    def decision(self, kind: str, value: CellValue, question: str = TOTAL) -> Entry:
        """About this work as it now stands."""
        whose = (self.homework, self.learner.name, " ".join(self.tags))
        return Entry(kind, value, *whose, question, self.answer(question))

    @property
    def total(self) -> CellValue:
        """Empty for a learner with no marks: absent is not zero."""
        return self.changes.get(TOTAL, total([self.mark(each) for each in self.columns]))

    @property
    def out_of(self) -> CellValue:
        """The most that they could earn, or nothing while they have no total."""
        return "" if isinstance(self.total, str) else self.most

    @property
    def most(self) -> int:
        """It is the same for everyone, but for what the teacher has excused."""
        asked = [each for each in self.columns if not is_excused(self.mark(each))]
        return sum(each.out_of for each in asked or self.columns)

    @property
    def waiting(self) -> list[Column]:
        """The questions without which there is no percentage."""
        open = [each for each in self.columns if self.mark(each) in (TO_MARK, "")]
        return [] if TOTAL in self.changes else open

    @property
    def percent(self) -> CellValue:
        if self.waiting or isinstance(self.total, str) or isinstance(self.out_of, str):
            return ""
        return floor(100 * self.total / self.out_of + 0.5)

    @property
    def time(self) -> str:
        """The date of the latest answer that counts."""
        return max((score.time for score in self.scores.values()), default="")


@dataclass
class Results:
    """The whole class's marks in one homework, with all that the teacher should check."""

    assignment: Assignment
    title: str
    columns: list[Column]
    rows: list[Row]
    unused: list[Unused]
    notes: list[str]
    has_roster: bool
    register: Register
    seen: set[str]  # digests of the notes that the teacher has ticked off
    memo: MarkCache
    position: str = ""  # the markbook's, when these marks were worked out
    corrections: dict[str, Correction] = field(default_factory=dict)  # by the note that offers each

    @property
    def marked(self) -> list[Row]:
        return [row for row in self.rows if row.scores]

    @property
    def missing(self) -> list[str]:
        return [row.learner.name for row in self.rows if row.status == MISSING]

    @property
    def awaited(self) -> list[str]:
        """Those who have given nothing yet, while it is not due."""
        return [row.learner.name for row in self.rows if row.status == NOT_DUE]

    @property
    def out_of(self) -> int:
        return sum(column.out_of for column in self.columns)

    @property
    def doubts(self) -> list[tuple[str, str]]:
        """Each learner's name, or none for the whole class, and a note."""
        own = [
            (row.learner.name, f"{row.learner.name}: {note}")
            for row in self.rows
            for note in row.learner.notes
        ]
        every = [("", note) for note in self.notes] + own
        return [(name, note) for name, note in every if digest(note) not in self.seen]

    @property
    def to_check(self) -> list[str]:
        return [note for _, note in self.doubts]

    @property
    def summary(self) -> str:
        unused = f"{counted(len(self.unused), 'file')} not used"
        missing = f"{len(self.missing)} missing" if self.has_roster else "no roster"
        if early := len(self.awaited):
            missing = f"{early} not due"
        return f"{len(self.marked)} marked, {missing}, {unused}"


def total(marks: Sequence[CellValue]) -> CellValue:
    numbers = [each for each in marks if not isinstance(each, str)]
    return number(sum(numbers), 9) if numbers else ""


def is_excused(mark: CellValue) -> bool:
    return isinstance(mark, str) and mark not in (TO_MARK, "")


def describe(assignment: Assignment) -> str:
    title, code = assignment.title, assignment.class_code
    whose = f"class {code} ({assignment.code})" if code else "the lesson's own work"
    return f"{title} {whose[0].upper()}{whose[1:]}" if title.endswith("?") else f"{title}, {whose}"


def register_for(book: Markbook, code: str) -> Register:
    """Returns whose each file of that homework is, with all that the teacher has said of it."""
    owners = {entry.work: entry.value for entry in book.standing("owner", code)}
    placing = partial(Register, book.received(code), book.rosters, platform=book.platform(code))
    register = placing(owners)
    spellings = {form: e.value for e in book.standing("spelling", "") for form in forms(e.learner)}
    spelt = {
        tag(hand_in): meant
        for learner in register.learners.values()
        if not learner.on_roster
        for _, hand_in in learner.work
        if (meant := spellings.get(min(forms(hand_in.name))))
    }
    return placing(spelt | owners) if spelt else register


def mark_homework(
    book: Markbook, assignment: Assignment, memo: MarkCache | None = None, bar: Bar = progress_bar
) -> Results:
    """What was set and each automatic mark are added to the book, so that a change will show."""
    code, memo = assignment.code, memo or MarkCache()
    if isinstance(assignment := book.homework(code), FileAssignment) and not assignment.as_set:
        recover(book, assignment, questions_set(book, assignment))
        assignment = book.homework(code)
    register = register_for(book, code)
    about = entries_by_learner(
        book.standing(("marked", "until", "mark", "comment"), code), register
    )
    learners = list(register.learners.values())
    slugs, notes = _questions(book, assignment)
    work = {each: _counting(each, about[each]) for each in learners}
    scorer = Scorer(assignment, slugs, list(work.values()), memo, last_worths(book, code))
    has_roster, rows, news = bool(book.rosters), list[Row](), list[Entry]()
    status = MISSING if life_of(book, code).is_due else NOT_DUE
    newcomers = {register.find(each.learner) for each in book.standing(JOINED_LATER, code)}
    worth = partial(worth_then, book, other_worths(book, code, scorer.columns))
    with bar(len(learners), "Marking") as advance:
        for learner in learners:
            so_far = JOINED_LATER if learner in newcomers else status
            row = Row(learner, scorer.columns, code, so_far, work[learner], tags=learner.tags)
            marked = [entry for entry in about[learner] if entry.kind == "marked"]
            if learner.work:
                _score(row, work[learner], scorer, has_roster)
                news += compare_with_earlier(row, marked)
            elif marked:
                _recall(row, marked)
            apply_decisions(row, about[learner], partial(counted_then, book), worth)
            if row.status in WITHOUT_WORK and row.changes:
                row.status = "marked by you"
            rows.append(row)
            advance(1)
    book.add(*news)

    seen = {entry.value for entry in book.standing("seen", code)}
    came = {file for file, _ in book.received(code)}
    unused = {
        Unused(entry.source, entry.value)
        for entry in book.standing("unused", code)
        if entry.source not in came and digest(entry.source + entry.value) not in seen
    }
    unused |= {Unused(file, "You set it aside.") for file, _ in register.set_aside}
    notes += [entry.source for entry in book.standing("roster", "")[-1:] if entry.source]
    notes += register.notes + scorer.notes() + made_apart(book, code)
    offers = {
        _offer(column, each): each
        for each in corrections(assignment)
        for column in scorer.columns
        if column.slug == each.entry.question
    }
    notes += [*doubts_about_answers(book, code), *offers]
    return Results(
        assignment,
        describe(assignment),
        scorer.columns,
        rows,
        sorted(unused),
        notes,
        has_roster,
        register,
        seen,
        memo,
        book.position,
        offers,
    )


def _offer(column: Column, correction: Correction) -> str:
    doubt = " Its words have changed too, so it may no longer be the question that they answered."
    return (
        f"{column.label} ({column.title}) is marked as it was set, but your question file now has "
        f"{correction.change}.{doubt * correction.is_reworded}"
    )


def entries_by_learner(entries: list[Entry], register: Register) -> dict[Learner, list[Entry]]:
    """An entry follows the files that it is about. One about no file follows the name."""
    owners = {tag: learner for learner in register.learners.values() for tag in learner.tags}
    recalled = {tag for e in entries if e.kind == "marked" and e.source for tag in e.work.split()}
    recalled -= register.tags_set_aside
    about = defaultdict(list)
    for entry in entries:
        tags = entry.work.split()
        holders = {owners[tag] for tag in tags if tag in owners}
        if len(holders) > 1:  # the files were one learner's then, and have been parted since
            holders &= {register.find(entry.learner)}
        elif not holders and entry.learner and (not tags or recalled.intersection(tags)):
            holders = {register.called(entry.learner)}
        for holder in holders:
            about[holder].append(entry)
    return about


def questions_set(book: Markbook, assignment: Assignment) -> list[str]:
    """Their slugs, or none if neither the markbook, the bank nor a hand-in can tell."""
    assignment = book.homework(assignment.code)
    if isinstance(assignment, FileAssignment) and assignment.as_set:
        return assignment.slugs()
    if recorded := book.standing("set", assignment.code):
        return list(recorded[0].value)
    received = book.received(assignment.code)
    lists = Counter(tuple(task.slug for task in hand_in.tasks) for _, hand_in in received)
    commonest = sorted(lists, key=lambda slugs: (-lists[slugs], slugs))
    return assignment.slugs_given(commonest)


def questions_met(book: Markbook, assignment: Assignment, tried: bool = False) -> list[str]:
    """The slugs in any hand-in, or only those that someone has answered."""
    hand_ins = sorted((each for _, each in book.received(assignment.code)), key=lambda h: h.id)
    tasks = [task for hand_in in hand_ins for task in hand_in.tasks]
    answered = {task.slug for task in tasks if any(each.text for each in task.answers.values())}
    return list(dict.fromkeys(task.slug for task in tasks if not tried or task.slug in answered))


def _questions(book: Markbook, assignment: Assignment) -> tuple[list[str], list[str]]:
    code, slugs = assignment.code, questions_set(book, assignment)
    if slugs and not book.standing("set", code):
        book.add(Entry("set", slugs, code))
    if chosen := book.standing("questions", code):
        return list(chosen[-1].value), []
    if slugs:
        return slugs, []
    slugs = questions_met(book, assignment, tried=True) or questions_met(book, assignment)
    doubt = (
        "Your question file has changed since this was set, and the code no longer says which "
        f"questions you chose. The {len(slugs)} that someone answered are counted. In the "
        "notebook, tick the right ones under Questions that count."
    )
    return slugs, [doubt]


def _counting(learner: Learner, entries: list[Entry]) -> list[Received]:
    limits = [entry.value for entry in entries if entry.kind == "until"]
    return counting(learner.work, limits[-1] if limits else "")


def _score(row: Row, work: list[Received], scorer: Scorer, has_roster: bool) -> None:
    learner, row.status = row.learner, "handed in"
    if has_roster and not learner.on_roster:
        row.status = "name in doubt" if learner.could_be else "not on the roster"
        if not learner.could_be:
            learner.notes.append("This name is not on the roster.")
    for column in row.columns:
        score = row.scores[column.slug] = scorer.score(work, column)
        row.automatic[column.slug], row.answers[column.slug] = score.points, score.digest
        learner.notes += score.notes
    found = versions(learner.work)
    times = [each.stamp.time for each in found]
    if len(work) < len(learner.work):
        last = next(each for each in reversed(found) if each.files[0] in work)
        row.until = last.name
        learner.notes.append(
            f"As you chose, the answers of {day(last.stamp.time)} count, not those of "
            f"{day(times[-1])}."
        )
    elif len(times) > 1:
        before = {column.slug: scorer.score(found[0].files, column) for column in row.columns}
        changed = [
            f"{column.label} ({before[column.slug].points}, now {row.automatic[column.slug]})"
            for column in row.columns
            if before[column.slug].digest != row.answers[column.slug]
        ]
        learner.notes.append(
            f"Handed in {len(times)} times, on {' and '.join(map(day, times))}. The later answers "
            f"count. Changed, with marks: {', '.join(changed) or 'nothing'}."
        )


def _recall(row: Row, marked: list[Entry]) -> None:
    """A gradebook has this learner's marks, and their file is not here."""
    row.status, row.tags = "marked earlier", marked[-1].work.split()
    for entry in marked:
        for slug, (answer, mark, _) in entry.value.items():
            row.answers[slug], row.automatic[slug] = answer, mark
    row.learner.notes.append("There is no file here, so the marks are those of your gradebook.")
