"""What `zeclib site` refuses, and the parts of it that need no browser and no network."""

import hashlib
import io
import json
import re
import shlex
import subprocess
import sys
import tarfile
import tomllib
from importlib.metadata import version
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from jupyterlite_pyodide_kernel import constants
from packaging.requirements import Requirement
from support.lab import ROOT
from support.samples import STORED
from yaml import safe_load

import zeclib.site
from zeclib.cli import main
from zeclib.site import SiteError, bytecode, downloads, edition, sources
from zeclib.site.binder import binder_address
from zeclib.site.folder import RECORD, publish

SAMPLE = STORED / "site-record-1.json"


def filled(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def held(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != RECORD)
    return {path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8") for path in files}


def test_a_new_release_replaces_the_old_and_nothing_else(tmp_path):
    folder = filled(tmp_path / "Álvaro's site ♠", {"CNAME": "mine"})
    publish(filled(tmp_path / "1", {"index.html": "old", "read/old.html": ""}), folder)
    assert (folder / RECORD).read_bytes() == SAMPLE.read_bytes()
    filled(folder, {"teacher/notes.txt": "mine"})
    publish(filled(tmp_path / "2", {"index.html": "new", "teacher/key.html": ""}), folder)
    assert held(folder) == {
        "CNAME": "mine",
        "index.html": "new",
        "teacher/key.html": "",
        "teacher/notes.txt": "mine",
    }
    assert not (folder / "read").exists()


def test_a_file_of_the_teachers_is_never_replaced(tmp_path):
    folder = tmp_path / "site"
    publish(filled(tmp_path / "1", {"index.html": "old"}), folder)
    before = held(filled(folder, {"key.html": "mine"}))
    with pytest.raises(SiteError, match="key.html, which zeclib did not write"):
        publish(filled(tmp_path / "2", {"index.html": "new", "key.html": ""}), folder)
    assert held(folder) == before


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ({"site/index.html": "mine"}, "zeclib did not publish"),
        ({"site": "mine"}, "is a file"),
        ({f"site/{RECORD}": "{", "site/a": ""}, "is damaged"),
        ({f"site/{RECORD}": '{"version": 2, "files": []}'}, "from a newer zeclib"),
        ({f"site/{RECORD}": '{"version": 1, "files": ["../a"]}', "a": ""}, "is damaged"),
    ],
)
def test_a_folder_that_is_not_ours_is_refused_before_any_work(tmp_path, capsys, files, why):
    before = held(filled(tmp_path, files))
    assert main(["site", str(tmp_path / "site")]) == 1
    said = capsys.readouterr()
    assert why in said.err
    assert (said.out, held(tmp_path)) == ("", before)


def test_without_the_extra_it_says_what_to_install(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(zeclib.site, "find_spec", lambda name: "lite" not in name)
    assert main(["site", str(tmp_path / "site")]) == 1
    said = capsys.readouterr().err
    assert "Missing: jupyterlite-core, jupyterlite-pyodide-kernel." in said
    assert 'pip install ".[site]"' in said
    assert not (tmp_path / "site").exists()


def test_without_npm_it_says_what_to_do(tmp_path, capsys, monkeypatch):
    for name in "npm_config_registry", "NPM_CONFIG_REGISTRY", "PATH":
        monkeypatch.setenv(name, "")
    assert main(["site", str(tmp_path / "site")]) == 1
    assert "Install Node.js" in capsys.readouterr().err


def test_a_download_that_is_not_pyodide_leaves_no_site(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("npm_config_registry", tmp_path.as_uri())
    assert main(["site", str(tmp_path / "site")]) == 1
    assert "could not be fetched" in capsys.readouterr().err
    filled(tmp_path, {f"pyodide/-/pyodide-{downloads.PYODIDE}.tgz": "<h1>Blocked</h1>"})
    assert main(["site", str(tmp_path / "site")]) == 1
    assert "is not Pyodide" in capsys.readouterr().err
    assert not (tmp_path / "site").exists()


@pytest.mark.parametrize(
    ("typed", "path"),
    [
        ("https://github.com/OWNER/NAME", "gh/OWNER/NAME/HEAD"),
        (" https://www.GitHub.com/OWNER/NAME.git/\n", "gh/OWNER/NAME/HEAD"),
        ("github.com/OWNER/NAME?tab=readme-ov-file#top", "gh/OWNER/NAME/HEAD"),
        ("git@github.com:OWNER/NAME.git", "gh/OWNER/NAME/HEAD"),
        ("https://github.com/OWNER/NAME/tree/term/one", "gh/OWNER/NAME/term%2Fone"),
        ("https://gitlab.com/A/B/NAME/-/tree/main?ref_type=heads", "gl/A%2FB%2FNAME/main"),
        ("https://example.org/a.git", "git/https%3A%2F%2Fexample.org%2Fa.git/HEAD"),
    ],
)
def test_a_repository_is_read_as_people_copy_it(typed, path):
    assert binder_address(typed) == f"https://mybinder.org/v2/{path}"


@pytest.mark.parametrize(
    "typed", ["", "NAME", "OWNER/NAME", "github.com/OWNER", "https://me:secret@github.com/a/b"]
)
def test_what_is_no_public_repository_is_refused(typed):
    with pytest.raises(SiteError, match="public address"):
        binder_address(typed)


def distribution(abi=downloads.ABI):
    """The shape of Pyodide's full distribution, with three packages in it."""
    needs = {"matplotlib": ["Numpy"], "numpy": [], "pandas": ["numpy"]}
    files = {f"{name}.whl": name for name in needs} | dict.fromkeys(sources.INTERPRETER, "")
    packages = {
        name: {
            "depends": depends,
            "file_name": f"{name}.whl",
            "sha256": hashlib.sha256(name.encode()).hexdigest(),
        }
        for name, depends in needs.items()
    }
    return files | {sources.LOCK: json.dumps({"info": {"abi_version": abi}, "packages": packages})}


def packed(folder):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:bz2") as archive:
        archive.add(folder, "pyodide")
    (archive := folder.with_suffix(".tar.bz2")).write_bytes(content.getvalue())
    return archive


@pytest.mark.parametrize("form", [Path, packed, lambda folder: folder.parent])
def test_a_distribution_gives_what_is_needed_and_no_more(tmp_path, form):
    source = sources.Distribution(form(filled(tmp_path / "pyodide", distribution())))
    packages, files = source.supply(["matplotlib"])
    assert packages.keys() == {"matplotlib", "numpy"}
    assert files.keys() == {"matplotlib.whl", "numpy.whl", *sources.INTERPRETER}
    assert files["numpy.whl"] == b"numpy"


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ({}, "no such file"),
        ({"README": ""}, "lacks pyodide-lock.json"),
        (distribution("2025_0"), "another version"),
        (distribution() | {"numpy.whl": "nu"}, "numpy.whl is damaged"),
        ({k: v for k, v in distribution().items() if ".whl" not in k}, "lacks matplotlib.whl"),
    ],
)
def test_a_distribution_that_will_not_do_is_refused(tmp_path, files, why):
    with pytest.raises(SiteError, match=why):
        sources.Distribution(filled(tmp_path / "pyodide", files)).supply(["matplotlib"])


