"""Marking in the teacher's notebook. Files come and go through the page."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

import htpy as h
from htpy import Node

from zeclib.classroom.authoring import own_files
from zeclib.classroom.homework.assignments import Assignment, FileAssignment, HomeworkError
from zeclib.classroom.marking.class_bar import ClassBar
from zeclib.classroom.marking.class_panel import ClassPanel
from zeclib.classroom.marking.correction_panel import CorrectionPanel
from zeclib.classroom.marking.gradebook_reader import read_gradebook
from zeclib.classroom.marking.homework_life import (
    WITHDRAWN,
    given_so_far,
    joining,
    life_of,
    newcomers,
)
from zeclib.classroom.marking.homework_panel import HomeworkPanel
from zeclib.classroom.marking.intake import Intake, Received
from zeclib.classroom.marking.markbook import Entry, Markbook
from zeclib.classroom.marking.open_class import OpenClass
from zeclib.classroom.marking.pile_panel import PilePanel
from zeclib.classroom.marking.piles import piles
from zeclib.classroom.marking.placing import class_for_roster, classes_for_work
from zeclib.classroom.marking.platforms import Platform
from zeclib.classroom.marking.results import describe
from zeclib.classroom.marking.roster import Roster, read_roster
from zeclib.classroom.marking.roster_panel import RosterPanel
from zeclib.classroom.marking.term_panel import TermPanel
from zeclib.classroom.marking.typed_marks import take_in
from zeclib.controls import advice, box, button, file_box, menu, news, refusals, row, title
from zeclib.course.copying import packaged
from zeclib.panels.host import widget
from zeclib.panels.panel import NOTICE, Panel
from zeclib.text.wording import counted, explained, listed

_NOT_USED = "was not used, and nothing has changed."
_FUSED = "This markbook has two class codes. To part two classes, go to Undo and erase."


@widget
class Marker(Panel):
    """Marks the open class: hand-ins and a roster go in, and marks and slips come out."""

    static = "**Mark.** Upload the hand-ins and your roster, or try a simulated class of 30."
    styles = ("exercises.css", "marking.css", "diagrams.css")
    too_big = (
        "That is over {megabytes} MB, the most that one upload can carry. Hand-ins are tiny, so it "
        "must hold pictures or documents too. Unzip it, and choose just the .json files. You can "
        "upload in several goes."
    )

    def __init__(self) -> None:
        self._busy: Node = None
        self._class_bar = ClassBar()
        self.open_class = open_class = OpenClass(self._bar)
        self._classes, self._opening = open_class.classes, open_class.classes.openings
        self._make_views()
        super().__init__()
        self._classes.watch(self._follow)
        own_files.readers.add(self)
        open_class.look()

    def _make_views(self) -> None:
        open_class = self.open_class
        self._roster = RosterPanel(
            self._enrol, lambda: open_class.book, self._choose_platform, "Roster (optional)"
        )
        self._view, open_class.shows_term = "homework", False
        self._views: dict[str, Panel] = {
            "homework": HomeworkPanel(open_class),
            "answers": PilePanel(open_class),
            "correct": CorrectionPanel(open_class),
            "term": TermPanel(open_class),
            "class": ClassPanel(open_class),
        }

    def _follow(self) -> None:
        if self._opening != self._classes.openings:
            self._opening = self._classes.openings
            self._turn_to(None)
        elif self.open_class.is_stale:
            self.open_class.look()
        self.changed()

    def _turn_to(self, sample: Markbook | None, code: str = "") -> None:
        """Nothing of the last class stays: no notice, no question, and nothing to undo."""
        self.open_class.turn_to(sample)
        self.open_class.code = code
        self._make_views()
        self.resume()
        self.open_class.look()

    def read_bank(self) -> None:
        """Marks again, with the question files as they stand now."""
        self.open_class.look()

    def _show(self, key: str, code: str) -> None:
        """Shows that homework of that class, after files have come for it."""
        if key != self._classes.key:
            self._classes.open(key)
        if self.open_class.sample:
            self._turn_to(None)
        self.open_class.code = code or self.open_class.code
        self.open_class.look()

    def do_hand_ins(self, _: str) -> None:
        intake, classes, own = Intake(), self._classes, self._classes.current()
        for name, content, _type in self.uploads:
            intake.add(name, content)
        if not intake.received and (self.open_class.sample or not self.open_class.code):
            reasons = "".join(f"\n{file}: {reason}" for file, reason in intake.unused)
            raise HomeworkError(f"There is no hand-in to mark.{reasons}")
        batches: dict[Assignment, list[Received]] = {}
        for each in intake.received:
            batches.setdefault(each.hand_in.assignment, []).append(each)
        homes = classes_for_work(
            classes, {a: [hand_in.name for _, hand_in in batches[a]] for a in batches}, self.ask
        )
        said = [self._receive(homes[each], each, batches[each]) for each in batches]
        taken = [each for each in batches if homes[each]]
        ours = [each for each in taken if classes.books[homes[each]] is own]
        if shown := max(ours or taken, key=lambda each: len(batches[each]), default=None):
            self._show(homes[shown], shown.code)
            # The others are marked now too, so that the term opens at once.
            self.open_class.summaries(each for each in taken if homes[each] == homes[shown])
        if unused := intake.unused:
            code = self.open_class.code
            self.open_class.decide(*(Entry("unused", why, code, source=f) for f, why in unused))
            said.append(f"{counted(len(unused), 'file')} could not be used.")
        self._classes.tell()
        self.news = " ".join(said)

    def _receive(self, key: str, assignment: Assignment, received: list[Received]) -> str:
        files = len(received)
        if not key:
            return f"{describe(assignment)}: {counted(files, 'file')} left out."
        book = self._classes.books[key]
        new = book.receive(received)
        said = f"{describe(book.homework(assignment.code))}: {counted(new, 'new file')}"
        said += f", and {files - new} here already" * (new < files)
        said += f", in the markbook of {self._classes.labels[key]}" * (key != self._classes.key)
        is_withdrawn = life_of(book, assignment.code).stage == WITHDRAWN
        return f"{said}." + " You withdrew it: to count it, give it out again." * is_withdrawn

    def _enrol(self, roster: Roster) -> None:
        self._classes.current()
        ask = self._roster.ask
        book = self._classes.books[key := class_for_roster(self._classes, roster.names, ask)]
        joined, codes = newcomers(book, roster), given_so_far(book)
        if joined and codes:
            who = listed(joined) if len(joined) < 6 else counted(len(joined), "learner")
            so_far = counted(len(codes), "homework")
            question = f"The last list did not have {who}. Were they here for the {so_far} so far?"
            if ask(question, "No, they have just joined", "Yes, they were here"):
                joined = []
        book.enrol(roster, *joining(joined, codes))
        self._show(key, "")

    def _choose_platform(self, platform: Platform) -> None:
        self._classes.current().choose_platform(platform)
        self.open_class.look()

    def do_gradebook(self, _: str) -> None:
        self._classes.current()
        for name, content, _type in self.uploads:
            with explained(f"{name} {_NOT_USED}"):
                sheet = read_gradebook(content)
                learners = [row.name for row in sheet.written_rows]
                homes = classes_for_work(self._classes, {sheet.assignment: learners}, self.ask)
                if not (key := homes[sheet.assignment]):
                    return
                taken, refused = take_in(self._classes.books[key], sheet)
            self._show(key, sheet.assignment.code)
            self.news = f"{name}: {counted(len(taken), 'change')} taken."
            self.notice = refusals(*(f"Not taken. {each}" for each in refused))

    def do_sample(self, _: str) -> None:
        folder, intake, book = packaged("exercises") / "sample-class", Intake(), Markbook()
        intake.add_path(folder / "hand-ins")
        book.enrol(read_roster((folder / "roster.csv").read_bytes()))
        book.receive(intake.received)
        code = Counter(each.assignment.code for _, each in intake.received).most_common(1)[0][0]
        book.add(*(Entry("unused", why, code, source=file) for file, why in intake.unused))
        self._turn_to(book, code)

    def do_leave_sample(self, _: str) -> None:
        self._turn_to(None)

    def do_homework(self, code: str) -> None:
        self.open_class.code = code
        self._views[self._view].resume()
        self.open_class.look()

    def do_view(self, view: str) -> None:
        self._view, self.open_class.shows_term = view, view == "term"
        self._views[view].resume()
        self._roster.news = ""  # it names a learner, and the next view may hide names
        self.open_class.look()

    @contextmanager
    def _bar(self, total: int, label: str) -> Iterator[Callable[[int], None]]:
        done, due = 0, monotonic() + 0.5

        def advance(steps: int) -> None:
            nonlocal done, due
            done += steps
            if monotonic() >= due:
                due = monotonic() + 0.3
                self._busy = h.label[label, h.progress(max=total, value=done), f"{done} of {total}"]
                for screen in list(self.screens):  # now, not when the action ends
                    screen.draw()

        try:
            yield advance
        finally:
            self._busy = None

    def render(self) -> Node:
        open_class, classes = self.open_class, self._classes
        uploads = h.div(".zl-uploads")[
            row(file_box("Hand-ins, or a zip", "hand_ins", multiple=True)),
            self._roster,
            row(file_box("Edited gradebook (optional)", "gradebook")),
        ]
        sample = (
            button("Leave the simulated class", "leave_sample")
            if open_class.sample
            else button("Try a simulated class", "sample")
        )
        heading = f"Mark {classes.label}" if classes.is_open else "To mark, open a class at the top"
        return box("zl-marking", "Mark")[
            not classes.has_bar and self._class_bar,
            row(title["Mark a simulated class" if open_class.sample else heading], sample),
            classes.is_open and not open_class.sample and uploads,
            NOTICE,
            news(self.news),
            h.div(data_key="busy")[self._busy],
            bool(open_class.book.entries) and self._open_book(),
        ]

    def _open_book(self) -> Node:
        open_class = self.open_class
        waiting = (
            sum(len(pile.rows) for pile in piles(open_class.results)) if open_class.results else 0
        )
        views = {
            "homework": "This homework",
            "answers": f"Answers to mark ({waiting})",
            "correct": "Correct an answer",
            "term": "The term",
            "class": "Undo and erase",
        }
        if not open_class.results or not isinstance(open_class.results.assignment, FileAssignment):
            del views["correct"]
        chooses = len(open_class.titles) > 1 and self._view in ("homework", "answers", "correct")
        label = h.p(".zl-simulated")["This class is simulated. No real learner is in it."]
        return h.div(".zl-results", data_key="results")[
            bool(open_class.sample) and label,
            open_class.book.may_be_several and advice[_FUSED],
            row([button(text, "view", v, pressed=v == self._view) for v, text in views.items()]),
            chooses
            and row(menu("Homework", "homework", open_class.titles, open_class.code, "homework")),
            h.div(data_key=self._view)[self._views[self._view]],
        ]
