"""The questions that a deal asks about its cards, and what their answers leave known.

A card is its place in the pack, from 0. A set of ranks is a number with one bit for each.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple


class Same(NamedTuple):
    """Have these two cards the same rank?"""

    card: int
    other: int


class Among(NamedTuple):
    """Has this card one of these ranks?"""

    card: int
    ranks: int
    by: str  # the comparison that asked


class Rank(NamedTuple):
    """Which rank has this card?"""

    card: int


class Runner(NamedTuple):
    """A rank in a race: that of a card, or else one that the deal named."""

    card: int | None
    rank: int | None
    out: int  # its cards that are not in the race
    left: int


class Race(NamedTuple):
    """Which runner of the field comes first in the rest of the pack?"""

    field: tuple[Runner, ...]


Question = Same | Among | Rank | Race
Answer = bool | int | Runner
Finish = tuple[tuple[Runner, ...], Runner]  # a field and its winner


class Anchor(NamedTuple):
    """Cards known to share a rank, which is tried in turn with each rank that it may be."""

    size: int
    ranks: int
    avoids: int  # a bit for each earlier anchor whose rank it has not


class Shape(NamedTuple):
    """What is known, without the places. Many paths have one shape, and so one count."""

    anchors: tuple[Anchor, ...]
    loose: tuple[tuple[Anchor, int], ...]  # single cards that only avoid ranks, and how many such

    @property
    def cards(self) -> int:
        return sum(each.size for each in self.anchors) + sum(many for _, many in self.loose)


class Layout(NamedTuple):
    """The groups that are anchors, and the loose cards. No two of those are known to differ."""

    anchors: dict[int, Anchor]
    loose: dict[int, Anchor]
    shape: Shape


@dataclass(frozen=True)
class Known:
    """Cards of one rank form a group, which goes by the first of them to be met."""

    every_rank: int
    group: Mapping[int, int] = field(default_factory=dict)
    ranks: Mapping[int, int] = field(default_factory=dict)  # that each group may have
    apart: frozenset[tuple[int, int]] = frozenset()  # groups whose ranks differ
    finishes: tuple[Finish, ...] = ()

    def after(self, question: Question, answer: Answer) -> "Known | None":
        """This same object if the answer adds nothing, and None if it is a plain contradiction."""
        if isinstance(question, Race):
            assert isinstance(answer, Runner)
            return replace(self, finishes=(*self.finishes, (question.field, answer)))
        if isinstance(question, Same):
            return self._compared(question.card, question.other, answer is True)
        assert isinstance(answer, int)
        if isinstance(question, Rank):
            return self._narrowed(question.card, 1 << answer)
        return self._narrowed(question.card, question.ranks if answer else ~question.ranks)

    def _narrowed(self, card: int, to: int) -> "Known | None":
        group = self.group.get(card, card)
        before = self.ranks.get(group, self.every_rank)
        if before & to in (0, before):
            return self if before & to else None
        groups, ranks = {**self.group, card: group}, {**self.ranks, group: before & to}
        return Known(self.every_rank, groups, ranks, self.apart, self.finishes)

    def _compared(self, card: int, other: int, same: bool) -> "Known | None":
        one, two = self.group.get(card, card), self.group.get(other, other)
        mine, theirs = (self.ranks.get(each, self.every_rank) for each in (one, two))
        if one == two:
            return self if same else None
        if not mine & theirs or (one, two) in self.apart or (two, one) in self.apart:
            return None if same else self
        groups = {**self.group, card: one, other: two}
        ranks = {**self.ranks, one: mine, two: theirs}
        if not same:
            return Known(self.every_rank, groups, ranks, self.apart | {(one, two)}, self.finishes)
        ranks[one] &= ranks.pop(two)
        groups = {each: one if group == two else group for each, group in groups.items()}
        apart = frozenset((one if a == two else a, one if b == two else b) for a, b in self.apart)
        return Known(self.every_rank, groups, ranks, apart, self.finishes)

    @cached_property
    def layout(self) -> Layout:
        sizes, rivals = Counter(self.group.values()), dict.fromkeys(self.ranks, 0)
        for one, two in self.apart:  # a bit for each group
            rivals[one] |= 1 << two
            rivals[two] |= 1 << one
        singles = [g for g, ranks in self.ranks.items() if sizes[g] == 1 and ranks & ranks - 1]
        loose, barred = [], 0
        for group in sorted(singles, key=lambda each: rivals[each].bit_count()):
            if not barred >> group & 1:
                loose.append(group)
                barred |= rivals[group]
        fixed = sorted(self.ranks.keys() - loose)

        def described(size: int, ranks: int, differing: int) -> Anchor:
            avoids = [1 << at for at, group in enumerate(fixed) if differing >> group & 1]
            return Anchor(size, ranks, sum(avoids))

        anchors = {g: described(sizes[g], self.ranks[g], rivals[g] % (1 << g)) for g in fixed}
        alike = {card: (1, self.ranks[card], rivals[card]) for card in loose}
        many = Counter(alike.values())
        sorts = {each: described(*each) for each in many}
        shape = Shape((*anchors.values(),), (*sorted((sorts[each], many[each]) for each in many),))
        return Layout(anchors, {card: sorts[each] for card, each in alike.items()}, shape)


def members(bits: int) -> Iterator[int]:
    return (at for at in range(bits.bit_length()) if bits >> at & 1)
