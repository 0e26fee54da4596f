"""Trees as columns, with one entry for each node in preorder. Words are nodes too, as in Tregex."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from psyparse.grammar.attachments import runs, starts
from psyparse.search.heads import head_children
from psyparse.search.labels import Labels
from psyparse.search.terms import Role
from psyparse.treebank import Scheme, Tree


@dataclass(frozen=True, eq=False, repr=False)
class Nodes:
    """Whole trees laid end to end. A pointer to no node is -1."""

    labels: Labels
    label: np.ndarray
    parent: np.ndarray
    end: np.ndarray  # one past the node's last descendant
    role: np.ndarray

    @classmethod
    def of(cls, trees: Iterable[Tree], scheme: Scheme) -> Nodes:
        """The columns of these trees."""
        texts: list[str] = []
        parents: list[int] = []
        words: list[int] = []

        def add(children: Iterable[Tree], parent: int) -> None:
            for label, inside, word in children:
                here = len(texts)
                texts.append(label)
                parents.append(parent)
                if inside:
                    add(inside, here)
                elif word:
                    texts.append(word)
                    parents.append(here)
                    words.append(here + 1)

        add(trees, -1)
        ids = {text: at for at, text in enumerate(dict.fromkeys(texts))}
        parent = np.array(parents, np.int32)
        role = np.where(parent < 0, Role.ROOT, 0).astype(np.uint8)
        role[words] = Role.WORD
        label = np.fromiter(map(ids.__getitem__, texts), np.int32, len(texts))
        return cls(Labels(tuple(ids), scheme), label, parent, _ends(parent), role)

    def __len__(self) -> int:
        return len(self.label)

    def cut(self, first: np.ndarray, stop: np.ndarray) -> Nodes:
        """One tree for each run of nodes from `first` up to `stop`; a run begins at the top of its tree."""
        sizes = stop - first
        start = starts(sizes)
        if len(first) and np.array_equal(first[1:], stop[:-1]) and np.array_equal(self.end[first], stop):
            label, role = self.label[first[0] : stop[-1]], self.role[first[0] : stop[-1]].copy()
            parent, end = (each[first[0] : stop[-1]] - int(first[0]) for each in (self.parent, self.end))
        else:
            chosen, shift = runs(first, sizes), np.repeat(start[:-1] - first, sizes)
            label, role = self.label[chosen], self.role[chosen]
            parent, end = (each[chosen] + shift for each in (self.parent, self.end))
            np.minimum(end, np.repeat(start[1:], sizes), out=end)
        parent[start[:-1]] = -1
        role[start[:-1]] |= Role.ROOT.value
        return Nodes(self.labels, label, parent, end, role)

    def tree(self, root: int) -> Tree:
        """The inverse of `of`, for the tree under one node."""
        label, child = self.labels.texts[self.label[root]], root + 1
        if child < self.end[root] and self.role[child] & Role.WORD.value:
            return Tree(label, (), self.labels.texts[self.label[child]])
        children = []
        while child < self.end[root]:
            children.append(self.tree(child))
            child = self.end[child]
        return Tree(label, tuple(children))

    @cached_property
    def own(self) -> np.ndarray:
        """Each node's own number."""
        return np.arange(len(self))

    @cached_property
    def roots(self) -> np.ndarray:
        """The top node of each tree."""
        return np.flatnonzero(self.parent < 0)

    @cached_property
    def root(self) -> np.ndarray:
        """The top node of each node's tree."""
        return np.repeat(self.roots, self.end[self.roots] - self.roots)

    @cached_property
    def leaves(self) -> np.ndarray:
        """The nodes with no children."""
        return np.flatnonzero(self.end == self.own + 1)

    # Moves: for each of the nodes `at`, the one node that is so related to it, or -1.

    def up(self, at: np.ndarray) -> np.ndarray:
        """The parent."""
        return self.parent.take(at)

    def first_child(self, at: np.ndarray) -> np.ndarray:
        """The leftmost child."""
        return np.where(self.end.take(at) > at + 1, at + 1, -1)

    def last_child(self, at: np.ndarray) -> np.ndarray:
        """The rightmost child."""
        return self._last_children.take(at)

    def only_child(self, at: np.ndarray) -> np.ndarray:
        """The child, if there is just one."""
        child = self.first_child(at)
        return np.where(self.end.take(child) == self.end.take(at), child, -1)

    def head_child(self, at: np.ndarray) -> np.ndarray:
        """The child that is the head."""
        return self._heads.take(at)

    def next_sister(self, at: np.ndarray) -> np.ndarray:
        """The sister just to the right."""
        after, parent = self.end.take(at), self.parent.take(at)
        return np.where((parent >= 0) & (after < self.end.take(parent)), after, -1)

    def previous_sister(self, at: np.ndarray) -> np.ndarray:
        """The sister just to the left."""
        return self._previous_sisters.take(at)

    def following(self, at: np.ndarray) -> np.ndarray:
        """The highest node that begins where this one ends."""
        after = self.end.take(at)
        return np.where(self.parent.take(after, mode="wrap") >= 0, after, -1)  # past the last node is a root too

    def preceding(self, at: np.ndarray) -> np.ndarray:
        """The highest node that ends where this one begins."""
        return self.previous_sister(self._highest_at_start.take(at))

    @cached_property
    def _last_children(self) -> np.ndarray:
        return _inverse(self.parent, np.flatnonzero(self.end == self.end.take(self.parent)))

    @cached_property
    def _previous_sisters(self) -> np.ndarray:
        return _inverse(self.next_sister(self.own), self.own)

    @cached_property
    def _highest_at_start(self) -> np.ndarray:
        return np.maximum.accumulate(self.own * (self.parent != self.own - 1))

    @cached_property
    def _heads(self) -> np.ndarray:
        return head_children(self.labels, self.label, self.parent, self._previous_sisters)


def _inverse(pointer: np.ndarray, among: np.ndarray) -> np.ndarray:
    inverse = np.full(len(pointer) + 1, -1)  # the extra place takes the pointers to nothing
    inverse[pointer[among]] = among
    return inverse[:-1]


def _ends(parent: np.ndarray) -> np.ndarray:
    """Follow last children down to a leaf, doubling the stride each time."""
    last = np.arange(len(parent) + 1, dtype=np.int32)
    np.maximum.at(last, parent, last[:-1].copy())
    last = last[:-1]
    while not np.array_equal(lower := last[last], last):
        last = lower
    return last + 1
