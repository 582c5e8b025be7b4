"""A homework that was given as a file is marked as it was set, until the teacher corrects it."""

import re

import pytest
from support.homework import BANK, edit, marks
from support.homework_file import (
    RIGHT,
    done,
    given_out,
    markbook_of,
)
from support.panels import act, press, text
from support.panels import question as asked
from support.teacher import give, notebook, own_class, shown, type_marks

from zeclib.classroom.marking.gradebook_reader import read_gradebook
from zeclib.classroom.marking.markbook import Markbook
from zeclib.classroom.marking.markbook_files import read_markbook
from zeclib.classroom.marking.outputs import OUTPUTS
from zeclib.classroom.marking.results import mark_homework
from zeclib.classroom.marking.typed_marks import take_in
from zeclib.cli import main
from zeclib.questions import question

SMALL = BANK.replace("11..40", "3..6")  # whose file asks for two figures with either answer
TWO = 'answer = "1/n"', 'answer = "2/n"'


def notes(marker):
    marker.read_bank()
    return " ".join(marker.open_class.results.to_check)


def test_later_edits_change_no_mark_until_the_teacher_says_so(bank):
    teacher, file = given_out()
    marker = give(teacher.marker, done(file), done(file, "Other Name", "2/{n}"))
    before = shown(marker)
    edit(bank, "sweets is red", "toffees is blue")
    edit(bank, '"11..40"', '"51..80"')
    marker.read_bank()
    assert shown(marker) == before and marker.open_class.results.to_check == []
    edit(bank, 'answer = "1/n"', 'answer = "2/n"')
    marker.read_bank()
    (note,) = marker.open_class.results.to_check
    assert shown(marker) == before and re.search(r"now has the answer \S+ in place of 1/", note)
    press(marker, "Use my corrected answer")
    assert shown(marker) == {"Learner 01": [0, 2, "to mark"], "Other Name": RIGHT}
    assert "Learner 01: Q1 was 1 on" in text(marker) and "Use my corrected answer" not in text(
        marker
    )
    assert b"toffees" not in OUTPUTS["slips.html"](marker.open_class.results)
    bank.write_text(BANK, "utf-8")  # as on a computer that has the older file
    marker.read_bank()
    assert shown(marker)["Other Name"] == RIGHT and "Use my corrected answer" not in text(marker)
    press(marker, "Undo and erase")
    press(marker, "Undo: Mark One red by its corrected answer")
    bank.unlink()
    marker.read_bank()
    assert shown(marker) == before


def test_giving_it_out_again_with_a_corrected_answer_keeps_its_file(bank):
    edit(bank, '"11..40"', '"3..6"')
    _, file = given_out()
    edit(bank, 'answer = "1/n"', 'answer = "2/n"')
    press((teacher := notebook()).setting, "Give it out")
    assert "same file as" in asked(teacher.setting) and "in place of 1/" in asked(teacher.setting)
    press(teacher.setting, "My question file")
    assert list(press(teacher.setting, "Download the homework file").values()) == [file]
    assert shown(give(teacher.marker, done(file, red="2/{n}"))) == {"Learner 01": RIGHT}


def test_without_its_markbook_it_is_marked_only_by_questions_that_make_the_same_file(
    bank, elsewhere
):
    teacher, file = given_out()
    saved, hand_in = markbook_of(teacher), done(file)
    for words, expected in (("is red", RIGHT), ("is not red", ["to mark"] * 3)):
        (elsewhere() / "exercises" / bank.name).write_text(BANK.replace("is red", words), "utf-8")
        own_class()
        teacher = notebook()
        assert shown(give(teacher.marker, hand_in)) == {"Learner 01": expected}
    assert "Load that markbook" in text(teacher.marker)
    act(teacher.bar, "load", files={"markbook.json": saved})
    press(teacher.bar, "Yes, join it to 10B")
    press(teacher.bar, "No, only I do")
    assert shown(teacher.marker) == {"Learner 01": RIGHT}


def test_the_command_marks_it_and_takes_a_correction_when_told(bank, tmp_path, capsys):
    _, file = given_out()
    (folder := tmp_path / "in").mkdir()
    (folder / "a.json").write_bytes(done(file, red="2/{n}"))
    (folder / "b.json").write_bytes(file)

    def total(*more):
        assert main(["mark", str(folder), "--out", str(tmp_path / "out"), *more]) == 0
        return (tmp_path / "out" / "gradebook.csv").read_text("utf-8").splitlines()[1].split(",")[2]

    assert total() == "2"
    assert "the file with the homework's questions, not a hand-in" in capsys.readouterr().out
    edit(bank, 'answer = "1/n"', 'answer = "2/n"')
    assert total() == "2" and "add --corrected" in capsys.readouterr().out
    assert total("--corrected") == "3"


def test_a_correction_may_be_to_a_number_that_is_listed_and_never_shown(bank):
    edit(bank, 'vary = { n = "11..40" }', 'variants = [{ n = 3, p = "1/3" }, { n = 7, p = "1/8" }]')
    edit(bank, 'answer = "1/n"', 'answer = "p"')
    teacher, file = given_out()
    marker = give(teacher.marker, done(file), done(file, "Other Name", "1/8"))
    type_marks(marker, "Learner 01", Q3="1")
    assert shown(marker) == {"Learner 01": [0, 2, 1], "Other Name": RIGHT}
    edit(bank, '"1/8"', '"1/7"')
    assert "the answer 1/7 in place of 1/8" in notes(marker)
    press(marker, "Use my corrected answer")
    assert shown(marker) == {"Learner 01": [1, 2, 1], "Other Name": [0, 2, "to mark"]}
    assert "copy of" not in notes(marker) and "Use my corrected answer" not in text(marker)


