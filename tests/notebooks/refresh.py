"""Run lessons and store their outputs in one normal form: python3 run.py refresh [NOTEBOOK...]"""

import argparse
import copy
import hashlib
import sys
from collections import Counter
from pathlib import Path

import nbformat
import reference
import syllabus
from lesson_kernel import lesson_conditions, shipped_notebooks
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


class LessonError(Exception):
    """A lesson whose outputs are not fit to store."""


def normalised(notebook):
    """A copy that holds nothing peculiar to one run, one machine or one editor."""
    notebook = copy.deepcopy(notebook)
    notebook.nbformat_minor = 5
    notebook.metadata = nbformat.from_dict(METADATA)
    seen = Counter()
    for cell in notebook.cells:
        # An id made from the source survives both a rerun and a cell put in above.
        seen[cell.source] += 1
        cell.id = hashlib.sha256(f"{seen[cell.source]} {cell.source}".encode()).hexdigest()[:8]
        kept = {}
        if cell.metadata.get("tags"):
            kept["tags"] = cell.metadata.tags
        if cell.metadata.get("jupyter", {}).get("source_hidden"):
            kept["jupyter"] = {"source_hidden": True}
        cell.metadata = nbformat.from_dict(kept)
        for output in cell.get("outputs", []):
            # Without its kernel a view is an error message; the static form beside it remains.
            output.get("data", {}).pop(WIDGET_VIEW, None)
    return notebook


def run(notebook):
    client = NotebookClient(notebook, kernel_name="python3", timeout=300, coalesce_streams=True)
    client.extra_arguments = ["--log-level=ERROR"]
    try:
        with lesson_conditions():
            client.execute()
    except CellExecutionError as error:
        raise LessonError(str(error)) from None
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if output.get("name") == "stderr":
                raise LessonError(f"This cell wrote to stderr:\n{cell.source}\n\n{output.text}")


def refresh(path):
    """Store the outputs of a new run, and say whether the file changed."""
    before = path.read_bytes()
    notebook = normalised(nbformat.reads(before.decode("utf-8-sig"), as_version=4))
    run(notebook)
    after = (nbformat.writes(normalised(notebook)) + "\n").encode("utf-8")
    if after != before:
        path.write_bytes(after)
    return after != before


def main(arguments=None):
    parser = argparse.ArgumentParser(prog="run.py refresh", description=__doc__)
    parser.add_argument(
        "notebooks", nargs="*", type=Path, help="default: all, the syllabus map and the reference"
    )
    failures, chosen = 0, parser.parse_args(arguments).notebooks
    if not chosen:
        syllabus.PAGE.write_bytes(syllabus.refreshed().encode())
        reference.store()
    for path in chosen or shipped_notebooks():
        try:
            print(f"{path.name}: {'updated' if refresh(path) else 'unchanged'}", flush=True)
        except (LessonError, OSError, ValueError) as error:
            print(f"{path.name}: FAILED, and left as it was\n{error}", file=sys.stderr)
            failures += 1
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
