"""Homework that is already set, after the bank has changed.

The first release wrote homework-first-release.jsonl. For each lesson it has a code, a digest of
what 30 names were given, and one simulated learner's hand-in with its gradebook.
"""

import json
import random

import pytest
from bs4 import BeautifulSoup
from support.changed_bank import SOCKS, released_files, sections, simple, upgrade
from support.homework import (
    CODE,
    FIRST_CODE,
    as_written_now,
    csv_rows,
    edit,
    hand_in,
    marked,
    marks,
    sweets,
    working_folder,
)
from support.panels import act, press, text
from support.samples import STORED
from support.simulated_class import answered, right
from support.teacher import own_class

from zeclib import __version__
from zeclib.classroom import Homework, Marker, SetHomework
from zeclib.classroom.homework import codes
from zeclib.classroom.homework.assignments import ROOM, Assignment
from zeclib.classroom.homework.begun import blank_hand_in
from zeclib.classroom.homework.editions import edition
from zeclib.classroom.homework.hand_ins import read_hand_in, write_hand_in
from zeclib.classroom.marking.feedback_slips import slips_page
from zeclib.classroom.marking.gradebook import as_csv
from zeclib.questions import lesson, question

RELEASED = [
    json.loads(line) for line in (STORED / "homework-first-release.jsonl").read_bytes().splitlines()
]
LESSON_2 = next(each for each in RELEASED if each["code"].startswith("L2-"))
NAMES = [f"Learner {number}" for number in range(30)]
RIGHT = [1, 2, "to mark"]


@pytest.fixture
def bank(tmp_path, monkeypatch):
    return working_folder(tmp_path, monkeypatch)


@pytest.fixture
def upgraded(tmp_path, monkeypatch):
    return upgrade(tmp_path, monkeypatch)


def given(code):
    assignment = Assignment.read(code)
    asked = [(each, edition(each)) for each in map(assignment.question, assignment.slugs())]
    return [[(q.slug, e, assignment.variant(q, name).values) for q, e in asked] for name in NAMES]


def marked_again(sample):
    return marked(json.dumps(sample["hand-in"]).encode(), earlier=sample["gradebook"].encode())


def without_record(sheet):
    """Where an answer waits for the teacher, "Out of" used to leave it out. Now it is the whole."""
    top, *rows = (row[:-1] for row in csv_rows(sheet))
    return [top, *(row[:3] + row[5:] if "to mark" in row else row for row in rows)]


def reverse(bank):
    head, questions = sections(bank.read_text("utf-8"))
    bank.write_text(head + "".join(reversed(questions)), "utf-8")


@pytest.mark.parametrize("changed", [False, True])
def test_released_homework_has_the_same_questions_numbers_and_marks(changed, request):
    if changed:
        request.getfixturevalue("upgraded")
    for sample in RELEASED:
        assert codes.digest(json.dumps(given(sample["code"]), sort_keys=True)) == sample["given"]
        then, now = sample["gradebook"].encode(), as_csv(results := marked_again(sample))
        assert without_record(now) == without_record(then)
        assert results.to_check == []


def test_a_learner_with_a_released_code_sees_the_released_words(upgraded):
    press(panel := Homework(), "Start", name="Learner 01", code=LESSON_2["code"])
    assert "socks" in text(panel)
    assert "Reworded" not in text(panel) and "other questions" not in text(panel)


def test_a_released_code_counts_places_in_the_file_that_the_teacher_edited(upgraded):
    head, questions = sections(released_files()[SOCKS])
    (upgraded / SOCKS).write_text(head + simple("my-own") + "".join(questions), "utf-8")
    code = "L2-10B-81-3MKS"  # the first release gave this code, and these numbers, for that file
    tasks = blank_hand_in(Assignment.read(code), "Learner 01", "1").tasks
    assert {task.slug: task.values for task in tasks} == {
        "my-own": {"n": "19"},
        "two-socks": {"black": "8", "white": "7"},
    }


def test_a_corrected_answer_reaches_released_homework_and_the_teacher_is_told(upgraded):
    before = marked_again(LESSON_2)
    (column,) = (each for each in before.columns if each.slug == "two-socks")
    assert before.rows[0].mark(column) == 1
    file, answer = released_files()[SOCKS], column.question.part().answer
    file = f'release = "{__version__}"\n{file}'  # as a later file has
    (upgraded / SOCKS).write_text(file.replace(f'"{answer}"', f'"1*({answer})"'), "utf-8")
    assert marked_again(LESSON_2).to_check == []
    (upgraded / SOCKS).write_text(file.replace(f'"{answer}"', f'"({answer})/2"'), "utf-8")
    assert (
        f"{column.label} was 1 in the earlier gradebook, and is now 0. The right answer has been "
        "corrected"
    ) in " ".join(marked_again(LESSON_2).to_check)


def test_a_mark_that_differs_from_the_earlier_gradebook_is_explained(bank):
    book = (STORED / "gradebook-version-1-with-answers.csv").read_bytes()
    file = (STORED / "hand-in-version-3.json").read_bytes()
    assert hand_in("Léarner 07", id="0a1b2c3d", why="perché ♠") == as_written_now(file)
    assert without_record(as_csv(marked(file, earlier=book))) == without_record(book)
    later = hand_in("Léarner 07", id="0a1b2c3d", why="perché ♠", red="1/2")
    assert marked(later, earlier=book).to_check == [
        "Léarner 07: Q1 was 1 in the earlier gradebook, and is now 0. The learner has changed "
        "their answer."
    ]
    misjudged = book.replace(b"Q2=2", b"Q2=1").replace(b",1,2,", b",1,1,")
    (note,) = marked(file, earlier=misjudged).to_check
    assert "Q2 was 1 in the earlier gradebook, and is now 2. The answer is the same" in note
    assert note.endswith('corrected: "8" is right, "3/8" is right.')


