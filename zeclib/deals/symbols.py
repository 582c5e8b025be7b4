"""The paths through a deal in every pack at once, with their chances in r and s."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from math import prod
from typing import Any, NamedTuple

from sympy import QQ, Expr, Mul, S, factor_terms, field, symbols

from zeclib.deals.counting import Count, Counting, Kind, kinds_of
from zeclib.deals.deal import REDEAL, Bag, Deal, name_of
from zeclib.deals.knowledge import Known, Race, Rank, Runner
from zeclib.deals.paths import Paths
from zeclib.deals.stand_ins import Log, places_read
from zeclib.engine import Deck, RuleError

MOST_READ, MOST_NAMED = 20, 13
ROOMY = Deck(MOST_READ + MOST_NAMED + 1, MOST_READ + 1)  # so large that nothing runs out
_LONGEST = 60  # a deal that needs more cards than this depends on the size of the pack

r, s = symbols("r s")
FIELD, _, _ = field([r, s], QQ)
_R, _S = FIELD.ring.gens


@lru_cache(maxsize=256)
def factored(chance: Any) -> Expr:
    chance, parts = FIELD(chance), []
    for polynomial, sign in ((chance.numer, 1), (chance.denom, -1)):
        number, factors = polynomial.factor_list()
        parts += [QQ.to_sympy(number) ** sign, *(it.as_expr() ** (sign * n) for it, n in factors)]
    return factor_terms(Mul(*parts))


def in_deck(formula: Expr, deck: Deck) -> Expr:
    return formula.xreplace({r: S(deck.ranks), s: S(deck.copies)})


class NoFormula(RuleError):
    def __init__(self, deal: Deal, why: str) -> None:
        self.why = why
        super().__init__(
            f"There is no formula in r and s for {name_of(deal, 'this deal')}, because {why}. "
            "exact gives the numbers for any one pack."
        )


class Least(NamedTuple):
    """A formula holds for packs with at least so many."""

    ranks: int
    copies: int
    cards: int

    def allows(self, deck: Deck) -> bool:
        return deck.ranks >= self.ranks and deck.copies >= self.copies and deck.size >= self.cards


class InSymbols(Counting):
    def __init__(self, spend: Callable[[int], None]) -> None:
        super().__init__([Kind((1 << ROOMY.ranks) - 1, _R, _S)], lambda work: spend(20 * work))

    def falling(self, start: Count, factors: int) -> Count:
        return prod((start - step for step in range(factors)), start=FIELD.ring.one)

    def ratio(self, top: Count, bottom: Count) -> Any:
        return FIELD(top) / FIELD(bottom)

    def left(self, runner: Runner) -> Count:
        return _S - runner.out

    def part_of(self, kind: Kind, ranks: int) -> Kind:
        """The last rank stands for all that have no name."""
        unnamed = (_R - ROOMY.ranks) * (ranks >> ROOMY.ranks - 1)
        return Kind(ranks, ranks.bit_count() + unnamed, _S)


class EveryPack(Paths):
    """Found in a pack so roomy that it has every path which any pack has."""

    def __init__(self, deal: Deal) -> None:
        self._runs: list[tuple[list[int], Log, object, bool]] = []
        self._read: set[int] = set()
        self._named = self._out = 0
        super().__init__(deal, Bag.of(ROOMY))
        self.symbols = InSymbols(self.spend)

    def started(self) -> None:
        self._runs.clear()

    def noted(self, pack: list[int], log: Log, outcome: object) -> None:
        if self.follower.face_up:
            raise NoFormula(
                self.deal, "it does more with its cards than ask whether ranks are equal"
            )
        by_rank = len(self.follower.keys) == ROOMY.ranks
        for question, _ in log:
            if by_rank or isinstance(question, Rank) or getattr(question, "by", "==") != "==":
                raise NoFormula(
                    self.deal,
                    "it needs to know which rank a card has, to compare, add or report it. A "
                    "formula can only ask whether ranks are equal",
                )
            if isinstance(question, Race):
                self._out = max(self._out, *(runner.out for runner in question.field))
                self._named = max(self._named, *((it.rank or 0) + 1 for it in question.field))
        named = [each for each, _, _ in self.follower.constants if isinstance(each, int | float)]
        self._named = int(max([self._named, *named, *(key + 1 for key in self.follower.keys)]))
        if self._named > MOST_NAMED:
            raise NoFormula(self.deal, f"it names a rank above {MOST_NAMED}")
        self._read |= (read := places_read(log))
        if len(read) > MOST_READ:
            raise NoFormula(
                self.deal,
                f"it can read more than {MOST_READ} cards, and in symbols the pack has no end. If "
                "it waits for one of some ranks, use first_of(cards, *ranks) in place of the loop",
            )
        self._runs.append((pack, log, outcome, bool(self.follower.tail)))

    def least(self, kept: list[Known]) -> Least:
        """`kept` has the paths that count. One of them must be possible."""
        cards = 1 + bisect_left(range(1, _LONGEST + 1), True, key=self._is_alike_with)
        if not all(map(self._is_alike_with, (cards + 1, _LONGEST, ROOMY.size - 1))):
            raise NoFormula(self.deal, "what it does depends on how many cards the pack has")
        sizes = [
            (ranks, copies)
            for ranks in range(max(1, self._named), ROOMY.ranks + 1)
            for copies in range(self._out + 1, ROOMY.copies + 1)
        ]
        if not any(end.outcome is REDEAL for end in self.root.ends()):
            return Least(*sizes[0], cards)
        for ranks, copies in sorted(sizes, key=lambda size: (sum(size), size[1])):
            counting = Counting(kinds_of([copies] * ranks), self.spend)
            in_pack = (replace(known, finishes=()) for known in kept)
            if any(len(it.group) <= ranks * copies and counting.chance(it) for it in in_pack):
                break
        return Least(ranks, copies, cards)

    def _is_alike_with(self, size: int) -> bool:
        """Whether the deal goes just the same ways when the middle of the pack is left out."""
        follower = self.follower
        foot = max((ROOMY.size - at for at in self._read if at > ROOMY.size - _LONGEST), default=0)
        cards = follower.cards[: max(size - foot, 0)] + follower.cards[ROOMY.size - foot :]
        with self.budget.counting(unless_safe=True):
            for pack, log, outcome, raced in self._runs:
                follower.racing = raced  # in a short pack any few cards could pass for the rest
                if follower.follow(pack, cards, dict(log)) != outcome or follower.log != log:
                    return False
        return size >= foot
