"""A teacher's four weeks in the lesson view, and then a pupil at the same browser."""

import os
import re
import shutil
from datetime import date, timedelta
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support.homework import csv_rows, zipped
from support.lab import CHROMEBOOK, PATIENCE, axe_violations, problems, settle, wait_for_widgets
from support.simulated_class import answered, right
from support.teacher import on_disk

from zeclib.classroom.homework.assignments import Assignment
from zeclib.classroom.homework.begun import blank_hand_in
from zeclib.classroom.homework.hand_ins import write_hand_in
from zeclib.course.copying import course_files
from zeclib.lab.extension import install

pytestmark = [pytest.mark.browser, pytest.mark.slow]

NOTEBOOK = "notebooks/teacher/teacher.ipynb"
CLASSES = {
    "9C": ["Quercia", "Betulla", "Larice"],
    "10A": ["Tramontana", "Scirocco", "Libeccio"],
    "10B": ["Andromeda", "Cassiopea", "Orione"],
}
NEWCOMER, NICKNAME = "Perseo", "Cassie"
ANYONE = re.compile("|".join([NEWCOMER, NICKNAME, *(n for each in CLASSES.values() for n in each)]))
WEEKS = {
    1: ("02-count-the-deal", "two-socks"),
    2: ("02-count-the-deal", "same-weekday"),
    3: ("02-count-the-deal", "small-pack-outcomes"),
    4: ("02-count-the-deal", "flat-batteries"),
}


class Teacher:
    """Uses the page by the words on it."""

    def __init__(self, lab, downloads):
        self.lab, self.downloads, self.page = lab, downloads, None

    def sit_down(self):
        """At a new computer, with a new browser."""
        self.leave()
        shutil.rmtree(self.lab.progress, ignore_errors=True)
        context = self.lab.browser.new_context(viewport=CHROMEBOOK)
        context.set_default_timeout(PATIENCE)
        self.page = context.new_page()
        self.visit()

    def leave(self):
        if self.page:
            self.page.context.close()
        self.lab.close()

    def visit(self):
        workspace = f"{self.lab.url}/lab/workspaces/w{id(self.page)}"
        self.page.goto(f"{workspace}/tree/{NOTEBOOK}?token={self.lab.token}")
        self.has_run()

    def has_run(self):
        self.page.locator(".zl-lesson[data-ran]:visible").wait_for()
        wait_for_widgets(self.page)
        self.bar, self.setting, self.marker = (
            self.page.get_by_role("region", name=name, exact=True)
            for name in ("Your classes", "Set homework", "Mark")
        )

    def go_to(self, title):
        self.page.locator(".zl-lessons:visible summary").click()
        self.page.locator(".zl-lessons:visible").get_by_role("button", name=title).first.click()

    def press(self, name):
        self.page.locator(".zl").get_by_role("button", name=name, exact=True).first.click()
        settle(self.page)

    def download(self, name):
        with self.page.expect_download() as download:
            self.press(name)
        download.value.save_as(file := self.downloads / download.value.suggested_filename)
        return file

    def upload(self, label, name, content):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        self.page.get_by_label(label).set_input_files(file)

    def open(self, name):
        self.bar.get_by_role("combobox").select_option(label=name)
        expect(self.marker).to_contain_text(f"Mark {name}")

    def enrol(self, names):
        self.upload("Roster (optional)", "list.csv", "\n".join(["Name", *names]).encode())
        self.press(f"Use {len(names)} names")

    def tick(self, lesson, *slugs):
        self.setting.get_by_label("Lesson").select_option(lesson)
        settle(self.page)
        self.press("Untick all")
        for slug in slugs:
            self.setting.locator(f"[name=ask-{slug}]").check()
            settle(self.page)

    def give_out(self, due):
        self.setting.get_by_label("Due on (optional)").fill(due.isoformat())
        self.press("Give it out")

    def collect(self, code, names):
        """The last of them gets it wrong."""
        files = {
            f"{name}.json": write_hand_in(
                answered(
                    blank_hand_in(Assignment.read(code), name, f"{at}"),
                    (lambda *_: "1/97") if name == names[-1] else right,
                )
            )
            for at, name in enumerate(names)
        }
        self.upload("Hand-ins, or a zip", "week.zip", zipped(files))

    def picture(self, name, of=None):
        if folder := os.environ.get("SCREENSHOTS"):
            if of:
                of.evaluate("node => node.scrollIntoView({ block: 'start' })")
            self.page.screenshot(path=Path(folder, f"{name}.png"))


@pytest.fixture
def teacher(lab, own_page, tmp_path):
    install(lab.extensions, course_files())
    yield (teacher := Teacher(lab, tmp_path))
    teacher.leave()
    shutil.rmtree(lab.extensions)


def a_week(teacher, week, due):
    """Gives each class its homework, and takes in what came. Orione never hands in."""
    teacher.tick(*WEEKS[week])
    for name, learners in CLASSES.items():
        teacher.open(name)
        teacher.give_out(due)
        code = teacher.setting.locator(".zl-code").inner_text()
        names = ["Andromeda", NICKNAME, *[NEWCOMER] * (week > 2)] if name == "10B" else learners
        teacher.collect(code, names)
        expect(teacher.marker).to_contain_text(f"{len(names)} new files")


