"""The tables of a run's report."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import pandas as pd

from psyparse.experiments import averages
from psyparse.experiments.manipulations import TrainingSets
from psyparse.models.catalog import BASELINES
from psyparse.report.overview import replicated, whose
from psyparse.report.pages import curly, macro
from psyparse.report.tables import Table, interval, p_value, percent, probability
from psyparse.stats.battery import EQUIVALENCE, MIN_F, MIXED, T_TEST, WELCH, WILCOXON
from psyparse.stats.wording import bounded, counted, degrees
from psyparse.stimuli import Trial
from psyparse.stimuli.design import titled

if TYPE_CHECKING:
    from psyparse.experiments.run import RunResult

OVER = {"networks": "networks", "items": "items", "crossed": "both"}
_TESTS = {WILCOXON: "Wilcoxon", T_TEST: "t test", WELCH: "Welch's t", MIN_F: "min F′", MIXED: "mixed model"}
_SCOPES = {"base": "Base sample", "replications": "Replication samples", "treebank": "Whole treebank"}


def tables_of(result: RunResult) -> dict[str, Table]:
    """Every table that has rows, by the name of its file."""
    tables = {
        "readings": readings(result),
        "wilcoxon": wilcoxon(result),
        "tests": tests(result),
        "frequencies": frequencies(result),
        "configurations": _configurations(result),
        "experience": _experience(result),
        "accuracy": _accuracy(result),
        "correlations": _correlations(result),
        "garden_path": _garden_path(result),
        "items": _items(result),
    }
    return {name: table for name, table in tables.items() if table is not None and len(table.frame)}


def table_of(frame: pd.DataFrame, headings: Mapping[str, str], groups: tuple[str, ...] = (), **rest: Any) -> Table:
    """These columns under these headings, less any that are blank throughout."""
    kept = [name for name in headings if (frame[name].notna() & (frame[name] != "")).any()]
    return Table(frame[kept].rename(columns=headings), grouped=sum(name in kept for name in groups), **rest)


def intervals(frame: pd.DataFrame, low: str = "low", high: str = "high", **form: Any) -> list[str]:
    """Two columns as one."""
    return [interval(*ends, **form) for ends in zip(frame[low], frame[high], strict=True)]


def readings(result: RunResult) -> Table:
    """Each reading's probability and rank."""
    frame = averages.by_reading(result.inference.means).merge(averages.by_condition(result.scores), on="condition")
    frame.loc[frame["condition"].duplicated(), ["forest_size", "left_over"]] = None
    frame["base"] = frame["base"] if replicated(result) else None
    shares = {"probability": "Probability", "sd": "SD", "base": "Base network", "best_probability": "Best path"}
    note = f"Means over distinct inputs, then over {whose(result)}. Rank is that of a reading's best attachment"
    note += " in the forest of all possible ones."
    if result.spec.probabilities:
        note += (
            " Probability sums the reading's attachments, with its SD across networks; best path is the best one's"
            " alone, as Sturt et al. (2003) report it. Left over is what goes to none of the readings."
        )
    return table_of(
        frame,
        {"condition": "Condition", "reading": "Reading", **shares, "rank": "Rank", "inputs": "Inputs"}
        | {"forest_size": "Forest size", "left_over": "Left over"},
        ("condition",),
        caption="The readings at the critical word",
        note=note,
        formats=dict.fromkeys([*shares.values(), "Left over"], probability) | {"Forest size": "{:.1f}".format},
    )


def short_name(method: str) -> str:
    """A test's name in a word or two."""
    return "TOST, " * method.startswith(EQUIVALENCE) + _TESTS.get(method.removeprefix(EQUIVALENCE), method)


def _tested(result: RunResult, wilcoxon: bool) -> tuple[pd.DataFrame, str]:
    """The tests of one kind that could be run, and the start of their note."""
    frame = result.tests[result.tests["p"].notna() & ((result.tests["method"] == WILCOXON) == wilcoxon)]
    deciding = {(each.name, each.condition, each.unit, each.method) for each in result.inference.verdicts}
    rows = list(frame.itertuples())
    marks = [" †" * ((row.contrast, row.condition, row.unit, row.method) in deciding) for row in rows]
    frame = frame.assign(title=[titled(row.contrast, row.condition) for row in rows], mark=marks)
    frame = frame.assign(p_holm=frame["p_holm"] if (frame["p_holm"] > frame["p"]).any() else None)
    return frame, "† This test gives the verdict. " * any(marks)


