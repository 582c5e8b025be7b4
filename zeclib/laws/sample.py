"""The results of many hands, in the order in which they came."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from fractions import Fraction
from functools import cached_property
from itertools import chain, islice
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from zeclib.engine import RuleError
from zeclib.laws import joint, two_way
from zeclib.laws.errors import TooBigError
from zeclib.laws.floats import Spread, as_float, root, rough_mean, written_mean
from zeclib.laws.joint import Name
from zeclib.laws.tables import MOST_ROWS, Listing, heading, row_groups
from zeclib.laws.values import (
    Value,
    all_numbers,
    in_order,
    read_event,
    read_value,
    require_numbers,
)
from zeclib.text.numbers import decimal
from zeclib.text.wording import counted

MOST_RESULTS = 20_000_000
_COUNTED_AT_ONCE = 2**16  # numpy widens what it counts to 8 bytes each


class _Counts(dict[Value, int]):
    """Looked up like a Distribution: alike by any kind of number, and 0 for a value not seen."""

    def __missing__(self, value: object) -> int:
        return super().get(read_value(value), 0)

    def __contains__(self, value: object) -> bool:
        return self[value] > 0

    def get(self, value: object, default: Any = None) -> Any:
        return self[value] or default


class Sample:
    """Results in the order in which they came, from `simulate` or from a list of your own.

    It can be measured with `len`, indexed, sliced and looped over like a list, and numpy sees it as
    floats. It displays as a table of counts.

    - `results` are from 1 to 20 million values, of the kinds that a `Distribution` can have.
    - `name` heads the table. If the results are tuples, it may be a tuple that names their parts.

    Its `source` is "Simulated" if it came from `simulate`, and otherwise "Seen". Where a method
    takes an `event`, that is a test such as `lambda net: net > 0`, a set of values, or one value.

    >>> from zeclib import Sample
    >>> nets = Sample([2, 0, -2, 2])
    >>> nets.mean, nets.counts[2], nets.share(lambda net: net >= 0)
    (0.5, 2, 0.75)
    """

    def __init__(self, results: Iterable[object], name: Name = "value") -> None:
        if isinstance(results, str | bytes | Mapping | Set) or not isinstance(results, Iterable):
            raise RuleError(
                "Give the results as a list with one entry for each hand, such as [2, 0, -2, 2], "
                f"not {results!r:.40}."
            )
        if getattr(results, "dtype", None) in (np.float16, np.float32):
            results = np.asarray(results)  # pandas would widen each, and hide how rough it is
        codes = _Codes()
        order = np.fromiter(map(codes.of, islice(results, MOST_RESULTS + 1)), np.uint32)
        if len(order) > MOST_RESULTS:
            raise TooBigError(f"A Sample holds at most {MOST_RESULTS:,} results. Use fewer.")
        self._hold(list(codes.by_value), order, name, "Seen")

    @classmethod
    def _from_codes(
        cls, outcomes: Sequence[Value], order: NDArray[Any], name: Name, source: str
    ) -> Self:
        sample = cls.__new__(cls)
        sample._hold(outcomes, order, name, source)
        return sample

    def _hold(
        self, outcomes: Sequence[Value], order: NDArray[Any], name: Name, source: str
    ) -> None:
        """Each result is kept as its place among the outcomes: a byte or two, and still exact."""
        if not len(order):
            raise RuleError("There are no results. A Sample needs at least one.")
        self._outcomes, self._order = outcomes, order
        self.name, self._names = joint.read_name(name, outcomes)
        self.source = source

    def __len__(self) -> int:
        return len(self._order)

    def __iter__(self) -> Iterator[Value]:
        return map(self._outcomes.__getitem__, self._order)

    def __getitem__(self, at: int | slice) -> Any:
        if isinstance(at, slice):
            name = self._names or self.name
            return self._from_codes(self._outcomes, self._order[at], name, self.source)
        return self._outcomes[self._order[at]]

    def __eq__(self, other: object) -> bool:
        return self.values == other.values if isinstance(other, Sample) else NotImplemented

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        outcomes = self._outcomes
        require_numbers(chain(*outcomes) if joint.width(outcomes) else outcomes, "An array")
        return np.array(outcomes, float if dtype is None else dtype).take(self._order, axis=0)

    @cached_property
    def values(self) -> tuple[Value, ...]:
        """A tuple of every result, exactly and in order."""
        return tuple(self)

    @cached_property
    def counts(self) -> Mapping[Value, int]:
        """A mapping from each value to how often it came up, which is 0 for one that never did."""
        times = np.zeros(len(self._outcomes), np.int64)
        for start in range(0, len(self), _COUNTED_AT_ONCE):
            some = self._order[start : start + _COUNTED_AT_ONCE].astype(np.intp)
            times += np.bincount(some, minlength=len(times))
        seen = {value: n for value, n in zip(self._outcomes, times.tolist(), strict=True) if n}
        return _Counts((value, seen[value]) for value in in_order(seen))

    @property
    def mean(self) -> float:
        """The mean of the results, as a float. For `True` and `False` it is the share of `True`."""
        require_numbers(self.counts, "A mean")
        return as_float(rough_mean(self.counts), "The mean")

    @property
    def variance(self) -> float:
        """The estimate of the true variance, which divides by n − 1. It needs two results."""
        return as_float(self._variance(), "The variance")

    @property
    def standard_deviation(self) -> float:
        """The square root of that estimate of the variance."""
        return as_float(root(self._variance()), "The standard deviation")

    def _variance(self) -> Fraction:
        if len(self) < 2:
            raise RuleError("One result has no spread. A variance needs at least two.")
        require_numbers(self.counts, "A variance")
        return Spread(self.counts).squares / (len(self) - 1)

    def count(self, event: object) -> int:
        """Return the number of results in which an event happened."""
        happens = read_event(event, self.counts)
        return sum(times for value, times in self.counts.items() if happens(value))

    def share(self, event: object) -> float:
        """Return the share of the results in which an event happened: its relative frequency."""
        return self.count(event) / len(self)

    def marginal(self, *parts: str | int) -> Self:
        """Return a sample of one part of each tuple, or of several parts, in the same order.

        A part goes by its name, or by its place from 0.
        """
        return self._map(*joint.pick(self._names, self._outcomes, parts))

    def _map(self, function: Callable[[Value], Value], name: Name) -> Self:
        codes: dict[Value, int] = {}
        recoded = np.array([codes.setdefault(function(v), len(codes)) for v in self._outcomes])
        order = recoded.astype(np.min_scalar_type(recoded.max()))[self._order]
        return self._from_codes(list(codes), order, name, self.source)

    @property
    def covariance(self) -> float:
        """The estimate of the covariance of the two parts of a pair, which divides by n − 1."""
        joint.require_pairs_of_numbers(self.counts)
        if len(self) < 2:
            raise RuleError("One result has no spread. A covariance needs at least two.")
        first, second = (Spread(self.marginal(place).counts) for place in (0, 1))
        return as_float(first.products(second, self.counts) / (len(self) - 1), "The covariance")

    def two_way(self) -> Listing:
        """Return a table of the counts of pairs, laid out as a `Distribution` lays out its own."""
        return two_way.of_counts(self._names, self.counts, self.source)

    def columns(self) -> dict[str, NDArray[Any]]:
        """Return a dictionary of columns for `pandas.DataFrame`, with a row for each result.

        There is a column for each part, and fractions become floats.
        """
        return {
            name: np.array(column, None if len(set(map(type, column))) == 1 else object)[
                self._order
            ]
            for name, column in joint.columns(self._names, self.name, self._outcomes).items()
        }

    def __repr__(self) -> str:
        return self._table().text()

    def _repr_html_(self) -> str:
        return str(self._table().html())

    def _table(self) -> Listing:
        if len(self.counts) > MOST_ROWS and joint.width(self.counts) == 2:
            return self.two_way()
        groups = row_groups(self.counts)
        times = [(label, sum(map(self.counts.__getitem__, values))) for label, values in groups]
        rows = [(label, f"{n:,}", decimal(Fraction(n, len(self)))) for label, n in times]
        note = f"{self.source}: {counted(len(self), 'result')}."
        if all_numbers(self.counts):
            note += f" Mean {written_mean(self.counts)}."
        most = max(n for _, n in times)
        headings = (heading(self.name), "Count", "Share")
        return Listing("", headings, rows, note, [n / most for _, n in times])


class _Codes:
    """Numbers the different values of a list, reading each way of writing one only once."""

    def __init__(self) -> None:
        self.by_value: dict[Value, int] = {}
        self.by_result: dict[object, int] = {}

    def of(self, result: object) -> int:
        try:
            return self.by_result[result]
        except (KeyError, TypeError):
            pass
        code = self.by_value.setdefault(read_value(result), len(self.by_value))
        return self.by_result.setdefault(result, code)
