"""A panel is plain state, actions on it, and a render of it. host.py puts it on the page.

A subclass defines:

- its state, as fields from state.py. A game also has `moves`, and `rebuild` to play them again.
- `render()`, which returns HTML for the present state (see controls.py), and may hold any other
  panel. An element that may move among its siblings carries a `data-key`, and so keeps its focus.
  `data-home` marks the control that takes the focus when the focused one goes away.
- `do_NAME(value)` for each `data-action="NAME"`. `self.fields` then holds the text of every named
  input, and `self.uploads` any files. Raising `Refusal` or `RuleError` shows the sentence.
- `static`, constant Markdown that a stored notebook shows until the cell is run, and `styles`.

With a name to `keep` it under, its state and moves (saving.py) and its drafts (drafts.py) are
saved, and follow the learner. It can then be started again (runs.py).
"""

import logging
from collections.abc import Mapping, Sequence
from contextvars import ContextVar
from typing import Any, Protocol
from weakref import WeakSet

import htpy as h
from htpy import Node
from markupsafe import Markup

from zeclib import controls
from zeclib.controls import fault
from zeclib.engine.errors import Refusal
from zeclib.keeping.learners import Computer
from zeclib.keeping.progress import Change, Progress
from zeclib.panels import updates
from zeclib.panels.actions import File, Unconfirmed
from zeclib.panels.drafts import Drafts
from zeclib.panels.runs import Runs
from zeclib.panels.saving import Saving, saved_key
from zeclib.panels.state import Control, Kept
from zeclib.text.markup import html, within

NOTICE = Markup("<!--notice-->")  # where a panel shows refusals and questions, if not at its foot
log = logging.getLogger("zeclib")


class Screen(Protocol):
    def draw(self) -> None: ...


_drawn: ContextVar[dict[str, "Panel"]] = ContextVar("drawn")


