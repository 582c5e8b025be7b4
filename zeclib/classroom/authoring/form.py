"""What the question form holds, as it was typed, and the question's table that it stands for."""

import re
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from zeclib.classroom.authoring.varying import Row, every_value, in_step, values_in
from zeclib.engine.errors import Refusal
from zeclib.questions.fields import Fields
from zeclib.questions.model import Question
from zeclib.questions.reader import FORMAT, MOST_MARKS, NAME, parse_lesson
from zeclib.questions.variants import Variant
from zeclib.questions.writer import Table, as_toml

KINDS = {
    "probability": "A probability",
    "number": "A number",
    "choice": "A choice",
    "explanation": "An explanation",
}
# The boxes of each list that can be lengthened.
COLUMNS = {
    "numbers": ("name", "values", "together"),
    "worked": ("name", "expression"),
    "hints": ("text",),
    "wrong": ("answer", "misconception", "reply"),
    "options": ("text", "misconception", "reply"),
}
MOST_ROWS = 26  # as many as there are letters for options
DRAFT = "draft"  # the slug of a question that has none yet, and the name of its file

_WRAPPED = re.compile(r"(?<=[\w,.?>)])\n(?=[A-Za-z<(])")
# A file takes an x for times only before a digit, as it may be a letter of a formula.
_TIMES = re.compile(r"(?:(?<=[\d)%!])|(?<=[\w)%!] ))[xX](?= ?\(| [A-Za-z])")
_SHOWN = re.compile(r"<<\s*([A-Za-z_]{3,}|[A-Za-z])\s*>>")  # "ab" may be a times b


