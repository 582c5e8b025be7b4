"""What practice chooses for simulated learners, and what it makes of their answers."""

from datetime import date
from itertools import combinations, pairwise

import pytest
from support.panels import text
from support.simulated_learner import FIRST_DAY, Learner

from zeclib import exercise
from zeclib.classroom.homework.assignments import Assignment
from zeclib.classroom.homework.lesson_work import LessonWork
from zeclib.course.copying import packaged
from zeclib.course.notebooks import cells, core_cells
from zeclib.keeping.progress_files import write_records
from zeclib.lessons import progress_report
from zeclib.practice.choosing import self_test, sitting
from zeclib.practice.curriculum import Curriculum, minutes
from zeclib.practice.misconceptions import unmended
from zeclib.practice.skills import grasps
from zeclib.questions import bank
from zeclib.questions.on_page import core_questions

TRAP = "The bag never shrinks"


def trapped(learner, days):
    """How many of each day's questions have the trap."""
    counts = []
    for _ in range(days):
        learner.sleep()
        counts.append(sum(pick.question.skill == "b1" for pick in learner.practise()))
    return counts


def test_a_planted_misconception_is_asked_more_and_less_once_it_is_mended(curriculum):
    planted, sound = Learner(curriculum, [TRAP]), Learner(curriculum)
    for learner in (planted, sound):
        learner.work(*curriculum.lessons)
    first = sitting(curriculum, planted.attempts(), planted.today)[0]
    assert (first.reason, first.misconception) == ("misconception", TRAP)
    holding = trapped(planted, 7)
    assert min(holding) >= 2 and sum(holding) >= 3 * sum(trapped(sound, 7))
    planted.holds.clear()
    trapped(planted, 1)
    assert unmended(curriculum, planted.attempts()) == []
    assert sum(trapped(planted, 7)) <= sum(holding) / 3
    planted.holds.add(TRAP)
    planted.answer(curriculum.questions["b1-0"], {"n": "30"})
    assert [each.name for each in unmended(curriculum, planted.attempts())] == [TRAP]


def test_a_month_brings_each_skill_back_at_growing_intervals(curriculum):
    learner, due = Learner(curriculum), {}
    learner.work("91-sweets")
    start = learner.today
    for _ in range(30):
        learner.sleep()
        for pick in learner.practise():
            if pick.reason == "due":
                due.setdefault(pick.question.skill, {start}).add(learner.today)
    assert due.keys() == {"a1", "b1", "c1", "d1"}
    for days in due.values():
        assert [(b - a).days for a, b in pairwise(sorted(days))] == [1, 3, 7, 14]


def test_no_skill_starves_behind_a_misconception_that_stays(curriculum):
    learner, asked = Learner(curriculum, [TRAP]), set()
    learner.work(*curriculum.lessons)
    for _ in range(10):
        learner.sleep()
        asked |= {pick.question.skill for pick in learner.practise()}
    assert asked == curriculum.skills.keys()


def test_a_sitting_is_ten_minutes_of_new_numbers_on_what_has_been_met(curriculum):
    learner = Learner(curriculum, slips=0.3)
    learner.work("92-sweets")
    seen = [(q.slug, q.variants[0]) for q in curriculum.questions.values()]
    for _ in range(10):  # all on the first day
        picks = learner.practise()
        assert sum(minutes(pick.question) for pick in picks) == 10
        assert {pick.question.file for pick in picks} == {"92-sweets.toml"}
        assert len({pick.question.slug for pick in picks}) == 5
        assert not any((pick.question.slug, pick.values) in seen for pick in picks)
        seen += [(pick.question.slug, pick.values) for pick in picks]
    assert not any(grasp.is_secure for grasp in grasps(learner.attempts()).values())


@pytest.mark.parametrize(
    ("story", "secure"),
    [
        ("right5 sleep right6", True),
        ("right5 right6", False),
        ("right5 sleep right5", False),
        ("right5 month right5", True),
        ("right5 sleep hint6 right6", False),
        ("right5 sleep solution6 right6", False),
        ("right5 sleep wrong6 right6", False),
        ("right5 sleep rounded6 right6", True),
        ("right5 sleep right6 sleep wrong7", False),
        ("right5 sleep right6 sleep hint7 right7", True),
        ("right5 sleep right6 wrong6", True),
        ("right5 sleep right6 wrong7 sleep right8", False),
        ("right5 sleep right6 wrong7 sleep right8 sleep right9", True),
    ],
)
def test_secure_is_right_without_help_on_new_numbers_on_two_days(curriculum, story, secure):
    learner, question = Learner(curriculum), curriculum.questions["a1-0"]
    for word in story.split():
        what, values, go = word[:-1], {"n": word[-1]}, {"practice": str(learner.today)}
        if word in ("sleep", "month"):
            learner.sleep(1 if word == "sleep" else 30)
        elif what in ("hint", "solution"):
            learner.record(question, values, what, "answer", **go)
        else:
            learner.record(question, values, "answer", "answer", "1", what, **go)
    assert grasps(learner.attempts())["a1"].is_secure is secure


