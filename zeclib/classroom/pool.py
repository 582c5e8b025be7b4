"""The class's results on one chart, for the projector."""

from collections.abc import Sequence
from secrets import token_hex
from typing import Any

import htpy as h
from htpy import Node

from zeclib.classroom import pool_lines
from zeclib.classroom.current_class import CurrentClass, current_class, follow_class
from zeclib.classroom.pool_chart import chart_of, verdict_on
from zeclib.classroom.pool_words import EarlierWords, Pasted, PoolDrafts, Words, without_words
from zeclib.classroom.tallies import MOST_CHARACTERS, Entry, Tallies, read_tallies
from zeclib.controls import box, button, file_box, note, row, text_area, title
from zeclib.course.files import decode
from zeclib.engine import ZECCHINETTA, RuleError, Rules
from zeclib.engine.errors import Refusal, whole
from zeclib.game.codes import GAMES, Result
from zeclib.game.dealing import new_seed, play
from zeclib.game.replays import opening_odds
from zeclib.keeping.runs import Keeper
from zeclib.panels.actions import File
from zeclib.panels.host import widget
from zeclib.panels.panel import NOTICE
from zeclib.panels.state import Kept
from zeclib.text.wording import counted, explained, listed
from zeclib.widgets.chance import Dealt

_LEARNERS = 30
_TEACHERS = "pool"
_TOO_LONG = f"A pool holds {MOST_CHARACTERS:,} characters at most."
_NOT_SAVED = (
    "Names and other words are not saved here. After a restart, only the results come back."
)
_SAVED_EARLIER = "An earlier release saved this pool with its words, which may be learners' names."


