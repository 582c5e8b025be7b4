"""Ask: build an event and a condition from plain phrases, and get its chance."""

from collections.abc import Mapping
from functools import lru_cache
from random import Random
from typing import Any

import htpy as h
from htpy import Node

from zeclib.controls import advice, box, button, live, menu, row, text_box, title
from zeclib.engine import Deck
from zeclib.engine.chips import read_text
from zeclib.engine.errors import Refusal
from zeclib.game.dealing import new_seed
from zeclib.panels.host import widget
from zeclib.panels.panel import NOTICE, Panel
from zeclib.panels.state import Kept, Menu, Tick
from zeclib.strategies import NAMED
from zeclib.text.numbers import decimal
from zeclib.text.wording import listed
from zeclib.widgets.ask import sources
from zeclib.widgets.ask.answer import Answer, section
from zeclib.widgets.ask.clauses import Clause, in_words
from zeclib.widgets.ask.program import Asked
from zeclib.widgets.ask.sources import Source, read_counts

MOST_RUNS = 5
MOST_CLAUSES = 4
_ABOUT = {
    "pack": "cards from a pack",
    "bag": "draws from a bag",
    "dice": "throws of a die",
    "coins": "tosses of a coin",
    "spinner": "spins of a spinner",
    "ZECCHINETTA": "a whole hand of Zecchinetta",
    "ZIGANETTE": "a whole hand of Ziganette",
}
_TYPED = ("bag", "spinner")  # each has a box, and a field of the state, of that name
_SENSES = {"": "it is true that", "not": "it is not true that"}
_PACKS = {"Italian 40": Deck.italian(), "French 52": Deck.french(), "my own": None}
_HEADS = ["0.1", "0.2", "1/4", "0.3", "1/3", "0.4", "1/2", "0.6", "2/3", "0.7", "3/4", "0.8", "0.9"]
_BETS = {
    name: (each.__doc__ or name).rstrip(".").replace("One", "one") for name, each in NAMED.items()
}
_answer = lru_cache(maxsize=8)(Answer)


