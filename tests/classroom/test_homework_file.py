"""A homework that carries its own questions: giving it out, doing it, and marking it."""

import json
import re
from html import escape

import pytest
from bs4 import BeautifulSoup
from support.homework import BANK, edit, sweets, zipped
from support.homework_file import (
    LEFT,
    RED,
    RIGHT,
    SHARE,
    begun,
    done,
    given_out,
    markbook_of,
    with_markbook,
)
from support.panels import act, buttons, fields, notice, press, restart, text
from support.panels import question as asked
from support.samples import STORED
from support.teacher import code_on_show, give, name_class, notebook, own_class, shown

from zeclib.classroom import Homework, mixing
from zeclib.classroom.homework import homework_files
from zeclib.classroom.homework.assignments import FileAssignment, HomeworkError
from zeclib.classroom.homework.hand_ins import Task, read_hand_in
from zeclib.classroom.homework.homework_files import (
    HomeworkFile,
    read_homework_file,
    write_homework_file,
)
from zeclib.classroom.homework.learner_panel import _boxes, _reading
from zeclib.classroom.marking.intake import Intake
from zeclib.classroom.marking.markbook_files import read_markbook
from zeclib.classroom.marking.outputs import OUTPUTS
from zeclib.classroom.marking.results import mark_homework
from zeclib.course.copying import packaged
from zeclib.questions import Variant, lesson, lessons, question
from zeclib.questions.answers_shown import shows_an_answer
from zeclib.questions.blanks import blank, read_blank
from zeclib.text.markup import html
from zeclib.widgets.answer_boxes import step

LAW = 'ask = "Fill it.", kind = "distribution", values = ["0", "1"]'
# Whatever is between | and | is a secret, and is given in two ways.
EVERY_KIND = r"""
format = 2
title = "Every kind"

[[question]]
slug = "t-number"
title = "Number"
kind = "number"
vary = { n = "3..6" }
let = { hidden = "|n + 1;2*n|" }
ask = "Some number comes from <<n>>."
answer = "|hidden;hidden/7 + 0.0001|"
|tolerance = "0.001";|
hints = ["|One hint;Another|"]
reply = "|Good;Fine|"
solution = "|So;Thus|"
wrong = [{ answer = "|100;200|", misconception = "|One slip;Another|", reply = "|No;Not so|" }]

[[question]]
slug = "t-chance"
title = "Chance"
variants = [{ n = 2, p = "1/2" }, { n = 3, p = "|1/3;1/90|" }, { n = 4, p = "|1/4;1|" }]
ask = "Give the chance for <<n>>, to two decimal places."
answer = "p"
solution = "So."

[[question]]
slug = "t-choice"
title = "Choice"
vary = { n = "3..6" }
ask = "Which?"
solution = "So."
option = [
  { text = "<<|1/n;n^-1|>>", |right = true;reply = "No."| },
  { text = "<<n>>", |misconception = "Upside down";right = true| },
]

[[question]]
slug = "t-formula"
title = "Formula"
symbols = ["r", "s"]
letters = { N = "|r*s;r + s|" }
ask = "Give it in $r$ and $s$."
answer = "|r/s;r^2|"
solution = "So."

[[question]]
slug = "t-odds"
title = "Odds"
kind = "odds"
direction = "against"
ask = "Give the odds against."
answer = "|5;7/3|"
solution = "So."

[[question]]
slug = "t-tree"
title = "Tree"
kind = "tree"
ask = "Fill it."
stages = ["First"]
branches = { Red = "1/5", Green = "|1/5;1/2|", Blue = "|3/5;3/10|" }
given = ["Red"]
solution = "So."

[[question]]
slug = "t-table"
title = "Table"
kind = "table"
ask = "Fill it."
rows = ["A", "B"]
columns = ["C", "D"]
cells = [["1", "|2;5/2|"], ["|3;7|", "4"]]
given = ["A, C"]
solution = "So."

[[question]]
slug = "t-venn"
title = "Venn"
kind = "venn"
ask = "Fill it."
sets = ["A", "B"]
total = "|30;31|"
regions = { "A only" = "12", Both = "|5;6|", "B only" = "7", Neither = "6" }
solution = "So."

[[question]]
slug = "t-law"
title = "Law"
kind = "distribution"
vary = { n = "3..5" }
ask = "Fill it."
values = ["0", "<<n/2>>"]
chances = ["|1/n;1/7|", "|1 - 1/n;6/7|"]
solution = "So."

[[question]]
slug = "t-grid"
title = "Grid"
kind = "grid"
ask = "Tick it."
rows = "1..3"
columns = "1..3"
headings = ["First", "Second"]
show = "row + column"
event = "|row + column = 4;row = 1|"
solution = "So."

[[question]]
slug = "t-why"
title = "Why"
kind = "explanation"
ask = "Say why."
solution = "|Because;Since|"
"""


