"""What lies on the felt: the seats, the pack, the banker's card and the piles."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from html import escape

from zeclib.engine import Card, Chips, Deck, Event, Hand, Pile
from zeclib.engine.chips import mixed, tidy
from zeclib.engine.events import pile_name
from zeclib.game import Game, Seat
from zeclib.game.sitting import Step
from zeclib.widgets.card_art import back, face
from zeclib.widgets.parts import part
from zeclib.widgets.table.wording import ratio, signed
from zeclib.wording import counted

_TALLEST_STACK = 4
_MOTTO = "A bet on a pile wins if the banker's rank comes up again before that pile's rank does."


def seats(game: Game, step: Step | None) -> str:
    """Each seat with its chips, as they stood at that step."""
    items = "".join(_seat(game, seat, step.hand if step else None) for seat in game.seats)
    return f'<ul class="zl-seats" aria-label="Seats">{items}</ul>'


def _seat(game: Game, seat: Seat, hand: Hand | None) -> str:
    gain: Chips = 0
    if hand:
        gain = hand.gain(seat.name)
        if game.hand and game.hand.over:  # the seat already counts the whole of this hand
            gain -= game.hand.gain(seat.name)
    if seat.chips is None:
        chips = f"{signed(tidy(seat.net + gain))} so far"
    else:
        held = tidy(seat.chips + gain)
        chips = "1 chip" if held == 1 else f"{mixed(held)} chips"
    banks = seat.name == (hand.banker if hand else game.banker)
    out = game.is_out(seat.name) and not gain
    tags = {"banker": banks and game.rotate, "computer": seat.strategy, "out": out}
    notes = [tag for tag, applies in tags.items() if applies]
    if game.rotate:
        notes.append(f"banked {seat.turns_as_banker}×")
    return (
        f'<li class="zl-seat{" zl-banks" * banks}{" zl-out" * out}"><b>{escape(seat.name)}</b> '
        f"<span>{chips}</span> <small>{' · '.join(notes)}</small></li>"
    )


def layout(deck: Deck, step: Step | None, controls: Callable[[Pile], str], lines: int) -> str:
    """The cards. `controls` gives each pile's buttons; `lines` of stakes are kept free on it."""
    hand, cards = step or (None, ())
    unseen = hand.unseen() if hand else deck.size
    piles, bad = "", ""
    bankers: tuple[Card, ...] = ()
    if hand:
        bankers = _bankers_cards(hand, cards)
        laid = cards[:-1] if _swept(hand) else cards
        for pile in hand.piles:
            stack = tuple(card for card in laid if card.rank == pile.rank)
            if pile.payout or _just_closed(hand, pile):
                piles += _pile(hand, pile, stack, controls(pile))
            else:
                fresh = " zl-fresh" * (cards[-1].rank == pile.rank)
                bad += f'<li class="zl-bad{fresh}">{escape(deck.rank_name(pile.rank))}</li>'
    if not hand or len(hand.piles) <= 3:
        piles += f'<div class="zl-motto" data-key="motto"><span>{_MOTTO}</span></div>'
    latest = bool(bankers) and bankers[-1] is cards[-1]
    pack = part("pack", back() if unseen else "", class_="zl-stack zl-pack")
    return (
        f'<div class="zl-layout" style="--zl-lines:{lines}"><div class="zl-bank">'
        f'<div class="zl-place"><div class="zl-name">Pack</div>'
        f"{pack}<div>{counted(unseen, 'card')}</div></div>"
        f'<div class="zl-place"><div class="zl-name">Banker</div>'
        f"{_stack(deck, bankers, latest)}</div>"
        + (f'<div class="zl-bads">Bad ranks<ul>{bad}</ul></div>' if bad else "")
        + f'</div><div class="zl-piles" role="group" aria-label="The players\' piles">{piles}</div>'
        "</div>"
    )


def _bankers_cards(hand: Hand, cards: Sequence[Card]) -> tuple[Card, ...]:
    if _swept(hand):
        return (cards[-1],)
    return tuple(card for card in cards if card.rank == hand.banker_rank)


def _swept(hand: Hand) -> bool:
    return hand.events[-1].kind == "sweep"


def _last_card(hand: Hand) -> Event:
    return next(event for event in reversed(hand.events) if event.turns_a_card)


def _just_closed(hand: Hand, pile: Pile) -> bool:
    """A matched pile stays for one step, so that the learner sees the match."""
    last = _last_card(hand)
    return last.kind == "close" and last.rank == pile.rank


@lru_cache(maxsize=256)  # a card changes only one stack
def _stack(deck: Deck, cards: tuple[Card, ...], latest: bool) -> str:
    shown = cards[-_TALLEST_STACK:]
    faces = "".join(
        f'<div data-key="{card.rank}{card.suit}{at}">{face(card, deck)}</div>'
        for at, card in enumerate(shown)
    )
    state = " zl-fresh" if latest else "" if shown else " zl-empty"
    return part("cards", faces, class_=f"zl-stack{state}", style=f"--zl-cards:{len(shown)}")


def _pile(hand: Hand, pile: Pile, cards: tuple[Card, ...], controls: str) -> str:
    deck = hand.rules.deck
    latest = hand.cards[-1] == pile.rank and not _swept(hand)
    if not pile.payout:
        name = "Matched"
    elif pile.height > 1:
        name = pile_name(pile.height)
    else:
        name = "Single" if pile.origin == "fresh" and not latest else pile.origin.capitalize()
    pays = f"<span>pays</span> {ratio(pile.payout)}" if pile.payout else "closed"
    inside = (
        f'<div class="zl-name">{name}</div>{_stack(deck, cards, latest)}'
        f'<div class="zl-pays">{pays}</div>'
        f'<div class="zl-stakes">{_stakes(hand, pile)}</div>{controls}'
    )
    label = f"Pile of the {deck.rank_name(pile.rank)}"
    return part(pile.rank, inside, class_="zl-place", role="group", aria_label=label)


def _stakes(hand: Hand, pile: Pile) -> str:
    """The chips on a pile, and what the last card won or lost there."""
    results: dict[str, Chips] = {}
    for bet, gain in _last_card(hand).results:
        if bet.rank == pile.rank:
            results[bet.player] = results.get(bet.player, 0) + gain
    backers = dict.fromkeys(bet.player for bet in hand.bets if bet.rank == pile.rank)
    marks = [(name, "zl-stake", mixed(hand.staked(name, pile.rank))) for name in backers]
    marks += [
        (name, "zl-won" if gain > 0 else "zl-lost", signed(gain))
        for name, gain in results.items()
        if name not in backers
    ]
    return "".join(
        f'<div class="{style}" title="{escape(name)}"><span>{escape(name)}</span> <b>{amount}</b>'
        "</div>"
        for name, style, amount in marks
    )