@widget
class Pool(Dealt):
    """Takes tables' codes, or wins and hands from real cards, and pools them.

    `results` is text to start with. Each of a simulated class plays `hands` hands. The pool
    comes back after a restart, unless `keep`, the name that it is kept under, is None. Unless it
    is given a name, it is the teacher's, and no part of any learner's progress. The teacher's pool
    follows the class that is open: each class has its own, which knows the names on its roster.
    Words, which may be names, are saved only with that class's markbook.
    """

    static = (
        "**Pool the class:** type in each table's code, or try a simulated class, and see "
        "many noisy results become one."
    )
    styles = ("pool.css",)
    text = Kept("")  # without its words
    turned = Kept[list[str]]([])  # the teacher's ticks, as they are stored
    words_key = Kept("")  # under which the text is kept as it was pasted
    simulated = Kept(False)
    classes = Kept(0)
    shows_exact = Kept(False)

    def __init__(
        self,
        results: str = "",
        *,
        rules: Rules = ZECCHINETTA,
        hands: int = 10,
        seed: int | str | None = None,
        keep: str | None = _TEACHERS,
    ) -> None:
        if rules not in GAMES.values():
            raise RuleError("A pool is for ZECCHINETTA or ZIGANETTE, with no house rule.")
        self._rules, self._exact = rules, opening_odds(rules).win
        self._hands_each = whole(hands, "The number of hands", 1, 1000)
        self._first, self.is_teachers = results, keep == _TEACHERS
        self._class, self._words = CurrentClass(), Words()
        super().__init__(seed, keep, results, rules.name, self._hands_each)
        self._classless = self.key or ""  # the key of the pool that is shown while no class is open
        if self.is_teachers:
            follow_class(self._follow_class)
            self._turn_to(current_class())

    def _follow_class(self, _: CurrentClass) -> None:
        self._turn_to(current_class())

    def _turn_to(self, now: CurrentClass) -> None:
        """Shows that class's own pool, with no notice or question left from the last."""
        before, self._class = self._class, now
        self._words.with_markbook = now.pasted
        if (now.name, now.pasted) != (before.name, before.pasted):
            self.key = self._key_for(now.name)
            self.resume()
        if self._pasted != (self.text, self.turned):
            self._take(self._pasted)  # it may have a new roster, or a markbook to be saved with
        else:
            self.rebuild(())
        self.changed()

    def resume(self) -> None:
        def wordless(text: str) -> str:
            typed = self._pasted._replace(text=text[:MOST_CHARACTERS])
            return without_words(typed, self._reading).text

        self.drafts = PoolDrafts(self.key, self._words, wordless)
        super().resume()

    def _key_for(self, class_name: str) -> str:
        return f"{self._classless} {class_name}".strip()

    def start(self) -> None:
        super().start()
        self.text = self._first

    def rebuild(self, moves: Sequence[Any]) -> None:
        self._pasted = self._words.restored(self.words_key, Pasted(self.text, self.turned))
        self._read = self._reading("" if self.simulated else self._pasted.text, self._pasted.turned)
        simulated = [self._learner(n) for n in range(_LEARNERS * self.simulated)]
        self._results = simulated or self._read.results

    def _reading(self, text: str, ticks: Sequence[str]) -> Tallies:
        return read_tallies(text, self._rules, self._hands_each, ticks, self._class.learners)

    def _take(self, pasted: Pasted) -> None:
        """Shows that text with those ticks, and saves their results."""
        self.text, self.turned = saved = without_words(pasted, self._reading)
        self.words_key = self.words_key or token_hex(4)
        self._words.keep(self.words_key, saved, pasted)
        self.rebuild(())

    def _pool(self, text: str) -> None:
        self.simulated = False
        self._take(self._pasted._replace(text=text))

    @property
    def tallies(self) -> list[Result]:
        """The results on the chart, each with its `wins` and `hands`."""
        return list(self._results)

    @property
    def wins(self) -> int:
        """The number of hands that were won, in all the results on the chart."""
        return sum(result.wins for result in self.tallies)

    @property
    def hands(self) -> int:
        """The number of hands that were played, in all the results on the chart."""
        return sum(result.hands for result in self.tallies)

    def about(self) -> str:
        return counted(len(self.tallies), "simulated result" if self.simulated else "result")

    def do_pool(self, _: str) -> None:
        if len(text := self.fields["results"]) > MOST_CHARACTERS:
            raise Refusal(_TOO_LONG)
        self._pool(text)

    def do_file(self, _: str) -> None:
        texts = [self.fields["results"].rstrip()]
        for name, content, _type in self.uploads:
            with explained(f"{name} was not added."):
                if content.startswith((b"PK\x03", b"\xd0\xcf\x11")):
                    raise Refusal("Save it as CSV, or copy its cells and paste them in the box.")
                added = decode(content, Refusal).rstrip()
                if added and added in texts[0]:
                    raise Refusal("It is in the box already.")
                if sum(len(each) + 1 for each in (*texts, added)) > MOST_CHARACTERS:
                    raise Refusal(_TOO_LONG)
            texts.append(added)
        self._pool("\n".join(filter(None, texts)))

    def do_tick(self, _: str) -> None:
        self._decide(
            {
                entry: None if entry.counts else entry.result
                for at, entry in enumerate(self._read.entries)
                if bool(self.fields.get(f"count-{at}", entry.counts)) != entry.counts
            }
        )

    def do_count(self, value: str) -> None:
        place, _, choice = value.partition(" ")
        firsts = (entry for at, entry in enumerate(self._read.entries) if str(at) == place)
        first = next(firsts, None)
        group = next((group for group in self._read.groups if group[0] is first), [])
        self._decide({entry: pool_lines.read_as(entry, choice) for entry in group})

    def _decide(self, results: dict[Entry, Result | None]) -> None:
        """Counts each of those entries as its result, and leaves out those that have none."""
        if rivals := self._read.rivals([entry for entry in results if results[entry]]):
            numbers = [str(entry.line.number) for entry in rivals]
            lines = listed(numbers[:8] + [f"{len(numbers) - 8} more"] * (len(numbers) > 8))
            question = (
                f"The learner on {'lines' if rivals[1:] else 'line'} {lines} may be counted twice. "
                f"Should {'those lines' if rivals[1:] else 'that line'} be left out?"
            )
            if self.ask(question, "Yes, count each learner once", "No, count them all") == 0:
                results |= dict.fromkeys(rivals)
        ticks = {each: each.tick(each.counts) for each in self._read.entries if each.is_ticked}
        ticks |= {entry: entry.tick(bool(result), result) for entry, result in results.items()}
        self._take(self._pasted._replace(turned=[tick.stored for tick in ticks.values()]))

    def do_adopt(self, name: str) -> None:
        if (keeper := self._left_behind().get(name)) and keeper.run:
            for field in ("text", "turned", "words_key"):
                self.state[field] = self.kept[field].read(keeper.run.state.get(field))
            self.simulated = False
            self._take(self._words.restored(self.words_key, Pasted(self.text, self.turned)))
            self.saving.save()
            keeper.save(keeper.run.state | {"text": "", "turned": []}, (), None)

    def _left_behind(self) -> dict[str, Keeper]:
        """Returns the pools that an empty one may take: those of a former name, or of no class."""
        if not self._class.name or self.text != self._first:
            return {}
        return {
            name: keeper
            for name in (*self._class.former_names, "")
            if (run := (keeper := Keeper(self.progress, self._key_for(name), in_runs=True)).run)
            if run.state.get("text") not in ("", self._first)
        }

    def do_download(self, _: str) -> None:
        self.downloads.append(File("pool.txt", self.fields["results"].encode(), "text/plain"))

    def do_download_earlier(self, _: str) -> None:
        content = "\n\n".join(self._earlier_words().texts).encode()
        self.downloads.append(File("earlier-pools.txt", content, "text/plain"))

    def do_remove_words(self, _: str) -> None:
        self.ask(
            "Remove the words from this pool and its earlier runs? Every result stays.",
            "Remove them",
            also=button("Download them first", "download_earlier", primary=True),
        )
        try:
            self._earlier_words().remove(self._reading)
        except OSError as error:
            raise Refusal(f"Some of them could not be removed ({error.strerror}).") from None

    def _earlier_words(self) -> EarlierWords:
        return EarlierWords(self.progress, self._classless, self._first)

    def do_simulate(self, _: str) -> None:
        self.classes, self.simulated = self.classes + 1, True
        self.rebuild(())

    def _learner(self, number: int) -> Result:
        seed = new_seed(self.chance(self.classes, number))
        hands = play(self._rules, "first_card", self._hands_each, seed)
        return Result(sum(hand.banker_net < 0 for hand in hands), len(hands))

    def do_exact(self, _: str) -> None:
        self.shows_exact = not self.shows_exact

    def render(self) -> Node:
        label = "Codes, or wins and hands, one to a line"
        typed = text_area(
            label, "results", self._pasted.text, rows=11, spellcheck="false", placeholder="4 of 10"
        )
        charted = self.tallies, self.simulated, self._exact if self.shows_exact else None
        return box("zl-pool", "Pool the class")[
            title[f"Pool {self._class.name or 'the class'}: how often does an opening bet win?"],
            h.div(".zl-pool-body")[typed, h.div[chart_of(*charted)]],
            row(
                button("Pool these results", "pool", primary=True),
                button(f"Simulate a class of {_LEARNERS}", "simulate"),
                button("Show the exact value", "exact", pressed=self.shows_exact),
                file_box("Add a file", "file", multiple=True),
            ),
            [
                row(
                    note[f"Some results were pooled for {name or 'no class'}."],
                    button(f"They belong to {self._class.name}", "adopt", name),
                )
                for name in self._left_behind()
            ],
            NOTICE,
            h.div(role="status")[verdict_on(*charted), pool_lines.waiting(self._read)],
            self.key and self._about_words(),
            pool_lines.readings(self._read),
        ]

    def _about_words(self) -> Node:
        """A line that waits cannot be judged without its words, so the page guards against loss."""
        is_unsaved = self._pasted.text != self.text and not self._words.store
        waits = any(not (each.counts or each.is_ticked) for each in self._read.entries)
        unsaved = row(note[_NOT_SAVED], button("Download the text", "download"))
        earlier = row(note[_SAVED_EARLIER], button("Remove the words", "remove_words"))
        return (
            is_unsaved and h.div(data_unsaved=waits)[unsaved],
            bool(self._earlier_words().texts) and earlier,
        )
