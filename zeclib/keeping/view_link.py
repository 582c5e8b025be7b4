"""The kernel's end of the lesson view's link, over which a page keeps its learner's code and place.

The page's end is lab/view/link.js, and docs/view.md lists the messages.
"""

from collections.abc import Callable, Iterable
from typing import Any

from comm import get_comm_manager
from comm.base_comm import BaseComm

from zeclib.course.files import kernel, working_folder
from zeclib.course.trust import trust, trusted
from zeclib.keeping import who
from zeclib.keeping.cells import KeptCells
from zeclib.keeping.learners import computer
from zeclib.keeping.progress import PLACE, Change, Progress

_TARGET = "zeclib.view"
_LAST_LESSON = f"{PLACE}the course"
_TEACHERS = "notebooks/teacher/"


def listen() -> None:
    """Let pages open links to this kernel."""
    # IPython's database of past cells would keep a learner's code for anyone who came after them.
    kernel().history_manager.enabled = False
    get_comm_manager().register_target(_TARGET, _open)


def _open(comm: BaseComm, message: dict[str, Any]) -> None:
    link = ViewLink(send=comm.send, **message["content"]["data"])
    comm.on_msg(lambda message: link.receive(**message["content"]["data"]))
    comm.on_close(lambda _: link.close())


class ViewLink:
    """One page that shows one notebook. It is sent all that it needs whenever that changes.

    `notebook` is its name within the course, wherever that lies. `code` is each cell of its file
    that did not come with zeclib, and the page is told which of those may run by themselves.
    """

    def __init__(
        self, notebook: str, send: Callable[[dict[str, Any]], None], code: Iterable[str] = ()
    ) -> None:
        self._notebook, self._send, self._here = notebook, send, computer()
        self._is_teachers = notebook.startswith(_TEACHERS)
        self._file = working_folder() / notebook
        self._trusted = trusted(self._file, code)
        # A page names the learner that it was showing, who may have left since.
        self._shown: dict[str, Progress] = {}
        self._received = 0
        self._here.look()
        self._here.watchers.append(self._hear)
        self._tell()

    def receive(self, do: str, **details: Any) -> None:
        """Act on one message from the page."""
        getattr(self, f"_do_{do}")(**details)

    def close(self) -> None:
        """Send the page nothing more."""
        self._here.watchers.remove(self._hear)

    @property
    def _progress(self) -> Progress:
        return self._here.teacher if self._is_teachers else self._here.current

    def _cells(self, learner: str) -> KeptCells:
        return KeptCells(self._shown[learner], self._notebook)

    def _do_edit(
        self, learner: str, cell: str, source: str | None, replaced: list[str], number: int
    ) -> None:
        self._cells(learner).keep(cell, source, replaced)
        self._received = number
        self._tell()

    def _do_finished(self, learner: str, cell: str, source: str | None) -> None:
        self._cells(learner).note_finished(cell, source)
        if source is not None:
            trust(self._shown[learner].folder, [source])
        self._tell()

    def _do_trust(self, code: list[str]) -> None:
        trust(self._file, code)

    def _do_place(self, learner: str, place: dict[str, Any]) -> None:
        self._keep(learner, PLACE + self._notebook, place)

    def _do_visit(self, learner: str) -> None:
        self._keep(learner, _LAST_LESSON, self._notebook)

    def _do_choose(self, choice: str) -> None:
        who.choose(self._here, choice)

    def _do_unasked(self, on: bool) -> None:
        self._here.is_running_unasked = on

    def _keep(self, learner: str, key: str, plain: object) -> None:
        progress = self._shown[learner]
        if not self._here.is_in_doubt and progress.records.value(key) != plain:
            progress.keep(key, plain)

    def _hear(self, change: Change) -> None:
        prefix = KeptCells(self._progress, self._notebook).prefix
        if change.everything or any(key.startswith(prefix) for key in change.keys):
            self._tell()

    def _tell(self) -> None:
        progress = self._progress
        self._shown[learner := self._here.id_of(progress)] = progress
        cells, place = self._cells(learner), progress.records.value(PLACE + self._notebook)
        self._send(
            {
                "learner": learner,
                "edits": {cell: edit._asdict() for cell, edit in cells.edits().items()},
                "received": self._received,
                "finished": self._finished(learner),
                "trusted": self._trusted,
                "place": place if isinstance(place, dict) else None,
                "lastLesson": progress.records.value(_LAST_LESSON),
                "question": self._question(),
            }
        )

    def _finished(self, learner: str) -> dict[str, str]:
        """A folder that was handed in whole has its own note of what has run, which is not ours."""
        noted = self._cells(learner).finished()
        known = trusted(self._shown[learner].folder, noted.values())
        return {cell: source for cell, source in noted.items() if source in known}

    def _question(self) -> dict[str, Any] | None:
        if self._is_teachers or not self._here.is_in_doubt:
            return None
        return {
            "title": who.QUESTION,
            "why": who.WHY,
            "choices": [*who.choices(self._here).items()],
        }
