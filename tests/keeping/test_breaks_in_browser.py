"""A kernel that stops, one that is busy, a lost connection, and two notebooks at once."""

import json
import shutil

import pytest
from playwright.sync_api import expect
from support.lab import KERNEL, run_all

from zeclib.classroom.homework.assignments import Assignment
from zeclib.questions import lesson

pytestmark = pytest.mark.browser

SOCKS = 'from zeclib import Table, exercise\nexercise("two-socks")'
SOON = {"timeout": 15_000}


def test_with_the_kernel_stopped_homework_says_so_and_the_typing_survives(lab):
    page = lab.run("from zeclib.classroom import Homework\nHomework()")
    page.get_by_label("Your full name").fill("Learner 07")
    page.get_by_label("Homework code").fill(Assignment.of(lesson(2), "10B").code)
    page.keyboard.press("Enter")
    socks, choice = (page.locator(f"[data-slug={slug}]") for slug in ("two-socks", "more-packs"))
    socks.get_by_label("Your answer").fill("1/2")
    expect(socks).to_contain_text("Saved.")

    lab.kill_kernel()
    socks.get_by_label("Your answer").fill("1/3")
    assert "Saved." not in socks.text_content()
    choice.get_by_label("Just as often").check()
    page.get_by_label("Your explanation").fill("typed into the void ♠")
    page.get_by_role("button", name="Hand in").click()
    expect(page.get_by_role("alert").filter(has_text="Python has stopped")).to_be_in_viewport(
        **SOON
    )
    assert "Saved." not in socks.text_content() + choice.text_content()
    assert lab.axe() == []

    lab.start_again()
    page.get_by_role("button", name="Carry on as Learner 07").click()
    expect(socks).to_contain_text("Saved.")
    expect(choice).to_contain_text("Saved.")
    with page.expect_download() as download:
        page.get_by_role("button", name="Hand in").click()
    tasks = json.loads(download.value.path().read_bytes())["questions"]
    given = [each["answer"] for task in tasks for each in task["answers"].values()]
    assert len(given) == 3 and {"1/3", "typed into the void ♠"} < set(given)
    assert page.evaluate("Object.keys(localStorage).filter(key => key.startsWith('zeclib'))") == []


def test_typing_that_no_kernel_took_is_not_given_to_a_pupil_on_a_new_disk(lab):
    page = lab.run(SOCKS)
    lab.kill_kernel()
    page.get_by_label("Your answer").fill("the last pupil's")
    shutil.rmtree(lab.progress)  # as Binder's next launch has it, at the same address
    lab.start_again()
    lab.settle()
    assert page.get_by_label("Your answer").input_value() == ""


@pytest.mark.parametrize("first", ["kernels", "sessions", None], ids=str)
def test_python_starts_again_whichever_end_jupyterlab_hears_of_first(lab, first):
    page = lab.run(SOCKS)
    lab.poll("kernels")
    lab.poll("sessions")  # so that neither is due
    lab.kill_kernel()
    if first:  # or else it is left to find out by itself
        lab.poll(first)
    lab.start_again()
    page.get_by_label("Your answer").fill("7/15")
    page.keyboard.press("Enter")
    expect(page.locator("form.zl")).to_contain_text("Right.")


def test_a_kernel_that_was_ended_is_not_taken_for_a_silent_one(lab):
    page = lab.run(SOCKS)
    lab.poll("kernels")
    lab.poll("sessions")
    lab.kill_kernel()
    page.get_by_label("Your answer").fill("7/")
    assert "Python has stopped" in page.locator(".zl-trouble").text_content()


def test_a_kernel_that_crashes_is_noticed_with_no_click(lab):
    crash = "import os\nfrom zeclib.lessons import explore\n"
    page = lab.run(SOCKS, crash + 'explore(lambda go: go and os._exit(1), "C", go=("Go", False))')
    page.get_by_label("Go", exact=True).check()
    expect(page.get_by_text("Python has stopped")).to_have_count(2, **SOON)
    page.locator(".jp-Dialog").get_by_role("button").first.click()  # JupyterLab's own word of it
    page.get_by_label("Your answer").fill("7/")
    lab.start_again()
    expect(page.get_by_label("Your answer")).to_have_value("7/")


