"""Order comes from what each record's author had seen, on computers whose clocks disagree."""

import json
import re
from datetime import UTC, datetime, timedelta
from itertools import count, permutations
from pathlib import Path
from random import Random
from unittest.mock import Mock

import pytest
from support.homework import booked, hand_in, marks, results_of, sweets, working_folder
from support.panels import act, fields, press, question, restart, start_again, text, type_in

from zeclib import Table, exercise
from zeclib.classroom import Homework
from zeclib.classroom.homework.hand_ins import read_hand_in, write_hand_in
from zeclib.classroom.homework.lesson_hand_in import lesson_hand_in
from zeclib.classroom.marking.hand_in_order import versions
from zeclib.classroom.marking.intake import Received
from zeclib.classroom.marking.markbook import Entry, Markbook, Member
from zeclib.classroom.marking.markbook_files import read_markbook, write_markbook
from zeclib.classroom.marking.markbooks import SavedMarkbooks
from zeclib.classroom.marking.register import Register, tag
from zeclib.classroom.marking.scores import _latest
from zeclib.keeping.learners import computer, current_progress
from zeclib.keeping.progress import NAME, Progress
from zeclib.keeping.progress_files import read_records
from zeclib.keeping.records import QuestionRecord, Records
from zeclib.practice import skill_map
from zeclib.questions import lesson
from zeclib.questions.work import standing_answers

MONDAY = datetime(2026, 3, 2, 9, tzinfo=UTC)
WEDNESDAY = MONDAY + timedelta(2)
FUTURE, PAST = MONDAY.replace(year=2090), MONDAY.replace(year=2020)
RIGHT, WRONG = "7/15", "1/2"


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr("zeclib.keeping.order.clock", clock := Mock(return_value=MONDAY))
    return clock


@pytest.fixture
def go_to(tmp_path, monkeypatch, clock):
    """Sit at a computer whose clock shows that time, and load some files."""

    def go(name, time, *files):
        monkeypatch.setenv("ZECLIB_PROGRESS", str(tmp_path / name))
        clock.return_value = time
        restart()
        for file in files:
            current_progress().merge(read_records(file))

    return go


def download():
    (file,) = current_progress().download()
    return file


def socks(answer=None):
    box = exercise("two-socks")
    if answer:
        press(box, "Check", answer=answer)
    return box


class Computer:
    """Three sorts of record, beside a plain account of who had seen what."""

    def __init__(self, folder, clock):
        self.folder, self.clock, self.knows = folder, clock, set()
        self.progress, self.book = Progress(folder), Markbook()

    def restart(self):
        self.progress, self.book = Progress(self.folder), Markbook(self.book.entries)

    def write(self, typed, seen_by):
        seen_by[typed] = frozenset(self.knows)
        self.knows.add(typed)
        self.progress.keep("box", typed)
        self.progress.add([self.progress.new_entry("q", "answer", answer=typed)])
        self.book.add(Entry("comment", typed))

    def files(self):
        return self.progress.download(), write_markbook(self.book.entries), set(self.knows)

    def load(self, progress, markbook, knows):
        for file in progress:
            self.progress.merge(read_records(file))
        self.book.merge(read_markbook(markbook).entries)
        self.knows |= knows

    def reachable(self):
        """For each sort of record, what shows and then what is offered."""
        records, book = self.progress.records, self.book
        return (
            [records.value("box"), *records.rivals("box")],
            [each.answer for each in standing_answers(self.progress, self.progress.about("q"))],
            [each.value for each in book.history.unreplaced(book.entries)],
        )


@pytest.mark.parametrize("seed", range(12))
def test_nothing_typed_is_out_of_reach_and_an_edit_beats_all_that_its_author_saw(
    seed, tmp_path, clock, monkeypatch
):
    monkeypatch.setattr("os.fsync", lambda _: None)
    chance, seen_by, files, numbers = Random(seed), {}, [], count()
    times = [MONDAY, MONDAY, FUTURE, PAST]  # two that agree to the microsecond, and never move
    computers = [Computer(tmp_path / str(n), time) for n, time in enumerate(times)]
    for _ in range(50):
        here, step = chance.choice(computers), chance.random()
        if chance.random() < 0.15:
            here.clock = chance.choice(times) + timedelta(hours=chance.randint(-99, 99))
        clock.return_value = here.clock
        if step < 0.4 or not here.knows:
            here.write(typed := f"text {next(numbers)}", seen_by)
            assert here.reachable() == ([typed],) * 3
        elif step < 0.6:
            files.append(here.files())
        elif step < 0.9 and files:
            here.load(*chance.choice(files))  # however old
        else:
            here.restart()
        replaced = {earlier for typed in here.knows for earlier in seen_by[typed]}
        assert [set(each) for each in here.reachable()] == [here.knows - replaced] * 3
        order = [entry.value for entry in here.book.entries]
        assert all(seen_by[typed] <= {*order[:at]} for at, typed in enumerate(order))
    files += [each.files() for each in computers]
    for here in computers:
        for each in chance.sample(files, len(files)):
            here.load(*each)
        here.restart()
    assert all(each.reachable() == computers[0].reachable() for each in computers)


