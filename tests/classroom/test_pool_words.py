"""A pool saves its results anywhere, and its words only with a markbook."""

import json
import re
from functools import partial
from random import Random

import pytest
from support.panels import act, fields, notice, press, restart, start_again, text, type_in
from support.teacher import enrol, name_class, notebook, on_disk, own_class

from zeclib.classroom import Pool
from zeclib.classroom.pool_words import Pasted, has_words, without_words
from zeclib.classroom.tallies import read_tallies
from zeclib.game.codes import Result, write_code
from zeclib.keeping.learners import computer

CODE = write_code(Result(42, 110, "Z7KQ1"))
CHAT = f"North: 4/10\nSouth: I lost 7 of 10\nWest {CODE}\nEast is away"
NAMES = re.compile(b"North|South|West|East")
LINES = [
    *CHAT.splitlines(),
    *("4/10", "4 10", "900/1000", "42 of 110", "5/", "", "Lost", "North", "Name;Wins;Losses"),
    *("South;3;7", "+44 7700 900123: 3/10", "[12/18, 10:10] East: 2/10", "Gina-4-10", CODE),
    f"{CODE} {write_code(Result(4, 10, 'Z7KQ1'))} {write_code(Result(1, 9, 'Z7KQ2'))}",
]


def waiting(tallies):
    return [each.result for each in tallies.entries if not (each.counts or each.is_ticked)]


def test_without_its_words_any_pool_counts_the_same_and_waits_for_the_same():
    chance, read = Random(1), lambda text, ticks: read_tallies(text, ticks=ticks)
    with_roster = partial(read_tallies, learners=["North", "South"])
    for _ in range(300):
        typed = "\n".join(chance.choices(LINES, k=chance.randrange(9)))
        ticked = (each for each in with_roster(typed).entries if chance.random() < 0.3)
        ticks = [each.tick(chance.random() < 0.7).stored for each in ticked]
        saved = without_words(Pasted(typed, ticks), lambda t, ticks: with_roster(t, ticks=ticks))
        before, after = with_roster(typed, ticks=ticks), read(*saved)
        assert after.results == before.results, typed
        without_codes = [[r for r in waiting(each) if not r.table] for each in (before, after)]
        assert without_codes[0] == without_codes[1], typed
        assert not re.search("North|South|West|East|Gina|7700", str(saved))
        assert not has_words(saved.text)


@pytest.mark.parametrize("keep", ["pool", "pool-1"])
def test_with_no_markbook_the_results_come_back_and_no_name_is_saved(empty_progress, keep):
    press(pool := Pool(keep=keep), "Pool these results", results=CHAT)
    assert "data-unsaved" in pool._html and "words are not saved" in text(pool)
    act(pool, "tick", **{"count-0": "on"})
    type_in(pool, results=f"{CHAT}\nEast: 5/10")
    assert press(pool, "Download the text") == {"pool.txt": f"{CHAT}\nEast: 5/10".encode()}
    assert not NAMES.search(on_disk(empty_progress))
    restart()
    assert (again := Pool(keep=keep)).tallies == pool.tallies and len(pool.tallies) == 2
    assert fields(again)["results"] == f"4 of 10\n[words] 7 of 10\n{CODE}\n[words] 5 of 10"
    assert "1 line waiting" in text(again) and "data-unsaved" not in again._html


def test_where_learners_use_the_computer_no_name_is_saved(empty_progress):
    bar, _, marker = notebook()
    press(bar, "Yes, learners use it")
    name_class(bar, "10B")
    press(pool := Pool(), "Pool these results", results=CHAT)
    enrol(marker, "North", "South")  # now North's line counts
    assert not NAMES.search(on_disk(empty_progress)) and fields(pool)["results"] == CHAT
    file = press(bar, "Download the markbook")
    type_in(pool, results=f"{CHAT}\n1/10")
    press(bar, "Close my classes")
    act(bar, "load", files=file)
    assert fields(pool)["results"].endswith("\n1/10") and "South: I lost" in text(pool)
    act(notebook().bar, "load", files=file)
    assert Pool().tallies == pool.tallies and len(pool.tallies) == 2


