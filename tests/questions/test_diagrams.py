"""The diagrams that docs/diagrams.md shows, from their marking to their printing."""

import re
from fractions import Fraction
from pathlib import Path

import pytest
from support.panels import act, dom, fields, press, restart, text, type_in, words

from zeclib import exercise
from zeclib.classroom import Homework
from zeclib.classroom.homework.assignments import Assignment, edition
from zeclib.classroom.homework.hand_ins import read_hand_in
from zeclib.classroom.marking.reteach import as_given
from zeclib.classroom.worksheets import Worksheets
from zeclib.questions import Variant, lesson, mark, proofread, question
from zeclib.text.markup import html

PAGE = (Path(__file__).parents[2] / "docs" / "diagrams.md").read_text(encoding="utf-8")
BANK = "\n".join(re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL))
BANK += """
[[question]]
slug = "three-clubs"
title = "Three clubs"
ask = "Of 50 pupils, 20 are in A."
solution = "Work outwards."
picture = { cards = [7, "7 of denari", "?"], captions = ["Yours", "Theirs", "Next"] }

[[question.step]]
name = "middle"
kind = "number"
ask = "How many are in all three?"
answer = "3"

[[question.step]]
name = "clubs"
kind = "venn"
ask = "Complete the diagram."
sets = ["A", "B", "C"]
total = 50
empty = ["A only", "A and B only", "None"]
regions."A only" = "12 - middle"
regions."B only" = 11
regions."C only" = 10
regions."A and B only" = "6 - middle"
regions."A and C only" = 5
regions."B and C only" = 4
regions."All three" = "middle"
regions."None" = "2 + middle"
"""
TREE = "6/10 3/9 6/9 4/9 5/9 12/90 24/90 24/90 30/90"
SIGNS = {"right": "+", "wrong": "x", "carried": "c", "blank": ".", "unreadable": "?"}


@pytest.fixture(autouse=True)
def bank(write_bank):
    write_bank(BANK)


def typed(slug, cells, step=0):
    """The answer with those words in its boxes, where a dot leaves one empty."""
    texts = ["" if each == "." else each for each in cells.split()]
    return question(slug).parts[step].joined(texts)


def marked(slug, answer):
    name = question(slug).parts[0].name
    return mark(Variant(question(slug)), {name: answer})[name]


def ticked(test):
    return "\n".join(f"{a}, {b}: on" for a in range(1, 7) for b in range(1, 7) if test(a, b))


def test_the_manuals_diagrams_are_sound():
    assert proofread(90) == []


@pytest.mark.parametrize(
    ("slug", "cells", "signs", "said"),
    [
        ("sweets-tree", TREE, "+++++++++", ""),
        ("sweets-tree", "60% .33 .67 .44 .56 .13 .27 .27 .33", "+++++++++", ""),
        ("sweets-tree", ".7 3/9 6/9 4/9 5/9 12/90 24/90 28/90 35/90", "x++++++cc", "more than 1"),
        ("sweets-tree", ".6 2/9 7/9 4/9 5/9 8/90 28/90 24/90 1/3", "+xc++cc++", "↳ follow"),
        ("sweets-tree", ".6 2/9 6/9 4/9 5/9 . . . .", "+x+++....", "“Red” add to less than 1"),
        ("sweets-tree", ".6 .4 .6 .4 .6 .16 .24 .24 .36", "+xxxxcccc", "bag shrinks"),
        ("sweets-tree", ".6 3/9 6/9 4/9 5/9 11/15 . . .", "+++++x...", "Adding along"),
        ("sweets-tree", ".6 4/3 -1/3 . . . . . .", "+xx......", "between 0 and 1"),
        ("sweets-tree", ".6 1/ . . . . . . .", "+?.......", "“Red after Red” cannot be read"),
        ("sweets-tree", ".6 1/9^4000 . . . 1/7^4000 1/6^4000 . .", "+x...xx..", "Look again"),
        ("journeys-table", "20 9 19 28 39", "+++++", ""),
        ("journeys-table", "21 9 19 28 40", "x+++c", "row “Year 10” adds to more"),
        ("journeys-table", "20 8 20 28 40", "+xc+c", "column “Walk” adds to less"),
        ("languages-venn", "12 5 7 6", "++++", ""),
        ("languages-venn", "17 5 12 -4", "x+xx", "Counting the overlap twice"),
        ("languages-venn", "13 4 8 5", "cxcc", "Look again at “Both”"),
        ("languages-venn", "12 5 7 1", "+++x", "less than the total"),
        ("heads-distribution", ".24 .36", "x+", "add to less than 1"),
        ("heads-distribution", ".24 .6", "xc", "P(X = 1)"),
    ],
)
def test_each_cell_is_marked_with_follow_through(slug, cells, signs, said):
    found = marked(slug, typed(slug, cells))
    assert "".join(SIGNS[each] for each in found.cells.values()) == signs
    assert found.share == Fraction(signs.count("+") + signs.count("c"), len(signs))
    assert found.status == ("right" if set(signs) == {"+"} else "wrong")
    assert said in f"{found.misconception} {found.reply}"


