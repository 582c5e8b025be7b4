"""The learner's side: sign in, answer, hand in. It shows no mark, hint or solution."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import htpy as h
from htpy import Node

from zeclib.classroom.homework.assignments import Assignment, HomeworkError
from zeclib.classroom.homework.begun import (
    BegunHomework,
    begun_homeworks,
    blank_hand_in,
)
from zeclib.classroom.homework.hand_ins import (
    Task,
    as_text,
    is_hand_in,
    read_hand_in,
    write_hand_in,
)
from zeclib.classroom.homework.homework_files import (
    HomeworkFile,
    is_homework_file,
    read_homework_file,
)
from zeclib.classroom.homework.old_folders import take_in_old_homework
from zeclib.controls import box, button, claim, file_box, news, refusals, row, text_box, title
from zeclib.keeping import names
from zeclib.keeping.progress import NAME, Change
from zeclib.keeping.who import called
from zeclib.panels.actions import File
from zeclib.panels.drafts import MOST_DRAFT
from zeclib.panels.host import widget
from zeclib.panels.panel import NOTICE, Panel
from zeclib.questions import BankError, Mark, Variant
from zeclib.questions.blanks import read_blank
from zeclib.questions.part import Part
from zeclib.questions.work import MOST_CHARACTERS
from zeclib.text.markup import html
from zeclib.text.typeset import markdown, maths
from zeclib.text.wording import counted, explained
from zeclib.widgets.answer_boxes import other_answer, question_box, step
from zeclib.widgets.learner_panel import WhoIsWorking, carry_on_as, make_sure_of_name, sit_down_as

_LOOK_FOR = "Look for"


class _Box(NamedTuple):
    task: Task
    variant: Variant
    part: Part

    @property
    def name(self) -> str:
        return f"{self.task.slug}.{self.part.name}"

    def texts(self, answer: str, reason: str) -> dict[str, str]:
        """What each of its controls holds, the reason's last."""
        return self.part.boxes(self.name, answer) | {f"{self.name}-reason": reason}