def every_kind(bank, way):
    secrets = re.sub(r"\|([^|]*)\|", lambda found: found[1].split(";")[way], EVERY_KIND)
    bank.write_text(secrets, "utf-8")
    assert not lesson(90).mistakes
    return mixing.file_of(list(lesson(90).questions.values()), "10B")


def forged(*questions):
    """A file that no teacher's notebook wrote, with the code that fits it."""
    listed = [{"question": f"q{n}", "versions": 1, "blank": it} for n, it in enumerate(questions)]
    assignment = FileAssignment("90", "10B", *homework_files._digest(listed))
    return write_homework_file(HomeworkFile(assignment, listed))


def test_it_is_done_on_the_stock_course_and_marked_on_a_third_computer(bank, elsewhere):
    teacher, file = given_out()
    saved = markbook_of(teacher)
    assert len(file) < 4000 and code_on_show(teacher.setting) is None
    elsewhere()
    names = [f"Learner {n:02}" for n in range(1, 7)]
    files = [done(file, name) for name in names[1:]] + [done(file, names[0], "1/({n} - 1)")]
    assert len({read_hand_in(each).tasks[0].blank["ask"] for each in files}) > 3
    elsewhere()
    marker = give(with_markbook(saved).marker, *files)
    assert shown(marker) == dict.fromkeys(names, RIGHT) | {names[0]: [0, 2, "to mark"]}
    results = marker.open_class.results
    assert results.to_check == [] and results.title.startswith("Sweets, class 10B (F90-10B-")
    assert b"Count them all." in OUTPUTS["slips.html"](results)
    assert b"blank" not in b"".join(
        e.value.encode() for e in marker.open_class.book.standing("hand-in")
    )
    assert "here already" in text(give(marker, files[0]))


def test_its_file_and_its_code_owe_nothing_to_any_answer_hint_or_solution(bank):
    one, other = every_kind(bank, 0), every_kind(bank, 1)
    assert (one.code, one.as_set.file) == (other.code, other.as_set.file)
    assert all(
        a.text != b.text for a, b in zip(one.as_set.written, other.as_set.written, strict=True)
    )
    assert "hidden" not in one.as_set.file


def test_every_kind_is_answered_from_the_file_for_full_marks(bank, elsewhere):
    every_kind(bank, 0)
    teacher, file = given_out()
    saved, assignment = markbook_of(teacher), teacher.marker.open_class.book.homeworks[0]
    elsewhere()
    panel, typed = begun(file), {}
    for slug in assignment.slugs():
        variant = assignment.variant(assignment.question(slug), "Learner 01")
        part = variant.question.part()
        typed |= part.boxes(f"{slug}.answer", part.typed_key(variant) or "Because.")
    (hand_in,) = press(panel, "Hand in", **typed, **{"t-choice.answer-reason": "So."}).values()
    assert "Every box has an answer." in text(panel) and "Look again" not in text(panel)
    assert "<<" not in text(panel)
    assert shown(give(with_markbook(saved).marker, hand_in)) == {
        "Learner 01": [1] * 10 + ["to mark"]
    }


@pytest.mark.slow
@pytest.mark.parametrize("name", [each.name for each in lessons()])
def test_a_blank_looks_just_like_its_question(name):
    def page(variant):
        steps = [
            step(variant, p, p.box(variant, "a", "", "", None)) for p in variant.question.parts
        ]
        return re.sub('<p class="zl-advice">.*?</p>', "", html(variant.asked, steps))

    for each in (it for it in lesson(name).questions.values() if it.homework):
        for variant in (Variant(each), Variant(each, each.variants[-1])):
            again = read_blank(each.slug, json.loads(json.dumps(blank(variant))))
            assert page(again) == page(variant), each.slug


