"""A panel's controls, and the few shapes that every panel is made of."""

from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar
from typing import Any

import htpy as h
from htpy import Node

# Given a control's name and value, the text that it shows: the panel being drawn knows the drafts.
drafted: ContextVar[Callable[[str, str], str]] = ContextVar("drafted", default=lambda _, text: text)


def button(
    label: Node,
    action: str,
    value: object = "",
    *,
    why_not: str | None = None,
    primary: bool = False,
    pressed: bool | None = None,
    **more: Any,
) -> h.Element:
    """A button. With `why_not` it is disabled, but keeps the focus and can be asked why.

    Its click still reaches Python, as the page may be a step behind: the handler must refuse.
    """
    settings: dict[str, Any] = {
        "class_": primary and "zl-primary",
        "data_action": action,
        "data_value": str(value),
        "aria_disabled": "true" if why_not else None,
        "aria_pressed": None if pressed is None else str(pressed).lower(),
        "title": why_not,
    }
    return h.button(type="button", **settings | more)[label]


def batches(once: str, action: str, sizes: Iterable[int] = (10, 100, 1000)) -> list[h.Element]:
    """Buttons that do something once, and many times."""
    many = (button(f"{size:,} times", action, size) for size in sizes)
    return [button(once, action, 1, primary=True), *many]


def text_box(
    label: str, name: str, value: object = "", *, enter: str | None = None, **more: Any
) -> h.Element:
    """A labelled box, in which Enter does the action `enter`."""
    text = drafted.get()(name, str(value))
    plain = {"autocomplete": "off", "spellcheck": "false"}
    box = h.input(plain, type="text", name=name, value=text, data_enter=enter, **more)
    return _labelled(label, box)


def text_area(label: str, name: str, value: str, kind: str | None = None, **more: Any) -> h.Element:
    area = h.textarea(name=name, **more)["\n", drafted.get()(name, value)]  # HTML drops a first \n
    return h.label(class_=kind)[h.span[label], area]


def options(name: str, group: str, choices: Mapping[str, Node], chosen: str) -> h.Element:
    """Radio buttons. `group` keeps them apart from those of another panel in the same widget."""
    chosen = drafted.get()(name, chosen)
    return h.div(".zl-options", role="radiogroup", aria_label="Your answer")[
        [
            h.label[
                h.input(type="radio", name=f"{name}/{group}", value=key, checked=key == chosen),
                h.b[key],
                h.span[words],
            ]
            for key, words in choices.items()
        ]
    ]


def menu(
    label: str, name: str, choices: Mapping[str, str], chosen: str, action: str | None = None
) -> h.Element:
    """A drop-down list of `choices`, which map each value to its text."""
    chosen = chosen if action else drafted.get()(name, chosen)
    items = [h.option(value=key, selected=key == chosen)[text] for key, text in choices.items()]
    return _labelled(label, h.select(name=name, data_action=action, data_chosen=chosen)[items])


def slider(
    label: str, name: str, value: int, least: int, most: int, action: str, shown: str | None = None
) -> h.Element:
    """A slider that acts while it moves. `shown` is how its value reads, if not as the number."""
    ends = {"min": least, "max": most, "value": value}
    track = h.input(ends, type="range", name=name, data_action=action, aria_valuetext=shown)
    return _labelled(label, [track, h.b(aria_hidden="true")[shown or value]])


def tick_box(label: str, name: str, ticked: bool, action: str) -> h.Element:
    """A tick box. Its field reads "on" or is empty."""
    tick = h.input(type="checkbox", name=name, checked=ticked, data_action=action)
    return h.label[tick, h.span[label]]


def file_box(label: str, action: str, multiple: bool = False) -> h.Element:
    return _labelled(label, h.input(type="file", data_action=action, multiple=multiple))


def _labelled(label: str, control: Node) -> h.Element:
    return h.label[h.span[label], control]


def row(*parts: Node) -> h.Element:
    """Return HTML that sets some controls side by side. They wrap on a narrow screen."""
    return h.div(".zl-row")[parts]


def columns(*parts: Node) -> h.Element:
    return h.div(".zl-columns")[[h.div[part] for part in parts]]


def box(kind: str = "", label: str | None = None, **more: Any) -> h.Element:
    """With a label, it is a region that a screen reader can jump to."""
    return (h.section if label else h.div)(class_=["zl-box", kind], aria_label=label, **more)


def figure(caption: Node, *shown: Node, kind: str | None = None) -> h.Element:
    return h.figure(class_=kind)[shown, caption and h.figcaption[caption]]


def ruled(lines: int) -> h.Element:
    """Return HTML for that many ruled lines, as room to write on paper."""
    return h.div(".lines")[[h.div] * lines]


def bold(text: str) -> Node:
    """What is between stars is bold."""
    return [h.b[bit] if at % 2 else bit for at, bit in enumerate(text.split("*"))]


def said(text: str) -> h.Element:
    """A sentence that a screen reader hears when it changes."""
    return status[bold(text)]


def claim(about: str, instead: str) -> h.Element:
    """Holds words about what is in those boxes. The page takes them back at the first key."""
    return h.span(data_about=about, data_instead=instead)


def refusals(*texts: str) -> list[h.Element]:
    return [refusal[text] for text in texts if text]


def news(text: str) -> h.Element:
    """A place to say what went well. It is always there, or a screen reader would miss it."""
    return h.div(role="status", data_key="news")[text and h.p(".zl-success")[text]]


title = h.div(".zl-title")
status = h.p(role="status")
live = h.div(aria_live="polite")
faint = h.p(".zl-faint")
note = h.span(".zl-faint")
advice = h.p(".zl-advice")
refusal = h.p(".zl-refusal")
fault = h.p(".zl-refusal.zl-fault")