@pytest.mark.parametrize("seed", range(40))
def test_a_history_that_is_extended_is_the_one_that_would_be_worked_out_afresh(seed):
    chance, records, numbers = Random(seed), Records(), dict.fromkeys("abc", 0)
    for _ in range(25):
        numbers[writer := chance.choice("abc")] += chance.choice([1, 1, 1, 1, 2, 0])
        any_at_all = [f"{chance.choice('abc')}/{chance.randrange(9)}"]
        after = any_at_all if chance.random() < 0.1 else records.history("q").ends
        time, id = f"{chance.random():.6f}", f"{writer}/{numbers[writer]}"
        records.add(QuestionRecord(time, "q", "hint", id=id, after=tuple(after)))
        kept, afresh = records.history("q"), Records(records)
        assert (records.entries, kept.ends) == (afresh.entries, afresh.history("q").ends)
        assert kept.seen_by([id]) == afresh.history("q").seen_by([id])


def test_a_save_does_not_work_out_its_questions_history_again():
    progress = current_progress()
    progress.add([progress.new_entry("q", "hint")])
    history = progress.records.history("q")
    progress.add([progress.new_entry("q", "solution")])
    assert progress.records.history("q") is history


def test_one_record_from_the_future_does_not_put_monday_after_wednesday(go_to):
    go_to("wrong clock", FUTURE)
    current_progress().keep(NAME, "North")
    socks("1/3")
    start = download()
    go_to("school", MONDAY, start)
    socks(WRONG)
    mondays = lesson_hand_in(lesson(2), current_progress())
    monday = download()
    go_to("home", WEDNESDAY, start)
    socks("2/3")
    go_to("home", WEDNESDAY, monday)
    assert fields(socks())["answer"] == "2/3"
    assert f"You have another answer to this: {WRONG}" in text(socks())
    wednesdays = lesson_hand_in(lesson(2), current_progress())
    work = [Received("", read_hand_in(write_hand_in(each))) for each in (wednesdays, mondays)]
    assert _latest(work, "two-socks")[1].answers["answer"].text == "2/3"
    assert [each.files for each in versions(work)] == [work[1:], work[:1]]


@pytest.mark.parametrize(
    ("button", "left"), [("Use that answer", WRONG), ("Keep my present answer", RIGHT)]
)
def test_a_loaded_right_answer_is_not_hidden_by_a_later_wrong_try(go_to, button, left):
    go_to("school", MONDAY)
    socks(RIGHT)
    school = download()
    go_to("home", WEDNESDAY)
    socks(WRONG)
    go_to("home", WEDNESDAY, school)
    assert fields(box := socks())["answer"] == RIGHT and "Not yet" not in text(box)
    press(box, button)
    assert fields(box)["answer"] == left and "another answer" not in text(box)


def handed_in_at(go_to, place, time, answer, *files):
    go_to(place, time, *files)
    current_progress().keep(NAME, "North")
    socks(answer)
    file = write_hand_in(lesson_hand_in(lesson(2), current_progress()))
    return Received(place, read_hand_in(file))


@pytest.mark.parametrize("rosters", [[], [[Member("North", {})]]])
def test_loading_older_work_does_not_make_a_second_start(go_to, rosters):
    def found(*work, owners=None):
        learners = Register(work, rosters, owners or {}).learners.values()
        return [(each.name, len(each.work), each.notes) for each in learners if each.work]

    school = handed_in_at(go_to, "school", MONDAY, WRONG)
    older = download()
    home = handed_in_at(go_to, "home", WEDNESDAY, "2/3")
    assert found(school, home)[0][2]  # nothing shows yet that they are one learner's
    both = handed_in_at(go_to, "home", WEDNESDAY, RIGHT, older)
    assert found(home, both) == [("North", 2, [])]
    for work in permutations((school, home, both)):
        assert found(*work) == [("North", 3, [])]
    first, second = tag(home.hand_in), tag(both.hand_in)
    assert found(home, both, owners={first: "South"}) == [("South", 2, [])]
    assert found(home, both, owners={first: "South", second: "South"}) == [("South", 2, [])]
    assert len(found(home, both, owners={first: "South", second: "West"})) == 2


