"""The game's probabilities, derived by sympy in numbers or in symbols.

Give a formula whole numbers to get an exact number, or sympy symbols to get an expression. A name
such as `"n"` stands for a plain symbol, so an argument that is left out stays as a letter. A symbol
may carry any assumptions that a count could meet.

>>> from sympy import symbols
>>> from zeclib import formulas
>>> formulas.race(mine=2, bankers=3), formulas.race()
(3/5, b/(a + b))
>>> s = symbols("s")
>>> formulas.race(mine=s - 2, bankers=s - 1)
(s - 1)/(2*s - 3)

Every formula has a `derivation`, which takes the same arguments and returns the steps as a
`Derivation`.

The pack has r `ranks` with s `copies` of each. Of the N `unseen` cards, m are `matches`. C(n, k) is
a binomial coefficient. A position that cannot happen raises a `RuleError`, and so do more than
10,000 cards.

>>> formulas.next_card(unseen=3, matches=4)
Traceback (most recent call last):
zeclib.engine.errors.RuleError: There cannot be 4 matching cards among 3 unseen cards.
"""

from zeclib.formulas.betting import bets_won, expected_value, fair_payout, opening_bet
from zeclib.formulas.deal import banker_match, next_card, opening_pair, pair_in_three
from zeclib.formulas.races import race
from zeclib.formulas.waiting import first_match, match_within, wait_mean, wait_variance
from zeclib.formulas.working import Derivation

__all__ = [
    "Derivation",
    "banker_match",
    "bets_won",
    "expected_value",
    "fair_payout",
    "first_match",
    "match_within",
    "next_card",
    "opening_bet",
    "opening_pair",
    "pair_in_three",
    "race",
    "wait_mean",
    "wait_variance",
]
