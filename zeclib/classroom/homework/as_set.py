"""The questions of a homework that is given out as a file, as the markbook keeps them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

from zeclib.answers.reading import FROZEN
from zeclib.questions import BankError, Question, Variant, bank
from zeclib.questions.blanks import blank
from zeclib.questions.model import Values
from zeclib.questions.reader import FORMAT, parse_lesson
from zeclib.questions.rounding import FEWEST_FIGURES
from zeclib.questions.writer import as_toml
from zeclib.text.wording import counted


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
        text = as_toml({"format": format, "question": [table]})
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
        old = self.questions.get(new.slug)
        with suppress(BankError):  # it may name a number that the versions lack
            if old and (corrected := _with_answers_of(new, old)):
                return _change(old, corrected)
        return ""

    def corrections_in_bank(self) -> Iterator[tuple[Question, str]]:
        """Yields each question that has been corrected in the question files, with what changed."""
        for each in self.written:
            with suppress(BankError):
                new = bank.question(each.slug)
                # Another computer may have an older copy, or ours in place of an edited one.
                is_older = _marking(new) in map(_marking, self._histories.get(each.slug, ()))
                is_theirs = each.is_ours or not bank.is_ours(new)
                if is_theirs and not is_older and (change := self.change_in(new)):
                    yield new, change

    @cached_property
    def _histories(self) -> Mapping[str, list[Question]]:
        """Each question as it was set, and after each correction."""
        found: dict[str, list[Question]] = {}
        for each in self.written:
            with suppress(BankError):  # the teacher is told that it cannot be marked
                asked = replace(each.read(), variants=tuple(each.versions))
                texts = (text for slug, text in self.corrections if slug == each.slug)
                later = (_with_answers_of(each._replace(text=it).read(), asked) for it in texts)
                found[each.slug] = [asked, *filter(None, later)]
        return found


def _with_answers_of(new: Question, asked: Question) -> Question | None:
    """The words and numbers that learners had with the new answers, if those fit the same boxes."""

    def boxes(question: Question) -> list[object]:
        return [(p.name, p.in_words, [*p.cells], [*p.choices.values()]) for p in question.parts]

    if boxes(new) != boxes(asked) or new.variants[0].keys() != asked.variants[0].keys():
        return None
    parts = tuple(replace(a, ask=b.ask) for a, b in zip(new.parts, asked.parts, strict=True))
    return replace(new, ask=asked.ask, picture=asked.picture, parts=parts, variants=asked.variants)


def _change(old: Question, new: Question) -> str:
    """One difference in how they mark. Every version of the new one is tried."""
    said = []
    for values in old.variants:
        before, after = Variant(old, values), Variant(new, values)
        blank(after)
        for was, now in zip(old.parts, new.parts, strict=True):
            if (key := now.typed_key(after)) != (old_key := was.typed_key(before)):
                answer = f"the answer {key:.60} in place of {old_key:.60}"
                said.append("other values in its diagram" if now.cells else answer)
            elif now.marks != was.marks:
                said.append(f"{counted(now.marks, 'mark')} in place of {was.marks}")
    rule = "another rule for what is right" * (_marking(old) != _marking(new))
    return next(iter(said), rule)


def _marking(question: Question) -> list[object]:
    return [question.let, *((part.rightness(), part.marks) for part in question.parts)]


def _is_sound(written: Written) -> bool:
    texts = [written.slug, written.file, written.text]
    texts += [text for values in written.versions for item in values.items() for text in item]
    are_texts = all(isinstance(text, str) for text in texts)
    return are_texts and bool(written.versions) and isinstance(written.figures, int)
