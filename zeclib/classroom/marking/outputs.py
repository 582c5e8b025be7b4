"""The files that are worked out from a homework's marks."""

from collections.abc import Callable, Sequence

import htpy as h
from htpy import Node

from zeclib.classroom.marking.feedback_slips import slips_page, slips_zip
from zeclib.classroom.marking.gradebook import as_csv, as_xlsx
from zeclib.classroom.marking.platform_files import canvas_csv, moodle_csv, moodle_feedback
from zeclib.classroom.marking.results import Results
from zeclib.classroom.marking.reteach import reteach_page
from zeclib.drawing.paper import page


def _loose_ends(results: Results) -> Node:
    def listed(name: str, items: Sequence[Node], none: str, style: str | None = None) -> Node:
        return h.h2[name], h.ul(style=style)[[h.li[each] for each in items]] if items else h.p[none]

    nobody = "Nobody." if results.has_roster else "Give a roster to see who is missing."
    unused = [(h.b[file], f": {reason}") for file, reason in results.unused]
    return (
        listed("Not in yet, and not due", results.awaited, "", "columns: 12em")
        if results.awaited
        else listed("Missing", results.missing, nobody, "columns: 12em"),
        listed("Files that could not be used", unused, "None."),
        listed("To check", results.to_check, "Nothing."),
    )


def _missing_page(results: Results) -> bytes:
    top = h.h1["Who and what is missing"], h.p[f"{results.title}: {results.summary}."]
    return page(f"Missing: {results.title}", [top, _loose_ends(results)]).encode()


OUTPUTS: dict[str, Callable[[Results], bytes]] = {
    "gradebook.xlsx": as_xlsx,
    "gradebook.csv": as_csv,
    "reteach.html": lambda results: reteach_page(results).encode(),
    "slips.html": lambda results: slips_page(results).encode(),
    "slips.zip": slips_zip,
    "missing.html": _missing_page,
}
# Each raises HomeworkError, with the reason, if it can make no file that its platform takes.
FOR_PLATFORMS: dict[str, Callable[[Results], bytes]] = {
    "moodle.csv": moodle_csv,
    "moodle-feedback.zip": moodle_feedback,
    "canvas.csv": canvas_csv,
}
