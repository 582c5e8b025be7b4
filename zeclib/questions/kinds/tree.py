"""A probability tree. A branch's address is the path to it, such as "Red, Green"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import htpy as h
import sympy
from htpy import Node

from zeclib.questions.fields import Fields
from zeclib.questions.kinds.diagram import Cell, labels
from zeclib.questions.kinds.numbered import ONE, UNKNOWN, Error, Numbered
from zeclib.questions.ties import Tie
from zeclib.questions.variants import Numbers, Variant

Path = tuple[str, ...]

_MOST_STAGES = 4
_ADDING = "Adding along the branches", "To follow one branch and then another, multiply."
_UNCHANGED = (
    "Using the same chances at every stage",
    "What has already happened changes the chances on the later branches.",
)


@dataclass(frozen=True, kw_only=True)
class Tree(Numbered):
    kind, called = "tree", "Probability tree"

    stages: tuple[str, ...]
    ends: bool  # whether each path has a cell for its probability

    @classmethod
    def read_shape(cls, fields: Fields) -> dict[str, Any]:
        branches = fields.named_texts("branches")
        paths = [_path(at) for at in labels(fields, "branches", range(2, 41), branches)]
        for at, path in zip(branches, paths, strict=True):
            if at != _branch(path) or not all(path) or (path[1:] and path[:-1] not in paths):
                raise fields.mistake(
                    f"the branch “{at}” must go on from another, as “Red, Green” does from “Red”."
                )
        stages, depth = fields.texts("stages"), max(map(len, paths))
        if depth > _MOST_STAGES or len(stages) != depth:
            raise fields.mistake(f"`stages` must name each stage, of {_MOST_STAGES} at most.")
        return {"written": branches, "stages": stages, "ends": fields.get("ends", bool, False)}

    def shape(self) -> dict[str, Any]:
        branches = dict.fromkeys(self.written, UNKNOWN)
        return {"stages": list(self.stages), "branches": branches, "ends": self.ends}

    def _after(self, path: Path) -> list[Path]:
        return [each for each in map(_path, self.written) if each[:-1] == path]

    def _leaves(self, path: Path = ()) -> list[Path]:
        return [leaf for each in self._after(path) for leaf in self._leaves(each)] or [path]

    @cached_property
    def _paths(self) -> list[Path]:
        """Stage by stage, from top to bottom."""
        paths = self._after(())
        for path in paths:
            paths += self._after(path)
        return paths

    @cached_property
    def _ends(self) -> dict[str, Path]:
        return {_end(leaf): leaf for leaf in self._leaves() if self.ends}

    @property
    def addresses(self) -> Sequence[str]:
        return [*map(_branch, self._paths), *self._ends]

    @cached_property
    def ties(self) -> Sequence[Tie]:
        ties = []
        for path in (), *self._paths:
            which = f"branches after “{_branch(path)}”" if path else "first branches"
            if fork := tuple(map(_branch, self._after(path))):
                ties.append(Tie(fork, ONE, f"The {which} add to {{more}} than 1."))
        for end, leaf in self._ends.items():
            amiss = f"“{end}” is not the product of the branches that lead to it."
            ties.append(Tie(_along(leaf), end, amiss, product=True))
        amiss = "The ends of the paths add to {more} than 1."
        return ties + [Tie(tuple(self._ends), ONE, amiss)] * self.ends

    def texts(self) -> list[str]:
        return [*super().texts(), *self.stages]

    def slips(self, right: Numbers, typed: Numbers) -> Iterator[Error]:
        later = [path for path in self._paths if path[1:] and path[-1] in self.written]
        same = {_branch(path): right[path[-1]] for path in later}
        asked = [at for at in same if at in self.cells and same[at] != right[at]]
        yield Error(same, *_UNCHANGED, least=max(len(asked), 2))  # one may be luck
        sums = {
            end: sympy.Add(*(typed[at] for at in _along(leaf)))
            for end, leaf in self._ends.items()
            if leaf[1:] and all(typed.get(at) for at in _along(leaf))  # a 0 hides what was done
        }
        yield Error(sums, *_ADDING)

    def spoken(self, variant: Variant, address: str) -> str:
        *before, last = _path(address)
        if address in self._ends or not before:
            return variant.fill(address)
        return variant.fill(f"{last} after {' and '.join(before)}")

    def drawing(self, variant: Variant, cell: Cell) -> Node:
        leaves, depth = self._leaves(), len(self.stages)

        def place(path: Path, column: int) -> str:
            own = self._leaves(path)
            return f"grid-area:{leaves.index(own[0]) + 2}/{column}/span {len(own)}"

        def words(text: str) -> Node:
            return h.span(".zl-outcome", aria_hidden="true")[variant.html(text, inline=True)]

        headings = [
            h.b(style=f"grid-area:1/{2 * at + 2}")[variant.html(stage, inline=True)]
            for at, stage in enumerate([*self.stages, *["Probability"] * self.ends])
        ]
        forks = [
            h.div(".zl-fork", style=place(path, 2 * len(path) + 1))[self._fork(path)]
            for path in ((), *self._paths)
            if self._after(path)
        ]
        branches = [
            h.div(".zl-branch", style=place(path, 2 * len(path)))[
                cell(_branch(path)), words(path[-1])
            ]
            for path in self._paths
        ]
        ends = [
            (
                h.div(".zl-leader", style=f"{place(leaf, 2 * len(leaf) + 1)}/{2 * depth + 2}"),
                h.div(".zl-end", style=place(leaf, 2 * depth + 2))[cell(end)],
            )
            for end, leaf in self._ends.items()
        ]
        size = f"--columns:{len(headings)};--leaves:{len(leaves)}"
        return h.div(".zl-paths" + ".zl-shallow" * (depth < 3), style=size)[
            headings, forks, branches, ends
        ]

    def _fork(self, path: Path) -> Node:
        leaves, lines = self._leaves(path), ""
        for each in self._after(path):
            own = self._leaves(each)
            lines += f"M0 {len(leaves)}L1 {2 * leaves.index(own[0]) + len(own)}"
        view = {"viewBox": f"0 0 1 {2 * len(leaves)}", "preserveAspectRatio": "none"}
        return h.svg(view, aria_hidden="true")[h.path(d=lines)]


def _path(address: str) -> Path:
    return tuple(address.split(", "))


def _branch(path: Path) -> str:
    return ", ".join(path)


def _end(path: Path) -> str:
    return " then ".join(path) if path[1:] else f"{path[0]} at once"


def _along(path: Path) -> tuple[str, ...]:
    return tuple(_branch(path[: at + 1]) for at in range(len(path)))
