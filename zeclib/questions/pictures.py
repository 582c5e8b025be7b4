"""What a question shows under its words: a diagram to look at, or some cards."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import htpy as h
from htpy import Node

from zeclib.drawing.card_art import SPRITE, back, face
from zeclib.engine import Card, Deck
from zeclib.questions.fields import Fields
from zeclib.questions.kinds import KINDS
from zeclib.questions.kinds.diagram import Diagram
from zeclib.questions.variants import Variant

_PACKS = {"italian": Deck.italian(), "french": Deck.french()}
_FACE_DOWN = "?"


@dataclass(frozen=True)
class Cards:
    cards: tuple[str, ...]  # each a rank, which "of" and a suit may follow
    captions: tuple[str, ...]
    pack: str

    def texts(self) -> list[str]:
        return list(self.captions)

    def rightness(self) -> list[object]:
        return [self.cards, self.pack]

    def mistakes(self, variant: Variant) -> Iterator[str]:
        self.picture(variant)
        return iter(())

    def picture(self, variant: Variant) -> Node:
        faces = [face(card, _PACKS[self.pack]) if card else back() for card in self._laid(variant)]
        captions = [h.span[variant.html(text, inline=True)] for text in self.captions]
        laid = [h.li[each, captions[at : at + 1]] for at, each in enumerate(faces)]
        return SPRITE, h.ol(".zl-cards", aria_label="Cards")[laid]

    def blank_picture(self, variant: Variant) -> dict[str, Any]:
        """Describes it for a homework's file, with each card by its rank and suit."""
        cards = [f"{it.rank} of {it.suit}" if it else _FACE_DOWN for it in self._laid(variant)]
        return {"cards": cards, "captions": [*map(variant.fill, self.captions)], "pack": self.pack}

    def _laid(self, variant: Variant) -> list[Card | None]:
        unused = list(_PACKS[self.pack].cards)
        # Those with suits are taken first, so that no other card takes their place.
        order = sorted(enumerate(self.cards), key=lambda each: " of " not in each[1])
        face_up = {at: _taken(variant, text, unused) for at, text in order if text != _FACE_DOWN}
        return list(map(face_up.get, range(len(self.cards))))


def _taken(variant: Variant, text: str, unused: list[Card]) -> Card:
    written, _, suit = text.partition(" of ")
    rank, suit = variant.value(written), variant.values.get(suit, suit)
    for card in unused:
        if card.rank == rank and suit in ("", card.suit):
            unused.remove(card)
            return card
    suits = ", ".join(dict.fromkeys(card.suit for card in unused))
    raise variant.mistake(f"the picture's card `{text}` is not left in the pack, of {suits}.")


def read_picture(fields: Fields) -> Cards | Diagram:
    if "cards" in fields.table:
        cards, captions = fields.texts("cards"), fields.texts("captions")
        if not 1 <= len(cards) <= 20 or len(captions) not in (0, len(cards)):
            raise fields.mistake("it needs from 1 to 20 `cards`, with `captions` for all or none.")
        return Cards(cards, captions, fields.one_of("pack", tuple(_PACKS), "italian"))
    kind = diagram_kind(fields)
    return kind(name="picture", **kind.read_picture(fields))


def read_blank_picture(fields: Fields) -> Cards | Diagram:
    """Reads what a picture's `blank_picture` wrote."""
    if "cards" in fields.table:
        return read_picture(fields)
    kind = diagram_kind(fields)
    return kind(name="picture", **kind.read_blank(fields))


def diagram_kind(fields: Fields) -> type[Diagram]:
    """The kind of diagram that a table names."""
    diagrams = {name: kind for name, kind in KINDS.items() if issubclass(kind, Diagram)}
    return diagrams[fields.one_of("kind", tuple(sorted(diagrams)), "")]
