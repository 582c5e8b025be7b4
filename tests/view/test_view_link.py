"""The kernel's end of the lesson view's link, with this file in the place of the page."""

import shutil
from datetime import timedelta

import pytest
from support.panels import act, press, question, restart, text
from support.samples import STORED

from zeclib import exercise
from zeclib.classroom.authoring.new_lesson import new_lesson
from zeclib.course.notebooks import cells
from zeclib.course.trust import trust, trusted
from zeclib.keeping import breaks
from zeclib.keeping.learners import computer, current_progress
from zeclib.keeping.view_link import ViewLink
from zeclib.lessons import progress_report, who_is_working

LESSON, SLUG = "notebooks/01-is-it-fair.ipynb", "relative-frequency-function"


class Page:
    def __init__(self, notebook=LESSON, code=()):
        self.link = ViewLink(notebook, lambda kept: setattr(self, "kept", kept), code)

    def send(self, do, **details):
        self.link.receive(do, **{"learner": self.kept["learner"]} | details)

    def write(self, source, *replaced, **details):
        self.send("edit", cell="c", source=source, replaced=replaced, number=1, **details)

    @property
    def versions(self):
        edit = self.kept["edits"].get("c")
        return edit and [edit["source"], *edit["others"]]


def download():
    return press(progress_report(2), "Download my progress")


def go_to_an_empty_folder():
    shutil.rmtree(computer().home)
    restart()


def share_won(wins, losses):
    return wins / (wins + losses)


def share_lost(wins, losses):
    return losses / (wins + losses)


def test_the_browser_knows_a_learner_after_a_restart_and_not_on_a_new_disk():
    first = Page().kept["learner"]
    restart()
    assert Page().kept["learner"] == first
    go_to_an_empty_folder()
    assert Page().kept["learner"] != first


def test_code_and_place_are_each_learners_own():
    page, bar = Page(), who_is_working()
    press(bar, "Add my name", name="North")
    page.write("north = 1")
    page.send("finished", cell="c", source="north = 1")
    page.send("place", place={"cell": "c", "past": 5})
    page.send("visit")
    north = Page().kept
    assert (north["place"], north["lastLesson"]) == ({"cell": "c", "past": 5}, LESSON)
    assert Page("notebooks/02-count-the-deal.ipynb").kept["edits"] == {}

    press(bar, "Let someone else work")
    page.write("north = 2", "north = 1", learner=north["learner"])  # typed just before
    assert not any(page.kept[each] for each in ("edits", "finished", "place", "lastLesson"))
    press(bar, "Carry on as North")
    assert (page.versions, page.kept["finished"]) == (["north = 2"], {"c": "north = 1"})


def test_a_stored_folder_opens_whole(empty_progress):
    sample = STORED / "progress-folder-with-code"
    shutil.copytree(sample, empty_progress, dirs_exist_ok=True)
    assert Page().kept["finished"] == {}  # as when a pupil hands in their whole folder
    trust(empty_progress, ["second = 2"])
    page = Page()
    assert (page.versions, page.kept["finished"]) == (
        ["second = 2", "first = 1"],
        {"c": "second = 2"},
    )
    assert (page.kept["place"], page.kept["lastLesson"]) == ({"cell": "c", "past": 5}, LESSON)
    assert page.kept["question"] is None  # it is the learner's own computer


def test_a_files_code_is_trusted_only_where_this_user_made_it_or_agreed(tmp_path, monkeypatch):
    mine, pupils = tmp_path / "mine", tmp_path / "mine" / "handed in"
    name = new_lesson("Two dice", mine).files[0]
    code = [cell.source for cell in cells(mine / name) if cell.kind == "code"]
    monkeypatch.chdir(mine)
    page = Page(name, [*code, "pupils = 1"])
    assert page.kept["trusted"] == code
    page.send("finished", cell="c", source="pupils = 1")  # a pupil has worked at this computer
    assert Page(name, ["pupils = 1"]).kept["trusted"] == Page(LESSON, code).kept["trusted"] == []

    shutil.copytree(mine, pupils)
    monkeypatch.chdir(pupils)
    assert (page := Page(name, code)).kept["trusted"] == []
    page.link.receive("trust", code=code)
    assert Page(name, code).kept["trusted"] == code