def test_the_words_are_kept_with_a_saved_markbook_and_leave_with_it(empty_progress):
    own_class()
    enrol(notebook().marker, "North", "South")
    press(pool := Pool(), "Pool these results", results=CHAT)
    before = pool.tallies
    start_again(pool)
    type_in(pool, results="West: 1/")
    assert not NAMES.search(on_disk(empty_progress / "choices")) and "not saved" not in text(pool)
    bar = notebook().bar
    assert fields(pool := Pool())["results"] == "West: 1/"
    press(pool, "Pool these results", results="")
    act(pool, "earlier_run", pool.saving.others[0].id)
    assert fields(pool)["results"] == CHAT
    press(bar, "Settings")
    press(bar, "Yes, learners use it")
    act(bar, "load", files=press(bar, "Download 10B"))
    assert not NAMES.search(on_disk(empty_progress)) and pool.tallies == before


def test_the_words_that_a_release_saved_go_only_when_the_teacher_says(empty_progress):
    key, tick = Pool().key, "1 Result(wins=3, hands=10, table='') True South: I lost 7 of 10"
    state = {"seed": 1, "text": CHAT, "turned": [tick]}
    run = {"about": "2 results", "state": state, "moves": 0, "after": None}
    entries = [
        {"time": f"2026-03-0{day}T09:00:00+00:00", "key": key, "run": f"0000000{day}", "value": run}
        for day in (1, 2)
    ]
    draft = {"results": [CHAT, f"{CHAT}\nEast: 5/10"]}
    entries += [{"time": entries[1]["time"], "key": f"{key} drafts", "value": draft}]
    (folder := computer().teacher.folder).mkdir(exist_ok=True)
    stored = {"format": "zeclib-progress", "version": 2, "entries": entries}
    (folder / "saved-1-0123abcd.json").write_text(json.dumps(stored), encoding="utf-8")
    restart()
    press(pool := Pool(), "Show the exact value")
    assert fields(pool)["results"] == draft["results"][1]
    press(pool, "Remove the words")
    assert b"East: 5/10" in press(pool, "Download them first")["earlier-pools.txt"]
    press(pool, "Remove them")
    assert not NAMES.search(on_disk(empty_progress)) and "earlier release" not in text(pool)
    restart()
    assert (pool := Pool()).tallies == [Result(3, 10), Result(42, 110, "Z7KQ1")]
    assert len(pool.saving.others) == 1 and fields(pool)["results"].endswith("5 of 10")


def test_the_words_outlast_a_roster_that_came_while_no_pool_was_shown():
    own_class()
    press(Pool(), "Pool these results", results=CHAT)
    enrol(notebook().marker, "North", "South")
    for _ in range(2):
        notebook()
        assert fields(pool := Pool())["results"] == CHAT and len(pool.tallies) == 2


def test_the_words_follow_a_pool_into_a_class_and_through_a_new_name(empty_progress):
    bar = notebook().bar
    press(pool := Pool(), "Pool these results", results=CHAT)
    press(bar, "No, only I do")
    name_class(bar, "10B")
    press(pool, "They belong to 10B")
    press(bar, "Settings")
    press(bar, "Rename it", **{"class-name": "11B"})
    notebook()
    press(pool := Pool(), "They belong to 11B")
    assert fields(pool)["results"] == CHAT and not NAMES.search(on_disk(empty_progress / "choices"))


def test_the_next_learner_has_none_of_a_lessons_pool():
    press(pool := Pool(keep="pool-1"), "Pool these results", results=CHAT)
    type_in(pool, results=f"{CHAT}\nEast: 1")
    first = computer().current
    computer().let_someone_else_work()
    assert not NAMES.search(pool._html.encode()) and not pool.tallies
    computer().seat(first)
    assert fields(pool)["results"] == f"{CHAT}\nEast: 1"


def test_a_paste_that_is_too_long_takes_no_result_away():
    press(pool := Pool(), "Pool these results", results="3/10")
    press(pool, "Pool these results", results="3/10\n" + "North is away\n" * 4000)
    assert "50,000 characters at most" in notice(pool)
    restart()
    assert (pool := Pool()).tallies == [Result(3, 10)] and fields(pool)["results"] == "3 of 10"
