"""The one interface of everything that ranks a forest, and how any such model is stored."""

from __future__ import annotations

import importlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np

from psyparse.grammar.attachments import Attachments
from psyparse.grammar.forests import Forests, Grammar
from psyparse.grammar.paths import decode_path, encode_path
from psyparse.models.catalog import ModelSpec
from psyparse.store import Arrays, UnreadableError, read_arrays, write_arrays

Bar = Callable[[str], AbstractContextManager[Callable[[int, int], None]]]  # opens a progress bar with this title


@dataclass(frozen=True)
class Training:
    """The experience that a model learns from."""

    grammar: Grammar
    train: Attachments
    validation: Attachments
    seed: int
    tag_classes: Mapping[str, str] = field(default_factory=dict)  # each tag's class, for modular networks
    checkpoint: Path | None = None  # where to keep each finished epoch, and to resume from
    on_epoch: Callable[[int, int], None] | None = None  # told the epochs done, and their total


@dataclass(frozen=True, eq=False, repr=False)
class Ranker(ABC):
    """A trained model. `arrays` and `facts` (JSON values) are all that it learned, and all that is stored."""

    spec: ModelSpec
    grammar: Grammar
    arrays: Arrays = field(default_factory=dict)
    facts: dict[str, Any] = field(default_factory=dict)

    @classmethod  # noqa: B027 (most models share nothing)
    def prepare(cls, spec: ModelSpec, table: Attachments, bar: Bar) -> None:
        """Do, once, any work on these sentences that several models about to be trained on them would share."""

    @classmethod
    def fit(cls, spec: ModelSpec, training: Training) -> Self:
        """Learn. The result depends on the arguments alone."""
        return cls(spec, training.grammar)

    @abstractmethod
    def score(self, forests: Forests) -> np.ndarray:
        """A score for each candidate, higher for better. If `spec.probabilities`, their softmax is a probability."""

    def save(self, file: str | Path) -> None:
        """Write the model, its grammar and its settings as one safetensors file."""
        paths = list(map(encode_path, self.grammar.paths))
        header = {"spec": asdict(self.spec), "paths": paths, "facts": self.facts}
        write_arrays(Path(file), {**self.arrays, "path_counts": self.grammar.counts}, header)


def ranker_class(spec: ModelSpec) -> type[Ranker]:
    """The class that implements a model."""
    module, name = spec.ranker.split(":")
    return getattr(importlib.import_module(f"psyparse.models.{module}"), name)


def load_model(file: str | Path) -> Ranker:
    """The inverse of `Ranker.save`."""
    arrays, header = read_arrays(Path(file))
    if "spec" not in header:
        raise UnreadableError(f"{file}: not a model.\nGive a file that `psyparse train` wrote.")
    spec = ModelSpec(**header["spec"])
    grammar = Grammar(tuple(map(decode_path, header["paths"])), arrays.pop("path_counts"))
    return ranker_class(spec)(spec, grammar, arrays, header["facts"])
