"""Put a finished site or course in a folder, replacing only what an earlier build wrote."""

import json
import os
import shutil
from contextlib import suppress
from pathlib import Path, PurePosixPath

from zeclib.site.errors import SiteError

RECORD = ".zeclib-site.json"
# What a folder may hold and still be empty: it may be a fresh clone, set up for a host.
_HARMLESS = {".DS_Store", ".git", "CNAME", "Thumbs.db", "desktop.ini"}


def check(folder: Path) -> set[str]:
    """The files in the folder that are ours. Refuses a folder that is somebody else's."""
    if folder.exists() and not folder.is_dir():
        raise SiteError(f"{folder} is a file. Name a folder.")
    if (folder / RECORD).exists():
        return _read_record(folder)
    if folder.exists() and {path.name for path in folder.iterdir()} - _HARMLESS:
        raise SiteError(
            f"{folder} holds files that zeclib did not publish, so it was left alone. "
            "Name a new or empty folder."
        )
    return set()


def publish(site: Path, folder: Path) -> None:
    old = check(folder)
    new = {path.relative_to(site).as_posix() for path in site.rglob("*") if path.is_file()}
    if in_the_way := sorted(name for name in new - old if os.path.lexists(folder / name)):
        raise SiteError(
            f"Publishing would replace {folder / in_the_way[0]}, which zeclib did not write. "
            "Nothing was changed. Move that file, and build again."
        )
    folder.mkdir(parents=True, exist_ok=True)
    _write_record(folder, old | new)  # first, so that a build cut short can be run again
    for name in new:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(site / name, folder / name)
    for name in old - new:
        (folder / name).unlink(missing_ok=True)
        with suppress(OSError):  # it stops at the first folder that is not empty
            os.removedirs((folder / name).parent)
    _write_record(folder, new)


def _read_record(folder: Path) -> set[str]:
    try:
        record = json.loads((folder / RECORD).read_bytes())
        names, root = set(record["files"]), folder.resolve()
        inside = all((root / PurePosixPath(name)).resolve().is_relative_to(root) for name in names)
        if record["version"] == 1 and isinstance(record["files"], list) and inside:
            return names
    except (ValueError, LookupError, TypeError):
        pass
    raise SiteError(
        f"{folder / RECORD} is damaged or from a newer zeclib, so there is no telling which files "
        "it published. Nothing was changed. Name a new or empty folder."
    )


def _write_record(folder: Path, names: set[str]) -> None:
    record = json.dumps({"version": 1, "files": sorted(names)}, indent=1)
    (folder / RECORD).write_bytes(f"{record}\n".encode())
