"""Inclusion and exclusion, where any so many of some events are as likely as any other so many."""

from collections.abc import Iterator
from itertools import islice, product

from sympy import Expr, Integer, S

from zeclib.working.event import Event
from zeclib.working.graph import Shows, has_loops, paths_to
from zeclib.working.lines import Draft
from zeclib.working.terms import Alternating, Choose, Factorial, choose, multiplied, over, power
from zeclib.working.wording import draws_in_words, it_does

_METHOD, _LENGTH = "inclusion and exclusion", 8.5
_FEWEST, _MOST = 3, 60  # events
_FOR_ANY, _FOR_NONE = ("Add", "take off", "put back"), ("From 1 take", "put back", "take off")

# What happens, what one of the events is called, and the sum over the sets of each size.
Found = tuple[str, str, list[Expr]]


def inclusion_and_exclusion(event: Event) -> Iterator[Draft]:
    """Works a chance out, if it is that of any match or none, or of any missing face or none."""
    if event.is_known_already:
        return
    for method, none in product((_matches, _faces_missed), (False, True)):
        if found := method(event, none):
            said, one, terms = found
            first, second, third = _FOR_NONE if none else _FOR_ANY
            reason = (
                f"{said} {first} the chance of each {one}, {second} that of each pair of them, "
                f"{third} that of each three, and so on. This is inclusion and exclusion."
            )
            yield Draft(_METHOD, _LENGTH, reason, Alternating(*[S.One] * none, *terms))


def _matches(event: Event, none: bool) -> Found | None:
    """The outcome `none` has one path, on which each of some cards lacks faces of its own."""
    paths = [] if has_loops(event.root) else list(islice(paths_to(event.root, none), 2))
    answers = [it.answer for path in paths for it in path if type(it.answer) is Shows]
    if len(paths) != 1 or not _FEWEST <= len(answers) == len(paths[0]) <= _MOST:
        return None
    source, draws = answers[0].draw.source, [it.draw for it in answers]
    cells, many = [source.every & ~it.faces for it in answers], len(answers)
    are_apart = sum(cells).bit_count() == sum(cell.bit_count() for cell in cells)
    if source.is_put_back or any(it.source is not source for it in draws) or not are_apart:
        return None
    sizes, labels = set(map(source.count, cells)), list(map(source.label, cells))
    if len({it.place for it in draws} - {None}) < many or len(sizes) > 1 or not all(labels):
        return None
    copies, size = sizes.pop(), source.size
    first, second, *_, last = (
        f"{draw.name} is {label}" for draw, label in zip(draws, labels, strict=True)
    )
    in_turn = [(at + 1, 1 << at) for at in range(many)]
    if many > _FEWEST and [(d.place, c) for d, c in zip(draws, cells, strict=True)] != in_turn:
        return None  # "and so on" would say nothing
    then = "or if" if many == _FEWEST else "and so on until"
    said = f"There is a match if {first}, or if {second}, {then} {last}."
    said += f" {it_does(none)} just when there is none."
    counts = range(1, many + 1)
    if size == many:
        said += " The chances of all the sets of k matches add up to 1/k!, for each k."
        return said, "match", [over(S.One, Factorial(k)) for k in counts]
    return (
        said,
        "match",
        [over(multiplied([choose(many, k), power(copies, k)]), _orders(size, k)) for k in counts],
    )


def _orders(size: Expr, taken: int) -> Expr:
    """The ways to deal so many cards in order."""
    return multiplied((size - out for out in range(taken)), is_regular=True)


def _faces_missed(event: Event, none: bool) -> Found | None:
    """The outcome `none` comes just when every face is among the draws."""
    if not event.patterns:
        return None
    draws, labels, kinds, copies, aspect = event.patterns
    if not (kinds.is_Integer and copies.is_Integer and _FEWEST <= kinds <= min(len(draws), _MOST)):
        return None
    if any((label is none) != (len(shape) == kinds) for shape, label in labels.items()):
        return None
    source, many = draws[0].source, len(draws)

    def missing(faces: int) -> Expr:
        left = source.size - faces * copies
        if source.is_put_back:
            return power(over(left, source.size), many)
        return over(Choose(left, many), Choose(source.size, many))

    can_be_missed = (k for k in range(1, kinds) if missing(k).doit() != 0)
    terms = [multiplied([Integer(choose(kinds, k).doit()), missing(k)]) for k in can_be_missed]
    them = draws_in_words(draws)
    said = f"{it_does(none)} just when none of the {kinds} {aspect}s is missing from {them}."
    return (said, f"{aspect} being missing", terms) if len(terms) > 1 else None
