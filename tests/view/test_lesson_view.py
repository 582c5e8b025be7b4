"""The lesson view in JupyterLab, as the wheel installs it. Its small course is made here."""

import json
import shutil

import nbformat
import pytest
from playwright.sync_api import expect
from support.firefox import eventually
from support.lab import PATIENCE, axe_violations, problems, settle
from support.pupils import (
    ANSWER,
    NORTH,
    click,
    code_cell,
    code_comes_back_and_waits_to_be_run,
    from_more,
    has_run,
    two_pupils_answer_on_two_days,
    write_function,
)

from zeclib import __version__
from zeclib.course.copying import FIRST_LESSON, course_files
from zeclib.lab.extension import install

pytestmark = [pytest.mark.browser, pytest.mark.slow]

ONE, TWO, THREE = (f"notebooks/{name}.ipynb" for name in ("91-one", "92-two", "93-three"))
LAPTOP, PHONE = {"width": 1366, "height": 660}, {"width": 390, "height": 844}
CELLS = {
    "title": ("markdown", "# 91 · One\n\nOn to [the end of two](92-two.ipynb#The-end).", []),
    "how": ("markdown", "Choose Run All.", ["how-to-run"]),
    "who": ("code", "from zeclib.lessons import who_is_working\nwho_is_working()", []),
    "count": ("markdown", "## 1. Count" + "\n\nWords." * 30, ["step"]),
    "taught": ("code", "cards = 40\ncards", ["teaches"]),
    "uses": ("code", "print('Twice is', 2 * cards)", []),
    "ask": ("markdown", "## 2. Answer", ["step"]),
    "core": ("code", "from zeclib import exercise\nexercise('cards-in-the-pack')", []),
    "extra": ("code", "exercise('share-of-figures', '30%')", ["further"]),
    "end": ("code", "from zeclib.lessons import progress_report\nprogress_report()", []),
}

WITH_CODE = {
    "title": ("markdown", "# 93 · Three", []),
    "who": ("code", f"from zeclib import exercise\n{CELLS['who'][1]}", []),
    "code": ("code", ANSWER.format("..."), ["teaches"]),
    "end": ("code", "from zeclib.lessons import progress_report\nprogress_report(1)", []),
}


def write(path, cells):
    new = {"markdown": nbformat.v4.new_markdown_cell, "code": nbformat.v4.new_code_cell}
    made = [new[kind](text, id=id, metadata={"tags": tags}) for id, (kind, text, tags) in cells]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=made, metadata=kernel), path)


def sources(path):
    return [cell.source for cell in nbformat.read(path, as_version=4).cells]


@pytest.fixture
def page(lab, own_page):
    write(lab.folder / ONE, CELLS.items())
    two = "# 92 · Two" + "\n\nWords." * 40 + "\n\n## The end"
    write(lab.folder / TWO, [("two", ("markdown", two, []))])
    write(lab.folder / THREE, WITH_CODE.items())
    own = {name: lab.folder / name for name in (ONE, TWO, THREE)}
    install(lab.extensions, course_files() | own)
    with lab.browser.new_context(viewport=LAPTOP) as context:
        context.set_default_timeout(PATIENCE)
        yield context.new_page()
    shutil.rmtree(lab.extensions)
    for path in lab.folder.glob("notebooks/9[123]-*"):
        path.unlink()


def visit(lab, page, path):
    page.goto(f"{lab.url}/lab/workspaces/w{id(page)}/tree/{path}?token={lab.token}")
    return page


def reopen(page, path):
    """As a new visit does, at a fraction of the cost."""
    page.evaluate(
        """async path => {
            jupyterapp.shell.currentWidget.dispose();
            await jupyterapp.commands.execute("docmanager:open", { path });
        }""",
        path,
    )
    return page


def retype(page, code):
    page.locator(".cm-content[contenteditable=true]:visible").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(code)
    page.keyboard.press("Shift+Enter")


def is_saved(page):
    page.wait_for_function("!jupyterapp.shell.currentWidget.model.dirty")


def answer(page):
    question = page.locator("[data-slug=cards-in-the-pack]")
    question.get_by_label("Your answer").fill("40")
    question.get_by_role("button", name="Check").click()
    expect(question.locator(".zl-right")).to_be_visible()


