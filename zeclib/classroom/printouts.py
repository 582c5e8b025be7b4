"""Everything that a teacher prints: plans, worksheets and keys, and the pages about the course."""

import io
import zipfile
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import htpy as h
from htpy import Node

from zeclib.classroom.experiments import MARKER
from zeclib.classroom.teachers_pages import TeachersPage, teachers_pages
from zeclib.classroom.worksheets import Worksheets
from zeclib.drawing.paper import page
from zeclib.drawing.styles import style
from zeclib.practice.sheets import SHEETS
from zeclib.questions import bank
from zeclib.questions.model import Lesson
from zeclib.text.markup import grid

WHOLE_COURSE = "The whole course"
_WITH_ANSWERS = ("Plan", "Key")
_ABOUT = {"syllabus": "Syllabus map and routes", "heads-and-parents": "For heads and parents"}


class Printout(NamedTuple):
    file: str
    group: str  # a lesson's title, or WHOLE_COURSE
    label: str
    body: Callable[[], Node]  # called only when it is wanted, as a key takes a while
    problem: Callable[[], str] = str  # with its lesson's experiment

    def html(self) -> str:
        title = self.label if self.group == WHOLE_COURSE else f"{self.group} · {self.label}"
        return page(title, self.body(), style("printouts.css"))


def printouts() -> list[Printout]:
    """All that can be printed, as the plans and the question bank stand now."""
    about, plans = teachers_pages(), teachers_pages("plans")
    lessons = {lesson.name: lesson for lesson in bank.lessons()}
    found = [
        Printout(f"{name}.html", WHOLE_COURSE, label, _whole(about[name], name))
        for name, label in _ABOUT.items()
    ]
    found += [Printout(sheet.file, WHOLE_COURSE, sheet.title, sheet.body) for sheet in SHEETS]
    for name in sorted({*plans, *lessons}):
        found += _for_lesson(name, lessons.get(name), plans.get(name))
    return found


def write_all(folder: str | PathLike[str], *, keys: bool = True) -> None:
    """Write every printout into a `folder`, with an index.html that links to them.

    With `keys=False` the keys and the plans are left out, since both hold answers.
    """
    files = _files(keys)
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name, html in files.items():
        (Path(folder) / name).write_bytes(html.encode())


def zipped(only: list[Printout] | None = None) -> bytes:
    """Zip those pages, or else all that `write_all` writes."""
    files = _files() if only is None else {each.file: each.html() for each in only}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, html in files.items():
            archive.writestr(name, html)
    return content.getvalue()


def _for_lesson(name: str, lesson: Lesson | None, plan: TeachersPage | None) -> list[Printout]:
    number, _, words = name.partition("-")
    title = lesson.title if lesson else words or name
    title = f"Lesson {int(number)}: {title}" if number.isdecimal() else title
    bodies: dict[str, Callable[[], Node]] = {}
    if plan:
        bodies["Plan"] = _whole(plan, "plan")
    sheets = lesson and Worksheets(lesson, plan)
    if lesson and sheets:
        if lesson.mistakes or any(each.suits_worksheet for each in lesson.questions.values()):
            bodies["Worksheet A"] = lambda: sheets.sheet("A", title)
            bodies["Worksheet B"] = lambda: sheets.sheet("B", title)
            bodies["Key"] = lambda: sheets.key(title)
        elif plan:  # no question suits paper, but there are still the real cards
            bodies["Worksheet"] = lambda: sheets.sheet("", title)

    def problem() -> str:
        return sheets.experiment.problem if sheets else ""

    return [
        Printout(f"{name}-{label.lower().replace(' ', '-')}.html", title, label, body, problem)
        for label, body in bodies.items()
    ]


def _whole(source: TeachersPage, kind: str) -> Callable[[], Node]:
    return lambda: h.div(class_=kind)[source.html(MARKER.sub("", source.text()))]


def _files(keys: bool = True) -> dict[str, str]:
    every = [each for each in printouts() if keys or each.label not in _WITH_ANSWERS]
    index = _index(every, "Plans and worksheets" if keys else "Worksheets")
    return {"index.html": index} | {each.file: each.html() for each in every}


def _index(every: list[Printout], title: str) -> str:
    groups: dict[str, list[Node]] = {}
    for each in every:
        groups.setdefault(each.group, []).extend([h.a(href=quote(each.file))[each.label], " "])
    how = h.p[
        "Open a page and print it from your browser, on A4 or Letter. Give worksheets A and B to "
        "neighbours: their answers differ."
    ]
    body = h.h1[title], how, grid((), groups.items(), class_="index")
    return page(title, body, style("printouts.css"))
