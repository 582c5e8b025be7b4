"""What lessons need besides questions: one module a lesson, and the tools that they share."""

from zeclib.lessons.progress_panel import progress_report
from zeclib.panels.stack import stacked
from zeclib.widgets.checks import with_answer
from zeclib.widgets.explorer import explore
from zeclib.widgets.gates import after, reveal
from zeclib.widgets.learner_panel import who_is_working
from zeclib.widgets.other_questions import other_questions

__all__ = [
    "after",
    "explore",
    "other_questions",
    "progress_report",
    "reveal",
    "stacked",
    "who_is_working",
    "with_answer",
]
