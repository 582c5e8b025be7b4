"""A lesson of one's own, from `zeclib new` or its button, and `zeclib proofread`."""

from fractions import Fraction
from itertools import product

import nbformat
import pytest
from support.authoring import folder, plain, written  # noqa: F401
from support.panels import notice, press, question, text

from zeclib.classroom import MyQuestions, NewLesson, Printouts
from zeclib.classroom.authoring.form import can_hold
from zeclib.classroom.printouts import printouts
from zeclib.cli import main
from zeclib.course.copying import copy_course
from zeclib.course.notebooks import cells, lesson_names
from zeclib.lessons import other_questions, progress_report
from zeclib.practice.choosing import testable as in_self_tests
from zeclib.practice.curriculum import Curriculum
from zeclib.questions import Variant, lesson, lessons

pytestmark = pytest.mark.usefixtures("folder")


def test_it_is_listed_with_ours_and_has_practice_and_printouts(capsys):
    assert main(["new", "Two dice"]) == 0
    assert main(["proofread"]) == 0
    assert "checked 13-two-dice.toml, and found no mistake" in capsys.readouterr().out
    assert lesson_names()[-1] == "13-two-dice"
    assert "13. Two dice" in text(progress_report())
    assert "Go on to 13. Two dice" in text(progress_report(12))
    assert len(in_self_tests(Curriculum(lessons()), "13-two-dice")) == 3
    pages = {it.label: it.html() for it in printouts() if it.group == "Lesson 13: Two dice"}
    assert list(pages) == ["Plan", "Worksheet A", "Worksheet B", "Key"]
    assert "count the doubles" in pages["Worksheet A"]
    for page in pages.values():
        for words in "banker", "real cards", "Left out":
            assert words not in page.partition("<body")[2]
    assert all(map(can_hold, lesson(13).questions.values()))


def test_its_notebook_runs_and_is_tagged_as_ours_are(folder):  # noqa: F811
    main(["new", "Two dice"])
    path = folder / "notebooks" / "13-two-dice.ipynb"
    nbformat.validate(nbformat.read(path, as_version=4))
    assert {tag for cell in cells(path) for tag in cell.tags} == {
        *("how-to-run", "step", "plumbing", "further")
    }
    names, shown = {}, []
    for cell in (cell for cell in cells(path) if cell.kind == "code"):
        before, _, last = cell.source.rpartition("\n")
        exec(before, names)
        shown.append(eval(last, names))
    shown[2].check("1/36")
    assert "20,000" in text(shown[3])
    assert shown[4] is None
    assert "0 of 3 done" in text(shown[6])


def test_a_question_saved_in_it_is_on_its_page_and_in_its_core(folder):  # noqa: F811
    main(["new", "Two dice"])
    notebook = folder / "notebooks" / "13-two-dice.ipynb"
    before = notebook.read_bytes()
    panel = written(plain("Sixes", file="13-two-dice"))
    assert "You will find it on the page of 13. Two dice" in text(panel)
    written(plain("Secret", file="13-two-dice", for_tests="on"), panel)
    assert "kept for tests, so it is not on the page" in text(panel)
    (box,) = other_questions("13-two-dice").children
    assert box.question.title == "Sixes"
    box.check("1/6")
    assert "1 of 4 done" in text(progress_report(13))
    assert box.question.slug in Curriculum(lessons()).core
    assert main(["proofread"]) == 0 and notebook.read_bytes() == before

    notebook.write_bytes(before.replace(b'other_questions(\\"13', b'other_questions(\\"14'))
    assert main(["proofread"]) == 1
    assert 'add a code cell there with exercise("fives-' in text(
        written(plain("Fives", file="13-two-dice"), panel)
    )


def test_its_answers_agree_with_counting():
    main(["new", "Two dice"])
    totals, double, _, highest = lesson(13).questions.values()
    for values in double.variants:
        sides = int(values["sides"])
        throws = list(product(range(1, sides + 1), repeat=2))
        counts = sum(a == b for a, b in throws), sum(sides in throw for throw in throws)
        for asked, count in zip((double, highest), counts, strict=True):
            assert Variant(asked, values).numbers["answer"] == Fraction(count, len(throws))
        likelier = max((2, 3), key=list(map(sum, throws)).count)
        assert Variant(totals, values).answer(totals.part()) == f"B: A total of {likelier}"


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ('Perché "no"? \\ $5 <b>', "13-perche-no-5-b"),
        ("概率", "13-lesson"),
        ("../../up", "13-up"),
        ("Bayes' rule", "13-bayes-rule"),
    ],
)
def test_any_title_stays_text(title, name):
    assert main(["new", title]) == main(["proofread"]) == 0
    assert (lesson(13).name, lesson(13).title) == (name, title)


def test_the_button_makes_one_that_the_other_panels_list_at_once():
    questions, printer, panel = MyQuestions(), Printouts(), NewLesson()
    for title, cause in ("", "Give the lesson a title"), ("the RACE", "has that title already"):
        press(panel, "Make the lesson", **{"lesson-title": title})
        assert cause in notice(panel)
    for title in "Two dice", "Coins":
        press(panel, "Make the lesson", **{"lesson-title": title})
    assert "Lesson 14 is ready" in text(panel)
    assert "Lesson 14: Coins" in text(printer)
    written(plain("Sixes", file="14-coins"), questions)
    assert [each.title for each in lesson(14).questions.values()][-1] == "Sixes"
    assert lesson(14).skills
    press(questions, "Delete A double")
    assert "The notebook 13-two-dice asks it" in question(questions)


def test_outside_a_working_folder_nothing_is_made(tmp_path, monkeypatch, capsys):
    (empty := tmp_path / "empty").mkdir()
    monkeypatch.chdir(empty)
    assert main(["new", "Two dice"]) == main(["proofread"]) == main(["proofread", "."]) == 1
    assert main(["proofread", "nowhere"]) == 1
    assert capsys.readouterr().err.count("not in a working folder") == 2
    assert not list(empty.iterdir())


def test_proofread_checks_what_is_the_teachers_in_any_folder(tmp_path, monkeypatch, capsys):
    copy_course(course := tmp_path / "course")
    assert main(["proofread", str(course)]) == 0
    monkeypatch.chdir(course)
    main(["new", "Two dice"])
    monkeypatch.chdir(tmp_path)
    path = course / "exercises" / "13-two-dice.toml"
    spoilt = path.read_text(encoding="utf-8").replace('"1/sides"', "1/sides")
    spoilt = spoilt.replace('level = "stretch"', "for_tests = true").replace("-explain", "-why")
    path.write_text(spoilt, encoding="utf-8")
    capsys.readouterr()
    assert main(["proofread", "course"]) == 1
    said = capsys.readouterr().out
    assert 'Write that line as: answer = "1/sides"' in said
    assert "asks two-dice-13-highest, which is kept for tests" in said
    assert "asks two-dice-13-explain, which is in no question file" in said
    assert "checked 13-two-dice.toml, and found 3 mistakes" in said
    assert main(["proofread", "course/exercises"]) == 1
    assert "found 1 mistake" in capsys.readouterr().out
