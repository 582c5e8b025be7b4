"""Expressions that stay as they were written: how they are built, evaluated and printed."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import groupby
from typing import Any

from sympy import (
    QQ,
    Expr,
    Integer,
    Mul,
    Rational,
    S,
    binomial,
    expand_func,
    factor_terms,
    factorial,
    field,
    preorder_traversal,
    prime,
)
from sympy.polys.fields import FracElement
from sympy.polys.rings import PolyElement

from zeclib.formulas.notation import AsWritten, Minus, Over, Plus, Printer, Times

Chance = Any  # a Fraction, or a ratio of polynomials in the symbols
Count = Any  # a whole number, or a polynomial
Values = Mapping[Expr, Expr]  # a number for each symbol

MOST_WRITTEN = 6  # terms or factors of a regular run, beyond which dots stand for the middle
_SIGNS = {Plus: " + ", Minus: " - ", Times: " * ", Over: "/"}
_COUNTS = ("r", "s", "n", "N")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class Choose(AsWritten):
    """The number of ways to choose so many things from so many."""

    def worked(self, *parts: Expr) -> Expr:
        return expand_func(binomial(*parts))

    def _latex(self, printer: Any) -> str:
        return r"\dbinom{{{}}}{{{}}}".format(*map(printer._print, self.args))


class Power(AsWritten):
    """A base, and the number of times that it is a factor."""

    def worked(self, *parts: Expr) -> Expr:
        return parts[0] ** parts[1]

    def _latex(self, printer: Any) -> str:
        base, times = self.args
        is_bare = base.is_Symbol or base.is_Integer or isinstance(base, Choose)
        shown = printer._print(base) if is_bare else rf"\left({printer._print(base)}\right)"
        return f"{{{shown}}}^{{{times}}}"


class Unknown(AsWritten):
    """The unknown of an equation, by its number. It is worth its solution."""

    def worked(self, *parts: Expr) -> Expr:
        return parts[1]

    def _latex(self, printer: Any) -> str:
        return f"x_{{{self.args[0]}}}"


class Divided(Over):
    """A ratio of fractions, which is written on one line."""

    def _latex(self, printer: Any) -> str:
        return " ".join(_pieces(self, printer))


class Terms(Plus):
    """A sum, in which a term that is itself a sum keeps its brackets."""

    def _latex(self, printer: Any) -> str:
        return " ".join(_pieces(self, printer))


class LongPlus(Terms):
    """A regular sum, of which only the ends are printed."""


class Alternating(Terms):
    """The first term, less the second, plus the third, and so on."""

    def worked(self, *parts: Expr) -> Expr:
        return super().worked(*(-part if at % 2 else part for at, part in enumerate(parts)))

    @property
    def signs(self) -> list[str]:
        """The sign before each term that is shown, but for the first. Dots count as a term."""
        signs = ["+-"[at % 2] for at in range(1, len(self.args))]
        return signs if len(self.args) <= MOST_WRITTEN else [*signs[:3], signs[-1]]


class Factorial(AsWritten):
    """The product of the whole numbers up to this one."""

    def worked(self, *parts: Expr) -> Expr:
        return factorial(*parts)

    def _latex(self, printer: Any) -> str:
        return f"{self.args[0]}!"


class LongTimes(Times):
    """A regular product, of which only the ends are printed."""

    def _latex(self, printer: Any) -> str:
        return " ".join(_pieces(self, printer))


# Building


def added(terms: Iterable[Expr], is_regular: bool = False) -> Expr:
    """The sum. If the terms follow a rule that its ends make plain, a long one has dots."""
    terms = list(terms)
    if len(terms) < 2:
        return terms[0] if terms else S.Zero
    return (LongPlus if is_regular and len(terms) > 4 else Terms)(*terms)


def multiplied(factors: Iterable[Expr | int], is_regular: bool = False) -> Expr:
    """The product, with no factor of 1, and with three or more in a row as a power."""
    flat = [it for each in factors for it in (each.args if type(each) is Times else [each])]
    kept: list[Expr] = []
    for factor, run in groupby(S(it) for it in flat if it != 1):
        times = len(list(run))
        kept += (
            [Power(factor, times)]
            if times > (1 if factor.free_symbols else 2)
            else [factor] * times
        )
    if len(kept) < 2:
        return kept[0] if kept else S.One
    return (LongTimes if is_regular and len(kept) > MOST_WRITTEN else Times)(*kept)


def power(base: Expr, times: int) -> Expr:
    """The power, with nothing written that need not be."""
    return S.One if not times or base == 1 else base if times == 1 else Power(base, times)


def choose(things: Expr | int, taken: int) -> Expr:
    """C(things, taken), with nothing written that need not be."""
    return S.One if taken in (0, things) else S(things) if taken == 1 else Choose(things, taken)


def over(top: Expr, bottom: Expr) -> Expr:
    """The fraction, uncancelled."""
    if bottom == 1:
        return top
    parts = (it for side in (top, bottom) for it in preorder_traversal(S(side)))
    is_nested = any(isinstance(it, Over) or it.as_numer_denom()[1] != 1 for it in parts)
    return (Divided if is_nested else Over)(top, bottom)


def ways_in(chance: Chance, out_of: Count | None) -> Expr | None:
    """How many of so many equally likely things make that chance, if it is a whole number."""
    if out_of is None:
        return None
    ways = chance * out_of
    is_whole = ways.denom == 1 if isinstance(ways, FracElement) else ways.denominator == 1
    return as_expr(ways) if is_whole else None


@lru_cache(maxsize=1024, typed=True)
def as_expr(amount: Chance | Count) -> Expr:
    """A chance or a count as a sympy expression, which is factored if it has symbols."""
    if isinstance(amount, int | Fraction):
        return Rational(amount.numerator, amount.denominator)
    if isinstance(amount, PolyElement):
        return _factored([(amount, 1)])
    return _factored([(amount.numer, 1), (amount.denom, -1)])


def factored(formula: Expr) -> Expr:
    """A ratio of polynomials, written as `as_expr` writes one."""
    if not formula.free_symbols:
        return formula
    return as_expr(field(sorted(formula.free_symbols, key=str), QQ)[0](formula))


def _factored(polynomials: Sequence[tuple[Any, int]]) -> Expr:
    """Factorise, with each factor turned so as to be positive, as 1 − p is."""
    number, parts = S.One, []
    for polynomial, sign in polynomials:
        constant, factors = polynomial.factor_list()
        number *= QQ.to_sympy(constant) ** sign
        parts += [(it.as_expr(), sign * times) for it, times in factors]
    for chances in _chances_among({it for factor, _ in parts for it in factor.free_symbols}):
        turned = [at for at, (factor, _) in enumerate(parts) if _is_negative(factor, chances)]
        if (new := number * (-1) ** sum(abs(parts[at][1]) for at in turned)) > 0:
            number = new
            parts = [(-it if at in turned else it, n) for at, (it, n) in enumerate(parts)]
            break
    return factor_terms(Mul(number, *(it**times for it, times in parts)), sign=False)


def _chances_among(letters: set[Expr]) -> Iterator[set[Expr]]:
    """Which symbols may be chances, the likeliest first. It bears on the look, not on the value."""
    usual = {it for it in letters if it.name[0] in "pq"}
    yield from (usual, {it for it in letters if it.name not in _COUNTS}, set())


def _is_negative(factor: Expr, chances: set[Expr]) -> bool:
    typical = {it: Rational(3, 5) if it in chances else S(1000) for it in factor.free_symbols}
    return bool(chances & factor.free_symbols and factor.xreplace(typical) < 0)


# Evaluating and printing


def value_of(term: Expr, values: Values) -> Expr:
    """The term worked out, with those numbers for its symbols."""
    return term.xreplace(values).doit()


def are_equal(term: Expr, answer: Expr) -> bool:
    """Formulas are compared at large numbers, where two that differ will not agree by chance."""
    letters = sorted(term.free_symbols | answer.free_symbols, key=str)
    values = {it: Integer(prime(20 + 7 * at)) ** (3 + at) for at, it in enumerate(letters)}
    return bool(value_of(term, values) == value_of(answer, values))


def pieces(term: Expr) -> list[str]:
    """The term in TeX, cut at each place where a narrow screen may fold it."""
    return [re.sub(r"\d{5,}", _in_thousands, it) for it in _pieces(term, Printer({}))]


def _in_thousands(digits: re.Match[str]) -> str:
    return f"{int(digits[0]):,}".replace(",", "{,}")


def _pieces(term: Expr, printer: Any) -> list[str]:
    if isinstance(term, Minus) and not isinstance(term.args[1], Plus | Minus):
        sign, parts = "-", [_pieces(it, printer) for it in term.args]
        if not isinstance(term.args[1], Times):
            parts[1] = [printer.bracketed(term.args[1])]
    elif isinstance(term, Divided):
        sign, parts = r"\div", [[_as_one(it, printer)] for it in term.args]
    elif isinstance(term, Plus):
        sign, parts = "+", [_summand(it, printer) for it in _shown(term)]
    elif isinstance(term, Times):
        sign = r"\cdot"
        parts = [[r"\cdots" if it is None else _as_factor(it, printer)] for it in _shown(term)]
    else:
        return [printer.doprint(term)]
    found = parts[0]
    signs = term.signs if isinstance(term, Alternating) else [sign] * (len(parts) - 1)
    for sign, (first, *rest) in zip(signs, parts[1:], strict=True):
        is_by_dots = sign == r"\cdot" and r"\cdots" in (first, found[-1])
        found = [*found, first if is_by_dots else f"{{}} {sign} {first}", *rest]
    return found


def _as_factor(term: Expr, printer: Any) -> str:
    return _as_one(term, printer) if isinstance(term, Divided) else str(printer.bracketed(term))


def _as_one(term: Expr, printer: Any) -> str:
    is_several = isinstance(term, Times | Divided)
    return rf"\left({printer.doprint(term)}\right)" if is_several else str(printer.bracketed(term))


def _summand(term: Expr | None, printer: Any) -> list[str]:
    if term is None:
        return [r"\cdots"]
    if isinstance(term, Times) and len(term.args) > 3:
        return _pieces(term, printer)
    return [printer.bracketed(term)]


def _shown(term: Expr) -> Sequence[Expr | None]:
    if isinstance(term, Alternating) and len(term.args) > MOST_WRITTEN:
        return *term.args[:3], None, term.args[-1]
    is_long = isinstance(term, LongPlus | LongTimes)
    return (*term.args[:2], None, term.args[-1]) if is_long else term.args


def plain(amount: Expr | int) -> str:
    """A count or a simple formula as plain text, such as "rs − 1"."""
    if isinstance(amount, int | Integer):
        return f"{int(amount):,}".replace("-", "−")
    powers = re.sub(r"\*\*(\d+)", lambda times: times[1].translate(_RAISED), str(amount))
    return powers.replace("*", "").replace("-", "−")


def as_typed(term: Expr | None) -> str:
    """The term as it would be typed, such as "1 - C(36, 5)/C(40, 5)"."""
    if not isinstance(term, AsWritten):
        return "..." if term is None else str(term).replace("**", "^")
    if isinstance(term, Factorial):
        return f"{term.args[0]}!"
    if isinstance(term, Alternating):
        first, *rest = map(as_typed, _shown(term))
        return first + "".join(f" {sign} {it}" for sign, it in zip(term.signs, rest, strict=True))
    if isinstance(term, Choose | Unknown):
        inside = ", ".join(map(as_typed, term.args))
        return f"C({inside})" if isinstance(term, Choose) else f"x{term.args[0]}"
    sign = next((sign for kind, sign in _SIGNS.items() if isinstance(term, kind)), "^")
    loosest = {"/": "[ */]", "^": "[ */^]", " + ": "^-"}.get(sign, " [-+] |^-")
    parts = [as_typed(it) for it in _shown(term)]
    bare = [re.sub(r"\((?:[^()]|\([^()]*\))*\)", "", it) for it in parts]
    pairs = zip(parts, bare, strict=True)
    return sign.join(f"({it})" if re.search(loosest, outer) else it for it, outer in pairs)
