"""Finds the files that go back to one start at a homework or a lesson, whatever their ids say.

A learner's id can change when they load work from another computer. Their answers still say
where each was written and what it replaced.
"""

from collections import defaultdict
from collections.abc import Mapping

from zeclib.classroom.homework.lesson_work import LessonWork
from zeclib.classroom.marking.intake import Received
from zeclib.keeping import names
from zeclib.keeping.order import writer_of


def joined(
    starts: Mapping[str, list[Received]], owners: Mapping[str, str]
) -> dict[str, list[Received]]:
    """Returns the files by tag, with those of one name that share any work put under one tag.

    `owners` is the teacher's word, by tag. It holds for all that is joined to that tag, and files
    that the teacher has given to different learners stay apart.
    """
    found, namesakes = dict(starts), defaultdict[str, list[str]](list)
    for tag, work in starts.items():
        earlier = namesakes[min(names.forms(work[0].hand_in.name))]
        for other in list(earlier):
            is_parted = len({owners[each] for each in (tag, other) if each in owners}) > 1
            if not is_parted and _traces(found[tag]) & _traces(found[other]):
                tag, gone = (tag, other) if tag in owners else (other, tag)
                found[tag] = found[tag] + found.pop(gone)
                earlier.remove(other)
        earlier.append(tag)
    return found


def _traces(work: list[Received]) -> set[str]:
    """The sittings that the answers come from, or replace an answer from.

    A lesson's answer that was stored with no sitting is known by its time, to the microsecond.
    """
    found = set()
    for _, hand_in in work:
        for answer in (each for task in hand_in.tasks for each in task.answers.values()):
            found |= set(map(writer_of, (answer.id, *answer.after)))
            if not writer_of(answer.id) and isinstance(hand_in.assignment, LessonWork):
                found.add(answer.time)
    return found - {""}
