"""The teacher's side: choose a lesson or some skills, and get a code, a file or a quiz."""

from collections.abc import Iterable, Sequence
from typing import Any

import htpy as h
from htpy import Node

from zeclib.classroom import mixing
from zeclib.classroom.authoring import own_files
from zeclib.classroom.homework.assignments import Assignment, fit_for_homework, worth
from zeclib.classroom.homework.given_panel import GivenPanel, due_box, name_box, read_due
from zeclib.classroom.homework.homework_files import variants_for_file
from zeclib.classroom.marking.class_bar import ClassBar
from zeclib.classroom.marking.corrections import corrections_in
from zeclib.classroom.marking.homework_life import WITHDRAWN, life_of, naming
from zeclib.classroom.marking.markbook import Entry
from zeclib.classroom.marking.teachers_classes import teachers_classes
from zeclib.classroom.printouts import zipped
from zeclib.controls import box, button, menu, news, note, refusals, row, tick_box, title
from zeclib.panels.actions import File
from zeclib.panels.host import widget
from zeclib.panels.panel import NOTICE, Panel
from zeclib.panels.state import Setting
from zeclib.questions import BankError, Question, Variant, bank, lessons
from zeclib.questions.answers_shown import shows_an_answer
from zeclib.text.wording import counted, listed

_BY_SKILL = "/skills"  # no file has such a name


