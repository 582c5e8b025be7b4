"""The markbook and the teacher's panel, across weeks, restarts and computers."""

import json
import random
import zipfile
from dataclasses import replace
from io import BytesIO

import pytest
from support.changed_bank import simple
from support.homework import (
    CODE,
    as_if_ours,
    booked,
    csv_rows,
    edit,
    hand_in,
    marks,
    results_of,
    sweets,
    working_folder,
)
from support.panels import act, buttons, dom, notice, press, question, restart, text
from support.samples import STORED
from support.teacher import choose, give, own_class, shown, type_marks

from zeclib import Laboratory, exercise
from zeclib.classroom import Homework, Marker, SetHomework
from zeclib.classroom.homework.assignments import Assignment, HomeworkError
from zeclib.classroom.homework.hand_ins import read_hand_in, write_hand_in
from zeclib.classroom.homework.lesson_work import work_named
from zeclib.classroom.marking import markbook_files
from zeclib.classroom.marking.gradebook import as_csv
from zeclib.classroom.marking.intake import Received
from zeclib.classroom.marking.markbook import TOTAL, Entry, Markbook
from zeclib.classroom.marking.markbook_files import read_markbook, write_markbook
from zeclib.classroom.marking.outputs import OUTPUTS
from zeclib.lessons.progress_panel import progress_report
from zeclib.questions import lesson

TOO_BIG = {"panel": "Marker0", "action": "hand_ins", "value": "", "fields": {}, "too_big": 1}
CLASS = b"Name\nNorth\nSouth\nWest"
RIGHT = [1, 2, "to mark"]


@pytest.fixture(autouse=True)
def bank(tmp_path, monkeypatch):
    return working_folder(tmp_path, monkeypatch)


def opened(*files, roster=None):
    """The notebook is run again, in a new kernel."""
    restart()
    own_class()
    panel = Marker()
    if roster:
        act(panel, "roster", files={"10B.csv": roster})
        act(panel, "roster_use")
    return give(panel, *files) if files else panel


def second_week():
    return Assignment.of(lesson(90), "10B", ["t-red", "t-why"]).code


def test_two_weeks_in_one_batch_keep_their_decisions_over_a_restart():
    panel = opened(hand_in("North"), hand_in("South"), hand_in("North", code=second_week()))
    type_marks(panel, "North", Q3="1", comment="Good")
    (first,) = press(panel, "Gradebook (CSV)")
    act(panel, "homework", second_week())
    type_marks(panel, "North", Q2="0")
    assert list(press(panel, "Gradebook (CSV)")) != [first]
    assert shown(panel := opened()) == {"North": [1, 0]}
    act(panel, "homework", CODE)
    assert shown(panel) == {"North": [1, 2, 1], "South": RIGHT}
    assert b"Good" in press(panel, "Slips to print").popitem()[1]


@pytest.mark.parametrize("typed", ["0", "absent"])
@pytest.mark.parametrize("box", ["mark-Q1", "mark-Total"])
def test_a_late_file_is_not_hidden_and_hides_nobody(typed, box):
    panel = opened(hand_in("North"), roster=CLASS)
    press(panel, "West")
    press(panel, "Save", **{box: typed})
    assert panel.open_class.results.rows[2].status == "marked by you"
    panel = opened(hand_in("West", minute=20_000))
    assert (shown(panel)["West"], panel.open_class.results.rows[2].total) == (RIGHT, 3)
    assert f"your {typed} was given before this file came" in text(panel)
    assert "16 Mar 2026" in text(panel)
    assert b"North" in press(panel, "Slips to print").popitem()[1]


def test_a_changed_answer_loses_its_mark_and_the_teacher_chooses_which_counts():
    panel = opened(hand_in("North", red="1/2"))
    type_marks(panel, "North", Q3="1")
    give(panel, hand_in("North", why="Quite other words.", minute=30_000))
    assert shown(panel) == {"North": RIGHT}
    for said in ("on 2 Mar 2026", "and 23 Mar 2026", "Q1 (0, now 1)", "given to other answers"):
        assert said in text(panel)
    press(panel, "North")
    choose(panel, "until", "those of 2 Mar")
    assert shown(opened()) == {"North": [0, 2, 1]}


