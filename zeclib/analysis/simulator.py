"""Fast simulation: thousands of hands at a time walk through the table of positions."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from zeclib.analysis.chain import OVER, START, Chain
from zeclib.analysis.question import Of, Question
from zeclib.analysis.stand_in import Function
from zeclib.deals.deal import Deal, bag_for, without_deck
from zeclib.deals.shuffling import simulate_deal
from zeclib.engine import Deck, Rules
from zeclib.engine.errors import whole
from zeclib.game.dealing import generator, new_seed
from zeclib.laws.errors import TooBigError
from zeclib.laws.sample import MOST_RESULTS, Sample
from zeclib.running.progress_bar import progress_bar
from zeclib.strategies import Strategy
from zeclib.text.numbers import decimal
from zeclib.text.wording import counted

MOST_SLOTS = 2**25  # of four bytes each
MOST_DEALT = 100_000_000  # on average, in looking for hands that meet a condition

# Changing either of these changes what every seed gives.
_BATCH = 2**14  # hands that walk together: few enough to stay in the processor's cache
_STRIDE = 8  # cards turned before the finished hands are set aside


class _Board(NamedTuple):
    """A row of `width` slots for each position and count so far, then one for each outcome.

    A slot holds the start of the row that it leads to. Every unseen card has the same number of
    slots in a row, and any left over lead back to that row. So a few random bits pick a slot, and
    the cards are exactly equally likely.
    """

    slots: NDArray[np.int32]
    width: int
    outcomes: list[int]


def simulate(
    rules: Rules | Deal,
    strategy: Strategy | str | None = None,
    of: Of = "banker_net",
    hands: int = 10_000,
    seed: int | str | None = None,
    *,
    given: Function | None = None,
    position: Iterable[int] | None = None,
    deck: Deck | Mapping[Any, int] | None = None,
) -> Sample:
    """Run a deal, an experiment or a whole hand many times, and return the results as a `Sample`.

    It takes the arguments of `exact`, and two more.

    - `hands` is the number of results, up to 20 million. A run that returns `REDEAL` does not count
      towards it, and nor does a hand that fails `given`.
    - `seed` is a whole number or a word. Without one, every call gives other results.

    A run of over a second shows a progress bar, and can be interrupted.

    A deal is called on really shuffled packs, and an experiment is really run. Neither uses the
    solver, so `compare` is then a true check of `exact`. Any function will do, if at least one run
    in 1,000 counts.

    A seed gives the same results to the same question in every release and on every supported
    Python, and a longer run begins with the results of a shorter one. With one deck, a seed gives
    the same packs to every deal.

    Those promises cover the functions of `random` that `exact` can follow. The seed also seeds the
    rest of `random` and numpy's shared generator, but not a generator that you made. Afterwards
    your own random numbers go on as if nothing had been drawn.

    For a whole hand, another `of` may get other hands from the same seed, so two runs must not be
    paired up. To have several facts of the same hands, ask for them together:

    >>> from zeclib import ZECCHINETTA, simulate
    >>> both = simulate(ZECCHINETTA, "every_card", ("banker_net", "length"), hands=1000, seed=1)
    >>> nets, lengths = both.marginal("banker_net"), both.marginal("length")
    >>> (nets[0], lengths[0]) == both[0]
    True
    """
    hands = whole(_without_exponent(hands), "The number of hands", 1)
    if hands > MOST_RESULTS:
        raise TooBigError(
            f"simulate deals at most {MOST_RESULTS:,} hands at a time. Ask for fewer, or use "
            "exact, which gives the answer that more hands would only creep towards."
        )
    if callable(rules):
        bag = bag_for(rules, strategy, of, given, position, deck)
        return simulate_deal(rules, bag, hands, seed)
    bits = np.random.PCG64(new_seed(generator(seed)))
    question = Question(rules, without_deck(strategy, deck), of, given, position)
    board = _lay_out(question.chain)
    results = question.results(board.outcomes)
    if given is not None:
        _require_enough(question.chain, results, hands)
    values = {value: code for code, value in enumerate(dict.fromkeys(results.values()))}
    unwanted = len(values)
    codes = np.array(
        [values[results[count]] if count in results else unwanted for count in board.outcomes],
        np.min_scalar_type(unwanted),
    )
    order, done = np.empty(hands, codes.dtype), 0
    with progress_bar(hands, "Simulating") as advance:
        while done < hands:
            batch = codes.take(_walk(board, bits))
            kept = (batch if given is None else batch[batch != unwanted])[: hands - done]
            order[done : done + len(kept)] = kept
            done += len(kept)
            advance(len(kept))
    return Sample._from_codes(list(values), order, question.name, "Simulated")


def _require_enough(chain: Chain, wanted: Iterable[int], hands: int) -> None:
    chance = Fraction(sum(chain.ways[count] for count in wanted), sum(chain.ways.values()))
    if hands > (most := int(chance * MOST_DEALT)):
        fewer = f"Ask for at most {counted(most, 'hand')}, or use" if most else "Use"
        raise TooBigError(
            f"Hands that meet the condition are too rare: their chance is {decimal(chance, 2)}, so "
            f"finding {hands:,} would mean dealing more than {MOST_DEALT:,}. {fewer} exact, which "
            "does not mind how rare they are."
        )


def _without_exponent(hands: object) -> object:
    """Python reads 1e6 as a float, but it is a fine way to write a million."""
    return int(hands) if isinstance(hands, float) and hands.is_integer() else hands


def _lay_out(chain: Chain) -> _Board:
    table = chain.moves
    width = 1 << (chain.cards[START] - 1).bit_length()
    rows = [(START, 0)]
    numbers, outcomes = {rows[0]: 0}, dict[int, int]()
    targets: list[int] = []
    lengths: list[int] = []
    for row, (here, total) in enumerate(rows):  # which grows as new rows are found
        each, spare = divmod(width, chain.cards[here])
        for cards, gain, to in table[here]:
            if to == OVER:
                targets.append(~outcomes.setdefault(total + gain, len(outcomes)))
            elif to == START:
                targets.append(0)
            else:
                targets.append(numbers.setdefault((to, total + gain), len(rows)))
                if len(numbers) > len(rows):
                    rows.append((to, total + gain))
            lengths.append(cards * each)
        targets.append(row)
        lengths.append(spare)
        if (max(len(rows), len(table)) + len(outcomes)) * width > MOST_SLOTS:
            raise TooBigError(
                "These rules have too many positions to simulate with so large a pack. Try fewer "
                "cards, fewer payouts or fewer facts, or deal real hands with play."
            )
    ends = np.array(targets + [~outcome for outcome in range(len(outcomes))], np.int32)
    starts = np.where(ends < 0, len(rows) + ~ends, ends).astype(np.int32) * width
    return _Board(np.repeat(starts, lengths + [width] * len(outcomes)), width, list(outcomes))


def _walk(board: _Board, bits: np.random.PCG64) -> NDArray[np.int32]:
    """The outcome of each of a batch of hands, as its place in `board.outcomes`."""
    finish = len(board.slots) - len(board.outcomes) * board.width
    ends, playing = np.empty(_BATCH, np.int32), np.arange(_BATCH)
    rows = np.zeros(_BATCH, np.int32)
    while len(playing):
        # Raw bits are the one stream that numpy promises never to change.
        words = bits.random_raw(len(playing) * _STRIDE // 4).astype("<u8", copy=False)
        for picks in (words.view("<u2") & (board.width - 1)).reshape(_STRIDE, -1):
            rows = board.slots.take(rows + picks)
        ends[playing] = rows
        unfinished = np.flatnonzero(rows < finish)
        playing, rows = playing[unfinished], rows[unfinished]
    return (ends - finish) // board.width