def _scale(frame: pd.DataFrame, scales: pd.Series) -> tuple[pd.DataFrame, str]:
    """A heading for estimates on these scales. Where they differ, a column says which is which."""
    if scales.nunique() == 1:
        return frame.assign(scale=None), scales.iloc[0].capitalize()
    return frame.assign(scale=scales), "Estimate"


def wilcoxon(result: RunResult) -> Table:
    """The 2003 paper's test."""
    frame, note = _tested(result, wilcoxon=True)
    rows = list(frame.itertuples())
    pairs = {(each.name, each.condition) for each in result.inference.hypotheses if len(each.readings) == 2}
    scales = ["log-odds" if (row.contrast, row.condition) in pairs else "log probability" for row in rows]
    frame, estimate = _scale(frame, pd.Series(scales, frame.index))
    frame = frame.assign(
        title=[row.title + row.mark for row in rows],
        positive=[f"{row.k} of {row.n}" for row in rows],
        interval=intervals(frame, "corrected_low", "corrected_high"),
    )
    return table_of(
        frame,
        {"title": "Comparison", "positive": "Positive in", "statistic": "T", "p": "p", "p_holm": "p (Holm)"}
        | {"rank_biserial": "r", "log_odds": estimate, "interval": "95% CI", "scale": "Scale"},
        caption="Wilcoxon signed-ranks tests across networks",
        note=f"{note}The test of Sturt et al. (2003): it speaks of networks trained on this treebank, and of these"
        " items. The effect size r is rank-biserial. The interval is widened for the overlap of the networks' samples.",
        formats={"T": degrees, "p": p_value, "p (Holm)": p_value, "r": bounded},
    )


def tests(result: RunResult) -> Table:
    """The tests that take items as random, and those of equivalence."""
    frame, note = _tested(result, wilcoxon=False)
    frame, estimate = _scale(frame, frame["scale"])
    frame = frame.assign(
        test=[short_name(row.method) + row.mark for row in frame.itertuples()],
        over=frame["unit"].map(OVER),
        interval=intervals(frame, "ci_low", "ci_high"),
    )
    note += "Random says what the test generalises over: items, networks, or both. Intervals are 95%"
    return table_of(
        frame,
        {"title": "Comparison", "over": "Random", "test": "Test", "n": "n", "statistic": "Statistic", "df": "df"}
        | {"p": "p", "p_holm": "p (Holm)", "estimate": estimate, "interval": "CI", "scale": "Scale"},
        ("title",),
        caption="Tests over items and networks",
        note=note + (", and 90% for equivalence tests (TOST)." if frame["bound"].notna().any() else "."),
        formats={"df": degrees, "p": p_value, "p (Holm)": p_value},
    )


def _items(result: RunResult) -> Table:
    graded = result.spec.probabilities
    value = "probability" if graded else "rank"
    means = averages.mean_by(result.scores, [*averages.TRIAL, "reading"], [value])
    wide = means.pivot(index=averages.TRIAL, columns="reading", values=value)
    ambiguities = result.ambiguities
    inputs = pd.Series([each.input_id for each in ambiguities]).factorize()[0] + 1
    rows = [(each.trial.item, each.trial.condition, each.trial) for each in ambiguities]
    frame = pd.DataFrame(rows, columns=[*averages.TRIAL, "trial"]).assign(input=inputs)
    # The quotes keep a reading's name apart from the other headings.
    names = {name: f"“{name}”" for name in means["reading"].unique()}
    frame = frame.join(wide.rename(columns=names), on=averages.TRIAL)
    return table_of(
        frame,
        {"item": "Item", "condition": "Condition", "trial": "Sentence", "input": "Input"}
        | {name: name for name in names.values()},
        ("item",),
        caption=f"Each reading's {value}, item by item",
        note=f"Means over {whose(result)}. Sentences with the same input number are one input to the model.",
        formats={"Sentence": _marked} | (dict.fromkeys(names.values(), probability) if graded else {}),
        markup={"Sentence": macro("parts.html", "sentence")},
    )


def _marked(trial: Trial) -> str:
    marks = {trial.disambiguating: "_{}_", trial.critical: "*{}*"}
    text = " ".join(marks.get(at, "{}").format(word) for at, word in enumerate(trial.words))
    return text + " (proposed)" * (trial.proposed or trial.proposed_onset)


