"""Inclusion and exclusion, and reflection, against plain counts of every order."""

from collections import Counter
from itertools import accumulate, combinations, permutations, product
from random import randint

import pytest
from support.workings import check
from sympy import Rational

from zeclib import Deck, exact
from zeclib.working.terms import as_typed, pieces

INCLUSION = "inclusion and exclusion"


def share(happens, orders):
    counted = Counter(map(happens, orders))
    return Rational(counted[True], counted.total())


def a_match(cards):
    return any(card == call for call, card in enumerate(cards[:13], start=1))


def lead_of(least, first="A"):
    def holds(papers):
        lead = 0
        for vote in papers:
            lead += 1 if vote == first else -1
            if lead < least:
                return False
        return True

    return holds


def counts_of(more, fewer):
    places = range(more + fewer)
    return (["AB"[at in theirs] for at in places] for theirs in combinations(places, fewer))


@pytest.mark.parametrize(("ranks", "copies"), [(4, 1), (7, 1), (4, 2), (5, 2)])
@pytest.mark.parametrize("outcome", [True, False])
def test_matches(ranks, copies, outcome):
    pack = Counter([*range(1, ranks + 1)] * copies)
    orders = permutations(pack.elements(), ranks)
    working = exact(a_match, deck=pack).working(outcome)
    check(working, share(lambda cards: a_match(cards) is outcome, orders))
    assert working.method == INCLUSION


@pytest.mark.parametrize(
    ("cards", "typed"),
    [(4, "1/1! - 1/2! + 1/3! - 1/4!"), (13, "- ... + 1/13!"), (12, "- ... - 1/12!")],
)
def test_the_signs_that_are_shown_take_turns(cards, typed):
    term = exact(a_match, deck=Counter(range(1, cards + 1))).working().lines[0].numbers
    assert as_typed(term).endswith(typed)
    assert [each[3] for each in pieces(term)[1:]] == [c for c in as_typed(term) if c in "+-"]


def test_every_coupon():
    law = exact(lambda: len({randint(1, 3) for _ in range(9)}) == 3)
    check(law.working(), share(lambda it: len(set(it)) == 3, product(range(3), repeat=9)))
    assert as_typed(law.working().lines[0].numbers) == "1 - 3 * (2/3)^9 + 3 * (1/3)^9"
    assert as_typed(law.working(False).lines[0].numbers) == "3 * (2/3)^9 - 3 * (1/3)^9"


def test_a_void_in_a_bridge_hand():
    law = exact(lambda p: len({it.suit for it in p[:13]}) < 4, deck=Deck.french().with_suits())
    check(working := law.working(), Rational(32_427_298_180, 635_013_559_600))
    assert working.method == INCLUSION and "none of the 4 suits is missing" in repr(working)


@pytest.mark.parametrize(("more", "fewer", "least"), [(9, 6, 1), (9, 6, 0), (7, 7, 0)])
@pytest.mark.parametrize("names", ["AB", "BA"])
def test_the_ballot(more, fewer, least, names):
    votes = dict(sorted(zip(names, (more, fewer), strict=True)))
    working = exact(lead_of(least, names[0]), deck=votes).working()
    check(working, share(lead_of(least), counts_of(more, fewer)))
    assert working.method == "reflection" and f"just when “{names[0]}” is" in repr(working)


def test_another_event_with_the_ballots_chance_is_not_called_the_ballot():
    def ends_at_its_best(papers):  # the ballot, read from the last paper
        *earlier, last = accumulate((1 if vote == "A" else -1 for vote in papers), initial=0)
        return last > max(earlier)

    check(working := exact(ends_at_its_best, deck={"A": 6, "B": 4}).working(), Rational(1, 5))
    assert working.method != "reflection"


def test_cards_that_want_one_rank_are_not_taken_for_matches():
    assert exact(lambda p: p[0] == 1 or p[1] == 1 or p[2] == 2).working().method != INCLUSION
