"""Many tournaments between computer players."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from zeclib.engine import Limits, RuleError, Rules
from zeclib.engine.chips import USUAL_LIMITS
from zeclib.engine.errors import whole
from zeclib.game.dealing import generator, new_seed
from zeclib.game.seats import Seat
from zeclib.game.sitting import MOST_HANDS, Game
from zeclib.running.progress_bar import progress_bar

MOST_TOURNAMENTS = 100_000


@dataclass(frozen=True, repr=False)
class Tournaments:
    """What `simulate_tournaments` returns.

    `names` are those of the seats. `winners` has the name of each tournament's winner, or `None`
    for one that was unfinished, and `lengths` has its number of hands.
    """

    names: tuple[str, ...]
    winners: tuple[str | None, ...]
    lengths: tuple[int, ...]

    @property
    def wins(self) -> dict[str, int]:
        """A dictionary of the number of tournaments that each seat won."""
        counts = Counter(self.winners)
        return {name: counts[name] for name in self.names}

    @property
    def unfinished(self) -> int:
        """The number of tournaments that were stopped before anyone had won."""
        return self.winners.count(None)

    def __repr__(self) -> str:
        wins = ", ".join(f"{name} won {count:,}" for name, count in self.wins.items())
        return (
            f"{len(self.winners):,} simulated tournaments: {wins}; {self.unfinished:,} unfinished"
        )


def simulate_tournaments(
    rules: Rules,
    seats: Iterable[Seat],
    times: int = 100,
    *,
    most_hands: int = 2_000,
    banker: str | None = None,
    limits: Limits = USUAL_LIMITS,
    seed: int | str | None = None,
) -> Tournaments:
    """Play a tournament of computer players many times, and return the `Tournaments`.

    - `rules`, `seats`, `banker`, `limits` and `seed` are as for a `Game`. Every seat needs a
      strategy.
    - `times` is the number of tournaments, up to 100,000.
    - `most_hands` is the number of hands after which a tournament is left unfinished. It may be up
      to 30,000.

    >>> from zeclib import ZECCHINETTA, Seat
    >>> from zeclib.game import simulate_tournaments
    >>> seats = [Seat("North", 3, "every_card"), Seat("South", 3, "first_card")]
    >>> runs = simulate_tournaments(ZECCHINETTA, seats, times=50, most_hands=500, seed=1)
    >>> sum(runs.wins.values()) + runs.unfinished
    50
    """
    seats = Game(rules, seats, tournament=True, limits=limits, banker=banker).seats
    if people := [seat.name for seat in seats if seat.strategy is None]:
        raise RuleError(f"Every seat needs a strategy to be simulated, and {people[0]} has none.")
    times = whole(times, "The number of tournaments", 1, MOST_TOURNAMENTS)
    most_hands = whole(most_hands, "The limit of hands", 1, MOST_HANDS)
    chance = generator(seed)
    winners, lengths = [], []
    with progress_bar(times, "Playing tournaments") as advance:
        for _ in range(times):
            own_seed = new_seed(chance)
            game = Game(rules, seats, tournament=True, limits=limits, banker=banker, seed=own_seed)
            lengths.append(game.play(most_hands))
            winners.append(game.winner)
            advance(1)
    return Tournaments(tuple(seat.name for seat in seats), tuple(winners), tuple(lengths))
