"""Gathers hand-ins from folders and zips. Nothing is unpacked to disk, and no file stops it."""

import json
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from zeclib.classroom.homework.assignments import HomeworkError
from zeclib.classroom.homework.hand_ins import (
    FORMAT,
    MOST_BYTES,
    HandIn,
    as_text,
    read_hand_in,
    without_blanks,
    write_hand_in,
)
from zeclib.course.files import decode

MOST_FILES = 3_000
MOST_ZIP_BYTES = 100_000_000
MOST_UNPACKED_BYTES = 200_000_000
MOST_NESTING = 3

ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)

_BIG_ZIP = f"a zip may be {MOST_ZIP_BYTES // 10**6} MB at most: unpack it first"
_PAGE = re.compile(rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html)")
_PICTURE = "\ufffc"
_SYSTEM = re.compile(
    r"(^|/)(__MACOSX|\.ipynb_checkpoints|\.git|\.Trashes|\.fseventsd|\.Spotlight-V100)(/|$)"
    r"|(^|/)(\.DS_Store|Thumbs\.db|desktop\.ini|\.directory|(\._|~\$|\.~lock)[^/]*)$",
    re.IGNORECASE,
)


class Received(NamedTuple):
    """A hand-in, with the path under which it came."""

    file: str
    hand_in: HandIn


class Unused(NamedTuple):
    """A file that is no hand-in, with the reason."""

    file: str
    reason: str


@dataclass
class Intake:
    """Sorts the files that it is given into hand-ins and files that cannot be used."""

    received: list[Received] = field(default_factory=list)
    unused: list[Unused] = field(default_factory=list)
    _files: int = 0
    _unpacked: int = 0

    def add_path(self, path: Path, leave_out: Collection[Path] = ()) -> None:
        """Takes in a folder, a zip or one hand-in."""
        if not path.exists():
            raise HomeworkError(f"There is no folder or file called {path}.")
        left_out = {each.resolve() for each in leave_out}
        files: list[Path] = []
        for file in _files_in(path.resolve(), left_out) if path.is_dir() else [path]:
            files.append(file)
            self._admit(len(files), 0)
        for file in files:
            name = file.relative_to(path.resolve()).as_posix() if path.is_dir() else file.name
            try:
                self.add(name, _read(file))
            except OSError as error:
                self._refuse(name, f"It cannot be opened ({error.strerror or error}).")

    def add(self, name: str, data: bytes, depth: int = 0) -> None:
        """Takes in one file, which may be a zip that lies `depth` zips deep."""
        self._admit(1, len(data))
        self._files += 1
        if _SYSTEM.search(name):
            return
        if _is_zip(data) and not _is_document(data):
            self._unpack(name, data, depth)
        else:
            self._unpacked += min(len(data), MOST_BYTES)
            try:
                self.received.append(Received(as_text(name), read_hand_in(_pasted(data))))
            except HomeworkError as error:
                self._refuse(name, str(error))

    def _unpack(self, name: str, data: bytes, depth: int) -> None:
        if depth == MOST_NESTING:
            return self._refuse(name, f"It is more than {MOST_NESTING} zips deep. Unpack it first.")
        if len(data) > MOST_ZIP_BYTES:
            return self._refuse(name, f"It cannot be opened ({_BIG_ZIP}).")
        self._admit(data.count(b"PK\x01\x02"), 0)  # before zipfile spends its time listing them
        try:
            archive = zipfile.ZipFile(BytesIO(data))
        except ZIP_FAULTS:
            return self._refuse(name, "It is a zip that is cut short or damaged. Get it again.")
        members = [each for each in archive.infolist() if not each.filename.endswith(("/", "\\"))]
        self._admit(len(members), sum(each.file_size for each in members))
        if not members:
            self._refuse(name, "It is an empty zip.")
        for member in members:
            self._add_member(f"{name}/{_member_name(member)}", archive, member, depth)
        return None

    def _add_member(
        self, name: str, archive: zipfile.ZipFile, member: zipfile.ZipInfo, depth: int
    ) -> None:
        if member.flag_bits & 1:
            return self._refuse(name, "It is locked with a password. Unpack the zip first.")
        if not is_plain(member):
            return self._refuse(name, "It is packed in an unusual way. Unpack the zip first.")
        try:
            with archive.open(member) as file:
                data = file.read(MOST_BYTES + 1)
                if _is_zip(data):
                    data += file.read(MOST_ZIP_BYTES)
                    self._unpacked += len(data)
        except ZIP_FAULTS:
            return self._refuse(name, "It is damaged inside the zip. Get the zip again.")
        return self.add(name, data, depth + 1)

    def _admit(self, files: int, size: int) -> None:
        if self._files + files > MOST_FILES:
            raise HomeworkError(
                f"That is more than {MOST_FILES:,} files. Mark one class's homework at a time."
            )
        if self._unpacked + size > MOST_UNPACKED_BYTES:
            raise HomeworkError(
                f"That comes to more than {MOST_UNPACKED_BYTES // 10**6} MB unpacked. A hand-in is "
                "a few kB, so leave out the pictures and documents."
            )

    def _refuse(self, name: str, reason: str) -> None:
        self.unused.append(Unused(as_text(name), reason))


