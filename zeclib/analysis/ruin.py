"""Gambler's ruin: one chip a bet, at 1 to 1, until the player reaches a goal or has nothing."""

from math import log10

from sympy import Rational

from zeclib.engine import RuleError
from zeclib.engine.errors import whole
from zeclib.laws.errors import TooBigError
from zeclib.laws.values import read_number

_MOST_DIGITS = 4000  # Python refuses to print a much longer whole number


def reach_goal(chips: int, goal: int, win: object) -> Rational:
    """Return the exact chance that a gambler's `chips` grow to `goal` before they run out.

    The gambler stakes one chip at a time at 1 to 1, and each bet wins with chance `win`, which is a
    fraction, a float or text. The chance of ruin is 1 minus the result. A goal is refused if the
    answer would pass 4,000 digits, which for an opening bet is above 3,841 chips.

    >>> from zeclib.analysis.ruin import reach_goal
    >>> reach_goal(chips=2, goal=4, win="8/19")
    64/185
    >>> round(float(reach_goal(20, 40, "18/38")), 3)
    0.108
    """
    return _reach_goal(*_read(chips, goal, win))


def mean_bets(chips: int, goal: int, win: object) -> Rational:
    """Return the exact mean number of bets until the goal is reached or the chips run out.

    It has the arguments and the limit of `reach_goal`.

    >>> from zeclib.analysis.ruin import mean_bets
    >>> mean_bets(5, 10, "1/2")
    25
    """
    chips, goal, chance = _read(chips, goal, win)
    gain_a_bet = 2 * chance - 1
    if not gain_a_bet:
        return Rational(chips * (goal - chips))
    # The mean gain in all is the mean number of bets times the mean gain of one.
    return (goal * _reach_goal(chips, goal, chance) - chips) / gain_a_bet


def _reach_goal(chips: int, goal: int, win: Rational) -> Rational:
    if win == 0:
        return Rational(int(chips == goal))
    ratio = (1 - win) / win
    return Rational(chips, goal) if ratio == 1 else (ratio**chips - 1) / (ratio**goal - 1)


def _read(chips: int, goal: int, win: object) -> tuple[int, int, Rational]:
    goal = whole(goal, "The goal", 1)
    chips = whole(chips, "The number of chips", 0, goal)
    chance = read_number(win, "The chance of winning a bet")
    if not 0 <= chance <= 1:
        raise RuleError(f"The chance of winning a bet must be from 0 to 1, not {chance}.")
    digits_a_chip = log10(max(chance.numerator, chance.denominator - chance.numerator))
    if digits_a_chip and goal > (most := int(_MOST_DIGITS / digits_a_chip)):
        raise TooBigError(
            f"With that chance the goal can be at most {most:,} chips, as the exact answer would "
            f"have over {_MOST_DIGITS:,} digits. Choose a smaller goal, or a simpler fraction."
        )
    return chips, goal, Rational(chance.numerator, chance.denominator)
