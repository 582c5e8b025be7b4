"""Pictures of probability in one style, each with a text alternative.

Each function takes plain lists and dictionaries, or a `Distribution` or a `Sample`. A number may be
an int, a float, a `Fraction`, a sympy `Rational`, or text such as `"3/19"`. All but `figure` take a
`title` and return a `Picture`, which shows itself as the last line of a cell. Anywhere else, call
`display(picture)`. Data that cannot be drawn raises a `ValueError` with the reason.

Colour never carries meaning alone, since each series also has its own shape, dash or hatch. The
background is opaque white, so a picture reads the same on a dark theme. matplotlib is imported only
when something is drawn.
"""

from zeclib.plots.comparisons import distribution, estimate
from zeclib.plots.paths import bankrolls, convergence
from zeclib.plots.picture import Picture, figure
from zeclib.plots.sets import venn
from zeclib.plots.tables import grid, two_way
from zeclib.plots.trees import tree

__all__ = [
    "Picture",
    "bankrolls",
    "convergence",
    "distribution",
    "estimate",
    "figure",
    "grid",
    "tree",
    "two_way",
    "venn",
]