def test_a_first_day_and_a_second_need_no_menu(lab, page):
    shipped = (lab.folder / ONE).read_bytes()
    has_run(visit(lab, page, ONE))
    expect(page.get_by_role("heading", name="91 · One")).to_be_in_viewport()
    expect(page.locator(".zl-more")).to_contain_text(f"zeclib {__version__}")
    expect(page.get_by_role("menubar")).to_have_count(0)
    expect(page.get_by_text("Choose Run All.").first).to_be_hidden()
    expect(page.locator(".cm-content:visible")).to_have_text(["cards = 40cards"])
    expect(page.locator("[data-slug=share-of-figures]")).to_contain_text("Not marked.")
    page.get_by_label("Your name").first.fill("<b>Learner 07")
    click(page, "Add my name")
    expect(page.locator(".zl-who")).to_have_text("<b>Learner 07")
    expect(page.locator(".zl-step-done")).to_have_count(0)
    answer(page)
    expect(page.locator(".zl-step-done .zl-step-name")).to_have_text(["Count", "Answer"])
    with page.expect_download() as download:
        click(page, "Save progress")
    page.locator(".zl-steps").get_by_role("button", name="Answer").click()
    is_saved(page)
    assert (lab.folder / ONE).read_bytes() == shipped

    # Saved from the whole of JupyterLab, the file has widgets that will be dead tomorrow.
    from_more(page, "Full JupyterLab")
    expect(page.get_by_role("menubar")).to_be_visible()
    page.evaluate("async () => { await jupyterapp.shell.currentWidget.context.save() }")
    assert b"widget-view" in (lab.folder / ONE).read_bytes()
    click(page, "Lesson view")
    page.goto("about:blank")
    lab.close()
    shutil.rmtree(lab.progress)  # as Binder does

    page.add_init_script(
        """new MutationObserver(() => {
            window.dead ||= document.body?.textContent.match(/Error displaying widget|to life/);
        }).observe(document, { subtree: true, childList: true })"""
    )
    has_run(visit(lab, page, ONE))
    assert page.evaluate("window.dead") is None
    with page.expect_file_chooser() as chooser:
        from_more(page, "Load a progress file")
    chooser.value.set_files(download.value.path())
    expect(page.locator(".zl-step-done .zl-step-name")).to_have_text(["Count", "Answer"])

    lab.kill_kernel()
    page.evaluate("jupyterapp.serviceManager.kernels.refreshRunning()")
    click(page, "Start Python again")
    expect(page.locator(".zl-trouble")).to_have_count(0, timeout=PATIENCE)
    expect(has_run(page).locator(".zl-right")).to_be_visible()
    assert problems(page) == []

    page.get_by_role("link", name="the end of two").click()
    expect(page.get_by_role("heading", name="The end")).to_be_in_viewport()
    expect(page.locator(".zl-lesson")).to_have_count(1)
    assert len(page.context.pages) == 1

    # `zeclib start` opens the first lesson, and JupyterLab brings back the last one behind it.
    has_run(page).evaluate("sessionStorage.clear()")
    page.wait_for_timeout(2000)  # JupyterLab saves its layout after a pause
    has_run(visit(lab, page, FIRST_LESSON))
    click(page, "Carry on there")
    expect(page.get_by_role("heading", name="The end")).to_be_in_viewport()


def test_slips_errors_and_endless_loops_cannot_wreck_it(lab, page):
    shipped = sources(lab.folder / ONE)
    has_run(visit(lab, page, ONE))
    answer(page)
    heading = page.get_by_role("heading", name="2. Answer")
    heading.dblclick()
    for key in ("x", "d", "d", "a", "y", "Shift+M", "Enter", "z"):
        page.keyboard.press(key)
    expect(heading).to_be_visible()
    from_more(page, "Show all the code")
    page.locator(".cm-content", has_text="Twice is").click()
    page.keyboard.type("oops")
    from_more(page, "Show all the code")
    now = "[...jupyterapp.shell.currentWidget.model.cells].map(cell => cell.sharedModel.source)"
    assert page.evaluate(now) == shipped

    retype(page, "cards = 4 0")
    expect(page.get_by_text("SyntaxError").first).to_be_visible()
    is_saved(page)
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    has_run(reopen(page, ONE))
    expect(page.get_by_text("Twice is 80")).to_be_visible()
    click(page, "Put back the original")
    expect(page.get_by_text("SyntaxError")).to_have_count(0)
    page.get_by_text("You have another version").click()
    expect(page.locator(".zl-versions pre")).to_have_text("cards = 4 0")
    click(page, "Discard it")

    retype(page, "while True: pass")
    expect(page.get_by_role("button", name="Stop it")).to_be_visible()
    has_run(reopen(page, ONE))  # its kernel is still in the loop
    expect(page.get_by_text("This was left out")).to_be_visible()
    expect(page.locator(".zl-right")).to_be_visible()

    click(page, "Fresh copy, keep my work")
    expect(page.get_by_text("This is a fresh copy")).to_be_visible()
    expect(has_run(page).locator(".zl-right")).to_be_visible()
    assert page.evaluate(now) == sources(lab.folder / ONE) == shipped
    page.get_by_text("You have another version").click()
    expect(page.locator(".zl-versions pre")).to_have_text("while True: pass")
    click(page, "Use this version")
    expect(page.locator(".cm-content:visible")).to_have_text("while True: pass")
    expect(page.get_by_text("This was left out")).to_be_visible()