def test_three_classes_over_four_weeks_and_then_a_pupil(lab, teacher):
    today = date.today()
    teacher.sit_down()
    page = teacher.page
    teacher.picture("1-question", teacher.bar)
    teacher.press("No, only I do")
    for at, (name, learners) in enumerate(CLASSES.items()):
        if at:
            teacher.bar.get_by_role("combobox").select_option(label="a new class…")
        teacher.bar.get_by_role("textbox").fill(name)
        teacher.press("Open it")
        if at:  # the first answer covered only the first class
            teacher.press("No, only I do")
        teacher.enrol(learners)

    # Week 1, with a change of mind and a nickname.
    teacher.tick(*WEEKS[1], "more-packs")
    teacher.give_out(today + timedelta(days=1))
    mistaken = teacher.setting.locator(".zl-code").inner_text()
    teacher.tick(*WEEKS[1])
    expect(teacher.setting.locator(".zl-code")).to_have_count(0)
    teacher.give_out(today - timedelta(days=21))
    teacher.press("Yes, withdraw that one")
    expect(teacher.setting).to_contain_text(f"{mistaken}withdrawn")
    teacher.picture("2-given", teacher.setting.get_by_label("Due on (optional)"))
    a_week(teacher, 1, today - timedelta(days=21))
    expect(teacher.bar).to_be_in_viewport()
    teacher.press(NICKNAME)
    page.get_by_label("Whose is").select_option(label="Cassiopea")
    settle(page)
    page.get_by_label("Your mark for Q1").fill("0.5")
    teacher.picture("3-form", teacher.marker)
    teacher.press("Back to the class")

    # Week 2, and then on to a computer that learners use.
    a_week(teacher, 2, today - timedelta(days=14))
    expect(teacher.marker).not_to_contain_text(NICKNAME)
    assert problems(page) + axe_violations(page, ".zl") == []
    files = [teacher.open(name) or teacher.download("Download the markbook") for name in CLASSES]
    teacher.sit_down()
    page = teacher.page
    teacher.press("Yes, learners use it")
    teacher.picture("4-no-class", teacher.bar)
    page.get_by_label("Load a markbook").set_input_files(files)
    expect(teacher.bar).to_contain_text("Loaded")

    # Week 3, with a new pupil. Week 4 is not due yet.
    teacher.open("9C")
    teacher.enrol([*CLASSES["10B"], NEWCOMER])
    teacher.picture("5-whose-roster", teacher.marker)
    teacher.press("Open 10B, and use it there")
    teacher.press("No, they have just joined")
    a_week(teacher, 3, today - timedelta(days=7))
    a_week(teacher, 4, today + timedelta(days=2))
    teacher.press("The term")
    expect(teacher.marker).to_contain_text("Orione missed 3 of the last 3 homeworks")
    teacher.picture("6-term", teacher.marker.get_by_role("button", name="This homework"))
    assert csv_rows(teacher.download("The term (CSV)").read_bytes())[1:] == [
        ["Andromeda", "100", "100", "100", "100"],
        ["Cassiopea", "50", "0", "100", "100"],
        ["Orione", "missing", "missing", "missing", "not due"],
        [NEWCOMER, "joined later", "joined later", "0", "0"],
    ]
    teacher.open("10A")
    teacher.press("The term")
    assert csv_rows(teacher.download("The term (CSV)").read_bytes())[1:] == [
        [name, *["0" if name == "Libeccio" else "100"] * 4] for name in CLASSES["10A"]
    ]
    assert problems(page) + axe_violations(page, ".zl") == []

    # Neither the browser nor the course's menu leaves the page unasked.
    asked = []
    page.on("dialog", stay := lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    with page.expect_event("dialog"):
        page.evaluate("setTimeout(() => location.reload())")
    with page.expect_event("dialog"):
        teacher.go_to("Start here")
    page.remove_listener("dialog", stay)
    assert asked == ["beforeunload", "confirm"]
    expect(teacher.marker).to_contain_text("Mark 10A")
    files = [teacher.download(f"Download {name}") for name in ("9C", "10B")]
    files.append(teacher.download("Download the markbook"))

    # The teacher walks away without closing anything, and a pupil sits down.
    teacher.visit()
    for _ in range(2):
        expect(teacher.bar).to_contain_text("No class is open")
        stored = page.evaluate("JSON.stringify([localStorage, sessionStorage])")
        assert not ANYONE.search(page.content() + stored)
        assert not ANYONE.search((on_disk(lab.progress) + on_disk(lab.folder)).decode("latin-1"))
        teacher.picture("7-pupil", teacher.bar)
        teacher.go_to("Start here")
        expect(teacher.bar).to_have_count(0)
        teacher.has_run()
        teacher.go_to("teacher")
        teacher.bar.wait_for()
        teacher.has_run()

    # The teacher's files have it all. A change outlives even Python, by way of the page.
    page.get_by_label("Load a markbook").set_input_files(files)
    expect(teacher.bar).to_contain_text("Loaded")
    teacher.open("10B")
    teacher.press("Orione")
    page.get_by_label("Your mark for Total").fill("excused")
    teacher.press("Back to the class")
    lab.kill_kernel()
    page.evaluate("jupyterapp.serviceManager.kernels.refreshRunning()")
    with page.expect_download() as download:
        teacher.bar.get_by_role("link", name="Download the changes to 10B").click()
    teacher.picture("8-stopped")
    assert b'"excused"' in download.value.path().read_bytes()
