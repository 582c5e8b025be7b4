"""Writing, copying, changing and carrying questions, with no TOML."""

import codecs
import random
import tomllib
from fractions import Fraction
from itertools import combinations

import pytest
from support.authoring import SWEETS, filled, folder, own, plain, written  # noqa: F401
from support.panels import act, buttons, fields, notice, press, question, restart, text, type_in
from support.teacher import own_class

from zeclib import exercise
from zeclib.classroom import MyQuestions, Printouts, SetHomework
from zeclib.classroom.authoring import own_files
from zeclib.classroom.authoring.form import can_hold
from zeclib.classroom.homework.editions import edition
from zeclib.classroom.homework.homework_files import read_homework_file
from zeclib.course.copying import packaged
from zeclib.lessons import progress_report
from zeclib.practice.choosing import testable as in_self_tests
from zeclib.practice.curriculum import Curriculum
from zeclib.questions import Variant, bank, lessons, mark, proofread
from zeclib.questions.reader import document_in, parse_lesson
from zeclib.questions.writer import as_toml

pytestmark = pytest.mark.usefixtures("folder")

CHOICE = {
    "kind": "choice",
    "title": "After five heads",
    "ask": "A fair coin has shown five heads. What comes next?",
    "options-0-text": "Tails, probably",
    "options-0-reply": "It has no memory.",
    "options-1-text": "Heads, probably",
    "options-2-text": "Either",
    "right": "2",
}


def mine():
    return own_files.exercises() / "my-questions.toml"


def load(panel, content, name="my-questions.toml"):
    act(panel, "load", files={name: content})


def test_a_written_question_is_marked_as_counting_says():
    written()
    asked = own()["Two red sweets"]
    assert len(asked.variants) == 9
    for values in asked.variants:
        pairs = list(combinations("r" * int(values["red"]) + "g" * int(values["green"]), 2))
        chance = Fraction(pairs.count(("r", "r")), len(pairs))
        assert mark(Variant(asked, values), str(chance))["answer"].status == "right"
    slip = exercise(asked.slug).check("1/9")
    assert (slip.misconception, slip.reply) == ("Replacing", "The first has been eaten.")
    assert proofread("my-questions") == []
    assert tomllib.loads(mine().read_text(encoding="utf-8"))["format"] == 2


def test_each_kind_can_be_written_and_changed_without_changing_it():
    essay = {"kind": "explanation", "title": "Why", "ask": "Why?", "solution": "Because."}
    number = plain("Cost", kind="number", ask="Two cost \\$5. What do three?", answer="7.5")
    for typed in SWEETS, CHOICE, essay, number:
        panel = written(typed)
    before = mine().read_bytes()
    assert [each.part().kind for each in own().values()] == [
        *("probability", "choice", "explanation", "number")
    ]
    for title in own():
        press(panel, f"Change {title}")
        press(panel, "Save the question")
    assert mine().read_bytes() == before
    assert exercise(own()["After five heads"].slug).check("C").status == "right"


def test_it_is_shown_as_it_is_typed_and_can_be_tried(empty_progress):
    panel = filled()
    assert "A bag holds 3 red sweets and 6 green" in text(panel)
    assert "red = 3, green = 6 1/12" in text(panel)
    assert "no mistake in any of its 9 sets" in text(panel)
    act(panel, "check", "answer", answer="1/9")
    assert "Replacing. The first has been eaten." in text(panel)
    press(panel, "Hint")
    assert "After one, 8 are left." in text(panel)
    press(panel, "Another like this")
    assert "3 red sweets and 7 green" in text(panel)
    assert fields(panel)["title"] == SWEETS["title"]
    assert not own()
    assert not panel.progress.entries


