"""Text that has been typed in a panel's boxes, and not yet sent with a button."""

from collections.abc import Mapping

from zeclib.keeping.progress import Progress

MOST_DRAFT = 100_000  # characters
_APART = "typed apart: "  # in place of a box's name


class Drafts:
    """Each draft is kept with the value that it was typed over, and lapses when that changes."""

    def __init__(self, panel_key: str | None) -> None:
        self.key = panel_key and f"{panel_key} drafts"
        self.scope = ""  # drafts belong to what the boxes were asking when they were typed
        self.offers_lapsed = False  # whether a draft that lapses is set `apart`, and not forgotten
        self._values: dict[str, str] = {}  # of each box, when it was last drawn
        self._drafts: dict[str, list[str]] = {}  # a box's own value, and the text typed over it
        self._saved: dict[str, list[str]] = {}

    def add(self, texts: Mapping[str, str]) -> None:
        """Take in what the page says is in some boxes."""
        for name, text in texts.items():
            if name in self._values:
                self._drafts[self.scope + name] = [self._values[name], text[:MOST_DRAFT]]

    def shown(self, name: str, value: str) -> str:
        """The text to show in a box that would otherwise hold that value."""
        self._values[name] = value
        over, text = self._drafts.get(self.scope + name, (value, value))
        if over != value:  # the value has moved on since
            self.drop(name)
            if self.offers_lapsed and text.strip() not in ("", over.strip(), value.strip()):
                self._drafts[_APART + text] = ["", text]
        self._drafts.pop(_APART + (shown := text if over == value else value), None)
        return shown

    def differs(self, name: str, value: str) -> bool:
        """Whether the box that should hold that value has other text in it."""
        return self.shown(name, value).strip() != value.strip()

    def drop(self, *names: str) -> None:
        """Forget what was typed in those boxes."""
        for name in names:
            self._drafts.pop(self.scope + name, None)

    def clear(self) -> None:
        """Forget all that was typed."""
        self._drafts = {}

    def load(self, progress: Progress | None) -> None:
        """Take up the drafts that this learner has saved, in place of any others."""
        records, key = progress and progress.records, self.key
        stored = [records.value(key), *records.rivals(key)] if records and key else [None]
        self._drafts, *apart = map(_read, stored)
        for drafts in [dict(self._drafts), *apart] if apart else ():
            for name, (over, text) in drafts.items():
                self._drafts.setdefault(name, [over, text])
                self._drafts[_APART + text] = ["", text]
        self._saved = dict(self._drafts)

    @property
    def apart(self) -> list[str]:
        """The texts for which no box has room, because it has something from another computer."""
        return [
            text for name, (_, text) in self._drafts.items() if name.startswith(_APART) and text
        ]

    def forget_apart(self) -> None:
        """Forget those texts."""
        self._drafts = {n: each for n, each in self._drafts.items() if not n.startswith(_APART)}

    def save(self, progress: Progress) -> None:
        """Save the drafts that differ from their boxes' own values, if any has changed."""
        texts = {name: list(map(self._as_saved, draft)) for name, draft in self._drafts.items()}
        drafts = {name: draft for name, draft in texts.items() if draft[0] != draft[1]}
        if self.key and drafts != self._saved:
            self._saved = drafts
            progress.keep(self.key, drafts)

    def _as_saved(self, text: str) -> str:
        """What may be saved of a text. A subclass can leave some of it out."""
        return text


def _read(stored: object) -> dict[str, list[str]]:
    pairs = stored.items() if isinstance(stored, dict) else ()
    return {
        name: list(map(str, draft))
        for name, draft in pairs
        if isinstance(draft, list) and len(draft) == 2
    }