def test_a_hand_in_with_no_ids_is_joined_to_a_later_one_by_an_answer_that_both_have(go_to):
    def without_ids(file):
        return re.sub(rb', "(id": "\w+/\d+"|after": \[.*?\])', b"", file)

    handed_in_at(go_to, "school", MONDAY, WRONG)
    older = download()
    home = write_hand_in(handed_in_at(go_to, "home", WEDNESDAY, RIGHT).hand_in)
    both = handed_in_at(go_to, "upgraded", WEDNESDAY, None, without_ids(download()), older)
    released = Received("home", read_hand_in(without_ids(home)))
    assert released.hand_in.id != both.hand_in.id
    assert list(Register([released, both], [], {}).learners) == ["North"]


def test_a_right_answer_that_was_typed_over_is_offered_back():
    socks(RIGHT)
    assert f"You had this right before: {RIGHT}" in text(box := socks(WRONG))
    press(box, "Use that answer")
    assert fields(box)["answer"] == RIGHT and "right before" not in text(box)


@pytest.mark.parametrize("is_sent", [False, True])
def test_unsent_text_from_two_computers_is_all_kept_until_it_is_forgotten(go_to, is_sent):
    go_to("school", WEDNESDAY)
    type_in(socks(), answer="half of it")
    school = download()
    go_to("home", MONDAY)
    type_in(box := socks(), answer="2/3")
    if is_sent:
        press(box, "Check")
    go_to("home", MONDAY, school)
    in_box, offered = ("2/3", "half of it") if is_sent else ("half of it", "2/3")
    assert fields(box := socks())["answer"] == in_box
    type_in(box, answer=in_box + " 1")
    restart()
    assert f"want to keep. {offered} Forget it" in text(box := socks())
    press(box, "Forget it")
    restart()
    assert offered not in text(socks()) and fields(socks())["answer"] == in_box + " 1"


@pytest.mark.parametrize("loads_the_answer", [True, False])
def test_unsent_text_is_kept_when_its_box_was_answered_elsewhere(go_to, loads_the_answer):
    go_to("school", MONDAY)
    type_in(socks(), answer="6/10 * 5/9 +")
    school = download()
    go_to("home", WEDNESDAY)
    socks(WRONG)  # with no pause, so that it was never a draft
    go_to(*(("school", MONDAY, download()) if loads_the_answer else ("home", MONDAY, school)))
    for _ in range(2):
        assert fields(box := socks())["answer"] == WRONG
        assert "want to keep. 6/10 * 5/9 + Forget it" in text(box)
        restart()


def test_an_answer_that_is_gone_back_to_beats_one_that_was_handed_in_between():
    def handed_in():
        return Received("", lesson_hand_in(lesson(2), current_progress()))

    press(box := socks(RIGHT), "Another like this")
    press(box, "Check", answer="1/99")
    between = handed_in()
    press(box, "Back to the lesson's numbers")
    last = handed_in()
    for work in permutations((between, last)):
        assert _latest(work, "two-socks")[1].answers["answer"].text == RIGHT
        assert [each.files for each in versions(work)] == [[between], [last]]


def share_won(wins, losses):
    return wins / (wins + losses)


def share_lost(wins, losses):
    return losses / (wins + losses)


def test_a_mark_for_code_that_is_not_in_the_cell_shows_that_code():
    exercise("relative-frequency-function", share_won)
    press(box := exercise("relative-frequency-function", share_lost), "Use that answer")
    assert "Right." in text(box) and "Copy it back to carry on. def share_won" in text(box)


def test_starting_again_holds_at_a_computer_whose_clock_is_behind(go_to):
    go_to("school", FUTURE)
    socks(RIGHT)
    Table(keep="mine").game.play(3, "first_card")
    go_to("school", PAST)
    start_again(socks())
    start_again(Table(keep="mine"))
    go_to("school", MONDAY)
    assert fields(socks())["answer"] == "" and Table(keep="mine").hands_played == 0


def homework(answer=None):
    panel = Homework()
    if "code" in fields(panel):
        act(panel, "start", name="North", code=sweets().code)
        if question(panel):  # whether the work here is theirs
            act(panel, "reply", 0)
    if answer:
        type_in(panel, **{"t-red.answer": answer})
    return panel


