"""Proofread the question in the form, and say what is found in the form's own terms."""

import json
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from zeclib.classroom.authoring.form import DRAFT, Form
from zeclib.engine.errors import Refusal
from zeclib.questions.model import BankError, Question, Values, in_words
from zeclib.questions.proofreading import check_together, check_variant
from zeclib.questions.variants import Variant

MOST_WHILE_TYPING = 20  # sets of numbers. To try all 200 at every pause would make the form lag


class Findings(NamedTuple):
    """What came of trying a question with some of its sets of numbers, or with all."""

    question: Question | None  # None while the form does not yet make one
    mistake: str = ""  # the first
    tried: int = 0
    faulty: tuple[Values, ...] = ()  # the sets with a mistake, if others have none


def findings(form: Form, every: bool = False) -> Findings:
    """Try the form's question with `every` set of its numbers, or else with a spread of them."""
    return _findings(json.dumps(form.plain()), every)


def spread(question: Question, most: int) -> list[Variant]:
    """Choose at most so many of a question's variants, evenly spaced from the first."""
    step = ceil(len(question.variants) / most)
    return [Variant(question, values) for values in question.variants[::step]]


@lru_cache(maxsize=8)
def _findings(held: str, every: bool) -> Findings:
    try:
        question = Form.from_plain(json.loads(held)).question()
    except Refusal as refusal:
        return Findings(None, _as_sentence(str(refusal)))
    variants = spread(question, len(question.variants) if every else MOST_WHILE_TYPING)
    faulty: list[tuple[Variant, str]] = []
    for variant in variants:
        try:
            check_variant(variant)
        except BankError as mistake:
            faulty.append((variant, _unplaced(mistake)))
    if len(faulty) == len(variants):
        return Findings(question, _as_sentence(faulty[0][1]), len(variants))
    if faulty:
        said = f"With {in_words(faulty[0][0].values)}: {faulty[0][1]}"
        return Findings(question, said, len(variants), tuple(each.values for each, _ in faulty))
    try:
        check_together(variants)
    except BankError as mistake:
        return Findings(question, _as_sentence(_unplaced(mistake)), len(variants))
    return Findings(question, "", len(variants))


def _unplaced(mistake: BankError) -> str:
    """A message without the file, the slug and the numbers with which it begins."""
    rest = str(mistake).removeprefix(f"{DRAFT}, {DRAFT}")
    return rest.partition("): " if rest.startswith(" (") else ": ")[2]


def _as_sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
