"""Rule sets as plain data: the two games and every house rule between them."""

import dataclasses
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, Self

from zeclib.engine.cards import Deck
from zeclib.engine.chips import Chips, read_chips
from zeclib.engine.errors import RuleError

_CHOICES = {
    "opening_pair": ("redeal", "stack"),
    "banker_match": ("sweep", "redeal", "stack"),
    "early_bets": (True, False),
    "late_bets": (True, False),
    "ends_without_bets": (True, False),
}


@dataclass(frozen=True)
class Rules:
    """A set of rules, which cannot be changed.

    The two games are `zeclib.ZECCHINETTA`, which has all the defaults, and `zeclib.ZIGANETTE`.

    - `deck` is the `Deck` that is dealt from.
    - `payouts` lists what one chip wins on a pile of one card, of two cards, and so on. Each is
      more than 0, and may be text such as `"1/2"`. A pile closes when it has no payout.
    - `opening_pair` is what happens if the first two cards match. It is `"redeal"`, or `"stack"` to
      stack them until there are two piles.
    - `banker_match` is what happens if the banker's card matches a pile. It is `"sweep"`,
      `"redeal"` or `"stack"`. With the last, the card takes that pile's bets and joins it, and
      another is turned.
    - `early_bets` is whether bets open before the banker's card. It cannot go with a redealt
      banker's card.
    - `late_bets` is whether every open pile takes bets after the banker's card.
    - `ends_without_bets` is whether a match that leaves no bet on the table ends the hand (Z6).

    docs/rules.md#house-rules sets the two games side by side, and has the rulings for mixtures.
    """

    deck: Deck = Deck()
    payouts: tuple[Chips, ...] = (1,)
    opening_pair: Literal["redeal", "stack"] = "redeal"
    banker_match: Literal["sweep", "redeal", "stack"] = "sweep"
    early_bets: bool = True
    late_bets: bool = False
    ends_without_bets: bool = True

    def __post_init__(self) -> None:
        if not isinstance(self.deck, Deck):
            raise RuleError(
                f"deck must be a Deck, such as Deck(ranks=13, copies=4), not {self.deck!r:.40}."
            )
        object.__setattr__(self, "payouts", _read_payouts(self.payouts))
        for name, choices in _CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                allowed = " or ".join(map(repr, choices))
                raise RuleError(f"{name} must be {allowed}, not {value!r:.40}.")
        if self.early_bets and self.banker_match == "redeal":
            raise RuleError(
                "Early bets cannot go with a redealt banker's card: the piles would be shuffled "
                "away with chips on them. Turn early bets off, or let that card sweep or stack."
            )

    def replace(self, **changes: Any) -> Self:
        """Return these rules with some fields changed, as in `replace(deck=Deck.french())`."""
        known = [field.name for field in dataclasses.fields(self)]
        for name in changes:
            if name not in known:
                raise RuleError(f"There is no rule called {name!r}. Try {', '.join(known)}.")
        return dataclasses.replace(self, **changes)

    def payout(self, height: int) -> Chips | None:
        """Return what one chip wins on a pile of that many cards, or `None` if it is not listed."""
        return self.payouts[height - 1] if height <= len(self.payouts) else None

    @cached_property
    def name(self) -> str:
        """The name of the game, whatever the pack: Zecchinetta, Ziganette or House rules."""
        games = {ZECCHINETTA: "Zecchinetta", ZIGANETTE: "Ziganette"}
        return games.get(self.replace(deck=Deck()), "House rules")


def open_payouts(rules: Rules) -> tuple[Chips, ...]:
    """The payout at each height in turn, for as long as a pile is open (Z4, G5)."""
    return rules.payouts[: rules.deck.copies - 1]


def checked(rules: object) -> Rules:
    if not isinstance(rules, Rules):
        raise RuleError(f"The rules must be ZECCHINETTA, ZIGANETTE or a Rules, not {rules!r:.40}.")
    return rules


def _read_payouts(given: object) -> tuple[Chips, ...]:
    if isinstance(given, str | bytes | Set | Mapping) or not isinstance(given, Iterable):
        raise RuleError(
            'payouts must list one payout for each height of pile, such as (1, "1/2"), '
            f"not {given!r:.40}."
        )
    payouts = tuple(read_chips(payout, "A payout") for payout in given)
    if not payouts:
        raise RuleError("payouts must list at least the payout of a single card, such as (1,).")
    if min(payouts) <= 0:
        raise RuleError(f"A payout must be more than 0, not {min(payouts)}.")
    return payouts


ZECCHINETTA = Rules()
ZIGANETTE = Rules(
    payouts=(1, Fraction(1, 2), Fraction(1, 4)),
    banker_match="redeal",
    early_bets=False,
    late_bets=True,
    ends_without_bets=False,
)
