"""The term so far, and next week's starter."""

import htpy as h
from htpy import Node

from zeclib.classroom import mixing
from zeclib.classroom.homework.assignments import HomeworkError
from zeclib.classroom.marking.markbook import Markbook
from zeclib.classroom.marking.open_class import OpenClass
from zeclib.classroom.marking.scores import CellValue
from zeclib.classroom.marking.summaries import Summary
from zeclib.classroom.marking.term import LOW, Term, share
from zeclib.classroom.printouts import zipped
from zeclib.controls import advice, button, news, note, row
from zeclib.panels.actions import File
from zeclib.panels.panel import NOTICE, Panel
from zeclib.questions import bank
from zeclib.text.markup import grid
from zeclib.text.typeset import markdown
from zeclib.text.wording import counted, listed

STARTER = 3  # skills, with a question on each
MOST_MISCONCEPTIONS = 5


class TermPanel(Panel):
    """Shows every learner in every homework that is given out, and makes the next starter."""

    def __init__(self, open_class: OpenClass) -> None:
        self._open_class = open_class
        super().__init__()

    def do_starter(self, _: str) -> None:
        term, known = self._term(), bank.skills()
        settable = {each.skill for each in mixing.on_offer(term.skills_to_revisit())}
        skills = [each for each in term.skills_to_revisit() if each in settable & known.keys()]
        if not (skills := skills[:STARTER]):
            raise HomeworkError("No marked question has a skill yet, so there is none to revisit.")
        asked = {each.slug for homework in term.homeworks for each in homework.questions}
        pages = mixing.quiz_on(skills, avoid=asked)
        file = f"starter-{pages[-1].file.removesuffix('-key.html')}.zip"
        self.downloads.append(File(file, zipped(pages), "application/zip"))
        titles = listed([f"“{known[skill].title}”" for skill in skills])
        self.news = f"Look for {file} in your downloads: sheets A and B and their key, on {titles}."

    def do_term(self, _: str) -> None:
        file = "-".join(filter(None, [self._open_class.book.name, "term.csv"]))
        self.downloads.append(File(file, self._term().as_csv(), "text/csv"))
        self.news = f"Look for {file} in your downloads."

    def _term(self) -> Term:
        self._open_class.look()
        return self._open_class.term or Term([])

    def render(self) -> Node:
        term = self._open_class.term
        if not term or not term.homeworks:
            return h.p["No work has come in yet."]
        behind = [h.li[h.b[name], f" {why}."] for name, why in term.behind().items()]
        persisting = [
            h.li[
                markdown(each.name, inline=True),
                f": {counted(len(each.learners), 'learner')}, more than once each ",
                note[f"({', '.join(each.learners)})"],
            ]
            for each in term.persisting()[:MOST_MISCONCEPTIONS]
        ]
        by_homework = grid(
            ("Name", *(_heading(each, self._open_class.book) for each in term.homeworks)),
            ([name, *map(_shown, term.cells(name))] for name in term.rows),
        )
        return [
            row(
                button("Next week's starter", "starter", primary=True),
                button("The term (CSV)", "term"),
            ),
            [NOTICE, news(self.news)],
            [h.h3["Who is behind"], h.ul[behind] if behind else h.p["Nobody."]],
            h.h3["Misconceptions that persist"],
            h.ol[persisting] if persisting else h.p["Nobody has shown one in two homeworks."],
            [h.h3["By homework"], _scrolling("By homework", by_homework)],
            _by_skill(term),
        ]


def _by_skill(term: Term) -> Node:
    found = term.by_skill
    skills = [skill for slug, skill in bank.skills().items() if slug in found]

    def percent(marks: list[tuple[float, int]]) -> Node:
        earned = share(marks)
        return "" if earned is None else _shown(int(100 * earned + 0.5))

    whole = [percent([m for marks in found[s.slug].values() for m in marks]) for s in skills]
    rows = ([name, *(percent(found[s.slug].get(name, [])) for s in skills)] for name in term.rows)
    table = grid(("Name", *(s.title for s in skills)), [[h.b["The class"], *whole], *rows])
    return bool(skills) and [
        h.h3["By skill"],
        advice["The share of the marks so far. One may rest on a single question."],
        _scrolling("By skill", table),
    ]


def _heading(homework: Summary, book: Markbook) -> Node:
    assignment = book.homework(homework.code)
    numbers = "+".join(filter(str.isdecimal, assignment.lesson.split("+")))
    name = assignment.name or (f"Lesson {numbers}" if numbers else assignment.title)
    ending = assignment.code[-4:] if assignment.class_code else "own work"
    return h.span(title=homework.title)[name, h.br, note[ending]]


def _shown(held: CellValue) -> Node:
    if isinstance(held, str):
        return note[held]
    return h.span(class_=held < 100 * LOW and "zl-low")[f"{held}%"]


def _scrolling(label: str, table: Node) -> Node:
    return h.div(".zl-marks.zl-term", tabindex=0, role="region", aria_label=label)[table]
