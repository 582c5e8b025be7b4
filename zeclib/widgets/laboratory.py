"""The rule laboratory: change any rule, see what it does, then play it."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache, partial
from itertools import chain
from typing import Any

import htpy as h
from htpy import Node
from markupsafe import Markup
from traitlets import Instance, observe

from zeclib.analysis.simulator import simulate
from zeclib.analysis.solver import exact
from zeclib.controls import box, button, columns, faint, live, menu, refusals, row, text_box
from zeclib.drawing import charts
from zeclib.engine import ZECCHINETTA, ZIGANETTE, Deck, Odds, RuleError, Rules
from zeclib.engine.errors import refuse
from zeclib.engine.rules import checked
from zeclib.game.moves import plain_rules
from zeclib.game.replays import bets_on_offer
from zeclib.laws.sample import Sample
from zeclib.panels.panel import NOTICE
from zeclib.panels.state import Kept, Menu, Slider, Tick
from zeclib.strategies import NAMED, Plan, Strategy
from zeclib.text.markup import grid, html
from zeclib.text.numbers import as_odds, percent, signed, to_places, with_minus
from zeclib.widgets.chance import MOST_RUNS, Dealt, why_no_more_runs
from zeclib.widgets.table import Table
from zeclib.widgets.table.phrases import backings
from zeclib.widgets.table.view import WholeTable

HANDS = 20_000
_MOST_RANKS, _MOST_COPIES, _MOST_PAYOUT = 13, 8, 10_000
_GAMES = {rules.name: rules for rules in (ZECCHINETTA, ZIGANETTE)}
_REMEDIES = {"redeal": "is redealt", "stack": "is stacked"}
_CHOICES = {
    "opening_pair": Menu("An opening pair", _REMEDIES),
    "banker_match": Menu("A banker's card that matches", {"sweep": "takes all bets"} | _REMEDIES),
}
_SWITCHES = {
    "early_bets": "Bets open before the banker's card",
    "late_bets": "After it, every open pile takes bets",
    "ends_without_bets": "A match that leaves no bet ends the hand",
}


class Laboratory(Table):
    """A control for every rule, with what each bet is then worth, and a table to play them at.

    `rules` are those that it starts from. `strategy`, `seed` and `keep` are as for a `Table`.

    It has the methods and traits of a table, but its `value` is its `rules`, and can be set. So
    `interactive_output(show, {"rules": lab})` calls your `show` with each new design. Controls of
    your own are not saved. To show the example, end a cell with `page`.

    >>> from ipywidgets import Dropdown, IntSlider, Label, Tab, VBox, link
    >>> from zeclib import ZECCHINETTA, ZIGANETTE, Laboratory, Table
    >>> table, count, stake = Table(ZECCHINETTA), Label(), IntSlider(1, min=1, max=5)
    >>> def redraw(change):
    ...     count.value = f"{change.new} hands so far"
    >>> table.observe(redraw, "hands_played")
    >>> joined = link((stake, "value"), (table, "stake"))
    >>> stake.value = 3
    >>> table.stake
    3
    >>> lab = Laboratory(ZECCHINETTA)
    >>> games = Dropdown(options={"Zecchinetta": ZECCHINETTA, "Ziganette": ZIGANETTE})
    >>> joined = link((games, "value"), (lab, "rules"))
    >>> games.label = "Ziganette"
    >>> lab.rules == ZIGANETTE
    True
    >>> page = Tab([VBox([stake, table, count]), VBox([games, lab])], titles=["Play", "Design"])
    """

    value = Instance(Rules)

    def __init__(
        self,
        rules: Rules = ZECCHINETTA,
        *,
        strategy: Strategy | str = "every_pile",
        seed: int | str | None = None,
        keep: str | None = None,
    ) -> None:
        self._bench = Bench(checked(rules), strategy, seed, keep)
        self._hold(self._bench)

    def _shown(self) -> dict[str, object]:
        return super()._shown() | {"value": self._bench.rules}

    def _play_by(self, rules: Rules) -> None:
        self._bench.adopt(rules)
        self._bench.changed()

    @observe("value")
    def _value_was_set(self, _: object) -> None:
        self.rules = self.value


class Bench(Dealt):
    static = "**The rule laboratory:** change any rule, and see what it does to every bet."
    design = Kept[dict[str, Any]]({})  # the rules, as the controls give them
    playing = Kept(False)
    backing = Kept("")
    simulations = Kept(0)  # of this design, after the first

    def __init__(
        self, rules: Rules, strategy: Strategy | str, seed: int | str | None, keep: str | None
    ) -> None:
        self._first, self._plan = rules, Plan(strategy)
        self._strategies = NAMED | {self._plan.name: self._plan.strategy}
        self._table_for = cache(partial(WholeTable, strategy=strategy, seed=seed, keep=keep))
        super().__init__(seed, keep, "laboratory", plain_rules(rules))

    def start(self) -> None:
        super().start()
        self.design = _fields(self._first)

    def rebuild(self, moves: Sequence[Any]) -> None:
        self.rules, self.simulations = _rules(self.design), min(self.simulations, MOST_RUNS - 1)
        self.backing = self.backing if self.backing in self._strategies else self._plan.name

    def adopt(self, rules: Rules) -> None:
        self.simulations *= rules == self.rules
        self.rules, self.design = rules, _fields(rules)
        self.drafts.drop("payouts")

    @property
    def table(self) -> WholeTable:
        """Each design has its own, so going back to one finds its hands there."""
        return self._table_for(self.rules)

    @property
    def offers_restart(self) -> bool:  # type: ignore[override]
        return not self.playing  # there the table has its own

    def about(self) -> str:
        return f"{self.rules.name}, {self.rules.deck.name}, paying {self.design['payouts']}"

    def do_change(self, _: str) -> None:
        rules = _rules(self.design | dict(self.fields))
        typed = set(rules.payouts) - set(self.rules.payouts)
        if any(
            payout > _MOST_PAYOUT or payout * _MOST_PAYOUT < 1 for payout in typed
        ):  # or no chart fits
            raise RuleError(f"Keep each payout between 1/{_MOST_PAYOUT} and {_MOST_PAYOUT}.")
        self.adopt(rules)

    def do_game(self, name: str) -> None:
        if self.rules not in (self._first, *_GAMES.values()):
            self.ask(
                f"Put {name} in place of your own rules? {self.saved_runs.what_is_lost()}",
                "Yes, reset",
            )
            self.saved_runs.start_again(design=_fields(_GAMES[name]), backing=self.backing)
        self.adopt(_GAMES[name])

    def do_backing(self, name: str) -> None:
        self.backing = name

    def do_more(self, _: str) -> None:
        refuse(why_no_more_runs(self.simulations + 1))
        self.simulations += 1

    def do_room(self, room: str) -> None:
        if room == "table" and not self.playing:
            self.do_change("")  # so the rules that are played are those on show
        self.playing = room == "table"

    def render(self) -> Node:
        tabs = row(
            button("Change the rules", "room", "rules", pressed=not self.playing),
            button("Play these rules", "room", "table", pressed=self.playing),
        )
        if self.playing:
            return tabs, NOTICE, self.table
        return tabs, box()[self._settings(), NOTICE], self._findings()

    def _settings(self) -> Node:
        deck, design = self.rules.deck, self.design
        sizes = {
            "ranks": Slider("Ranks", range(3, max(deck.ranks, _MOST_RANKS) + 1)),
            "copies": Slider("Copies", range(2, max(deck.copies, _MOST_COPIES) + 1)),
        }
        label, acts = "Payouts, by height of pile", {"enter": "change", "data_action": "change"}
        payouts = text_box(label, "payouts", design["payouts"], size=12, **acts)
        resets = [button(f"Reset to {name}", "game", name) for name in _GAMES]
        return (
            row(h.span(".zl-title")[f"{self.rules.name}, {deck.name}"], resets),
            row([size.html(name, design[name]) for name, size in sizes.items()], payouts),
            row([choice.html(name, design[name]) for name, choice in _CHOICES.items()]),
            row([Tick(rule).html(name, design[name]) for name, rule in _SWITCHES.items()]),
        )

    def _findings(self) -> Node:
        bets = [_bet_row(name, odds) for name, odds in bets_on_offer(self.rules).items()]
        headings = ["One chip on", "Wins with chance", "Pays", "Gains on average", "Fair payout"]
        offers = grid(headings, bets) if bets else h.p["Under these rules no bet can be placed."]
        backing = menu(
            "A player who backs", "backing", backings(self._strategies), self.backing, "backing"
        )
        seeds = tuple(self.seed_for(self.design, run) for run in range(self.simulations + 1))
        more = button(
            "Simulate more, and pool the runs", "more", why_not=why_no_more_runs(len(seeds))
        )
        payouts = self.design["payouts"]
        stale = f"The payouts in the box are not in use yet. These figures are for {payouts}."
        return (
            live[refusals(stale * self.drafts.differs("payouts", payouts)), offers],
            row(backing, more),
            _bankers_net(self.rules, self._strategies[self.backing], seeds),
        )


def _fields(rules: Rules) -> dict[str, str]:
    sizes = {"ranks": str(rules.deck.ranks), "copies": str(rules.deck.copies)}
    choices = {name: getattr(rules, name) for name in _CHOICES}
    switches = {name: "on" * getattr(rules, name) for name in _SWITCHES}
    return sizes | {"payouts": ", ".join(map(str, rules.payouts))} | choices | switches


def in_words(design: dict[str, str]) -> str:
    """A kept design, for a teacher to read."""
    return "\n".join(
        [
            f"{design['ranks']} ranks with {design['copies']} copies, paying {design['payouts']}",
            *(f"{rule.label} {rule.words[design[name]]}" for name, rule in _CHOICES.items()),
            *(f"{rule}: {'yes' if design[name] else 'no'}" for name, rule in _SWITCHES.items()),
        ]
    )


def _rules(fields: dict[str, str]) -> Rules:
    return ZECCHINETTA.replace(
        deck=Deck(int(fields["ranks"]), int(fields["copies"])),
        payouts=_listed(fields["payouts"]),
        **{name: fields[name] for name in _CHOICES},
        **{name: bool(fields[name]) for name in _SWITCHES},
    )


def _listed(text: str) -> list[str]:
    """Payouts as people list them: "1, 2/3,1/3" or, with decimal commas, "1; 0,5" and "1, 0,5"."""
    if not (text := text.strip("()[],; ")):
        raise RuleError("Type at least one payout, for a single card. To pay 1 to 1, type 1.")
    if ";" in text:
        return [payout for payout in text.split(";") if payout.strip()]
    # No payout is 0, so "0,5" is a half. Other commas are decimal only in a list that has spaces.
    decimal = r"(?:^|(?<=, ))(\d+),(\d+)(?=, |$)" if ", " in text else r"(?<![\d/.])(0),(\d+)"
    return [payout for payout in re.sub(decimal, r"\1.\2", text).split(",") if payout.strip()]


@lru_cache(maxsize=8)
def _bankers_net(rules: Rules, strategy: Strategy, seeds: tuple[int, ...]) -> Markup:
    try:
        law = exact(rules, strategy)
        first, *more = (simulate(rules, strategy, hands=HANDS, seed=seed) for seed in seeds)
    except RuleError as refusal:  # too big to solve: the bets above still hold
        return html(refusals(str(refusal)))
    sample, hands = Sample(chain(first, *more)) if more else first, HANDS * len(seeds)
    ends = {"ahead": lambda net: net > 0, "behind": lambda net: net < 0}
    facts = [("Mean gain a hand", signed(law.mean, 4), signed(sample.mean, 4))]
    facts += [
        (
            f"Ends a hand {word}",
            percent(law.probability(event)),
            percent(sample.share(event)),
        )
        for word, event in ends.items()
    ]
    chart = charts.bars(
        {float(net): float(chance) for net, chance in law.items()},
        "The banker's net for one hand, in chips",
        f"The banker's net, exact and simulated. Its mean is {facts[0][1]} chips.",
        dots={float(net): times / hands for net, times in sample.counts.items()},
    )
    mean = f", which is {law.mean}" if len(str(law.mean)) < 16 else ""
    key = faint[
        f"Bars are exact. Dots are {hands:,} simulated hands. About 19 such runs in 20 land within "
        f"{to_places(1.96 * law.standard_deviation / hands**0.5, 3)} of the exact mean{mean}."
    ]
    return html(columns([grid(["The banker", "Exact", "Simulated"], facts), key], chart))


def _bet_row(name: str, odds: Odds) -> tuple[str, ...]:
    value = odds.expected_value
    gain = with_minus(f"{value} ({signed(value, 4)})") if value else "0 (fair)"
    chance = f"{odds.win} ({percent(odds.win)})"
    return name, chance, as_odds(odds.payout), gain, as_odds(odds.fair_payout)
