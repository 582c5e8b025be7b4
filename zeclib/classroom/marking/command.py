"""What `zeclib mark` does: add a folder's files to a markbook, and write one homework's marks."""

import shutil
from collections import Counter
from collections.abc import Mapping, Sequence
from hashlib import sha256
from itertools import count
from pathlib import Path
from secrets import token_hex
from typing import NamedTuple

from zeclib.classroom.homework.assignments import Assignment, HomeworkError
from zeclib.classroom.homework.lesson_work import work_named
from zeclib.classroom.marking import markbook_files, spreadsheets
from zeclib.classroom.marking.corrections import corrections
from zeclib.classroom.marking.gradebook_reader import Gradebook, read_gradebook
from zeclib.classroom.marking.homework_life import given_so_far, joining, newcomers
from zeclib.classroom.marking.intake import Intake, Unused
from zeclib.classroom.marking.mark_cache import MarkCache
from zeclib.classroom.marking.markbook import Markbook
from zeclib.classroom.marking.markbook_files import read_markbook, write_markbook
from zeclib.classroom.marking.outputs import FOR_PLATFORMS, OUTPUTS
from zeclib.classroom.marking.platform_files import files_for, how_to_import, warnings_about
from zeclib.classroom.marking.platforms import Platform, column_called, with_column
from zeclib.classroom.marking.results import Results, describe, mark_homework
from zeclib.classroom.marking.roster import Choice, read_roster
from zeclib.classroom.marking.typed_marks import take_in
from zeclib.text.wording import counted, explained

MARKBOOK, MEMO = "markbook.json", ".memo"
_GRADEBOOKS = ("gradebook.xlsx", "gradebook.csv")
_NICKNAMES = 2  # so few unknown names in some work do not make it another class's


class Report(NamedTuple):
    results: Results
    said: list[str]  # what was read, taken and left out
    files: list[str]


def mark_folder(
    hand_ins: Path,
    out: Path,
    roster: Path | None = None,
    code: str | None = None,
    choice: Choice | None = None,
    kept_in: Path | None = None,
    same_class: bool = False,
    corrected: bool = False,
) -> Report:
    """Nothing is written until everything has been read and worked out.

    Whatever seems to be another class's is refused, unless the teacher says it is the `same_class`.
    With `corrected`, a homework that was given as a file takes the question files' newer answers.
    """
    if out.exists() and not out.is_dir():
        raise HomeworkError(f"{out} is a file. Name a folder for the marks.")
    kept_in, said = kept_in or out / MARKBOOK, []
    with explained(f"Nothing was changed, as {kept_in} cannot be read.", HomeworkError):
        saved = _read(kept_in, markbook_files.MOST_BYTES) if kept_in.exists() else None
        book = Markbook() if saved is None else read_markbook(saved)
    before = Markbook(book.entries)
    joined: list[str] = []
    if roster:
        with explained(f"The roster {roster} cannot be used.", HomeworkError):
            listed = read_roster(_read(roster), choice)
        joined = newcomers(book, listed)
        book.enrol(listed)
        said.append(f"Roster: {listed.taken}")
    if choice and any(choice.platform):
        _choose_platform(book, listed.platform if roster else choice.platform)
    intake = Intake()
    ours = [out, kept_in, *(out / name for name in ("earlier", MEMO, *OUTPUTS, *FOR_PLATFORMS))]
    intake.add_path(hand_ins, leave_out=[*ours, roster] if roster else ours)
    memo = MarkCache((out / MEMO).read_bytes() if (out / MEMO).is_file() else b"")
    earlier = _edited(out, saved or b"", memo)
    assignment = _choose(intake, book, code, [sheet.assignment for sheet in earlier.values()])
    if not same_class:
        lists = {roster.name: listed.names} if roster else {}
        _must_be_one_class(before, assignment, intake, earlier, lists)
    earlier_work = [each for each in given_so_far(book) if each != assignment.code]
    if joined and earlier_work and not before.doubts(listed.names):
        book.add(*joining(joined, earlier_work))
        said.append(
            f"New on the roster, and so missing from no earlier homework: {', '.join(joined)}."
        )
    unused = _receive(book, intake, assignment, said)

    not_taken = []
    for path, sheet in earlier.items():
        with explained(f"Nothing was changed, as {path} may hold marks of yours.", HomeworkError):
            taken, refused = take_in(book, sheet)
        said += [f"Taken from {path.name}: {counted(len(taken), 'change')}."] * bool(taken)
        not_taken += [f"Not taken from {path.name}. {each}" for each in refused]
    if corrected:
        offered = corrections(book.homework(assignment.code))
        book.add(*(each.entry for each in offered if not each.is_reworded))
    results = mark_homework(book, assignment, memo)
    if not all(each.is_reworded for each in results.corrections.values()):
        said.append("To mark by your question file as it is now, add --corrected.")
    if any(each.is_reworded for each in results.corrections.values()):
        said.append("--corrected leaves out a question whose words have changed too.")
    results.unused = sorted({*results.unused, *unused})
    results.notes += not_taken

    files = {name: make(results) for name, make in OUTPUTS.items()}
    files |= _for_platform(results, said)
    saved = write_markbook(book.entries)
    for name in _GRADEBOOKS:
        memo.get(_pair(files[name], saved), bool)
    _keep_earlier(out, list(earlier))
    _write({kept_in: saved} | {out / name: data for name, data in files.items()})
    _write({out / MEMO: memo.saved()})
    for name in FOR_PLATFORMS.keys() - files.keys():  # another homework's
        (out / name).unlink(missing_ok=True)
    return Report(results, said, [*files, *[kept_in.name] * (kept_in.parent == out)])


