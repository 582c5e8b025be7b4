"""A real JupyterLab in real Chromium, for browser tests, benchmarks and screenshots."""

import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.request import ProxyHandler, Request, build_opener

import nbformat

ROOT = Path(__file__).parents[2]
PATIENCE = 120_000  # milliseconds; only a failing test waits this long
CHROMEBOOK = {"width": 1366, "height": 768}
THEMES = {False: "JupyterLab Light", True: "JupyterLab Dark"}
KERNEL = "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus"
STATE = f"""() => {{
    const texts = selector => [...document.querySelectorAll(selector)].map(n => n.textContent);
    return {{
        kernel: {KERNEL},
        prompts: texts(".jp-CodeCell .jp-InputPrompt").join(" "),
        bars: [...new Set(texts(".zl-trouble"))],
        dialogs: texts(".jp-Dialog"),
        errors: texts("[data-mime-type$='.stderr'], [data-mime-type$='.error']"),
    }};
}}"""
# Closes every document unsaved, and takes away all that panel.js leaves in a page.
CLEAR = """() => {
    [...jupyterapp.shell.widgets("main")].forEach(widget => widget.context && widget.dispose());
    document.querySelectorAll("style[id^=zl-]").forEach(sheet => sheet.remove());
    localStorage.clear();
    delete globalThis.zeclibBurst;
}"""
RAW_TEX = re.compile(r"\\[a-zA-Z]{2,}|\$[^$\n]+\$")


def find_chromium(shell=False):
    """The headless shell is the same engine without the browser round it, and so costs less."""
    first = os.environ.get("CHROMIUM", "chromium-headless-shell" if shell else "chromium")
    names = (first, "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


def find_axe():
    """axe-core's script, which this package from PyPI carries, so that no test needs Node."""
    package = find_spec("axe_playwright_python")
    return package and Path(package.origin).with_name("axe.min.js")


def axe_violations(page, scope):
    """What breaks WCAG 2.1 AA inside the elements that match the selector."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(find_axe().read_text(encoding="utf-8"))
    return page.evaluate(
        """async scope => {
            const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"];
            // Every rule still runs, but axe need not describe each element that passes.
            const { violations } = await axe.run(scope, { runOnly, resultTypes: ["violations"] });
            return violations.flatMap(v => v.nodes.map(n => [v.id, n.html, n.failureSummary]));
        }""",
        scope,
    )


@contextmanager
def chromium(shell=False):
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(shell))
        yield browser
        browser.close()


class Lab:
    """A server on a working folder of its own, with a copy of the course in it.

    It is a plain JupyterLab, unless the lesson view is installed in `extensions`.
    """

    def __init__(self, browser, home, base=""):
        self.browser, self.home = browser, Path(home)
        self.folder, self.progress = self.home / "course", self.home / "progress"
        self.page, self.base = None, base
        self.extensions = self.home / "data" / "labextensions"
        for name in ("notebooks", "exercises"):
            shutil.copytree(ROOT / name, self.folder / name, dirs_exist_ok=True)
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url, self.token = f"http://127.0.0.1:{self.port}{base}", secrets.token_hex(16)

    def __enter__(self):
        self._setting("@jupyterlab/apputils-extension/notification", fetchNews="false")
        # Cells out of view must be in the page too, or a search for errors would miss them.
        self._setting("@jupyterlab/notebook-extension/tracker", windowingMode="none")
        places = {
            "JUPYTER_CONFIG_DIR": self.home / "config",
            "JUPYTER_RUNTIME_DIR": self.home / "runtime",
            "JUPYTER_DATA_DIR": self.home / "data",
            "IPYTHONDIR": self.home / "ipython",
            "ZECLIB_PROGRESS": self.progress,
        }
        options = ["--no-browser", "--allow-root", "--expose-app-in-browser", "--ip=127.0.0.1"]
        options += [f"--port={self.port}", "--LabApp.extension_manager=readonly"]
        options += [f"--ServerApp.base_url={self.base}/"]
        with (self.home / "server.log").open("wb") as log:
            self.server = subprocess.Popen(
                [sys.executable, "-m", "jupyterlab", *options],
                cwd=self.folder,
                env=os.environ
                | {k: str(v) for k, v in places.items()}
                | {"JUPYTER_TOKEN": self.token},
                stdout=log,
                stderr=log,
            )
        deadline = time.monotonic() + PATIENCE / 1000
        while self.server.poll() is None and time.monotonic() < deadline:
            try:
                self._api("status")
                return self
            except (URLError, ConnectionError):
                time.sleep(0.2)
        self.server.kill()
        raise RuntimeError((self.home / "server.log").read_text(encoding="utf-8"))

    def __exit__(self, *_):
        try:
            self.leave()
        finally:
            self.server.terminate()
            self.server.wait(30)

    def open(self, path, dark=False):
        """Open a notebook, given by its path in the working folder, and wait for its kernel."""
        self.close()
        if self.page:  # loading JupyterLab costs more than most tests do
            self._change_theme(dark)
            self.page.evaluate(
                "async path => { await jupyterapp.commands.execute('docmanager:open', { path }) }",
                path,
            )
        else:
            self._load(path, dark)
        wait_until(self.page, f"{KERNEL} === 'idle'")
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")
        return self.page

    def _change_theme(self, dark):
        self.page.evaluate(
            "theme => void jupyterapp.commands.execute('apputils:change-theme', { theme })",
            THEMES[dark],
        )
        wait_until(self.page, f"document.body.dataset.jpThemeName === '{THEMES[dark]}'")

    def _load(self, path, dark):
        self._setting("@jupyterlab/apputils-extension/themes", theme=THEMES[dark])
        self.page = self.browser.new_context(viewport=CHROMEBOOK).new_page()
        self.page.set_default_timeout(PATIENCE)
        workspace = secrets.token_hex(4)
        self.page.goto(f"{self.url}/lab/workspaces/{workspace}/tree/{path}?token={self.token}")

    def run(self, *cells, dark=False):
        """Make a notebook of these code cells, and run it."""
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.folder / "notebooks" / "scratch.ipynb")
        self.open("notebooks/scratch.ipynb", dark)
        return self.run_all()

    def run_all(self):
        return run_all(self.page)

    def kill_kernel(self):
        """From the server's side, as Binder does to an idle one."""
        for kernel in json.loads(self._api("kernels")):
            self._api(f"kernels/{kernel['id']}", "DELETE")

    def poll(self, what):
        """Have the page ask now for the server's "kernels" or "sessions", as it does every 10 s."""
        self.page.evaluate("what => jupyterapp.serviceManager[what].refreshRunning()", what)

    def start_again(self):
        """Take the cure that a widget offers once its kernel has gone."""
        bars, dialog = self.page.locator(".zl-trouble"), self.page.locator(".jp-Dialog")
        bars.get_by_role("button", name="Start Python again").first.click()
        asked = dialog.get_by_role("button", name="Run Once")
        running = self.page.locator(".jp-InputPrompt", has_text="*")
        asked.or_(running).first.wait_for()
        if asked.count():
            asked.click()
        wait_until(
            self.page,
            f"""() => !document.querySelector(".zl-trouble") && {KERNEL} === "idle"
                && [...document.querySelectorAll(".jp-CodeCell .jp-InputPrompt")]
                    .every(prompt => /\\d/.test(prompt.textContent))""",
        )
        wait_for_widgets(self.page)

    def settle(self):
        settle(self.page)

    def problems(self):
        return problems(self.page)

    def axe(self):
        return axe_violations(self.page, ".zl")

    def close(self):
        """Close the notebooks and end their kernels. Files and progress stay, as does the page."""
        if self.page:
            self.page.mouse.move(0, 0)
            self.page.evaluate(CLEAR)
        for session in json.loads(self._api("sessions")):
            try:
                self._api(f"sessions/{session['id']}", "DELETE")
            except HTTPError as error:
                with error:  # the lesson view also ends the kernels that no page is using
                    if error.code != 404:
                        raise

    def leave(self):
        """Close the page too, so that the next notebook opens in a new browser profile."""
        if self.page:
            self.page.context.close()
            self.page = None
        self.close()

    def _setting(self, plugin, **values):
        path = self.home / "config/lab/user-settings" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values), encoding="utf-8")

    def _api(self, path, method="GET"):
        headers = {"Authorization": f"token {self.token}"}
        request = Request(f"{self.url}/api/{path}", headers=headers, method=method)
        with build_opener(ProxyHandler({})).open(request, timeout=60) as reply:
            return reply.read()


