"""The chances of a deal or an experiment as formulas, each with its working."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, reduce
from operator import add
from typing import Any

from sympy import Expr, Rational, S, Symbol

from zeclib.deals.deal import REDEAL, Bag, Deal, DealError, NotExact, bag_for, name_of
from zeclib.deals.following.letters import has_symbols, symbols_in, with_letters
from zeclib.deals.holding import Range, range_of
from zeclib.deals.recording import TooManyPaths, graphs_of
from zeclib.deals.solving import Solution
from zeclib.deals.symbols import InSymbols, NoFormula, r, s
from zeclib.engine import Deck, RuleError
from zeclib.engine.errors import whole
from zeclib.laws.errors import TooBigError
from zeclib.laws.values import (
    Value,
    all_numbers,
    in_order,
    read_event,
    read_number,
    read_value,
    require_numbers,
)
from zeclib.text.numbers import with_minus, written
from zeclib.text.wording import listed, literally
from zeclib.working import drawing
from zeclib.working.choosing import Graphs, Solved
from zeclib.working.event import LEFT_OUT
from zeclib.working.graph import chances_from
from zeclib.working.law import asked, chance_in_words
from zeclib.working.lines import Working
from zeclib.working.terms import Chance, Values, as_expr, pieces, plain, value_of
from zeclib.working.tree import tree_of

Counts = Deck | Mapping[Any, Any] | None
_MOST_ROWS = 16
_MOST_TERMS = 60_000  # of all the polynomials that are multiplied to add up the paths


def derive(deal: Deal, deck: Counts = None) -> "DerivedLaw":
    """Return the chance of each result of a deal or an experiment as a formula.

    - `deal` is a function, as for `exact`.
    - `deck` is a `Deck` or a bag of counts. For any `Deck`, the formulas are in the sympy symbols
      `r` and `s`, for a pack of r ranks with s copies of each. The deck only gives the numbers that
      are shown beside them, and is the Italian 40 if it is left out.

    The result is a `DerivedLaw`. docs/deals.md#formulas says which functions have a formula. For
    any other, a `RuleError` names the condition that fails.

    >>> from zeclib import Deck, derive
    >>> matches = derive(lambda pack: pack[1:4].count(pack[0]))
    >>> matches.mean
    3*(s - 1)/(r*s - 1)
    >>> matches.packs, matches.holds_for(Deck.french())
    ('every pack with rs ≥ 4', True)

    Symbols of your own can be the counts in a bag of up to 12 kinds, the chance in `random() < p`,
    the weights in `choices`, and the sides of a die. With no symbol at all, as for a bag whose
    counts are numbers, the chances are numbers.

    >>> import random
    >>> from sympy import symbols
    >>> a, b, n, p = symbols("a b n p")
    >>> socks = derive(lambda bag: bag[0] == bag[1], {"red": a, "blue": b})
    >>> socks.packs, socks.working(at={a: 3, b: 2}).value
    ('every bag with a + b ≥ 2', 2/5)
    >>> derive(lambda: sum(random.random() < p for _ in range(5)))[2]
    10*p**2*(1 - p)**3
    >>> derive(lambda: len({random.randint(1, n) for _ in range(3)}))[3]
    (n - 2)*(n - 1)/n**2
    """
    if not callable(deal):
        raise RuleError(f"derive takes a deal, which is a function of a pack, not {deal!r:.40}.")
    counts = _read_counts(deal, deck)
    inside = symbols_in(deal)
    letters = {it for each in inside for it in each.free_symbols}
    if isinstance(counts, Deck):
        if clash := [it.name for it in letters if it.name in ("r", "s")]:
            raise NoFormula(deal, f"it has a symbol {clash[0]}, and r and s describe the pack")
        letters |= {r, s}
    elif counts:
        letters |= {it for each in counts.values() for it in S(each).free_symbols}
    if not letters:
        law = Solution(deal, bag := None if counts is None else Bag.of(counts)).law()
        chances = {value: Fraction(chance.p, chance.q) for value, chance in law.items()}
        return DerivedLaw(chances, graphs_of(deal, bag), counts, None, law.source)
    try:
        return _in_symbols(deal, counts, sorted(letters, key=str))
    except TooBigError:
        why = "it can go too many ways to work through in symbols"
    except (DealError, NotExact) as error:
        if inside or not isinstance(counts, Deck):
            raise
        why = f"not every pack can be dealt. {getattr(error, 'problem', str(error)).rstrip('.')}"
    if isinstance(counts, Deck) and not inside:
        with suppress(TooBigError):
            Solution(deal, Bag.of(counts)).law()  # to show any fault with cards that are known
    raise NoFormula(deal, why)


def _read_counts(deal: Deal, deck: Counts) -> Counts:
    """Read the pack or the bag. An experiment has none."""
    if not isinstance(deck, Mapping) or not any(map(has_symbols, deck.values())):
        bag = bag_for(deal, None, "banker_net", None, None, deck)
        if bag and isinstance(deck, Mapping):
            return dict(zip(*bag, strict=True))
        return bag and (deck or Deck.italian())
    bag_for(deal, None, "banker_net", None, None, dict.fromkeys(deck, 1))
    counts = {
        kind: it if has_symbols(it) else whole(it, f"The count of {kind!r:.40}", 0, 1000)
        for kind, it in deck.items()
    }
    if len(counts) > 12:
        raise NoFormula(deal, "a bag with symbols can have at most 12 kinds of thing")
    return {kind: it for kind, it in counts.items() if it != 0}


def _in_symbols(deal: Deal, counts: Counts, letters: Sequence[Expr]) -> "DerivedLaw":
    with with_letters(deal):
        for symbol, name in symbols_in(deal).items():
            why = f"{symbol} is inside {name}. Keep each symbol in a variable of its own"
            raise NoFormula(deal, why)
        try:
            followed = InSymbols(deal, counts, letters, is_tree=True)
        except TooManyPaths:
            followed = InSymbols(deal, counts, letters, is_tree=False)
    terms = 0

    def spend(chance: Chance) -> None:
        nonlocal terms
        terms += len(getattr(chance, "numer", ())) + len(getattr(chance, "denom", ()))
        if terms > _MOST_TERMS:
            raise TooBigError

    chances = chances_from(followed.root, spend)
    if not (kept := followed.field.one - chances.pop(REDEAL, 0)):
        each = "for every pack" if counts else "every time"
        raise DealError(f"{name_of(deal)} returns REDEAL {each}.")
    chances = {value: chances[value] / kept for value in in_order(chances)}
    holds = range_of(followed, counts, as_expr(kept))
    return DerivedLaw(chances, [lambda: followed.root], counts, holds, letters=letters)


class DerivedLaw(Mapping[Value, Expr]):
    """What `derive` returns. It maps each result to a sympy expression, and any other value to 0.

    If the results are `True` and `False`, a notebook shows the working for `True`. Otherwise it
    shows the formula for each result.
    """

    def __init__(
        self,
        chances: Mapping[Value, Chance],
        graphs: Graphs,
        counts: Counts,
        holds: Range | None,
        source: str = "",
        letters: Sequence[Expr] = (),
    ) -> None:
        self._chances, self._graphs, self._counts = chances, graphs, counts
        self._holds, self._source, self._letters = holds, source, letters
        self._formulas = {value: as_expr(chance) for value, chance in chances.items()}

    def __getitem__(self, value: object) -> Expr:
        return self._formulas.get(read_value(value), S.Zero)

    def __contains__(self, value: object) -> bool:
        return read_value(value) in self._chances

    def __iter__(self) -> Iterator[Value]:
        return iter(self._chances)

    def __len__(self) -> int:
        return len(self._chances)

    @cached_property
    def mean(self) -> Expr:
        """The mean result, as a formula."""
        require_numbers(self, "A mean")
        terms = (it * value.numerator / value.denominator for value, it in self._chances.items())
        return as_expr(reduce(add, terms))

    def holds_for(self, numbers: Deck | Mapping[Any, object]) -> bool:
        """Say whether the formulas hold for a `Deck`, or for numbers such as `{a: 3, b: 2}`.

        It errs on the safe side, so a formula may also hold for a few smaller packs.
        """
        return self._holds is None or self._holds.allows(self._values(numbers))

    @property
    def packs(self) -> str:
        """The packs or values for which the formulas hold, in words."""
        return "these numbers only" if self._holds is None else str(self._holds)

    def working(self, event: object = None, *, at: Mapping[Any, object] | None = None) -> Working:
        """Return the `Working` for an event's chance, in symbols.

        `event` is a result, a set of results, or a test such as `lambda total: total > 9`. With
        none, it is the working for the chance of `True`, or else for the mean.

        `at` gives numbers to show beside the symbols, as in `at={a: 3, b: 2}`. The deck gives those
        for r and s. If the numbers are too small for some step, only the answer is shown in
        numbers.
        """
        values = self._shown(at)
        solved = Solved(self, self._graphs, self._about(values), values, self._label)
        if (event := asked(event, self)) is None:
            return solved.mean("The mean result", self.mean)
        happens = read_event(event, self)
        wanted = list(filter(happens, self))
        answer = as_expr(reduce(add, (self._chances[it] for it in wanted))) if wanted else S.Zero
        subject = chance_in_words("result", event, wanted, self)
        return solved.chance(subject, happens, answer)

    def _label(self, outcome: Value) -> Value:
        return LEFT_OUT if outcome is REDEAL else outcome

    def _values(self, given: Deck | Mapping[Any, object]) -> dict[Expr, Expr]:
        if isinstance(given, Deck):
            given = {r: given.ranks, s: given.copies}
        if not isinstance(given, Mapping):
            raise RuleError(f"Give a number for each symbol, as in {{p: 0.3}}, not {given!r:.40}.")
        named = {it.name if isinstance(it, Symbol) else it: n for it, n in given.items()}
        if isinstance(self._counts, Deck):
            named = {"r": self._counts.ranks, "s": self._counts.copies} | named
        names = [it.name for it in self._letters]
        if set(named) != set(names):
            raise RuleError(
                f"Give a number for each of the symbols {listed(names)}, and for no other."
                if names
                else "It has no symbols to give numbers for."
            )
        return {it: Rational(read_number(named[it.name], it.name)) for it in self._letters}

    def _shown(self, at: Mapping[Any, object] | None) -> Values | None:
        """The numbers that stand beside the symbols, if there are any."""
        if at is not None:
            if not self.holds_for(at):
                raise RuleError(f"The formula is for {self.packs}, so not for those numbers.")
            return self._values(at)
        has_all = set(self._letters) == ({r, s} if isinstance(self._counts, Deck) else set())
        return self._values({}) if has_all and self.holds_for({}) else None

    def _about(self, values: Values | None) -> str:
        if self._holds is None:
            return self._source
        said = []
        if isinstance(self._counts, Deck):
            said.append("The pack has r ranks with s copies of each.")
        elif self._counts:
            kinds = [f"{plain(S(it))} × {kind!s:.30}" for kind, it in self._counts.items()]
            said.append(f"The bag has {listed(kinds)}, not put back.")
        said += [f"This holds for {self.packs}."] * bool(self.packs)
        if values:
            numbers = listed([f"{letter} = {plain(it)}" for letter, it in values.items()])
            said.append(f"Beside the symbols are the numbers for {numbers}.")
        return " ".join(said)

    # Display

    def __repr__(self) -> str:
        lines = [f"{written(value)}: {formula}" for value, formula in self.items()]
        if isinstance(self._counts, Deck):
            return "\n".join([*lines, f"For r ranks with s copies, in {self.packs}."])
        return "\n".join([*lines, self._about(None)]).strip()

    def html(self) -> str:
        """Return what a notebook shows as HTML, for a widget or a page."""
        return drawing.as_html(self._page)

    def _repr_markdown_(self) -> str:
        return drawing.as_markdown(self._page)

    @cached_property
    def _page(self) -> drawing.Page:
        """The working for True; or else each result's formula, and the mean's."""
        if all(isinstance(value, bool) for value in self):
            return drawing.page_of(self.working())
        values, rows = self._shown(None), []
        results = [(literally(with_minus(written(it))), self[it]) for it in self][:_MOST_ROWS]
        for words, formula in results + [("The mean", self.mean) for _ in range(all_numbers(self))]:
            numbers = [] if values is None else drawing.in_numbers(value_of(formula, values))
            rows.append(drawing.Row(words, pieces(formula) if self._letters else (), numbers))
        more = f"Only the first {_MOST_ROWS} results are shown. " * (len(self) > _MOST_ROWS)
        example = next((str(it) for it in self if type(it) is int), "result")
        rows.append(drawing.Row(f"{more}For the working of one, add `.working({example})`."))
        heading = f"**The chance of each result.** {literally(self._about(values))}"
        return drawing.Page(heading, rows, tree_of(self._graphs, self._label))
