"""The lessons' notebooks: which there are, links into them, their cores and their definitions."""

import json
import re
from collections.abc import Iterable
from html import unescape
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import htpy as h

from zeclib.course.copying import packaged
from zeclib.course.files import working_folder

# A notebook's metadata. Where no kernel has this name, as on the site, the language decides.
PYTHON = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}

_MARKED = re.compile(r'<span data-(term|formula)="([^"\n]+)">(.*?)</span>')
_ASKED = re.compile(r"""(?m)^exercise\(\s*["']([\w-]+)["']""")
_OTHERS = re.compile(r"""(?m)^other_questions\(\s*["']([\w-]+)["']""")


class Cell(NamedTuple):
    kind: str  # "markdown" or "code"
    source: str
    tags: tuple[str, ...]

    @property
    def asks(self) -> list[str]:
        """The slugs of the questions that it puts."""
        return _ASKED.findall(self.source) if self.kind == "code" else []

    @property
    def asks_others_of(self) -> list[str]:
        """The names of the lessons whose other questions it puts."""
        return _OTHERS.findall(self.source) if self.kind == "code" else []

    @property
    def headings(self) -> list[str]:
        return re.findall(r"(?m)^#+ +(.*)", self.source) if self.kind == "markdown" else []


class Definition(NamedTuple):
    kind: str  # "term" or "formula"
    name: str
    text: str  # Markdown
    lesson: str


def lesson_names() -> list[str]:
    """Such as 02-count-the-deal, in the order of the course."""
    return sorted(_copies())


def lesson_paths() -> list[Path]:
    """Each lesson's notebook, in the order of the course. The working folder's wins over ours."""
    return [copies[0] for _, copies in sorted(_copies().items())]


def link(notebook: str, heading: str = "") -> h.Element:
    """A link from a panel to a notebook beside its own, or to a heading in that notebook."""
    place = heading and f"#{quote(heading.replace(' ', '-'))}"
    return h.a(href=f"{quote(notebook)}.ipynb{place}", data_notebook=True)


def unmarked(text: str) -> str:
    """Markdown without the tags round its definitions."""
    return _MARKED.sub(r"\3", text)


def definitions() -> list[Definition]:
    """The terms and formulas that the lessons mark, in the order of the course.

    A copy that was edited before it had marks gives way to ours.
    """
    found: list[Definition] = []
    for name, copies in sorted(_copies().items()):
        marked = next(filter(None, (_MARKED.findall(_prose(path)) for path in copies)), [])
        found += (Definition(kind, unescape(term), text, name) for kind, term, text in marked)
    return found


def core_cells(name: str) -> list[Cell]:
    """The cells of the learner's copy of a lesson that are not tagged further."""
    return [cell for cell in lesson_cells(name) if "further" not in cell.tags]


def lesson_cells(name: str) -> list[Cell]:
    """The cells of the learner's copy of a lesson, in its core and beyond."""
    return next(filter(None, map(cells, _copies().get(name, []))), [])


def asked_in(name: str) -> set[str]:
    """The slugs that those cells name."""
    return {slug for cell in lesson_cells(name) for slug in cell.asks}


def in_sittings(core: Iterable[Cell]) -> list[list[Cell]]:
    """The cells of a core, in a list for each sitting."""
    found: list[list[Cell]] = [[]]
    for cell in core:
        found += [[]] * ("sitting" in cell.tags)
        found[-1].append(cell)
    return found


def cells(path: Path) -> list[Cell]:
    try:
        return [
            Cell(c["cell_type"], "".join(c["source"]), tuple(c.get("metadata", {}).get("tags", ())))
            for c in json.loads(path.read_bytes())["cells"]
        ]
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return []  # Jupyter says what is wrong with it when it is opened


def _copies() -> dict[str, list[Path]]:
    """The working folder's before the packaged one. An upgrade's spare copies are in brackets."""
    copies: dict[str, list[Path]] = {}
    for folder in dict.fromkeys((working_folder().resolve() / "notebooks", packaged("notebooks"))):
        for path in folder.glob("[0-9][0-9]-*[!)].ipynb"):
            copies.setdefault(path.stem, []).append(path)
    return copies


def _prose(path: Path) -> str:
    return "\n".join(cell.source for cell in cells(path) if cell.kind == "markdown")
