"""A question with its parameters filled in."""

import re
from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property, lru_cache
from hashlib import sha256
from typing import TYPE_CHECKING, Protocol, Self

import sympy
from htpy import Node
from markupsafe import Markup

from zeclib.answers.doubts import Reader
from zeclib.answers.reading import read_by
from zeclib.answers.units import units_in
from zeclib.questions.model import BankError, Question, Values, in_words
from zeclib.questions.rounding import MOST_FIGURES
from zeclib.text.markup import html
from zeclib.text.numbers import to_places
from zeclib.text.typeset import markdown
from zeclib.text.wording import PLURAL, agreeing, explained

if TYPE_CHECKING:
    from zeclib.questions.part import Part

Numbers = Mapping[str, sympy.Expr]

PLACEHOLDER = re.compile(r"<<([^<>:]+)(?::\s*(\d)(%?)\s*)?>>")
_COUNTED = re.compile(rf"(?<![/\w])((\$?)<<[^<>]+>>\2)(\**\s+(?:more\s+)?{PLURAL})")
_WORD = re.compile("[A-Za-z]{2}")
_MATHS = re.compile(r"((?<!\\)\$\$.+?\$\$|(?<!\\)\$.+?\$)", re.DOTALL)


class Evaluate(Protocol):
    """Works out an author's expression."""

    def __call__(self, expression: str, instead: Numbers | None = None, /) -> sympy.Expr: ...


