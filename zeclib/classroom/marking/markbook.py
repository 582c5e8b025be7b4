"""One class's markbook: entries that are only ever added. See docs/formats.md."""

import json
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from typing import Any, NamedTuple

from zeclib.classroom.homework.as_set import AsSet
from zeclib.classroom.homework.assignments import Assignment, FileAssignment
from zeclib.classroom.homework.hand_ins import (
    HandIn,
    as_text,
    read_hand_in,
    without_blanks,
    write_hand_in,
)
from zeclib.classroom.homework.lesson_work import work_named
from zeclib.classroom.marking.intake import Received
from zeclib.classroom.marking.mark_cache import Caches
from zeclib.classroom.marking.platforms import Platform, shown_by, with_column
from zeclib.classroom.marking.roster import Roster
from zeclib.keeping import names
from zeclib.keeping.order import History, Stamp, Writer, includes

NO_FILE = "-"  # in place of an answer's digest
TOTAL = "(total)"  # in place of a question's slug
DECISIONS: tuple[str, ...] = ("roster", "questions", "owner", "until", "mark", "comment", "seen")
DECISIONS += ("platform", "given", "withdrawn", "spelling", "joined later", "corrected", "name")
_TRACES = ("class", "roster", "hand-in", "set")  # no two classes have one such entry


class Member(NamedTuple):
    """A learner on the roster."""

    name: str
    ids: dict[str, str]  # by the heading that each stood under


@dataclass(frozen=True)
class Entry:
    """One thing that came to a markbook, or that the teacher decided."""

    kind: str
    value: Any = ""
    homework: str = ""  # its code
    learner: str = ""  # as they were called at the time
    work: str = ""  # the tags of their files, if they had any
    question: str = ""
    answer: str = ""  # the start of its digest
    source: str = ""  # the file that it came from
    time: str = ""  # UTC, for showing
    id: str = ""  # all that one action adds has one id, and is undone together
    after: str = ""  # the ids of the last actions that its markbook held

    @cached_property
    def stamp(self) -> Stamp:
        """Entries with no id are in the order of their times, as if one writer had made them."""
        return Stamp(self.time, self.id or self.time, tuple(self.after.split()))

    @property
    def line(self) -> str:
        """The entry's line in the markbook's file."""
        held = {name: getattr(self, name) for name in ("time", *self.__dataclass_fields__)}
        return json.dumps({name: each for name, each in held.items() if each != ""})

    @cached_property
    def key(self) -> str:
        """A digest of all that it holds."""
        return sha256(self.line.encode()).hexdigest()[:24]

    @property
    def hand_in(self) -> HandIn:
        """The hand-in that it holds. It is read each time, since a term's would fill the memory."""
        return read_hand_in(self.value.encode())