def test_code_that_is_not_the_courses_never_runs_by_itself(lab, page):
    mark = lab.folder / "notebooks/91-mark"
    pupils = ("code", "open('91-mark', 'w').close()", [])
    write(lab.folder / ONE, (CELLS | {"uses": pupils, "added": pupils}).items())
    has_run(visit(lab, page, ONE))
    expect(page.get_by_text("This was left out")).to_have_count(2)
    expect(page.get_by_role("button", name="Run it")).to_be_visible()

    elsewhere = nbformat.read(lab.folder / ONE, as_version=4)
    elsewhere.metadata.zeclib = {"run_when_opened": True}
    nbformat.write(elsewhere, lab.folder / "notebooks/91-one (1).ipynb")
    reopen(page, "notebooks/91-one (1).ipynb")
    expect(page.get_by_role("menubar")).to_be_visible()
    expect(page.locator(".zl-lesson")).to_have_count(0)

    # Such as a copy from the first release, which has no tags.
    write(lab.folder / ONE, [("who", CELLS["who"]), ("old", pupils)])
    reopen(page, ONE)
    expect(page.get_by_text("has not run by itself")).to_be_visible()
    expect(page.locator(".cm-content:visible")).to_have_count(2)
    assert not mark.exists()
    click(page, "Run it")
    has_run(page)
    assert mark.exists()

    from_more(page, "Fresh copy, keep my work")
    click(page, "Yes, a fresh copy")
    expect(page.get_by_text("Twice is 80")).to_be_visible()
    assert sources(lab.folder / ONE) == [source for _, source, _ in CELLS.values()]
    assert pupils[1] in sources(lab.folder / "notebooks/91-one (earlier copy).ipynb")
    click(page, "Open that")
    expect(page.get_by_role("menubar")).to_be_visible()


def test_two_pupils_hand_in_their_own_code_and_it_travels_in_the_progress_file(lab, page):
    shipped = (lab.folder / THREE).read_bytes()

    def open_again(change):
        page.goto("about:blank")
        lab.close()
        change()
        has_run(visit(lab, page, THREE))

    def age():
        (lab.progress / "last-active.txt").write_text("2001-01-01T09:00+00:00", encoding="ascii")

    has_run(visit(lab, page, THREE))
    file = two_pupils_answer_on_two_days(page, lambda: open_again(age))
    page.evaluate("async () => { await jupyterapp.commands.execute('docmanager:save') }")
    assert (lab.folder / THREE).read_bytes() == shipped
    open_again(lambda: shutil.rmtree(lab.progress))
    code_comes_back_and_waits_to_be_run(page, file)

    click(page, "Remove my work")
    click(page, "Remove it")
    expect(code_cell(page)).to_contain_text("return ...")
    has_run(page)
    files = [*lab.progress.rglob("*.*"), *lab.home.rglob("history.sqlite*")]
    assert not any(NORTH.encode() in path.read_bytes() for path in files)
    assert "North" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_two_tabs_share_a_learners_code_and_only_full_jupyterlab_writes_the_file(lab, page):
    has_run(visit(lab, page, THREE))
    other = page.context.new_page()
    has_run(visit(lab, other, THREE))
    for here, there, code in (page, other, "1  # one"), (other, page, "2  # other"):
        write_function(here, code)
        expect(code_cell(there)).to_contain_text(code)
        expect(here.locator("[data-slug] .zl-mark")).to_contain_text("Not yet.")
    expect(page.locator(".jp-Dialog, .zl-versions details")).to_have_count(0)
    other.close()

    from_more(page, "Full JupyterLab")
    expect(code_cell(has_run(page))).to_contain_text("return ...")
    code_cell(page).locator(".cm-content").fill(ANSWER.format("wins / (wins + losses)  # file"))
    click(page, "Lesson view")
    expect(code_cell(page).locator(".cm-content")).to_contain_text("# other")
    expect(page.get_by_text("The notebook's file has another version")).to_be_visible()
    assert [
        text for text in sources(lab.folder / THREE) if "# file" in text or "# other" in text
    ] == [ANSWER.format("wins / (wins + losses)  # file")]

    # As when Jupyter's "File Changed" box is answered with a reload from the disk.
    has_run(page).evaluate("async () => { await jupyterapp.shell.currentWidget.context.revert() }")
    click(has_run(page), "Let someone else work")
    expect(code_cell(page).locator(".cm-content")).to_contain_text("# file")
    expect(code_cell(page)).to_contain_text("This was left out")


