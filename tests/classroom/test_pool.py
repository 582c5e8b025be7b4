import re
import shutil
from math import sqrt
from pathlib import Path
from random import Random

import pytest
from support.panels import (
    act,
    buttons,
    dom,
    fields,
    notice,
    press,
    question,
    restart,
    text,
    type_in,
    words,
)
from support.samples import STORED
from support.teacher import enrol, name_class, notebook, on_disk, own_class

from zeclib import ZECCHINETTA, ZIGANETTE, Deck, RuleError, Table
from zeclib.classroom import Pool
from zeclib.classroom.current_class import CurrentClass, announce_class
from zeclib.classroom.marking.teachers_classes import teachers_classes
from zeclib.classroom.tallies import read_tallies
from zeclib.game.codes import Result, write_code
from zeclib.keeping.learners import computer

RESULT = Result(42, 110, "Z7KQ1")
CODE = write_code(RESULT)
SAMPLES = Path(__file__).with_name("samples")
LISTED = ["Learner 07", "Learner 04", "van North", "South"]


def code_of(table):
    return next(dom(table).iter("code")).text


def counts(typed, hands=110):
    """What counts unasked in the class of LISTED, and why any other line is held back."""
    read = read_tallies(typed, hands=hands, learners=LISTED)
    doubts = [(each.line.number, each.doubt) for each in read.entries if not each.counts]
    doubts += [(each.number, each.fault) for each in read.others if each.fault]
    return [each[:2] for each in read.results], [f"Line {n}: {doubt}" for n, doubt in doubts]


def pooled(typed, learners=(), name="10B"):
    announce_class(computer(), CurrentClass(name, tuple(learners)))
    press(pool := Pool(), "Pool these results", results=typed)
    return pool


def totals(pool):
    return pool.wins, pool.hands


def group_buttons(pool):
    labels = (each.get("aria-label", "") for each in buttons(pool))
    return [label.partition(": ")[2] for label in labels if "as wins" in label]


def test_codes_of_the_first_format_still_read():
    sample = STORED / "tally-codes-version-1.txt"
    assert counts(sample.read_text(encoding="ascii")) == ([(4, 10), (421, 1000), (0, 1)], [])


@pytest.mark.parametrize("rules", [ZECCHINETTA, ZIGANETTE])
def test_a_tables_code_counts_one_opening_bet_a_hand(rules):
    table = Table(rules, strategy="every_pile", seed=1)
    press(table, "Play 100 hands")
    wins = sum(hand.cards.count(hand.cards[0]) == 1 and hand.length > 3 for hand in table.history)
    (entry,) = read_tallies(code_of(table), rules).entries
    assert entry.result[:2] == (wins, 100)
    shown = next(p for p in dom(table).iter("p") if p.find("code") is not None)
    for pasted in (words(shown), words(shown).replace(" Your first", "\nYour first")):
        assert Pool(pasted, rules=rules, keep=None).tallies == [entry.result]


def test_honest_tables_with_one_tally_have_two_codes_and_both_count():
    twins = [Table(seed=1), Table(seed=1)]
    for table in twins:
        press(table, "Play 10 hands")
    results, notes = counts("\n".join(map(code_of, twins)))
    assert len(results) == 2 and results[0] == results[1] and not notes


def test_there_is_no_code_for_house_rules_or_without_an_opening_bet():
    for table in Table(ZECCHINETTA.replace(deck=Deck(4, 3))), Table(strategy="fresh_cards"):
        press(table, "Play 10 hands")
        assert "Your code" not in text(table)


def test_a_code_with_a_wrong_lost_or_swapped_character_never_counts():
    signs = "0123456789ABCDEFGHJKMNPQRTVWXYZ-"
    slips = {CODE[:at] + sign + CODE[at + 1 :] for at in range(len(CODE)) for sign in [*signs, ""]}
    slips |= {CODE[:at] + CODE[at + 1] + CODE[at] + CODE[at + 2 :] for at in range(len(CODE) - 1)}
    for slip in slips - {CODE}:
        assert not counts(slip)[0], slip
    for slip in (CODE[:-1], CODE[:-3], CODE.replace("42", "24"), CODE.replace("K", "")):
        assert "is mistyped" in counts(slip)[1][0]


