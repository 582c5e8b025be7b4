"""Exact distributions, by letting probability flow through the table of positions."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, partial
from typing import Any

from zeclib.analysis.hand_graph import graph_of
from zeclib.analysis.question import Of, Question
from zeclib.analysis.stand_in import Function
from zeclib.deals.deal import Deal, bag_for, without_deck
from zeclib.deals.solving import Solution
from zeclib.engine import Deck, Rules
from zeclib.laws.values import Value
from zeclib.strategies import Strategy
from zeclib.working.law import SolvedLaw


def exact(
    rules: Rules | Deal,
    strategy: Strategy | str | None = None,
    of: Of = "banker_net",
    *,
    given: Function | None = None,
    position: Iterable[int] | None = None,
    deck: Deck | Mapping[Any, int] | None = None,
) -> SolvedLaw:
    """Return the exact distribution of a function's result, or of something about one hand.

    **For a function,** give it as the first argument. A *deal* takes a shuffled pack, which is a
    list with the top card first. An *experiment* takes no argument, and uses Python's `random`.
    Either returns a number, `True` or `False`, a word, a tuple of those, or `REDEAL`. docs/deals.md
    says what such a function may do, and how much is within reach.

    - `deck` is the pack of a deal. It is a `Deck`, or a bag that maps each kind of thing to its
      count, and it holds at most 10,000 things. Left out, it is the Italian 40.

    >>> from zeclib import ZECCHINETTA, ZIGANETTE, Deck, exact
    >>> exact(lambda pack: pack[0] == pack[1], deck=Deck.french())[True]
    1/17
    >>> exact(lambda bag: bag[0] == bag[1], deck={"black": 6, "white": 4})[True]
    7/15

    **For a whole hand,** give the `Rules` as the first argument. docs/analysis.md lists the seven
    facts of a hand that can be asked about, and the limits.

    - `strategy` is how the one player bets. It is one of the `strategies` or its name, or a
      function of your own.
    - `of` is what to find. It is the name of a fact, or a function of a finished hand. A tuple of
      those asks for their joint law.
    - `given` is a function of a finished hand that answers `True` or `False`. Only the hands that
      meet it count.
    - `position` is a list of ranks. Only the hands that start with those cards count, and the
      strategy bets as they are turned. The facts are those of the whole hand, these cards included.

    >>> exact(ZECCHINETTA, "opening_cards")
    Banker's net  Probability  Decimal
              -2        16/57   0.2807
               0        16/57   0.2807
               2        25/57   0.4386
    Mean 6/19 ≈ 0.3158. Variance 3008/1083 ≈ 2.777.
    >>> exact(ZIGANETTE, "every_pile", position=[3, 5, 10, 3]).mean
    23/16

    The result is a `SolvedLaw`, which is a `Distribution` that can also show its working. It is
    never an approximation. If there is no exact answer, or finding it would take too long, a
    `RuleError` says why. A condition or a position that no hand meets is refused too.
    """
    if callable(rules):
        return Solution(rules, bag_for(rules, strategy, of, given, position, deck)).law()
    question = Question(rules, without_deck(strategy, deck), of, given, position)
    ways = question.chain.ways
    weights: dict[Value, int] = defaultdict(int)
    results = question.results(ways)
    for count, value in results.items():
        weights[value] += ways[count]
    graph = partial(graph_of, question.start, question.merging, question.count.of, results)
    return SolvedLaw(weights, question.name, [cache(graph)])
