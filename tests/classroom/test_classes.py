"""One class is open, and nothing goes to another, or joins it to another, unasked."""

import json
import shutil

import pytest
from support.homework import as_if_ours, csv_rows, edit, hand_in, sweets, working_folder
from support.panels import act, notice, press, question, text
from support.samples import STORED
from support.teacher import (
    choose,
    code_on_show,
    enrol,
    give,
    name_class,
    notebook,
    own_class,
    shown,
)

from zeclib.classroom.authoring import own_files
from zeclib.classroom.current_class import current_class
from zeclib.classroom.homework.assignments import Assignment, HomeworkError
from zeclib.classroom.marking import markbook_files
from zeclib.classroom.marking.command import mark_folder
from zeclib.classroom.marking.markbook_files import read_markbook
from zeclib.classroom.marking.teachers_classes import teachers_classes
from zeclib.questions import lesson

FUSED = (STORED / "markbook-version-1-fused.json").read_bytes()
TENS, ELEVENS = ("North", "South", "West"), ("Alto", "Basso", "Tenore")
# The terms as the release that wrote those samples gave them.
TERM_OF_10B = [["North", "100", "100"], ["South", "67", "0"], ["West", "75", "missing"]]
TERM_OF_11A = [["Alto", "100"], ["Basso", "'1 to mark"], ["Tenore", "missing"]]


@pytest.fixture(autouse=True)
def bank(tmp_path, monkeypatch):
    return working_folder(tmp_path, monkeypatch)


def two_classes():
    """10B and 11A, each with a roster and a hand-in. 11A is left open."""
    own_class("10B")
    page = notebook()
    enrol(page.marker, *TENS)
    give(page.marker, hand_in("North"))
    name_class(page.bar, "11A")
    enrol(page.marker, *ELEVENS)
    give(page.marker, hand_in("Alto", class_code="11A"))
    return page


def rosters():
    classes = teachers_classes()
    return {
        label: tuple(name for roster in classes.books[key].rosters[-1:] for name, _ in roster)
        for key, label in classes.labels.items()
    }


def term(marker):
    press(marker, "The term")
    return csv_rows(press(marker, "The term (CSV)").popitem()[1])[1:]


def elsewhere(monkeypatch, tmp_path):
    monkeypatch.setenv("ZECLIB_PROGRESS", str(tmp_path / "elsewhere"))
    press((page := notebook()).bar, "No, only I do")
    return page


def test_every_panel_follows_the_class_and_it_is_open_again_after_a_restart():
    bar, setting, marker = two_classes()
    assert current_class()[:2] == ("11A", ELEVENS)
    choose(bar, "class", "10B")
    assert current_class()[:2] == ("10B", TENS) and tuple(shown(marker)) == TENS
    assert "Set homework for 10B" in text(setting) and "Mark 10B" in text(marker)
    assert "Mark 10B" in text(notebook().marker)
    press(bar := notebook().bar, "Settings")
    press(bar, "Rename it", **{"class-name": "11 a"})
    assert "There is a class 11A already" in notice(bar)


def test_a_roster_given_after_setting_is_that_classs_and_no_others(monkeypatch):
    as_if_ours(monkeypatch)
    own_class("10B")
    bar, setting, marker = notebook()
    act(setting, "lesson", "90-sweets")
    press(setting, "Give it out")
    enrol(marker, *TENS)
    name_class(bar, "11A")
    assert not code_on_show(setting)
    press(setting, "Give it out")
    assert code_on_show(setting) == sweets("11A").code
    assert rosters() == {"10B": TENS, "11A": ()}
    enrol(marker, *ELEVENS)
    assert rosters() == {"10B": TENS, "11A": ELEVENS}


def test_a_roster_that_seems_to_be_another_classs_is_put_to_the_teacher():
    marker = two_classes().marker
    enrol(marker, "Uno", "Due", "Tre")
    assert "11A has none of these 3 names" in question(marker)
    press(marker, "Cancel")
    enrol(marker, *TENS[:2])
    assert "10B has 2 of these 2 names, and 11A has 0" in question(marker)
    assert rosters() == {"10B": TENS, "11A": ELEVENS}
    press(marker, "Open 10B, and use it there")
    assert rosters() == {"10B": TENS[:2], "11A": ELEVENS} and "Mark 10B" in text(marker)


@pytest.mark.parametrize(
    ("reply", "files"), [("With 10B", (2, 2)), ("With 11A", (1, 3)), ("Leave it out", (1, 2))]
)
def test_another_classs_file_goes_where_the_teacher_says(reply, files):
    marker, classes = two_classes().marker, teachers_classes()
    give(marker, hand_in("South"), hand_in("Basso", class_code="11A"))
    assert "for class 10B, and 11A is open" in question(marker)
    press(marker, reply)
    assert tuple(len(classes.books[key].standing("hand-in")) for key in classes.labels) == files
    assert classes.label == "11A"


