"""HTML for a panel's controls. Every label and value is escaped here, so it stays text."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape


def attributes(**values: object) -> str:
    """`aria_label="x"` as ` aria-label="x"`. None and False leave an attribute out."""
    return "".join(
        f' {name.rstrip("_").replace("_", "-")}="{"" if value is True else escape(str(value))}"'
        for name, value in values.items()
        if value is not None and value is not False
    )


def button(
    label: str,
    action: str,
    value: object = "",
    *,
    why_not: str | None = None,
    primary: bool = False,
    pressed: bool | None = None,
    **more: object,
) -> str:
    """A button. With `why_not` it is disabled, but keeps the focus and can be asked why.

    Its click still reaches Python, as the page may be a step behind: the handler must refuse.
    """
    settings: dict[str, object] = {
        "class_": "zl-primary" if primary else None,
        "data_action": action,
        "data_value": str(value),
        "aria_disabled": "true" if why_not else None,
        "aria_pressed": None if pressed is None else str(pressed).lower(),
        "title": why_not,
    }
    return f'<button type="button"{attributes(**settings | more)}>{escape(label)}</button>'


def text_box(
    label: str, name: str, value: object = "", *, enter: str | None = None, **more: object
) -> str:
    """A labelled box, in which Enter does the action `enter`. A new `data_key` empties it."""
    settings = attributes(name=name, value=str(value), data_enter=enter, **more)
    box = f'<input type="text" autocomplete="off" spellcheck="false"{settings}>'
    return _labelled(label, box)


def menu(
    label: str, name: str, options: Mapping[str, str], chosen: str, action: str | None = None
) -> str:
    """A drop-down list of `options`, which map each value to its text."""
    items = "".join(
        f"<option{attributes(value=value, selected=value == chosen)}>{escape(text)}</option>"
        for value, text in options.items()
    )
    settings = attributes(name=name, data_action=action, data_chosen=chosen)
    return _labelled(label, f"<select{settings}>{items}</select>")


def slider(
    label: str, name: str, value: int, least: int, most: int, action: str, shown: str | None = None
) -> str:
    """A slider that acts while it moves. `shown` is how its value reads, if not as the number."""
    settings = attributes(
        name=name, min=least, max=most, value=value, data_action=action, aria_valuetext=shown
    )
    reading = f'<b aria-hidden="true">{escape(shown or str(value))}</b>'
    return _labelled(label, f'<input type="range"{settings}>{reading}')


def tick_box(label: str, name: str, ticked: bool, action: str | None = None) -> str:
    """A tick box. Its field reads "on" or is empty."""
    settings = attributes(name=name, checked=ticked, data_action=action)
    return f'<label><input type="checkbox"{settings}><span>{escape(label)}</span></label>'


def file_box(label: str, action: str, accept: str | None = None, multiple: bool = False) -> str:
    settings = attributes(data_action=action, accept=accept, multiple=multiple)
    return _labelled(label, f'<input type="file"{settings}>')


def row(*parts: str) -> str:
    return f'<div class="zl-row">{"".join(parts)}</div>'


def grid(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A table of text, whose first column names each row."""
    head = "".join(f'<th scope="col">{escape(heading)}</th>' for heading in headings)
    body = "".join(
        f'<tr><th scope="row">{escape(str(name))}</th>'
        + "".join(f"<td>{escape(str(cell))}</td>" for cell in cells)
        + "</tr>"
        for name, *cells in rows
    )
    return f'<table class="zl-grid"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'


def _labelled(label: str, control: str) -> str:
    return f"<label><span>{escape(label)}</span>{control}</label>"
