"""What a bet is worth, and how many standing bets win."""

from functools import cache

from sympy import Eq, Expr, Product, collect, combsimp, expand, factor, solve

from zeclib.engine import RuleError
from zeclib.formulas import given
from zeclib.formulas.deal import banker_match, of_pack
from zeclib.formulas.notation import Minus, Over, Plus, Times, a, b, i, j, m, p, r, s, w, x
from zeclib.formulas.races import race
from zeclib.formulas.working import Derivation, Formula, Line

_MOST_BETS = 1000
_GAIN = Plus(Times(p, x), Times(Minus(1, p), -1))


@Formula
def opening_bet(ranks: object = "r", copies: object = "s") -> Derivation:
    """Return the chance that a bet on an opening pile wins in Zecchinetta.

    It is s(r − 2)/(2(rs − 2)).
    """
    return of_pack("Chance that an opening bet wins", _opening_bet(), ranks, copies)


@Formula
def expected_value(win: object = "p", payout: object = "x") -> Derivation:
    """Return the mean gain on one chip, which wins `payout` chips with chance `win` or is lost.

    For a chance p and a payout x, it is p(x + 1) − 1.
    """
    values = {p: given.chance(win), x: given.quantity(payout, "The payout")}
    return Derivation("Expected value of one chip", _expected_value(), values)


@Formula
def fair_payout(win: object = "p") -> Derivation:
    """Return the payout that makes the expected value 0, for a bet that wins with chance `win`.

    It is (1 − p)/p. A bet that cannot win has no fair payout, and is refused.
    """
    if (chance := given.chance(win)).is_zero:
        raise RuleError("No payout is fair for a bet that cannot win.")
    return Derivation("Fair payout", _fair_payout(), {p: chance})


@Formula
def bets_won(
    wins: object = "w", bets: object = "m", *, mine: object = None, bankers: object = None
) -> Derivation:
    """Return the chance that exactly `wins` of the standing `bets` win.

    The banker's card is out, and there are at most 1,000 bets, on different piles. For m bets on
    single cards the chance is 1/(m + 1), whatever the number of wins. If the piles are all Double
    Ups or all Triples, give the unseen cards of each pile as `mine`, and the banker's as `bankers`.

    An answer in symbols holds for 0 to m wins. In numbers, more wins than bets has chance 0.
    """
    values = {
        w: given.count(wins, "The number of wins"),
        m: given.count(bets, "The number of bets", 0, _MOST_BETS),
    }
    if (mine is None) != (bankers is None):
        raise RuleError("Give both mine and bankers, or leave both out for bets on single cards.")
    if mine is not None:
        values[a] = given.count(mine, "The number of each pile's cards", 1)
        values[b] = given.count(bankers, "The number of the banker's cards", 1)
        given.count(values[a] * values[m] + values[b], "The number of cards in the race")
    if (values[w] - values[m]).is_positive:
        lines = [Line(0, "The number of wins cannot be more than {}, the number of bets.", m)]
    else:
        lines = _single_cards_won() if mine is None else _piles_won()
    return Derivation("Chance that just so many bets win", lines, values)


@cache
def _opening_bet() -> list[Line]:
    survives = Minus(1, banker_match(r, s))
    both = Times(survives, Over(s - 1, Plus(s - 1, s - 1)))
    return [
        Line(
            both,
            "The banker's card must match neither pile. Then the bet must win a race of {} cards"
            " against {}.",
            *(s - 1, s - 1),
        ),
        Line(Times(factor(survives.doit()), race(s - 1, s - 1)), "Simplify each factor."),
        Line(factor(both.doit()), "Multiply."),
    ]


@cache
def _expected_value() -> list[Line]:
    return [
        Line(_GAIN, "Multiply each result by its chance, and add: win {}, or lose the chip.", x),
        Line(expand(_GAIN.doit()), "Multiply out."),
        Line(
            collect(expand(_GAIN.doit()), p),
            "Factorise. You hand over 1 chip, and get {} back when you win.",
            x + 1,
        ),
    ]


@cache
def _fair_payout() -> list[Line]:
    rest, winnings = expand(_GAIN.doit()).as_independent(x, as_Add=True)
    (fair,) = solve(_GAIN.doit(), x)
    return [
        Line(Eq(_GAIN, 0, evaluate=False), "A fair payout {} makes the expected value 0.", x),
        Line(Eq(winnings, -rest), "So what you expect to win equals what you expect to lose."),
        Line(Eq(x, fair), "Divide by the chance of winning."),
    ]


def _losses_then_a_win(pile_first: Expr, banker_first: Expr) -> Expr:
    """`pile_first` is the chance of a loss with j bets standing; j counts down from m."""
    return Times(Product(pile_first.subs(j, m - i), (i, 0, m - w - 1)), banker_first)


@cache
def _single_cards_won() -> list[Line]:
    # The cards of a rank cancel, as a single card has just as many unseen as the banker's has.
    pile_first, banker_first = race(mine=s, bankers=j * s), race(mine=w * s, bankers=s)
    path = _losses_then_a_win(Over(*pile_first.as_numer_denom()), banker_first)
    cancelled = combsimp(Product(pile_first, (j, w + 1, m)).doit())
    return [
        Line(
            path,
            "Each rank in the race is as likely as any other to come next. Bets lose one at a time"
            " until the number standing is {}. Then the banker's rank comes, and they all win.",
            w,
        ),
        Line(Times(cancelled, banker_first), "Each top cancels the bottom that follows it."),
        Line(combsimp(cancelled * banker_first), "Cancel. Every number of wins is equally likely."),
    ]


@cache
def _piles_won() -> list[Line]:
    banker_first = race(mine=w * a, bankers=b)
    path = _losses_then_a_win(Over(j * a, j * a + b), banker_first)
    tops, bottoms = (Product(term, (j, w + 1, m)).doit() for term in (j, j + b / a))
    return [
        Line(
            path,
            "Each step is a race. Bets lose one at a time until the number standing is {}. Then"
            " the banker's rank comes, and they all win.",
            w,
        ),
        Line(
            Times(Over(tops, bottoms), banker_first),
            "Divide each top and bottom by {}. Here $y^{{(n)}}$ means $n$ factors that start at $y$"
            " and rise by 1.",
            a,
        ),
    ]
