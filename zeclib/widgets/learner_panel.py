"""Who is working: a name if they want one, taking turns, and leaving nothing behind."""

import os
import sys
from collections.abc import Mapping
from datetime import date

import htpy as h
from htpy import Node

from zeclib.controls import advice, box, button, news, refusals, row, text_box
from zeclib.engine.errors import Refusal, refuse
from zeclib.keeping import names
from zeclib.keeping.learners import TYPED_NAME, Computer, hand_over, is_someone
from zeclib.keeping.progress import NAME, Change, Progress, is_work
from zeclib.keeping.progress_files import read_records
from zeclib.keeping.records import Records
from zeclib.keeping.who import answers_of, called, ways_to_carry_on, work_of
from zeclib.panels.actions import File
from zeclib.panels.host import Host
from zeclib.panels.panel import NOTICE, Panel
from zeclib.text.wording import counted, explained

_ON_THE_SITE = (
    "Your work is kept in this browser only, and may not last: a private window forgets it on "
    "closing, Safari after a week away, and any browser when its data is cleared. "
    "Download your progress before you leave."
)
_ON_BINDER = (
    "Binder forgets your work soon after you stop. Download your progress before you leave."
)


def who_is_working() -> Host:
    """Return the bar for the top of a lesson, which says whose work is on show."""
    return Host(WhoIsWorking())


def may_not_last() -> str:
    """A warning, where the place that keeps the work may forget it. Elsewhere it is empty."""
    return _ON_THE_SITE if sys.platform == "emscripten" else _ON_BINDER * on_binder()


def on_binder() -> bool:
    """Whether this kernel runs on Binder."""
    return "BINDER_REPO_URL" in os.environ


def sit_down_as(panel: Panel, name: str, mending: bool = False) -> None:
    """Make the learner of that name the one who is working, asking wherever it is not certain.

    With `mending`, they have typed the name as that of the work on show.
    """
    refuse(names.why_not(name))
    here, name = panel.follow(), names.spaced(name)
    here.look()  # another notebook may have named or changed the learner a moment ago
    me = here.current
    is_mine = mending and _owns_what_is_on_show(panel, name)
    for other, known_as in called(here).items():
        if other.has_work and names.alike(other.name, name) and not (mending and other is me):
            question = f"{known_as} has worked here before{work_of(other)}. Is that you?"
            if panel.ask(question, f"Yes, carry on as {known_as}", "No, I am someone else") == 0:
                _carry_on(here, other, is_mine if mending else _claims_unnamed_work(panel))
                return
    if not mending:
        is_mine = (names.same(me.name, name) and not me.has_work) or _claims_unnamed_work(panel)
    learner = me if is_mine else here.newcomer()
    here.seat(learner)
    learner.keep(NAME, name)


def carry_on_as(panel: Panel, learner: Progress) -> None:
    """Seat someone who has worked here before. They are asked about any work that has no name."""
    here = panel.follow()
    _carry_on(here, learner, learner is not here.current and _claims_unnamed_work(panel))


def _carry_on(here: Computer, learner: Progress, with_this_work: bool) -> None:
    if with_this_work and learner is not here.current and is_someone(here.current):
        hand_over(here.current, learner)
    here.seat(learner)


def _owns_what_is_on_show(panel: Panel, name: str) -> bool:
    """It is taken for theirs only if they are mending a slip, or the computer is their own."""
    here, me = panel.follow(), panel.progress
    if not me.name:
        return here.is_own_computer or _claims_unnamed_work(panel)
    if not me.has_work or names.alike(me.name, name):
        return True
    question = f"The work on show is under the name {me.name}{work_of(me)}. Whose is it?"
    return panel.ask(question, f"Mine: put it under {name}", f"Leave it with {me.name}") == 0


def _claims_unnamed_work(panel: Panel) -> bool:
    """Whether the progress on show has no name, and is empty or is said to be theirs."""
    me = panel.progress
    if me.name or not me.has_work:
        return not me.name
    question = f"There is work here under no name{work_of(me)}. Is it yours?"
    return panel.ask(question, "Yes, it is mine", "No, leave it") == 0


def make_sure_of_name(panel: Panel) -> None:
    """Refuse to hand in work with no name, and ask if another name is typed and not confirmed."""
    name = panel.progress.name
    typed = names.spaced((panel.follow().typed_name or "")[: names.MOST_NAME])
    if not name:
        raise Refusal(
            "Press “Add my name” below first."
            if typed
            else "Add your name below first, as it is on the class list."
        )
    if typed not in ("", name):
        question = f"You typed the name {typed}, and have not pressed “Change it”."
        panel.ask(f"{question} The file would be under the name {name}.", f"Hand in as {name}")


