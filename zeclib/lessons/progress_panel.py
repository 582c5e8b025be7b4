"""How far the learner has got, and the file that carries their work to another computer."""

from collections.abc import Sequence

import htpy as h
from htpy import Node

from zeclib.controls import advice, box, button, file_box, news, refusals, row, title
from zeclib.course.notebooks import core_cells, in_sittings, lesson_names, link
from zeclib.panels.actions import File
from zeclib.panels.host import Host
from zeclib.panels.panel import NOTICE, Panel
from zeclib.questions import bank
from zeclib.questions.model import BankError, Lesson
from zeclib.questions.on_page import core_questions, shown_by
from zeclib.questions.work import Standing, standing
from zeclib.text.markup import grid
from zeclib.widgets.learner_panel import (
    WhoIsWorking,
    download_progress,
    load_progress,
    make_sure_of_name,
)

_Standings = Sequence[tuple[str, Standing]]  # each with its question's title
_WORDS: dict[Standing, tuple[str, str]] = {
    "done": ("✓", "done"),
    "shown": ("S", "solution seen"),
    "tried": ("•", "tried"),
    "new": ("", "not tried"),
}
_ONLY_SEEN = (
    "Reading a solution does not finish a question. Go back and answer it, with new numbers if it "
    "offers “Another like this”."
)


def progress_report(lesson: str | int | None = None) -> Host:
    """Return a panel of the learner's progress, with buttons to download it and to load it.

    It covers the whole course, or the one `lesson` whose number or name is given.
    """
    return Host(ProgressReport(None if lesson is None else bank.lesson(lesson)))


class ProgressReport(Panel):
    static = "**Your progress**, with buttons to download your work and to load it again."
    styles = ("exercises.css",)
    questions = None

    def __init__(self, lesson: Lesson | None) -> None:
        self._lesson, self._who = lesson, WhoIsWorking()
        self._lessons = [lesson] if lesson else [it for it in bank.lessons() if it.is_numbered]
        self._cores = {each.name: _core(each) for each in self._lessons}
        self._sittings = in_sittings(core_cells(lesson.name)) if lesson else []
        self._next = _what_next(lesson) if lesson else None
        self.follow().look()
        super().__init__()

    def do_download(self, _: str) -> None:
        self.news = f"{download_progress(self)} It holds your work in every lesson."

    def do_hand_in(self, _: str) -> None:
        from zeclib.classroom.homework.hand_ins import write_hand_in
        from zeclib.classroom.homework.lesson_drafts import send_drafts
        from zeclib.classroom.homework.lesson_hand_in import lesson_hand_in

        if self._lesson:
            make_sure_of_name(self)
            taken = send_drafts(self._lesson, self)
            work = lesson_hand_in(self._lesson, self.progress)
            self.downloads.append(File(work.file_name, write_hand_in(work), "application/json"))
            self.news = f"Look for {work.file_name} in your downloads, and send it to your teacher."
            self.news += taken

    def do_load(self, _: str) -> None:
        for file in self.uploads:
            self.news = load_progress(self, file)

    def render(self) -> Node:
        mistakes = [mistake for lesson in self._lessons for mistake in lesson.mistakes.values()]
        key = [h.span[_square(state), " ", word] for state, (_, word) in _WORDS.items()]
        download = button("Download my progress", "download", primary=True)
        hand_in = bool(self._lesson) and button("Hand in this lesson", "hand_in")
        return box("zl-progress", "Your progress")[
            title["Your progress"],
            self._questions(self._lesson) if self._lesson else self._course(),
            h.p(".zl-advice.zl-key", aria_hidden="true")[key],
            self._next,
            row(download, hand_in, file_box("Load a progress file", "load")),
            news(self.news),
            NOTICE,
            refusals(*self.progress.notices, *mistakes),
            advice[
                "Your work is kept where this notebook runs, and sent nowhere else. To carry on "
                "at another computer, download it, and load the file there."
            ],
            self._who,
        ]

    def _standings(self, lesson: Lesson) -> tuple[_Standings, _Standings]:
        """The standings of the questions that finish the lesson, and of those that go further."""
        found = {q.slug: (q.title, standing(q, self.progress)) for q in lesson.questions.values()}
        core = [found.pop(slug) for slug in self._cores[lesson.name]]
        return core, [each for slug, each in found.items() if lesson.questions[slug].in_lesson]

    def _questions(self, lesson: Lesson) -> Node:
        core, further = self._standings(lesson)
        finished = _finished(core) and h.b["You have finished this lesson. "]
        begun = [(name, state) for name, state in further if state != "new"]
        extra = (
            bool(further)
            and h.p[f"Going further: {_done(further)} done. You need none of those to finish."]
        )
        seen = any(state == "shown" for _, state in core) and f" {_ONLY_SEEN}"
        said = h.p[finished, f"{_done(core)} done in this lesson.", seen]
        lists = self._by_sitting(lesson, core) if len(self._sittings) > 1 else _listed(core)
        return said, lists, extra, bool(begun) and _listed(begun)

    def _by_sitting(self, lesson: Lesson, core: _Standings) -> Node:
        found, lists = dict(zip(self._cores[lesson.name], core, strict=True)), []
        for number, cells in enumerate(self._sittings, 1):
            its = [found[slug] for slug in shown_by(cells, lesson) if slug in found]
            done = f"{_done(its)} done" + ", finished" * _finished(its)
            lists.append((h.p[h.b[f"Sitting {number}: "], done, "."], _listed(its)))
        return lists

    def _course(self) -> Node:
        rows = []
        for lesson in self._lessons:
            standings, further = self._standings(lesson)
            squares = [_square(state, name) for name, state in standings]
            done = _done(standings) + ", finished" * _finished(standings)
            rows.append((lesson.numbered_title, squares, done, _done(further) if further else "–"))
        return grid(["Lesson", "Questions", "Done", "Going further"], rows)


def _core(lesson: Lesson) -> list[str]:
    """The questions that finish a lesson, in its order. With no notebook, that is all of them."""
    asked = [slug for slug in core_questions(lesson) if slug in lesson.questions]
    return list(dict.fromkeys(asked or (s for s, q in lesson.questions.items() if q.in_lesson)))


def _what_next(lesson: Lesson) -> Node:
    name = next((name for name in lesson_names() if name > lesson.name), None)
    onward = ["Go on to ", link(name)[_titled(name)], "."] if name else "That was the last lesson."
    practice = link("practice")["ten minutes of practice"]
    return h.p[
        h.b["What next?"],
        [" ", onward, " Tomorrow, come back for ", practice],
        ": it asks again what you found hard, with new numbers.",
    ]


def _titled(name: str) -> str:
    try:
        return bank.lesson(name).numbered_title
    except BankError:  # a teacher's notebook that has no questions
        return name


def _listed(standings: _Standings) -> Node:
    return h.ul[
        [
            h.li[_square(state), f" {name}", h.span(".zl-unseen")[f": {_WORDS[state][1]}"]]
            for name, state in standings
        ]
    ]


def _finished(standings: _Standings) -> bool:
    return bool(standings) and all(state == "done" for _, state in standings)


def _done(standings: _Standings) -> str:
    return f"{sum(state == 'done' for _, state in standings)} of {len(standings)}"


def _square(state: Standing, name: str = "") -> Node:
    sign, word = _WORDS[state]
    named = {"role": "img", "aria-label": f"{name}: {word}", "title": f"{name}: {word}"}
    return h.span(f".zl-square.zl-{state}", named if name else {"aria-hidden": "true"})[sign]
