"""A new kind of question is one class. This is the one in docs/extending.md."""

import re
from pathlib import Path

import pytest
from support.panels import act, fields, press, restart, text

from zeclib import exercise
from zeclib.classroom import Homework
from zeclib.classroom.homework.assignments import Assignment
from zeclib.classroom.homework.hand_ins import read_hand_in
from zeclib.classroom.printouts import printouts
from zeclib.questions import Variant, lesson, mark, proofread, question

DOCS = Path(__file__).parents[2] / "docs"
PAGE = "".join((DOCS / name).read_text(encoding="utf-8") for name in ("lessons.md", "extending.md"))
KIND, CELLS = (
    next(code for code in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL) if word in code)
    for word in ("class Split", "with_answer(")
)
exec(KIND, NAMES := {"__name__": __name__})


@pytest.fixture(autouse=True)
def the_manuals_lesson(write_bank):
    write_bank("\n".join(re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)), "13-two-dice.toml")


def test_the_lesson_is_sound_and_its_check_tries_the_answer():
    assert proofread(13) == []
    *setting_up, last = CELLS.strip().split("\n")
    exec("\n".join(setting_up), names := {})
    exercise("a-double", "1/36")
    assert "They disagree" in text(eval(last, names))


def test_an_answer_of_several_cells_is_marked_and_kept():
    box = exercise("win-or-lose")
    press(box, "Check", **{"answer-0": "", "answer-1": "5/6"})
    assert "Not marked" in text(box)
    press(box, "Check", **{"answer-0": "1/6", "answer-1": "4/6"})
    assert "Not yet. Look again at: Loses." in text(box)
    press(box, "Check", **{"answer-1": "5/6"})
    restart()
    box = exercise("win-or-lose")
    assert "Right." in text(box) and fields(box) == {"answer-0": "1/6", "answer-1": "5/6"}


def test_it_travels_in_a_hand_in_and_is_printed():
    homework = Homework()
    press(homework, "Start", name="Learner 01", code=Assignment.of(lesson(13), "10B").code)
    act(homework, "", **{"win-or-lose.answer-1": "5/6"})
    act(homework, "", **{"win-or-lose.answer-0": "1/6"})
    (file,) = press(homework, "Hand in").values()
    answer = read_hand_in(file).tasks[-1].answers["answer"].text
    assert answer == "Wins: 1/6\nLoses: 5/6"
    assert mark(Variant(question("win-or-lose")), answer)["answer"].status == "right"
    key = next(each for each in printouts() if each.file == "13-two-dice-key.html")
    assert "Wins 1/6, Loses 5/6" in key.html()
