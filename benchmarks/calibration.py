"""How often each test rejects its own null, in seeded simulations where items are duplicated.

    python -m benchmarks.calibration [--runs 2000]

A run makes a table of scores and takes it through the same code as a report. A rate's standard error is 0.005 at
2,000 runs.
"""

import argparse
from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd

from psyparse.stats import corrected_mean, paired_t, signed_rank
from psyparse.stats.battery import ALPHA, Hypothesis, run_tests
from psyparse.stats.units import Scores

BOUND = 0.4
TESTS = ["networks", "items", "min F'", "mixed"]


class Study(NamedTuple):
    """Two conditions. The spreads are the standard deviations, in log-odds, of each condition's random effects."""

    inputs: int
    networks: int = 20
    input_spread: float = 1.0
    network_spread: float = 0.5
    shared: int = 1  # so many inputs of the first condition go with one of the second
    between: bool = False
    equivalence: bool = False  # the true difference is on the bound, and the prediction is "="
    skewed: bool = False


STUDIES = {
    "12 inputs": Study(12),
    "6 inputs": Study(6),
    "6 inputs, 6 networks": Study(6, 6),
    "12 inputs, 3 networks": Study(12, 3),
    "networks vary most": Study(12, input_spread=0.1, network_spread=1),
    "little but noise": Study(6, 6, input_spread=0.15, network_spread=0.15),
    "skewed inputs": Study(12, skewed=True),
    "3 inputs share a control": Study(24, shared=3),
    "between items": Study(8, between=True),
    "equivalence, on the bound": Study(12, input_spread=0.2, network_spread=0.2, equivalence=True),
}


def simulate(study: Study, rng: np.random.Generator) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    """Scores whose contrast has no effect, and what it would come to by each input's and each network's own effects."""
    first = np.repeat(np.arange(study.inputs), rng.integers(1, 6, study.inputs))  # each input is 1 to 5 items
    draw = (lambda size: rng.gamma(4, 0.5, size) - 2) if study.skewed else rng.standard_normal
    by_input = study.input_spread * draw((2, study.inputs))
    by_network = study.network_spread * rng.standard_normal((2, study.networks))
    odds = by_input[:, :, None] + by_network[:, None] + 0.5 * rng.standard_normal((2, study.inputs, study.networks))
    odds[0] += BOUND if study.equivalence else 0
    rows = [
        (f"{item}{name if study.between else ''}", name, f"{name}{at}", network + 1, reading, probability)
        for name, inputs, chances in zip("ab", (first, first // study.shared), 1 / (1 + np.exp(-odds)), strict=True)
        for item, at in enumerate(inputs.tolist())
        for network, chance in enumerate(chances[at].tolist())
        for reading, probability in (("low", chance), ("high", 1 - chance))
    ]
    columns = ["item", "condition", "input_id", "network", "reading", "probability"]
    own = by_input[0] - by_input[1, np.arange(study.inputs) // study.shared]
    return pd.DataFrame(rows, columns=columns), own, by_network[0] - by_network[1]


def rejections(study: Study, runs: int, seed: int = 0) -> dict[str, float]:
    """Each test's rate under its own null, and that of a t test that takes every item for an observation."""
    rng, rejected = np.random.default_rng(seed), Counter[str]()
    relation = "=" if study.equivalence else "!="
    hypothesis = Hypothesis("", "", relation, ("low", "high"), {"a": 1.0, "b": -1.0}, BOUND, sides=(("a", "b"),))
    for _ in range(runs):
        frame, by_input, by_network = simulate(study, rng)
        scores = Scores(frame)
        # A test over networks holds the items fixed, so its null needs their mean effect gone; and the other way round.
        for shift, names in ((by_input.mean(), TESTS[:1]), (by_network.mean(), TESTS[1:2]), (0, TESTS[2:])):
            _shift(scores, -shift)
            rows = dict(zip(TESTS, run_tests(hypothesis, scores, 0).planned, strict=True))
            rejected.update({name: rows[name].p < ALPHA for name in names if rows[name].tested})
            if names == TESTS[1:2] and not study.between and not study.equivalence:
                rejected["every item"] += _by_every_item(scores) < ALPHA
            _shift(scores, shift)
    return {name: rejected[name] / runs for name in (*TESTS, "every item") if name in rejected}


def _shift(scores: Scores, log_odds: float) -> None:
    for _, values in scores.cells["a"].values():
        values["low"] = values["low"] * np.exp(log_odds)


def _by_every_item(scores: Scores) -> float:
    a, b = ([np.log(cell["low"] / cell["high"]).mean() for _, cell in scores.cells[name].values()] for name in "ab")
    return paired_t(a, b).p


def beyond_the_treebank(runs: int, sentences: int, sample: int = 500, networks: int = 20) -> dict[str, float]:
    """Networks are the means of overlapping samples of one treebank, drawn from a language with no preference."""
    rng, rejected = np.random.default_rng(0), Counter[str]()
    for _ in range(runs):
        treebank = rng.standard_normal(sentences)
        means = [rng.choice(treebank, sample, replace=False).mean() for _ in range(networks)]
        rejected["Wilcoxon"] += signed_rank(means).p < ALPHA
        rejected["corrected interval"] += corrected_mean(means, overlap=sample / sentences).p < ALPHA
    return {name: count / runs for name, count in rejected.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000)
    runs = parser.parse_args().runs
    for rates in (
        {name: rejections(study, runs, seed) for seed, (name, study) in enumerate(STUDIES.items())},
        {f"a treebank of {size} sentences": beyond_the_treebank(runs, size) for size in (2400, 3914, 40_000)},
    ):
        print(pd.DataFrame(rates).T.to_string(float_format="{:.3f}".format, na_rep="-"), end="\n\n")


if __name__ == "__main__":
    main()
