"""What all diagrams share: cells that are known by their addresses, and one drawing of them.

The same drawing holds boxes on the screen, gaps on a worksheet, and answers on its key.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, ClassVar

import htpy as h
from htpy import Node

from zeclib.controls import advice, claim, drafted, row
from zeclib.questions.fields import Fields
from zeclib.questions.marking import SIGNS, Mark
from zeclib.questions.part import Part, Typeset
from zeclib.questions.variants import Variant
from zeclib.text.markup import grid

Cell = Callable[[str], Node]  # what stands at an address

_HEARD = {"carried": "follows from a slip", "unreadable": "cannot be read"}


@dataclass(frozen=True, kw_only=True)
class Diagram(Part):
    called: ClassVar[str]  # as a screen reader announces it

    @classmethod
    def read_picture(cls, fields: Fields) -> dict[str, Any]:
        """Read the fields of a diagram that is only to be looked at."""
        raise NotImplementedError

    @classmethod
    def read_blank(cls, fields: Fields) -> dict[str, Any]:
        """Read what `outline` wrote."""
        return cls.read_picture(fields)

    def outline(self, variant: Variant, is_picture: bool) -> dict[str, Any]:
        """Its headings and the text of the cells that are on show, with no other value."""
        raise variant.mistake(f"a {self.kind} cannot be given out in a homework's file.")

    def blank_advice(self, variant: Variant) -> str:
        """The advice under it, where nothing about its answers may show."""
        return self.advice(variant)

    def blank(self, variant: Variant) -> dict[str, Any]:
        diagram = {"kind": self.kind} | self.outline(variant, False)
        return {"box": "diagram", "advice": self.blank_advice(variant), "diagram": diagram}

    def blank_picture(self, variant: Variant) -> dict[str, Any]:
        """Describes it for a homework's file, as a picture."""
        return {"kind": self.kind} | self.outline(variant, True)

    def incomplete(self, variant: Variant, answer: str) -> str:
        """Markdown about any cell that is empty or cannot be read."""
        return ""

    def reading(self, variant: Variant, answer: str) -> Mark:
        return Mark("kept")  # `unfinished` has said if a cell cannot be read

    def drawing(self, variant: Variant, cell: Cell) -> Node:
        raise NotImplementedError

    def printed(self, variant: Variant, address: str, filled: bool) -> Node:
        """A cell where nothing can be typed."""
        raise NotImplementedError

    def control(self, variant: Variant, address: str, name: str, text: str) -> Node:
        """A cell that is to be filled in."""
        raise NotImplementedError

    def advice(self, variant: Variant) -> str:
        raise NotImplementedError

    def spoken(self, variant: Variant, address: str) -> str:
        """The name of a cell, in Markdown."""
        return variant.fill(address)

    def texts(self) -> list[str]:
        return [*super().texts(), *self.cells]

    def entries(self, answer: str) -> dict[str, str]:
        """What a saved answer has in each cell. It outlives a change in which cells are given."""
        lines = (line.partition(":") for line in answer.split("\n"))
        found = {address.strip(): text.removeprefix(" ") for address, _, text in lines}
        return {address: found.get(address, "") for address in self.cells}

    def boxes(self, name: str, answer: str) -> dict[str, str]:
        return {f"{name}-{at}": text for at, text in enumerate(self.entries(answer).values())}

    def joined(self, texts: Sequence[str]) -> str:
        return self.kept(dict(zip(self.cells, texts, strict=True)))

    def kept(self, given: object) -> str:
        if isinstance(given, Mapping):
            return "\n".join(f"{at}: {text}" for at, text in given.items() if str(text).strip())
        return super().kept(given)

    def box(self, variant: Variant, name: str, answer: str, reason: str, buttons: Node) -> Node:
        return self.marked_box(variant, name, answer, reason, buttons, Mark("blank"))

    def marked_box(
        self, variant: Variant, name: str, answer: str, reason: str, buttons: Node, mark: Mark
    ) -> Node:
        marked = self.marked_diagram(variant, name, answer, mark)
        return marked, advice[self.advice(variant)], row(buttons)

    def marked_diagram(self, variant: Variant, name: str, answer: str, mark: Mark) -> Node:
        """Draws the diagram with that answer in its boxes, and the sign that each has earned."""
        boxes = dict(zip(self.cells, self.boxes(name, answer).items(), strict=True))

        def cell(address: str) -> Node:
            if address not in boxes:
                return self.printed(variant, address, False)
            box, text = boxes[address]
            status = mark.cells.get(address) if drafted.get()(box, text) == text else None
            sign = (
                status in SIGNS
                and h.span(f".zl-sign.zl-{status}")[
                    h.span(aria_hidden="true")[SIGNS[status]], unseen[_HEARD.get(status, status)]
                ]
            )
            control = self.control(variant, address, box, text)
            return h.label(".zl-cell")[self.named(variant, address), control, claim(box, "")[sign]]

        return self._framed(variant, cell)

    def named(self, variant: Variant, address: str) -> Node:
        return unseen[variant.html(self.spoken(variant, address), inline=True), " "]

    def diagram(self, variant: Variant, filled: bool = False) -> Node:
        return self._framed(variant, lambda at: self.printed(variant, at, filled), tabindex=0)

    def picture(self, variant: Variant) -> Node:
        return self.diagram(variant)

    def room(self, variant: Variant, typeset: Typeset) -> Node:
        return self.diagram(variant)

    def printed_key(self, variant: Variant) -> str:
        return "see the diagram below"

    def _framed(self, variant: Variant, cell: Cell, **more: Any) -> Node:
        frame = h.div(f".zl-diagram.zl-{self.kind}", role="group", aria_label=self.called, **more)
        return frame[self.drawing(variant, cell)]


unseen = h.span(".zl-unseen")


def labels(fields: Fields, name: str, allowed: range, texts: Iterable[str] = ()) -> tuple[str, ...]:
    """Headings, from which addresses are made."""
    found = tuple(texts) or fields.texts(name)
    if len(found) not in allowed:
        raise fields.mistake(f"`{name}` must list from {allowed[0]} to {allowed[-1]}.")
    if len(set(found)) < len(found) or any(not each or {*each} & {":", "\n"} for each in found):
        raise fields.mistake(f"`{name}` must all differ, and each be one line with no colon.")
    return found


def checked(fields: Fields, name: str, used: Iterable[str], addresses: Sequence[str]) -> None:
    for address in used:
        if address not in addresses:
            near = get_close_matches(address, addresses, 6, 0)
            raise fields.mistake(
                f"`{name}` names “{address}”, which is no cell. "
                f"The nearest are “{'”, “'.join(near)}”."
            )


def ruled_table(
    variant: Variant,
    corner: str,
    columns: Sequence[str],
    rows: Sequence[tuple[str, Sequence[Node]]],
) -> Node:
    def heading(text: str) -> Node:
        return text and variant.html(text, inline=True)

    return grid([*map(heading, (corner, *columns))], [(heading(r), *cells) for r, cells in rows])