@pytest.mark.parametrize(
    "typed",
    [
        CODE.lower(),
        CODE.replace("-", " "),
        CODE.replace("-", " – "),
        CODE.replace("1", "l").replace("0", "O"),
        f"\ufeff[2026-03-02 10:42] Learner 07: {CODE}.\r\n\r\n",
        *("42 110", "42/110", "42 of 110", "42 out of 110", "42,110", "42, 110", "42;110"),
        *(
            "42\t110",
            "Learner 07\t42\t110",
            "Learner 07: 42 110",
            "Learner 04 42 110",
            "４２／１１０",
        ),
        *("South,42,110", '"North, van","42.0","110.0"', "north 42/110", "42/110 - SOUTH"),
        *("Learner 07:42/110", "Jan 5\nLearner 07  10:42 AM\n42/110", "South\n42/110"),
    ],
)
def test_a_code_or_nothing_but_a_result_and_a_listed_name_counts_unasked(typed):
    assert counts(typed)[0] == [(42, 110)]


def test_thousands_and_several_codes_to_a_line():
    assert counts("421 of 1,000\n400\t1,000") == ([(421, 1000), (400, 1000)], [])
    assert len(counts(f"{CODE} {write_code(Result(4, 10, 'Z0000'))}")[0]) == 2


@pytest.mark.parametrize(
    ("lines", "offered"),
    [
        *[(line, (7, 10)) for line in ("Persi 7/10", "Verloren 7/10", "I lost 7 out of 10")],
        *[(line, (13, 30)) for line in ("Gesamt 13/30", "Summe: 13/30", "Total,13,30")],
        *[(line, (4, 10)) for line in ("West: 4/10", "4 6", "10 4", "won 4, lost 6", "1. 4/10")],
        *[(line, (4, 10)) for line in ("West: four out of ten", "South: 4:10", "South: 4-6")],
        *[(line, (4, 10)) for line in ("12/18 South 4/10", "4/10 at 10:10", "4/10 on 12/18")],
        *[(line, (4, 10)) for line in ("Z7KQ4 4 10", "-4/10", "4 wins, 6 losses, 10 hands")],
        ("[5/10, 10:10] South: 4/10", (4, 10)),
        ("05/01/2026, 10:42 - South: 4 of 10", (4, 10)),
        ("Date\n5/10", (5, 10)),
        ("Perse\n7/10", (7, 10)),
        ("Nome,Perse,Mani\nSouth,7,10", (7, 10)),
        ("Nome Perse Mani\nSouth 7 10", (7, 10)),
        ("Name;Lost (of 10);Hands\n\nNorth;;\nSouth;7;10", (7, 10)),
        ("Name,Date,Result\nSouth,5/10,4/10", (4, 10)),
        ("Name,Date,Wins,Hands\nSouth,5/10,4,10", (4, 10)),
        ('No.,Name,Won,Share,Hands\n17,"North, L",4,40%,10', (4, 10)),
        ("4 of 100", (4, 100)),
        ("[12/18]", (12, 18)),
        ("Date,Wins,Hands\n46152,3,10\n46152,6,10\n46152,7,10\n46152,4,10", (4, 10)),
    ],
)
def test_any_other_line_waits_and_is_offered_with_the_usual_number_of_hands(lines, offered):
    *others, entry = read_tallies(f"4/10\n5/10\n{lines}", learners=LISTED).entries
    assert [each.counts for each in others] == [True, True] + [False] * len(others[2:])
    assert entry.result[:2] == offered and not entry.counts


@pytest.mark.parametrize("learners", [(), ("Learner One", "Learner Two", "Learner Three")])
def test_a_chat_with_dates_is_one_group_and_one_press(learners):
    pool = pooled((SAMPLES / "pool-chat.txt").read_text("utf-8"), learners)
    assert totals(pool) == (0, 0) and "3 lines waiting for you" in text(pool)
    assert group_buttons(pool) == ["3 lines like line 1"]
    press(pool, "Count as wins")
    assert totals(pool) == (12, 30) and "see below" not in text(pool)
    press(pool, "Leave out")
    assert totals(pool) == (0, 0)


def test_a_whole_class_s_chat_is_one_press_and_its_chatter_is_none_of_it():
    chance = Random(2)
    wins = [chance.randint(1, 8) for _ in range(30)]
    chat = [f"[5/10, 10:{n:02}] Learner {n:02}: {won}/10" for n, won in enumerate(wins)]
    chat += ["[5/10, 10:31] Teacher: thank you all", "[5/10, 10:32] Teacher: Summe 12/30"]
    press(pool := pooled("\n".join(chat)), "Count as wins")
    assert totals(pool) == (sum(wins), 300)


