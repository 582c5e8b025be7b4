"""An exact answer beside the results of play or simulation, and whether the two agree."""

from collections.abc import Callable, Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, partial
from importlib import import_module
from itertools import chain, islice, repeat

from zeclib import plots
from zeclib.comparison.distributions import DistributionComparison
from zeclib.engine import Chips, RuleError
from zeclib.engine.errors import Refusal, whole
from zeclib.laws import intervals
from zeclib.laws.distribution import Distribution
from zeclib.laws.floats import Counts, Spread, as_float, measurements
from zeclib.laws.rounding import near_misses
from zeclib.laws.sample import MOST_RESULTS, Sample
from zeclib.laws.tables import Listing, heading, paragraph
from zeclib.laws.values import read_number, require_numbers
from zeclib.text.numbers import (
    Number,
    compact,
    compact_both_ways,
    decimal,
    figures_to_part,
    written,
)
from zeclib.text.wording import (
    ImpossibleClaim,
    after_a_miss,
    agreement,
    counted,
    doubted,
    exact_or,
    where_to_look,
)

_BEYOND_CHANCE = 0.001  # a p-value below this is no longer put down to luck


@dataclass(frozen=True, repr=False)
class Comparison:
    """What `compare` found. A notebook shows it as a table, a sentence and a chart.

    - `sentence` gives the finding in words. A p-value under 0.05 is a miss, which happens by chance
      in one honest check in twenty. Only one under 0.001 is called a disagreement.
    - `p_value` is how often an honest check would show so large a gap. If a mean is checked against
      results that never vary, it is `None` unless they equal that mean.
    - `estimate` is the mean or the share that was seen, and `interval` is its 95% interval as a
      pair. Both are `None` for a whole distribution. Results that never vary give no interval for a
      mean.

    For a joint law of more than 40 pairs the table is two-way, with each count beside the one that
    was expected. The chart of pairs has a disc for each probability and a ring for each share.
    Longer tuples are plotted as share against probability.
    """

    sentence: str
    p_value: float | None
    estimate: float | None
    interval: tuple[float, float] | None
    _table: Listing
    _draw: Callable[[], plots.Picture] = field(compare=False)

    @property
    def agrees(self) -> bool | None:
        """Whether the p-value is at least 0.05. It is `None` if there is no p-value."""
        return None if self.p_value is None else self.p_value >= intervals.MISS

    @cached_property
    def picture(self) -> plots.Picture:
        """The `Picture` of the exact answer beside the results."""
        return self._draw()

    def html(self) -> str:
        """Return the whole comparison as HTML, for a widget or a page."""
        return self._words() + "".join(picture.html() for picture in self._pictures())

    def __repr__(self) -> str:
        return f"{self._table.text()}\n{self.sentence}"

    def _ipython_display_(self) -> None:
        display = import_module("IPython.display").display
        display({"text/html": self._words(), "text/plain": repr(self)}, raw=True)
        display(*self._pictures())

    def _words(self) -> str:
        return str(self._table.html() + paragraph(self.sentence))

    def _pictures(self) -> list[plots.Picture]:
        try:
            return [self.picture]
        except Refusal:  # too many values to draw, or too large, and the table has them
            return []


