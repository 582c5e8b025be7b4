"""What `zeclib site --course` takes from a working folder, and all that it leaves there."""

import json

import nbformat
import pytest

from zeclib.classroom.authoring.new_lesson import new_lesson
from zeclib.cli import main
from zeclib.course.copying import copy_course, packaged
from zeclib.questions import bank
from zeclib.questions.reader import read_lesson
from zeclib.site import SiteError, edition
from zeclib.site import own_course as choosing
from zeclib.site.own_course import own_course

KEPT = """
# SECRET, in a comment above it
[[question]]
slug = "secret-one"
title = "SECRET"
for_tests = true
ask = "SECRET"
answer = "1/7"
solution = "SECRET"
wrong = [{ answer = "1/2", misconception = "secret", reply = "SECRET" }]

[[note]]
slug = "a-note"
title = "SECRET"
after = "secret-one"
text = "SECRET"
"""
OPEN = """
[[question]]
slug = "an-open-one"
title = "Open"
ask = "Is it a six?"
answer = "1/6"
solution = "One face."
wrong = [{ answer = "1/2", misconception = "half", reply = "There are six faces." }]
"""
HEAD = """format = 2
worksheet = ["an-open-one", "secret-one"]
[misconceptions]
secret = "A SECRET slip"
half = "Two outcomes, so a half"
"""


@pytest.fixture
def course(tmp_path):
    copy_course(folder := tmp_path / "my course")
    return folder


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def test_only_lessons_and_open_questions_are_taken(course, tmp_path, monkeypatch):
    new_lesson("Two dice", course)
    put(course / "exercises/my-questions.toml", HEAD + KEPT + OPEN)
    put(
        course / "exercises/aside.toml", "in_course = false\n" + HEAD + KEPT.replace("-one", "-two")
    )
    put(course / "exercises/old copy.toml", HEAD + KEPT.replace("for_tests = true", ""))
    path = course / "notebooks/13-two-dice.ipynb"
    notebook = nbformat.read(path, as_version=4)
    notebook.metadata.widgets = notebook.cells[2].metadata.learner = {"name": "SECRET"}
    notebook.cells[2].outputs = [nbformat.v4.new_output("stream", text="SECRET")]
    nbformat.write(notebook, path)
    notebook.cells[0].source = "SECRET"
    for name in "marks", "13-two-dice-Copy1", "13-two-dice (1)", "homework", "teacher/teacher":
        nbformat.write(notebook, course / f"notebooks/{name}.ipynb")
    for name in (
        "progress/saved.json",
        "exercises/markbook.json",
        "exercises/sample-class/roster.csv",
        "exercises/my-questions (earlier copy 1).txt",
        "notebooks/teacher/plans/13-two-dice.md",
    ):
        put(course / name, "SECRET")

    own = own_course(course)
    assert sorted(own.files) == [
        *("exercises/13-two-dice.toml", "exercises/my-questions.toml"),
        "notebooks/13-two-dice.ipynb",
    ]
    assert b"secret" not in b"".join(own.files.values()).lower()
    assert "Leaving out your notebooks/marks.ipynb" in own.report
    assert "Leaving out 2 questions kept for tests" in own.report

    own.write(published := tmp_path / "published")
    before = {it.name: it for it in bank.lessons(course / "exercises")}
    monkeypatch.chdir(published)
    assert bank.lesson(13).questions == before["13-two-dice"].questions
    assert bank.question("an-open-one") == before["my-questions"].questions["an-open-one"]
    *_, last_of_ours, added = edition.lessons()
    assert (added.title, added.is_ours, last_of_ours.is_ours) == ("Two dice", False, True)
    assert [cell.metadata.get("tags") for cell in added.notebook.cells] == [
        cell.metadata.get("tags") for cell in notebook.cells
    ]