def is_plain(member: zipfile.ZipInfo) -> bool:
    """Says whether it is packed in a way that zipfile can unpack a little at a time."""
    return member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def _files_in(folder: Path, left_out: Collection[Path]) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path in left_out:
            continue
        if path.is_dir() and not path.is_symlink():
            yield from _files_in(path, left_out)
        else:
            yield path


def _read(path: Path) -> bytes:
    """Reads no more of the file than could be used."""
    if not path.is_file():
        raise OSError("it is a link or a device, not a file")
    with path.open("rb") as file:
        data = file.read(MOST_BYTES + 1)
        if _is_zip(data) and path.stat().st_size > MOST_ZIP_BYTES:
            raise OSError(_BIG_ZIP)
        return data + file.read() if _is_zip(data) else data


def _pasted(data: bytes) -> bytes:
    """Returns the hand-in in a web page, which is how a platform keeps text that was pasted in."""
    if len(data) > MOST_BYTES or not _PAGE.match(data) or FORMAT.encode() not in data:
        return data
    from bs4 import BeautifulSoup  # it is slow to import

    page = BeautifulSoup(decode(data, HomeworkError), "html.parser")
    for picture in page.find_all("img"):
        picture.replace_with(_PICTURE)
    found = re.search(r'(?s)\{\s*"format".*\}', page.get_text().replace("\xa0", " "))
    if found and _has_picture(found[0]):
        raise HomeworkError(
            "It was pasted as text, and the platform turned some of it into a picture. Ask for "
            "the file itself."
        )
    return found[0].encode() if found else data


def _has_picture(pasted: str) -> bool:
    """Moodle makes one of "(n)". That would change an answer, but a question's words go unread."""
    if _PICTURE not in pasted:
        return False
    with suppress(HomeworkError):
        marked = write_hand_in(without_blanks(read_hand_in(pasted.encode())))
        return _PICTURE in json.dumps(json.loads(marked), ensure_ascii=False)
    return True


def _is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def _is_document(data: bytes) -> bool:
    """Word, Excel and OpenDocument files are zips too."""
    if data.count(b"PK\x01\x02") <= MOST_FILES:
        with suppress(*ZIP_FAULTS):
            names = zipfile.ZipFile(BytesIO(data)).namelist()
            return "[Content_Types].xml" in names or "mimetype" in names
    return False


def _member_name(member: zipfile.ZipInfo) -> str:
    name = member.filename.replace("\\", "/")
    if not member.flag_bits & 0x800:  # macOS writes UTF-8 without saying so
        with suppress(UnicodeError):
            return name.encode("cp437").decode("utf-8")
    return name
