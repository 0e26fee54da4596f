"""Immutable phrase-structure trees."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

EMPTY = "-NONE-"


class Tree(NamedTuple):
    """A phrase with children, or a leaf: a tag with its word ("" where only the tag is known).

    ::

          NP          Tree("NP", (Tree("DT", word="the"), Tree("NN", word="mill")))
         /  \\
        DT   NN
        the  mill
    """

    label: str
    children: tuple[Tree, ...] = ()
    word: str = ""

    def __str__(self) -> str:
        if self.children:
            return f"({self.label} {' '.join(map(str, self.children))})"
        return f"({self.label} {self.word})" if self.word else self.label

    def nodes(self) -> Iterator[Tree]:
        """Every node, parents first, left to right."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack.extend(reversed(node.children))

    def tokens(self) -> list[Tree]:
        """The leaves that a reader sees: all but the empty elements."""
        return [node for node in self.nodes() if not node.children and node.label != EMPTY]

    def without_words(self) -> Tree:
        """The tree as a model of tags sees it."""
        return Tree(self.label, tuple([child.without_words() for child in self.children]))
