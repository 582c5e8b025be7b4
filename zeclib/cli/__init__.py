"""The `zeclib` command.

Each sub-command is a pair of functions: one declares its arguments and is listed in COMMANDS, the
other does the work. Heavy imports go inside the second, so that `--help` answers at once.
"""

import argparse
import io
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

from zeclib.course.copying import RECORD, copy_course
from zeclib.course.release import __version__
from zeclib.engine.errors import Refusal
from zeclib.text.wording import counted

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_start(commands: Commands) -> None:
    summary = "copy the course to a working folder, never over your work, and open it"
    parser = commands.add_parser("start", help=summary, description=summary)
    parser.add_argument(
        "folder",
        metavar="FOLDER",
        nargs="?",
        type=Path,
        help="default: the working folder that you are in, or else my-course",
    )
    parser.add_argument("--copy-only", action="store_true", help="do not open JupyterLab")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument("--port", type=port, help="default: 8888, or the next that is free")
    parser.set_defaults(run=start)


def start(arguments: argparse.Namespace) -> int:
    folder = (arguments.folder or default_folder()).expanduser().resolve()
    if folder.is_file():
        raise NotADirectoryError(f"{folder} is a file. Name a folder for the course.")
    changes = copy_course(folder)
    print(f"Your copy of the course is in {folder}")
    if changes.added:
        print(f"New files: {len(changes.added)}.")
    for name in changes.upgraded:
        print(f"Brought up to date: {name}")
    for name, corrected in changes.beside.items():
        print(f"Kept your {name}. The new version is beside it: {Path(corrected).name}")
    for name, why in changes.left.items():
        print(f"Passed over {name}: {why}.")
    if not arguments.copy_only:
        from zeclib.lab.server import serve

        serve(folder, browser=not arguments.no_browser, port=arguments.port)
    return 0


def add_site(commands: Commands) -> None:
    summary = "build the course as a static web site, which runs in a browser alone"
    parser = commands.add_parser("site", help=summary, description=summary)
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="new, empty, or an older site")
    parser.add_argument(
        "--self-contained",
        action="store_true",
        help="need no other host; without --pyodide, figures in JupyterLite are given in words",
    )
    parser.add_argument(
        "--pyodide",
        metavar="PATH",
        type=Path,
        help="be self-contained, from Pyodide's full distribution (a .tar.bz2 or its folder)",
    )
    parser.add_argument(
        "--repository", metavar="ADDRESS", help="the course's public repository, for Binder links"
    )
    parser.add_argument(
        "--keys", action="store_true", help="publish the plans and the worksheets' keys too"
    )
    add_course_option(parser)
    parser.set_defaults(run=site)


def add_course_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--course",
        metavar="WORKING_FOLDER",
        type=lambda text: Path(text).expanduser().resolve(),
        help="publish its lessons and questions too, but for those that are kept for tests",
    )


def site(arguments: argparse.Namespace) -> int:
    from zeclib.site import SiteError, build

    folder = arguments.folder.expanduser().resolve()
    try:
        build(
            folder,
            self_contained=arguments.self_contained,
            pyodide=arguments.pyodide and arguments.pyodide.expanduser(),
            repository=arguments.repository,
            keys=arguments.keys,
            course=arguments.course,
        )
    except SiteError as error:
        print(f"zeclib: {error}", file=sys.stderr)
        return 1
    print(
        f"The site is in {folder}. Copy it to any web host that has https.\n"
        "To try it first, run this in that folder and go to http://localhost:8000\n"
        "    python3 -m http.server --bind 127.0.0.1"
    )
    return 0


def add_publish(commands: Commands) -> None:
    summary = "write the learners' copy of the course, for the repository that a JupyterHub pulls"
    parser = commands.add_parser("publish", help=summary, description=summary)
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="new, empty, or an older copy")
    add_course_option(parser)
    parser.set_defaults(run=publish)


def publish(arguments: argparse.Namespace) -> int:
    from zeclib.site.repository import write_repository

    folder = arguments.folder.expanduser().resolve()
    report = write_repository(folder, arguments.course)
    print(*report, f"The learners' copy is in {folder}. Commit all of it with git.", sep="\n")
    return 0


def default_folder() -> Path:
    here = Path.cwd()
    working = (folder for folder in (here, *here.parents) if (folder / RECORD).exists())
    return next(working, here / "my-course")


