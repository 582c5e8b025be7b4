"""A blank is a question with its numbers filled in and its answers left out.

`blank` writes one as plain data, and `read_blank` makes it a question again. Reading works nothing
out, so all that a blank holds stays text. docs/formats.md lists its fields.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Any

import sympy
from htpy import Node

from zeclib.answers import Verdict, judge
from zeclib.controls import advice, row
from zeclib.questions.fields import Fields
from zeclib.questions.kinds.choice import Choice, Option
from zeclib.questions.kinds.diagram import Diagram
from zeclib.questions.kinds.explanation import Explanation
from zeclib.questions.kinds.typed import Typed
from zeclib.questions.marking import Mark
from zeclib.questions.model import BankError, Question
from zeclib.questions.part import Part
from zeclib.questions.pictures import diagram_kind, read_blank_picture
from zeclib.questions.reader import MOST_MARKS, NAME
from zeclib.questions.rounding import FEWEST_FIGURES, MOST_FIGURES, Precision
from zeclib.questions.variants import PLACEHOLDER, Variant
from zeclib.questions.writer import Table

MOST_CHARACTERS = 100_000  # in one blank
MOST_PARTS = 40


def blank(variant: Variant, figures: int = FEWEST_FIGURES) -> Table:
    """All that a learner sees of that variant before they answer, and nothing else.

    Every box that may be rounded asks for so many significant `figures`.
    """
    question, variant = variant.question, copy(variant)
    variant.most_figures = figures
    steps = [
        {"name": part.name, "ask": variant.fill(part.ask), "marks": part.marks}
        | {"reason": part.reason}
        | part.blank(variant)
        for part in question.parts
    ]
    table: Table = {"title": question.title, "ask": variant.fill(question.ask), "steps": steps}
    if question.picture:
        table |= {"picture": question.picture.blank_picture(variant)}
    # An answer names each cell by its headings as they were written, so those are not filled in.
    left = (found[0] for text in _texts_in(table) for found in PLACEHOLDER.finditer(text))
    headings = {text: [variant.fill(text), variant.fill(f"${text}$")[1:-1]] for text in left}
    return table | ({"headings": headings} if headings else {})


def _texts_in(held: object) -> Iterator[str]:
    if isinstance(held, str):
        yield held
    elif isinstance(held, dict | list):
        for each in [*held, *held.values()] if isinstance(held, dict) else held:
            yield from _texts_in(each)


def read_blank(slug: str, table: object) -> Variant:
    """Makes a blank into a variant that can be shown and answered. A damaged one is refused."""
    if len(json.dumps(table)) > MOST_CHARACTERS:
        raise BankError(f"it has over {MOST_CHARACTERS:,} characters.")
    fields = Fields(table)
    parts = tuple(map(_part, fields.tables("steps")))
    if not 0 < len({part.name for part in parts}) == len(parts) <= MOST_PARTS:
        raise BankError(f"it needs from 1 to {MOST_PARTS} steps, with different names.")
    question = Question(
        slug=slug,
        file="The homework",
        title=fields.text("title"),
        level="core",
        ask=fields.text("ask"),
        parts=parts,
        solution="",
        variants=({},),
        let={},
        predict=False,
        after=(),
        cards=False,
        homework=True,
        picture=read_blank_picture(fields.inner("picture")) if "picture" in fields.table else None,
    )
    headings = Fields(fields.get("headings", dict, {}), "headings")
    return _Blank(question, {text: headings.texts(text) for text in headings.table})


class _Blank(Variant):
    """It looks its headings up, and leaves anything else between << and >> as it is."""

    def __init__(self, question: Question, headings: Mapping[str, Sequence[str]]) -> None:
        super().__init__(question)
        self._headings = {text: both for text, both in headings.items() if len(both) == 2}

    def _in_prose(self, placeholder: re.Match[str]) -> str:
        return self._headings.get(placeholder[0], [placeholder[0]])[0]

    def _in_maths(self, placeholder: re.Match[str]) -> str:
        return self._headings.get(placeholder[0], [placeholder[0]])[-1]

    def value(self, expression: str, instead: Any = None) -> sympy.Expr:
        """The only numbers that a blank has are the ranks of the cards in its picture."""
        if not re.fullmatch("[0-9]{1,2}", expression):
            raise self.mistake(f"`{expression:.40}` is not a rank.")
        return sympy.Integer(expression)


@dataclass(frozen=True, kw_only=True)
class _Line(Typed):
    """A box for mathematics, which says how it reads an answer."""

    advised: str
    figures: int
    odds: str | None  # their direction, if it asks for odds
    known: tuple[str, ...]  # the letters that may stand for a value

    def advice(self, variant: Variant) -> str:
        return self.advised

    def precision(self, variant: Variant) -> Precision:
        return Precision(self.figures)

    def judged(self, variant: Variant, answer: str, expected: sympy.Expr) -> Verdict:
        letters = (*self.symbols, *self.known)
        if self.odds is None:
            return judge(answer, expected, symbols=letters, units=variant.units(self, answer))
        return judge(answer, f"({expected}) to 1 {self.odds}", "odds", symbols=letters)


@dataclass(frozen=True, kw_only=True)
class _Lines(Part):
    """Plain boxes, for a kind that describes no box of its own."""

    labels: tuple[str, ...]

    @property
    def cells(self) -> Sequence[str]:
        return self.labels

    def box(self, variant: Variant, name: str, answer: str, reason: str, buttons: Node) -> Node:
        boxes = self.boxes(name, answer)
        lines = map(self.line, self.labels or ["Your answer"], boxes, boxes.values())
        return row(list(lines)), self.reason_box(name, reason), row(buttons)


@dataclass(frozen=True, kw_only=True)
class _Drawn(Part):
    """A diagram that has no values but those on show."""

    drawn: Diagram
    advised: str

    @property
    def cells(self) -> Sequence[str]:
        return self.drawn.cells

    def boxes(self, name: str, answer: str) -> dict[str, str]:
        return self.drawn.boxes(name, answer)

    def joined(self, texts: Sequence[str]) -> str:
        return self.drawn.joined(texts)

    def box(self, variant: Variant, name: str, answer: str, reason: str, buttons: Node) -> Node:
        drawn = self.drawn.marked_diagram(variant, name, answer, Mark("blank"))
        return drawn, advice[self.advised], row(buttons)

    def unfinished(self, variant: Variant, answer: str) -> str:
        return self.drawn.incomplete(variant, answer)

    def as_given(self, variant: Variant, answer: str) -> Node:
        return self.drawn.as_given(variant, answer)


def _part(fields: Fields) -> Part:
    name, marks = fields.text("name"), fields.get("marks", int)
    if not NAME.fullmatch(name) or not 1 <= marks <= MOST_MARKS:
        raise fields.mistake("its name or its marks cannot be read.")
    shared: dict[str, Any] = {"name": name, "ask": fields.text("ask", ""), "marks": marks}
    shared["reason"] = fields.get("reason", bool)
    match fields.one_of("box", ("line", "lines", "options", "words", "diagram"), ""):
        case "line":
            odds = fields.text("odds", "") if "odds" in fields.table else None
            symbols, known = fields.texts("symbols"), fields.texts("letters")
            if odds not in (None, "", "against", "in favour"):
                raise fields.mistake("the direction of its odds cannot be read.")
            figures = min(fields.get("figures", int, FEWEST_FIGURES), MOST_FIGURES)
            shared |= {"advised": fields.text("advice"), "figures": max(figures, FEWEST_FIGURES)}
            return _Line(**shared, odds=odds, symbols=symbols, known=known)
        case "lines":
            return _Lines(**shared, labels=fields.texts("labels"))
        case "options":
            options = tuple(Option(text, False, "", "") for text in fields.texts("options"))
            return Choice(**shared, options=options)
        case "words":
            return Explanation(**shared)
    kind = diagram_kind(diagram := fields.inner("diagram"))
    drawn = replace(kind(name=name, **kind.read_blank(diagram)), ask=shared["ask"])
    return _Drawn(**shared, drawn=drawn, advised=fields.text("advice"))
