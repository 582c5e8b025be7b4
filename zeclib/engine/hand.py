"""One hand, card by card. Every step returns a new hand."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from operator import attrgetter
from typing import Any, NamedTuple, Self

from zeclib.engine.chips import USUAL_LIMITS, Chips, Limits, in_words, read_chips, read_purse, tidy
from zeclib.engine.errors import RuleError, refuse, whole
from zeclib.engine.events import Bet, Event, Kind, Origin
from zeclib.engine.rules import Rules, checked, open_payouts

_OVER = "The hand is over. Deal a new one to play on."
_IS_OPEN = attrgetter("payout")
_new, _set = object.__new__, object.__setattr__  # as a hand is frozen


class Pile(NamedTuple):
    """The players' cards of one rank. A closed pile has no payout (Z4, G5)."""

    rank: int
    height: int
    origin: Origin
    payout: Chips | None


@dataclass(frozen=True, repr=False)
class Odds:
    """The prospects of one chip on a pile, as `Hand.odds` gives them.

    The bet is a race between the pile's unseen cards, of which there are `mine`, and the banker's,
    of which there are `bankers`. It pays `payout`. If the banker's card is still to come, the bet
    must survive that first: `safe` cards let it through, and `fatal` ones lose it.
    """

    payout: Chips
    mine: int
    bankers: int
    safe: int = 0
    fatal: int = 0

    def __repr__(self) -> str:
        return f"<Odds: wins with chance {self.win}, expected value {self.expected_value}>"

    @property
    def win(self) -> Fraction:
        """The chance that the bet wins, as a `Fraction`."""
        race = Fraction(self.bankers, self.mine + self.bankers)
        return race * Fraction(self.safe, self.safe + self.fatal) if self.fatal else race

    @property
    def expected_value(self) -> Fraction:
        """The mean gain of one chip. It is negative where the bet favours the banker."""
        return self.win * self.payout - (1 - self.win)

    @property
    def fair_payout(self) -> Fraction:
        """The payout for one chip at which the expected value would be 0."""
        return (1 - self.win) / self.win


class _Net(dict[str, Chips]):
    def __missing__(self, player: str) -> Chips:
        return 0


def _at_first(value: object) -> Any:
    """A plain default would be kept on the class too, which makes the field slower to read."""
    return field(default_factory=lambda: value, init=False)


