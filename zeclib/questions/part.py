"""One thing to answer: a step of a derivation, or the whole of any other question.

Each kind of question is a subclass in kinds/, which reads its fields, draws its box, marks, and
prints its key. docs/extending.md shows how to add one.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar, Self

import htpy as h
import sympy
from htpy import Node

from zeclib.answers.laws import Phi
from zeclib.controls import text_box
from zeclib.questions.fields import Fields
from zeclib.questions.marking import Mark
from zeclib.questions.rounding import (
    FEWEST_FIGURES,
    Precision,
    figures_needed,
    figures_stated,
)
from zeclib.questions.variants import Evaluate, Numbers, Variant
from zeclib.text.numbers import decimal, with_minus

Typeset = Callable[..., Node]  # Markdown as HTML, for the screen or for paper
KINDS: dict[str, type["Part"]] = {}  # by name. Each joins as it is defined
_LONGEST_EXACT = 20  # characters; a longer fraction tells a learner nothing


@dataclass(frozen=True)
class Wrong:
    """A known wrong answer."""

    answer: str
    misconception: str
    reply: str
    results: tuple[bool | str, ...] = ()  # of a wrong function, case by case
    cells: tuple[tuple[str, str], ...] = ()  # of a wrong diagram: each address, and its value

    @classmethod
    def all_in(cls, fields: Fields, answer: str = "answer") -> tuple[Self, ...]:
        return tuple(
            cls(each.text(answer), each.misconception(), each.text("reply"))
            for each in fields.tables("wrong")
        )


@dataclass(frozen=True, kw_only=True)
class Part:
    """The base of every kind of question. A subclass reads its fields, draws its box and marks.

    Its `kind` is the name that question files use. docs/extending.md has a whole example.
    """

    kind: ClassVar[str]  # as a question file names it
    in_words: ClassVar[bool] = False  # it is kept for a teacher to mark
    in_code: ClassVar[bool] = False  # it is answered by a function, and so only in a lesson

    name: str
    ask: str = ""
    hints: tuple[str, ...] = ()
    reply: str = ""
    answer: str = ""  # an expression, whose value later steps and texts can use by `name`
    symbols: tuple[str, ...] = ()  # in that expression
    wrong: tuple[Wrong, ...] = ()
    reason: bool = False
    exact: bool = False  # a rounded answer will not do
    marks: int = 1  # what it is worth, beside the other parts of a homework

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            KINDS[cls.kind] = cls

    # Reading

    @classmethod
    def read(cls, fields: Fields, predict: bool) -> dict[str, Any]:
        """Return this kind's own attributes, read from its `fields` in a question file."""
        return {}

    @property
    def names(self) -> Sequence[str]:
        """The names by which later steps and texts can use its values."""
        return (self.name,) if self.answer else ()

    def numbers(self, value: Evaluate) -> Numbers:
        """The value of each of its names."""
        return {name: value(self.answer) for name in self.names}

    def expressions(self) -> list[str]:
        """The author's expressions that a learner might also type."""
        return [text for text in (self.answer, *(each.answer for each in self.wrong)) if text]

    def texts(self) -> list[str]:
        """All its Markdown."""
        known = (text for wrong in self.wrong for text in (wrong.misconception, wrong.reply))
        return [self.ask, self.reply, *self.hints, *known]

    def misconceptions(self) -> set[str]:
        """The misconceptions that its known wrong answers show."""
        return {each.misconception for each in self.wrong}

    @property
    def model_code(self) -> str:
        """The function that answers it, if it asks for one."""
        return ""

    def mistakes(self, variant: Variant) -> Iterator[str]:
        """What its author has got wrong."""
        return iter(())

    def rightness(self) -> list[object]:
        """All that decides which answers are right. Hand-ins carry a digest of it."""
        return [
            self.name,
            self.kind,
            self.answer,
            self.exact,
            "",
        ]  # the last is the odds' direction

    # Answering

    @property
    def cells(self) -> Sequence[str]:
        """A label for each box, if there are several. The answer has a line for each."""
        return ()

    @property
    def choices(self) -> dict[str, str]:
        """The Markdown of each answer on offer, by its letter."""
        return {}

    def boxes(self, name: str, answer: str) -> dict[str, str]:
        """The name of each box on the page, and its share of the answer."""
        lines = [line.partition(": ")[2] for line in answer.split("\n")] + [""] * len(self.cells)
        return {f"{name}-{at}": lines[at] for at in range(len(self.cells))} or {name: answer}

    def joined(self, texts: Sequence[str]) -> str:
        """The answer that boxes with those texts give."""
        if not self.cells or not "".join(texts).strip():
            return "".join(texts)
        return "\n".join(f"{at}: {text}" for at, text in zip(self.cells, texts, strict=True))

    def box(self, variant: Variant, name: str, answer: str, reason: str, buttons: Node) -> Node:
        """Return the HTML of the answer's controls, and of the reason's if it takes one.

        The controls are named as `boxes(name, answer)` says.
        """
        raise NotImplementedError

    def marked_box(
        self, variant: Variant, name: str, answer: str, reason: str, buttons: Node, mark: Mark
    ) -> Node:
        """The answer box, in which each cell may show how it was marked."""
        return self.box(variant, name, answer, reason, buttons)

    def blank(self, variant: Variant) -> dict[str, Any]:
        """Describes its box for a homework's file, in a way that owes nothing to its answer.

        blanks.py reads the description. Unless a kind has its own, a learner gets its `choices`,
        or else a plain box for each of its `cells`.
        """
        if self.choices:
            return {"box": "options", "options": list(map(variant.fill, self.choices.values()))}
        return {"box": "words"} if self.in_words else {"box": "lines", "labels": [*self.cells]}

    def unfinished(self, variant: Variant, answer: str) -> str:
        """Markdown about what its form lacks, such as a cell. It never says what is right."""
        return ""

    def reading(self, variant: Variant, answer: str) -> Mark:
        """How an answer is read, for a page that must not tell whether it is right."""
        mark = self.mark(variant, answer, {})
        return mark if mark.status == "unreadable" else Mark("kept", read_as=mark.read_as)

    def line(self, label: str, name: str, text: str, **more: Any) -> Node:
        """A box of one line, in which Enter checks this part."""
        return text_box(label, name, text, enter="check", data_value=self.name, **more)

    def reason_box(self, name: str, reason: str) -> Node:
        return (
            self.reason and h.div(".zl-reason")[self.line("Your reason", f"{name}-reason", reason)]
        )

    def as_given(self, variant: Variant, answer: str) -> Node:
        """An answer as it is quoted back."""
        return answer

    # Rounding

    def roundable(self, variant: Variant) -> list[tuple[sympy.Expr, list[sympy.Expr]]]:
        """Each right value that may be rounded, with the wrong ones that are known in its place."""
        return []

    def leeway(self, variant: Variant) -> sympy.Expr:
        """How far out a value may be, besides its rounding."""
        return sympy.S.Zero

    def precision(self, variant: Variant) -> Precision:
        if not (values := self.roundable(variant)) or variant.question.predict:
            return Precision()
        needed = max(figures_needed(*each, self.leeway(variant)) for each in values)
        stated = figures_stated((self.ask, variant.question.ask), (right for right, _ in values))
        return Precision(needed if needed <= variant.most_figures else FEWEST_FIGURES, stated)

    def blank_precision(self, variant: Variant) -> Precision:
        """What its box asks of a rounding in a blank: the variant's most, whatever its answer."""
        stated = figures_stated((self.ask, variant.question.ask), None)
        return Precision(variant.most_figures, stated)

    def needs_more_figures(self, variant: Variant) -> bool:
        """Whether its box asks for more than the usual two, and so may refuse fewer."""
        return self.precision(variant).needed > FEWEST_FIGURES

    # Marking

    def mark(self, variant: Variant, answer: str, earlier: Mapping[str, Mark]) -> Mark:
        """Return the `Mark` for a saved answer that is not blank. No code is run.

        `earlier` has the marks of the earlier steps, by name.
        """
        return Mark("kept")

    def attempt(self, variant: Variant, given: object, earlier: Mapping[str, Mark]) -> Mark:
        """What an answer deserves as it is given in a lesson."""
        return self.mark(variant, text, earlier) if (text := self.kept(given)) else Mark("blank")

    def kept(self, given: object) -> str:
        """What is saved of an answer, which may have come from code."""
        return "" if given is None or given is ... else str(given).strip()

    # Printing

    def room(self, variant: Variant, typeset: Typeset) -> Node:
        """Return the HTML of the room in which the learner writes on a worksheet."""
        raise NotImplementedError

    def diagram(self, variant: Variant, filled: bool = False) -> Node:
        """The part's drawing, if it has one, for a page on which nothing can be typed."""
        return None

    def reordered(self) -> Self:
        """The part as it stands on the second of two worksheets."""
        return self

    def key(self, variant: Variant) -> str:
        """Return the right answer in Markdown. Words and code have only the solution."""
        if self.is_unwieldy(variant):
            value = variant.numbers[self.name]
            size = Fraction(value) if value.is_Rational else float(value)
            return f"about {with_minus(decimal(size))}"
        return variant.fill(f"<<{self.name}>>") if self.answer else ""

    def is_unwieldy(self, variant: Variant) -> bool:
        """Whether the answer may be rounded, and is not worth reading in full."""
        value = variant.numbers.get(self.name)
        if value is None or self.exact or value.is_Integer or not value.is_number:
            return False
        return bool(value.has(Phi) or (value.is_Rational and len(str(value)) > _LONGEST_EXACT))

    def printed_key(self, variant: Variant) -> str:
        """The right answer, in the forms that a teacher will meet on paper."""
        return self.key(variant)

    def typed_key(self, variant: Variant) -> str:
        """The right answer, as it would be typed."""
        return ""

    def errors(self, variant: Variant) -> list[tuple[str, str]]:
        """Each wrong answer to expect on paper, in Markdown, and its misconception."""
        return []