def wait_until(page, condition):
    """Wait for this to be true in the page. If it never is, say what the page shows instead."""
    from playwright.sync_api import TimeoutError

    try:
        page.wait_for_function(condition, polling=100)  # the default draws a frame for each look
    except TimeoutError as error:
        error.add_note(f"The page shows: {json.dumps(page.evaluate(STATE), indent=1)}")
        raise


def settle(page):
    """Wait until the kernel has answered every click."""
    page.wait_for_function("!document.querySelector('.zl[data-waiting]')")


def run_all(page):
    """Run every cell, and wait until each widget is drawn."""
    page.evaluate("async () => { await jupyterapp.commands.execute('notebook:run-all-cells') }")
    return wait_for_widgets(page)


def wait_for_widgets(page):
    wait_until(
        page,
        """() => [...document.querySelectorAll(".lm-Panel.jp-OutputArea-output")].every(output =>
            output.querySelector(".zl > *, .widget-inline-hbox, .jupyter-widgets-error-widget"))""",
    )
    return page


def problems(page):
    """Errors, warnings, dead widgets and maths that was not typeset, as the page shows them."""
    faults = (
        "[data-mime-type='application/vnd.jupyter.stderr'], "
        "[data-mime-type='application/vnd.jupyter.error'], "
        ".jupyter-widgets-error-widget, .zl-fault, mjx-merror, merror"
    )
    found = page.locator(faults).all_text_contents()
    shown = page.evaluate(
        """() => [...document.querySelectorAll(".jp-MarkdownOutput, .jp-OutputArea-output")]
            .map(node => {
                const copy = node.cloneNode(true);
                copy.querySelectorAll("code, textarea, style").forEach(code => code.remove());
                return copy.textContent;
            })"""
    )
    found += [text for text in shown if re.search("Error displaying widget|Loading widget", text)]
    return found + [match for text in shown for match in RAW_TEX.findall(text)]