def compare(
    exact: object,
    simulated: Iterable[object] | None = None,
    *,
    event: object = None,
    wins: int | None = None,
    trials: int | None = None,
    source: str | None = None,
    claimed: bool = False,
) -> Comparison:
    """Check an exact answer against results, and return a `Comparison`.

        compare(law, sample)                             # the whole distribution
        compare(law.mean, sample)                        # the mean
        compare(law, sample, event=lambda net: net > 0)  # the probability of an event
        compare("8/19", [True, False, False])            # a probability, from True and False
        compare("8/19", wins=11, trials=30)              # a probability, from a tally

    - `exact` is a `Distribution`, a dictionary of probabilities, or one number.
    - `simulated` is a `Sample`, a list of results, or a dictionary with a count for each value.
    - `event` is a test, a set of values or one value. Its probability is then what is checked.
    - `wins` and `trials` are a tally, given in place of the results. There may be up to 1,000
      million trials.
    - `source` heads the results. A list or a tally of your own is headed "Seen", so say
      `source="Simulated"` if a computer made it.
    - `claimed=True` calls the answer "claimed" and never "exact", as suits one that may be wrong.

    >>> from zeclib import compare
    >>> check = compare("8/19", wins=0, trials=5)
    >>> check.agrees, round(check.interval[1], 3)
    (True, 0.522)

    **A whole distribution** is checked by Pearson's chi-square test. Neighbouring values are pooled
    until each cell expects five results. If that leaves fewer than three cells, an exact binomial
    test of the most even split is used. A single impossible result fails the check.

    **A probability** is checked by Clopper and Pearson's interval, which covers the truth at least
    95% of the time for every chance and every number of trials.

    **A mean** is checked by Student's interval, made wider. Bets are lopsided, so the plain
    interval covers too little in small samples. Each end is therefore found with one extra result
    on that side, placed (7/n)² times the range beyond the most extreme of the n results. This
    adjustment is zeclib's own. It is tested on the game's distributions, and it fades as n grows.
    It cannot allow for a rare, huge loss that the sample has not met.
    """
    if isinstance(exact, Sample | list):
        raise RuleError("Give the exact answer first and the results second: compare(law, sample).")
    if claimed and doubted.get() and isinstance(exact, dict):
        _require_a_law(exact)
    claim = _read_claim(exact)
    if simulated is None and event is None and wins is not None and trials is not None:
        return _compare_probability(claim, wins, trials, source or "Seen", claimed)
    if simulated is None or wins is not None or trials is not None:
        raise RuleError(
            "Give the results in one way: as in compare(law, sample), or as in "
            'compare("8/19", wins=11, trials=30).'
        )
    is_mean = event is None and not isinstance(claim, Distribution)
    if is_mean and (floats := measurements(simulated)):  # with no need to read each exactly
        return _compare_varied(read_number(claim, "The mean"), floats, source or "Seen", claimed)
    given = _read_results(simulated)
    sample = copy(given)  # so that the caller's keeps its own source
    sample.source = source or given.source
    if isinstance(claim, Distribution) and (meant := near_misses(sample.counts, claim._weights)):
        sample = sample._map(lambda value: meant.get(value, value), sample._names or sample.name)
    if event is not None:
        chance = _read_claim(claim.probability(event)) if isinstance(claim, Distribution) else claim
        return _compare_probability(
            chance, sample.count(event), len(sample), sample.source, claimed
        )
    if isinstance(claim, Distribution):
        return _compare_distribution(claim, sample, claimed)
    if _are_wins_and_losses(sample, given.source, claim):
        return _compare_probability(claim, sample.counts[1], len(sample), sample.source, claimed)
    return _compare_mean(claim, sample, claimed)


def _read_claim(exact: object) -> Distribution | Chips:
    if isinstance(exact, Distribution):
        return exact
    if isinstance(exact, dict):
        return Distribution(exact)
    return read_number(exact, "The exact answer, if it is not a Distribution,")


def _require_a_law(claim: Mapping[object, object]) -> None:
    """Refuse chances that do not add up to 1, which a Distribution would rescale."""
    chances = [read_number(chance, "A probability") for chance in claim.values()]
    if (least := min(chances, default=0)) < 0:
        raise ImpossibleClaim(f"A chance cannot be negative, and one of these is {compact(least)}.")
    if (total := sum(chances)) != 1:
        raise ImpossibleClaim(
            f"The chances must add up to exactly 1, and these add up to {compact_both_ways(total)}."
        )


def _read_results(results: Iterable[object]) -> Sample:
    if isinstance(results, Mapping) and not isinstance(results, Distribution):
        counts = (whole(count, "A count", 0, MOST_RESULTS) for count in results.values())
        return Sample(chain.from_iterable(map(repeat, results, counts)))
    return results if isinstance(results, Sample) else Sample(results)


def _are_wins_and_losses(sample: Sample, source: str, claim: Chips) -> bool:
    """True and False are, and so is a list of your own of 0 and 1. A short run of nets is not."""
    if all(isinstance(value, bool) for value in sample.counts):
        return True
    return source == "Seen" and sample.counts.keys() in ({0}, {0, 1}) and 0 < claim < 1


def _compare_probability(
    chance: Distribution | Chips, wins: int, trials: int, source: str, claimed: bool
) -> Comparison:
    if isinstance(chance, Distribution):
        raise RuleError("A tally of wins checks one probability. Give that, such as law[2].")
    if not 0 <= chance <= 1:
        raise ImpossibleClaim(f"A probability must be from 0 to 1, not {written(chance)}.")
    interval = intervals.proportion_interval(wins, trials)
    p_value = intervals.proportion_p_value(float(chance), wins, trials)
    caption = f"Probability: {wins:,} out of {trials:,}"
    return _one_number(
        "probability", caption, source, chance, wins / trials, interval, p_value, claimed
    )


