"""A homework or a printed quiz on some skills, from whichever lessons teach them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from zeclib.classroom.homework import codes
from zeclib.classroom.homework.assignments import Assignment, HomeworkError, fit_for_homework
from zeclib.classroom.homework.editions import edition
from zeclib.classroom.homework.homework_files import as_file
from zeclib.classroom.printouts import Printout
from zeclib.classroom.worksheets import Worksheets
from zeclib.questions import Lesson, Question, bank
from zeclib.text.wording import listed

_LEVELS = ("core", "warm-up", "stretch")  # best first, for a question on its own


def homework_on(
    skills: Iterable[str], class_code: str, each: int = 1, avoid: Collection[str] = ()
) -> Assignment:
    """Return a homework for a class with `each` questions on each of the `skills`.

    The skills are given by slug, and the homework's `code` is what to give out. A question whose
    slug is in `avoid` is set only if its skill has no other.
    """
    return homework_of(questions_on(skills, each, avoid), class_code)


def quiz_on(skills: Iterable[str], each: int = 1, avoid: Collection[str] = ()) -> list[Printout]:
    """Return sheets A and B and their key, with the questions that `homework_on` would set.

    Each has the name of its `file`, and an `html()` that returns the page.
    """
    return quiz_of(questions_on(skills, each, avoid))


def questions_on(
    skills: Iterable[str], each: int = 1, avoid: Collection[str] = ()
) -> list[Question]:
    """The same skills always give the same questions, in the order of the course."""
    wanted, known = set(skills), bank.skills()
    offered = [question for question in on_offer(wanted) if not question.for_tests]
    chosen: set[str] = set()
    for skill in sorted(wanted):
        if skill not in known:
            raise HomeworkError(f"There is no skill called {skill!r:.60}.")

        def rank(question: Question, home: str = f"{known[skill].lesson}.toml") -> list[int]:
            return [
                question.slug in avoid,
                any(part.in_words for part in question.parts),  # the teacher would have to mark it
                len(question.variants) < 3,  # neighbours would have the same numbers
                question.file != home,  # it may lean on another lesson, and lengthens the code
                _LEVELS.index(question.level),
                len(question.parts),
            ]

        ranked = sorted((question for question in offered if question.skill == skill), key=rank)
        if not ranked:
            raise HomeworkError(f"No question on “{known[skill].title}” is fit to be set.")
        chosen |= {question.slug for question in ranked[:each]}
    return [question for question in offered if question.slug in chosen]


def on_offer(skills: Collection[str]) -> list[Question]:
    """All that can be set on them, short of any lesson that the class may not have reached."""
    lessons = bank.lessons()
    last = max((at for at, each in enumerate(lessons) if _teaches(each, skills)), default=-1)
    found: dict[str, Question] = {}
    for question in (each for lesson in lessons[: last + 1] for each in fit_for_homework(lesson)):
        found.setdefault(question.slug, question)
    return [question for question in found.values() if question.skill in skills]


def homework_of(questions: Sequence[Question], class_code: str) -> Assignment:
    return Assignment.of(_homes(questions), class_code, {each.slug for each in questions})


def file_of(questions: Sequence[Question], class_code: str) -> Assignment:
    """A homework of those questions that is given out as a file, and so needs no copy of them."""
    by_code = homework_of(questions, class_code)
    homes = _homes(questions)
    title = listed([each.title for each in homes if each.is_numbered] or [homes[0].title])
    return as_file(by_code.lesson, by_code.class_code, title, questions)


def quiz_of(questions: Sequence[Question]) -> list[Printout]:
    """Its three pages share a stamp, by which a key is known to fit a sheet."""
    if not questions:
        raise HomeworkError("Choose at least one question.")
    stamp = codes.digest(" ".join(each.slug + edition(each) for each in questions))[:4].upper()
    homes = _homes(questions)
    title = f"Quiz {stamp}: lesson{'s' * (len(homes) > 1)} " + listed(
        [each.name.partition("-")[0].lstrip("0") or "0" for each in homes]
    )
    with_cards = _homes([each for each in questions if each.cards])
    rules = [heading for each in with_cards for heading in each.rules]
    # A quiz is a test, so it prints what a worksheet would keep back.
    asked = {each.slug: replace(_shuffled(each, stamp), for_tests=False) for each in questions}
    quiz = Lesson(title, title, asked, {}, {}, tuple(asked))
    sheets = Worksheets(quiz, None, list(dict.fromkeys(rules)))
    bodies = {
        "Worksheet A": lambda: sheets.sheet("A", title),
        "Worksheet B": lambda: sheets.sheet("B", title),
        "Key": lambda: sheets.key(title),
    }
    return [
        Printout(f"quiz-{stamp}-{label.lower().replace(' ', '-')}.html", title, label, body)
        for label, body in bodies.items()
    ]


def _teaches(lesson: Lesson, skills: Collection[str]) -> bool:
    return any(skill.slug in skills for skill in lesson.skills)


def _homes(questions: Sequence[Question]) -> list[Lesson]:
    files = {each.file for each in questions}
    return bank.lessons_where(lambda name: f"{name}.toml" in files)


def _shuffled(question: Question, stamp: str) -> Question:
    """Reorder a question's variants, so that a quiz need not have its worksheet's numbers."""
    first, *others = question.variants
    others.sort(key=lambda values: codes.digest(f"{stamp} {sorted(values.items())}"))
    return replace(question, variants=(first, *others))
