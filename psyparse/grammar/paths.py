"""The dynamic grammar's formalism: `derive` takes a tree apart word by word, and `join` puts it together again."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import cache
from typing import Any, NamedTuple

from psyparse.treebank.tree import EMPTY, Tree


class Kind(IntEnum):
    """How a connection path meets the incremental tree."""

    BELOW = 0  # it hangs from an anchor on the right frontier
    ABOVE = 1  # it grows a new root above the old one
    FIRST = 2  # it is the first word's: there is no tree yet


class Path(NamedTuple):
    """A connection path, without words. The anchor (starred) is the top node, or under a new root the leftmost leaf.

    ::

        BELOW   NP*          ABOVE    S           FIRST   NP
                 \\                  /  \\                 |
                 SBAR              NP*  VP                DT
                  |                     |
                 WHNP                  VBD
                  |
                  WP
    """

    kind: Kind
    tree: Tree

    @property
    def anchor(self) -> str:
        """The label of the node that the path shares with the incremental tree; "" for a first word."""
        node = self.tree
        while self.kind == Kind.ABOVE and node.children:
            node = node.children[0]
        return "" if self.kind == Kind.FIRST else node.label

    @property
    def foot(self) -> str:
        """The new word's tag; "" for a silent path, which adds only empty elements or a last root."""
        node, on_anchor = self.tree, self.kind == Kind.ABOVE
        while node.children:
            node, on_anchor = node.children[-1], on_anchor and len(node.children) == 1
        return "" if on_anchor or node.label == EMPTY else node.label

    @property
    def size(self) -> int:
        """The number of new nodes."""
        return sum(1 for _ in self.tree.nodes()) - (self.kind != Kind.FIRST)

    @property
    def spine(self) -> tuple[str, ...]:
        """The labels on the way from below the top node down to the foot."""
        labels, node = [], self.tree
        while node.children:
            node = node.children[-1]
            labels.append(node.label)
        return tuple(labels)

    def __str__(self) -> str:
        starred = Tree(f"{self.anchor}*", self.tree.children if self.kind == Kind.BELOW else ())
        return str([starred, _with_leftmost(self.tree, starred), self.tree][self.kind])


class Step(NamedTuple):
    """A path and where it goes: one candidate of a forest, or one move of a derivation."""

    path: Path
    depth: int = 0  # of the anchor on the right frontier, the root being 0
    word: str = ""


def frontier(tree: Tree | None) -> list[Tree]:
    """The phrases on the right frontier, root first: the possible anchors. A step's `depth` indexes this list."""
    nodes = []
    while tree is not None and tree.children:
        nodes.append(tree)
        tree = tree.children[-1]
    return nodes


def join(context: Tree | None, step: Step) -> Tree:
    """T(i) from T(i-1) and a step.

    ::

        (NP DT NN) + (NP* (PP IN))       = (NP DT NN (PP IN))
        (NP DT NN) + (S NP* (VP VBD))    = (S (NP DT NN) (VP VBD))
    """
    new = _with_word(step.path.tree, step.word) if step.word else step.path.tree
    if context is None:
        return new
    if step.path.kind == Kind.ABOVE:
        return _with_leftmost(new, context)
    *above, anchor = frontier(context)[: step.depth + 1]
    tree = Tree(anchor.label, anchor.children + new.children)
    for node in reversed(above):
        tree = Tree(node.label, (*node.children[:-1], tree))
    return tree


def _with_word(tree: Tree, word: str) -> Tree:
    if not tree.children:
        return Tree(tree.label, (), word)
    return Tree(tree.label, (*tree.children[:-1], _with_word(tree.children[-1], word)))


def _with_leftmost(tree: Tree, old_root: Tree) -> Tree:
    if not tree.children:
        return old_root
    return Tree(tree.label, (_with_leftmost(tree.children[0], old_root), *tree.children[1:]))


class Outline(NamedTuple):
    """A tree's nodes in preorder. In this order an incremental tree is one unbroken run of nodes."""

    nodes: list[Tree]
    parent: list[int]  # -1 for the root
    depth: list[int]
    end: list[int]  # one past the node's last descendant


