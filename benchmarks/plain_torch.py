"""The recursive network in plain PyTorch: the kernel's oracle in the tests, and its peer in the benchmarks."""

from collections.abc import Sequence

import numpy as np
import torch

from psyparse.grammar.forests import Forests
from psyparse.grammar.paths import join, reduce_tree
from psyparse.treebank import Tree

POSITIONS = 15
Level = tuple[torch.Tensor, torch.Tensor]  # the labels of the nodes of one height, and their children's numbers


def candidate_trees(forests: Forests, forest: int, whole: bool) -> list[Tree]:
    """A forest as separate trees."""
    context = forests.table.context(forests.rows[forest])
    if context is not None and not whole:
        context = reduce_tree(context)
    return [join(context, step) for step in forests.steps(forest)]


class PlainNetwork(torch.nn.Module):
    """Starts from weights in the kernel's layout."""

    def __init__(self, weights: np.ndarray, units: int, labels: Sequence[str]) -> None:
        super().__init__()
        self.weights = torch.nn.Parameter(torch.tensor(weights[:, :units]))
        self.units, self.readout = units, POSITIONS * units
        self.rows = {label: self.readout + 1 + at for at, label in enumerate(labels)}

    def state(self, tree: Tree) -> torch.Tensor:
        """The definition, one node at a time."""
        total = self.weights[self.rows.get(tree.label, -1)]
        for position, child in enumerate(tree.children):
            first = min(position, POSITIONS - 1) * self.units
            total = total + self.state(child) @ self.weights[first : first + self.units]
        return torch.tanh(total)

    def forward(self, trees: Sequence[Tree]) -> torch.Tensor:
        """Scores, one tree at a time."""
        return torch.stack([self.state(tree) for tree in trees]) @ self.weights[self.readout]

    def by_level(self, trees: Sequence[Tree]) -> tuple[list[Level], torch.Tensor]:
        """Group the nodes of many trees by height, sharing nothing. Also give the roots' numbers; 0 is no node."""
        levels: list[list[tuple[int, list[tuple[int, int]]]]] = []

        def place(tree: Tree) -> tuple[int, int]:
            children = [place(child) for child in tree.children]
            height = 1 + max((level for level, _ in children), default=-1)
            if height == len(levels):
                levels.append([])
            levels[height].append((self.rows.get(tree.label, -1), children))
            return height, len(levels[height]) - 1

        roots = [place(tree) for tree in trees]
        first = np.cumsum([1, *map(len, levels)]).tolist()
        result = []
        for nodes in levels:
            width = max(len(children) for _, children in nodes)
            numbers = [[first[h] + at for h, at in children] + [0] * (width - len(children)) for _, children in nodes]
            result.append((torch.tensor([label for label, _ in nodes]), torch.tensor(numbers, dtype=torch.long)))
        return result, torch.tensor([first[height] + at for height, at in roots])

    def batched(self, levels: Sequence[Level], roots: torch.Tensor) -> torch.Tensor:
        """Scores, with one matrix product for each level."""
        states = torch.zeros(1, self.units)
        matrices = self.weights[: self.readout].view(POSITIONS, self.units, self.units)
        for labels, children in levels:
            total = self.weights.index_select(0, labels % len(self.weights))
            if width := children.shape[1]:
                inputs = states.index_select(0, children.flatten()).view(len(labels), -1)
                total = total + inputs @ matrices[torch.arange(width).clamp(max=POSITIONS - 1)].flatten(0, 1)
            states = torch.cat([states, torch.tanh(total)])
        return states[roots] @ self.weights[self.readout]