@pytest.mark.parametrize(
    ("silly", "cause"),
    [
        ({"title": " "}, "Give it a title"),
        ({"ask": ""}, "Write the question"),
        ({"ask": "What is the chance with red sweets?"}, "Put <<red>> or <<green>> in"),
        ({"ask": SWEETS["ask"] + " It costs $5."}, "Write \\$ for a dollar"),
        ({"ask": "<<red>> <<green>> <<blue>>"}, "Add a number called blue"),
        ({"answer": ""}, "Give the right answer"),
        ({"answer": "red"}, "not a probability"),
        ({"answer": "(1/red)x"}, "To multiply, write *"),
        ({"answer": "1/0"}, "cannot be read"),
        ({"answer": "9^9^9^9"}, "cannot be read"),
        ({"answer": "__import__('os')"}, "cannot be read"),
        ({"numbers-0-values": "3-5"}, "write 3 to 5"),
        ({"numbers-0-values": "5 to 3"}, "smaller value of red first"),
        ({"numbers-0-values": "3 4 5"}, "Put commas"),
        ({"numbers-0-values": "0,3, 0,4"}, "two ways"),
        ({"numbers-0-values": "1,000"}, "two ways"),
        ({"numbers-0-values": "1 to 99999999"}, "more than 200"),
        ({"numbers-0-values": ""}, "Say what red is"),
        ({"numbers-0-name": ""}, "Give each number a name"),
        ({"numbers-0-name": "n"}, "Two numbers are called n"),
        ({"numbers-0-name": "red 2"}, "only letters"),
        (
            {"numbers-0-together": "on", "numbers-1-together": "on", "numbers-1-values": "6"},
            "has 1",
        ),
        ({"wrong-0-reply": ""}, "Write a reply"),
        ({"wrong-0-answer": SWEETS["answer"]}, "same as the right one"),
        ({"marks": "two"}, "from 1 to 20"),
        ({"kind": "choice"}, "Write option A"),
        ({"kind": "explanation"}, "model answer"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_mistake_is_named_and_nothing_is_saved_or_lost(silly, cause):
    panel = filled()
    type_in(panel, **silly)
    press(panel, "Save the question")
    assert "not saved" in notice(panel)
    assert cause in text(panel)
    assert "draft" not in text(panel)
    assert not mine().exists()
    assert fields(panel)["hints-0-text"] == SWEETS["hints-0-text"]


def test_saving_tries_every_set_of_numbers_and_bad_ones_can_be_left_out():
    typed = plain("T", kind="number", ask="Double <<n>>.", answer="2<<n>>")
    typed |= {"numbers-0-name": "n", "numbers-0-values": "1 to 40"}
    panel = filled(typed | {"wrong-0-answer": "n + 2", "wrong-0-reply": "Multiply."})
    assert "20 of its 40 sets" in text(panel)
    press(panel, "Save the question")
    assert "With n = 2" in text(panel)
    press(panel, "Leave out the numbers that go wrong")
    press(panel, "Save the question")
    assert [int(each["n"]) for each in own()["T"].variants] == [1, *range(3, 41)]
    press(panel, "Change T")
    press(panel, "Save the question", **{"numbers-0-values": "5, 6"})
    assert len(own()["T"].variants) == 2


def test_the_right_option_stays_right_when_another_is_removed():
    panel = filled(CHOICE)
    act(panel, "remove", "options 0")
    press(panel, "Yes, remove it")
    press(panel, "Save the question")
    asked = own()["After five heads"]
    assert Variant(asked).answer(asked.part()) == "B: Either"
    press(panel, "Change After five heads")
    press(panel, "Save the question", right="0")
    assert own()["After five heads"].solution == "The answer is: Heads, probably"


def test_what_is_typed_outlives_a_restart_a_change_of_kind_and_a_slip_of_the_mouse():
    panel = filled()
    type_in(panel, kind="choice")
    press(panel, "Close")
    press(panel, "Cancel")
    restart()
    panel = MyQuestions()
    type_in(panel, kind="probability")
    press(panel, "Save the question")
    assert own()["Two red sweets"].part().wrong


def test_a_copy_of_ours_asks_the_same_under_a_new_slug():
    panel = MyQuestions()
    act(panel, "source", "02-count-the-deal")
    press(panel, "Copy it", original="two-socks")
    press(panel, "Save the question")
    (copy,), ours = own().values(), bank.question("two-socks")
    assert edition(copy) == edition(ours)
    assert "\n" not in copy.ask
    assert copy.slug != ours.slug
    assert Curriculum(lessons()).homes[copy.slug] == "02-count-the-deal"
    assert copy.slug in {
        it.slug for it in in_self_tests(Curriculum(lessons()), "02-count-the-deal")
    }
    assert "My questions" not in text(progress_report())


def test_it_holds_most_of_ours_of_its_kinds_and_none_with_steps_or_a_picture():
    every = [each for lesson in lessons() for each in lesson.questions.values()]
    held = list(filter(can_hold, every))
    assert not any(each.in_steps or each.picture or each.predict for each in held)
    simple = [
        each
        for each in every
        if each.homework and not (each.in_steps or each.picture or each.retired)
        if each.part().kind in ("probability", "number", "choice", "explanation")
    ]
    assert sum(each in held for each in simple) > 0.8 * len(simple)


def test_it_can_be_set_beside_ours_at_once_and_a_test_question_is_never_ticked_unasked():
    own_class()
    setter, printer = SetHomework(), Printouts()
    written(plain("Secret", for_tests="on"), written())
    assert "My questions" in text(printer)
    act(setter, "lesson", "my-questions")
    assert setter.ticked == [own()["Two red sweets"].slug]
    act(setter, "lesson", "02-count-the-deal")
    press(setter, "Untick all")
    slugs = ["two-socks", *(each.slug for each in own().values())]
    act(setter, "change", **{f"ask-{slug}": "on" for slug in slugs})
    press(setter, "Give it out")
    (file,) = press(setter, "Download the homework file").values()
    questions = read_homework_file(file).questions
    assert [each["question"] for each in questions] == slugs
    assert questions[1]["versions"] == len(own()["Two red sweets"].variants)  # no lesson shows one


def test_a_file_edited_by_hand_is_never_rewritten():
    panel = written()
    press(panel, "Change Two red sweets")
    mine().write_bytes(edited := mine().read_bytes().replace(b"You eat", b"You take"))
    press(panel, "Save the question", title="Sweets again")
    assert "edited by hand" in question(panel)
    press(panel, "Yes, save it as new")
    written(plain("Third"), panel)
    for action in "edit", "delete":
        act(panel, action, f"my-questions/{own()['Two red sweets'].slug}")
        if question(panel):
            press(panel, "Yes, delete it")
        assert "leaves it alone" in notice(panel)
    assert mine().read_bytes() == edited
    assert {each.file for each in own().values()} == {"my-questions.toml", "my-questions-2.toml"}
    assert len(own()) == 3
    assert proofread("my-questions-2") == []


def test_a_full_file_gives_way_to_another(monkeypatch):
    monkeypatch.setattr(own_files, "MOST_QUESTIONS", 1)
    written(plain("B"), written(plain("A")))
    assert own()["B"].file == "my-questions-2.toml"


def test_deleting_asks_first():
    press(panel := written(), "Delete Two red sweets")
    assert own()
    press(panel, "Yes, delete it")
    assert not mine().exists()


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: codecs.BOM_UTF16_LE + text.strip().encode("utf-16-le"),
    ],
)
def test_its_file_is_downloaded_and_loaded_and_can_then_be_changed(saved):
    panel = written(SWEETS | {"title": "Perché"})
    (content,), before = press(panel, "Download my-questions.toml").values(), own()
    mine().unlink()
    load(panel := MyQuestions(), saved(content.decode()), "my-questions (1).toml")
    assert own() == before
    load(panel, content)
    assert "Nothing in that file is new" in text(panel)
    press(panel, "Change Perché")
    assert fields(panel)["numbers-1-values"] == "6 to 8"


@pytest.mark.parametrize(("reply", "kept"), [("The file's", "A"), ("The one that is here", "A2")])
def test_loading_adds_to_what_is_here_and_asks_where_they_differ(reply, kept):
    panel = written(plain("B"), written(plain("A")))
    older = mine().read_bytes()
    press(panel, "Delete B")
    press(panel, "Yes, delete it")
    press(written(plain("C"), panel), "Change A")
    press(panel, "Save the question", title="A2")
    load(panel, older)
    press(panel, reply)
    assert own().keys() == {kept, "B", "C"}


def test_a_download_that_was_edited_by_hand_is_loaded_as_it_is_and_the_old_one_is_kept():
    panel = written()
    before = mine().read_bytes()
    load(panel, edited := before.replace(b"You eat", b"You take"))
    assert mine().read_bytes() == before
    press(panel, "Yes, use it")
    assert mine().read_bytes() == edited
    assert mine().with_name("my-questions (earlier copy 1).txt").read_bytes() == before


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "holds no questions"),
        (bytes(range(256)), "not a sound"),
        (b'[[question]]\nslug = "a"\nanswer = 1/3\n', 'answer = "1/3"'),
    ],
)
def test_an_unsound_file_is_refused(content, cause):
    load(panel := MyQuestions(), content)
    assert cause in notice(panel)
    assert not list(own_files.exercises().iterdir())


