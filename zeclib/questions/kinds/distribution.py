"""A table of P(X = x). A cell's address is its value of x, as the author wrote it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from htpy import Node

from zeclib.questions.fields import Fields
from zeclib.questions.kinds.diagram import Cell, labels, ruled_table
from zeclib.questions.kinds.numbered import ONE, UNKNOWN, Error, Numbered
from zeclib.questions.ties import Tie
from zeclib.questions.variants import Numbers, Variant
from zeclib.text.numbers import with_minus

_ALL_ALIKE = (
    "Taking the outcomes to be equally likely",
    "Some of these can happen in more ways, or more easily, than others.",
)


@dataclass(frozen=True, kw_only=True)
class DistributionTable(Numbered):
    kind, called = "distribution", "Probability distribution"

    variable: str  # a letter, or words such as Colour

    @classmethod
    def read_shape(cls, fields: Fields) -> dict[str, Any]:
        values = labels(fields, "values", range(2, 14), fields.ranged("values"))
        if len(chances := fields.texts("chances")) != len(values):
            raise fields.mistake(f"`chances` must list {len(values)}, one for each of `values`.")
        written = dict(zip(values, chances, strict=True))
        return {"written": written, "variable": fields.text("variable", "X")}

    def shape(self) -> dict[str, Any]:
        chances = [UNKNOWN] * len(self.written)
        return {"variable": self.variable, "values": list(self.written), "chances": chances}

    @property
    def ties(self) -> Sequence[Tie]:
        return [Tie(tuple(self.written), ONE, "The probabilities add to {more} than 1.")]

    def texts(self) -> list[str]:
        return [*super().texts(), self.variable]

    def mistakes(self, variant: Variant) -> Iterator[str]:
        if len({*map(variant.fill, self.written)}) < len(self.written):
            yield "two of its `values` are the same."
        yield from super().mistakes(variant)

    def slips(self, right: Numbers, typed: Numbers) -> Iterator[Error]:
        alike = dict.fromkeys(self.written, right[ONE] / len(self.written))
        differing = sum(right[at] != value for at, value in alike.items())
        yield Error(alike, *_ALL_ALIKE, least=max(differing, 2))

    def spoken(self, variant: Variant, address: str) -> str:
        value = with_minus(variant.fill(address))
        return f"P({self.variable} = {value})" if len(self.variable) == 1 else f"P({value})"

    def drawing(self, variant: Variant, cell: Cell) -> Node:
        top, side = self.variable, "Probability"
        if len(top) == 1:
            top, side = f"${top.lower()}$", f"$P({top} = {top.lower()})$"
        values = [with_minus(variant.fill(value)) for value in self.written]
        return ruled_table(variant, top, values, [(side, [*map(cell, self.written)])])
