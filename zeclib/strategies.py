"""Ways to bet. A strategy is a function from one pile to the total stake wanted on it.

The strategy sees three things of the pile: its `height` in cards, its `payout`, and its `origin`,
which is `"first"` or `"second"` for an opening pile and otherwise `"fresh"`. It returns a whole
number of chips, with 0 for no bet, and the bet is placed as soon as the rules allow. Wherever a
strategy is asked for, the name of one of the five in this module does as well. Four of them back a
pile only while it is a single card, and `every_pile` backs it again each time that it is stacked.

A strategy of your own is refused, with the reason, if it fails, returns anything else, draws from
the `random` module, or changes its answer when it is asked 32 times about the same pile. One that
has a generator of its own, and hardly ever changes its answer, can escape that check.

>>> from zeclib import ZIGANETTE, exact
>>> exact(ZIGANETTE, lambda pile: 2 if pile.height == 2 else 0).mean
3/5
"""

import random
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from zeclib.engine import Chips, Hand, Pile, RuleError
from zeclib.engine.chips import read_chips
from zeclib.engine.events import Origin


class View(NamedTuple):
    """All that a strategy sees of a pile. It has no rank, as every rank is alike."""

    height: int
    payout: Chips
    origin: Origin


Strategy = Callable[[View], int]


def first_card(pile: View) -> int:
    """One chip on the first opening card."""
    return int(pile.height == 1 and pile.origin == "first")


def opening_cards(pile: View) -> int:
    """One chip on each opening card."""
    return int(pile.height == 1 and pile.origin != "fresh")


def fresh_cards(pile: View) -> int:
    """One chip on each card that starts a pile after the banker's card."""
    return int(pile.height == 1 and pile.origin == "fresh")


def every_card(pile: View) -> int:
    """One chip on every single card."""
    return int(pile.height == 1)


def every_pile(pile: View) -> int:
    """One chip on every open pile, Double Ups and Triples too."""
    return 1


# Their docstrings are also their words in the menu of Ask.
NAMED: dict[str, Strategy] = {
    strategy.__name__: strategy
    for strategy in (first_card, opening_cards, fresh_cards, every_card, every_pile)
}

# A strategy that tosses a fair coin passes this many askings of one view once in two billion.
_ASKINGS = 32


class Plan:
    """A strategy that has been checked, and is asked about each view only when it first arises."""

    def __init__(self, strategy: Strategy | str) -> None:
        found = NAMED.get(strategy) if isinstance(strategy, str) else strategy
        if not callable(found):
            raise RuleError(
                f"A strategy is a function of a pile, or one of {', '.join(NAMED)}; "
                f"not {strategy!r:.40}."
            )
        self.strategy: Strategy = found
        self.name: str = getattr(found, "__name__", "strategy")
        self._stake = cache(self._ask)

    def wanted(self, pile: Pile) -> int:
        """The total stake wanted on a pile: nothing on a closed one."""
        return self._stake(pile.height, pile.payout, pile.origin) if pile.payout else 0

    def place_bets(self, hand: Hand, player: str = "player") -> Hand:
        """Bring the player's stakes up to what is wanted, as nearly as limits and purses allow."""
        for pile in hand.betting_piles:
            if stake := _nearest_stake(hand, player, pile.rank, self.wanted(pile)):
                hand = hand.bet(player, pile.rank, stake)
        return hand

    def _ask(self, height: int, payout: Chips, origin: Origin) -> int:
        view = View(height, payout, origin)
        askings = 1 if self.strategy in NAMED.values() else _ASKINGS
        before = askings > 1 and random.getstate()
        stakes = {self._ask_once(view) for _ in range(askings)}
        if len(stakes) > 1:
            raise RuleError(
                f"{self.name} gave different stakes, {min(stakes)} and {max(stakes)}, for the same "
                f"{view}. A strategy may depend only on the view, not on chance or on memory."
            )
        if before and before != random.getstate():  # a rare whim would pass the askings
            raise RuleError(
                f"{self.name} drew a random number for {view}. A strategy may depend only on the "
                "view, not on chance or on memory."
            )
        return stakes.pop()

    def _ask_once(self, view: View) -> int:
        try:
            answer: object = self.strategy(view)
        except Exception as error:
            raise RuleError(
                f"{self.name} failed on {view} with {type(error).__name__}: {error}. A strategy "
                "takes one pile, which has a height, a payout and an origin."
            ) from error
        try:
            yes_or_no = type(answer).__name__ in ("bool", "bool_")  # numpy's too
            stake = int(bool(answer)) if yes_or_no else read_chips(answer, "A stake")
        except RuleError:
            stake = -1
        if isinstance(answer, str) or not isinstance(stake, int) or stake < 0:
            raise RuleError(
                f"{self.name} returned {answer!r:.40} for {view}. A strategy must return a whole "
                "number of chips: 0 for no bet."
            )
        return stake


def _nearest_stake(hand: Hand, player: str, rank: int, wanted: int) -> Chips:
    if not wanted:
        return 0
    total = max(min(wanted, hand.limits.maximum or wanted), hand.limits.minimum)
    stake = (total - hand.staked(player, rank)) // 1
    if stake <= 0:
        return 0
    most = hand.affordable(player, rank)
    offers = (stake,) if most is None or stake <= most else (most, most // 1)
    return next((offer for offer in offers if not hand.why_not(player, rank, offer)), 0)
