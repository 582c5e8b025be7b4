"""Solves a finite Markov chain that is given as a table of moves, in exact fractions."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from sympy import QQ, Rational
from sympy.polys.matrices import DomainMatrix
from sympy.utilities.iterables import strongly_connected_components

from zeclib.engine import RuleError
from zeclib.laws.errors import TooBigError

MOST_STATES = 250  # in one loop: its fractions grow with it, so the time grows faster than its cube
_MOST_WORK = 3 * 10**12  # a few seconds. Adding two fractions takes the square of their bits

State = Any  # whatever can be a dictionary's key
Moves = dict[State, dict[State, Rational]]


@dataclass(frozen=True, repr=False)
class Absorption:
    """A Markov chain that has been solved from its `start`.

    - `moves` maps each state that can be reached to the chances of the next states. These are empty
      for an absorbing state.
    - `visits` maps each of the other states to the mean number of steps that are taken from it.
    """

    start: State
    moves: Moves
    visits: dict[State, Rational]

    @property
    def ends(self) -> dict[State, Rational]:
        """A dictionary of the chance of ending in each absorbing state."""
        arrivals = self.step(self.visits)
        return {
            state: arrivals.get(state, Rational(1))  # only the start is reached by no move
            for state, moves in self.moves.items()
            if not moves
        }

    @property
    def mean_steps(self) -> Rational:
        """The mean number of steps from the start until the chain is absorbed."""
        return sum(self.visits.values(), Rational(0))

    def step(self, chances: Mapping[State, Rational]) -> dict[State, Rational]:
        """Return the chance of each state one step after it had those `chances`.

        What has been absorbed stays where it is.
        """
        later: dict[State, Rational] = defaultdict(int)
        for state, chance in chances.items():
            for to, share in (self.moves[state] or {state: 1}).items():
                later[to] += chance * share
        return dict(later)

    def __repr__(self) -> str:
        return f"<Absorption: {len(self.moves)} states, {len(self.ends)} of them absorbing>"


def solve_chain(start: State, table: Moves) -> Absorption:
    """The table must list every state that can be reached."""
    parts = small_loops(table)
    _require_an_end(table, parts)
    return Absorption(start, table, _visits(start, table, parts))


def loops(moves: Mapping[State, Iterable[State]]) -> list[list[State]]:
    """The sets of states that all lead to one another, each after all the sets that lead to it.

    A state in no loop is a set of one. States that are moved to but not listed are left out.
    """
    edges = [(state, to) for state in moves for to in moves[state] if to in moves]
    return list(reversed(strongly_connected_components((list(moves), edges))))


def small_loops(table: Moves) -> list[list[State]]:
    """The loops of a chain, or a refusal if one is too large to solve."""
    parts = loops(table)
    if max(map(len, parts)) > MOST_STATES:
        raise too_big(f"more than {MOST_STATES} states that all lead to one another")
    return parts


def too_big(what: str) -> TooBigError:
    return TooBigError(
        f"This chain has {what}, too many to solve exactly. Try a smaller case, or simulate it."
    )


def _require_an_end(table: Moves, parts: list[list[State]]) -> None:
    ending: set[State] = set()
    for loop in reversed(parts):
        if any(not table[state] or not ending.isdisjoint(table[state]) for state in loop):
            ending.update(loop)
    for state in table:
        if state not in ending:
            raise RuleError(f"This may never end: from {state!r:.80}, no end can be reached.")


def _visits(start: State, table: Moves, parts: list[list[State]]) -> dict[State, Rational]:
    """The visits to a state are the arrivals at it, so each loop needs only those before it."""
    arrivals, visits, work = defaultdict(lambda: QQ.zero, {start: QQ.one}), {}, 0
    order = {state: at for at, state in enumerate(table)}
    for loop in parts:
        loop.sort(key=order.__getitem__)  # as explored, which keeps the equations sparse
        for state, times in zip(loop, _solve(table, loop, arrivals), strict=True):
            visits[state] = times
            for to, chance in table[state].items():
                arrivals[to] += times * QQ.from_sympy(chance)
            bits = times.denominator.bit_length()
            work += bits**2 * (len(table[state]) + len(loop) + 2)
        if work > _MOST_WORK and len(table) > MOST_STATES:
            raise too_big(f"{len(table):,} states with fractions of thousands of digits")
    return {state: QQ.to_sympy(visits[state]) for state in table if table[state]}


def _solve(table: Moves, loop: list[State], arrivals: Mapping[State, Any]) -> list[Any]:
    """Solves v = arrivals + vQ within one loop."""
    if len(loop) == 1:
        (state,) = loop
        return [arrivals[state] / (1 - QQ.from_sympy(table[state].get(state, Rational(0))))]
    size, numbers = len(loop), {state: at for at, state in enumerate(loop)}
    equations = {at: {at: QQ.one} for at in range(size)}
    for state, at in numbers.items():
        if arrivals[state]:
            equations[at][size] = arrivals[state]
        for to, chance in table[state].items():
            if to in numbers:
                equation = equations[numbers[to]]
                equation[at] = equation.get(at, QQ.zero) - QQ.from_sympy(chance)
    solved, _ = DomainMatrix(equations, (size, size + 1), QQ).rref(method="GJ")
    return [solved[at, size].element for at in range(size)]
