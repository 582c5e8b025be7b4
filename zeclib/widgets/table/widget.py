"""The table: how a lesson sets it up, and how it is drawn."""

from collections.abc import Iterable
from functools import lru_cache
from html import escape
from typing import Any, Literal

from zeclib.dealing import generator
from zeclib.engine import ZECCHINETTA, Hand, Limits, Pile, Rules
from zeclib.engine.chips import USUAL_LIMITS, mixed
from zeclib.game import Seat
from zeclib.game.tally import as_csv
from zeclib.strategies import NAMED, Plan, Strategy
from zeclib.widgets.card_art import SPRITE
from zeclib.widgets.controls import button, menu, row, text_box
from zeclib.widgets.parts import part
from zeclib.widgets.table import drawers, felt, why
from zeclib.widgets.table.actions import Actions
from zeclib.widgets.table.wording import BACKING, has_the_bank, result

CONTROLS = ("bet", "stake", "turn", "finish", "many", "back", "replay", "why", "history", "seats")
_same_button = lru_cache(maxsize=256, typed=True)(button)  # a card changes few of them
_ALONE = (Seat("You", chips=None), Seat("The bank", chips=None))


class Table(Actions):
    """A card table: you against the bank or, with `seats`, a game in which the bank goes round.

    `controls` picks from CONTROLS. `odds` are "shown", "hidden", or shown once the learner has
    tried to "predict" them. `strategy` is the one offered first for playing many hands. The other
    arguments are those of Game.
    """

    _styles = ("table.css",)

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
        odds: Literal["shown", "predict", "hidden"] = "shown",
        strategy: Strategy | str = "first_card",
        seed: int | str | None = None,
    ) -> None:
        self._controls = {controls} if isinstance(controls, str) else set(controls)
        if unknown := self._controls.difference(CONTROLS):
            raise ValueError(f"No control is called {unknown.pop()!r}. Try {', '.join(CONTROLS)}.")
        if odds not in ("shown", "predict", "hidden"):
            raise ValueError(f'odds must be "shown", "predict" or "hidden", not {odds!r}.')
        if odds == "hidden":
            self._controls.discard("why")
        self._predictions = {} if odds == "predict" else None
        plan = Plan(strategy)
        self._strategies = NAMED | {plan.name: plan.strategy}
        self._backing = plan.name
        # Asking "why?" must not change the deals that a seed gives.
        self._musing = generator(None if seed is None else f"musing {seed}")
        self._set_up = {"limits": limits, "position": position, "rigged": rigged}
        if seats is None:
            if tournament:
                raise ValueError('A tournament needs seats, such as seats=["North", "South"].')
            self._controls.discard("seats")
            self._set_up |= {"banker": _ALONE[1].name, "rotate": False}
        self._open(rules, _ALONE if seats is None else seats, tournament, seed)
        super().__init__()

    @property
    def history(self) -> list[Hand]:
        """Every finished hand, the earliest first."""
        return list(self.game.history)

    def csv(self) -> str:
        """The history with one row for each bet."""
        return as_csv(self.game.history)

    def _static(self) -> str:
        rules = self.game.rules
        return f"**A card table:** {rules.name}, {rules.deck.name}."

    def _render(self) -> str:
        game, step = self.game, self._step
        limits = step.hand.limits if step else game.limits
        facts = [game.rules.deck.name, *["tournament"] * game.tournament]
        facts += [f"limits {limits}"] * (limits != USUAL_LIMITS)
        facts += [f"hand {len(game.history) + game.in_play:,}"] * bool(step)
        title = f"<div><b>{game.rules.name}</b> <small>{' · '.join(facts)}</small></div>"
        self._reasons: dict[str, None] = {}
        lines = min(len(game.seats) - 1, 4)
        return (
            f"{part('art', SPRITE)}"
            f'<div class="zl-felt{" zl-past" * bool(self._steps_back)}">'
            f"{part('head', title + felt.seats(game, step), class_='zl-head')}"
            f"{felt.layout(game.rules.deck, step, self._pile_controls, lines)}"
            f'<p class="zl-said" role="status">{escape(self._sentence())}</p></div>'
            f"{self._main_controls()}{part('many', self._many_hands())}<!--notice-->"
            f'<p class="zl-faint zl-reasons">{escape(" ".join(self._reasons))}</p>'
            f'<div class="zl-aside" aria-live="polite">{self._aside}</div>'
            f"{part('drawers', self._drawers())}"
        )

    def _sentence(self) -> str:
        game, step = self.game, self._step
        if step is None:
            return f"{self._news} {has_the_bank(game.banker)}, and the pack is shuffled."
        at = len(game.steps) - 1 - self._steps_back
        since = len(game.steps[at - 1].hand.events) if at else 0
        told = [self._news]
        told += [event.sentence(game.rules.deck) for event in step.hand.events[since:]]
        if step.hand.over:
            told += result(game, step.hand)
        return " ".join(filter(None, told))

    def _button(
        self, control: str, label: str, action: str, why_not: str | None, **more: Any
    ) -> str:
        """A button if this table has that control. Why it is disabled is also written out."""
        if control not in self._controls:
            return ""
        if why_not:
            self._reasons[why_not] = None
        return _same_button(label, action, why_not=why_not, **more)

    def _pile_controls(self, pile: Pile) -> str:
        step, rank = self._step, pile.rank
        if step is None or pile.payout is None:
            return ""
        name = self.game.rules.deck.rank_name(rank)
        stake, why_not = self._offer(rank)
        bet, label = f"Bet {mixed(stake)}", "Why?"
        if "why" in self._controls and not step.hand.over:
            odds = step.hand.odds(rank)
            known = self._predictions is None or odds in self._predictions
            label = f"{odds.win} why?" if known else "Chance?"
        on = {"value": rank, "aria_label": f"{bet} on the {name}"}
        about = {"value": rank, "aria_label": f"{label} The chance of the {name}"}
        return self._button("bet", bet, "bet", why_not, **on) + self._button(
            "why", label, "why", self._why_no_question(), class_="zl-why", **about
        )

    def _main_controls(self) -> str:
        game = self.game
        if self._steps_back:
            label = "Step forward"
        elif not game.in_play:
            label = "Deal the next hand" if game.steps else "Deal"
        else:
            waiting = game.steps[-1].hand.banker_rank is None
            label = "Turn the banker's card" if waiting else "Turn a card"
        stuck = None if self._steps_back else self._why_no_more()
        parts = [
            self._button("turn", label, "advance", stuck, primary=True, data_home=True),
            self._button("finish", "Finish the hand", "finish", self._why_no_play()),
            self._button("back", "Step back", "back", self._why_no_back()),
            self._button(
                "replay", f"Replay {why.REPLAYS} times", "replay", self._why_no_question()
            ),
        ]
        if {"bet", "stake"} <= self._controls:
            parts.append(text_box("Stake", "stake", self._stake, size=3, data_action="stake"))
        people = self._people(game.players)
        if "bet" in self._controls and len(people) > 1:
            names = {name: name for name in people}
            parts.append(menu("Betting as", "bettor", names, self._player or "", "bettor"))
        return part("controls", "".join(parts), class_="zl-row")

    def _many_hands(self) -> str:
        if "many" not in self._controls:
            return ""
        buttons = [
            self._button("many", f"Play {hands:,} hands", "many", self._why_no_more(), value=hands)
            for hands in (10, 100, 1000)
        ]
        return row(*buttons, menu("backing", "backing", self._backings(), self._backing, "backing"))

    def _backings(self) -> dict[str, str]:
        return {name: BACKING.get(name, f"by {name}") for name in self._strategies}

    def _drawers(self) -> str:
        names = ["tally", *(name for name in ("history", "seats") if name in self._controls)]
        tabs = [button(n.capitalize(), "drawer", n, pressed=n == self._drawer) for n in names]
        if self._drawer == "history":
            inside = drawers.history(self._step and self._step.hand, len(self.game.history))
        elif self._drawer == "seats":
            inside = drawers.seating(self.game)
        else:
            inside = self._tally_shown
        return (
            f'<div class="zl-box">{row(*tabs) if len(tabs) > 1 else ""}'
            f'<div data-key="{self._drawer}">{inside}</div></div>'
        )
