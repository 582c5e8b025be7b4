"""How many figures a rounded answer needs, so that it cannot be a known wrong answer too."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from math import ceil, floor

import sympy

from zeclib.answers.verdict import approximately

FEWEST_FIGURES, MOST_FIGURES = 2, 12
MORE_FIGURES = (
    "With so few figures, it could be the right answer or a wrong one. Give more figures, or the "
    "exact value."
)
WHOLE = "Give a whole number in full, and any other as a fraction or a decimal."

_COUNTS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_STATED = re.compile(
    rf"(?i)\b({'|'.join(_COUNTS[1:])}|\d)\s+(?:(decimal\s+place|d\.?p\b)|significant\s|s\.?f\b)"
)


@dataclass(frozen=True)
class Precision:
    """What one box, or one diagram, asks of an answer that is rounded."""

    needed: int = FEWEST_FIGURES  # significant figures
    stated: int = 0  # those that the question's own words ask for

    @property
    def request(self) -> str:
        count = _COUNTS[self.needed] if self.needed < len(_COUNTS) else self.needed
        return f"If you round, keep {count} significant figures or more."

    @property
    def advice(self) -> str:
        """Nothing, where the question has asked for enough itself."""
        return self.request * (self.stated < self.needed)

    def mistakes(self) -> Iterator[str]:
        if self.needed > max(self.stated, FEWEST_FIGURES):
            yield (
                f"to {self.needed - 1} figures, a wrong answer looks the same as the right one. "
                f"Add this to the words that ask for it: “{self.request}”"
            )


def figures_needed(right: sympy.Expr, wrong: Iterable[sympy.Expr], tolerance: sympy.Expr) -> int:
    """With so many or more, no rounding of a wrong answer would be accepted."""
    exact, leeway, needed = approximately(right), approximately(tolerance), FEWEST_FIGURES
    for value in (approximately(each) for each in wrong if each.is_number and each):
        for count in range(FEWEST_FIGURES, MOST_FIGURES) if abs(value - exact) > leeway else ():
            roundings = _roundings(value, count)
            if any(abs(near - exact) <= max(place / 2, leeway) for near, place in roundings):
                needed = max(needed, count + 1)
            elif abs(value - exact) > leeway + _place(value, count) * 10:
                break
    return needed


def figures_stated(texts: Iterable[str], values: Iterable[sympy.Expr] | None) -> int:
    """The figures that the first such words as "three decimal places" leave in every value.

    Where the values are not known, decimal places may leave none.
    """
    if not (found := next(filter(None, map(_STATED.search, texts)), None)):
        return 0
    count = int(found[1]) if found[1].isdigit() else _COUNTS.index(found[1].lower())
    if not found[2]:
        return count
    if values is None:
        return 0
    return count + 1 + min((_exponent(approximately(each)) for each in values), default=0)


def _roundings(value: Fraction, count: int) -> Iterator[tuple[Fraction, Fraction]]:
    """The roundings of a value, each with its last place.

    A tie has two, and 0.0996 becomes 0.10.
    """
    place = _place(value, count)
    for near in {floor(value / place) * place, ceil(value / place) * place}:
        if abs(near - value) <= place / 2:
            yield near, _place(near, count)


def _place(value: Fraction, count: int) -> Fraction:
    return Fraction(10) ** (_exponent(value) + 1 - count)


def _exponent(value: Fraction) -> int:
    return (Decimal(value.numerator) / value.denominator).adjusted()
