"""A homework is drafted, given out, due and withdrawn, and a teacher's word lasts as it should."""

from datetime import UTC, datetime

import pytest
from support.homework import CODE, as_if_ours, csv_rows, edit, hand_in, working_folder
from support.panels import act, dom, notice, press, question, text, words
from support.teacher import (
    choose,
    code_on_show,
    enrol,
    give,
    notebook,
    on_disk,
    own_class,
    shown,
    type_marks,
)

from zeclib.classroom.homework.assignments import Assignment
from zeclib.classroom.marking.command import mark_folder
from zeclib.keeping import order
from zeclib.questions import lesson


@pytest.fixture(autouse=True)
def bank(tmp_path, monkeypatch):
    as_if_ours(monkeypatch)
    return working_folder(tmp_path, monkeypatch)


@pytest.fixture(autouse=True)
def turn_to(monkeypatch):
    """Sets the clock to noon on that day of March 2026. It starts on Monday the 2nd."""

    def turn_to(day):
        noon = datetime(2026, 3, day, 12).astimezone(UTC)
        monkeypatch.setattr(order, "clock", lambda: noon)

    turn_to(2)
    return turn_to


@pytest.fixture
def page(bank, turn_to):
    own_class()
    page = notebook()
    enrol(page.marker, "North", "South", "West")
    act(page.setting, "lesson", "90-sweets")
    return page


def week(*slugs):
    return Assignment.of(lesson(90), "10B", [f"t-{slug}" for slug in slugs]).code


def term(marker):
    press(marker, "The term")
    rows = csv_rows(press(marker, "The term (CSV)").popitem()[1])[1:]
    return {name: cells for name, *cells in rows}


def behind(marker):
    press(marker, "The term")
    return text(marker).partition("Who is behind ")[2].partition(" Misconceptions")[0]


def row_of(marker, name):
    return next(row for row in marker.open_class.results.rows if row.learner.name == name)


def test_a_change_of_mind_leaves_one_homework_and_its_code_is_found_again(page):
    _, setting, marker = page
    press(setting, "Give it out", **{"ask-t-why": ""})
    first = code_on_show(setting)
    act(setting, "change", **{"ask-t-why": "on"})
    assert not code_on_show(setting) and list(marker.open_class.titles) == [first]
    press(setting, "Give it out")
    assert f"in place of {first}" in question(setting)
    press(setting, "Yes, withdraw that one")
    assert code_on_show(setting) == CODE and list(marker.open_class.titles) == [CODE]

    _, setting, marker = notebook()
    assert f"{CODE} given out 0 Sweets {first} withdrawn 0" in text(setting)
    give(marker, hand_in("North", code=first))
    assert "You withdrew it" in text(marker) and not marker.open_class.results.missing
    assert term(marker)["North"] == ["not due"]
    press(setting, "Find", code=first.lower())
    press(setting, "Give this one out")
    assert code_on_show(setting) == first and term(marker)["North"] == ["100", "not due"]
    press(setting, "Withdraw it")
    press(marker, "Undo and erase")
    press(marker, "Undo: Withdrawn")
    assert term(marker)["South"] == ["missing", "not due"]
    press(setting, "Find", code=Assignment.of(lesson(90), "11A").code)
    assert "for class 11A" in notice(setting)


def test_nobody_is_missing_before_it_is_due(page, turn_to):
    _, setting, marker = page
    press(setting, "Give it out", due="0026-03-09")
    assert "not a date within a year" in notice(setting) and not marker.open_class.titles
    press(setting, "Give it out", due="2026-03-09")
    assert "due on Monday 9 March" in text(setting)
    give(marker, hand_in("North", why=""), hand_in("South", why=""))
    assert "2 marked, 1 not due" in text(marker)
    turn_to(8)
    assert term(marker)["West"] == ["not due"] and behind(marker) == "Nobody."
    turn_to(9)
    assert term(marker)["West"] == ["missing"] and behind(marker) == "West missed the homework."
    act(
        setting,
        "give",
        CODE,
        inner=list(dom(setting).iterfind(".//*[@data-panel]"))[-1],
        due="2026-03-16",
    )
    assert "West not due" in text(marker)


def two_weeks(marker):
    codes = week("red"), week("steps")
    give(marker, *(hand_in(name, code=code) for name in ("North", "South") for code in codes))
    return codes