def test_a_file_given_to_the_wrong_learner_can_be_taken_back():
    panel = opened(hand_in("North"), hand_in("Suth", red="1/2", minute=5), roster=CLASS)
    type_marks(panel, "North", Q3="1")
    type_marks(panel, "Suth", Q2="1")
    before = shown(panel)
    press(panel, "Suth")
    choose(panel, "owner", "North")
    assert "North has handed in" in question(panel) and shown(panel) == before
    press(panel, "Yes, both are theirs")
    assert "Suth" not in shown(panel)
    press(panel := opened(), "Undo and erase")
    press(panel, "Undo: A file is North's")
    assert shown(panel) == before
    press(panel, "This homework")
    press(panel, "Suth")
    choose(panel, "owner", "Nobody's")
    assert "Suth" not in shown(panel) and "You set it aside" in text(panel)
    choose(panel, "owner", "South")
    assert shown(panel)["South"] == before["Suth"]


def test_questions_added_after_setting_never_count(bank, monkeypatch):
    as_if_ours(monkeypatch)
    own_class()
    panel = SetHomework()
    act(panel, "lesson", "90-sweets")
    press(panel, "Give it out")
    edit(bank, "[[question]]", "".join(simple(f"more-{n}") for n in range(40)) + "[[question]]")
    # Release 0.1.0 gave the whole lesson to a learner whose copy had outgrown the code.
    whole = replace(read_hand_in(hand_in("North")), assignment=work_named(CODE))
    tried = [replace(t, answers={}) if t.slug.startswith("more") else t for t in whole.tasks]
    assert len(tried) == 43
    (book := Markbook()).receive([Received("n", replace(whole, tasks=tuple(tried)))])
    assert marks(results := results_of(book)) == {"North": RIGHT}  # with no record of the setting
    assert "no longer says which questions" in results.to_check[0]
    panel = opened(write_hand_in(whole))
    assert (shown(panel), panel.open_class.results.to_check) == ({"North": RIGHT}, [])
    press(panel, "Questions that count")
    act(panel, "questions", **{"counts-t-why": ""})
    assert opened().open_class.results.rows[0].percent == 100


def test_answers_are_marked_in_piles_with_no_name_on_show():
    files = hand_in("North"), hand_in("South", why="in my  OWN words."), hand_in("West", why="No.")
    panel = opened(*files, hand_in("East", red="a half-ish", why=""))
    assert {row.out_of for row in panel.open_class.results.rows} == {4}
    press(panel, "Answers to mark (4)")
    assert "a half-ish" in text(panel) and "A secret solution" in text(panel)
    press(panel, "1")
    for _ in range(2):
        page = text(panel).partition("Undo and erase")[2]
        assert "A secret model answer" in page and not any(name in page for name in shown(panel))
        key = next(b for b in buttons(panel) if b.text == str(int("from 2 learners" in page)))
        press(panel, key)
    act(
        panel,
        "give",
        key.get("data-value"),
        inner=list(dom(panel).iterfind(".//*[@data-panel]"))[-1],
    )
    assert "had a mark already" in notice(panel)
    assert shown(panel) == {
        **{"East": [1, 2, 0], "North": [1, 2, 1], "South": [1, 2, 1], "West": [1, 2, 0]}
    }
    press(panel, "Undo")
    assert "A secret model answer" in text(panel) and "No answer in this" not in text(panel)


def test_a_markbook_moves_to_another_computer_and_merges(monkeypatch, tmp_path):
    panel = opened(hand_in("North"), roster=CLASS)
    early = press(panel, "Download the markbook")
    type_marks(panel, "North", Q3="1")
    monkeypatch.setattr(markbook_files, "FILE_BYTES", 1000)
    parts = press(panel, "Download the markbook")
    assert len(parts) > 1
    monkeypatch.setenv("ZECLIB_PROGRESS", str(tmp_path / "at home"))
    panel = opened(hand_in("South"))
    act(panel, "load", files=parts)
    press(panel, "Yes, join it to 10B")
    press(panel, "No, only I do")
    act(panel, "load", files=early)
    assert "nothing new" in text(panel)
    assert shown(opened()) == {"North": [1, 2, 1], "South": RIGHT, "West": ["", "", ""]}


def test_a_stored_markbook_gives_its_marks():
    stored = (STORED / "markbook-version-1.json").read_bytes()
    book = read_markbook(stored)
    written, kept = (json.loads(each)["entries"] for each in (write_markbook(book.entries), stored))
    assert sorted(map(str, written)) == sorted(map(str, kept))
    with pytest.raises(HomeworkError, match="damaged"):  # or its entries would change their order
        read_markbook(stored.replace(b"+00:00", b"+02:00", 1))
    assert marks(results := results_of(book)) == {"North": [0, 2, 1], "South": [1, 2, "excused"]}
    assert (results.rows[0].comment, results.unused) == ("Très bien", [])


