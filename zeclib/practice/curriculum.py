"""The bank as practice sees it."""

from collections.abc import Iterable
from dataclasses import replace

from zeclib.course.notebooks import core_cells
from zeclib.keeping.records import QuestionRecord
from zeclib.questions.marking import Mark
from zeclib.questions.model import BankError, Lesson, Question, Values
from zeclib.questions.on_page import shown_by
from zeclib.questions.variants import Variant


class Curriculum:
    def __init__(self, lessons: Iterable[Lesson]) -> None:
        self.lessons = {lesson.name: lesson for lesson in lessons}
        self.skills = {s.slug: s for lesson in self.lessons.values() for s in lesson.skills}
        self.questions: dict[str, Question] = {}  # those whose marks say something of a skill
        self.homes: dict[str, str] = {}  # the lesson of each
        self.core: set[str] = set()  # what the lessons ask before they go further, and revision
        for lesson in self.lessons.values():
            self._add(lesson)
        self._marks: dict[QuestionRecord, Mark] = {}
        self.askable = [
            _without_reasons(question)
            for question in self.questions.values()
            if (question.homework or question.revision) and not question.retired
            if not question.for_tests
            if not any(part.in_words for part in question.parts)
        ]

    def _add(self, lesson: Lesson) -> None:
        cells = core_cells(lesson.name)
        for slug, question in lesson.questions.items():
            skill = self.skills.get(question.skill)
            # Lesson 0 shows how a box works, on skills that have yet to be taught.
            if skill and _is_telling(question) and not (cells and skill.lesson > lesson.name):
                home = lesson.name if lesson.is_numbered else skill.lesson
                self.questions[slug], self.homes[slug] = question, home
        # A lesson with no notebook is all core.
        self.core.update(shown_by(cells, lesson) or lesson.questions)
        self.core.update(slug for slug, each in lesson.questions.items() if each.revision)

    def goes_further(self, question: Question) -> bool:
        """Whether it may need more than the core of its lesson."""
        return question.slug not in self.core

    def remarked(self, entry: QuestionRecord) -> Mark:
        """An answer marked again, as the bank stands now. It is slow, so it is done once."""
        if entry not in self._marks:
            question = self.questions[entry.question]
            variant = with_values(question, dict(entry.values))
            part = next((part for part in question.parts if part.name == entry.part), None)
            mark = part.mark(variant, entry.answer, {}) if variant and part else Mark("blank")
            self._marks[entry] = mark
        return self._marks[entry]

    def variant(self, slug: object, values: object) -> Variant | None:
        """What was once chosen, unless the bank can no longer ask it."""
        for question in self.askable:
            if question.slug == slug and isinstance(values, dict):
                return with_values(question, values)
        return None


def with_values(question: Question, values: Values) -> Variant | None:
    """None if the question has changed so that they no longer fit it."""
    try:
        variant = Variant(question, {name: str(value) for name, value in values.items()})
        variant.numbers  # noqa: B018
    except BankError:
        return None
    return variant


def minutes(question: Question) -> int:
    """About how long it takes: a minute to read, one for each box, and three for a diagram."""
    return 1 + sum(3 if part.cells else 1 for part in question.parts)


def _is_telling(question: Question) -> bool:
    """A prediction comes before the teaching, and a slip in code may be one of Python."""
    marked = any(not part.in_words and not part.in_code for part in question.parts)
    return marked and not question.predict


def _without_reasons(question: Question) -> Question:
    """Nobody would read them."""
    parts = (replace(part, reason=False) if part.reason else part for part in question.parts)
    return replace(question, parts=tuple(parts))