def port(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 65535:
        raise argparse.ArgumentTypeError("a port is a whole number from 1 to 65535")
    return int(text)


def add_mark(commands: Commands) -> None:
    summary = "mark a folder or zip of hand-ins, adding them to the class's markbook"
    parser = commands.add_parser("mark", help=summary, description=summary)
    parser.add_argument("hand_ins", metavar="HANDINS", type=Path, help="a folder or a zip")
    parser.add_argument("--out", metavar="FOLDER", type=Path, required=True, help="for the marks")
    parser.add_argument("--roster", metavar="FILE", type=Path, help="the class, as CSV or .xlsx")
    parser.add_argument("--homework", metavar="CODE", help="default: the one that most handed in")
    parser.add_argument(
        "--markbook", metavar="FILE", type=Path, help="default: markbook.json in FOLDER"
    )
    parser.add_argument(
        "--same-class", action="store_true", help="take a roster or work that seems to be another's"
    )
    parser.add_argument(
        "--corrected", action="store_true", help="use answers that you have corrected since setting"
    )
    platform = parser.add_argument_group("the school's platform, which the markbook remembers")
    platform.add_argument(
        "--platform",
        type=str.lower,
        choices=("moodle", "canvas", "none"),
        help="default: the one that the roster plainly comes from",
    )
    platform.add_argument(
        "--id-column", metavar="COLUMN", default="", help="the ids by which it knows learners"
    )
    roster = parser.add_argument_group(
        "if the roster is misread (a COLUMN is a heading or a number)"
    )
    roster.add_argument(
        "--names", metavar="COLUMN", nargs="+", default=(), help="the name's parts, in order"
    )
    roster.add_argument("--ids", metavar="COLUMN", nargs="*", help="ids for Moodle or Canvas")
    roster.add_argument(
        "--heading-row", metavar="N", type=row, help="among rows that are not empty; 0 for none"
    )
    roster.add_argument(
        "--turn-rows",
        metavar="N",
        type=row,
        nargs="+",
        default=(),
        help="take these rows if they were left out, and leave them out if they were taken",
    )
    parser.set_defaults(run=mark)


def row(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError("a row is a whole number, such as 2")
    return int(text)


def mark(arguments: argparse.Namespace) -> int:
    from zeclib.classroom.homework.assignments import HomeworkError
    from zeclib.classroom.marking.command import mark_folder
    from zeclib.classroom.marking.platforms import Platform
    from zeclib.classroom.marking.roster import Choice

    hand_ins, out = arguments.hand_ins.expanduser(), arguments.out.expanduser()
    roster, book = (path and path.expanduser() for path in (arguments.roster, arguments.markbook))
    choice = Choice(arguments.names, arguments.ids, arguments.heading_row, arguments.turn_rows)
    try:
        if choice != Choice() and not roster:
            raise HomeworkError("Give the file that those columns or rows are in, with --roster.")
        choice = choice._replace(platform=Platform(arguments.platform or "", arguments.id_column))
        results, said, files = mark_folder(
            hand_ins,
            out,
            roster,
            arguments.homework,
            choice,
            book,
            arguments.same_class,
            arguments.corrected,
        )
    except HomeworkError as error:
        print(f"zeclib: {error}", file=sys.stderr)
        return 1
    print(f"{results.title}: {results.summary}.")
    for label, lines in (
        ("Missing", results.missing),
        ("Not used", [f"{file}: {reason}" for file, reason in results.unused]),
        ("To check", results.to_check),
    ):
        print("".join(f"{label}: {line}\n" for line in lines), end="")
    print(*said, f"In {out}: {', '.join(files)}", sep="\n")
    return 0


def add_new(commands: Commands) -> None:
    summary = "add a small lesson of your own to the working folder: notebook, questions and plan"
    parser = commands.add_parser("new", help=summary, description=summary)
    parser.add_argument("title", metavar="TITLE", nargs="+", help='such as "Two dice"')
    parser.set_defaults(run=new)


def new(arguments: argparse.Namespace) -> int:
    from zeclib.classroom.authoring.new_lesson import new_lesson

    folder = working_folder_here()
    made = new_lesson(" ".join(arguments.title), folder)
    print(f"Lesson {made.number} is in {folder}", *made.files, sep="\n    ")
    print("It is an example about dice. Its plan says how to make it your own.")
    return 0


def add_proofread(commands: Commands) -> None:
    summary = "work through every variant of your own questions, and list the mistakes"
    parser = commands.add_parser("proofread", help=summary, description=summary)
    parser.add_argument(
        "folder",
        metavar="FOLDER",
        nargs="?",
        type=Path,
        help="a working folder, or a folder of question files; default: the working folder",
    )
    parser.set_defaults(run=proofread)


def proofread(arguments: argparse.Namespace) -> int:
    from zeclib.classroom.authoring.checking import proofread_folder

    folder = (arguments.folder or working_folder_here()).expanduser().resolve()
    files, mistakes = proofread_folder(folder)
    checked = ", ".join(files) or "nothing but the notebooks, as the question files are all ours"
    found = counted(len(mistakes), "mistake") if mistakes else "no mistake"
    print(*mistakes, f"In {folder}, checked {checked}, and found {found}.", sep="\n")
    return 1 if mistakes else 0


def working_folder_here() -> Path:
    """The working folder that `zeclib start` would open, or else a copy of the course like it."""
    here = Path.cwd()
    for folder in (default_folder(), here, *here.parents):
        if (folder / "notebooks").is_dir() and (folder / "exercises").is_dir():
            return folder
    raise Refusal(f"{here} is not in a working folder. Go to yours, or make one: zeclib start")


COMMANDS = [add_start, add_new, add_proofread, add_mark, add_site, add_publish]


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A Windows console may have no way to show a name, and that is no reason to stop.
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = argparse.ArgumentParser(
        prog="zeclib", description="A probability course, taught through the card game Zecchinetta."
    )
    parser.add_argument("--version", action="version", version=f"zeclib {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for add in COMMANDS:
        add(commands)
    parsed = parser.parse_args(arguments)
    if "run" not in parsed:
        parser.print_help()
        return 2
    try:
        return int(parsed.run(parsed))
    except (OSError, Refusal) as error:
        print(f"zeclib: {error}", file=sys.stderr)
        return 1