def test_answers_to_questions_that_have_changed_or_gone_do_no_harm(curriculum):
    learner, question = Learner(curriculum), curriculum.questions["b1-0"]
    learner.record(question, {"old": "3"}, "answer", "answer", "1/4", "wrong")
    learner.record(question, {"n": "1"}, "answer", "answer", "1/4", "wrong")
    learner.record(question, {"n": "6"}, "answer", "gone", "1/9", "wrong")
    learner.entries.append(learner.entries[0]._replace(question="gone"))
    assert [(pick.question.skill, pick.reason) for pick in learner.practise()] == [
        ("b1", "due")
    ] * 3


def test_a_self_test_covers_each_skill_of_the_chosen_lessons(curriculum):
    paper = self_test(curriculum, [], Learner(curriculum).today, ["91-sweets", "93-sweets"])
    assert sorted(q.skill for q, _ in paper) == [a + n for a in "abcd" for n in "13"]
    assert all(values != question.variants[0] for question, values in paper)


@pytest.fixture
def course():
    return Curriculum(bank.lessons())


def work_the_core(learner, *lessons):
    for slug in (slug for name in lessons for slug in core_questions(bank.lesson(name))):
        if slug in learner.curriculum.questions:
            learner.answer(question := bank.question(slug), question.variants[0])


def test_the_wrong_answer_that_lesson_0_orders_is_no_slip(course):
    learner, first = Learner(course), bank.question("cards-in-the-pack")
    learner.record(first, first.variants[0], "answer", "answer", "14", "wrong")
    learner.work("00-start-here")
    work_the_core(learner, "01-is-it-fair")
    assert {attempt.outcome for attempt in learner.attempts()} == {"unaided"}
    assert {course.skills[s].lesson for s in grasps(learner.attempts())} == {"01-is-it-fair"}
    assert {pick.question.file for pick in learner.practise()} == {"01-is-it-fair.toml"}


def test_no_question_counts_towards_a_skill_that_a_later_lesson_teaches(course):
    assert "read-a-hand" not in course.questions  # it is in lesson 1, and names lesson 4's skill
    assert all(course.skills[q.skill].lesson <= course.homes[q.slug] for q in course.askable)


def test_practice_goes_further_only_in_a_lesson_where_the_learner_has(course):
    def asked():
        return {pick.question.slug for _ in range(8) for pick in learner.practise()}

    learner = Learner(course)
    work_the_core(learner, "03-given-that")
    core = {
        *core_questions(bank.lesson("03-given-that")),
        "choir-and-band",
    }  # the last is for revision
    assert asked() <= core
    learner.answer(further := bank.question("fourth-card-steps"), further.variants[0])
    assert len(asked() - core) > 3


@pytest.mark.parametrize("day", range(1, 8))
def test_a_self_test_covers_the_cores_and_goes_further_only_if_asked(course, day):
    lessons = ["01-is-it-fair", "03-given-that", "05-win-often-lose-anyway"]
    beyond = {"expected-frequency", "venn-diagrams", "distribution-tables", "variance"}
    paper = [q for q, _ in self_test(course, [], date(2026, 3, day), lessons)]
    skills = {question.skill for question in paper}
    assert len(skills) == 12 and skills.isdisjoint(beyond)
    assert skills >= {"bayes", "independence", "fair-games", "equally-likely", "expectation"}
    assert "stretch" not in {question.level for question in paper}
    longer = [q for q, _ in self_test(course, [], date(2026, 3, day), lessons, further=True)]
    assert longer[:12] == paper and {question.skill for question in longer[12:]} >= beyond


def test_no_self_test_takes_a_question_from_going_further_unasked(course):
    names = list(course.lessons)[1:]
    pages = (cells(packaged("notebooks") / f"{name}.ipynb") for name in names)
    further = {slug for page in pages for c in page if "further" in c.tags for slug in c.asks}
    for lessons in [*combinations(names, 1), *combinations(names, 2), names[0:5:2], names]:
        paper = [question for question, _ in self_test(course, [], FIRST_DAY, lessons)]
        assert further.isdisjoint(question.slug for question in paper), lessons
        assert {course.homes[question.slug] for question in paper} == set(lessons)


def test_a_question_for_revision_is_no_part_of_a_lessons_work_or_homework():
    lesson = bank.lesson(1)
    assert lesson.questions["paper-cup"].revision
    assert "paper-cup" not in LessonWork.named(lesson.name).slugs()
    assert "paper-cup" not in Assignment.of(lesson, "10B").slugs()
    exercise("paper-cup", "31/44")
    assert "Going further: 0 of" in text(progress_report(1))


def test_a_self_test_on_one_lesson_has_every_skill_of_its_core(course):
    for lesson in list(course.lessons.values())[1:]:
        headings = {heading for cell in core_cells(lesson.name) for heading in cell.headings}
        taught = {skill.slug for skill in lesson.skills if skill.heading in headings}
        paper = self_test(course, [], FIRST_DAY, [lesson.name])
        assert {q.skill for q, _ in paper} & {skill.slug for skill in lesson.skills} == taught


def test_the_whole_course_and_a_month_of_practice_stay_under_a_megabyte(course):
    learner = Learner(course, slips=0.3)
    learner.work(*course.lessons)
    picks = learner.practise()
    assert len(picks) >= 3
    lessons, day = len(learner.entries), [e for e in learner.entries if e.practice]
    for _ in range(60):  # twice a day
        for pick in picks:
            learner.answer(pick.question, pick.values, practice=day[0].practice)
    assert len(learner.entries) > lessons + 300
    assert sum(map(len, write_records(learner.entries))) < 600_000  # the rest is for tables
