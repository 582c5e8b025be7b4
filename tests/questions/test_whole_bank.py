"""Every question that ships, in every variant. docs/extending.md describes ROUTES."""

import re
import runpy
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest
import sympy
from support.panels import press, text
from support.routes import IN_WORDS

from zeclib import REDEAL, exercise, first_of
from zeclib.course.copying import packaged
from zeclib.deals.following.source import run_source
from zeclib.questions import Variant, lessons, mark, proofread
from zeclib.questions.kinds.numbered import Numbered

LESSONS = lessons()
QUESTIONS = [question for lesson in LESSONS for question in lesson.questions.values()]
COMPUTED = [q for q in QUESTIONS if any(part.kind != "explanation" for part in q.parts)]


def each_lesson(chosen=LESSONS):
    return pytest.mark.parametrize("lesson", chosen, ids=lambda lesson: lesson.name)


def each_question(chosen):
    return pytest.mark.parametrize("question", chosen, ids=lambda q: f"{q.file[:2]}-{q.slug}")


@cache
def supplied(file):
    path = Path(__file__).parents[1] / "lessons" / f"test_lesson_{file[:2]}.py"
    assert path.exists(), f"{file} needs {path.name}, with its ROUTES"
    return runpy.run_path(str(path))


def plain(value):
    """A parameter as a route takes it: an int, a Fraction or a word."""
    if getattr(value, "is_Rational", False):
        return int(value) if value.is_Integer else Fraction(value.p, value.q)
    return value


def same(ours, theirs):
    if isinstance(theirs, float):
        assert not ours.is_Rational, f"{ours} is rational, so its route must be exact"
        return float(ours) == pytest.approx(theirs, rel=1e-9)
    gap = ours - sympy.sympify(theirs, strict=True)
    return gap == 0 or sympy.simplify(gap) == 0


@pytest.mark.slow
@each_lesson()
def test_proofreading_finds_nothing(lesson):
    assert proofread(lesson.name) == []


@each_question(COMPUTED)
def test_a_second_route_confirms_every_answer(question):
    names = supplied(question.file)
    assert question.slug in names["ROUTES"], "It has no second route"
    route = names["ROUTES"][question.slug]
    if route is IN_WORDS:
        assert {part.kind for part in question.parts} <= {"choice", "explanation"}
        return
    points = [{}]
    if any(part.symbols for part in question.parts):
        points = names["POINTS"][question.slug]
        assert len(points) >= 3, "A formula needs at least three points"
    for values in question.variants:
        variant = Variant(question, values)
        given = {name: plain(variant.numbers.get(name, word)) for name, word in values.items()}
        for point in points:
            confirm(variant, route, given, point)


def confirm(variant, route, given, point):
    question, last = variant.question, variant.question.part()
    if last.kind == "function":
        assert last.attempt(variant, route, {}).status == "right"
        return
    found = route(**given, **point)
    found = found if question.in_steps else {last.name: found}
    for part in question.parts:
        where = f"{part.name} with {given | point}"
        if part.kind == "choice":
            assert part.lettered[found[part.name]].is_right(variant), where
        elif part.kind == "grid":
            ticked = {f"{row}, {column}" for row, column in found[part.name]}
            assert set(part.where(part.event, variant.value)) == ticked, where
        elif isinstance(part, Numbered):
            ours, theirs = (
                part.solved(variant.value),
                {str(k): v for k, v in found[part.name].items()},
            )
            assert theirs.keys() >= set(part.cells), f"{where}: a cell has no second route"
            for at, value in theirs.items():
                assert same(ours[at], value), f"{where}: {at} is {ours[at]}, not {value}"
        elif part.kind != "explanation":
            ours = variant.numbers[part.name]
            ours = ours.subs({s: sympy.sympify(point[str(s)]) for s in ours.free_symbols})
            assert same(ours, found[part.name]), f"{where}: {ours}, not {found[part.name]}"


@pytest.mark.slow
@each_question([q for q in QUESTIONS if q.part().in_code])
def test_the_model_code_is_right(question):
    part, names = question.part(), dict(supplied(question.file).get("GIVEN", {}))
    run_source(part.code, names := names | {"REDEAL": REDEAL, "first_of": first_of})
    function = names[re.findall(r"^def (\w+)", part.code, re.MULTILINE)[-1]]
    mark = part.attempt(Variant(question), function, {})
    assert mark.status == "right"
    assert part.kind != "simulation" or "averages exactly" in mark.reply


def right_answers(variant):
    def right(part):
        if part.cells:
            return part.typed_key(variant)
        if part.kind == "choice":
            return next(key for key, option in part.lettered.items() if option.is_right(variant))
        return str(variant.numbers.get(part.name, "Some words."))

    return {part.name: right(part) for part in variant.question.parts}


@pytest.mark.slow
@each_question([q for q in QUESTIONS if not q.part().in_code])
def test_it_can_be_answered_in_its_box(question):
    variant = Variant(question)
    answers = right_answers(variant)
    assert {each.status for each in mark(variant, answers).values()} <= {"right", "kept"}
    box = exercise(question.slug)
    for name, answer in answers.items():
        assert box.check(answer, name, reason="Because.").status in ("right", "kept")
    if len(question.variants) > 1 and not question.predict:
        press(box, "Another like this")
        assert "Right." not in text(box)


@each_lesson([lesson for lesson in LESSONS if not lesson.name.startswith("00")])
def test_a_lesson_has_enough_to_practise_on(lesson):
    asked = [question for question in lesson.questions.values() if not question.predict]
    checked = [question for question in asked if question in COMPUTED]
    assert len(checked) >= 10
    assert sum(len(question.variants) > 1 for question in checked) >= 4
    assert not all(question.cards for question in checked)
    assert {"warm-up", "stretch"} <= {question.level for question in checked}
    assert len(asked) < len(lesson.questions), "It has no prediction"
    for question in checked:
        assert any(part.hints for part in question.parts), f"{question.slug} has no hint"
        assert any(p.wrong or p.choices for p in question.parts), f"{question.slug}: no feedback"


@each_lesson()
def test_the_notebook_shows_all_that_its_file_holds(lesson):
    notebook = (packaged("notebooks") / f"{lesson.name}.ipynb").read_text(encoding="utf-8")
    calls = set(re.findall(r'(exercise|reveal)\(\\"([\w-]+)', notebook))
    predictions = [slug for slug, question in lesson.questions.items() if question.predict]
    for slug, question in lesson.questions.items():
        assert (("exercise", slug) in calls) == question.in_lesson, slug
    assert {("reveal", slug) for slug in (*predictions, *lesson.notes)} <= calls


def test_no_question_asks_for_a_rough_answer_above_a_box_that_wants_an_exact_one():
    for asked in (each for it in lessons() for each in it.questions.values() if not each.predict):
        if any(part.kind == "number" for part in asked.parts):
            words = " ".join([asked.ask, *(part.ask for part in asked.parts)])
            assert not re.search(r"(?i)\b(about|roughly)\s+(how|what)\b", words), asked.slug