def test_our_own_questions_need_only_the_code_whatever_was_added_to_their_lesson(bank, elsewhere):
    ours = lesson(2)
    more = (BANK.split("[[question]]")[1].replace("t-red", f"mine-{n}") for n in range(25))
    copy = (packaged("exercises") / f"{ours.name}.toml").read_text("utf-8")
    (bank.parent / f"{ours.name}.toml").write_text("[[question]]".join([copy, *more]), "utf-8")
    own_class()
    setting = notebook().setting
    act(setting, "lesson", ours.name)
    press(setting, "Untick all")
    press(setting, "Give it out", **{"ask-two-socks": "on"})
    code = code_on_show(setting)
    press(setting, "Give it out", **{"ask-mine-0": "on"})
    press(setting, "No, give out both")
    (file,) = press(setting, "Download the homework file").values()
    elsewhere()
    press(panel := Homework(), "Start", name="Learner 01", code=code)
    assert list(fields(panel)) == ["two-socks.answer"]
    assert list(fields(begun(file, "Other Name"))) == ["two-socks.answer", "mine-0.answer"]


def test_an_edited_copy_of_one_of_ours_is_never_asked_in_our_words(bank, elsewhere):
    name = lesson(2).name
    copy = (packaged("exercises") / f"{name}.toml").read_text("utf-8")
    (bank.parent / f"{name}.toml").write_text(copy.replace("socks", "gloves"), "utf-8")
    edit(bank.parent / f"{name}.toml", 'slug = "two-gloves"', 'slug = "two-socks"')
    own_class()
    setting = notebook().setting
    act(setting, "lesson", name)
    press(setting, "Untick all")
    press(setting, "Give it out", **{"ask-two-socks": "on"})
    ((file_name, file),) = press(setting, "Download the homework file").items()
    elsewhere()
    press(panel := Homework(), "Start", name="Learner 01", code=json.loads(file)["homework"])
    assert f"come in a file, {file_name}" in notice(panel)
    assert "gloves" in text(panel := begun(file)) and "socks" not in text(panel)


def test_a_learner_who_lacks_a_question_is_asked_for_the_file_which_the_teacher_can_make(
    bank, elsewhere
):
    own_class()
    code, setting = sweets().code, notebook().setting
    press(setting, "Find", code=code)
    press(setting, "Give this one out")
    assert "a code cannot carry it" in text(setting)
    press(setting, "Give it as a file")
    press(setting, "Yes, withdraw that one")
    (file,) = press(setting, "Download the homework file").values()
    elsewhere()
    press(panel := Homework(), "Start", name="Learner 01", code=code)
    assert "give the homework out as a file" in notice(panel)
    assert RED in fields(begun(file))


def test_a_learner_carries_on_without_the_file_here_or_from_their_hand_in(bank, elsewhere):
    _, file = given_out()
    elsewhere()
    (hand_in,) = press(first := begun(file), "Hand in", **{RED: "1/2"}).values()
    restart()
    press(panel := Homework(), "Start", name="learner 01", code=json.loads(file)["homework"])
    press(panel, "Yes, carry on as Learner 01")
    assert fields(panel)[RED] == "1/2"
    words = re.search(r"One of \d+ sweets is red", text(first))[0]
    elsewhere()
    act(panel := Homework(), "load", files={"mine.json": hand_in})
    assert fields(panel)[RED] == "1/2" and words in text(panel)


def test_a_box_says_how_it_read_an_answer_and_nothing_more(bank):
    _, file = given_out()
    panel = begun(file)
    press(panel, "Hand in", **{RED: "1//", LEFT: "2 x 4 sweets"})
    assert "It cannot be read yet" in text(panel) and "Read as" in text(panel)
    assert "note in question 1." in text(panel)


def test_a_rounding_is_held_to_the_figures_that_the_file_asked_for(bank):
    edit(bank, '"11..40"', "[2, 35]")
    edit(bank, "1/(n - 1)", "0.0291")
    teacher, file = given_out()
    panel = begun(file)
    press(panel, "Hand in", **{RED: "0.029"})
    assert text(panel).count("keep three significant figures") == 2
    press(panel, "Let someone else work")
    files = done(file, "Short", "0.029"), done(file, "Long", "0.0286")
    assert {name: marks[0] for name, marks in shown(give(teacher.marker, *files)).items()} == {
        "Short": 0,
        "Long": 1,
    }


def test_other_words_make_another_homework(bank):
    teacher, file = given_out()
    edit(bank, "is red", "is crimson")
    teacher.setting.read_bank()
    press(teacher.setting, "Give it out")
    assert f"in place of {json.loads(file)['homework']}" in asked(teacher.setting)
    press(teacher.setting, "Yes, withdraw that one")
    assert list(press(teacher.setting, "Download the homework file").values()) != [file]
    assert shown(give(teacher.marker, done(file))) == {"Learner 01": RIGHT}


