"""The teacher's decisions, each of which can be undone, and erasing, which cannot."""

from itertools import groupby

import htpy as h
from htpy import Node

from zeclib.classroom.homework.assignments import HomeworkError
from zeclib.classroom.marking.dates import day
from zeclib.classroom.marking.decisions import in_words
from zeclib.classroom.marking.markbook import DECISIONS, Entry, Markbook
from zeclib.classroom.marking.open_class import OpenClass
from zeclib.classroom.marking.parting import class_codes, parted
from zeclib.controls import advice, button, menu, news, row
from zeclib.panels.panel import NOTICE, Panel
from zeclib.text.markup import grid
from zeclib.text.wording import counted, listed

_FOR_GOOD = "This cannot be undone. Files that you have downloaded are not touched."


class ClassPanel(Panel):
    """Lists the decisions to undo. It also erases, and parts classes that were joined."""

    def __init__(self, open_class: OpenClass) -> None:
        self._open_class, self._most = open_class, 30
        super().__init__()

    def do_undo(self, action: str) -> None:
        self._open_class.decide(Entry("undo", action))
        self.news = "That is undone."

    def do_more(self, _: str) -> None:
        self._most *= 4

    def do_part(self, _: str) -> None:
        classes = self._open_class.classes
        parts = parted(book := classes.current())
        if len(parts) < 2:
            raise HomeworkError("This markbook has the homework of only one class.")
        each = "; ".join(_contents(code, Markbook(entries)) for code, entries in parts.items())
        self.ask(f"Part it into {len(parts)} markbooks? {each}. Nothing is lost.", "Yes, part them")
        others = [each for each in classes.books.values() if each is not book]
        joined = {}
        for other in (each for each in others if each.name in parts.keys() - {book.name}):
            question = f"There is a class {other.name} already. Does that part belong to it?"
            if self.ask(question, f"Yes, join it to {other.name}", "No, keep them apart") == 0:
                joined[other.name] = other
        for code, other in joined.items():
            other.merge(parts.pop(code))
        classes.replace(*parts.values())

    def do_erase_learner(self, _: str) -> None:
        if not (name := self.fields.get("learner")):
            raise HomeworkError("Choose the learner first.")
        self.ask(
            f"Erase {name}, with all their work and marks? If the class's pool has their name, it "
            f"is emptied. {_FOR_GOOD}",
            f"Yes, erase {name}",
        )
        self._open_class.erase(name)
        self.drafts.clear()
        self.news = "That learner has been erased."

    def do_erase_class(self, _: str) -> None:
        self.ask(
            f"Erase the whole markbook of {self._open_class.book.label}? {_FOR_GOOD}",
            "Yes, erase the class",
        )
        self._open_class.erase()

    def _titles(self, entries: list[Entry]) -> list[str]:
        codes = list(dict.fromkeys(filter(None, (entry.homework for entry in entries))))
        if len(codes) > 2:
            return [counted(len(codes), "homework")]
        return [self._open_class.describe(self._open_class.book.homework(code)) for code in codes]

    def render(self) -> Node:
        book = self._open_class.book
        made = groupby(reversed(book.standing(DECISIONS)), lambda entry: entry.stamp.id)
        actions = [(action, list(entries)[::-1]) for action, entries in made]
        rows = [
            (
                day(entries[0].time),
                ", ".join(self._titles(entries)),
                said := "; ".join(in_words(each, book) for each in entries[:3])
                + f"; and {len(entries) - 3} more" * (len(entries) > 3),
                button("Undo", "undo", action, aria_label=f"Undo: {said:.80}"),
            )
            for action, entries in actions[: self._most]
        ]
        table = grid(("When", "Homework", "What", "Undo"), rows)
        learners = {"": "choose…"} | {name: name for name in self._open_class.everyone()}
        return [
            h.h3["Your decisions"],
            h.div(".zl-marks.zl-decisions", tabindex=0, role="region", aria_label="Your decisions")[
                table if rows else h.p["There are none yet."]
            ],
            len(actions) > self._most and row(button("Show older ones", "more")),
            len(codes := class_codes(book)) > 1
            and [
                h.h3["Two classes in one markbook?"],
                row(f"It has the codes {listed(codes)}.", button("Part them", "part")),
            ],
            [h.h3["Erase"], advice["Nothing else ever takes anything out of a markbook."]],
            row(menu("Learner", "learner", learners, ""), button("Erase them", "erase_learner")),
            row(button("Erase this class", "erase_class")),
            [NOTICE, news(self.news)],
        ]


def _contents(code: str, book: Markbook) -> str:
    sizes = [f"a roster of {len(roster)}" for roster in book.rosters[-1:]] or ["no roster"]
    return f"{code} gets {counted(len(book.homeworks), 'homework')} and {sizes[0]}"
