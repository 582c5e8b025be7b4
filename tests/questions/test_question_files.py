"""Question files as teachers write, save and mistype them."""

import codecs
import re
from pathlib import Path

import pytest
from support.panels import text

from zeclib import exercise
from zeclib.course.copying import packaged
from zeclib.questions import BankError, Variant, lesson, lessons, mark, proofread, question

COIN = """
[[question]]
slug = "my-coin"
title = "Perché – a coin"
vary = { n = [2, "3..4"] }
ask = '''Toss <<n>> coins. Find $P(\\text{all heads})$.'''
answer = "1/2^n"
solution = '''$\\frac{1}{<<2^n>>}$'''

[[question.wrong]]
answer = "1/(n + 1)"
misconception = "Unlike outcomes"
reply = "Count the orders."
"""
DIE = COIN.replace("my-coin", "my-die")


@pytest.mark.parametrize(
    "saved",
    [
        COIN.encode("utf-8-sig"),
        COIN.encode("utf-16"),
        codecs.BOM_UTF16_BE + COIN.encode("utf-16-be"),
        COIN.encode("cp1252"),
        COIN.replace("\n", "\r\n").encode(),
        COIN.replace("\n", "\r").encode(),
        COIN.strip().encode("utf-8-sig"),
        f"```toml{COIN}```\n",
        f"```toml{DIE}```\n\n```toml{COIN}```",
        COIN.replace(" = ", " =\xa0"),
    ],
    ids=range(10),
)
def test_a_file_reads_the_same_however_it_was_saved(write_bank, saved):
    write_bank(COIN)
    clean = question("my-coin")
    write_bank(saved)
    assert question("my-coin") == clean
    assert clean.title == "Perché – a coin"


def test_the_examples_in_the_docs_work(write_bank):
    docs = Path(__file__).parents[2] / "docs"
    page = "".join((docs / name).read_text("utf-8") for name in ("questions.md", "diagrams.md"))
    head = '[[question]]\nslug = "my-steps"\ntitle = "T"\nask = "A"\nsolution = "S"\n'
    examples = re.findall(r"```toml\n(.*?)```", page, re.DOTALL)
    write_bank("".join(head * each.startswith("[[question.step]]") + each for each in examples))
    assert proofread("90-mine") == []
    assert len(lesson(90).questions) == page.count("[[question]]\n") + 1
    assert "every order" in exercise("my-pair").check(lambda pack: pack[1] == pack[0]).reply
    assert mark(Variant(question("two-red-sweets")), "1/12")["answer"].status == "right"
    assert mark(Variant(question("my-steps")), {"unseen": "40", "pair": "3/40"})["pair"].status == (
        "carried"
    )


def test_the_working_copy_wins_and_an_edit_shows_at_once(write_bank):
    name = "02-count-the-deal.toml"
    original = (packaged("exercises") / name).read_text(encoding="utf-8")
    assert question("two-socks").title == "Socks in the dark"
    write_bank(original.replace("Socks in the dark", "Calzini"), name)
    write_bank(original, "02-count-the-deal (corrected).toml")
    write_bank(b"\x00\x05\x16\x07", f"._{name}")
    assert question("two-socks").title == lesson(2).questions["two-socks"].title == "Calzini"
    assert [each.name for each in lessons() if "02" in each.name] == ["02-count-the-deal"]


def test_a_question_newer_than_the_working_copy_comes_from_the_package(write_bank):
    write_bank(COIN, "02-count-the-deal.toml")
    assert question("two-socks").title == "Socks in the dark"


@pytest.mark.parametrize(
    ("right", "slip", "cause"),
    [
        ('answer = "1/2^n"', "answer = 1/2^n", "line 7"),
        ('answer = "1/2^n"', "answer = “1/2^n”", "straight quotes"),
        ('answer = "1/2^n"', 'anwser = "1/2^n"', "Is `anwser` a slip"),
        ('answer = "1/2^n"', 'answer = "1/2^n"\nhint = "Think."', "Did you mean `hints`"),
        ('answer = "1/2^n"', 'answer = "1/2^n"\nkind = "sum"', "must be one of"),
        ('answer = "1/2^n"', 'answer = "1/2^n"\nexact = "yes"', "true or false"),
        ('answer = "1/2^n"', 'answer = "1/2^m"', "uses m"),
        ('answer = "1/2^n"', 'answer = "1/(2^n"', "never closed"),
        ('answer = "1/2^n"', 'answer = "1/2^n"\nhints = "$\\frac12$"', "holds TeX"),
        ('answer = "1/2^n"', 'answer = "1/2^n"\nlet = { n = 3 }', "two things"),
        ('answer = "1/2^n"', 'answer = "1/2^n"\nskip = { n = 9 }', "in no variant"),
        ('"3..4"', '"3..999999999"', "more than 200"),
        ('"3..4"', "[" * 5000, "nested too deeply"),
        ("<<n>> coins", "<<k>> coins", "uses k"),
        ("Unlike outcomes", "unlike", "no `unlike` under"),
        ("[[question.wrong]]", "[[wrong]]", "not a heading"),
    ],
    ids=range(16),
)
def test_a_mistake_is_named_and_costs_only_its_question(write_bank, right, slip, cause):
    write_bank(COIN.replace(right, slip) + DIE)
    (found,) = proofread("90-mine")
    for message in (found, text(exercise("my-coin"))):
        assert "90-mine.toml, my-coin" in message
        assert cause in message
    assert exercise("my-die").check("1/4").status == "right"
    assert exercise("two-socks").check("7/15").status == "right"


