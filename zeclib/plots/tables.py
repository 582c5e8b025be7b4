"""Outcomes in rows and columns: a sample space, and a two-way table."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from math import ceil
from typing import Any

from zeclib.engine.errors import Refusal
from zeclib.plots import data
from zeclib.plots.picture import Axes, Picture, drawn
from zeclib.plots.style import BLUE, GREY, INK, ORANGE, PALE_BLUE, PALE_GREY, PALE_ORANGE, wrapped
from zeclib.text.numbers import legible, written
from zeclib.text.wording import counted

_MOST_IN_GRID, _MOST_ROWS, _MOST_COLUMNS = 60, 12, 5
_EXAMPLE = '{"match": {"win": 0, "lose": 3}, "no match": {"win": 8, "lose": 8}}'


def grid(
    rows: Iterable[Any],
    columns: Iterable[Any],
    event: Callable[[Any, Any], object],
    *,
    possible: Callable[[Any, Any], object] | None = None,
    label: str = "In the event",
    row_label: str = "First",
    column_label: str = "Second",
    title: str = "",
) -> Picture:
    """Draw a sample space with a square for each pair of outcomes, and count an event in it.

    - `rows` and `columns` each list up to 60 outcomes, and `row_label` and `column_label` name
      them.
    - `event(row, column)` is true for the squares to mark, and `label` names the event.
    - `possible(row, column)` is false for the squares to cross out, such as one card drawn twice.

    >>> from zeclib import plots
    >>> picture = plots.grid(range(1, 7), range(1, 7), lambda a, b: a + b == 7, label="Total 7")
    """
    down = data.listed(rows, "The rows", _MOST_IN_GRID)
    across = data.listed(columns, "The columns", _MOST_IN_GRID)
    if not callable(event) or not (possible is None or callable(possible)):
        raise Refusal("An event is a function of a row and a column: lambda a, b: a == b.")
    inside: list[tuple[int, int]] = []
    outside: list[tuple[int, int]] = []
    impossible: list[tuple[int, int]] = []
    for y, row in enumerate(down):
        for x, column in enumerate(across):
            allowed = possible is None or possible(row, column)
            squares = impossible if not allowed else inside if event(row, column) else outside
            squares.append((x, y))
    side = min(0.55, 4.6 / len(down), 5.2 / len(across))  # of a square, in inches
    size, every = (11, 1) if side > 0.22 else (9, ceil(0.17 / side))
    names = [[wrapped(_name(item), 16, 1) for item in items] for items in (across, down)]
    longest = max(map(len, names[0])) * size / 110
    upright = longest > side * every

    def draw(ax: Axes) -> None:
        kinds = [
            (inside, BLUE, "o", "white", f"{wrapped(label, 30, 1)}: {len(inside):,}"),
            (outside, PALE_BLUE, "", "", f"Others: {len(outside):,}"),
            (impossible, PALE_GREY, "x", GREY, "Cannot happen"),
        ]
        for squares, fill, mark, ink, key in kinds:
            if squares:
                xs, ys = zip(*squares, strict=True)
                for y in set(ys):
                    spans = [(x - 0.45, 0.9) for x, row in squares if row == y]
                    ax.broken_barh(spans, (y - 0.45, 0.9), facecolor=fill, lw=0)
                if mark:
                    ax.plot(xs, ys, mark, color=ink, ms=22 * side, mew=min(1.5, 5 * side))
                swatch = {"o": ("o", "white", BLUE, 3), "x": ("x", GREY, GREY, 1.5)}
                shape, face, edge, width = swatch.get(mark, ("s", fill, fill, 4))
                ax.plot([], [], shape, mfc=face, mec=edge, mew=width, ms=8, label=f" {key}")
        ax.set_xticks(range(len(across))[::every], names[0][::every], rotation=90 * upright)
        ax.set_yticks(range(len(down))[::every], names[1][::every])
        ax.tick_params(length=0, labelsize=size, labeltop=True, labelbottom=False)
        ax.xaxis.set_label_position("top")
        ax.set(xlim=(-0.5, len(across) - 0.5), ylim=(len(down) - 0.5, -0.5), aspect="equal")
        ax.set_xlabel(wrapped(column_label, 50), labelpad=10, weight="bold")
        ax.set_ylabel(wrapped(row_label, 30), labelpad=10, weight="bold")
        ax.set_frame_on(False)
        ax.grid(False)

    pairs = "; ".join(f"{_name(down[y])} and {_name(across[x])}" for x, y in inside[:12])
    alt = (
        f"A grid of {counted(len(down), 'row')} ({row_label}) by"
        f" {counted(len(across), 'column')} ({column_label})."
        f" {label}: {len(inside):,} of {counted(len(inside) + len(outside), 'outcome')}."
    )
    alt += f" {'They begin' if len(inside) > 12 else 'Marked'}: {pairs}." * bool(inside)
    alt += f" Crossed out as impossible: {counted(len(impossible), 'square')}." * bool(impossible)
    return drawn(draw, alt, title, height=1.4 + longest * upright + side * len(down))


def two_way(
    table: Mapping[Any, Mapping[Any, Any]],
    *,
    given: object = None,
    row_label: str = "",
    column_label: str = "",
    title: str = "",
) -> Picture:
    """Draw a two-way table of counts or probabilities, with its totals.

    - `table` maps each of up to 12 rows to a dictionary of the amounts in up to 5 columns.
      `row_label` and `column_label` name the two sides.
    - `given` names a row or a column to frame, as all that is left once it is known to have
      happened.

    >>> from zeclib import plots
    >>> bet = {"match": {"win": 0, "lose": 3}, "no match": {"win": 8, "lose": 8}}
    >>> picture = plots.two_way(bet, given="lose")
    """
    rows = list(data.mapping(table, "The table", _EXAMPLE))
    lines = [data.mapping(table[row], f"The row {row!r}", '{"win": 8}') for row in rows]
    columns = list(dict.fromkeys(column for line in lines for column in line))
    if len(rows) > _MOST_ROWS or len(columns) > _MOST_COLUMNS:
        raise Refusal(f"A table can show {_MOST_ROWS} rows and {_MOST_COLUMNS} columns at most.")
    if given is not None and (rows + columns).count(given) != 1:
        names = ", ".join(map(str, rows + columns))
        raise Refusal(f"given must name just one row or column, not {given!r:.40}: {names}.")
    amounts = [[data.amount(line.get(c, 0), "An entry") for c in columns] for line in lines]
    amounts = [[*line, sum(line, Fraction(0))] for line in amounts]
    amounts.append([sum(column, Fraction(0)) for column in zip(*amounts, strict=True)])
    texts = [[legible(written(amount)) for amount in line] for line in amounts]
    down, across = [*map(str, rows), "Total"], [*map(str, columns), "Total"]

    def draw(ax: Axes) -> None:
        def put(x: float, y: float, text: str, ha: str = "center", **style: Any) -> None:
            ax.text(x, y, text, ha=ha, va=style.pop("va", "center"), **style)

        def box(x: float, y: float, wide: float, high: float, **style: Any) -> None:
            ax.broken_barh([(x, wide)], (y, high), clip_on=False, **style)

        margin = 0.42 * len(across)
        ax.set(xlim=(-margin, len(across)), ylim=(len(down), -1.3 if column_label else -0.9))
        ax.axis("off")
        framed_row = rows.index(given) if given in rows else None
        framed_column = columns.index(given) if given in columns else None
        for y, line in enumerate(texts):
            put(-0.08, y + 0.5, wrapped(down[y], 18, 2), ha="right", weight="bold")
            for x, text in enumerate(line):
                is_total = y == len(rows) or x == len(columns)
                framed = y == framed_row or x == framed_column
                fill = PALE_ORANGE if framed else PALE_GREY if is_total else PALE_BLUE
                box(x, y, 1, 1, facecolor=fill, edgecolor="white", lw=3)
                size = 15 if len(across) <= 4 else 11
                put(x + 0.5, y + 0.5, text, size=size, weight=700 if is_total else 400)
        for x, name in enumerate(across):
            put(x + 0.5, -0.12, wrapped(name, 42 // len(across), 2), va="bottom", weight="bold")
        put(len(columns) / 2, -1, wrapped(column_label, 40, 1), color=GREY)
        put(-0.08, -0.12, wrapped(row_label, 20, 2), color=GREY, ha="right", va="bottom")
        ax.plot([0, len(across)], [len(rows)] * 2, "-", color=INK, lw=1.2)
        ax.plot([len(columns)] * 2, [0, len(down)], "-", color=INK, lw=1.2)
        frame = {"facecolor": "none", "edgecolor": ORANGE, "lw": 3.5, "zorder": 3}
        if framed_row is not None:
            box(0, framed_row, len(across), 1, **frame)
        if framed_column is not None:
            box(framed_column, 0, 1, len(down), **frame)

    alt = "A two-way table" + f", rows: {row_label}" * bool(row_label)
    alt += f", columns: {column_label}" * bool(column_label) + "."
    for name, line in zip(down, texts, strict=True):
        entries = map(" ".join, zip(across, line, strict=True))
        alt += f" {name}: {', '.join(entries)}."
    alt += f" Framed as given: {given}." * (given is not None)
    return drawn(draw, alt, title, height=1 + 0.58 * len(down))


def _name(item: object) -> str:
    """A card or other tuple reads as its parts: "3 coppe"."""
    return " ".join(map(str, item)) if isinstance(item, tuple) else str(item)
