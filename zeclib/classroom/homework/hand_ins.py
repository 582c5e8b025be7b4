"""The file that a learner hands in: raw answers, and no marks. See docs/formats.md."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeGuard

from zeclib.classroom.homework.assignments import MOST_QUESTIONS, Assignment, HomeworkError
from zeclib.classroom.homework.lesson_work import work_named
from zeclib.course.files import decode
from zeclib.keeping import names
from zeclib.keeping.order import Stamp, id_and_after
from zeclib.keeping.records import as_json, lone_id
from zeclib.questions.model import Values
from zeclib.questions.rounding import FEWEST_FIGURES, MOST_FIGURES
from zeclib.questions.work import MOST_CHARACTERS

FORMAT = "zeclib-hand-in"
VERSION = 5
MOST_BYTES = 1_000_000
HOMEWORK_FORMAT = "zeclib-homework"  # of the file that a teacher gives out
# A question from such a file has this for its edition, and only this name in its `values`.
FROM_A_FILE, VERSION_NUMBER = "file", "version"
MOST_DEPTH = 20  # of the brackets in a blank, which needs fewer than 10

_INSTEAD = "The file to hand in comes from a Hand in button, in the homework notebook or a lesson."
_SIGNATURES = {
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"GIF8": "a picture",
    b"PK\x03\x04": "an office document or an archive",
    b"\xd0\xcf\x11\xe0": "an office document",
    b"{\\rtf": "an office document",
    b"Rar!": "a RAR archive (unpack it first)",
    b"7z\xbc\xaf": "a 7z archive (unpack it first)",
    b"\x1f\x8b": "a gzip archive (unpack it first)",
}
_SIGNS = {
    r'"cells"\s*:|"nbformat"\s*:': "a notebook",
    '"zeclib-markbook"': "a markbook",
    f'"{HOMEWORK_FORMAT}"': "the file with the homework's questions",
    '"zeclib-progress"': "a progress file from the lessons",
    r"(?i)\A\s*<(!doctype html|html)": "a web page",
}


class Answer(NamedTuple):
    """What stood in one box. It names the earlier answers that it replaces."""

    time: str  # UTC, in a form that sorts
    text: str
    reason: str = ""
    id: str = ""
    after: tuple[str, ...] = ()

    @property
    def stamp(self) -> Stamp:
        id = self.id or lone_id(self.time, as_json([self.text, self.reason]))
        return Stamp(self.time, id, self.after)


@dataclass(frozen=True)
class Task:
    """One question as one learner was given it, with the latest answer to each part."""

    slug: str
    edition: str
    values: Values
    answers: Mapping[str, Answer] = field(default_factory=dict)
    figures: int = FEWEST_FIGURES  # the most that its boxes asked for, of an answer that is rounded
    # The question as it was shown, if it came in a file. Only the learner's own page reads it.
    blank: Mapping[str, Any] | None = field(default=None, compare=False)


@dataclass(frozen=True)
class HandIn:
    assignment: Assignment
    name: str
    id: str  # drawn when the homework is begun, to tell a file sent twice from a namesake's
    tasks: tuple[Task, ...]
    begun_as: str = ""  # the name that the numbers came from, if it has been mended since

    @property
    def file_name(self) -> str:
        """With the code's last characters, since one lesson may give two homeworks."""
        return f"{file_stem(self.assignment)}-{'-'.join(names.words(self.name))[:50]}.json"

    @property
    def time(self) -> str:
        """The date of its latest answer."""
        return max((each.time for task in self.tasks for each in task.answers.values()), default="")


def without_blanks(hand_in: HandIn) -> HandIn:
    """The hand-in as a markbook keeps it. A teacher never relies on a learner's questions."""
    return replace(hand_in, tasks=tuple(replace(task, blank=None) for task in hand_in.tasks))


def file_stem(assignment: Assignment) -> str:
    if not assignment.class_code:
        return f"L{assignment.lesson}-lesson"
    return f"L{assignment.lesson}-{assignment.class_code}-{assignment.code[-4:]}"


def checked_name(name: str) -> str:
    if reason := names.why_not(name):
        raise HomeworkError(reason)
    return names.spaced(name)


def write_hand_in(hand_in: HandIn) -> bytes:
    def line(task: Task) -> str:
        answers = {
            part: {"time": answer.time, "answer": answer.text}
            | {name: held for name in ("reason", "id", "after") if (held := getattr(answer, name))}
            for part, answer in task.answers.items()
        }
        given = {"question": task.slug, "edition": task.edition, "values": task.values}
        figures = {"figures": task.figures} if task.figures > FEWEST_FIGURES else {}
        blank = {"blank": task.blank} if task.blank else {}
        return json.dumps(given | figures | {"answers": answers} | blank)

    begun_as = {"begun_as": hand_in.begun_as} if hand_in.begun_as else {}
    cover = {"format": FORMAT, "version": VERSION, "homework": hand_in.assignment.code}
    start = json.dumps(cover | {"name": hand_in.name, **begun_as, "id": hand_in.id})[:-1]
    lines = ",\n".join(map(line, hand_in.tasks))
    return f'{start}, "questions": [\n{lines}\n]}}\n'.encode()