def test_an_archive_cut_short_is_refused(tmp_path):
    archive = packed(filled(tmp_path / "pyodide", distribution()))
    archive.write_bytes(archive.read_bytes()[:200])
    with pytest.raises(SiteError, match="not a whole"):
        sources.Distribution(archive)


@pytest.mark.parametrize("node", [None, sys.executable], ids=["missing", "failing"])
def test_without_a_working_node_python_stays_as_it_came(capsys, monkeypatch, node):
    monkeypatch.setattr(bytecode.shutil, "which", lambda _: node)
    files = {name: text.encode() for name, text in distribution().items()}
    lock = json.loads(files.pop(sources.LOCK))
    assert bytecode.add(lock["info"], lock["packages"], files) == (lock["packages"], files)
    assert "will start more slowly" in capsys.readouterr().out


def test_the_versions_go_together():
    assert f"{constants.PYODIDE_CDN_URL}/" == sources.CDN
    assert constants.PYODIDE_PYTHON_VERSION == downloads.PYTHON
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for need in map(Requirement, project["optional-dependencies"]["site"]):
        assert version(need.name) in need.specifier
    extra, tools = (
        set((ROOT / folder / "requirements.txt").read_text(encoding="utf-8").splitlines()[1:])
        for folder in ("zeclib/site", "tests")
    )
    assert extra <= tools


def test_the_workflow_gives_a_command_that_zeclib_takes(monkeypatch):
    workflow = safe_load((ROOT / ".github/workflows/pages.yml").read_bytes())
    steps = {step.get("name"): step.get("run") for step in workflow["jobs"]["build"]["steps"]}
    assert all((ROOT / name).is_file() for name in re.findall(r"-r (\S+)", steps["Install"]))
    command = steps["Build"].replace("$GITHUB_SERVER_URL/$GITHUB_REPOSITORY", "github.com/a/b")
    asked = {}
    monkeypatch.setattr(zeclib.site, "build", lambda folder, **options: asked.update(options))
    assert main(shlex.split(command)[1:]) == 0
    assert {name: value for name, value in asked.items() if value} == {
        "repository": "github.com/a/b"
    }


@pytest.mark.slow
def test_a_cell_that_fails_is_named(tmp_path):
    # In a process of its own, as the IPython shell that runs cells cannot be put away again.
    code = "from zeclib.site.stills import Run; Run().cell('share = 1 / 0')"
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8")
    assert "SiteError: this cell failed with ZeroDivisionError" in ran.stderr


def test_every_lesson_has_a_title_and_a_question_for_the_front_page():
    lessons = edition.lessons()
    assert [lesson.number for lesson in lessons] == list(range(13))
    for lesson in lessons:
        assert f"# {lesson.number} · {lesson.title}\n" in lesson.notebook.cells[0].source
        assert BeautifulSoup(lesson.question, "html.parser").get_text().endswith("?")
