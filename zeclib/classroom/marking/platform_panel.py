"""Lets the teacher say which platform a class uses, and which column it knows learners by."""

from collections.abc import Callable

import htpy as h
from htpy import Node

from zeclib.classroom.marking.platforms import (
    CANVAS,
    MOODLE,
    TITLES,
    Ids,
    Platform,
    columns,
    mismatch,
    why_no_marks,
    with_column,
)
from zeclib.controls import advice, menu, refusals, row
from zeclib.panels.panel import Panel


class PlatformPanel(Panel):
    """Goes inside another panel. `now` gives the platform and the roster's ids, as they stand."""

    styles = ("roster.css",)

    def __init__(
        self, now: Callable[[], tuple[Platform, Ids]], choose: Callable[[Platform], None]
    ) -> None:
        self._now, self._choose = now, choose
        super().__init__()

    def do_platform(self, name: str) -> None:
        if name in TITLES:
            self._choose(with_column(name, self._now()[1]))

    def do_platform_column(self, column: str) -> None:
        platform, ids = self._now()
        self._choose(with_column(platform.name, ids, column))

    def render(self) -> Node:
        platform, ids = self._now()
        titles = ({} if platform.name else {"": "none chosen"}) | TITLES
        menus = [
            menu("School's platform (optional)", "platform", titles, platform.name, "platform")
        ]
        if platform.name not in (MOODLE, CANVAS):
            return h.div(".zl-platform")[row(menus)]
        if headings := {heading: heading[:40] for heading in columns(ids)}:
            headings = ({} if platform.column in headings else {"": "choose…"}) | headings
            chosen = platform.column * (platform.column in headings)
            menus.append(menu("knows learners by", "column", headings, chosen, "platform_column"))
        why_not = why_no_marks(platform, ids)
        return h.div(".zl-platform")[
            row(menus),
            h.div(role="status")[
                refusals(mismatch(platform, ids)),
                why_not and advice[f"No marks can go to {TITLES[platform.name]} yet. {why_not}"],
            ],
        ]
