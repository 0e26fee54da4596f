"""From an experiment's scores to its tests and verdicts."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace

import pandas as pd

from psyparse.stats.battery import NO_TEST, Battery, Hypothesis, Row, run_tests
from psyparse.stats.simple import holm
from psyparse.stats.units import Scores
from psyparse.stats.verdicts import Verdict, headline, judge, judge_ranks
from psyparse.stimuli.trials import Stimuli

MOST_READINGS_PAIRED = 5


@dataclass(frozen=True, eq=False)
class Inference:
    """`tests` is tests.csv. `means` has each reading's mean over distinct inputs, in each condition and network."""

    headline: str
    verdicts: tuple[Verdict, ...]
    tests: pd.DataFrame = field(repr=False)
    means: pd.DataFrame = field(repr=False)
    hypotheses: tuple[Hypothesis, ...] = field(repr=False)
    overlap: float


def infer(stimuli: Stimuli, scores: pd.DataFrame, *, overlap: float, probabilities: bool = True) -> Inference:
    """Test a file's predictions and contrasts on the table of scores.csv.

    `overlap` is a network's training sentences divided by the treebank's. Without `probabilities`, only ranks are read.
    """
    hypotheses = tuple(_hypotheses(stimuli))
    table = Scores(scores, "probability" if probabilities else "rank")
    verdicts, rows = [], []
    if probabilities:
        for battery in _corrected([run_tests(hypothesis, table, overlap) for hypothesis in hypotheses]):
            verdicts.append(judge(battery, table))
            rows += [*battery.others, *battery.planned]
    else:
        for hypothesis in hypotheses:
            ranks = table.units(hypothesis.weights, hypothesis.readings, log=False)
            verdicts.append(judge_ranks(hypothesis, ranks))
            row = Row(hypothesis.name, hypothesis.condition, "items", NO_TEST, ranks.inputs, items=ranks.items)
            rows.append(replace(row, inputs=ranks.inputs).noting(verdicts[-1].sentence, ranks.note))
    tests = pd.DataFrame([vars(row) for row in rows], columns=[column.name for column in fields(Row)])
    tests = tests.astype({"k": "Int64"})
    return Inference(headline(verdicts), tuple(verdicts), tests, _means(table.rows), hypotheses, overlap)


def _hypotheses(stimuli: Stimuli) -> Iterator[Hypothesis]:
    design = stimuli.design
    for prediction in dict.fromkeys(stimuli.predictions):
        condition, left, right, relation = prediction
        name = str(prediction)
        family = design.in_family(name, condition)
        yield Hypothesis(name, condition, relation, (left, right), {condition: 1.0}, design.equivalence, family)
    for name, contrast in design.contrasts.items():
        yield Hypothesis(
            name,
            "",
            contrast.relation,
            contrast.readings,
            design.weights(contrast, stimuli.conditions),
            contrast.equivalence or design.equivalence,
            design.in_family(name),
            sides=tuple((left, right) for left, _, right in contrast.comparisons),
            within=contrast.within,
        )
    if stimuli.predictions or design.contrasts:
        return
    readings: dict[str, dict[str, None]] = {condition: {} for condition in stimuli.conditions}
    for trial in stimuli.trials:
        readings[trial.condition] |= dict.fromkeys(trial.readings)
    for condition, names in readings.items():
        pairs = itertools.combinations(names, 2)
        for pair in pairs if len(names) <= MOST_READINGS_PAIRED else itertools.islice(pairs, len(names) - 1):
            yield Hypothesis(" vs ".join(pair), condition, "?", pair, {condition: 1.0}, design.equivalence)


def _corrected(batteries: list[Battery]) -> Iterator[Battery]:
    """Holm's correction over the family, for each kind of test in turn."""
    family = [battery for battery in batteries if battery.hypothesis.in_family]
    kinds = zip(*(battery.planned for battery in family), strict=True)
    adjusted = zip(*(holm([row.p for row in rows]).tolist() for rows in kinds), strict=True)
    for battery in batteries:
        if battery.hypothesis.in_family:
            planned = [replace(row, p_holm=p) for row, p in zip(battery.planned, next(adjusted), strict=True)]
        else:
            planned = [row.noting("It is outside the declared family, so p is uncorrected.") for row in battery.planned]
        yield replace(battery, planned=tuple(planned))


def _means(scores: pd.DataFrame) -> pd.DataFrame:
    keys = ["condition", "network", "reading"]
    values = [name for name in ("probability", "best_probability", "rank") if name in scores]
    by_input = scores.groupby([*keys, "input_id"], sort=False)[values].mean().groupby(keys, sort=False)
    return by_input.mean().assign(inputs=by_input.size()).reset_index()