def _choose_platform(book: Markbook, asked: Platform) -> None:
    ids, now = [member.ids for roster in book.rosters[-1:] for member in roster], book.platform()
    name = asked.name or now.name
    column = column_called(asked.column, ids) if asked.column else now.column * (name == now.name)
    platform = with_column(name, ids, column)
    if asked.column and not platform.column:
        raise HomeworkError("Say whose ids those are, with --platform moodle or --platform canvas.")
    book.choose_platform(platform)


def _for_platform(results: Results, said: list[str]) -> dict[str, bytes]:
    """Returns the files for the class's platform, and says why any cannot be made."""
    platform, files = results.register.platform, {}
    said.append(
        f"{platform.in_words}. To change that, add --platform or --id-column."
        if platform.name
        else "No file for Moodle or Canvas: if the class uses one, say so once with --platform."
    )
    for name in files_for(results):
        try:
            files[name] = FOR_PLATFORMS[name](results)
            said += [f"{name}: {how_to_import(results, name)}", *warnings_about(results, name)]
        except HomeworkError as error:
            said.append(f"No {name}: {error}")
    return files


def _choose(
    intake: Intake, book: Markbook, code: str | None, earlier: list[Assignment]
) -> Assignment:
    """The homework that most have handed in, unless another is named."""
    starts = dict.fromkeys((each.assignment, each.id) for _, each in intake.received)
    found = Counter(assignment for assignment, _ in starts)
    known = list(dict.fromkeys([*found, *book.homeworks]))
    if not found and not (code and known):
        reasons = "".join(f"\n{file}: {reason}" for file, reason in intake.unused)
        raise HomeworkError(f"There is no hand-in to mark.{reasons}")
    if code:
        if (wanted := work_named(code)) not in known:
            codes = ", ".join(each.code for each in known)
            raise HomeworkError(f"No hand-in is for {wanted.code}. They are for {codes}.")
        return wanted
    return max(found, key=lambda each: (found[each], each in earlier, each.code))


def _must_be_one_class(
    book: Markbook,
    chosen: Assignment,
    intake: Intake,
    earlier: Mapping[Path, Gradebook],
    rosters: Mapping[str, Sequence[str]],
) -> None:
    """A homework's code tells its class. Of a roster or a lesson's own work, only the names do."""
    work = {path.name: sheet.assignment for path, sheet in earlier.items()}
    work["this homework"] = chosen
    codes = book.codes or {next(filter(None, (each.class_code for each in work.values())), "")}
    doubts = [
        f"The markbook is for class {book.name or min(codes)}, but {what} is {each.code}."
        for what, each in work.items()
        if each.class_code not in ("", *codes)
    ]
    lists = {
        path.name: {row.name for row in sheet.written_rows}
        for path, sheet in earlier.items()
        if not sheet.assignment.class_code
    }
    lists["the lesson's own work"] = {
        each.name for _, each in intake.received if not each.assignment.class_code
    }
    doubts += [
        f"The markbook has {book.knows(learners) or 'none'} of the {len(learners)} names in {what}."
        for what, learners in (*rosters.items(), *lists.items())
        if len(learners) > _NICKNAMES * (what in lists) and book.doubts(learners)
    ]
    if doubts:
        raise HomeworkError(
            f"{doubts[0]} Nothing was changed. Give each class a folder and a markbook of its "
            "own. If it is the same class, add --same-class."
        )


def _receive(book: Markbook, intake: Intake, chosen: Assignment, said: list[str]) -> list[Unused]:
    """Add this class's files, whichever homework they are for. Returns all the others."""
    classes = {"", chosen.class_code, *book.codes}
    ours = [each for each in intake.received if each.hand_in.assignment.class_code in classes]
    book.receive(ours)
    for other, files in Counter(hand_in.assignment for _, hand_in in ours).items():
        if other != chosen:
            said.append(
                f"Also in the markbook: {counted(files, 'file')} for {describe(other)}. "
                f'For its marks, add --homework "{other.code}"'
            )
    return intake.unused + [
        Unused(file, f"It is {each.name}'s work for another class: {describe(each.assignment)}.")
        for file, each in intake.received
        if each.assignment.class_code not in classes
    ]


def _read(path: Path, most: int = spreadsheets.MOST_BYTES) -> bytes:
    if not path.is_file():
        raise HomeworkError("There is no such file.")
    with path.open("rb") as file:
        return file.read(most + 1)


def _pair(gradebook: bytes, book: bytes) -> str:
    """A key that is in the cache if the gradebook was written from that very markbook."""
    return sha256(gradebook + book).hexdigest()


def _edited(out: Path, book: bytes, memo: MarkCache) -> dict[Path, Gradebook]:
    found = {}
    for path in (out / name for name in _GRADEBOOKS if (out / name).exists()):
        try:
            if _pair(data := _read(path), book) not in memo:
                found[path] = read_gradebook(data)
        except HomeworkError as error:
            raise HomeworkError(
                f"Nothing was changed, as {path} may hold marks of yours and cannot be read. "
                f"{error} Move it away, or name another folder."
            ) from None
    return found


def _keep_earlier(out: Path, old: list[Path]) -> None:
    if old:
        if (out / "earlier").is_symlink():
            raise HomeworkError(f"{out / 'earlier'} is a link to another place. Move it away.")
        places = (out / "earlier" / str(number) for number in count(1))
        (place := next(each for each in places if not each.exists())).mkdir(parents=True)
        for path in old:
            shutil.copy2(path, place)


def _write(files: Mapping[Path, bytes]) -> None:
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{token_hex(4)}.part")
        try:
            draft.write_bytes(content)
            draft.replace(path)
        except PermissionError:
            raise HomeworkError(
                f"{path} cannot be written. If it is open, save it, close it and mark again."
            ) from None
        finally:
            draft.unlink(missing_ok=True)
