"""An answer that is typed as mathematics: a number, a probability, odds or a formula."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import takewhile
from numbers import Rational, Real
from typing import Any

import htpy as h
import sympy
from htpy import Node

from zeclib.answers import Verdict, judge
from zeclib.answers.verdict import NO_SIGN, RETYPE, is_within
from zeclib.controls import advice, row
from zeclib.engine.errors import Refusal
from zeclib.questions.fields import Fields
from zeclib.questions.following import following, is_repeated, without_slips
from zeclib.questions.marking import MEND_THAT_FIRST, Mark, Status
from zeclib.questions.part import Part, Typeset, Wrong
from zeclib.questions.rounding import FEWEST_FIGURES, MORE_FIGURES, WHOLE
from zeclib.questions.typing_errors import Mended, mended, multiplied
from zeclib.questions.variants import Variant
from zeclib.text.numbers import both_ways, decimal, with_minus
from zeclib.text.wording import literally

_EXACTLY = "Give the exact value. You may leave the arithmetic to the box."
_A_CHANCE = "A fraction, a decimal or a percentage."
_ODDS = "Give odds, in a form such as 7 to 4."
_NOT_EXACT = "That is rounded correctly, but give the exact value here."
_FROM_A_ROUNDING = "That follows from your rounded answer above, but give the exact value here."
_REPEATED = "That is an earlier answer again, so it shows no method. Type your working instead."
_SIGN = "Getting the sign wrong", "The size is right, but not the sign."
# An answer is read by comparing it with something. The right one would show in how it was read.
_NOBODYS_ANSWER = sympy.Rational(918273645, 7)

KnownError = tuple[sympy.Expr, str, str]  # the value that it gives, its name, and the reply
Fits = Callable[[sympy.Expr], bool]  # whether the answer is that value, or a rounding of it


@dataclass(frozen=True, kw_only=True)
class Typed(Part):
    letters: Mapping[str, str] = field(default_factory=dict, hash=False)  # each one's value
    tolerance: str = ""  # how far out an answer may be, as when it is read off a table

    @classmethod
    def read(cls, fields: Fields, predict: bool) -> dict[str, Any]:
        return {
            "wrong": Wrong.all_in(fields),
            "answer": fields.text("answer"),
            "exact": fields.get("exact", bool, False),
            "symbols": fields.texts("symbols"),
            "letters": fields.named_texts("letters"),
            "tolerance": fields.text("tolerance", ""),
            "reason": fields.get("reason", bool, predict),
        }

    def mistakes(self, variant: Variant) -> Iterator[str]:
        right = variant.numbers[self.name]
        if self.mark(variant, str(right), {}).status != "right":
            yield f"its own answer, {right}, would not be marked right."
        for wrong in self.wrong:
            value = variant.value(wrong.answer)
            mark = self.mark(variant, str(value), {})
            if mark.status in ("right", "rounded"):
                yield f"the wrong answer `{wrong.answer}` is the same as the right one, {right}."
            if (mark.reply, mark.misconception) != (variant.fill(wrong.reply), wrong.misconception):
                yield f"the wrong answer `{wrong.answer}` is {value}, and gets another's reply."
        yield from self.precision(variant).mistakes()

    def rightness(self) -> list[object]:
        return super().rightness() + [self.tolerance] * bool(self.tolerance)

    def box(self, variant: Variant, name: str, answer: str, reason: str, buttons: Node) -> Node:
        wide = "zl-formula" if self.symbols else None
        typed = self.line("Your answer", name, answer, autocapitalize="off", class_=wide)
        guess = variant.question.predict
        how = advice["Your best guess is enough." if guess else self.advice(variant)]
        if self.reason:
            return row(typed), how, self.reason_box(name, reason), row(buttons)
        return row(typed, buttons), how

    def advice(self, variant: Variant) -> str:
        if self.needs_exact(variant):
            return _EXACTLY
        return f"A fraction, or a decimal. {self.precision(variant).advice}".strip()

    def blank(self, variant: Variant) -> dict[str, Any]:
        letters = {"symbols": list(self.symbols), "letters": self._letters(variant)}
        figures = FEWEST_FIGURES if self.exact or self.symbols else variant.most_figures
        return {"box": "line", "advice": self.blank_advice(variant), "figures": figures} | letters

    def blank_advice(self, variant: Variant) -> str:
        """The advice under its box, where even whether the answer is whole must not show."""
        return _EXACTLY if self.exact else f"{WHOLE} {self.blank_precision(variant).advice}".strip()

    def needs_exact(self, variant: Variant) -> bool:
        return self.exact or bool(variant.numbers[self.name].is_Integer)

    def rivals(self, variant: Variant) -> list[sympy.Expr]:
        """The wrong answers that a rounding must not be mistaken for."""
        return [variant.value(wrong.answer) for wrong in self.wrong]

    def roundable(self, variant: Variant) -> list[tuple[sympy.Expr, list[sympy.Expr]]]:
        right = variant.numbers[self.name]
        may_round = right.is_number and (self.tolerance or not self.needs_exact(variant))
        return [(right, self.rivals(variant))] if may_round else []

    def leeway(self, variant: Variant) -> sympy.Expr:
        return variant.value(self.tolerance or "0")

    def unfinished(self, variant: Variant, answer: str) -> str:
        if not self.needs_more_figures(variant):
            return ""
        precision, verdict = self.precision(variant), self.judged(variant, answer, sympy.S.One)
        return precision.request * (0 < verdict.figures < precision.needed)

    def reading(self, variant: Variant, answer: str) -> Mark:
        if (verdict := self.judged(variant, answer, _NOBODYS_ANSWER)).value is None:
            return Mark(verdict.status, literally(verdict.reason))
        return Mark("kept", read_as=verdict.read_as)

    def kept(self, given: object) -> str:
        if isinstance(given, Real) and getattr(given, "itemsize", 8) < 8 and given % 1:
            return f"{float(given):.6g}"  # numpy's float32, whose further digits are noise
        if isinstance(given, Real) and not isinstance(given, Rational):
            return repr(float(given))
        return super().kept(given)

    def judged(self, variant: Variant, answer: str, expected: sympy.Expr) -> Verdict:
        known, units = self._known(variant), variant.units(self, answer)
        return judge(answer, expected, symbols=self.symbols, values=known, units=units)

    def slips(self, right: sympy.Expr) -> list[KnownError]:
        """Wrong answers that any question of this kind may get."""
        return []

    def mended(self, answer: str) -> Iterator[Mended]:
        return mended(answer)

    def attempt(self, variant: Variant, given: object, earlier: Mapping[str, Mark]) -> Mark:
        mark = super().attempt(variant, given, earlier)
        return replace(mark, status="unreadable") if mark.reply == MORE_FIGURES else mark

    def mark(self, variant: Variant, answer: str, earlier: Mapping[str, Mark]) -> Mark:
        right = variant.numbers[self.name]
        verdict = self.judged(variant, answer, right)
        if verdict.or_as:
            reply = f"It could also mean ${verdict.or_as}$. {RETYPE}"
            return Mark("unreadable", reply, read_as=verdict.read_as)
        if verdict.value is None:
            return Mark(verdict.status, literally(verdict.reason))
        value: sympy.Expr = verdict.value

        def fits(expected: sympy.Expr) -> bool:
            return self._status(variant, answer, expected) in ("right", "rounded")

        def marked(status: Status, reply: str, misconception: str = "") -> Mark:
            return Mark(status, reply.strip(), misconception, verdict.read_as, value)

        def accepted(status: Status, reply: str, in_full: sympy.Expr) -> Mark:
            return replace(
                marked(status, reply),
                slips={self.name: in_full} if status == "carried" else {},
                roundings={self.name: value} if value.is_number and value != in_full else {},
            )

        def could_be_wrong() -> bool:
            rivals = (each for each in self.rivals(variant) if each != right)
            return any(fits(each) for each in rivals if not self._is_within(variant, each))

        if verdict.status == "right":
            return marked("right", variant.fill(self.reply))
        results = [*following(variant, earlier, lambda worked: worked(self.answer))]
        if verdict.status == "rounded" and self.needs_exact(variant):
            if ("carried", value) not in results:  # 160 may follow from a slip, and not round 159
                return marked("rounded", _NOT_EXACT)
        elif verdict.status == "rounded" or self._is_within(variant, value):
            if self.needs_more_figures(variant) and could_be_wrong():
                return marked("rounded", MORE_FIGURES)
            return accepted("right", self._nearly_right(variant), right)
        status, in_full = next(((s, each) for s, each in results if fits(each)), (None, right))
        if status and not self._shows_method(variant, answer, earlier):
            named, reply = self._known_error(variant, value, fits) or ("", _REPEATED)
            return marked("wrong", reply, named)
        if status == "carried":
            return accepted("carried", MEND_THAT_FIRST, in_full)
        if status and not could_be_wrong():
            if self.exact:
                return marked("rounded", _FROM_A_ROUNDING)
            return accepted("right", self._nearly_right(variant), right)
        if status and value != in_full:
            return marked("rounded", MORE_FIGURES)
        known = self._known_error(variant, value, fits)
        named, reply = known or self._slip(variant, answer, verdict)
        return marked("wrong", reply, named)

    def _nearly_right(self, variant: Variant) -> str:
        exact = f"The exact value is {self.key(variant)}. " * (not self.is_unwieldy(variant))
        return exact + variant.fill(self.reply)

    def _status(self, variant: Variant, text: str, expected: sympy.Expr) -> str:
        with suppress(Refusal):  # slips may lead to a number that is too long
            return self.judged(variant, text, expected).status
        return "wrong"

    def _is_right(self, variant: Variant, text: str) -> bool:
        return self._status(variant, text, variant.numbers[self.name]) == "right"

    def _shows_method(self, variant: Variant, answer: str, earlier: Mapping[str, Mark]) -> bool:
        """A new value does. An earlier one does only with working that would have been right."""

        def is_given(value: sympy.Expr) -> bool:
            status = self._status(variant, answer, value)
            return status == "right" or (status == "rounded" and not value.is_Integer)

        return not is_repeated(variant, earlier, variant.numbers[self.name], is_given) or any(
            self._is_right(variant, text) for text in without_slips(variant, earlier, answer)
        )

    def _known_error(
        self, variant: Variant, value: sympy.Expr, fits: Fits
    ) -> tuple[str, str] | None:
        """The author's name and reply. A rounding that fits two misconceptions shows neither."""
        found = [wrong for wrong in self.wrong if variant.value(wrong.answer) == value][:1]
        found = found or [wrong for wrong in self.wrong if fits(variant.value(wrong.answer))]
        if len({wrong.misconception for wrong in found}) > 1:
            return "", ""
        return (found[0].misconception, variant.fill(found[0].reply)) if found else None

    def _slip(self, variant: Variant, answer: str, verdict: Verdict) -> tuple[str, str]:
        """The name and reply of a slip that any question may get, or else a helpful word."""
        for text, named, reply in self.mended(answer):
            if self._is_right(variant, text):
                return named, reply
        # 50% and 100% are common guesses, and so are not taken for roundings.
        is_guess = verdict.value in (1, sympy.S.Half)
        for value, named, reply in () if verdict.reason else self.slips(variant.numbers[self.name]):
            found = self._status(variant, answer, value)
            if found == "right" or (found == "rounded" and not is_guess):
                return named, reply
        named = "Leaving out the % sign" * (verdict.reason == NO_SIGN)
        return named, f"{self.out_of_range(verdict.value)} {literally(verdict.reason)}"

    def out_of_range(self, value: sympy.Expr) -> str:
        return ""

    def _known(self, variant: Variant) -> dict[str, sympy.Expr]:
        """The letters that stand for values: its own, and the earlier steps named by one."""
        return {
            name: variant.value(self.letters[name])
            if name in self.letters
            else variant.numbers[name]
            for name in self._letters(variant)
        }

    def _letters(self, variant: Variant) -> list[str]:
        earlier = takewhile(lambda part: part.name != self.name, variant.question.parts)
        steps = [part.name for part in earlier if len(part.name) == 1 and part.name in part.names]
        return list(dict.fromkeys([*steps, *self.letters]))

    def _is_within(self, variant: Variant, value: sympy.Expr) -> bool:
        right = variant.numbers[self.name]
        return bool(self.tolerance) and is_within(value, right, self.leeway(variant))

    def room(self, variant: Variant, typeset: Typeset) -> Node:
        label = h.span(f".answer.{self.kind}")[self.label()]
        return h.div(f".room.{variant.question.level}")[label]

    def label(self) -> str:
        return "Exact answer" if self.exact else "Answer"

    def printed_key(self, variant: Variant) -> str:
        return self.written(variant.numbers[self.name], self.exact)

    def typed_key(self, variant: Variant) -> str:
        return str(variant.numbers[self.name]).replace("**", "^")

    def errors(self, variant: Variant) -> list[tuple[str, str]]:
        return [(self.written(variant.value(w.answer)), w.misconception) for w in self.wrong]

    def written(self, value: sympy.Expr, in_full: bool = False) -> str:
        """A value as a learner may have written it: exactly, if that is short, and as a decimal."""
        if value.is_Rational:
            return with_minus(both_ways(Fraction(value), in_full=in_full))
        rounded = f" ≈ {decimal(float(value))}" if value.is_comparable else ""
        return f"${sympy.latex(value)}${with_minus(rounded)}"


