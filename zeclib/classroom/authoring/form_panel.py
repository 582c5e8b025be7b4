"""The question form, with the question as a learner will see it and whatever is wrong with it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from secrets import token_hex
from typing import Any

import htpy as h
from htpy import Node

from zeclib.classroom.authoring import own_files
from zeclib.classroom.authoring.findings import Findings, findings, spread
from zeclib.classroom.authoring.form import Form
from zeclib.classroom.authoring.form_boxes import boxes
from zeclib.classroom.authoring.preview import Preview
from zeclib.controls import advice, button, faint, refusal, row
from zeclib.course.notebooks import lesson_cells
from zeclib.engine.errors import Refusal
from zeclib.panels.panel import NOTICE, Panel
from zeclib.panels.state import Setting
from zeclib.questions import BankError, Lesson, Question, Variant, bank
from zeclib.questions.model import in_words
from zeclib.questions.on_page import shown_by
from zeclib.text.markup import grid, html
from zeclib.text.typeset import markdown
from zeclib.text.wording import counted

_ANSWERS_SHOWN = 5
_CHANGED = (
    "A homework file that is already given out keeps its words. If you corrected the answer, Mark "
    "offers to use that, under To check."
)


class QuestionForm(Panel):
    """What is in its boxes is kept as it is typed, and goes into a file only when it is saved."""

    offers_restart, is_teachers = False, True
    held = Setting[dict[str, Any]]({})  # the form, or nothing while it is shut
    opened_as = Setting[dict[str, Any]]({})
    slug = Setting("")  # of the saved question that is being changed
    opening = Setting("")  # so that the page never puts one question's typing in another's boxes

    def __init__(self, lessons: Callable[[], list[Lesson]], saved: Callable[[str], None]) -> None:
        self._lessons, self._saved = lessons, saved
        self._preview: Preview | None = None
        self._tried_whole: dict[str, Any] = {}  # the form when all its numbers were last tried
        super().__init__("question form")

    @property
    def form(self) -> Form:
        """A copy of what the boxes hold."""
        return Form.from_plain(self.held)

    def open(self, form: Form, slug: str = "") -> None:
        """Begin a new question from that form, or else change the saved one with that slug."""
        form.file = form.file or own_files.usual_file()
        self.held, self.opened_as = form.plain(), form.plain()
        self.slug, self.opening, self._preview = slug, token_hex(4), None
        self.notice = self.asking = None

    def typed(self, texts: Mapping[str, str]) -> None:
        if self.held:
            self._change(lambda form: form.type_in(texts))

    def do_add(self, rows: str) -> None:
        self._change(lambda form: form.add_row(rows))

    def do_remove(self, which: str) -> None:
        rows, at = which.split()
        if any("".join(each.values()).strip() for each in self.form.rows[rows][int(at) :][:1]):
            self.ask("Remove it, with what you typed in it?", "Yes, remove it")
        self._change(lambda form: form.remove_row(rows, int(at)))

    def do_leave_out(self, _: str) -> None:
        faulty = findings(self.form, every=True).faulty
        self._change(lambda form: form.skip.extend(map(dict, faulty)))

    def do_put_back(self, _: str) -> None:
        self._change(lambda form: form.skip.clear())

    def do_cancel(self, _: str) -> None:
        if self.held != self.opened_as:
            self.ask("Close the form, and lose what you have not saved?", "Yes, lose it")
        self.held = {}

    def do_save(self, _: str) -> None:
        if not self.held:  # the second half of a double click
            return
        form, self._tried_whole = self.form, self.held
        if findings(form, every=True).mistake:
            raise Refusal("It is not saved yet, for the reason below.")
        if not form.title.strip():
            raise Refusal("It is not saved yet. Give it a title.")
        slug, was_in = self.slug, self.opened_as["file"]
        if slug and not own_files.document(was_in):
            gone = f"{was_in}.toml has gone or been edited by hand, so the form leaves it alone."
            self.ask(f"{gone} Save this as a new question?", "Yes, save it as new")
            slug = ""
        file = form.file if own_files.document(form.file) else own_files.usual_file()
        table = form.table(slug or own_files.new_slug(form.title))
        own_files.save(file, [table])
        if slug and file != was_in:
            own_files.remove(was_in, slug)
        self.held = {}
        then = _CHANGED if slug else "You can set it now, under Set homework."
        where = _whether_on_page(bank.lesson(file), table["slug"])
        self._saved(f"Saved “{table['title']}”. {where}{then}")

    def _change(self, change: Callable[[Form], None]) -> None:
        if self.held:
            change(form := self.form)
            self.held, self.notice = form.plain(), None

    def render(self) -> Node:
        if not self.held:
            return None
        self.drafts.scope = self.opening
        form, lessons = self.form, self._lessons()
        found = findings(form, every=self.held == self._tried_whole)
        skills = {
            skill.slug: f"{lesson.numbered_title.partition('.')[0]}: {skill.title}"
            for lesson in lessons
            for skill in lesson.skills
        }
        writable = set(filter(own_files.document, own_files.own_names()))
        files = {own_files.usual_file(): "My questions"} | {
            each.name: each.numbered_title for each in lessons if each.name in writable
        }
        save = row(button("Save the question", "save", primary=True), button("Close", "cancel"))
        return h.div(data_key=self.opening)[
            h.div(".zl-title", data_top=True)[
                "Change a question" if self.slug else "A new question"
            ],
            h.div(".zl-writing")[
                h.div(".zl-question-form")[boxes(form, skills, files)],
                h.div(".zl-beside")[h.div[self._beside(form, found)]],
            ],
            h.div(".zl-form-foot")[
                h.div[NOTICE, h.div(role="status", data_key="found")[_verdict(found)]], save
            ],
        ]

    def _beside(self, form: Form, found: Findings) -> Node:
        shown = self._as_seen(found.question) if found.question else None
        return [
            bool(found.question) and _left_out(form),
            h.div(data_key="seen")[h.b["As a learner sees it"], shown or _words_so_far(form)],
        ]

    def _as_seen(self, question: Question) -> Node:
        if not self._preview or self._preview.question.part().kind != question.part().kind:
            self._preview = Preview(question)
        self._preview.question = question
        try:
            html(self._preview.render())
        except Refusal:  # the findings say why
            return None
        return self._preview, _answers(question)


def _whether_on_page(lesson: Lesson, slug: str) -> str:
    """A sentence on whether the lesson's page shows that question, if the lesson has a page."""
    if not (cells := lesson_cells(lesson.name)):
        return ""
    page, is_shown = f"the page of {lesson.numbered_title}", slug in shown_by(cells, lesson)
    if not lesson.questions[slug].in_lesson:
        so = "delete its cell from" if is_shown else "it is not on"
        return f"It is kept for tests, so {so} {page}. "
    if is_shown:
        return f"You will find it on {page} when you next open that. "
    return f'To show it on {page}, add a code cell there with exercise("{slug}"). '


