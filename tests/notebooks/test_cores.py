"""The core of each lesson: it fits the period, stands alone, and finishes the lesson."""

import ast
import builtins
import json
import re
import symtable

import pytest
from lesson_kernel import shipped_notebooks
from minutes import LIMIT, counted, lesson_paths, main, minutes, sittings, total
from support.panels import act, press, text

from zeclib import exercise
from zeclib.course.notebooks import Cell, cells
from zeclib.lessons import progress_report
from zeclib.questions import Variant, bank, question
from zeclib.questions.on_page import core_questions

LESSONS = lesson_paths()
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
each_notebook = pytest.mark.parametrize("path", shipped_notebooks(), ids=lambda path: path.stem)


def core(path):
    return [cell for sitting in sittings(path) for cell in sitting]


def code(some_cells):
    return "\n".join(cell.source for cell in some_cells if cell.kind == "code")


def write(path, *sources_and_tags):
    stored = [
        {"cell_type": "code", "source": source, "metadata": {"tags": tags}}
        for source, *tags in sources_and_tags
    ]
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"cells": stored}), encoding="utf-8")
    return path


@each_lesson
def test_each_sitting_fits_the_period(path):
    assert len(sittings(path)) == (2 if path.stem[:2] in ("03", "07", "08") else 1)
    assert max(minutes(total(each)) for each in sittings(path)) <= LIMIT == 35


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (Cell("markdown", "## Go\n\n" + '<span data-term="a b">one</span> | ' * 59, ()), 0.5),
        (Cell("code", 'exercise("two-socks")', ()), 2),
        (Cell("code", 'exercise("sweep-steps")', ()), 3 * 2),
        (Cell("code", 'exercise("grapes-tree")', ()), 4 + 2),
        (Cell("code", "Table(\n    ZECCHINETTA\n)", ()), 3),
        (Cell("code", "CountingTable()", ()), 3),
        (Cell("code", 'sketch = Sketch(law, "Wins")\nsketch', ()), 2),
        (Cell("code", "lesson.SixOrders()", ()), 1),
        (Cell("code", "Rational(8, 38)", ("teaches",)), 2 / 120),
        (Cell("code", "from zeclib import Table", ()), 0),
    ],
)
def test_the_model(cell, expected):
    assert minutes(counted(cell)) == pytest.approx(expected)


def test_the_command_names_a_sitting_that_is_too_long(tmp_path, capsys):
    box = 'exercise("two-socks")'
    path = write(tmp_path / "long.ipynb", *[[box]] * 18, [box, "sitting"], [box, "further"])
    assert main([str(path)]) == 1
    _, first, second = capsys.readouterr().out.splitlines()
    assert first.endswith("36.0  over 35") and second.endswith(" 2.0")
    with pytest.raises(SystemExit):
        main([str(tmp_path / "missing.ipynb")])
    assert "missing.ipynb is not a notebook" in capsys.readouterr().err


@each_lesson
def test_what_goes_further_comes_last(path):
    further = ["further" in cell.tags for cell in cells(path)]
    assert further == sorted(further)
    assert "progress_report(" in code(core(path))


@each_lesson
def test_the_core_waits_for_nothing_that_goes_further(path):
    lesson, asked = bank.lesson(path.stem), set()
    for cell in core(path):
        named = set(re.findall(r'"([\w-]+)"', code([cell])))
        awaited = named & lesson.questions.keys()
        if cell.source.startswith("reveal("):
            awaited |= {slug for name in named for slug in bank.find(name).after}
        asked |= set(cell.asks)
        assert awaited <= asked, cell.source


@each_lesson
def test_the_core_uses_no_name_that_is_made_further_on(path):
    def used(table):
        own = {s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced()}
        return own.union(*map(used, table.get_children()))

    module = symtable.symtable(ast.unparse(ast.parse(code(core(path)))), path.name, "exec")
    made = {s.get_name() for s in module.get_symbols() if s.is_assigned() or s.is_imported()}
    assert used(module) - made - set(dir(builtins)) == set()


@pytest.mark.parametrize("path", LESSONS[1:], ids=lambda path: path.stem)
def test_the_core_predicts_and_leaves_the_cards_and_needs_no_python(path):
    asked = list(map(question, core_questions(bank.lesson(path.stem))))
    assert any(each.predict for each in asked) and not all(each.cards for each in asked)
    assert not any(part.in_code for each in asked for part in each.parts)


@each_notebook
def test_its_tags(path):
    for cell in cells(path):
        if {"step", "sitting"} & set(cell.tags):
            assert cell.kind == "markdown" and cell.source.startswith("## ")
        if cell.kind == "markdown":
            assert ("Run All" in cell.source) == ("how-to-run" in cell.tags)
            assert "Binder" not in cell.source  # the panels say what fits each route
        if any(part.in_code for slug in cell.asks for part in question(slug).parts):
            assert "teaches" in cell.tags
    assert any({"teaches", "plumbing"} & set(cell.tags) for cell in cells(path))


def test_finishing_the_core_finishes_the_lesson():
    report, (*most, last) = progress_report(4), core_questions(bank.lesson("04-the-race"))

    def answer(slug):
        box = exercise(slug)
        for part in box.question.parts:
            typed = part.typed_key(Variant(box.question)) or "Some words of mine."
            box.check(typed, part.name, reason="Because.")

    for slug in (*most, "dice-race"):
        answer(slug)
    assert "8 of 9 done in this lesson" in text(report) and "finished" not in text(report)
    assert "Going further: 1 of 12 done" in text(report)
    answer(last)
    assert "You have finished this lesson. 9 of 9 done" in text(report)
    assert "9 of 9, finished 1 of 12" in text(progress_report())


def test_the_report_says_how_each_sitting_stands():
    report, (first, _) = progress_report(7), sittings(LESSONS[7])
    for box in (exercise(slug) for cell in first for slug in cell.asks):
        for part in box.question.parts:
            typed = part.typed_key(Variant(box.question)) or "Some words of mine."
            box.check(typed, part.name, reason="Because.")
    assert "Sitting 1: 6 of 6 done, finished." in text(report)
    assert "Sitting 2: 0 of 7 done." in text(report) and "You have finished" not in text(report)
    assert "Sitting" not in text(progress_report(4))


def test_a_lesson_that_was_only_looked_through_is_not_finished():
    report = progress_report(2)
    for box in map(exercise, core_questions(bank.lesson("02-count-the-deal"))):
        if box.question.predict:
            box.check("A", reason="Because.")
            continue
        for _ in box.question.parts[0].hints:
            act(box, "hint", box.question.parts[0].name)
        press(box, "Show the solution")
    assert "1 of 6 done in this lesson. Reading a solution does not finish" in text(report)
    assert "finished" not in text(report) + text(progress_report())


def test_the_learners_own_copy_says_what_its_core_is(tmp_path, monkeypatch):
    monkeypatch.setattr("zeclib.course.notebooks.working_folder", lambda: tmp_path)
    socks, grapes = 'exercise("two-socks")', "exercise('grapes-tree')"
    path = tmp_path / "notebooks" / "02-count-the-deal.ipynb"
    write(path, [socks], [grapes], ['exercise("gone")'], ['exercise("more-packs")', "further"])
    assert "0 of 2 done in this lesson" in text(progress_report(2))
    path.write_text("spoilt", encoding="utf-8")
    assert "0 of 6 done in this lesson" in text(progress_report(2))
