"""What happens as the hands go by: a running mean, and chips held."""

from collections.abc import Iterable, Mapping
from itertools import accumulate
from math import fsum, sqrt
from statistics import NormalDist

from zeclib.engine.errors import Refusal
from zeclib.plots import data
from zeclib.plots.data import number
from zeclib.plots.picture import Axes, Picture, drawn
from zeclib.plots.style import BLUE, COLOURS, DASHES, GREY, INK, ORANGE, PALE_BLUE, wrapped
from zeclib.text.numbers import both_ways, decimal, legible
from zeclib.text.wording import counted, exact_or

_Z = NormalDist().inv_cdf(0.975)
_MOST_PATHS, _MOST_POINTS = 500, 1_000_000


def convergence(
    results: Iterable[object],
    exact: object = None,
    *,
    variance: object = None,
    label: str = "",
    unit: str = "hand",
    claimed: bool = False,
    title: str = "",
) -> Picture:
    """Draw the running mean of some results, in a funnel about the exact mean.

    - `results` are up to 10 million numbers. Results that are all `True` or `False`, or 1 or 0,
      give a running share.
    - `exact` is the exact mean, and without it there is no funnel. `claimed=True` labels it
      "claimed".
    - `variance` is the exact variance of one result. A share needs none. For other results it is
      estimated if it is left out, and the key says so.
    - `label` names the upright axis, and `unit` is the word for what gives one result.

    The funnel is the exact mean ± 1.96 standard errors. That is the normal approximation, so the
    key's "about 95% of runs" is rough for the first few results and for rare events. It holds at
    each number of hands separately, so a long run is likely to step outside somewhere.
    """
    values = data.series(results, "The results")
    count = len(values)
    truth = None if exact is None else number(exact, "The exact value")
    is_share = set(values) <= {0, 1} and variance is None and 0 <= (truth or 0) <= 1
    label = label or ("Share so far" if is_share else "Mean so far")
    steps = sorted({round(count ** (step / 1500)) for step in range(1501)})  # even on a log scale
    wanted = set(steps)
    means = [total / n for n, total in enumerate(accumulate(values), 1) if n in wanted]
    centre = means[-1] if truth is None else float(truth)
    called, funnel = exact_or(claimed), "About 95% of runs"
    if variance is not None:
        spread = sqrt(data.amount(variance, "The variance"))
    elif is_share:
        spread = sqrt(centre * (1 - centre))
    else:
        spread = sqrt(fsum((value - means[-1]) ** 2 for value in values) / max(1, count - 1))
        funnel += " (estimated)"

    def edge(n: float, side: int) -> float:
        reach = centre + side * _Z * spread / sqrt(n)
        return min(1, max(0, reach)) if is_share else reach

    def draw(ax: Axes) -> None:
        ax.plot(steps, means, ".-" if count <= 30 else "-", color=ORANGE, lw=2, label="This run")
        if truth is not None:
            key = f"{called.capitalize()} {legible(both_ways(truth, 3))}"
            ax.axhline(centre, color=BLUE, ls="--", lw=1.8, label=key)
            smooth = [count ** (step / 200) for step in range(201)]
            low, high = ([edge(n, side) for n in smooth] for side in (-1, 1))
            ax.fill_between(smooth, low, high, color=PALE_BLUE, alpha=0.7, lw=0, label=funnel)
            ax.plot(smooth, low, smooth, high, color=BLUE, lw=0.8, ls="-", zorder=1)
        if count > 100:
            ax.set_xscale("log")
            ax.xaxis.set_major_formatter("{x:,.0f}")
            ax.minorticks_off()
        else:
            ax.locator_params(axis="x", integer=True, steps=[1, 2, 5, 10])
        if is_share:
            ax.set_ylim(-0.02, min(1.02, 1.1 * max(*means, edge(1, 1), 0.01)))
        ax.set_xlim(1, max(2, count))
        scale = " (each step is ten times the last)" if count > 100 else ""
        ax.set(xlabel=f"Number of {unit}s{scale}", ylabel=wrapped(label, 30))

    landmarks = [10**power for power in range(1, len(str(count - 1)))][-3:] + [count]
    story = ", ".join(f"{legible(decimal(fsum(values[:n]) / n, 3))} after {n:,}" for n in landmarks)
    alt = f"{label}: a line over {counted(count, unit)}. It is {story}."
    if truth is not None:
        where = "inside" if edge(count, -1) <= means[-1] <= edge(count, 1) else "outside"
        alt += (
            f" A funnel that holds about 95% of runs narrows round the {called} value,"
            f" {legible(both_ways(truth, 3))}. The line ends {where} it, where it spans"
            f" {legible(decimal(edge(count, -1), 3))} to {legible(decimal(edge(count, 1), 3))}."
        )
    return drawn(draw, alt, title)


