"""What a working says in words is true, and its numbers are ones that a teacher would write."""

import random
from itertools import permutations

import pytest
from support.workings import check
from sympy import Rational, symbols

from zeclib import REDEAL, Deck, derive, exact, first_of
from zeclib.deals.knowing.assumptions import Assumptions
from zeclib.deals.knowing.faces import Faces
from zeclib.deals.labels import label_of

a, b, c, n, p, q = symbols("a b c n p q")
SUITED = Deck.french().with_suits()


def die():
    return random.randint(1, 6)


def said(law, *event, **numbers):
    check(working := law.working(*event, **numbers))
    return repr(working)


@pytest.mark.parametrize(
    ("deal", "deck", "words"),
    [
        (lambda p: sum(it.suit == "hearts" for it in p[:5]) == 2, SUITED, "5 cards are hearts"),
        (lambda p: any(it.suit == "hearts" for it in p[:5]), SUITED, "1 - C(39, 5)/C(52, 5)"),
        (lambda p: [it.suit for it in p[:5]].count("hearts") == 2, SUITED, "C(13, 2) * C(39, 3)"),
        (lambda p: (1, "spades") in p[:5], SUITED, "is the ace of spades"),
        (lambda p: p[0].rank == p[1].rank, SUITED, "matches the 1st in rank"),
        (lambda p: p[:5].count(13) == 2, Deck.french(), "exactly 2 of the first 5 cards are kings"),
        (lambda p: set(p[:2]) == {1, 13}, Deck.french(), "are (ace, king), in any order"),
        (lambda p: p[0] == 1, {1: 3, 2: 2, 5: 1}, "is rank 1"),
        (lambda p: len(set(p[:3])) == 3, {"r": 3, "b": 2, "g": 4}, "(r, b, g), in any order"),
        (lambda p: min(p[0], 10) == min(p[1], 10), Deck.french(), "one kind: 10 to 13"),
        (lambda p: min(p[0], 10) == min(p[1], 10), Deck.french(), "matches the 1st in kind"),
        (lambda p: 1 in p[:12:2], None, "the 1st, 3rd, 5th, 7th, 9th and 11th cards"),
        (lambda p: first_of(p[::-1], 1, 2) == 1, None, "in the order that first_of is given them"),
        (lambda p: first_of(p[2:], p[0], p[1]) == p[0], None, "starting at the 3rd card"),
        (lambda p: all(p[i] != i for i in range(2)), dict.fromkeys(range(4), 1), "not plain"),
    ],
)
def test_a_reason_says_just_what_happens(deal, deck, words):
    assert words in said(exact(deal, deck=deck))


@pytest.mark.parametrize(
    ("holds", "label"),
    [
        (lambda card: card.suit != "clubs", "not a club"),
        (lambda card: card.rank > 10, "rank 11 or more"),
        (lambda card: card.rank in (12, 13) and card.suit == "clubs", "a queen or a king of clubs"),
        (lambda card: card != (7, "hearts"), "not the 7 of hearts"),
        (lambda card: card.rank != 1 and card.suit != "hearts", "neither a heart nor an ace"),
        (lambda card: card in ((2, "hearts"), (3, "clubs")), ""),
    ],
)
def test_some_cards_of_a_pack_with_suits(holds, label):
    faces = Faces("pack", [*SUITED], [1] * 52, Assumptions(), (), lambda work: None)
    wanted = sum(holds(card) << at for at, card in enumerate(SUITED))
    assert label_of(faces, "card", wanted) == label


def test_a_card_is_not_called_higher_in_an_order_of_the_functions_own():
    assert "1st card is higher" not in said(exact(lambda pack: -pack[0] > -pack[1]))


def test_two_orders_of_the_ranks_are_not_taken_for_one():
    def peak(pack):
        turned = [5 - card for card in pack[:2]]
        is_peak = turned[0] > turned[1] and pack[1] > pack[2]
        return is_peak and random.randint(1, n) == random.randint(1, n)

    hands = list(permutations([1, 2, 3, 4] * 2, 3))
    chance = Rational(sum(x < y > z for x, y, z in hands), len(hands))
    assert derive(peak, dict.fromkeys([1, 2, 3, 4], 2))[True] == chance / n


def test_a_wait_from_the_foot_of_the_pack_is_not_said_to_be_from_the_top():
    assert "before the first" not in said(exact(lambda pack: pack[::-1].index(1)))


def test_it_says_when_the_next_roll_is_not_the_very_next():
    def after_a_six():
        while die() != 6:
            pass
        return die() == 1

    assert "passed over" in said(exact(after_a_six))
    assert "passed over" not in said(exact(lambda: any(die() == 6 for _ in range(30))))


def test_a_table_has_the_results_of_the_law_that_was_asked():
    squares = exact(die).map(lambda face: face * face)
    assert "The result is 36.\n      36 * 1/6" in said(squares)
    words = said(squares.given(lambda square: square > 20))
    assert words.startswith("The mean result, given the condition")
    assert "(25 * 1/6 + 36 * 1/6)/(1/3)" in words


def test_a_few_cases_are_all_named_and_many_give_way_to_a_count():
    assert "the 1st roll is 6 and the 2nd roll is 5" in said(exact(lambda: die() - die()), 1)
    law = exact(lambda: random.choices("ABC", [5, 3, 2], k=4).count("A"))
    assert law.working(2).method == "binomial"


def test_each_equation_has_its_unknown():
    def ruin():
        chips = 2
        while 0 < chips < 5:
            chips += random.choice([-1, 1])
        return chips == 5

    assert "x0 = 1/2 * x1 + 1/2 * x2" in said(exact(ruin))


@pytest.mark.parametrize(("red", "blue"), [(1, 5), (0, 4)])
def test_no_count_is_shown_below_0(red, blue):
    law = derive(lambda bag: all(it == "red" for it in bag[:4]), {"red": a, "blue": b})
    check(working := law.working(at={a: red, b: blue}), 0)
    assert [line.numbers for line in working.lines] == [None, 0]


def test_a_chance_has_no_minus_in_front():
    def crooked_if_won():
        is_crooked = random.random() < c
        return is_crooked if random.random() < (q if is_crooked else p) else REDEAL

    law = derive(crooked_if_won)
    assert law[False] == p * (1 - c) / (c * q + p - c * p)
    assert said(law).endswith("(c * q)/(c * q + (1 - c) * p)")
    best_of_3 = derive(lambda: sum(random.random() < p for _ in range(3)) >= 2)
    assert str(best_of_3[True]) == "p**2*(3 - 2*p)"


def test_a_formula_is_not_simplified_to_itself():
    assert len(derive(lambda: random.randint(1, n) == random.randint(1, n)).working().lines) == 1
