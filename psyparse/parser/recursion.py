"""Puts back the left recursion that normalising flattens, where a treebank most often has it.

::

    (NP DT NN PP)   ->   (NP (NP DT NN) PP)
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from psyparse.treebank import Tree, Treebank, normalise


def _settings(label: str, children: Sequence[Tree], at: int, nested: bool) -> list[tuple[object, ...]]:
    """What surrounds the gap before child `at`, from the most detail to the least."""
    before, after = children[at - 1].label, children[at].label
    beyond = children[at + 1].label if at + 1 < len(children) else ""
    least = label, nested, after
    return [(*least, beyond, before), (*least, beyond), least]


class LeftRecursion:
    """Counts, for each gap between a flattened phrase's children, whether an inner phrase ends there."""

    def __init__(self, treebank: Treebank) -> None:
        self.votes: Counter[tuple[object, ...]] = Counter()
        for sentence in treebank.sentences:
            stack = [normalise(sentence.tree, treebank.scheme, flatten=False)]
            while stack:
                node = stack.pop()
                children, gaps = _flat(node)
                for at in range(1, len(children)):
                    for setting in _settings(node.label, children, at, bool(gaps) and gaps[0] < at):
                        self.votes[setting] += 1 if at in gaps else -1
                stack += children

    def restore(self, tree: Tree) -> Tree:
        """A tree that flattens to this one."""
        restored: dict[int, Tree] = {}
        for node in reversed(list(tree.nodes())):
            children: list[Tree] = []
            nested = False
            for at, child in enumerate(node.children):
                votes = (self.votes[each] for each in (_settings(node.label, node.children, at, nested) if at else ()))
                if next(filter(None, votes), 0) > 0:
                    children, nested = [Tree(node.label, tuple(children))], True
                children.append(restored[id(child)])
            restored[id(node)] = node._replace(children=tuple(children))
        return restored[id(tree)]


def _flat(node: Tree) -> tuple[list[Tree], list[int]]:
    """A phrase's children once it is flattened, and how many of them each inner phrase holds."""
    if not node.children or not node.children[0].children or node.children[0].label != node.label:
        return list(node.children), []
    children, gaps = _flat(node.children[0])
    return [*children, *node.children[1:]], [*gaps, len(children)]