class Number(Typed):
    kind = "number"

    def mistakes(self, variant: Variant) -> Iterator[str]:
        if variant.numbers[self.name].free_symbols:
            yield f"the answer holds symbols, so its kind must be formula, not {self.kind}."
        yield from super().mistakes(variant)

    def slips(self, right: sympy.Expr) -> list[KnownError]:
        return [(-right, *_SIGN)]


class Probability(Number):
    kind = "probability"

    def mistakes(self, variant: Variant) -> Iterator[str]:
        if self.out_of_range(right := variant.numbers[self.name]):
            yield f"{right} is not a probability. Should its kind be number?"
        yield from super().mistakes(variant)

    def advice(self, variant: Variant) -> str:
        if self.exact:
            return super().advice(variant)
        return f"{_A_CHANCE} {self.precision(variant).advice}".strip()

    def blank_advice(self, variant: Variant) -> str:
        rounding = self.blank_precision(variant).advice
        return _EXACTLY if self.exact else f"{_A_CHANCE} {rounding}".strip()

    def rivals(self, variant: Variant) -> list[sympy.Expr]:
        return [*super().rivals(variant), 1 - variant.numbers[self.name]]

    def mended(self, answer: str) -> Iterator[Mended]:
        yield from super().mended(answer)
        yield from multiplied(answer)

    def slips(self, right: sympy.Expr) -> list[KnownError]:
        reply = "That compares one side with the other. A probability compares it with the total."
        # Odds of 1/12 for 1/13 may as well be a miscount, and those of 1/2 or 1 a guess.
        telling = right.is_Rational and min(right.p, right.q - right.p) > 1
        odds = [right / (1 - right), (1 - right) / right] if telling else []
        opposite = "Giving the chance of the opposite event"
        return [
            (1 - right, opposite, "That is the chance that it does not happen."),
            *((each, "Giving odds for a probability", reply) for each in odds),
        ]

    def out_of_range(self, value: sympy.Expr) -> str:
        return "A probability lies between 0 and 1." * bool(value.is_real and not 0 <= value <= 1)