def test_a_tree_that_never_changes_is_named_without_the_authors_help(write_bank):
    write_bank(re.sub(r"\[\[question.step.wrong\]\].*?\n\n", "", BANK, flags=re.DOTALL))
    found = marked("sweets-tree", typed("sweets-tree", ".6 .4 .6 .4 .6 .16 .24 .24 .36"))
    assert found.misconception == "Using the same chances at every stage"
    assert found.share == Fraction(5, 9)


def test_a_slip_is_followed_out_of_a_diagram_and_into_one():
    tree = typed("sweets-tree", ".6 .4 .6 .4 .6 .16 .24 .24 .36")
    marks = mark(Variant(question("sweets-tree")), {"tree": tree, "mixed": "0.48"})
    assert (marks["mixed"].status, marks["mixed"].share) == ("carried", None)
    answers = {"middle": "2", "clubs": typed("three-clubs", "10 4 4", 1)}
    found = mark(Variant(question("three-clubs")), answers)["clubs"]
    assert (found.status, found.share) == ("carried", 1)


@pytest.mark.parametrize(
    ("test", "share", "said"),
    [
        (lambda a, b: a + b >= 9, 1, ""),
        (lambda a, b: a + b > 9, Fraction(6, 10), "Leaving out the boundary"),
        (lambda a, b: a + b >= 9 and a <= b, Fraction(6, 10), "two orders"),
        (lambda a, b: a + b < 9, 0, "opposite event"),
        (lambda a, b: a > 1, Fraction(10, 30), "20 outcomes outside"),
        (lambda a, b: True, 0, "every outcome"),
        (lambda a, b: a == 6, Fraction(4, 12), "missed 6 outcomes"),
    ],
)
def test_a_grid_earns_nothing_for_cells_that_are_left_alone(test, share, said):
    found = marked("dice-grid", ticked(test))
    assert found.share == share and (found.status == "right") == (share == 1)
    assert said in f"{found.misconception} {found.reply}"


