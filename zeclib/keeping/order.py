"""The order of records, from what each one's author had seen. Clocks are often wrong.

Each store that is open is one writer, with a random name, and numbers what it writes. An id such
as "3fa9c2d1/17" stands for that record and for all that its writer wrote before it. Two records
were made apart if neither author had seen the other's. Only between those does a date decide.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from functools import cached_property
from heapq import heapify, heappop, heappush
from itertools import count
from secrets import token_hex
from typing import NamedTuple, Protocol, TypeVar

_ID = re.compile(r"(\w{1,40}/)?[\dT:.+-]{1,40}", re.ASCII)
_TICK, _COARSE = timedelta(microseconds=1), timedelta(seconds=1)

Number = tuple[int, str]  # digits, in a form that sorts
Seen = dict[str, Number]  # the last that has been seen of each writer's


class Stamp(NamedTuple):
    """Which record this is, and the ids of what its author had seen."""

    time: str  # UTC by its author's clock, in a form that sorts
    id: str
    after: tuple[str, ...] = ()


class Stamped(Protocol):
    @property
    def stamp(self) -> Stamp: ...


R = TypeVar("R", bound=Stamped)


class Writer:
    """Stamps the new records of one open store."""

    def __init__(self) -> None:
        self._name, self._numbers = token_hex(4), count(1)
        self._last = datetime.min.replace(tzinfo=UTC)

    def now(self) -> str:
        """The time by this clock, and never twice the same, even where the clock is coarse."""
        time = clock()
        self._last = self._last + _TICK if timedelta() <= self._last - time < _COARSE else time
        return self._last.isoformat(timespec="microseconds")

    def stamp(self, after: Iterable[str]) -> Stamp:
        others = sorted(id for id in after if writer_of(id) != self._name)
        return Stamp(self.now(), f"{self._name}/{next(self._numbers)}", tuple(others))


class History:
    """The order of some records. Each may name only the last of those that came before it."""

    def __init__(self, records: Iterable[Stamped]) -> None:
        self._stamps: dict[str, Stamp] = {}
        for stamp in sorted({record.stamp for record in records}):
            self._stamps.setdefault(stamp.id, stamp)
        self._written: dict[str, list[str]] = {}  # each writer's ids, in their order
        self._follows = {id: self._enter(id) for id in sorted(self._stamps, key=_split)}
        for id, stamp in self._stamps.items():
            self._follows[id] += self._named_by(stamp)
        order = _in_order(self._stamps, self._follows)
        self._has_ring = len(order) < len(self._stamps)  # in a file edited by hand
        self._places = {id: at for at, id in enumerate(dict.fromkeys([*order, *self._stamps]))}
        followed = {id for earlier in self._follows.values() for id in earlier}
        # The ids of those that nothing follows. A new record names these.
        self.ends = [id for id in self._places if id not in followed]
        self._known = seen_in(id for each in self._stamps.values() for id in (each.id, *each.after))

    def extend(self, record: Stamped) -> bool:
        """Put a record last if its author had seen all the others, and say whether that was so."""
        id, after = (stamp := record.stamp).id, stamp.after
        is_named = includes(self._known, id) or includes(seen_in(after), id)
        named, own = self._named_by(stamp), self._written.get(writer_of(id), [])[-1:]
        if is_named or self._has_ring or not {*self.ends} <= {*own, *named}:
            return False
        self._stamps[id], self._follows[id] = stamp, self._enter(id) + named
        self._places[id], self.ends = len(self._places), [id]
        _take_in(self._known, map(_split, (id, *after)))
        vars(self).pop("_before", None)
        return True

    def ordered(self, records: Iterable[R]) -> list[R]:
        """Each after all that its author had seen, and otherwise by date."""
        return sorted(records, key=lambda record: self._places[record.stamp.id])

    def seen_by(self, ids: Iterable[str]) -> Seen:
        """The records with those ids, and all that their authors had seen."""
        seen: Seen = {}
        for id in ids:
            _take_in(seen, self._before.get(id, {}).items())
            _take_in(seen, [_split(id)])
        return seen

    def saw(self, later: Stamped, earlier: Stamped) -> bool:
        """Whether the author of the first had seen the second."""
        id, (writer, number) = later.stamp.id, _split(earlier.stamp.id)
        if writer_of(id) == writer:
            return number < _split(id)[1]
        return number <= self._before[id].get(writer, (0, ""))

    def unreplaced(self, records: Iterable[R]) -> list[R]:
        """The records about one thing that no other's author had seen, the latest first."""
        found: list[R] = []
        for record in reversed(self.ordered(records)):
            if not any(self.saw(later, record) for later in found):
                found.append(record)
        return sorted(found, key=lambda record: record.stamp, reverse=True)

    def _enter(self, id: str) -> list[str]:
        """Note a writer's next record, and return the one before it, if there is one."""
        (own := self._written.setdefault(writer_of(id), [])).append(id)
        return own[-2:-1]

    def _named_by(self, stamp: Stamp) -> list[str]:
        """For each id that a record names, the last that is here of those that it stands for."""
        found = []
        for named in stamp.after:
            theirs = self._written.get(writer_of(named), [])
            if at := bisect_right(theirs, _split(named), key=_split):
                found.append(theirs[at - 1])
        return found

    @cached_property
    def _before(self) -> dict[str, Seen]:
        """What each record's author had seen of other writers."""
        before: dict[str, Seen] = {}
        for id in self._places:
            earlier, named = self._follows[id], self._stamps[id].after
            if len(earlier) == 1 and not named:  # only its own writer's last, as is usual
                before[id] = before.get(earlier[0], {})
                continue
            before[id] = seen_in(named)
            for each in earlier:
                _take_in(before[id], before.get(each, {}).items())
        return before


