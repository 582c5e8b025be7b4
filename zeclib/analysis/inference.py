"""One-sided binomial tests and Bayes' rule, for asking whether a bet has won too seldom.

A bet has had `wins` wins in `hands` hands. `honest` and `crooked` are its chance of winning against
each kind of banker. A `Game` or a `Table` with `rigged=s` makes the first bet lose at once in a
share s of the hands, so there the crooked chance is (1 − s) times the honest one.

A chance is a fraction, a float or text such as `"8/19"`, and must be more than 0 and less than 1.
Every probability that is returned is an exact sympy `Rational`.

>>> from zeclib.analysis import inference
>>> round(float(inference.p_value(33, 100, "8/19")), 3)
0.039
>>> inference.hands_needed("8/19", "6/19")
130
>>> inference.posterior("1/2", inference.likelihood_ratio(1, 2, "8/19", "6/19"))
39/83

There may be up to 50,000 hands for a chance in nineteenths, and fewer for a longer denominator.
Past that, a `RuleError` gives the limit. Take `float` of an answer for many hands, because Python
will not print a number of over 4,300 digits. For a two-sided test in floats, of up to 1,000 million
trials, use `compare`.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import accumulate, islice, takewhile
from math import lcm

from sympy import Rational

from zeclib.engine import RuleError
from zeclib.engine.errors import whole
from zeclib.laws.distribution import Distribution
from zeclib.laws.errors import TooBigError
from zeclib.laws.values import read_number

MOST_BITS = 250_000  # in a fraction: 50,000 hands at a chance of 8/19
MOST_LOOKS = 1_000  # hands, where every number of hands up to it must be worked out

_LEVEL = Fraction(1, 20)


def p_value(wins: int, hands: int, honest: object) -> Rational:
    """Return the chance of so few wins, or fewer, against an honest banker."""
    chance = _chance(honest, "The honest chance")
    hands = _hands(hands, chance)
    return _at_most(whole(wins, "The number of wins", 0, hands), hands, chance)


def critical_wins(hands: int, honest: object, level: object = _LEVEL) -> int:
    """Return the most wins whose p-value is at most `level`, or −1 if there is no such number."""
    chance, level = _chance(honest, "The honest chance"), _chance(level, "The level")
    hands = _hands(hands, chance)
    rare = level.numerator * chance.denominator**hands // level.denominator
    tails = accumulate(_weights(hands, chance))
    return sum(1 for _ in takewhile(lambda tail: tail <= rare, tails)) - 1


def power(hands: int, honest: object, crooked: object, level: object = _LEVEL) -> Rational:
    """Return the chance that the test at that `level` accuses a crooked banker."""
    chance = _chance(crooked, "The crooked chance")
    return _at_most(critical_wins(hands, honest, level), _hands(hands, chance), chance)


def hands_needed(
    honest: object, crooked: object, level: object = _LEVEL, wanted: object = Fraction(4, 5)
) -> int:
    """Return the fewest hands for which the test at that `level` has the `wanted` power.

    Wins are whole numbers, so a few more hands can have slightly less power. The crooked chance
    must be the lower one, and the search is refused if it passes 1,000 hands.
    """
    if _chance(crooked, "The crooked chance") >= _chance(honest, "The honest chance"):
        raise RuleError("The test looks for too few wins: the crooked chance must be the lower.")
    enough, last_line = Rational(_chance(wanted, "The power wanted")), -1
    for hands in range(1, MOST_LOOKS + 1):
        line = critical_wins(hands, honest, level)
        # While the line stands still, another hand can only lower the power.
        if line > last_line and power(hands, honest, crooked, level) >= enough:
            return hands
        last_line = line
    raise TooBigError(
        f"That takes more than {MOST_LOOKS:,} hands. Use power to try larger numbers."
    )


def ever_accused(
    accuse: Callable[[int, int], object], hands: int, chance: object
) -> list[Rational]:
    """Return the chances that an auditor who tests after every hand has ever accused the banker.

    `accuse(wins, hands)` is the auditor's rule. Whenever it holds, it must hold for fewer wins too.
    Each hand is won with that `chance`. The result is a list, whose item n is the chance of an
    accusation within n hands, from 0 up to `hands`. There may be at most 1,000 hands.
    """
    win = _chance(chance, "The chance of a win")
    hands = _hands(whole(hands, "The number of hands", 0, MOST_LOOKS), win)
    won, lost = win.numerator, win.denominator - win.numerator
    fewest, weights = 0, [1]  # of runs not yet accused, by their wins from the fewest up
    chances = [Rational(0)]
    for played in range(1, hands + 1):
        weights = [a * won + b * lost for a, b in zip([0, *weights], [*weights, 0], strict=True)]
        while weights and accuse(fewest, played):
            fewest, weights = fewest + 1, weights[1:]
        weights = weights if any(weights) else []
        chances.append(1 - Rational(sum(weights), win.denominator**played))
    return chances


def likelihood_ratio(wins: int, hands: int, honest: object, crooked: object) -> Rational:
    """Return the chance of these results with a crooked banker, over that with an honest one."""
    fair, rigged = _chance(honest, "The honest chance"), _chance(crooked, "The crooked chance")
    hands = _hands(_hands(hands, fair), rigged)
    wins = whole(wins, "The number of wins", 0, hands)
    return Rational((rigged / fair) ** wins * ((1 - rigged) / (1 - fair)) ** (hands - wins))


def posterior(prior: object, ratio: object) -> Rational:
    """Return the chance of a hypothesis after some evidence, by Bayes' rule.

    `prior` is its chance before, and `ratio` is the likelihood ratio in its favour.
    """
    before, factor = _chance(prior, "The prior"), read_number(ratio, "The likelihood ratio")
    if factor < 0:
        raise RuleError(f"The likelihood ratio must be 0 or more, not {ratio!r:.40}.")
    return Rational(before * factor / (before * factor + 1 - before))


def rate_posterior(wins: int, hands: int, honest: object, prior: Distribution) -> Distribution:
    """Return the `Distribution` of the share of hands that a banker rigs, given the results.

    `prior` is the distribution of that share beforehand, with values from 0 to 1. The bet loses in
    a rigged hand, and otherwise has its `honest` chance.
    """
    fair = _chance(honest, "The honest chance")
    if not isinstance(prior, Distribution):
        raise RuleError(
            "The prior must be a Distribution of rates, such as "
            f'Distribution({{0: "1/2", "1/4": "1/2"}}), not {prior!r:.40}.'
        )
    rates = [Fraction(read_number(rate, "A rate of cheating")) for rate in prior]
    if not 0 <= min(rates) <= max(rates) <= 1:
        raise RuleError("Every rate of cheating must be from 0 to 1.")
    chances = {rate: (1 - rate) * fair for rate in rates}
    ways = lcm(*(chance.denominator for chance in chances.values()))
    hands = _hands(hands, Fraction(1, ways))
    wins, weights = whole(wins, "The number of wins", 0, hands), {}
    whole_prior = lcm(*(prior[rate].denominator for rate in rates))
    for rate, chance in chances.items():  # in whole numbers, as long fractions are slow to cancel
        won = int(chance * ways)
        weights[rate] = int(prior[rate] * whole_prior) * won**wins * (ways - won) ** (hands - wins)
    if not any(weights.values()):
        raise RuleError("No bet can win against a banker who rigs every hand.")
    return Distribution(weights, "rate")


def _at_most(wins: int, hands: int, chance: Fraction) -> Rational:
    return Rational(sum(islice(_weights(hands, chance), wins + 1)), chance.denominator**hands)


def _weights(hands: int, chance: Fraction) -> Iterator[int]:
    """The binomial chances of 0, 1, 2, ... wins, each times the denominator to the `hands`."""
    won, lost = chance.numerator, chance.denominator - chance.numerator
    weight = lost**hands
    for wins in range(hands + 1):
        yield weight
        weight = weight * ((hands - wins) * won) // ((wins + 1) * lost)


def _chance(given: object, what: str) -> Fraction:
    chance = Fraction(read_number(given, what))
    if not 0 < chance < 1:
        raise RuleError(f"{what} must be more than 0 and less than 1, not {given!r:.40}.")
    return chance


def _hands(given: int, chance: Fraction) -> int:
    hands = whole(given, "The number of hands", 0)
    if hands > (most := MOST_BITS // chance.denominator.bit_length()):
        raise TooBigError(
            f"With this chance, exact fractions serve for at most {most:,} hands. "
            "For more, use compare(chance, wins=..., trials=...)."
        )
    return hands