class Panel:
    """The base of every table, answer box and explorer."""

    static = ""
    styles: tuple[str, ...] = ()
    questions: frozenset[str] | None = frozenset()  # it is drawn again when these, or any, change
    kept: Mapping[str, Kept[Any]] = {}
    offers_restart = True
    kind_of_runs: type[Runs[Any]] = Runs
    is_teachers = False  # then it is kept apart, or the next learner would be asked whose it is
    too_big = "That is over the limit of {megabytes} MB at once."

    computer: Computer | None = None  # once it follows whoever is working
    state: dict[str, Any]

    def __init_subclass__(cls) -> None:
        cls.kept = {**cls.kept, **{n: f for n, f in vars(cls).items() if isinstance(f, Kept)}}

    def __init__(self, keep: str | None = None, *set_up: object) -> None:
        """Work done under another `set_up` would not fit this one, and is kept apart."""
        self.key = saved_key(keep, set_up)
        self.drafts, self.saved_runs = Drafts(self.key), self.kind_of_runs(self)
        self.screens: WeakSet[Screen] = WeakSet()
        self.fields: Mapping[str, str] = {}
        self.uploads: Sequence[File] = ()
        self.downloads: list[File] = []
        self.replies: list[tuple[str, int]] = []
        if self.key:
            self.follow()
        self.resume()

    # For a subclass to define

    def render(self) -> Node:
        raise NotImplementedError

    def start(self) -> None:
        """Add to a fresh state whatever differs from run to run."""

    def rebuild(self, moves: Sequence[Any]) -> None:
        """Work out from the state and these moves whatever else the panel holds."""

    @property
    def moves(self) -> Sequence[object]:
        return ()

    def about(self) -> str:
        """A few words by which the learner can tell this run from others."""
        return ""

    def done(self) -> bool | None:
        """Whether the learner has done what it asks, if it asks anything. It ticks off a step."""
        return None

    def typed(self, texts: Mapping[str, str]) -> None:
        """Take what has been typed in some boxes. It is a draft, unless typing alone answers."""
        self.drafts.add(texts)

    # For a subclass to use

    @property
    def progress(self) -> Progress:
        return self.follow().teacher if self.is_teachers else self.follow().current

    @property
    def whose_work(self) -> str | None:
        """The id of the progress that holds the work on show, if the panel follows anyone."""
        return self.computer.id_of(self.progress) if self.computer else None

    def follow(self) -> Computer:
        self.computer = self.computer or updates.follow(self)
        return self.computer

    def control(self, *names: str) -> list[h.Element]:
        found = ((name, self.kept[name]) for name in names)
        return [c.html(name, self.state[name]) for name, c in found if isinstance(c, Control)]

    def ask(self, question: str, *replies: str, also: Node = None, at_foot: bool = False) -> int:
        """Which of the replies the learner chooses. Ask before changing anything.

        Things may change while a question waits, so a reply counts only for the very same words.
        """
        for at, (asked, _) in enumerate(self.replies):
            if asked == question:
                return self.replies.pop(at)[1]
        raise Unconfirmed(question, replies, also, at_foot)

    def changed(self) -> None:
        """Show and save a change. An action has no need to call this."""
        updates.update(self)

    # Actions that every panel has

    def do_change(self, _: str) -> None:
        for name, field in self.kept.items():
            if isinstance(field, Control) and self.fields.get(name) in field.options:
                self.state[name] = self.fields[name]

    def do_start_again(self, _: str) -> None:
        question = f"Start this again from the beginning? {self.saved_runs.what_is_lost()}"
        self.ask(question, "Yes, start again", at_foot=True)
        self.saved_runs.start_again()

    def do_forget_apart(self, _: str) -> None:
        self.drafts.forget_apart()

    def do_earlier_run(self, run: str) -> None:
        self.saved_runs.go_back(run)

    # Following the learner

    def resume(self) -> None:
        """Show the latest that the present learner has kept."""
        self.notice: Node = None
        self.news = ""  # like a notice, it lasts until the next action
        self.asking: Unconfirmed | None = None
        self.saving = Saving(self)
        self.saving.load()
        self.drafts.load(self.progress if self.key else None)

    def hear(self, change: Change) -> None:
        """Take in a change to the learner's work, made here or in another notebook."""
        asked = change.questions if self.questions is None else change.questions & self.questions
        if change.elsewhere and (change.everything or self.key in change.keys):
            self.resume()
        elif change.elsewhere and self.drafts.key in change.keys:
            self.drafts.load(self.progress)
        elif not change.everything and not asked:
            return
        self.changed()

    # Drawing

    def __html__(self) -> Markup:
        drawn = _drawn.get({})
        name = f"{type(self).__name__}{sum(type(each) is type(self) for each in drawn.values())}"
        drawn[name] = self
        token = controls.drafted.set(self.drafts.shown)
        try:
            body, foot = html(self.render()), self.saved_runs.foot()
        except Exception as error:
            if isinstance(error, Refusal) and not self.screens:  # its cell can say so
                raise
            log.exception("%s could not be drawn", type(self).__name__)
            self.saving.is_used = True
            body, foot = html(went_wrong(error)), self.saved_runs.foot()
        finally:
            controls.drafted.reset(token)
        notices = within("zl-notices", self.notice, role="alert", data_key="notices")
        said = html(notices, self.asking.shown if self.asking else None)
        placed = NOTICE in body and not (self.asking and self.asking.at_foot)
        body = (
            body.replace(NOTICE, said, 1) + foot
            if placed
            else body.replace(NOTICE, "") + foot + said
        )
        # Under this name the page holds what is typed until the kernel has it.
        keep = (whose := self.whose_work) and f"{whose} {self.key} {self.drafts.scope}"
        done = {True: "yes", False: "no", None: None}[self.done()]
        return html(h.div(data_panel=name, data_whose=whose, data_keep=keep, data_done=done)[body])


def drawing(shown: Node) -> tuple[Markup, dict[str, Panel]]:
    """The HTML, and each panel in it by the name under which its controls act."""
    token = _drawn.set(drawn := dict[str, Panel]())
    try:
        return html(shown), drawn
    finally:
        _drawn.reset(token)


def went_wrong(error: BaseException) -> h.Element:
    return fault[f"Something went wrong ({type(error).__name__}: {error}). Run this cell again."]
