"""Giving a homework out as a file, and doing it on another computer."""

import re

from zeclib.classroom import Homework
from zeclib.classroom.marking.markbook_files import write_markbook

from .panels import act, press, text
from .teacher import notebook, own_class

RED, LEFT, SHARE = "t-red.answer", "t-steps.left", "t-steps.share"
RIGHT = [1, 2, "to mark"]


def given_out(source="90-sweets"):
    """Returns the teacher's notebook, and the file that it gives out."""
    own_class()
    teacher = notebook()
    act(teacher.setting, "lesson", source)
    press(teacher.setting, "Give it out")
    (file,) = press(teacher.setting, "Download the homework file").values()
    return teacher, file


def begun(file, name="Learner 01"):
    act(panel := Homework(), "load", files={"homework.json": file})
    press(panel, "Start", name=name)
    return panel


def done(file, name="Learner 01", red="1/{n}"):
    """The hand-in of a learner who reads the number off the page."""
    panel = begun(file, name)
    n = re.search(r"One of (\d+) sweets is red", text(panel))[1]
    typed = {RED: red.format(n=n), LEFT: "8", SHARE: "3/8", "t-why.answer": "Because."}
    (hand_in,) = press(panel, "Hand in", **typed).values()
    press(panel, "Let someone else work")
    return hand_in


def markbook_of(teacher):
    return write_markbook(teacher.marker.open_class.book.entries)


def with_markbook(saved):
    teacher = notebook()
    press(teacher.bar, "No, only I do")
    act(teacher.bar, "load", files={"markbook.json": saved})
    return teacher
