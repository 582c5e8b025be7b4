"""Make docs/reference.md and docs/reference/ from the library's signatures and docstrings.

`python3 run.py refresh` stores them. reference_contents.py says which names go on which page.

A docstring is Markdown. A paragraph that starts with >>> is an example, which runs as a doctest in
the stored page. The name of a page under docs/ becomes a link, and so does a name in backquotes
that has an entry of its own. A method or a property is shown if it has a docstring.
"""

import inspect
import re
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from textwrap import indent

from reference_contents import INTRODUCTION, PAGES

import zeclib

DOCS = Path(__file__).parents[2] / "docs"
NOTICE = "<!-- `python3 run.py refresh` makes this page from the docstrings. Edit those. -->"
_WIDTH = 88  # of a signature on one line
_CONSTANTS = {repr(zeclib.ZECCHINETTA): "ZECCHINETTA", repr(zeclib.Limits()): "Limits()"}
_PROPERTIES = (property, cached_property)


def pages():
    """Return the text of every page, by its path."""
    made = {DOCS / "reference" / page.file: _page(page) for page in PAGES}
    return {DOCS / "reference.md": _index(), **made}


def stored():
    """Return the text of every page that is stored now, by its path."""
    paths = [*DOCS.glob("reference.md"), *DOCS.glob("reference/*.md")]
    return {path: path.read_text("utf-8") for path in paths}


def store():
    """Write the pages, and delete any that is no longer in the contents."""
    made = pages()
    for path in stored().keys() - made.keys():
        path.unlink()
    for path, text in made.items():
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode())


def members(entry):
    """Return the methods, properties or functions that an entry lists, by name."""
    thing = resolve_name(entry.path)
    if entry.members or not inspect.isclass(thing):
        return {name: vars(thing)[name] for name in entry.members.split()}
    return {
        name: member
        for name, member in vars(thing).items()
        if inspect.isfunction(member) or isinstance(member, (classmethod, *_PROPERTIES))
        if member.__doc__ and not name.startswith("_")
    }


def _index():
    rows = [
        f"| [{page.title}](reference/{page.file}) | {_names(page, f'reference/{page.file}')} |"
        for page in PAGES
    ]
    table = "\n".join(["| Page | Names |", "|---|---|", *rows])
    return _joined(NOTICE, "# Reference", INTRODUCTION, table)


def _page(page):
    contents = f"This page of [the reference](../reference.md) has {_names(page)}."
    return _joined(NOTICE, f"# {page.title}", contents, *map(_entry, page.entries))


def _names(page, file=""):
    return ", ".join(
        f"[`{entry.name.rpartition('.')[2]}`]({file}#{_anchor(entry)})" for entry in page.entries
    )


def _anchor(entry):
    return entry.name.lower().replace(".", "")


def _entry(entry):
    thing = resolve_name(entry.path)
    call = _call(entry.name, thing, _WIDTH) if callable(thing) and entry.is_called else ""
    parts = [f"## `{entry.name}`"]
    if code := "\n\n".join(filter(None, [entry.statement, call])):
        parts.append(f"```python\n{code}\n```")
    parts.append(_markdown(thing.__doc__, entry, thing))
    if shown := members(entry):
        kind = "Methods and properties" if inspect.isclass(thing) else "Functions"
        parts.append(f"### {kind} of `{entry.name}`")
    for name, member in shown.items():
        bound = getattr(thing, name)
        use = name if isinstance(member, _PROPERTIES) else _call(name, bound)
        text = indent(_markdown(member.__doc__, entry, bound), "  ")
        parts.append(f"- **`{entry.name}.{use}`**<br>\n{text}")
    return "\n\n".join(parts)


def _call(name, thing, width=None):
    """Write a signature without its types, which each version of Python prints differently."""
    function = thing.__init__ if inspect.isclass(thing) else thing
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name != "self"
    ]
    written = [_parameter(parameter) for parameter in parameters]
    kinds = [parameter.kind for parameter in parameters]
    if inspect.Parameter.KEYWORD_ONLY in kinds:
        written.insert(kinds.index(inspect.Parameter.KEYWORD_ONLY), "*")
    line = f"{name}({', '.join(written)})"
    if width is None or len(line) <= width:
        return line
    return "\n".join([f"{name}(", *(f"    {each}," for each in written), ")"])


def _parameter(parameter):
    if parameter.default is parameter.empty:
        return str(parameter)
    default = repr(parameter.default)
    return f"{parameter.name}={_CONSTANTS.get(default, default)}".replace("'", '"')


def _markdown(docstring, entry, thing):
    links = _links(entry, thing)

    def link_once(name):
        return f"[{name[0]}]({links.pop(name[1])})" if name[1] in links else name[0]

    def paragraph(text):
        if text.startswith(">>>"):
            return f"```python\n{text}\n\n```"  # the blank line ends a doctest's output
        if text.startswith("    "):  # a block of code
            return text
        return re.sub(r"`(\w+)`", link_once, re.sub(r"docs/(\w+\.md)(#[\w-]+)?", _page_link, text))

    return "\n\n".join(map(paragraph, inspect.cleandoc(docstring).split("\n\n")))


def _page_link(found):
    return f"[docs/{found[1]}](../{found[1]}{found[2] or ''})"


def _links(entry, thing):
    """Return the address of each class and top-level name, unless here the name means another."""
    taken = {entry.name, *members(entry)}
    if callable(thing):
        taken |= set(re.findall(r"(\w+)[=,)]", _call("", thing)))
    return {
        other.name: f"{page.file}#{_anchor(other)}"
        for page in PAGES
        for other in page.entries
        if (other.name in zeclib.__all__ or other.name[0].isupper()) and other.name not in taken
    }


def _joined(*parts):
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    store()
