"""Choose what `--course` publishes of a working folder: its lessons and questions, and no more.

No file is copied as it is. Each is written afresh from the parts that are meant for learners.
"""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import nbformat

from zeclib.classroom.authoring.checking import is_ours, mistakes_in_notebook
from zeclib.course.copying import course_files, is_as_copied, packaged
from zeclib.course.files import decode
from zeclib.course.notebooks import PYTHON
from zeclib.questions import Lesson, bank
from zeclib.questions.fields import Fields
from zeclib.questions.proofreading import mistakes_in
from zeclib.questions.reader import document_in
from zeclib.questions.writer import Table, as_toml
from zeclib.site.errors import SiteError
from zeclib.text.wording import counted


class OwnCourse(NamedTuple):
    """What a working folder adds to a site or a repository, and what to tell the teacher."""

    files: dict[str, bytes]  # by their names in a working folder
    report: list[str]

    def write(self, folder: Path) -> dict[str, Path]:
        """Write the files into a folder, and return where each is."""
        for name, content in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        return {name: folder / name for name in self.files}


def own_course(folder: Path | None) -> OwnCourse:
    """The lessons and questions that were added or changed in that working folder, if any."""
    installed = bank.question_files(packaged("exercises"))
    if kept := _kept_for_tests(installed):
        raise SiteError(
            f"{min(kept)} is kept for tests, but is in the installed course, all of which is "
            "published. Move it to a working folder, and name that with --course."
        )
    if folder is None:
        return OwnCourse({}, [])
    if not all((folder / name).is_dir() for name in ("notebooks", "exercises")):
        raise SiteError(f"{folder} is not a working folder: it lacks notebooks/ or exercises/.")
    every = bank.question_files(folder / "exercises")
    names, kept = {lesson.name for lesson in every}, _kept_for_tests(every)
    paths = {path.stem: path for path in bank.files_in(folder / "exercises") if not is_ours(path)}
    own = [lesson for lesson in every if lesson.name in paths]
    # Any other notebook may be a learner's, or have marks in it.
    notebooks = sorted((folder / "notebooks").glob("[!.]*.ipynb"))
    lessons = [it for it in notebooks if it.stem in names and it.match("[0-9][0-9]-*")]
    # A question that cannot be read may be one that is kept for tests.
    unread = [mistake for lesson in own for mistake in lesson.mistakes.values()]
    if mistakes := unread + [m for path in lessons for m in mistakes_in_notebook(path, every)]:
        raise SiteError("\n".join(["Mend these first. Nothing was changed.", *mistakes]))

    files, ours = {}, course_files()
    for path in notebooks:
        if not is_as_copied(folder, name := f"notebooks/{path.name}"):
            files[name] = _without_outputs(path) if path in lessons else b""
    for stem, path in paths.items():
        document = _without(kept, document_in(decode(path.read_bytes(), SiteError)))
        document.pop("release", None)  # or the site would take an edited file for one of ours
        name = f"exercises/{path.name}"
        is_needed = name in ours or f"notebooks/{stem}.ipynb" in files
        files[name] = as_toml(document).encode() * bool(is_needed or document.get("question"))
    report = [f"{'Publishing' if it else 'Leaving out'} your {name}" for name, it in files.items()]
    public = kept & {slug for lesson in installed for slug in lesson.questions}
    if secret := kept - public:
        report.append(f"Leaving out {counted(len(secret), 'question')} kept for tests")
    report += [
        f"Not secret: you keep {slug} for tests, but it is one of ours. Your changes to it are "
        "left out, and learners can still find ours, with its answer"
        for slug in sorted(public)
    ]
    report += [f"To check: {mistake}" for mistake in mistakes_in(own, every)]
    return OwnCourse(
        {name: content for name, content in files.items() if content},
        report or [f"{folder} has no lesson or question that differs from ours"],
    )


def _kept_for_tests(lessons: list[Lesson]) -> set[str]:
    """Their slugs, by which they are left out of every file, an old copy of theirs included."""
    return {slug for it in lessons for slug, each in it.questions.items() if each.for_tests}


def _without(slugs: Collection[str], document: Table) -> Table:
    """A question file without those questions, or anything else that would tell of them."""
    fields = Fields(document)
    document = document | {
        kind: [each for each in fields.items(kind) if not _tells_of(slugs, each)]
        for kind in document.keys() & {"question", "note", "worksheet"}
    }
    if "misconceptions" in document:
        used = set(_misconceptions_in(document.get("question")))
        document["misconceptions"] = {
            name: words for name, words in document["misconceptions"].items() if name in used
        }
    return document


def _tells_of(slugs: Collection[str], item: Table | str) -> bool:
    if isinstance(item, str):
        return item.strip() in slugs
    fields = Fields(item)
    return any(each in slugs for each in (fields.text("slug"), *fields.texts("after")))


def _misconceptions_in(held: Any) -> Iterator[str]:
    if isinstance(held, dict):
        yield str(held.get("misconception", "")).strip()
        held = list(held.values())
    for each in held if isinstance(held, list) else ():
        yield from _misconceptions_in(each)


def _without_outputs(path: Path) -> bytes:
    """A notebook's outputs and its widgets' state hold the work of whoever ran it last."""
    new, cells = nbformat.v4, []
    makers: dict[str, Any] = {"code": new.new_code_cell, "markdown": new.new_markdown_cell}
    try:
        for number, cell in enumerate(nbformat.read(path, as_version=4).cells):
            if make := makers.get(cell.cell_type):
                fields = {"attachments": cell.attachments} if "attachments" in cell else {}
                tags = {"tags": cell.metadata.tags} if "tags" in cell.metadata else {}
                cells.append(
                    make(cell.source, id=cell.get("id", f"cell-{number}"), metadata=tags, **fields)
                )
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise SiteError(f"{path.name} cannot be read as a notebook: {error!s:.200}") from None
    return str(nbformat.writes(new.new_notebook(cells=cells, metadata=PYTHON))).encode()
