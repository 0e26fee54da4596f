"""Every test of one prediction or contrast, as rows of tests.csv."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from psyparse.stats.crossed import by_items, by_networks, min_f, mixed_model
from psyparse.stats.simple import Estimate, corrected_mean, is_constant, signed_rank
from psyparse.stats.units import Scores, Units
from psyparse.stats.wording import counted

ALPHA = 0.05
ENOUGH = 6  # inputs or networks: the fewest whose unanimity is rarer than 1 in 20

WILCOXON = "Wilcoxon signed ranks"
T_TEST = "t test"
WELCH = "Welch's t test"
MIN_F = "min F'"
MIXED = "mixed model (REML, Satterthwaite)"
EQUIVALENCE = "equivalence (TOST) by "
NO_TEST = "none"

POPULATION = {
    "networks": "networks trained on this treebank, for these items",
    "items": "items like these, for these networks",
    "crossed": "items like these and networks trained on this treebank",
}


@dataclass(frozen=True)
class Hypothesis:
    """A prediction or a contrast: a weighted sum, over conditions, of one reading against another or alone.

    `relation` is ">", "=" (within `bound` of zero), "!=", or "?" where nothing was predicted.
    """

    name: str
    condition: str
    relation: str
    readings: tuple[str, ...]
    weights: Mapping[str, float] = field(hash=False)
    bound: float
    in_family: bool = True
    sides: tuple[tuple[str, str], ...] = ()  # a contrast's levels: its own pair, then a pair for each `by`
    within: tuple[str, ...] = ()

    def measure(self, log: bool) -> str:
        """What is tested, in words."""
        first, *second = (f'"{reading}"' for reading in self.readings)
        if second and log:
            text = f"log-odds of {first} against {second[0]}"
        elif second:
            text = f"difference in probability between {first} and {second[0]}"
        else:
            text = f"{'log ' if log else ''}probability of {first}"
        if not self.sides:
            return text
        pairs = " by ".join(f"{left} - {right}" for left, right in self.sides)
        return f"{'interaction' if len(self.sides) > 1 else 'difference'} ({pairs}) in the {text}{self.restriction}"

    @property
    def restriction(self) -> str:
        """The levels that a simple effect keeps to, as the end of a phrase."""
        return f" within {' and '.join(self.within)}" if self.within else ""


@dataclass(frozen=True)
class Row:
    """A line of tests.csv."""

    contrast: str
    condition: str
    unit: str
    method: str
    n: int = 0
    statistic: float = math.nan
    p: float = math.nan
    p_holm: float = math.nan
    df: float = math.nan
    k: int | None = None
    rank_biserial: float = math.nan
    log_odds: float = math.nan
    corrected_low: float = math.nan
    corrected_high: float = math.nan
    scale: str = ""
    estimate: float = math.nan
    se: float = math.nan
    ci_low: float = math.nan
    ci_high: float = math.nan
    bound: float = math.nan
    networks: int = 0
    inputs: int = 0
    items: int = 0
    measure: str = ""
    null: str = ""
    note: str = ""

    @property
    def tested(self) -> bool:
        return not math.isnan(self.p)

    def noting(self, *notes: str) -> Row:
        return replace(self, note=" ".join(filter(None, [self.note, *notes])))


@dataclass(frozen=True)
class Battery:
    """A hypothesis's tests.

    `planned` holds its member of each Holm family: by networks, by items, min F', the mixed model. `decisive` is the
    index of the one that gives the verdict. Without one, `obstacle` says why.
    """

    hypothesis: Hypothesis
    planned: tuple[Row, ...]
    others: tuple[Row, ...] = ()
    decisive: int | None = None
    obstacle: str = ""


def run_tests(hypothesis: Hypothesis, scores: Scores, overlap: float) -> Battery:
    """The tests by networks, by items and by both."""
    logs = scores.units(hypothesis.weights, hypothesis.readings, log=True)
    plain = (
        logs if hypothesis.sides and logs.finite else scores.units(hypothesis.weights, hypothesis.readings, log=False)
    )
    units = logs if logs.finite else plain
    networks = scores.networks if scores.replicated else 0
    shared = Row(
        hypothesis.name, hypothesis.condition, "", "", networks=networks, inputs=units.inputs, items=units.items
    )
    shared = replace(shared, scale=_scale(hypothesis, logs.finite), measure=hypothesis.measure(logs.finite))
    notes = [units.note]
    obstacle = _obstacle(hypothesis, units, networks)
    if obstacle:
        ways = [("networks", T_TEST), ("items", T_TEST), ("crossed", MIN_F), ("crossed", MIXED)]
        mean = float(units.per_network.mean()) if units.tables and networks else math.nan
        blanks = [
            Estimate.untestable(mean, networks if unit == "networks" else units.inputs, obstacle) for unit, _ in ways
        ]
        tests = [(unit, method, blank) for (unit, method), blank in zip(ways, blanks, strict=True)]
    else:
        tests = list(_t_tests(units))
    if not logs.finite:
        notes.append("A probability of zero has no logarithm, so the tests are of the probabilities themselves.")
    elif units.tables and networks:
        corrected = corrected_mean(units.per_network, overlap=overlap)
        low, high = corrected.interval()
        shared = replace(shared, log_odds=corrected.mean, corrected_low=low, corrected_high=high)

    if obstacle:
        ranks = replace(
            shared, unit="networks", method=WILCOXON, n=networks, null=_null(shared, "networks"), note=obstacle
        )
    else:
        ranks = _ranks_row(shared, hypothesis, plain, plain is logs)
    if hypothesis.relation == "=":
        if not logs.finite:
            obstacle = obstacle or "A probability of zero has no log-odds to set against the equivalence bound."
            tests = [(unit, method, Estimate.untestable(test.mean, test.n, obstacle)) for unit, method, test in tests]
        planned = [_equivalence_row(shared, *test, hypothesis.bound) for test in tests]
        others = [ranks.noting("A failure to find a difference is no evidence that there is none.")]
    else:
        planned, others = [ranks, *(_t_row(shared, *test) for test in tests[1:])], []

    decisive = _decisive(planned, units)
    if decisive is None and not obstacle:
        have = f"{counted(networks, 'network')} and {counted(units.fewest, 'distinct input')}"
        obstacle = f"A verdict needs {ENOUGH} networks that differ, or {ENOUGH} distinct inputs, and this has {have}."
    return Battery(
        hypothesis,
        tuple(row.noting(*(note for note in notes if note != row.note)) for row in planned),
        tuple(row.noting(*notes) for row in others),
        decisive,
        obstacle,
    )


def _obstacle(hypothesis: Hypothesis, units: Units, networks: int) -> str:
    if not units.tables:
        return units.note
    if not networks:
        return "There is no replication network, and the base network is in no test."
    if not any(table.any() for table in units.tables) or (hypothesis.sides and not units.per_network.any()):
        if hypothesis.sides:
            return (
                "The contrast is exactly zero in every network: the model cannot tell apart the conditions it compares."
            )
        return "The two readings have the same probability in every network, so every difference is zero."
    return ""


def _t_tests(units: Units) -> Iterator[tuple[str, str, Estimate]]:
    within, count = len(units.tables) == 1, len(units.per_network)
    networks, items = by_networks(*units.tables), by_items(*units.tables, groups=units.groups)
    if note := _too_few_networks(units):
        networks = Estimate.untestable(networks.mean, count, note)
    if units.fewest < 2:
        who = "The items are" if within and units.items > 1 else "There is" if within else "A set of items is"
        items = replace(items, note=f"{who} one distinct input, and a test over items needs at least two.")
    yield "networks", T_TEST, networks
    yield "items", T_TEST if within else WELCH, items
    both = min_f(networks, items)
    yield "crossed", MIN_F, both
    if math.isnan(both.se):
        mixed = both
    elif not within:
        mixed = Estimate.untestable(both.mean, both.n, "The conditions are between items, so min F' stands in for it.")
    elif min(units.inputs, count) < ENOUGH:
        have = f"{counted(units.inputs, 'distinct input')} and {counted(count, 'network')}"
        mixed = Estimate.untestable(both.mean, both.n, f"The mixed model needs {ENOUGH} of each, and has {have}.")
    else:
        mixed = mixed_model(units.tables[0])
    yield "crossed", MIXED, mixed


def _too_few_networks(units: Units) -> str:
    if len(units.per_network) < 2:
        return "There is one replication network, and a test over networks needs at least two."
    if all(is_constant(table, axis=1) for table in units.tables):
        return "Every network gives the same scores, so they count as one, and a test over networks needs at least two."
    return ""


def _decisive(planned: list[Row], units: Units) -> int | None:
    """The test that speaks of the most, among those with enough to go on. No p has a say in the choice."""
    ladder = [3, 2, 1] if units.fewest >= ENOUGH else []
    if planned[0].networks >= ENOUGH:
        ladder.insert(2, 0)
    return next((index for index in ladder if planned[index].tested), None)


def _scale(hypothesis: Hypothesis, log: bool) -> str:
    return "probability" if not log else "log-odds" if len(hypothesis.readings) == 2 else "log probability"


def _null(row: Row, unit: str, claim: str = "is zero on average") -> str:
    return f"Over {POPULATION[unit]}, the {row.measure} {claim}."


def _ranks_row(shared: Row, hypothesis: Hypothesis, units: Units, log: bool) -> Row:
    """For a prediction this is the 2003 paper's test, on each network's mean probabilities."""
    test, mean = signed_rank(units.per_network), by_networks(*units.tables)
    low, high = mean.interval() if log or hypothesis.sides else np.clip(mean.interval(), -1, 1)
    row = replace(shared, unit="networks", method=WILCOXON, n=test.n, k=test.k, rank_biserial=test.rank_biserial)
    row = replace(row, scale=_scale(hypothesis, log), measure=hypothesis.measure(log))
    row = replace(row, estimate=mean.mean, se=mean.se, ci_low=float(low), ci_high=float(high))
    row = replace(row, null=_null(row, "networks", "is distributed symmetrically about zero"))
    if note := _too_few_networks(units):
        return row.noting(note)
    return replace(row, statistic=test.statistic, p=test.p, note=test.note)


def _t_row(shared: Row, unit: str, method: str, test: Estimate, level: float = 0.95) -> Row:
    low, high = test.interval(level)
    statistic = test.statistic**2 if method == MIN_F else test.statistic
    row = replace(shared, unit=unit, method=method, n=test.n, statistic=statistic, p=test.p, df=test.df)
    return replace(row, estimate=test.mean, se=test.se, ci_low=low, ci_high=high, null=_null(row, unit), note=test.note)


def _equivalence_row(shared: Row, unit: str, method: str, test: Estimate, bound: float) -> Row:
    row = _t_row(shared, unit, EQUIVALENCE + method, test, level=1 - 2 * ALPHA)
    statistic, p = test.equivalence(bound)
    null = _null(row, unit, f"is at least {bound:g} from zero on average")
    return replace(row, statistic=statistic, p=p, bound=bound, null=null)
