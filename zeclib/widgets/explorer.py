"""Controls for a function's arguments, with its result beneath them."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from htpy import Node

from zeclib.controls import box, button, live, row, title
from zeclib.engine.errors import Refusal
from zeclib.panels.host import Host
from zeclib.panels.panel import Panel
from zeclib.panels.state import Control, Menu, Slider, Tick
from zeclib.widgets.showing import outcome


def explore(show: Callable[..., object], title: str, *, again: str = "", **controls: Any) -> Host:
    """Return a panel that shows `show(**settings)`, and redraws it as the settings change.

    - `show` returns the same kinds of thing as it does for `after`.
    - `title` heads the panel, and the settings are kept under it.
    - `again` labels a button that calls `show` once more.
    - Each of the `controls` is `(label, values)` or `(label, values, start)`, as in
      `ranks=("Ranks", range(3, 14), 10)`. Numbers make a slider, words make a menu, and
      `(label, False)` makes a tick box.
    """
    made = {name: _control(*given) for name, given in controls.items()}
    return Host(Explorer(show, title, again, made))


def _control(label: str, values: Iterable[Any] | bool, start: object = None) -> Control[Any]:
    if isinstance(values, bool):
        return Tick(label, values)
    listed = list(values)
    if not listed or (start is not None and start not in listed):
        raise Refusal(f"“{label}” needs some values, and must start at one of them.")
    if any(isinstance(value, str) for value in listed):
        return Menu(label, listed, start)
    return Slider(label, listed, start)


class Explorer(Panel):
    def __init__(
        self,
        show: Callable[..., object],
        title: str,
        again: str,
        controls: dict[str, Control[Any]],
    ) -> None:
        self._show, self._title, self._again = show, title, again
        self.kept = self._controls = controls
        labels = ", ".join(f"“{control.label}”" for control in controls.values())
        self.static = f"**{title}**" + (f"\n\nYou can change {labels}." if labels else "")
        sizes = {name: len(control.options) for name, control in controls.items()}
        super().__init__("explorer", title, sizes)

    def rebuild(self, moves: Sequence[Any]) -> None:
        settings = {name: each.options[self.state[name]] for name, each in self._controls.items()}
        self._result = outcome(lambda: self._show(**settings))

    def do_change(self, value: str) -> None:
        super().do_change(value)
        self.rebuild(())

    def render(self) -> Node:
        again = self._again and button(self._again, "change", primary=True)
        controls = row(self.control(*self._controls), again)
        return box(label=self._title)[title[self._title], controls, live[self._result]]
