"""The table as an ipywidget, with traits."""

from collections.abc import Iterable
from functools import cache, partial
from typing import Any, cast

from traitlets import Instance, Int, observe

from zeclib.engine import ZECCHINETTA, Hand, Limits, Rules
from zeclib.engine.chips import USUAL_LIMITS
from zeclib.engine.rules import checked
from zeclib.game import Game, Seat
from zeclib.game.tally import as_csv
from zeclib.panels.host import Host
from zeclib.panels.panel import Panel
from zeclib.strategies import Strategy
from zeclib.widgets.table.actions import CONTROLS, OddsShown
from zeclib.widgets.table.view import Felt, WholeTable


class Table(Host):
    """A card table for a notebook. You play against the bank, or several people share one screen.

    - `rules`, `tournament`, `limits`, `position`, `rigged` and `seed` are as for a `Game`. Nothing
      on the table shows that it is rigged.
    - `seats` makes it a game in which the bank goes round. Without them you play alone, and never
      run short.
    - `controls` chooses what the table offers. `"bet"`, `"stake"`, `"turn"` and `"finish"` play a
      hand. `"many"` plays many by a strategy, `"back"` steps back, `"replay"` tries other endings,
      and `"why"` explains a pile's chance. `"history"` and `"seats"` are tabs under the table.
    - `odds` is `"shown"`, `"hidden"`, `"predict"` to show them once the learner has guessed, or
      `"chances"` to show how often a bet wins and not what it is worth. All but `"hidden"` add the
      control `"why"`. Left out, the odds are shown if there is that control.
    - `strategy` is the one that is offered first for playing many hands.
    - `keep` is a name under which the game is saved in the learner's progress, so that it comes
      back after a restart. Each set-up under one name is kept apart. Without a name nothing is
      stored.

    **Step back** takes back a bet on which no card has been turned. Further back it only looks,
    since undoing a card that has been seen would bias the tally.

    A table is an ipywidget, so it can sit in a `VBox` or a `Tab`, and has traits to observe or
    link. You can set `rules`, and `stake`, which is the chips that the next bet places. Each set of
    rules has its own game, so a change and a change back lose nothing. You can only read `hand`,
    `hands_played`, and `value`, which equals `hands_played` and is what `interactive_output` reads.
    `Laboratory` has an example.
    """

    rules = Instance(Rules)
    stake = Int(min=1, default_value=1)
    hand = Instance(Hand, allow_none=True, read_only=True)
    hands_played = Int(read_only=True)
    value: Any = Int(read_only=True)

    def __init__(
        self,
        rules: Rules = ZECCHINETTA,
        *,
        seats: Iterable[Seat | str] | None = None,
        tournament: bool = False,
        limits: Limits = USUAL_LIMITS,
        position: Iterable[int] = (),
        rigged: float = 0,
        controls: Iterable[str] = CONTROLS,
        odds: OddsShown | None = None,
        strategy: Strategy | str = "first_card",
        seed: int | str | None = None,
        keep: str | None = None,
    ) -> None:
        listed = {"seats": seats, "position": position, "controls": controls}
        given: dict[str, Any] = {
            name: each if isinstance(each, str | None) else list(each)
            for name, each in listed.items()
        }
        given |= {"tournament": tournament, "limits": limits, "rigged": rigged, "odds": odds}
        given |= {"strategy": strategy, "seed": seed, "keep": keep}
        self._table_for = cache(partial(WholeTable, **given))
        self._hold(self._table_for(checked(rules)))

    def _hold(self, panel: Panel) -> None:
        Host.__init__(self, panel)
        self._show_traits()

    @property
    def _table(self) -> Felt:
        return cast(Felt, getattr(self.panel, "table", self.panel))

    @property
    def game(self) -> Game:
        """The `Game` that the table shows. A move made on it from Python is shown and saved too."""
        return self._table.game

    @property
    def history(self) -> list[Hand]:
        """A list of every finished `Hand`, the earliest first."""
        return list(self.game.history)

    def csv(self) -> str:
        """Return the history as CSV text, with a row for each bet.

        Its columns are hand, banker, cards, length, player, rank, pile, stake, payout, won and
        gain.

        Amounts are decimals, because a spreadsheet reads 1/2 as a date. A name that a spreadsheet
        would take for a formula gets a leading `'`.
        """
        return as_csv(self.game.history)

    def draw(self) -> None:
        super().draw()
        self._show_traits()

    def _shown(self) -> dict[str, object]:
        table, played = self._table, len(self.game.history)
        shown = {"rules": table.rules, "stake": table.stake, "hand": table.game.hand}
        return shown | {"hands_played": played, "value": played}

    def _show_traits(self) -> None:
        with self.hold_trait_notifications():  # so that no observer sees half of a change
            for name, value in self._shown().items():
                self.set_trait(name, value)

    def _play_by(self, rules: Rules) -> None:
        """Each set of rules has its own table, so a change and a change back lose nothing."""
        self.panel = self._table_for(rules)

    @observe("rules")
    def _rules_were_set(self, _: object) -> None:
        if self.rules != self._table.rules:
            try:
                self._play_by(self.rules)
            finally:  # if these seats cannot play them, the trait goes back
                self.draw()

    @observe("stake")
    def _stake_was_set(self, _: object) -> None:
        if self.stake != self._table.stake:
            self._table.do_stake(str(self.stake))
            self._table.changed()
