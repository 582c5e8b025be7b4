"""Keep one learner's records in a folder, with no locks, whoever else is writing there.

A saved file is never changed. Each save writes this kernel's latest few records to a new file,
and only then removes the file that they were in before. So a kill loses nothing older, two
notebooks cannot overwrite each other, and a save costs the same however much has been done.
"""

import heapq
import os
import re
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from secrets import token_hex
from typing import Any, NamedTuple

from zeclib.keeping.order import Writer
from zeclib.keeping.progress_files import (
    MOST_BYTES,
    EarlierValues,
    NewerProgress,
    ProgressError,
    read_records,
    rescue_records,
    write_records,
)
from zeclib.keeping.records import QuestionRecord, Record, Records, ValueRecord, as_json

NAME = "learner's name"
PLACE = "reader's place in "  # how such keys begin
_OWN_FILE = re.compile(r"saved-\d+-[0-9a-f]{8}\.json")
_PAGE_BYTES = 8_000  # once a file holds this much, the next save begins another
_MOST_FILES = 12  # with more, a kernel that starts packs them together


class Change(NamedTuple):
    """What is new. With `everything`, it is another learner, or saving has stopped or resumed."""

    questions: frozenset[str] = frozenset()
    keys: frozenset[str] = frozenset()
    elsewhere: bool = False  # it came from another notebook or from a file
    everything: bool = False


def is_work(key: str) -> bool:
    """Whether a value with that key is something done, which a name or a place in a page is not."""
    return key != NAME and not key.startswith(PLACE)


