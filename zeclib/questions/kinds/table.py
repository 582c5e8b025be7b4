"""A two-way table with its totals. A cell's address is its row, a comma and its column."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from htpy import Node

from zeclib.questions.fields import Fields
from zeclib.questions.kinds.diagram import Cell, labels, ruled_table
from zeclib.questions.kinds.numbered import UNKNOWN, Numbered
from zeclib.questions.ties import Tie
from zeclib.questions.variants import Variant

_TOTAL = "Total"


@dataclass(frozen=True, kw_only=True)
class TwoWayTable(Numbered):
    kind, called, of_chances = "table", "Two-way table", False

    rows: tuple[str, ...]
    columns: tuple[str, ...]

    @classmethod
    def read_shape(cls, fields: Fields) -> dict[str, Any]:
        rows, columns = (labels(fields, name, range(2, 6)) for name in ("rows", "columns"))
        cells = fields.items("cells")
        if [isinstance(each, list) and len(each) for each in cells] != [len(columns)] * len(rows):
            raise fields.mistake(
                f"`cells` must list {len(rows)} rows of {len(columns)}, without the totals."
            )
        written = {
            f"{row}, {column}": fields.as_text("cells", text)
            for row, texts in zip(rows, cells, strict=True)
            for column, text in zip(columns, texts, strict=True)
        }
        return {"rows": rows, "columns": columns, "written": written}

    def shape(self) -> dict[str, Any]:
        cells = [[UNKNOWN] * len(self.columns)] * len(self.rows)
        return {"rows": list(self.rows), "columns": list(self.columns), "cells": cells}

    @property
    def addresses(self) -> Sequence[str]:
        return [f"{r}, {c}" for r in (*self.rows, _TOTAL) for c in (*self.columns, _TOTAL)]

    @cached_property
    def ties(self) -> Sequence[Tie]:
        amiss = "The {} “{}” adds to {{more}} than its total."
        across = [
            Tie(tuple(f"{r}, {c}" for c in self.columns), f"{r}, {_TOTAL}", amiss.format("row", r))
            for r in (*self.rows, _TOTAL)
        ]
        down = [
            Tie(tuple(f"{r}, {c}" for r in self.rows), f"{_TOTAL}, {c}", amiss.format("column", c))
            for c in (*self.columns, _TOTAL)
        ]
        return [*across[:-1], *down, across[-1]]  # the last row is made of the columns' totals

    def drawing(self, variant: Variant, cell: Cell) -> Node:
        columns = (*self.columns, _TOTAL)
        rows = {r: [cell(f"{r}, {c}") for c in columns] for r in (*self.rows, _TOTAL)}
        return ruled_table(variant, "", columns, [*rows.items()])
