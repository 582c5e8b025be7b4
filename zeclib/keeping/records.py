"""The records that make up a learner's progress, and how two sets of them are merged."""

import json
import re
from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import Any, NamedTuple

from zeclib.keeping.order import History, Stamp, as_ids, seen_in, unreplaced, writer_of

_HALF_A_PAIR = re.compile("[\ud800-\udfff]")  # legal in JSON, but it could not be sent to a page


class QuestionRecord(NamedTuple):
    """One thing done at a question. These are never changed, only added."""

    time: str  # UTC, in a form that sorts
    question: str
    event: str  # "answer", "hint", "solution", or "variant" or "run" on turning to another
    values: tuple[tuple[str, str], ...] = ()  # the question's parameters
    part: str = ""
    answer: str = ""
    reason: str = ""
    status: str = ""  # as the learner was told it; marking works it out again
    assignment: str = ""  # empty in a lesson
    run: str = ""  # empty until the question is started again
    practice: str = ""  # the id of a sitting of practice, or of a self-test; empty in a lesson
    id: str = ""
    after: tuple[str, ...] = ()  # the last records at this question that its author had seen

    @property
    def stamp(self) -> Stamp:
        """Records with no id are in the order of their times, as if one writer had made them."""
        return Stamp(self.time, self.id or self.time, self.after)


class ValueRecord(NamedTuple):
    """A name, a draft or a panel's state. It replaces those of its key and run that it names."""

    time: str
    key: str
    run: str
    json: str
    id: str = ""
    after: tuple[str, ...] = ()  # all with this key that its author had seen

    @property
    def stamp(self) -> Stamp:
        """A run has one writer. Any other value with no id is taken to be a writer of its own."""
        id = self.id or (f"{self.run}/{self.time}" if self.run else lone_id(self.time, self.json))
        return Stamp(self.time, id, self.after)

    @property
    def plain(self) -> Any:
        return json.loads(self.json)


class MoveRecord(NamedTuple):
    """One move of a game. Only the panel that began a run adds to it, so numbers never clash."""

    run: str
    number: int
    json: str


Record = QuestionRecord | ValueRecord | MoveRecord


class Records:
    """Adding is a union, so files can be merged in any order and any number of times."""

    def __init__(self, records: Iterable[Record] = ()) -> None:
        self.values: dict[str, dict[str, ValueRecord]] = {}  # those that show: by key, then by run
        self.moves: dict[str, dict[int, MoveRecord]] = {}  # by run, then by number
        self.latest = ""  # time
        self._entries: dict[str, list[QuestionRecord]] = {}
        self._known: set[QuestionRecord] = set()
        self._unordered: set[str] = set()  # the questions whose history must be worked out
        self._histories: dict[str, History] = {}
        self._rivals: dict[tuple[str, str], list[ValueRecord]] = {}
        for record in records:
            self.add(record)

    def add(self, record: Record) -> bool:
        """Take a record in, and say whether it was news."""
        if isinstance(record, MoveRecord):
            moves = self.moves.setdefault(record.run, {})
            news = record.number not in moves
            moves.setdefault(record.number, record)
            return news
        self.latest = max(self.latest, record.time)
        if isinstance(record, ValueRecord):
            return self._add_value(record)
        if news := record not in self._known:
            self._known.add(record)
            self._entries.setdefault(record.question, []).append(record)
            history = self._histories.get(record.question)
            if not (history and history.extend(record)):
                self._histories.pop(record.question, None)
                self._unordered.add(record.question)
        return news

    def _add_value(self, record: ValueRecord) -> bool:
        runs, place = self.values.setdefault(record.key, {}), (record.key, record.run)
        if record.run not in runs:
            runs[record.run] = record
            return True
        before = [runs[record.run], *self._rivals.get(place, ())]
        runs[record.run], *self._rivals[place] = standing = unreplaced([*before, record])
        return standing != before

    def __iter__(self) -> Iterator[Record]:
        yield from sorted(self._known)
        yield from self._every_value()
        for moves in self.moves.values():
            yield from sorted(moves.values())

    @property
    def entries(self) -> dict[str, list[QuestionRecord]]:
        """What was done at each question, in the order in which it was done."""
        while self._unordered:
            done = self._entries[slug := self._unordered.pop()]
            self._histories[slug] = history = History(done)
            self._entries[slug] = history.ordered(sorted(done))
        return self._entries

    def history(self, slug: str) -> History:
        """Who had seen what, among the records of one question."""
        return self._histories[slug] if slug in self.entries else History(())

    def value(self, key: str) -> Any:
        """The value that shows. Of several that were made apart, it has the latest date."""
        found = self.values.get(key, {}).get("")
        return found and found.plain

    def rivals(self, key: str) -> list[Any]:
        """The values that were made apart from that one, until a new one replaces them all."""
        shown, others = self.value(key), self._rivals.get((key, ""), ())
        texts = dict.fromkeys(each.json for each in others)
        return [plain for plain in map(json.loads, texts) if plain != shown]

    def seen_under(self, key: str) -> tuple[str, ...]:
        """The ids that a new value with that key comes after."""
        stamps = (each.stamp for each in self.values_of(key))
        return as_ids(seen_in(id for stamp in stamps for id in (stamp.id, *stamp.after)))

    def overlap(self, other: "Records") -> bool:
        """Whether both go back to the same sitting, and so are one person's."""
        return not self._traces().isdisjoint(other._traces())

    def values_of(self, key: str) -> Iterator[ValueRecord]:
        """Every value with that key that nothing has replaced, in any run."""
        for run, shown in self.values.get(key, {}).items():
            yield from (shown, *self._rivals.get((key, run), ()))

    def _every_value(self) -> Iterator[ValueRecord]:
        return (each for key in self.values for each in self.values_of(key))

    def _traces(self) -> set[object]:
        stamps = (each.stamp for each in self._every_value())
        return {*self._known, *(writer_of(id) for s in stamps for id in (s.id, *s.after))}


def lone_id(time: str, text: str) -> str:
    """The id of a value that was saved without one. It is the same in every file that has it."""
    squeezed = re.sub(r"\s|\\[nrt]", "", text)  # a hand-in trims its answers
    return f"{sha256((time + squeezed).encode()).hexdigest()[:12]}/1"


def as_json(plain: object) -> str:
    return storable(json.dumps(plain, ensure_ascii=False, separators=(",", ":")))


def storable(text: str) -> str:
    return _HALF_A_PAIR.sub("\ufffd", text)