def test_no_damage_to_a_markbook_gets_past_the_reader():
    lines, chance = json.loads((STORED / "markbook-version-1.json").read_bytes()), random.Random(1)
    for _ in range(150):
        entries = [dict(each) for each in lines["entries"]]
        entry = chance.choice(entries)
        entry[chance.choice([*entry])] = chance.choice([None, 7, "", "x", [], [[]], {"a": 1}, True])
        try:
            book = read_markbook(json.dumps(lines | {"entries": entries}).encode())
        except HomeworkError as error:
            assert "damaged" in str(error)
        else:
            assert as_csv(results_of(book))


def test_erasing_leaves_nothing_on_the_disk_or_in_another_notebook(empty_progress):
    def on_disk():
        return b"".join(path.read_bytes() for path in empty_progress.rglob("*") if path.is_file())

    panel = opened(hand_in("North"), hand_in("Suth", why="Mine alone."), roster=CLASS)
    act(panel, "hand_ins", files={"south essay.pdf": b"%PDF"})
    press(panel, "Suth")
    choose(panel, "owner", "South")
    press(panel, "Save", comment="Private")
    other = Marker()
    press(panel, "Undo and erase")
    press(panel, "Erase them", learner="South")
    assert b"Mine alone" in on_disk()
    press(panel, "Yes, erase South")
    give(other, hand_in("West"))
    for trace in (b"outh", b"Suth", b"Mine alone", b"Private"):
        assert trace not in on_disk()
    assert shown(opened()) == shown(other) == {"North": RIGHT, "West": RIGHT}
    press(panel, "Erase this class")
    press(panel, "Yes, erase the class")
    assert not list((empty_progress / "markbooks").iterdir()) and "North" not in text(panel)


def test_each_class_has_its_own_markbook_and_a_refusal_loses_nothing():
    panel = opened(hand_in("North"))
    before = text(panel := opened())
    for refused, cause in (
        (lambda p: act(p, "gradebook", files={"g.csv": b"Name"}), "not a gradebook"),
        (lambda p: act(p, "load", files={"m": hand_in("A")}), "not a markbook"),
        (lambda p: p._handle_custom_msg(TOO_BIG, []), "several goes"),
    ):
        refused(panel := opened())
        assert cause in notice(panel)
        assert text(panel).replace(f"{notice(panel)} ", "") == before
    give(panel, hand_in("East", class_code="11A"))
    press(panel, "In a new class, 11A")
    assert list(shown(panel)) == ["East"]
    press(give(panel, hand_in("South")), "With 10B")
    assert list(shown(panel)) == ["North", "South"]
    choose(panel := opened(), "class", "11A")
    assert panel.open_class.code == sweets("11A").code


def test_a_mark_follows_a_learner_whose_name_a_new_roster_spells_otherwise():
    panel = opened(hand_in("North"), roster=b"Name,ID\nNorth,1001\nSouth,1002")
    type_marks(panel, "South", Q1="1")
    panel = opened(roster=b"Name,ID\nNord,1001\nSud,1002")
    press(panel, "Use it for 10B")
    assert shown(panel) == {"Nord": RIGHT, "Sud": [1, "", ""]}


@pytest.mark.slow
def test_the_same_files_and_decisions_give_the_same_marks_in_any_order():
    people, codes = ["North", "north", "South", "Suth", "West"], [CODE, second_week()]
    outcomes = set()
    for seed in range(6):
        chance = random.Random(seed)
        files = [
            hand_in(
                chance.choice(people),
                id=chance.choice("ab"),
                code=chance.choice(codes),
                minute=chance.randrange(3),
                red=chance.choice(["1/{n}", "1/2", "?", ""]),
                why=chance.choice(["Because.", "So.", ""]),
            )
            for _ in range(10)
        ]
        received = [Received(f"{n}.json", read_hand_in(file)) for n, file in enumerate(files)]
        first = booked(roster=["North", "South", "West"])
        for each in received:  # decisions are made along the way, on whatever is there
            first.receive([each])
            row = chance.choice(results_of(first, each.hand_in.assignment.code).rows)
            owner = Entry(
                "owner", chance.choice(["", *people]), row.homework, work=[*row.tags, ""][0]
            )
            choices = [
                row.decision("mark", chance.choice([0, 1, "excused", ""]), question)
                for question in ("t-red", "t-why", TOTAL)
            ]
            choices += [row.decision("comment", "Hm"), row.decision("until", row.time), owner]
            first.add(
                chance.choice([*choices, Entry("undo", chance.choice(first.entries).stamp.id)])
            )

        def outcome(book):
            rows = (row for code in codes for row in results_of(book, code).rows)
            return frozenset(
                (r.homework, r.learner.name, *map(r.mark, r.columns), r.total, r.comment)
                for r in rows
            )

        decisions = [e for e in first.entries if e.kind not in ("hand-in", "marked", "set")]
        for _ in range(3):
            book, steps = (
                Markbook(),
                chance.sample([*received, *decisions] * 2, 2 * (10 + len(decisions))),
            )
            for step in steps:
                book.merge([step]) if isinstance(step, Entry) else book.receive([step])
                if book.homeworks and chance.random() < 0.1:
                    results_of(book)
                    book = read_markbook(write_markbook(book.entries))
            assert outcome(book) == outcome(first), seed
        outcomes.add(outcome(first))
    assert len(outcomes) == 6


