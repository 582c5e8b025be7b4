"""Exact amounts of chips, and the limits on a stake."""

import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from math import isfinite
from numbers import Rational, Real
from unicodedata import normalize

from zeclib.engine.errors import RuleError, whole

Chips = int | Fraction

_NUMBER = r"((?:\d{1,200}(?:\.\d{0,200})?|\.\d{1,200})(?:e[-+]?\d{1,2})?)"
_RATIO = re.compile(rf"([-+]?)(?:(\d{{1,15}}) +(?=\d+/))?{_NUMBER}(?:\s*/\s*{_NUMBER})?\s*(%?)")
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?!\d{3}\b)|(?<=\b0),")  # 1,000 could be either: refuse it


def tidy(amount: Chips) -> Chips:
    """A whole amount as an int, so that it prints as 2 and not as Fraction(2, 1)."""
    return amount.numerator if amount.denominator == 1 else amount


def read_chips(value: object, what: str) -> Chips:
    """The exact number meant by 2, Fraction(2, 3), 2/3, "2/3", "2 to 3" or "0,5"."""
    if type(value) is int:
        return value
    if isinstance(value, Rational) and not isinstance(value, bool):
        return tidy(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, Real | Decimal) and not isinstance(value, bool) and isfinite(value):
        meant = Fraction(float(value)).limit_denominator(10**6)
        if float(meant) == float(value):
            return tidy(meant)
    if isinstance(value, str) and (read := read_text(re.sub("(?i):|to", "/", value))) is not None:
        return read
    raise RuleError(f"{what} must be a number such as 2 or 1/2, not {value!r:.40}.")


def read_text(text: str) -> Chips | None:
    """The number that "2/3", "1½", "0,5" or "50%" means. Only an answer box reads more."""
    text = re.sub("[¼-¾⅐-⅞]", lambda sign: " " + normalize("NFKC", sign[0]), text)
    text = _DECIMAL_COMMA.sub(".", text.replace("⁄", "/").replace("−", "-").strip().lower())
    if not (match := _RATIO.fullmatch(text)):
        return None
    sign, units, above, below, percent = match.groups()
    if not (divisor := Fraction(below or 1)):
        return None
    size = (int(units or 0) + Fraction(above) / divisor) / (100 if percent else 1)
    return tidy(-size if sign == "-" else size)


def read_purse(value: object) -> Chips | None:
    """The chips that someone holds, or None for a purse that never runs short."""
    chips = None if value is None else read_chips(value, "The number of chips")
    if chips is not None and chips < 0:
        raise RuleError(f"The number of chips must be 0 or more, not {chips}.")
    return chips


def mixed(amount: Chips) -> str:
    """An amount as people say it: 2 1/2 and not 5/2."""
    units, part = divmod(max(amount, -amount), 1)
    sign = "−" if amount < 0 else ""
    return sign + (f"{units} {part}" if units and part else str(part or units))


def in_words(amount: Chips) -> str:
    if 0 < amount < 1:
        return f"{amount} of a chip"
    return "1 chip" if amount == 1 else f"{mixed(amount)} chips"


@dataclass(frozen=True)
class Limits:
    """The `minimum` and `maximum` of one player's total stake on one pile (C7).

    Both are whole numbers of chips, and a `maximum` of `None` means that there is none.
    """

    minimum: int = 1
    maximum: int | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "minimum", whole(self.minimum, "The minimum stake", 1))
        if self.maximum is not None:
            maximum = whole(self.maximum, "The maximum stake", self.minimum)
            object.__setattr__(self, "maximum", maximum)

    def __str__(self) -> str:
        if self.maximum is None:
            return f"{self.minimum} or more"
        return f"{self.minimum} to {self.maximum}"

    def allows(self, other: "Limits") -> bool:
        """Say whether the limits `other` lie inside these."""
        return other.minimum >= self.minimum and (
            self.maximum is None or (other.maximum is not None and other.maximum <= self.maximum)
        )


USUAL_LIMITS = Limits()
