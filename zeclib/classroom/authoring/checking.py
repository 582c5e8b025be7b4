"""Proofread all that a teacher has written or changed in a folder."""

from pathlib import Path
from typing import NamedTuple

from zeclib.course.copying import is_as_copied, packaged
from zeclib.course.notebooks import cells
from zeclib.engine.errors import Refusal
from zeclib.questions import Lesson, bank
from zeclib.questions.proofreading import mistakes_in


class Proofread(NamedTuple):
    """The question files that were worked through, and a sentence for each mistake found."""

    files: list[str]
    mistakes: list[str]


def proofread_folder(folder: Path) -> Proofread:
    """Check a working folder, or any folder of question files. Our own files are sound already."""
    if not folder.is_dir():
        raise Refusal(f"{folder} is not a folder.")
    exercises = folder / "exercises" if (folder / "exercises").is_dir() else folder
    if not (paths := bank.files_in(exercises)):
        raise Refusal(f"{folder} has no question files, and no folder `exercises` that has any.")
    own = [path for path in paths if not is_ours(path)]
    every = bank.question_files(exercises)
    mistakes = mistakes_in([it for it in every if it.name in {path.stem for path in own}], every)
    for path in sorted((folder / "notebooks").glob("[0-9][0-9]-*[!)].ipynb")):
        mistakes += mistakes_in_notebook(path, every)
    return Proofread([path.name for path in own], mistakes)


def is_ours(path: Path) -> bool:
    """Whether a question file is one of ours, just as it was copied."""
    try:
        ours = packaged("exercises") / path.name
        is_copy = ours.is_file() and not ours.samefile(path)
        return is_copy and is_as_copied(path.parents[1], f"{path.parent.name}/{path.name}")
    except OSError:  # the bank will say that it cannot be opened
        return False


def mistakes_in_notebook(path: Path, every: list[Lesson]) -> list[str]:
    """A sentence for each question that a lesson's notebook asks and cannot show."""
    if not (found := cells(path)):
        return [f"{path.name} is empty, or cannot be read as a notebook."]
    questions = {slug: each for lesson in every for slug, each in lesson.questions.items()}
    unread = {slug for lesson in every for slug in lesson.mistakes}
    mistakes = []
    for slug in (slug for cell in found for slug in cell.asks if slug not in unread):
        if slug not in questions:
            mistakes.append(f"{path.name} asks {slug}, which is in no question file.")
        elif questions[slug].for_tests:
            mistakes.append(f"{path.name} asks {slug}, which is kept for tests.")
    for name in (name for cell in found for name in cell.asks_others_of if name != path.stem):
        mistakes.append(
            f'{path.name} has other_questions("{name}"). Write "{path.stem}" there, which is '
            "this lesson's name."
        )
    return mistakes
