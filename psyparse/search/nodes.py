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
            parent, end = (np.subtract(each[first[0] : stop[-1]], first[0], dtype=int) for each in self.pointers)
        else:
            chosen, shift = runs(first, sizes), np.repeat(start[:-1] - first, sizes)
            label, role = self.label[chosen], self.role[chosen]
            parent, end = (each[chosen] + shift for each in self.pointers)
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

    @property
    def pointers(self) -> tuple[np.ndarray, np.ndarray]:
        """The columns that hold numbers of nodes."""
        return self.parent, self.end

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
        return np.flatnonzero(self.first_child < 0)

    @cached_property
    def first_child(self) -> np.ndarray:
        """Each node's leftmost child."""
        after = self.own + 1
        return (after + 1) * (self.end > after) - 1

    @cached_property
    def last_child(self) -> np.ndarray:
        """Each node's rightmost child."""
        return _inverse(self.parent, np.flatnonzero(self.next_sister < 0))

    @cached_property
    def only_child(self) -> np.ndarray:
        """The child of each node that has just one."""
        return np.where(self.first_child == self.last_child, self.first_child, -1)

    @cached_property
    def head_child(self) -> np.ndarray:
        """The child that heads each node."""
        return head_children(self.labels, self.label, self.parent, self.previous_sister)

    @cached_property
    def next_sister(self) -> np.ndarray:
        """The sister just to each node's right."""
        sister = np.append(self.parent, -2).take(self.end) == self.parent
        sister[self.roots] = False
        return (self.end + 1) * sister - 1

    @cached_property
    def previous_sister(self) -> np.ndarray:
        """The sister just to each node's left."""
        return _inverse(self.next_sister, self.own)

    @cached_property
    def following(self) -> np.ndarray:
        """The highest node that begins where each node ends."""
        return np.where(np.append(self.parent, -1).take(self.end) >= 0, self.end, -1)

    @cached_property
    def preceding(self) -> np.ndarray:
        """The highest node that ends where each node begins."""
        highest = np.maximum.accumulate(self.own * (self.parent != self.own - 1))
        return self.previous_sister.take(highest)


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
