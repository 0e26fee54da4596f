"""The papers' recursive network as a ranker. Scoring needs no torch."""

from __future__ import annotations

from functools import cached_property
from typing import Self

import numpy as np

from psyparse.errors import PsyparseError
from psyparse.grammar.forests import Forests
from psyparse.models.catalog import ModelSpec
from psyparse.models.lanes import LANES
from psyparse.models.program import PathSteps, Program
from psyparse.models.ranker import Ranker, Training


class RecursiveRanker(Ranker):
    """`arrays["weights"]` holds one network, then under a modular model one more for each class of tags.

    `facts["labels"]` names the label vectors, and `facts["modules"]` gives each tag that has one its own network.
    """

    @classmethod
    def fit(cls, spec: ModelSpec, training: Training) -> Self:
        from psyparse.models.network import train_networks

        if not 0 < spec.units <= LANES:
            raise PsyparseError(f"A recursive network cannot have {spec.units} units.\nGive it 1 to {LANES} units.")
        labels = sorted(training.train.labels)
        classes = sorted(set(training.tag_classes.values())) if spec.modular else []
        modules = {tag: 1 + classes.index(name) for tag, name in training.tag_classes.items() if classes}
        weights, seconds, forests = train_networks(spec, training, labels, modules)
        speed = {"train_forests": forests, "train_forests_per_second": forests / seconds if forests else 0}
        facts = {"labels": labels, "modules": modules, **speed}
        return cls(spec, training.grammar, {"weights": weights}, facts)

    @cached_property
    def _paths(self) -> PathSteps:
        return PathSteps(self.grammar.paths, self.facts["labels"])

    def score(self, forests: Forests) -> np.ndarray:
        extended = len(forests.paths) > len(self.grammar)
        paths = PathSteps(forests.paths, self.facts["labels"]) if extended else self._paths
        table, scores = forests.table, np.zeros(len(forests.path), np.float32)
        module = np.array([self.facts["modules"].get(label, 0) for label in table.labels])[table.foot[forests.rows]]
        for each in np.unique(module):
            program = Program(forests.select(module == each), paths, self.spec)
            scores[np.repeat(module == each, forests.sizes)] = program.score(self.arrays["weights"][each])
        return scores
