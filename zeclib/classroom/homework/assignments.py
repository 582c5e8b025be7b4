"""A homework, which travels to learners as a short code or as a file. See docs/formats.md."""

import json
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import ceil
from textwrap import wrap
from typing import ClassVar

from zeclib.classroom.homework import codes
from zeclib.classroom.homework.as_set import AsSet
from zeclib.classroom.homework.editions import aspect, corrected, edition
from zeclib.engine.errors import Refusal
from zeclib.keeping import names
from zeclib.questions import BankError, Lesson, Question, Variant, bank
from zeclib.questions.model import Values
from zeclib.questions.part import Part
from zeclib.questions.releases import first_released
from zeclib.text.wording import listed

MOST_CLASS_CODE = 12
MOST_QUESTIONS = 60
ROOM = 15  # questions that its lessons can always gain before a code is outgrown

_LOOK_ALIKES = str.maketrans("OIL", "011")


class HomeworkError(Refusal):
    """A code, a name or a file that cannot be used, with a sentence that says why."""


@dataclass(frozen=True)
class Assignment:
    """A homework. Its code names the questions by slug, so it outlives changes to the bank."""

    advice: ClassVar[str] = ""  # for a teacher who marks it without a gradebook
    letter: ClassVar[str] = "H"  # with which its code begins
    where_to_look: ClassVar[str] = (  # for a question that the teacher lacks
        "is not in your question files, or has a mistake in it, so it is left for you. Put it "
        "back, and mark again."
    )

    lesson: str  # its number, or several with + between them
    class_code: str
    chosen: str  # the sum of the slugs
    seal: str  # of their variants, as they were when it was set
    name: str = field(default="", compare=False, repr=False)  # if the teacher has given it one

    @staticmethod
    def of(
        lesson: Lesson | Sequence[Lesson], class_code: str, slugs: Collection[str] | None = None
    ) -> "Assignment":
        """Make a homework of those questions, or else of all that are fit for one."""
        plain = class_code_of(class_code)
        lessons = [lesson] if isinstance(lesson, Lesson) else lesson
        chosen = {
            slug: edition(each)
            for slug, each in _on_offer(lessons).items()
            if (not (each.retired or each.for_tests) if slugs is None else slug in slugs)
        }
        if not 0 < len(chosen) <= MOST_QUESTIONS:
            raise HomeworkError(f"Choose at least one question, and {MOST_QUESTIONS} at most.")
        numbers = "+".join(dict.fromkeys(_number(each.name) for each in lessons))
        blank = Assignment(numbers, plain, "", _seal(chosen))
        on_offer = max(len(_on_offer(each)) for each in (blank.lessons(), blank._shipped()))
        bits = on_offer + ROOM + codes.SPARE_BITS
        digits = 5 * ceil((bits / 5 + 4) / 5) - 4  # with the seal and the check, groups of five
        return replace(blank, chosen=codes.sum_of(chosen, digits))

    @staticmethod
    def read(code: str) -> "Assignment":
        """A code of any version, as it was copied from a board or a message."""
        plain = unicodedata.normalize("NFKC", code[:200]).upper()
        groups = re.findall(r"[A-Z0-9]+(?:\+[A-Z0-9]+)*", re.sub(r" ?\+ ?", "+", plain))
        tail = "".join(groups[2:]).translate(_LOOK_ALIKES)
        if len(tail) < 5:
            raise HomeworkError(
                "A homework code has four parts or more with hyphens between them, as in "
                "H2-10B-XXXXX-XXXXX-XXXXX. Copy the whole of the one that your teacher gave you."
            )
        if set(tail) <= set(codes.DIGITS):
            start, class_code, chosen, seal = *groups[:2], tail[:-4], tail[-4:-2]
            if start.startswith("H"):
                found = Assignment(start[1:], class_code, chosen, seal)
            elif start.startswith("F"):
                found = FileAssignment(start[1:], class_code, chosen, seal)
            else:
                chosen = chosen.lstrip("0") or "0"
                found = FirstAssignment(start.removeprefix("L"), class_code, chosen, seal)
            if found.code.endswith(tail[-2:]):
                return found
        raise HomeworkError("That homework code has a slip in it. Check it character by character.")

    @cached_property
    def code(self) -> str:
        start, tail = f"{self.letter}{self.lesson}-{self.class_code}", self.chosen + self.seal
        return "-".join([start, *wrap(tail + codes.check(f"{start}-{tail}"), 5)])

    def lessons(self) -> list[Lesson]:
        """A teacher's own file may share its number with ours."""
        return bank.lessons_where(self._is_from)

    @property
    def title(self) -> str:
        """Its name, or else the titles of its lessons."""
        if self.name:
            return self.name
        titles: dict[str, str] = {}
        for lesson in self.lessons():
            titles.setdefault(_number(lesson.name), lesson.title)
        return listed(list(titles.values())) if titles else f"Lesson {self.lesson}"

    def slugs(self) -> list[str]:
        """The slugs of the questions that were set, or none if this bank cannot tell."""
        found = self._slugs_among(offered := _on_offer(self.lessons()))
        # A teacher may have added more questions than the code has room for.
        ours = found or self._slugs_among(_on_offer(self._shipped()))
        return [slug for slug in offered if slug in ours] if offered.keys() >= {*ours} else ours

    def _shipped(self) -> list[Lesson]:
        return [ours for each in self.lessons() if (ours := bank.shipped(each.name))]

    def slugs_given(self, handed_in: Sequence[Sequence[str]]) -> list[str]:
        """Returns the slugs that were set, with the help of those in each hand-in.

        The first hand-in that fits gives their order. They are none if nothing can tell.
        """
        if slugs := self.slugs():
            return next((list(asked) for asked in handed_in if set(asked) == set(slugs)), slugs)
        fitting = [list(asked) for asked in handed_in if self.is_of(asked)]
        return next(filter(None, [*fitting, *map(self._slugs_among, handed_in)]), [])

    def _slugs_among(self, slugs: Collection[str]) -> list[str]:
        return codes.summed_in(self.chosen, slugs)

    def is_of(self, slugs: Collection[str]) -> bool:
        return codes.sum_of(slugs, len(self.chosen)) == self.chosen

    def has_variants_of(self, editions: Mapping[str, str]) -> bool:
        """Whether those editions, by slug, have the variants that the teacher set."""
        return _seal(editions) == self.seal

    def question(self, slug: str) -> Question:
        """The question with that slug, as this homework asks it."""
        for lesson in self.lessons():
            if slug in lesson.questions:
                return lesson.questions[slug]
            if slug in lesson.mistakes:
                raise BankError(lesson.mistakes[slug])
        return bank.question(slug)

    def out_of(self, question: Question) -> int:
        return worth(question)

    def variant(self, question: Question, name: str) -> Variant:
        """The variant with that learner's own numbers, which is the same on any computer.

        Each variant draws a lot, so neither their order nor their count comes into it.
        """
        start = f"{question.slug}\n{self.key(name)}\n"

        def lot(values: Values) -> tuple[str, str]:
            text = json.dumps(values, sort_keys=True)
            return codes.digest(start + text), text

        return Variant(question, min(question.variants[1:] or question.variants, key=lot))

    def key(self, name: str) -> str:
        return f"{self.class_code} {min(names.forms(name))}"

    def _is_from(self, name: str) -> bool:
        return _number(name) in self.lesson.split("+")