def test_the_term_shows_who_is_behind_and_what_persists(bank):
    edit(bank, 'title = "One red"', 'title = "One red"\nskill = "fair-games"')
    slip = {"red": "1/({n}-1)", "why": ""}
    files = [hand_in("North", code=code, **slip) for code in (CODE, second_week())]
    panel = opened(
        *files, hand_in("South", **slip), hand_in("South", code=second_week()), roster=CLASS
    )
    press(panel, "The term")
    for said in (
        "North earned 33% of the recent marks. West missed 2 of the last 2 homeworks.",
        "Leaving one out: 1 learner, more than once each (North)",
        "North 50% 0% South 50% 1 to mark West missing missing",
        "The class 25% North 0% South 50%",
    ):
        assert said in text(panel)
    assert csv_rows(press(panel, "The term (CSV)")["10B-term.csv"])[1] == ["North", "50", "0"]
    (starter,) = press(panel, "Next week's starter").values()
    assert len(zipfile.ZipFile(BytesIO(starter)).namelist()) == 3


@pytest.mark.slow
def test_a_lessons_own_work_reaches_the_teacher_with_its_game():
    report = progress_report(8)
    assert not press(report, "Hand in this lesson") and "Add your name" in notice(report)
    press(report, "Add my name", name="North")
    assert not press(report, "Hand in this lesson") and "nothing to hand in" in notice(report)
    act(Laboratory(keep="my-game"), "change", ranks=8, copies=3)
    press(exercise("my-fair-game-report"), "Save", rules="Triplets has eight ranks.")
    file = press(report, "Hand in this lesson")["L8-lesson-north.json"]
    act(homework := Homework(), "load", files={"mine.json": file})
    assert "lesson's work" in notice(homework)
    for each in (file, (STORED / "hand-in-version-4.json").read_bytes()):
        press(panel := opened(each), "Answers to mark (1)")
        assert "8 ranks with 3 copies" in text(panel) and "Triplets has eight" in text(panel)
        press(panel, "3")
        assert panel.open_class.results.rows[0].total == 3
        assert all(make(panel.open_class.results) for make in OUTPUTS.values())
        panel.open_class.erase()


@pytest.mark.slow
def test_one_click_marks_the_simulated_class_and_saves_none_of_it():
    panel = opened(hand_in("North"))
    press(panel, "Try a simulated class")
    assert "This class is simulated" in text(panel)
    assert "24 marked, 7 missing, 4 files not used" in text(panel)
    assert "Commonest misconceptions Forgetting that the pack shrinks" in text(panel)
    assert "Learner 07: Handed in 2 times" in text(panel)
    downloads = [each for each in buttons(panel) if each.get("data-action") == "download"]
    assert len(downloads) == len(OUTPUTS)
    files = {name for each in downloads for name in press(panel, each)}
    assert files == {f"L2-SIMULATED-22E8-{name}" for name in OUTPUTS}
    press(panel, "The term")
    assert "Learner 30 missed the homework" in text(panel)  # one file is for the next
    assert "By skill" in text(panel) and press(panel, "Next week's starter")
    assert len(opened().open_class.classes.books) == 1
    press(panel, "Leave the simulated class")
    assert shown(panel) == {"North": RIGHT}


def test_only_on_binder_is_the_teacher_told_of_binder(monkeypatch):
    assert "Binder" not in text(opened())
    monkeypatch.setenv("BINDER_REPO_URL", "https://example.org/course")
    assert "someone else's server" in text(Marker())
