"""A Venn diagram of two or three sets. A region's address is such as "French only"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import htpy as h
from htpy import Node

from zeclib.questions.fields import Fields
from zeclib.questions.kinds.diagram import Cell, checked, labels
from zeclib.questions.kinds.numbered import UNKNOWN, Error, Numbered
from zeclib.questions.ties import Tie
from zeclib.questions.variants import Numbers, Variant
from zeclib.text.numbers import percent

_TOTAL = ":total"
_TWICE = (
    "Counting the overlap twice",
    "A set's total includes what it shares with another. Start in the middle, and work outwards.",
)


class _Plan(NamedTuple):
    """Where things stand, in a rectangle that is 100 wide."""

    height: int
    radius: int
    centres: tuple[tuple[int, int], ...]
    regions: dict[str, tuple[str, float, float]]  # by address: the sets that hold it, and its place


_PLANS = {
    2: _Plan(
        73,
        26,
        ((36, 36), (64, 36)),
        {
            "{0} only": ("0", 24, 36),
            "Both": ("01", 50, 36),
            "{1} only": ("1", 76, 36),
            "Neither": ("", 89.5, 65.5),
        },
    ),
    3: _Plan(
        102,
        30,
        ((36, 39), (64, 39), (50, 64)),
        {
            "{0} only": ("0", 21, 33),
            "{0} and {1} only": ("01", 50, 27),
            "{1} only": ("1", 79, 33),
            "{0} and {2} only": ("02", 30.5, 58.5),
            "All three": ("012", 50, 46),
            "{1} and {2} only": ("12", 69.5, 58.5),
            "{2} only": ("2", 50, 79),
            "None": ("", 88, 92),
        },
    ),
}


@dataclass(frozen=True, kw_only=True)
class Venn(Numbered):
    kind, called, of_chances = "venn", "Venn diagram", False

    sets: tuple[str, ...]

    @classmethod
    def read_shape(cls, fields: Fields) -> dict[str, Any]:
        sets, regions = labels(fields, "sets", range(2, 4)), fields.named_texts("regions")
        addresses = [each.format(*sets) for each in _PLANS[len(sets)].regions]
        checked(fields, "regions", regions, addresses)
        if missing := [at for at in addresses if at not in regions]:
            raise fields.mistake(f"`regions` has no value for “{missing[0]}”.")
        return {"sets": sets, "written": regions | {_TOTAL: fields.text("total")}}

    def shape(self) -> dict[str, Any]:
        regions = dict.fromkeys(self.addresses, UNKNOWN)
        return {"sets": list(self.sets), "regions": regions, "total": UNKNOWN}

    @cached_property
    def _regions(self) -> dict[str, tuple[str, float, float]]:
        return {at.format(*self.sets): it for at, it in _PLANS[len(self.sets)].regions.items()}

    @property
    def addresses(self) -> Sequence[str]:
        return tuple(self._regions)

    @cached_property
    def ties(self) -> Sequence[Tie]:
        """The size of each set and overlap is a fact, at an address such as ":01"."""
        ties = []
        for held, *_ in self._regions.values():
            parts = tuple(at for at, (own, *_) in self._regions.items() if {*held} <= {*own})
            which = " and ".join(f"“{self.sets[int(each)]}”" for each in held)
            if held and parts[1:]:
                where = "in the overlap of" if held[1:] else "inside"
                amiss = f"The regions {where} {which} add to {{more}} than they should."
                ties.append(Tie(parts, f":{held}", amiss))
        amiss = "All the regions together add to {more} than the total."
        return [*ties, Tie(tuple(self._regions), _TOTAL, amiss)]

    def slips(self, right: Numbers, typed: Numbers) -> Iterator[Error]:
        sizes = {at: f":{held}" for at, (held, *_) in self._regions.items()}
        if len({typed.get(at) for at in self.cells}) > 1 or len(self.cells) == 1:  # not a filler
            yield Error({at: right[size] for at, size in sizes.items() if size in right}, *_TWICE)

    def drawing(self, variant: Variant, cell: Cell) -> Node:
        plan = _PLANS[len(self.sets)]
        circles = [h.circle(cx=x, cy=y, r=plan.radius) for x, y in plan.centres]
        names = [h.b(aria_hidden="true")[variant.html(name, inline=True)] for name in self.sets]
        regions = [
            h.div(style=f"left:{x}%;top:{percent(y / plan.height)}")[cell(at)]
            for at, (_, x, y) in self._regions.items()
        ]
        outline = h.svg(viewBox=f"0 0 100 {plan.height}", aria_hidden="true")[circles]
        return h.div(".zl-sets")[outline, names, regions]
