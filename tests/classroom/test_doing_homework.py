"""Setting homework and doing it."""

import json
import re
import shutil
import subprocess
import sys

import pytest
from support.homework import (
    CODE,
    FIRST_CODE,
    as_if_ours,
    as_written_now,
    edit,
    hand_in,
    marked,
    marks,
    sweets,
    working_folder,
)
from support.panels import (
    act,
    buttons,
    fields,
    notice,
    press,
    restart,
    start_again,
    text,
    words,
)
from support.panels import question as asked
from support.samples import STORED
from support.simulated_class import answered, right
from support.teacher import code_on_show, own_class

from zeclib import exercise
from zeclib.classroom import Homework, Pool, SetHomework
from zeclib.classroom.homework import begun
from zeclib.classroom.homework.assignments import Assignment, HomeworkError, fit_for_homework
from zeclib.classroom.homework.hand_ins import read_hand_in, write_hand_in
from zeclib.classroom.marking.outputs import OUTPUTS
from zeclib.keeping.learners import computer
from zeclib.questions import lesson, lessons, question

SAMPLE = STORED / "hand-in-version-1.json"
MENDED = SAMPLE.with_name("hand-in-version-2.json")
RED = "t-red.answer"


@pytest.fixture
def bank(tmp_path, monkeypatch):
    return working_folder(tmp_path, monkeypatch)


def begin(name="Learner 07", code=None, again=None):
    panel = Homework()
    press(panel, "Start", name=name, code=code or sweets().code)
    if again:
        press(panel, f"Yes, carry on as {again}")
    return panel


def handed_in(panel, **typed):
    (file,) = press(panel, "Hand in", **typed).values()
    return file


def answers(file):
    tasks = read_hand_in(file).tasks
    return {f"{t.slug}.{part}": given.text for t in tasks for part, given in t.answers.items()}


def test_the_next_homework_is_begun_from_the_one_that_is_open(bank):
    other = Assignment.of(lesson(90), "10B", ["t-red"]).code
    press(panel := begin(), "Another homework", **{RED: "1/9"})
    assert fields(panel) == {"name": "Learner 07", "code": ""}
    press(panel, "Start", code=other)
    assert fields(panel) == {RED: ""} and not computer().others()
    press(panel, "Another homework")
    press(panel, f"Carry on as Learner 07 ({sweets().code})")
    assert fields(panel)[RED] == "1/9"


def test_a_stored_hand_in_is_read_written_and_marked_as_ever(bank):
    stored = SAMPLE.read_bytes()
    assert write_hand_in(read_hand_in(stored)) == as_written_now(stored)
    # So the code, the learner's numbers and the editions are all as they were in version 1.
    assert hand_in("Léarner 07", id="0a1b2c3d", code=FIRST_CODE, why="perché ♠") == as_written_now(
        stored
    )
    assert marks(marked(stored)) == {"Léarner 07": [1, 2, "to mark"]}


def test_homework_is_never_started_again(bank):
    panel, box = begin(), exercise("t-red", "1/2")
    handed_in(panel, **{RED: "1/9"})
    assert "Start again" not in text(panel)
    start_again(box)
    assert answers(handed_in(panel)) == {RED: "1/9"}


@pytest.mark.parametrize("code", [FIRST_CODE, CODE])
def test_a_code_is_read_however_it_is_copied(bank, code):
    start, tail = code[:8], code[8:]
    for typed in (
        code.lower(),
        f"  {code}. ",
        code.replace("-", " – "),
        code.replace("-", " "),
        start + tail.replace("0", "O").replace("1", "l").replace("-", ""),
    ):
        assert Assignment.read(typed).code == code


@pytest.mark.parametrize("code", [FIRST_CODE, CODE])
def test_every_wrong_character_and_every_swap_in_a_code_is_noticed(bank, code):
    slips = {code[:at] + c + code[at + 1 :] for at in range(len(code)) for c in "0127ABHKUXZ"}
    slips |= {code[:at] + code[at + 1] + code[at] + code[at + 2 :] for at in range(len(code) - 1)}
    slips |= {"", "10B", code[:-1], "-" * 10**6}
    for slip in (each for each in slips if each.replace("-", "") != code.replace("-", "")):
        with pytest.raises(HomeworkError, match="code"):
            Assignment.read(slip)


