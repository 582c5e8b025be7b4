"""Keeps the words that were pasted into a pool apart from its results. See docs/formats.md.

Any word may be a learner's name. So a pool is saved with none, and the text as it was pasted is
saved only in the folder of a markbook, where there is one on this computer.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from zeclib.classroom.tallies import MOST_RESULTS, Entry, Tallies
from zeclib.classroom.tally_ticks import read_ticks
from zeclib.game.codes import read_codes, write_code
from zeclib.keeping.progress import Progress
from zeclib.keeping.records import ValueRecord, as_json
from zeclib.keeping.runs import Keeper
from zeclib.panels.drafts import Drafts

_NOT_SAVED = "[words]"  # before a result that was still waiting, so that it goes on waiting
_NO_NAMES = {"out", "of", "words"}

Reader = Callable[[str, Sequence[str]], Tallies]  # it takes a text and its ticks


class Pasted(NamedTuple):
    """A pool's text, and the teacher's ticks as they are stored."""

    text: str
    turned: list[str]


def has_words(text: str) -> bool:
    """Whether any line has more than codes, or than two short numbers."""
    for line in text.splitlines():
        for typed in (typed for typed, result in read_codes(line) if result):
            line = line.replace(typed, " ")
        rest = [word for word in re.findall(r"\w+", line) if word not in _NO_NAMES]
        if len(rest) > 2 or not all(word.isdigit() and len(word) < 7 for word in rest):
            return True
    return False


def without_words(pasted: Pasted, read: Reader) -> Pasted:
    """Returns a pool that counts the same results, and in which the same ones wait."""
    before = read(*pasted)
    if not has_words(pasted.text):
        ticked = (each for each in before.entries if each.is_ticked)
        return Pasted(pasted.text, [each.tick(each.counts).stored for each in ticked])
    beyond = set([each for each in before.entries if not each.counts][MOST_RESULTS:])
    entries = [each for each in before.entries if each not in beyond]
    unread = (line.text for line in before.others if not has_words(line.text))
    text = "\n".join([*map(_line, entries), *unread])
    ticks = [
        new.tick(old.counts, old.result).stored
        for old, new in zip(entries, read(text, ()).entries, strict=False)
        if new.counts != old.counts or (old.is_ticked and not old.counts)
    ]
    return Pasted(text, ticks)


def _line(entry: Entry) -> str:
    if entry.result.table:
        return write_code(entry.result)
    is_waiting = not (entry.counts or entry.is_ticked)
    return f"{_NOT_SAVED} " * is_waiting + f"{entry.result.wins} of {entry.result.hands}"


class Words:
    """Holds what was pasted: with the open class's saved markbook, or else only in memory."""

    def __init__(self) -> None:
        self.with_markbook: Progress | None = None
        self._in_memory: dict[str, object] = {}
        # Each pool's drafts, as they were saved and as they were typed.
        self.drafts: dict[object, tuple[object, dict[str, list[str]]]] = {}

    @property
    def store(self) -> Progress | None:
        """Where they are saved, unless another notebook has since removed that markbook."""
        store = self.with_markbook
        return store if store and store.folder.parent.exists() else None

    def keep(self, key: str, saved: Pasted, pasted: Pasted) -> None:
        """Keeps what was pasted, beside what was saved of it."""
        plain = [*saved, *pasted]
        if not (store := self.store):
            self._in_memory[key] = plain
        elif store.records.value(key) != plain:
            self._in_memory.pop(key, None)
            store.keep(key, plain)

    def restored(self, key: str, saved: Pasted) -> Pasted:
        """Returns what was pasted, or else only what was saved of it."""
        if store := self.store:
            store.refresh()
        match self._in_memory.get(key) or (store and store.records.value(key)):
            case [text, turned, str(pasted), list(ticks)] if (text, turned) == saved:
                return Pasted(pasted, ticks)
        return saved


class PoolDrafts(Drafts):
    """What is typed and not yet pooled. It too has its words saved only with a markbook."""

    def __init__(self, key: str | None, words: Words, wordless: Callable[[str], str]) -> None:
        super().__init__(key)
        self._words, self._wordless = words, wordless
        self._on_the_disk: set[str] = set()  # only the teacher takes the words out of those

    def load(self, progress: Progress | None) -> None:
        store = self._words.store
        is_there = bool(store and self.key in store.records.values)
        super().load(store if is_there else progress)
        self._on_the_disk = set() if is_there else set().union(*self._saved.values())
        saved, typed = self._words.drafts.get((progress, self.key), (None, {}))
        if saved == self._saved:  # as when the teacher comes back from another class
            self._drafts = dict(typed)

    def save(self, progress: Progress) -> None:
        super().save(self._words.store or progress)
        self._words.drafts[progress, self.key] = self._saved, dict(self._drafts)

    def _as_saved(self, text: str) -> str:
        return text if self._words.store or text in self._on_the_disk else self._wordless(text)


class EarlierWords:
    """The words with which an earlier release saved a pool, its earlier runs and its draft."""

    def __init__(self, progress: Progress, key: str, given: str) -> None:
        """The text that is `given` in the pool's own cell is not counted among them."""
        self._progress, self._keys = progress, (key, f"{key} drafts")
        self._records = [each for key in self._keys for each in progress.records.values_of(key)]
        texts = dict.fromkeys(text for each in self._records for text in _texts(each))
        self.texts = [text for text in texts if text != given and has_words(text)]

    def remove(self, read: Reader) -> None:
        """Saves every run again without them. Raises OSError if any stays on the disk."""
        run = Keeper(self._progress, self._keys[0], in_runs=True).run
        turned = run.state.get("turned", []) if run else []
        rewritten = [_rewritten(each, read, turned) for each in self._records]
        self._progress.erase_keys(self._keys, rewritten)


def _texts(record: ValueRecord) -> Iterator[str]:
    match record.plain:
        case {"state": {"text": str(text), "turned": list(turned)}}:
            yield text
            yield from (tick.text for tick in read_ticks(turned) if tick.text not in text)
        case {"results": [str(over), str(text)]}:
            yield from (over, text)


def _rewritten(record: ValueRecord, read: Reader, latest_ticks: list[str]) -> ValueRecord:
    plain: Any = record.plain
    match plain:
        case {"state": {"text": str(text), "turned": list(turned)}}:
            plain["state"] |= without_words(Pasted(text, turned), read)._asdict()
        case {"results": [str(), str()] as draft}:
            plain["results"] = [
                without_words(Pasted(each, latest_ticks), read).text for each in draft
            ]
    return record._replace(json=as_json(plain))
