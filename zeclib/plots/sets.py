"""A Venn diagram of two or three events."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any

from zeclib.engine.errors import Refusal
from zeclib.plots import data
from zeclib.plots.picture import Axes, Picture, drawn
from zeclib.plots.style import BLUE, DASHES, GREEN, GREY, INK, PALE_ORANGE, PURPLE, wrapped
from zeclib.text.numbers import legible, written

# Circles of radius 1: their centres, then where each region's number goes, in `product` order.
_Points = dict[int, list[tuple[float, float]]]
_CENTRES: _Points = {2: [(-0.58, 0), (0.58, 0)], 3: [(-0.55, 0), (0.55, 0), (0, -0.95)]}
_PLACES: _Points = {
    2: [(0, 0), (-1, 0), (1, 0), (1.95, -1)],
    3: [(0, -0.32), (0, 0.36), (-0.6, -0.66), (-1, 0.22)]
    + [(0.6, -0.66), (1, 0.22), (0, -1.42), (1.85, -1.9)],
}


def venn(
    names: Sequence[str],
    regions: Mapping[tuple[bool, ...], Any],
    *,
    shade: Callable[..., object] | None = None,
    title: str = "",
) -> Picture:
    """Draw a Venn diagram of two or three events. Its areas are not to scale.

    - `names` are the names of the events.
    - `regions` maps each region to a count or a probability. The key `(True, False)` is the region
      inside the first event and outside the second. Text such as `"3/39"` is shown uncancelled, and
      `"?"` leaves a gap for the reader.
    - `shade` picks the regions to hatch, as `lambda a, b: a or b` does.

    >>> from collections import Counter
    >>> from zeclib import Deck, plots
    >>> regions = Counter((card.rank > 7, card.suit == "coppe") for card in Deck().cards)
    >>> picture = plots.venn(["Figure", "Coppe"], regions, shade=lambda a, b: a and b)
    >>> print(picture.alt.partition(". ")[2])
    Figure and Coppe: 3, shaded; Figure only: 9; Coppe only: 7; Outside: 21.
    """
    events = [str(name) for name in data.listed(names, "The names of the events")]
    if len(events) not in _CENTRES:
        raise Refusal(f"A Venn diagram needs two or three events, not {len(events)}.")
    keys = list(product((True, False), repeat=len(events)))
    for key in data.mapping(regions, "The regions", f"{{{keys[0]}: 3, {keys[1]}: 8}}"):
        if key not in keys:
            raise Refusal(f"A region is named such as {keys[1]}, not {key!r:.40}.")
    if shade is not None and not callable(shade):
        raise Refusal("shade is a function of the events, such as lambda a, b: a or b.")
    amounts = {key: _shown(regions.get(key, 0)) for key in keys}
    shaded = [key for key in keys if shade and shade(*key)]
    centres = _CENTRES[len(events)]
    left, right, bottom, top = -2.4, 2.4, centres[-1][1] - 1.3, 1.55

    def draw(ax: Axes) -> None:
        import numpy as np

        if shaded:
            x, y = np.meshgrid(np.linspace(left, right, 700), np.linspace(bottom, top, 500))
            within = np.array([np.hypot(x - a, y - b) < 1 for a, b in centres]).transpose(1, 2, 0)
            mask = np.any([(within == key).all(axis=2) for key in shaded], axis=0)
            area = ax.contourf(x, y, 1.0 * mask, [0.5, 1.5], colors=[PALE_ORANGE], hatches=["//"])
            area.set(edgecolor="#e0a070", linewidth=0)
        turn = np.linspace(0, 2 * np.pi, 200)
        captions = [(-0.25, 1.06, "right"), (0.25, 1.06, "left"), (-0.85, -2.05, "right")]
        looks = zip(events, centres, captions, (BLUE, GREEN, PURPLE), DASHES, strict=False)
        for name, (a, b), (across, up, side), colour, dash in looks:
            ax.plot(a + np.cos(turn), b + np.sin(turn), color=colour, ls=dash, lw=2.8)
            words = wrapped(name, 22 if up > 0 else 14, 2)
            ax.text(across, up, words, color=colour, ha=side, va="bottom", weight="bold")
        for key, (a, b) in zip(keys, _PLACES[len(events)], strict=True):
            clear = {"boxstyle": "round,pad=0.2", "fc": "white", "lw": 0}
            size = 16 if len(events) == 2 else 12
            ax.text(a, b, amounts[key], color=INK, size=size, ha="center", va="center", bbox=clear)
        ax.set(xlim=(left, right), ylim=(bottom, top), xticks=[], yticks=[], aspect="equal")
        ax.spines[:].set(visible=True, color=GREY, linewidth=1.2)

    def told(key: tuple[bool, ...]) -> str:
        within = [name for name, is_in in zip(events, key, strict=True) if is_in]
        region = " and ".join(within) + " only" * (not all(key)) if within else "Outside"
        return f"{region}: {amounts[key]}{', shaded' * (key in shaded)}"

    alt = f"A Venn diagram of {len(events)} events. {'; '.join(map(told, keys))}."
    return drawn(draw, alt, title, height=1.35 * (top - bottom))


def _shown(amount: object) -> str:
    if amount == "?":
        return "?"
    read = data.amount(amount, "The amount in a region")
    return amount if isinstance(amount, str) else legible(written(read))