@dataclass(frozen=True, kw_only=True)
class Odds(Number):
    kind = "odds"

    direction: str = ""  # "against" or "in favour"

    @classmethod
    def read(cls, fields: Fields, predict: bool) -> dict[str, Any]:
        stated = "direction" in fields.table
        direction = fields.one_of("direction", ("against", "in favour"), "") if stated else ""
        return super().read(fields, predict) | {"direction": direction}

    def rightness(self) -> list[object]:
        name, kind, answer, exact, _, *more = super().rightness()
        return [name, kind, answer, exact, self.direction, *more]

    def advice(self, variant: Variant) -> str:
        more = self.precision(variant).advice * self.needs_more_figures(variant)
        return f"{_ODDS} {more}".strip()

    def blank(self, variant: Variant) -> dict[str, Any]:
        return super().blank(variant) | {"odds": self.direction}

    def blank_advice(self, variant: Variant) -> str:
        more = self.blank_precision(variant).advice * (variant.most_figures > FEWEST_FIGURES)
        return f"{_ODDS} {more}".strip()

    def judged(self, variant: Variant, answer: str, expected: sympy.Expr) -> Verdict:
        odds = f"({expected}) to 1 {self.direction}"
        return judge(answer, odds, "odds", symbols=self.symbols, values=self._known(variant))

    def slips(self, right: sympy.Expr) -> list[KnownError]:
        reply = "That compares one side with the total. Odds compare it with the other side."
        chances = [right / (1 + right), 1 / (1 + right)] if right != -1 else []
        return [(each, "Giving a probability for odds", reply) for each in chances]

    def label(self) -> str:
        return f"Odds {self.direction}"

    def key(self, variant: Variant) -> str:
        return f"{self.written(variant.numbers[self.name])} {self.direction}".strip()

    printed_key = typed_key = key

    def written(self, value: sympy.Expr, in_full: bool = False) -> str:
        return " to ".join(map(str, sympy.fraction(value)))


class Formula(Typed):
    kind = "formula"

    def advice(self, variant: Variant) -> str:
        return f"A formula in {', '.join(self.symbols)}. Use brackets, / to divide, ^ for powers."

    blank_advice = advice

    def needs_exact(self, variant: Variant) -> bool:
        return True

    def slips(self, right: sympy.Expr) -> list[KnownError]:
        reply = "That is 1 minus what is asked for. Read the question again."
        return [(-right, *_SIGN), (1 - right, "Giving the complement", reply)]

    def label(self) -> str:
        return f"Formula in {', '.join(self.symbols)}"

    def written(self, value: sympy.Expr, in_full: bool = False) -> str:
        return f"${sympy.latex(value)}$"
