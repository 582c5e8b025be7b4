"""A tournament as an absorbing Markov chain, whose moves are found by asking the game itself."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from sympy import Rational

from zeclib.analysis.absorption import absorption
from zeclib.analysis.chain import Chain, explore
from zeclib.analysis.merging import ShortPurses
from zeclib.engine import Chips, Hand, Limits, RuleError, Rules
from zeclib.engine.chips import USUAL_LIMITS
from zeclib.game import Game, Seat
from zeclib.laws.chains import MOST_STATES, Absorption
from zeclib.laws.errors import TooBigError
from zeclib.strategies import Plan
from zeclib.text.numbers import percent, to_places

MOST_CARDS = 15_000  # turned in all the hands that one Endings works through


class Standing(NamedTuple):
    """All that matters between two hands: each seat's chips, and who banks next."""

    chips: tuple[Chips, ...]
    banker: str

    def __repr__(self) -> str:
        return f"({', '.join(map(str, self.chips))}; {self.banker} banks)"


@dataclass(frozen=True, repr=False)
class ExactTournament:
    """What `exact_tournament` returns.

    `names` are those of the seats, and `chain` is the `Absorption` whose steps are the hands.
    """

    names: tuple[str, ...]
    chain: Absorption

    @property
    def wins(self) -> dict[str, Rational]:
        """A dictionary of each seat's exact chance of winning."""
        ends = {standing.banker: chance for standing, chance in self.chain.ends.items()}
        return {name: ends.get(name, Rational(0)) for name in self.names}

    @property
    def mean_hands(self) -> Rational:
        """The mean number of hands until one seat has all the chips."""
        return self.chain.mean_steps

    def __repr__(self) -> str:
        wins = ", ".join(f"{name} {percent(chance, 2)}" for name, chance in self.wins.items())
        return f"Chances of winning: {wins}; {to_places(self.mean_hands, 1)} hands on average"


def exact_tournament(
    rules: Rules, seats: Iterable[Seat], *, banker: str, limits: Limits = USUAL_LIMITS
) -> ExactTournament:
    """Solve a tournament of computer players, and return an `ExactTournament`.

    `rules`, `seats` and `limits` are as for a `Game`, and `banker` names the seat that has the bank
    first. Every seat needs a strategy and some chips. Seats with unequal chips stand for a
    tournament that is already under way.

    The tournament is solved as a Markov chain, in which a state is each seat's chips and who banks
    next. The moves come from turning cards in a `Hand` with those purses, and from letting a game
    settle the hand and pass the bank. So house rules, limits and short purses all count.

    >>> from zeclib import ZECCHINETTA, Seat
    >>> from zeclib.analysis.tournament import exact_tournament
    >>> seats = [Seat("North", 3, "first_card"), Seat("South", 3, "first_card")]
    >>> solved = exact_tournament(ZECCHINETTA, seats, banker="North")
    >>> solved.wins
    {'North': 10/19, 'South': 9/19}
    >>> solved.chain.moves[solved.chain.start]
    {(4, 2; South banks): 11/19, (2, 4; South banks): 8/19}

    A tournament past one of these limits is refused, and `simulate_tournaments` can still play it.

    - It may have 250 states. With `first_card`, that allows two seats of 124 chips, three of 6, or
      four of 2.
    - At most 15,000 cards are turned in working out the moves, which takes a few seconds. That
      rules out `every_pile` on a full Ziganette pack.
    - With late bets and a minimum above 1, a short purse can add to its stake after any card at
      all. A tournament in which that arises is not solved.
    """
    seats = Game(rules, seats, banker=banker, limits=limits).seats
    for seat in seats:
        if seat.strategy is None or not seat.chips:
            raise RuleError(f"{seat.name} needs a strategy, and a number of chips above 0.")
    game = _Rehearsal(rules, seats, limits)
    start = Standing(tuple(seat.chips or 0 for seat in seats), game.seat(banker).name)
    return ExactTournament(tuple(seat.name for seat in seats), absorption(start, game.moves))


class Endings:
    """Every way that one hand can leave the chips, when several players bet from real purses."""

    def __init__(self) -> None:
        self._turned = 0

    def of(self, start: Hand, plans: Mapping[str, Plan]) -> list[tuple[Hand, Fraction]]:
        """A finished hand for each set of gains, and its chance. Players bet in the order given."""
        merging = ShortPurses(start.rules, plans)
        found: dict[tuple[Chips, ...], tuple[int, Hand]] = {}

        def ending(hand: Hand) -> int:
            return found.setdefault(merging.gains(hand), (len(found), hand))[0] if hand.over else 0

        table = []
        for moves in explore(start, merging, ending):
            table.append(moves)
            self._turned += len(moves)
            if self._turned > MOST_CARDS:
                raise TooBigError(
                    f"Working through these hands would mean turning more than {MOST_CARDS:,} "
                    "cards. Try fewer chips, fewer ranks or fewer bets, or use "
                    "simulate_tournaments."
                )
        ways = Chain(table).ways
        dealt = sum(ways.values())
        return [(hand, Fraction(ways[number], dealt)) for number, hand in found.values()]


class _Rehearsal(Game):
    """A game that can be put into any standing, to see how it deals and settles the next hand."""

    def __init__(self, rules: Rules, seats: Iterable[Seat], limits: Limits) -> None:
        level = [replace(seat, chips=1) for seat in seats]
        super().__init__(rules, level, tournament=True, limits=limits, seed=0)
        self._endings, self._found = Endings(), set[Standing]()

    def moves(self, standing: Standing) -> dict[Standing, Fraction]:
        self._go_to(standing)
        if self.winner:
            return {}
        plans = {name: self._plans[name] for name in self.players}
        dealt = self.deal()
        start = Hand(self.rules, limits=dealt.limits, purses=dealt.purses, banker=dealt.banker)
        moves = {}
        for hand, chance in self._endings.of(start, plans):
            self._go_to(standing)
            self._settle(hand)
            moves[Standing(tuple(seat.chips or 0 for seat in self.seats), self.banker)] = chance
        # Chips go to and fro, so most standings are in one loop, and finding more would be in vain.
        self._found.update([standing], moves)
        if len(self._found) > MOST_STATES:
            raise TooBigError(
                f"This tournament has more than {MOST_STATES} states, too many to solve exactly. "
                "Try fewer chips or fewer seats, or use simulate_tournaments."
            )
        return moves

    def _go_to(self, standing: Standing) -> None:
        for seat, chips in zip(self.seats, standing.chips, strict=True):
            self._seats[seat.name] = replace(seat, chips=chips)
        self.banker, self.history, self.steps = standing.banker, [], []
        self._dealer.shuffle()
