import gc
import logging
import os
import shutil
from pathlib import Path
from tempfile import mkdtemp

import pytest
from support.firefox import find_firefox, firefox
from support.lab import Lab, chromium, find_axe, find_chromium

# Container images often set this, and each kernel and command would then compile all it imports.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture(scope="session", autouse=True)
def own_jupyter_data(tmp_path_factory):
    """The list of trusted code is kept there, and the developer's own is not for tests."""
    os.environ["JUPYTER_DATA_DIR"] = str(tmp_path_factory.mktemp("jupyter"))


@pytest.fixture(autouse=True)
def empty_progress(tmp_path_factory, monkeypatch):
    # Not `mktemp`, which numbers each folder by listing the thousands before it.
    folder = Path(mkdtemp(prefix="progress", dir=tmp_path_factory.getbasetemp()))
    monkeypatch.setenv("ZECLIB_PROGRESS", str(folder))
    return folder


@pytest.fixture(autouse=True)
def logged_errors():
    """A widget logs an exception instead of raising it, so a logged error must fail the test.

    A test that plants one asserts on this list, and then clears it.
    """
    records = []
    handler = logging.Handler(logging.ERROR)
    handler.emit = records.append
    logging.getLogger("zeclib").addHandler(handler)
    yield records
    logging.getLogger("zeclib").removeHandler(handler)
    assert not records, "\n".join(map(logging.Formatter().format, records))


@pytest.fixture(scope="session")
def browser():
    if not find_chromium(shell=True):
        pytest.skip("Chromium was not found, so the browser tests did not run")
    if not find_axe():
        pytest.skip("axe-core was not found, so the browser tests did not run")
    with chromium(shell=True) as browser:
        yield browser


@pytest.fixture
def in_firefox(tmp_path):
    if not find_firefox():
        pytest.skip("Firefox was not found, so its tests did not run")
    with firefox(tmp_path / "firefox") as window:
        yield window


@pytest.fixture(scope="session")
def lab_server(browser, tmp_path_factory):
    with Lab(browser, tmp_path_factory.mktemp("lab")) as lab:
        yield lab


@pytest.fixture
def lab(lab_server, request):
    """JupyterLab with no notebook open and no progress. Its page serves one test after another."""
    failures = request.session.testsfailed
    yield lab_server
    lab_server.close() if request.session.testsfailed == failures else lab_server.leave()
    shutil.rmtree(lab_server.progress, ignore_errors=True)


@pytest.fixture
def own_page(lab):
    """For a test that needs JupyterLab newly loaded, or that reloads it or tampers with it."""
    lab.leave()
    yield
    lab.leave()


def pytest_collection_modifyitems(items):
    """The longest files first, or one worker is left to finish them alone."""
    longest = ("test_site_in_browser.py", "test_notebooks_in_browser.py")
    items.sort(key=lambda item: item.path.name not in longest)


def pytest_collection_finish():
    """Or Python searches sympy and every other module for garbage, again and again."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"In CI a skip is a failure: {report.longrepr}"
    return report
