"""Corrects the right answers of a homework that was given as a file, with no question file."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import replace

import htpy as h
from htpy import Node

from zeclib.classroom.homework.as_set import Written
from zeclib.classroom.homework.assignments import FileAssignment, HomeworkError
from zeclib.classroom.marking.corrections import corrections_in
from zeclib.classroom.marking.open_class import OpenClass
from zeclib.classroom.marking.scores import Column, shown
from zeclib.controls import advice, button, news, options, row, text_box
from zeclib.panels.panel import NOTICE, Panel
from zeclib.questions import Question, Variant
from zeclib.questions.fields import Fields
from zeclib.questions.kinds.choice import Choice
from zeclib.questions.kinds.typed import Typed
from zeclib.questions.part import Part
from zeclib.questions.writer import Table
from zeclib.text.wording import explained
from zeclib.widgets.answer_boxes import question_box, step


class CorrectionPanel(Panel):
    """Shows each question with its right answer in a box. A change goes in the markbook alone."""

    def __init__(self, open_class: OpenClass) -> None:
        self._open_class, self._slug = open_class, ""  # of the question that was last changed
        super().__init__()

    def do_correct(self, slug: str) -> None:
        self._slug, assignment = slug, self._open_class.marks().assignment
        old = assignment.question(slug)
        typed = {
            part.name: text
            for part in old.parts
            if (text := self.fields.get(_box_name(old, part), "").strip())
            if text != _right_answer(old, part)
        }
        if not typed:
            raise HomeworkError("Change the answer in its box first.")
        with explained("Nothing was changed."):
            new = Written.of(replace(old, written=_with_answers(old, typed))).read()
            for variant in (Variant(new, values) for values in old.variants):
                for part in (replace(each, wrong=()) for each in new.parts if each.name in typed):
                    for mistake in part.mistakes(variant):
                        raise variant.mistake(mistake)
        if not (found := corrections_in([new], assignment)):
            raise HomeworkError("Nothing was changed, as learners would have seen other words.")
        said = f"It would then have {found[0].change}."
        if any(_varies(old, name, old) and not _varies(new, name, old) for name in typed):
            said += " Every learner would have that answer, whatever their numbers."
        self.ask(f"{said} Mark everyone by that?", "Yes, mark again")
        self._open_class.decide(found[0].entry)
        self.news = (
            "Everyone is marked again, and To check lists each mark that changed. Your question "
            "file still has the old answer, so change it there before you set this question again."
        )

    def render(self) -> Node:
        results = self._open_class.results
        if not results or not isinstance(results.assignment, FileAssignment):
            return h.p["This homework was given as a code, so it is marked by the question files."]
        self.drafts.scope = results.assignment.code
        questions = [self._question(it, it.question) for it in results.columns if it.question]
        return h.div(".zl-homework")[questions]

    def _question(self, column: Column, question: Question) -> Node:
        variant, is_last = Variant(question), question.slug == self._slug
        boxes = [step(variant, part, _box(variant, part)) for part in question.parts]
        can_change = any(isinstance(part, Typed | Choice) for part in question.parts)
        return question_box(
            question,
            column.label,
            variant.asked,
            bool(variant.values) and advice[f"This is the version with {shown(variant.values)}."],
            boxes,
            can_change and row(button("Correct it", "correct", question.slug)),
            is_last and [NOTICE, news(self.news)],
        )


def _box(variant: Variant, part: Part) -> Node:
    name, right = _box_name(variant.question, part), _right_answer(variant.question, part)
    if isinstance(part, Choice):
        choices = {letter: part.as_given(variant, letter) for letter in part.choices}
        return options(name, variant.question.slug, choices, right)
    if isinstance(part, Typed):
        return row(text_box("Right answer", name, right, size=40))
    return advice["You mark this yourself." if part.in_words else "Correct this in its own file."]


def _box_name(question: Question, part: Part) -> str:
    return f"{question.slug}.{part.name}"


def _right_answer(question: Question, part: Part) -> str:
    return part.typed_key(Variant(question)) if isinstance(part, Choice) else part.answer


def _varies(question: Question, step: str, asked: Question) -> bool:
    """Whether that step's answer differs between the versions that were asked."""
    variants = (Variant(question, values) for values in asked.variants)
    return len(set(map(question.part(step).typed_key, variants))) > 1


def _with_answers(question: Question, answers: Mapping[str, str]) -> Table:
    """Its table with those answers, by step, and without the words that defended the old ones."""
    table = deepcopy(dict(question.written))
    steps = Fields(table).items("step") or [table]
    for part, written in zip(question.parts, steps, strict=True):
        if (answer := answers.get(part.name)) is None:
            continue
        written.pop("reply", None)
        if isinstance(part, Choice):
            written["option"] = [
                {"text": text, "right": letter == answer} for letter, text in part.choices.items()
            ]
        else:
            written["answer"] = answer
    return table | {"solution": "Your teacher has corrected the answer to this question."}