def test_marking_released_homework_invites_the_earlier_gradebook(bank):
    own_class()
    for code, invited in ((FIRST_CODE, True), (CODE, False)):
        act(panel := Marker(), "hand_ins", files={"a.json": hand_in("A", code=code)})
        assert ("give that gradebook too" in text(panel)) == invited


def test_a_new_code_outlives_added_and_reordered_questions_and_reordered_variants(bank):
    def numbers():
        return [{slug: values for slug, _, values in each} for each in given(code)]

    code = Assignment.of(lesson(90), "10B", ["t-red", "t-why"]).code
    before = numbers()
    assert before[0].keys() == {"t-red", "t-why"}
    edit(bank, '"11..40"', '[11, "30..40", "12..29"]')
    for number in range(ROOM):
        edit(bank, "[[question]]", simple(f"new-{number}") + "[[question]]")
    reverse(bank)
    assert numbers() == before
    edit(bank, "[[question]]", "".join(simple(f"more-{n}") for n in range(25)) + "[[question]]")
    press(panel := Homework(), "Start", name="Learner 01", code=code)
    assert "give the homework out as a file" in text(panel)


def test_after_variants_are_added_a_learner_alone_is_marked_on_the_numbers_they_had(bank):
    files = [hand_in(name) for name in NAMES[:8]]
    edit(bank, '"11..40"', '"11..200"')
    assert any(
        read_hand_in(file).tasks[0].values != sweets().variant(question("t-red"), name).values
        for name, file in zip(NAMES, files, strict=False)
    )
    for file in files:
        assert list(marks(results := marked(file)).values()) == [RIGHT]
        assert "on the numbers that they were given" in results.to_check[0]


def test_a_gradebook_keeps_its_columns_when_the_questions_are_reordered(bank):
    book = as_csv(marked(hand_in("A"))).replace(b",to mark,", b",1,")
    reverse(bank)
    results = marked(hand_in("B", red="1/2"), earlier=book)
    assert marks(results) == {"A": [1, 2, 1], "B": [0, 2, "to mark"]}


def test_a_code_can_mix_lessons(bank):
    slugs = ["two-socks", "t-red"]
    code = Assignment.of([lesson(2), lesson(90)], "10B", slugs).code
    blank = blank_hand_in(Assignment.read(code.replace("+", " + ")), "A", "1")
    assert [task.slug for task in blank.tasks] == slugs
    results = marked(write_hand_in(answered(blank, right)))
    assert marks(results) == {"A": [1, 1]} and "Count the deal and Sweets" in results.title


def test_a_sum_gives_back_just_its_slugs_and_none_if_one_is_gone():
    chance = random.Random(1)
    for trial in range(200):
        slugs = [f"q-{trial}-{number}" for number in range(30)]
        chosen = chance.sample(slugs, chance.randint(1, 30))
        total = codes.sum_of(chosen, 11)
        assert codes.summed_in(total, slugs) == [slug for slug in slugs if slug in chosen]
        assert codes.summed_in(total, [slug for slug in slugs if slug != chosen[0]]) == []


def test_marks_weigh_a_new_homework_and_not_a_released_one(bank):
    edit(bank, 'name = "share",', 'name = "share", marks = 3,')
    edit(bank, 'kind = "explanation"', 'kind = "explanation"\nmarks = 4')
    for code, points, out_of in ((CODE, 3, [1, 4, 4]), (FIRST_CODE, 1, [1, 2, 1])):
        results = marked(hand_in("A", code=code, left="9", share="3/9"))
        assert marks(results) == {"A": [1, points, "to mark"]}
        assert [each.out_of for each in results.columns] == out_of
        assert f"Two steps (out of {out_of[1]})".encode() in as_csv(results)
    own_class()
    act(panel := SetHomework(), "lesson", "90-sweets")
    press(panel, "Give it out")
    assert "4 marks, 2 steps" in text(panel) and "3 questions, 9 marks" in text(panel)


def test_a_diagram_earns_the_share_of_its_marks_that_its_cells_do(bank):
    venn = (
        '[[question]]\nslug = "t-venn"\ntitle = "Venn"\nkind = "venn"\nmarks = 3\n'
        'ask = "Fill it."\nsets = ["A", "B"]\ntotal = "30"\nsolution = "So."\n'
        'regions = { "A only" = "12", Both = "5", "B only" = "7", Neither = "6" }\n'
    )
    bank.write_text(venn, "utf-8")
    file = hand_in("A", venn="A only: 12\nBoth: 5\nB only: 7\nNeither: 2")
    book = as_csv(results := marked(file))
    assert (marks(results), results.rows[0].percent) == ({"A": [2.25]}, 75)
    slip = BeautifulSoup(slips_page(results), "html.parser")  # it shows the boxes that it names
    assert [box["value"] for box in slip.select(".zl-cell input")] == ["12", "5", "7", "2"]
    assert slip.select_one(".zl-cell:has(.zl-wrong) input")["value"] == "2"
    again = marked(file, earlier=book)
    assert (again.rows[0].changes, again.to_check) == ({}, [])
