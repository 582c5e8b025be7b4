"""A derivation: lines of algebra with a reason for each, and the formula that it ends in."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property, update_wrapper
from string import ascii_lowercase
from typing import Generic, NamedTuple, ParamSpec

import htpy as h
from sympy import (
    Dummy,
    Eq,
    Expr,
    Integer,
    Rational,
    Symbol,
    binomial,
    combsimp,
    expand_func,
    factor,
    sympify,
)

from zeclib.formulas.notation import Over, Printer, Values
from zeclib.text.wording import PLURAL, agreeing

Arguments = ParamSpec("Arguments")
_FEW = 6
_WIDE = 200  # characters of TeX
_ONE = re.compile(rf"\$1\$ {PLURAL}")


class Line:
    """One line in the general letters. Each {} in the reason takes one of `mentions`."""

    def __init__(self, expression: Expr | int, reason: str, *mentions: Expr) -> None:
        self.expression, self.reason, self.mentions = sympify(expression), reason, mentions


class Step(NamedTuple):
    """One line in the caller's numbers or symbols. The reason is Markdown, with $maths$."""

    value: Expr
    tex: str
    reason: str


class Derivation:
    r"""The steps that lead to a formula. A notebook typesets them, with a reason for each.

    Each derivation starts from a count, a product along a tree, a sum or a recursion, and sympy
    does the algebra. Each step equals the one before, or is an equivalent equation. Where a result
    is regrouped into binomial coefficients, sympy must first prove the two forms equal. The tests
    check every step, and check each closed form against the engine over a grid of packs.

    >>> from zeclib import formulas
    >>> working = formulas.race.derivation(mine=2, bankers=3, unseen=36, by="recursion")
    >>> working.result, {step.value.doit() for step in working.steps}
    (3/5, {3/5})
    >>> print(working.steps[1].tex)
    \frac{3}{36} + \frac{36 - 2 - 3}{36} \cdot W\left(35\right)
    """

    def __init__(self, subject: str, lines: Sequence[Line], values: Values) -> None:
        self._subject, self._lines, self._given = subject, lines, values

    @cached_property
    def result(self) -> Expr:
        """The formula, or the number, in which the derivation ends."""
        last = self._lines[-1].expression
        result = (last.rhs if isinstance(last, Eq) else last).doit().xreplace(self._given)
        given = self._given.values()
        only_renamed = all(value.is_Symbol for value in given) and len(set(given)) == len(given)
        return result if only_renamed or result.is_number else _tidied(result)

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """The lines of the derivation, in the numbers or symbols that it was given.

        Each has its `tex`, its `reason` in Markdown, and a sympy `value` that `doit()` works out.
        """
        values = self._values()
        printer = Printer(values)
        last = self._lines[-1].expression
        lines = [*self._lines]
        if not isinstance(last, Eq):
            top, bottom = (part.xreplace(values) for part in last.doit().as_numer_denom())
            if top.is_Integer and bottom.is_Integer and 1 < bottom < 10**7:
                lines.append(Line(Over(top, bottom), "Work out the top and the bottom."))
        if self.result.is_number or not all(value.is_Symbol for value in self._given.values()):
            answer = Eq(last.lhs, self.result, evaluate=False) if last.is_Equality else self.result
            lines.append(Line(answer, "Simplify."))
        steps: list[Step] = []
        for line in lines:
            tex = printer.doprint(line.expression)
            if not steps or _bare(tex) != _bare(steps[-1].tex):
                mentions = (f"${printer.worked_out(part)}$" for part in line.mentions)
                reason = _ONE.sub(lambda it: agreeing("1", it[0]), line.reason.format(*mentions))
                steps.append(Step(line.expression.xreplace(values), tex, reason))
        if self.result.is_Rational and not self.result.is_Integer:
            about = f"{float(self.result):.3g}"
            if "." in about and "e" not in about:
                words = f"That is {'about ' * (Rational(about) != self.result)}${about}$."
                steps[-1] = steps[-1]._replace(reason=f"{steps[-1].reason} {words}")
        return tuple(steps)

    def html(self) -> str:
        """Return the table of steps as HTML with MathML, for a widget or a page."""
        from zeclib.text.markup import html
        from zeclib.text.typeset import markdown

        return str(html(h.div(".zl-derivation")[markdown(self._repr_markdown_())]))

    def _repr_markdown_(self) -> str:
        # Not HTML: JupyterLab strips MathML from the stored outputs of a notebook not yet run.
        rows = [f"| {self._subject} | Why |", "|:--|:--|"]
        for place, step in enumerate(self.steps):
            sign = "" if step.value.is_Equality else "= " if place else r"\phantom{=}\; "
            rows.append(rf"| $\displaystyle {_held_together(sign + step.tex)}$ | {step.reason} |")
        return "\n".join(rows)

    def __repr__(self) -> str:
        return f"<{self._subject}: {self.result}, in {len(self.steps)} steps>"

    def _values(self) -> Values:
        """The caller's values, and for each other letter a name that the caller is not using."""
        values = dict(self._given)
        taken = {symbol.name for value in values.values() for symbol in value.free_symbols}
        letters = {letter for line in self._lines for letter in line.expression.atoms(Dummy)}
        for letter in sorted(letters - set(values), key=str):
            name = next(name for name in letter.name + ascii_lowercase[::-1] if name not in taken)
            taken.add(name)
            values[letter] = Symbol(name)
        return values


class Formula(Generic[Arguments]):
    """Call it for the answer. Call its `derivation`, in the same way, for the working."""

    def __init__(self, derivation: Callable[Arguments, Derivation]) -> None:
        self.derivation = derivation
        update_wrapper(self, derivation)

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Expr:
        return self.derivation(*args, **kwargs).result

    def __repr__(self) -> str:
        return f"<formula {self.derivation.__name__}>"


def regrouped(expression: Expr, tidier: Expr) -> Expr:
    """The tidier way to write an expression, once sympy has proved that the two are equal."""
    if combsimp(expression.doit() / tidier.doit()) != 1:
        raise ArithmeticError(f"sympy could not show that {expression} equals {tidier}.")
    return tidier


def _tidied(result: Expr) -> Expr:
    """Write a result as one factorised fraction, if its binomials come to only a few factors."""

    def is_few(number: Expr) -> bool:
        return bool(number.is_Integer and abs(number) <= _FEW)

    plain = result.replace(lambda part: part.func is binomial and is_few(part.args[1]), expand_func)
    left = plain.atoms(binomial)
    if left and all(is_few(number) for choices in left for number in choices.atoms(Integer)):
        plain = combsimp(plain)
    return factor(plain) if plain.is_rational_function() else result


def _held_together(tex: str) -> str:
    """Put each term in braces, or MathJax folds every line. A wide sum may still fold at a +."""
    terms, depth = [""], 0
    for piece in re.split(r"( \+ |[{}]|\\left|\\right)", tex):
        depth += (piece in ("{", r"\left")) - (piece in ("}", r"\right"))
        if piece == " + " and not depth and len(tex) > _WIDE:
            terms.append("")
        else:
            terms[-1] += piece
    return " + ".join(f"{{{term}}}" for term in terms)


def _bare(tex: str) -> str:
    return re.sub(r"\s|\\cdot\b", "", tex)