def test_the_teacher_chooses_questions_and_the_code_follows(bank, monkeypatch):
    as_if_ours(monkeypatch)
    panel = SetHomework()
    act(panel, "lesson", "90-sweets")
    press(panel, "Give it out")
    assert "Open a class first" in notice(panel)
    press(panel, "No, only I do")
    press(panel, "Open it", **{"class-name": "!"})
    assert "class code" in notice(panel)
    press(panel, "Open it", **{"class-name": " 10 b "})
    assert "3 questions: a draft" in text(panel) and not code_on_show(panel)
    press(panel, "Give it out")
    assert code_on_show(panel) == sweets().code
    press(panel, "Untick all")
    press(panel, "Give it out")
    assert "at least one" in notice(panel) and "0 questions" in text(panel)
    assert not code_on_show(panel)


def test_the_teachers_choices_come_back_after_a_restart(bank, monkeypatch):
    as_if_ours(monkeypatch)
    own_class()
    act(panel := SetHomework(), "lesson", "90-sweets")
    press(panel, "Give it out", **{"ask-t-red": ""})
    restart()
    press(again := SetHomework(), "Give it out")
    assert (code := code_on_show(again)) == code_on_show(panel)
    assert Assignment.read(code).slugs() == ["t-steps", "t-why"]
    assert "Hand in" in text(begin()) and not computer().others()


def test_the_teachers_pool_is_no_learners_work(bank):
    press(pool := Pool(), "Pool these results", results="4 of 10")
    assert "Hand in" in text(begin()) and not computer().others()
    computer().let_someone_else_work()
    assert pool.wins == 4

    here = computer()
    restart()
    press(Pool(), "Pool these results", results="4 of 10\n3 of 10")  # in a second tab
    here.look()
    assert pool.wins == 7


def test_numbers_are_a_learners_own_and_the_same_on_any_evening(bank):
    def numbers(name):
        return sweets().variant(question("t-red"), name).values["n"]

    assert len({numbers(f"Learner {number}") for number in range(30)}) > 12
    assert numbers("Léarner  North") == numbers("NORTH, learner") != "11"


def test_there_is_no_mark_hint_solution_or_code(bank, empty_progress):
    panel = begin()
    shown = []
    for typed in ("8", "7"):
        act(panel, "check", **{"t-steps.left": typed, "t-why.answer": "so"})
        shown.append(panel._html.replace(f'"{typed}"', "").replace(f">{typed}<", "><"))
    assert shown[0] == shown[1]
    assert "secret" not in shown[0]
    assert "Double" not in shown[0]
    assert [words(each) for each in buttons(panel)] == [
        "Another homework",
        "Hand in",
        "Change my name",
        "Let someone else work",
        "Remove my work",
    ]
    for file in [handed_in(panel), *(each.read_bytes() for each in empty_progress.rglob("*.json"))]:
        assert b"right" not in file
        assert b"wrong" not in file


def test_whatever_is_in_a_box_is_handed_in_and_is_back_after_a_restart(bank):
    panel = begin()
    act(panel, "check", **{RED: "3/"})
    assert "cannot be read yet" in text(panel)
    assert "Still to finish: questions 2, 3. Look again at the note in question 1." in text(panel)
    typed = {RED: "3/", "t-why.answer": "perché ♠ </textarea><b>"}
    assert answers(handed_in(panel, **typed)) == typed
    act(panel, "check", **{"t-steps.left": "8"})
    assert "hand in again" in text(panel)
    restart()
    again = Homework()
    press(again, f"Carry on as Learner 07 ({sweets().code})")
    assert fields(again) == typed | {"t-steps.left": "8", "t-steps.share": ""}
    assert read_hand_in(handed_in(again)).id == read_hand_in(handed_in(panel)).id


def test_an_answer_past_the_limit_is_cut_and_says_so(bank):
    panel = begin()
    assert len(answers(handed_in(panel, **{"t-why.answer": "a" * 6000}))["t-why.answer"]) == 5000
    assert "Only the first 5,000" in text(panel)


