"""A real pack that fits what is known. It is random enough to test on, and is never counted."""

from collections.abc import Sequence
from functools import partial
from random import Random

from zeclib.deals.counting import Counting, may_lead
from zeclib.deals.knowledge import Known, members


def fitting_pack(
    known: Known, codes: list[int], tail: Sequence[int], counting: Counting, chance: Random
) -> list[int]:
    """`tail` has the places among which any races are run."""
    anchors, loose, shape = known.layout
    placings = counting.placings(shape)
    _, slots, kinds = placings[int(chance.random() * len(placings))]
    ranks: list[int] = []
    for kind in kinds:
        ranks.append(chance.choice([rank for rank in members(kind) if rank not in ranks]))
    of_anchor = {group: ranks[slot] for group, slot in zip(anchors, slots, strict=True)}
    laid = {card: of_anchor[group] for card, group in known.group.items() if group in of_anchor}

    spare = codes.copy()
    for rank in laid.values():
        spare.remove(rank)
    spare = _shuffled(spare, chance) if loose else spare
    open_to = {
        sort: sort.ranks & ~sum({1 << ranks[slots[at]] for at in members(sort.avoids)})
        for sort, _ in shape.loose
    }
    may_be = {card: open_to[sort] for card, sort in loose.items()}

    def lay(card: int, asked: set[int]) -> bool:
        """From the spare cards, or else from a loose card that can do with another."""
        for at, rank in enumerate(spare):
            if may_be[card] >> rank & 1:
                laid[card] = spare.pop(at)
                return True
        for other in may_be:
            if other in laid and other not in asked and may_be[card] >> (rank := laid[other]) & 1:
                asked.add(other)
                if lay(other, asked):
                    laid[card] = rank
                    return True
        return False

    for card in loose:
        lay(card, {card})
    spare = _shuffled(spare, chance)  # or those that were passed over would come next
    for card in sorted(laid):
        spare.insert(card, laid[card])
    return _with_finishes(spare, known, tail, chance) if known.finishes else spare


def _with_finishes(pack: list[int], known: Known, tail: Sequence[int], chance: Random) -> list[int]:
    runners = {runner for field, _ in known.finishes for runner in field}
    rank_of = {each: each.rank if each.card is None else pack[each.card] for each in runners}
    places = [place for place in tail if pack[place] in rank_of.values()]
    cards, finishes, leaders = _shuffled([pack[at] for at in places], chance), known.finishes, []
    while finishes:
        runner, finishes = chance.choice(list(may_lead(finishes)))
        leaders.append(cards.pop(cards.index(rank_of[runner])))  # type: ignore[arg-type]
    for place, rank in zip(places, leaders + cards, strict=True):
        pack[place] = rank
    return pack


def _shuffled(codes: list[int], chance: Random) -> list[int]:
    return sorted(codes, key=partial(next, iter(chance.randbytes(len(codes)))))
