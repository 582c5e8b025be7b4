"""What a deal is written with, and what is said when one goes wrong on real cards."""

import random
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextvars import ContextVar
from enum import Enum
from inspect import signature
from typing import Any, NamedTuple

from zeclib.analysis.values import Value, read_value
from zeclib.budget import Budget, Spent
from zeclib.engine import Deck, RuleError
from zeclib.engine.cards import MOST_CARDS
from zeclib.engine.errors import whole

Deal = Callable[[list[Any]], Any]
_MOST_SHOWN = 52
_WHOLE = {bool, int}


class _Redeal(Enum):
    REDEAL = "redeal"

    def __repr__(self) -> str:
        return self.name

    __str__ = __repr__


REDEAL = _Redeal.REDEAL  # the result of a deal that does not count

# The solver, while it follows a deal, settles a race in its own way.
referee: ContextVar[Callable[..., Any] | None] = ContextVar("referee", default=None)


def first_of(cards: Iterable[Any], *ranks: Any) -> Any:
    """The first of those cards that has one of those ranks, or None if none has."""
    if not ranks or type(ranks[0]) is list:
        raise TypeError("give first_of the ranks one by one, as in first_of(rest, mine, banker)")
    if settle := referee.get():
        cards = settle(list(cards), ranks)
    for card in cards:
        if card in ranks:
            return card
    return None


class DealError(RuleError):
    """A deal went wrong. `cards` is a pack on which it does so, from the top."""

    def __init__(self, problem: str, cards: Sequence[Any]) -> None:
        self.problem, self.cards = problem, list(cards)
        shown = ", ".join(map(repr, self.cards[:_MOST_SHOWN]))
        super().__init__(f"{problem} The cards were [{shown}{', …' * (len(cards) > _MOST_SHOWN)}].")


class Unwritten(DealError):
    """It still has the `...` that a lesson left for the learner."""


class Bag(NamedTuple):
    """So many copies of each rank."""

    ranks: tuple[Any, ...]
    copies: tuple[int, ...]

    @classmethod
    def of(cls, deck: object) -> "Bag":
        if deck is None or isinstance(deck, Deck):
            deck = deck or Deck.italian()
            return cls(tuple(range(1, deck.ranks + 1)), (deck.copies,) * deck.ranks)
        if not isinstance(deck, Mapping):
            raise RuleError(
                'deck must be a Deck, such as Deck.french(), or a bag such as {"black": 6, '
                f'"white": 4}}, not {deck!r:.40}.'
            )
        counts = {rank: whole(n, f"The count of {rank!r:.40}", 0) for rank, n in deck.items()}
        whole(sum(counts.values()), "The number of things in the bag", 1, MOST_CARDS)
        return cls(*zip(*((rank, n) for rank, n in counts.items() if n), strict=True))

    @property
    def size(self) -> int:
        return sum(self.copies)

    @property
    def codes(self) -> list[int]:
        """Every card, as the place of its rank in `ranks`."""
        return [code for code, copies in enumerate(self.copies) for _ in range(copies)]


def bag_for(strategy: object, of: object, given: object, position: object, deck: object) -> Bag:
    """The pack of a deal, from the arguments that `exact` and `simulate` share with whole hands."""
    if deck is None and isinstance(strategy, Deck | Mapping):
        strategy, deck = None, strategy
    if (strategy, of, given, position) != (None, "banker_net", None, None):
        raise RuleError(
            "A deal takes a deck, but no strategy, of, given or position. Let it return what you "
            "want to know, and REDEAL where your condition is not met."
        )
    return Bag.of(deck)


def without_deck(strategy: Any, deck: object) -> Any:
    if deck is not None:
        raise RuleError(
            "Rules carry their own pack, as in ZECCHINETTA.replace(deck=Deck.french())."
        )
    return strategy


def name_of(deal: Deal, nameless: str = "The deal") -> str:
    name = getattr(deal, "__name__", "")
    return name if name.isidentifier() else nameless


def takes_a_pack(function: Callable[..., Any]) -> bool:
    try:
        signature(function).bind([])
    except TypeError:
        return False
    except ValueError:  # as for max, which has no signature
        pass
    return True


def as_outcome(result: object) -> Value:
    """A list, such as `sorted` gives, counts as a tuple."""
    if result is REDEAL or type(result) in _WHOLE:
        return result
    if not isinstance(result, list | tuple):
        return read_value(result)
    if _WHOLE.issuperset(map(type, result)):
        return tuple(result)
    return read_value(tuple(map(as_outcome, result)))  # which refuses a REDEAL inside


def outcomes_on(deal: Deal, packs: Sequence[Sequence[Any]], budget: Budget) -> list[Value]:
    """What the deal makes of real packs."""
    before, outcomes = own_chance(), [_once(deal, cards, budget) for cards in packs]
    if (after := own_chance()) == before:
        return outcomes
    for cards in packs:  # looking is slow, so only now find the pack
        _once(deal, cards, budget)
        if own_chance() != after:
            break
    raise DealError(
        f"{name_of(deal)} draws random numbers of its own. The pack is already shuffled, so take "
        "every chance from its cards.",
        cards,
    )


def same_again(deal: Deal, cards: Sequence[Any], first: Value, second: Value) -> None:
    if first != second:
        raise DealError(
            f"{name_of(deal)} gave {first!r:.40} and then {second!r:.40} for the same cards. A "
            "deal may depend only on its pack, not on chance or memory of its own.",
            cards,
        )


def own_chance() -> object:
    """Changes whenever the shared generator of Python or of numpy is used."""
    numpy = sys.modules.get("numpy.random")
    state = numpy and numpy.get_state()
    return random.getstate(), state and (state[1][0], *state[2:])


def _once(deal: Deal, cards: Sequence[Any], budget: Budget) -> Value:
    name = name_of(deal)
    try:
        result = budget.call(deal, list(cards))
    except Spent as spent:
        raise DealError(f"{name} did not finish. {spent}", cards) from None
    except DealError:
        raise
    except (Exception, SystemExit) as error:
        said = f"{name} stopped with {type(error).__name__}: {error!s:.200}."
        if not takes_a_pack(deal):
            said += " A deal takes one argument, the shuffled pack."
        raise DealError(said, cards) from error
    if result is ...:
        raise Unwritten(f"{name} returned the three dots. Put your own code in their place.", cards)
    if result is None:
        raise DealError(f"{name} returned nothing. End every way through it with a return.", cards)
    try:
        return as_outcome(result)
    except RuleError:
        raise DealError(
            f"{name} returned {result!r:.60}. A deal returns a number, True or False, a word, a "
            "tuple of those, or REDEAL.",
            cards,
        ) from None
