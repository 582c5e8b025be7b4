"""The code that this user has written here or agreed to run, and that may run by itself.

The list is kept outside every course, so that no notebook or folder that is handed in can add to
it. It holds only digests, each of one cell's code together with the place where it may run.
"""

import hashlib
import json
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from zeclib.course.files import working_folder

_LIST = "zeclib-trusted-code.txt"


def trust(place: Path, code: Iterable[str]) -> None:
    """Note that these cells may run by themselves in that notebook, or for that learner."""
    new = {_digest(place, source) for source in code} - _digests()
    with suppress(OSError):  # the reader is then asked again next time
        _list().parent.mkdir(parents=True, exist_ok=True)
        with _list().open("a", encoding="ascii") as file:
            file.writelines(f"{digest}\n" for digest in new)


def trusted(place: Path, code: Iterable[str]) -> list[str]:
    """Those of these cells that may run by themselves there."""
    code = list(code)
    known = _digests() if code else set()
    return [source for source in code if _digest(place, source) in known]


def _list() -> Path:
    if sys.platform == "emscripten":  # the site has one course, and keeps nothing outside it
        return working_folder() / "progress" / _LIST
    from jupyter_core.paths import jupyter_data_dir

    return Path(jupyter_data_dir(), _LIST)


def _digests() -> set[str]:
    try:
        return set(_list().read_text(encoding="ascii", errors="replace").split())
    except OSError:
        return set()


def _digest(place: Path, source: str) -> str:
    return hashlib.sha256(json.dumps([str(place.resolve()), source]).encode()).hexdigest()
