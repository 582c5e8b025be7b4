"""A sample space of two things, on which to tick an event. An address is such as "3, 4"."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, partial
from itertools import product
from typing import Any

import htpy as h
import sympy
from htpy import Node

from zeclib.controls import drafted
from zeclib.questions.conditions import holds
from zeclib.questions.fields import Fields
from zeclib.questions.following import following
from zeclib.questions.kinds.diagram import Cell, Diagram, labels, ruled_table, unseen
from zeclib.questions.marking import MEND_THAT_FIRST, Mark, Status
from zeclib.questions.part import Wrong
from zeclib.questions.variants import Evaluate, Numbers, Variant, is_word
from zeclib.text.numbers import with_minus
from zeclib.text.wording import counted

_ONE_ORDER = (
    "Counting two orders as one outcome",
    "The same two results the other way round are a different outcome, with a cell of their own.",
)
_EVERY_CELL = "You have ticked every outcome. Tick only those in the event."
_OPPOSITE = "Marking the opposite event", "Those are the outcomes in which it does not happen."


@dataclass(frozen=True, kw_only=True)
class Grid(Diagram):
    kind, called = "grid", "Sample space"

    rows: tuple[str, ...]
    columns: tuple[str, ...]
    headings: tuple[str, ...]  # of the rows, and of the columns
    event: str
    show: str  # an expression, whose value stands in each cell
    doubles: bool
    # In a homework's file, these take the place of `show`, and of a picture's `event`.
    shown: Mapping[str, str] = field(default_factory=dict, hash=False)
    ringed: tuple[str, ...] = ()

    @classmethod
    def read(cls, fields: Fields, predict: bool) -> dict[str, Any]:
        if predict:
            raise fields.mistake("a prediction cannot be a diagram, but may show one as a picture.")
        wrong = Wrong.all_in(fields, "event")
        return cls.read_picture(fields) | {"event": fields.text("event"), "wrong": wrong}

    @classmethod
    def read_picture(cls, fields: Fields) -> dict[str, Any]:
        sides = {n: labels(fields, n, range(2, 14), fields.ranged(n)) for n in ("rows", "columns")}
        if len(headings := fields.texts("headings")) != 2:
            raise fields.mistake("`headings` must name the rows, and then the columns.")
        texts = {name: fields.text(name, "") for name in ("event", "show")}
        return sides | texts | {"headings": headings, "doubles": fields.get("doubles", bool, True)}

    @classmethod
    def read_blank(cls, fields: Fields) -> dict[str, Any]:
        on_show = {"shown": fields.named_texts("shown"), "ringed": fields.texts("ringed")}
        return cls.read_picture(fields) | {"event": "", "show": ""} | on_show

    def outline(self, variant: Variant, is_picture: bool) -> dict[str, Any]:
        return {
            "rows": list(self.rows),
            "columns": list(self.columns),
            "headings": list(self.headings),
            "doubles": self.doubles,
            "shown": {at: self._text(variant, at) for at in self.outcomes if self.show},
            "ringed": self.where(self.event, variant.value) if is_picture else [],
        }

    @cached_property
    def outcomes(self) -> dict[str, tuple[str, str]]:
        pairs = product(self.rows, self.columns)
        return {f"{r}, {c}": (r, c) for r, c in pairs if self.doubles or r != c}

    @property
    def cells(self) -> Sequence[str]:
        return tuple(self.outcomes)

    @property
    def names(self) -> Sequence[str]:
        return (self.name,)

    def numbers(self, value: Evaluate) -> Numbers:
        return {self.name: sympy.Integer(len(self._event(value)))}

    def where(self, event: str, value: Evaluate) -> list[str]:
        """The addresses of the outcomes in an event."""
        return [at for at in self.outcomes if event and holds(event, partial(self._at, at, value))]

    def _event(self, value: Evaluate) -> set[str]:
        return {*self.where(self.event, value)}

    def _at(self, address: str, value: Evaluate, text: str) -> sympy.Expr | str:
        own = dict(zip(("row", "column"), self.outcomes[address], strict=True))
        if is_word(word := own.get(text, text)) and word in (*self.rows, *self.columns):
            return word
        return value(text, {name: value(it) for name, it in own.items() if not is_word(it)})

    def expressions(self) -> list[str]:
        return []

    def texts(self) -> list[str]:
        own = (text for wrong in self.wrong for text in (wrong.misconception, wrong.reply))
        return [self.ask, self.reply, *self.hints, *own, *self.headings, *self.rows, *self.columns]

    def rightness(self) -> list[object]:
        return [*super().rightness(), self.cells, self.event, self.show]

    def mistakes(self, variant: Variant) -> Iterator[str]:
        events = [self.event, *(wrong.answer for wrong in self.wrong)]
        found = [tuple(self.where(event, variant.value)) for event in events]
        if self.event and not all(found):
            yield f"no outcome has `{events[found.index(())]}`, so there is nothing to tick."
        if len(set(found)) < len(found):
            yield "two of its answers are the same."
        for address in self.outcomes:
            self._shown(variant, address)

    def spoken(self, variant: Variant, address: str) -> str:
        both = zip(self.headings, self.outcomes[address], strict=True)
        return variant.fill(", ".join(f"{heading} {value}" for heading, value in both))

    def control(self, variant: Variant, address: str, name: str, text: str) -> Node:
        ticked = bool(drafted.get()(name, text))
        return h.input(type="checkbox", name=name, checked=ticked), self._shown(variant, address)

    def _shown(self, variant: Variant, address: str) -> Node:
        return (text := self._text(variant, address)) and h.span[text]

    def _text(self, variant: Variant, address: str) -> str:
        if not self.show:
            return self.shown.get(address, "")
        return with_minus(str(self._at(address, variant.value, self.show)))

    def advice(self, variant: Variant) -> str:
        return "Tick every outcome in the event."

    def _ticked(self, answer: str) -> list[str]:
        return [at for at, text in self.entries(answer).items() if text.strip()]

    def as_given(self, variant: Variant, answer: str) -> Node:
        ticked = self._ticked(answer)
        return variant.html(_listed(ticked), inline=True) if ticked else answer

    def mark(self, variant: Variant, answer: str, earlier: Mapping[str, Mark]) -> Mark:
        if not (ticked := {*self._ticked(answer)}):
            return Mark("unreadable", self.advice(variant), share=Fraction(0))
        right = self._event(variant.value)
        status: Status = "right" if ticked == right else "wrong"
        named, reply = "", variant.fill(self.reply)
        if status == "wrong" and ticked == self.outcomes.keys():
            return Mark("wrong", _EVERY_CELL, share=Fraction(0))
        if status == "wrong" and ("carried", ticked) in following(variant, earlier, self._event):
            status, reply, right = "carried", MEND_THAT_FIRST, ticked
        elif status == "wrong":
            named, reply = self._error(variant, ticked, right)
        good: Status = "carried" if status == "carried" else "right"
        count = sympy.Integer(len(ticked))
        return Mark(
            status,
            reply,
            named,
            value=count,
            share=Fraction(len(ticked & right), len(ticked | right)),  # an empty cell earns nothing
            cells={at: good if at in right else "wrong" for at in ticked},
        )

    def _error(self, variant: Variant, ticked: set[str], right: set[str]) -> tuple[str, str]:
        for wrong in self.wrong:
            if ticked == {*self.where(wrong.answer, variant.value)}:
                return wrong.misconception, variant.fill(wrong.reply)
        if ticked == self.outcomes.keys() - right:
            return _OPPOSITE
        turned = {", ".join(self.outcomes[at][::-1]) for at in ticked}
        doubles = {at for at, (row, column) in self.outcomes.items() if row == column}
        if right == ticked | turned and ticked & turned <= doubles:
            return _ONE_ORDER
        extra, missing = len(ticked - right), len(right - ticked)
        said = [
            f"You have ticked {counted(extra, 'outcome')} outside the event, marked ✗."
            * bool(extra),
            f"You have missed {counted(missing, 'outcome')}." * bool(missing),
        ]
        return "", " ".join(filter(None, said))

    def drawing(self, variant: Variant, cell: Cell) -> Node:
        barred = h.span(".zl-cell")[h.span(aria_hidden="true")["–"], unseen["impossible"]]
        rows = [
            (
                r,
                [
                    cell(at) if (at := f"{r}, {c}") in self.outcomes else barred
                    for c in self.columns
                ],
            )
            for r in self.rows
        ]
        side, top = (h.b[variant.html(heading, inline=True)] for heading in self.headings)
        return h.div(".zl-axes")[top, side, ruled_table(variant, "", self.columns, rows)]

    def printed(self, variant: Variant, address: str, filled: bool) -> Node:
        value = partial(self._at, address, variant.value)
        ringed = filled and (holds(self.event, value) if self.event else address in self.ringed)
        shown = self._shown(variant, address) or (ringed and h.span(aria_hidden="true")["✓"])
        return h.span(".zl-cell" + ".zl-ringed" * ringed)[shown, ringed and unseen[" marked"]]

    def picture(self, variant: Variant) -> Node:
        return self.diagram(variant, filled=True)

    def key(self, variant: Variant) -> str:
        return variant.fill(_listed(self.where(self.event, variant.value)))

    def typed_key(self, variant: Variant) -> str:
        return self.kept(dict.fromkeys(self.where(self.event, variant.value), "on"))

    def errors(self, variant: Variant) -> list[tuple[str, str]]:
        sizes = (len(self.where(wrong.answer, variant.value)) for wrong in self.wrong)
        return [
            (f"{counted(size, 'cell')} marked", wrong.misconception)
            for size, wrong in zip(sizes, self.wrong, strict=True)
        ]


def _listed(addresses: Sequence[str]) -> str:
    return ", ".join(f"({at})" for at in addresses)
