"""A teacher's decisions, in words."""

from collections import defaultdict

from zeclib.classroom.homework.assignments import HomeworkError
from zeclib.classroom.marking.dates import day
from zeclib.classroom.marking.markbook import DECISIONS, TOTAL, Entry, Markbook
from zeclib.classroom.marking.platforms import Platform
from zeclib.questions import BankError
from zeclib.text.wording import counted


def in_words(entry: Entry, book: Markbook) -> str:
    """A teacher's decision, in a few words."""
    match entry.kind:
        case "roster":
            return f"A roster of {counted(len(entry.value), 'name')}"
        case "platform":
            return Platform(*entry.value).in_words
        case "questions":
            return f"Count {counted(len(entry.value), 'question')}"
        case "owner":
            return f"A file is {entry.value}'s" if entry.value else "A file is set aside"
        case "until":
            answers = (
                f"answers of {day(entry.value.split()[0])}" if entry.value else "latest answers"
            )
            return f"{entry.learner}: the {answers} count"
        case "comment":
            return f'{entry.learner}: "{entry.value:.60}"'
        case "mark":
            mark = "the automatic mark" if entry.value == "" else entry.value
            what = (
                "the total"
                if entry.question == TOTAL
                else title_of(book, entry.homework, entry.question)
            )
            return f"{entry.learner}: {mark} for {what}"
        case "corrected":
            return f"Mark {title_of(book, entry.homework, entry.question)} by its corrected answer"
        case "name":
            return f"Call it “{entry.value}”" if entry.value else "Take its name away"
        case "given":
            return "Given out" + f", due on {entry.value}" * bool(entry.value)
        case "withdrawn":
            return "Withdrawn"
        case "spelling":
            return f"“{entry.learner}” is {entry.value}, all term"
        case "joined later":
            return f"{entry.learner} joined after this homework"
    return "A note is seen"


def title_of(book: Markbook, code: str, slug: str) -> str:
    """Returns the title of a homework's question, or its slug if the bank no longer has it."""
    try:
        return book.homework(code).question(slug).title
    except (BankError, HomeworkError):
        return slug


def made_apart(book: Markbook, code: str) -> list[str]:
    """A note for each thing that was decided in two ways, on computers that had not met."""
    about = defaultdict(list)
    for entry in (*book.standing(DECISIONS, ""), *book.standing(DECISIONS, code)):
        if entry.kind != "seen":
            whose = entry.work if entry.kind == "owner" else entry.learner
            about[entry.kind, whose, entry.question, entry.answer].append(entry)
    return [
        f"Two copies of the markbook differ. This counts: {in_words(last, book)} "
        f"({day(last.time)}). This does not: {in_words(other, book)} ({day(other.time)}). "
        "To change that, undo the first."
        for *earlier, last in about.values()
        if earlier
        for other in book.history.unreplaced([*earlier, last])
        if other.value != last.value
    ]
