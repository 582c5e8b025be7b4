"""The file that carries a homework's questions, without their answers. See docs/formats.md."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from itertools import combinations
from typing import Any, NamedTuple

from zeclib.classroom.homework import codes
from zeclib.classroom.homework.as_set import AsSet, Written
from zeclib.classroom.homework.assignments import (
    MOST_QUESTIONS,
    Assignment,
    FileAssignment,
    HomeworkError,
)
from zeclib.classroom.homework.hand_ins import HOMEWORK_FORMAT as FORMAT
from zeclib.classroom.homework.hand_ins import is_blank, is_word, json_in, names_format
from zeclib.questions import BankError, Question, Variant
from zeclib.questions.blanks import blank, read_blank
from zeclib.questions.model import Values, is_numbered
from zeclib.questions.writer import Table
from zeclib.text.markup import html
from zeclib.text.wording import explained

VERSION = 1
MOST_BYTES = 1_000_000
MOST_VERSIONS = 40  # of one question, which is more than a class has learners

_BY_VERSION = "by version"
_AGAIN = "Get it from your teacher again."


class HomeworkFile(NamedTuple):
    """A homework as its file has it."""

    assignment: FileAssignment
    questions: list[Table]  # each with its slug, its count of versions, and all their blanks in one

    def blank_for(self, question: Table, name: str) -> tuple[int, Table]:
        """Returns the number of the version that a learner gets, counted from 1, and its blank."""
        number = self.assignment.version(question["question"], name, question["versions"])
        return number, _one(question["blank"], number - 1)


def file_name(assignment: Assignment) -> str:
    """What the file of that homework is called."""
    return f"homework-{assignment.class_code}-{assignment.code[-4:]}.json"


def as_file(lesson: str, class_code: str, title: str, chosen: Sequence[Question]) -> FileAssignment:
    """Makes a homework that carries those questions. One that cannot be asked fairly is refused.

    Its file and its code depend only on what learners will see.
    """
    questions, written = [], []
    for one, other in combinations(chosen, 2):
        if one.slug == other.slug:
            raise HomeworkError(
                f"“{one.title}” in {one.file} and “{other.title}” in {other.file} have the same "
                f"slug, {one.slug}. Delete one of them, or give it another slug."
            )
    for each in map(Written.of, chosen):
        with explained("It cannot be given out yet.", HomeworkError):
            versions, figures = _versions(each.read())
        blanks = list(map(json.loads, versions))
        questions.append({"question": each.slug, "versions": len(blanks), "blank": _all(blanks)})
        written.append(each._replace(versions=list(versions.values()), figures=figures))
    assignment = FileAssignment(lesson, class_code, *_digest(questions))
    content = write_homework_file(HomeworkFile(assignment, questions))
    if len(content) > MOST_BYTES:
        raise HomeworkError(
            f"Its file would be over {MOST_BYTES // 10**6} MB. Set fewer questions."
        )
    return replace(assignment, as_set=AsSet(title, content.decode(), written))


def variants_for_file(question: Question) -> Sequence[Values]:
    """All its variants but one that a lesson shows, unless there is no other."""
    is_shown = question.in_lesson and is_numbered(question.file)
    return question.variants[is_shown:] or question.variants


def write_homework_file(file: HomeworkFile) -> bytes:
    """Returns JSON in ASCII, with one question to a line."""
    start = json.dumps({"format": FORMAT, "version": VERSION, "homework": file.assignment.code})
    lines = ",\n".join(map(json.dumps, file.questions))
    return f'{start[:-1]}, "questions": [\n{lines}\n]}}\n'.encode()


def is_homework_file(data: bytes) -> bool:
    """Whether it was meant for one, even if it is damaged."""
    return names_format(data, FORMAT)


def read_homework_file(data: bytes) -> HomeworkFile:
    """Reads a file. Its code is a digest of its questions, so any change to them is refused."""
    if len(data) > 2 * MOST_BYTES:  # an editor may have saved it in UTF-16
        raise HomeworkError(f"It is over {MOST_BYTES // 10**6} MB, too big for a homework.")
    with suppress(RecursionError):
        match json_in(data):
            case {"version": int(version)} if version > VERSION:
                raise HomeworkError("It was made by a newer zeclib. Update zeclib to read it.")
            case {"version": 1, "homework": str(code), "questions": list(questions)}:
                with suppress(HomeworkError):
                    named = Assignment.read(code)
                    found = FileAssignment(named.lesson, named.class_code, *_digest(questions))
                    if found == named and _are_sound(questions):
                        return HomeworkFile(found, questions)
                raise HomeworkError(f"It has been edited or damaged. {_AGAIN}")
    raise HomeworkError(f"It is cut short or damaged. {_AGAIN}")


def _are_sound(questions: list[Any]) -> bool:
    """Each blank is checked only as it is shown, so that a damaged one costs only itself."""
    slugs = set()
    for each in questions:
        match each:
            case {"question": slug, "versions": int(count), "blank": held} if is_word(slug):
                slugs |= {slug} if 0 < count <= MOST_VERSIONS and is_blank(held) else set()
    return 0 < len(slugs) == len(questions) <= MOST_QUESTIONS


def _versions(question: Question) -> tuple[dict[str, Values], int]:
    """The numbers behind each blank by its JSON, and the figures that all the blanks ask for.

    The order of the blanks says nothing about those numbers.
    """
    chosen = sorted(variants_for_file(question), key=_lot)[:MOST_VERSIONS]
    variants = [Variant(question, values) for values in chosen]
    figures, found = max(variant.figures for variant in variants), dict[str, Variant]()
    for variant in variants:
        alike = found.setdefault(json.dumps(blank(variant, figures)), variant)
        if _keys(alike) != _keys(variant):
            raise variant.mistake(
                "it reads the same with other numbers, and has another answer. Show every number "
                "that the answer depends on."
            )
    for text, variant in found.items():
        _try_asking(variant, json.loads(text))
    return {text: found[text].values for text in sorted(found, key=_lot)}, figures


def _try_asking(variant: Variant, table: Table) -> None:
    try:
        asked = read_blank(variant.question.slug, table)
        parts = asked.question.parts
        html(asked.asked, [(asked.html(p.ask), p.box(asked, p.name, "", "", None)) for p in parts])
    except BankError as mistake:
        raise variant.mistake(str(mistake).partition(f"{variant.question.slug}: ")[2]) from None


def _keys(variant: Variant) -> list[str]:
    return [part.typed_key(variant) for part in variant.question.parts]


def _lot(plain: object) -> str:
    return sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()


def _digest(questions: list[Table]) -> tuple[str, str]:
    """The eight digits that stand for those questions in the code, as its two parts."""
    digits = codes.written(int(_lot(questions)[:10], 16), 8)
    return digits[:6], digits[6:]


def _all(versions: list[Any]) -> Any:
    """Several blanks in one, in which only what differs between them is listed for each."""
    first = versions[0]
    if all(each == first for each in versions):
        return first
    if isinstance(first, dict) and all(list(each) == list(first) for each in versions):
        return {name: _all([each[name] for each in versions]) for name in first}
    if isinstance(first, list) and all(len(each) == len(first) for each in versions):
        return [_all(list(items)) for items in zip(*versions, strict=True)]
    return {_BY_VERSION: versions}


def _one(held: Any, place: int) -> Any:
    match held:
        case {"by version": list(versions)} if len(held) == 1:
            return versions[place] if place < len(versions) else None
        case dict():
            return {name: _one(each, place) for name, each in held.items()}
        case list():
            return [_one(each, place) for each in held]
    return held
