"""The learners who share a computer: a folder for each, and a note of who is working now."""

import asyncio
import logging
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property, partial
from pathlib import Path
from secrets import token_hex

from zeclib.course.files import BROWSERS_STORAGE, kernel, notebooks_folder, working_folder
from zeclib.keeping import breaks
from zeclib.keeping.cells import forget_finished
from zeclib.keeping.progress import Change, Progress

TYPED_NAME = "typed name"  # the key under which its changes are told. It is never saved
_SEAT, _ID = "working.txt", "id-{}.txt"
_LOOK_EVERY = 1.5  # seconds
_FLEETING = (
    "Nothing is being saved: this page cannot reach the browser's storage, as happens when its "
    "address is not https. Download your progress before you close or reload it."
)


class Computer:
    """The first learner's work is in `home` itself, and each other's in a folder there."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.on_change: Callable[[Change], None] = lambda change: None  # for the panels
        self.watchers: list[Callable[[Change], None]] = []  # the lesson view's pages
        self.is_in_doubt = False  # there has been a break, and nobody has said who they are
        self.is_running_unasked = False  # the lesson view is running a cell by itself
        self.typed_name: str | None = None  # in the box for a name, and not yet confirmed
        self._breaks = breaks.Breaks(home)
        self._learners: dict[str, Progress] = {}
        self._note, self._is_note_saved = self._read_note(), True
        self.current = self._learner(self._note.partition(" ")[0])
        self._look_at_clock()
        self.current.try_saving()

    @property
    def not_saving(self) -> str:
        """Why some work is not being saved, whoever's it is, or else an empty string."""
        # JupyterLite falls back to files in memory when it cannot reach the browser's storage.
        if sys.platform == "emscripten" and not self.home.is_relative_to(BROWSERS_STORAGE):
            return _FLEETING
        for learner in self._learners.values():
            if learner.not_saving and learner.has_work and learner is not self.current:
                whose = learner.name or "the learner before you"
                return f"{learner.not_saving} Some of the work of {whose} is not saved either."
        return self.current.not_saving

    @property
    def records_answers(self) -> bool:
        """Whether an answer that a cell gives just now is known to be the present learner's."""
        return not self.is_running_unasked and not (self.is_in_doubt and kernel())

    @property
    def is_own_computer(self) -> bool:
        """Whether the present learner has said that nobody else works here."""
        return self._breaks.is_own_computer

    @cached_property
    def teacher(self) -> Progress:
        """What the teacher's panels keep, whichever learner is working."""
        kept = Progress(self.home / "choices")
        kept.on_change = self._tell
        return kept

    def id_of(self, kept: Progress) -> str:
        """The name under which a browser may hold text that is meant for that progress.

        A browser outlives a disk such as Binder's, and the folders on the next have the same names.
        """
        return f"{self._id}/{kept.folder.name}"

    @cached_property
    def _id(self) -> str:
        """It is random, and is the name of an empty file, which cannot be read half written."""
        if not any(self.home.glob(_ID.format("*"))):
            with suppress(OSError):
                (self.home / _ID.format(token_hex(8))).write_bytes(b"")
        return min((path.stem for path in self.home.glob(_ID.format("*"))), default=token_hex(8))

    def others(self) -> list[Progress]:
        """Everyone else who has work or a name here."""
        folders = [path.name for path in self.home.glob("learner-*")]
        everyone = map(self._learner, sorted({"", *folders, *self._learners}))
        others = [learner for learner in everyone if learner is not self.current]
        for learner in others:
            learner.refresh()
        return list(filter(is_someone, others))

    def newcomer(self) -> Progress:
        """The empty progress of someone who has not worked here before."""
        return self._learner(f"learner-{token_hex(4)}")

    def seat(self, learner: Progress) -> None:
        """Make that learner the one who is working. Every open notebook follows."""
        if learner is not self.current:
            self._breaks.is_own_computer = False
            folder = learner.folder.name if learner.folder != self.home else ""
            self._note = f"{folder} {breaks.now().isoformat()}"
            self._save_note()
            if self.current.not_saving and not learner.not_saving:
                learner.try_saving()
            self._turn_to(learner)
        self._breaks.note_activity()
        self._look_at_clock()

    def type_name(self, text: str | None) -> None:
        """Note what is in the box for a name, which a lesson shows at its top and at its foot."""
        self.typed_name = text
        self._tell(Change(keys=frozenset([TYPED_NAME])))

    def stop_asking(self) -> None:
        """Take the present learner's word that the computer is theirs, until another is seated."""
        self._breaks.is_own_computer = True
        self.seat(self.current)

    def let_someone_else_work(self) -> None:
        """Give the next person a clean page, and keep the present learner's work apart."""
        self.seat(self.newcomer() if is_someone(self.current) else self.current)

    def remove_current(self) -> None:
        """Erase the present learner's work. It raises OSError if any of that stays on the disk."""
        _erase(self.current)
        self.seat(self.newcomer())

    def look(self) -> None:
        """Take in what other notebooks have done, and save whatever could not be saved before."""
        if not self._is_note_saved:
            self._save_note()
        elif (note := self._read_note()) and note != self._note:
            self._note = note
            self._turn_to(self._learner(note.partition(" ")[0]))
        teacher = [self.teacher] if "teacher" in vars(self) else []
        for kept in (self.current, *teacher):
            kept.refresh()
        for kept in (*self._learners.values(), *teacher):
            kept.save_again()
        self._look_at_clock()

    def _turn_to(self, learner: Progress) -> None:
        if learner is not self.current:
            learner.refresh()
            self.current, self.typed_name = learner, None
            self._tell(Change(elsewhere=True, everything=True))

    def _look_at_clock(self) -> None:
        """After a break, whoever comes next is asked who they are."""
        in_doubt = self._breaks.has_been_one()
        if in_doubt == self.is_in_doubt:
            return
        if in_doubt and (self.is_own_computer or not (is_someone(self.current) or self.others())):
            self._breaks.pass_over()
        else:
            self.is_in_doubt = in_doubt
            self._tell(Change(everything=True))

    def _hear(self, learner: Progress, change: Change) -> None:
        if learner is self.current:
            # Work that is saved after a break says nothing of who is there, so it does not end one.
            if (change.keys or change.questions) and not self._breaks.has_been_one():
                self._breaks.note_activity()
            self._tell(change)
        elif change.everything and not change.elsewhere:  # its saving has stopped or resumed
            self._tell(change)

    def _tell(self, change: Change) -> None:
        for listener in (self.on_change, *self.watchers):
            listener(change)

    def _save_note(self) -> None:
        self._is_note_saved = False
        with suppress(OSError):  # `look` tries again
            self.home.mkdir(parents=True, exist_ok=True)
            (self.home / _SEAT).write_text(self._note, encoding="ascii")
            self._is_note_saved = True

    def _read_note(self) -> str:
        try:
            note = (self.home / _SEAT).read_text(encoding="ascii")
        except (OSError, ValueError):
            return ""
        folder, space, _ = note.partition(" ")
        return note if space and (not folder or folder.removeprefix("learner-").isalnum()) else ""

    def _learner(self, folder: str) -> Progress:
        if folder not in self._learners:
            learner = self._learners[folder] = Progress(self.home / folder)
            learner.on_change = partial(self._hear, learner)
        return self._learners[folder]