@pytest.mark.parametrize(
    ("reply", "cell"),
    [("No, they have just joined", "joined later"), ("Yes, they were here", "missing")],
)
def test_a_newcomer_has_missed_nothing_and_being_absent_is_missing_it(page, reply, cell):
    marker = page.marker
    two_weeks(marker)
    type_marks(marker, "West", **{"mark-Total": "absent"})
    enrol(marker, "East", "North", "South", "West")
    assert "did not have East" in question(marker)
    press(marker, reply)
    assert term(marker)["East"] == [cell] * 2 and sorted(term(marker)["West"]) == [
        "absent",
        "missing",
    ]
    assert "West missed 2 of the last 2" in behind(marker)
    assert ("East" in behind(marker)) == (cell == "missing")


def test_the_teacher_can_say_later_that_someone_had_not_joined(page):
    give(marker := page.marker, hand_in("North"))
    press(marker, "West")
    press(marker, "They had not joined yet")
    assert marker.open_class.results.missing == ["South"]


def test_the_command_makes_no_newcomer_miss_an_earlier_homework(tmp_path):
    def run(code, *names):
        (file := tmp_path / "a.json").write_bytes(hand_in("North", code=code))
        (roster := tmp_path / "r.csv").write_text("\n".join(["Name", *names]), "utf-8")
        return mark_folder(file, tmp_path / "out", roster).results.missing

    run(week("red"), "North", "South")
    assert run(week("steps"), "North", "South", "East") == ["South", "East"]
    assert run(week("red"), "North", "South", "East") == ["South"]


def test_a_nickname_is_said_once_for_the_term_and_is_erased_with_its_learner(page, empty_progress):
    give(marker := page.marker, hand_in("Sunny", code=week("red")))
    press(marker, "Sunny")
    choose(marker, "owner", "South")
    give(marker := notebook().marker, hand_in("sunny", id="2", code=week("steps")))
    assert shown(marker) == {"North": [""], "South": [2], "West": [""]}
    assert not marker.open_class.results.to_check
    press(marker, "Undo and erase")
    press(marker, "Erase them", learner="South")
    press(marker, "Yes, erase South")
    assert b"unny" not in on_disk(empty_progress) and b"South" not in on_disk(empty_progress)


def test_a_name_that_could_be_anothers_is_not_given_away_for_the_term(page):
    enrol(marker := page.marker, "North", "South", "West", "Sam Est", "Sam Ouest")
    for name in ("Sam", "North"):
        give(marker, hand_in(name, code=week("red")))
        press(marker, name)
        choose(marker, "owner", "Sam Est" if name == "Sam" else "West")
        press(marker, "Back to the class")
    give(marker, hand_in("Sam", code=week("steps")), hand_in("North", code=week("steps")))
    assert {name for name, got in shown(marker).items() if got == [2]} == {"Sam", "North"}


@pytest.mark.parametrize("name", ["South", "West"])  # with a file, and without
@pytest.mark.parametrize("total", [6, 3])
def test_a_total_is_put_to_the_teacher_when_other_questions_count(bank, page, name, total):
    edit(bank, 'kind = "explanation"', 'kind = "explanation"\nmarks = 3')
    edit(bank, 'name = "share",', 'name = "share", marks = 2,')
    give(marker := page.marker, hand_in("North"), hand_in("South"))
    type_marks(marker, "North", **{"mark-Total": "excused", "comment": "Get well"})
    type_marks(marker, name, **{"mark-Total": total})
    assert row_of(marker, name).percent == {6: 86, 3: 43}[total]
    press(marker, "Questions that count")
    act(marker, "questions", **{"counts-t-why": ""})
    assert (row_of(marker, "North").total, row_of(marker, "North").learner.notes) == ("excused", [])
    assert (row_of(marker, name).total, row_of(marker, name).percent) == ("to mark", "")
    assert f"your {total} was given when other questions counted" in text(marker)
    act(marker, "questions", **{"counts-t-why": "on"})
    assert row_of(marker, name).total == total
    act(marker, "questions", **{"counts-t-why": ""})
    type_marks(marker, name, **{"mark-Total": 2})
    assert row_of(marker, name).percent == 50


def test_a_total_never_passes_what_is_left_after_an_excuse(page):
    give(marker := page.marker, hand_in("North"))
    type_marks(marker, "North", **{"mark-Total": 3})
    type_marks(marker, "North", Q2="excused")
    assert term(marker)["North"] == ["to mark"]


