"""The wait for the first of m matching cards among N unseen."""

from functools import cache

from sympy import Expr, Product, Sum, binomial, factor, factorial, gamma

from zeclib.formulas import given
from zeclib.formulas.notation import Minus, N, Over, Plus, Times, i, j, k, m
from zeclib.formulas.races import race
from zeclib.formulas.working import Derivation, Formula, Line, regrouped

_NO_MATCHES = [Line(0, "No matching card is left, so none can come.")]
_FACTORIALS = "Write each run of falling numbers with factorials."


@Formula
def first_match(draw: object = "k", unseen: object = "N", matches: object = "m") -> Derivation:
    """Return the chance that the first match comes on exactly that `draw`, which is k.

    It is C(N − k, m − 1)/C(N, m). An answer in symbols holds for draws from 1 to N. In numbers, the
    chance is 0 for any draw past the last possible one, and when no match is left.

    >>> from zeclib import formulas
    >>> [formulas.first_match(draw, unseen=37, matches=3) for draw in (1, 36)]
    [3/37, 0]
    """
    when = given.count(draw, "The draw", 1, 10**9)
    total, wanted = given.cards(unseen, matches)
    if wanted.is_zero:
        lines = _NO_MATCHES
    elif (when - total + wanted - 1).is_positive or (when - total).is_positive:
        lines = [
            Line(
                0,
                "Misses can fill only {} of the draws, so a match comes before draw {}.",
                N - m,
                k,
            )
        ]
    else:
        lines = _first_match()
    subject = "Chance that the first match is on this draw"
    return Derivation(subject, lines, {k: when, N: total, m: wanted})


@Formula
def match_within(draws: object = "k", unseen: object = "N", matches: object = "m") -> Derivation:
    """Return the chance of at least one match in that many `draws`, which is k.

    It is 1 − C(N − k, m)/C(N, m). An answer in symbols holds for 0 to N draws. For more, call the
    formula with the numbers.
    """
    many = given.count(draws, "The number of draws", 0, 10**9)
    total, wanted = given.cards(unseen, matches)
    if (many - total).is_positive:
        many = total  # the pack runs out
    if wanted.is_zero:
        lines = _NO_MATCHES
    elif (many - total + wanted).is_positive:
        lines = [Line(1, "Misses can fill only {} of the draws, so a match must come.", N - m)]
    else:
        lines = _match_within()
    return Derivation("Chance of a match in these draws", lines, {k: many, N: total, m: wanted})


@Formula
def wait_mean(unseen: object = "N", matches: object = "m") -> Derivation:
    """Return the mean number of cards turned, up to and including the first match.

    It is (N + 1)/(m + 1). There must be at least one match.
    """
    total, wanted = given.cards(unseen, matches, least=1)
    return Derivation("Mean wait", _wait_mean(), {N: total, m: wanted})


@Formula
def wait_variance(unseen: object = "N", matches: object = "m") -> Derivation:
    """Return the variance of the number of cards turned, up to and including the first match.

    It is m(N + 1)(N − m)/((m + 1)²(m + 2)). There must be at least one match.
    """
    total, wanted = given.cards(unseen, matches, least=1)
    return Derivation("Variance of the wait", _wait_variance(), {N: total, m: wanted})


def _misses(draws: Expr) -> tuple[Expr, Expr]:
    """The chance that so many draws all miss: card by card, and then in factorials."""

    def falling(start: Expr) -> Expr:
        rising = Product(j, (j, start - draws + 1, start)).doit()
        return rising.rewrite(gamma, piecewise=False).rewrite(factorial)

    card_by_card = Product(Over(N - m - i, N - i), (i, 0, draws - 1))
    return card_by_card, falling(N - m) / falling(N)


@cache
def _first_match() -> list[Line]:
    card_by_card, closed = _misses(k - 1)
    hit = Over(m, N - k + 1)
    places = regrouped(closed * hit, Over(binomial(N - k, m - 1), binomial(N, m)))
    return [
        Line(
            Times(card_by_card, hit),
            "Multiply along the tree, as the pack shrinks. Every draw before draw {} misses."
            " Then {} of the {} cards left match.",
            *(k, m, N - k + 1),
        ),
        Line(Times(closed, hit), _FACTORIALS),
        Line(
            places,
            "Regroup the factorials. Below: all the ways to place the matching cards. Above: those"
            " with one at place {} and the other {} after it.",
            *(k, m - 1),
        ),
    ]


@cache
def _match_within() -> list[Line]:
    card_by_card, closed = _misses(k)
    places = regrouped(closed, Over(binomial(N - k, m), binomial(N, m)))
    return [
        Line(Minus(1, card_by_card), "The opposite is a miss on every draw, as the pack shrinks."),
        Line(Minus(1, closed), _FACTORIALS),
        Line(
            Minus(1, places),
            "Regroup the factorials. Below: all the ways to place the matching cards. Above: those"
            " with all of them in the last {} places.",
            N - k,
        ),
    ]


@cache
def _wait_mean() -> list[Line]:
    early = race(mine=m, bankers=1)
    counted = Plus(1, Sum(early, (i, 1, N - m)))
    return [
        Line(
            counted,
            "Count 1 for the match, and 1 for each of the {} other cards that comes before every"
            " match. Each does so with chance {}, as in a race. Means add.",
            *(N - m, early),
        ),
        Line(Plus(1, factor(counted.args[1].doit())), "The terms are all the same."),
        Line(factor(counted.doit()), "Write it as one fraction."),
    ]


@cache
def _wait_variance() -> list[Line]:
    early = race(mine=m, bankers=1)
    both_early = race(mine=m, bankers=2) * early
    variance, covariance = Minus(early, early**2), Minus(both_early, early**2)
    pairs = Times(N - m, N - m - 1)
    total = Plus(Times(N - m, variance), Times(pairs, covariance))
    return [
        Line(
            total,
            "Each of the {} other cards adds 1 if it comes before every match. One does so with"
            " chance {}, and two together with chance {}. Add each card's variance and each"
            " ordered pair's covariance.",
            *(N - m, early, both_early),
        ),
        Line(
            Plus(Times(N - m, factor(variance.doit())), Times(pairs, factor(covariance.doit()))),
            "Write the variance and the covariance as single fractions.",
        ),
        Line(factor(total.doit()), "Add, and factorise."),
    ]
