"""Tries every method, keeps the shortest that gives the answer, and writes it out."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial

from sympy import Expr, S, count_ops

from zeclib.formulas.notation import AsWritten, Over
from zeclib.laws.values import Value, in_order
from zeclib.working.event import LEFT_OUT, Event
from zeclib.working.graph import Node, chances_from, nodes_from
from zeclib.working.lines import Draft, Line, Working
from zeclib.working.methods.ballot import ballot
from zeclib.working.methods.binomial import binomial
from zeclib.working.methods.cases import cases
from zeclib.working.methods.complement import complement
from zeclib.working.methods.different import all_different
from zeclib.working.methods.equations import equations
from zeclib.working.methods.hands import hands
from zeclib.working.methods.inclusion import inclusion_and_exclusion
from zeclib.working.methods.indicators import indicators
from zeclib.working.methods.patterns import patterns
from zeclib.working.methods.product import product
from zeclib.working.methods.ratio import given
from zeclib.working.methods.rounds import rounds
from zeclib.working.methods.table import rows_added, rows_weighed
from zeclib.working.methods.waiting import waiting
from zeclib.working.terms import Values, are_equal, as_typed, value_of
from zeclib.working.tree import FAILS, HAPPENS, tree_of

Label = Callable[[Value], Value]
Graphs = Sequence[Callable[[], Node | None]]

_SHORT = 9  # a working of this length is good enough not to look at another graph
_LONGEST = 30
_MOST_OPERATIONS = 14  # in a formula that is worth showing multiplied out
_LONGEST_NUMBER = 10**12
_TOO_FEW = "With these numbers a step cannot be reached, so simplify before putting them in."


@dataclass(frozen=True)
class Solved:
    """An experiment that has been solved.

    The `table` has the chance of each result that counts. Each of the `graphs` records it in
    another way, or gives None if that is too much work. `values` are the numbers to show beside any
    symbols, and are None if there are no such numbers. `result` gives what an outcome is shown as,
    which is LEFT_OUT if it fails a condition.
    """

    table: Mapping[Value, Expr]
    graphs: Graphs
    about: str = ""
    values: Values | None = field(default_factory=dict)
    result: Label = lambda outcome: outcome

    def chance(self, subject: str, happens: Label, answer: Expr) -> Working:
        """The working for the results that it calls True, among those that count."""
        label = _if_it_counts(happens)
        if answer in (0, 1):
            reason = "It always happens." if answer else "It cannot happen."
            draft = Draft("certain", 0, reason, answer)
        else:
            draft = self._shortest(label, answer, drafts_for) or rows_added(self._rows(), label)
        end = _if_it_counts(lambda result: HAPPENS if happens(result) else FAILS)
        return self._written(subject, draft, answer, end)

    def mean(self, subject: str, answer: Expr) -> Working:
        """The working for the mean of the results that count."""
        draft = self._shortest(_itself, answer, _drafts_for_mean)
        return self._written(subject, draft or rows_weighed(self._rows(), _itself), answer, _itself)

    def _rows(self) -> dict[Value, Expr]:
        """The chance of each result as it is shown, and last that of those LEFT_OUT."""
        rows: dict[Value, Expr] = {}
        for outcome, chance in self.table.items():
            result = self.result(outcome)
            rows[result] = rows.get(result, 0) + chance
        left_out = {LEFT_OUT: rows.pop(LEFT_OUT)} if LEFT_OUT in rows else {}
        return {it: rows[it] for it in in_order(rows)} | left_out

    def _if_current(self, graph: Callable[[], Node | None]) -> Node | None:
        """What a function reads may have been changed between solving it and recording it."""
        if not (root := graph()) or self.values != {}:
            return root
        chances = chances_from(root)
        kept = sum(chances.get(result, 0) for result in self.table)
        is_same = all(
            chances.get(it, 0) == kept * Fraction(chance.p, chance.q)
            for it, chance in self.table.items()
        )
        return root if kept and is_same else None

    def _shortest(
        self, label: Label, answer: Expr, drafts: Callable[[Event], Iterable[Draft]]
    ) -> Draft | None:
        found: list[Draft] = []
        for graph in self.graphs:
            if root := graph():
                event = Event(root, lambda outcome: label(self.result(outcome)))
                offered = sorted(drafts(event), key=_length)
                if draft := next((it for it in offered if are_equal(it.term, answer)), None):
                    found.append(draft._replace(lead=" ".join([*event.notes, draft.lead]).strip()))
            if found and found[-1].length <= _SHORT:
                break
        return min((it for it in found if it.length <= _LONGEST), key=_length, default=None)

    def _written(self, subject: str, draft: Draft, answer: Expr, end: Label) -> Working:
        if self.values and not _has_numbers(draft, self.values):
            value = value_of(answer, self.values)
            working = replace(_part(subject, draft, None, answer), value=value)
            lines = [*working.lines, Line(_TOO_FEW, answer, value)]
        else:
            working = _part(subject, draft, self.values, answer)
            lines = [*working.lines]
            lines += _worked_out(working) if isinstance(draft.term, AsWritten) else ()
        graphs = [partial(self._if_current, it) for it in self.graphs]
        tree = partial(tree_of, graphs, lambda outcome: end(self.result(outcome)))
        return replace(working, lines=tuple(lines), about=self.about, tree=tree)


def _itself(result: Value) -> Value:
    return result


def _if_it_counts(label: Label) -> Label:
    return lambda result: LEFT_OUT if result is LEFT_OUT else label(result)


def drafts_for(event: Event) -> Iterator[Draft]:
    """What each method that fits makes of the chance of the event."""
    if any(node.outcome is LEFT_OUT for node in nodes_from(event.root)):
        yield from given(event, lambda each: min(drafts_for(each), key=_length, default=None))
        return
    for method in (product, all_different, rounds, cases, hands, binomial, patterns):
        if draft := method(event, True):
            yield draft
        if draft := method(event, False):
            yield complement(draft)
    yield from inclusion_and_exclusion(event)
    yield from filter(None, [ballot(event), equations(event)])


def _drafts_for_mean(event: Event) -> Iterator[Draft]:
    if not any(node.outcome is LEFT_OUT for node in nodes_from(event.root)):
        yield from indicators(event)
        yield from filter(None, [waiting(event)])


def _length(draft: Draft) -> float:
    return draft.length


def _has_numbers(draft: Draft, values: Values) -> bool:
    """Whether every step has a value.

    In a very small pack one may divide by 0, or count below 0.
    """
    is_defined = value_of(draft.term, values).is_Rational
    if not is_defined or (draft.method != "table" and _counts_below_0(draft.term, values)):
        return False
    return all(_has_numbers(part, values) for _, part in draft.parts)


def _counts_below_0(term: Expr, values: Values) -> bool:
    if isinstance(term, AsWritten):
        return any(_counts_below_0(part, values) for part in term.args)
    return bool(term.free_symbols and value_of(term, values).is_negative)


def _part(subject: str, draft: Draft, values: Values | None, answer: Expr | None = None) -> Working:
    term, has_symbols = draft.term, values is None or bool(values)
    numbers = None if values is None else term.xreplace(values)
    formula = term.doit() if answer is None else answer
    return Working(
        subject,
        draft.method,
        (Line(draft.reason, term if has_symbols else None, numbers),),
        formula if has_symbols else None,
        None if numbers is None else numbers.doit(),
        tuple(_part(*each, values) for each in draft.parts),
        draft.lead,
        draft.unknown,
    )


def _worked_out(working: Working) -> Iterator[Line]:
    numbers, formula = working.lines[0].numbers, working.formula
    if type(numbers) is Over:
        top, bottom = (S(part).doit() for part in numbers.args)
        is_plain = top.is_Integer and bottom.is_Integer and bottom < _LONGEST_NUMBER
        if is_plain and (top, bottom) != numbers.args and (top / bottom).q != bottom:
            yield Line("Work out the top and the bottom.", None, Over(top, bottom))
    if (symbols := working.lines[0].symbols) is not None:
        formula = formula if _is_simpler(formula, symbols) else None
    if formula is not None or numbers is not None:
        yield Line("Work it out." if formula is None else "Simplify.", formula, working.value)


def _is_simpler(formula: Expr, term: Expr) -> bool:
    """It must be short and new. A sum that starts with a minus is clearer as it was found."""
    typed = as_typed(formula).replace(" ", "")
    is_new = typed != as_typed(term).replace(" ", "")
    is_short = count_ops(formula) <= min(_MOST_OPERATIONS, count_ops(term.doit()))
    return is_new and is_short and "(-" not in typed
