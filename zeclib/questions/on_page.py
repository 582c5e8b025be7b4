"""Which of a lesson's questions the cells of its notebook show."""

from collections.abc import Iterable

from zeclib.course.notebooks import Cell, asked_in, core_cells
from zeclib.questions.model import Lesson


def with_no_cell(lesson: Lesson) -> list[str]:
    """Return the slugs of the questions that the lesson may ask, and that no cell of it names."""
    named = asked_in(lesson.name)
    return [slug for slug, each in lesson.questions.items() if each.in_lesson and slug not in named]


def shown_by(cells: Iterable[Cell], lesson: Lesson) -> list[str]:
    """Return the slugs of the questions that those cells of the lesson show, in their order."""
    return [
        slug
        for cell in cells
        for slug in cell.asks + (with_no_cell(lesson) if lesson.name in cell.asks_others_of else [])
    ]


def core_questions(lesson: Lesson) -> list[str]:
    """Return the slugs of the questions that the core of the lesson shows."""
    return shown_by(core_cells(lesson.name), lesson)
