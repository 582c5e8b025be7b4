"""The cell that lets a teacher add a question to a lesson without editing its notebook."""

from zeclib.panels.stack import Stack, stacked
from zeclib.questions import bank
from zeclib.questions.on_page import with_no_cell
from zeclib.widgets.exercises import exercise


def other_questions(lesson: str) -> Stack | None:
    """Return the panels that ask every question of a lesson that has no cell of its own.

    The `lesson` is the name of this notebook and of its question file, such as `"13-two-dice"`.
    The questions come in the order of that file, without any that are kept for tests or for
    revision. If there are none, the cell shows nothing.
    """
    if not (slugs := with_no_cell(bank.lesson(lesson))):
        return None
    stack = stacked("More questions", *map(exercise, slugs))
    stack.layout.grid_gap = "12px"
    return stack
