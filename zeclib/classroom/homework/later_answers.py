"""Fits the answers of an edited question to the versions of it that learners were given."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache

from zeclib.questions import BankError, Question, Variant
from zeclib.questions.blanks import blank
from zeclib.questions.model import Values, in_words
from zeclib.text.wording import counted

_HOW_IT_IS_MARKED = ("marks", "reason", "advice", "figures", "symbols", "letters", "odds")


def with_answers_of(new: Question, asked: Question) -> Question | None:
    """Returns the question that learners had with the new answers, if those fit every version.

    A version is known by what it shows, since the correction may be to a number that it hides.
    """
    if [part.name for part in new.parts] != [part.name for part in asked.parts]:
        return None
    parts = tuple(replace(a, ask=b.ask) for a, b in zip(new.parts, asked.parts, strict=True))
    mended = replace(new, title=asked.title, ask=asked.ask, picture=asked.picture, parts=parts)

    @cache
    def shows(numbers: tuple[tuple[str, str], ...]) -> str:
        with suppress(BankError):
            return _on_show(Variant(mended, dict(numbers)))
        return ""

    def fitting(version: Values) -> Iterator[Values]:
        seen = _on_show(Variant(asked, version))
        tried = [*[version] * (version in new.variants), *new.variants, version]
        return (values for values in tried if shows(tuple(values.items())) == seen)

    found = [next(fitting(version), None) for version in asked.variants]
    versions = tuple(values for values in found if values is not None)
    return None if None in found else replace(mended, variants=versions)


def change_between(old: Question, new: Question) -> str:
    """Says one way in which they mark differently, if there is any. Every version is tried."""
    said = []
    for before, after in zip(_variants(old), _variants(new), strict=True):
        for was, now in zip(old.parts, new.parts, strict=True):
            if (key := now.typed_key(after)) != (old_key := was.typed_key(before)):
                answer = f"the answer {key:.60} in place of {old_key:.60}"
                numbers = in_words(before.values)
                answer += f" when {numbers:.120}" * bool(numbers)
                said.append("other values in its diagram" if now.cells else answer)
            elif now.marks != was.marks:
                said.append(f"{counted(now.marks, 'mark')} in place of {was.marks}")
            elif now.leeway(after) != was.leeway(before):
                said.append(f"a tolerance of {now.leeway(after)} in place of {was.leeway(before)}")
    return next(iter(said), "another rule for what is right" * (_rules(old) != _rules(new)))


def has_other_words(new: Question, asked: Question) -> bool:
    """Whether it may now ask for something else."""

    def words(question: Question) -> list[object]:
        texts = question.ask, *(part.ask for part in question.parts)
        return [question.picture, *map(str.split, texts)]

    return words(new) != words(asked)


def _rules(question: Question) -> list[object]:
    return [part.rightness() for part in question.parts]


def _variants(question: Question) -> Iterator[Variant]:
    return (Variant(question, values) for values in question.variants)


def _on_show(variant: Variant) -> str:
    table = blank(variant)
    for step in table["steps"]:
        step |= dict.fromkeys(_HOW_IT_IS_MARKED)
    return json.dumps(table, sort_keys=True)
