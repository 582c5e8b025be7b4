"""The error for anything that the rules do not allow."""

import re
from numbers import Integral
from textwrap import fill
from traceback import extract_tb

_CELL = re.compile(r"ipykernel_\d+|<ipython-input-")  # in the name of the file of a cell


class Refusal(ValueError):
    """Input that cannot be used, with a sentence that says why. A panel shows it as it is."""

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows: the sentence, under the lines of its cells that led to it."""
        frames = extract_tb(self.__traceback__)
        frames += extract_tb(self.__cause__.__traceback__) if self.__cause__ else []
        own = [it for it in frames if it.line and _CELL.search(it.filename)]
        lines = [f"Line {it.lineno}: {it.line}" for it in own[-2:]]
        return [*lines, *(fill(it, 90) for it in f"{type(self).__name__}: {self}".splitlines())]


class RuleError(Refusal):
    """The error for a step that the rules forbid, for bad input, and for work past a limit.

    It is a `ValueError`. Its message says what is wrong and what is allowed, in words fit to show a
    learner. A notebook shows that message under the line that led to it, with no traceback.
    """


def refuse(reason: str | None) -> None:
    """Raise if there is a reason, so that one check serves both "may I?" and doing it."""
    if reason:
        raise RuleError(reason)


def whole(value: object, what: str, least: int, most: int | None = None) -> int:
    """`value` as a plain int, if it is a whole number within the bounds."""
    if isinstance(value, int | Integral) and not isinstance(value, bool):
        number = int(value)
        if least <= number and (most is None or number <= most):
            return number
    allowed = f"of at least {least:,}" if most is None else f"from {least:,} to {most:,}"
    raise RuleError(f"{what} must be a whole number {allowed}, not {value!r:.40}.")
