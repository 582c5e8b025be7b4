"""Where learners use the computer, no mark is left on it, and no work of the teacher's is lost."""

import asyncio
import re
import shutil
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.homework import hand_in, working_folder
from support.panels import act, dom, notice, press, question, text
from support.samples import STORED
from support.teacher import enrol, give, name_class, notebook, on_disk, own_class, shown, type_marks

from zeclib.classroom import Marker
from zeclib.classroom.current_class import current_class
from zeclib.classroom.marking import teachers_classes
from zeclib.keeping.learners import computer
from zeclib.keeping.progress import NAME

MARKED = {"North": [1, 2, 1], "South": ["", "", ""]}


@pytest.fixture(autouse=True)
def bank(tmp_path, monkeypatch):
    return working_folder(tmp_path, monkeypatch)


def marking():
    """Returns the page, with work not yet downloaded, and the file that naming the class gave."""
    page = notebook()
    press(page.bar, "Yes, learners use it")
    first = name_class(page.bar, "10B")
    enrol(page.marker, "North", "South")
    type_marks(give(page.marker, hand_in("North")), "North", Q3="1")
    return page, first


def is_guarded(bar):
    return "data-unsaved" in bar._html


def can_be_read(page):
    """Whether a name or a link to a file is anywhere in the page, even out of sight."""
    return any(re.search("North|data:", panel._html) for panel in page)


def test_nothing_is_taken_or_shown_until_the_teacher_has_answered(empty_progress):
    bar, _, marker = notebook()
    assert "Do learners use this computer" in text(bar) and "Hand-ins" not in text(marker)
    give(marker, hand_in("North"))
    assert "Open a class first" in notice(marker) and not on_disk(empty_progress)
    press(bar, "Yes, learners use it")
    assert "Do learners use" not in text(notebook().bar)


def test_the_markbook_is_only_in_the_teachers_file(empty_progress):
    (bar, _, marker), _ = marking()
    press(marker, "The term")
    assert is_guarded(bar) and "Not downloaded yet" in text(bar)
    press(bar, "Close my classes")
    assert "Download 10B first" in notice(bar)
    file = press(bar, "Download the markbook")
    assert not is_guarded(bar)
    press(bar, "Close my classes")
    assert not can_be_read((bar, marker)) and current_class()[:2] == ("", ())
    assert not re.search(b"North|South|10B", on_disk(empty_progress))
    assert not can_be_read(page := notebook())
    act(page.bar, "load", files=file)
    assert shown(page.marker) == MARKED and not is_guarded(page.bar)
    press(page.marker, "Undo and erase")
    press(page.marker, "Erase them", learner="North")
    press(page.marker, "Yes, erase North")
    assert is_guarded(page.bar) and b"North" not in on_disk(empty_progress)


def test_a_page_opened_again_on_a_living_kernel_shows_nothing_and_loses_nothing():
    before, first = marking()
    page = notebook(new_kernel=False)
    assert not can_be_read((*before, *page)) and is_guarded(page.bar)
    press(page.bar, "Settings")  # a pupil's answer opens nothing
    press(page.bar, "No, only I do")
    assert "anyone at this computer" in question(page.bar)
    press(page.bar, "Yes, save them here")
    assert not can_be_read(page)
    act(page.bar, "load", files=first)
    assert shown(page.marker) == MARKED


def test_a_notebook_with_no_bar_of_its_own_closes_too():
    marking()
    assert "North" not in Marker()._html


def test_classes_close_after_a_quiet_while_and_the_pool_stays(monkeypatch):
    async def leave_it():
        page, first = marking()
        monkeypatch.setattr(teachers_classes, "QUIET_MINUTES", 0)
        press(page.marker, "The term")
        assert can_be_read(page)
        await asyncio.sleep(0.01)
        return page, first

    with ThreadPoolExecutor() as thread:  # after a browser test, this one has a loop running
        page, first = thread.submit(asyncio.run, leave_it()).result()
    assert not can_be_read(page) and current_class().name == "10B"
    act(page.bar, "load", files=first)
    assert shown(page.marker) == MARKED


def test_the_page_can_save_the_changes_when_python_has_stopped():
    (bar, _, _), first = marking()
    (link,) = dom(bar).iter("a")
    changes = {link.get("download"): b64decode(link.get("href").partition(",")[2])}
    page = notebook()
    act(page.bar, "load", files=first | changes)
    assert shown(page.marker) == MARKED


def test_a_released_markbook_leaves_the_computer_once_its_file_has_proved_whole(empty_progress):
    shutil.copytree(STORED / "markbook-folder-version-1", empty_progress / "markbooks")
    page = notebook()
    press(page.bar, "Yes, learners use it")
    assert "still on this computer" in text(page.bar) and not can_be_read(page)
    ((name, file),) = press(page.bar, "Download 10B").items()
    lines = file.splitlines(keepends=True)
    lacking = b"".join(line for line in lines if b'"comment"' not in line)
    act(page.bar, "load", files={name: lacking})
    assert b"Good" in on_disk(empty_progress) and "still on this computer" in text(page.bar)
    act(page.bar, "load", files={name: file})
    assert "No copy of 10B is left" in text(page.bar) and shown(page.marker)["North"] == [1, 0]
    assert not re.search(b"North|Good", on_disk(empty_progress))