def test_two_open_notebooks_do_not_undo_each_other(bank):
    first = begin()
    restart()
    second = begin(again="Learner 07")
    act(first, "check", **{RED: "1/2"})
    act(second, "check", **{"t-steps.left": "8"})
    assert answers(handed_in(first)) == {RED: "1/2", "t-steps.left": "8"}


def test_two_learners_share_a_computer(bank):
    panel = begin("Learner 07")
    act(panel, "check", **{RED: "1/7"})
    press(panel, "Let someone else work")
    press(panel, "Start", name="Learner 08", code=sweets().code)
    assert answers(handed_in(panel, **{"t-steps.left": "8"})) == {"t-steps.left": "8"}
    assert answers(handed_in(begin(" léarner07 ", again="Learner 07"))) == {RED: "1/7"}


def test_a_name_spelt_differently_the_next_evening_is_asked_about(bank):
    act(begin("Learner North"), "check", **{RED: "1/7"})
    panel = begin("Lerner North")
    assert re.fullmatch(r"Learner North has worked here before .*\. Is that you\?", asked(panel))
    press(panel, "Yes, carry on as Learner North")
    assert fields(panel)[RED] == "1/7"
    panel = begin("Lerner North")
    press(panel, "No, I am someone else")
    assert fields(panel)[RED] == ""


def test_a_hand_in_carries_the_work_to_another_computer(bank):
    file = hand_in("Learner 07", red="1/2", left="6")
    act(begin(), "check", **{"t-steps.left": "8"})
    panel = Homework()
    act(panel, "load", files={"homework.ipynb": b'{"cells": []}'})
    assert "It is a notebook" in notice(panel)
    act(panel, "load", files={"mine.json": file})
    press(panel, "Yes, carry on as Learner 07")
    assert answers(handed_in(panel)) == answers(file) | {"t-steps.left": "8"}


def test_where_nothing_can_be_saved_it_says_so_and_still_hands_in(bank, monkeypatch):
    monkeypatch.setenv("ZECLIB_PROGRESS", str(bank / "progress"))
    act(panel := begin(), "check", **{RED: "1/2"})
    assert "cannot save your answers" in text(panel)
    assert "Not saved. Read as" in text(panel) and "Saved." not in text(panel)
    assert answers(handed_in(begin(again="Learner 07"))) == {RED: "1/2"}


def test_a_second_learner_of_one_name_is_asked_and_not_let_in(bank):
    act(begin("Sam"), "check", **{RED: "1/7"})
    panel = begin("sam")
    assert "Is that you?" in asked(panel) and RED not in fields(panel)
    press(panel, "No, I am someone else")
    second = read_hand_in(handed_in(panel, **{RED: "2/7"}))
    press(panel, "Let someone else work")
    assert f"Carry on as sam (2) ({sweets().code})" in text(panel)
    press(panel, f"Carry on as Sam ({sweets().code})")
    assert fields(panel)[RED] == "1/7"
    assert read_hand_in(handed_in(panel)).id != second.id


def test_a_mended_name_keeps_the_numbers_the_answers_and_the_marks(bank):
    panel = Homework()
    begun = hand_in("Lerner 07", id="0a1b2c3d", code=FIRST_CODE, why="perché ♠")
    act(panel, "load", files={"mine.json": begun})
    before = fields(panel)
    press(panel, "Change my name")
    press(panel, "Change it", name="Learner 07")
    assert fields(panel) == before and "Homework for Learner 07" in text(panel)
    assert re.sub(rb', "id": "\w+/1"', b"", file := handed_in(panel)) == as_written_now(
        MENDED.read_bytes()
    )
    assert (
        Assignment.read(FIRST_CODE).variant(question("t-red"), "Learner 07").values
        != read_hand_in(file).tasks[0].values
    )
    results = marked(file, roster=["Learner 07"])
    assert marks(results) == {"Learner 07": [1, 2, "to mark"]}
    assert "Begun under the name Lerner 07" in " ".join(results.to_check)


