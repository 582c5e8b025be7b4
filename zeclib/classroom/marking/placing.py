"""Decides which class a file or a roster is for. Where that is not known, the teacher is asked.

Nothing changes until the last reply, since an action is done again from its start after each reply.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence

from zeclib.classroom.homework.assignments import Assignment
from zeclib.classroom.marking.markbook import Entry, Markbook
from zeclib.classroom.marking.parting import parted
from zeclib.classroom.marking.teachers_classes import TeachersClasses
from zeclib.text.wording import listed

Ask = Callable[..., int]  # a panel's `ask`

NEW = "new"  # in place of the key of a class that has no markbook yet


def classes_for_work(
    classes: TeachersClasses, work: Mapping[Assignment, Sequence[str]], ask: Ask
) -> dict[Assignment, str]:
    """Returns the key of the class for each homework's files, or "" if they are to be left out.

    `work` has the names in those files. A class that the teacher asks for is begun.
    """
    homes, replies = {}, dict[tuple[str, str], str]()
    for assignment, learners in work.items():
        code, other = assignment.class_code, _other_class(classes, assignment, learners)
        if other is not None and (code, other) not in replies:
            replies[code, other] = _ask_where(classes, code, other, ask)
        homes[assignment] = classes.key if other is None else replies[code, other]
    begun = {each.class_code for each in homes if homes[each] == NEW}
    keys = {code: classes.create(code) for code in sorted(begun)}
    return {each: keys[each.class_code] if key == NEW else key for each, key in homes.items()}


def _other_class(
    classes: TeachersClasses, assignment: Assignment, learners: Sequence[str]
) -> str | None:
    """The class that the work seems to be for, or NEW, or None if that is the open class."""
    book, code = classes.book, assignment.class_code
    if not code:  # a lesson's own work names no class
        return _likelier_class(classes, learners)
    others = {key: each for key, each in classes.books.items() if each is not book}
    rivals = [key for key, each in others.items() if assignment in each.homeworks]
    rivals += [key for key, each in others.items() if each.name == code != book.name]
    # One file that was once let in under another class's code does not make that code this one's.
    if (code == book.name and assignment in book.homeworks) or (code in book.codes and not rivals):
        return _likelier_class(classes, learners) if book.rosters else None
    return next(iter(rivals + [key for key in others if code in others[key].codes]), NEW)


def _ask_where(classes: TeachersClasses, code: str, other: str, ask: Ask) -> str:
    here, there = classes.label, classes.labels.get(other)
    choices = {f"With {there}" if there else f"In a new class, {code}": other}
    is_theirs = code and (not there or code in classes.books[other].codes)
    seems = f"is for class {code}" if is_theirs else f"has the names of {there}"
    question = f"Work has come that {seems}, and {here} is open. Where does it go?"
    if not there and classes.is_shared:  # it may well have a markbook, in a file not yet loaded
        choices, question = {}, f"{question} To give it to {code}, open that class first."
    elif not there:
        question += " A new class is saved here, where anyone at this computer can open it."
    choices |= {f"With {here}": classes.key, "Leave it out": ""}
    return list(choices.values())[ask(question, *choices)]


def class_for_roster(classes: TeachersClasses, learners: Sequence[str], ask: Ask) -> str:
    """Returns the key of the class whose roster this is."""
    here, book = classes.label, classes.book
    ours, use_here = book.knows(learners), f"Use it for {here}"
    if other := _likelier_class(classes, learners):
        there, theirs = classes.labels[other], classes.books[other].knows(learners)
        question = f"{there} has {theirs} of these {len(learners)} names, and {here} has {ours}."
        reply = ask(f"{question} Whose list is it?", f"Open {there}, and use it there", use_here)
        return (other, classes.key)[reply]
    if book.doubts(learners):
        question = f"{here} has {ours or 'none'} of these {len(learners)} names. Is this its list?"
        ask(f"{question} If it is another class's, open that class first.", use_here)
    return classes.key


def merged(
    books: Mapping[str, Markbook], loaded: Iterable[tuple[str, Markbook]], ask: Ask
) -> list[tuple[str | None, list[Entry]]]:
    """Returns the entries to add to each markbook, by its key, or under None for a new one.

    The class of the last file that was loaded comes last.
    """
    planned, last = dict(books), ""

    def put(key: str | None, entries: list[Entry]) -> None:
        nonlocal last
        last = key or f"{NEW} {len(planned)}"
        planned[last] = Markbook([*planned.get(last, Markbook()).entries, *entries])

    def copies_of(book: Markbook) -> list[str]:
        return [key for key, each in planned.items() if each.overlaps(book)]

    for file, book in loaded:
        copies = copies_of(book)
        copies = [key for key in copies if planned[key].codes == book.codes] or copies
        kin = copies or [key for key, each in planned.items() if each.codes & book.codes]
        known = planned[kin[0]].codes if kin else set()
        if not kin or (len(copies) == 1 and (book.codes <= known or not known)):
            put(next(iter(kin), None), book.entries)
            continue
        name = planned[kin[0]].name or "the class here"
        if len(book.classes) > 1:
            question = f"{file} has homework of {listed(book.classes)}. Is that one class?"
            replies = (f"Yes, join it all to {name}", "No, part them")
        else:
            doubt = "has another name than" if copies else "shares no entry with"
            question = f"{file} {doubt} the markbook of {name}. Is it the same class?"
            replies = (f"Yes, join it to {name}", "No, keep them apart")
        if ask(question, *replies) == 0:
            put(kin[0], book.entries)
        elif len(book.classes) > 1:
            for code, entries in parted(book).items():
                own = (key for key in copies_of(Markbook(entries)) if code in planned[key].codes)
                put(next(own, None), entries)
        else:
            put(None, book.entries)
    changed = [key for key, book in planned.items() if book is not books.get(key)]
    changed.sort(key=lambda key: key == last)
    return [(key if key in books else None, planned[key].entries) for key in changed]


def _likelier_class(classes: TeachersClasses, learners: Sequence[str]) -> str | None:
    """The class that has at least half of those names, and more of them than the open class."""
    fit = {key: book.knows(learners) for key, book in classes.books.items()}
    best = max(fit, key=lambda key: (fit[key], key == classes.key))
    return best if best != classes.key and 2 * fit[best] >= len(learners) else None
