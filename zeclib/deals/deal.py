"""What a deal is written with, and what is said when one goes wrong on real cards."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum
from inspect import signature
from math import gcd
from typing import Any, NamedTuple

from zeclib.deals.outside import Outside
from zeclib.engine import Card, Deck, RuleError
from zeclib.engine.cards import MOST_CARDS
from zeclib.engine.errors import whole
from zeclib.laws.values import Value, read_value
from zeclib.running.budget import Budget, Spent
from zeclib.text.wording import counted, listed

Deal = Callable[..., Any]  # of a pack, or of nothing
_MOST_SHOWN = 52
_MOST_LISTED = 6  # kinds of thing in a bag
_LARGEST_DIE = 20
_SLASHED = re.compile(r"([1-9]\d{0,99}|0)/([1-9]\d{0,99})")
_WHOLE = {bool, int}


class _Redeal(Enum):
    """What a deal or an experiment returns for a run that does not count.

    Such runs are left out, and the chances are those among the rest. So it is also how to say
    "given that". This is the chance that a bet on the first card wins, given that the first two
    cards differ:

    >>> from zeclib import REDEAL, exact, first_of
    >>> def opening_bet(pack):
    ...     mine, other, banker = pack[:3]
    ...     if mine == other:
    ...         return REDEAL
    ...     if banker in (mine, other):
    ...         return False
    ...     return first_of(pack[3:], mine, banker) == banker
    >>> exact(opening_bet)[True]
    8/19
    """

    REDEAL = "redeal"

    def __repr__(self) -> str:
        return self.name

    __str__ = __repr__


REDEAL = _Redeal.REDEAL


def first_of(cards: Iterable[Any], *ranks: Any) -> Any:
    """Return the first of the `cards` that has one of the `ranks`, or `None` if none has.

    This is how a deal writes a race. The solver settles it without turning the cards one by one, so
    `derive` can give a formula for a race through all the rest of the pack.

    >>> from zeclib import first_of
    >>> first_of([4, 9, 2, 7], 7, 2)
    2
    """
    check_ranks(ranks)
    if race := getattr(cards, "race", None):  # of a pack that the solver turns up as it is read
        return race(ranks)
    for card in cards:
        if card in ranks:
            return card
    return None


def check_ranks(ranks: Sequence[Any]) -> None:
    if not ranks or type(ranks[0]) is list:
        raise TypeError("give first_of the ranks one by one, as in first_of(rest, mine, banker)")


class DealError(RuleError):
    """A deal went wrong. `cards` is a pack on which it does so, from the top, if it takes one."""

    def __init__(self, problem: str, cards: Sequence[Any] = ()) -> None:
        self.problem, self.cards = problem, list(cards)
        shown = ", ".join(map(repr, self.cards[:_MOST_SHOWN])) + ", …" * (len(cards) > _MOST_SHOWN)
        super().__init__(f"{problem} The cards were [{shown}]." if cards else problem)


class NotExact(RuleError):
    """The function can be simulated, but does something that an exact answer cannot allow for."""


class Unwritten(DealError):
    """It still has the `...` that a lesson left for the learner."""


class _TwoReadings(RuleError):
    pass


class Bag(NamedTuple):
    """The things that a deal draws from, with the number of copies of each."""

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

    @property
    def in_words(self) -> str:
        """The bag in words, such as "40 cards, ranks 1 to 10, not put back"."""
        ranks, size = self.ranks, self.size
        if all(type(each) is Card for each in ranks):
            suits = counted(len({card.suit for card in ranks}), "suit")
            if spread := _spread({card.rank for card in ranks}):
                return f"{counted(size, 'card')}, ranks {spread} in {suits}, not put back"
        if (spread := _spread(set(ranks))) and len(set(self.copies)) == 1:
            return f"{counted(size, 'card')}, ranks {spread}, not put back"
        if len(ranks) > _MOST_LISTED:
            return f"a bag of {size:,} things of {len(ranks):,} kinds, not put back"
        kinds = [f"{n:,} × {rank!r:.30}" for rank, n in zip(ranks, self.copies, strict=True)]
        return f"a bag of {listed(kinds)}, not put back"

    @property
    def notes(self) -> list[str]:
        is_like_a_die = 1 < self.size == len(self.ranks) <= _LARGEST_DIE
        return is_like_a_die * [
            "The bag has one of each, so none can come twice. For a die or a coin, write a "
            "function with no argument that calls random.randint or random.choice."
        ]


def _spread(ranks: set[Any]) -> str:
    is_run = all(type(it) is int for it in ranks) and max(ranks) - min(ranks) + 1 == len(ranks) > 2
    return f"{min(ranks)} to {max(ranks)}" if is_run else ""


def bag_for(
    deal: Deal, strategy: object, of: object, given: object, position: object, deck: object
) -> Bag | None:
    """The pack of a deal, or None for an experiment, which takes no argument.

    The arguments are those that `exact` and `simulate` share with whole hands.
    """
    if deck is None and isinstance(strategy, Deck | Mapping):
        strategy, deck = None, strategy
    if (strategy, of, given, position) != (None, "banker_net", None, None):
        raise RuleError(
            "A deal takes a deck, but no strategy, of, given or position. Let it return what you "
            "want to know, and REDEAL where your condition is not met."
        )
    if not _takes(deal):
        return Bag.of(deck)
    if not takes_a_pack(deal):
        if deck is None:
            return None
        raise RuleError(
            f"{name_of(deal)} takes no argument, so it cannot be given a deck. Let it take the "
            "shuffled pack, or leave the deck out."
        )
    # Its argument has a default, as in `def heads(tosses=10)`.
    outside = Outside(deal)
    return None if deck is None and (outside.uses_random or outside.other_chance) else Bag.of(deck)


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
    return _takes(function, [])


def _takes(function: Callable[..., Any], *given: object) -> bool:
    try:
        signature(function).bind(*given)
    except TypeError:
        return False
    except ValueError:  # as for max, which has no signature
        return bool(given)
    return True


def as_outcome(result: object) -> Value:
    """A list, such as `sorted` gives, counts as a tuple."""
    if result is REDEAL or type(result) in _WHOLE:
        return result
    if isinstance(result, str) and (slashed := _SLASHED.fullmatch(result)):
        top, bottom = map(int, slashed.groups())
        if bottom == 1 or gcd(top, bottom) > 1:  # so that "1/1" and "2/2" never become one result
            raise _TwoReadings(f"{result!r}, which may be a word or a number. Use a tuple.")
    if not isinstance(result, list | tuple):
        return read_value(result)
    if _WHOLE.issuperset(map(type, result)):
        return tuple(result)
    return read_value(tuple(map(as_outcome, result)))  # which refuses a REDEAL inside


def outcome_on(deal: Deal, cards: Sequence[Any] | None, budget: Budget) -> Value:
    """What the deal makes of a real pack, or what an experiment gives once."""
    try:
        result = budget.call(deal, *[] if cards is None else [list(cards)])
    except Spent as spent:
        raise DealError(f"{name_of(deal)} did not finish. {spent}", cards or ()) from None
    except DealError:
        raise
    except (Exception, SystemExit) as error:
        raise stopped(deal, error, cards) from error
    return read_result(deal, result, cards or ())


def stopped(deal: Deal, error: BaseException, cards: Sequence[Any] | None) -> DealError:
    name = name_of(deal)
    said = f"{name} stopped with {type(error).__name__}: {error!s:.200}."
    if cards is not None and not takes_a_pack(deal):
        said += " A deal takes one argument, the shuffled pack, and an experiment takes none."
    is_of_a_rank = isinstance(error, AttributeError) and cards and type(error.obj) is int
    if is_of_a_rank and (asked := getattr(error, "name", "")) in Card._fields:
        said = (
            f"{name} asks a card for its {asked}, but this pack's cards are plain ranks. For cards "
            "with .rank and .suit, use deck=Deck.french().with_suits()."
        )
    return DealError(said, cards or ())


def read_result(deal: Deal, result: object, cards: Sequence[Any] = ()) -> Value:
    name = name_of(deal)
    if result is ...:
        raise Unwritten(f"{name} returned the three dots. Put your own code in their place.", cards)
    if result is None:
        raise DealError(f"{name} returned nothing. End every way through it with a return.", cards)
    try:
        return as_outcome(result)
    except _TwoReadings as doubt:
        raise DealError(f"{name} returned {doubt}", cards) from None
    except RuleError:
        raise DealError(
            f"{name} returned {result!r:.60}. A deal returns a number, True or False, a word, a "
            "tuple of those, or REDEAL.",
            cards,
        ) from None
