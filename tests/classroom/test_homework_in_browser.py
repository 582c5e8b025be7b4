import re
import shutil
from functools import cache
from io import BytesIO

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect
from support.homework import csv_rows, zipped
from support.simulated_class import answered, right

from zeclib.classroom.homework.assignments import Assignment
from zeclib.classroom.homework.begun import blank_hand_in
from zeclib.classroom.homework.hand_ins import write_hand_in
from zeclib.questions import lesson, question

pytestmark = pytest.mark.browser

NAME = "Léarner <b>07"


def downloaded(page, label, folder):
    with page.expect_download() as download:
        page.get_by_role("button", name=label, exact=True).click()
    download.value.save_as(file := folder / download.value.suggested_filename)
    return file


def test_set_answer_hand_in_upload_and_read_the_gradebook(lab, tmp_path):
    page = lab.run(
        "from zeclib.classroom import SetHomework\nSetHomework()",
        "from zeclib.classroom import Homework\nHomework()",
        "from zeclib.classroom import Marker\nMarker()",
    )
    setting = page.get_by_role("region", name="Set homework")
    setting.get_by_label("Lesson").select_option("02-count-the-deal")
    setting.get_by_label("How many outcomes?").uncheck()
    setting.get_by_role("button", name="No, only I do").click()
    setting.get_by_label("Name a new class").fill("10b")
    page.keyboard.press("Enter")
    setting.get_by_role("button", name="Give it out").click()
    lab.settle()
    code = page.locator(".zl-code").inner_text()

    page.get_by_label("Your full name").fill(NAME)
    page.get_by_label("Homework code").fill(code.lower())
    page.keyboard.press("Enter")
    expect(page.get_by_label("Your homework")).to_be_focused()
    expect(page.locator("[data-slug=small-pack-outcomes]")).to_have_count(0)
    socks = Assignment.read(code).variant(question("two-socks"), NAME)
    answer = right(socks, socks.question.part())
    box = page.locator("[data-slug=two-socks]")
    # A pause is enough to save, and the echo of it never overwrites what is typed next.
    box.get_by_label("Your answer").fill("1*")
    page.wait_for_timeout(520)
    box.get_by_label("Your answer").press_sequentially(answer, delay=30)
    expect(box).to_contain_text("Read as")
    expect(box.get_by_label("Your answer")).to_have_value(f"1*{answer}")
    choice = page.locator("[data-slug=more-packs]")
    choice.get_by_label("Just as often").check()
    choice.get_by_label("Your reason").fill("=still 2 in 10")
    assert lab.axe() == []
    page.get_by_label("Your explanation").fill("perché ♠ <i>never saved by hand")
    hand_in = downloaded(page, "Hand in", tmp_path)

    marker = page.get_by_role("region", name="Mark", exact=True)
    marker.get_by_label("Hand-ins, or a zip").set_input_files(hand_in)
    roster = {"name": "10B.csv", "mimeType": "text/csv"}
    names = "Name\nlearner <b>07\nLearner 08\n".encode("utf-16")
    marker.get_by_label("Roster").set_input_files(roster | {"buffer": names})
    marker.get_by_role("button", name="Use 2 names").click()
    expect(marker).to_contain_text("1 marked, 1 missing, 0 files not used")
    expect(marker).to_contain_text(re.compile("Forgetting that the pack shrinks: 1 of 1"))
    saved = downloaded(page, "Gradebook (.xlsx)", tmp_path).read_bytes()
    book = load_workbook(BytesIO(saved), data_only=True)
    assert [row[:3] for row in book["Marks"].values][1:] == [
        ("learner <b>07", "handed in", 1),
        ("Learner 08", "missing", None),
    ]
    written = {cell for row in book["Answers"].values for cell in row}
    assert {"perché ♠ <i>never saved by hand", "=still 2 in 10"} <= written
    assert lab.problems() == []
    assert lab.axe() == []
    page.get_by_role("button", name="Let someone else work").click()
    expect(page.get_by_label("Your full name")).to_be_in_viewport()


CLASS = [f"Learner {number:02}" for number in range(30)]


