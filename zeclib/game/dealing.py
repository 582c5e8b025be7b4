"""Really shuffled packs, dealt card by card: the route that shares no table with the solver."""

from collections.abc import Iterable
from numbers import Integral
from random import Random

from zeclib.engine import Card, Deck, Hand, RuleError, Rules
from zeclib.engine.errors import whole
from zeclib.strategies import Plan, Strategy

MOST_HANDS = 100_000  # every finished hand is kept, with its whole record


def generator(seed: int | str | None) -> Random:
    """A private random generator. Use only its `random()`: no other stream is promised stable."""
    if isinstance(seed, Integral):
        return Random(int(seed))
    if seed is None or isinstance(seed, str):
        return Random(seed)
    raise RuleError(f"A seed must be a whole number or a word, not {seed!r:.40}.")


def new_seed(chance: Random) -> int:
    return int(chance.random() * 2**53)


def shuffled(cards: Iterable[Card], chance: Random) -> list[Card]:
    pack = list(cards)
    for last in range(len(pack) - 1, 0, -1):
        other = int(chance.random() * (last + 1))
        pack[last], pack[other] = pack[other], pack[last]
    return pack


class Dealer:
    """Holds the pack, with its top card last."""

    def __init__(self, deck: Deck, chance: Random) -> None:
        self.cards = deck.cards
        self.chance = chance
        self.pack: list[Card] = []

    def shuffle(self) -> None:
        self.pack = shuffled(self.cards, self.chance)

    def cut(self, depth: int) -> None:
        """Move that many cards from the top of the pack to the bottom (C3)."""
        depth = whole(depth, "The number of cards cut", 1, len(self.pack) - 1)
        self.pack = self.pack[-depth:] + self.pack[:-depth]

    def take(self, rank: int) -> Card:
        """Pull a card of that rank out of the pack, leaving the rest in random order."""
        card = next(card for card in self.pack if card.rank == rank)
        self.pack.remove(card)
        self.pack = shuffled(self.pack, self.chance)
        return card

    def draw(self, hand: Hand) -> Card:
        return self.pack.pop()

    def turn(self, hand: Hand, rank: int | None = None) -> tuple[Hand, Card]:
        """Turn the next card, or one of a given rank, and reshuffle if it spoils the deal."""
        card = self.draw(hand) if rank is None else self.take(rank)
        hand = hand.turn(card.rank)
        if not hand.cards:
            self.shuffle()
        return hand, card


class CrookedDealer(Dealer):
    """A dealer who, in a share of the hands, slips in a card that matches the first bet.

    So that bet wins with (1 - share) times its honest chance.
    """

    def __init__(self, deck: Deck, chance: Random, share: float) -> None:
        super().__init__(deck, chance)
        self.share = share
        self.cheating = False

    def shuffle(self) -> None:
        super().shuffle()
        self.cheating = self.chance.random() < self.share

    def draw(self, hand: Hand) -> Card:
        if self.cheating and hand.bets:
            self.cheating = False
            return self.take(hand.bets[0].rank)
        return super().draw(hand)


def play(
    rules: Rules, strategy: Strategy | str, hands: int = 1, seed: int | str | None = None
) -> list[Hand]:
    """Deal hands from really shuffled packs, and return a list of each finished `Hand`.

    - `rules` are the `Rules`, and `strategy` is how the one player bets. That player's name is
      "player".
    - `hands` is the number of hands, up to 100,000. `simulate` is far quicker, but keeps only one
      result of each.
    - `seed` is a whole number or a word, and gives the same deals on every supported Python.
      Without one, every call differs.
    """
    start, plan = Hand(rules), Plan(strategy)
    if whole(hands, "The number of hands", 0) > MOST_HANDS:
        raise RuleError(f"play keeps at most {MOST_HANDS:,} hands. For more, use simulate.")
    dealer = Dealer(rules.deck, generator(seed))
    finished = []
    for _ in range(hands):
        dealer.shuffle()
        hand = start
        while not hand.over:
            hand, _ = dealer.turn(plan.place_bets(hand))
        finished.append(hand)
    return finished