def download_progress(panel: Panel) -> str:
    """Offer the learner's work as a download, and return the words that say where to look."""
    files = panel.progress.download()
    stem = "-".join(["zeclib-progress", *names.words(panel.progress.name)])[:60]
    for number, content in enumerate(files, 1):
        part = f"-part-{number}" * (len(files) > 1)
        panel.downloads.append(
            File(f"{stem}-{date.today()}{part}.json", content, "application/json")
        )
    return f"Look for {' and '.join(file.name for file in panel.downloads)} in your downloads."


def load_progress(panel: Panel, file: File) -> str:
    """Take in a progress file, and return the words that say what came."""
    with explained(f"{file.name} was not loaded, and nothing has changed."):
        loaded = Records(read_records(file.content))
    here = panel.follow()
    me, name = here.current, str(loaded.value(NAME) or "")
    other_name = name and me.name and not names.same(name, me.name)
    mine = not other_name and (not me.has_work or me.records.overlap(loaded))
    if not mine:
        question = (
            f"This file is {f'the work of {name}' if name else 'work with no name'}. The work on "
            f"show is {f'under the name {me.name}' if me.name else 'under no name'}{work_of(me)}. "
            "Are both yours?"
        )
        mine = panel.ask(question, "Yes, put them together", "No, open the file apart") == 0
    if not mine or not me.has_work:
        owner = next((each for each in here.others() if each.records.overlap(loaded)), None)
        if owner or not mine:
            here.seat(owner or here.newcomer())
    before = answers_of(here.current)
    added = here.current.merge(loaded)
    new = counted(answers_of(here.current) - before, "new answer") if added else "nothing new"
    runs = ", and your tables and explorers" * bool(added and any(map(is_work, loaded.values)))
    return f"Loaded {file.name}: {new}{runs}. Nothing that was here has been lost."


class WhoIsWorking(Panel):
    """The present learner's name, with ways to change it, to take turns and to remove the work."""

    static = "**Who is working.** Here you can add your name, or let someone else have a turn."
    styles = ("exercises.css",)

    def __init__(self) -> None:
        self.follow()
        super().__init__()

    def hear(self, change: Change) -> None:
        is_of_name = change.keys & {NAME, TYPED_NAME}
        super().hear(change._replace(everything=True, elsewhere=False) if is_of_name else change)

    def typed(self, texts: Mapping[str, str]) -> None:
        if "name" in texts:
            self.follow().type_name(texts["name"])

    def do_name(self, _: str) -> None:
        sit_down_as(self, self.fields.get("name", ""), mending=True)
        self.follow().type_name(None)

    def do_mend(self, _: str) -> None:
        self.follow().type_name(self.progress.name)

    def do_keep_name(self, _: str) -> None:
        self.follow().type_name(None)

    def do_carry_on(self, folder: str) -> None:
        for other in self.follow().others():
            if other.folder.name == folder:
                carry_on_as(self, other)

    def do_leave(self, _: str) -> None:
        self.follow().let_someone_else_work()
        self.news = "This is a fresh start. Anyone's earlier work is kept apart."

    def do_download(self, _: str) -> None:
        self.news = download_progress(self)

    def do_remove(self, _: str) -> None:
        whose = f"{self.progress.name}'s work" if self.progress.name else "the work on show"
        self.ask(
            f"Remove all of {whose} from this computer, lessons and homework? Only a downloaded "
            "file can bring it back.",
            "Remove it",
            also=button("Download it first", "download", primary=True),
        )
        try:
            self.follow().remove_current()
        except OSError as error:
            raise Refusal(f"Some of it could not be removed ({error.strerror}).") from None
        self.news = "The work has been removed."

    def render(self) -> Node:
        here, name = self.follow(), self.progress.name
        who: Node = [h.span["Working as ", h.b[name], "."], button("Change my name", "mend")]
        if here.typed_name is not None or not name:
            label, save = (
                ("Your name", "Change it") if name else ("Your name (optional)", "Add my name")
            )
            text = here.typed_name or ""
            typed = text_box(label, "name", text, enter="name", size=14, data_home=True)
            keep = bool(name) and (" ", button("Keep my name", "keep_name"))
            who = h.span[typed, " ", button(save, "name"), keep]
        others = [
            button(words, "carry_on", each.folder.name, data_key=each.folder.name)
            for each, words in ({} if name else ways_to_carry_on(here)).items()
            if each is not here.current
        ]
        # With no keys, the focus would pass from "Change my name" to the button in its place.
        leave = button("Let someone else work", "leave", data_key="leave")
        remove = button("Remove my work", "remove", data_key="remove")
        return box("zl-learner", data_learner=name)[
            row(who, leave, remove),
            bool(others) and h.div(".zl-row.zl-others")[h.b["Been here before?"], others],
            NOTICE,
            news(self.news),
            refusals(here.not_saving) or (may_not_last() and advice[may_not_last()]),
        ]
