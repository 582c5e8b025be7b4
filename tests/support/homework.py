"""A small bank of a teacher's own, and hand-ins for it, so that tests need no shipped lesson."""

import csv
import re
import zipfile
from io import BytesIO, StringIO

from zeclib.classroom.homework.assignments import Assignment
from zeclib.classroom.homework.begun import blank_hand_in
from zeclib.classroom.homework.codes import digest
from zeclib.classroom.homework.hand_ins import VERSION, write_hand_in
from zeclib.classroom.homework.lesson_work import work_named
from zeclib.classroom.marking.gradebook_reader import read_gradebook
from zeclib.classroom.marking.intake import Intake
from zeclib.classroom.marking.markbook import Markbook
from zeclib.classroom.marking.results import mark_homework
from zeclib.classroom.marking.roster import Roster
from zeclib.classroom.marking.typed_marks import take_in
from zeclib.questions import lesson

from .simulated_class import answered, right

# The whole of this bank, in a code of each version.
FIRST_CODE, CODE = "L90-10B-7-KNS9", "H90-10B-YQYMJ-9TWE8"
BANK = """
title = "Sweets"

[[question]]
slug = "t-red"
title = "One red"
vary = { n = "11..40" }
ask = "One of <<n>> sweets is red. What is its chance?"
answer = "1/n"
hints = ["A secret hint."]
solution = "A secret solution."
wrong = [{ answer = "1/(n - 1)", misconception = "Leaving one out", reply = "Count them all." }]

[[question]]
slug = "t-steps"
title = "Two steps"
ask = "One of 9 sweets is eaten."
solution = "Count."
step = [
  { name = "left", kind = "number", ask = "How many are left?", answer = "8" },
  { name = "share", ask = "What share is three of them?", answer = "3/left", exact = true },
]

[[question]]
slug = "t-code"
title = "Code"
kind = "function"
ask = "Double it."
cases = [[1]]
answer = [2]
code = "def double(n): return 2 * n"
solution = "Double it."

[[question]]
slug = "t-why"
title = "Why"
kind = "explanation"
ask = "Say why."
solution = "A secret model answer."
"""


def working_folder(tmp_path, monkeypatch):
    """Stand in a working folder, and return its question file."""
    folder = tmp_path / "il mio corso è qui"
    for name in ("notebooks", "exercises"):
        (folder / name).mkdir(parents=True)
    monkeypatch.chdir(folder / "notebooks")
    (bank := folder / "exercises" / "90-sweets.toml").write_text(BANK, encoding="utf-8")
    return bank


def as_if_ours(monkeypatch):
    """Lets that bank stand for one of ours, so that a homework on it is given out as a code."""
    monkeypatch.setattr("zeclib.questions.bank.is_ours", lambda question: True)


def edit(bank, old, new):
    text = bank.read_text(encoding="utf-8")
    assert old in text
    bank.write_text(text.replace(old, new, 1), encoding="utf-8")


def sweets(class_code="10B"):
    return Assignment.of(lesson(90), class_code)


def hand_in(name, *, id=None, minute=0, class_code="10B", code=None, **instead):
    """All right, but for the parts named: `red`, `left`, `share` or `why`."""

    def answer(variant, part):
        key = part.name if variant.question.in_steps else variant.question.slug[2:]
        given = instead[key] if key in instead else right(variant, part)
        return given.format(**variant.values)

    assignment = Assignment.read(code) if code else sweets(class_code)
    blank = blank_hand_in(assignment, name, id or digest(name))
    return write_hand_in(answered(blank, answer, minute))


def as_written_now(stored):
    """A stored hand-in, with today's version in place of its own."""
    return re.sub(rb'"version": \d+', b'"version": %d' % VERSION, stored, count=1)


def taken_in(*files):
    intake = Intake()
    for number, file in enumerate(files):
        intake.add(f"{number}.json", file)
    return intake


def booked(*files, roster=None):
    book = Markbook()
    if roster:
        book.enrol(roster if isinstance(roster, Roster) else Roster(roster))
    book.receive(taken_in(*files).received)
    return book


def results_of(book, code=None, **more):
    return mark_homework(book, work_named(code) if code else book.homeworks[0], **more)


def marked(*files, roster=None, earlier=None, **more):
    """`earlier` is a gradebook's file."""
    book = booked(*files, roster=roster)
    not_taken = take_in(book, read_gradebook(earlier))[1] if earlier else []
    results = results_of(book, **more)
    results.notes += not_taken
    return results


def marks(results):
    return {row.learner.name: list(map(row.mark, row.columns)) for row in results.rows}


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(content := BytesIO(), "w", compression) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def csv_rows(data):
    return list(csv.reader(StringIO(data.decode("utf-8-sig"), newline="")))
