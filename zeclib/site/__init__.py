"""The course as a static web site. docs/hosting.md describes it.

pages.py    the front page and the reading edition, with stills.py for each lesson's outputs
lite.py     JupyterLite with the course in it, and static/site.js, which looks after it
runtime.py  the Python that runs in the browser, from one of the sources in sources.py
bytecode.py compiles its modules beforehand, and leaves out what is never imported
own_course.py chooses what is published of a teacher's working folder
repository.py writes the same course as plain files, for a JupyterHub to pull
folder.py   puts the finished site in place, over nothing but an earlier one
"""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from zeclib.site.errors import SiteError

__all__ = ["SiteError", "build"]

_TOOLS = {
    "jupyterlite_core": "jupyterlite-core",
    "jupyterlite_pyodide_kernel": "jupyterlite-pyodide-kernel",
    "pip": "pip",
}
_NO_TOOLS = """\
Building the site needs the package's `site` extra. Missing: {missing}.
Install zeclib again from where you had it, with [site] added:
    in a clone:     python -m pip install ".[site]"
    from a wheel:   python -m pip install "PATH/TO/THE.whl[site]"
    from git:       python -m pip install "zeclib[site] @ git+ADDRESS"\
"""


def build(
    folder: Path,
    *,
    self_contained: bool = False,
    pyodide: Path | None = None,
    repository: str | None = None,
    keys: bool = False,
    course: Path | None = None,
) -> None:
    """Build the whole site aside, and touch `folder` only once all of it has gone well.

    `course` is a working folder, whose own lessons and questions are published with ours.
    """
    if missing := [name for module, name in _TOOLS.items() if not find_spec(module)]:
        raise SiteError(_NO_TOOLS.format(missing=", ".join(missing)))
    from zeclib.site import lite, runtime, sources
    from zeclib.site.binder import binder_address
    from zeclib.site.folder import check, publish
    from zeclib.site.own_course import own_course

    check(folder)
    binder = "" if repository is None else binder_address(repository)
    own = own_course(course)
    print("".join(f"{line}\n" for line in own.report), end="")
    with TemporaryDirectory(prefix="zeclib-site-") as name:
        scratch = Path(name)
        site = scratch / "site"
        (scratch / "course").mkdir()
        added = own.write(scratch / "course")
        print("1/3 Gathering Python and its packages for the browser", flush=True)
        source = sources.choose(self_contained, pyodide)
        settings = runtime.write(source, site / "lite")
        print("2/3 Building JupyterLite", flush=True)
        lite.write(settings, scratch / "lite", site / "lite", keys, added)
        print("3/3 Writing the reading edition and the teacher's pages", flush=True)
        # In a process and a folder of their own, where no learner's answers can be found.
        command = [sys.executable, "-m", "zeclib.site.pages", str(site), binder, source.kind]
        command.append("keys" if keys else "")
        if subprocess.run(command, cwd=scratch / "course").returncode:
            raise SiteError("The pages could not be written, for the reason given above.")
        publish(site, folder)
