"""The view in a school's Jupyter: default settings, a base URL, and courses in subfolders."""

import json
import shutil

import nbformat
import pytest
from playwright.sync_api import expect
from support.lab import CHROMEBOOK, KERNEL, PATIENCE, Lab, problems, wait_until
from support.pupils import click, from_more, has_run

from zeclib.course.copying import copy_course
from zeclib.lab.extension import install

pytestmark = [pytest.mark.browser, pytest.mark.slow]

HERE, BESIDE = "maths/year 9", "year-10"
OWN = "notebooks/13-two-dice.ipynb"
ASKS = "has not run by itself"


@pytest.fixture(scope="module")
def school(browser, tmp_path_factory):
    lab = Lab(browser, tmp_path_factory.mktemp("school"), base="/user/north")
    lab.progress = ""  # each course keeps its own
    for folder in HERE, BESIDE:
        copy_course(lab.folder / folder)
    install(lab.extensions)
    with lab, browser.new_context(viewport=CHROMEBOOK) as context:
        shutil.rmtree(lab.home / "config/lab/user-settings/@jupyterlab/notebook-extension")
        context.set_default_timeout(PATIENCE)
        page, errors = context.new_page(), []
        page.on("pageerror", errors.append)
        page.goto(f"{lab.url}/lab?token={lab.token}")
        page.locator(".jp-Launcher").wait_for()
        yield lab, page
        assert errors == []


def open_alone(page, path):
    page.evaluate(
        """async path => {
            [...jupyterapp.shell.widgets("main")].forEach(each => each.context && each.dispose());
            await (await jupyterapp.commands.execute("docmanager:open", { path })).context.ready;
        }""",
        path,
    )
    return page


def windowing(page):
    return page.evaluate("jupyterapp.shell.currentWidget.content.notebookConfig.windowingMode")


def write(path, code, **metadata):
    path.parent.mkdir(parents=True, exist_ok=True)
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)], metadata=metadata)
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, path)


def test_other_notebooks_are_left_alone(school):
    lab, page = school
    (lab.folder / "physics/exercises").mkdir(parents=True)
    (lab.folder / "physics/exercises/13-waves.toml").touch()
    for path, code in {
        "physics/notebooks/homework.ipynb": "import zeclib",  # our name, in no course
        "physics/notebooks/13-waves.ipynb": "import math",  # laid out as ours are
        f"{HERE}/notebooks/01-is-it-fair-Copy1.ipynb": "import zeclib",  # with no question file
    }.items():
        write(lab.folder / path, code)
        wait_until(open_alone(page, path), f"{KERNEL} === 'idle'")
        expect(page.get_by_role("menubar")).to_be_visible()
        assert page.locator(".zl-lesson").count() == 0
        assert windowing(page) != "none"


def test_a_teachers_lesson_runs_by_itself_only_with_code_that_they_know(school):
    lab, page = school
    has_run(open_alone(page, f"{HERE}/notebooks/teacher/teacher.ipynb"))
    assert windowing(page) == "none"
    page.get_by_role("region", name="A lesson of your own").get_by_label("Title").fill("Two dice")
    click(page, "Make the lesson")
    page.locator(".zl-lessons summary").click()
    page.locator(".zl-lessons").get_by_role("button", name="13 · Two dice").click()
    expect(page.get_by_role("heading", name="13 · Two dice")).to_be_visible()
    expect(has_run(page).locator(".zl-lesson")).to_have_count(1)
    expect(page.locator(".zl-step-name")).to_have_count(6)
    expect(page.locator(".cm-content:visible")).to_have_count(0)
    expect(page.get_by_text("To begin, choose")).to_have_count(2)
    expect(page.get_by_text("To begin, choose").locator("visible=true")).to_have_count(0)
    question = page.locator("[data-slug=two-dice-13-double]")
    question.get_by_label("Your answer").fill("1/6")
    question.get_by_role("button", name="Check").click()
    expect(question.locator(".zl-right")).to_be_visible()
    assert problems(page) == []

    # What the teacher writes in it is known too.
    from_more(page, "Full JupyterLab")
    page.locator(".cm-content", has_text="13-highest").fill("print('Added', 6 * 7)")
    click(page, "Lesson view")
    expect(page.get_by_text("Added 42")).to_be_visible()
    expect(has_run(open_alone(page, f"{HERE}/{OWN}")).get_by_text("Added 42")).to_be_visible()

    # In another course, as for a pupil who has pulled it, the lesson asks once.
    for name in OWN, "exercises/13-two-dice.toml":
        shutil.copy(lab.folder / HERE / name, lab.folder / BESIDE / name)
    expect(open_alone(page, f"{BESIDE}/{OWN}").get_by_text(ASKS)).to_be_visible()
    click(page, "Run it")
    has_run(page)
    has_run(open_alone(page, f"{BESIDE}/{OWN}"))
    expect(question.get_by_label("Your answer")).to_have_value("")

    # A pupil's notebook takes the lesson's place, with its name, its metadata and its cells' ids.
    notebook = json.loads((lab.folder / HERE / OWN).read_bytes())
    notebook["cells"][2]["source"] = "import zeclib\nopen('mark', 'w').close()"
    (lab.folder / HERE / OWN).write_text(json.dumps(notebook), encoding="utf-8")
    expect(open_alone(page, f"{HERE}/{OWN}").get_by_text(ASKS)).to_be_visible()
    expect(page.locator(".cm-content:visible", has_text="open('mark'")).to_be_visible()
    assert not (lab.folder / HERE / "notebooks/mark").exists()

    # Nobody's page is connected to the other notebooks' kernels, but they are not ours to end.
    running = [session["path"] for session in json.loads(lab._api("sessions"))]
    assert "physics/notebooks/homework.ipynb" in running
