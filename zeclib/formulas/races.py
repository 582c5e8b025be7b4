"""The race between a of my pile's cards and b of the banker's, three ways."""

from functools import cache
from typing import Any

from sympy import Expr, Sum, binomial, combsimp, factor, factorial
from sympy.concrete.gosper import gosper_sum

from zeclib.engine import RuleError
from zeclib.formulas import given
from zeclib.formulas.notation import AsWritten, N, Over, Plus, Times, a, b, k, m
from zeclib.formulas.working import Derivation, Formula, Line, regrouped


@Formula
def race(
    mine: object = "a", bankers: object = "b", *, unseen: object = None, by: str = "symmetry"
) -> Derivation:
    """Return the chance that one of the banker's cards comes before any of my pile's.

    It is b/(a + b), where `mine` is the a unseen cards of my pile's rank, and `bankers` is the b of
    the banker's. This is the chance that a standing bet wins.

    `by` chooses the derivation, and is `"symmetry"`, `"sum"` or `"recursion"`. The last two start
    from the number of `unseen` cards, which then drops out.
    """
    ways = {"symmetry": _by_symmetry, "sum": _by_sum, "recursion": _by_recursion}
    if not isinstance(by, str) or by not in ways:
        raise RuleError(f'Derive the race by "symmetry", "sum" or "recursion", not {by!r:.40}.')
    values = {
        a: given.count(mine, "The number of my pile's cards"),
        b: given.count(bankers, "The number of the banker's cards"),
    }
    if (deciding := values[a] + values[b]).is_zero:
        raise RuleError("A race needs at least one card, of my pile's rank or of the banker's.")
    if unseen is not None:
        values[N] = given.count(unseen, "The number of unseen cards", 1)
        if (deciding - values[N]).is_positive:
            raise RuleError(f"There cannot be {deciding} cards in the race among {unseen} unseen.")
    return Derivation("Chance that the bet wins", ways[by](), values)


@cache
def _by_symmetry() -> list[Line]:
    orders = Over(Times(b, factorial(a + b - 1)), factorial(a + b))
    return [
        Line(
            orders,
            "Only {} cards can settle the bet, and all their orders are equally likely. The bet"
            " wins if one of the banker's {} is first, with the rest in any order.",
            *(a + b, b),
        ),
        Line(combsimp(orders.doit()), "Cancel the factorials."),
    ]


@cache
def _by_sum() -> list[Line]:
    # Worked with m for a + b, the number of cards that settle the bet.
    draws, everywhere = (k, 1, N - m + 1), binomial(N, m)
    term = Times(Over(binomial(N - k + 1, m), everywhere), Over(b, N - k + 1))
    later = binomial(N - k, m - 1)
    share = combsimp(term.doit() * everywhere / later)
    total = regrouped(gosper_sum(later, draws), everywhere)
    lines = {
        Sum(term, draws): "Add over the draw {} that wins the bet. All the cards that could settle"
        " it come on that draw or later, and that draw is one of the banker's.",
        Times(share, Over(Sum(later, draws), everywhere)): "Take out what does not depend on {}.",
        Times(share, Over(total, everywhere)): "The sum counts all the ways to place those cards,"
        " sorted by the place {} of the first.",
        share * total / everywhere: "Cancel. The size of the pack has gone.",
    }
    return [Line(line.xreplace({m: a + b}), reason, k) for line, reason in lines.items()]


class _Wins(AsWritten):
    """W(n): the chance of winning with n cards unseen, known only through its recursion."""

    def worked(self, *parts: Expr) -> Expr:
        unseen, mine, bankers = parts
        if not (unseen - mine - bankers).is_Integer:
            return self
        chance = bankers / (mine + bankers)
        for others in range(1, unseen - mine - bankers + 1):
            chance = (bankers + others * chance) / (mine + bankers + others)
        return chance

    def _latex(self, printer: Any) -> str:
        return rf"W\left({printer.worked_out(self.args[0])}\right)"


@cache
def _by_recursion() -> list[Line]:
    def one_card(then: Expr) -> Expr:
        return Plus(Over(b, N), Times(Over(N - a - b, N), then))

    first_step = one_card(_Wins(N - 1, a, b))
    smallest = first_step.doit().subs(N, a + b)
    return [
        Line(_Wins(N, a, b), "Write $W$ for the chance of winning with so many cards unseen."),
        Line(
            first_step,
            "Turn one card. It is the banker's and wins; or mine, and loses; or one of the {}"
            " others, and the race goes on with one card fewer.",
            N - a - b,
        ),
        Line(
            one_card(smallest),
            "With no other cards the next card decides, and $W$ is {}. Suppose that this still"
            " holds with {} unseen.",
            *(smallest, N - 1),
        ),
        Line(
            factor(one_card(smallest).doit()),
            "The same value comes back. So, one card at a time, it holds for every pack.",
        ),
    ]
