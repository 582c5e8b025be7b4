"""The form in which a teacher changes one learner's marks. HomeworkPanel has its actions."""

from collections.abc import Sequence

import htpy as h
from htpy import Node

from zeclib.classroom.marking.dates import day
from zeclib.classroom.marking.hand_in_order import versions
from zeclib.classroom.marking.intake import Received
from zeclib.classroom.marking.markbook import TOTAL
from zeclib.classroom.marking.register import tag
from zeclib.classroom.marking.results import MISSING, Results, Row
from zeclib.classroom.marking.reteach import as_given, typed
from zeclib.classroom.marking.scores import Score
from zeclib.controls import advice, button, menu, news, note, row, text_box
from zeclib.panels.panel import NOTICE
from zeclib.questions.marking import SIGNS
from zeclib.text.markup import grid
from zeclib.text.typeset import markdown

_SAVES = {"enter": "marks", "data_action": "marks"}  # on Enter, and on leaving the box
_MEANINGS = {
    SIGNS["carried"]: "follows from their earlier answer",
    SIGNS["rounded"]: "nearly right",
    SIGNS["kept"]: "not marked automatically",
}
NOBODY = "-"  # no name is without a letter or a digit


def learner_form(found: Row, results: Results, said: str) -> Node:
    """Shows their files, each question beside their answer, and a box for each mark."""

    def mark_box(label: str, question: str) -> Node:
        held = found.changes.get(question, "")
        return text_box(f"Your mark for {label}", f"mark-{label}", held, size=7, **_SAVES)

    rows: list[Sequence[Node]] = []
    for column in found.columns:
        score = found.scores.get(column.slug)
        asked = h.div(".zl-asked")[score.variant.asked] if score and score.variant else None
        automatic = f"{found.automatic.get(column.slug, '')}"
        title = [h.b[f"{column.label} {column.title}"], asked]
        given = _answers(score) if score else None
        rows.append((title, given, automatic, column.out_of, mark_box(column.label, column.slug)))
    rows.append(
        (h.b["Total"], "", h.b[str(found.total)], str(found.out_of), mark_box("Total", TOTAL))
    )
    name = found.learner.name
    return h.div(".zl-one-learner", data_key=f"learner {name}")[
        row(button("Back to the class", "back", data_home=True, data_top=True), h.h3[name]),
        h.ul[[h.li[each] for each in found.learner.notes]],
        found.status == MISSING and row(button("They had not joined yet", "joined_later")),
        _files(found, results),
        grid(("Question", "Answer", "Earns", "Out of", "Your mark"), rows),
        advice['Type a number, "excused" or "absent". Empty a box to get the automatic mark.'],
        row(
            text_box("Comment on the slip", "comment", found.comment, size=50, **_SAVES),
            button("Save", "marks", primary=True),
        ),
        [NOTICE, news(said)],
    ]


def _answers(score: Score) -> Node:
    """Shows each step's answer, with the right one under it."""
    if not (variant := score.variant):
        return [h.div[typed[each.text]] for each in score.answers.values()]
    shown = []
    for part in variant.question.parts:
        text = score.answers[part.name].text if part.name in score.answers else ""
        key, sign = variant.answer(part), SIGNS.get(score.marks[part.name].status, "")
        why = sign in _MEANINGS and note[f" ({_MEANINGS[sign]})"]
        shown.append(
            h.div(".zl-answered")[
                h.div(".zl-faint")[variant.html(part.ask, inline=True)],
                h.div[
                    as_given(variant, part.name, text) if text else note["(nothing)"],
                    f" {sign}",
                    why,
                ],
                key and h.div[note["Right: "], markdown(key, inline=True)],
            ]
        )
    return shown


def _files(found: Row, results: Results) -> Node:
    work = found.learner.work
    starts = {tag(each.hand_in): each for each in work}
    earlier = [each for each in versions(work)[:-1] if each.stamp.time]
    choices = {"": "the latest"} | {v.name: f"those of {day(v.stamp.time)}" for v in earlier}
    return [
        [h.div[note[f"{file}, last answered {day(each.time)}"]] for file, each in work],
        [row(whose_menu(each, results, found)) for each in starts.values()],
        bool(earlier) and row(menu("Answers that count", "until", choices, found.until, "until")),
    ]


def whose_menu(received: Received, results: Results, now: Row | None = None) -> Node:
    """Asks whose that file is. `now` is the row that it is in, if any."""
    key, likely = tag(received.hand_in), now.learner.could_be if now else []
    everyone = [*likely, *results.missing, *results.register.learners, received.hand_in.name]
    choices = {f"{key} {name}": name for name in everyone if not now or name != now.learner.name}
    as_now = f"{now.learner.name}'s, as now" if now else "Nobody's, as now"
    choices = {"": as_now} | choices | ({f"{key} {NOBODY}": "Nobody's"} if now else {})
    return menu(f"Whose is {received.file}?", f"owner-{key}", choices, "", "owner")
