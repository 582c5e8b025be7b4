"""The names that the reference has, page by page. Their text is in their docstrings."""

from typing import NamedTuple

INTRODUCTION = """\
These pages describe each public name of `zeclib`. They are made from the docstrings, so
`help(name)` in Python says the same. If you are new to the library, read [The library](library.md)
first. A label such as C4 or T2 is one of [the rules](rules.md). A class that is shown without an
import is one whose objects the library returns to you.

The names in the manual and in the shipped notebooks are the public interface. A release breaks one
only where users gain by it, and [the changelog](../CHANGELOG.md) then gives the step to upgrade.
Every other name may change freely. `zeclib.__version__` is the number of the release."""


class Entry(NamedTuple):
    """One name. `members` chooses what it shows of a class or a module, if not all is public."""

    path: str
    name: str
    statement: str = ""  # that imports it
    members: str = ""
    is_called: bool = True  # or else its signature is left out


class Page(NamedTuple):
    file: str
    title: str
    entries: list[Entry]


def imported(module, names, members="", is_called=True):
    """Return entries for names that are imported from a module."""
    return [
        Entry(f"{module}.{name}", name, f"from {module} import {name}", members, is_called)
        for name in names.split()
    ]


def through(module, names):
    """Return entries for a module that is imported whole, and for names that are used from it."""
    package, _, last = module.rpartition(".")
    (whole,) = imported(package, last)
    return [whole, *(Entry(f"{module}.{name}", f"{last}.{name}") for name in names.split())]


def returned(path, members=""):
    """Return the entry for a class whose objects the library makes."""
    return Entry(path, path.rpartition(".")[2], members=members, is_called=False)


_OF_A_GAME = (
    "seats seat players hand in_play winner "
    "deal bet take_back turn finish play join cash_out set_limits cut"
)

PAGES = [
    Page(
        "solving.md",
        "Solving, simulating and deriving",
        [
            *imported("zeclib", "exact simulate compare derive REDEAL first_of"),
            returned("zeclib.working.law.SolvedLaw", "working"),
            returned("zeclib.deals.derivation.DerivedLaw"),
            returned("zeclib.working.lines.Working"),
            returned("zeclib.comparison.results.Comparison"),
            *imported("zeclib", "RuleError", is_called=False),
        ],
    ),
    Page(
        "distributions.md", "Distributions and samples", imported("zeclib", "Distribution Sample")
    ),
    Page(
        "hands.md",
        "Cards, rules and one hand",
        [
            *imported("zeclib", "Deck Rules Limits Hand"),
            returned("zeclib.engine.Odds"),
            *imported(
                "zeclib", "strategies", "first_card opening_cards fresh_cards every_card every_pile"
            ),
            *imported("zeclib", "play"),
        ],
    ),
    Page(
        "games.md",
        "Games and tournaments",
        [
            *imported("zeclib", "Game", _OF_A_GAME),
            *imported("zeclib", "Seat"),
            *imported("zeclib.game", "simulate_tournaments"),
            returned("zeclib.game.Tournaments"),
            *imported("zeclib.analysis.tournament", "exact_tournament"),
            returned("zeclib.analysis.tournament.ExactTournament"),
        ],
    ),
    Page("widgets.md", "Widgets", imported("zeclib", "Table Laboratory Ask")),
    Page(
        "formulas.md",
        "The game's formulas",
        [
            *through(
                "zeclib.formulas",
                "opening_pair banker_match pair_in_three next_card first_match match_within "
                "wait_mean wait_variance race opening_bet expected_value fair_payout bets_won",
            ),
            returned("zeclib.formulas.Derivation"),
        ],
    ),
    Page(
        "inference.md",
        "Tests and Bayes' rule",
        through(
            "zeclib.analysis.inference",
            "p_value critical_wins power hands_needed ever_accused likelihood_ratio posterior "
            "rate_posterior",
        ),
    ),
    Page(
        "chains.md",
        "Chains, ruin and stakes",
        [
            *imported("zeclib.analysis.absorption", "absorption"),
            returned("zeclib.laws.chains.Absorption"),
            *imported("zeclib.analysis.ruin", "reach_goal mean_bets"),
            *imported("zeclib.analysis.stakes", "best_stakes bold_stakes timid_stakes"),
            returned("zeclib.analysis.stakes.Prospect"),
            *imported("zeclib.analysis.bankroll", "deepest_debt"),
        ],
    ),
    Page(
        "pictures.md",
        "Pictures",
        [
            *through(
                "zeclib.plots",
                "distribution estimate convergence bankrolls tree grid two_way venn figure",
            ),
            returned("zeclib.plots.Picture"),
        ],
    ),
    Page(
        "questions.md",
        "Answers, questions and printouts",
        [
            *imported("zeclib", "judge"),
            returned("zeclib.answers.verdict.Verdict"),
            *imported("zeclib.answers", "read"),
            *imported("zeclib.answers", "Unreadable", is_called=False),
            *imported("zeclib.questions", "question lesson lessons proofread"),
            *imported("zeclib.questions", "Variant", "chosen_for fill answer"),
            *imported("zeclib.questions", "mark"),
            *imported("zeclib.questions.bank", "skills"),
            *imported("zeclib.classroom.mixing", "homework_on quiz_on"),
            *imported("zeclib.classroom.printouts", "write_all"),
        ],
    ),
    Page(
        "lessons.md",
        "Writing lessons and kinds of question",
        [
            *imported("zeclib", "exercise"),
            *imported("zeclib.lessons", "who_is_working progress_report reveal after with_answer"),
            *imported("zeclib.lessons", "explore stacked other_questions"),
            *imported("zeclib.widgets.sketch", "Sketch"),
            *imported("zeclib.questions.part", "Part", "read box mark room key", is_called=False),
            *imported("zeclib.questions.marking", "Mark", is_called=False),
            *imported("zeclib.controls", "row ruled"),
        ],
    ),
]
