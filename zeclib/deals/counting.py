"""How many ways the cards that a deal has read can fall, given what is known of them.

Each anchor is given a rank: that of an earlier anchor, or a new one. Ranks that nothing tells apart
are of one kind, and are tried only once. The loose cards are then counted by inclusion and
exclusion. Only sums and products are used, so the same steps work in r and s.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise, product
from math import comb, perm, prod
from typing import Any, NamedTuple

from zeclib.deals.knowledge import Finish, Known, Runner, Shape, members

Count = Any  # a whole number, or a polynomial in r and s


class Kind(NamedTuple):
    ranks: int
    many: Count
    copies: Count


class Placing(NamedTuple):
    """One way to share ranks among the anchors."""

    ways: Count
    slots: tuple[int, ...]  # for each anchor, which of the different ranks it has
    kinds: tuple[int, ...]  # for each of those, the ranks that it may be


class Counting:
    """`spend` is told of work as it is done, and may stop it."""

    def __init__(self, kinds: Sequence[Kind], spend: Callable[[int], None]) -> None:
        self._kinds, self._spend = kinds, spend
        self._size = sum(kind.many * kind.copies for kind in kinds)
        self.placings = cache(self._placings)
        self._kinds_within = cache(self._cut_kinds)
        self._avoiding = cache(self._count_avoiding)
        self._races = cache(self._chance_of_finishes)
        self._chance = cache(self._chance_of_shape)

    def chance(self, known: Known) -> Any:
        chance = self._chance(known.layout.shape)
        return chance * self._races(known.finishes) if known.finishes else chance

    # In numbers. A subclass does these in symbols.

    def falling(self, start: Count, factors: int) -> Count:
        return perm(max(start, 0), factors)

    def ratio(self, top: Count, bottom: Count) -> Any:
        return Fraction(top, bottom)

    def left(self, runner: Runner) -> Count:
        return runner.left

    def part_of(self, kind: Kind, ranks: int) -> Kind:
        return Kind(ranks, ranks.bit_count(), kind.copies)

    def _chance_of_shape(self, shape: Shape) -> Any:
        ways = sum(placing.ways for placing in self.placings(shape))
        return self.ratio(ways, self.falling(self._size, shape.cards))

    def _cut_kinds(self, cuts: frozenset[int]) -> Sequence[Kind]:
        """The kinds, split until each is wholly inside or outside each of those sets of ranks."""
        kinds = self._kinds
        for cut in cuts:
            parts = ((kind, kind.ranks & side) for kind in kinds for side in (cut, ~cut))
            kinds = [self.part_of(kind, ranks) for kind, ranks in parts if ranks]
        return kinds

    def _placings(self, shape: Shape) -> list[Placing]:
        cuts = frozenset([each.ranks for each in (*shape.anchors, *dict(shape.loose))])
        kinds, found = self._kinds_within(cuts), []
        for ways, slots, taken in self._shared_out(shape, kinds):
            ways *= self._loose_ways(shape, kinds, taken) if shape.loose else 1
            if ways:
                found.append(Placing(ways, slots, tuple(kind.ranks for kind, _, _ in taken)))
        return found

    def _shared_out(
        self, shape: Shape, kinds: Sequence[Kind]
    ) -> Iterator[tuple[Count, tuple[int, ...], "_Taken"]]:
        waiting: list[tuple[Count, tuple[int, ...], _Taken]] = [(1, (), ())]
        while waiting:
            ways, slots, taken = waiting.pop()
            self._spend(1 + len(taken) // 4)
            if len(slots) == len(shape.anchors):
                yield ways, slots, taken
                continue
            size, ranks, avoids = shape.anchors[len(slots)]
            me = 1 << len(slots)
            for slot, (kind, out, holders) in enumerate(taken):
                may = kind.ranks & ranks and not holders & avoids
                if may and (more := self.falling(kind.copies - out, size)):
                    joined = (*taken[:slot], (kind, out + size, holders | me), *taken[slot + 1 :])
                    waiting.append((ways * more, (*slots, slot), joined))
            for kind in kinds:
                if kind.ranks & ranks and (
                    more := _unused(kind, taken) * self.falling(kind.copies, size)
                ):
                    waiting.append((ways * more, (*slots, len(taken)), (*taken, (kind, size, me))))

    def _loose_ways(self, shape: Shape, kinds: Sequence[Kind], taken: "_Taken") -> Count:
        """The cards that are left are pooled by which sorts of loose card must avoid them."""
        left = [(kind, kind.copies - out, holders) for kind, out, holders in taken]
        left += [(kind, kind.copies * _unused(kind, taken), 0) for kind in kinds]
        pools: dict[int, Count] = defaultdict(int)
        for kind, cards, holders in left:
            shunned = (holders & s.avoids or not kind.ranks & s.ranks for s, _ in shape.loose)
            pools[sum(1 << at for at, shuns in enumerate(shunned) if shuns)] += cards
        many, pooled = tuple(n for _, n in shape.loose), tuple(sorted(pools.items()))
        is_nested = all(fewer & more == fewer for (fewer, _), (more, _) in pairwise(pooled))
        return self._fussiest_first(many, pooled) if is_nested else self._avoiding(many, pooled)

    def _fussiest_first(self, many: tuple[int, ...], pools: "_Pools") -> Count:
        """Each pool is open to all who may use the next. So whichever cards the fussier sorts
        take, the others have the same number left to choose from."""
        self._spend(len(pools) + sum(many) ** 2 // 64)  # long numbers
        ways, cards, waiting = 1, 0, (1 << len(many)) - 1
        for sorts, more in (*pools, (waiting, 0)):
            laid = sum(many[sort] for sort in members(sorts & waiting))
            ways *= self.falling(cards, laid)
            cards, waiting = cards + more - laid, waiting & ~sorts
        return ways

    def _count_avoiding(self, many: tuple[int, ...], pools: "_Pools") -> Count:
        """Any way at all, less those with one card where it must not be, plus those with two…"""
        terms: dict[tuple[tuple[int, ...], int], Count] = {(many, 0): 1}
        for place, (sorts, cards) in enumerate(pools):
            later = {sort for shunned, _ in pools[place + 1 :] for sort in members(shunned)}
            before, terms = terms, defaultdict(int)
            for (free, placed), ways in before.items():
                choices = [range(n + 1 if sorts >> sort & 1 else 1) for sort, n in enumerate(free)]
                self._spend(prod(map(len, choices)) * (1 + sum(many) // 64))  # long numbers
                for takes in product(*choices):
                    if fill := self.falling(cards, count := sum(takes)):
                        rest = (free[at] - n if at in later else 0 for at, n in enumerate(takes))
                        signed = (-1) ** count * prod(map(comb, free, takes))
                        terms[tuple(rest), placed + count] += ways * signed * fill
        size = sum(cards for _, cards in pools)
        return sum(ways * self.falling(size - n, sum(many) - n) for (_, n), ways in terms.items())

    def _chance_of_finishes(self, finishes: tuple[Finish, ...]) -> Any:
        """Each card of the runners is as likely as any other to come first. Then go on from it."""
        if not finishes:
            return 1
        self._spend(4 * len(finishes))
        cards = sum(map(self.left, {runner for field, _ in finishes for runner in field}))
        return sum(
            self.ratio(self.left(runner), cards) * self._races(rest)
            for runner, rest in may_lead(finishes)
        )


_Pools = tuple[tuple[int, Count], ...]  # the sorts of loose card that avoid each, and its size
_Taken = tuple[tuple[Kind, int, int], ...]  # each rank in use: its kind, cards out, and anchors


def _unused(kind: Kind, taken: _Taken) -> Count:
    return kind.many - [each is kind for each, _, _ in taken].count(True)


def may_lead(finishes: tuple[Finish, ...]) -> Iterator[tuple[Runner, tuple[Finish, ...]]]:
    """Each runner that wins all its races, with the races that it is not in."""
    for runner in dict.fromkeys(winner for _, winner in finishes):
        if all(winner == runner for field, winner in finishes if runner in field):
            yield runner, tuple(each for each in finishes if each[1] != runner)


def kinds_of(copies: Sequence[int]) -> list[Kind]:
    ranks: dict[int, int] = defaultdict(int)
    for code, many in enumerate(copies):
        ranks[many] |= 1 << code
    return [Kind(bits, bits.bit_count(), many) for many, bits in ranks.items()]
