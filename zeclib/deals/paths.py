"""Every way through a deal, with its exact chance.

The deal is run on a real pack, and on stand-ins for the same cards, which note its questions. Each
answer that it did not get, and could have, starts another path: find a pack that fits, and repeat.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from random import Random
from typing import Any, NamedTuple, NoReturn

from zeclib.analysis.distribution import Distribution
from zeclib.analysis.errors import TooBigError
from zeclib.analysis.values import Value
from zeclib.budget import Budget, quietly
from zeclib.deals.counting import Counting, kinds_of
from zeclib.deals.deal import REDEAL, Bag, Deal, DealError, name_of, outcomes_on, same_again
from zeclib.deals.fitting import fitting_pack
from zeclib.deals.knowledge import Answer, Known, Question, Race, Rank
from zeclib.deals.stand_ins import Follower, Log, places_read

MOST_WORK = 1_200_000  # in steps of a few microseconds, which are counted and not timed
CHECKS = 300  # further real packs, shared among the paths by their chances
_TRIES = 200  # of one pack, to catch a deal with chance of its own
_MOST_FACE_UP = 16
KEPT = 64  # cards of the pack at each end
_AT_ONCE = 64  # paths, as it is slow to start and stop counting lines


@dataclass(slots=True)
class Fork:
    """A point in the deal. An end has no question, but an outcome and a pack that leads to it."""

    chance: Fraction
    question: Question | None = None
    branches: dict[Answer, "Fork"] = field(default_factory=dict)
    outcome: Value = None
    pack: Sequence[int] = ()

    def ends(self) -> Iterator["Fork"]:
        waiting = [self]
        while waiting:
            fork = waiting.pop()
            waiting += reversed(fork.branches.values())
            if fork.question is None:
                yield fork


class _Path(NamedTuple):
    fork: Fork
    known: Known
    log: Log = []  # how it must begin
    tail: Sequence[int] = ()


class _Misled(Exception):
    """The stand-ins were not fit for this deal. They have been changed, so start again."""


class Paths:
    def __init__(self, deal: Deal, bag: Bag, budget: Budget | None = None) -> None:
        self.deal, self.bag, self._codes = deal, bag, bag.codes
        self.budget = budget or Budget(deal)
        self.follower = Follower(deal, bag, self.budget)
        self.counting = Counting(kinds_of(bag.copies), self.spend)
        self.nothing_known = Known((1 << len(bag.ranks)) - 1)
        self._work, self._chance = 0, Random(0)
        self._misled_by: DealError | None = None
        with quietly():
            while not self._explored():
                pass

    def law(self) -> Distribution:
        chances: dict[Value, Fraction] = defaultdict(Fraction)
        for end in self.root.ends():
            chances[end.outcome] += end.chance
        if not (kept := 1 - chances.pop(REDEAL, 0)):
            problem = f"{name_of(self.deal)} returns REDEAL for every pack, so no deal counts."
            raise DealError(problem, self.real(end.pack))
        return Distribution({value: chance / kept for value, chance in chances.items()}, "result")

    def real(self, pack: Sequence[int]) -> list[Any]:
        return list(map(self.bag.ranks.__getitem__, pack))

    def started(self) -> None:
        """For a subclass: whatever was noted before this no longer stands."""

    def noted(self, pack: list[int], log: Log, outcome: Value) -> None:
        """For a subclass, which may refuse a path."""

    def _explored(self) -> bool:
        self.started()
        self.root = Fork(Fraction(1))
        waiting = [_Path(self.root, self.nothing_known)]
        try:
            while waiting:
                batch = waiting[-_AT_ONCE:]
                del waiting[-_AT_ONCE:]
                dealt = self._dealt(batch)
                with self.budget.counting(unless_safe=True):
                    runs = [self._run(path, *it) for path, it in zip(batch, dealt, strict=True)]
                ends = [self._grown(*run, waiting) for run in runs]
                ends = [end for end in ends for _ in range(int(CHECKS * end.fork.chance))]
                for end, (pack, outcome) in zip(ends, self._dealt(ends), strict=True):
                    if outcome != end.fork.outcome:
                        self._mend(pack, outcome)
        except _Misled:
            return False
        return True

    def _dealt(self, paths: list[_Path]) -> list[tuple[list[int], Value]]:
        """A real pack for each path, and what the deal makes of it."""
        packs, lines = [], self.budget.lines
        for _, known, _, tail in paths:
            self.spend(10 + self.bag.size // 8 + len(known.group))
            packs.append(fitting_pack(known, self._codes, tail, self.counting, self._chance))
        with self.budget.counting():
            outcomes = outcomes_on(self.deal, [*map(self.real, packs)], self.budget)
        self.spend((self.budget.lines - lines) // 8)
        return list(zip(packs, outcomes, strict=True))

    def _run(self, path: _Path, pack: list[int], outcome: Value) -> tuple[_Path, _Path]:
        """The path as it was foreseen, and as it went on to its end."""
        follower = self.follower
        followed = follower.follow(pack)
        log, tail = follower.log, follower.tail
        self.spend(len(log))
        if follower.hashed and len(follower.keys) < len(self.bag.ranks):
            self.spend(len(self.bag.ranks) * (3 + len(log) // 8))
            if keys := follower.keys_met(pack):
                follower.keys |= keys
                raise _Misled
        if tail and not places_read(log).isdisjoint(tail):
            follower.racing = False
            raise _Misled
        if followed != outcome or log[: len(path.log)] != path.log:
            self._mend(pack, outcome)
        self.noted(pack, log, outcome)
        return path, _Path(
            Fork(path.fork.chance, outcome=outcome, pack=pack), path.known, log, tail
        )

    def _mend(self, pack: list[int], outcome: Value) -> NoReturn:
        """Real cards did not do as their stand-ins did. Turn cards face up until they do."""
        cards = self.real(pack)
        self._misled_by = self._misled_by or DealError(
            f"{name_of(self.deal)} looks at its cards in a way that cannot be followed exactly, "
            "such as `is` or `type`, or it has a memory. Compare cards with ==, or use simulate.",
            cards,
        )
        with self.budget.counting():
            for again in outcomes_on(self.deal, [cards] * _TRIES, self.budget):
                same_again(self.deal, cards, outcome, again)
            while self.follower.face_up < min(self.bag.size, _MOST_FACE_UP):
                self.follower.face_up += 1
                if self.follower.follow(pack) == outcome:
                    raise _Misled
        raise self._misled_by

    def _grown(self, start: _Path, finish: _Path, waiting: list[_Path]) -> _Path:
        """Add a fork for each new question whose answer was in doubt."""
        (fork, known, foreseen, _), (end, _, log, tail) = start, finish
        for step in range(len(foreseen), len(log)):
            question, given = log[step]
            if known.after(question, given) is known:
                continue
            afters = {each: known.after(question, each) for each in self._answers(question)}
            *counted, last = possible = {each: it for each, it in afters.items() if it is not None}
            chances = {each: self.counting.chance(possible[each]) for each in counted}
            chances[last] = fork.chance - sum(chances.values())
            self.spend(len(counted) * (4 + len(known.group) // 2))
            if chances[given] != fork.chance:
                fork.question = question
                fork.branches = {each: Fork(chance) for each, chance in chances.items() if chance}
                waiting += [
                    _Path(branch, possible[each], [*log[:step], (question, each)], tail)
                    for each, branch in fork.branches.items()
                    if each != given
                ]
                fork = fork.branches[given]
            known = possible[given]
        fork.outcome, fork.pack = end.outcome, end.pack[:KEPT]
        return _Path(fork, known, log, tail)

    def _answers(self, question: Question) -> Sequence[Answer]:
        if isinstance(question, Race):
            return question.field
        return range(len(self.bag.ranks)) if isinstance(question, Rank) else (True, False)

    def spend(self, work: int) -> None:
        self._work += work
        if self._work > MOST_WORK:
            raise self._misled_by or TooBigError(
                f"{name_of(self.deal)} can go too many ways to work through exactly. simulate "
                "will estimate it. Or read fewer cards, or use a smaller pack: arithmetic on a "
                "card, sorting it and printing it each multiply the ways by the number of ranks."
            )
