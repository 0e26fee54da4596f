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
        # Not recursive: a parse of a very long sentence can be deeper than Python's stack.
        pieces, stack = [], list[Tree | None]([self])
        while stack:
            node = stack.pop()
            if node is None:
                pieces.append(")")
            elif node.children:
                pieces.append(f" ({node.label}")
                stack += [None, *reversed(node.children)]
            else:
                pieces.append(f" ({node.label} {node.word})" if node.word else f" {node.label}")
        return "".join(pieces)[1:]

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