def is_someone(learner: Progress) -> bool:
    """Whether that progress has work or a name in it."""
    return learner.has_work or bool(learner.name)


def hand_over(work: Progress, owner: Progress) -> None:
    """Make all of one folder's work another's. The first is emptied only once that is saved."""
    owner.merge(work.records)
    if not owner.not_saving:
        with suppress(OSError):
            _erase(work)


def _erase(learner: Progress) -> None:
    forget_finished(learner)
    learner.erase()


def computer() -> Computer:
    """The learners of this copy of the course."""
    named = os.environ.get("ZECLIB_PROGRESS")
    home = Path(named).absolute() if named else working_folder() / "progress"
    return _computer_at(home, bool(named))


def current_progress() -> Progress:
    """The progress of whoever is using this copy of the course."""
    return computer().current


@cache
def _computer_at(home: Path, named: bool) -> Computer:
    here = Computer(home)
    if not named:
        _take_in_first_release(here)
    if kernel():
        _keep_looking(here)
    return here


def _take_in_first_release(here: Computer) -> None:
    """In that release, a notebook deep in the working folder kept its answers beside it."""
    stray = notebooks_folder() / "progress"
    if stray != here.home and stray.is_relative_to(here.home.parent) and any(stray.glob("saved-*")):
        hand_over(Progress(stray), here.current)


def _keep_looking(here: Computer) -> None:
    """From the kernel, not the page: messages would stop Binder from ever finding it idle."""

    def look() -> None:
        try:
            here.look()
        except Exception:
            logging.getLogger("zeclib").exception("Looking for other notebooks' work failed")
        else:
            _keep_looking(here)

    with suppress(RuntimeError):  # no loop is running
        asyncio.get_running_loop().call_later(_LOOK_EVERY, look)
