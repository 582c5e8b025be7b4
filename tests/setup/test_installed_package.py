"""The course as it reaches people: a wheel, a git URL, and Binder."""

import json
import os
import shutil
import sys
import tomllib
from pathlib import Path

import pytest
from checkouts import AWKWARD, ROOT, copy_checkout, run, script
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from zeclib.course.copying import FIRST_LESSON, course_files
from zeclib.lab import extension

PYTHON = sys.executable


@pytest.fixture
def checkout(tmp_path):
    return copy_checkout(tmp_path / "the checkout")


def pins(name, python="3.11"):
    lines = (ROOT / name).read_text(encoding="utf-8").splitlines()
    found = [Requirement(line) for line in lines if not line.startswith("#")]
    assert all([each.operator for each in pin.specifier] == ["=="] for pin in found)
    system = {"python_full_version": f"{python}.0", "python_version": python}
    found.sort(key=lambda pin: not pin.marker or pin.marker.evaluate(system))  # the last one stands
    return {pin.name: next(iter(pin.specifier)).version for pin in found}


@pytest.mark.parametrize("python", ["3.11", "3.15"])
def test_the_pins_meet_the_declared_needs_and_agree(python):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    course, tools = pins("requirements.txt", python), pins("tests/requirements.txt", python)
    assert "uv" not in project["tool"], "a limit that only uv reads does not reach pip"
    for needs, pinned in (
        (project["project"]["dependencies"], course),
        (project["dependency-groups"]["test"], tools),
    ):
        for need in map(Requirement, needs):
            assert pinned[canonicalize_name(need.name)] in need.specifier
    assert all(course[name] == tools[name] for name in course.keys() & tools.keys())
    assert course.keys().isdisjoint(project["dependency-groups"]["test"])


def files_in(folder, prefix=""):
    paths = filter(Path.is_file, folder.rglob("*"))
    return {prefix + path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def wheel(checkout):
    run(PYTHON, "-m", "build", "--no-isolation", checkout)  # by way of the source archive
    return next(checkout.glob("dist/*.whl"))


def git_url(checkout):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Release"]):
        run("git", *identity, *command, cwd=checkout)
    return f"git+{checkout.as_uri()}"


@pytest.mark.slow
@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_package_carries_the_whole_course(checkout, tmp_path, source):
    (checkout / "notebooks/.ipynb_checkpoints").mkdir(exist_ok=True)
    (checkout / "notebooks/.ipynb_checkpoints/old.ipynb").touch()
    site, work = tmp_path / "site", tmp_path / AWKWARD
    install = ["install", "--no-deps", "--no-build-isolation", "--no-compile", "--target", site]
    run(PYTHON, "-m", "pip", *install, source(checkout))
    assert not list(site.rglob(".ipynb_checkpoints"))
    code = {path.relative_to(checkout) for path in checkout.glob("zeclib/**/*.*")}
    left_out = {path.name for path in code if not (site / path).exists()}
    assert left_out == {"bootstrap.py", "build_hook.py"}
    extension.install(expected := tmp_path / "extensions")
    assert files_in(site / "share/jupyter") == files_in(expected, "labextensions/")

    # Mark the installed lesson, to be sure that it is this one which gets copied.
    with (site / "zeclib/_course" / FIRST_LESSON).open("ab") as lesson:
        lesson.write(b"\t")
    run(site / "bin" / "zeclib", "start", work, "--copy-only", cwd=tmp_path, PYTHONPATH=site)
    for name, original in course_files().items():
        mark = b"\t" if name == FIRST_LESSON else b""
        assert (work / name).read_bytes() == original.read_bytes() + mark


def test_the_view_can_be_written_before_any_dependency_is_installed():
    run(PYTHON, "-S", "-E", "-c", "import zeclib.lab.extension", cwd=ROOT)


@pytest.mark.slow
def test_repo2docker_understands_the_binder_folder(checkout):
    options = ["--no-build", "--user-id", "1000", "--user-name", "jovyan"]
    dockerfile = run(PYTHON, "-m", "repo2docker", *options, checkout)
    assert "python=3.12" in dockerfile
    # `.` needs the repository to be in place before pip runs.
    steps = ["src/ ${REPO_DIR}", '-r "binder/requirements.txt"', "./binder/postBuild"]
    assert sorted(steps, key=dockerfile.index) == steps


def test_binder_opens_on_the_first_lesson():
    config = json.loads((ROOT / "binder/jupyter_lab_config.json").read_bytes())
    assert config["LabApp"]["default_url"] == f"/lab/tree/{FIRST_LESSON}"
    assert f"?urlpath=lab/tree/{FIRST_LESSON}" in (ROOT / "README.md").read_text(encoding="utf-8")


@pytest.mark.slow
def test_binders_files_alone_run_lessons_from_any_folder(checkout, tmp_path, monkeypatch):
    """Two lessons stand for all, as nbval runs the rest with only these packages importable.

    Set EVERY_LESSON=1 to run them all here too.
    """
    venv, elsewhere = tmp_path / "venv", tmp_path / AWKWARD
    python = script(venv, "python")
    monkeypatch.setenv("PATH", str(python.parent), prepend=os.pathsep)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "data"))
    run(PYTHON, "-m", "venv", venv)
    run(python, "-m", "pip", "install", "--no-compile", "-rbinder/requirements.txt", cwd=checkout)
    run("bash", "binder/postBuild", cwd=checkout)

    installed = json.loads(
        run(python, "-m", "pip", "--disable-pip-version-check", "list", "--format=json")
    )
    unpinned = {canonicalize_name(each["name"]) for each in installed} - set(
        pins("requirements.txt")
    )
    assert unpinned <= {"notebook", "pip", "setuptools", "zeclib"}
    assert "already signed" in run(script(venv, "jupyter-trust"), checkout / FIRST_LESSON)
    assert (venv / "share/jupyter/labextensions/zeclib/package.json").is_file()

    lessons = sorted(checkout.glob("notebooks/**/[!.]*.ipynb"))
    lessons = lessons if os.environ.get("EVERY_LESSON") else lessons[:2]
    elsewhere.mkdir()
    moved = [shutil.copy(lesson, elsewhere) for lesson in lessons]
    run(script(venv, "jupyter-execute"), *lessons, *moved, cwd=tmp_path)