def test_the_usual_number_of_hands_is_the_class_s_own_and_never_a_date_s():
    read = read_tallies("".join(f"12/18 Learner{n} {won}/20\n" for n, won in enumerate((8, 9, 9))))
    (group,) = read.groups
    assert [each.result[:2] for each in group] == [(8, 20), (9, 20), (9, 20)]
    assert not group[0].doubt


def test_a_column_of_dates_is_not_taken_for_the_results_wherever_it_stands():
    press(pool := pooled("Result,Date\n4/10,5/10\n3/10,5/10"), "Count “Result” as wins")
    assert totals(pool) == (7, 20)


def test_other_words_make_another_group_and_can_be_counted_as_losses():
    pool = pooled("South 4/10\nPersi 7/10\nGesamt 13/30\nI lost 8 of 10\nI won 5 of 10", LISTED)
    assert totals(pool) == (4, 10)
    assert group_buttons(pool) == ["Line 2", "Line 4", "Line 5", "Line 3"]
    for label in ("losses: Line 2", "losses: Line 4", "wins: Line 5"):
        press(pool, f"Count as {label}")
    assert [each.wins for each in pool.tallies] == [4, 3, 2, 5] and pool.hands == 40


def test_a_sheet_s_buttons_name_its_own_headings_and_its_total_stays_apart():
    pool = pooled("Nome,Perse,Mani\nNorth,7,10\nSouth,6,10\nTotale,13,20", LISTED)
    assert totals(pool) == (0, 0)
    press(pool, "Count “Perse” as losses")
    assert totals(pool) == (7, 20)


def test_an_empty_first_heading_shifts_no_other():
    press(pool := pooled("\tWon\tHands\nNorth\t4\t10\n\t3\t10"), "Count “Won” as wins")
    assert totals(pool) == (7, 20)


def test_another_reading_can_be_chosen_for_a_whole_group():
    pool = pooled("Result,Date\n4/10,5/10\n4/10,6/10")
    (chosen,) = (o for o in dom(pool).iter("option") if "wins 4 in “Result”" in o.text)
    act(pool, "count", chosen.get("value"))
    assert totals(pool) == (8, 20) and "A line gives only one result" in text(pool)


@pytest.mark.parametrize("rows", ["4 6\n4 6\n1 9\n7 3", "Vinte;Perse\n8;12\n8;12\n2;18\n14;6"])
def test_wins_and_losses_are_not_taken_for_wins_and_hands(rows):
    entries = read_tallies(rows).entries
    assert [each.result.wins / each.result.hands for each in entries] == [0.4, 0.4, 0.1, 0.7]
    assert not any(each.counts for each in entries)


def test_a_tally_given_both_ways_counts_once():
    assert counts(f"42/110 {CODE}") == ([(42, 110)], [])
    for again in ("42/110", "Your first opening bet won 42 of 110 hands."):
        results, (note,) = counts(f"{CODE}\n{again}")
        assert results == [(42, 110)] and "may repeat a table's code" in note
    assert counts(f"North: {CODE}\nSouth: 42/110\nNorth: 40/100")[0] == [(42, 110)] * 2


def test_of_a_learners_results_the_last_counts():
    for chat in (
        "North: 4/10\nSouth: 4/10\nvan north 5/10",
        "North\n4/10\nSouth\n4/10\nNorth 10:43\n5/10",
    ):
        results, (note, *_) = counts(chat)
        assert results == [(4, 10), (5, 10)] and "same name" in note


@pytest.mark.parametrize("learners", [(), LISTED])
def test_a_correction_holds_back_the_old_result_and_never_counts_beside_it(learners):
    pool = pooled("South: 4/10\n6/10\nSouth: sorry i meant 3/10", learners)
    assert totals(pool) == (6, 10) and "A later line has the same name" in text(pool)
    act(pool, "tick", **{"count-2": "on"})
    assert totals(pool) == (9, 20)
    act(pool, "tick", **{"count-0": "on"})
    assert "line 3 may be counted twice" in question(pool) and totals(pool) == (9, 20)
    press(pool, "Yes, count each learner once")
    assert totals(pool) == (10, 20)


