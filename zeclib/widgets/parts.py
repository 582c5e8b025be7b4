"""A page in parts, so that a click sends, parses and patches only what it changed.

Each part is an entry of its own in the widget's state. In the HTML around it, it leaves an empty
element that names the entry and the digest of what belongs there. By the digest, panel.js skips a
part that it already shows, and notices one whose message was lost.
"""

import re

from zeclib.widgets.controls import attributes

_MARK = re.compile(r"<!--zl-part (\S*?)-->")  # a key opens a part, and none closes it


def part(key: str | int, html: str, **more: object) -> str:
    """A div whose `html` is sent only when it changes. Its key is one word. It may hold parts."""
    opening = f"<div{attributes(data_key=key, **more)}>"
    return f"{opening}<!--zl-part {key}-->{html}<!--zl-part --></div>"


def split(page: str) -> dict[str, str]:
    """The page as entries of state. A part's entry is its digest, a space and its HTML."""
    start, *rest = _MARK.split(page)
    entries, names, texts = {}, ["_html"], [start]
    for key, following in zip(rest[::2], rest[1::2], strict=True):
        if key:
            name = f"{names[-1]}/{key}"
            while name in entries:  # as when one panel shows two tables
                name += "+"
            names.append(name)
            texts.append(following)
        else:
            name, html = names.pop(), texts.pop()
            digest = f"{hash(html):x}"
            entries[name] = f"{digest} {html}"
            unclosed = texts[-1].removesuffix(">")
            texts[-1] = f'{unclosed} data-part="{name}" data-digest="{digest}">{following}'
    return entries | {"_html": texts[0]}
