"""Write the lesson view as a prebuilt JupyterLab extension. Its scripts, in view/, need no bundler.

Beside them go the course's own cells, which may run unasked, and of which fresh copies are made.
The wheel's build calls this, so it imports nothing that has to be installed.
"""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from zeclib.course.copying import FIRST_LESSON, course_files
from zeclib.course.release import __version__

_VIEW = Path(__file__).parent / "view"


class Site(NamedTuple):
    """What the static site adds to the view."""

    plugin: Path
    module: str  # its kernel fetches zeclib's code, and no more, for a cell that imports this


def install(
    extensions: Path, files: Mapping[str, Path] | None = None, site: Site | None = None
) -> None:
    """Add the view to a folder of extensions. The site has files and a plugin of its own."""
    own = course_files() if files is None else files
    cells = {
        name: _cells(path)
        for name, path in own.items()
        if name.endswith(".ipynb") and not name.startswith("exercises/")  # a sample hand-in
    }
    course = {
        "first": FIRST_LESSON,
        "titles": {name: _title(name, found) for name, found in cells.items()},
        "fetchZeclib": f"import {site.module}" if site else "",
        "onSite": site is not None,
        "version": __version__,
    }
    sources = sorted([*_VIEW.glob("*.js"), *_VIEW.glob("*.css")])
    assets = {path.name: path.read_bytes() for path in sources}
    assets["facts.js"] = f"export default {json.dumps(course)};\n".encode()
    assets |= {f"{name}.json": json.dumps(found).encode() for name, found in cells.items()}
    if site:
        assets["site.js"] = site.plugin.read_bytes()
    # A new address for each edition, as browsers keep an extension's files for good.
    static = f"static/{hashlib.sha256(b''.join(assets.values())).hexdigest()[:12]}"
    about = {
        "extension": True,
        "_build": {"load": f"{static}/entry.js", "extension": "./extension"},
    }
    package = {"name": "zeclib", "version": __version__, "jupyterlab": about}
    written = {f"{static}/{name}": content for name, content in assets.items()}
    for name, content in (written | {"package.json": json.dumps(package).encode()}).items():
        path = extensions / "zeclib" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def _cells(notebook: Path) -> list[dict[str, Any]]:
    """A notebook's cells without their outputs, which running them brings back."""
    cells: list[dict[str, Any]] = json.loads(notebook.read_bytes())["cells"]
    for cell in cells:
        cell["source"] = "".join(cell["source"])
        if cell["cell_type"] == "code":
            cell |= {"outputs": [], "execution_count": None}
    return cells


def _title(name: str, cells: list[dict[str, Any]]) -> str:
    first: str = cells[0]["source"].partition("\n")[0] if cells else ""
    return first.removeprefix("# ") if first.startswith("# ") else Path(name).stem.capitalize()