@pytest.mark.parametrize(
    ("right", "slip", "cause"),
    [
        ("1/(n + 1)", "1/(2n)", "n = 2): the wrong answer `1/(2n)` is the same as the right"),
        ("1/2^n", "2^n", "not a probability"),
        ("1/2^n", "2/2^n ÷ 1/2", "would read it differently"),
        ("Count the orders.", "Count <<n> orders.", "<< would be shown"),
        ("Count the orders.", "Count $<<n> orders$.", "<< would be shown"),
        ("Count the orders.", "Count $n orders.", "$ would be shown"),
        ("\\frac", "\\farc", "\\farc would be shown"),
        ("{1}{<<2^n>>}", "{1}", "not TeX that can be typeset"),
        ("\\frac", "x & \\frac", "not TeX that can be typeset"),
        ("my-coin", "two-socks", "another file uses that slug"),
        ("vary =", 'predict = true\nafter = "nobody"\nvary =', "nobody, which is not a question"),
        ('orders."', 'orders."\n' + COIN[COIN.index("[[question.w") :][:-3] + '!"', "another's"),
        ("vary =", "predict = true\nrevision = true\nvary =", "revision cannot be a prediction"),
    ],
    ids=range(13),
)
def test_proofreading_finds_what_reading_cannot(write_bank, right, slip, cause):
    write_bank(COIN.replace(right, slip))
    (found,) = proofread("90-mine")
    assert cause in found


@pytest.mark.parametrize("junk", [bytes(range(256)), b"#" * 1_000_001], ids=["binary", "huge"])
def test_a_file_of_junk_takes_no_lesson_down(write_bank, junk):
    write_bank(junk, "01-junk.toml")
    assert "01-junk.toml" in proofread("01-junk")[0]
    assert question("two-socks").cards is False


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(BankError, match='Did you mean "two-socks"'):
        exercise("two-sock")
    with pytest.raises(BankError, match="no lesson 77"):
        lesson(77)


def test_rows_ranges_and_skips_make_the_variants(write_bank):
    more = 'variants = [{ k = "1/2" }, { k = 0.3 }]\nskip = [{ n = 3, k = 0.3 }]\nvary ='
    write_bank(COIN.replace("vary =", more))
    assert [" ".join(values.values()) for values in question("my-coin").variants] == [
        *("1/2 2", "1/2 3", "1/2 4", "0.3 2", "0.3 4")
    ]


@pytest.mark.parametrize(
    ("written", "filled"),
    [
        ("<<n - 5>> and <<answer>>", r"−3 and $\frac{1}{4}$"),
        (r"$\frac{<<n>>}{<<answer>>}$", r"$\frac{2}{\frac{1}{4}}$"),
        ("<<1/8:2>>, <<-1/8:2>>, <<3/19:1%>>, $<<1/2:0%>>$", r"0.13, −0.13, 15.8%, $50\%$"),
        ("<<p>> <<p*n>> <<coin>> $<<coin>>$", r"0.3 $\frac{3}{5}$ penny $\text{penny}$"),
        ("$x<<<n>>$ and <<1/10^9:8>>", "$x<2$ and 0.00000000"),
    ],
)
def test_placeholders(write_bank, written, filled):
    write_bank(COIN.replace("vary =", 'variants = [{ p = 0.3, coin = "penny" }]\nvary ='))
    assert Variant(question("my-coin")).fill(written) == filled


def test_learners_get_their_own_numbers_and_keep_them():
    socks = question("two-socks")
    chosen = [Variant.chosen_for(socks, f"Learner {n:02}").values for n in range(30)]
    assert chosen == [Variant.chosen_for(socks, f"Learner {n:02}").values for n in range(30)]
    assert socks.variants[0] not in chosen
    assert len({tuple(values.values()) for values in chosen}) >= 6


def test_utf_16_with_no_mark_is_named(write_bank):
    write_bank(COIN.encode("utf-16-le"))
    assert "Save it as UTF-8" in proofread("90-mine")[0]


@pytest.mark.parametrize(
    ("slip", "cure"),
    [
        ("answer = 1/3", 'answer = "1/3"'),
        ("answer = 25%  # a quarter", 'answer = "25%"  # a quarter'),
        ("answer = binompdf(5, 1/2, 2)", 'answer = "binompdf(5, 1/2, 2)"'),
        ("answer = “1/3”", 'answer = "1/3"'),
        ("exact = True", "exact = true"),
        ('chances = [0.5, 1/3, "1/6"]', 'chances = [0.5, "1/3", "1/6"]'),
        ("vary = { n = [1..6], p = 1/2 }", 'vary = { n = ["1..6"], p = "1/2" }'),
        ('branches."Red, Red" = (r - 1)/(n - 1)', 'branches."Red, Red" = "(r - 1)/(n - 1)"'),
        ("ask = Toss it, then roll.", 'ask = "Toss it, then roll."'),
        (r'ask = "Find $\sqrt2$."', r"ask = '''Find $\sqrt2$.'''"),
    ],
)
def test_a_slip_in_the_toml_is_shown_with_its_cure(write_bank, slip, cure):
    write_bank(f'[[question]]\nslug = "my-slip"\n{slip}\ntitle = "T"\n')
    (found,) = proofread("90-mine")
    assert "line 3" in found
    assert found.endswith(f"Write that line as: {cure}")