@widget
class SetHomework(Panel):
    """Gives a homework out to the open class, or prints a quiz.

    The same questions and class always give the same code. If any question is the teacher's own,
    or is edited, the homework is given out as a file.
    """

    static = "**Set homework.** Choose a lesson and its questions, and get the code to give out."
    styles = ("exercises.css", "diagrams.css", "marking.css", "setting.css")
    offers_restart, is_teachers = False, True
    source = Setting("")  # a lesson's name
    skills = Setting[list[str]]([])
    ticked = Setting[list[str]]([])
    shows_words = Setting(False)

    def __init__(self) -> None:
        self._lessons = {each.name: each for each in lessons() if fit_for_homework(each)}
        self._class_bar, self._classes = ClassBar(), teachers_classes()
        self._given, self._opening = GivenPanel(self._classes), self._classes.openings
        super().__init__("set homework")
        self._classes.watch(self._follow)
        own_files.readers.add(self)

    def read_bank(self) -> None:
        """Offer the questions as their files stand now."""
        self._lessons = {each.name: each for each in lessons() if fit_for_homework(each)}
        self.rebuild(())
        self.changed()

    def _follow(self) -> None:
        """The ticks stay for the next class. Its date, its code and its notices are its own."""
        if self._opening != self._classes.openings:
            self._opening = self._classes.openings
            self._given.resume()
            self.notice, self.news, self.asking = None, "", None
            self.drafts.clear()
        self.changed()

    def rebuild(self, moves: Sequence[Any]) -> None:
        if self.source != _BY_SKILL and self.source not in self._lessons:
            self.do_lesson(next((n for n in self._lessons if not n.startswith("00")), _BY_SKILL))

    def do_lesson(self, name: str) -> None:
        self.source, self.skills = name, []
        self._tick(each for each in self._from_source if not each.for_tests)

    def do_skills(self, _: str) -> None:
        """A new skill brings one question, and the ticks under the others stay as they are."""
        every = (skill.slug for lesson in self._lessons.values() for skill in lesson.skills)
        skills = {slug for slug in every if self.fields.get(f"skill-{slug}")}
        wanted = self.ticked + [each.slug for each in mixing.questions_on(skills - {*self.skills})]
        self.skills = sorted(skills)
        self._tick(each for each in self._offered if each.slug in wanted)

    def do_change(self, _: str) -> None:
        self._tick(each for each in self._offered if self.fields.get(f"ask-{each.slug}"))

    def do_words(self, _: str) -> None:
        self.shows_words = bool(self.fields.get("words"))

    def do_all(self, _: str) -> None:
        self._tick([] if self._chosen else (it for it in self._from_source if not it.for_tests))

    def _tick(self, questions: Iterable[Question]) -> None:
        """Other ticks make another draft, so the last code is put away."""
        if (slugs := [each.slug for each in questions]) != self.ticked:
            self.ticked, self._given.shown = slugs, None

    def do_give(self, _: str) -> None:
        """Gives the draft out. Only then has it a code, so no code is for other questions."""
        self.do_change("")
        book = self._given.open_book()
        due = read_due(self.fields.get("due", ""))
        own = [each for each in self._chosen if not bank.is_ours(each)]
        assignment = (mixing.file_of if own else mixing.homework_of)(self._chosen, book.name)
        if telling := [f"“{each.title}”" for each in own if shows_an_answer(each)]:
            self.ask(
                f"The words or the diagram of {listed(telling)} show an answer, or a number that "
                "is worked out from one. Learners see every step at once. Is that meant?",
                "Yes, give it out",
            )
        life, also = life_of(book, assignment.code), self._corrected(book.homework(assignment.code))
        if life.has_work and due and due != life.due:
            self.ask(
                f"{book.name} has had these very questions, as {assignment.code}, and work has "
                "come in. For a new homework, tick others. Should that one's date be changed?",
                "Yes, change its date",
            )
        if last := self._given.could_be_replaced_by(assignment):
            question = f"Is this in place of {last.code}, for which no work has come in?"
            if self.ask(question, "Yes, withdraw that one", "No, give out both") == 0:
                also.append(Entry(WITHDRAWN, "", last.code))
        if name := self.fields.get("name", "").strip():
            also += naming(book, assignment.code, name)
        self._given.give(assignment, due or life.due, *also)
        self.drafts.clear()  # or next week's would have this date

    def _corrected(self, earlier: Assignment) -> list[Entry]:
        """A file owes nothing to its answers, so the same one may be given again with others."""
        if not (found := corrections_in(self._chosen, earlier)):
            return []
        titles = {each.slug: each.title for each in self._chosen}
        changes = [f"“{titles[each.entry.question]}” has {each.change}" for each in found]
        question = (
            f"This is the same file as {earlier.code}, but on this computer {listed(changes)}. "
            "Which should the work be marked by?"
        )
        is_taken = self.ask(question, "My question file", "The markbook") == 0
        return [each.entry for each in found if is_taken]

    def do_quiz(self, _: str) -> None:
        """One file, so that the sheets are never without their key."""
        self.do_change("")
        pages = mixing.quiz_of(self._chosen)
        file = pages[-1].file.removesuffix("-key.html") + ".zip"
        self.downloads.append(File(file, zipped(pages), "application/zip"))
        self.news = f"Look for {file} in your downloads. It holds sheets A and B, and their key."

    @property
    def _from_source(self) -> list[Question]:
        lesson = self._lessons.get(self.source)
        return fit_for_homework(lesson) if lesson else mixing.on_offer(set(self.skills))

    @property
    def _own(self) -> list[Question]:
        """The teacher's questions that belong to no lesson. They can be set beside any."""
        listed = {each.slug for each in self._from_source}
        files = (each for each in self._lessons.values() if not each.is_numbered)
        return [it for each in files for it in fit_for_homework(each) if it.slug not in listed]

    @property
    def _offered(self) -> list[Question]:
        return self._from_source + self._own

    @property
    def _chosen(self) -> list[Question]:
        return [each for each in self._offered if each.slug in self.ticked]

    def render(self) -> Node:
        titles = {name: each.numbered_title for name, each in self._lessons.items()}
        titles[_BY_SKILL] = "Several lessons, by skill"
        lesson = self._lessons.get(self.source)
        classes = self._classes
        heading = f"Set homework for {classes.label}" if classes.is_open else "Set homework"
        return box("zl-marking", "Set homework")[
            not classes.has_bar and self._class_bar,
            title[heading],
            row(
                menu("Lesson", "lesson", titles, self.source, "lesson"),
                bool(lesson) and button("Untick all" if self._chosen else "Tick all", "all"),
                tick_box("Show each question", "words", self.shows_words, "words"),
            ),
            h.div(data_key="choices")[
                [h.p["Untick any question that you do not want."], self._ticks(self._from_source)]
                if lesson
                else self._by_skill()
            ],
            bool(own := self._own)
            and h.div(data_key="own")[h.p["Add any of your own questions."], self._ticks(own)],
            row(name_box("Call it (optional)", ""), due_box("Due on (optional)", "")),
            row(
                button("Give it out", "give", primary=True),
                button("Print it as a quiz", "quiz"),
                note[
                    f"{counted(len(self._chosen), 'question')}",
                    not self._given.shown and ": a draft",
                ],
            ),
            NOTICE,
            news(self.news),
            refusals(*lesson.mistakes.values()) if lesson else None,
            self._given,
        ]

    def _by_skill(self) -> Node:
        groups, questions, offered = [], [], self._from_source
        for lesson in self._lessons.values():
            settable = {each.skill for each in fit_for_homework(lesson)}
            ticks = []
            for skill in (each for each in lesson.skills if each.slug in settable):
                ticked = skill.slug in self.skills
                ticks.append(tick_box(skill.title, f"skill-{skill.slug}", ticked, "skills"))
                if ticked:
                    its = [each for each in offered if each.skill == skill.slug]
                    questions.append(
                        h.div(data_key=skill.slug)[h.h3[skill.title], self._ticks(its)]
                    )
            groups.append(bool(ticks) and h.fieldset[h.legend[lesson.numbered_title], ticks])
        return (
            h.p["Tick the skills. Each brings one question, which you can change below."],
            h.div(".zl-setting")[groups],
            h.div(".zl-setting")[questions],
        )

    def _ticks(self, questions: list[Question]) -> Node:
        return h.ul(".zl-ticks")[
            [
                h.li(data_key=each.slug)[
                    tick_box(each.title, f"ask-{each.slug}", each.slug in self.ticked, "change"),
                    " ",
                    note[_about(each)],
                    self.shows_words and h.div(".zl-words")[_words(each)],
                ]
                for each in questions
            ]
        ]


def _words(question: Question) -> Node:
    try:
        variant = Variant(question)
        return variant.asked, [variant.html(part.ask) for part in question.parts]
    except BankError as mistake:
        return refusals(str(mistake))


def _about(question: Question) -> str:
    notes = [question.level] * (question.level != "core")
    notes += ["kept for tests"] * question.for_tests
    notes += [counted(worth(question), "mark")]
    notes += [f"{len(question.parts)} steps"] * question.in_steps
    notes += ["written"] * any(part.in_words for part in question.parts)
    return ", ".join(notes + ["same for everyone"] * (len(variants_for_file(question)) < 2))
