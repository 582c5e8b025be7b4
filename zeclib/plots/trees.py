"""A probability tree, with the product along each path."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import count
from typing import Any

from zeclib.engine.errors import Refusal
from zeclib.plots import data
from zeclib.plots.data import Number
from zeclib.plots.picture import Axes, Picture, drawn
from zeclib.plots.style import BLUE, GREY, INK, ORANGE, PALE_BLUE, PALE_ORANGE, wrapped
from zeclib.text.numbers import legible, written
from zeclib.text.wording import counted

_MOST_STAGES, _MOST_ENDS = 4, 27
_EXAMPLE = '{"pair": "3/39", "no pair": ("36/39", {"match": "6/38", "no match": "32/38"})}'


@dataclass
class _Node:
    path: tuple[str, ...]
    chance: str  # as shown on the branch
    product: Number | None  # None after a "?"
    children: list["_Node"] = field(default_factory=list)
    row: float = 0

    def walk(self) -> Iterator["_Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def total(self) -> str:
        return "?" if self.product is None else legible(written(self.product))


def tree(
    branches: Mapping[Any, Any],
    *,
    stages: Sequence[str] = (),
    highlight: str | Iterable[str | tuple[str, ...]] = (),
    title: str = "",
) -> Picture:
    """Draw a probability tree of up to 4 stages and 27 paths, with the product along each path.

    - `branches` maps each name to its probability or, to branch again, to a pair of its probability
      and more branches. Text such as `"3/39"` is shown uncancelled, and `"?"` leaves a gap for the
      reader.
    - `stages` has a heading for each stage.
    - `highlight` picks out one end or a list of ends, each by its name or by its whole path as a
      tuple.

    >>> from zeclib import plots
    >>> deal = {"pair": "3/39", "no pair": ("36/39", {"match": "6/38", "no match": "?"})}
    >>> picture = plots.tree(deal, stages=["Second card", "Banker's card"], highlight="match")
    """
    root = _Node((), "", Fraction(1))
    _grow(root, branches, count())
    nodes = list(root.walk())
    ends = [node for node in nodes if not node.children]
    depth = max(len(end.path) for end in ends)
    picked = _picked(ends, [highlight] if isinstance(highlight, str) else highlight)
    headings = data.listed(stages, "The stages", depth) if stages else []
    size = 12 if depth <= 2 else 10.5 if depth == 3 else 9
    letters = 30 // depth if depth > 2 else 13

    def draw(ax: Axes) -> None:
        def is_lit(node: _Node) -> bool:
            return any(end.path[: len(node.path)] == node.path for end in picked)

        def put(x: float, row: float, text: str, size: float = size, **style: Any) -> None:
            ax.text(x, row, text, ha="center", va="center", size=size, **style)

        right = depth * 1.17 + 0.35
        ax.set(xlim=(0.15, right + 0.16 * depth), ylim=(len(ends) - 0.5, -1.1))
        ax.axis("off")
        ax.plot(0.2, root.row, "o", color=INK, zorder=5)
        for parent in nodes:
            for node in parent.children:
                x, lit = len(node.path), is_lit(node)
                line, fill = (ORANGE, PALE_ORANGE) if lit else (BLUE, PALE_BLUE)
                fork = x - 0.72 if parent.path else 0.2
                ax.plot(
                    [max(0.2, x - 1), fork, x - 0.28, x], [parent.row] * 2 + [node.row] * 2, "-",
                    color=line, lw=3.5 if lit else 1.5, zorder=2 + lit / 2,
                )  # fmt: skip
                clear = {"boxstyle": "round,pad=0.15", "fc": "white", "lw": 0}
                along = (parent.row + node.row) / 2
                put((fork + x - 0.28) / 2, along, node.chance, bbox=clear)
                box = {"boxstyle": "round,pad=0.35", "fc": fill, "ec": line, "lw": 1 + 1.5 * lit}
                put(x, node.row, wrapped(node.path[-1], letters, 2), bbox=box)
        for end in ends:
            ax.plot([len(end.path), right], [end.row] * 2, ":", color=GREY, lw=1, zorder=1)
            weight = "bold" if end in picked else "normal"
            put(right, end.row, end.total, weight=weight, bbox={"fc": "white", "lw": 0})
        for place, heading in [*enumerate(headings, 1), (right, "Whole path")]:
            put(place, -0.85, wrapped(heading, letters + 3, 2), color=GREY, size=size - 1)

    chance = {node.path: node.chance for node in nodes}

    def told(end: _Node) -> str:
        steps = (f"{name} ({chance[end.path[:n]]})" for n, name in enumerate(end.path, 1))
        return f"{', then '.join(steps)}: {end.total}{', highlighted' * (end in picked)}"

    alt = f"A probability tree with {counted(len(ends), 'path')}"
    alt += f" through {', '.join(map(str, headings))}" * bool(headings)
    alt += f". {'; '.join(map(told, ends))}."
    return drawn(draw, alt, title, height=0.7 + len(ends) * (0.75 if len(ends) <= 4 else 0.52))


def _grow(parent: _Node, branches: object, rows: Iterator[int]) -> None:
    where = f"The branches after {parent.path[-1]!r}" if parent.path else "The first branches"
    if len(parent.path) == _MOST_STAGES:
        raise Refusal(f"A tree can show {_MOST_STAGES} stages at most.")
    chances = []
    for name, branch in data.mapping(branches, where, _EXAMPLE).items():
        forks = isinstance(branch, tuple | list) and len(branch) == 2
        given = branch[0] if forks else branch
        if isinstance(given, Mapping):
            raise Refusal(f"Give {name!r} a probability before its branches: {_EXAMPLE}.")
        node = _Node((*parent.path, str(name)), "?", None)
        if given != "?":
            chances.append(chance := data.amount(given, f"The probability of {name!r}"))
            node.chance = given if isinstance(given, str) else legible(written(chance))
            node.product = None if parent.product is None else parent.product * chance
        parent.children.append(node)
        if forks:
            _grow(node, branch[1], rows)
        else:
            node.row = next(rows)
            if node.row == _MOST_ENDS:
                raise Refusal(f"A tree can show {_MOST_ENDS} paths at most. Group some.")
    if len(chances) == len(parent.children) or sum(chances) > 1:
        data.check_total(chances, where)
    parent.row = (parent.children[0].row + parent.children[-1].row) / 2


def _picked(ends: list[_Node], wanted: Iterable[object]) -> list[_Node]:
    picked = []
    for one in wanted:
        tail = tuple(map(str, one)) if isinstance(one, tuple | list) else (str(one),)
        if not (found := [end for end in ends if end.path[-len(tail) :] == tail]):
            names = ", ".join(dict.fromkeys(end.path[-1] for end in ends))
            raise Refusal(f"No path ends in {one!r:.40}. The ends are: {names}.")
        picked += found
    return picked
