"""The self-contained site, in Chromium with every other origin refused.

It is built once, by an installed wheel, so all that needs the build is in this one file.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from functools import cache
from inspect import getsource
from urllib.parse import parse_qs, unquote, urljoin, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from first_visit import a_hand_an_answer_a_reload_and_a_download
from hosted import Host, find_nginx, has_run, nginx, press, python, zeclib_site
from lesson_kernel import ROOT
from playwright.sync_api import expect
from support.deals import OPENING_BETS
from support.homework import csv_rows
from support.lab import PATIENCE, RAW_TEX, Lab, axe_violations, problems, run_all, settle
from support.pupils import code_comes_back_and_waits_to_be_run, two_pupils_answer_on_two_days

from zeclib import ZECCHINETTA, simulate
from zeclib.course.copying import FIRST_LESSON, course_files
from zeclib.questions import question
from zeclib.site import bytecode, downloads, lite, runtime, sources
from zeclib.site.folder import publish

pytestmark = [pytest.mark.browser, pytest.mark.slow]

LESSONS = sorted(path.stem for path in ROOT.glob("notebooks/[0-9][0-9]-*.ipynb"))
BINDER = "https://mybinder.org/v2/gh/OWNER/NAME/HEAD"
PHONE = {"width": 360, "height": 740}
WHY_WORDS = "This picture is given in words because matplotlib"
DEALS = "from zeclib import REDEAL, Deck, derive, exact, first_of"


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    if not shutil.which("npm"):
        pytest.skip("npm was not found, so the site was not built")
    home = tmp_path_factory.mktemp("site") / "Álvaro's ♠"
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--no-compile", "--target", home / "installed", ROOT], check=True)
    # A teacher's own copy, with her own work in it, none of which may reach the site.
    (home / "notebooks").mkdir()
    (home / "exercises").mkdir()
    (home / "notebooks" / "marks.ipynb").touch()
    options = ["--self-contained", "--repository", "https://github.com/OWNER/NAME.git"]
    installed = os.environ | {"PYTHONPATH": str(home / "installed")}
    built = zeclib_site("site", *options, cwd=home, env=installed)
    assert built.returncode == 0, built.stderr
    assert not list((home / "site").rglob("marks.ipynb"))
    return home / "site"


@pytest.fixture
def host(browser, site):
    with Host(browser, site) as host:
        yield host


@pytest.fixture
def page(host):
    with host.visitor() as page:
        yield page
    assert host.refused == []


def answer(page, slug, text):
    question = page.locator(f"[data-slug={slug}]")
    question.get_by_label("Your answer").fill(text)
    press(page, "Check", question)
    expect(question.locator(".zl-right")).to_be_visible()


def assert_answered(page, **answers):
    for slug, text in answers.items():
        question = page.locator(f"[data-slug={slug.replace('_', '-')}]")
        expect(question.get_by_label("Your answer")).to_have_value(text)
        expect(question.locator(".zl-right")).to_be_visible()


def downloaded(page, button):
    with page.expect_download() as download:
        press(page, button)
    return {
        "name": download.value.suggested_filename,
        "mimeType": "application/octet-stream",
        "buffer": download.value.path().read_bytes(),
    }


def upload(page, label, file):
    page.get_by_label(label).set_input_files(file)
    settle(page)


def play_a_hand(page):
    press(page, "Bet 1")
    press(page, "Finish the hand")
    expect(page.locator(".zl-said")).to_contain_text(re.compile("You (win|lose) 1 chip"))
    assert problems(page) == []


def assert_sound(page):
    for _ in range(50):  # the notebook typesets its own maths a moment after it shows the text
        if not problems(page):
            break
        page.wait_for_timeout(200)
    assert problems(page) + page.locator(".zl-stopped").all_text_contents() == []


def test_one_click_reaches_a_table_and_zeclib_is_there_in_any_folder(host, page):
    page.set_viewport_size({"width": 1366, "height": 660})
    page.goto(host.url)
    page.get_by_role("link", name="Play a hand").click()
    expect(loading := page.get_by_text("The page is loading")).to_be_in_viewport()
    has_run(page)
    expect(loading).to_be_hidden()
    for seen in (page.locator("p", has_text="under a card"), page.locator(".zl-felt + .zl-row")):
        expect(seen).to_be_in_viewport(ratio=1)
    play_a_hand(page)
    press(page, "Play 100 hands")
    tally = page.locator(".zl-tally-code").inner_text()
    page.locator(".zl-lessons summary").click()
    home = page.get_by_role("link", name="Front page")
    expect(home).to_have_attribute("href", f"{host.url}index.html")
    page.keyboard.press("Escape")
    assert problems(page) == []
    assert [path for path, _ in host.sent if re.search("sympy|numpy", path)] == []

    code = """
