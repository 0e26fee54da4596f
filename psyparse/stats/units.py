"""From the table of scores to independent units: what a prediction or a contrast comes to, for each distinct input."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from psyparse.errors import PsyparseError
from psyparse.stats.simple import ROUNDING
from psyparse.stats.wording import counted
from psyparse.stimuli.problems import listed

SAME = 1e-5  # log probabilities this close, in every network, differ only by single-precision arithmetic

Cell = tuple[str, dict[str, np.ndarray]]  # an item's input in a condition, and each reading's value in each network


@dataclass(frozen=True)
class Units:
    """A contrast's scores: a row for each distinct input and a column for each network.

    There is one table, or one for each set of items where conditions are between items, or none.
    """

    tables: tuple[np.ndarray, ...]
    groups: tuple[np.ndarray, ...]  # numbers the rows: those that share an input have the same number
    items: int
    note: str

    @property
    def inputs(self) -> int:
        return sum(map(len, self.tables))

    @property
    def fewest(self) -> int:
        """The number of inputs that limits a test over items."""
        return min(map(len, self.tables), default=0)

    @property
    def per_network(self) -> np.ndarray:
        means = np.array([table.mean(axis=0) for table in self.tables])
        return _sum(means)

    @property
    def finite(self) -> bool:
        return all(np.isfinite(table).all() for table in self.tables)


class Scores:
    """One column of scores.csv, by condition and item. The base network counts only where there is no other."""

    def __init__(self, scores: pd.DataFrame, column: str = "probability") -> None:
        self.rows = scores = distinct(scores)
        self.replicated = bool((scores["network"] > 0).any())
        keys = ["condition", "item", "input_id", "reading", "network"]
        wide = replications(scores).set_index(keys)[column].unstack("network")
        self.networks = wide.shape[1]
        self.cells: dict[str, dict[str, Cell]] = {}
        for (condition, item, input_id, reading), values in zip(wide.index, wide.to_numpy(float), strict=True):
            cell = self.cells.setdefault(condition, {}).setdefault(item, (input_id, {}))
            if not np.isnan(values).any():
                cell[1][reading] = values

    def units(self, weights: Mapping[str, float], readings: Sequence[str], *, log: bool) -> Units:
        """The weighted sum, over conditions, of the first reading's value less any second one's."""
        patterns: dict[str, tuple[str, ...]] = {}
        for condition in weights:
            for item, (_, values) in self.cells.get(condition, {}).items():
                has = (condition,) if all(reading in values for reading in readings) else ()
                patterns[item] = patterns.get(item, ()) + has
        kinds = dict.fromkeys(patterns.values())
        sets = [kind for kind in kinds if kind and not any(set(kind) < set(other) for other in kinds)]
        if sorted(condition for kind in sets for condition in kind) != sorted(weights):
            return Units((), (), 0, "No item has every score that this comparison needs.")
        kept = [item for item, kind in patterns.items() if kind in sets]
        group_of = _linked([self.cells[condition][item][0] for condition in patterns[item]] for item in kept)
        tables, groups = [], []
        for kind in sets:
            members: dict[int, list[str]] = {}
            for item, group in zip(kept, group_of, strict=True):
                if patterns[item] == kind:
                    members.setdefault(group, []).append(item)
            part = {condition: weights[condition] for condition in kind}
            tables.append(np.array([self._score(items, part, readings, log) for items in members.values()]))
            groups.append(np.array(list(members)))
        left_out = [item for item, kind in patterns.items() if kind not in sets]
        notes = [_left_out(left_out)] if left_out else []
        if len(kept) > sum(map(len, tables)):
            notes.append("Items that share an input in any condition, or get the very same scores, count as one.")
        return Units(tuple(tables), tuple(groups), len(kept), " ".join(notes))

    def _score(self, items: list[str], weights: Mapping[str, float], readings: Sequence[str], log: bool) -> np.ndarray:
        terms = []
        with np.errstate(divide="ignore", invalid="ignore"):
            for condition, weight in weights.items():
                inputs = dict(self.cells[condition][item] for item in items)
                values = np.array([[each[reading] for reading in readings] for each in inputs.values()])
                means = (np.log(values) if log else values).mean(axis=0)
                terms += [weight * sign * mean for sign, mean in zip((1, -1), means, strict=False)]
            return _sum(np.array(terms))


def distinct(scores: pd.DataFrame) -> pd.DataFrame:
    """The scores with one `input_id`, and one set of probabilities, for all that the networks cannot tell apart.

    Items may differ in what a model is shown and still be one input to it, as when they differ in unknown words.
    """
    names = ["item", "condition", "input_id", "reading"]  # not all text once a CSV file has been read back
    scores = scores.assign(
        **{name: scores[name].astype(object).where(scores[name].notna(), "").astype(str) for name in names}
    )
    if scores.duplicated(["item", "condition", "network", "reading"]).any():
        raise PsyparseError("The scores hold a row twice.\nGive the scores of one file under one model.")
    if scores["probability"].isna().all():
        return scores
    keys = ["input_id", "reading", "network"]
    wide = replications(scores).groupby(keys)["probability"].mean().unstack(keys[1:])
    logs = np.nan_to_num(np.log(np.maximum(wide.to_numpy(float), 1e-300)), nan=1)
    order = np.argsort(logs.sum(axis=1), kind="stable")
    logs, ids = logs[order], wide.index.to_numpy()[order]
    certain = logs.min(axis=1) > -SAME  # quite different inputs may each leave a single candidate
    new = certain | np.r_[True, np.abs(np.diff(logs, axis=0)).max(axis=1) > SAME]
    scores["input_id"] = scores["input_id"].map(dict(zip(ids, ids[new][new.cumsum() - 1], strict=True)))
    return scores.assign(probability=scores.groupby(keys)["probability"].transform("mean"))


def replications(scores: pd.DataFrame) -> pd.DataFrame:
    """Without the base network, unless there is no other."""
    return scores[scores["network"] > 0] if (scores["network"] > 0).any() else scores


def _sum(terms: np.ndarray) -> np.ndarray:
    """Terms that cancel give exactly zero: a test would take what rounding leaves of them for an effect."""
    total = terms.sum(axis=0)
    return np.where(np.abs(total) < ROUNDING * np.abs(terms).sum(axis=0), 0.0, total)


def _linked(items: Iterable[list[str]]) -> list[int]:
    """A number for each item, the same for items that share an input, directly or through other items."""
    parent: dict[str, str] = {}

    def root(name: str) -> str:
        while parent.setdefault(name, name) != name:
            parent[name] = parent[parent[name]]
            name = parent[name]
        return name

    firsts = []
    for inputs in items:
        firsts.append(inputs[0])
        for name in inputs:
            parent[root(name)] = root(inputs[0])
    numbers: dict[str, int] = {}
    return [numbers.setdefault(root(name), len(numbers)) for name in firsts]


def _left_out(items: list[str]) -> str:
    return f"Left out for lack of a condition or a reading: {counted(len(items), 'item')} ({listed(items)})."
