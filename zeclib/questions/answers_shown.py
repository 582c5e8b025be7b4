"""Finds an answer that a question's own words give away once all its steps are on one page."""

import re

import sympy

from zeclib.questions.blanks import blank
from zeclib.questions.model import BankError, Question
from zeclib.questions.variants import Variant
from zeclib.questions.writer import Table

_TRIED = 5  # variants. A number that matches an answer in only some of them is a coincidence


def shows_an_answer(question: Question) -> bool:
    """Whether it shows something that is worked out from an answer, or a step gives one away."""
    variants = [Variant(question, values) for values in question.variants[:_TRIED]]
    before, after = (set.intersection(*it) for it in zip(*map(_shown, variants), strict=True))
    return _uses_an_answer(variants[0]) or bool(after - before)


def _uses_an_answer(variant: Variant) -> bool:
    answers = {name for part in variant.question.parts for name in part.names}
    other = Variant(variant.question, variant.values)
    other.numbers = {
        name: 3 * it + sympy.Rational(1, 7) if name in answers else it
        for name, it in variant.numbers.items()
    }
    try:
        return blank(other) != blank(variant)
    except BankError:
        return True


def _shown(variant: Variant) -> tuple[set[str], set[str]]:
    """The names of the answers whose values are on show by their own step, and after it."""
    table, before, after = blank(variant), set(), set()
    texts = [_texts(table, "picture"), *(_texts(step, "diagram") for step in table["steps"])]
    for end, part in enumerate(variant.question.parts, 2):
        for name in part.names:
            value = variant.numbers[name]
            forms = "|".join(re.escape(form) for form in (sympy.latex(value), str(value)))
            alone = re.compile(rf"(?<![\w./{{^])(?:{forms})(?![\w/}}]|\.\d)")
            if any(map(alone.search, texts[:end])):
                before.add(name)
            if any(map(alone.search, texts[end:])):
                after.add(name)
    return before, after


def _texts(table: Table, drawing: str) -> str:
    return " ".join([table["ask"], *table.get(drawing, {}).get("shown", {}).values()])
