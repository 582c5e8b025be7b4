"""One homework: its files to download, what to check, and each learner's marks to change."""

from collections.abc import Iterable, Sequence
from mimetypes import guess_type
from typing import Any

import htpy as h
from htpy import Node

from zeclib.classroom.homework.assignments import HomeworkError
from zeclib.classroom.homework.codes import digest
from zeclib.classroom.homework.hand_ins import file_stem
from zeclib.classroom.marking.dates import day, in_full
from zeclib.classroom.marking.decisions import title_of
from zeclib.classroom.marking.homework_life import WITHDRAWN, giving_out, joining, life_of
from zeclib.classroom.marking.learner_form import NOBODY, learner_form, whose_menu
from zeclib.classroom.marking.markbook import TOTAL, Entry
from zeclib.classroom.marking.open_class import OpenClass
from zeclib.classroom.marking.outputs import FOR_PLATFORMS, OUTPUTS
from zeclib.classroom.marking.platform_files import files_for, how_to_import, warnings_about
from zeclib.classroom.marking.register import Register, tag
from zeclib.classroom.marking.results import Results, Row, questions_met
from zeclib.classroom.marking.reteach import misconceptions
from zeclib.classroom.marking.typed_marks import read_mark
from zeclib.controls import advice, button, news, note, refusals, row, tick_box
from zeclib.keeping import names
from zeclib.panels.actions import File
from zeclib.panels.panel import NOTICE, Panel
from zeclib.text.markup import grid
from zeclib.text.typeset import markdown
from zeclib.text.wording import explained

_DOWNLOADS = {
    "gradebook.xlsx": "Gradebook (.xlsx)",
    "gradebook.csv": "Gradebook (CSV)",
    "reteach.html": "Reteach tomorrow",
    "slips.html": "Slips to print",
    "slips.zip": "Slips to send",
    "missing.html": "Who is missing",
    "moodle.csv": "Marks for Moodle",
    "moodle-feedback.zip": "Slips for Moodle",
    "canvas.csv": "Marks for Canvas",
}


