"""Mark raw answers: the text that was typed, or the letter that was chosen. No code is run."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

import sympy

from zeclib.engine import Deck
from zeclib.questions.variants import Numbers, Variant

Status = Literal["right", "rounded", "carried", "wrong", "kept", "unreadable", "blank"]

VERDICTS: dict[str, str] = {
    "right": "Right.",
    "rounded": "Nearly.",
    "carried": "Good method.",
    "wrong": "Not yet.",
    "kept": "Saved.",
    "unreadable": "Not marked.",
    "blank": "No answer yet.",
}
SIGNS = {"right": "✓", "kept": "✎", "wrong": "✗", "rounded": "≈", "carried": "↳"}
MEND_THAT_FIRST = "This follows from your earlier answer, which is not right yet. Mend that first."


@dataclass(frozen=True)
class Mark:
    """What one answer deserves. A kind of question makes one as `Mark(status, reply)`.

    - `status` is `"right"`, `"rounded"`, `"carried"`, `"wrong"`, `"kept"`, `"unreadable"` or
      `"blank"`. docs/questions.md explains each.
    - `reply` is Markdown for the learner, and `misconception` names the slip, if it is a known one.
    - `value` is what the answer comes to, and `read_as` is TeX that shows how it was read.
    - For a diagram, `cells` has the status of each cell, and `share` is the fraction of them that
      are right or carried. Other kinds have a `share` of `None`.
    """

    status: Status
    reply: str = ""  # Markdown; the answer's own characters in it are escaped
    misconception: str = ""
    read_as: str = ""  # TeX
    value: sympy.Expr | None = None
    cards: tuple[int, ...] = ()  # ranks that the reply is about, from the top of a pack
    deck: Deck = Deck()
    share: Fraction | None = None  # of a diagram's cells, that are right or rightly carried
    cells: Mapping[str, Status] = field(default_factory=dict, hash=False)  # by address
    # By the names that later steps use. A slip is in full, and a rounding as it was accepted.
    slips: Numbers = field(default_factory=dict, hash=False)
    roundings: Numbers = field(default_factory=dict, hash=False)

    @property
    def attempted(self) -> bool:
        return self.status not in ("unreadable", "blank")

    def _repr_markdown_(self) -> str:
        return f"**{VERDICTS[self.status]}** {self.reply}"


def mark(variant: Variant, answers: Mapping[str, str] | str) -> dict[str, Mark]:
    """Mark the answers to a `Variant`, and return a `Mark` for each part by its name.

    `answers` maps the name of each part to the text that was typed. Text alone is the answer to the
    last part, or the only one. No code is run, and nothing is saved.

    >>> from zeclib.questions import Variant, mark, question
    >>> marks = mark(Variant(question("sweep-steps")), {"unseen": "40", "matches": "6"})
    >>> [each.status for each in marks.values()], marks["unseen"].misconception
    (['wrong', 'right', 'blank'], 'Forgetting that the pack shrinks')
    """
    if isinstance(answers, str):
        answers = {variant.question.part().name: answers}
    marks: dict[str, Mark] = {}
    for part in variant.question.parts:
        answer = answers.get(part.name, "")
        marks[part.name] = part.mark(variant, answer, marks) if answer.strip() else Mark("blank")
    return marks
