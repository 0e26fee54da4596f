"""Lays out paths, forests and working memory for the compiled kernel."""

from collections.abc import Sequence

import numpy as np

from psyparse.grammar.attachments import starts
from psyparse.grammar.forests import Forests
from psyparse.grammar.paths import Kind, Path
from psyparse.models import kernel
from psyparse.models.catalog import ModelSpec
from psyparse.treebank import Tree


class PathSteps:
    """The kernel's steps for what lies inside connection paths, equal steps merged.

    A path's operands are what joins it to a context: under an anchor, its new children; above the root, the new
    ancestors, each summed over all children but the first; for a first word, the whole path.
    """

    def __init__(self, paths: Sequence[Path], labels: Sequence[str]) -> None:
        self.ids = {label: at for at, label in enumerate(labels)}
        self.labels = len(labels) + 1  # the last stands for any label that training never met
        self._slots: dict[tuple[int, int, int], int] = {}
        operands = [self._operands(path) for path in paths]
        self.steps = np.array([(0, 0, 0, 0)] * self.labels + [(*step, 1) for step in self._slots], np.int32)
        self.sizes = np.array([len(each) for each in operands], np.int64)
        self.arrays = (
            np.array([path.kind for path in paths], np.int32),
            starts(self.sizes),
            np.array([slot for each in operands for slot in each], np.int32),
        )

    def label(self, label: str) -> int:
        """The slot of a bare label."""
        return self.ids.get(label, self.labels - 1)

    def _sum(self, tree: Tree, skip: int = 0) -> int:
        slot = self.label(tree.label)
        for position in range(skip, len(tree.children)):
            step = slot, min(position, kernel.POSITIONS - 1), self._sum(tree.children[position])
            slot = self._slots.setdefault(step, self.labels + len(self._slots))
        return slot

    def _operands(self, path: Path) -> list[int]:
        if path.kind != Kind.ABOVE:
            return [self._sum(tree) for tree in (path.tree.children if path.kind == Kind.BELOW else [path.tree])]
        ancestors, node = [], path.tree
        while node.children:
            ancestors.append(self._sum(node, skip=1))
            node = node.children[0]
        return ancestors[::-1]


class Program:
    """Some forests, ready for the kernel."""

    def __init__(self, forests: Forests, paths: PathSteps, spec: ModelSpec) -> None:
        table, shared, units = forests.table, len(paths.steps), spec.units
        root, last = table.root[forests.rows], table.last[forests.rows]
        label = np.array([paths.label(each) for each in table.labels], np.int32)[table.label]
        # The kernel checks no bounds, so its memory is sized here for the largest forest.
        widest, longest = int(forests.sizes.max(initial=0)), int((last - root).max(initial=0)) + 1
        cost = starts(forests.depth + paths.sizes[forests.path])
        slots = shared + longest + int(np.diff(cost[forests.start]).max(initial=0))
        steps = np.zeros((slots, 4), np.int32)
        steps[:shared] = paths.steps
        self.forests = forests
        self.scores = np.zeros(len(forests.path), np.float32)
        self._arguments = (
            (units, paths.labels, shared, spec.sees == "whole", float(spec.grain)),
            (label, table.parent, table.level, table.end),
            paths.arrays,
            (root, last, forests.start, forests.path, forests.depth, forests.gold, self.scores),
            (
                *(steps, np.arange(slots, dtype=np.int32), np.zeros(slots, np.uint8)),
                *(np.zeros((longest, 3), np.int32), np.zeros(longest, np.int32)),
                *(np.zeros(widest, np.int32), np.zeros(widest, np.float32)),
                *(kernel.rows(slots), kernel.rows(slots), kernel.rows(2 * slots)),
                kernel.rows(kernel.POSITIONS * units),
            ),
        )

    def score(self, weights: np.ndarray) -> np.ndarray:
        """Every candidate's score."""
        aligned = kernel.rows(len(weights))
        aligned[:] = weights
        kernel.run(aligned, kernel.rows(0), *self._arguments, 0, len(self.forests))
        return self.scores

    def loss(self, weights: np.ndarray, gradient: np.ndarray, first: int, stop: int) -> float:
        """The summed cross-entropy of forests `first` up to `stop`; its gradient is added to `gradient`."""
        return kernel.run(weights, gradient, *self._arguments, first, min(stop, len(self.forests)))
