"""Writes a progress file, and reads every version of one. See docs/formats.md."""

import json
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import groupby
from typing import Any

from zeclib.engine.errors import Refusal
from zeclib.keeping.order import id_and_after
from zeclib.keeping.records import (
    MoveRecord,
    QuestionRecord,
    Record,
    ValueRecord,
    as_json,
    storable,
)

FORMAT = "zeclib-progress"
VERSION = 3
MOST_BYTES = 10_000_000
FILE_BYTES = 4_000_000  # more goes into a further file, so that each can be read and uploaded
_MOVES_TO_A_LINE = 500
_TEXTS = {*QuestionRecord._fields} - {"time", "values", "id", "after"}


class ProgressError(Refusal):
    """A file that is not a sound progress file."""


class NewerProgress(ProgressError):
    """A progress file from a later release, which this one must leave alone."""


def write_records(records: Iterable[Record]) -> list[bytes]:
    """One whole progress file, or several if there is too much for one."""
    files: list[list[str]] = [[]]
    size = 0
    for line in map(json.dumps, _lines(records)):
        if (size := size + len(line)) > FILE_BYTES:
            files.append([])
            size = len(line)
        files[-1].append(line)
    start = f'{{"format": "{FORMAT}", "version": {VERSION}, "entries": ['
    return ["\n".join([start, ",\n".join(lines), "]}\n"]).encode() for lines in files]


def _lines(records: Iterable[Record]) -> Iterator[dict[str, object]]:
    moves = []
    for record in records:
        if isinstance(record, MoveRecord):
            moves.append(record)
        elif isinstance(record, ValueRecord):
            run = {"run": record.run} if record.run else {}
            stamp = {name: held for name, held in record.stamp._asdict().items() if held}
            yield {**stamp, "key": record.key, **run, "value": json.loads(record.json)}
        else:
            fields = record._asdict() | {"values": dict(record.values)}
            yield {name: value for name, value in fields.items() if value}
    stretches = groupby(
        enumerate(sorted(moves)), lambda m: (m[1].run, m[1].number - m[0], m[0] // _MOVES_TO_A_LINE)
    )
    for _, numbered in stretches:
        stretch = [move for _, move in numbered]
        plain = json.loads(f"[{','.join(move.json for move in stretch)}]")
        yield {"run": stretch[0].run, "from": stretch[0].number, "moves": plain}


def read_records(data: bytes, any_size: bool = False) -> list[Record]:
    if len(data) > MOST_BYTES and not any_size:
        raise ProgressError(f"It is over {MOST_BYTES // 10**6} MB, too big for a progress file.")
    if not data.strip():
        raise ProgressError("It is empty.")
    try:
        content = json.loads(data)
    except (ValueError, RecursionError):
        problem = "is cut short or damaged" if FORMAT.encode() in data else "is not a progress file"
        raise ProgressError(f"It {problem}.") from None
    match content:
        case {"format": name, "version": int(version)} if name == FORMAT and version > VERSION:
            raise NewerProgress("It was made by a newer zeclib. Update zeclib to read it.")
        case {"format": name, "version": 1 | 2 | 3, "entries": list(lines)} if name == FORMAT:
            return [record for line in lines for record in _records(line)]
        case {"cells": _}:
            raise ProgressError("It is a notebook, not a progress file.")
        case {"format": "zeclib-homework"}:
            raise ProgressError("It is a homework. Load it in the homework notebook.")
        case {"format": "zeclib-hand-in"}:
            raise ProgressError("It is a hand-in. Load it in the homework notebook.")
    raise ProgressError("It is not a progress file.")


class EarlierValues:
    """Says what replaced what among the values that versions 1 and 2 saved in one folder.

    They have no ids, but each was dated after all that the folder held. Values from two different
    folders tell nothing of each other, and so both are kept.
    """

    def __init__(self) -> None:
        self._latest: dict[tuple[str, str], ValueRecord] = {}

    def upgraded(self, record: Record) -> Record:
        if not isinstance(record, ValueRecord) or record.id:
            return record
        other = self._latest.setdefault((record.key, record.run), record)
        if other.time != record.time:
            earlier, later = sorted((other, record))
            after = {*later.after, *earlier.after, earlier.stamp.id}
            record = self._latest[record.key, record.run] = later._replace(after=(*sorted(after),))
        return record


def rescue_records(data: bytes) -> list[Record]:
    """What is still whole in a damaged file. Each record was written on a line of its own."""
    whole: list[Record] = []
    for line in data.splitlines():
        try:
            whole += _records(json.loads(line.strip().removesuffix(b",")))
        except (ValueError, RecursionError):
            continue
    return whole


def _records(line: Any) -> list[Record]:
    match line:
        case {"time": str(time), "question": str(), "event": str()}:
            values = line.get("values", {})
            texts = {name: line.get(name, "") for name in _TEXTS}
            if isinstance(values, dict) and _are_text(*texts.values(), *values.values()):
                pairs, (id, after) = tuple(sorted(values.items())), _id_and_after(line)
                return [QuestionRecord(_utc(time), values=pairs, id=id, after=after, **texts)]
        case {"time": str(time), "key": key, "value": value} if _are_text(key, line.get("run", "")):
            run = line.get("run", "")
            return [ValueRecord(_utc(time), key, run, as_json(value), *_id_and_after(line))]
        case {"run": run, "from": int(first), "moves": list(moves)} if _are_text(run):
            return [
                MoveRecord(run, number, as_json(move)) for number, move in enumerate(moves, first)
            ]
    raise ProgressError("One of its entries is damaged.")


def _id_and_after(line: dict[str, Any]) -> tuple[str, tuple[str, ...]]:
    if found := id_and_after(line):
        return found
    raise ProgressError("One of its entries is damaged.")


def _are_text(*texts: object) -> bool:
    return all(isinstance(text, str) and storable(text) == text for text in texts)


def _utc(text: str) -> str:
    """Rewrite a time in the one form that sorts."""
    try:
        time = datetime.fromisoformat(text)
        if time.tzinfo and 1 < time.year < 9999:
            return time.astimezone(UTC).isoformat(timespec="microseconds")
    except ValueError:
        pass
    raise ProgressError("One of its entries is damaged.")
