"""Practice between lessons, chosen from the learner's own record. docs/practice.md describes it.

These are pure functions of the record and a date:

curriculum.py      the skills, and the questions that can be asked away from their lesson
attempts.py        what came of each go at a question
skills.py          what is secure, and when it is due again
misconceptions.py  which have been shown, and not yet mended
choosing.py        the questions of a sitting, and of a self-test
scoring.py         a self-test's marks
"""

from zeclib.practice.map_panel import skill_map
from zeclib.practice.self_test_panel import self_test
from zeclib.practice.sheet_panel import formula_sheet, glossary
from zeclib.practice.sitting_panel import ten_minutes

__all__ = ["formula_sheet", "glossary", "self_test", "skill_map", "ten_minutes"]