class HomeworkPanel(Panel):
    """Shows one homework's marks, or one learner's with a box to change each."""

    def __init__(self, open_class: OpenClass) -> None:
        self._open_class = open_class
        super().__init__()

    def rebuild(self, moves: Sequence[Any]) -> None:
        self._open = ("", "")  # the homework and the learner on show
        self._choosing = ""  # the homework whose questions are on show

    def do_download(self, name: str) -> None:
        self._open_class.look()
        results = self._open_class.marks()
        file = f"{file_stem(results.assignment)}-{name}"
        content = (OUTPUTS | FOR_PLATFORMS)[name](results)
        self.downloads.append(File(file, content, guess_type(name)[0] or "application/zip"))
        self.news = f"Look for {file} in your downloads."
        if name in FOR_PLATFORMS:
            self.news += f" {how_to_import(results, name)}"
            self.notice = refusals(*warnings_about(results, name))

    def do_seen(self, key: str) -> None:
        self._open_class.decide(Entry("seen", key, self._open_class.code))

    def do_correct(self, key: str) -> None:
        self._open_class.look()
        offers = self._open_class.marks().corrections
        self._open_class.decide(*(it.entry for note, it in offers.items() if digest(note) == key))

    def do_learner(self, name: str) -> None:
        self._open = self._open_class.code, name
        self.drafts.clear()

    def do_back(self, _: str) -> None:
        """Saves what is typed, and goes back to the class. A box that is refused stays open."""
        self.do_marks("")
        self.do_learner("")
        self.news = ""

    def do_joined_later(self, _: str) -> None:
        if found := self._row():
            self._open_class.decide(*joining([found.learner.name], [found.homework]))

    def do_marks(self, _: str) -> None:
        found, decisions = self._row(), []
        if not found:
            return
        places = [(each.slug, each.label, each.out_of) for each in found.columns]
        for question, label, out_of in (*places, (TOTAL, "Total", self._open_class.marks().out_of)):
            was = str(found.changes.get(question, ""))
            if (text := self.fields.get(f"mark-{label}", was).strip()) != was:
                with explained(f"Nothing was changed. {label}:"):
                    decisions.append(found.decision("mark", read_mark(text, out_of), question))
        if (comment := self.fields.get("comment", found.comment).strip()) != found.comment:
            decisions.append(found.decision("comment", comment))
        self._open_class.decide(*decisions)
        self.drafts.clear()
        self.news = "Saved."

    def do_owner(self, choice: str) -> None:
        key, _, name = choice.partition(" ")
        if not name:
            return
        learner = self._open_class.marks().register.find(name)
        if learner and set(learner.tags) - {key}:
            self.ask(
                f"{name} has handed in {learner.work[0].file} already. Is this their work too? "
                "Then the later answers will count.",
                "Yes, both are theirs",
            )
        spelling = self._spelling(key, name)
        owner = Entry("owner", name * (name != NOBODY), self._open_class.code, work=key)
        self._open_class.decide(owner, *spelling)
        self._open = (self._open_class.code, name)
        self.news = "That work is set aside." if name == NOBODY else f"That work is now {name}'s."
        self.news += "".join(f" So is any other under “{each.learner}”." for each in spelling)

    def _spelling(self, key: str, name: str) -> list[Entry]:
        """The name in that file is this learner's all term, unless it could be another's too."""
        results, book = self._open_class.marks(), self._open_class.book
        listed = Register((), book.rosters, {})
        spelt = next(
            (h.name for _, h in book.received(results.assignment.code) if tag(h) == key), ""
        )
        rivals = [each for each in listed.learners if each != name and names.alike(each, spelt)]
        if results.has_roster:
            is_plain = name in listed.learners and not listed.find(spelt) and not rivals
        else:
            is_plain = name != NOBODY and names.alike(name, spelt)
        is_plain = is_plain and bool(spelt) and not names.same(name, spelt)
        return [Entry("spelling", name, learner=spelt)] * is_plain

    def do_until(self, time: str) -> None:
        if found := self._row():
            self._open_class.decide(found.decision("until", time))

    def do_withdraw(self, code: str) -> None:
        self._open_class.decide(Entry(WITHDRAWN, "", code))

    def do_give(self, _: str) -> None:
        book, assignment = self._open_class.book, self._open_class.marks().assignment
        self._open_class.decide(*giving_out(book, assignment, life_of(book, assignment.code).due))

    def do_choose(self, code: str) -> None:
        self._choosing = code

    def do_questions(self, _: str) -> None:
        slugs = [slug for slug in self._on_offer() if self.fields.get(f"counts-{slug}")]
        if not slugs:
            raise HomeworkError("At least one question must count.")
        self._open_class.decide(Entry("questions", slugs, self._open_class.code))

    def _row(self) -> Row | None:
        rows = self._open_class.results.rows if self._open_class.results else []
        return next((r for r in rows if (r.homework, r.learner.name) == self._open), None)

    def _on_offer(self) -> list[str]:
        book, assignment = self._open_class.book, self._open_class.marks().assignment
        recorded = (slug for entry in book.standing("set", assignment.code) for slug in entry.value)
        return list(dict.fromkeys([*recorded, *questions_met(book, assignment)]))

    def render(self) -> Node:
        if not (results := self._open_class.results):
            return h.p["No homework has been given out or handed in yet."]
        if found := self._row():
            return learner_form(found, results, self.news)
        downloads = [
            button(text, "download", name, primary=name == "gradebook.xlsx")
            for name, text in _DOWNLOADS.items()
            if name in (*OUTPUTS, *files_for(results))
        ]
        common = [
            h.li[
                markdown(name, inline=True),
                f": {len(learners)} of {len(results.marked)} ",
                note[f"({', '.join(learners)})"],
            ]
            for name, learners, _ in misconceptions(results)[:3]
        ]
        has_gradebook = any(
            e.source for e in self._open_class.book.standing("marked", self._open_class.code)
        )
        advised = "" if has_gradebook or self._open_class.sample else results.assignment.advice
        rows: Iterable[list[Node]] = (
            [
                button(r.learner.name, "learner", r.learner.name, class_="zl-link"),
                *map(str, (r.status, r.total, r.out_of)),
                f"{len(r.waiting)} to mark" if r.waiting and r.automatic else str(r.percent),
                r.time and day(r.time),
            ]
            for r in results.rows
        )
        table = grid(("Name", "Status", "Total", "Out of", "Percent", "Last answer"), rows)
        return [
            advised and h.p[advised],
            h.p(role="status")[h.b[f"{results.title}:"], f" {results.summary}.", self._life()],
            [h.h3["Download"], row(downloads[: len(OUTPUTS)]), row(downloads[len(OUTPUTS) :])],
            [NOTICE, news(self.news)],
            bool(common) and [h.h3["Commonest misconceptions"], h.ol[common]],
            _loose_ends(results),
            [h.h3["Marks"], advice["Press a name to change a mark, or to say whose work it is."]],
            h.div(".zl-marks", tabindex=0, role="region", aria_label="Marks")[table],
            self._questions(results),
        ]

    def _life(self) -> str:
        life = life_of(self._open_class.book, self._open_class.code)
        if life.stage == WITHDRAWN:
            return " It is withdrawn, and does not count in the term."
        return f" Due on {in_full(life.due)}." if life.due else ""

    def _questions(self, results: Results) -> Node:
        code, is_open = results.assignment.code, self._choosing == results.assignment.code
        opener = button(
            "Questions that count",
            "choose",
            code * (not is_open),
            aria_expanded=str(is_open).lower(),
        )
        book = self._open_class.book
        counting = {column.slug for column in results.columns}
        ticks = [
            h.li[
                tick_box(
                    title_of(book, code, slug), f"counts-{slug}", slug in counting, "questions"
                )
            ]
            for slug in (self._on_offer() if is_open else ())
        ]
        is_withdrawn = life_of(self._open_class.book, code).stage == WITHDRAWN
        in_term = (
            button("Count it in the term", "give")
            if is_withdrawn
            else button("Leave it out of the term", "withdraw", code)
        )
        return row(opener, in_term), is_open and h.ul(".zl-ticks")[ticks]


def _loose_ends(results: Results) -> Node:
    def seen(text: str, key: str) -> Node:
        return " ", button("Seen", "seen", digest(key), aria_label=f"Seen: {text:.80}")

    aside = {each.file: each for each in results.register.set_aside}
    unused = [
        h.li[
            h.b[file],
            f": {reason}",
            whose_menu(aside[file], results) if file in aside else seen(file, file + reason),
        ]
        for file, reason in results.unused
    ]
    doubts = [
        h.li[
            text,
            name and [" ", button("Open", "learner", name, aria_label=f"Open {name}")],
            text in results.corrections
            and [" ", button("Use my corrected answer", "correct", digest(text))],
            seen(text, text),
        ]
        for name, text in results.doubts
    ]
    return h.div(".zl-loose-ends")[
        bool(results.missing) and [h.h3["Missing"], h.p[", ".join(results.missing)]],
        bool(results.awaited) and [h.h3["Not in yet"], h.p[", ".join(results.awaited)]],
        bool(unused) and [h.h3["Files that could not be used"], h.ul[unused]],
        bool(doubts) and [h.h3["To check"], h.ul[doubts]],
    ]