def clock() -> datetime:
    return datetime.now(UTC)


def is_id(text: object) -> bool:
    return isinstance(text, str) and bool(_ID.fullmatch(text))


def id_and_after(stored: Mapping[str, object]) -> tuple[str, tuple[str, ...]] | None:
    """Those two fields of a record in a file, which may lack them. None if they are damaged."""
    match stored.get("id", ""), stored.get("after", []):
        case str(id), list(after) if (not id or is_id(id)) and all(map(is_id, after)):
            return id, tuple(after)
    return None


def writer_of(id: str) -> str:
    return id.rpartition("/")[0]


def seen_in(ids: Iterable[str]) -> Seen:
    seen: Seen = {}
    _take_in(seen, map(_split, ids))
    return seen


def as_ids(seen: Seen) -> tuple[str, ...]:
    return tuple(sorted(f"{writer}/{n}".lstrip("/") for writer, (_, n) in seen.items()))


def includes(seen: Seen, id: str) -> bool:
    writer, number = _split(id)
    return number <= seen.get(writer, (0, ""))


def replaces(later: Stamp, earlier: Stamp) -> bool:
    """Whether the first is the second or came after it. It must name all that its author saw.

    A learner can go back to an old answer and hand it in again. Each of two answers then names the
    other, and the later is the one whose author had seen more.
    """
    ours, theirs = (seen_in((each.id, *each.after)) for each in (later, earlier))
    saw_less = ours != theirs and all(includes(theirs, id) for id in as_ids(ours))
    return includes(ours, earlier.id) and not saw_less


def unreplaced(records: Iterable[R]) -> list[R]:
    """The records that no other replaces, the latest first.

    Each must name all that its author had seen.
    """
    found: list[R] = []
    for record in sorted(records, key=lambda each: len(each.stamp.after), reverse=True):
        if not any(replaces(each.stamp, record.stamp) for each in found):
            found = [each for each in found if not replaces(record.stamp, each.stamp)] + [record]
    return sorted(found, key=lambda record: record.stamp, reverse=True)


def _split(id: str) -> tuple[str, Number]:
    writer, _, digits = id.rpartition("/")
    return writer, (len(digits), digits)


def _take_in(seen: Seen, more: Iterable[tuple[str, Number]]) -> None:
    for writer, number in more:
        seen[writer] = max(number, seen.get(writer, number))


def _in_order(stamps: dict[str, Stamp], follows: dict[str, list[str]]) -> Sequence[str]:
    """Sort the ids that follow no ring. Of all that are free to come next, the earliest does."""
    waiting = {id: len(earlier) for id, earlier in follows.items()}
    followers: dict[str, list[str]] = {id: [] for id in stamps}
    for id, earlier in follows.items():
        for each in earlier:
            followers[each].append(id)
    heapify(free := [stamps[id] for id in stamps if not waiting[id]])
    order = []
    while free:
        order.append(id := heappop(free).id)
        for each in followers[id]:
            waiting[each] -= 1
            if not waiting[each]:
                heappush(free, stamps[each])
    return order
