"""A teacher's own questions: write, copy, change and remove them, and carry them in a file."""

import htpy as h
from htpy import Node

from zeclib.classroom.authoring import own_files
from zeclib.classroom.authoring.form import KINDS, Form, can_hold
from zeclib.classroom.authoring.form_panel import QuestionForm
from zeclib.classroom.authoring.loading import load
from zeclib.controls import advice, box, button, file_box, menu, news, note, refusals, row
from zeclib.course.notebooks import asked_in
from zeclib.engine.errors import Refusal
from zeclib.panels.actions import File
from zeclib.panels.host import widget
from zeclib.panels.panel import NOTICE, Panel
from zeclib.questions import Lesson, Question, bank
from zeclib.text.wording import counted

_BY_HAND = "This file was edited by hand, so the form leaves it alone. You can copy from it."


@widget
class MyQuestions(Panel):
    """Lists the teacher's own questions, and opens the form in which one is written."""

    static = "**Your own questions.** Write one in a form, or start from a copy of ours."
    styles = ("exercises.css", "authoring.css")

    def __init__(self) -> None:
        self._lessons, self._source = bank.question_files(), ""
        self._copyable: list[Question] = []
        self._form = QuestionForm(lambda: self._lessons, self._say)
        super().__init__()
        own_files.readers.add(self)

    def read_bank(self) -> None:
        """List the questions as their files stand now."""
        self._lessons = bank.question_files()
        self.do_source(self._source)
        self.changed()

    def _say(self, words: str) -> None:
        self.news = words

    def do_new(self, _: str) -> None:
        self._open(Form())

    def do_source(self, name: str) -> None:
        self._source = name
        its = (q for each in self._lessons if each.name == name for q in each.questions.values())
        self._copyable = list(filter(can_hold, its))

    def do_copy(self, which: str) -> None:
        form = Form.of(self._in_form(which or f"{self._source}/{self.fields.get('original', '')}"))
        form.unwrap()
        self._open(form)

    def do_edit(self, which: str) -> None:
        question = self._in_form(which)
        form = Form.of(question)
        form.file = question.file.removesuffix(".toml")
        if not own_files.document(form.file):
            raise Refusal(_BY_HAND)
        self._open(form, question.slug)

    def _named(self, which: str) -> Question:
        """It goes by its file too, since a duplicated file has the same slugs."""
        self.read_bank()
        name, _, slug = which.rpartition("/")
        for each in self._lessons:
            if each.name == name and slug in each.questions:
                return each.questions[slug]
        raise Refusal(f"That question is no longer in {name}.toml, or has a mistake in it.")

    def _in_form(self, which: str) -> Question:
        if not can_hold(question := self._named(which)):
            raise Refusal(f"“{question.title}” has parts for which the form has no box.")
        return question

    def _open(self, form: Form, slug: str = "") -> None:
        if not self._form.held:  # or a double click would begin it again
            self._form.open(form, slug)

    def do_delete(self, which: str) -> None:
        question = self._named(which)
        name, slug = question.file.removesuffix(".toml"), question.slug
        asks = f" The notebook {name} asks it, so delete its cells there too."
        self.ask(
            f"Delete “{question.title}” for good?{asks * (slug in asked_in(name))}",
            "Yes, delete it",
        )
        own_files.remove(name, slug)
        self.news = f"Deleted “{question.title}”."

    def do_download(self, name: str) -> None:
        path = own_files.exercises() / f"{name}.toml"
        self.read_bank()
        if name not in own_files.own_names():
            raise Refusal(f"{path.name} is no longer there.")
        self.downloads.append(File(path.name, path.read_bytes(), "application/toml"))
        self.news = f"Look for {path.name} in your downloads. It holds the answers: keep it safe."

    def do_load(self, _: str) -> None:
        for file in self.uploads:
            self.news = load(file, self.ask)

    def render(self) -> Node:
        shut = not self._form.held and h.div(data_key="list")[self._list()]
        return box("zl-authoring", "Your own questions")[self._form, shut]

    def _list(self) -> Node:
        own = own_files.own_names()
        sources = {"": "choose a lesson"} | {it.name: it.numbered_title for it in self._lessons}
        originals = {each.slug: each.title for each in self._copyable}
        chosen = [menu("Question", "original", originals, ""), button("Copy it", "copy")]
        none = bool(self._source) and note["The form has no boxes for any question of that lesson."]
        return [
            h.div(".zl-title", data_top=bool(self.news))["Your own questions"],
            row(button("Write a question", "new", primary=True, data_home=True)),
            row(
                menu("Or start from a copy, from", "source", sources, self._source, "source"),
                h.span(".zl-row", data_key=self._source)[chosen if originals else none],
            ),
            news(self.news),
            NOTICE,
            [_file(each) for each in self._lessons if each.name in own],
            row(file_box("Load a file of questions", "load")),
            advice[
                "Binder forgets your questions when you leave, and a web site keeps them only in "
                "this browser. Download their file, and load it next time."
            ],
        ]


def _file(lesson: Lesson) -> Node:
    is_forms = own_files.document(lesson.name) is not None
    name = f"{lesson.name}.toml"
    return h.section(".zl-own-file", aria_label=name, data_key=name)[
        row(
            h.b[lesson.numbered_title],
            note[f"exercises/{name}, {counted(len(lesson.questions), 'question')}"],
            button("Download", "download", lesson.name, aria_label=f"Download {name}"),
        ),
        not is_forms and advice[_BY_HAND],
        refusals(*lesson.mistakes.values()),
        h.ul[[_question(each, is_forms) for each in lesson.questions.values()]],
    ]


def _question(question: Question, is_forms: bool) -> Node:
    def does(label: str, action: str) -> Node:
        which = f"{question.file.removesuffix('.toml')}/{question.slug}"
        return button(label, action, which, aria_label=f"{label} {question.title}")

    about = [KINDS.get(question.part().kind, "").lower(), "kept for tests" * question.for_tests]
    call = question.in_lesson and h.code[f'exercise("{question.slug}")']
    return h.li(data_key=question.slug)[
        h.span[question.title, " ", note[", ".join(filter(None, about))], " ", call],
        is_forms and does("Change", "edit"),
        does("Copy", "copy"),
        is_forms and does("Delete", "delete"),
    ]
