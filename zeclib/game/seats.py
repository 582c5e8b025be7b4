"""Who sits at a table."""

import unicodedata
from dataclasses import dataclass, field

from zeclib.engine import Chips, Limits, RuleError
from zeclib.engine.chips import read_purse
from zeclib.strategies import Strategy

LONGEST_NAME = 30


@dataclass(frozen=True)
class Seat:
    """A place at a `Game`, for a person or for a computer player.

    - `name` has 1 to 30 characters.
    - `chips` is what the seat holds. With `None` it never runs short.
    - `strategy` makes the seat a computer player. It is one of the `strategies` or its name, or a
      function of your own.
    - `limits` are the `Limits` that the seat sets when it has the bank.
    - `net` and `turns_as_banker` are its gain and its number of hands as banker so far. The game
      keeps them up to date in the seats that it returns.
    """

    name: str
    chips: Chips | None = 20
    strategy: Strategy | str | None = None
    limits: Limits | None = field(default=None, kw_only=True)
    net: Chips = field(default=0, kw_only=True)
    turns_as_banker: int = field(default=0, kw_only=True)

    def __post_init__(self) -> None:
        words = self.name.split() if isinstance(self.name, str) else ()
        name = unicodedata.normalize("NFC", " ".join(words))
        if not 0 < len(name) <= LONGEST_NAME:
            raise RuleError(f"A name must be text of 1 to {LONGEST_NAME} characters.")
        object.__setattr__(self, "name", name)
        object.__setattr__(self, "chips", read_purse(self.chips))