def test_a_tour_by_links_by_address_and_by_back_leaves_one_kernel(lab, page):
    def is_at(path, heading):
        expect(page.get_by_role("heading", name=heading)).to_be_in_viewport()
        expect(has_run(page).locator(".zl-lesson")).to_have_count(1)
        assert page.url.partition("?")[0].endswith(path)

    def only_kernel_is(path):
        def running():
            return [session["path"] for session in json.loads(lab._api("sessions"))]

        eventually(lambda: running() == [path], "the other kernels to end")
        assert len(json.loads(lab._api("kernels"))) == 1

    has_run(visit(lab, page, ONE))
    page.locator(".zl-steps").get_by_role("button", name="Count").click()
    click(page, "Next lesson")
    is_at(TWO, "92 · Two")
    page.go_back()
    is_at(ONE, "1. Count")
    page.go_forward()
    is_at(TWO, "92 · Two")
    only_kernel_is(TWO)

    page.wait_for_timeout(2000)  # JupyterLab saves its layout after a pause
    visit(lab, page, THREE)
    is_at(THREE, "93 · Three")
    only_kernel_is(THREE)
    page.go_back()
    is_at(TWO, "92 · Two")
    only_kernel_is(TWO)

    other = has_run(visit(lab, page.context.new_page(), THREE))
    other.wait_for_timeout(5000)  # longer than a kernel with no page is spared
    assert len(json.loads(lab._api("kernels"))) == 2

    # An address that names no notebook shows the one that JupyterLab brings back.
    other.goto(f"{lab.url}/lab/workspaces/w{id(other)}")
    expect(has_run(other).get_by_role("button", name="Add my name").first).to_be_visible()


def test_a_lesson_fits_a_small_laptop_a_phone_and_a_screen_reader(lab, page):
    has_run(visit(lab, page, "notebooks/01-is-it-fair.ipynb"))
    page.locator(".zl-steps").get_by_role("button", name="Play").click()
    table = page.locator(".jp-Cell:has(.zl-felt + .zl-row [data-action=finish])").first
    instruction = table.locator("xpath=preceding-sibling::*[1]")
    main = table.locator("[data-action=advance]")
    places = set()
    for _ in range(25):
        for each in (instruction, main):
            expect(each).to_be_in_viewport(ratio=0.99)
        places.add(round(main.bounding_box()["y"]))
        main.click()
        settle(page)
    assert len(places) == 1

    page.locator(".zl-more summary").click()
    assert axe_violations(page, ".zl-view, .jp-MarkdownOutput") == []
    page.keyboard.press("Escape")
    page.set_viewport_size(PHONE)
    too_wide = """[...document.querySelectorAll(".zl-bar-row, .jp-WindowedPanel-outer, .zl")]
        .filter(node => node.scrollWidth > node.clientWidth + 1 || node.clientWidth > 390)
        .map(node => node.textContent.slice(0, 60))"""
    assert page.evaluate(too_wide) == []
    for control in page.locator(".zl-view :is(button, summary):visible").all():
        assert min(control.bounding_box()[side] for side in ("width", "height")) >= 44


def test_the_bar_shows_a_name_whole_or_not_at_all(lab, page):
    has_run(visit(lab, page, "notebooks/03-given-that.ipynb"))
    scraps = """() => {
        const row = document.querySelector(".zl-steps").getBoundingClientRect();
        return [...document.querySelectorAll(".zl-step-name, .zl-lessons > summary > span")]
            .filter(name => name.clientWidth > 1)
            .filter(name => {
                const { left, right } = name.getBoundingClientRect();
                const sticksOut = name.closest("ol") && (left < row.left || right > row.right);
                return sticksOut || name.scrollWidth > name.clientWidth;
            })
            .map(name => name.textContent);
    }"""
    for width in 1280, 1024, 390:
        page.set_viewport_size({"width": width, "height": 720})
        for name in "Predict", "Second sitting", "Exam practice":
            step = page.locator(".zl-steps").get_by_role("button", name=name)
            step.click()
            expect(step).to_have_attribute("aria-current", "step")
            assert step.locator(".zl-step-name").bounding_box()["width"] > 20
            assert page.evaluate(scraps) == []


def test_in_full_jupyterlab_a_paragraph_fits_and_takes_what_is_typed(lab, page):
    before = sources(lab.folder / THREE)
    has_run(visit(lab, page, THREE))
    from_more(page, "Full JupyterLab")
    page.wait_for_function(
        """() => {
            const { node, content } = jupyterapp.shell.currentWidget;
            return content.node.offsetWidth <= node.offsetWidth;
        }"""
    )
    page.get_by_role("heading", name="93 · Three").dblclick()
    # As commands these would add cells and convert one. The view is redrawn between them.
    page.keyboard.type(" bars", delay=150)
    click(page, "Lesson view")
    expect(page.locator(".zl-page h1")).to_contain_text("Three bars")
    assert sources(lab.folder / THREE) == [f"{before[0]} bars", *before[1:]]
