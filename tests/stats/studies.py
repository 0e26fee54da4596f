"""Made-up experiments: a stimulus file, and scores such as networks might give it."""

import itertools
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from psyparse.report import apa
from psyparse.stimuli.loading import parse_stimuli

FACTORS = {"length": {"short": ["a", "c"], "long": ["b", "d"]}, "verb": {"plain": ["a", "b"], "odd": ["c", "d"]}}
SENTENCE = "The aunt of the boy *who* sings."


def read(conditions=(), items=12, names=("low", "high"), path=Path("study.yaml"), **keys):
    """The stimuli and the problems of a file with these keys."""
    cell = {"conditions": dict.fromkeys(conditions, SENTENCE)} if conditions else {"sentence": SENTENCE}
    file = {
        "readings": {name: {"anchor": "NP", "site": at + 1, "path": "SBAR"} for at, name in enumerate(names)},
        **({"conditions": list(conditions)} if conditions else {}),
        **keys,
        "items": [{"id": item + 1, **cell} for item in range(items)],
    }
    dumper = type("Plain", (yaml.SafeDumper,), {"ignore_aliases": lambda self, data: True})
    return parse_stimuli(yaml.dump(file, Dumper=dumper, sort_keys=False), path)


def study(*args, **keys):
    stimuli, problems = read(*args, **keys)
    assert not problems
    return stimuli


def scores_of(stimuli, odds=None, networks=20, input_of=lambda item, condition: f"{condition}{item}", spread=0.3):
    """`odds` has each condition's true log-odds of the first reading against the second."""
    rng, rows, values = np.random.default_rng(1), [], {}
    slopes = {condition: spread * rng.standard_normal(networks + 1) / 2 for condition in stimuli.conditions}
    for trial in stimuli.trials:
        name = input_of(int(trial.item), trial.condition)
        if name not in values:
            own = spread * (rng.standard_normal() + rng.standard_normal(networks + 1))
            values[name] = (odds or {}).get(trial.condition, 0) + slopes[trial.condition] + own
        for (network, value), (sign, reading) in itertools.product(
            enumerate(values[name]), zip((1, -1), trial.readings, strict=True)
        ):
            chance = 0.9 / (1 + np.exp(-sign * value))
            rows.append((trial.item, trial.condition, name, network, reading, chance, 1 + (sign * value < 0)))
    return pd.DataFrame(rows, columns=["item", "condition", "input_id", "network", "reading", "probability", "rank"])


def sentences_of(tests):
    """The APA sentence of each test that was run."""
    return ["".join(text for text, _ in apa.pieces(row)) for row in tests.dropna(subset="p").to_dict("records")]