@dataclass(frozen=True, repr=False)
class Hand:
    """A position in one hand. It never changes, and nothing in it is random.

    You choose each card with `turn`. That and `bet` return a new hand, or raise a `RuleError` if
    the step is not allowed.

    - `rules` are the `Rules`, and `limits` are the `Limits` on a stake.
    - `purses` maps each name to the chips that it had when the hand began. Without it, anyone may
      bet and nobody runs short. A purse of `None` never runs short either.
    - `banker` is the banker's name. A banker who has no purse never runs short.

    A hand has these attributes, besides the properties below.

    - `cards` are the ranks that have been turned in the deal that stands.
    - `banker_rank` is the rank of the banker's card, or `None` until it is out.
    - `piles` each have a `rank`, a `height`, an `origin` and a `payout`, which is `None` once the
      pile has closed.
    - `bets` are the bets that still stand, each with its `player`, `rank`, `stake` and `payout`.
    - `events` has a record of each step, and `over` says whether the hand has ended.
    - `banker_net` is the chips that the banker has taken, less those paid.
    - `bets_won` and `bets_lost` count the bets that the players have won and lost, whatever their
      stakes.
    """

    rules: Rules
    limits: Limits = field(default=USUAL_LIMITS, kw_only=True)
    purses: Mapping[str, Chips | None] | None = field(default=None, kw_only=True, hash=False)
    banker: str | None = field(default=None, kw_only=True)

    cards: tuple[int, ...] = _at_first(())  # of the deal that stands
    piles: tuple[Pile, ...] = _at_first(())
    banker_rank: int | None = _at_first(None)
    bets: tuple[Bet, ...] = _at_first(())  # still standing
    events: tuple[Event, ...] = _at_first(())
    over: bool = _at_first(False)
    banker_net: Chips = _at_first(0)
    bets_won: int = _at_first(0)  # by the players
    bets_lost: int = _at_first(0)

    def __post_init__(self) -> None:
        checked(self.rules)
        if not isinstance(self.limits, Limits):
            raise RuleError(f"limits must be such as Limits(1, 5), not {self.limits!r:.40}.")
        if self.purses is not None:
            purses = {name: read_purse(held) for name, held in self.purses.items()}
            _set(self, "purses", purses)

    def __repr__(self) -> str:
        state = f"over, banker's net {self.banker_net}" if self.over else "in play"
        return f"<Hand of {self.rules.name}: cards {list(self.cards)}, {state}>"

    # What can be seen

    @property
    def length(self) -> int:
        """The number of cards that have been turned in the deal that stands."""
        return len(self.cards)

    @property
    def swept(self) -> bool:
        """Whether the banker's card matched a pile and took every bet (Z2)."""
        return self.over and self.events[-1].kind == "sweep"

    @property
    def ranks_seen(self) -> int:
        """The number of different ranks that have been turned, the banker's included."""
        return len(set(self.cards))

    @property
    def tallest_pile(self) -> int:
        """The most cards on one pile.

        A closed pile still gathers the cards of its rank, and a card that sweeps joins no pile.
        """
        return max([pile.height for pile in self.piles], default=0)

    @property
    def chances(self) -> dict[int, int]:
        """A dictionary of the ranks that can come next, each with its number of unseen cards."""
        if self.over:
            return {}
        deck = self.rules.deck
        left = dict.fromkeys(range(1, deck.ranks + 1), deck.copies)
        for rank in self.cards:
            if (cards := left[rank]) > 1:
                left[rank] = cards - 1
            else:
                del left[rank]
        return left

    @property
    def net(self) -> Mapping[str, Chips]:
        """A mapping from each player to what they have won so far, less what they have lost."""
        net = _Net()
        for event in self.events:
            for bet, gain in event.results if event.bets else ():
                net[bet.player] = tidy(net[bet.player] + gain)
        return net

    @property
    def story(self) -> list[str]:
        """A list with a sentence for each event so far."""
        return [event.sentence(self.rules.deck) for event in self.events]

    @property
    def betting_piles(self) -> tuple[Pile, ...]:
        """The piles that take bets at this moment."""
        piles, _ = self._piles_in_turn()
        return piles

    def unseen(self, rank: int | None = None) -> int:
        """Return the number of cards of that rank that are still in the pack, or of all ranks."""
        if rank is None:
            return self.rules.deck.size - len(self.cards)
        return self.rules.deck.copies - self.cards.count(rank)

    def gain(self, name: str) -> Chips:
        """Return the net gain so far of the player or the banker with that name."""
        return self.banker_net if name == self.banker else self.net[name]

    def staked(self, player: str, on: int) -> Chips:
        return sum([bet.stake for bet in self.bets if bet.rank == on and bet.player == player])

    def spare(self, name: str) -> Chips | None:
        """Return the chips in a purse that no standing bet has a claim on (T3).

        It is `None` for someone who never runs short.
        """
        purse = self.purses.get(name) if self.purses else None
        if purse is None:
            return None
        if name == self.banker:
            claims = sum(bet.prize for bet in self.bets)
        else:
            claims = sum(bet.stake for bet in self.bets if bet.player == name)
        return tidy(purse + self.gain(name) - claims)

    def affordable(self, player: str, on: int) -> Chips | None:
        """Return the most that the player holds and the banker could pay out on, on that pile.

        It is `None` if neither can run short.
        """
        _, payout = self._open_pile(on)
        return _most(self.spare(player), self._cover(), payout)

    def odds(self, rank: int) -> Odds:
        """Return the `Odds` of one chip on the open pile of that rank, from this position."""
        _, payout = self._open_pile(rank)
        if len(self.piles) < 2:
            raise RuleError("A pile has no odds until both opening piles are out.")
        mine, bankers = self.unseen(rank), self.rules.deck.copies - 1
        if self.banker_rank is not None:
            return Odds(payout, mine, bankers)
        safe = (self.rules.deck.ranks - 2) * self.rules.deck.copies
        fatal = {"sweep": self.unseen() - safe, "stack": mine, "redeal": 0}
        return Odds(payout, mine, bankers, safe, fatal[self.rules.banker_match])

    # Betting

    def bet(self, player: str, on: int, stake: object = 1) -> Self:
        """Return the hand after `player` has added `stake` chips to the pile of rank `on`."""
        bet = self._legal_bet(player, on, stake)
        return self._after(Event("bet", bet.rank, (bet,)), {"bets": self.bets + (bet,)})

    def why_not(self, player: str, on: int, stake: object = 1) -> str | None:
        """Return the sentence with which `bet` would refuse, or `None` if the bet is allowed."""
        try:
            self._legal_bet(player, on, stake)
        except RuleError as refusal:
            return str(refusal)
        return None

    def _legal_bet(self, player: str, on: int, given: object) -> Bet:
        pile, payout = self._open_pile(on)
        in_turn, wrong_moment = self._piles_in_turn()
        refuse(self._wrong_player(player) if pile in in_turn else wrong_moment)
        stake = read_chips(given, "A stake")
        refuse(self._wrong_stake(player, pile.rank, stake, payout))
        return Bet(player, pile.rank, stake, payout, pile.height, pile.origin)

    def _open_pile(self, rank: int) -> tuple[Pile, Chips]:
        if self.over:
            raise RuleError(_OVER)
        pile = self._pile(self._rank(rank))
        if pile and pile.payout:
            return pile, pile.payout
        name = self.rules.deck.rank_name
        if pile is None:
            whose = ", which is the banker's rank" if rank == self.banker_rank else ""
            problem = f"There is no pile for the {name(rank)}{whose}."
        else:
            why = "it has been matched" if self.unseen(rank) else "no card of its rank is left"
            problem = f"The pile of the {name(rank)} is closed: {why}."
        allowed = ", ".join(name(pile.rank) for pile in self.betting_piles) or "none"
        raise RuleError(f"{problem} Piles that take bets now: {allowed}.")

    def _piles_in_turn(self) -> tuple[tuple[Pile, ...], str | None]:
        """The open piles whose moment it is to take bets, and why no others may."""
        if self.over:
            return (), _OVER
        if self.banker_rank is None:
            if not self.rules.early_bets:  # G2
                return (), "Bets open once the banker's card is out. Turn a card."
            if len(self.piles) < 2:  # Z1
                return (), "Bets open once both opening piles are out. Turn a card."
        elif not self.rules.late_bets:  # Z5
            pile = self._pile(self.cards[-1])
            why = "Once the banker's card is out, only the card just turned takes bets."
            return (pile,) if pile and pile.payout else (), why
        return tuple(filter(_IS_OPEN, self.piles)), None

    def _wrong_player(self, player: str) -> str | None:
        if not isinstance(player, str) or not player.strip():
            return f'A player needs a name, such as "north", not {player!r:.40}.'
        if player == self.banker:  # C2
            return "The banker places no bets. Only the other players do."
        if self.purses is not None and player not in self.purses:
            return f"{player} has no seat at this table. Seated: {', '.join(self.purses)}."
        return None

    def _wrong_stake(self, player: str, rank: int, stake: Chips, payout: Chips) -> str | None:
        minimum, maximum = self.limits.minimum, self.limits.maximum
        if stake <= 0:
            return f"A stake must be more than 0. The limits are {self.limits}."
        held, cover = self.spare(player), self._cover()
        if held is not None and stake > held:  # T3
            return f"That stake is more than the {in_words(held)} left to bet with."
        if cover is not None and stake * payout > cover:  # T3
            return f"The banker could not pay that bet, and has {in_words(cover)} to spare."
        staked, most = self.staked(player, rank), _most(held, cover, payout)
        if most is not None and payout == 1 and staked + most < minimum:  # T4
            if stake == most:
                return None
            return f"Short of the minimum, the only stake allowed is {in_words(most)}."
        if stake.denominator != 1:  # C8
            return f"A stake must be a whole number of chips, not {stake}."
        if staked + stake < minimum:  # C7
            return f"The minimum stake on a pile is {in_words(minimum)}."
        if maximum is not None and staked + stake > maximum:  # C7
            return f"The maximum total stake on a pile is {in_words(maximum)}."
        return None

    def _cover(self) -> Chips | None:
        return None if self.banker is None else self.spare(self.banker)

    # Turning a card

    def turn(self, rank: int) -> Self:
        """Return the hand after a card of that rank has been turned."""
        if self.over:
            raise RuleError(_OVER)
        if (rank := self._rank(rank)) == self.banker_rank:  # C6
            return self._card("pay", rank, {"bets": (), "over": True}, self.bets)
        deck = self.rules.deck
        if (seen := self.cards.count(rank)) == deck.copies:
            raise RuleError(
                f"All {deck.copies} cards of rank {deck.rank_name(rank)} are out. "
                f"Ranks that can come next: {', '.join(map(str, self.chances))}."
            )
        pile = self._pile(rank) if seen else None
        if len(self.piles) < 2:  # C4
            if pile is None:
                return self._start_pile(rank, "second" if self.piles else "first")
            return self._stack(pile) if self.rules.opening_pair == "stack" else self._redeal(rank)
        if self.banker_rank is None:  # C4, Z2, G1
            if pile is None:
                return self._card("banker", rank, {"banker_rank": rank})
            if self.rules.banker_match == "sweep":
                return self._card("sweep", rank, {"bets": (), "over": True}, self.bets)
            return self._stack(pile) if self.rules.banker_match == "stack" else self._redeal(rank)
        if pile is None:
            return self._start_pile(rank, "fresh")
        hand = self._stack(pile)
        if self.rules.ends_without_bets and pile.payout and not hand.bets:  # Z6
            return hand._after(Event("no bets", rank), {"over": True})
        return hand

    def _start_pile(self, rank: int, origin: Origin) -> Self:
        pile = Pile(rank, 1, origin, self.rules.payout(1))
        return self._card("pile", rank, {"piles": self.piles + (pile,)})

    def _stack(self, pile: Pile) -> Self:
        """The pile loses its bets and grows, and may close (Z4, G3, G5)."""
        rank, height, payouts = pile.rank, pile.height + 1, open_payouts(self.rules)
        payout = payouts[height - 1] if height <= len(payouts) else None
        lost: tuple[Bet, ...] = ()
        standing: list[Bet] = []
        piles = list(self.piles)
        piles[piles.index(pile)] = Pile(rank, height, pile.origin, payout)
        for bet in self.bets:
            if bet.rank == rank:
                lost += (bet,)
            else:
                standing.append(bet)
        kind: Kind = "stack" if payout else "close" if pile.payout else "discard"
        return self._card(kind, rank, {"bets": tuple(standing), "piles": tuple(piles)}, lost)

    def _redeal(self, rank: int) -> Self:
        return self._after(Event("redeal", rank), {"cards": (), "piles": ()})

    def _card(
        self, kind: Kind, rank: int, changes: dict[str, Any], settled: tuple[Bet, ...] = ()
    ) -> Self:
        event = Event(kind, rank, settled)
        changes["cards"] = self.cards + (rank,)
        if settled:
            net = self.banker_net
            for bet in settled:
                net -= event.gain(bet)
            changes["banker_net"] = tidy(net)
            if kind == "pay":
                changes["bets_won"] = self.bets_won + len(settled)
            else:
                changes["bets_lost"] = self.bets_lost + len(settled)
        return self._after(event, changes)

    def _after(self, event: Event, changes: dict[str, Any]) -> Self:
        hand = _new(type(self))  # skips checking the same set-up at every step
        changes["events"] = self.events + (event,)
        _set(hand, "__dict__", {**self.__dict__, **changes})
        return hand

    def _pile(self, rank: int) -> Pile | None:
        for pile in reversed(self.piles):  # the newest is the one most often asked for
            if pile.rank == rank:
                return pile
        return None

    def _rank(self, rank: object) -> int:
        ranks = self.rules.deck.ranks
        return rank if type(rank) is int and 0 < rank <= ranks else whole(rank, "A rank", 1, ranks)


def _most(held: Chips | None, cover: Chips | None, payout: Chips) -> Chips | None:
    if cover is None:
        return held
    covered = tidy(Fraction(cover) / payout)
    return covered if held is None else min(held, covered)
