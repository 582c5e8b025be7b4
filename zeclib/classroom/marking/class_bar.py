"""The top of the teacher's notebook: which class is open, and where its markbook is kept."""

import asyncio
from base64 import b64encode
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import htpy as h
from htpy import Node

from zeclib.classroom.homework.assignments import HomeworkError
from zeclib.classroom.marking import shared_question
from zeclib.classroom.marking.dates import today
from zeclib.classroom.marking.markbook import Markbook
from zeclib.classroom.marking.markbook_files import read_markbook, write_markbook, write_markbooks
from zeclib.classroom.marking.placing import NEW, merged
from zeclib.classroom.marking.teachers_classes import QUIET_MINUTES, teachers_classes
from zeclib.controls import advice, box, button, file_box, menu, news, note, refusals, row, text_box
from zeclib.keeping.learners import computer, is_someone
from zeclib.panels.actions import File
from zeclib.panels.host import widget
from zeclib.panels.panel import NOTICE, Panel
from zeclib.text.wording import explained, listed
from zeclib.widgets.learner_panel import may_not_last, on_binder

_MOST_IN_THE_PAGE = 1_000_000  # bytes of changes, which the page can save without Python
_NEWS_SECONDS = 15  # after which the bar, which covers the page, is one line again
_OWN_DRIVE = "Move it to your own drive, where no learner can open it."


