"""A question that is kept for tests reaches a learner only when the teacher sets it."""

import pytest
from support.panels import text

from zeclib import exercise
from zeclib.classroom import mixing
from zeclib.classroom.homework.assignments import Assignment, fit_for_homework
from zeclib.classroom.printouts import printouts
from zeclib.lessons import after, progress_report, with_answer
from zeclib.practice.curriculum import Curriculum
from zeclib.questions import lesson, lessons, proofread, question

OPEN = """
[[question]]
slug = "my-open"
title = "An open one"
skill = "spinners"
vary = { n = "3..6" }
ask = "A spinner has <<n>> sides. What is the chance of the first?"
answer = "1/n"
solution = "One side."
"""
KEPT = OPEN.replace("my-open", "my-kept").replace("An open", "A secret") + "for_tests = true\n"
SKILL = '[[skill]]\nslug = "spinners"\ntitle = "Spin"\n'


@pytest.fixture(autouse=True)
def bank(write_bank):
    write_bank(f"format = 2\n{SKILL}{KEPT}{OPEN}")


def pages():
    return {each.label: each.html() for each in printouts() if each.file.startswith("90-")}


def test_no_lesson_shows_it():
    for panel in exercise("my-kept"), after("my-kept", str, "T"), with_answer("my-kept", str, "T"):
        assert "kept for tests" in text(panel)
        assert "secret" not in text(panel)
        assert "spinner" not in text(panel)
    assert "0 of 1 done" in text(progress_report(90))
    assert "Going further" not in text(progress_report(90))


def test_practice_never_asks_it():
    asked = {each.slug for each in Curriculum(lessons()).askable}
    assert asked & {"my-open", "my-kept"} == {"my-open"}


@pytest.mark.parametrize("head", ["", 'worksheet = ["my-kept", "my-open"]\n'])
def test_no_worksheet_prints_it(write_bank, head):
    write_bank(f"format = 2\n{head}{SKILL}{KEPT}{OPEN}")
    for page in pages().values():
        assert "An open one" in page
        assert "secret" not in page
    assert ["kept for tests" in each for each in proofread(90)] == [True] * bool(head)


def test_the_teacher_can_set_it_or_print_it_as_a_quiz_but_it_is_never_chosen_for_them():
    kept = question("my-kept")
    assert kept in fit_for_homework(lesson(90))
    assert mixing.homework_of([kept], "10B").slugs() == ["my-kept"]
    assert "A secret one" in mixing.quiz_of([kept])[0].html()
    assert mixing.questions_on(["spinners"], each=2) == [question("my-open")]


def test_one_that_could_never_be_set_is_a_mistake(write_bank):
    write_bank(KEPT + "homework = false")
    assert "must be fit for homework" in proofread(90)[0]


@pytest.mark.parametrize(
    ("head", "has_rules"),
    [("format = 2", False), ('format = 2\nrules = ["The deal"]', True), ("", True)],
)
def test_a_lesson_has_the_rules_of_the_games_only_if_it_asks(write_bank, head, has_rules):
    write_bank(head + OPEN)
    assert ("banker" in pages()["Worksheet A"].partition("<body")[2]) == has_rules
    assert ("banker" in mixing.quiz_of([question("my-open")])[0].html()) == has_rules


def test_all_our_lessons_ask_for_the_rules_and_name_every_wrong_answer():
    for each in lessons()[:-1]:
        assert each.rules
        for part in (part for asked in each.questions.values() for part in asked.parts):
            wrong = [*part.wrong, *(o for o in getattr(part, "options", ()) if not o.right)]
            assert all(it.misconception and it.reply for it in wrong)


def test_it_is_no_part_of_a_whole_lesson_s_homework():
    whole = Assignment.of(lesson(90), "10B")
    assert whole.slugs() == ["my-open"]
