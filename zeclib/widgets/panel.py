"""The base of every widget: Python renders HTML, and the page patches itself to match.

ipywidgets' own controls lose the focus when they are disabled or rebuilt, have no live region for
screen readers, and cost a message each to update. A panel costs one message a click.

A subclass sets its state, calls `super().__init__()` last, and defines:

- `_render()`, which returns the HTML for the present state (see controls.py). An element that may
  move among its siblings carries a `data-key`, and so keeps its focus. `data-home` marks the
  control that takes the focus when the focused one goes away. A large page is built of
  `part`s (see parts.py), which keeps a click quick.
- `_do_NAME(value)` for each `data-action="NAME"`. `self._fields` then holds the text of every named
  input, and `self._uploads` any files. Raising `Refusal` or `RuleError` shows the sentence.
  Inside an element with `data-live="NAME"`, each change and each pause in typing is that action.
- `_static()`, constant Markdown that a stored notebook shows until the cell is run.
- `_styles`, its CSS files in static/.
"""

import logging
from collections.abc import Mapping, Sequence
from functools import cache
from html import escape
from importlib.resources import files
from typing import Any, ClassVar, NamedTuple
from uuid import uuid4

from anywidget import AnyWidget
from traitlets import Int, Unicode

from zeclib.engine import RuleError
from zeclib.widgets.parts import split

MOST_UPLOAD_BYTES = 8_000_000  # Jupyter's server drops the connection at 10 MiB in one message

_log = logging.getLogger("zeclib")


class Refusal(ValueError):
    """Input that cannot be used, with a sentence that says why."""


class Upload(NamedTuple):
    name: str
    content: bytes


@cache
def asset(name: str) -> str:
    return (files("zeclib.widgets") / "static" / name).read_text(encoding="utf-8")


class Panel(AnyWidget):
    _styles: ClassVar[tuple[str, ...]] = ()

    _esm = Unicode(asset("panel.js")).tag(sync=True)
    _css = Unicode().tag(sync=True)
    _html = Unicode().tag(sync=True)
    _own_id = Unicode().tag(sync=True)  # by which the page finds the model behind anywidget's
    _handled = Int().tag(
        sync=True
    )  # tells the page that an action is done, even if nothing changed
    _most_upload_bytes = Int(MOST_UPLOAD_BYTES).tag(sync=True)

    _notice = ""  # HTML for a refusal or a fault; empty after an action that went well
    _fields: Mapping[str, str] = {}
    _uploads: Sequence[Upload] = ()
    _sent: Mapping[str, str] = {}

    def __init__(self) -> None:
        css = "\n".join(map(asset, ("panel.css", *self._styles)))
        name = uuid4().hex
        super().__init__(model_id=name, _own_id=name, _css=css, _html=self._page())
        self.on_msg(self._receive)

    def get_state(self, key: Any = None, drop_defaults: bool = False) -> dict[str, Any]:
        """The page goes in parts: all of them in a whole state, the changed ones in an update."""
        state: dict[str, Any] = super().get_state(key, drop_defaults)
        if "_html" not in state:
            return state
        parts = split(state.pop("_html"))
        if key is None:
            return state | parts
        before, self._sent = self._sent, parts
        changed = {name: html for name, html in parts.items() if before.get(name) != html}
        return state | changed | {"_html": parts["_html"]}

    def _render(self) -> str:
        raise NotImplementedError

    def _static(self) -> str:
        return f"**{type(self).__name__}**"

    def _page(self) -> str:
        """The rendering, with notices where it says <!--notice--> or else at its foot."""
        html, place = self._render(), "<!--notice-->"
        notice = f'<div class="zl-notices" role="alert" data-key="notices">{self._notice}</div>'
        return html.replace(place, notice, 1) if place in html else html + notice

    def _refresh(self) -> None:
        """Show a change that did not come from this panel's own controls."""
        self._html = self._page()

    def _download(self, name: str, content: bytes, media_type: str) -> None:
        self.send({"download": name, "type": media_type}, [content])

    def _receive(self, _: object, message: dict[str, Any], buffers: Sequence[bytes]) -> None:
        if message.get("lost"):  # the page missed an update, as when its connection drops
            self.send_state()
            return
        self._fields = message.get("fields", {})
        names = message.get("files", [])
        self._uploads = [Upload(n, bytes(b)) for n, b in zip(names, buffers, strict=False)]
        self._notice = ""
        with self.hold_sync():
            # Jupyter would only log an exception here, and the control would look dead.
            try:
                self._act(message)
                self._refresh()
            except KeyboardInterrupt:  # unanswered, the page would wait for this action for ever
                self._notice = '<p class="zl-refusal">That was interrupted.</p>'
                self._refresh()
            except Exception as error:
                _log.exception("%s failed on %r", type(self).__name__, message.get("action"))
                self._show_fault(error)
            self._handled += 1

    def _act(self, message: dict[str, Any]) -> None:
        try:
            if message.get("too_big"):
                raise Refusal(f"That is over the limit of {MOST_UPLOAD_BYTES // 10**6} MB at once.")
            getattr(self, f"_do_{message['action']}")(message.get("value", ""))
        except (Refusal, RuleError) as refusal:
            self._notice = f'<p class="zl-refusal">{escape(str(refusal))}</p>'

    def _show_fault(self, error: Exception) -> None:
        self._notice = (
            '<p class="zl-refusal zl-fault">Something went wrong '
            f"({escape(type(error).__name__)}: {escape(str(error))}). "
            "Run this cell again to start afresh.</p>"
        )
        try:
            self._refresh()
        except Exception:  # the fault is in the rendering itself
            self._html = f'<div role="alert">{self._notice}</div>'

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: run this cell in Jupyter to bring it to life>"

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        how = "▶ *To bring this to life, choose **Run ▸ Run All Cells** in the menu.*"
        return {**data, "text/markdown": f"{self._static()}\n\n{how}"}, metadata