def _compare_mean(mean: Chips, sample: Sample, claimed: bool) -> Comparison:
    require_numbers(sample.counts, "Without an event, compare checks a mean, and a mean")
    if len(sample.counts) > 1:
        return _compare_varied(mean, sample.counts, sample.source, claimed)

    caption = f"Mean of {counted(len(sample), 'result')}"
    only, called = written(sample[0]), exact_or(claimed)
    table = Listing(caption, (heading(called), sample.source), [(compact_both_ways(mean), only)])
    draw = partial(
        plots.distribution, None, sample, label=heading(sample.name), source=sample.source
    )
    if sample[0] == mean:
        sentence = f"Every result is {only}, which is the {called} mean."
        return Comparison(sentence, 1.0, sample.mean, None, table, draw)
    sentence = (
        f"Every result is {only}, so there is no spread to judge the gap by: get more results, and "
        "if they still never vary, look for a mistake."
    )
    return Comparison(sentence, None, sample.mean, None, table, draw)


def _compare_varied(mean: Chips, counts: Counts, source: str, claimed: bool) -> Comparison:
    spread = Spread(counts)
    low, high = interval = intervals.mean_interval(spread)
    # A float prints more simply, unless the results differ by less than it can show.
    is_fine = max(abs(spread.mean), Fraction(1e-280)) < 10**9 * (high - low)
    estimate = as_float(spread.rough_mean, "The mean") if is_fine else spread.mean
    caption, p_value = f"Mean of {spread.size:,} results", intervals.mean_p_value(mean, spread)
    return _one_number("mean", caption, source, mean, estimate, interval, p_value, claimed)


def _one_number(
    what: str,
    caption: str,
    source: str,
    exact: Chips,
    estimate: Number,
    interval: tuple[Number, Number],
    p_value: float,
    claimed: bool,
) -> Comparison:
    low, high = interval
    ends = as_float(low, "An end of the interval"), as_float(high, "An end of the interval")
    called = exact_or(claimed)
    figures = figures_to_part(low, high)
    span = f"{compact(low, figures)} to {compact(high, figures)}"
    claim = compact_both_ways(exact, max(4, figures))
    row = (claim, compact(estimate, figures), span)
    table = Listing(caption, (heading(called), source, "95% interval"), [row])
    if p_value >= intervals.MISS:
        sentence = (
            f"{agreement(claimed)}: the {called} {what} is inside the 95% interval, though these "
            f"results would fit any {what} from {span}."
        )
    elif p_value >= _BEYOND_CHANCE:
        sentence = f"The {called} {what} is outside the 95% interval. {after_a_miss(claimed)}"
    else:
        sentence = (
            f"They disagree: the {called} {what} is so far outside the 95% interval that chance "
            f"does this less than once in a thousand checks. {where_to_look(claimed)}"
        )
    draw = partial(plots.estimate, estimate, interval, exact, label=heading(what), claimed=claimed)
    return Comparison(sentence, p_value, float(estimate), ends, table, draw)


def _compare_distribution(law: Distribution, sample: Sample, claimed: bool) -> Comparison:
    called = exact_or(claimed)
    if impossible := list(islice((value for value in sample.counts if value not in law), 1)):
        p_value = 0.0
        sentence = (
            f"They disagree: {written(impossible[0])} came up, and the {called} distribution "
            f"says that it never can. {where_to_look(claimed)}"
        )
    else:
        p_value = intervals.fit_p_value(law._floats(), sample.counts)
        sentence = _sentence_on_fit(p_value, len(sample), claimed)
    both = DistributionComparison(law, sample, claimed)
    return Comparison(sentence, p_value, None, None, both.table(), both.picture)


def _sentence_on_fit(p_value: float, size: int, claimed: bool) -> str:
    if p_value < _BEYOND_CHANCE:
        return (
            "They disagree: chance leaves gaps this large less than once in a thousand checks. "
            + where_to_look(claimed)
        )
    how_often = "nearly all" if p_value > 0.99 else f"about {decimal(100 * p_value, 2)}% of"
    gaps = f"chance alone leaves gaps at least this large in {how_often} honest checks"
    if p_value < intervals.MISS:
        return f"The fit is poor: {gaps}. {after_a_miss(claimed)}"
    caution = "so few results could hide even a big mistake" if size < 100 else "that is no proof"
    return f"{agreement(claimed)}: {gaps}, though {caution}."