@widget
class Homework(Panel):
    """Asks for a name and the teacher's code or file, and gives that learner's own questions."""

    static = "**Your homework.** It asks for your name and the code from your teacher."
    styles = ("exercises.css", "diagrams.css", "marking.css")

    def __init__(self) -> None:
        take_in_old_homework(self.follow())
        self._who = WhoIsWorking()
        self._files: dict[Assignment, HomeworkFile] = {}  # they serve the next learner too
        super().__init__()

    def rebuild(self, moves: Sequence[Any]) -> None:
        self._begun: BegunHomework | None = None
        self._asked: dict[int, list[_Box]] = {}  # by the question's number
        self._handed_in = self.drafts.scope = ""
        self._name = ""  # of a learner who has come back for another homework
        self._code = ""  # of the file that has just been loaded

    def hear(self, change: Change) -> None:
        super().hear(change)
        if any(key == NAME or key.startswith("homework ") for key in change.keys):
            self._handed_in = self._handed_in and "You have changed something, so hand in again."
            self.changed()

    def do_start(self, _: str) -> None:
        if self._begun:  # a second click, sent before the page had changed
            return
        name = self.fields.get("name", "")
        if not (code := self.fields.get("code", "").strip() or self._code):
            raise HomeworkError("Type the code from your teacher, or load the file that they sent.")
        assignment = Assignment.read(code)
        homework = self._files.get(assignment, assignment)
        theirs = (p for p in called(self.follow()) if names.alike(p.name, name))
        if all(each.cover.assignment != assignment for p in theirs for each in begun_homeworks(p)):
            blank_hand_in(homework, name, "")  # it refuses before anyone is seated
        if not self._name or name != self._name:
            sit_down_as(self, name)
        self._sit_at(BegunHomework.open(homework, self.progress))

    def do_resume(self, value: str) -> None:
        code, _, folder = value.partition(" ")
        for learner in called(self.follow()):
            if learner.folder.name == folder:
                carry_on_as(self, learner)
                self._sit_at(BegunHomework.open(Assignment.read(code), learner))

    def do_load_homework(self, _: str) -> None:
        for file in self.uploads:
            if not is_homework_file(file.content) and not is_hand_in(file.content):
                raise HomeworkError(
                    f"{file.name} was not loaded. It is not a homework file, which has a name such "
                    "as homework-10B-YD23.json. If your teacher sent a zip, unpack it first."
                )
        self.do_load("")

    def do_load(self, _: str) -> None:
        """Either box takes either file, since learners will not always tell them apart."""
        for file in self.uploads:
            with explained(f"{file.name} was not loaded."):
                if is_homework_file(file.content):
                    self._take(read_homework_file(file.content), file.name)
                    continue
                hand_in = read_hand_in(file.content)
                if not hand_in.assignment.class_code:
                    raise HomeworkError("It is a lesson's work, for your teacher, not a homework.")
            known = (
                p
                for p in called(self.follow())
                for d in begun_homeworks(p)
                if d.cover.id == hand_in.id
            )
            if owner := next(known, None):
                carry_on_as(self, owner)
            else:
                sit_down_as(self, hand_in.name)
            self._sit_at(BegunHomework.load(hand_in, self.progress))

    def _take(self, file: HomeworkFile, name: str) -> None:
        assignment, questions = file.assignment, counted(len(file.questions), "question")
        self._files[assignment], self._code = file, assignment.code
        self.drafts.drop("code")
        self.news = (
            f"{name} has {questions} for class {assignment.class_code}. Give your name, and press "
            "Start."
        )

    def typed(self, texts: Mapping[str, str]) -> None:
        """Here a draft is the answer."""
        if not self._begun:
            super().typed(texts)
            return
        for each in (each for boxes in self._asked.values() for each in boxes):
            before = each.texts(*self._begun.typed(each.task, each.part.name))
            *now, reason = (texts.get(name, old)[:MOST_DRAFT] for name, old in before.items())
            if [*now, reason] != list(before.values()):
                self._begun.keep(each.task, each.part.name, each.part.joined(now), reason)

    def do_settle(self, chosen: str) -> None:
        name, _, place = chosen.rpartition(" ")
        for each in (each for boxes in self._asked.values() for each in boxes):
            if self._begun and each.name == name:
                box = each.task, each.part.name
                given = [self._begun.typed(*box), *self._begun.typed_elsewhere(*box)]
                if int(place) < len(given):
                    self._begun.keep(*box, *given[int(place)])

    def do_check(self, _: str) -> None:
        """Enter in a box. What was typed has come with it."""

    def do_another(self, _: str) -> None:
        """Goes back to the box for a code. The answers are saved, and can be carried on."""
        if self.follow().not_saving and not self._handed_in.startswith(_LOOK_FOR):
            self.ask("These answers are not saved, or handed in. Leave them?", "Yes, leave them")
        self.rebuild(())
        self.drafts.clear()
        self._name = self.progress.name

    def do_hand_in(self, _: str) -> None:
        if self._begun:
            make_sure_of_name(self)
            hand_in = self._begun.hand_in()
            self.downloads.append(
                File(hand_in.file_name, write_hand_in(hand_in), "application/json")
            )
            self._handed_in = (
                f"{_LOOK_FOR} {hand_in.file_name} in your downloads, and send that file to your "
                "teacher. Nothing has been sent yet."
            )

    def _sit_at(self, begun: BegunHomework) -> None:
        self._begun, self._handed_in, self.drafts.scope = begun, "", begun.cover.id
        self.drafts.clear()
        self._asked = {n: _boxes(begun, task) for n, task in enumerate(begun.cover.tasks, 1)}

    def render(self) -> Node:
        return self._paper(self._begun) if self._begun else self._door()

    def _door(self) -> Node:
        buttons = [
            button(f"Carry on as {name} ({code})", "resume", f"{code} {learner.folder.name}")
            for learner, name in called(self.follow()).items()
            for code in (begun.cover.assignment.code for begun in begun_homeworks(learner))
        ]
        return box("zl-marking zl-uploads", "Homework", data_key="door")[
            title["Who is working?"],
            row(
                text_box("Your full name", "name", self._name, enter="start", data_home=True),
                text_box(
                    "Homework code",
                    "code",
                    self._code,
                    enter="start",
                    size=28,
                    autocapitalize="characters",
                ),
                button("Start", "start", primary=True),
            ),
            row(file_box("Or load your teacher's homework file", "load_homework")),
            [NOTICE, news(self.news)],
            bool(buttons) and [h.h3["Begun on this computer"], row(buttons)],
            h.h3["Begun somewhere else?"],
            row(file_box("Load your hand-in file", "load")),
        ]

    def _paper(self, begun: BegunHomework) -> Node:
        cover = begun.cover
        other_bank = (
            "This was begun with other questions than those that your teacher set. Your answers "
            "will be marked, but tell your teacher."
        ) * (not cover.assignment.is_of([task.slug for task in cover.tasks]))
        not_saving = (
            "This computer cannot save your answers. Press Hand in before you close the notebook, "
            "and load that file next time."
        ) * bool(self.follow().not_saving)
        top = box("", "Your homework", tabindex=-1, data_home=True)[
            row(
                title[f"Homework for {begun.progress.name}"],
                button("Another homework", "another"),
            ),
            h.p[
                f"{cover.assignment.code}. To stop for now, or when you have finished, press ",
                h.b["Hand in"],
                " at the foot.",
            ],
            refusals(other_bank, *begun.progress.notices, not_saving),
        ]
        foot = box("", "Hand in")[
            row(button("Hand in", "hand_in", primary=True)),
            h.p[self._left(begun)],
            news(self._handed_in),
            NOTICE,
            refusals(not_saving),
        ]
        questions = [self._question(begun, number) for number in self._asked]
        return h.div(".zl-homework", data_key=cover.id)[top, questions, foot, self._who]

    def _left(self, begun: BegunHomework) -> str:
        def where(numbers: list[int]) -> str:
            return f"question{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))}"

        given = [
            (n, b, begun.typed(b.task, b.part.name))
            for n, boxes in self._asked.items()
            for b in boxes
        ]
        empty = sorted({n for n, _, (text, _) in given if not text.strip()})
        unread = sorted({n for n, b, typed in given if _reading(b.variant, b.part.name, *typed)[1]})
        return " ".join(
            [f"Still to finish: {where(empty)}." if empty else "Every box has an answer."]
            + [f"Look again at the note in {where(unread)}."] * bool(unread)
        )

    def _question(self, begun: BegunHomework, number: int) -> Node:
        if not (boxes := self._asked[number]):
            return refusals(
                f"Question {number} has changed in this copy of the course, and cannot be shown. "
                "Any answer that you gave is still handed in."
            )
        variant = boxes[0].variant
        steps = [
            step(variant, each.part, self._box(begun, each), counted(each.part.marks, "mark"))
            for each in boxes
        ]
        tag = f"Question {number}"
        worth = h.div(".zl-count.zl-worth")[counted(sum(b.part.marks for b in boxes), "mark")]
        return question_box(variant.question, tag, worth, variant.asked, steps)

    def _box(self, begun: BegunHomework, each: _Box) -> Node:
        text, reason = begun.typed(each.task, each.part.name)
        reading, problem = _reading(each.variant, each.part.name, text, reason)
        saved = "Not saved." if self.follow().not_saving else "Saved."
        said = bool(text.strip() or reason.strip()) and [saved, reading, " ", problem]
        status = h.span(class_=["zl-saved", {"zl-amiss": bool(problem)}], role="status")
        about = claim(" ".join(each.texts("", "")), "Not saved yet.")
        others = [
            other_answer(
                each.variant, each.part, *texts, use=f"{each.name} {at}", keep=f"{each.name} 0"
            )
            for at, texts in enumerate(begun.typed_elsewhere(each.task, each.part.name), 1)
        ]
        return each.part.box(each.variant, each.name, text, reason, status[about[said]]), others


