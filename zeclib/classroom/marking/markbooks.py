"""The two places for markbooks: this computer's disk, or only the teacher's own files."""

import shutil
from collections.abc import Iterable, Sequence
from secrets import token_hex

from zeclib.classroom.homework.assignments import HomeworkError
from zeclib.classroom.marking.mark_cache import SavedCaches
from zeclib.classroom.marking.markbook import Entry, Markbook
from zeclib.classroom.marking.markbook_files import read_entry
from zeclib.keeping.learners import Computer
from zeclib.keeping.progress import Progress
from zeclib.keeping.records import ValueRecord


class Markbooks:
    """Some markbooks, each under a key."""

    def __init__(self) -> None:
        self.books: dict[str, Markbook] = {}

    @property
    def classes(self) -> dict[str, Markbook]:
        """The markbooks that are not empty."""
        return {key: book for key, book in self.books.items() if book.entries}

    def new(self, entries: Iterable[Entry] = ()) -> str:
        """Begins a markbook, and returns its key."""
        self._open(key := f"class-{token_hex(4)}").merge(entries)
        return key

    def replace(self, key: str, rests: Sequence[Sequence[Entry]]) -> list[str]:
        """Erases a markbook, but for those lots of entries. Returns the key of each lot's."""
        raise NotImplementedError

    def pasted(self, key: str) -> Progress | None:
        """Returns the place for text that may name that class's learners, if there is one."""
        return None

    def _open(self, key: str) -> Markbook:
        return self.books.setdefault(key, Markbook())


class FiledMarkbooks(Markbooks):
    """These are only in memory, and in the files that the teacher downloads."""

    def __init__(self) -> None:
        super().__init__()
        self.closed: list[Markbook] = []  # out of sight, with changes that are in no file
        self._filed: set[str] = set()  # the keys of the entries that are in a file
        self._loaded: set[str] = set()  # those that have come back from one

    @property
    def unsaved(self) -> list[str]:
        """The keys of those that have changes which are in no file."""
        return [key for key, book in self.books.items() if self.not_filed(book)]

    def not_filed(self, book: Markbook) -> list[Entry]:
        """Returns the entries that would be lost if Python stopped now."""
        return _lacking(book, self._filed)

    def was_loaded(self, book: Markbook) -> bool:
        """Whether all of that markbook has been read from the teacher's files."""
        return not _lacking(book, self._loaded)

    def note_as_filed(self, book: Markbook) -> None:
        """Notes that the markbook, as it stands, has been downloaded."""
        self._filed |= {entry.key for entry in book.entries}

    def note_as_loaded(self, book: Markbook) -> None:
        """Notes that the markbook has been read from a file, and so is no longer closed."""
        self.note_as_filed(book)
        self._loaded |= {entry.key for entry in book.entries}
        self.closed = [each for each in self.closed if not each.overlaps(book)]

    def close(self) -> None:
        """Forgets them all. One with changes waits, for whoever has an earlier file of it."""
        self.closed += [self.books[key] for key in self.unsaved]
        self.books = {}

    def with_closed(self, book: Markbook) -> Markbook:
        """Returns that markbook from a file, with any changes that were waiting for it."""
        waiting = [entry for each in self.closed if each.overlaps(book) for entry in each.entries]
        return Markbook([*book.entries, *waiting]) if waiting else book

    def replace(self, key: str, rests: Sequence[Sequence[Entry]]) -> list[str]:
        """The teacher's file still has what was erased, so all the rest must be filed again."""
        self._filed -= {entry.key for entry in self.books.pop(key).entries}
        return list(map(self.new, rests))


class SavedMarkbooks(Markbooks):
    """Each of these is saved as a learner's progress is, in a folder that is named by its key."""

    def __init__(self, here: Computer) -> None:
        super().__init__()
        self._here, self._home = here, here.home / "markbooks"
        self._stores: dict[str, Progress] = {}
        self._pasted: dict[str, Progress] = {}
        self._unread: dict[str, str] = {}

    @property
    def troubles(self) -> list[str]:
        """What the teacher must be told about saving and reading them."""
        stores = self._stores.values()
        lost = any(self._here.not_saving or store.not_saving for store in stores)
        warning = "The markbook is not being saved here. Download it before you leave."
        notices = [notice for store in stores for notice in store.notices]
        return [warning] * lost + notices + list(self._unread.values())

    def refresh(self) -> None:
        """Takes in what other notebooks have saved, or erased."""
        for key in sorted({*(path.name for path in self._home.glob("class-*")), *self._stores}):
            book = self.books.get(key) or self._open(key)
            store = self._stores[key]
            store.refresh()
            store.save_again()
            known, saved = {entry.key: entry for entry in book.entries}, store.records
            if known.keys() != saved.values.keys():
                try:
                    # A hand-in was checked on its way in, and is read again only to be marked.
                    book.become(
                        known.get(each) or read_entry(saved.value(each), check_hand_in=False)
                        for each in saved.values
                    )
                except HomeworkError as error:
                    self._unread[key] = f"The markbook in {key} was left alone. {error}"

    def replace(self, key: str, rests: Sequence[Sequence[Entry]]) -> list[str]:
        """Raises OSError if any of it stays on the disk.

        The rest is saved first, so a kill loses nothing, and in new folders, so that other
        notebooks forget the old.
        """
        keys, store = list(map(self.new, rests)), self._stores[key]
        if any(self._stores[new].not_saving for new in keys) and not store.not_saving:
            for new in keys:
                self._remove(new)
            raise OSError(0, "the rest cannot be saved")
        self._remove(key)
        return keys

    def pasted(self, key: str) -> Progress:
        if key not in self._pasted:
            self._pasted[key] = Progress(self._home / key / "pasted")
        return self._pasted[key]

    def _remove(self, key: str) -> None:
        store = self._stores[key]
        store.erase()
        if store.folder.exists():
            shutil.rmtree(store.folder)
        del self.books[key], self._stores[key]

    def _open(self, key: str) -> Markbook:
        store = self._stores[key] = Progress(self._home / key)
        book = super()._open(key)
        book.caches = SavedCaches(store.folder / "worked-out")
        book.save = lambda new: store.add(
            ValueRecord(entry.time, entry.key, "", entry.line) for entry in new
        )
        return book


def _lacking(book: Markbook, keys: set[str]) -> list[Entry]:
    """Marking makes its own entries again, so they are no loss."""
    return [
        entry
        for entry in book.entries
        if entry.key not in keys and (entry.kind != "marked" or entry.source)
    ]
