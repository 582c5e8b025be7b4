"""A learner sketches the distribution that they expect, and later sees the truth drawn over it."""

from fractions import Fraction

import htpy as h
from htpy import Node

from zeclib.controls import box, button, faint, row, said, title
from zeclib.drawing.charts import Chart
from zeclib.engine.errors import Refusal, refuse, whole
from zeclib.laws.distribution import Distribution
from zeclib.panels.host import Host, widget
from zeclib.panels.panel import Panel
from zeclib.panels.state import Kept
from zeclib.text.numbers import percent

TALLEST, MOST_BARS = 20, 12  # a phone has room for no more bars


@widget
class Sketch(Panel):
    """A panel of bars that the learner drags into the shape that they expect a law to have.

    - `law` is a `Distribution` of whole numbers.
    - `label` names the values, and the sketch is kept under it.
    - `group` is the number of values to a bar. There may be at most 12 bars.

    Each bar is a slider, so the keyboard and a screen reader work it too. Later in the lesson,
    `sketch.truth()` gives a second panel, which draws the law over the sketch once that is locked
    in.
    """

    styles = ("sketch.css",)
    heights = Kept[list[int]]([])
    is_locked = Kept(False)

    def __init__(self, law: Distribution, label: str, group: int = 1) -> None:
        values = list(law) if isinstance(law, Distribution) else []
        if not (numbers := [value for value in values if type(value) is int]) or numbers != values:
            raise Refusal("A sketch needs a Distribution whose values are all whole numbers.")
        starts = range(min(numbers), max(numbers) + 1, whole(group, "The group", 1))
        if len(starts) > MOST_BARS:
            raise Refusal(f"A sketch has {MOST_BARS} bars at most. Give it a larger group.")
        self.label, self.groups = label, [range(start, start + group) for start in starts]
        self.chances = [Fraction(sum(law[value] for value in each)) for each in self.groups]
        self.static = f"**Your sketch:** {label}. Drag the bars into the shape that you expect."
        super().__init__("sketch", label, self.names)

    @property
    def names(self) -> list[str]:
        """The values of each bar, in writing."""
        return [f"{each[0]}–{each[-1]}" if len(each) > 1 else str(each[0]) for each in self.groups]

    @property
    def shares(self) -> list[Fraction]:
        """The heights, scaled to add up to 1."""
        return [Fraction(height, sum(self.heights) or 1) for height in self.heights]

    def truth(self) -> Host:
        """A panel that draws the law over this sketch, once the sketch is locked in."""
        return Host(_Truth(self))

    def start(self) -> None:
        self.heights = [0] * len(self.groups)

    def about(self) -> str:
        return "locked in" if self.is_locked else "not locked in"

    def done(self) -> bool:
        return self.is_locked

    def do_draw(self, _: str) -> None:
        refuse(
            "This sketch is locked in. To make another, start again." if self.is_locked else None
        )
        sent = (self.fields.get(f"bar{at}", height) for at, height in enumerate(self.heights))
        self.heights = [max(0, min(int(height), TALLEST)) for height in sent]

    def do_lock(self, _: str) -> None:
        if not self.is_locked:
            self.do_draw("")  # the last of a stroke may not have been sent yet
            refuse(None if any(self.heights) else "Raise some of the bars first.")
            self.is_locked = True

    def render(self) -> Node:
        bars = h.div(".zl-sketch-bars", role="group", aria_label=self.label)[
            [
                self._bar(at, *each)
                for at, each in enumerate(zip(self.names, self.shares, strict=True))
            ]
        ]
        how = "Drag across the bars, or use Tab and the arrow keys. Only the shape matters."
        told = "*Locked in.* You will see the truth later in the lesson." if self.is_locked else how
        lock = button("Lock in my sketch", "lock", primary=True)
        return box("zl-sketch", "Your sketch")[
            title["Your sketch"],
            said(told),
            bars,
            h.p(".zl-sketch-label")[self.label],
            not self.is_locked and row(lock),
        ]

    def _bar(self, at: int, name: str, share: Fraction) -> Node:
        slider = h.input(
            {"min": 0, "max": TALLEST, "value": self.heights[at]},
            type="range",
            name=f"bar{at}",
            data_action="draw",
            disabled=self.is_locked,
            aria_label=f"{self.label}: {name}",
            aria_orientation="vertical",
            aria_valuetext=percent(share, 0),
        )
        return h.div[h.small[percent(share, 0)], slider, h.span[name]]


class _Truth(Panel):
    styles = ("sketch.css",)

    def __init__(self, sketch: Sketch) -> None:
        self._sketch = sketch
        self.static = f"**Your sketch, and the truth:** {sketch.label}."
        super().__init__()
        sketch.screens.add(self)

    def draw(self) -> None:
        """The sketch has changed."""
        self.changed()

    def render(self) -> Node:
        sketch = self._sketch
        if not sketch.is_locked:
            return faint["First go back to “Your sketch”, and lock it in."]
        pairs = list(zip(sketch.shares, sketch.chances, strict=True))
        gaps = {name: mine - true for name, (mine, true) in zip(sketch.names, pairs, strict=True)}
        overlap = percent(sum(map(min, pairs)), 0)
        told = f"Your sketch has *{overlap}* of its chance in the right place."
        if any(gaps.values()):
            high, low = (pick(gaps, key=gaps.__getitem__) for pick in (max, min))
            told += f" It is furthest above the truth at {high}, and furthest below at {low}."
        key = faint["The bars are your sketch, scaled to add up to 100%. The dots are the truth."]
        return h.div(".zl-sketch-truth")[self._chart(), key, said(told)]

    def _chart(self) -> Node:
        sketch = self._sketch
        shares, chances = list(map(float, sketch.shares)), list(map(float, sketch.chances))
        chart = Chart(
            460, 220, (-0.6, len(shares) - 0.4), (0, min(1, 1.1 * max(*shares, *chances)))
        )
        alt = "; ".join(
            f"{name}: yours {percent(share, 0)}, truth {percent(chance, 0)}"
            for name, share, chance in zip(sketch.names, shares, chances, strict=True)
        )
        return chart.drawn(
            sketch.label,
            f"{sketch.label}. {alt}.",
            [chart.bar(at, share, 0.85) for at, share in enumerate(shares)],
            chart.line(enumerate(chances), "zl-edge"),
            [chart.dot(at, chance, 5) for at, chance in enumerate(chances)],
            [chart.label(at, 0, name, -16) for at, name in enumerate(sketch.names)],
            xs=None,
        )
