"""Find an author's mistakes before a learner does, by working every variant of every question."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

from zeclib.answers import judge
from zeclib.questions import bank
from zeclib.questions.model import BankError, Lesson, Note, Question
from zeclib.questions.variants import Variant
from zeclib.text.typeset import markdown

_CODE = re.compile(r"<code.*?</code>", re.DOTALL)
_LEFT_OVER = re.compile(r"\\[a-zA-Z]+|\$|&lt;&lt;|&gt;&gt;")
_CURES = {
    "$": "Write \\$ for a dollar sign, and put mathematics between two plain ones.",
    "<<": "A number that varies is written as in <<n>>.",
    ">>": "A number that varies is written as in <<n>>.",
}


def proofread(lesson: str | int | None = None) -> list[str]:
    """Return a sentence for each mistake in that lesson's question file, or in all the files."""
    every = bank.question_files()
    return mistakes_in(every if lesson is None else [bank.lesson(lesson)], every)


def mistakes_in(lessons: Sequence[Lesson], every: Sequence[Lesson]) -> list[str]:
    """A sentence for each mistake in some lessons. `every` is the whole bank that they are in."""
    slugs = Counter(slug for each in every for slug in (*each.questions, *each.notes))
    questions = {slug for each in every for slug in each.questions}
    skills = {skill.slug for each in every for skill in each.skills}
    mistakes: list[str] = []
    for each in lessons:
        mistakes += each.mistakes.values()
        mistakes += _in_names(each, slugs, questions, skills)
        for question in each.questions.values():
            variants = [Variant(question, values) for values in question.variants]
            try:
                for variant in variants:
                    check_variant(variant)
                check_together(variants)
            except BankError as mistake:
                mistakes.append(str(mistake))
        for note in each.notes.values():
            if problem := _unfit(note.text):
                mistakes.append(f"{each.name}.toml, {note.slug}: {problem}")
    return mistakes


def _in_names(
    lesson: Lesson, slugs: Counter[str], questions: set[str], skills: set[str]
) -> Iterator[str]:
    items: list[Question | Note] = [*lesson.questions.values(), *lesson.notes.values()]
    for item in items:
        where = f"{lesson.name}.toml, {item.slug}"
        if slugs[item.slug] > 1:
            yield f"{where}: another file uses that slug too."
        for slug in sorted(set(item.after) - questions):
            yield f"{where}: `after` names {slug}, which is not a question."
        if isinstance(item, Question) and item.skill and item.skill not in skills:
            yield f"{where}: `skill` names {item.skill}, which no file declares."
    for slug in lesson.worksheet:
        if slug not in lesson.questions or not lesson.questions[slug].homework:
            yield f"{lesson.name}.toml: `worksheet` names {slug}, not a homework question in it."
        elif lesson.questions[slug].for_tests:
            yield f"{lesson.name}.toml: `worksheet` names {slug}, which is kept for tests."


def check_variant(variant: Variant) -> None:
    """Raise BankError at the first mistake that shows with this set of numbers."""
    texts = [variant.question.ask, variant.question.solution]
    for part in variant.question.parts:
        texts += part.texts()
        for problem in part.mistakes(variant):
            step = f"in the step `{part.name}`, " if variant.question.in_steps else ""
            raise variant.mistake(step + problem)
    if picture := variant.question.picture:
        texts += picture.texts()
        for problem in picture.mistakes(variant):
            raise variant.mistake(f"in the picture, {problem}")
    for text in filter(None, texts):
        if unfit := _unfit(variant.fill(text)):
            raise variant.mistake(unfit)


def check_together(variants: Sequence[Variant]) -> None:
    """Raise BankError at a mistake that belongs to no one of a question's variants."""
    _check_reading(variants[0])
    question = variants[0].question
    if not question.homework or question.picture or question.in_steps or question.part().cells:
        return  # its numbers may be shown somewhere other than in its words
    part, answers = question.part(), dict[tuple[str, ...], str]()
    for variant in variants:
        words = tuple(map(variant.fill, (question.ask, *part.choices.values())))
        if answers.setdefault(words, answer := part.typed_key(variant)) != answer:
            shown = " or ".join(f"<<{name}>>" for name in variant.values)
            raise variant.mistake(
                f"its answer changes while its words stay the same. Put {shown} in the question."
            )


def _check_reading(variant: Variant) -> None:
    parts = variant.question.parts
    symbols = {symbol for part in parts for symbol in part.symbols}
    for text in *variant.question.let.values(), *(e for part in parts for e in part.expressions()):
        in_a_box = partial(
            judge, text, variant.value(text), symbols=symbols, values=variant.numbers
        )
        if not any(in_a_box(kind).status == "right" for kind in ("number", "odds")):
            raise variant.mistake(
                f"`{text:.80}` is worth {variant.value(text)} here, but a learner's box would read "
                "it differently. Write it with brackets and plain signs."
            )


@lru_cache(maxsize=4096)  # most texts are the same in many variants
def _unfit(text: str) -> str | None:
    try:
        shown = _CODE.sub("", markdown(text.replace("\\$", "£")))  # that dollar is meant to show
    except ValueError as error:
        return str(error)
    shown = re.sub(r"<mo>&#x0003([CE]);</mo>", lambda m: "&lt;" if m[1] == "C" else "&gt;", shown)
    if left := _LEFT_OVER.search(shown):
        raw = left[0].replace("&lt;", "<").replace("&gt;", ">")
        return f"{raw} would be shown as it is, in “{text:.80}”. {_CURES.get(raw, '')}".strip()
    return None