@lru_cache(maxsize=256)
def _reading(variant: Variant, step: str, text: str, reason: str) -> tuple[Node, Node]:
    """How an answer was read, and what is amiss with its form. Never whether it is right."""
    part, text, reason = variant.question.part(step), as_text(text).strip(), reason.strip()
    if max(len(text), len(reason)) > MOST_CHARACTERS:
        return "", f"Only the first {MOST_CHARACTERS:,} characters are handed in."
    unreasoned = "Give your reason too." * bool(text and part.reason and not reason)
    if unfinished := text and part.unfinished(variant, text):
        return "", markdown(unfinished, inline=True)
    mark = part.reading(variant, text) if text else Mark("blank")
    if mark.read_as:
        return [" Read as ", maths(mark.read_as), "."], unreasoned
    if mark.status != "unreadable":
        return "", unreasoned
    return "", unreasoned or ["It cannot be read yet. ", markdown(mark.reply, inline=True)]


def _boxes(begun: BegunHomework, task: Task) -> list[_Box]:
    """The boxes of one question, or none if the bank can no longer ask it with those numbers."""
    try:
        if task.blank:
            variant = read_blank(task.slug, task.blank)
        else:
            variant = Variant(begun.cover.assignment.question(task.slug), task.values, task.figures)
        html(variant.asked)
        for part in variant.question.parts:
            step(variant, part, part.box(variant, part.name, "", "", None))
    except BankError:
        return []
    return [_Box(task, variant, part) for part in variant.question.parts]