import os
os.makedirs("my own/work"), os.chdir("my own/work")
from zeclib import ZECCHINETTA, exact, simulate
law = exact(ZECCHINETTA, "first_card")
sample = simulate(ZECCHINETTA, "first_card", hands=200_000, seed=1)
print(law.mean, law[-1], float(sample.mean))"""
    mean, wins, simulated = python(page, code).split()
    assert (mean, wins) == ("3/19", "8/19")
    assert float(simulated) == pytest.approx(3 / 19, abs=4 / 200_000**0.5)

    here = simulate(ZECCHINETTA, "first_card", hands=200_000, seed=1)
    assert float(simulated) == float(here.mean)  # a seed means the same in a browser

    # Stand-in cards lean on the garbage collector and on reference counts, which differ by Python.
    for deal in OPENING_BETS:
        solve = f"print(exact({deal.__name__}, deck=Deck.italian())[True])"
        assert python(page, f"{DEALS}\n{getsource(deal)}\n{solve}") == "8/19"
    derived = "derive(opening_bet)[True].subs({'r': 10, 's': 4})"
    assert python(page, f"print({derived})") == "8/19"
    drawn = "exact(lambda pack: {}, deck=Deck.italian())[True]"
    calls = "any(card == place for place, card in enumerate(pack[:2], 1))"
    assert python(page, f"print({drawn.format(calls)})") == "37/195"  # 2/10 - 4/40 * 4/39
    in_a_tuple = "(1, 2) in set(zip(pack, pack[1:2]))"
    assert python(page, f"print({drawn.format(in_a_tuple)})") == "2/195"

    page.get_by_role("link", name="Start the course").click()
    page.get_by_role("heading", name="0 · Start here").wait_for()  # in the same tab
    page.goto(f"{host.url}lite/notebooks/index.html?path=notebooks/homework.ipynb")
    page.go_back()
    page.get_by_role("heading", name="0 · Start here").wait_for()
    page.go_back()
    expect(has_run(page).locator(".zl-tally-code")).to_have_text(tally)
    assert len(page.context.pages) == len(page.workers) == 1  # a kernel is a worker


def test_two_pupils_hand_in_their_own_code_and_it_travels_in_the_progress_file(host, page):
    def next_day():
        aged = "open('/drive/progress/last-active.txt', 'w').write('2001-01-01T09:00+00:00')"
        assert python(page, f"_ = {aged}") == ""
        page.reload()
        has_run(page)

    lesson = "notebooks/01-is-it-fair.ipynb"
    file = two_pupils_answer_on_two_days(host.open(page, lesson), next_day)
    page.goto("about:blank")
    with host.visitor() as elsewhere:
        code_comes_back_and_waits_to_be_run(host.open(elsewhere, lesson), file)


class TestLessons:
    """They take turns in one page, since starting Python takes far longer than a lesson does."""

    @pytest.fixture(scope="class")
    @staticmethod
    def page(browser, site):
        with Host(browser, site) as host, host.visitor() as page:
            host.open(page, FIRST_LESSON)
            expect(page.locator(".jp-Notebook h1")).to_be_in_viewport()
            assert "Run All" not in page.locator(".jp-Notebook").inner_text()
            yield page
        assert host.refused == []

    @staticmethod
    def run(page, name):
        assert python(page, "%reset -f") == ""
        page.evaluate(
            """async path => {
                const { serviceManager, shell } = jupyterapp;
                const { content } = await serviceManager.contents.get(path, { content: true });
                const { sharedModel } = shell.currentWidget.model;
                sharedModel.deleteCellRange(0, sharedModel.cells.length);
                sharedModel.insertCells(0, content.cells.map(({ id, ...cell }) => cell));
            }""",
            f"notebooks/{name}.ipynb",
        )
        run_all(page)

    @pytest.mark.parametrize("name", LESSONS)
    def test_every_lesson_runs(self, page, name):
        self.run(page, name)
        notebook = nbformat.read(ROOT / f"notebooks/{name}.ipynb", as_version=4)
        code = [cell for cell in notebook.cells if cell.cell_type == "code"]
        prompts = page.locator(".jp-CodeCell .jp-InputPrompt").all_text_contents()
        assert [bool(re.fullmatch(r"\[\d+\]:", each)) for each in prompts] == [True] * len(code)
        assert page.locator(".zl-exercise").count() >= 3
        figures = sum("image/png" in out.get("data", {}) for cell in code for out in cell.outputs)
        assert page.get_by_text(WHY_WORDS).count() >= figures

        shut = page.get_by_role("button", name="Show it now")
        shut.evaluate_all("buttons => buttons.forEach(button => button.click())")
        settle(page)
        assert shut.count() == 0
        assert_sound(page)

    def test_the_card_room_answers_a_question(self, page):
        self.run(page, "card-room")
        for chance in ("33/16660", "671/1296"):
            expect(page.get_by_role("cell", name=chance).first).to_be_attached()
        craps = (
            "def craps():\n point = throw() + throw()\n"
            " if point in (2, 3, 7, 11, 12): return point in (7, 11)\n"
            " while (total := throw() + throw()) not in (7, point): pass\n"
            " return total == point\nprint(exact(craps)[True])"
        )
        assert python(page, craps).strip() == "244/495"
        press(page, "Work it out")
        expect(page.locator(".zl-chance math").first).to_have_text(re.compile(r"^1\s*13$"))
        assert_sound(page)

    def test_the_classics_are_solved_after_a_guess(self, page):
        self.run(page, "classics")
        expect(page.get_by_text("Make the change in the function")).to_have_count(16)
        expect(page.get_by_text("Simulated.")).to_have_count(0)
        guess = page.locator("[data-slug=classic-monty-hall]")
        guess.get_by_role("radio").first.check()
        guess.get_by_role("button", name="Lock in my prediction").click()
        expect(page.get_by_text("The chance of switching_wins: 2/3")).to_be_attached()
        assert_sound(page)

    def test_names_are_still_completed(self, page):
        assert "denominator" in page.evaluate(
            """async code => {
                const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
                const reply = await kernel.requestComplete({ code, cursor_pos: code.length });
                return reply.content.matches;
            }""",
            "import fractions; fractions.Fraction(1, 2).den",
        )

    def test_python_comes_compiled_with_the_source_of_what_a_learner_calls(self, page):
        code = """
