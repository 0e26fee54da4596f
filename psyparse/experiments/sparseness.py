"""How a grammar grows with its treebank, and how little of a test set was ever seen in training."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from psyparse.grammar.attachments import Attachments
from psyparse.grammar.forests import Grammar


class PowerLaw(NamedTuple):
    """y = scale * x ** exponent, by least squares on the logarithms. NaN if the points cannot settle it."""

    scale: float
    exponent: float
    r_squared: float

    @classmethod
    def fit(cls, x: ArrayLike, y: ArrayLike) -> PowerLaw:
        """The law that comes nearest to these points."""
        logs = np.log(np.array([x, y], float))
        if logs.shape[1] < 3 or not np.ptp(logs, axis=1).all():
            return cls(np.nan, np.nan, np.nan)
        exponent, intercept = np.polyfit(logs[0], logs[1], 1)
        return cls(float(np.exp(intercept)), float(exponent), float(np.corrcoef(logs)[0, 1] ** 2))

    def at(self, x: ArrayLike) -> np.ndarray:
        """The fitted values."""
        return self.scale * np.asarray(x, float) ** self.exponent


def grammar_growth(train: Attachments, test: Attachments, sizes: Sequence[int], seed: int = 0) -> pd.DataFrame:
    """The `paths` in so many `sentences` of `train`, shuffled, and their `coverage` of the words of `test`."""
    turn = np.random.default_rng([seed, 3]).permutation(train.sentences)
    needed = np.full(len(train.paths), train.sentences)
    np.minimum.at(needed, train.path, turn[train.sentence] + 1)
    known = dict(zip(train.paths, needed.tolist(), strict=True))
    of_words = np.array([known.get(path, np.inf) for path in test.paths])[test.path]
    paths, covered = (np.searchsorted(np.sort(each), sizes, side="right") for each in (needed, of_words))
    return pd.DataFrame({"sentences": sizes, "paths": paths, "coverage": covered / len(test)})


def seen_trees(table: Attachments, grammar: Grammar, train: Sequence[int], test: Sequence[int]) -> pd.DataFrame:
    """Count the distinct incremental trees, words aside, in the `train` and `test` sentences and in `both`.

    One row counts the `correct` trees, and one `all` the candidates of the forests.
    """
    contexts: dict[bytes, int] = {}

    def trees(sentences: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        rows = np.flatnonzero(np.isin(table.sentence, sentences))
        keys = (_context_key(table, row) for row in rows.tolist())
        context = np.array([contexts.setdefault(key, len(contexts)) for key in keys], np.int64)
        forests = grammar.forests(table, rows)
        numbers = (context[forests.owner] * (int(table.level.max()) + 1) + forests.depth) * len(grammar) + forests.path
        return np.unique(numbers[forests.gold[forests.gold >= 0]]), np.unique(numbers)

    counts = [(len(a), len(b), len(np.intersect1d(a, b))) for a, b in zip(trees(train), trees(test), strict=True)]
    return pd.DataFrame(counts, index=["correct", "all"], columns=["train", "test", "both"])


def _context_key(table: Attachments, row: int) -> bytes:
    """Labels and depths in preorder settle a tree."""
    root = table.root[row]
    nodes = slice(max(root, 0), table.last[row] + 1)
    return table.label[nodes].tobytes() + (table.level[nodes] - table.level[root]).tobytes()