def test_a_lesson_of_ours_is_taken_only_if_it_was_changed(course):
    path = course / "notebooks/04-the-race.ipynb"
    notebook = json.loads(path.read_bytes())
    notebook["cells"][2]["execution_count"] = 99
    put(path, json.dumps(notebook))
    assert own_course(course).files == {}
    notebook["cells"][0]["source"] = "# Our own race"
    put(path, json.dumps(notebook))
    questions = course / "exercises/04-the-race.toml"
    put(questions, questions.read_text(encoding="utf-8") + OPEN.replace('"half"', '"A half"'))
    files = own_course(course).files
    assert b"Our own race" in files["notebooks/04-the-race.ipynb"]
    assert b"an-open-one" in files["exercises/04-the-race.toml"]


def test_a_question_that_cannot_be_read_stops_the_build(course, tmp_path, capsys):
    put(course / "exercises/test.toml", HEAD + KEPT.replace("for_tests", "for_test"))
    assert main(["site", str(tmp_path / "site"), "--course", str(course)]) == 1
    assert "Did you mean `for_tests`?" in capsys.readouterr().err
    assert not (tmp_path / "site").exists()


def test_so_does_a_lesson_that_asks_one_kept_for_tests(course):
    new_lesson("Two dice", course)
    path = course / "exercises/13-two-dice.toml"
    put(path, path.read_text(encoding="utf-8").replace('level = "stretch"', "for_tests = true"))
    with pytest.raises(SiteError, match="asks two-dice-13-highest, which is kept for tests"):
        own_course(course)


def test_one_in_the_installed_course_is_never_published(tmp_path, monkeypatch):
    put(tmp_path / "test.toml", HEAD + KEPT)
    monkeypatch.setattr(choosing, "packaged", lambda _: tmp_path)
    with pytest.raises(SiteError, match="secret-one is kept for tests"):
        own_course(None)


def test_one_of_ours_that_is_kept_for_tests_is_said_to_stay_public(course):
    path = course / "exercises/02-count-the-deal.toml"
    slug = next(it.slug for it in bank.lesson(2).questions.values() if it.revision)
    line = f'slug = "{slug}"\n'
    text = path.read_text(encoding="utf-8").replace("revision = true\n", "")
    put(path, text.replace(line, f"{line}for_tests = true\n"))
    own = own_course(course)
    assert slug.encode() not in own.files["exercises/02-count-the-deal.toml"]
    assert f"Not secret: you keep {slug} for tests" in "".join(own.report)
    assert "Leaving out 1 question" not in "".join(own.report)


def test_a_repository_gets_the_same_and_can_be_written_again(course, tmp_path):
    new_lesson("Two dice", course)
    put(course / "exercises/my-questions.toml", HEAD + KEPT + OPEN)
    for name in "progress/choices/markbook.json", "marks.csv", "notebooks/marks.ipynb":
        put(course / name, "SECRET")
    put(head := tmp_path / "public/.git/HEAD", "git's own")
    assert (
        main(command := ["publish", str(public := head.parents[1]), "--course", str(course)]) == 0
    )
    assert not any(b"SECRET" in it.read_bytes() for it in public.rglob("*") if it.is_file())
    assert not (public / "notebooks/teacher/plans").exists()
    assert "progress/" in (public / ".gitignore").read_text(encoding="utf-8").split()
    own = public / "notebooks/13-two-dice.ipynb"
    assert nbformat.read(own, as_version=4).metadata.kernelspec.name == "python3"

    (course / "notebooks/13-two-dice.ipynb").unlink()
    assert main(command) == 0
    assert head.exists() and not own.exists()
    assert main(["publish", str(course)]) == 1  # never over a working folder


def test_any_other_folder_is_refused():
    with pytest.raises(SiteError, match="not a working folder"):
        own_course(packaged("exercises"))


def test_an_edited_lesson_is_not_published_as_one_of_ours(course):
    path = course / "exercises/02-count-the-deal.toml"
    put(path, path.read_text(encoding="utf-8") + OPEN.replace('"half"', '"A half"'))
    published = own_course(course).files[f"exercises/{path.name}"]
    assert b"an-open-one" in published and not read_lesson(path.name, published).release
