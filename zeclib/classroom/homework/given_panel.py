"""The homeworks that a class has been given, with the code or file and the date of each."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta
from typing import Any

import htpy as h
from htpy import Node

from zeclib.classroom import mixing
from zeclib.classroom.homework.assignments import Assignment, FileAssignment, HomeworkError
from zeclib.classroom.homework.homework_files import file_name
from zeclib.classroom.homework.lesson_work import work_named
from zeclib.classroom.marking.dates import in_full, today
from zeclib.classroom.marking.homework_life import (
    GIVEN,
    MOST_NAME,
    WITHDRAWN,
    Life,
    giving_out,
    life_of,
    naming,
)
from zeclib.classroom.marking.markbook import Entry, Markbook
from zeclib.classroom.marking.teachers_classes import TeachersClasses
from zeclib.controls import advice, button, drafted, news, refusals, row, text_box
from zeclib.panels.actions import File
from zeclib.panels.panel import NOTICE, Panel
from zeclib.questions import BankError, Question, bank
from zeclib.text.markup import grid
from zeclib.text.wording import counted

_A_YEAR = timedelta(days=366)
_ELSEWHERE = "That homework's file is in the markbook from which you gave it out. Load that one."
_NOT_IN_THE_CODE = (
    "One of these questions is now your own or edited, and a code cannot carry it. Learners who do "
    "not have your copy of the course need the homework as a file."
)


class GivenPanel(Panel):
    """Lists the open class's homeworks, and shows one of them with its code."""

    def __init__(self, classes: TeachersClasses) -> None:
        self._classes = classes
        super().__init__()

    def rebuild(self, moves: Sequence[Any]) -> None:
        self.shown: Assignment | None = None
        self._titles: dict[Assignment, str] = {}

    def open_book(self) -> Markbook:
        """Returns the open class's markbook, or refuses if there is no class to give work to."""
        if not (book := self._classes.current()).name:
            raise HomeworkError("Give this class a name first, at the top.")
        return book

    def could_be_replaced_by(self, assignment: Assignment) -> Assignment | None:
        """Returns the last homework, if this new one could be a change of mind about it."""
        book = self._classes.book
        for entry in book.standing(GIVEN)[-1:]:
            life, last = life_of(book, entry.homework), work_named(entry.homework)
            is_waiting = life.stage == GIVEN and not life.has_work and not life.is_due
            is_new = life_of(book, assignment.code).stage != GIVEN
            if (
                is_waiting
                and is_new
                and {*last.lesson.split("+")} & {*assignment.lesson.split("+")}
            ):
                return last
        return None

    def give(self, assignment: Assignment, due: date | None, *also: Entry) -> None:
        """Gives that homework out, or changes its date, and shows its code."""
        self._classes.add(*giving_out(self.open_book(), assignment, due), *also)
        self.do_show(assignment.code)
        self.notice, self.news, self.asking = None, "", None

    def do_show(self, code: str) -> None:
        self.shown = Assignment.read(code)
        self.drafts.clear()

    def do_find(self, _: str) -> None:
        found, book = Assignment.read(self.fields.get("code", "")), self.open_book()
        if found.class_code not in book.codes:
            raise HomeworkError(
                f"That code is for class {found.class_code}. Open that class first."
            )
        self.do_show(found.code)

    def do_give(self, code: str) -> None:
        self.give(self._classes.book.homework(code), due := read_due(self.fields.get("due", "")))
        self.news = f"It is due on {in_full(due)}." if due else "It has no due date."

    def do_name(self, code: str) -> None:
        self._classes.add(*naming(self._classes.book, code, self.fields.get("name", "")))
        self.drafts.clear()

    def do_download(self, code: str) -> None:
        assignment = self._classes.book.homework(code)
        if isinstance(assignment, FileAssignment) and assignment.as_set:
            name, content = file_name(assignment), assignment.as_set.file.encode()
            self.downloads.append(File(name, content, "application/json"))
            self.news = f"Look for {name} in your downloads."

    def do_as_file(self, code: str) -> None:
        """Gives the same questions out as a file, for learners whose copy lacks one of them."""
        book = self.open_book()
        old, life = book.homework(code), life_of(book, code)
        new = mixing.file_of(list(map(old.question, self._slugs(old))), book.name)
        question = (
            f"The file is a homework of its own, {new.code}, with its own marks. Is it in place "
            f"of {code}? Work that comes in for either can still be marked."
        )
        reply = self.ask(question, "Yes, withdraw that one", "No, give out both")
        self.give(new, life.due, *[Entry(WITHDRAWN, "", code)] * (reply == 0))

    def do_withdraw(self, code: str) -> None:
        self._classes.add(Entry(WITHDRAWN, "", code))
        self.news = "It is withdrawn. Tell the class, since they can still open it."

    def render(self) -> Node:
        if not self._classes.is_open:
            return None
        book = self._classes.book
        rows = [
            (
                button(self._title(each), "show", each.code, class_="zl-link"),
                each.code,
                _standing(life_of(book, each.code)),
                len(book.standing("hand-in", each.code)),
            )
            for each in reversed(book.homeworks)
            if each.class_code
        ]
        table = grid(("Homework", "Code", "Status", "Files in"), rows)
        label = f"Homework of {self._classes.label}"
        return [
            h.div(role="status", data_key="code")[
                self._card(self.shown.code) if self.shown else None
            ],
            [NOTICE, news(self.news)],
            h.h3[label],
            bool(rows)
            and h.div(".zl-marks.zl-homework-list", tabindex=0, role="region", aria_label=label)[
                table
            ],
            row(
                text_box("Find one by its code", "code", enter="find", size=30),
                button("Find", "find"),
            ),
        ]

    def _title(self, assignment: Assignment) -> str:
        """The question files are read for it only once."""
        if assignment.name or isinstance(assignment, FileAssignment):
            return assignment.title
        if assignment not in self._titles:
            self._titles[assignment] = assignment.title
        return self._titles[assignment]

    def _slugs(self, assignment: Assignment) -> list[str]:
        recorded = [entry.value for entry in self._classes.book.standing("set", assignment.code)]
        return list(recorded[0]) if recorded else assignment.slugs()

    def _card(self, code: str) -> Node:
        book, questions = self._classes.book, []
        for slug in self._slugs(assignment := book.homework(code)):
            with suppress(BankError):
                questions.append(assignment.question(slug))
        life, marks = life_of(book, code), sum(map(assignment.out_of, questions))
        about = f"{self._title(assignment)} ({counted(len(questions), 'question')}, "
        about += f"{counted(marks, 'mark')})"
        due = due_box("Due on", life.due.isoformat() if life.due else "")
        if isinstance(assignment, FileAssignment) and not assignment.as_set:
            return h.div(".zl-given-card")[refusals(_ELSEWHERE)]
        if life.stage != GIVEN:
            return h.div(".zl-given-card")[
                h.p[h.b[about], f", {code}: {_standing(life)}."],
                row(due, button("Give this one out", "give", code)),
            ]
        start = f"Homework: {about}" + (f", due on {in_full(life.due)}" if life.due else "")
        can_be_file = type(assignment) is Assignment
        return h.div(".zl-given-card", data_top=True, data_key=code)[
            _the_file(assignment, start)
            if isinstance(assignment, FileAssignment)
            else _the_code(assignment, start, questions),
            row(
                due,
                button("Change the date", "give", code),
                button("Withdraw it", "withdraw", code),
                can_be_file and button("Give it as a file", "as_file", code),
            ),
            row(name_box("Called", assignment.name), button("Change the name", "name", code)),
        ]


