"""Where a finite Markov chain ends, and how long it takes, in exact fractions."""

from collections import deque
from collections.abc import Callable, Hashable, Mapping

from sympy import Rational

from zeclib.engine import RuleError
from zeclib.laws.chains import (
    MOST_STATES,
    Absorption,
    Moves,
    State,
    small_loops,
    solve_chain,
    too_big,
)
from zeclib.laws.values import read_number

MOST_IN_ALL, MOST_MOVES = 20_000, 200_000


def absorption(start: Hashable, moves: Callable[[State], Mapping[State, object]]) -> Absorption:
    """Explore and solve a finite Markov chain from the state `start`. Return an `Absorption`.

    `moves(state)` returns a dictionary of the next states and their chances, which add up to 1, or
    `{}` where the chain stops. A state is anything that can be a dictionary's key. A chance is a
    fraction, a float or text. This is the wait for two heads in a row:

    >>> from zeclib.analysis.absorption import absorption
    >>> chain = absorption(0, lambda heads: {heads + 1: "1/2", 0: "1/2"} if heads < 2 else {})
    >>> chain.ends, chain.visits, chain.mean_steps
    ({2: 1}, {0: 4, 1: 2}, 6)
    >>> chain.step(chain.step({0: 1}))
    {2: 1/4, 0: 1/2, 1: 1/4}

    The chain is solved exactly with sympy's sparse matrices, one loop at a time. A loop is a set of
    states that all lead to one another. A `RuleError` refuses a chain that might never end. It also
    refuses one with more than 250 states in a loop, more than 20,000 states or 200,000 moves in
    all, or fractions so long that solving it would take more than a few seconds.
    """
    return solve_chain(start, _explore(start, moves))


def _explore(start: State, moves: Callable[[State], Mapping[State, object]]) -> Moves:
    table: Moves = {}
    waiting, found = deque([start]), {start}
    size, next_look = 0, MOST_STATES + 1
    while waiting:
        state = waiting.popleft()
        table[state] = onward = _read_moves(state, moves(state))
        waiting += [to for to in onward if to not in found]
        found.update(onward)
        if (size := size + len(onward)) > MOST_MOVES:
            raise too_big(f"more than {MOST_MOVES:,} moves")
        if len(found) > MOST_IN_ALL:
            raise too_big(f"more than {MOST_IN_ALL:,} states")
        if len(table) == next_look:  # so that an endless walk is refused early
            small_loops(table)
            next_look *= 2
    return table


def _read_moves(state: State, given: object) -> dict[State, Rational]:
    if not isinstance(given, Mapping):
        raise RuleError(
            f"The moves from {state!r:.60} must be a dictionary of next states and their chances, "
            f"or {{}} where the chain stops; not {given!r:.40}."
        )
    chances = {to: read_number(chance, "A chance") for to, chance in given.items()}
    if chances and (sum(chances.values()) != 1 or min(chances.values()) < 0):
        raise RuleError(
            f"The chances of the moves from {state!r:.60} must be 0 or more and add up to 1. "
            f"They are {', '.join(map(str, chances.values())):.80}."
        )
    moves = {to: Rational(chance) for to, chance in chances.items() if chance}
    return {} if list(moves) == [state] else moves  # as textbooks write an absorbing state