def _words_so_far(form: Form) -> Node:
    words: Node = faint["The question will appear here."]
    with suppress(Refusal):  # TeX is often unfinished while it is typed
        words = markdown(form.ask) or words
    return h.div(".zl-waiting")[words]


def _verdict(found: Findings) -> Node:
    if not found.question:
        return h.p(".zl-next")[h.b["Next: "], _with_code(found.mistake)]
    count = len(found.question.variants)
    if found.mistake:
        leave_out = button("Leave out the numbers that go wrong", "leave_out")
        share = f" It goes wrong with {len(found.faulty)} of the {found.tried} sets tried."
        said = refusal[_with_code(found.mistake), bool(found.faulty) and share]
        return said, bool(found.faulty) and row(leave_out)
    tried = f"any of its {count} sets of numbers" if count > 1 else "it"
    if found.tried < count:
        tried = f"{found.tried} of its {count} sets of numbers. Saving tries them all"
    return h.p(".zl-success")[f"Proofreading finds no mistake in {tried}."]


def _with_code(text: str) -> Node:
    return [h.code[piece] if at % 2 else piece for at, piece in enumerate(text.split("`"))]


def _left_out(form: Form) -> Node:
    if not (skipped := form.skipped()):
        return None
    sets = "; ".join(map(in_words, skipped[:3])) + "; …" * (len(skipped) > 3)
    return row(advice[f"Left out ({len(skipped)}): {sets}"], button("Put them back", "put_back"))


def _answers(question: Question) -> Node:
    """The right answer for a few sets of its numbers."""
    part = question.part()
    if part.in_words:
        return None

    def key(variant: Variant) -> Node:
        try:
            return markdown(part.printed_key(variant), inline=True)
        except BankError:
            return "none"

    variants = spread(question, _ANSWERS_SHOWN)
    if not variants[0].values:
        return h.p["The answer, for everyone: ", key(variants[0])]
    sets = f"{len(variants)} of {counted(len(question.variants), 'set')} of numbers"
    return grid([sets, "Answer"], [(in_words(each.values), key(each)) for each in variants])