def test_a_second_class_gets_its_own_file(bank):
    teacher, file = given_out()
    name_class(teacher.bar, "10C")
    press(teacher.setting, "Give it out")
    (other,) = press(teacher.setting, "Download the homework file").values()
    assert json.loads(other)["homework"].startswith("F90-10C-")
    assert shown(give(teacher.marker, done(other))) == {"Learner 01": RIGHT}


def test_a_learner_cannot_choose_their_version_or_their_question(bank):
    teacher, file = given_out()
    hand_in = json.loads(done(file, red="1/1000"))
    task = hand_in["questions"][0]
    task["values"], task["blank"]["ask"] = {"n": "1000"}, "One of 1000 sweets is red."
    marker = give(teacher.marker, json.dumps(hand_in).encode())
    assert shown(marker)["Learner 01"][0] == 0 and "the numbers that were set" in text(marker)


def test_the_teacher_is_asked_about_words_that_show_an_answer(bank):
    assert not any(shows_an_answer(each) for each in lesson(90).questions.values())
    edit(bank, "three of them?", "three of the <<left>>?")
    own_class()
    act(setting := notebook().setting, "lesson", "90-sweets")
    press(setting, "Give it out")
    assert "“Two steps” show an answer" in asked(setting)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("One of <<n>>", "One of some", "reads the same with other numbers"),
        ('answer = "1/n"', 'answer = "1/m"', "uses m, which has no value"),
        ("What is its chance?", "What is $x^$?", "not TeX"),
    ],
)
def test_a_question_that_could_not_be_marked_fairly_is_not_given_out(bank, old, new, cause):
    edit(bank, old, new)
    with pytest.raises(HomeworkError, match=f"cannot be given out yet.*t-red.*{cause}"):
        mixing.file_of([question("t-red")], "10B")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: file[:-40], "cut short"),
        (lambda file: file.replace(b"Say why", b"Say how"), "edited or damaged"),
        (lambda file: file.replace(b'"version": 1', b'"version": 2'), "newer zeclib"),
        (lambda file: file.replace(b'"F90', b'"F91'), "edited or damaged"),
        (lambda file: file + b" " * 3_000_000, "too big"),
        (lambda file: file[:40] + b'"a": ' + b"[" * 100_000, "cut short"),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause(bank, spoil, cause):
    act(panel := Homework(), "load", files={"h.json": spoil(given_out()[1])})
    assert notice(panel).startswith("h.json was not loaded.") and cause in notice(panel)


@pytest.mark.parametrize(
    "save",
    [
        lambda words: words.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda words: words.encode("utf-16"),
        lambda words: f"Here it is:\n{json.dumps(json.loads(words), indent=2)}\nBye".encode(),
    ],
)
def test_a_file_that_was_saved_again_is_the_same_homework(bank, save):
    file = given_out()[1]
    assert read_homework_file(save(file.decode())) == read_homework_file(file)
    assert RED in fields(begun(save(file.decode())))


def test_its_text_stays_text_and_nothing_in_it_is_worked_out(bank):
    bad = "<script>alert(1)</script> <<6*7>> [a](javascript:alert(1)) $\\href{javascript:a}{b}$"
    one = {"name": "answer", "marks": 1, "reason": False}
    table = {"kind": "distribution", "variable": bad, "values": ["<i>", "<<6*7>>"]}
    table |= {"chances": ["9^9^9", "6*7"], "empty": ["<i>"], "shown": {"<<6*7>>": bad}}
    steps = [
        one | {"box": "line", "advice": bad},
        one | {"box": "options", "options": [bad]},
        one | {"box": "lines", "labels": [bad]},
        one | {"box": "diagram", "advice": bad, "diagram": table},
    ]
    panel = begun(forged(*({"title": bad, "ask": bad, "steps": [each]} for each in steps)))
    page = BeautifulSoup(panel._html, "html.parser")
    assert len(page.select(".zl-exercise")) == 4 and "<script>alert(1)" in text(panel)
    assert not page.select("script, i, [href^=javascript]") and "42" not in text(panel)


def test_any_damage_to_a_blank_costs_only_its_question(bank):
    file = read_homework_file(every_kind(bank, 0).as_set.file.encode())

    def damaged(held):
        yield from (None, 7, "9^9^9 <<x>> $", [], {})
        places = range(len(held)) if isinstance(held, list) else []
        places = list(held) if isinstance(held, dict) else places
        for place in places:
            for each in damaged(held[place]):
                (copy := held.copy())[place] = each
                yield copy

    shown_count = 0
    for each in file.questions:
        for table in damaged(file.blank_for(each, "A")[1]):
            if isinstance(table, dict) and table:
                for box in _boxes(None, Task("q", "file", {}, blank=table)):
                    answer = box.part.joined(["1"] * (len(box.part.cells) or 1))
                    html(_reading(box.variant, box.part.name, answer, ""))
                    shown_count += 1
    assert shown_count > 50