class Progress:
    """One learner's records, and the folder in which they are saved."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.records = Records()
        self._writer, self._earlier = Writer(), EarlierValues()
        self.on_change: Callable[[Change], None] = lambda change: None
        self.not_saving = ""  # why not, if so
        self.notices: list[str] = []  # about files that could not be read
        self._page = Records()  # what the next save writes
        self._pages: list[str] = []  # the files that it supersedes
        self._read: set[str] = set()
        self._skipped: set[str] = set()
        self.refresh()
        if len(own := self._own_files()) > _MOST_FILES and self._write(write_records(self.records)):
            self._remove(own)

    @property
    def name(self) -> str:
        return str(self.records.value(NAME) or "")

    @property
    def entries(self) -> list[QuestionRecord]:
        """All that was done at questions: in its true order at each, and otherwise by date."""
        return list(heapq.merge(*self.records.entries.values()))

    @property
    def has_work(self) -> bool:
        return bool(self.records.entries) or any(map(is_work, self.records.values))

    def about(self, slug: str) -> list[QuestionRecord]:
        """What was done at that question in a lesson, in its latest run, oldest first."""
        return next(iter(self.runs_at(slug).values()), [])

    def run_at(self, slug: str) -> str:
        return next(iter(self.runs_at(slug)), "")

    def runs_at(self, slug: str) -> dict[str, list[QuestionRecord]]:
        """What was done in each of its runs, the latest run first."""
        runs: dict[str, list[QuestionRecord]] = {}
        for entry in reversed(self.records.entries.get(slug, ())):
            if not entry.assignment and not entry.practice:
                runs.setdefault(entry.run, []).append(entry)
        return {run: done[::-1] for run, done in runs.items()}

    def now(self) -> str:
        """The time by this computer's clock. It is for showing, and never orders anything."""
        return self._writer.now()

    def keep(self, key: str, plain: object) -> None:
        """Save a value, in place of every one that is here under that key."""
        self.add([self.new_value(key, plain)])

    def new_value(self, key: str, plain: object, run: str = "") -> ValueRecord:
        """A record to `add`, which comes after all that are here under its key."""
        time, id, after = self._writer.stamp(self.records.seen_under(key))
        return ValueRecord(time, key, run, as_json(plain), id, after)

    def new_entry(self, slug: str, event: str, **fields: Any) -> QuestionRecord:
        """A record to `add`, which comes after all that are here for its question."""
        time, id, after = self._writer.stamp(self.records.history(slug).ends)
        return QuestionRecord(time, slug, event, id=id, after=after, **fields)

    def add(self, records: Iterable[Record], elsewhere: bool = False) -> int:
        """Save these at once. Returns how many were new."""
        # By way of the reader, so that nothing is ever saved that it would refuse.
        sound = (record for file in write_records(records) for record in read_records(file))
        new = list(filter(self.records.add, sound))
        self._save(new)
        self._tell(new, elsewhere)
        return len(new)

    def merge(self, records: Iterable[Record]) -> int:
        """Add work from elsewhere, whose name never replaces the one here."""
        name, added = self.name, self.add(records, elsewhere=True)
        if name and name != self.name:
            self.keep(NAME, name)
        return added

    def try_saving(self) -> None:
        """Try the folder, so that the learner is warned before the first answer."""
        self._write([b""], keep=False)

    def save_again(self) -> None:
        if self.not_saving:
            self._save_page()

    def refresh(self) -> None:
        """Take in what other notebooks have saved."""
        new: list[Record] = []
        for _ in range(5):  # a listed file is gone if another notebook has just replaced it
            try:
                names = {name for name in os.listdir(self.folder) if name.endswith(".json")}  # noqa: PTH208
            except (FileNotFoundError, NotADirectoryError):
                names = set()
            except OSError:
                break
            if self._read and not names and not self.not_saving:
                self._forget()  # removed in another notebook, or by hand
            with suppress(FileNotFoundError):
                for name in sorted(names - self._read - self._skipped):
                    new += self._read_file(name)
                self._read &= names
                break
        self._tell(new, elsewhere=True)

    def download(self) -> list[bytes]:
        self.refresh()
        return write_records(self.records)

    def erase(self) -> None:
        """Raises OSError if any of it stays on the disk."""
        self.refresh()
        spoilt = [*self.folder.glob("saved-*.tmp"), *self.folder.glob("*.json.*.damaged")]
        for path in [*(self.folder / name for name in self._read), *spoilt]:
            path.unlink(missing_ok=True)
        self._forget()

    def erase_keys(self, keys: Collection[str], instead: Iterable[Record] = ()) -> None:
        """Take those values off the disk for good, and save any others `instead`.

        Raises OSError if any of them stays there.
        """
        self.refresh()
        kept = (r for r in self.records if not (isinstance(r, ValueRecord) and r.key in keys))
        self.records, self._page, self._pages = Records([*kept, *instead]), Records(), []
        before = self._own_files()
        if not self._write(write_records(self.records)):
            raise OSError(0, "the rest cannot be saved")
        for name in before:
            (self.folder / name).unlink(missing_ok=True)
        self.on_change(Change(keys=frozenset(keys), elsewhere=True))

    def _forget(self) -> None:
        self.records, self._page, self._pages, self._read = Records(), Records(), [], set()
        self._writer, self._earlier = Writer(), EarlierValues()
        self.on_change(Change(elsewhere=True, everything=True))

    def _tell(self, new: list[Record], elsewhere: bool) -> None:
        if new:
            questions = frozenset(each.question for each in new if isinstance(each, QuestionRecord))
            keys = frozenset(each.key for each in new if isinstance(each, ValueRecord))
            self.on_change(Change(questions, keys, elsewhere))

    def _read_file(self, name: str) -> list[Record]:
        # Version 1 kept everything in one file, however big.
        ours = bool(_OWN_FILE.fullmatch(name))
        try:
            with (self.folder / name).open("rb") as file:
                data = file.read(-1 if ours else MOST_BYTES + 1)
            records = read_records(data, any_size=ours)
            self._read.add(name)
            return list(
                filter(self.records.add, map(self._earlier.upgraded, records) if ours else records)
            )
        except FileNotFoundError:
            raise
        except OSError:
            return []  # busy or forbidden: it is tried again next time, and never removed unread
        except NewerProgress as error:
            self._skipped.add(name)
            self.notices.append(f"The saved file {name} was left alone. {error}")
            return []
        except ProgressError as error:
            self.notices.append(
                f"The saved file {name} could not be read, and has been set aside in the folder "
                f"{self.folder.name}. {error} Every answer that could still be read is kept."
            )
        self._save(new := list(filter(self.records.add, rescue_records(data))))
        self._skipped.add(name)
        if not self.not_saving:
            with suppress(OSError):
                (self.folder / name).rename(self.folder / f"{name}.{token_hex(2)}.damaged")
        return new

    def _save(self, new: list[Record]) -> None:
        for record in new:
            self._page.add(record)
        if new:
            self._save_page()

    def _save_page(self) -> None:
        if names := self._write(files := write_records(self._page)):
            self._remove(self._pages[:-1])  # the last stays, in case the new one is ever damaged
            del self._pages[:-1]
            if len(files[0]) < _PAGE_BYTES and len(files) == 1:
                self._pages += names
            else:
                self._page = Records()

    def _own_files(self) -> list[str]:
        return list(filter(_OWN_FILE.fullmatch, self._read))

    def _remove(self, names: list[str]) -> None:
        for name in names:
            with suppress(OSError):
                (self.folder / name).unlink()
            self._read.discard(name)

    def _write(self, files: list[bytes], keep: bool = True) -> list[str]:
        """Write new files, each of which takes its proper name only when it is whole."""
        names, before = [], self.not_saving
        try:
            for data in files:
                number = datetime.now(UTC).strftime("%Y%m%d%H%M%S%f")
                path = self.folder / f"saved-{number}-{token_hex(4)}.json"
                self._write_file(path, data, keep)
                names += [path.name] * keep
            self.not_saving = ""
        except OSError as error:
            names = []
            self.not_saving = (
                f"Nothing is being saved: the folder {self.folder.name} cannot be written to "
                f"({error.strerror}). Download your progress before you close this notebook."
            )
        self._read.update(names)
        if self.not_saving != before:
            self.on_change(Change(everything=True))
        return names

    def _write_file(self, path: Path, data: bytes, keep: bool) -> None:
        draft = path.with_suffix(".tmp")
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                with suppress(OSError):  # not every file system has it
                    os.fsync(file.fileno())
            if keep:
                draft.rename(path)
            else:
                draft.unlink()
        except OSError:
            with suppress(OSError):
                draft.unlink()
            raise
