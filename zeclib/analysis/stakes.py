"""Staking for a goal: timid, bold and best play on any one bet, in exact fractions."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple

from sympy import QQ, Rational
from sympy.polys.matrices import DomainMatrix

from zeclib.engine import Chips, RuleError
from zeclib.engine.chips import read_chips, tidy
from zeclib.engine.errors import whole
from zeclib.laws.errors import TooBigError
from zeclib.laws.values import read_number

MOST_PURSES = 400  # each is an equation
_LONGEST_CHANCE = 10**6  # in its denominator, whose powers the answers hold


class Prospect(NamedTuple):
    """The outlook of a player who holds some number of chips and follows a plan.

    `stake` is what to stake now, and `chance` is the exact chance of reaching the goal. `mean_gain`
    and `mean_staked` are the mean gain and the mean total stake over all the play that is left.
    """

    stake: int
    chance: Rational
    mean_gain: Rational
    mean_staked: Rational


Prospects = dict[Chips, Prospect]


def timid_stakes(goal: int, win: object, payout: object = 1) -> Prospects:
    """Solve the game of `best_stakes` for a player who always stakes one chip."""
    return bold_stakes(goal, win, payout, maximum=1)


def bold_stakes(
    goal: int, win: object, payout: object = 1, maximum: int | None = None
) -> Prospects:
    """Solve the game of `best_stakes` for a player who stakes as much as is of use.

    That is all that is allowed, or just enough to reach the goal if that is less.
    """
    game = _Game.read(goal, win, payout, maximum)
    return game.solve({chips: game.bold_stake(chips) for chips in game.purses})


def best_stakes(
    goal: int, win: object, payout: object = 1, maximum: int | None = None
) -> Prospects:
    """Find the stakes that give a player the greatest possible chance of reaching a goal.

    The player repeats one bet, and stops at `goal` chips or more, or with less than one chip. The
    bet wins with chance `win`, and then pays `payout` for each chip. Stakes are whole chips, up to
    the table's `maximum` if it has one. The result maps every number of chips from which play goes
    on to its `Prospect`.

    >>> from zeclib.analysis.stakes import best_stakes, bold_stakes
    >>> best_stakes(goal=20, win="8/19")[10]
    Prospect(stake=10, chance=8/19, mean_gain=-30/19, mean_staked=10)
    >>> [plan(20, "3/5", payout="1/2")[3].stake for plan in (bold_stakes, best_stakes)]
    [3, 2]

    The method is policy iteration in exact fractions. A plan is solved, and each stake that one
    look ahead can better is changed, until none can be. No plan at all does better then, not even
    one that remembers the hands so far. Where several stakes are equally good, one of them is
    given. The tests confirm the answers by trying every plan of small games, and by a linear
    programme for larger ones.

    A game is refused if a player could hold more than 400 different amounts, as with a goal above
    401 at 1 to 1, or above 101 at 1 to 4. So is a chance whose denominator is over a million.
    """
    game = _Game.read(goal, win, payout, maximum)
    is_winning = game.win * game.payout > 1 - game.win
    stakes = {chips: 1 if is_winning else game.bold_stake(chips) for chips in game.purses}
    while True:
        prospects = game.solve(stakes)
        if (better := game.improved(prospects)) == stakes:
            return prospects
        stakes = better


@dataclass(frozen=True)
class _Game:
    goal: int
    win: Fraction
    payout: Chips
    maximum: int

    @staticmethod
    def read(goal: int, win: object, payout: object, maximum: int | None) -> "_Game":
        goal = whole(goal, "The goal", 2)
        maximum = goal if maximum is None else whole(maximum, "The maximum stake", 1)
        chance = Fraction(read_number(win, "The chance of winning a bet"))
        if not 0 < chance < 1:
            raise RuleError(
                f"The chance of winning a bet must be more than 0 and less than 1, not {chance}."
            )
        if (pays := read_chips(payout, "The payout")) <= 0:
            raise RuleError(f"The payout must be more than 0, not {pays}.")
        if (goal - 1) * pays.denominator > MOST_PURSES:
            raise TooBigError(
                f"With that goal and payout a player could hold more than {MOST_PURSES} different "
                "amounts, too many to solve exactly. Choose a smaller goal, or a simpler payout."
            )
        if chance.denominator > _LONGEST_CHANCE:
            raise TooBigError("That chance is too long to solve exactly. Round it to six places.")
        return _Game(goal, chance, pays, maximum)

    @property
    def purses(self) -> list[Chips]:
        """Every amount from which play goes on. A payout such as 1 to 2 brings in half chips."""
        parts = self.payout.denominator
        return [tidy(Fraction(held, parts)) for held in range(parts, self.goal * parts)]

    def bold_stake(self, chips: Chips) -> int:
        return min(floor(chips), self.maximum, ceil(Fraction(self.goal - chips) / self.payout))

    def results(self, chips: Chips, stake: int) -> list[tuple[Chips, Fraction]]:
        """The chips after a win and after a loss, each with its chance."""
        return [(chips + stake * self.payout, self.win), (chips - stake, 1 - self.win)]

    def solve(self, stakes: Mapping[Chips, int]) -> Prospects:
        """Solves the first-step equations, with a right-hand side for each figure of a Prospect."""
        size, places = len(stakes), {chips: at for at, chips in enumerate(stakes)}
        equations = {}
        for chips, stake in stakes.items():
            results = self.results(chips, stake)
            terms = {places[later]: -chance for later, chance in results if later in places} | {
                places[chips]: Fraction(1),
                size: sum(chance for later, chance in results if later >= self.goal),
                size + 1: sum(chance * (later - chips) for later, chance in results),
                size + 2: stake,
            }
            equations[places[chips]] = {
                at: QQ(term.numerator, term.denominator) for at, term in terms.items() if term
            }
        solved, _ = DomainMatrix(equations, (size, size + 3), QQ).rref(method="GJ")
        rows = solved[:, size:].to_Matrix().tolist()
        return {chips: Prospect(stakes[chips], *rows[at]) for chips, at in places.items()}

    def improved(self, prospects: Prospects) -> dict[Chips, int]:
        """The best stake for one hand, with that plan after it. A tie keeps the plan's stake."""
        chances = {chips: Fraction(each.chance) for chips, each in prospects.items()}

        def best(chips: Chips) -> int:
            def chance_with(stake: int) -> Chips:
                results = self.results(chips, stake)
                return sum(p * chances.get(later, int(later >= self.goal)) for later, p in results)

            # To stake more than bold play does wins nothing more, and can lose more.
            return max(
                prospects[chips].stake, *range(1, self.bold_stake(chips) + 1), key=chance_with
            )

        return {chips: best(chips) for chips in prospects}
