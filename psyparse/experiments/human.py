"""People's choices or reading times, set against the model item by item."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, fields

import numpy as np
import pandas as pd

from psyparse.experiments.averages import TRIAL
from psyparse.stats.simple import Correlation, correlation
from psyparse.stats.units import distinct, replications
from psyparse.stats.wording import bounded, counted, format_p
from psyparse.stimuli.design import Human
from psyparse.stimuli.problems import listed
from psyparse.stimuli.responses import responses
from psyparse.stimuli.trials import Stimuli, trial_name

POOLED = "all conditions"


@dataclass(frozen=True, eq=False)
class HumanComparison:
    """`items` has a row for each response; `inputs` averages those that are one input to the model.

    `measure` and `predictor` say what their columns `human` and `model` hold. The correlations are over `inputs`.
    """

    measure: str
    predictor: str
    sentence: str
    items: pd.DataFrame = field(repr=False)
    inputs: pd.DataFrame = field(repr=False)
    correlations: pd.DataFrame = field(repr=False)


def compare(stimuli: Stimuli, scores: pd.DataFrame, garden_path: pd.DataFrame | None = None) -> HumanComparison | None:
    """Correlate a file's human data, if it has any, with the mean of the replication networks.

    `garden_path` has an `effect` for each item, condition and network. Reading times that name no reading need it.
    """
    human = stimuli.design.human
    if human is None:
        return None
    scores = distinct(scores)
    items = pd.DataFrame([(*trial, value) for trial, value in responses(stimuli).items()], columns=[*TRIAL, "human"])
    predictor, values = _predictions(human, scores, garden_path)
    input_of = scores.groupby(TRIAL)["input_id"].first().to_dict()
    trials = list(zip(items["item"], items["condition"], strict=True))
    items.insert(2, "input_id", [input_of.get(trial, "") for trial in trials])
    items["model"] = np.array([values.get(trial, np.nan) for trial in trials], float)

    usable = np.isfinite(items["model"])
    # An input ends at the critical word, so items that share one may still differ by the disambiguating word.
    alike = items[usable].groupby(["condition", "input_id", items["model"][usable].round(9).rename("at")], sort=False)
    inputs = alike.agg(items=("item", "size"), human=("human", "mean"), model=("model", "mean"))
    inputs = inputs.reset_index().drop(columns="at")
    results = list(_correlations(inputs, pooled=not items["item"][usable].duplicated().any()))
    columns = ["condition", *(column.name for column in fields(Correlation))]
    table = pd.DataFrame([{"condition": name, **vars(result)} for name, result in results], columns=columns)

    measure = f'choices of "{human.reading}"' if human.measure == "choices" else "reading times"
    sentences = [_sentence(name, result, measure, predictor) for name, result in results if result.method == "spearman"]
    if not values:
        sentences = [f"The model gives no {predictor} for these items, so nothing is set against people's {measure}."]
    elif not usable.all():
        names = listed(f"({trial_name(*trial)})" for trial, ok in zip(trials, usable, strict=True) if not ok)
        sentences.append(f"Left out, for lack of a finite value from the model: {names}.")
    return HumanComparison(measure, predictor, " ".join(sentences) or "There are no responses.", items, inputs, table)


def _predictions(
    human: Human, scores: pd.DataFrame, garden_path: pd.DataFrame | None
) -> tuple[str, dict[tuple[str, str], float]]:
    if human.reading is None:
        name = "garden-path effect (bits)"
        if garden_path is None or garden_path.empty:
            return name, {}
        table = garden_path.assign(model=garden_path["effect"])
    else:
        table = scores.assign(total=scores.groupby([*TRIAL, "network"])["probability"].transform("sum"))
        table = table[table["reading"] == human.reading]
        if human.measure == "choices":  # people choose among the readings, not among all candidates
            name, model = f'share of probability for "{human.reading}"', table["probability"] / table["total"]
        else:
            with np.errstate(divide="ignore"):
                name, model = f'surprisal of "{human.reading}" (bits)', -np.log2(table["probability"])
        table = table.assign(model=model)
    return name, replications(table).groupby(TRIAL)["model"].mean().dropna().to_dict()


def _correlations(inputs: pd.DataFrame, pooled: bool) -> Iterator[tuple[str, Correlation]]:
    """Within each condition; across them too only where no item would count twice."""
    parts = list(inputs.groupby("condition", sort=False))
    if pooled and len(parts) > 1:
        alike = inputs.groupby(["input_id", inputs["model"].round(9).rename("at")], sort=False)
        parts.append((POOLED, alike[["human", "model"]].mean()))
    for name, part in parts:
        yield str(name), correlation(part["model"], part["human"], "spearman")
        yield str(name), correlation(part["model"], part["human"], "pearson")


def _sentence(condition: str, result: Correlation, measure: str, predictor: str) -> str:
    start = f"{f'In {condition}, over' if condition else 'Over'} {counted(result.n, 'distinct input')}"
    if np.isnan(result.r):
        return f"{start}, people's {measure} cannot be correlated with the model. {result.note}"
    interval = "" if np.isnan(result.low) else f", 95% CI [{bounded(result.low)}, {bounded(result.high)}]"
    return (
        f"{start}, Spearman's correlation between people's {measure} and the model's {predictor} "
        f"is {bounded(result.r)}{interval}, {format_p(result.p)}."
    )
