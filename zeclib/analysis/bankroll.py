"""The chips needed to last through many hands, and not only to be solvent after the last."""

from fractions import Fraction
from math import gcd, lcm

import numpy as np

from zeclib.engine import RuleError
from zeclib.engine.errors import whole
from zeclib.laws.distribution import Distribution
from zeclib.laws.errors import TooBigError
from zeclib.laws.values import require_numbers

_MOST_STEPS = 200_000
_MOST_WORK = 6 * 10**9  # products of two machine words: several seconds


def deepest_debt(law: Distribution, hands: int) -> Distribution:
    """Return the `Distribution` of how far below 0 a running total of gains ever falls.

    `law` is the distribution of the gain in one hand, and `hands` is the number of independent
    hands. The debt is 0 if the total is never negative.

    A bankroll lasts if it is at least as big as the debt. So `cdf(chips)` is the chance of lasting,
    and `quantile(0.95)` is the least bankroll that lasts with that chance. Holding exactly 0 counts
    as lasting, and every bet is taken, even one that the banker might not be able to pay.

    >>> from zeclib import ZIGANETTE, exact
    >>> from zeclib.analysis.bankroll import deepest_debt
    >>> hand = exact(ZIGANETTE, "every_pile")
    >>> deepest_debt(hand, hands=10).quantile(0.95)  # lasts through 95% of evenings
    23
    >>> -hand.sum_of(10).quantile(0.05)  # covers only the end of 95% of them
    Fraction(43, 2)

    The time grows at least as the square of the hands. More than several seconds' work is refused,
    which for this law is more than 85 hands.
    """
    if not isinstance(law, Distribution):
        raise RuleError(
            "Give the gain in one hand as a Distribution, such as "
            f'Distribution({{1: "11/19", -1: "8/19"}}), not {law!r:.40}.'
        )
    require_numbers(law, "A debt")
    hands = whole(hands, "The number of hands", 0)
    if not hands or min(law) >= 0:
        return Distribution({0: 1}, "deepest debt")

    unit = Fraction(gcd(*(x.numerator for x in law)), lcm(*(x.denominator for x in law)))
    worst, best = -min(law) // unit, max(0, max(law) // unit)
    _check_size(hands, worst, best, law._total.bit_length())
    losses = np.zeros(best + worst + 1, object)  # Python's whole numbers, which never overflow
    for gain, weight in law._weights.items():
        losses[best - gain // unit] = weight

    # Put one more hand in front. The deepest debt becomes its loss plus the deepest debt of the
    # rest, or 0 if that is negative.
    debts = np.ones(1, object)
    for _ in range(hands):
        sums = np.convolve(debts, losses)
        sums[best] = sum(sums[: best + 1])
        debts = sums[best:]
    return Distribution({at * unit: weight for at, weight in enumerate(debts)}, "deepest debt")


def _check_size(hands: int, worst: int, best: int, bits: int) -> None:
    products = hands * (hands * worst // 2 + 1) * (best + worst + 1)
    work = products * (100 + (hands * bits // 60 + 1) * (bits // 30 + 2))
    if hands * worst + best > _MOST_STEPS or work > _MOST_WORK:
        raise TooBigError(
            "That is too much to work out exactly. Try fewer hands, or simulate the hands and take "
            "the lowest running total."
        )