def test_homework_that_version_1_kept_is_taken_in_whole(bank, empty_progress):
    shutil.copytree(SAMPLE.with_name("homework-folder-version-1"), empty_progress / "homework")
    for _ in range(2):
        panel = Homework()
        for name, given in (
            ("Learner 07", {RED: "1/13", "t-why.answer": "perché ♠"}),
            ("Learner 08", {RED: "1/2"}),
        ):
            press(panel, f"Carry on as {name} ({FIRST_CODE})")
            assert answers(handed_in(panel)) == given
            press(panel, "Let someone else work")
        restart()
    assert not list((empty_progress / "homework").iterdir())


def test_lessons_done_under_no_name_are_not_claimed_unasked(bank):
    box = exercise("two-socks", "7/15")
    panel = begin()
    assert "under no name (1 answer" in asked(panel)
    press(panel, "Yes, it is mine")
    assert RED in fields(panel) and fields(box) == {"answer": "7/15"}


@pytest.mark.parametrize(
    ("name", "code", "cause"),
    [
        (" ", None, "Give your name"),
        ("x" * 101, None, "100 characters"),
        ("A", "10B", "four parts or more"),
    ],
)
def test_a_bad_start_is_explained(bank, name, code, cause):
    assert cause in notice(begin(name, code))


def test_when_a_question_goes_whoever_has_begun_carries_on_and_others_are_asked_for_a_file(bank):
    code = Assignment.of(lesson(90), "10B", ["t-red", "t-why"]).code
    before = read_hand_in(handed_in(begin("Learner 01", code), **{RED: "1/2"}))
    edit(bank, '"11..40"', '"51..80"')
    edit(bank, '"t-why"', '"t-because"')
    restart()
    assert read_hand_in(handed_in(panel := begin("Learner 01", code, "Learner 01"))) == before
    assert "Question 2 has changed" in text(panel)
    assert "out as a file" in notice(begin("Someone Else", code))
    bank.unlink()
    assert "out as a file" in notice(begin("A Third", code))
    assert computer().current.name == "Learner 01" and not computer().others()


@pytest.mark.slow
@pytest.mark.parametrize("name", [each.name for each in lessons() if fit_for_homework(each)])
def test_every_lesson_can_be_set_done_and_marked(name):
    assignment = Assignment.of(lesson(name), "10B")
    panel = begin("Learner 01", assignment.code)
    blank = read_hand_in(handed_in(panel))
    assert [task.slug for task in blank.tasks] == [q.slug for q in fit_for_homework(lesson(name))]
    typed = {}
    for task in answered(blank, right).tasks:
        for part in question(task.slug).parts:
            typed |= part.boxes(f"{task.slug}.{part.name}", task.answers[part.name].text)
    assert typed.keys() == {box for box in fields(panel) if not box.endswith("-reason")}
    lost = answered(begun.blank_hand_in(assignment, "Learner 02", "2"), _a_known_slip)
    results = marked(handed_in(panel, **typed), write_hand_in(lost))
    assert "cannot be read" not in text(panel)
    best, worst = results.rows
    assert all(any(part.in_words for part in each.question.parts) for each in best.waiting)
    assert best.total == best.out_of - sum(each.out_of for each in best.waiting) > worst.total
    assert results.to_check == []
    for page in ("reteach.html", "slips.html"):
        assert b"&lt;&lt;" not in OUTPUTS[page](results)
    assert OUTPUTS["gradebook.xlsx"](results)
    assert json.loads(handed_in(panel))["homework"] == assignment.code


def _a_known_slip(variant, part):
    if part.cells:
        return right(variant, part).partition("\n")[0]
    wrong = [letter for letter in part.choices if not part.lettered[letter].is_right(variant)]
    return (wrong + [str(variant.value(each.answer)) for each in part.wrong] + [""])[0]


@pytest.mark.slow
def test_each_panel_loads_only_what_it_needs():
    script = (
        "import sys; from zeclib.classroom import Pool; assert 'sympy' not in sys.modules;"
        "from zeclib.classroom import Homework, Marker, SetHomework;"
        "assert not {'openpyxl', 'matplotlib'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_tex_that_cannot_be_typeset_costs_only_its_question(bank):
    edit(bank, "What is its chance?", "What is $x^$?")
    panel = begin()
    assert "Question 1 has changed" in text(panel) and "One of 9 sweets" in text(panel)
    assert "mistake in the question file" in text(exercise("t-red"))
