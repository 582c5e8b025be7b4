"""Packs of cards, and what their cards are called."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple, Self

from zeclib.engine.errors import whole

MOST_CARDS = 10_000

_ITALIAN_RANKS = {1: "asso", 8: "fante", 9: "cavallo", 10: "re"}
_FRENCH_RANKS = {1: "ace", 11: "jack", 12: "queen", 13: "king"}
_ITALIAN_SUITS = ("denari", "coppe", "spade", "bastoni")
_FRENCH_SUITS = ("diamonds", "hearts", "spades", "clubs")


class Card(NamedTuple):
    """A physical card. The rules look only at its rank (C1)."""

    rank: int
    suit: str


@dataclass(frozen=True)
class Deck:
    """A pack with `copies` cards of each rank from 1 to `ranks`.

    It has at least 3 ranks and 2 copies, and at most 10,000 cards. `Deck()` is the Italian 40. A
    deal that is given a `Deck` gets its cards as plain whole numbers.
    """

    ranks: int = 10
    copies: int = 4

    def __post_init__(self) -> None:
        # Two piles and the banker need three ranks, and the banker's rank must be able to return.
        ranks = whole(self.ranks, "The number of ranks", 3, MOST_CARDS // 2)
        copies = whole(self.copies, "The number of copies of a rank", 2, MOST_CARDS // ranks)
        object.__setattr__(self, "ranks", ranks)
        object.__setattr__(self, "copies", copies)

    @classmethod
    def italian(cls, packs: int = 1) -> Self:
        """Return the Italian 40, or that many such packs shuffled together."""
        return cls(10, 4 * whole(packs, "The number of packs", 1))

    @classmethod
    def french(cls, packs: int = 1) -> Self:
        """Return the French 52, or that many such packs shuffled together."""
        return cls(13, 4 * whole(packs, "The number of packs", 1))

    @property
    def size(self) -> int:
        """The number of cards in the pack."""
        return self.ranks * self.copies

    @property
    def name(self) -> str:
        """The pack's name in words, such as "Italian 40"."""
        country = {10: "Italian", 13: "French"}.get(self.ranks)
        packs, odd_copies = divmod(self.copies, 4)
        if country is None or odd_copies:
            return f"{self.ranks} ranks × {self.copies} copies"
        return f"{country} {self.size}" if packs == 1 else f"{packs} {country} packs"

    @property
    def cards(self) -> tuple[Card, ...]:
        """Every card of the pack, rank by rank, as a named tuple with a `rank` and a `suit`."""
        suits = _FRENCH_SUITS if self.ranks == 13 else _ITALIAN_SUITS
        return tuple(
            Card(rank, suits[copy % 4])
            for rank in range(1, self.ranks + 1)
            for copy in range(self.copies)
        )

    def with_suits(self) -> dict[Card, int]:
        """Return this pack as a bag of cards with a `rank` and a `suit`, to give to a deal.

        With 13 ranks the suits are "clubs", "diamonds", "hearts" and "spades". In any other pack
        they are "bastoni", "coppe", "denari" and "spade".
        """
        return dict(Counter(self.cards))

    def rank_name(self, rank: int) -> str:
        names = _ITALIAN_RANKS if self.ranks <= 10 else _FRENCH_RANKS if self.ranks == 13 else {}
        return names.get(rank, str(rank))

    def card_name(self, card: Card) -> str:
        return f"{self.rank_name(card.rank)} of {card.suit}"