def test_removing_the_work_leaves_none_of_its_code(empty_progress):
    page = Page()
    page.write("secret = 1")
    page.send("finished", cell="c", source="secret = 1")
    press(bar := who_is_working(), "Remove my work")
    press(bar, "Remove it")
    assert page.versions is None
    assert not any(b"secret" in path.read_bytes() for path in empty_progress.rglob("*.*"))


def test_loaded_code_comes_back_but_is_not_known_to_have_run():
    page = Page()
    page.write("mine = 1")
    page.send("finished", cell="c", source="mine = 1")
    file = download()
    go_to_an_empty_folder()
    page = Page()
    page.send("place", place={"cell": "the foot"})  # reading is not work, so nothing is asked
    act(report := progress_report(2), "load", files=file)
    assert (question(report), page.versions, page.kept["finished"]) == ("", ["mine = 1"], {})


def test_code_that_was_written_apart_stays_on_offer_until_it_is_discarded():
    Page().write("start")
    both = download()
    Page().write("at school", "start")
    school = download()
    go_to_an_empty_folder()
    page = Page()
    act(progress_report(2), "load", files=both)
    page.write("at home", "start")
    act(progress_report(2), "load", files=school)
    shown, other = page.versions
    assert {shown, other} == {"at home", "at school"}

    page.write("later", shown)
    restart()
    assert (page := Page()).versions == ["later", other]
    page.write(other)
    assert page.versions == [other, "later"]
    page.write(other, "later")
    assert page.versions == [other]


def test_a_tab_replaces_only_the_code_that_it_had_seen():
    one, other = Page(), Page()
    one.write("one", "original")
    other.write("other", "original")
    assert one.versions == other.versions == ["other", "one"]


@pytest.mark.parametrize("stored", [7, "text", {"source": 7}, {"source": None, "others": [7]}])
def test_a_spoilt_edit_is_no_edit(stored):
    current_progress().keep(f"cell {LESSON} #c", stored)
    assert Page().versions == [None]


def test_a_run_that_nobody_asked_for_records_no_answer():
    page = Page()
    page.link.receive("unasked", on=True)
    assert "Not marked." in text(exercise(SLUG, share_won)) and not current_progress().has_work
    page.link.receive("unasked", on=False)
    exercise(SLUG, share_won)
    saved = list(current_progress().records)
    page.link.receive("unasked", on=True)
    assert "Right. It passes all" in text(exercise(SLUG, share_won))
    assert "Not marked." in text(exercise(SLUG, share_lost))
    assert list(current_progress().records) == saved


def test_after_a_break_a_learners_page_asks_and_the_teachers_does_not(monkeypatch):
    page, teachers = Page(), Page("notebooks/teacher/teacher.ipynb")
    page.write("mine = 1")
    tomorrow = breaks.now() + timedelta(days=1)
    monkeypatch.setattr(breaks, "now", lambda: tomorrow)
    computer().look()
    page.send("place", place={"cell": "c"})
    assert teachers.kept["question"] is None and Page().kept["place"] is None
    choices = {words: choice for choice, words in page.kept["question"]["choices"]}
    page.link.receive("choose", choice=choices["I am someone else"])
    assert (page.kept["question"], page.versions) == (None, None)


def test_a_place_is_looked_up_once_however_many_cells_are_trusted(tmp_path, monkeypatch):
    """Each look at the disk takes about 10 ms on the site, and this is asked after every run."""
    code, looks = [f"x = {number}" for number in range(50)], []
    trust(tmp_path, code)
    monkeypatch.setattr(type(tmp_path), "resolve", lambda path: looks.append(path) or path)
    assert trusted(tmp_path, [*code, "unknown"]) == code and looks.count(tmp_path) == 1
