"""Judge an answer against the expected one, and say how it was read."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import sympy

from zeclib.answers.arithmetic import Calculator
from zeclib.answers.doubts import Reader
from zeclib.answers.equality import check_has_value, figures, rounds_to, same_value
from zeclib.answers.limits import Unreadable
from zeclib.answers.objects import tree_of
from zeclib.answers.plain import in_plain
from zeclib.answers.reading import AUTHOR, names_in, split_direction, stated, typed_sides
from zeclib.answers.symbolic import to_sympy
from zeclib.answers.tex import read_as
from zeclib.answers.tree import Number, Operation, Tree, letters, numbers, operands, substitute
from zeclib.engine.errors import Refusal
from zeclib.text.numbers import decimal
from zeclib.text.wording import explained

Status = Literal["right", "rounded", "wrong", "unreadable", "blank"]
CLOSE = "That is close. If you rounded along the way, round only at the end."
TOO_LONG = (
    "That is close, but not right to its last digit. Give fewer digits, or if you rounded along "
    "the way, round only at the end."
)
NO_SIGN = "If you mean a percentage, add the % sign."
RETYPE = "Type it again, so that it can mean only one of those."
_KINDS = (None, "number", "formula", "odds")
_BEST_FIRST = ("right", "rounded", "wrong")


@dataclass(frozen=True)
class Verdict:
    """What `judge` made of an answer.

    - `status` is `"right"`, `"rounded"`, `"wrong"`, `"unreadable"` or `"blank"`. docs/answers.md
      defines each.
    - `value` is what the answer comes to in sympy, and `read_as` is TeX that shows how it was read.
    - `reason` is plain text. It says why an answer is unreadable, and for another may give advice.
    - `or_as` is TeX for another reading, where the answer is unreadable because that one is right.
    - `figures` counts the significant digits of a lone decimal, and is 0 for any other answer.
    """

    status: Status
    value: sympy.Expr | None = None
    read_as: str = ""
    reason: str = ""
    or_as: str = ""
    figures: int = 0


def judge(
    typed: object,
    expected: object,
    kind: str | None = None,
    *,
    symbols: Iterable[object] | None = None,
    values: Mapping[str, object] | None = None,
    units: Collection[str] = (),
) -> Verdict:
    """Compare an answer with the expected number or formula by its meaning, and return a `Verdict`.

    - `typed` and `expected` are each text, or a Python, NumPy or sympy value. docs/answers.md says
      what can be typed. Text is never run as Python.
    - `kind="odds"` asks for odds, such as "3 to 2". Numbers and formulas need no kind.
    - `symbols` lists letters that may be used besides those of `expected`.
    - `values` gives letters that stand for numbers.
    - `units` lists words that may follow the answer, besides the usual ones such as "cards".

    Nothing that is typed raises an error. If `expected` cannot be read, it raises a `ValueError`.

    >>> from zeclib import judge
    >>> judge("60 %", expected="3/5").status
    'right'
    """
    if kind not in _KINDS:
        raise Refusal(f"kind must be 'number', 'formula' or 'odds', not {kind!r}.")
    odds, names = kind == "odds", names_in(symbols)
    asked = None
    with explained("The expected answer cannot be read."):
        if odds and isinstance(expected, str):
            expected, asked = split_direction(in_plain(expected, AUTHOR))
        wanted = stated(expected, names, odds=odds)
        check_has_value(wanted)
    if operands(wanted, "odds") and not odds:
        raise Refusal("The expected answer is odds, so the kind must be 'odds'.")

    known = {name: stated(value, names) for name, value in (values or {}).items()}

    def judged(reader: Reader) -> Verdict:
        text = in_plain(typed, reader) if isinstance(typed, str) else typed
        if text is None or text is ... or (isinstance(text, str) and not text):
            return Verdict("blank")
        text, given = split_direction(text)
        written = {}  # each side with the known letters filled in, and as it was typed
        for side in typed_sides(text, {*names, *known, *letters(wanted)}, reader, odds):
            _check_form(side, odds=odds, has_direction=bool(given))
            check_has_value(filled := substitute(side, known))
            written[_facing(filled, given, asked)] = _facing(side, given, asked)
        marks = [(*_mark(side, wanted, odds=odds), side) for side in _final(list(written))]
        status, reason, tree = min(marks, key=lambda mark: _BEST_FIRST.index(mark[0]))
        count = digits.count if (digits := figures(tree)) else 0
        return Verdict(status, to_sympy(tree), read_as(written[tree]), reason, figures=count)

    try:
        verdict = judged(usual := Reader(units=units))
    except Unreadable as error:
        return Verdict("unreadable", reason=str(error))
    for reader in usual.others() if verdict.status == "wrong" else ():
        with suppress(Unreadable):
            if (other := judged(reader)).status != "wrong":
                one, two = (str(each.value).replace("**", "^") for each in (verdict, other))
                reason = f"That is read as {one}, but it could also mean {two}. {RETYPE}"
                return Verdict("unreadable", None, verdict.read_as, reason, other.read_as)
    return verdict


def approximately(value: sympy.Expr) -> Fraction:
    """A number that has been read: exactly if it is rational, and otherwise to 120 digits."""
    return _value(tree_of(value))


def is_within(value: sympy.Expr | None, right: sympy.Expr, tolerance: sympy.Expr) -> bool:
    if value is None or value.free_symbols or right.free_symbols:
        return False
    with suppress(Unreadable):
        return abs(approximately(value) - approximately(right)) <= approximately(tolerance)
    return False


def _check_form(tree: Tree, *, odds: bool, has_direction: bool) -> None:
    if odds and operands(tree, "out_of", "percent"):
        raise Unreadable("That is a probability. This question asks for odds, such as 7 to 4.")
    if not odds and (has_direction or operands(tree, "odds")):
        raise Unreadable(
            "That is written as odds, but this box takes a single number. To divide, use /."
        )


def _facing(odds: Tree, given: str | None, asked: str | None) -> Tree:
    """Odds "against" or "in favour", turned to face the way that the question does."""
    if given and asked is None:
        raise Unreadable("Give just the two numbers, in the order that the question asks for.")
    return odds if given in (asked, None) else _reversed(odds)


def _reversed(odds: Tree) -> Tree:
    first, second = operands(odds, "odds") or (odds, Number(Fraction(1), "1"))
    return Operation("odds", second, first)


def _final(sides: list[Tree]) -> list[Tree]:
    """The most exact side of "6/38 = 3/19 = 0.158", and those that equal it.

    Sides that disagree are refused without a look at the expected answer, so that two guesses
    joined by = give nothing away.
    """
    exact = max(sides, key=lambda side: w.count if (w := figures(side)) else float("inf"))
    final = []
    for side in sides:
        if side is exact or same_value(side, exact):
            final.append(side)
        elif not _is_near(side, exact):
            raise Unreadable("You have given two values that are not equal. Give one answer.")
    return final


def _is_near(side: Tree, exact: Tree) -> bool:
    """Whether `side` is a decimal that is out by less than one in its last place."""
    if letters(exact) or not (written := figures(side)):
        return False
    return abs(written.value - _value(exact)) < written.last_place


def _value(tree: Tree) -> Fraction:
    return Fraction(Calculator().value(tree))


def _mark(tree: Tree, wanted: Tree, *, odds: bool) -> tuple[Status, str]:
    if same_value(tree, wanted):
        return "right", ""
    if odds and same_value(_reversed(tree), wanted):
        return "wrong", "Check which way round the odds go."
    if letters(wanted):
        return "wrong", "" if letters(tree) else "This question asks for a formula."
    if letters(tree):
        return "wrong", "This question asks for a number."
    exact = _value(wanted)
    if pair := operands(tree, "odds", "out_of"):  # In 5.3 to 1, or 1 in 5.3, 5.3 may be rounded.
        if _value(pair[1]) == 1:
            tree = pair[0]
        elif _value(pair[0]) == 1 and exact:
            tree, exact = pair[1], 1 / exact
    return _mark_rounding(tree, exact)


def _mark_rounding(tree: Tree, exact: Fraction) -> tuple[Status, str]:
    written, value = figures(tree), _value(tree)
    if written and rounds_to(exact, written):
        if written.count >= 2:
            return "rounded", "That is rounded, not exact."
        if written.value and written.last_place < 1:
            return "wrong", "Give at least two significant digits, or a fraction."
    has_decimals = any("." in number.tex for number in numbers(tree))
    if has_decimals and abs(value - exact) <= abs(exact) / 50:
        shorter = written and written.count > 2 and decimal(value, 2) == decimal(exact, 2)
        return "wrong", TOO_LONG if shorter else CLOSE
    lone = isinstance(tree, Number) and value > 1
    if lone and written and 0 < exact < 1 and rounds_to(100 * exact, written):
        return "wrong", NO_SIGN * (written.count >= 2 or value == 100 * exact)
    return "wrong", ""
