"""A finished picture, and the two ways to make one."""

from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, Self, cast

import htpy as h
from markupsafe import Markup

from zeclib.engine.errors import Refusal
from zeclib.plots.data import number
from zeclib.plots.style import HEIGHT, WIDTH, wrapped
from zeclib.text.markup import html

if TYPE_CHECKING:
    from matplotlib.axes import Axes as Axes
else:
    Axes = Any  # so that no annotation imports matplotlib

_PIXELS = round(100 * WIDTH)
_WHY_WORDS = "This picture is given in words because matplotlib, which draws it, is not installed."

# JupyterLab ignores the alt in a PNG's metadata, and a PNG inside HTML would make notebook tests
# compare its bytes. So the words follow as an output of their own, and label the image above.
_LABEL_THE_IMAGE = Markup(
    "<script>(words => words?.closest('.jp-OutputArea-child')?.previousElementSibling"
    "?.querySelector('img')?.setAttribute('alt', words.lastChild.textContent))"
    "(document.currentScript?.previousElementSibling)</script>"
)


@dataclass(frozen=True, repr=False)
class Picture:
    """An image and its text alternative.

    - `alt` is the text alternative, which is written from the data.
    - `png` is the image's bytes. It is 1,440 pixels wide, and is shown at 720. Where matplotlib is
      not installed it is `None`, and the picture shows its words and a line that says why.

    In a notebook a picture is two outputs: the image, and "The picture in words", which opens to
    show the text alternative. JupyterLab ignores an image's own alt, so the second output also sets
    it, once the cell is run or the notebook is trusted.
    """

    alt: str
    png: bytes | None

    def __repr__(self) -> str:
        return self.alt if self.png else f"{self.alt}\n{_WHY_WORDS}"

    def html(self) -> str:
        """Return an `<img>` with its `alt`, for a widget or a page.

        Keep this out of a notebook's stored outputs. nbval skips a plain image, but would compare
        the bytes of one inside HTML.
        """
        if self.png is None:
            return str(html(h.p(".zl-picture")[self.alt, h.br, h.em[_WHY_WORDS]]))
        source = f"data:image/png;base64,{b64encode(self.png).decode()}"
        size = {"width": str(_PIXELS), "style": "max-width:100%;height:auto"}
        return str(html(h.img(".zl-picture", size, alt=self.alt, src=source)))

    def _ipython_display_(self) -> None:
        display = import_module("IPython.display").display
        if self.png is None:
            display({"text/html": self.html(), "text/plain": repr(self)}, raw=True)
            return
        image = {"image/png": b64encode(self.png).decode(), "text/plain": self.alt}
        display(image, metadata={"image/png": {"alt": self.alt, "width": _PIXELS}}, raw=True)
        words = h.details(style=f"max-width:{_PIXELS}px")[
            h.summary["The picture in words"], h.p[self.alt]
        ]
        display({"text/html": f"{words}{_LABEL_THE_IMAGE}"}, raw=True)


def drawn(draw: Callable[[Axes], None], alt: str, title: str, height: float = HEIGHT) -> Picture:
    """The picture that `draw` makes, with its key underneath."""
    if title:
        alt = f"{title}{'' if str(title).endswith(('.', '?', '!')) else '.'} {alt}"
    if not _can_draw():
        return Picture(alt, None)
    from zeclib.plots import canvas

    with canvas.axes(height + (0.35 if title else 0), maths=False) as ax:
        draw(ax)
        if title:
            ax.figure.suptitle(wrapped(title, 60, 2), x=0.02, ha="left", size=13, weight="bold")
        if labels := ax.get_legend_handles_labels()[1]:
            room = [len(label) + 6 for label in labels]  # in letters; 78 fit on a line
            across = len(labels) if sum(room) <= 78 else max(1, 78 // max(room))
            ax.figure.legend(loc="outside lower center", ncols=across, columnspacing=1.4)
        return Picture(alt, canvas.png(ax))


@contextmanager
def figure(alt: str, *, height: float = HEIGHT) -> Iterator[Axes]:
    """Give a `with` block matplotlib axes in the same style, and show the picture when it ends.

    `alt` is the text alternative, and `height` is in inches, from 1 to 20. Draw with the axes' own
    methods, since `pyplot` does not know them. Where matplotlib is not installed, the block runs
    with axes that draw nothing, and its own errors still show.

    >>> from zeclib import plots
    >>> with plots.figure("An opening bet wins 8 times in 19 and loses 11.") as ax:
    ...     bars = ax.bar(["win", "lose"], [8, 11])
    An opening bet wins 8 times in 19 and loses 11.
    """
    if not isinstance(alt, str) or not alt.strip():
        raise Refusal(
            'Say what the picture shows, for anyone who cannot see it: figure("Bars of ...").'
        )
    if not 1 <= number(height, "The height") <= 20:
        raise Refusal(f"The height is in inches, from 1 to 20, not {height}.")
    if _can_draw():
        from zeclib.plots import canvas

        with canvas.axes(float(height), maths=True) as ax:
            yield ax
            picture = Picture(alt, canvas.png(ax))
    else:
        try:
            yield cast(Axes, _NoAxes())
        except ModuleNotFoundError as error:  # the block may import matplotlib itself
            if not str(error.name).startswith("matplotlib"):
                raise
        picture = Picture(alt, None)
    import_module("IPython.display").display(picture)


def _can_draw() -> bool:
    try:
        import_module("matplotlib")
    except ModuleNotFoundError as error:
        if error.name != "matplotlib":
            raise
        return False
    return True


class _NoAxes:
    """Accepts every drawing instruction and does nothing."""

    def __getattr__(self, name: str) -> Self:
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> Self:
        return self

    def __getitem__(self, key: object) -> Self:
        return self

    def __iter__(self) -> Iterator[Self]:
        yield self
