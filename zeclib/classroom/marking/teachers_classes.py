"""The teacher's classes in one notebook: where their markbooks are kept, and which is open."""

import asyncio
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from weakref import WeakMethod

from zeclib.classroom.current_class import (
    CurrentClass,
    announce_class,
    current_class,
    erase_saved_for,
    pasted_without,
)
from zeclib.classroom.homework.assignments import HomeworkError, class_code_of
from zeclib.classroom.marking.markbook import Entry, Markbook
from zeclib.classroom.marking.markbooks import FiledMarkbooks, Markbooks, SavedMarkbooks
from zeclib.keeping.learners import Computer, computer
from zeclib.panels.updates import at_once

QUIET_MINUTES = 15  # after which the classes close, where learners use the computer

_SHARED, _LAST_OPEN = "learners use this computer", "open class"


class TeachersClasses:
    """Every panel of the teacher's notebook follows the one class that is open here.

    No markbook is shown or saved until the teacher has said whether learners use this computer.
    If they do, none is ever saved on it.
    """

    def __init__(self, here: Computer) -> None:
        self._here = here
        self.saved, self.filed = SavedMarkbooks(here), FiledMarkbooks()
        self.key = str(here.teacher.records.value(_LAST_OPEN) or "")  # of the open class
        self.openings = 0  # a panel forgets its notices and its undo when this changes
        self.has_bar = False  # whether the notebook has a `Classes` of its own
        self.has_said = False  # whether learners come here, at this sitting
        self.has_unused_answer = False  # and no class has been saved on the strength of that yet
        self._shown = 0  # the opening that the panels last heard of
        self._watchers: list[WeakMethod[Callable[[], None]]] = []
        self._closing: asyncio.TimerHandle | None = None
        self.refresh()
        self._shown = self.openings

    @property
    def is_shared(self) -> bool | None:
        """Whether learners use this computer, or None until the teacher has said."""
        said = self._here.teacher.records.value(_SHARED)
        return said if isinstance(said, bool) else None

    @property
    def markbooks(self) -> Markbooks:
        """The place in which they are kept."""
        return self.saved if self.is_shared is False else self.filed

    @property
    def books(self) -> dict[str, Markbook]:
        """The markbooks that can be opened, by key."""
        return self.markbooks.classes

    @property
    def book(self) -> Markbook:
        """The open class's, or an empty one that is not kept."""
        return self.books.get(self.key) or Markbook()

    @property
    def is_open(self) -> bool:
        """Whether any class is."""
        return self.key in self.books

    @property
    def labels(self) -> dict[str, str]:
        """What each class is called in a menu, by key. No two are alike."""
        seen, labels = Counter[str](), {}
        for key, book in sorted(self.books.items(), key=lambda each: (each[1].label, each[0])):
            seen[label := book.label] += 1
            labels[key] = label + f" ({seen[label]})" * (seen[label] > 1)
        return labels

    @property
    def label(self) -> str:
        """What the open class is called."""
        return self.labels.get(self.key, "")

    def say_shared(self, is_shared: bool) -> None:
        """Records the teacher's answer, for every notebook on this computer."""
        self._here.teacher.keep(_SHARED, is_shared)
        self.has_said = self.has_unused_answer = True
        self.refresh()
        self.open(self.key)

    def refresh(self) -> None:
        """Takes in what other notebooks have saved, erased or answered."""
        label = self.label
        self._here.teacher.refresh()
        self.saved.refresh()
        for key, book in list(self.filed.books.items()) if self.is_shared is False else ():
            copies = (
                each
                for each, saved in self.books.items()
                if saved.overlaps(book) and saved.name == book.name
            )
            self.saved.books[home := next(copies, "") or self.saved.new()].merge(book.entries)
            self.key = home if self.key == key else self.key
            del self.filed.books[key]
        if not self.is_open:  # erasing a learner elsewhere gives the class another key
            keys = sorted(labels := self.labels, key=lambda key: labels[key] != label)
            was, self.key = self.key, next(iter(keys), "")
            self.openings += was != self.key

    def current(self) -> Markbook:
        """Returns the open class's markbook, up to date, for an action to change.

        It refuses if another notebook has closed or erased the class that the page still shows.
        """
        self.refresh()
        if self._shown != self.openings:
            self.tell()
            raise HomeworkError(
                "Nothing was done, since another notebook has changed your classes. See which "
                "class is open, and try again."
            )
        if not self.is_open:
            raise HomeworkError("Open a class first, at the top.")
        return self.book

    def open(self, key: str) -> None:
        """Opens that class in every panel."""
        self.key, self.openings = key, self.openings + 1
        self._remember()
        if not self.is_open:
            announce_class(self._here, CurrentClass())
        self.tell()

    def create(self, name: str) -> str:
        """Begins a markbook for a class of that name, and returns its key."""
        (book := Markbook()).add(self.naming(name))
        return self.markbooks.new(book.entries)

    def rename(self, name: str) -> None:
        """Renames the open class. The codes that it has been given stay good."""
        self.add(self.naming(name, but=self.current()))

    def add(self, *entries: Entry) -> None:
        """Adds those entries to the open class's markbook, as one action."""
        self.current().add(*entries)
        self.tell()

    def replace(self, *rests: Sequence[Entry], erased: str = "") -> None:
        """Erases the open class's markbook, but for those entries, each lot in a new markbook.

        Its pool goes too if nothing is left. The pool's words go if they name the learner who is
        being `erased`.
        """
        words = pasted_without(erased, current_class())
        try:
            if not rests:
                erase_saved_for(self._here, current_class())
            keys = self.markbooks.replace(self.key, rests)
        except OSError as error:
            raise HomeworkError(f"Some of it could not be erased ({error.strerror}).") from None
        for pasted in filter(None, map(self.markbooks.pasted, keys[:1])):
            pasted.add(words)
        if len(keys) == 1:
            self.key = keys[0]
            self._remember()
        else:
            self.open(next(iter([*keys, *self.labels]), ""))

    def close(self) -> None:
        """Puts every class out of sight, where learners use the computer."""
        self.has_said = self.has_unused_answer = False
        if self.filed.books:
            self.filed.close()
            self.key, self.openings = "", self.openings + 1
            self.tell()

    def watch(self, method: Callable[[], None]) -> None:
        """Calls that method of a panel after each change, for as long as the panel lasts."""
        self._watchers.append(WeakMethod(method))

    def tell(self) -> None:
        """Tells every panel that something may have changed."""
        self._shown = self.openings
        with at_once():
            if self.is_open:  # a pool on the projector stays when the classes close by themselves
                roster = tuple(name for each in self.book.rosters[-1:] for name, _ in each)
                named = dict.fromkeys(entry.value for entry in self.book.standing("class", ""))
                former = tuple(name for name in named if name not in self.labels.values())
                pasted = self.markbooks.pasted(self.key)
                announce_class(self._here, CurrentClass(self.label, roster, former, pasted))
            for method in filter(None, [each() for each in self._watchers]):
                method()
        if self._closing:
            self._closing.cancel()
        with suppress(RuntimeError):  # no loop is running
            loop = asyncio.get_running_loop()
            self._closing = loop.call_later(60 * QUIET_MINUTES, self.close)

    def naming(self, name: str, but: Markbook | None = None) -> Entry:
        """Returns the entry that gives a class that name, which no other class may have."""
        code = class_code_of(name)
        if any(book.name == code for book in self.books.values() if book is not but):
            raise HomeworkError(f"There is a class {code} already. Give this one another name.")
        return Entry("class", code)

    def _remember(self) -> None:
        choices = self._here.teacher
        if self.markbooks is self.saved and choices.records.value(_LAST_OPEN) != self.key:
            choices.keep(_LAST_OPEN, self.key)


def teachers_classes() -> TeachersClasses:
    """Returns the classes that all the panels of this notebook share."""
    return _classes_at(computer())


@lru_cache(maxsize=1)
def _classes_at(here: Computer) -> TeachersClasses:
    return TeachersClasses(here)
