"""A run's tables averaged over networks, for display."""

from __future__ import annotations

import pandas as pd

from psyparse.stats.units import replications

TRIAL = ["item", "condition"]


def mean_by(frame: pd.DataFrame, keys: list[str], values: list[str]) -> pd.DataFrame:
    """Means over the replication networks, in order of appearance."""
    return replications(frame).groupby(keys, sort=False)[values].mean().reset_index()


def by_reading(means: pd.DataFrame) -> pd.DataFrame:
    """From an inference's `means`: each reading's mean and SD over networks, and its probability in the base."""
    keys = ["condition", "reading"]
    groups = replications(means).groupby(keys, sort=False)
    table = groups[["probability", "best_probability", "rank"]].mean()
    base = means[means["network"] == 0].set_index(keys)
    table = table.assign(sd=groups["probability"].std(), base=base["probability"], inputs=base["inputs"])
    return table.reset_index()


def by_condition(scores: pd.DataFrame) -> pd.DataFrame:
    """The forest's size and the probability that no reading takes. Each distinct input counts once."""
    values = ["forest_size", "left_over"]
    inputs = mean_by(scores, ["condition", "input_id"], values)
    return inputs.groupby("condition", sort=False)[values].mean().reset_index()


def by_model(accuracy: pd.DataFrame) -> pd.DataFrame:
    """Held-out accuracy: the means, and the SD of `top1`."""
    groups = replications(accuracy).groupby("model", sort=False)
    means = groups[["top1", "top3", "coverage", "mean_forest", "paths"]].mean()
    return means.assign(sd=groups["top1"].std()).reset_index()