def test_a_lessons_own_work_is_placed_by_its_names_and_a_gradebook_by_its_code():
    bar, _, marker = two_classes()
    gradebook = press(marker, "Gradebook (CSV)")
    give(marker, (STORED / "hand-in-version-4.json").read_bytes())
    assert "has the names of 10B, and 11A is open" in question(marker)
    choose(bar, "class", "10B")
    assert not question(marker)
    act(marker, "gradebook", files=gradebook)
    assert "for class 11A, and 10B is open" in question(marker)


def test_the_last_classs_notices_and_undo_are_forgotten():
    bar, _, marker = two_classes()
    press(marker, "Answers to mark (1)")
    press(marker, "1")
    act(marker, "gradebook", files={"g.csv": b"Name"})
    assert "you gave 1" in text(marker) and notice(marker)
    choose(bar, "class", "10B")
    press(marker, "Answers to mark (1)")
    assert not notice(marker) and "you gave" not in text(marker)
    with pytest.raises(AssertionError, match="No button"):
        press(marker, "Undo")
    choose(bar, "class", "11A")
    assert shown(marker)["Alto"] == [1, 2, 1]


def test_two_markbooks_loaded_in_one_go_stay_two_even_in_parts(monkeypatch, tmp_path):
    bar = two_classes().bar
    monkeypatch.setattr(markbook_files, "FILE_BYTES", 1000)
    files = press(bar, "Download the markbook")
    choose(bar, "class", "10B")
    files |= press(bar, "Download the markbook")
    assert len(files) > 3
    bar, _, marker = elsewhere(monkeypatch, tmp_path)
    act(bar, "load", files=files)
    assert rosters() == {"10B": TENS, "11A": ELEVENS} and shown(marker)["North"][0] == 1


def test_last_years_class_of_the_same_name_is_not_joined_unasked(monkeypatch, tmp_path):
    last_year = press(two_classes().bar, "Download the markbook")
    bar, _, marker = elsewhere(monkeypatch, tmp_path)
    name_class(bar, "11A")
    enrol(marker, *TENS)
    act(bar, "load", files=last_year)
    assert "Is it the same class?" in question(bar) and rosters() == {"11A": TENS}
    press(bar, "No, keep them apart")
    press(bar, "No, only I do")
    assert sorted(rosters()) == ["11A", "11A (2)"] and {*rosters().values()} == {TENS, ELEVENS}


def test_a_released_folder_opens_whole_with_the_same_marks(empty_progress):
    shutil.copytree(STORED / "markbook-folder-version-1", empty_progress / "markbooks")
    bar, setting, marker = notebook()
    assert "North" not in text(marker)
    press(bar, "No, only I do")
    assert shown(marker) == {"North": [1, 0], "South": [0, 0], "West": ["", ""]}
    assert term(marker) == TERM_OF_10B  # without the homework that was set and never given out
    assert "a draft, not given out" in text(setting)


def test_a_stored_term_has_its_dates_its_newcomer_and_its_nickname():
    bar, setting, marker = notebook()
    press(bar, "No, only I do")
    act(bar, "load", files={"10B.json": (STORED / "markbook-version-2-term.json").read_bytes()})
    assert "due on Monday 9 March" in text(setting) and "withdrawn" in text(setting)
    assert term(marker) == [["North", "missing"], ["South", "75"], ["East", "joined later"]]
    assert shown(give(marker, hand_in("Sunny", id="2", minute=5)))["South"] == [1, 2, "to mark"]


def test_a_fused_markbook_is_parted_and_does_not_fuse_its_classes_again():
    bar, _, marker = notebook()
    press(bar, "No, only I do")
    act(bar, "load", files={"both.json": FUSED})
    assert rosters() == {"10B and 11A": ELEVENS}
    before = {entry.key for entry in teachers_classes().book.entries}
    press(marker, "Undo and erase")
    press(marker, "Part them")
    assert "10B gets 3 homeworks and a roster of 3; 11A gets 1 homework" in question(marker)
    press(marker, "Yes, part them")
    bar, _, marker = notebook()
    books = teachers_classes().books.values()
    assert before <= {entry.key for book in books for entry in book.entries}
    act(bar, "load", files={"both.json": FUSED})
    press(bar, "No, part them")
    assert rosters() == {"10B": TENS, "11A": ELEVENS}
    for name, expected in (("10B", TERM_OF_10B), ("11A", TERM_OF_11A)):
        choose(bar, "class", name)
        assert term(marker) == expected