def test_the_stored_samples_are_done_and_marked(elsewhere):
    elsewhere()
    file = (STORED / "homework-file-version-1.json").read_bytes()
    book = read_markbook((STORED / "markbook-version-2-as-set.json").read_bytes())
    (assignment,) = book.homeworks
    assert assignment.as_set.file.encode() == file
    stored = (STORED / "hand-in-version-5-from-a-file.json").read_bytes()
    book.receive([("a", read_hand_in(stored)), ("b", read_hand_in(done(file, "Other", "2/{n}")))])
    rows = mark_homework(book, assignment).rows
    assert [list(map(row.mark, row.columns)) for row in rows] == [RIGHT, [0, 2, "to mark"]]
    act(panel := Homework(), "load", files={"mine.json": stored})
    assert fields(panel)[SHARE] == "3/8"


def test_a_blank_that_is_nested_too_deeply_is_refused_in_a_file_and_in_a_hand_in(bank):
    deep = {"title": json.loads("[" * 600 + "]" * 600)}
    act(panel := Homework(), "load", files={"h.json": forged(deep)})
    assert "edited or damaged" in notice(panel)
    hand_in = json.loads(done(given_out()[1]))
    hand_in["questions"][0]["blank"] = deep
    assert read_hand_in(json.dumps(hand_in).encode()).tasks[0].blank is None


def test_two_questions_with_one_slug_are_not_put_in_a_file_that_no_learner_could_load(bank):
    (bank.parent / "91-copy.toml").write_text(BANK, "utf-8")
    both = [lesson(number).questions["t-red"] for number in (90, 91)]
    with pytest.raises(HomeworkError, match=r"90-sweets\.toml and .* 91-copy\.toml have the same"):
        mixing.file_of(both, "10B")


def test_a_misconception_may_be_one_small_word(bank):
    edit(bank, '"Leaving one out"', '"slip"')
    edit(bank, 'title = "Sweets"', 'title = "Sweets"\nmisconceptions = { slip = "undercounting" }')
    teacher, file = given_out()
    results = give(teacher.marker, done(file, red="1/({n} - 1)")).open_class.results
    assert results.rows[0].scores["t-red"].marks["answer"].misconception == "undercounting"


def test_a_pasted_hand_in_is_refused_only_for_a_picture_in_an_answer(bank):
    edit(bank, "Say why.", "Say why P(n) is so.")
    file = given_out()[1]
    intake = Intake()
    for hand_in in done(file), done(file, "Other Name", "1/(n)"):
        pasted = escape(hand_in.decode()).replace("(n)", '<img alt="No">')
        intake.add("onlinetext.html", f"<html><body>{pasted}</body></html>".encode())
    assert [each.name for _, each in intake.received] == ["Learner 01"]
    assert "into a picture" in intake.unused[0].reason


@pytest.mark.parametrize(
    ("first", "second", "shows"),
    [
        ("n - 1", 'ask = "Share the <<rest>>.", answer = "1/rest"', True),
        ("n - 1", 'ask = "Share the <<n - 1>>.", answer = "1/left"', True),
        ("8", 'ask = "Share the 8.", answer = "1/8"', True),
        ("8", 'ask = "Share 18, or 8.5, or 1/8.", answer = "1/8"', False),
        ("n", 'ask = "Share the <<n>>.", answer = "1/n"', False),
        ("n - 1", 'ask = "Share 3.", answer = "3/left"', False),
        ("n - 1", f'{LAW}, chances = ["1/left", "1 - 1/left"], given = ["0"]', True),
        ("n - 1", f'{LAW}, chances = ["1/left", "1 - 1/left"]', False),
    ],
)
def test_a_step_that_tells_an_earlier_answer_is_noticed(bank, first, second, shows):
    bank.write_text(
        f"""[[question]]
        slug = "t-told"
        title = "Told"
        vary = {{ n = "4..9" }}
        let = {{ rest = "n - 1" }}
        ask = "There are <<n>> sweets."
        solution = "So."
        step = [
          {{ name = "left", kind = "number", ask = "How many?", answer = "{first}" }},
          {{ name = "share", {second} }},
        ]""",
        "utf-8",
    )
    assert shows_an_answer(question("t-told")) == shows


