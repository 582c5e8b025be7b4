"""Find lessons and questions. What is edited in the working folder wins over the packaged file."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from functools import cache
from hashlib import sha256
from pathlib import Path

from zeclib.course.copying import packaged
from zeclib.course.files import working_folder
from zeclib.questions.model import BankError, Lesson, Note, Question, Skill, UnknownQuestion
from zeclib.questions.reader import MOST_BYTES, parse_lesson, read_lesson
from zeclib.questions.releases import FIRST, began_as, first_released, up_to_date

# The file that each slug was last found in. Opening a file is slow in JupyterLite.
_homes: dict[str, str] = {}


def lessons(folder: Path | None = None) -> list[Lesson]:
    """Return every lesson, in the order of the course.

    The teacher's files are those of the working folder, unless another `folder` of them is given.
    """
    return [each for each in question_files(folder) if each.in_course]


def question_files(folder: Path | None = None) -> list[Lesson]:
    """The lessons, and also the files that stand outside the course, as the classics do."""
    return [_read(path) for path in _lesson_files(folder)]


def files_in(folder: Path) -> list[Path]:
    """The question files in a folder, without any that an upgrade left beside an edited one."""
    return [path for path in sorted(folder.glob("[!.~]*.toml")) if " (corrected" not in path.name]


def lessons_where(named: Callable[[str], bool]) -> list[Lesson]:
    """The lessons whose names fit, in order.

    Of two with one number, the teacher's own comes first.
    """
    paths = sorted(_own_first(_lesson_files()), key=lambda path: path.stem.partition("-")[0])
    return [each for path in paths if named(path.stem) and (each := _read(path)).in_course]


def first_released_lessons_where(named: Callable[[str], bool]) -> list[Lesson]:
    """The lessons as the first release read them, then as it shipped them, then as they are."""
    paths = [path for path in _lesson_files() if named(path.stem)]
    then = []
    for path in paths:
        theirs, ours = _both(path)
        is_later = ours and (theirs is ours or began_as(theirs) != FIRST)
        then.append(first_released(path.stem) if is_later else theirs)
    shipped = (first_released(path.stem) for path in paths)
    return [each for each in (*then, *shipped, *map(_read, paths)) if each]


def lesson(name: str | int) -> Lesson:
    """Return a lesson by its number, or by the name of its question file.

    It has a `name`, a `title`, and its `questions` by slug. An unknown lesson is refused.
    """
    files = _lesson_files()
    wanted = str(name).removesuffix(".toml")
    for path in files:
        if wanted == path.stem or wanted.zfill(2) == path.stem.partition("-")[0]:
            return _read(path)
    known = ", ".join(path.stem for path in files)
    raise BankError(f"There is no lesson {name!r:.60}. The lessons are {known}.")


def skills() -> dict[str, Skill]:
    """Return a dictionary of every skill by its slug, in the order of the course."""
    return {skill.slug: skill for each in lessons() for skill in each.skills}


def fingerprint() -> str:
    """A digest of all the question files, which changes whenever one of them does."""
    found = sha256()
    for path in _files():
        with suppress(OSError), path.open("rb") as file:
            found.update(path.name.encode(errors="replace") + file.read(MOST_BYTES + 1))
    return found.hexdigest()


def question(slug: str) -> Question:
    """Return the question with that slug, as its file stands now. An unknown slug is refused."""
    found = find(slug)
    if isinstance(found, Note):
        raise UnknownQuestion(f'{slug} is a note, not a question. Show it with reveal("{slug}").')
    return found


def shipped(name: str) -> Lesson | None:
    """The lesson of that name as it came with the course, if it did."""
    path = packaged("exercises") / f"{name}.toml"
    found = _both(path)[0] if path.is_file() else None
    # A teacher's site has their own files among ours. Only ours state a release.
    return found if found and found.release else None


def is_ours(question: Question) -> bool:
    """Whether every copy of this release has that question, just as it is."""
    lesson = shipped(question.file.removesuffix(".toml"))
    return bool(
        lesson and lesson.questions.get(question.slug) == question and not question.for_tests
    )


def for_lesson(slug: str) -> Question:
    """The question with that slug, which is refused if it is kept for tests."""
    if (found := question(slug)).for_tests:
        raise BankError(f"{found.file}, {slug}: it is kept for tests, so no lesson can ask it.")
    return found


def find(slug: str) -> Question | Note:
    """The question or note of that name, as its file stands now."""
    if not isinstance(slug, str):
        raise UnknownQuestion(
            f'A question is named in quotes, such as "two-socks", not {slug!r:.40}.'
        )
    known: list[str] = []
    mistakes: list[str] = []
    for path in _own_first(sorted(_files(), key=lambda path: path.name != _homes.get(slug))):
        read = _read(path)
        known += (slugs := [*read.questions, *read.notes])
        for each in slugs:
            _homes.setdefault(each, path.name)
        if found := read.questions.get(slug) or read.notes.get(slug):
            return found
        if slug in read.mistakes:
            raise BankError(read.mistakes[slug])
        mistakes += read.mistakes.values()
    near = get_close_matches(slug, known, 1)
    advice = f' Did you mean "{near[0]}"?' if near else ""
    unread = f" It may be in a part that cannot be read. {mistakes[0]}" if mistakes else ""
    raise UnknownQuestion(f"There is no question called {slug!r:.60}.{advice or unread}")


def _files(folder: Path | None = None) -> list[Path]:
    """The working folder's, then the packaged ones, which may hold questions that are newer."""
    own = folder or working_folder().resolve() / "exercises"
    return [path for each in dict.fromkeys((own, packaged("exercises"))) for path in files_in(each)]


def _own_first(paths: list[Path]) -> list[Path]:
    """Put the working folder's files first, so that a teacher's renamed copy wins over ours."""
    ours = packaged("exercises")
    return sorted(paths, key=lambda path: path.parent == ours)


def _lesson_files(folder: Path | None = None) -> list[Path]:
    by_name = {path.name: path for path in reversed(_files(folder))}
    return [by_name[name] for name in sorted(by_name)]


def _read(path: Path) -> Lesson:
    """A teacher's file, with all that it lacks only because it is older than ours."""
    theirs, ours = _both(path)
    if theirs is ours:
        return theirs
    lesson = up_to_date(theirs, ours) if ours else theirs
    asked = _skills_asked(packaged("exercises"))
    questions = {
        slug: replace(each, skill=each.skill or asked.get(slug, ""))
        for slug, each in lesson.questions.items()
    }
    return replace(lesson, questions=questions)


@cache
def _skills_asked(folder: Path) -> dict[str, str]:
    lessons = (_both(path)[0] for path in folder.glob("*.toml"))
    return {slug: each.skill for lesson in lessons for slug, each in lesson.questions.items()}


def _both(path: Path) -> tuple[Lesson, Lesson | None]:
    """A file as it is written, and ours of that name. They are one object if they are alike."""
    packed = packaged("exercises") / path.name
    shipped = packed.read_bytes() if packed.is_file() else None
    ours = None if shipped is None else parse_lesson(path.name, shipped.decode())
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        mistake = f"{path.name} cannot be opened: {error.strerror}."
        return Lesson(path.stem, path.stem, {}, {}, {path.name: mistake}), ours
    return ours if ours and data == shipped else read_lesson(path.name, data), ours