@cache
def week_set(week):
    """Two questions with one number each, and one to explain, from that week's lesson."""
    fit = [each for each in lesson(week).questions.values() if each.homework and not each.in_steps]
    numbers = [q.slug for q in fit if q.part().kind in ("probability", "number")][:2]
    written = [q.slug for q in fit if q.part().in_words][:1]
    assert len(numbers + written) == 3
    return Assignment.of(lesson(week), "10B", numbers + written)


def simulated_work(week, number, name=None, minute=0):
    """Every third learner gets both numbers wrong, and everyone writes the same."""

    def answer(variant, part):
        return "-77" if number % 3 == 0 and not part.in_words else right(variant, part)

    blank = blank_hand_in(week_set(week), name or CLASS[number], f"{week}-{number}")
    return write_hand_in(answered(blank, answer, week * 7 * 24 * 60 + minute))


def test_a_simulated_class_of_30_over_six_weeks(lab, tmp_path):
    """Each week one file is late, one comes twice and one has a wrong name, in a new kernel."""

    def upload(label, name, content):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        page.get_by_label(label).set_input_files(file)

    def press(name):
        page.get_by_role("button", name=name, exact=isinstance(name, str)).first.click()
        lab.settle()

    kept = None
    for week in range(1, 7):
        page = lab.run("from zeclib.classroom import Marker\nMarker()")
        marker = page.get_by_role("region", name="Mark", exact=True)
        if week in (1, 4):
            press("No, only I do")
        if week == 1:
            page.get_by_label("Name a new class").fill("10B")
            press("Open it")
            upload("Roster", "10B.csv", "\n".join(["Name", *CLASS]).encode())
            press("Use 30 names")
        if week == 4:  # as on Binder, where only the download is left
            upload("Load a markbook", "kept.json", kept.read_bytes())
            expect(marker).to_contain_text("Loaded kept.json")
        late, twice, misnamed = week, week + 10, week + 20
        files = {f"{n}.json": simulated_work(week, n) for n in range(29) if n != late}
        files["again.json"] = simulated_work(week, twice, minute=60)
        files[f"{misnamed}.json"] = simulated_work(week, misnamed, f"Lerner {misnamed}")
        if week > 1:
            files["late.json"] = simulated_work(week - 1, late - 1, minute=8000)
        upload("Hand-ins, or a zip", f"week {week}.zip", zipped(files))
        expect(marker).to_contain_text("29 new files")
        expect(marker).to_contain_text(f"{CLASS[twice]}: Handed in 2 times")
        press(f"Lerner {misnamed}")
        page.get_by_label("Whose is").select_option(label=CLASS[misnamed])
        expect(marker).to_contain_text(f"That work is now {CLASS[misnamed]}'s")
        faults = lab.axe() if week == 6 else []
        press("Answers to mark (28)")
        faults += lab.axe() if week == 6 else []
        page.get_by_role("button", name="Skip").focus()
        page.keyboard.press("1")
        expect(marker).to_contain_text("you gave 1 to")
        while page.locator(".zl-pile").count():  # other numbers make another pile
            page.keyboard.press("1")
            lab.settle()
        if week == 3:
            kept = downloaded(page, "Download the markbook", tmp_path)
            lab.close()
            shutil.rmtree(lab.progress)

    def expected(number, week):
        if number == 29 or number == week == 6:
            return "missing"
        worth = [each.part().marks for each in map(question, week_set(week).slugs())]
        words = next(q for q in map(question, week_set(week).slugs()) if q.part().in_words)
        earned = 1 + (number % 3 > 0) * (sum(worth) - words.part().marks)
        return "1 to mark" if number == week else str(int(100 * earned / sum(worth) + 0.5))

    press("The term")
    expect(marker).to_contain_text("Learner 29 missed 3 of the last 3 homeworks")
    rows = csv_rows(downloaded(page, "The term (CSV)", tmp_path).read_bytes())[1:]
    assert [[cell.lstrip("'") for cell in row] for row in rows] == [
        [name, *(expected(number, week) for week in range(1, 7))]
        for number, name in enumerate(CLASS)
    ]
    assert faults + lab.axe() + lab.problems() == []
