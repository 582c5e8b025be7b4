"""What a question bank holds, as plain data. docs/questions.md explains each field."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from zeclib.answers.doubts import Reader
from zeclib.answers.reading import AUTHOR
from zeclib.engine.errors import Refusal

if TYPE_CHECKING:
    from zeclib.questions.kinds.diagram import Diagram
    from zeclib.questions.part import Part
    from zeclib.questions.pictures import Cards

LEVELS = ("warm-up", "core", "stretch")
ALL_THE_RULES = ("The deal", "Zecchinetta", "Ziganette")

Values = Mapping[str, str]  # one set of a question's parameters, as written in its file


def in_words(values: Values) -> str:
    """One set of parameters as a person would write it, such as "n = 5, red = 2"."""
    return ", ".join(f"{name} = {value}" for name, value in values.items())


def is_numbered(name: str) -> bool:
    """Whether the question file of that name has a place in the course."""
    return name.partition("-")[0].isdecimal()


class BankError(Refusal):
    """A mistake in a question file, or in what was asked of one."""


class UnknownQuestion(BankError):
    """A name that no question file holds."""


@dataclass(frozen=True)
class Question:
    """One question, with every variant of its numbers."""

    slug: str
    file: str
    title: str
    level: str
    ask: str
    parts: tuple["Part", ...]
    solution: str
    variants: tuple[Values, ...]  # the first is the lesson's
    let: Mapping[str, str]
    predict: bool
    after: tuple[str, ...]
    cards: bool
    homework: bool  # fit to be set away from the lesson: no code to run, nothing to look at
    skill: str = ""  # the slug of what it practises
    picture: "Diagram | Cards | None" = None
    retired: bool = False  # it is still marked where it was set, and is offered nowhere
    revision: bool = False  # it needs only the core, and only practice and self-tests ask it
    for_tests: bool = False  # a learner meets it only when the teacher sets it
    author: Reader = AUTHOR  # by whom its expressions are read
    # Its table as the file has it, answers and all, with each misconception in full.
    written: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)

    @property
    def in_lesson(self) -> bool:
        """Whether its lesson may ask it."""
        return not (self.retired or self.revision or self.for_tests)

    @property
    def suits_worksheet(self) -> bool:
        """Whether it may be printed on its lesson's worksheet."""
        return self.homework and not self.for_tests

    @property
    def in_steps(self) -> bool:
        return len(self.parts) > 1

    def part(self, name: str | None = None) -> "Part":
        """The step of that name, or else the last, which is the only one in most questions."""
        parts = {part.name: part for part in self.parts}
        if name is not None and name not in parts:
            raise BankError(f"{self.slug} has no step {name!r}. It has {', '.join(parts)}.")
        return self.parts[-1] if name is None else parts[name]


@dataclass(frozen=True)
class Note:
    """Lesson text that would give an answer away, and so waits for some questions."""

    slug: str
    title: str
    text: str
    after: tuple[str, ...]


@dataclass(frozen=True)
class Skill:
    """Something that a lesson teaches, and that questions in any lesson may practise."""

    slug: str
    title: str
    lesson: str  # its name
    heading: str  # in that lesson's notebook, under which it is taught
    codes: tuple[str, ...]  # of the syllabuses that ask for it


@dataclass(frozen=True)
class Lesson:
    """One file: what could be read of it, and what could not."""

    name: str  # such as 02-count-the-deal
    title: str
    questions: Mapping[str, Question]
    notes: Mapping[str, Note]
    mistakes: Mapping[str, str]  # a message for each slug, or line, that was left out
    worksheet: tuple[str, ...] = ()  # the slugs to print, if the file chooses them
    rules: tuple[str, ...] = ()  # the sections of the rules of the card games to print with them
    skills: tuple[Skill, ...] = ()
    in_course: bool = True  # or else its questions are for a notebook that is no lesson
    release: str = ""  # the one that shipped the file, if it says
    digests: Mapping[str, str] = field(default_factory=dict)  # of each thing in it, as written

    @property
    def is_numbered(self) -> bool:
        """Whether it has a place in the course. The other files' questions go with any lesson."""
        return is_numbered(self.name)

    @property
    def numbered_title(self) -> str:
        """Its title as a list of lessons gives it, such as "4. The race"."""
        number = self.name.partition("-")[0]
        return f"{int(number)}. {self.title}" if self.is_numbered else self.title