def handed_in():
    return next(iter(act(homework(), "hand_in").values()))


def test_homework_changed_where_the_clock_is_reset_is_the_one_that_is_marked(
    go_to, tmp_path, monkeypatch
):
    working_folder(tmp_path, monkeypatch)
    right = read_hand_in(hand_in("North")).tasks[0].answers["answer"].text
    go_to("school", MONDAY)
    homework("99/100")
    first, school = handed_in(), download()
    go_to("home", PAST, school)
    homework(right)
    second, home = handed_in(), download()
    go_to("school", WEDNESDAY, home)
    assert fields(homework())["t-red.answer"] == right and "another answer" not in text(homework())
    for files in (first, second), (second, first):
        assert marks(results_of(book := booked(*files)))["North"][0] == 1
    row = results_of(book).rows[0]
    book.add(row.decision("until", versions(row.learner.work)[0].name))
    assert marks(results_of(book))["North"][0] == 0


def test_homework_done_apart_keeps_both_answers(go_to, tmp_path, monkeypatch):
    working_folder(tmp_path, monkeypatch)
    homework("1/7")
    start = download()
    go_to("school", MONDAY, start)
    homework("2/7")
    school = download()
    go_to("home", WEDNESDAY, start)
    homework("3/7")
    go_to("home", WEDNESDAY, school)
    assert fields(panel := homework())["t-red.answer"] == "3/7"
    assert "another answer to this: 2/7" in text(panel) and "1/7" not in text(panel)
    press(panel, "Use that answer")
    assert b'"2/7"' in handed_in() and "another answer" not in text(panel)


def test_marks_given_apart_are_put_to_the_teacher_and_undone_one_at_a_time(
    clock, tmp_path, monkeypatch
):
    working_folder(tmp_path, monkeypatch)
    clock.return_value = FUTURE
    row = results_of(start := booked(hand_in("North"))).rows[0]
    school, home = Markbook(start.entries), Markbook(start.entries)
    for book, clock.return_value, mark in (school, MONDAY, 0), (home, WEDNESDAY, 1):
        book.add(row.decision("mark", mark, "t-why"))
    home.merge(school.entries)
    assert marks(results := results_of(home))["North"][2] == 1
    (note,) = results.to_check
    assert "This counts: North: 1 for" in note and "This does not: North: 0 for" in note
    home.undo(home.standing("mark")[-1].stamp.id)
    assert marks(results := results_of(home))["North"][2] == 0 and not results.to_check


def test_a_markbook_that_could_not_be_saved_is_saved_once_there_is_room(monkeypatch):
    markbooks = SavedMarkbooks(computer())
    with monkeypatch.context() as disk:
        disk.setattr(Path, "rename", Mock(side_effect=OSError(28, "No space left on device")))
        markbooks.books[name := markbooks.new()].add(Entry("comment", "Well done"))
        assert markbooks.troubles
    markbooks.refresh()
    (again := SavedMarkbooks(computer())).refresh()
    assert not markbooks.troubles and len(again.books[name].entries) == 1


def test_practice_ignores_a_date_in_the_future(go_to):
    go_to("school", FUTURE)
    socks(RIGHT)
    go_to("school", MONDAY)
    assert "Due today" in text(skill_map())


def old_file(*values):
    lines = [
        {"time": f"2090-01-01T00:00:00.{tick:06}+00:00", "key": "box", "value": typed}
        for tick, typed in values
    ]
    return json.dumps({"format": "zeclib-progress", "version": 2, "entries": lines}).encode()


def test_old_values_replace_each_other_in_one_folder_but_not_from_a_loaded_file(tmp_path, clock):
    (tmp_path / "saved-2-0123abcd.json").write_bytes(old_file((1, "Wed")))
    (tmp_path / "saved-1-0123abcd.json").write_bytes(old_file((2, "Wednesday")))
    records = (progress := Progress(tmp_path)).records
    assert (records.value("box"), records.rivals("box")) == ("Wednesday", [])
    progress.merge(read_records(old_file((7, "Monday"))))
    for records in progress.records, Progress(tmp_path).records:
        assert {records.value("box"), *records.rivals("box")} == {"Monday", "Wednesday"}
    progress.keep("box", "Friday")
    progress.merge(read_records(old_file((7, "Monday"), (1, "Wed"))))
    for records in progress.records, Progress(tmp_path).records:
        assert (records.value("box"), records.rivals("box")) == ("Friday", [])
