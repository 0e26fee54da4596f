"""First-pass accuracy: how often a ranker puts the treebank's own attachment first."""

from typing import Any

import numpy as np

from psyparse.grammar.attachments import Attachments
from psyparse.models.catalog import BASELINES
from psyparse.models.ranker import Ranker, ranker_class

TOP = 15


def gold_ranks(ranker: Ranker, table: Attachments) -> np.ndarray:
    """For each word, the rank of its attachment given the correct left context; 0 if the grammar lacks its path."""
    chunks = ranker.grammar.stream(table, np.arange(len(table)))
    return np.concatenate([forests.gold_ranks(ranker.score(forests)) for forests in chunks])


def baselines_for(ranker: Ranker) -> list[Ranker]:
    """The other baselines, over the same grammar."""
    return [ranker_class(spec)(spec, ranker.grammar) for spec in BASELINES if spec.name != ranker.spec.name]


def held_out(ranker: Ranker, table: Attachments) -> list[dict[str, Any]]:
    """The accuracy of a ranker and then of each baseline. `curve[k - 1]` is the share of words ranked k or better."""
    sizes = np.concatenate([forests.sizes for forests in ranker.grammar.stream(table, np.arange(len(table)))])
    rows = []
    for each in [ranker, *baselines_for(ranker)]:
        ranks = gold_ranks(each, table)
        curve = (np.cumsum(np.bincount(ranks, minlength=TOP + 1)[1 : TOP + 1]) / len(ranks)).tolist()
        rows.append(
            {"model": each.spec.name, "top1": curve[0], "top3": curve[2], "coverage": float(np.mean(ranks > 0))}
            | {"forests": len(ranks), "mean_forest": float(sizes.mean()), "max_forest": int(sizes.max())}
            | {"paths": len(ranker.grammar), "curve": curve}
        )
    return rows
