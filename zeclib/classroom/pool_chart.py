"""A pool's chart, and the sentences under it."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate

import htpy as h
from htpy import Node

from zeclib.controls import bold
from zeclib.drawing.charts import Chart, shape, words
from zeclib.game.codes import Result
from zeclib.laws.intervals import proportion_interval
from zeclib.text.numbers import percent
from zeclib.text.wording import counted


def chart_of(results: Sequence[Result], is_simulated: bool, exact: Fraction | None) -> Node:
    """Draws each result as a dot, and the pooled share after it as a line in its interval."""
    wins, hands = accumulate(r.wins for r in results), accumulate(r.hands for r in results)
    so_far = list(zip(wins, hands, strict=True))
    shares = [result.wins / result.hands for result in results]
    alt = "No results yet."
    if results:
        least, most = percent(min(shares), 0), percent(max(shares), 0)
        alt = (
            f"{counted(len(results), 'result')}, from {least} to {most}. "
            f"Pooled one by one, they come to {percent(so_far[-1][0] / so_far[-1][1])}."
        )
    chart = Chart(600, 300, (0, max(len(shares), 10) + 0.5), above=26)
    ends = [(n, proportion_interval(*each)) for n, each in enumerate(so_far, 1)]
    band = [(n, low) for n, (low, _) in ends] + [(n, high) for n, (_, high) in ends[::-1]]
    level = chart.line([(end, float(exact or 0)) for end in chart.across], "zl-exact")
    return chart.drawn(
        "Simulated learners" if is_simulated else "Results, in the order given",
        alt,
        chart.line(band, "zl-band"),
        [chart.dot(n, share, 5 if len(shares) <= 60 else 2.5) for n, share in enumerate(shares, 1)],
        chart.path([won / played for won, played in so_far], first=1),
        [shape("circle", "zl-dot", cx=50, cy=12, r=5), words(61, 17, "One result")],
        [
            shape("path", "zl-band", d="M160 4h30v16h-30z"),
            shape("path", "zl-line", d="M160 12h30"),
        ],
        words(197, 17, "Pooled so far, with its 95% interval"),
        exact is not None
        and [level, shape("path", "zl-exact", d="M460 12h31"), words(498, 17, "Exact")],
    )


def verdict_on(results: Sequence[Result], is_simulated: bool, exact: Fraction | None) -> Node:
    """Says what the results come to, and how they stand to the exact chance if that is shown."""
    said = f"The exact chance is *{exact}*, or {percent(exact)}." if exact else ""
    if not results:
        return said and h.p[bold(said)]
    wins, hands = sum(each.wins for each in results), sum(each.hands for each in results)
    low, high = proportion_interval(wins, hands)
    ahead = sum(2 * result.wins > result.hands for result in results)
    if exact and not low <= exact <= high:
        said += " It is outside that range, which happens to at most one honest class in 20."
    together = (
        f"{'*Simulated class.* ' * is_simulated}Together: *{wins:,}* won out of "
        f"*{counted(hands, 'hand')}*, or *{percent(wins / hands)}*."
    )
    fits = (
        f"Chances from {percent(low)} to {percent(high)} would fit that (a 95% interval). "
        f"{ahead} of the {len(results)} won more hands than they lost. "
    )
    return h.p(".zl-pooled")[bold(together)], h.p[bold(fits + said)]