@dataclass(frozen=True)
class FileAssignment(Assignment):
    """Version 3 is given out as a file, and `chosen` and `seal` are a digest of that.

    Its code alone tells nothing of its questions. Those come from the markbook, as `as_set`.
    """

    letter = "F"
    where_to_look = (
        "is kept in the markbook from which you gave this homework out, so it is left for you. "
        "Load that markbook, or the question file as it was then."
    )

    as_set: AsSet | None = field(default=None, compare=False, repr=False)

    @property
    def title(self) -> str:
        return self.as_set.title if self.as_set and not self.name else super().title

    def slugs(self) -> list[str]:
        return [each.slug for each in self.as_set.written] if self.as_set else []

    def slugs_given(self, handed_in: Sequence[Sequence[str]]) -> list[str]:
        return self.slugs() or list(next(iter(handed_in), ()))

    def is_of(self, slugs: Collection[str]) -> bool:
        return not self.as_set or set(slugs) == set(self.slugs())

    def has_variants_of(self, editions: Mapping[str, str]) -> bool:
        return False  # its questions never get others

    def question(self, slug: str) -> Question:
        if not self.as_set or slug not in self.as_set.questions:
            raise BankError(f"The markbook does not have {slug} as it was set.")
        return self.as_set.questions[slug]

    def variant(self, question: Question, name: str) -> Variant:
        number = self.version(question.slug, name, len(question.variants))
        return Variant(question, question.variants[number - 1])

    def version(self, slug: str, name: str, versions: int) -> int:
        """The version of a question that this learner gets, counted from 1."""
        return int(codes.digest(f"{slug}\n{self.key(name)}"), 16) % versions + 1