class Variant:
    """A `question` with one set of its numbers filled in.

    `values` gives the text of each of its parameters. Left out, they are those that the lesson
    shows. No box asks for more significant figures than `most_figures`, so that an answer is marked
    as it was asked for.
    """

    def __init__(
        self, question: Question, values: Values | None = None, most_figures: int = MOST_FIGURES
    ) -> None:
        self.question, self.most_figures = question, most_figures
        self.values = dict(question.variants[0] if values is None else values)
        if self.values.keys() != question.variants[0].keys():
            names = ", ".join(question.variants[0]) or "none"
            raise self.mistake(f"these are not its parameters, which are: {names}.")

    @classmethod
    def chosen_for(cls, question: Question, key: str) -> Self:
        """Return a variant that is always the same for one `key`.

        It is not the one that the lesson shows, if there is another.
        """
        others = question.variants[1:] or question.variants
        digest = sha256(f"{question.slug}\n{key}".encode(errors="replace")).digest()
        return cls(question, others[int.from_bytes(digest) % len(others)])

    def mistake(self, message: str) -> BankError:
        with_values = in_words(self.values)
        where = f" (with {with_values:.120})" if with_values else ""
        return BankError(f"{self.question.file}, {self.question.slug}{where}: {message}")

    @cached_property
    def numbers(self) -> Numbers:
        """The value of every parameter that is not a word, of every `let` and of every answer."""
        written = {name: text for name, text in self.values.items() if not is_word(text)}
        written |= self.question.let
        numbers: dict[str, sympy.Expr] = {}
        for name, text in written.items():
            numbers[name] = self._read(text, numbers)

        def so_far(expression: str, instead: Numbers | None = None) -> sympy.Expr:
            return self._read(expression, {**numbers, **(instead or {})})

        for part in self.question.parts:
            numbers.update(part.numbers(so_far))
        return numbers

    def value(self, expression: str, instead: Numbers | None = None) -> sympy.Expr:
        """An author's expression worked out, with some of the numbers changed if need be."""
        return self._read(expression, {**self.numbers, **(instead or {})})

    def units(self, part: "Part", answer: str) -> frozenset[str]:
        """The question's words for what that part counts. Most answers have no word to look up."""
        texts = part.ask, self.question.ask
        return units_in(*map(self.fill, texts)) if _WORD.search(answer) else frozenset()

    @property
    def figures(self) -> int:
        """The most significant figures that any of its boxes asks for."""
        return max(part.precision(self).needed for part in self.question.parts)

    @property
    def asked(self) -> Markup:
        """The question's words, and its picture."""
        return html(self.html(self.question.ask), self.picture)

    @property
    def picture(self) -> Node:
        """The diagram or the cards under the question's words, if it has any."""
        return self.question.picture.picture(self) if self.question.picture else None

    def answer(self, part: "Part") -> str:
        """Return a part's right answer in Markdown, for a key. Words and code have none."""
        return part.key(self)

    @property
    def solution(self) -> str:
        """The worked solution in Markdown, with any model code."""
        code = self.question.part().model_code
        return self.fill(self.question.solution) + f"\n\n```\n{code}\n```" * bool(code)

    def fill(self, text: str) -> str:
        """Return Markdown with each `<<expression>>` worked out, as TeX if it is inside maths."""
        pieces = _MATHS.split(_COUNTED.sub(self._agreeing, text))
        pieces[::2] = [PLACEHOLDER.sub(self._in_prose, piece) for piece in pieces[::2]]
        pieces[1::2] = [PLACEHOLDER.sub(self._in_maths, piece) for piece in pieces[1::2]]
        return "".join(pieces)

    def html(self, text: str, inline: bool = False) -> Markup:
        """Fill in a text as `fill` does, and typeset it."""
        filled = self.fill(text)
        with explained("", self.mistake):
            return markdown(filled, inline)

    def _agreeing(self, counted: re.Match[str]) -> str:
        """Make a noun agree with its number, so that no variant says "1 chips"."""
        count, _, noun = counted.groups()
        return count + agreeing(PLACEHOLDER.sub(self._in_maths, count), noun)

    def _in_prose(self, placeholder: re.Match[str]) -> str:
        if is_word(word := self.values.get(placeholder[1].strip(), "")):
            return word
        tex = self._in_maths(placeholder)
        plain = re.fullmatch(r"-?[\d.]+(\\%)?", tex)
        return tex.replace("\\", "").replace("-", "−") if plain else f"${tex}$"

    def _in_maths(self, placeholder: re.Match[str]) -> str:
        expression, places, percent = placeholder.groups()
        written = self.values.get(expression.strip(), "")
        if is_word(written):
            return rf"\text{{{written}}}"
        if places is None and re.search("[.%]", written):  # 0.3 should not turn into a fraction
            return written.replace("%", r"\%")
        value = self.value(expression)
        if places is None:
            return str(sympy.latex(value))
        if not value.is_number:
            raise self.mistake(f"{placeholder[0]} cannot be rounded, as it is not a number.")
        exact = Fraction(value if value.is_Rational else str(value.evalf(40)))
        return to_places(exact, int(places), 100 if percent else 1) + r"\%" * bool(percent)

    def _read(self, expression: str, numbers: Numbers) -> sympy.Expr:
        allowed = {symbol for part in self.question.parts for symbol in part.symbols}
        bare = expression.replace("_", "")
        disguised = not bare.isascii() or "\\" in bare or "{" in bare  # as a name may be
        used = (it for it in numbers.items() if disguised or it[0].replace("_", "") in bare)
        with explained(f"`{expression:.80}` cannot be read.", self.mistake):
            value = _worked_out(self.question.author, expression, tuple(used), frozenset(allowed))
        if unknown := sorted(set(map(str, value.free_symbols)) - allowed):
            said = f"`{expression:.80}` uses {', '.join(unknown)}, which has no value."
            raise self.mistake(said + " To multiply, write *." * ("x" in map(str.lower, unknown)))
        return value


@lru_cache(maxsize=8192)
def _worked_out(
    author: Reader,
    expression: str,
    numbers: tuple[tuple[str, sympy.Expr], ...],
    symbols: frozenset[str],
) -> sympy.Expr:
    """Variants share most of their numbers, and a diagram asks for each of its own many times."""
    return read_by(author, expression, dict(numbers), symbols)


def is_word(value: str) -> bool:
    return any(map(str.isalpha, value))
