"""Ten times the sentences, networks and items, against ten jobs of the usual size: `python -m benchmarks.scaling`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

import psyparse as pp
from benchmarks.commands import command, workplace, write_study
from benchmarks.timing import show, timed
from psyparse.models.ranker import ranker_class


def _tenfold(task: str, usual: str, large: str) -> dict[str, Any]:
    (small_s, small_mb), (large_s, large_mb) = command(usual), command(large)
    task = f"{task} ({small_mb:.0f} MB, then {large_mb:.0f} MB)"
    return {"task": task, "peer": "a tenth, ten times", "ours_s": large_s, "peer_s": 10 * small_s}


def _epochs(whole: pp.Treebank, tenth: pp.Treebank) -> list[dict[str, Any]]:
    """One epoch. With the grammar held fixed, what is left is the growth that comes from the sentences alone."""
    spec = replace(pp.model_spec(), epochs=1)
    small, large = (pp.split_of(train=each).job(spec).packed(local=False).training for each in (tenth, whole))
    trainings = {"its own": large, "the tenth's": replace(large, grammar=small.grammar)}
    usual = min(timed(ranker_class(spec).fit, spec, small)[0] for _ in range(2))
    rows = []
    for name, each in trainings.items():
        forest = each.grammar.forests(small.train).sizes.mean()
        task = (
            f"an epoch of {len(each.train):,} words, {name} grammar: {len(each.grammar):,} paths, forest {forest:.0f}"
        )
        seconds = timed(ranker_class(spec).fit, spec, each)[0]
        rows.append({"task": task, "peer": "a tenth, ten times", "ours_s": seconds, "peer_s": 10 * usual})
    return rows


def measure() -> list[dict[str, Any]]:
    """Wall seconds of whole commands, but processor seconds of epochs. A ratio of 1 or more is in step with the job."""
    with workplace() as (_, large):
        whole = pp.load_treebank(large)
        tenth = whole.select(np.random.default_rng(0).permutation(len(whole))[: len(whole) // 10].tolist())
        tenth.write("tenth.mrg")
        whole.write("whole.mrg")
        few, many = (f"run {write_study(items)}.yaml" for items in (40, 400))
        return [
            _tenfold("200 networks", f"{few} --networks 20 --seed 1", f"{few} --networks 200 --seed 2"),
            _tenfold("400 items, cached networks", f"{few} --seed 1", f"{many} --seed 1"),
            _tenfold(f"train on {len(whole):,} sentences", "train --train tenth.mrg", "train --train whole.mrg"),
            *_epochs(*(pp.load_treebank(Path(name)) for name in ("whole.mrg", "tenth.mrg"))),
        ]


if __name__ == "__main__":
    show(measure())
