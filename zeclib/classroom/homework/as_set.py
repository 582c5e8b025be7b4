"""The questions of a homework that is given out as a file, as the markbook keeps them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

from zeclib.answers.reading import FROZEN
from zeclib.classroom.homework.later_answers import change_between, with_answers_of
from zeclib.questions import BankError, Question, bank
from zeclib.questions.model import Values
from zeclib.questions.reader import FORMAT, parse_lesson
from zeclib.questions.rounding import FEWEST_FIGURES
from zeclib.questions.writer import as_toml


class Written(NamedTuple):
    """One question with its answers."""

    slug: str
    file: str  # the one that it came from
    text: str  # of a question file that holds it alone
    is_ours: bool  # it came with the course, and was not edited
    versions: list[Values]  # the numbers of each, in the order of the homework's file
    figures: int = FEWEST_FIGURES  # that its boxes asked for, of an answer that is rounded

    @classmethod
    def of(cls, question: Question) -> Self:
        """Writes a question down, as yet with no versions."""
        format = 1 if question.author is FROZEN else FORMAT
        table = {"skill": question.skill, **question.written}
        # A misconception of one word would be taken for a short name, so it stands for itself.
        named = sorted({name for part in question.parts for name in part.misconceptions()})
        short = {name: name for name in named if name and " " not in name}
        head = {"format": format} | ({"misconceptions": short} if short else {})
        text = as_toml(head | {"question": [table]})
        return cls(question.slug, question.file, text, bank.is_ours(question), [])

    def read(self) -> Question:
        """The question again, with all the variants that its text gives it."""
        lesson = parse_lesson(self.file, self.text)
        if self.slug not in lesson.questions:
            raise BankError(next(iter(lesson.mistakes.values()), f"{self.slug} is missing."))
        return lesson.questions[self.slug]


@dataclass(frozen=True)
class AsSet:
    """All that is needed to mark such a homework, and to give its file out again."""

    title: str
    file: str  # the text of the homework's file
    written: Sequence[Written]
    corrections: Sequence[tuple[str, str]] = ()  # slugs and texts, oldest first

    @classmethod
    def read(cls, plain: Any) -> Self:
        """Reads what `plain` gave. Anything else raises ValueError, TypeError or AttributeError."""
        match plain:
            case {"title": str(title), "file": str(file), "questions": [_, *_] as questions}:
                written = [Written(**each) for each in questions]
                if all(map(_is_sound, written)):
                    return cls(title, file, written)
        raise ValueError("These are not a homework's questions.")

    def plain(self) -> dict[str, Any]:
        """It as data that can be stored, without its corrections."""
        questions = [each._asdict() for each in self.written]
        return {"title": self.title, "file": self.file, "questions": questions}

    @cached_property
    def asked(self) -> Mapping[str, Question]:
        """The questions as they were given out, by slug. Their variants are the file's versions."""
        return {slug: history[0] for slug, history in self._histories.items()}

    @cached_property
    def questions(self) -> Mapping[str, Question]:
        """The same, with the answers that the teacher has since chosen to mark by."""
        return {slug: history[-1] for slug, history in self._histories.items()}

    def change_in(self, new: Question) -> str:
        """Says how that question would mark this homework differently, if it could and would."""
        with suppress(BankError):  # its answer may not work out with these numbers
            if (old := self.questions.get(new.slug)) and (mended := with_answers_of(new, old)):
                return change_between(old, mended)
        return ""

    def has_marked_by(self, question: Question) -> bool:
        """Whether it marks as the one that was set did, or as one of the corrections to that."""
        texts = [*((each.slug, each.text) for each in self.written), *self.corrections]
        if (question.slug, Written.of(question).text) in texts:
            return True
        history = self._histories.get(question.slug, [])
        with suppress(BankError):
            if history and (mended := with_answers_of(question, history[0])):
                return not all(change_between(each, mended) for each in history)
        return False

    def figures(self, slug: str) -> int:
        """The significant figures that this question's boxes asked for."""
        return next(each.figures for each in self.written if each.slug == slug)

    @cached_property
    def _histories(self) -> Mapping[str, list[Question]]:
        """Each question as it was set, and after each correction."""
        found: dict[str, list[Question]] = {}
        for each in self.written:
            with suppress(BankError):  # the teacher is told that it cannot be marked
                asked = replace(each.read(), variants=tuple(each.versions))
                texts = (text for slug, text in self.corrections if slug == each.slug)
                later = (with_answers_of(each._replace(text=it).read(), asked) for it in texts)
                found[each.slug] = [asked, *filter(None, later)]
        return found


def _is_sound(written: Written) -> bool:
    texts = [written.slug, written.file, written.text]
    texts += [text for values in written.versions for item in values.items() for text in item]
    are_texts = all(isinstance(text, str) for text in texts)
    return are_texts and bool(written.versions) and isinstance(written.figures, int)