@pytest.mark.parametrize(
    ("event", "test"),
    [
        ("2 divides row*column and row != column", lambda a, b: a * b % 2 == 0 and a != b),
        ("row = 1 or 2 < column <= 4 and row = 6", lambda a, b: a == 1 or (a == 6 and 2 < b < 5)),
        ("abs(row - column) = least - 7", lambda a, b: abs(a - b) == 2),
    ],
)
def test_an_event_is_a_condition(write_bank, event, test):
    write_bank(BANK.replace("row + column >= least", event))
    assert marked("dice-grid", ticked(test)).status == "right"


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"green/(n - 1)"', '"6/(n - 1)"', "green = 7): in the step `tree`, The branches after"),
        ('"1 + both"', '"6"', "both = 4): All the regions together add to more"),
        ('"28 - b"', '"8 - b"', "“Year 11, Bus” cannot be -1"),
        ('"32 - a"', '"a/4"', "is 7/2. Counts are whole"),
        ('"p^2"]', '"0.36"]', "p = 0.3): The probabilities add to more than 1"),
        ('"2*answer"]', '"answer"]', "in the picture, The probabilities add to less"),
        ("[9, 8, 10]", "[9, 13]", "no outcome has"),
        ("row + column > least", "row + column > least - 1", "two of its answers are the same"),
        ("row + column >= least", "row + column", "compares nothing"),
        ('given = ["Red"]', 'given = ["red"]', "“red”, which is no cell. The nearest are “Red”"),
        ('branches."Green, Red"', 'branches."Blue, Red"', "must go on from another"),
        (', Neither = "1 + both"', "", "no value for “Neither”"),
        ("green_first = ", "n = ", "`n` stands for two things"),
        ('[7, "7 of', '["7 of denari", "7 of', "is not left in the pack"),
        ('"red/n", "Red, Green" = "green/n" }', '"3/9" }', "is the same as the right one"),
    ],
)
def test_proofreading_finds_an_unsound_diagram_in_any_variant(write_bank, old, new, said):
    assert old in BANK
    write_bank(BANK.replace(old, new))
    (mistake,) = proofread(90)
    assert said in mistake


def test_a_cell_keeps_its_draft_and_shows_a_mark_only_for_what_was_checked():
    def labels():
        return [words(each) for each in dom(box).iter("label")]

    box = exercise("languages-venn")
    press(box, "Check", **{"answer-0": "17", "answer-1": "five-"})
    assert "“Both” cannot be read" in text(box) and "Not marked" in text(box)
    press(box, "Check", **{"answer-1": "5"})
    assert labels() == ["French only ✗ wrong", "Both ✓ right", "Spanish only", "Neither"]
    type_in(box, **{"answer-0": "12"})
    restart()
    box = exercise("languages-venn")
    assert list(fields(box).values()) == ["12", "5", "", ""]
    assert labels()[:2] == ["French only", "Both ✓ right"]
    cells = {"French only": 12, "Both": 5, "Spanish only": 7, "Neither": 6}
    assert box.check(cells).status == "right"


def test_homework_keeps_a_diagram_and_never_says_what_is_right():
    homework = Homework()
    press(homework, "Start", name="Learner 01", code=Assignment.of(lesson(90), "10B").code)
    act(homework, "", **{"languages-venn.answer-0": "99", "dice-grid.answer-35": "on"})
    assert "Saved. 3 boxes are still empty." in text(homework)
    assert "Step 1 of 2 · 3 marks" in text(homework) and "✗" not in text(homework)
    assert fields(homework)["dice-grid.answer-35"] == "on"
    (file,) = press(homework, "Hand in").values()
    quoted = {
        task.slug: html(as_given(Variant(question(task.slug), task.values), "answer", given.text))
        for task in read_hand_in(file).tasks
        if (given := task.answers.get("answer"))
    }
    assert "French only: 99; Both: empty" in quoted["languages-venn"]
    assert "(6, 6)" in quoted["dice-grid"]


def test_paper_is_blank_on_the_sheet_and_filled_on_the_key(write_bank):
    write_bank('worksheet = ["three-clubs", "dice-grid"]\n' + BANK)
    sheets = Worksheets(lesson(90), None)
    sheet, key = html(sheets.sheet("A", "")), html(sheets.key(""))
    assert "A only empty" in sheet.striptags() and "A only 9" in key.striptags()
    assert "zl-ringed" in key and "zl-ringed" not in sheet and "<input" not in sheet + key
    assert len(set(re.findall(r'class="zl-card"[^>]*aria-label="(.*?)"', sheet))) == 3


def test_a_changed_cell_or_picture_makes_another_edition(write_bank):
    before = {slug: edition(question(slug)) for slug in ("journeys-table", "missing-k")}
    write_bank(BANK.replace('"28 - b"', '"29 - b"').replace('"$2k$"', '"$k + 0.2$"'))
    assert all(edition(question(slug)) != old for slug, old in before.items())