def _by_scope(result: RunResult, counts: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    scopes = [scope for scope in _SCOPES if scope != "replications" or replicated(result)]
    frame = (
        counts[keys].drop_duplicates().join(counts.pivot(index=keys, columns="scope", values="count")[scopes], on=keys)
    )
    frame = frame.reindex(columns=[*keys, *_SCOPES])
    # Readings are compared within a grain, so they stand together.
    order = frame.groupby(["condition", "grain"], sort=False).ngroup()
    return frame.iloc[order.argsort(kind="stable")]


def frequencies(result: RunResult) -> Table:
    """How often the treebank attaches a word as each reading does."""
    note = (
        "The treebank's own attachments that match a reading, where the right frontier ends as an item's does. Exact"
        " also fixes the critical word's tag and the tag before it; foot, only the critical word's; frontier, neither."
        " Sites asks only for as many possible sites. Samples are the training sentences"
    )
    return table_of(
        _by_scope(result, result.frequencies, ["condition", "grain", "reading"]),
        {"condition": "Condition", "grain": "Grain", "reading": "Reading", **_SCOPES},
        ("condition", "grain"),
        caption=f"Frequency of each reading in {result.treebank.name}",
        note=note + (f", summed over {whose(result)}." if replicated(result) else "."),
    )


def _configurations(result: RunResult) -> Table:
    keys = ["condition", "grain", "reading", "configuration", "items"]
    counts = result.counts.configurations.drop_duplicates([*keys, "scope"])
    return table_of(
        _by_scope(result, counts, keys),
        {name: name.title() for name in keys} | _SCOPES,
        ("condition", "grain", "reading"),
        caption="The same counts for each configuration that was searched for",
    )


def _experience(result: RunResult) -> Table | None:
    if not isinstance(result.draw, TrainingSets):
        return None
    return table_of(
        result.draw.means,
        {"selection": "Cases", "before": "As sampled", "after": "As changed"},
        caption="How the average training set was changed",
        note="The samples' frequencies are counted after the change, and the whole treebank's without it.",
        formats=dict.fromkeys(["As sampled", "As changed"], "{:,.1f}".format),
    )


def _accuracy(result: RunResult) -> Table | None:
    if result.accuracy.empty:
        return None
    frame = averages.by_model(result.accuracy)
    own, sentences = frame.iloc[0], counted(len(result.draw.samples[0].test), "test sentence")
    frame["model"] = frame["model"].replace({each.name: f"{each.name} ({each.description})" for each in BASELINES})
    return table_of(
        frame,
        {"model": "Model", "top1": "Ranked first", "sd": "SD", "top3": "In the first three"},
        caption="How often the treebank's own attachment is preferred, in held-out sentences",
        note=f"Means over {whose(result)}, each on its own {sentences}, given the correct left context. On average a"
        f" grammar has {own['paths']:,.0f} paths, and a forest {own['mean_forest']:.1f} candidates. Accuracy depends on"
        " the size of the forests, so it is not the same measure as in studies with another grammar.",
        formats={"Ranked first": percent, "In the first three": percent, "SD": lambda sd: f"{100 * sd:.1f}"},
    )


def _correlations(result: RunResult) -> Table | None:
    if result.human is None:
        return None
    frame = result.human.correlations.dropna(subset="r")
    return table_of(
        frame.assign(method=frame["method"].str.title(), interval=intervals(frame, form=bounded)),
        {"condition": "Condition", "method": "Correlation", "n": "n", "r": "r", "interval": "95% CI", "p": "p"},
        ("condition",),
        caption=curly(f"People's {result.human.measure} against the model's {result.human.predictor}"),
        note="Over distinct inputs.",
        formats={"r": bounded, "p": p_value},
    )


def _garden_path(result: RunResult) -> Table | None:
    if result.garden_path is None or result.garden_path.summary.empty:
        return None
    frame = result.garden_path.summary
    return table_of(
        frame.assign(interval=intervals(frame)),
        {"condition": "Condition", "control": "Control", "items": "Items", "effect": "Effect (bits)"}
        | {"interval": "95% CI"},
        caption="The garden-path effect at the disambiguating word",
        note=f"Surprisal less that of the same word in the control, averaged over {whose(result)}. Items that are"
        " the same up to that word count once. The interval takes both items and networks as random (min F′).",
    )
