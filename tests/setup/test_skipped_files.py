"""The files that `zeclib start` passes over: renamed, unreadable or locked."""

from pathlib import Path

import pytest

import zeclib
from zeclib import cli
from zeclib.classroom.homework.assignments import Assignment
from zeclib.course import copying
from zeclib.lab import server
from zeclib.questions import bank


def start(folder):
    assert cli.main(["start", str(folder), "--copy-only"]) == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_renamed_question_file_goes_on_being_used(tmp_path, monkeypatch, capsys, encoding):
    start(tmp_path)
    ours, deleted = (tmp_path / f"exercises/{n}.toml" for n in ("02-count-the-deal", "04-the-race"))
    title = bank.question("two-socks").title
    edited = ours.read_text("utf-8").replace(f'title = "{title}"', 'title = "Calzini"')
    ours.with_stem("02-mine").write_text(edited, encoding)
    ours.unlink()
    deleted.unlink()
    start(tmp_path)
    assert not ours.exists() and deleted.exists()
    assert "its questions are in your 02-mine.toml" in capsys.readouterr().out
    monkeypatch.chdir(tmp_path)
    homework = Assignment.of(bank.lesson("02-mine"), "10B")
    assert homework.question("two-socks").title == bank.question("two-socks").title == "Calzini"


def test_a_file_that_cannot_be_opened_holds_up_no_other(tmp_path, monkeypatch, capsys):
    start(tmp_path)
    locked, later = tmp_path / copying.FIRST_LESSON, tmp_path / "notebooks/homework.ipynb"
    later.unlink()
    really_open = Path.open

    def open_unless_locked(path, *arguments, **named):  # no mode would keep root out
        if path == locked:
            raise PermissionError(13, "Permission denied", str(path))
        return really_open(path, *arguments, **named)

    monkeypatch.setattr(Path, "open", open_unless_locked)
    start(tmp_path)
    assert later.exists() and f"{locked.name} cannot be opened" in capsys.readouterr().out


def test_a_damaged_lesson_in_a_checkout_does_not_stop_the_start(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path))
    monkeypatch.setattr(server, "packaged", lambda _: tmp_path)
    for name, content in {"one": b"<<<<<<< HEAD", "two": b"[]", "three": b"\xff"}.items():
        (tmp_path / f"{name}.ipynb").write_bytes(content)
    server.trust_lessons()
    assert capsys.readouterr().out.count("cannot be read as a notebook") == 3


def test_a_locked_file_is_named_and_the_upgrade_goes_on_and_reaches_it_later(
    tmp_path, monkeypatch, capsys
):
    start(tmp_path / "course")
    shipped = copying.course_files()
    names = [copying.FIRST_LESSON, "notebooks/homework.ipynb"]
    (newer := tmp_path / "newer").write_bytes(b"The next release")
    monkeypatch.setattr(copying, "course_files", lambda: shipped | dict.fromkeys(names, newer))
    locked, later = (tmp_path / "course" / name for name in names)
    really_replace = Path.replace

    def replace_unless_locked(draft, path):
        if path == locked:
            raise PermissionError(13, "Access is denied", str(draft))
        return really_replace(draft, path)

    with monkeypatch.context() as windows:
        windows.setattr(Path, "replace", replace_unless_locked)
        start(tmp_path / "course")
    said = capsys.readouterr().out
    assert f"{locked.name} is locked" in said and f"up to date: {names[0]}" not in said
    assert later.read_bytes() == newer.read_bytes() != locked.read_bytes()
    assert not list(tmp_path.rglob("*.part"))
    start(tmp_path / "course")
    assert locked.read_bytes() == newer.read_bytes()


def test_the_command_gives_the_number_of_the_release(capsys):
    with pytest.raises(SystemExit, match="0"):
        cli.main(["--version"])
    assert capsys.readouterr().out == f"zeclib {zeclib.__version__}\n"
