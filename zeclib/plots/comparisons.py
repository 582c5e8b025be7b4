"""Exact beside simulated: a whole distribution, or one estimate."""

from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import pairwise
from typing import Any

from zeclib.engine.errors import Refusal
from zeclib.laws.floats import meant_by
from zeclib.plots import data
from zeclib.plots.data import Number, number
from zeclib.plots.picture import Axes, Picture, drawn
from zeclib.plots.style import BLUE, INK, ORANGE, PALE_BLUE, wrapped
from zeclib.text.numbers import (
    compact,
    compact_both_ways,
    decimal,
    figures_to_part,
    legible,
    written,
)
from zeclib.text.wording import counted, exact_or

_MOST_VALUES, _MOST_NAMES, _MOST_SPOKEN = 5000, 20, 12
_LARGEST = 1e280  # and the reciprocal: past these, matplotlib cannot scale an axis
_Shares = dict[Any, Number]  # by value: all numbers, or all names


def distribution(
    exact: Mapping[Any, Any] | None = None,
    simulated: object = None,
    *,
    label: str = "Value",
    source: str = "Simulated",
    claimed: bool = False,
    title: str = "",
) -> Picture:
    """Draw exact probabilities as bars, and the shares that were seen as diamonds.

    - `exact` maps each value to its probability.
    - `simulated` is a `Sample`, a list of results, or a count for each value. Either this or
      `exact` may be left out.
    - `label` names the values.
    - `source` names the results in the key. If they were really played, say so, as in
      `source="Our class"`.
    - `claimed=True` labels the probabilities "claimed", as suits ones that may be wrong.

    There may be up to 5,000 numbers or 20 names. With more than 40 values, tails that are lower
    than a thousandth of the peak are cut off, and the axis says how far they reach.

    >>> from zeclib import plots
    >>> picture = plots.distribution({-1: "11/19", 1: "8/19"}, [1, -1, -1, 1, -1], label="Gain")
    >>> print(picture.alt.partition(". ")[2])
    −1: exact 0.579, seen 0.6; 1: exact 0.421, seen 0.4.
    """
    if exact is None and simulated is None:
        raise Refusal("Give exact probabilities, simulated results, or both.")
    chances = {} if exact is None else _chances(exact)
    counts = {} if simulated is None else _counts(simulated)
    total = sum(counts.values())
    shares = {value: count / total for value, count in counts.items()}
    values = list(chances | shares)
    named = any(isinstance(value, str) for value in values)
    if len(values) > (most := _MOST_NAMES if named else _MOST_VALUES):
        raise _too_many(len(values), most)
    if not named:
        values.sort()
        closest = min((right - left for left, right in pairwise(values)), default=1)
        size, reach = max(-values[0], values[-1]), (values[-1] - values[0]) or 1
        if size > 1e14 * reach or closest < max(reach, 1) / Fraction(_LARGEST):
            raise Refusal("The values are too close to draw. Shift or scale them first.")
    called = exact_or(claimed)
    seen = f"{source}: {counted(int(total), 'result')}"

    def draw(ax: Axes) -> None:
        shown = values if named else _visible(values, chances, shares)
        places = [float(place) for place in (range(len(shown)) if named else shown)]
        gap = 1 if named else float(min((b - a for a, b in pairwise(shown)), default=1))
        slots = (places[-1] - places[0]) / gap + 1
        width = 0.8 * gap * max(1, slots / 300)
        if chances:
            heights = [float(chances.get(value, 0)) for value in shown]
            fill, edge = (PALE_BLUE, 1.3) if slots <= 60 else (BLUE, 0)
            key = called.capitalize()
            ax.bar(places, heights, width, color=fill, edgecolor=BLUE, lw=edge, label=key)
        if shares:
            heights = [float(shares.get(value, 0)) for value in shown]
            size = 8 if len(shown) <= 25 else 5.5 if len(shown) <= 60 else 3.5
            if not chances:
                ax.vlines(places, 0, heights, color=ORANGE, lw=size / 4)
            ax.plot(
                places, heights, "D", color=ORANGE, mec="white", mew=size / 10, ms=size,
                clip_on=False, zorder=3, label=seen,
            )  # fmt: skip
        if named or (slots <= 21 and len(shown) * max(len(_name(v)) + 1 for v in shown) <= 64):
            ax.set_xticks(places, [wrapped(_name(v), max(4, 56 // len(shown))) for v in shown])
        elif all(place.is_integer() for place in places):
            ax.locator_params(axis="x", integer=True, steps=[1, 2, 5, 10])
        margin = gap * max(0.8, (5 - slots) / 2, slots / 40)
        ax.set_xlim(places[0] - margin, places[-1] + margin)
        ax.set_ylim(bottom=0)
        ax.locator_params(axis="y", nbins=6, steps=[1, 2, 5, 10])
        ax.set_ylabel("Probability" if chances else "Share of results")
        beyond = f" (rare values reach {_name(values[0])} and {_name(values[-1])})"
        ax.set_xlabel(wrapped(f"{label}{beyond if len(shown) < len(values) else ''}", 64))

    kinds = [f"{called} probabilities as bars"] * bool(chances)
    kinds += [f"shares as diamonds ({seen})"] * bool(shares)
    words = _in_words(values, chances, shares, called)
    alt = f"{label}: a chart of {' and '.join(kinds)}. {words}"
    return drawn(draw, alt, title)


def estimate(
    value: object,
    interval: Iterable[object],
    exact: object = None,
    *,
    label: str = "Estimate",
    level: float = 0.95,
    claimed: bool = False,
    title: str = "",
) -> Picture:
    """Draw one estimate and its interval on a number line.

    - `value` is the estimate, and `label` says what it is of.
    - `interval` is a pair `(low, high)`, and `level` is its confidence level, for the key.
    - `exact` is the exact value, to be drawn beside them. `claimed=True` labels it "claimed".
    """
    point = _drawable(value, "The estimate")
    ends = [_drawable(end, "An end of the interval") for end in data.listed(interval, "The ends")]
    if len(ends) != 2 or ends[0] > ends[1]:
        raise Refusal(f"The interval must be a pair (low, high), not {interval!r:.40}.")
    if not 0 < number(level, "The level") < 1:
        raise Refusal(f"The level must be between 0 and 1, such as 0.95, not {level}.")
    low, high = ends
    called = exact_or(claimed)
    truth = None if exact is None else _drawable(exact, "The exact value")
    digits = figures_to_part(low, high)
    if digits > 14 or 0 < high - low < 1 / _LARGEST:
        raise Refusal("The interval is too narrow to draw. Shift or scale the values first.")
    digits = min(10, digits)
    span = legible(
        f"{100 * float(level):g}% interval {compact(low, digits)} to {compact(high, digits)}"
    )
    found = f"Estimate {legible(compact(point, digits))}, {span}"

    def draw(ax: Axes) -> None:
        ax.plot([float(low), float(high)], [0, 0], "|-", color=ORANGE, lw=3, ms=18, mew=3)
        ax.plot(float(point), 0, "D", color=ORANGE, mec="white", ms=12, label=found)
        if truth is not None:
            ax.vlines(float(truth), -1, 0.75, color=BLUE, lw=2.2, linestyle="--", zorder=1)
            words = f"{called.capitalize()} {legible(compact_both_ways(truth, digits))}"
            ax.text(float(truth), 0.85, words, color=INK, ha="center", weight="bold")
        ax.margins(x=0.3)
        ax.set(ylim=(-1, 1.4), yticks=[], xlabel=wrapped(label, 64))
        ax.ticklabel_format(axis="x", useOffset=False)
        ax.locator_params(axis="x", nbins=6, steps=[1, 2, 5, 10])
        ax.spines["left"].set_visible(False)

    alt = f"{label}: a number line. {found}."
    if truth is not None:
        where = "below" if truth < low else "above" if truth > high else "inside"
        stated = legible(compact_both_ways(truth, digits))
        alt += f" The {called} value, {stated}, is {where} the interval."
    return drawn(draw, alt, title, height=2.2)


def _chances(exact: object) -> _Shares:
    given = data.mapping(exact, "The exact probabilities", '{-1: "8/19", 1: "11/19"}')
    chances = _by_value(given, "A probability")
    data.check_total(chances.values(), "The exact probabilities")
    return chances


def _counts(simulated: object) -> _Shares:
    given = getattr(simulated, "counts", simulated)
    if not isinstance(given, Mapping):
        results = data.listed(given, "The results")
        try:
            given = Counter(results)
        except TypeError:
            raise Refusal(f"Each result must be one value, not {results!r:.40}.") from None
    counts = _by_value(given, "A count")
    if any(count % 1 for count in counts.values()) or not any(counts.values()):
        raise Refusal(f"Count how often each value came, such as {{1: 58}}, not {given!r:.40}.")
    return counts


def _by_value(given: Mapping[Any, Any], what: str) -> _Shares:
    """Keyed so that 1/2 is one value, whichever kind of number it came as."""
    merged: _Shares = {}
    for value, weight in given.items():
        key = _key(value)
        merged[key] = merged.get(key, 0) + data.amount(weight, what)
        if len(merged) > _MOST_VALUES:
            raise _too_many(len(given), _MOST_NAMES if isinstance(key, str) else _MOST_VALUES)
    return merged


def _key(value: object) -> str | Fraction:
    if isinstance(value, str | tuple) or type(value).__name__.lower().startswith("bool"):
        return written(value)
    read = _drawable(value, "A value")
    exact = Fraction(meant_by(value) if isinstance(read, float) else read)
    return exact if abs(exact) < 1e-6 else exact.limit_denominator(10**9)


def _drawable(value: object, what: str) -> Number:
    if not -_LARGEST <= (read := number(value, what)) <= _LARGEST:
        raise Refusal(f"{what} is too large to draw. Divide by a round number first.")
    return read


def _too_many(values: int, most: int) -> Refusal:
    return Refusal(f"{values:,} values are too many to draw. Group them into {most:,}.")


def _name(value: str | Number) -> str:
    return (
        value
        if isinstance(value, str)
        else legible(written(value) if -1e21 < value < 1e21 else compact(value))
    )


def _visible(values: list[Any], chances: _Shares, shares: _Shares) -> list[Any]:
    """The values without long tails too low to see.

    An impossible value that was seen always stays.
    """
    heights = [max(chances.get(value, 0), shares.get(value, 0)) for value in values]
    floor = max(heights) / 1000
    kept = [
        place
        for place, value in enumerate(values)
        if heights[place] >= floor or (chances and shares.get(value) and not chances.get(value))
    ]
    return values[kept[0] : kept[-1] + 1] if len(values) > 40 else values


def _in_words(values: list[Any], chances: _Shares, shares: _Shares, called: str) -> str:
    def entry(value: Any) -> str:
        parts = [f"{called} {legible(decimal(chances.get(value, 0), 3))}"] * bool(chances)
        parts += [f"seen {legible(decimal(shares.get(value, 0), 3))}"] * bool(shares)
        return f"{_name(value)}: {', '.join(parts)}"

    if len(values) <= _MOST_SPOKEN:
        return f"{'; '.join(map(entry, values))}."
    peak = max(values, key=lambda value: (chances or shares).get(value, 0))
    words = f"Values run from {_name(values[0])} to {_name(values[-1])}. Highest at {entry(peak)}."
    if chances and shares:
        worst = max(values, key=lambda value: (chances.get(value, 0) - shares.get(value, 0)) ** 2)
        words += f" The largest gap is at {entry(worst)}."
    return words
