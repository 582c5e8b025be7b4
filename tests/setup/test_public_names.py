"""Every name that a manual or a notebook shows still works, and explains itself."""

import inspect
import re
from pathlib import Path
from pkgutil import resolve_name

import reference
from reference_contents import PAGES

import zeclib
from zeclib.course.notebooks import cells

ROOT = Path(__file__).parents[2]


def imported_by(texts):
    lines = re.findall(r"from (zeclib[\w.]*) import (\([^)]*\)|[\w, ]+)", "\n".join(texts))
    return {
        f"{module}.{each.split()[0]}"
        for module, names in lines
        for each in names.strip("()\n ,").split(",")
    }


def in_manual():
    pages = [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
    offered = {f"zeclib.{name}" for name in zeclib.__all__}
    return offered | imported_by(path.read_text("utf-8") for path in pages)


def in_notebooks():
    notebooks = ROOT.glob("notebooks/**/*.ipynb")
    return imported_by(cell.source for path in notebooks for cell in cells(path))


def in_released_manuals():
    lists = [path.read_text("utf-8") for path in Path(__file__).parent.glob("samples/names-*.txt")]
    lines = re.findall(r"(?m)^(zeclib[\w.]*): (.*)", "\n".join(lists))
    return {f"{owner}.{name}" for owner, names in lines for name in names.split()}


def in_reference():
    entries = [entry for page in PAGES for entry in page.entries]
    members = {f"{entry.path}.{name}" for entry in entries for name in reference.members(entry)}
    return members | {entry.path for entry in entries}


def test_each_has_a_docstring_of_its_own():
    paths, bare = in_manual() | in_notebooks() | in_reference(), []
    for path in sorted(paths):
        thing = resolve_name(path)
        words = (thing.__doc__ or "").split()
        # A dataclass with no docstring is given its signature.
        is_bare = len(words) < 4 or words[0].startswith(f"{path.rpartition('.')[2]}(")
        if is_bare and (callable(thing) or inspect.ismodule(thing)):
            bare.append(path)
    assert len(paths) > 200 and bare == []


def test_each_name_of_this_manual_or_a_released_one_still_works_and_is_in_the_reference():
    described = [resolve_name(path) for path in in_reference()]
    described += [zeclib.ZECCHINETTA, zeclib.ZIGANETTE]  # under Rules
    shown = in_manual() | in_released_manuals()
    assert len(in_released_manuals()) > 140
    assert [path for path in sorted(shown) if resolve_name(path) not in described] == []