def outline(tree: Tree) -> Outline:
    """Number a tree's nodes in preorder."""
    result = nodes, parents, depths, ends = Outline([], [], [], [])

    def visit(node: Tree, parent: int, depth: int) -> None:
        here = len(nodes)
        nodes.append(node)
        parents.append(parent)
        depths.append(depth)
        ends.append(here + 1)
        if node.children:
            for child in node.children:
                visit(child, here, depth + 1)
            ends[here] = len(nodes)

    visit(tree, -1, 0)
    return result


class Move(NamedTuple):
    """A step with its place in an outline: its left context is the nodes from `root` through `last` (-1: none)."""

    step: Step
    root: int
    last: int
    foot: int  # -1 for a silent step


def moves(shape: Outline) -> Iterator[Move]:
    """The derivation of an outlined tree. See `derive`."""
    nodes, parent, depth, end = shape
    root = last = -1

    def part(node: int, upto: int) -> Tree:
        """What lies under `node` after `last` and through `upto`; the old root stands as a bare label."""
        children, child = [], node + 1
        while child < end[node] and child <= upto:
            if child == root:
                children.append(Tree(nodes[child].label))
            elif child > last or child < root:
                children.append(part(child, upto))
            child = end[child]
        return Tree(nodes[node].label, tuple(children))

    def holder(node: int, upto: int) -> int:
        while end[node] <= upto:
            node = parent[node]
        return node

    def move(top: int, upto: int, foot: int) -> Move:
        kind = Kind.FIRST if root < 0 else Kind.ABOVE if top < root else Kind.BELOW
        where = depth[top] - depth[root] if kind == Kind.BELOW else 0
        return Move(Step(Path(kind, part(top, upto)), where, nodes[foot].word if foot >= 0 else ""), root, last, foot)

    leaves = [at for at, node in enumerate(nodes) if not node.children]
    for foot in [at for at in leaves if nodes[at].label != EMPTY] + [-1]:
        upto = foot if foot >= 0 else len(nodes) - 1
        if root < 0:
            top = holder(max(parent[leaves[0]], 0), upto) if foot >= 0 else 0
        else:
            top = holder(max(parent[last], 0), foot) if foot >= 0 else -1
            # Empty elements that end the phrases being closed become part of the given left context.
            while last < upto and parent[last + 1] >= root and parent[last + 1] > top:
                yield move(parent[last + 1], end[parent[last + 1]] - 1, -1)
                last = end[parent[last + 1]] - 1
            if foot < 0 and root == 0:
                return
            top = max(top, 0)
        yield move(top, upto, foot)
        root, last = top if root < 0 else min(root, top), upto


def derive(tree: Tree) -> list[Step]:
    """The steps that build a normalised tree: one for each word, and silent ones (no foot) for what no word brings.

    A silent step adds empty elements that lie below the next word's anchor or after the last word, or a last root
    with a single child. The words of empty elements (`*T*`, `0`) are not kept.
    """
    return [move.step for move in moves(outline(tree))]


def rebuild(steps: Iterable[Step]) -> Tree:
    """The inverse of `derive`."""
    tree = None
    for step in steps:
        tree = join(tree, step)
    if tree is None:
        raise ValueError("a derivation needs at least one step")
    return tree


def increments(tree: Tree) -> Iterator[tuple[Tree | None, Step]]:
    """For each word: its left context (None for the first word), and the step that attaches it."""
    context = None
    for move in moves(outline(tree)):
        if move.foot >= 0:
            yield context, move.step
        context = join(context, move.step)


def reduce_tree(tree: Tree) -> Tree:
    """Keep the right frontier and its children; a closed constituent is only its label.

    ::

        (S (NP DT NN) (VP VBD))  ->  (S NP (VP VBD))
    """
    if not tree.children:
        return Tree(tree.label)
    return Tree(tree.label, (*[Tree(child.label) for child in tree.children[:-1]], reduce_tree(tree.children[-1])))


def encode_path(path: Path) -> str:
    """A path as text, for storage; `decode_path` is its inverse."""

    def nested(tree: Tree) -> list[Any]:
        return [tree.label, *map(nested, tree.children)]

    return json.dumps([int(path.kind), nested(path.tree)], separators=(",", ":"))


@cache
def decode_path(text: str) -> Path:
    """The inverse of `encode_path`."""

    def tree(nested: list[Any]) -> Tree:
        return Tree(nested[0], tuple(map(tree, nested[1:])))

    kind, nested = json.loads(text)
    return Path(Kind(kind), tree(nested))
