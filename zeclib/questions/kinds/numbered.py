"""A diagram with a number in each cell, marked cell by cell with follow-through."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, cached_property, partial
from typing import Any, ClassVar, NamedTuple

import htpy as h
import sympy
from htpy import Node

from zeclib.answers import Verdict, judge
from zeclib.answers.verdict import approximately, is_within
from zeclib.controls import drafted
from zeclib.engine.errors import Refusal
from zeclib.questions.fields import Fields
from zeclib.questions.following import following, is_repeated
from zeclib.questions.kinds.diagram import Diagram, checked, unseen
from zeclib.questions.marking import MEND_THAT_FIRST, Mark, Status
from zeclib.questions.part import Wrong
from zeclib.questions.rounding import FEWEST_FIGURES, MORE_FIGURES, WHOLE, figures_needed
from zeclib.questions.ties import Fits, Tie, followed, spread
from zeclib.questions.variants import Evaluate, Numbers, Variant
from zeclib.text.numbers import decimal, is_short, with_minus
from zeclib.text.typeset import markdown
from zeclib.text.wording import listed, literally

UNKNOWN = "?"
ONE = ":one"  # the address of certainty. No cell's own holds a colon

_QUOTIENT = re.compile(r"(\w+|\([^()]*\)) */ *(\w+|\([^()]*\))")
_MOST_SAID = 3
_FILLED = Fraction(4, 5)  # of the boxes
_EXACTLY, _CHANCES = "Put an exact value in each box.", "Fractions or decimals."
_NEGATIVE = "No cell can be negative."


class Error(NamedTuple):
    values: Numbers  # that it gives, by address
    name: str
    reply: str
    least: int = 1  # of its wrong cells, that must be there before it is named


@dataclass(frozen=True, kw_only=True)
class Numbered(Diagram):
    of_chances: ClassVar[bool] = True  # or else it may hold counts

    written: Mapping[str, str] = field(hash=False)  # the author's expression, by address
    given: tuple[str, ...] = ()
    shown: Mapping[str, str] = field(default_factory=dict, hash=False)  # in place of a number
    called_by: Mapping[str, str] = field(default_factory=dict, hash=False)  # a name's address
    decimals: bool = False
    tolerance: str = ""

    # What each kind supplies

    @classmethod
    def read_shape(cls, fields: Fields) -> dict[str, Any]:
        raise NotImplementedError

    def shape(self) -> dict[str, Any]:
        """The fields that `read_shape` reads, with UNKNOWN in place of each value."""
        raise NotImplementedError

    @property
    def addresses(self) -> Sequence[str]:
        """The address of every cell, in the order in which it is drawn."""
        return tuple(self.written)

    @property
    def ties(self) -> Sequence[Tie]:
        """A whole that is not written is worked out from its parts, in this order."""
        raise NotImplementedError

    def slips(self, right: Numbers, typed: Numbers) -> Iterator[Error]:
        """Errors that any diagram of this kind may get."""
        return iter(())

    # Reading

    @classmethod
    def read(cls, fields: Fields, predict: bool) -> dict[str, Any]:
        found, addresses = cls._read_cells(fields, all_given=False)
        if predict:
            raise fields.mistake("a prediction cannot be a diagram, but may show one as a picture.")
        if not (asked := [at for at in addresses if at not in (*found["given"], *found["shown"])]):
            raise fields.mistake("every cell is given, so there is nothing to fill in.")
        checked(fields, "names", (names := fields.named_texts("names")).values(), addresses)
        wrong = []
        for each in fields.tables("wrong"):
            if not (cells := each.named_texts("cells")):
                raise each.mistake("`cells` must give the wrong value of at least one cell.")
            checked(each, "cells", cells, asked)
            wrong.append(Wrong("", each.misconception(), each.text("reply"), (), (*cells.items(),)))
        marking = {
            "exact": fields.get("exact", bool, False),
            "tolerance": fields.text("tolerance", ""),
        }
        return found | marking | {"called_by": names, "wrong": tuple(wrong)}

    @classmethod
    def read_picture(cls, fields: Fields) -> dict[str, Any]:
        return cls._read_cells(fields, all_given=True)[0]

    @classmethod
    def _read_cells(cls, fields: Fields, all_given: bool) -> tuple[dict[str, Any], Sequence[str]]:
        shape = cls.read_shape(fields)
        addresses = cls(name="", **shape).addresses
        if len(set(addresses)) < len(addresses):
            raise fields.mistake("two of its cells have the same address. Change a heading.")
        given, empty, shown = (
            fields.texts("given"),
            fields.texts("empty"),
            fields.named_texts("shown"),
        )
        for name, used in {"given": given, "empty": empty, "shown": shown}.items():
            checked(fields, name, used, addresses)
        if "given" in fields.table and empty:
            raise fields.mistake("list either the `given` cells or the `empty` ones, not both.")
        if empty or (all_given and "given" not in fields.table):
            given = tuple(at for at in addresses if at not in empty)
        looks = {"given": given, "shown": shown, "decimals": fields.get("decimals", bool, False)}
        return shape | looks, addresses

    @cached_property
    def cells(self) -> Sequence[str]:
        return [at for at in self.addresses if at not in self.given and at not in self.shown]

    @property
    def names(self) -> Sequence[str]:
        return tuple(self.called_by)

    def numbers(self, value: Evaluate) -> Numbers:
        values = self.solved(value) if self.called_by else {}
        return {name: values[at] for name, at in self.called_by.items()}

    def solved(self, value: Evaluate) -> Numbers:
        """The value at every address."""
        values = {ONE: sympy.S.One} | {at: value(text) for at, text in self.written.items()}
        for tie in self.ties:
            if tie.whole not in values:
                values[tie.whole] = tie.worked(tie.whole, values)
        return values

    def expressions(self) -> list[str]:
        known = (text for wrong in self.wrong for _, text in wrong.cells)
        return list(dict.fromkeys([*self.written.values(), *known]))

    def texts(self) -> list[str]:
        return [*super().texts(), *self.given, *self.shown.values()]

    def rightness(self) -> list[object]:
        cells = [[*self.written.items()], self.cells, self.shown, self.called_by, self.tolerance]
        return super().rightness() + cells

    def mistakes(self, variant: Variant) -> Iterator[str]:
        right = self.solved(variant.value)
        for at in self.addresses:
            if not right[at].is_comparable or not self._is_possible(right[at]):
                yield f"the cell “{at}” cannot be {right[at]}."
                return
        yield from filter(None, (variant.fill(tie.complaint(right)) for tie in self.ties))
        if not self.of_chances and (at := self._broken_count(right)):
            yield f"the cell “{at}” is {right[at]}. Counts are whole, and chances add to 1."
        for number, wrong in enumerate(self.wrong, 1):
            if problem := self._amiss_in(variant, wrong, right):
                yield f"wrong answer {number} {problem}"
        yield from self.precision(variant).mistakes()

    def _amiss_in(self, variant: Variant, wrong: Wrong, right: Numbers) -> str:
        typed = {**right, **{at: variant.value(text) for at, text in wrong.cells}}
        if all(self._is_near(variant, typed[at], right[at]) for at, _ in wrong.cells):
            return "is the same as the right one."
        found = self._error(variant, right, typed, lambda at, value: typed[at] == value)
        is_its_own = found and (found.name, found.reply) == (
            wrong.misconception,
            variant.fill(wrong.reply),
        )
        return "" if is_its_own else "gets another's reply."

    def _is_near(self, variant: Variant, value: sympy.Expr | None, right: sympy.Expr) -> bool:
        if not self.tolerance:
            return bool(value == right)
        return is_within(value, right, self.leeway(variant))

    def _is_possible(self, value: sympy.Expr) -> bool:
        return bool(value >= 0 and (value <= 1 or not self.of_chances))

    def _broken_count(self, right: Numbers) -> str:
        if max(right[tie.whole] for tie in self.ties) == 1:
            return ""
        return next((at for at in self.addresses if not right[at].is_Integer), "")

    # Answering

    def control(self, variant: Variant, address: str, name: str, text: str) -> Node:
        plain = {"autocomplete": "off", "spellcheck": "false", "autocapitalize": "off"}
        enter = {"data-enter": "check", "data-value": self.name}
        return h.input(plain | enter, type="text", name=name, value=drafted.get()(name, text))

    def advice(self, variant: Variant) -> str:
        right = self.solved(variant.value)
        if all(right[at].is_Integer for at in self.addresses):
            return "Put a number in each box."
        if self.exact:
            return _EXACTLY
        return f"{_CHANCES} {self.precision(variant).advice}".strip()

    def blank_advice(self, variant: Variant) -> str:
        forms = _CHANCES if self.of_chances else WHOLE
        return _EXACTLY if self.exact else f"{forms} {self.blank_precision(variant).advice}".strip()

    def outline(self, variant: Variant, is_picture: bool) -> dict[str, Any]:
        on_show = (at for at in self.addresses if at not in self.cells)
        shown = {at: variant.fill(self._text(variant, at)) for at in on_show}
        return self.shape() | {"shown": shown, "empty": list(self.cells)}

    def as_given(self, variant: Variant, answer: str) -> Node:
        said = [
            [
                "; " * bool(n),
                markdown(self.spoken(variant, at), True),
                ": ",
                text.strip() or "empty",
            ]
            for n, (at, text) in enumerate(self.entries(answer).items())
        ]
        return said if any(self.entries(answer).values()) else answer

    def unfinished(self, variant: Variant, answer: str) -> str:
        return self.incomplete(variant, answer) or self._more_figures(
            variant, self._readings(variant, answer)
        )

    def incomplete(self, variant: Variant, answer: str) -> str:
        verdicts = self._readings(variant, answer)
        empty = sum(verdict.status == "blank" for verdict in verdicts.values())
        return self._unread(variant, verdicts) or _still_empty(empty)

    def _readings(self, variant: Variant, answer: str) -> dict[str, Verdict]:
        return {at: self._judged(variant, text, 0) for at, text in self.entries(answer).items()}

    def _more_figures(self, variant: Variant, verdicts: Mapping[str, Verdict]) -> str:
        """The request for more figures, if a cell that needs them has a short decimal in it."""
        if not self.needs_more_figures(variant):
            return ""
        right, leeway = self.solved(variant.value), self.leeway(variant)
        needed = {
            at: figures_needed(right[at], self._rivals(variant, at), leeway) for at in verdicts
        }
        are_short = (FEWEST_FIGURES <= each.figures < needed[at] for at, each in verdicts.items())
        return self.precision(variant).request * any(are_short)

    # Rounding

    def roundable(self, variant: Variant) -> list[tuple[sympy.Expr, list[sympy.Expr]]]:
        right = self.solved(variant.value)
        cells = (at for at in self.cells if self.tolerance or self._may_round(right[at]))
        return [(right[at], self._rivals(variant, at)) for at in cells]

    def leeway(self, variant: Variant) -> sympy.Expr:
        return variant.value(self.tolerance or "0")

    def _rivals(self, variant: Variant, address: str) -> list[sympy.Expr]:
        """The wrong values that a rounding in that cell must not be mistaken for."""
        right = self.solved(variant.value)[address]
        known = (text for wrong in self.wrong for at, text in wrong.cells if at == address)
        return [
            each for each in map(variant.value, known) if not self._is_near(variant, each, right)
        ]

    def _could_be_wrong(self, variant: Variant, address: str, fits: Fits) -> bool:
        return any(fits(address, each) for each in self._rivals(variant, address))

    # Marking

    def attempt(self, variant: Variant, given: object, earlier: Mapping[str, Mark]) -> Mark:
        mark = super().attempt(variant, given, earlier)
        if MORE_FIGURES in mark.reply:
            return Mark("unreadable", self._too_short(variant, mark.cells))
        if "unreadable" not in mark.cells.values():
            return mark
        return Mark("unreadable", self._unread(variant, self._verdicts(variant, self.kept(given))))

    def mark(self, variant: Variant, answer: str, earlier: Mapping[str, Mark]) -> Mark:
        texts, verdicts = self.entries(answer), self._verdicts(variant, answer)
        if all(verdict.value is None for verdict in verdicts.values()):
            reply = self._unread(variant, verdicts) or "Put a number in each box."
            return Mark("unreadable", reply, share=Fraction(0))

        @cache
        def fits(at: str, value: sympy.Expr) -> bool:
            with suppress(Refusal):  # slips may multiply to a number that is too long
                status = self._judged(variant, texts[at], value).status
                return status == "right" or (status == "rounded" and self._may_round(value))
            return False

        right = self.solved(variant.value)
        typed = {at: each.value for at, each in verdicts.items() if each.value is not None}
        cells = {at: self._status(variant, at, verdicts[at], right[at], fits) for at in verdicts}
        worked = _without_filler(typed)

        def follows(at: str, value: sympy.Expr) -> bool:
            is_open = cells[at] == "wrong" and at in worked
            return is_open and self._is_possible(value) and fits(at, value)

        def sound(values: Numbers) -> dict[str, sympy.Expr]:
            """The cells that are given or right, in full or as they were typed."""
            return {
                at: values.get(at, right[at]) for at in right if cells.get(at) in (None, "right")
            }

        rounded, carried = self._from_earlier(variant, earlier, follows, fits)
        for at in *rounded, *spread(self.ties, sound(typed) | rounded, typed, follows):
            if not (self.exact or self._could_be_wrong(variant, at, fits)):
                cells[at] = "right"
        slips = {at: typed[at] for at in cells if cells[at] in ("wrong", "rounded")}
        carried = {at: value for at, value in carried.items() if at in slips}
        fresh = {at for at in slips if cells[at] == "wrong" and at not in carried}
        error = self._error(
            variant, right, sound(right) | slips, lambda at, v: at in fresh and fits(at, v)
        )
        blamed = {at: slips[at] for at in error.values} if error else {}
        in_full, as_typed = (
            followed(self.ties, sound(values) | carried | blamed, slips, follows)
            for values in (right, typed)
        )
        carried |= as_typed if len(as_typed) > len(in_full) else in_full
        cells |= dict.fromkeys(carried, "carried")
        theirs = sound(right) | slips | carried
        count = Counter(cells.values())
        good = count["right"] + count["carried"]
        status: Status = "wrong"
        if good + count["rounded"] == len(cells):
            status = "rounded" if count["rounded"] else "carried" if carried else "right"
        unexplained = {c: verdicts[c] for c in cells if cells[c] == "wrong" and c not in blamed}
        said = [
            error.reply if error else "",
            self._amiss(variant, unexplained, theirs),
            self._unread(variant, verdicts),
            self._summary(variant, cells),
        ]
        replies = {"right": variant.fill(self.reply), "carried": MEND_THAT_FIRST}
        return Mark(
            status,
            replies.get(status, " ".join(filter(None, said))),
            error.name if error else "",
            share=Fraction(good, len(cells)),
            cells=cells,
            slips={n: theirs[at] for n, at in self.called_by.items() if at in slips},
            roundings={
                name: typed[at]
                for name, at in self.called_by.items()
                if at in typed and typed[at] != theirs[at]
            },
        )

    def _verdicts(self, variant: Variant, answer: str) -> dict[str, Verdict]:
        right = self.solved(variant.value)
        return {
            at: _of_a_number(self._judged(variant, text, right[at]))
            for at, text in self.entries(answer).items()
        }

    def _judged(self, variant: Variant, text: str, expected: object) -> Verdict:
        return judge(text, expected, units=variant.units(self, text))

    def _may_round(self, value: sympy.Expr) -> bool:
        return not (self.exact or value.is_Integer)

    def _status(
        self, variant: Variant, at: str, verdict: Verdict, right: sympy.Expr, fits: Fits
    ) -> Status:
        is_rounded = verdict.status == "rounded" and self._may_round(right)
        is_near = bool(self.tolerance) and self._is_near(variant, verdict.value, right)
        if verdict.status == "rounded" and right.is_Integer and not is_near:
            return "wrong"  # a count of 160 for 159 is a slip, and others may follow from it
        if verdict.status == "right" or not (is_rounded or is_near):
            return verdict.status
        is_unclear = self._could_be_wrong(variant, at, fits) and self.needs_more_figures(variant)
        return "rounded" if is_unclear else "right"

    def _from_earlier(
        self, variant: Variant, earlier: Mapping[str, Mark], follows: Fits, fits: Fits
    ) -> tuple[dict[str, sympy.Expr], dict[str, sympy.Expr]]:
        """The cells that follow from earlier steps' roundings, and those from their slips."""
        right = self.solved(variant.value)
        found: dict[str, dict[str, sympy.Expr]] = {"right": {}, "carried": {}}
        for status, values in following(variant, earlier, self.solved):
            found[status] |= {
                at: values[at]
                for at in self.cells
                if follows(at, values[at])
                and not is_repeated(variant, earlier, right[at], partial(fits, at))
            }
        return found["right"], found["carried"]

    def _error(self, variant: Variant, right: Numbers, typed: Numbers, fits: Fits) -> Error | None:
        """The first known error that the answer shows, with every cell that fits any such error.

        An author may list only some of the cells that a misconception spoils.
        """
        errors = []
        for wrong in self.wrong:
            values = {at: variant.value(text) for at, text in wrong.cells}
            least = sum(value != right[at] for at, value in values.items())
            errors.append(Error(values, wrong.misconception, wrong.reply, max(least, 1)))
        first, spoilt = None, dict[str, sympy.Expr]()
        for error in *errors, *self.slips(right, typed):
            found = {at: v for at, v in error.values.items() if v != right[at] and fits(at, v)}
            first = first or (error if len(found) >= error.least else None)
            spoilt |= found
        return first and Error(spoilt, first.name, variant.fill(first.reply))

    def _amiss(self, variant: Variant, wrong: Mapping[str, Verdict], theirs: Numbers) -> str:
        """What the learner could have seen for themselves."""
        bounds = "A probability lies between 0 and 1." if self.of_chances else _NEGATIVE
        said = [bounds for at in wrong if not self._is_possible(theirs[at])]
        said += [literally(verdict.reason) for verdict in wrong.values()]
        said += [variant.fill(t.complaint(theirs)) for t in self.ties if {*t.cells} & {*wrong}]
        return " ".join([*dict.fromkeys(filter(None, said))][:_MOST_SAID])

    def _summary(self, variant: Variant, cells: Mapping[str, Status]) -> str:
        def those(status: Status) -> list[str]:
            return [f"“{self.spoken(variant, at)}”" for at in cells if cells[at] == status]

        wrong, carried = those("wrong"), len(those("carried"))
        where = listed(wrong) if 0 < len(wrong) <= _MOST_SAID else f"the {len(wrong)} marked ✗"
        follow = "The box marked ↳ follows" if carried == 1 else "The boxes marked ↳ follow"
        said = [
            f"Look again at {where}." * bool(wrong),
            f"{follow} from a slip, by a good method." * bool(carried),
            self._too_short(variant, cells)
            or "Give the exact value where you see ≈." * bool(those("rounded")),
            _still_empty(len(those("blank"))),
        ]
        return " ".join(filter(None, said))

    def _too_short(self, variant: Variant, cells: Mapping[str, Status]) -> str:
        right = self.solved(variant.value)
        for at, status in cells.items():
            if status == "rounded" and self._may_round(right[at]):
                return f"Look at “{self.spoken(variant, at)}”. {MORE_FIGURES}"
        return ""

    def _unread(self, variant: Variant, verdicts: Mapping[str, Verdict]) -> str:
        for at, verdict in verdicts.items():
            if verdict.status == "unreadable":
                return f"“{self.spoken(variant, at)}” cannot be read. {literally(verdict.reason)}"
        return ""

    # Printing

    def printed(self, variant: Variant, address: str, filled: bool) -> Node:
        name, asked = self.named(variant, address), address in self.cells
        if asked and not filled:
            return h.span(".zl-cell.zl-gap")[name, unseen["empty"]]
        text = variant.html(self._text(variant, address), inline=True)
        return h.span(".zl-cell" + ".zl-gap" * asked)[name, text]

    def _text(self, variant: Variant, address: str) -> str:
        return self.shown.get(address) or self._number(variant, address)

    def _number(self, variant: Variant, address: str) -> str:
        """A cell's number in Markdown.

        4/10 is left as it is, since that shows where it came from.
        """
        if not self.decimals and (quotient := _QUOTIENT.fullmatch(self.written.get(address, ""))):
            top, bottom = map(variant.value, quotient.groups())
            if top.is_Integer and bottom.is_Integer and self.of_chances and bottom > 1:
                return rf"$\frac{{{top}}}{{{bottom}}}$"
        return self._as_written(self.solved(variant.value)[address])

    def _as_written(self, value: sympy.Expr) -> str:
        if value.is_Integer:
            return with_minus(str(value))
        exact = Fraction(value) if value.is_Rational else None
        if self.decimals and exact and 10**6 % exact.denominator == 0:
            return decimal(exact, 12)
        if exact and is_short(exact) and (self.exact or not self.decimals):
            return f"${sympy.latex(value)}$"
        return f"≈ {decimal(exact or float(value), 3)}"

    def key(self, variant: Variant) -> str:
        return "; ".join(
            f"{self.spoken(variant, c)}: {self._number(variant, c)}" for c in self.cells
        )

    def typed_key(self, variant: Variant) -> str:
        right = self.solved(variant.value)
        return self.kept({at: str(right[at]).replace("**", "^") for at in self.cells})

    def errors(self, variant: Variant) -> list[tuple[str, str]]:
        def said(at: str, text: str) -> str:
            wrong = replace(self, written={**self.written, at: text})
            return f"{wrong._number(variant, at)} for “{self.spoken(variant, at)}”"

        return [(said(*wrong.cells[0]), wrong.misconception) for wrong in self.wrong]


def _of_a_number(verdict: Verdict) -> Verdict:
    """A value that is too large for sympy to work out must not be added up or compared."""
    if verdict.status != "wrong" or verdict.value is None or verdict.value.is_Rational:
        return verdict
    return replace(verdict, value=sympy.Rational(approximately(verdict.value)))


def _without_filler(typed: Numbers) -> Numbers:
    """One number that fills all the boxes, or nearly all, was not worked out in any of them."""
    ((filler, boxes),) = Counter(typed.values()).most_common(1)
    is_filler = boxes > 1 and boxes >= _FILLED * len(typed)
    return {at: value for at, value in typed.items() if not (is_filler and value == filler)}


def _still_empty(boxes: int) -> str:
    return f"{boxes} {'box is' if boxes == 1 else 'boxes are'} still empty." * bool(boxes)
