"""Writes a markbook's file, and is the one reader of every version. See docs/formats.md."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime
from itertools import accumulate, groupby
from typing import Any

from zeclib.classroom.homework.as_set import AsSet
from zeclib.classroom.homework.assignments import HomeworkError, class_code_of
from zeclib.classroom.homework.hand_ins import as_text
from zeclib.classroom.homework.lesson_work import work_named
from zeclib.classroom.marking.markbook import Entry, Markbook
from zeclib.classroom.marking.platforms import TITLES
from zeclib.course.files import decode
from zeclib.keeping.order import is_id

FORMAT = "zeclib-markbook"
VERSION = 2
MOST_BYTES = 100_000_000
FILE_BYTES = 6_500_000


def write_markbook(entries: Iterable[Entry], summaries: Mapping[str, str] | None = None) -> bytes:
    """Returns one file. The summaries only save time, when the term is next opened."""
    lines = ",\n".join(entry.line for entry in entries)
    more = f', "summaries": {json.dumps(summaries)}' if summaries else ""
    start = f'{{"format": "{FORMAT}", "version": {VERSION}, "entries": ['
    return f"{start}\n{lines}\n]{more}}}\n".encode()


def write_markbooks(book: Markbook) -> list[bytes]:
    """Returns one file, or several if one could not be uploaded again. Each names the class."""
    summaries = book.caches.summaries(each.code for each in book.homeworks)
    pieces: list[Entry | str] = [*book.entries, *summaries]
    sizes = accumulate(len(p.line if isinstance(p, Entry) else summaries[p]) for p in pieces)
    files = []
    for _, sized in groupby(zip(sizes, pieces, strict=True), lambda each: each[0] // FILE_BYTES):
        part = [piece for _, piece in sized]
        entries = [piece for piece in part if isinstance(piece, Entry)]
        trace = [each for each in book.first_trace if each not in entries]
        ours = {code: summaries[code] for code in part if isinstance(code, str)}
        files.append(write_markbook([*trace, *entries], ours))
    return files


def read_markbook(data: bytes) -> Markbook:
    """Reads a markbook of any version."""
    if len(data) > MOST_BYTES:
        raise HomeworkError(f"It is over {MOST_BYTES // 10**6} MB, too big for a markbook.")
    text, content = decode(data, HomeworkError).lstrip("\ufeff"), None
    with suppress(ValueError, RecursionError):
        content = json.loads(text)
    match content:
        case {"format": "zeclib-markbook", "version": int(version)} if version > VERSION:
            raise HomeworkError("It was made by a newer zeclib. Update zeclib to read it.")
        case {"format": "zeclib-markbook", "version": 1 | 2, "entries": list(lines), **rest}:
            book = Markbook(map(read_entry, lines))
            if isinstance(summaries := rest.get("summaries"), dict):
                book.caches.take_summaries({code: str(each) for code, each in summaries.items()})
            return book
    raise HomeworkError(
        "It is cut short or damaged." if FORMAT in text else "It is not a markbook from zeclib."
    )


def read_entry(line: Any, check_hand_in: bool = True) -> Entry:
    """Reads one entry of any version, and refuses one that is damaged."""
    with suppress(TypeError, ValueError, AttributeError, HomeworkError):
        entry = Entry(**line)
        texts = [each for name, each in line.items() if name != "value"]
        is_stamped = _is_time(entry.time) and all(map(is_id, (entry.stamp.id, *entry.stamp.after)))
        if all(map(_is_text, texts)) and is_stamped and _fits(entry, check_hand_in):
            return entry
    raise HomeworkError(f"One of its entries is damaged: {line!a:.80}")


def _fits(entry: Entry, check_hand_in: bool) -> bool:
    """Whether its value has the shape that its kind calls for."""
    if entry.kind in ("set", "as set", "given", "marked"):
        work_named(entry.homework)
    match entry.kind, entry.value:
        case "hand-in", str():
            return not check_hand_in or entry.hand_in.assignment.code == entry.homework
        case "class", str(name):
            return class_code_of(name) == name
        case "given", str(due):
            return due == "" or date.fromisoformat(due).isoformat() == due
        case "spelling", str(name):
            return _is_text(name) and bool(name and entry.learner)
        case "roster", list(members):
            return all(
                all(map(_is_text, (name, *ids, *ids.values()))) and name for name, ids in members
            )
        case "platform", [str(name), column]:
            return name in TITLES and _is_text(column)
        case "set" | "questions", list(slugs):
            return bool(slugs) and all(map(_is_text, slugs))
        case "as set", plain:
            return _is_text(AsSet.read(plain).title)
        case "corrected", str():
            return bool(entry.question)
        case "marked", dict(marks):
            return all(
                _is_text(answer) and _is_mark(mark) and isinstance(out_of, int)
                for answer, mark, out_of in marks.values()
            )
        case "mark", mark:
            return _is_mark(mark)
        case "until", version:
            return version == "" or (_is_text(version) and _is_time(version.partition(" ")[0]))
        case "undo", action:
            return action == "" or is_id(action)
        case "owner" | "comment" | "seen" | "unused" | "withdrawn" | "joined later" | "name", text:
            return _is_text(text)
    return False


def _is_time(text: str) -> bool:
    """Whether it is a time in the one form that sorts."""
    time = datetime.fromisoformat(text).replace(tzinfo=UTC)
    return 1 < time.year < 9999 and time.isoformat(timespec="microseconds") == text


def _is_text(held: object) -> bool:
    return isinstance(held, str) and as_text(held) == held


def _is_mark(held: Any) -> bool:
    return _is_text(held) or (type(held) in (int, float) and abs(held) < 1e10)
