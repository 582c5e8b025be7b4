"""The course as plain files, for a git repository from which learners on a JupyterHub pull it."""

from pathlib import Path
from tempfile import TemporaryDirectory

from zeclib.course.copying import course_files
from zeclib.site.folder import check, publish
from zeclib.site.own_course import OwnCourse, own_course

_PLANS = "notebooks/teacher/plans/"
_IGNORED = b"progress/\n.ipynb_checkpoints/\n.jupyter/\n"


def write_repository(folder: Path, course: Path | None = None) -> list[str]:
    """Write what learners may have into `folder`, and return what the teacher should be told.

    `course` is a working folder, whose own lessons and questions are published with ours.
    """
    check(folder)
    own = own_course(course)
    ours = {
        name: path.read_bytes()
        for name, path in course_files().items()
        if not name.startswith(_PLANS)  # a plan has the answers
    }
    with TemporaryDirectory(prefix="zeclib-course-") as scratch:
        OwnCourse(ours | own.files | {".gitignore": _IGNORED}, []).write(Path(scratch))
        publish(Path(scratch), folder)
    return own.report