def _the_code(assignment: Assignment, start: str, questions: list[Question]) -> Node:
    has_own = type(assignment) is Assignment and not all(map(bank.is_ours, questions))
    return (
        h.p(".zl-code")[assignment.code],
        h.p["Write that on the board, or copy this into a message:"],
        _message(start, f"Type your full name and the code {assignment.code}."),
        refusals(_NOT_IN_THE_CODE * has_own),
    )


def _the_file(assignment: FileAssignment, start: str) -> Node:
    written = assignment.as_set.written if assignment.as_set else ()
    ours = " The answers to the course's own questions are in every copy of the course."
    return (
        h.p["This homework is a file, which carries its questions. Send it to the class."],
        row(button("Download the homework file", "download", assignment.code, primary=True)),
        h.p["You can copy this into the message:"],
        _message(start, f"Load the file {file_name(assignment)}, and type your full name."),
        advice[
            "The file has no answer, hint or solution." + ours * any(it.is_ours for it in written),
            " Your markbook keeps the answers, so take it with you to mark on another computer.",
        ],
    )


def _message(start: str, how: str) -> Node:
    return h.p(".zl-message")[
        f"{start}. Open the course, and choose Homework. {how} When you have finished, press "
        "Hand in, and send me the file that it downloads."
    ]


def name_box(label: str, name: str) -> h.Element:
    """Returns a box for a homework's name, in the field "name"."""
    return text_box(label, "name", name, size=24, maxlength=MOST_NAME)


def due_box(label: str, due: str) -> h.Element:
    """Returns a box for a date, in the field "due"."""
    box = h.input(type="date", name="due", value=drafted.get()("due", due))
    return h.label[h.span[label], box]


def read_due(text: str) -> date | None:
    """Reads what is in that box."""
    if not text:
        return None
    with suppress(ValueError):
        if abs((due := date.fromisoformat(text)) - today()) <= _A_YEAR:
            return due
    raise HomeworkError(f'"{text:.20}" is not a date within a year of today.')


def _standing(life: Life) -> str:
    if life.stage != GIVEN:
        return "withdrawn" if life.stage == WITHDRAWN else "a draft, not given out"
    return f"due on {in_full(life.due)}" if life.due else "given out"