class FirstAssignment(Assignment):
    """Version 1 counts places, so it is read against the files as they were first released.

    `chosen` has a bit for each homework question, the first lowest. `seal` is of their slugs.
    """

    advice = (
        "This homework was set with an earlier zeclib, which misjudged a few ways of writing "
        "an answer. If you marked it then, give that gradebook too, to see what differs."
    )

    @cached_property
    def code(self) -> str:
        start = f"L{self.lesson}-{self.class_code}-{self.chosen}-{self.seal}"
        return start + codes.check(start)

    def lessons(self) -> list[Lesson]:
        return bank.first_released_lessons_where(self._is_from)

    def slugs(self) -> list[str]:
        places = codes.number_in(self.chosen)
        for lesson in self.lessons():
            chosen = [slug for at, slug in enumerate(_on_offer([lesson])) if places >> at & 1]
            if self.is_of(chosen):
                return chosen
        return []

    def _slugs_among(self, slugs: Collection[str]) -> list[str]:
        return []  # its places are in a file, and not in a hand-in

    def is_of(self, slugs: Collection[str]) -> bool:
        count = codes.number_in(self.chosen).bit_count()
        return len(slugs) == count and codes.seal(slugs) == self.seal

    def has_variants_of(self, editions: Mapping[str, str]) -> bool:
        return False  # its code does not say

    def question(self, slug: str) -> Question:
        asked = super().question(slug)
        frozen = first_released(asked.file.removesuffix(".toml"))
        if frozen and asked == frozen.questions.get(slug):
            today = _on_offer(super().lessons())
            asked = corrected(asked, today.get(slug, asked))
        return replace(asked, parts=tuple(replace(part, marks=1) for part in asked.parts))

    def out_of(self, question: Question) -> int:
        return len(marked_parts(question)) or 1

    def variant(self, question: Question, name: str) -> Variant:
        return Variant.chosen_for(question, self.key(name))


def class_code_of(name: str) -> str:
    """Returns a class's name as it stands in a homework's code, such as 10B for "10 b"."""
    plain = "".join(names.words(name[:200])).upper()
    if not re.fullmatch(f"[A-Z0-9]{{1,{MOST_CLASS_CODE}}}", plain):
        raise HomeworkError(
            f"Give a class code of 1 to {MOST_CLASS_CODE} letters (A to Z) or digits, such as 10B."
        )
    return plain


def fit_for_homework(lesson: Lesson) -> list[Question]:
    return [each for each in _named_by_codes(lesson) if not each.retired]


def _named_by_codes(lesson: Lesson) -> list[Question]:
    return [each for each in lesson.questions.values() if each.homework][:MOST_QUESTIONS]


def marked_parts(question: Question) -> list[Part]:
    """The parts of a question that need no teacher to read them."""
    return [part for part in question.parts if not (part.in_words or part.in_code)]


def worth(question: Question) -> int:
    return sum(part.marks for part in marked_parts(question) or question.parts)


def _on_offer(lessons: Iterable[Lesson]) -> dict[str, Question]:
    found: dict[str, Question] = {}
    for each in (each for lesson in lessons for each in _named_by_codes(lesson)):
        found.setdefault(each.slug, each)
    return found


def _number(name: str) -> str:
    start = re.sub("[^A-Z0-9]", "", name.partition("-")[0].upper())
    return start.lstrip("0")[:12] or "0"


def _seal(editions: Mapping[str, str]) -> str:
    return codes.seal(aspect(editions[slug], "variants") for slug in sorted(editions))
