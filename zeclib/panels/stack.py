"""Plain ipywidgets in a lesson, with words to show until its cell is run."""

from typing import Any

from ipywidgets import VBox, Widget

from zeclib.panels.host import BRING_TO_LIFE


class Stack(VBox):  # type: ignore[misc]
    static = ""

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        plain = "<Widgets: run this cell in Jupyter to bring them to life>"
        words = {"text/plain": plain, "text/markdown": f"{self.static}\n\n{BRING_TO_LIFE}"}
        return {**super()._repr_mimebundle_(**kwargs), **words}


def stacked(title: str, *widgets: Widget) -> Stack:
    """Return plain ipywidgets in a `VBox`, with a `title` to show until the cell is run."""
    stack = Stack(widgets)
    stack.static = f"**{title}**"
    return stack
