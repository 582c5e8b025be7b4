"""The question whether learners use this computer, and each occasion on which it is put.

Nothing shows who is answering. So an answer covers only one class, and where several people are
known to work here, the question stays in the teacher's sight.
"""

import htpy as h
from htpy import Node

from zeclib.classroom.marking.placing import Ask
from zeclib.classroom.marking.teachers_classes import TeachersClasses
from zeclib.controls import advice, button, refusals, row
from zeclib.text.wording import counted

_QUESTION = "Do learners use this computer, or this browser?"
_ANSWERS = ("Yes, learners use it", "No, only I do")
_IF_SHARED = (
    "If they do, no markbook is kept here. Each class is a file of your own, which you load when "
    "you come and download before you leave."
)
_IF_MADE_UP = (
    "If you made them up, answer No. To remove one, carry on as that pupil in Homework, and "
    "press Remove my work."
)


def question(classes: TeachersClasses) -> Node:
    """Returns the question with its buttons, whose action is "shared"."""
    is_shared = classes.is_shared
    yes, no = (None, None) if is_shared is None else (is_shared, not is_shared)
    return (
        row(
            h.b[_QUESTION],
            button(_ANSWERS[0], "shared", "yes", pressed=yes),
            button(_ANSWERS[1], "shared", pressed=no),
        ),
        advice[_IF_SHARED],
    )


def first_question(classes: TeachersClasses) -> Node:
    """Returns the question, and a warning if an earlier release has left markbooks here."""
    left = len(classes.saved.classes)
    warning = (
        f"This computer already holds {counted(left, 'markbook')}, which anyone here can open or "
        "erase. If learners use it, say so now, and you will be shown how to move your classes."
    )
    return question(classes), refusals(warning * bool(left))


def question_if_in_doubt(classes: TeachersClasses, people: int) -> Node:
    """Returns the question if markbooks are saved here though so many people have worked here."""
    if classes.is_shared or people < 2 or classes.has_said:
        return None
    said = f"{people} people have worked at this computer, and markbooks are saved on it."
    return refusals(said), question(classes), advice[_IF_MADE_UP]


def take_answer(classes: TeachersClasses, is_shared: bool) -> None:
    """Records the answer. If it is the same as before, no panel loses its unfinished work."""
    if is_shared == classes.is_shared:
        classes.has_said = classes.has_unused_answer = True
        classes.tell()
    else:
        classes.say_shared(is_shared)


def ask_before_saving(classes: TeachersClasses, ask: Ask) -> None:
    """Asks again before a class is first saved here, unless the answer was given for that class."""
    if classes.is_shared is False and not classes.has_unused_answer:
        warning = "This class will be saved here, where anyone at this computer can open it."
        take_answer(classes, ask(f"{warning} {_QUESTION}", *_ANSWERS) == 0)
    classes.has_unused_answer = False
