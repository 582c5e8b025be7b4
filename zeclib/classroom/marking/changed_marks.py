"""Tells the teacher of each automatic mark that is not what it was, and why."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from zeclib.classroom.homework.editions import differences
from zeclib.classroom.homework.hand_ins import FROM_A_FILE
from zeclib.classroom.marking.dates import day
from zeclib.classroom.marking.markbook import Entry
from zeclib.classroom.marking.scores import TO_MARK, Column, Score

if TYPE_CHECKING:
    from zeclib.classroom.marking.results import Row

_NEW_ANSWER = "The learner has changed their answer."


def compare_with_earlier(row: "Row", marked: list[Entry]) -> Iterator[Entry]:
    """Note each automatic mark that is not what it was, and give an entry for all that are new."""
    new = {}
    for column in row.columns:
        score = row.scores[column.slug]
        now = [score.digest, score.points, column.out_of]
        past = [(e, e.value[column.slug]) for e in marked if column.slug in e.value]
        if now not in [held for _, held in past if held[0] == score.digest][-1:]:
            new[column.slug] = now
        for entry, (answer, points, out_of) in reversed(past):
            same = score.digest.startswith(answer)
            if points == TO_MARK and score.task and score.task.edition == FROM_A_FILE:
                continue  # the markbook with its questions had not been loaded yet
            if (same or entry.source) and [points, out_of] != now[1:]:
                was, is_now = (
                    f"{mark}" + f" out of {most}" * (out_of != column.out_of)
                    for mark, most in ((points, out_of), now[1:])
                )
                when = "in the earlier gradebook" if entry.source else f"on {day(entry.time)}"
                why = _cause(score, column, answer) if same else _NEW_ANSWER
                row.learner.notes.append(
                    f"{column.label} was {was} {when}, and is now {is_now}. {why}"
                )
                break
    if new:
        yield Entry("marked", new, row.homework, row.learner.name, " ".join(row.tags))


def _cause(score: Score, column: Column, answer: str) -> str:
    if score.variant is None or score.task is None:
        return "Your copy of the question has changed."
    edition = score.task.edition
    if edition != FROM_A_FILE and "answers" in differences(edition, column.edition):
        why = "The right answer has been corrected in the question file"
    elif answer:
        why = "The answer is the same, so its verdict or its marks have been corrected"
    else:  # the gradebook did not say which answer it was
        why = "Unless the learner has changed their answer, its verdict has been corrected"
    return f"{why}: {score.verdicts}."
