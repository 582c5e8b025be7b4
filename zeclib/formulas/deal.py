"""Matches in the deal, and on the next card."""

from functools import cache

from sympy import Sum, factor

from zeclib.formulas import given
from zeclib.formulas.notation import Minus, N, Over, Plus, Times, i, m, r, s
from zeclib.formulas.working import Derivation, Formula, Line


@Formula
def opening_pair(ranks: object = "r", copies: object = "s") -> Derivation:
    """Return the chance that the first two cards have the same rank.

    It is (s − 1)/(rs − 1).
    """
    return of_pack("Chance of an opening pair", _opening_pair(), ranks, copies)


@Formula
def banker_match(ranks: object = "r", copies: object = "s") -> Derivation:
    """Return the chance that the banker's card matches one of two different opening cards.

    It is 2(s − 1)/(rs − 2).
    """
    return of_pack("Chance that the banker's card matches", _banker_match(), ranks, copies)


@Formula
def pair_in_three(ranks: object = "r", copies: object = "s") -> Derivation:
    """Return the chance that some two of the first three cards have the same rank.

    It is (s − 1)(3rs − 2s − 2)/((rs − 1)(rs − 2)).
    """
    return of_pack("Chance of a pair in three cards", _pair_in_three(), ranks, copies)


@Formula
def next_card(unseen: object = "N", matches: object = "m") -> Derivation:
    """Return the chance that the next card is one of the matches.

    It is m/N. For a position in play, take the counts from the `Hand`:

    >>> from zeclib import ZIGANETTE, Hand, formulas
    >>> hand = Hand(ZIGANETTE).turn(3).turn(5).turn(10)
    >>> formulas.next_card(hand.unseen(), hand.unseen(3) + hand.unseen(5))
    6/37
    """
    total, wanted = given.cards(unseen, matches)
    return Derivation("Chance that the next card matches", _next_card(), {N: total, m: wanted})


def of_pack(subject: str, lines: list[Line], ranks: object, copies: object) -> Derivation:
    return Derivation(subject, lines, dict(zip((r, s), given.pack(ranks, copies), strict=True)))


@cache
def _opening_pair() -> list[Line]:
    counted = Over(Times(r * s, s - 1), Times(r * s, r * s - 1))
    return [
        Line(
            counted,
            "Count the deals. Any of {} cards can come first. Then {} of the other {} match it.",
            *(r * s, s - 1, r * s - 1),
        ),
        Line(factor(counted.doit()), "Cancel: it does not matter which card came first."),
    ]


@cache
def _banker_match() -> list[Line]:
    one_pile = Over(s - 1, r * s - 2)
    either = Plus(one_pile, one_pile)
    return [
        Line(
            either,
            "Of the {} cards left, {} match each pile. No card matches both, so add.",
            *(r * s - 2, s - 1),
        ),
        Line(factor(either.doit()), "Collect the two fractions."),
    ]


@cache
def _pair_in_three() -> list[Line]:
    second, third = Over(r * s - s, r * s - 1), Over(r * s - 2 * s, r * s - 2)
    complement = Minus(1, Times(second, third))
    return [
        Line(
            complement,
            "The opposite is three different ranks. For that, the second card must be one of"
            " {} out of {}, and the third one of {} out of {}.",
            *second.args,
            *third.args,
        ),
        Line(factor(complement.doit()), "Write it as one fraction, and factorise."),
    ]


@cache
def _next_card() -> list[Line]:
    each = Sum(1 / N, (i, 1, m))
    return [
        Line(each, "All {} unseen cards are equally likely. Add up the {} that match.", N, m),
        Line(each.doit(), "The terms are all the same."),
    ]
