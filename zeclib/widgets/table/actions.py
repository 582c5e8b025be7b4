"""What each of the table's controls does to the game, and why one cannot be used."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from random import Random
from typing import Any

from zeclib.dealing import new_seed
from zeclib.engine import Chips, Limits, Odds, Rules
from zeclib.engine.chips import in_words, read_chips
from zeclib.engine.errors import refuse
from zeclib.game import Game, Seat
from zeclib.game.codes import new_table_id
from zeclib.game.sitting import Step
from zeclib.game.tally import Tally, as_csv
from zeclib.strategies import Strategy
from zeclib.widgets.controls import button, row, text_box
from zeclib.widgets.panel import Panel, Refusal
from zeclib.widgets.table import drawers, why
from zeclib.widgets.table.wording import has_the_bank, percent, typed_count
from zeclib.wording import counted

_LOOKING_BACK = "You are looking back. Step forward to the latest card to play on."


class Actions(Panel):
    _set_up: dict[str, Any]  # the arguments of Game that a fresh start keeps
    _strategies: dict[str, Strategy]
    _predictions: dict[Odds, Chips] | None  # None where odds need no prediction
    _musing: Random

    def _open(
        self, rules: Rules, seats: Iterable[Seat | str], tournament: bool, seed: int | str | None
    ) -> None:
        self.game = Game(rules, seats, tournament=tournament, seed=seed, **self._set_up)
        self._set_up["position"] = self.game.position
        self._tally, self._table_id = Tally(), new_table_id(rules)
        self._stake = self.game.limits.minimum
        self._bettor = ""
        self._drawer = "tally"
        if not self.game.rotate:
            self.game.deal()
        self._moved()

    def _moved(self, news: str = "") -> None:
        """After any change to the game: show the latest step, and count new finished hands."""
        self._steps_back, self._news, self._aside = 0, news, ""
        self._asked: int | None = None
        people = self._people(seat.name for seat in self.game.seats)
        finished = self.game.history[self._tally.hands :]
        for hand in finished:
            self._tally.add(hand, people or hand.net)
        if finished or not self._tally.hands:  # drawn once a hand, not once a card
            self._tally_shown = drawers.tally(self._tally, self._table_id, len(self.game.position))

    def _people(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if self.game.seat(name).strategy is None]

    @property
    def _step(self) -> Step | None:
        return self.game.steps[-1 - self._steps_back] if self.game.steps else None

    @property
    def _player(self) -> str | None:
        """The person whom the bet buttons act for."""
        people = self._people(self.game.players)
        return self._bettor if self._bettor in people else next(iter(people), None)

    # Reasons that a control cannot be used. Each serves both the disabled button and the refusal.

    def _why_no_play(self) -> str | None:
        if self._steps_back:
            return _LOOKING_BACK
        if self.game.in_play:
            return None
        return "This hand is over." if self.game.steps else "No hand is in play. Deal one first."

    def _why_no_more(self) -> str | None:
        return None if self.game.in_play else self.game.why_no_deal()

    def _why_no_back(self) -> str | None:
        earlier = len(self.game.steps) - 1 - self._steps_back
        return None if earlier > 0 else "There is no step to go back to."

    def _why_no_question(self) -> str | None:
        playing = self._step and not self._step.hand.over
        return None if playing else "To ask why or to replay, step back or deal a hand."

    def _offer(self, rank: int) -> tuple[Chips, str | None]:
        """The stake for a bet on that pile, and any reason that it cannot be made.

        It is the stake in the box, or the one that a short purse is allowed instead (T4).
        """
        if reason := self._why_no_play():
            return self._stake, reason
        if (player := self._player) is None:
            banks = has_the_bank(self.game.banker)
            return self._stake, f"{banks}, so only computer players bet in this hand."
        hand = self.game.steps[-1].hand
        reason = hand.why_not(player, rank, self._stake)
        if reason and any(pile.rank == rank for pile in hand.betting_piles):
            most = hand.affordable(player, rank)
            if most and most < hand.limits.minimum and not hand.why_not(player, rank, most):
                return most, None
        return self._stake, reason

    # Actions

    def _do_advance(self, _: str) -> None:
        if self._steps_back:
            self._look_back(self._steps_back - 1)
            return
        if self.game.in_play:
            self.game.turn()
        else:
            hand = self.game.deal()
            self._stake = max(self._stake, hand.limits.minimum)
        self._moved()

    def _do_stake(self, text: str) -> None:
        self._stake = typed_count(text, "A stake")

    def _do_bettor(self, name: str) -> None:
        self._bettor = name

    def _do_backing(self, name: str) -> None:
        self._backing = name

    def _do_bet(self, rank: str) -> None:
        if "stake" in self._fields:
            self._do_stake(self._fields["stake"])
        stake, why_not = self._offer(int(rank))
        refuse(why_not)
        self.game.bet(self._player or "", int(rank), stake)
        self._moved()

    def _do_finish(self, _: str) -> None:
        refuse(self._why_no_play())
        before = len(self.game.steps[-1].hand.events)
        hand = self.game.finish()
        turned = sum(event.turns_a_card for event in hand.events[before:])
        self._moved(f"{counted(turned - 1, 'card')} went by." if turned > 1 else "")

    def _do_many(self, hands: str) -> None:
        try:
            played = self.game.play(int(hands), self._strategies[self._backing])
        finally:  # a learner's strategy may fail part of the way through
            self._moved()
        self._drawer, self._news = "tally", f"Played {counted(played, 'hand')}. This was the last."

    def _do_back(self, _: str) -> None:
        refuse(self._why_no_back())
        if not self._steps_back and self.game.take_back():
            self._moved("The bet is taken back.")
        else:
            # Only a look: undoing a card that has been seen would bias the tally.
            self._look_back(self._steps_back + 1)

    def _look_back(self, steps: int) -> None:
        self._moved("Looking back." if steps else "")
        self._steps_back = steps

    def _do_replay(self, _: str) -> None:
        self._aside = why.other_endings(self._position().hand, self._musing)

    def _do_why(self, value: str) -> None:
        step, rank = self._position(), int(value)
        odds, self._asked = step.hand.odds(rank), rank
        if self._predictions is None:
            self._aside = why.explanation(step, rank, self._musing)
        elif odds in self._predictions:
            guess = f"<p>You predicted {percent(Fraction(self._predictions[odds]))}.</p>"
            self._aside = guess + why.explanation(step, rank, self._musing)
        else:
            name = self.game.rules.deck.rank_name(rank)
            question = f"First predict: out of 100 chips on the {name}, how many would win?"
            box = text_box(question, "prediction", size=5, enter="predict", data_key=rank)
            self._aside = row(box, button("Show me why", "predict", primary=True))

    def _do_predict(self, _: str) -> None:
        if self._asked is None or self._predictions is None:
            raise Refusal("Ask about a pile first.")
        typed = self._fields.get("prediction", "").replace("%", "")
        guess = read_chips(typed, "A prediction")
        if not 0 <= guess <= 100:
            raise Refusal("A prediction is a number from 0 to 100.")
        # Someone who types 3/5 or 0.6 means a chance, not a part of one chip in a hundred.
        share = guess if 0 < guess < 1 else Fraction(guess, 100)
        self._predictions[self._position().hand.odds(self._asked)] = share
        self._do_why(str(self._asked))

    def _position(self) -> Step:
        refuse(self._why_no_question())
        return self.game.steps[-1 - self._steps_back]

    def _do_drawer(self, name: str) -> None:
        self._drawer, self._aside = name, ""

    def _do_csv(self, _: str) -> None:
        refuse(None if self.game.history else "No hand is finished yet.")
        # The mark at the start tells Excel that this is UTF-8.
        self._download("hands.csv", as_csv(self.game.history).encode("utf-8-sig"), "text/csv")

    def _do_join(self, _: str) -> None:
        chips = typed_count(self._fields["chips"], "The number of chips")
        seat = Seat(self._fields["newcomer"], chips, self._fields["played_by"] or None)
        self.game.join(seat)
        self._moved(f"{seat.name} joined with {in_words(chips)}.")

    def _do_cash_out(self, name: str) -> None:
        chips = self.game.cash_out(name)
        self._moved(f"{name} cashed out{'' if chips is None else f' with {in_words(chips)}'}.")

    def _do_limits(self, _: str) -> None:
        least, most = self._fields["minimum"], self._fields["maximum"].strip()
        maximum = typed_count(most, "The maximum") if most else None
        limits = Limits(typed_count(least, "The minimum"), maximum)
        self.game.set_limits(limits)
        self._stake = limits.minimum
        self._moved(f"When {has_the_bank(self.game.banker)}, the limits are {limits}.")

    def _do_cut(self, _: str) -> None:
        depth = typed_count(self._fields["depth"], "The number of cards cut")
        self.game.cut(depth)
        self._moved(f"The pack is cut {counted(depth, 'card')} deep.")

    def _do_restart(self, kind: str) -> None:
        refuse(drawers.why_no_restart(self.game))
        chips = typed_count(self._fields["stack"], "The number of chips")
        self._open(
            self.game.rules, self._fresh_seats(chips), kind == "tournament", self._new_seed()
        )

    def _fresh_seats(self, chips: int | None) -> list[Seat]:
        return [replace(seat, chips=chips, net=0, turns_as_banker=0) for seat in self.game.seats]

    def _new_seed(self) -> int:
        return new_seed(self._musing)