def test_the_form_shows_the_numbers_and_the_right_answer_and_going_back_saves_it(page):
    give(marker := page.marker, hand_in("North", red="1/2"))
    press(marker, "North")
    n = row_of(marker, "North").scores["t-red"].variant.values["n"]
    (first,) = (row for row in dom(marker).iter("tr") if "One red" in words(row))
    assert f"One of {n} sweets is red" in words(first) and f"1/2 ✗ Right: 1 {n}" in words(first)
    press(marker, "Back to the class", **{"mark-Q3": "7"})
    assert "not a mark" in notice(marker)
    press(marker, "Back to the class", **{"mark-Q3": "1"})
    assert shown(marker)["North"] == [0, 2, 1] and "Download" in text(marker)
    press(marker, "Undo and erase")
    assert "North: 1 for Why" in text(marker) and "t-why" not in text(marker)


@pytest.mark.parametrize("box", ["Q3", "mark-Total"])
@pytest.mark.parametrize(("before", "after"), [(4, 1), (4, 9)])
def test_a_mark_is_put_to_the_teacher_when_its_question_is_worth_other_marks(
    bank, page, box, before, after
):
    edit(bank, 'kind = "explanation"', f'kind = "explanation"\nmarks = {before}')
    type_marks(give(marker := page.marker, hand_in("North")), "North", **{box: 4})
    was = term(marker)["North"]
    edit(bank, f"marks = {before}", f"marks = {after}")
    assert "to mark" in term(marker)["North"][0]
    assert "your 4 was given out of" in str(marker.open_class.results.to_check)
    edit(bank, f"marks = {after}", f"marks = {before}")
    assert term(marker)["North"] == was
    edit(bank, f"marks = {before}", f"marks = {after}")
    press(marker, "This homework")
    type_marks(marker, "North", **{box: 1})
    assert row_of(marker, "North").total == (4 if box == "Q3" else 1)


def test_a_newcomer_misses_no_undated_homework_that_is_marked_after_they_came(page):
    press(page.setting, "Give it out")
    enrol(marker := page.marker, "East", "North", "South", "West")
    press(marker, "No, they have just joined")
    assert term(give(marker, hand_in("North")))["East"] == ["joined later"]
    press(marker, "Undo and erase")
    press(marker, "Undo")
    enrol(marker, "East", "North", "South", "West")
    press(marker, "Yes, they were here")
    assert term(marker)["East"] == ["missing"]


def test_with_no_roster_nobody_is_missing_before_their_first_work():
    own_class()
    marker = notebook().marker
    for slug, names in (("red", "North West"), ("steps", "North West"), ("why", "North East")):
        give(marker, *(hand_in(name, code=week(slug)) for name in names.split()))
    assert term(marker)["East"][:2] == ["", ""] and term(marker)["West"][2] == "missing"
    assert behind(marker) == "Nobody."


def test_the_same_questions_again_do_not_move_last_weeks_date_unasked(page):
    press(page.setting, "Give it out", due="2026-03-02")
    give(page.marker, hand_in("North"))
    press(page.setting, "Give it out", due="2026-03-09")
    assert "has had these very questions" in question(page.setting)
    assert term(page.marker)["West"] == ["missing"]
    press(page.setting, "Yes, change its date")
    assert term(page.marker)["West"] == ["not due"]


def test_work_that_nobody_was_asked_for_can_be_left_out_of_the_term(page):
    give(marker := page.marker, hand_in("North", code=week("red")))
    give(marker, hand_in("South", code=week("steps")))
    press(marker, "Leave it out of the term")
    assert term(marker)["North"] == ["100"]
    press(marker, "This homework")
    press(marker, "Count it in the term")
    assert term(marker)["North"] == ["100", "missing"]


def test_a_homework_has_the_name_that_its_teacher_gives_it(page):
    press(page.setting, "Give it out", name="  =Week   1 ", due="2026-03-09")
    marker = give(notebook().marker, hand_in("North"))
    assert f"=Week 1, class 10B ({CODE})" in text(marker) and "Not in yet South, West" in text(
        marker
    )
    assert b"South" in press(marker, "Who is missing").popitem()[1]
    _, setting, marker = notebook()
    press(setting, "=Week 1")
    press(setting, "Change the name", name="Test")
    press(marker, "The term")
    assert "Name Test TWE8" in text(marker) and "Homework: Test (3 questions" in text(setting)
    press(marker, "Undo and erase")
    press(marker, "Undo: Call it “Test”")
    assert marker.open_class.results.title.startswith("=Week 1,")


def test_the_questions_can_be_read_before_they_are_set(page):
    assert "How many are left?" not in text(page.setting)
    act(page.setting, "words", words="on")
    assert "One of 11 sweets is red" in text(page.setting) and "How many are left?" in text(
        page.setting
    )