@pytest.mark.parametrize("typed", ["33/100 = 0.33", "1 / 6/2", "0.33"])
@pytest.mark.parametrize("kind", ["answer", "diagram"])
def test_a_homework_that_was_given_as_a_code_reads_right_and_wrong_answers_alike(bank, kind, typed):
    def said(right):
        law = f'{LAW}, chances = ["1 - {right}", "{right}"], given = ["0"]'
        own = f'ask = "Give it.", answer = "{right}"' if kind == "answer" else law
        first = '{ name = "first", ask = "One half?", answer = "1/2" }'
        head = 'slug = "t-read"\ntitle = "Read"\nask = "So."\nsolution = "So."'
        steps = f'step = [{first}, {{ name = "last", {own} }}]'
        bank.write_text(f"format = 2\n[[question]]\n{head}\n{steps}", "utf-8")
        variant = Variant(question("t-read"))
        return html(_reading(variant, "last", variant.question.part().joined([typed]), ""))

    assert said("1/3") == said("1/12") == said("4/5")


def test_the_box_for_the_teachers_file_says_which_file_it_wants_and_takes_a_hand_in_too(bank):
    file = given_out()[1]
    act(panel := Homework(), "load_homework", files={"h.zip": zipped({"h.json": file})})
    assert "not a homework file" in notice(panel) and "unpack it" in notice(panel)
    act(panel := Homework(), "load_homework", files={"mine.json": done(file)})
    assert fields(panel)[SHARE] == "3/8"


def test_a_learner_who_changes_their_name_keeps_their_version_on_any_computer(bank, elsewhere):
    teacher, file = given_out()
    saved = markbook_of(teacher)
    elsewhere()
    n = re.search(r"One of (\d+)", text(panel := begun(file, "Lerner 01")))[1]
    press(panel, "Hand in", **{RED: f"1/{n}"})
    press(panel, "Change my name")
    press(panel, "Change it", name="Learner 01")
    (first,) = press(panel, "Hand in").values()
    elsewhere()
    act(panel := Homework(), "load", files={"mine.json": first})
    (second,) = press(panel, "Hand in", **{LEFT: "8"}).values()
    assert f"One of {n} " in text(panel)
    elsewhere()
    assert shown(give(with_markbook(saved).marker, second)) == {"Learner 01": [1, 1, 0]}


def test_an_answer_is_corrected_with_only_the_markbook(bank, elsewhere):
    teacher, file = given_out()
    saved, files = markbook_of(teacher), [done(file), done(file, "Other Name", "2/{n}")]
    folder = elsewhere()
    press(marker := give(with_markbook(saved).marker, *files), "Correct an answer")
    for typed, cause in (
        ("1/n", "in its box first"),
        ("1/m", "uses m"),
        ("n", "not a probability"),
    ):
        press(marker, "Correct it", **{RED: typed})
        assert cause in notice(marker)
    press(marker, "Correct it", **{RED: "2/27"})
    assert "whatever their numbers" in asked(marker)
    press(marker, "Cancel")
    press(marker, "Correct it", **{RED: "2/n"})
    assert re.search(r"the answer \S+ in place of 1/(\d+) when n = \1\.", asked(marker))
    press(marker, "Yes, mark again")
    assert shown(marker) == {"Learner 01": [0, 2, "to mark"], "Other Name": RIGHT}
    assert b"A secret solution" not in OUTPUTS["reteach.html"](marker.open_class.results)
    assert not list((folder / "exercises").iterdir())
    (folder / "exercises" / bank.name).write_text(BANK, "utf-8")  # as it still is at school
    marker.read_bank()
    assert shown(marker)["Other Name"] == RIGHT and not marker.open_class.results.corrections


def test_another_option_is_made_the_right_one(bank):
    every_kind(bank, 0)
    teacher, file = given_out()
    (hand_in,) = press(begun(file), "Hand in", **{"t-choice.answer": "B"}).values()
    press(marker := give(teacher.marker, hand_in), "Correct an answer")
    assert shown(marker)["Learner 01"][2] == 0
    (button,) = (each for each in buttons(marker) if each.get("data-value") == "t-choice")
    press(marker, button, **{"t-choice.answer": "B"})
    press(marker, "Yes, mark again")
    assert shown(marker)["Learner 01"][2] == 1 and fields(marker)["t-choice.answer"] == "B"