class ClassBar(Panel):
    """Names, opens, downloads and loads classes. It asks whether learners come here too."""

    styles = ("classes.css",)
    too_big = "That is over {megabytes} MB at once. Load the parts of a markbook one at a time."

    def __init__(self) -> None:
        self._classes = classes = teachers_classes()
        classes.close()  # the page has been opened again, and not for certain by the teacher
        classes.refresh()
        self._opening = classes.openings
        self._news_ends: asyncio.TimerHandle | None = None
        here = computer()
        self._people = len(here.others()) + is_someone(here.current)
        super().__init__()
        classes.watch(self._follow)
        classes.tell()

    def rebuild(self, moves: Sequence[Any]) -> None:
        self._form = ""  # NEW while a class is being named, or "settings"

    def _follow(self) -> None:
        if self._opening != self._classes.openings:
            self._opening = self._classes.openings
            self.resume()
        self.changed()

    def _say(self, *sentences: str) -> None:
        """Shows that news for a little while."""
        self.news = " ".join(filter(None, sentences))
        if self._news_ends:
            self._news_ends.cancel()
        with suppress(RuntimeError):  # no loop is running
            self._news_ends = asyncio.get_running_loop().call_later(_NEWS_SECONDS, self._end_news)

    def _end_news(self) -> None:
        self.news = ""
        self.changed()

    def do_shared(self, answer: str) -> None:
        if self._classes.is_shared and not answer:
            self.ask(
                "Markbooks will then be saved here, and anyone at this computer can open them.",
                "Yes, save them here",
            )
        shared_question.take_answer(self._classes, bool(answer))

    def do_class(self, key: str) -> None:
        self._classes.refresh()
        if key in self._classes.books:
            self._classes.open(key)
        elif key == NEW:
            self._form = NEW

    def do_form(self, form: str) -> None:
        self._form = form
        self.drafts.clear()

    def do_create(self, _: str) -> None:
        classes = self._classes
        classes.refresh()
        classes.naming(name := self.fields.get("class-name", ""))  # it refuses a name in use
        shared_question.ask_before_saving(classes, self.ask)
        classes.open(classes.create(name))
        if classes.is_shared:
            self.do_save(classes.key)
            self._say("That class's file is how you open it again.", self.news)
        self._say(_how_written(name, classes.book.name), self.news)

    def do_rename(self, _: str) -> None:
        self._classes.rename(name := self.fields.get("class-name", ""))
        self.do_form("")
        self._say(_how_written(name, self._classes.book.name))

    def do_save(self, key: str) -> None:
        classes = self._classes
        classes.refresh()
        left_here = classes.saved.classes if classes.is_shared else {}
        if not (book := (left_here | classes.books).get(key)):
            raise HomeworkError("That class is not open, so there is nothing to download.")
        files = write_markbooks(book)
        for number, content in enumerate(files, 1):
            name = _file_name(book, f"-part-{number}" * (len(files) > 1))
            self.downloads.append(File(name, content, "application/json"))
        classes.filed.note_as_filed(book)
        look = f"Look for {listed([file.name for file in self.downloads])} in your downloads."
        self._say(look, _OWN_DRIVE if classes.is_shared else "")
        classes.tell()

    def do_load(self, _: str) -> None:
        classes, loaded = self._classes, []
        for name, content, _type in self.uploads:
            with explained(f"{name} was not used, and nothing has changed."):
                if not (book := read_markbook(content)).entries:
                    raise HomeworkError("It is an empty markbook.")
            loaded.append((name, book))
        classes.refresh()
        whole = [(name, classes.filed.with_closed(book)) for name, book in loaded]
        planned = merged(classes.books, whole, self.ask)
        is_copy = all(any(map(book.overlaps, classes.books.values())) for _, book in whole)
        if not is_copy or any(key is None for key, _ in planned):
            shared_question.ask_before_saving(classes, self.ask)
        new, books = 0, classes.markbooks
        for key, entries in planned:
            new += books.books[last := key if key in books.books else books.new()].merge(entries)
            home = books.books[last]
            for book in (book for _, book in loaded if book.overlaps(home)):
                codes = (each.code for each in home.homeworks)
                home.caches.take_summaries(book.caches.summaries(codes))
        for _name, book in loaded:
            classes.filed.note_as_loaded(book)
        gone = self._remove_what_is_filed()
        classes.open(last)
        said = f"Loaded {listed([name for name, _ in loaded])}"
        self._say(
            f"{said}." if new else f"{said}: there was nothing new in it.",
            f"No copy of {listed(gone)} is left on this computer." if gone else "",
        )

    def _remove_what_is_filed(self) -> list[str]:
        """A markbook leaves a shared computer only once the teacher's file has proved whole."""
        classes, gone = self._classes, []
        for key, book in classes.saved.classes.items() if classes.is_shared else ():
            if classes.filed.was_loaded(book):
                label = book.label
                try:
                    classes.saved.replace(key, ())
                except OSError as error:
                    raise HomeworkError(
                        f"{label} could not be removed ({error.strerror})."
                    ) from None
                gone.append(label)
        return gone

    def do_close(self, _: str) -> None:
        classes = self._classes
        if unsaved := [classes.labels[key] for key in classes.filed.unsaved]:
            raise HomeworkError(f"Download {listed(unsaved)} first, or your changes will be lost.")
        classes.close()
        classes.open("")
        self.news = "Your classes are closed. See that no file of yours is left in the downloads."

    def render(self) -> Node:
        classes = self._classes
        if classes.is_shared is None:
            return box("zl-classes", "Your classes")[
                shared_question.first_question(classes), NOTICE
            ]
        is_unsaved = bool(classes.filed.unsaved or classes.filed.closed)
        return box(
            "zl-classes", "Your classes", data_unsaved=is_unsaved, data_open=classes.is_open
        )[
            self._open_class() if classes.is_open else self._no_class(),
            self._warnings(),
            self._settings()
            if self._form == "settings"
            else shared_question.question_if_in_doubt(classes, self._people),
            NOTICE,
            news(self.news),
        ]

    def _no_class(self) -> Node:
        how = f"Load a class's file to open it. It closes after {QUIET_MINUTES} quiet minutes."
        own = "A new one will be saved on this computer."
        return (
            row(h.b["No class is open."], how if self._classes.is_shared else own),
            row(self._name_box("Name a new class", "Open it", "create"), self._others()),
        )

    def _open_class(self) -> Node:
        classes = self._classes
        labels, unsaved = classes.labels, classes.filed.unsaved
        choices, chosen = labels | {NEW: "a new class…"}, NEW if self._form == NEW else classes.key
        chooser = h.span(".zl-open-class")[menu("Class", "class", choices, chosen, "class")]
        if self._form == NEW:
            return row(
                chooser, self._name_box("Its name", "Open it", "create"), button("Cancel", "form")
            )
        save = button("Download the markbook", "save", classes.key, primary=classes.key in unsaved)
        others = (each for each in unsaved if each != classes.key)
        return (
            row(
                chooser,
                save,
                [button(f"Download {labels[key]}", "save", key, primary=True) for key in others],
                classes.is_shared and button("Close my classes", "close"),
                self._others(),
                h.span(role="status")[self._where()],
            ),
            not classes.book.name and row(self._name_box("Name this class", "Name it", "rename")),
        )

    def _where(self) -> Node:
        if not self._classes.is_shared:
            return note[
                "Markbook saved, but it may not last" if may_not_last() else "Markbook saved"
            ]
        return h.b(".zl-unsaved")["Not downloaded yet"] if self._classes.filed.unsaved else None

    def _others(self) -> Node:
        is_open = self._form == "settings"
        return (
            h.span(".zl-load")[file_box("Load a markbook", "load", multiple=True)],
            button(
                "Settings", "form", "settings" * (not is_open), aria_expanded=str(is_open).lower()
            ),
        )

    def _name_box(self, label: str, words: str, action: str) -> Node:
        typed = text_box(label, "class-name", enter=action, placeholder="such as 10B", size=12)
        return typed, button(words, action, primary=True)

    def _settings(self) -> Node:
        rename = row(self._name_box("Rename this class", "Rename it", "rename"))
        return shared_question.question(self._classes), bool(self._classes.book.name) and rename

    def _warnings(self) -> Node:
        classes = self._classes
        left_here = classes.saved.classes if classes.is_shared else {}
        said = list(classes.saved.troubles)
        if closed := [book.label for book in classes.filed.closed]:
            said.append(
                f"{listed(closed)} closed with changes that were not downloaded. Load any earlier "
                "file of that class, and they come back."
            )
        if left_here:
            said.append(
                "These markbooks are still on this computer, where a learner can open them. "
                "Download each, and then load that file. Once it has proved whole, the copy here "
                "is removed."
            )
        binder = "Binder is someone else's server: ask your school before you mark here."
        downloads = [button(f"Download {b.label}", "save", key) for key, b in left_here.items()]
        return (
            refusals(*said),
            bool(downloads) and row(downloads),
            on_binder() and advice[binder],
            [self._rescue(classes.books[key]) for key in classes.filed.unsaved],
        )

    def _rescue(self, book: Markbook) -> Node:
        """The page shows this link only if Python stops, and it works without Python."""
        content = write_markbook([*book.first_trace, *self._classes.filed.not_filed(book)])
        link = h.a(
            href=f"data:application/json;base64,{b64encode(content).decode()}",
            download=_file_name(book, "-changes"),
        )[f"Download the changes to {book.label}"]
        return (
            len(content) < _MOST_IN_THE_PAGE
            and h.p(".zl-rescue")[
                link, " before you start Python again. Load that file together with your last one."
            ]
        )


@widget
class Classes(ClassBar):
    """Opens one class, which Pool, SetHomework and Marker in the same notebook all follow.

    Without it, SetHomework and Marker each show the same controls at their top.
    """

    static = "**Your classes.** Name a class, or choose one. Everything below follows it."

    def __init__(self) -> None:
        teachers_classes().has_bar = True
        super().__init__()


def _how_written(typed: str, name: str) -> str:
    """A sentence that says why the class's name is not as it was typed, if it is not."""
    why = "Its name goes into homework codes, which have only capitals and digits."
    return f"“{typed.strip():.40}” is written {name} here. {why}" * (typed.strip() != name)


def _file_name(book: Markbook, ending: str) -> str:
    return "-".join(filter(None, ["zeclib-markbook", book.name, f"{today()}{ending}.json"]))
