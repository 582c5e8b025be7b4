"""A sitting at one table: the seats, their chips and the bank, from hand to hand."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from zeclib.engine import Card, Chips, Hand, Limits, RuleError, Rules
from zeclib.engine.chips import USUAL_LIMITS, read_chips, tidy
from zeclib.engine.errors import refuse, whole
from zeclib.engine.rules import checked
from zeclib.game.dealing import CrookedDealer, Dealer, generator
from zeclib.game.seats import Seat
from zeclib.strategies import Plan, Strategy
from zeclib.text.wording import counted

FEWEST_SEATS, MOST_SEATS = 2, 12
MOST_HANDS = 30_000  # the history keeps every hand whole


class Moment(NamedTuple):
    """A position in the present hand, with the real cards behind its ranks."""

    hand: Hand
    cards: tuple[Card, ...]


class Game:
    """A game of many hands from shuffled packs, at an open table (T1) or as a tournament (T2).

    - `rules` are the `Rules`, and `limits` are the table's `Limits`.
    - `seats` has 2 to 12 items, each a `Seat` or the name of a person. Each sits to the right of
      the one before.
    - `tournament=True` plays until one seat has all the chips. Every seat must start with the same
      number.
    - `banker` names the first banker, who is otherwise chosen by chance. With `rotate=False` that
      banker keeps the bank.
    - `position` is a list of ranks with which every hand starts.
    - `rigged` is the share of the hands in which the banker cheats, by slipping in a card that
      matches the first bet. That bet then wins with (1 − `rigged`) times its honest chance.
    - `seed` is a whole number or a word, which fixes the deals.

    `history` lists each finished `Hand`, up to 30,000 of them, and `banker` names the seat that has
    the bank now. A move that is not allowed raises a `RuleError`.

    >>> from zeclib import ZECCHINETTA, Game, Seat
    >>> seats = [Seat("North", 3, "every_card"), Seat("South", 3, "first_card")]
    >>> game = Game(ZECCHINETTA, seats, tournament=True, seed=1)
    >>> played = game.play(1000)
    >>> game.seat(game.winner).chips, len(game.history) == played
    (6, True)
    """

    def __init__(
        self,
        rules: Rules,
        seats: Iterable[Seat | str],
        *,
        tournament: bool = False,
        limits: Limits = USUAL_LIMITS,
        banker: str | None = None,
        rotate: bool = True,
        position: Iterable[int] = (),
        rigged: float = 0,
        seed: int | str | None = None,
    ) -> None:
        self.rules, self.limits = checked(rules), Hand(rules, limits=limits).limits
        self.tournament, self.rotate = tournament, rotate
        self.position = _playable(rules, position)
        self.history: list[Hand] = []
        self.steps: list[Moment] = []
        self.dealt_to: tuple[Seat, ...] = ()  # the seats as they stood when this hand was dealt
        # The name and arguments of each method called. With the seed they give the game again.
        self.moves_made: list[tuple[object, ...]] = []
        self.on_move: Callable[[], None] | None = None
        self._seats: dict[str, Seat] = {}
        self._plans: dict[str, Plan] = {}
        for seat in [seats] if isinstance(seats, str) else seats:
            self._sit(seat)
        if len(self._seats) < FEWEST_SEATS:
            raise RuleError(f"A game needs {FEWEST_SEATS} to {MOST_SEATS} seats.")
        if tournament:
            self._check_tournament()

        chance = generator(seed)
        drawn = self.seats[int(chance.random() * len(self._seats))]  # C2
        self.banker = (drawn if banker is None else self.seat(banker)).name
        if rotate and banker is None and drawn.chips == 0:
            self._pass_the_bank()
        share = read_chips(rigged, "The share of rigged hands")
        if not 0 <= share <= 1:
            raise RuleError(f"The share of rigged hands must be from 0 to 1, not {rigged}.")
        self._dealer = (
            CrookedDealer(rules.deck, chance, float(share)) if share else Dealer(rules.deck, chance)
        )
        self._dealer.shuffle()

    def __repr__(self) -> str:
        kind = "Tournament" if self.tournament else "Game"
        played = counted(len(self.history), "hand")
        return f"<{kind} of {self.rules.name}: {', '.join(self._seats)}; {played}>"

    # What can be seen

    @property
    def seats(self) -> tuple[Seat, ...]:
        """Every seat, with its chips as they stood after the last finished hand."""
        return tuple(self._seats.values())

    def seat(self, name: str) -> Seat:
        """Return the `Seat` with that name, with its chips after the last finished hand."""
        if name not in self._seats:
            raise RuleError(f"{name} has no seat at this table. Seated: {', '.join(self._seats)}.")
        return self._seats[name]

    @property
    def hand(self) -> Hand | None:
        """The hand in play, or else the last one played. It is `None` before the first deal."""
        return self.steps[-1].hand if self.steps else None

    @property
    def in_play(self) -> bool:
        """Whether a hand has been dealt and is not yet over."""
        return bool(self.steps) and not self.steps[-1].hand.over

    @property
    def players(self) -> list[str]:
        """The names of those who may bet, in order from the banker's right (T5)."""
        names = list(self._seats)
        at = names.index(self.banker)
        return [name for name in names[at + 1 :] + names[:at] if not self.is_out(name)]

    def is_out(self, name: str) -> bool:
        return self.tournament and self.seat(name).chips == 0

    @property
    def winner(self) -> str | None:
        """The name of the seat that has won the tournament, or else `None`."""
        left = [name for name in self._seats if not self.is_out(name)]
        return left[0] if len(left) == 1 else None

    # Between hands

    def why_no_change(self, of_seats: bool = False) -> str | None:
        """The reason that the limits and the pack, or the seats, cannot be changed now."""
        if of_seats and self.tournament:
            return "Nobody joins or cashes out of a tournament."
        if self.in_play:
            return "That can only be done between hands. Finish this hand first."
        return f"The tournament is over: {self.winner} won." if self.winner else None

    def join(self, seat: Seat | str) -> None:
        """Seat a new player between hands. A name alone seats a person with 20 chips."""
        refuse(self.why_no_change(of_seats=True))
        self._sit(seat)
        with self._move("join", self.seats[-1]):
            if self.rotate and self._seats[self.banker].chips == 0:
                self._pass_the_bank()

    def why_no_cash_out(self, name: str) -> str | None:
        if len(self._seats) == FEWEST_SEATS and not self.tournament:
            return f"A game needs {FEWEST_SEATS} seats, so someone must join before one leaves."
        if name == self.banker and not self.rotate:
            return "This banker keeps the bank, and cannot leave."
        return self.why_no_change(of_seats=True)

    def cash_out(self, name: str) -> Chips | None:
        """Take that seat from the table between hands, and return its chips."""
        seat = self.seat(name)
        refuse(self.why_no_cash_out(name))
        with self._move("cash_out", name):
            if name == self.banker:
                self._pass_the_bank()
            del self._seats[name]
            self._plans.pop(name, None)
        return seat.chips

    def set_limits(self, limits: Limits) -> None:
        """Set the coming banker's limits, which hold whenever that seat has the bank (C7).

        This is done between hands, and the limits must lie inside the table's.
        """
        refuse(self.why_no_change())
        self._check_limits(limits)
        with self._move("set_limits", limits):
            self._seats[self.banker] = replace(self._seats[self.banker], limits=limits)

    def cut(self, depth: int) -> None:
        """Cut the shuffled pack for the coming hand, that many cards deep (C3)."""
        refuse(self.why_no_change())
        depth = whole(depth, "The number of cards cut", 1, self.rules.deck.size - 1)
        with self._move("cut", depth):
            self._dealer.cut(depth)

    # A hand

    def why_no_deal(self) -> str | None:
        if len(self.history) >= MOST_HANDS:
            return f"A game keeps at most {MOST_HANDS:,} hands. Start a new one, or use simulate."
        return "A hand is in play. Finish it first." if self.in_play else self.why_no_change()

    def why_no_bets(self) -> str | None:
        """The reason that no hand can have a bet in it, however many are dealt."""
        holders = [seat.name for seat in self.seats if seat.chips != 0]
        if len(holders) > 1 and self.banker in holders:
            return None
        return "Nobody can bet: that takes a banker and a player who both have chips."

    def deal(self) -> Hand:
        """Start a hand, turn cards up to the first moment for bets, and return the hand."""
        refuse(self.why_no_deal())
        with self._move("deal"):
            return self._deal(self._plans)

    def bet(self, player: str, on: int, stake: object = 1) -> Hand:
        """Add `stake` to that player's chips on the pile of rank `on`, and return the hand."""
        hand = self._hand_in_play().bet(player, on, stake)
        placed = hand.events[-1].bets[0]
        with self._move("bet", placed.player, placed.rank, placed.stake):
            self.steps.append(Moment(hand, self.steps[-1].cards))
        return hand

    def take_back(self) -> bool:
        """Undo the last step if it was a bet with no card turned since, and say whether it was."""
        undone = len(self.steps) > 1 and self.steps[-1].cards == self.steps[-2].cards
        if undone:
            with self._move("take_back"):
                self.steps.pop()
        return undone

    def turn(self) -> Hand:
        """Turn one card, let the computer players bet, and return the hand."""
        self._hand_in_play()
        with self._move("turn"):
            return self._turn(self._plans)

    def finish(self) -> Hand:
        """Turn cards to the end of the hand, with no more bets from people, and return the hand."""
        hand = self._hand_in_play()
        with self._move("finish"):
            while not hand.over:
                hand = self._turn(self._plans)
        return hand

    def play(self, hands: int = 1, strategy: Strategy | str | None = None) -> int:
        """Play that many hands, and return the number that were played.

        A hand that is in play counts as the first. People bet by `strategy`, or not at all if there
        is none. Play stops early when a tournament is won, when nobody can afford a bet, or when
        the history is full.
        """
        hands = whole(hands, "The number of hands", 1, MOST_HANDS)
        plan = Plan(strategy) if strategy else None
        plans = (dict.fromkeys(self._seats, plan) if plan else {}) | self._plans
        refuse(None if self.in_play else self.why_no_deal())
        with self._move("play", hands, plan and plan.strategy):
            if self.in_play:
                self._respond(plans)
            else:
                self._deal(plans)
            for played in range(1, hands + 1):
                while self.in_play:
                    self._turn(plans)
                if played == hands or self.why_no_deal() or self.why_no_bets():
                    break
                self._deal(plans)
        return played

    @contextmanager
    def _move(self, *move: object) -> Iterator[None]:
        """Note a move. If a strategy fails part of the way through, it would fail there again."""
        try:
            yield
        except RuleError:
            self._note(move)
            raise
        self._note(move)

    def _note(self, move: tuple[object, ...]) -> None:
        self.moves_made.append(move)
        if self.on_move:
            self.on_move()

    def _deal(self, plans: dict[str, Plan]) -> Hand:
        seats = [self._seats[name] for name in (self.banker, *self.players)]
        hand = Hand(
            self.rules,
            limits=seats[0].limits or self.limits,
            purses={seat.name: seat.chips for seat in seats},
            banker=self.banker,
        )
        cards: tuple[Card, ...] = ()
        while hand.length < len(self.position) or not _awaits_players(hand):
            given = self.position[hand.length] if hand.length < len(self.position) else None
            hand, card = self._dealer.turn(hand, given)
            cards = (*cards, card) if hand.cards else ()
        self.steps, self.dealt_to = [Moment(hand, cards)], self.seats
        return self._respond(plans)

    def _turn(self, plans: dict[str, Plan]) -> Hand:
        hand, card = self._dealer.turn(self._hand_in_play())
        self.steps.append(Moment(hand, (*self.steps[-1].cards, card)))
        return self._respond(plans)

    def _respond(self, plans: dict[str, Plan]) -> Hand:
        """Bet on the latest step. It is already noted, so a failing strategy loses no card."""
        hand, cards = self.steps[-1]
        for name in self.players:
            if name in plans:
                hand = plans[name].place_bets(hand, name)
        self.steps[-1] = Moment(hand, cards)
        if hand.over:
            self._settle(hand)
        return hand

    def _settle(self, hand: Hand) -> None:
        self.history.append(hand)
        for name, gain in {**hand.net, self.banker: hand.banker_net}.items():
            seat = self._seats[name]
            self._seats[name] = replace(
                seat,
                chips=None if seat.chips is None else seat.chips + gain,
                net=tidy(seat.net + gain),
                turns_as_banker=seat.turns_as_banker + (name == self.banker),
            )
        if self.rotate and self.players:
            self._pass_the_bank()
        self._dealer.shuffle()

    def _pass_the_bank(self) -> None:
        """Pass the bank to the right (C2), past any seat that has no chips to pay a bet."""
        able = (name for name in self.players if self._seats[name].chips != 0)
        self.banker = next(able, self.players[0])

    def _hand_in_play(self) -> Hand:
        if not self.in_play:
            raise RuleError("No hand is in play. Deal one first.")
        return self.steps[-1].hand

    # Setting up

    def _sit(self, given: Seat | str) -> None:
        seat = given if isinstance(given, Seat) else Seat(given)
        if len(self._seats) == MOST_SEATS:
            raise RuleError(f"The table is full: it has {MOST_SEATS} seats.")
        if seat.name.casefold() in map(str.casefold, self._seats):
            raise RuleError(f"{seat.name} is seated already. Choose another name.")
        if seat.limits is not None:
            self._check_limits(seat.limits)
        if seat.strategy is not None:
            self._plans[seat.name] = Plan(seat.strategy)
        self._seats[seat.name] = seat

    def _check_limits(self, limits: Limits) -> None:
        if not self.limits.allows(Hand(self.rules, limits=limits).limits):
            raise RuleError(f"A banker's limits must lie inside the table's: {self.limits}.")

    def _check_tournament(self) -> None:
        stacks = {seat.chips for seat in self.seats}
        if len(stacks) > 1 or not stacks.pop():
            raise RuleError("In a tournament every seat starts with the same chips, more than 0.")
        if self.rules.payout(1) != 1:
            raise RuleError("A tournament needs rules in which a single card pays 1 to 1.")
        if not self.rotate:
            raise RuleError("In a tournament the bank must pass after every hand.")


def _awaits_players(hand: Hand) -> bool:
    return hand.over or hand.banker_rank is not None or bool(hand.betting_piles)


def _playable(rules: Rules, position: Iterable[int]) -> tuple[int, ...]:
    hand = Hand(rules)
    for rank in position:
        hand = hand.turn(rank)
        if hand.over or not hand.cards:
            raise RuleError(f"Play cannot start from that position. {hand.story[-1]}")
    return hand.cards