def test_a_files_name_cannot_put_it_elsewhere_or_hide_ours():
    written()
    content = mine().read_bytes()
    for name, stored in ("../../x.toml", "x"), ("04-the-race.toml", "04-the-race-2"):
        own_files.exercises().joinpath(own()["Two red sweets"].file).unlink()
        load(MyQuestions(), content, name)
        assert [path.stem for path in own_files.exercises().iterdir()] == [stored]


def test_any_text_is_written_so_that_it_reads_back():
    pieces = [
        "'",
        "'''",
        '"',
        "\\",
        "\n",
        "[[question]]",
        "é",
        "\t",
        "\x7f",
        "\x00",
        "#",
        " ",
        "\r",
    ]
    chance = random.Random(1)
    for _ in range(500):
        words = "".join(chance.choices(pieces, k=chance.randrange(7)))
        document = {"format": 2, "question": [{"ask": words, "let": {words: [words]}}] * 2}
        assert document_in(as_toml(document)) == document


def test_each_of_our_files_is_written_so_that_it_reads_back():
    for path in packaged("exercises").glob("*.toml"):
        whole = path.read_text(encoding="utf-8")
        assert parse_lesson(path.name, as_toml(document_in(whole))) == parse_lesson(
            path.name, whole
        )


def test_a_duplicated_file_is_changed_where_the_teacher_pressed():
    panel = written()
    mine().with_name("spare.toml").write_bytes(before := mine().read_bytes())
    panel.read_bank()
    press(panel, [b for b in buttons(panel) if b.get("aria-label") == "Delete Two red sweets"][1])
    press(panel, "Yes, delete it")
    assert mine().read_bytes() == before and not mine().with_name("spare.toml").exists()


def test_a_question_of_format_1_is_not_copied_if_its_answer_would_change():
    def of(answer):
        table = {"slug": "a", "title": "A", "ask": "So?", "answer": answer, "solution": "So."}
        return parse_lesson("old.toml", as_toml({"question": [table]})).questions["a"]

    assert can_hold(of("(1/2)/(3/4)")) and not can_hold(of("1/2 / 3/4"))


@pytest.mark.parametrize(
    ("name", "answer", "with_3"),
    [
        ("b", "b/10 x (b-1)/10", "3/50"),
        ("b", "(b/10)x(b-1)/10", "3/50"),
        ("b", "1/10 X b x 2/10", "3/50"),
        ("box", "box x box/100", "9/100"),
        ("x", "2 x (x - 1)/100", "3/25"),
    ],
)
def test_an_x_is_times_unless_a_number_has_that_name(name, answer, with_3):
    numbers = {"numbers-0-name": name, "numbers-0-values": "3, 4"}
    written({"title": "Socks", "ask": f"<<{name}>> are blue.", "answer": answer, **numbers})
    assert Variant(own()["Socks"], {name: "3"}).numbers["answer"] == Fraction(with_3)
