"""Why an answer is refused, and the limits that make every refusal quick."""

from zeclib.engine.errors import Refusal

MAX_CHARACTERS = 1000
MAX_TOKENS = 300
MAX_BRACKETS = 20
MAX_DEPTH = 100
MAX_NODES = 2000
MAX_DIGITS = 4000  # Python will not print a whole number much longer than this.
MAX_WORK = 200_000  # Steps of arithmetic in one comparison; long numbers count for more.


class Unreadable(Refusal):
    """The `ValueError` for text that has no clear meaning. Its message tells the writer why."""


class UnknownName(Unreadable):
    """An answer holds a word or a letter that its question does not."""


class NoValue(Unreadable):
    """A calculation cannot be done, though it might be if its letters had other values."""


class TooLarge(NoValue):
    """It would take a number too long to work with."""


def too_large() -> TooLarge:
    return TooLarge(f"That needs a number of more than {MAX_DIGITS} digits, which is too many.")


def too_involved() -> Unreadable:
    return Unreadable("That has too many steps to check. Simplify it a little first.")