@pytest.mark.parametrize("total", ["n + 1", "n + 100"])
def test_a_number_that_learners_saw_is_never_corrected_into_one_that_they_did_not(bank, total):
    edit(bank, 'vary = { n = "11..40" }', 'vary = { n = "11..40" }\nlet = { all = "n" }')
    edit(bank, "<<n>>", "<<all>>")
    edit(bank, '"1/n"', '"1/all"')
    teacher, file = given_out()
    marker = give(teacher.marker, done(file))
    edit(bank, 'all = "n"', f'all = "{total}"')
    assert notes(marker) == "" and shown(marker) == {"Learner 01": RIGHT}


def test_a_question_that_now_asks_something_else_is_not_taken_for_a_correction(
    bank, tmp_path, capsys
):
    teacher, file = given_out()
    marker = give(teacher.marker, hand_in := done(file))
    (folder := tmp_path / "in").mkdir()
    (folder / "a.json").write_bytes(hand_in)
    (book := tmp_path / "markbook.json").write_bytes(markbook_of(teacher))
    edit(bank, "One of <<n>> sweets is", "Two of <<n>> sweets are")
    edit(bank, *TWO)
    assert "may no longer be the question that they answered" in notes(marker)
    out = tmp_path / "out"
    command = ["mark", str(folder), "--out", str(out), "--markbook", str(book), "--corrected"]
    assert main(command) == 0 and "words have changed too" in capsys.readouterr().out
    assert (out / "gradebook.csv").read_text("utf-8").splitlines()[1].split(",")[2] == "3"


def test_another_files_question_with_the_same_slug_is_no_correction(bank):
    teacher, file = given_out()
    marker = give(teacher.marker, done(file))
    bank.rename(aside := bank.with_suffix(".txt"))
    (bank.parent / "89-other.toml").write_text(BANK.replace(*TWO), "utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("zeclib.questions.bank._homes", {})
        assert question("t-red").file == "89-other.toml"
        aside.rename(bank)
        assert notes(marker) == ""


def test_giving_it_out_again_from_an_older_question_file_undoes_no_correction_unasked(bank):
    teacher, file = given_out()
    marker = give(teacher.marker, done(file, red="2/{n}"))
    edit(bank, *TWO)
    marker.read_bank()
    press(marker, "Use my corrected answer")
    bank.write_text(BANK, "utf-8")
    press((teacher := notebook()).setting, "Give it out")
    press(teacher.setting, "The markbook")
    teacher.marker.read_bank()
    assert shown(teacher.marker) == {"Learner 01": RIGHT}


def test_of_two_markbooks_that_gave_the_same_file_out_the_later_has_the_answers(bank, elsewhere):
    bank.write_text(SMALL, "utf-8")
    teacher, file = given_out()
    first, hand_in = markbook_of(teacher), done(file, red="2/{n}")
    (elsewhere() / "exercises" / bank.name).write_text(SMALL.replace(*TWO), "utf-8")
    teacher, again = given_out()
    give(teacher.marker, hand_in)
    book = read_markbook(markbook_of(teacher))
    elsewhere()
    book.merge(read_markbook(first).entries)
    results = mark_homework(book, book.homeworks[0])
    assert again == file and marks(results) == {"Learner 01": RIGHT}
    assert re.search("Two copies .* “One red” has the answer", results.to_check[0])


def test_marks_that_were_typed_before_the_markbook_was_loaded_still_count(bank, elsewhere):
    edit(bank, 'ask = "Say why."', 'vary = { n = "2..9" }\nask = "Say why, for <<n>>."')
    teacher, file = given_out()
    saved, hand_in = markbook_of(teacher), done(file)
    elsewhere()
    own_class()
    type_marks(give((teacher := notebook()).marker, hand_in), "Learner 01", Q3="1")
    act(teacher.bar, "load", files={"markbook.json": saved})
    press(teacher.bar, "Yes, join it to 10B")
    press(teacher.bar, "No, only I do")
    assert shown(teacher.marker) == {"Learner 01": [1, 2, 1]} and notes(teacher.marker) == ""


def test_answers_that_were_recovered_from_question_files_are_said_to_be(bank, elsewhere):
    bank.write_text(SMALL, "utf-8")
    hand_in = done(given_out()[1])
    (elsewhere() / "exercises" / bank.name).write_text(SMALL.replace(*TWO), "utf-8")
    own_class()
    assert "did not have the answers as you set them" in notes(give(notebook().marker, hand_in))


def test_a_gradebook_without_its_markbook_keeps_what_each_question_is_out_of(bank, elsewhere):
    teacher, file = given_out()
    type_marks(marker := give(teacher.marker, done(file)), "Learner 01", Q3="1")
    sheet = OUTPUTS["gradebook.csv"](marker.open_class.results)
    elsewhere()
    take_in(book := Markbook(), read_gradebook(sheet))
    (row,) = mark_homework(book, book.homeworks[0]).rows
    assert (row.total, row.out_of, row.percent) == (4, 4, 100)
