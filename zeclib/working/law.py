"""The law that `exact` gives, which can show how each of its chances is found."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Set
from typing import Any

from sympy import Rational

from zeclib.engine import RuleError
from zeclib.laws.distribution import Distribution
from zeclib.laws.joint import Name
from zeclib.laws.values import Value, all_numbers, read_event, read_value
from zeclib.text.numbers import with_minus, written
from zeclib.text.wording import listed
from zeclib.working.choosing import Graphs, Solved
from zeclib.working.event import LEFT_OUT
from zeclib.working.lines import Working

_MOST_NAMED = 5
_GONE = object()  # what a result becomes if it fails a condition


class SolvedLaw(Distribution):
    """What `exact` returns. It is a `Distribution` that can show how its chances are found.

    The laws that its `given` and `map` return can do so too.

    For a deal or an experiment, `source` says in words what was drawn from, and is shown under the
    table. It adds a sentence if the function slices past the end of the pack, looks for a value
    that can never be drawn, or is given a small bag with one of each face, where a die was probably
    meant.

    >>> from zeclib import exact
    >>> exact(lambda pack: pack[0] == 13).source
    'From 40 cards, ranks 1 to 10, not put back. It looks for 13, which can never be drawn.'
    """

    def __init__(
        self,
        chances: Mapping[Any, object],
        name: Name = "value",
        graphs: Graphs = (),
    ) -> None:
        super().__init__(chances, name)
        self._graphs = graphs
        self._first: Distribution = self  # from which this one was made
        self._made: Callable[[Value], Value] = lambda result: result

    def working(self, event: object = None) -> Working:
        """Return the `Working` for an event's chance.

        `event` is a result, a set of results, or a test such as `lambda total: total > 9`. With
        none, it is the working for the chance of `True`, or else for the mean. The function is
        followed again to find it, which can take a few seconds.
        """
        first, made = self._first, self._made

        def result(outcome: Value) -> Value:
            return LEFT_OUT if outcome not in results or made(outcome) is _GONE else made(outcome)

        results = set(first)
        solved = Solved(first, self._graphs, self.source, result=result)
        name = self.name if isinstance(self.name, str) and self.name != "value" else "result"
        given = ", given the condition" * any(made(it) is _GONE for it in first)
        if (event := asked(event, self)) is None:
            return solved.mean(f"The mean {name}{given}", self.mean)
        happens = read_event(event, self)
        subject = chance_in_words(name, event, [*filter(happens, self)], self) + given
        return solved.chance(subject, happens, Rational(self.probability(event)))

    def given(self, event: object) -> SolvedLaw:
        """The distribution once the event is known to have happened."""
        happens = read_event(event, self)
        return self._then(super().given(event), lambda it: it if happens(it) else _GONE)

    def map(self, function: Callable[[Value], object], name: Name = "value") -> SolvedLaw:
        """The distribution of a function of the value."""
        return self._then(super().map(function, name), lambda it: read_value(function(it)))

    def _then(self, law: Distribution, step: Callable[[Value], Value]) -> SolvedLaw:
        new = SolvedLaw.__new__(SolvedLaw)
        made = self._made
        vars(new).update(vars(law), _graphs=self._graphs, _first=self._first)
        new._made = lambda result: _GONE if (it := made(result)) is _GONE else step(it)
        return new

    def __reduce__(self) -> tuple[Any, ...]:
        """It is stored as a plain law, since the function that it came from cannot be."""
        state = {"source": self.source}
        return Distribution, (self._weights, self._names or self.name), state


def asked(event: object, results: Collection[Value]) -> object:
    """The event, or what is meant if there is none: True, or else None for the mean."""
    if event is not None or all(isinstance(it, bool) for it in results):
        return True if event is None else event
    if not all_numbers(results):
        raise RuleError(
            "These results have no mean. Say whose chance to work out, as in "
            f"working({next(iter(results))!r:.40})."
        )
    return None


def chance_in_words(name: str, event: object, wanted: list[Value], law: Collection[Value]) -> str:
    """A working's heading, such as "The chance that the result is 7 or 11"."""
    if not wanted and not (callable(event) or isinstance(event, Set | list | range)):
        wanted = [read_value(event)]
    if name != "result" and len(wanted) == 1 and wanted[0] is True:
        return f"The chance of “{name}”"
    said = [with_minus(written(it)) for it in wanted]
    if len(wanted) > 2 and all_numbers(law):
        inside = [it for it in law if wanted[0] <= it <= wanted[-1]]
        if inside == wanted:
            return f"The chance that the {name} is from {said[0]} to {said[-1]}"
    if not 0 < len(wanted) <= _MOST_NAMED:
        return "The chance of the event"
    return f"The chance that the {name} is {listed(said, 'or')}"