import fractions, inspect, IPython, pathlib, sympy, zeclib
print(*(module.__file__.endswith(".pyc") for module in (fractions, inspect, IPython)))
print(*(pathlib.Path(module.__spec__.cached).read_bytes()[4] for module in (sympy, zeclib)))
print(*(inspect.getsource(each)[:3] for each in (fractions.Fraction, sympy.sqrt, zeclib.play)))"""
        assert python(page, code).splitlines() == ["True True True", "1 1", "cla def def"]


def test_answers_survive_a_reload_two_notebooks_and_a_new_computer(host, page):
    host.open(page, FIRST_LESSON)
    other = host.open(page.context.new_page(), "notebooks/02-count-the-deal.ipynb")
    answer(page, "cards-in-the-pack", "4*10")
    answer(other, "small-pack-outcomes", "30")
    answer(page, "share-of-figures", "30%")
    answer(other, "pair-on-the-grid", "1/7")
    other.close()
    play_a_hand(page)
    told = page.locator(".zl-said").first.inner_text()
    expect(page.get_by_text("may not last").first).to_be_visible()
    whose = page.locator("[data-whose]").first.get_attribute("data-whose")

    # Even a forced reload, which starts without the service worker that reaches the storage.
    with page.expect_navigation():
        page.context.new_cdp_session(page).send("Page.reload", {"ignoreCache": True})
    assert_answered(has_run(page), cards_in_the_pack="4*10", share_of_figures="30%")
    expect(page.locator(".zl-said").first).to_have_text(told)
    # Text that Python never had comes back only under the same id.
    expect(page.locator("[data-whose]").first).to_have_attribute("data-whose", whose)
    progress = downloaded(page, "Download my progress")
    assert progress["buffer"].count(b'"event": "answer"') == 4
    assert page.get_by_text("Nothing is being saved").count() == 0

    # A host without https gets no storage at all. It says so, and the file still carries the work.
    with Host(host.browser, host.folders[host.url], "school.test") as plain, plain.visitor() as new:
        plain.open(new, FIRST_LESSON)
        expect(new.get_by_text("Nothing is being saved").first).to_be_visible()
        expect(new.get_by_label("Your answer").first).to_have_value("")
        upload(new, "Load a progress file", progress)
        expect(new.get_by_text("4 new answers")).to_be_visible()
        assert_answered(new, cards_in_the_pack="4*10", share_of_figures="30%")
    assert plain.refused == []


def test_a_first_visit_in_firefox_to_a_stock_nginx(site, in_firefox, tmp_path):
    if not find_nginx():
        pytest.skip("nginx was not found, so the site was not served by it")
    with nginx(site, tmp_path) as address:
        a_hand_an_answer_a_reload_and_a_download(
            in_firefox,
            f"{address}lite/notebooks/index.html?path={FIRST_LESSON}",
            lambda: in_firefox.wait_until("document.querySelector('[data-ran]')"),
        )


def test_homework_is_set_answered_and_marked(host, page):
    teacher = host.open(page, "notebooks/teacher/teacher.ipynb")
    assert_sound(teacher)
    assert b"Lesson 0: Start here" in downloaded(teacher, re.compile("plan", re.I))["buffer"]
    press(teacher, "Yes, learners use it")
    teacher.get_by_label("Name a new class").fill("10B")
    downloaded(teacher, "Open it")
    press(teacher, "Give it out")
    code = teacher.locator("p.zl-code").inner_text()

    learner = host.open(page.context.new_page(), "notebooks/homework.ipynb")
    learner.get_by_label("Your full name").fill("Léarner 07")
    learner.get_by_label("Homework code").fill(code)
    press(learner, "Start")
    learner.get_by_role("textbox", name="Your answer").first.fill("3/7")
    expect(learner.get_by_text("Read as").first).to_be_visible()
    learner.reload()
    press(has_run(learner), re.compile("Léarner 07"))
    expect(learner.get_by_role("textbox", name="Your answer").first).to_have_value("3/7")
    hand_in = downloaded(learner, "Hand in")
    assert_sound(learner)

    upload(teacher, "Hand-ins, or a zip", hand_in)
    expect(teacher.get_by_text("Léarner 07").first).to_be_attached()
    assert downloaded(teacher, re.compile(r"Gradebook \(.xlsx"))["buffer"].startswith(b"PK")
    markbook = downloaded(teacher, "Download the markbook")
    teacher.reload()
    expect(has_run(teacher).get_by_text("No class is open")).to_be_visible()
    expect(teacher.get_by_text("Léarner 07")).to_have_count(0)
    upload(teacher, "Load a markbook", markbook)
    expect(teacher.get_by_text("Léarner 07").first).to_be_attached()
    press(teacher, "Try a simulated class")
    expect(teacher.get_by_text("This class is simulated")).to_be_visible()
    expect(teacher.get_by_text("learner 21 homework.ipynb").first).to_be_attached()
    assert_sound(teacher)


def test_a_lesson_that_is_made_on_the_site_opens_as_a_page(host, page):
    host.open(page, "notebooks/teacher/teacher.ipynb")
    page.get_by_role("region", name="A lesson of your own").get_by_label("Title").fill("Coins")
    press(page, "Make the lesson")
    page.get_by_role("link", name="Open its notebook").click()
    expect(page.locator(".zl-lessons summary")).to_contain_text("· Coins", timeout=PATIENCE)
    question = has_run(page).get_by_role("region", name="A double")
    question.get_by_label("Your answer").fill("1/6")
    press(page, "Check", question)
    expect(question.locator(".zl-right")).to_be_visible()
    assert_sound(page)


def test_a_teachers_own_questions_are_done_on_the_stock_site_and_marked_elsewhere(
    host, page, browser, tmp_path
):
    def fill(**texts):
        form = teacher.get_by_role("region", name="Your own questions")
        for label, text in texts.items():
            form.get_by_role("textbox", name=label.replace("_", " "), exact=True).fill(text)

    with Lab(browser, tmp_path) as lab:
        lab.open("notebooks/teacher/teacher.ipynb")
        lab.run_all()
        press(teacher := lab.page, "No, only I do")
        teacher.get_by_label("Name a new class").fill("10B")
        press(teacher, "Open it")
        press(teacher, "Write a question")
        press(teacher, "Add a number")
        fill(Title="A red sweet", Name="red", Values="2 to 4, 6", Right_answer="red/10")
        fill(Question="Of 10 sweets, <<red>> are red. What is the chance of taking a red one?")
        teacher.get_by_label("Keep it for tests").check()
        press(teacher, "Save the question")
        press(teacher, "Write a question")
        teacher.get_by_label("It asks for").select_option("choice")
        fill(Title="After five heads", Question="A fair coin gave five heads. Next, a tail is")
        fill(Option_A="more likely than a head", Option_B="as likely as a head")
        teacher.get_by_label("B is right").check()
        press(teacher, "Save the question")
        setting = teacher.get_by_role("region", name="Set homework")
        setting.get_by_label("Lesson").select_option("02-count-the-deal")
        settle(teacher)
        press(teacher, "Untick all")
        for title in (question("two-socks").title, "A red sweet", "After five heads"):
            setting.get_by_label(title, exact=True).check()
            settle(teacher)
        press(teacher, "Give it out")
        file = downloaded(teacher, "Download the homework file")
        markbook = downloaded(teacher, "Download the markbook")
        assert lab.axe() == []
    assert b"red/10" in markbook["buffer"] and b"red/10" not in file["buffer"]

    host.open(page, "notebooks/homework.ipynb")
    upload(page, "homework file", file)
    expect(page.get_by_text("has 3 questions for class 10B")).to_be_visible()
    page.get_by_label("Your full name").fill("Learner 07")
    press(page, "Start")
    socks, sweet, _ = page.locator(".zl-exercise").all()
    red = re.search(r"(\d) are red", sweet.inner_text())[1]
    sweet.get_by_label("Your answer").fill(f"{red}0%")
    socks.get_by_label("Your answer").fill("1/100")
    page.get_by_label("as likely as a head").check()
    expect(sweet.get_by_text("Read as")).to_be_visible()
    hand_in = downloaded(page, "Hand in")
    assert_sound(page)

    with host.visitor() as elsewhere:
        host.open(elsewhere, "notebooks/teacher/teacher.ipynb")
        press(elsewhere, "Yes, learners use it")
        upload(elsewhere, "Load a markbook", markbook)
        upload(elsewhere, "Hand-ins, or a zip", hand_in)
        expect(elsewhere.get_by_text("1 new file")).to_be_visible()
        sheet = downloaded(elsewhere, re.compile(r"Gradebook \(CSV"))["buffer"]
    assert csv_rows(sheet)[1][:8] == ["Learner 07", "handed in", "2", "3", "67", "0", "1", "1"]


@pytest.fixture
def stand_in(site, monkeypatch):
    """A small Pyodide distribution, and a registry, made of the files that were just fetched."""
    files = {path.name: path.read_bytes() for path in (site / "lite" / "python").iterdir()}
    for name in "pyodide", "pyodide.asm":
        files[f"{name}.mjs"] = files.pop(f"{name}.js").replace(b".asm.js", b".asm.mjs")
    lock = json.loads(files[sources.LOCK])
    wheels = {name: package["file_name"] for name, package in lock["packages"].items()}
    for name in runtime._FROM_JUPYTERLITE | runtime._FROM_PIP | runtime._OURS:
        del lock["packages"][name]
    lock["packages"]["matplotlib"] = lock["packages"]["six"]  # listed, but with nothing to import
    files[sources.LOCK] = json.dumps(lock).encode()

    def fetch(requirements):
        return {(name := wheels[each.partition("==")[0]]): files[name] for each in requirements}

    monkeypatch.setattr(downloads, "npm_pyodide", lambda: files)
    monkeypatch.setattr(downloads, "wheels", fetch)
    monkeypatch.setattr(bytecode, "_compiled", lambda *_: {})  # these files are compiled already
    return files


def unpacked(files, folder):
    folder.mkdir()
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return folder


def rebuilt(source, scratch):
    """JupyterLite as the checkout builds it."""
    lite.write(
        runtime.write(source, scratch / "site/lite"), scratch / "lite", scratch / "site/lite"
    )
    return scratch / "site"


def test_a_corrected_lesson_is_not_hidden_by_the_browsers_copy(
    host, page, site, stand_in, tmp_path, monkeypatch
):
    host.folders[host.url] = served = shutil.copytree(site, tmp_path / "served")
    host.open(page, FIRST_LESSON)
    answer(page, "cards-in-the-pack", "40")
    page.evaluate(
        """async () => {
            const { contents } = jupyterapp.serviceManager;
            const { context, model } = jupyterapp.shell.currentWidget;
            model.sharedModel.addCell({ cell_type: "markdown", source: "My own note." });
            const content = model.toJSON(); // as full JupyterLab would save it
            await contents.save(context.path, { type: "notebook", format: "json", content });
        }"""
    )
    page.reload()
    page.get_by_text("My own note.").first.wait_for(state="attached")  # until a release, it stays

    # The new release also stands for the build from a downloaded distribution.
    corrected = tmp_path / "corrected.ipynb"
    original = (ROOT / FIRST_LESSON).read_bytes()
    corrected.write_bytes(original.replace(b"Start here", b"Start here, corrected", 1))
    monkeypatch.setattr(lite, "course_files", lambda: course_files() | {FIRST_LESSON: corrected})
    distribution = sources.choose(True, unpacked(stand_in, tmp_path / "pyodide"))
    publish(rebuilt(distribution, tmp_path), served)

    page.goto("about:blank")
    host.open(page, FIRST_LESSON)
    expect(page.locator(".jp-Notebook h1")).to_contain_text("Start here, corrected")
    assert_answered(page, cards_in_the_pack="40")
    kept = "notebooks/00-start-here (earlier copy).ipynb"
    expect(page.get_by_role("alert").filter(has_text="new version")).to_contain_text(kept)
    assert python(page, f"print('My own note.' in open('/drive/{kept}').read())") == "True"
    assert_sound(page)


def test_the_usual_build_needs_only_the_listed_host_and_names_it_if_blocked(
    host, stand_in, tmp_path, monkeypatch
):
    listed = urlsplit(sources.CDN).netloc
    assert f"`{listed}`" in (ROOT / "docs/hosting.md").read_text(encoding="utf-8")
    cdn = f"http://127.0.0.1:{host.server_port}/cdn/"  # another origin than localhost
    monkeypatch.setattr(sources.Source, "address", cdn)
    host.folders[host.url] = rebuilt(sources.choose(False, None), tmp_path)
    assert not list(tmp_path.rglob("*.wasm"))
    with host.visitor() as page:
        page.goto(f"{host.url}lite/notebooks/index.html?path={lite.PLAY}")
        page.get_by_text(f"{urlsplit(cdn).netloc} cannot be reached").wait_for()
    assert host.refused and all(address.startswith(cdn) for address in host.refused)

    host.refused.clear()
    # The rest comes from the site, which has it compiled.
    of_the_cdn = {
        name: stand_in[name] for name in stand_in if re.match(r"pyodide\.|numpy|six", name)
    }
    host.folders[cdn] = unpacked(of_the_cdn, tmp_path / "cdn")
    with host.visitor() as page:
        play_a_hand(host.open(page, lite.PLAY))
        assert python(page, "from zeclib import formulas; print(formulas.race(2, 3))") == "3/5"
        assert python(page, "import numpy; print(numpy.arange(4).sum())") == "6"
    assert host.refused == []


def own_pages(site):
    return sorted({*site.glob("*.html"), *site.glob("read/*.html"), *site.glob("teacher/*.html")})


def parsed(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@cache
def anchors(path):
    return {tag["id"] for tag in parsed(path).find_all(id=True)}


def leads_somewhere(site, page, link):
    url = urlsplit(urljoin(page.as_uri(), link))
    query = {name: value for name, (value,) in parse_qs(url.query).items()}
    if link.startswith(BINDER):
        return (ROOT / query["urlpath"].removeprefix("lab/tree/")).is_file()
    if url.scheme != "file":
        return True
    target = site.joinpath(unquote(url.path.removeprefix(urlsplit(site.as_uri()).path + "/")))
    if not target.is_file() or link.startswith("/"):
        return False
    if "path" in query:
        return (site / "lite/files" / query["path"]).is_file()
    return not url.fragment or unquote(url.fragment) in anchors(target)


def test_every_link_leads_somewhere(site):
    for page in own_pages(site):
        tags = parsed(page).select("a[href], link[href], img[src]")
        links = {tag.get("href") or tag["src"] for tag in tags}
        assert [link for link in links if not leads_somewhere(site, page, link)] == [], page.name
    front = site / "index.html"
    broken = ["gone.html", "/index.html", "#gone", "lite/notebooks/index.html?path=gone.ipynb"]
    assert not any(leads_somewhere(site, front, link) for link in broken)

    links = {tag["href"] for tag in parsed(front).select("a")}
    for name in LESSONS:
        assert links >= {
            f"lite/notebooks/index.html?path=notebooks/{name}.ipynb",
            f"read/{name}.html",
            f"{BINDER}?urlpath=lab/tree/notebooks/{name}.ipynb",
        }
    for name in LESSONS[1:]:
        for printout in ("plan", "worksheet-a", "worksheet-b", "key"):
            assert (site / f"teacher/{name}-{printout}.html").is_file() == ("sheet" in printout)
    assert not (site / "lite/files/notebooks/teacher/plans").exists()


@pytest.mark.parametrize("name", LESSONS)
def test_the_reading_edition_has_everything_and_gives_nothing_away(site, name):
    page = parsed(site / f"read/{name}.html")
    notebook = nbformat.read(ROOT / f"notebooks/{name}.ipynb", as_version=4)
    outputs = [out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", [])]
    figures = sum("image/png" in data for data in outputs)
    assert len(page.select("img[alt]:not([alt=''])")) >= figures
    assert page.select(".still .zl") and page.select("math")
    assert page.select("script, merror, .zl-fault, .zl-stopped, details[open]") == []

    asked = re.findall(r'exercise\(\s*"(.+?)"', "\n".join(cell.source for cell in notebook.cells))
    solved = [slug for slug in asked if not question(slug).predict]
    assert len(page.select(".question")) == len(asked)
    assert len(page.select(".question > details.solution")) == len(solved)
    for code in page.select("code, textarea, style"):
        code.decompose()
    assert RAW_TEX.findall(page.get_text()) + re.findall("<<.*?>>", page.get_text()) == []


def test_its_own_pages_suit_a_phone_and_a_screen_reader(host, page, site):
    page.set_viewport_size(PHONE)
    faults = {}
    # Every printout is checked in test_printouts_in_browser.py, so here one lesson's stand for all.
    for path in own_pages(site):
        if path.parent.name == "teacher" and re.match(r"(?!03)\d\d-", path.name):
            continue
        name = path.relative_to(site).as_posix()
        page.goto(host.url + name)
        page.evaluate("document.querySelectorAll('details').forEach(each => (each.open = true))")
        faults[name] = axe_violations(page, "html")
        too_wide = page.evaluate("document.documentElement.scrollWidth") > PHONE["width"]
        if too_wide and not name.startswith("teacher/"):  # those are for paper
            faults[name].append("wider than the phone")
    assert not any(faults.values()), str({name: found for name, found in faults.items() if found})
