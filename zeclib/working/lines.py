"""A working as plain data: lines, each with its reason, in symbols and in numbers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from sympy import Expr

from zeclib.working import drawing


class Line(NamedTuple):
    """One line, with its reason in plain text. `doit()` works out either expression."""

    reason: str
    symbols: Expr | None
    numbers: Expr | None


@dataclass(frozen=True, repr=False)
class Working:
    """How a chance or a mean is found, as a teacher would put it on the board.

    A notebook typesets it, and folds the tree away under it. It is also plain data.

    - `subject` says what is found, and `about` says what is drawn from and where a formula holds.
    - `method` names the method, which is one of those in docs/deals.md#the-working.
    - `lines` are the steps. Each has its `reason` in plain text, an expression in `symbols` and one
      in `numbers`. Either expression may be `None`, and the `doit()` of one that is not gives the
      answer.
    - `formula` is the answer in symbols, and `value` is the answer in numbers. Either may be
      `None`.
    - `parts` are what is found first, such as the cases of a sum, and `lead` is what is said before
      them. Each part is a working of its own.
    """

    subject: str
    method: str
    lines: tuple[Line, ...]
    formula: Expr | None
    value: Expr | None
    parts: tuple["Working", ...] = ()
    lead: str = ""  # what is said before the parts
    unknown: Expr | None = None  # what an equation calls it
    about: str = ""  # what is drawn from, and where a formula holds
    tree: Callable[[], drawing.Tree | None] = field(default=lambda: None, compare=False)

    def html(self) -> str:
        """Return the working as HTML with MathML and no script, for a widget or a page."""
        return drawing.as_html(drawing.page_of(self))

    def _repr_markdown_(self) -> str:
        return drawing.as_markdown(drawing.page_of(self))

    def __repr__(self) -> str:
        return drawing.as_text(self)


class Draft(NamedTuple):
    """What a method offers: an expression for the answer, and the reason for it."""

    method: str
    length: float
    reason: str
    term: Expr
    parts: tuple[tuple[str, "Draft"], ...] = ()  # each with its subject
    lead: str = ""
    unknown: Expr | None = None
