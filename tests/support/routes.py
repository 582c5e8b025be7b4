"""For the ROUTES of a lesson's tests: see the first section of docs/extending.md."""

from collections import Counter
from fractions import Fraction

from zeclib.questions import Variant, question

IN_WORDS = object()  # the route of a choice in which there is nothing to compute


def share(outcomes, event):
    """The probability of an event, by going through equally likely outcomes."""
    results = [bool(event(outcome)) for outcome in outcomes]
    return Fraction(sum(results), len(results))


def hits(some, out_of):
    """Equally likely outcomes, of which some are True."""
    return [True] * some + [False] * (out_of - some)


def shown(slug, name, **values):
    """A figure that a question gives the learner, for a route that works backwards from it."""
    written = {key: str(value) for key, value in values.items()}
    return Fraction(str(Variant(question(slug), written).numbers[name]))


def tree_of(outcomes, ends=False):
    """The cells of a tree by their addresses, from equally likely paths through it."""
    ways = Counter(path[:steps] for path in outcomes for steps in range(len(path) + 1))
    cells = {", ".join(path): Fraction(ways[path], ways[path[:-1]]) for path in ways if path}
    whole = {" then ".join(path): Fraction(ways[path], ways[()]) for path in set(outcomes)}
    return cells | whole if ends else cells