def test_the_term_is_read_from_summaries_until_anything_behind_them_changes(
    bank, monkeypatch, tmp_path
):
    from zeclib.classroom.marking import open_class

    own_class()
    marker, marked = notebook().marker, []
    codes = [Assignment.of(lesson(90), "10B", [slug]).code for slug in ("t-red", "t-steps")]
    give(marker, *(hand_in("North", code=code) for code in codes))
    mark = open_class.mark_homework
    monkeypatch.setattr(
        open_class, "mark_homework", lambda b, a, *more: marked.append(a.code) or mark(b, a, *more)
    )
    bar, _, marker = notebook()
    assert term(marker) == [["North", "100", "100"]] and len(set(marked)) == 1
    ((name, file),) = press(bar, "Download the markbook").items()
    damaged = json.loads(file)
    damaged["summaries"] = {c: s.replace(",100,", ",7,") for c, s in damaged["summaries"].items()}
    assert damaged != json.loads(file)
    for place, content, times in (("a", file, 1), ("b", json.dumps(damaged).encode(), 2)):
        marked.clear()
        bar, _, marker = elsewhere(monkeypatch, tmp_path / place)
        act(bar, "load", files={name: content})
        assert term(marker) == [["North", "100", "100"]] and len(set(marked)) == times
    enrol(marker, "North", "South")
    assert term(marker) == [["North", "100", "100"], ["South", "missing", "missing"]]
    corrected = bank.read_text("utf-8").replace('"1/n"', '"2/n"').replace('"8"', '"7"')
    bank.write_text(corrected, "utf-8")
    assert term(notebook().marker)[0] == ["North", "0", "50"]


def test_the_marks_on_show_follow_a_question_that_is_saved_in_the_form(bank):
    marker = two_classes().marker
    edit(bank, '"1/n"', '"2/n"')
    edit(bank, "Sweets", "Toffees")
    own_files.tell_readers()
    assert shown(marker)["Alto"][0] == 0 and "Sweets" not in str(marker.open_class.titles)


@pytest.mark.parametrize("doing", ["erase", "roster", "homework"])
def test_an_action_never_falls_on_the_next_class_when_another_notebook_erases_this_one(doing):
    _, setting, marker = two_classes()
    act(setting, "lesson", "90-sweets")
    act(marker, "roster", files={"list.csv": b"Name\nNorth\nSouth"})
    press(marker, "Undo and erase")
    press(marker, "Erase this class")
    press(other := notebook().marker, "Undo and erase")
    press(other, "Erase this class")
    press(other, "Yes, erase the class")
    before = list(teachers_classes().book.entries)
    if doing == "homework":
        press(setting, "Give it out")
    else:
        press(marker, "Yes, erase the class" if doing == "erase" else "Use 2 names")
    assert "Mark 10B" in text(marker)
    assert notebook().marker.open_class.book.entries == before


def test_one_file_under_another_classs_code_lets_in_no_more_and_can_be_sent_back():
    bar, _, marker = two_classes()
    give(marker, hand_in("South"))
    press(marker, "With 11A")
    give(marker, hand_in("West"))
    assert "for class 10B, and 11A is open" in question(marker)
    press(marker, "Cancel")
    press(marker, "Undo and erase")
    press(marker, "Part them")
    press(marker, "Yes, part them")
    press(marker, "Yes, join it to 10B")
    bar, _, marker = notebook()
    assert rosters() == {"10B": TENS, "11A": ELEVENS} and teachers_classes().book.codes == {"11A"}
    choose(bar, "class", "10B")
    assert shown(marker)["South"] == [1, 2, "to mark"]


def test_a_class_with_no_work_of_its_own_keeps_its_roster_when_a_stray_file_is_parted():
    own_class("11A")
    enrol(marker := notebook().marker, *ELEVENS)
    press(give(marker, hand_in("Alto")), "With 11A")
    press(marker, "Undo and erase")
    press(marker, "Part them")
    press(marker, "Yes, part them")
    assert rosters() == {"10B": (), "11A": ELEVENS}


def test_work_with_this_classs_code_and_another_classs_names_is_put_to_the_teacher():
    marker = two_classes().marker
    give(marker, *(hand_in(name, class_code="11A") for name in TENS))
    assert "has the names of 10B, and 11A is open" in question(marker)


def test_the_command_keeps_two_classes_apart_until_it_is_told_that_they_are_one(tmp_path):
    def run(names, class_code, out="out", **more):
        (file := tmp_path / "a.json").write_bytes(hand_in(names[0], class_code=class_code))
        (roster := tmp_path / "r.csv").write_text("\n".join(["Name", *names]), "utf-8")
        mark_folder(file, tmp_path / out, roster, **more)

    run(TENS, "10B")
    before = (book := tmp_path / "out" / "markbook.json").read_bytes()
    for cause, names, class_code, more in [
        ("none of the 3 names in r.csv", ELEVENS, "10B", {}),
        ("is for class 10B", TENS, "11A", {"code": sweets("11A").code}),
        ("is for class 10B", TENS, "11A", {"out": "other", "kept_in": book}),
        ("is for class 10B", ELEVENS, "11A", {"kept_in": tmp_path / "11A.json"}),
    ]:
        with pytest.raises(HomeworkError, match=cause):
            run(names, class_code, **more)
    run(ELEVENS, "11A", out="other", kept_in=tmp_path / "11A.json")
    with pytest.raises(HomeworkError, match=r"for class 11A, but gradebook\.xlsx is H90-10B"):
        run(ELEVENS, "11A", kept_in=tmp_path / "11A.json")
    assert book.read_bytes() == before
    run(ELEVENS, "11A", same_class=True)
    assert read_markbook(book.read_bytes()).codes == {"10B", "11A"}
