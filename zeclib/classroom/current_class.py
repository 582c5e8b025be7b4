"""Tells the teacher's panels which class is open. It imports no marking, so Pool stays quick."""

import re
from collections.abc import Callable
from typing import NamedTuple
from weakref import WeakKeyDictionary, WeakMethod

from zeclib.keeping import names
from zeclib.keeping.learners import Computer, computer
from zeclib.keeping.progress import Progress
from zeclib.keeping.records import ValueRecord
from zeclib.panels.updates import at_once


class CurrentClass(NamedTuple):
    """The class that is open in this notebook. Its fields are empty while none is.

    No two classes on a computer have one `name`, so a panel may keep its work under a key that
    ends with it. The `learners` are the names on the roster. A panel must not save them, since
    pupils may use the computer too. Text that may hold names is saved only in `pasted`, which is
    in the markbook's folder and goes with it.
    """

    name: str = ""
    learners: tuple[str, ...] = ()
    former_names: tuple[str, ...] = ()  # those that no other class has taken since
    pasted: Progress | None = None  # None unless the markbook is saved on this computer


Listener = Callable[[CurrentClass], None]

_current = WeakKeyDictionary[Computer, CurrentClass]()
_listeners = WeakKeyDictionary[Computer, list[WeakMethod[Listener]]]()


def current_class() -> CurrentClass:
    """Returns the class that is open now."""
    return _current.get(computer(), CurrentClass())


def follow_class(listener: Listener) -> None:
    """Calls that method of a panel whenever another class is opened, or the roster changes.

    The method is given the class that was open before, and calls `changed` to be drawn again.
    """
    _listeners.setdefault(computer(), []).append(WeakMethod(listener))


def announce_class(here: Computer, now: CurrentClass) -> None:
    """Makes that the open class at that computer, and tells the listeners if it is news."""
    before, _current[here] = _current.get(here, CurrentClass()), now
    if now != before:
        with at_once():
            for listener in filter(None, [each() for each in _listeners.get(here, [])]):
                listener(before)


def erase_saved_for(here: Computer, open_class: CurrentClass) -> None:
    """Erases what panels have kept for that class, such as its pool, under any of its names.

    Raises OSError if any of it stays on the disk.
    """
    here.teacher.refresh()
    for name in filter(None, (open_class.name, *open_class.former_names)):
        ours = re.compile(rf".* {re.escape(name)}( drafts)?")
        if saved := list(filter(ours.fullmatch, here.teacher.records.values)):
            here.teacher.erase_keys(saved)


def pasted_without(learner: str, open_class: CurrentClass) -> list[ValueRecord]:
    """Returns what is saved as it was pasted for that class, but for what names that learner."""
    if not (pasted := open_class.pasted):
        return []
    pasted.refresh()
    saved = (each for each in pasted.records if isinstance(each, ValueRecord))
    return [r for r in saved if not (learner and _is_named(learner, open_class.learners, r.json))]


def _is_named(learner: str, roster: tuple[str, ...], saved: str) -> bool:
    """Whether that JSON has their whole name, or a word of it that is in no other learner's."""
    words = set(names.words(learner))
    shared = {word for other in roster if other != learner for word in names.words(other)}
    own = {word for word in words - shared if word.isalpha() and len(word) > 2}
    lines = (set(names.words(line)) for line in re.split(r'\\n|"', saved.replace(r"\t", " ")))
    return any(words <= line or own & line for line in lines)
