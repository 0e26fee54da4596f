"""What the tests come to, in words that claim no more than the test can."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from psyparse.stats.battery import ALPHA, ENOUGH, NO_TEST, WILCOXON, Battery, Hypothesis, Row
from psyparse.stats.units import Scores, Units
from psyparse.stats.wording import counted, decimal, format_p
from psyparse.stimuli.design import titled

MOST_FINDINGS = 3  # in the headline
RANKS_ONLY = "This model gives ranks and no probabilities, so no test applies."


@dataclass(frozen=True)
class Verdict:
    """The answer to one prediction or contrast.

    `outcome` is "supported", "reversed", "not supported" or "untestable". A predicted null may be "equivalent" or
    "different"; where nothing was predicted it is "different" or "inconclusive". `p` is the one that decided: Holm's,
    within the family. `finding` is the start of `sentence`, without the evidence.
    """

    name: str
    condition: str
    outcome: str
    unit: str
    method: str
    p: float
    finding: str
    sentence: str

    @property
    def title(self) -> str:
        """The name, with any condition."""
        return titled(self.name, self.condition)


def judge(battery: Battery, scores: Scores) -> Verdict:
    """The verdict of the decisive test. `scores` gives the direction where no test can be run."""
    hypothesis = battery.hypothesis
    if battery.decisive is None:
        units = scores.units(hypothesis.weights, hypothesis.readings, log=bool(hypothesis.sides))
        mean = float(units.per_network.mean()) if units.tables and units.finite else 0.0
        who = " on average, untested" if battery.planned[0].networks else " in the base network, untested"
        finding = _effect(hypothesis, mean) + who if mean else f'"{hypothesis.name}" cannot be tested'
        return _untested(hypothesis, finding, battery.obstacle)
    row = battery.planned[battery.decisive]
    p = row.p_holm if hypothesis.in_family else row.p
    direction = row.rank_biserial if row.method == WILCOXON else row.estimate
    measure = f"the {row.measure}"
    if hypothesis.relation == "=":
        if p < ALPHA:
            outcome, finding = "equivalent", f"{measure} is within {row.bound:g} of zero"
        elif row.ci_low > row.bound or row.ci_high < -row.bound:
            outcome, finding = "different", f"against the prediction, {_effect(hypothesis, direction)}"
        else:
            outcome, finding = "not supported", f"{measure} is not shown to be within {row.bound:g} of zero"
    elif p >= ALPHA:
        outcome = "inconclusive" if hypothesis.relation == "?" else "not supported"
        neither = 'neither "{}" nor "{}" is reliably preferred'
        finding = f"there is no reliable {row.measure}" if hypothesis.sides else neither.format(*hypothesis.readings)
    elif hypothesis.relation == ">" and direction < 0:
        outcome, finding = "reversed", f"against the prediction, {_effect(hypothesis, direction)}"
    else:
        outcome, finding = "different" if hypothesis.relation == "?" else "supported", _effect(hypothesis, direction)
    finding = _placed(hypothesis, finding)
    sentence = f"{_capital(finding)} ({_evidence(hypothesis, row, p, outcome)}); {_reach(row, outcome)}."
    return Verdict(hypothesis.name, hypothesis.condition, outcome, row.unit, row.method, p, finding, sentence)


def judge_ranks(hypothesis: Hypothesis, ranks: Units) -> Verdict:
    """Which reading ranks first, for a model that gives nothing else."""
    if hypothesis.sides or not ranks.tables:
        return _untested(hypothesis, f'"{hypothesis.name}" cannot be tested', RANKS_ONLY)
    ahead = -np.sign(ranks.tables[0]).sum(axis=1)  # by a majority of the grammars, whose counts break ties
    wins, losses = int((ahead > 0).sum()), int((ahead < 0).sum())
    first, second = hypothesis.readings if wins >= losses else reversed(hypothesis.readings)
    if len(ahead) == 1:
        finding = f'"{first}" ranks above "{second}"' if wins + losses else f'"{first}" and "{second}" rank alike'
        finding += " in every item" if ranks.items > 1 else ""
    else:
        finding = f'"{first}" ranks above "{second}" in {max(wins, losses)} of {len(ahead)} distinct inputs'
    return _untested(hypothesis, finding, RANKS_ONLY)


def headline(verdicts: Sequence[Verdict]) -> str:
    """The answer in a sentence: the findings themselves where they are few, else a count."""
    if not verdicts:
        return "No two readings compete in this file, and it plans no contrast, so there is nothing to test."
    units = {verdict.unit for verdict in verdicts} - {""}
    counts = Counter(verdict.outcome for verdict in verdicts).most_common()
    if len(verdicts) <= MOST_FINDINGS or not units:
        answer = "; ".join(verdict.finding for verdict in verdicts[:MOST_FINDINGS])
        if len(verdicts) > MOST_FINDINGS:
            answer += f" (and {len(verdicts) - MOST_FINDINGS} more, none tested)"
    elif len(counts) == 1:
        answer = f"all {len(verdicts)} comparisons are {counts[0][0]}"
    else:
        *parts, last = (f"{count} {'is' if count == 1 else 'are'} {outcome}" for outcome, count in counts)
        answer = f"of {len(verdicts)} comparisons, {', '.join(parts)} and {last}"
    if not units:
        return f"{_capital(answer)}."
    who = "a single network" if units == {"items"} else "networks"
    return f"For {who} trained on this treebank{', on these items' if 'networks' in units else ''}, {answer}."


def _untested(hypothesis: Hypothesis, finding: str, why: str) -> Verdict:
    finding = _placed(hypothesis, finding)
    sentence = f"{_capital(finding)}. {why}"
    return Verdict(hypothesis.name, hypothesis.condition, "untestable", "", NO_TEST, math.nan, finding, sentence)


def _effect(hypothesis: Hypothesis, direction: float) -> str:
    readings = hypothesis.readings
    if not hypothesis.sides:
        first, second = readings if direction > 0 else reversed(readings)
        return f'"{first}" is preferred to "{second}"'
    (left, right), *by = hypothesis.sides
    measure = 'preference for "{}" over "{}"' if len(readings) == 2 else 'probability of "{}"'
    measure = measure.format(*readings)
    if by:
        measure = f"effect of {left} against {right} on the {measure}"
        *inner, (left, right) = by
        for first, second in inner:
            measure = f"difference between {first} and {second} in the {measure}"
    first, second = (left, right) if direction > 0 else (right, left)
    return f"the {measure} is {'more positive' if by else 'higher'} in {first} than in {second}{hypothesis.restriction}"


def _placed(hypothesis: Hypothesis, finding: str) -> str:
    return f"in {hypothesis.condition}, {finding}" if hypothesis.condition else finding


def _evidence(hypothesis: Hypothesis, row: Row, p: float, outcome: str) -> str:
    name = "p" if math.isnan(row.p_holm) or row.p_holm == row.p else "Holm's p"
    if row.method == WILCOXON and row.k is not None:
        ahead = "the contrast is positive" if hypothesis.sides else f'"{hypothesis.readings[0]}" leads'
        size = f"{ahead} in {row.k} of {row.n} networks"
    else:
        size = f"{row.scale}{' difference' if hypothesis.sides or row.scale == 'probability' else ''}"
        size += f" {decimal(row.estimate)}"
    if hypothesis.relation == "=":
        size += f", 90% CI [{decimal(row.ci_low)}, {decimal(row.ci_high)}]"
        if outcome == "different":  # the interval decides this: p is of the test for equivalence
            return f"{size}, wholly beyond ±{row.bound:g}"
        name += " for equivalence"
    return f"{size}, {format_p(p, name)}" + (", outside the corrected family" if math.isnan(row.p_holm) else "")


def _reach(row: Row, outcome: str) -> str:
    inputs = counted(row.inputs, "distinct input")
    if row.unit == "crossed":
        reach = f"this speaks of items like these ({inputs}) and of networks trained on this treebank"
    elif row.unit == "items":
        reach = f"this speaks of items like these ({inputs}), but of this one network only"
    else:
        reach = (
            "this speaks of networks trained on this treebank and of these items only: "
            f"they make {inputs}, and a verdict over items needs {ENOUGH} in each condition"
        )
    if outcome in ("not supported", "inconclusive") and row.networks < ENOUGH and row.unit == "crossed":
        reach += f"; with only {row.networks} networks, the test can miss even a large effect"
    if outcome in ("supported", "reversed", "different") and row.corrected_low < 0 < row.corrected_high:
        reach += "; the corrected interval includes zero, so another sample of such text might not agree"
    return reach


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]