def test_a_change_of_answer_keeps_the_work_either_way(empty_progress):
    (bar, _, _), _ = marking()
    press(bar, "Settings")
    press(bar, "No, only I do")
    press(bar, "Yes, save them here")
    assert not is_guarded(bar)
    bar, _, marker = notebook()
    assert shown(marker) == MARKED
    press(bar, "Settings")
    press(bar, "Yes, learners use it")
    assert "North" not in text(marker)
    act(bar, "load", files=press(bar, "Download 10B"))
    assert shown(marker) == MARKED and b"North" not in on_disk(empty_progress)


def test_a_notebook_that_was_open_already_saves_nothing_after_another_has_answered(empty_progress):
    own_class()
    earlier = notebook()
    press(bar := notebook().bar, "Settings")
    press(bar, "Yes, learners use it")
    give(earlier.marker, hand_in("North"))
    assert b"North" not in on_disk(empty_progress)


@pytest.mark.parametrize("bringing", ["a file", "a new class"])
def test_a_pupils_answer_does_not_make_the_teachers_class_stay_here(empty_progress, bringing):
    (bar, _, _), _ = marking()
    file = press(bar, "Download the markbook")
    press(bar := notebook().bar, "Settings")
    press(bar, "No, only I do")
    press(bar, "Yes, save them here")
    bar, _, marker = notebook(new_kernel=False)
    if bringing == "a file":
        act(bar, "load", files=file)
    else:
        press(bar, "Open it", **{"class-name": "10B"})
    assert "Do learners use this computer" in question(bar)
    press(bar, "Yes, learners use it")
    assert shown(give(marker, hand_in("South")))["South"][0] == 1
    assert is_guarded(bar) and b"South" not in on_disk(empty_progress)


def as_a_pupil_left_it():
    press(bar := notebook().bar, "No, only I do")
    name_class(bar, "10B")
    return bar


@pytest.mark.parametrize("is_the_same_page", [True, False])
def test_a_pupils_own_class_does_not_vouch_for_the_teachers(empty_progress, is_the_same_page):
    bar = as_a_pupil_left_it()
    bar = bar if is_the_same_page else notebook().bar
    act(bar, "class", "new")
    press(bar, "Open it", **{"class-name": "11A"})
    assert "Do learners use this computer" in question(bar)
    assert list(press(bar, "Yes, learners use it")) and b"11A" not in on_disk(empty_progress)


def test_a_file_is_not_joined_to_a_pupils_class_of_its_name_unasked(empty_progress):
    (bar, _, _), _ = marking()
    file = press(bar, "Download the markbook")
    shutil.rmtree(empty_progress)
    as_a_pupil_left_it()
    act(bar := notebook().bar, "load", files=file)
    press(bar, "Yes, join it to 10B")
    assert "Do learners use this computer" in question(bar)
    press(bar, "Yes, learners use it")
    assert current_class().learners == ("North", "South")
    assert b"North" not in on_disk(empty_progress)


def test_the_question_stays_in_sight_where_several_people_have_worked():
    as_a_pupil_left_it()
    for name in ("North", "South"):
        assert "Do learners use" not in text(notebook().bar)
        computer().let_someone_else_work()
        computer().current.keep(NAME, name)
    for _ in range(2):  # an answer lasts only until the page is opened again
        assert "2 people have worked at this computer" in text(bar := notebook().bar)
        press(bar, "No, only I do")
        assert "Do learners use" not in text(bar) and current_class().name == "10B"


def test_the_first_question_says_that_a_released_markbook_is_here(empty_progress):
    shutil.copytree(STORED / "markbook-folder-version-1", empty_progress / "markbooks")
    assert "already holds 1 markbook" in text(page := notebook().bar) and not can_be_read([page])


def test_the_same_answer_again_keeps_a_roster_that_is_being_checked():
    bar, _, marker = notebook()
    press(bar, "No, only I do")
    name_class(bar, "10B")
    act(marker, "roster", files={"list.csv": b"Name\nNorth\nSouth"})
    press(bar, "Settings")
    press(bar, "No, only I do")
    press(marker, "Use 2 names")
    assert current_class().learners == ("North", "South")


def test_the_bar_says_how_a_name_is_written_and_is_then_one_line_again(monkeypatch):
    monkeypatch.setattr("zeclib.classroom.marking.class_bar._NEWS_SECONDS", 0)

    async def name_it():
        press(bar := notebook().bar, "No, only I do")
        name_class(bar, "9X/Ma1")
        assert "“9X/Ma1” is written 9XMA1 here" in text(bar)
        await asyncio.sleep(0.01)
        assert "9X/Ma1" not in text(bar)

    with ThreadPoolExecutor() as apart:  # a browser test may have left a loop running in this one
        apart.submit(asyncio.run, name_it()).result()