def bankrolls(
    paths: Iterable[Iterable[object]] | Mapping[str, Iterable[object]],
    *,
    expected: object = None,
    label: str = "Chips",
    unit: str = "hand",
    title: str = "",
) -> Picture:
    """Draw the chips that are held, hand by hand.

    - `paths` is a list of paths, each of which starts with the chips held before the first hand.
      There may be 500, with a million points in all. A dictionary of up to six paths names them in
      the key.
    - `expected` is the expected gain in one hand. It adds a straight line from the mean start.
    - `label` names the upright axis, and `unit` is the word for one step.
    """
    names = [str(name) for name in paths] if isinstance(paths, Mapping) else []
    given = data.listed(
        paths.values() if isinstance(paths, Mapping) else paths, "The paths", _MOST_PATHS
    )
    if not isinstance(given[0], Iterable):  # one path by itself
        given = [given]
    lines = [data.series(path, "The chips in a path") for path in given]
    if sum(map(len, lines)) > _MOST_POINTS:
        raise Refusal(f"The paths are too long to draw: {_MOST_POINTS:,} points at most in all.")
    gain = None if expected is None else number(expected, "The expected gain")
    hands = max(map(len, lines)) - 1
    start = fsum(line[0] for line in lines) / len(lines)
    fates = [
        ("ahead", BLUE, "^", [line for line in lines if line[-1] > line[0]]),
        ("level", GREY, "o", [line for line in lines if line[-1] == line[0]]),
        ("behind", ORANGE, "v", [line for line in lines if line[-1] < line[0]]),
    ]
    by_name = 0 < len(names) <= len(COLOURS)

    def draw(ax: Axes) -> None:
        if by_name:
            for name, line, colour, dash in zip(names, lines, COLOURS, DASHES, strict=False):
                key = f" {wrapped(name, 24, 1)}"  # matplotlib hides a label that starts with _
                ax.plot(line, color=colour, ls=dash, marker="o", markevery=[-1], label=key)
        else:
            strength = max(0.15, min(1, 2.4 / sqrt(len(lines))))
            for fate, colour, marker, group in fates:
                for line in group:
                    ax.plot(line, color=colour, ls="-", lw=0.6 + strength, alpha=strength)
                if group:
                    ax.plot(
                        [len(line) - 1 for line in group], [line[-1] for line in group], marker,
                        color=colour, mec="white", mew=0.6, ms=9, zorder=4,
                        label=f"{len(group)} {fate}",
                    )  # fmt: skip
        ax.axhline(start, color=GREY, lw=1, zorder=1)
        if gain is not None:
            ax.plot([0, hands], [start, start + hands * gain], "--", color=INK, label="Expected")
        ax.locator_params(integer=True, steps=[1, 2, 5, 10])
        ax.margins(x=0.02)
        ax.set(xlabel=f"Number of {unit}s", ylabel=wrapped(label, 30))

    ends = [line[-1] for line in lines]
    alt = f"{label}: {counted(len(lines), 'path')} over {counted(hands, unit)}. "
    if by_name:
        alt += " ".join(
            f"{name} goes from {_chips(line[0])} to {_chips(line[-1])}."
            for name, line in zip(names, lines, strict=True)
        )
    else:
        alt += f"At the end: {', '.join(f'{len(group)} {fate}' for fate, *_, group in fates)}. "
        alt += f"The lowest finish is {_chips(min(ends))}, the highest {_chips(max(ends))}."
    if gain is not None:
        alt += f" The expected line goes from {_chips(start)} to {_chips(start + hands * gain)}."
    return drawn(draw, alt, title)


def _chips(amount: float) -> str:
    return legible(decimal(amount, 5))
