"""Exact probability distributions."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from math import gcd, lcm, prod
from typing import Any

from sympy import Rational

from zeclib.engine import Chips, RuleError
from zeclib.engine.errors import whole
from zeclib.laws import joint, sums, two_way
from zeclib.laws.floats import as_float, root
from zeclib.laws.joint import Name
from zeclib.laws.tables import MOST_ROWS, Listing, heading, row_groups
from zeclib.laws.values import (
    Value,
    all_numbers,
    in_order,
    read_event,
    read_number,
    read_value,
    require_numbers,
)
from zeclib.text.numbers import both_ways, compact_both_ways, decimal, is_short


class Distribution(Mapping[Value, Rational]):
    """An exact probability distribution, or *law*.

    It maps each possible value to its probability as a sympy `Rational`, and any other value to 0.
    It cannot be changed. It displays as a table, in which more than 40 values are grouped.

    - `chances` maps values to probabilities that add up to exactly 1, or to whole numbers of
      equally likely ways. A value is a number, `True` or `False`, a word, or a tuple of those. A
      number may be text such as `"8/19"`, and a float is read as docs/analysis.md#floats describes.
    - `name` heads the table.

    Where a method takes an `event`, that is a test such as `lambda net: net > 0`, a set of values,
    or one value.

    >>> from zeclib import Distribution
    >>> bet = Distribution({1: "8/19", -1: "11/19"})
    >>> bet == Distribution({1: 8, -1: 11}), bet[1], bet[5], bet.mean
    (True, 8/19, 0, -3/19)
    >>> round(float(bet.sum_of(10).probability(lambda total: total > 0)), 3)
    0.204

    If the values are tuples, it is a **joint law**. A part of the tuple goes by its place from 0,
    or by its name. `exact` names each part after its fact or function. To name your own, give a
    tuple as the `name`.

    >>> from zeclib import ZECCHINETTA, exact
    >>> joint = exact(ZECCHINETTA, "opening_cards", of=("bets_won", "swept"))
    >>> joint[0, True], joint.marginal("bets_won").mean, joint.covariance
    (3/19, 16/19, -48/361)
    >>> joint.two_way()
    Probability: bets won down the side, swept across
    Bets won  False  True  Total
           0  16/57  3/19  25/57
           1  16/57     0  16/57
           2  16/57     0  16/57
       Total  16/19  3/19      1
    """

    source = ""  # sentences that say what `exact` was asked, which are shown under the table

    def __init__(self, chances: Mapping[Any, object], name: Name = "value") -> None:
        if not isinstance(chances, Mapping):
            raise RuleError(
                "A Distribution is made from each value and its probability, such as "
                f'{{1: "8/19", -1: "11/19"}}, not from {chances!r:.40}.'
            )
        self._weights = _whole_weights(chances)
        self.name, self._names = joint.read_name(name, self._weights)
        self._total = sum(self._weights.values())

    def __getitem__(self, value: object) -> Rational:
        return Rational(self._weights.get(read_value(value), 0), self._total)

    def __contains__(self, value: object) -> bool:
        return read_value(value) in self._weights

    def __iter__(self) -> Iterator[Value]:
        return iter(self._weights)

    def __len__(self) -> int:
        return len(self._weights)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Mapping):
            return NotImplemented
        if isinstance(other, Distribution):
            return self._weights == other._weights
        try:
            chances = {read_value(value): read_value(chance) for value, chance in other.items()}
        except RuleError:
            return False
        return chances == {value: self._chance([value]) for value in [*self, *chances]}

    def get(self, value: object, default: Any = None) -> Any:
        return self[value] or default

    # Numbers that sum it up

    @cached_property
    def mean(self) -> Rational:
        """The exact mean, or expected value."""
        return self._moment(1, "A mean")

    @cached_property
    def variance(self) -> Rational:
        """The exact variance, which is the mean of the squared distance from the mean."""
        return self._moment(2, "A variance") - self.mean**2

    @property
    def standard_deviation(self) -> float:
        """The square root of the variance, as a float."""
        return as_float(root(read_value(self.variance)), "The standard deviation")

    def probability(self, event: object) -> Rational:
        """Return the exact chance of an event."""
        happens = read_event(event, self)
        return Rational(sum(w for value, w in self._weights.items() if happens(value)), self._total)

    def cdf(self, value: object) -> Rational:
        """Return the exact chance of that value or less."""
        require_numbers(self, "cdf")
        most = read_number(value, "The value")
        return self.probability(lambda other: other <= most)

    def quantile(self, probability: object) -> Value:
        """Return the least value whose `cdf` reaches that probability."""
        require_numbers(self, "A quantile")
        share = read_number(probability, "A probability")
        if not 0 <= share <= 1:
            raise RuleError(f"A probability must be from 0 to 1, not {probability}.")
        needed, running = share * self._total, accumulate(self._weights.values())
        return next(value for value, upto in zip(self, running, strict=True) if upto >= needed)

    # New distributions from this one

    def given(self, event: object) -> "Distribution":
        """Return the law once the event is known to have happened. It must be able to happen."""
        happens = read_event(event, self)
        weights = {value: weight for value, weight in self._weights.items() if happens(value)}
        if not weights:
            raise RuleError("That event cannot happen, so nothing has a probability given it.")
        return self._like(weights, self._names or self.name)

    def map(self, function: Callable[[Value], object], name: Name = "value") -> "Distribution":
        """Return the law of `function(value)`, with `name` to head its table."""
        if not callable(function):
            raise RuleError(f"map needs a function such as lambda net: -net, not {function!r:.40}.")
        weights: dict[Value, int] = defaultdict(int)
        for value, weight in self._weights.items():
            weights[read_value(function(value))] += weight
        return self._like(weights, name)

    def _like(self, weights: Mapping[Value, int], name: Name) -> "Distribution":
        law = Distribution(weights, name)
        law.source = self.source
        return law

    def plus(self, other: "Distribution") -> "Distribution":
        """Return the law of this value plus an independent one from the law `other`.

        A sum is refused if it would have more than 200,000 values, fill more than 100 MB, or take
        more than a few seconds.
        """
        if not isinstance(other, Distribution):
            raise RuleError(
                f"plus adds another Distribution, not {other!r:.40}. To add a number, use map."
            )
        require_numbers([*self, *other], "A sum")
        return Distribution(sums.add(self._weights, other._weights), "total")

    def sum_of(self, copies: int) -> "Distribution":
        """Return the law of the total of that many independent copies, within the limits of `plus`.

        A sum of hundreds of hands can give fractions longer than the 4,300 digits that Python will
        print. Show those with `float`.
        """
        require_numbers(self, "A sum")
        copies = whole(copies, "The number of copies", 0)
        return Distribution(sums.add_copies(self._weights, copies), f"total of {copies:,}")

    # Joint laws, whose values are tuples

    def marginal(self, *parts: str | int) -> "Distribution":
        """Return the law of one part of a joint law, or the joint law of several parts."""
        return self.map(*joint.pick(self._names, self, parts))

    @property
    def covariance(self) -> Rational:
        """The exact covariance of the two parts, where each value is a pair."""
        joint.require_pairs_of_numbers(self)
        return self.map(prod).mean - self.marginal(0).mean * self.marginal(1).mean

    def two_way(self) -> Listing:
        """Return a table of a law of pairs, with totals.

        The first part goes down the side and the second goes across. Past 24 rows or 12 columns the
        values are grouped. The table displays itself, and has `html()`. A law of more than 40 pairs
        displays as this table.
        """
        return two_way.of_chances(self._names, self._weights)

    def columns(self) -> dict[str, list[Any]]:
        """Return a dictionary of columns for `pandas.DataFrame`, with a row for each value.

        There is a column for each part, and one for the `probability`. Fractions become floats.
        zeclib does not install pandas.
        """
        columns = joint.columns(self._names, self.name, list(self))
        return columns | {joint.unused("probability", columns): list(self._floats().values())}

    # Display

    def __repr__(self) -> str:
        return self._table().text()

    def _repr_html_(self) -> str:
        return str(self._table().html())

    def _table(self) -> Listing:
        is_two_way = len(self) > MOST_ROWS and joint.width(self) == 2
        table = self.two_way() if is_two_way else self._by_value()
        return table._replace(note=f"{table.note}\n{self.source}".strip())

    def _by_value(self) -> Listing:
        groups = row_groups(self._weights)
        chances = [self._chance(values) for _, values in groups]
        fit = all(is_short(chance, 10**24) for chance in chances)
        columns = {"Probability": list(map(str, chances))} if fit else {}
        notes = []
        if all_numbers(self):
            for name, number in (("Mean", self.mean), ("Variance", self.variance)):
                notes.append(f"{name} {compact_both_ways(read_value(number))}.")
        if len(groups) < len(self):
            notes.append(f"The {len(self):,} values are grouped to fit.")
        if not columns:
            notes.append("The exact fractions are too long to print.")
        columns["Decimal" if columns else "Probability"] = list(map(decimal, chances))
        rows = zip((label for label, _ in groups), *columns.values(), strict=True)
        bars = [float(chance) / float(max(chances)) for chance in chances]
        return Listing("", [heading(self.name), *columns], list(rows), " ".join(notes), bars)

    def _chance(self, values: Iterable[Value]) -> Fraction:
        return Fraction(sum(self._weights.get(value, 0) for value in values), self._total)

    def _floats(self) -> dict[Value, float]:
        return {value: weight / self._total for value, weight in self._weights.items()}

    def _moment(self, power: int, what: str) -> Rational:
        require_numbers(self, what)
        scale = lcm(*(value.denominator for value in self))
        total = sum(int(value * scale) ** power * w for value, w in self._weights.items())
        return Rational(total, self._total * scale**power)


def _whole_weights(chances: Mapping[Any, object]) -> dict[Value, int]:
    """The smallest whole numbers in proportion to the chances, in order of value."""
    shares: dict[Value, Chips] = defaultdict(int)
    for value, chance in chances.items():
        share = read_number(chance, "A probability")
        if share < 0:
            raise RuleError(f"A probability cannot be negative, but {value} has {chance}.")
        if share:
            shares[read_value(value)] += share
    if not shares:
        raise RuleError("A Distribution needs at least one value with a probability above 0.")
    scale = lcm(*(share.denominator for share in shares.values()))
    weights = {value: int(shares[value] * scale) for value in in_order(shares)}
    if scale > 1 and (total := Fraction(sum(weights.values()), scale)) != 1:
        raise RuleError(
            f"Probabilities must add up to exactly 1, and these add up to "
            f'{both_ways(total)}. Write them as fractions, such as "1/3", or give whole '
            "numbers of equally likely ways."
        )
    *others, last = weights.values()
    common = gcd(last, *others)  # the two ends of a sum share no factor, which settles it at once
    return {value: weight // common for value, weight in weights.items()} if common > 1 else weights