@widget
class Ask(Panel):
    """A panel that builds a question from menus, with no Python, and answers it.

    The event and the condition each have up to four phrases, which are joined by "and" and "or"
    from the top down. The panel shows the exact chance, its working, a two-way table if there is a
    condition, a simulation, and the Python that it ran. More simulated runs are pooled with the
    first. With a name to `keep` it under, the question comes back after a restart.

    | It asks about | Up to | It gives a formula in |
    |---|---|---|
    | ranks, totals, races and suits in a pack | 6 cards | r and s, unless it asks about suits |
    | a bag of up to 500 things, of 8 kinds | 6 draws | the counts, for up to 4 kinds |
    | such a bag, with each draw put back | 10 draws | |
    | a die with 3 to 12 sides, or 20 | 10 throws | its sides n, where only matches matter |
    | a coin, fair or bent | 10 tosses | the chance p of heads |
    | a spinner with equal sectors | 10 spins | |
    | a whole hand of either game | | |

    Where there is no short working, it adds up the wanted rows of the number that the event is
    about, such as a hand's length. A question with too many cases gets the simulation alone, and
    says so. That is most likely when it mixes ranks with suits over five cards or more.
    """

    static = "**Ask a question**"
    styles = ("ask.css",)

    subject = Menu("Ask about", _ABOUT)
    pack = Menu("Pack", list(_PACKS))
    ranks = Menu("Ranks", range(3, 14), 4)
    copies = Menu("Copies of each", range(2, 9), 3)
    strategy = Menu("The player bets", _BETS, "every_card")
    bag = Kept("6 black, 4 white")
    put_back = Tick("Put each one back")
    spinner = Kept("3 red, 2 blue, 1 green")
    sides = Menu("Sides", [*range(3, 13), 20], 6)
    heads = Menu("Chance of heads", _HEADS, "1/2")
    event = Kept[list[Any]]([{}])
    condition = Kept[list[Any]]([])
    asked = Kept[list[str]]([])  # the answer shows while the menus still say this
    guess = Kept("")
    seed = Kept(0)
    runs = Kept(1)  # of the simulation, which are pooled

    def __init__(self, keep: str | None = None) -> None:
        super().__init__(keep)

    def about(self) -> str:
        return f"{in_words(self._clauses('event')):.50}"

    # Actions

    def do_edit(self, _: str) -> None:
        for name, value in self.fields.items():
            part, _, where = name.partition("-")
            if part in ("event", "condition"):
                at, field = where.split("-")
                for kept in self.state[part][int(at) :][:1]:
                    kept[field] = value

    def do_add(self, part: str) -> None:
        if len(self.state[part]) < MOST_CLAUSES:
            phrase = list(self._source.phrases)[1 + len(self.state[part])]
            self.state[part].append({"phrase": phrase})

    def do_drop(self, where: str) -> None:
        part, at = where.split("-")
        if len(self.state[part]) > (part == "event"):
            del self.state[part][int(at) : int(at) + 1]

    def do_fill(self, _: str) -> None:
        if (what := self.subject) in _TYPED and what in self.fields:
            self.state[what] = ", ".join(_each_kind(read_counts(self.fields[what], what)))
            self.drafts.drop(what)

    def do_ask(self, _: str) -> None:
        self.do_fill("")
        guess = self.fields.get("guess", "").strip()
        if guess and ((read := read_text(guess)) is None or not 0 <= read <= 1):
            raise Refusal("Write your guess as 1/4, 0.25 or 25%, or leave it empty.")
        _answer(self._question)
        self.seed, self.runs = new_seed(Random()), 1
        self.asked, self.guess = self._question.saved, guess
        self.drafts.drop("guess")

    def do_again(self, _: str) -> None:
        self.runs = min(self.runs + 1, MOST_RUNS)

    # The question

    @property
    def _source(self) -> Source:
        deck = _PACKS[self.pack] or Deck(self.ranks, self.copies)
        match self.subject:
            case "pack":
                return sources.pack(deck)
            case "bag":
                return sources.bag(read_counts(self.bag), self.put_back)
            case "dice":
                return sources.dice(self.sides)
            case "coins":
                return sources.coins(self.heads)
            case "spinner":
                return sources.spinner(read_counts(self.spinner))
        return sources.hand(self.subject, deck, self.strategy)

    def _clauses(self, part: str) -> list[Clause]:
        kept, source = self.state[part] or [{}] * (part == "event"), self._source
        return [Clause.read(each, source.phrases, source.blanks) for each in kept]

    @property
    def _question(self) -> Asked:
        return self._source.asked(self._clauses("event"), self._clauses("condition"))

    # Drawing

    def render(self) -> Node:
        sentence = f"What is the chance that {in_words(self._clauses('event'))}"
        if self.condition:
            sentence += f", given that {in_words(self._clauses('condition'))}"
        what = self.subject
        is_retyped = what in _TYPED and self.drafts.differs(what, self.state[what])
        is_answered = self.asked == self._question.saved and not is_retyped
        asking = row(
            text_box("Your guess, if you like", "guess", enter="ask", size=8),
            button("Work it out", "ask", primary=True, data_home=True),
        )
        return box("zl-ask", "Ask a question")[
            title["Ask a question"],
            self._setting(),
            self._part("event", "The event"),
            self._part("condition", "The condition"),
            h.p(".zl-asked")[f"{sentence}?"],
            not is_answered and asking,
            NOTICE,
            live[is_answered and self._headline()],
            is_answered and self._working(),
        ]

    def _setting(self) -> Node:
        match self.subject:
            case "bag":
                back = "Each goes back before the next is drawn."
                said = back if self.put_back else "Nothing that is drawn goes back."
                return self._counts("The bag holds", "Fill the bag", said, "put_back")
            case "spinner":
                said = "The sectors are all of one size. For numbered ones, ask about a die."
                return self._counts("Its sectors are", "Make the spinner", said)
            case "dice":
                return row(self.control("subject", "sides"))
            case "coins":
                return row(self.control("subject", "heads"))
        sizes = ("ranks", "copies") if _PACKS[self.pack] is None else ()
        bets = ["strategy"] * (self.subject != "pack")
        return row(self.control("subject", "pack", *sizes, *bets))

    def _counts(self, label: str, fill: str, said: str, *more: str) -> Node:
        text = self.state[self.subject]
        contents = text_box(label, self.subject, text, enter="fill", size=28)
        return (
            row(self.control("subject"), contents, button(fill, "fill"), self.control(*more)),
            advice[f"It has {listed(_each_kind(read_counts(text)))}. {said}"],
        )

    def _part(self, part: str, heading: str) -> Node:
        clauses = self._clauses(part)
        if not clauses:
            return row(button("Add a condition: given that…", "add", part))
        rows = [self._clause(part, at, each, len(clauses)) for at, each in enumerate(clauses)]
        add = len(clauses) < MOST_CLAUSES and row(button("Add “and” or “or”", "add", part))
        return h.fieldset(data_key=part)[h.legend[heading], rows, add]

    def _clause(self, part: str, at: int, clause: Clause, many: int) -> Node:
        def choice(label: str, field: str, options: Any, chosen: str) -> Node:
            return menu(label, f"{part}-{at}-{field}", options, chosen, "edit")

        blanks, phrases = self._source.blanks, self._source.phrases
        words = [
            (text, gap and choice(blanks[gap].label, gap, blanks[gap].options, clause.fills[gap]))
            for text, gap in clause.phrase.pieces
        ]
        may_go = many > 1 or part == "condition"
        return h.div(".zl-clause")[
            at > 0 and choice("Joined by", "join", {"and": "and", "or": "or"}, clause.join),
            choice("Phrase", "phrase", {name: name for name in phrases}, clause.name),
            choice("True or not", "not", _SENSES, "not" * clause.denied),
            h.span(".zl-phrase", data_key=clause.name)[words],
            may_go and button("✕", "drop", f"{part}-{at}", aria_label=f"Remove: {clause.words}"),
        ]

    def _headline(self) -> Node:
        answer, guess = _answer(self._question), read_text(self.guess)
        if guess is None or answer.chance is None:
            return answer.headline()
        gap = guess - answer.chance
        side = f"{decimal(100 * abs(gap), 2)} percentage points too {'high' if gap > 0 else 'low'}"
        return answer.headline(), h.p[f"Your guess, {self.guess}, was {side if gap else 'exact'}."]

    def _working(self) -> Node:
        answer = _answer(self._question)
        runs = min(max(self.runs, 1), MOST_RUNS)
        again = runs < MOST_RUNS and row(button("Simulate more, and pool", "again", data_home=True))
        simulation = section("The simulation", live[answer.simulation(self.seed, runs)], again)
        return answer.table, answer.working, answer.formula, simulation, answer.python()


def _each_kind(counts: Mapping[str, int]) -> list[str]:
    return [f"{count} {kind}" for kind, count in counts.items()]