def test_a_long_computation_is_not_a_dead_kernel(lab, tmp_path):
    """That it never becomes one, however long it takes, is tested on a fake clock."""
    page, done = lab.run(SOCKS), tmp_path / "done"
    page.evaluate(
        """code => void jupyterapp.shell.currentWidget.sessionContext.session.kernel
            .requestExecute({ code })""",
        f"import os, time\nwhile not os.path.exists({str(done)!r}): time.sleep(0.1)",
    )
    page.get_by_label("Your answer").fill("7/15")
    page.keyboard.press("Enter")
    expect(page.locator(".zl-trouble")).to_contain_text("busy with a long calculation")
    assert page.locator(".zl-trouble.zl-refusal").count() == 0
    done.touch()
    expect(page.locator("form.zl")).to_contain_text("Right.")
    expect(page.locator(".zl-trouble")).to_have_count(0)


@pytest.mark.usefixtures("own_page")
def test_a_lost_connection_is_named_and_then_mends_itself(lab):
    page, sockets, cut = lab.run(SOCKS), [], []

    def connect(socket):
        socket.close(code=4000) if cut else sockets.append(socket.connect_to_server())

    page.route_web_socket("**/channels*", connect)
    page.evaluate("async () => { await jupyterapp.commands.execute('docmanager:save') }")
    page.reload()
    page.wait_for_function(f"{KERNEL} === 'idle'")
    run_all(page)
    cut.append(True)
    for socket in sockets:
        socket.close(code=4000)
    page.get_by_label("Your answer").fill("7/15")
    page.keyboard.press("Enter")
    expect(page.locator(".zl-trouble")).to_contain_text("connection is lost", **SOON)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download what I typed").click()
    assert "7/15" in download.value.path().read_text(encoding="utf-8")
    cut.clear()
    expect(page.locator("form.zl")).to_contain_text("Right.", timeout=90_000)
    expect(page.locator(".zl-trouble")).to_have_count(0)


@pytest.mark.usefixtures("own_page")
def test_two_tabs_show_each_others_work_and_who_is_working(lab):
    cells = (
        SOCKS,
        "Table(keep='mine')",
        "from zeclib.lessons import who_is_working\nwho_is_working()",
    )
    page = lab.run(*cells)
    notebooks = lab.folder / "notebooks"
    (notebooks / "twin.ipynb").write_bytes((notebooks / "scratch.ipynb").read_bytes())
    other = page.context.new_page()
    other.goto(f"{lab.url}/lab/workspaces/twin/tree/notebooks/twin.ipynb")
    other.wait_for_function(f"{KERNEL} === 'idle'")
    run_all(other)

    page.get_by_label("Your answer").fill("7/")
    page.get_by_role("button", name="Play 10 hands").click()
    expect(other.get_by_label("Your answer")).to_have_value("7/")
    expect(other.locator(".zl-tally-code")).to_have_text(
        page.locator(".zl-tally-code").inner_text()
    )
    other.get_by_label("Your answer").fill("7/15")
    other.keyboard.press("Enter")
    expect(page.locator("[data-slug]")).to_contain_text("Right.")
    other.get_by_role("button", name="Let someone else work").click()
    expect(page.get_by_label("Your answer")).to_have_value("")
    expect(page.locator(".zl-tally-code")).to_have_count(0)


def test_a_kernel_keeps_to_its_working_folder_after_chdir(lab):
    deep = "import os\ndel os.environ['ZECLIB_PROGRESS']\nos.chdir(os.path.abspath(os.sep))\n"
    page = lab.run(deep + SOCKS)
    page.get_by_label("Your answer").fill("7/15")
    page.keyboard.press("Enter")
    expect(page.locator("form.zl")).to_contain_text("Right.")
    assert any(b"7/15" in path.read_bytes() for path in lab.folder.glob("progress/*.json"))