@pytest.mark.parametrize(
    ("reply", "counted"),
    [("Yes, count each learner once", (3, 10)), ("No, count them all", (7, 20))],
)
def test_a_correction_with_no_name_is_put_to_the_teacher(reply, counted):
    press(pool := pooled("4/10\nsorry i meant 3/10"), "Count as wins")
    press(pool, reply)
    assert totals(pool) == counted


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("10 of 4", "Put the wins first"),
        ("Name,Wins,Hands\nSouth,#DIV/0!,10", "lacks a whole number"),
        ("Name,Wins,Hands\nSouth,4.0E+00,10", "lacks a whole number"),
        ("0 0", "from 1 to 100,000 hands"),
        (write_code(Result(4, 10, "G7KQ1")), "table of Ziganette"),
        ("4 " * 3000, "longer than"),
        ("4/10\n" * 20_000, "over the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_count_says_why(typed, cause):
    results, (note,) = counts(typed)
    assert not results and cause in note


def test_a_line_with_no_result_is_shown_and_never_folded_away():
    odd = ["North: 40%", "W4 L6", "South: vier von zehn", "0.4 10", "4/10.5"]
    pool = pooled("\n".join(odd))
    assert not pool.tallies and not list(dom(pool).iter("details"))
    assert all(f"Line {n} {line}" in text(pool) for n, line in enumerate(odd, 1))


def test_a_pool_holds_300_results():
    results, notes = counts("4/10\n" * 302)
    assert len(results) == 300 and len(notes) == 2 and "at most 300" in notes[0]


def test_a_repeated_table_counts_once_at_its_latest():
    later = write_code(RESULT._replace(wins=45, hands=120))
    results, notes = counts(f"{CODE}\n4/10\n4/10\n{later}\n{CODE}")
    assert results == [(4, 10), (4, 10), (45, 120)]
    said = "The same table is on another line, with at least as many hands."
    assert notes == [f"Line {n}: {said}" for n in (1, 5)]


def test_no_text_makes_the_reader_raise():
    chance = Random(1)
    pieces = [*CODE.split("-"), *"-/, ;\t\n:.", "of", "٣", "İ", "ſ", "K", "9" * 12, "wins"]
    pieces += ["South", "wins,losses\n", '"', "\0", "ſix", "ten", "²", " of "]
    for _ in range(3000):
        results, _ = counts("".join(chance.choices(pieces, k=9)))
        assert all(0 <= wins <= hands for wins, hands in results)


def test_the_pool_adds_up_and_holds_back_the_exact_value():
    pool = Pool()
    press(pool, "Pool these results", results=f"{CODE}\n6/10\n<b>lost 4</b>")
    assert (pool.wins, pool.hands) == (48, 120)
    assert "40.0%" in text(pool) and "1 of the 2 won more" in text(pool)
    assert "Line 3 <b>lost 4</b>" in text(pool) and "8/19" not in text(pool)
    press(pool, "Show the exact value")
    assert "8/19" in text(pool)


def test_ticks_follow_their_lines_and_come_back_after_a_restart():
    typed = "4/10\nI lost 7 of 10\n5/10"
    press(pool := Pool(), "Pool these results", results=typed)
    assert "2 results counted; 1 line waiting" in text(pool)
    act(pool, "tick", **{"count-0": ""})
    press(pool, "Count as losses")
    press(pool, "Pool these results", results=f"6/10\n{typed}")
    restart()
    assert Pool().tallies == [Result(6, 10), Result(3, 10), Result(5, 10)]


def test_a_mistyped_code_comes_first_however_many_names_there_are():
    chat = "".join(f"Learner {n:02}\nroom 4 or 5\n4/10\n" for n in range(30))
    first = next(dom(Pool(f"{chat}{CODE[:-1]}")).iter("tr"))
    assert "is mistyped" in words(first)


def test_a_file_is_added_to_what_was_typed_and_only_once():
    saved = {"class.csv": "Name;Wins;Losses\r\nÉlève;3;7\r\n".encode("utf-16")}
    act(pool := Pool(), "file", files=saved, results="4/10")
    press(pool, "Count “Wins” as wins")
    for files, cause in ((saved, "already"), ({"class.xlsx": b"PK\x03\x04"}, "Save it as CSV")):
        act(pool, "file", files=files)
        assert cause in notice(pool) and pool.tallies == [Result(4, 10), Result(3, 10)]


def test_each_class_has_its_own_pool_and_the_last_one_s_notices_go():
    pool = pooled("South 4/10", ["South"])
    type_in(pool, results="South 4/10\n5/")
    act(pool, "file", files={"class.xlsx": b"PK\x03\x04"})
    assert notice(pool) and "Pool 10B" in text(pool)
    announce_class(computer(), CurrentClass("11A"))
    assert (totals(pool), notice(pool), fields(pool)["results"]) == ((0, 0), "", "")
    press(pool, "Pool these results", results="South 6/10\n2/10")
    assert totals(pool) == (2, 10)
    announce_class(computer(), CurrentClass("11A", ("South",)))  # its roster comes
    assert "8 won out of 20 hands" in text(pool)
    restart()
    announce_class(computer(), CurrentClass("10B", ("South",)))
    assert totals(pool := Pool()) == (4, 10) and fields(pool)["results"].endswith("5/")


def test_the_pool_follows_the_teacher_s_notebook_and_a_change_of_name():
    own_class("10B")
    _, _, marker = notebook()
    enrol(marker, "North", "South")
    press(pool := Pool(), "Pool these results", results="North 4/10\nPersi 7/10")
    assert totals(pool) == (4, 10)
    teachers_classes().rename("10C")
    assert "pooled for 10B" in text(pool)
    press(pool, "They belong to 10C")
    assert totals(pool) == (4, 10)
    teachers_classes().open(teachers_classes().create("11A"))
    assert totals(pool) == (0, 0) and "They belong" not in text(pool)


def test_a_pool_of_the_second_release_keeps_its_ticks_and_can_be_given_to_a_class(empty_progress):
    """Its teacher left out the first line, and counted "I lost 7 of 10" as 3 wins."""
    (empty_progress / "choices").mkdir(parents=True)
    shutil.copy(STORED / "pool-second-release.json", empty_progress / "choices" / "saved-1-a.json")
    saved = [Result(3, 10), Result(5, 10), RESULT]
    assert (pool := Pool()).tallies == saved
    announce_class(computer(), CurrentClass("10B"))
    assert not pool.tallies
    press(pool, "They belong to 10B")
    announce_class(computer(), CurrentClass("11A"))
    assert "They belong" not in text(pool)
    restart()
    announce_class(computer(), CurrentClass("10B"))
    assert Pool().tallies == saved


def test_a_simulated_class_says_so_and_leaves_the_real_one_in_its_box():
    pool = Pool("6/10", hands=100, seed=1)
    press(pool, "Simulate a class of 30")
    assert "Simulated class." in text(pool) and len(pool.tallies) == 30
    assert abs(pool.wins - 3000 * 8 / 19) < 5 * sqrt(3000 * 88 / 361)
    press(pool, "Pool these results")
    assert pool.tallies == [Result(6, 10)] and "Simulated" not in text(pool)


def test_house_rules_are_refused():
    with pytest.raises(RuleError, match=re.escape("no house rule")):
        Pool(rules=ZECCHINETTA.replace(payouts=[2]))


def test_erasing_a_class_erases_its_pool_and_no_other(empty_progress):
    own_class("10B")
    bar, _, marker = notebook()
    press(pool := Pool(), "Pool these results", results="3/10")
    name_class(bar, "11A")
    press(pool, "Pool these results", results="Alto 4/10")
    type_in(pool, results="Alto 4/10\nBasso")
    assert b"Basso" in on_disk(empty_progress)
    press(marker, "Undo and erase")
    press(marker, "Erase this class")
    press(marker, "Yes, erase the class")
    assert not re.search(b"Alto|Basso", on_disk(empty_progress))
    assert "Pool 10B" in text(pool) and totals(pool) == (3, 10)
    name_class(bar, "11A")
    assert fields(pool)["results"] == ""


@pytest.mark.parametrize(
    ("typed", "stays"),
    [
        ("3/10\nnorth: 4/10", False),
        ("3/10\tLearner North", False),
        ("Learner South 4/10", True),
    ],
)
def test_erasing_a_learner_takes_the_words_from_a_pool_that_names_them(
    empty_progress, typed, stays
):
    own_class("10B")
    enrol(marker := notebook().marker, "Learner North", "Learner South")
    press(pool := Pool(), "Pool these results", results=typed)
    before = pool.tallies
    press(marker, "Undo and erase")
    press(marker, "Erase them", learner="Learner North")
    press(marker, "Yes, erase Learner North")
    assert b"north" not in on_disk(empty_progress).lower()
    assert (fields(pool)["results"] == typed) == stays and pool.tallies == before != []


def test_a_word_that_comes_twice_is_no_name_and_any_other_is_said_to_be_taken_for_one():
    pool = pooled("North 4/10\nSouth 5/10\nPersi 7/10\nPersi 6/10")
    assert group_buttons(pool) == ["2 lines like line 1", "2 lines like line 3"]
    assert text(pool).count("The words are taken for names") == 1