def read_hand_in(data: bytes) -> HandIn:
    """Goes by what is in the file, whatever it is called."""
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise HomeworkError(f"It is {kind}, not a hand-in. {_INSTEAD}")
    content = json_in(data) if len(data) <= MOST_BYTES else None
    if isinstance(content, dict) and content.get("format") == FORMAT:
        return _hand_in(content)
    text = decode(data[:MOST_BYTES], HomeworkError).lstrip("\ufeff")
    for sign, kind in _SIGNS.items():
        if re.search(sign, text):
            raise HomeworkError(f"It is {kind}, not a hand-in. {_INSTEAD}")
    if len(data) > MOST_BYTES:
        raise HomeworkError(f"It is over {MOST_BYTES // 10**6} MB, too big for a hand-in.")
    if not text.strip():
        raise HomeworkError("It is empty. Hand in again to get a whole file.")
    if FORMAT in text:
        raise HomeworkError("It is cut short or damaged. Hand in again to get a whole file.")
    raise HomeworkError(f"It is not a hand-in. {_INSTEAD}")


def is_hand_in(data: bytes) -> bool:
    """Whether it was meant for one, even if it is damaged."""
    return names_format(data, FORMAT)


def names_format(data: bytes, format: str) -> bool:
    """Whether a file has the name of that format in it, in UTF-8 or UTF-16."""
    return f'"{format}"'.encode() in data[:MOST_BYTES].replace(b"\0", b"")


def json_in(data: bytes) -> object:
    """The first object in a file, if any. It may have been pasted with words before and after."""
    text = decode(data, HomeworkError)
    with suppress(ValueError, RecursionError):
        return json.JSONDecoder(strict=False).raw_decode(text, text.index("{"))[0]
    return None


def _hand_in(content: dict[str, object]) -> HandIn:
    match content:
        case {"version": int(version)} if version > VERSION:
            raise HomeworkError("It was made by a newer zeclib. Update zeclib to read it.")
        case {"version": 1 | 2 | 3 | 4 | 5, "questions": list(given)} if (
            0 < len(given) <= MOST_QUESTIONS
        ):
            code, name = (_text(content.get(key), key) for key in ("homework", "name"))
            try:
                assignment = work_named(code)
            except HomeworkError:
                raise _damaged("homework") from None
            try:
                name, begun_as = checked_name(name), content.get("begun_as", "")
                begun_as = checked_name(_text(begun_as, "name")) if begun_as else ""
            except HomeworkError:
                raise _damaged("name") from None
            tasks = tuple({task.slug: task for task in map(_task, given)}.values())
            return HandIn(assignment, name, _word(content.get("id"), "id"), tasks, begun_as)
    raise _damaged("questions" if content.get("version") in (1, 2, 3, 4, 5) else "version")


def _task(content: object) -> Task:
    match content:
        case {"question": slug, "values": dict(values), "answers": dict(given), **rest}:
            figures = rest.get("figures", FEWEST_FIGURES)
            if type(figures) is not int or not FEWEST_FIGURES <= figures <= MOST_FIGURES:
                raise _damaged("figures")
            return Task(
                _word(slug, "question"),
                _word(rest.get("edition"), "edition"),
                {_word(name, "values"): _text(value, "values") for name, value in values.items()},
                {_word(part, "answers"): _answer(answer) for part, answer in given.items()},
                figures,
                blank if is_blank(blank := rest.get("blank")) else None,
            )
    raise _damaged("questions")


def _answer(content: object) -> Answer:
    if not isinstance(content, dict):
        raise _damaged("answers")
    text, reason = (_text(content.get(key, ""), key) for key in ("answer", "reason"))
    if not (order := id_and_after(content)):
        raise _damaged("answers")
    with suppress(ValueError, OverflowError):
        time = datetime.fromisoformat(_text(content.get("time"), "time"))
        time = time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
        if 1 < time.year < 9999:
            return Answer(time.isoformat(timespec="microseconds"), text, reason, *order)
    raise _damaged("time")


def _text(content: object, key: str) -> str:
    if not isinstance(content, str) or len(content) > MOST_CHARACTERS:
        raise _damaged(key)
    return as_text(content)


def as_text(typed: str) -> str:
    """Replace the characters that a page or a spreadsheet cannot hold."""
    return re.sub("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", typed.replace("\r", ""))


def is_word(content: object) -> bool:
    """Whether it could be a slug, an id or the name of a step."""
    return isinstance(content, str) and bool(re.fullmatch("[A-Za-z0-9_-]{1,200}", content))


def is_blank(content: object) -> TypeGuard[dict[str, Any]]:
    """Whether it could be a blank, which is a table that is not nested too deeply to read."""
    level = [content]
    for _ in range(MOST_DEPTH):
        nests = (each for each in level if isinstance(each, dict | list))
        level = [it for each in nests for it in (each.values() if isinstance(each, dict) else each)]
    return isinstance(content, dict) and not level


def _word(content: object, key: str) -> str:
    if not is_word(content):
        raise _damaged(key)
    return str(content)


def _damaged(key: str) -> HomeworkError:
    return HomeworkError(
        f'It has been edited or damaged: its "{key}" cannot be read. '
        "Hand in again to get a sound file."
    )
