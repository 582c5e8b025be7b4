"""Make a small lesson that works, for a teacher to turn into their own."""

import json
import re
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any, NamedTuple

from zeclib.classroom.authoring.own_files import as_slug, signed
from zeclib.course.copying import packaged
from zeclib.course.notebooks import PYTHON, cells
from zeclib.course.trust import trust
from zeclib.engine.errors import Refusal
from zeclib.questions import bank
from zeclib.questions.reader import document_in

MOST_TITLE = 60  # characters
_LAST_NUMBER = 99
_CELL = re.compile(r"^%% (markdown|code)(.*)\n", re.MULTILINE)


class MadeLesson(NamedTuple):
    """A new lesson. Its files are named as they are in the working folder."""

    name: str  # such as 13-two-dice
    number: int
    files: tuple[str, ...]


def new_lesson(title: str, folder: Path) -> MadeLesson:
    """Add a notebook, its questions and its plan to a working folder, after its last lesson."""
    title = " ".join(title.split())
    if not any(map(str.isalnum, title)) or not title.isprintable() or len(title) > MOST_TITLE:
        raise Refusal(f"Give the lesson a title of up to {MOST_TITLE} letters, such as Two dice.")
    for lesson in bank.lessons(folder / "exercises"):
        if lesson.title.casefold() == title.casefold():
            raise Refusal(f"{lesson.name}.toml has that title already. Choose another.")
    number = _next_number(folder)
    words = as_slug(title) or "lesson"
    name = f"{number}-{words}"

    def filled(starter: str) -> str:
        text = files(__package__).joinpath("starter", starter).read_text(encoding="utf-8")
        as_text = re.sub(r"[\\`*_\[\]<>$]", r"\\\g<0>", title)
        return Template(text).substitute(
            title=as_text, number=number, name=name, slug=f"{words}-{number}"
        )

    contents = {
        f"notebooks/{name}.ipynb": json.dumps(_notebook(filled("notebook.txt")), indent=1).encode(),
        f"exercises/{name}.toml": signed(document_in(filled("questions.txt")) | {"title": title}),
        f"notebooks/teacher/plans/{name}.md": filled("plan.txt").encode(),
    }
    for file, content in contents.items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        with (folder / file).open("xb") as new:
            new.write(content)
    notebook = folder / "notebooks" / f"{name}.ipynb"
    trust(notebook, (cell.source for cell in cells(notebook) if cell.kind == "code"))
    return MadeLesson(name, number, tuple(contents))


def _next_number(folder: Path) -> int:
    places = "notebooks", "exercises", "notebooks/teacher/plans"
    folders = [packaged("notebooks"), *(folder / place for place in places)]
    used = {int(path.name[:2]) for each in folders for path in each.glob("[0-9][0-9]-*")}
    # Someone who has numbered a file 99, to put it last, still has room before it.
    after = range(max(used - {_LAST_NUMBER}), _LAST_NUMBER + 1)
    if (number := next((each for each in after if each not in used), None)) is None:
        raise Refusal(f"Lessons are numbered up to {_LAST_NUMBER}. Renumber your last one.")
    return number


def _notebook(text: str) -> dict[str, Any]:
    """In the starter, each cell follows a line with %%, its kind and its tags."""
    pieces, made = _CELL.split(text)[1:], list[dict[str, Any]]()
    for kind, tags, source in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        cell = {
            "cell_type": kind,
            "id": f"cell-{len(made) + 1}",
            "metadata": {"tags": tags.split()} if tags else {},
            "source": source.strip(),
        }
        made.append(cell | ({"execution_count": None, "outputs": []} if kind == "code" else {}))
    return {"cells": made, "metadata": PYTHON, "nbformat": 4, "nbformat_minor": 5}
