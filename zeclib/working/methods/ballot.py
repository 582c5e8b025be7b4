"""The ballot problem, by reflection: one of two sorts stays ahead through a whole pack."""

from zeclib.formulas.notation import Minus
from zeclib.working.event import Event
from zeclib.working.graph import Node, Shows, has_loops, nodes_from
from zeclib.working.lines import Draft
from zeclib.working.terms import Choose, multiplied, over

_LENGTH = 8.5
_MOST_STATES = 40_000


def ballot(event: Event) -> Draft | None:
    """Works a chance out, if the event is that one sort is always ahead, or is never behind."""
    answers = [branch.answer for node in nodes_from(event.root) for branch in node.branches]
    shown = [it for it in answers if type(it) is Shows and it.draw.place]
    if len(shown) < len(answers) or len({it.draw.source for it in shown}) != 1:
        return None
    source, sorts = shown[0].draw.source, {it.faces for it in shown}
    if event.is_known_already or source.is_put_back or len(sorts) != 2 or has_loops(event.root):
        return None
    if not all(source.count(it).is_Integer and source.label(it) for it in sorts):
        return None
    for theirs, ours in (sorted(sorts), sorted(sorts, reverse=True)):
        more, fewer = source.count(ours), source.count(theirs)
        if more + fewer != source.size or not 1 < fewer <= more or more * fewer > _MOST_STATES:
            continue
        a, b, noun = source.label(ours), source.label(theirs), source.noun
        if _is_a_lead(event.root, {ours: int(more), theirs: int(fewer)}, least=1):
            reason = (
                f"It happens just when “{a}” is ahead of “{b}” after every {noun}. An order that "
                f"starts with “{b}” fails, and must come to a tie. Swapping the two up to that "
                f"tie gives, just once, each order that starts with “{a}” and fails. So double "
                f"the chance of starting with “{b}”, and take that from 1."
            )
            term = Minus(1, multiplied([2, over(fewer, source.size)]))
            return Draft("reflection", _LENGTH, reason, term)
        if _is_a_lead(event.root, {ours: int(more), theirs: int(fewer)}, least=0):
            reason = (
                f"It happens just when “{a}” is never behind “{b}”. In an order that fails, swap "
                f"the two up to the {noun} at which “{b}” first leads. That gives, just once, each "
                f"order with {more + 1} of “{a}” and {fewer - 1} of “{b}”. Count those, out of all "
                "the equally likely orders, and take that from 1."
            )
            term = Minus(1, over(Choose(source.size, fewer - 1), Choose(source.size, fewer)))
            return Draft("reflection", _LENGTH, reason, term)
    return None


def _is_a_lead(root: Node, counts: dict[int, int], least: int) -> bool:
    """Whether, in every order, the outcome is that the first sort always leads by so many."""
    ours, theirs = counts
    level = {(root, 0, True)}  # where the graph is, how many of ours are out, and if they have led
    for place in range(1, sum(counts.values()) + 1):
        level = {
            (_after(node, place, sort), out, has_led and 2 * out - place >= least)
            for node, before, has_led in level
            for sort, out in ((ours, before + 1), (theirs, before))
            if out <= counts[ours] and place - out <= counts[theirs]
        }
        if len(level) > _MOST_STATES:
            return False
    return all(node.outcome is has_led for node, _, has_led in level)


def _after(node: Node, place: int, sort: int) -> Node:
    """Where that draw leads. A node that asks about another draw is left as it is."""
    for branch in node.branches:
        answer = branch.answer
        if type(answer) is Shows and (answer.draw.place, answer.faces) == (place, sort):
            return branch.to
    return node
