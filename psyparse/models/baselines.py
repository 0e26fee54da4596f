"""Rankers that need no training: path frequency, and the two classic heuristics."""

from functools import cache

import numpy as np

from psyparse.grammar.forests import Forests
from psyparse.grammar.paths import Kind, Path
from psyparse.models.ranker import Ranker

UNSEEN_COUNT = 0.5  # for a path added to a forest: rarer than any seen, yet not impossible


class Frequency(Ranker):
    """Prefers the path that the grammar's sentences used most."""

    def score(self, forests: Forests) -> np.ndarray:
        return np.log(self._counts(forests))

    def _counts(self, forests: Forests) -> np.ndarray:
        added = np.full(len(forests.paths) - len(self.grammar), UNSEEN_COUNT)
        return np.concatenate([self.grammar.counts, added])[forests.path]


class LateClosure(Frequency):
    """Prefers the lowest anchor, then the fewest new nodes, then the most frequent path."""

    def score(self, forests: Forests) -> np.ndarray:
        lowness, economy = _principles(forests)
        return _in_order(lowness, economy, self._counts(forests))


class MinimalAttachment(Frequency):
    """Prefers the fewest new nodes, then the lowest anchor, then the most frequent path."""

    def score(self, forests: Forests) -> np.ndarray:
        lowness, economy = _principles(forests)
        return _in_order(economy, lowness, self._counts(forests))


@cache
def _size(path: Path) -> int:
    return path.size


def _principles(forests: Forests) -> tuple[np.ndarray, np.ndarray]:
    above = np.array([path.kind == Kind.ABOVE for path in forests.paths], bool)
    sizes = np.array(list(map(_size, forests.paths)), np.int64)
    return forests.depth - above[forests.path], -sizes[forests.path]


def _in_order(first: np.ndarray, second: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """One number that sorts as the three do in turn; a double holds it exactly."""
    return (first * 2.0**16 + second) * 2.0**26 + counts