@dataclass
class Form:
    """Each text is that of the box with its name. A tick reads "on" or is empty."""

    kind: str = "probability"
    title: str = ""
    ask: str = ""
    answer: str = ""
    right: str = ""  # the place of the right option
    solution: str = ""
    exact: str = ""
    tolerance: str = ""
    reason: str = ""
    reply: str = ""
    marks: str = "1"
    level: str = "core"
    skill: str = ""
    cards: str = ""
    for_tests: str = ""
    file: str = ""  # the name of the one that it is saved in
    rows: dict[str, list[Row]] = field(default_factory=lambda: {name: [] for name in COLUMNS})
    skip: list[Row] = field(default_factory=list)  # the sets of numbers that are left out

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any]) -> Self:
        """The form that `plain` gave, less any field that this release does not know."""
        return cls(**{name: deepcopy(plain[name]) for name in plain.keys() & vars(cls()).keys()})

    def plain(self) -> dict[str, Any]:
        """All that it holds, as data that can be stored."""
        return asdict(self)

    def type_in(self, texts: Mapping[str, str]) -> None:
        """Take the text of some boxes. One in a list has a name such as `hints-0-text`."""
        for name, text in texts.items():
            if isinstance(vars(self).get(name), str):
                setattr(self, name, text)
        for rows, listed in self.rows.items():
            for at, row in enumerate(listed):
                row |= {box: texts.get(f"{rows}-{at}-{box}", row[box]) for box in row}
        while self.kind == "choice" and len(self.rows["options"]) < 2:
            self.add_row("options")

    def add_row(self, rows: str, **texts: object) -> None:
        """Lengthen one of the lists."""
        if len(self.rows[rows]) >= MOST_ROWS:
            raise Refusal(f"There is room for {MOST_ROWS} of those.")
        self.rows[rows].append({box: str(texts.get(box, "")).strip() for box in COLUMNS[rows]})

    def remove_row(self, rows: str, at: int) -> None:
        """Shorten one of the lists. The right option stays the right one."""
        del self.rows[rows][at : at + 1]
        if rows == "options" and self.right and (right := int(self.right)) >= at:
            self.right = "" if right == at else str(right - 1)

    # From a question

    @classmethod
    def of(cls, question: Question) -> Self:
        """The form filled in from a question, as far as it has boxes for it."""
        part, written = question.part(), question.written
        form = cls(
            kind=part.kind,
            title=question.title,
            ask=question.ask,
            answer=part.answer,
            exact="on" * part.exact,
            tolerance=str(written.get("tolerance", "")),
            reason="on" * part.reason,
            reply=part.reply,
            marks=str(part.marks),
            level=question.level,
            skill=question.skill,
            cards="on" * question.cards,
            for_tests="on" * question.for_tests,
        )
        fields = Fields(dict(written))
        form.skip = [{name: row.text(name) for name in row.table} for row in fields.tables("skip")]
        listed, vary = fields.tables("variants"), Fields(written.get("vary", {}))
        for name in listed[0].table if listed else ():
            values = ", ".join(row.text(name) for row in listed)
            form.add_row("numbers", name=name, values=values, together="on")
        for name in vary.table:
            values = ", ".join(vary.texts(name)).replace("..", " to ")
            form.add_row("numbers", name=name, values=values)
        for name, expression in question.let.items():
            form.add_row("worked", name=name, expression=expression)
        for hint in part.hints:
            form.add_row("hints", text=hint)
        for wrong in part.wrong:
            form.add_row("wrong", **vars(wrong))
        for at, option in enumerate(fields.items("option")):
            form.add_row("options", **option)
            form.right = str(at) if option.get("right") else form.right
        form.solution = "" if question.solution == form._bare_solution() else question.solution
        return form

    def unwrap(self) -> None:
        """Join the lines of each paragraph, which a question file breaks to fit an editor."""
        texts = {name: getattr(self, name) for name in ("ask", "solution", "reply")}
        for rows, listed in self.rows.items():
            texts |= {
                f"{rows}-{at}-{box}": row[box] for at, row in enumerate(listed) for box in row
            }
        prose = {name: text for name, text in texts.items() if "```" not in text}
        self.type_in({name: _WRAPPED.sub(" ", text) for name, text in prose.items()})

    # To a question

    def table(self, slug: str = DRAFT) -> Table:
        """The question as its file has it. What is missing is refused, in the form's own words."""
        if not self.ask.strip():
            raise Refusal("Write the question.")
        numbers, own = self._numbers(), self._of_its_kind()
        solution = self.solution.strip() or self._bare_solution()
        if not solution:
            raise Refusal("Write a model answer.")
        marks = self.marks.strip()
        if marks not in map(str, range(1, MOST_MARKS + 1)):
            raise Refusal(f"Its marks are a whole number from 1 to {MOST_MARKS}.")
        table = {
            "slug": slug,
            "title": " ".join(self.title.split()) or "Untitled",
            "kind": self.kind,
            "level": self.level,
            "skill": self.skill,
            "marks": int(marks),
            "cards": bool(self.cards),
            "for_tests": bool(self.for_tests) or "",
            **numbers,
            "ask": self.ask.strip(),
            "hints": [row["text"] for row in self._filled("hints")],
            "solution": solution,
            **own,
        }
        return _stated(table)

    def question(self) -> Question:
        """The question as it would be read from its file."""
        text = as_toml({"format": FORMAT, "question": [self.table()]})
        lesson = parse_lesson(DRAFT, text)
        for mistake in lesson.mistakes.values():
            raise Refusal(mistake.partition("): ")[2])
        return lesson.questions[DRAFT]

    def skipped(self) -> list[Row]:
        """The sets of numbers that are left out, of those that the numbers can still make."""
        numbers = self._filled("numbers")
        choices = {row["name"]: every_value(row) for row in numbers}
        sets = in_step(numbers) or [{}]

        def occurs(skip: Row) -> bool:
            is_listed = all(value in choices.get(name, ()) for name, value in skip.items())
            return is_listed and any(
                all(skip.get(name, value) == value for name, value in each.items()) for each in sets
            )

        return list(filter(occurs, self.skip))

    def _filled(self, rows: str) -> list[Row]:
        """The rows of a list in which anything has been typed."""
        stripped = ({box: text.strip() for box, text in row.items()} for row in self.rows[rows])
        return [row for row in stripped if any(row[box] for box in row if box != "together")]

    def _numbers(self) -> Table:
        numbers, worked = self._filled("numbers"), self._filled("worked")
        for row in (*numbers, *worked):
            if not (name := row["name"]):
                raise Refusal("Give each number a name, such as n or red.")
            if not NAME.fullmatch(name):
                raise Refusal(f"A name may hold only letters from A to Z, unlike {name:.40}.")
            if not (row.get("values") or row.get("expression")):
                raise Refusal(f"Say what {name} is.")
        names = [row["name"] for row in (*numbers, *worked)]
        if twice := [name for name in names if names.count(name) > 1]:
            raise Refusal(f"Two numbers are called {twice[0]}. Give one another name.")
        for name in _SHOWN.findall(self.ask):
            if name not in (*names, "answer", "pi", "e"):
                raise Refusal(
                    f"Add a number called {name}, or take <<{name}>> out of the question."
                )
        return {
            "variants": in_step(numbers),
            "vary": {row["name"]: values_in(row) for row in numbers if not row["together"]},
            "skip": self.skipped(),
            "let": {row["name"]: self._expression(row["expression"]) for row in worked},
        }

    def _of_its_kind(self) -> Table:
        if self.kind == "explanation":
            return {}
        shared = {"reply": self.reply.strip()}
        if self.kind == "choice":
            return shared | {"reason": bool(self.reason), "option": self._options()}
        if not self.answer.strip():
            raise Refusal("Give the right answer.")
        for row in (wrong := self._filled("wrong")):
            if not row["answer"]:
                raise Refusal("One of the wrong answers has a reply, but is itself blank.")
            if not row["reply"]:
                raise Refusal(f"Write a reply to the wrong answer {row['answer']:.40}.")
        return shared | {
            "answer": self._expression(self.answer),
            "exact": bool(self.exact) or "",
            "tolerance": self.tolerance.strip(),
            "wrong": [_named(row | {"answer": self._expression(row["answer"])}) for row in wrong],
        }

    def _expression(self, typed: str) -> str:
        """Names need no << >> in a calculation, and times is *, but << >> and x are natural."""
        text = re.sub(r"<<([^<>]+)>>", r"(\1)", typed.strip().removeprefix("=").strip())
        names = {row["name"].lower() for row in self._filled("numbers") + self._filled("worked")}
        return text if "x" in names else _TIMES.sub("*", text)

    def _options(self) -> list[Table]:
        options: list[Table] = []
        for at, row in enumerate(self.rows["options"]):
            if not row["text"].strip():
                raise Refusal(f"Write option {chr(ord('A') + at)}, or remove it.")
            is_right = str(at) == self.right
            options.append(_named(row | ({"misconception": "", "right": True} if is_right else {})))
        if len(options) < 2:
            raise Refusal("A choice needs two options or more.")
        if not any("right" in option for option in options):
            raise Refusal("Mark one option as the right one.")
        return options

    def _bare_solution(self) -> str:
        """What stands in for a worked solution that was left blank."""
        if self.kind == "choice":
            right = [row for at, row in enumerate(self.rows["options"]) if str(at) == self.right]
            return "".join(f"The answer is: {row['text'].strip()}" for row in right)
        return "" if self.kind == "explanation" else "The answer is <<answer>>."


def can_hold(question: Question) -> bool:
    """Whether the form has a box for everything that this question asks and marks."""
    if question.in_steps or question.picture or question.part().kind not in KINDS:
        return False
    try:
        back = Form.of(question).question()
        # A file of format 1 reads some calculations in another way than the form's files do.
        if back.author is not question.author and _numbers(back) != _numbers(question):
            return False
    except Refusal:
        return False
    same = ("ask", "parts", "solution", "variants", "let", "predict", "retired")
    is_alike = all(getattr(back, name) == getattr(question, name) for name in same)
    return is_alike and (question.homework or question.revision)


def _numbers(question: Question) -> list[object]:
    variant = Variant(question)
    return [variant.numbers, *map(variant.value, question.part().expressions())]


def _stated(table: Mapping[str, Any]) -> Table:
    return {name: value for name, value in table.items() if value not in ("", [], {})}


def _named(row: Mapping[str, Any]) -> Table:
    """A misconception begins with a capital, or one word would be taken for a short name."""
    table = {box: text.strip() if isinstance(text, str) else text for box, text in row.items()}
    words = table["misconception"].removesuffix(".")
    return _stated(table | {"misconception": words[:1].upper() + words[1:]})
