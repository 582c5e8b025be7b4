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
    new = set(_digests(place, code)) - _noted()
    with suppress(OSError):  # the reader is then asked again next time
        _list().parent.mkdir(parents=True, exist_ok=True)
        with _list().open("a", encoding="ascii") as file:
            file.writelines(f"{digest}\n" for digest in new)


def trusted(place: Path, code: Iterable[str]) -> list[str]:
    """Those of these cells that may run by themselves there."""
    sources = _digests(place, code)
    noted = _noted() if sources else set()
    return [source for digest, source in sources.items() if digest in noted]


def _list() -> Path:
    if sys.platform == "emscripten":  # the site has one course, and keeps nothing outside it
        return working_folder() / "progress" / _LIST
    from jupyter_core.paths import jupyter_data_dir

    return Path(jupyter_data_dir(), _LIST)


def _noted() -> set[str]:
    try:
        return set(_list().read_text(encoding="ascii", errors="replace").split())
    except OSError:
        return set()


def _digests(place: Path, code: Iterable[str]) -> dict[str, str]:
    """Each cell's code by its digest. The path is resolved once, as that is slow on the site."""
    sources = list(code)
    path = str(place.resolve()) if sources else ""
    return {hashlib.sha256(json.dumps([path, it]).encode()).hexdigest(): it for it in sources}