class Markbook:
    """Adding is a union, so copies can be merged in any order and any number of times."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.save: Callable[[list[Entry]], object] = lambda new: None
        self.caches, self._writer = Caches(), Writer()
        self._read: dict[str, HandIn] = {}  # those of the last homework that was asked for
        self._as_set: dict[tuple[str, ...], AsSet] = {}  # by the keys of the entries behind each
        self.become(entries)

    def become(self, entries: Iterable[Entry]) -> None:
        """Holds just those entries, and saves nothing."""
        every = sorted({entry.key: entry for entry in entries}.values(), key=_within_an_action)
        self.history = History(every)
        # Each comes after all that its markbook held when it was made.
        self.entries: list[Entry] = self.history.ordered(every)
        self._about: dict[str, list[Entry]] = {}
        for entry in self.entries:
            self._about.setdefault(entry.homework, []).append(entry)
        self._undone = {entry.value for entry in self.about("") if entry.kind == "undo"}

    def merge(self, entries: Iterable[Entry]) -> int:
        """Adds those that it lacks, and returns how many that was."""
        known = {entry.key for entry in self.entries}
        new = list({entry.key: entry for entry in entries if entry.key not in known}.values())
        if new:
            self.become([*self.entries, *new])
            self.save(new)
        return len(new)

    def overlaps(self, other: "Markbook") -> bool:
        """Whether both go back to one markbook, and so are one class's."""
        ours = {entry.key for entry in self.entries if entry.kind in _TRACES}
        return any(entry.key in ours and _is_trace(entry) for entry in other.entries)

    @property
    def first_trace(self) -> list[Entry]:
        """One entry, by which a file with only some of the others is known to be this class's."""
        named = self.standing("class", "")
        return named[-1:] or list(filter(_is_trace, self.entries))[:1]

    def add(self, *entries: Entry) -> None:
        """Add these as one action, which comes after all that the markbook holds."""
        if not entries:
            return
        time, id, after = self._writer.stamp(self.history.ends)
        # By way of the reader's own filter, so that nothing is saved that it would refuse.
        texts = (replace(e, value=as_text(e.value)) if type(e.value) is str else e for e in entries)
        self.merge(replace(entry, time=time, id=id, after=" ".join(after)) for entry in texts)

    def receive(self, received: Iterable[Received]) -> int:
        """Returns how many were new. Choosing a file again is not handing it in again."""
        known: dict[tuple[str, str], list[HandIn]] = {}
        coming, new = list(received), []
        for code in {hand_in.assignment.code for _, hand_in in coming}:
            for each in self.standing("hand-in", code):
                known.setdefault((code, each.source), []).append(each.hand_in)
        for file, hand_in in coming:
            code = hand_in.assignment.code
            if hand_in not in (same_file := known.setdefault((code, file), [])):
                same_file.append(hand_in)
                text = write_hand_in(without_blanks(hand_in)).decode()
                new.append(Entry("hand-in", text, code, source=file))
        self.add(*new)
        return len(new)

    def enrol(self, roster: Roster, *also: Entry) -> None:
        """Makes that the roster, in one action with whatever else was decided about it."""
        members = [[name, dict(ids)] for name, ids in zip(roster.names, roster.ids, strict=True)]
        is_new = [members] != [entry.value for entry in self.standing("roster", "")[-1:]]
        listed = [Entry("roster", members, source=roster.note)] * is_new
        self.add(*listed, *self._choosing(self.platform_with(roster)), *also)

    def choose_platform(self, platform: Platform) -> None:
        """Records that the class uses that platform, unless that is recorded already."""
        self.add(*self._choosing(platform))

    def platform(self, homework: str | None = None) -> Platform:
        """Returns the teacher's choice, or else what the roster and the files plainly show."""
        members = self.rosters[-1] if self.standing("roster", "") else []
        if chosen := self._chosen_platform():
            return chosen if chosen.column else with_column(chosen.name, [m.ids for m in members])
        files = (entry.source for entry in self.standing("hand-in", homework))
        return shown_by([m.ids for m in members], [m.name for m in members], files)

    def platform_with(self, roster: Roster) -> Platform:
        """Returns the platform that the class would have with that roster."""
        before = self._chosen_platform() or Platform()
        name = roster.platform.name or before.name or shown_by(roster.ids).name
        column = roster.platform.column or before.column * (name == before.name)
        return with_column(name, roster.ids, column)

    def _chosen_platform(self) -> Platform | None:
        return next((Platform(*e.value) for e in reversed(self.standing("platform", ""))), None)

    def _choosing(self, platform: Platform) -> list[Entry]:
        is_new = bool(platform.name) and platform != self._chosen_platform()
        return [Entry("platform", list(platform))] * is_new

    def undo(self, action: str) -> None:
        """Take back all the decisions that have that id."""
        self.add(Entry("undo", action))

    def about(self, homework: str) -> list[Entry]:
        """Returns the entries about the homework with that code, or with "" those about none."""
        return self._about.get(homework, [])

    def stands(self, entry: Entry) -> bool:
        """Whether that entry has not been undone."""
        return not (entry.kind in DECISIONS and entry.stamp.id in self._undone)

    def standing(self, kinds: str | Collection[str], homework: str | None = None) -> list[Entry]:
        """Returns those of these kinds that have not been undone, oldest first."""
        wanted = (kinds,) if isinstance(kinds, str) else kinds
        entries = self.entries if homework is None else self.about(homework)
        return [entry for entry in entries if entry.kind in wanted and self.stands(entry)]

    @property
    def position(self) -> str:
        """Names all that the markbook now holds."""
        return " ".join(self.history.ends)

    def held(self, entry: Entry, position: str) -> bool:
        """Whether the markbook already had that entry when it was at that position."""
        return includes(self.history.seen_by(position.split()), entry.stamp.id)

    @property
    def rosters(self) -> list[list[Member]]:
        """Every roster that it has had. The last is the one in use."""
        return [[Member(*each) for each in entry.value] for entry in self.standing("roster", "")]

    @property
    def learners(self) -> set[str]:
        """The names on the roster, or else those of whoever has been marked."""
        listed = {name for roster in self.rosters[-1:] for name, _ in roster}
        return listed or {entry.learner for entry in self.standing("marked")}

    def knows(self, learners: Iterable[str]) -> int:
        """Returns how many of those names are its learners'."""
        forms = {form for name in self.learners for form in names.forms(name)}
        return sum(not forms.isdisjoint(names.forms(name)) for name in learners)

    def doubts(self, learners: Collection[str]) -> bool:
        """Whether it knows so few of those names that they may be another class's."""
        return 2 * self.knows(learners) < min(len(learners), len(self.learners))

    @property
    def homeworks(self) -> list[Assignment]:
        """Every homework, in the order in which they first came. Drafts are among them."""
        kinds = ("set", "given", "hand-in", "marked")
        found = (code for code, ours in self._about.items() if any(e.kind in kinds for e in ours))
        return [self.homework(code) for code in found if code]

    def homework(self, code: str) -> Assignment:
        """Returns the homework with that code, with any name and questions that are kept for it."""
        assignment = work_named(code)
        for entry in self.standing("name", code)[-1:]:
            assignment = replace(assignment, name=entry.value)
        if not isinstance(assignment, FileAssignment):
            return assignment
        entries = self.standing(("as set", "corrected"), code)
        if not any(each.kind == "as set" for each in entries):
            return assignment
        if (key := tuple(each.key for each in entries)) not in self._as_set:
            self._as_set[key] = _as_set(entries)
        return replace(assignment, as_set=self._as_set[key])

    @property
    def classes(self) -> list[str]:
        """The class codes of its homeworks."""
        return list(dict.fromkeys(each.class_code for each in self.homeworks if each.class_code))

    @property
    def name(self) -> str:
        """The class code that its next homework will have, or nothing if it has none yet."""
        named = [entry.value for entry in self.standing("class", "")[-1:]]
        return next(iter(named or self.classes), "")

    @property
    def label(self) -> str:
        """What the class is called in a menu."""
        name = " and ".join(self.classes) if self.may_be_several else self.name
        return name or "A class with no name"

    @property
    def may_be_several(self) -> bool:
        """Whether it has several class codes, and the teacher has not named it as one class."""
        return len(self.classes) > 1 and not self.standing("class", "")

    @property
    def codes(self) -> set[str]:
        """Every class code that it has gone by."""
        return {*self.classes, *(entry.value for entry in self.standing("class", ""))}

    def received(self, homework: str) -> list[Received]:
        """Returns the hand-ins of the homework with that code, each with its file's name."""
        if not (entries := self.standing("hand-in", homework)):
            return []
        self._read = {each.key: self._read.get(each.key) or each.hand_in for each in entries}
        return [Received(each.source, self._read[each.key]) for each in entries]


def _as_set(entries: list[Entry]) -> AsSet:
    """What was recorded on giving a file out beats what was found in question files later.

    If another copy of the markbook gave the same file out again, its answers are corrections.
    """
    kept = min((each for each in entries if each.kind == "as set"), key=lambda e: bool(e.source))
    first, corrections = AsSet.read(kept.value), []
    for entry in entries:
        if entry.kind == "corrected":
            corrections.append((entry.question, entry.value))
        elif not entry.source:
            again = (each for each in AsSet.read(entry.value).written if each not in first.written)
            corrections += [(each.slug, each.text) for each in again]
    return replace(first, corrections=corrections)


def _within_an_action(entry: Entry) -> tuple[str, ...]:
    return entry.kind, entry.homework, entry.learner, entry.question, entry.source, entry.key


def _is_trace(entry: Entry) -> bool:
    """The parts of a markbook that is parted may all have the `set` of a lesson's own work."""
    if entry.kind == "set":
        return bool(work_named(entry.homework).class_code)
    return entry.kind in _TRACES
