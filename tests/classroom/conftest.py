"""A teacher's question file, and another computer to move to."""

import shutil

import pytest
from support.homework import working_folder
from support.panels import restart


@pytest.fixture
def bank(tmp_path, monkeypatch):
    return working_folder(tmp_path, monkeypatch)


@pytest.fixture
def elsewhere(tmp_path, monkeypatch, empty_progress):
    """Moves to a computer that has the course as it came, and nobody's work."""

    def move():
        (folder := tmp_path / f"computer {len(list(tmp_path.iterdir()))}").mkdir()
        for name in ("notebooks", "exercises"):
            (folder / name).mkdir()
        monkeypatch.chdir(folder / "notebooks")
        shutil.rmtree(empty_progress, ignore_errors=True)
        restart()
        return folder

    return move
