"""The trees that a search runs over: as written, normalised, or one incremental tree for each word."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from psyparse.errors import PsyparseError
from psyparse.files import cache_dir
from psyparse.grammar.attachments import Attachments, attachments_of, runs, starts
from psyparse.grammar.paths import Kind, Step, join
from psyparse.search.labels import Labels
from psyparse.search.nodes import Nodes
from psyparse.search.terms import Group, Label, Link, Node, Role, Term
from psyparse.store import key_of, read_arrays, write_arrays
from psyparse.treebank import EMPTY, Scheme, Tree, Treebank

VERSION = 1
TREES = ("written", "normalised", "incremental")
BATCH = 1 << 17  # nodes at a time, so that the columns stay in the processor's cache

_loaded: WeakKeyDictionary[Treebank, dict[tuple[str, bool], Index]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False, repr=False)
class Index:
    """Trees as runs of `nodes`, from `first` up to `stop`. Here each is a whole sentence."""

    nodes: Nodes
    first: np.ndarray
    stop: np.ndarray
    sentence: np.ndarray

    def trees(self, chosen: np.ndarray) -> Nodes:
        """These trees, on their own."""
        return self.nodes.cut(self.first[chosen], self.stop[chosen])

    def promising(self, node: Node, passing: Callable[[Label], np.ndarray]) -> np.ndarray:
        """For each tree, False if a glance shows that the pattern cannot match in it."""
        return np.ones(len(self.first), bool)

    def batches(self, chosen: np.ndarray) -> list[np.ndarray]:
        """Places in `chosen`, in runs whose trees have about `BATCH` nodes together."""
        batch = starts((self.stop - self.first)[chosen])[:-1] // BATCH
        return np.split(np.arange(len(chosen)), np.flatnonzero(np.diff(batch)) + 1) if len(chosen) else []


@dataclass(frozen=True, eq=False, repr=False)
class IncrementalIndex(Index):
    """Each tree is T(i) for one word. T(i-1) is its nodes from `old` up to `new`, a run that is empty at first."""

    old: np.ndarray
    new: np.ndarray
    attachments: Attachments | None = None

    def trees(self, chosen: np.ndarray) -> Nodes:
        nodes = super().trees(chosen)
        role, roots = nodes.role, nodes.roots
        old, new, stop = (each[chosen] - self.first[chosen] + roots for each in (self.old, self.new, self.stop))
        foot = stop - 1 - (role[stop - 1] & Role.WORD.value > 0)
        role[runs(roots, old - roots)] |= Role.PATH.value
        role[runs(new, foot + 1 - new)] |= Role.PATH.value
        role[foot] |= Role.FOOT.value
        role[np.where(old > roots, old, nodes.parent[np.minimum(new, foot)])[new > old]] |= Role.ANCHOR.value
        at = new - 1 - (role[new - 1] & Role.WORD.value > 0)
        while (inside := at > old).any():
            at, old = nodes.parent[at[inside]], old[inside]
            role[at] |= Role.FRONTIER.value
        return nodes

    def promising(self, node: Node, passing: Callable[[Label], np.ndarray]) -> np.ndarray:
        nodes, possible = self.nodes, np.ones(len(self.first), bool)
        for each in _required(node):
            seen = starts(passing(each.label)[nodes.label])
            count = seen[self.stop] - seen[self.first]
            if each.roles & (Role.PATH | Role.FOOT):
                count -= seen[self.new] - seen[self.old]
            elif each.roles & (Role.ANCHOR | Role.FRONTIER):
                count = seen[self.new] - seen[self.old]
            possible &= count > 0
        return possible


def _required(term: Term) -> Iterator[Node]:
    """The descriptions that every match satisfies."""
    if isinstance(term, Node):
        yield term
    if isinstance(term, Node | Link) or (isinstance(term, Group) and term.operator == "&"):
        for part in term.parts:
            yield from _required(part)


def index_of(treebank: Treebank, trees: str, empties: bool) -> Index:
    """A treebank's index. It is stored under a digest of the files' bytes, so an edited file gets a new one."""
    known = _loaded.setdefault(treebank, {})
    key = trees, empties and trees != "written"
    if key not in known:
        if trees == "incremental":
            known[key] = _incremental(attachments_of(treebank, empties), treebank.scheme)
        else:
            nodes = _stored(treebank, *key)
            known[key] = Index(nodes, nodes.roots, nodes.end[nodes.roots], np.arange(len(nodes.roots)))
    return known[key]


def _stored(treebank: Treebank, trees: str, empties: bool) -> Nodes:
    file = cache_dir() / "indexes" / f"{key_of('search', VERSION, treebank.digest, trees, empties)}.safetensors"
    with suppress(PsyparseError):
        arrays, header = read_arrays(file)
        return Nodes(Labels(header["labels"], treebank.scheme), **arrays)
    if trees == "written":
        nodes = Nodes.of((each.wrapper or each.tree for each in treebank.sentences), treebank.scheme)
    else:
        nodes = Nodes.of(treebank.normalised(empties), treebank.scheme)
    columns = {"label": nodes.label, "parent": nodes.parent, "end": nodes.end, "role": nodes.role}
    with suppress(PsyparseError):  # the cache only saves time here
        write_arrays(file, columns, {"labels": nodes.labels.texts})
    return nodes


def _incremental(table: Attachments, scheme: Scheme) -> IncrementalIndex:
    ids = {text: at for at, text in enumerate(dict.fromkeys((*table.labels, *table.vocabulary)))}
    is_leaf = table.end == np.arange(len(table.end)) + 1
    feet = np.flatnonzero(is_leaf & (table.label != ids.get(EMPTY, -1)))
    top, height = feet.copy(), np.array([len(path.spine) for path in table.paths], int)[table.path]
    for level in range(height.max(initial=0)):
        top[height > level] = table.parent[top[height > level]]
    first = np.where(table.root < 0, top, np.minimum(top, table.root))

    # The table has no nodes for words: put one after each foot.
    spelt = np.array(list(map(bool, table.vocabulary)), bool)[table.word]
    worded = feet[spelt]
    place = starts(1 + np.bincount(worded, minlength=len(table.end)))
    words = np.array([ids[word] for word in table.vocabulary], int)[table.word[spelt]]
    parent = np.insert(np.where(table.parent < 0, -1, place[table.parent]), worded + 1, place[worded])
    nodes = Nodes(
        Labels(tuple(ids), scheme),
        np.insert(table.label, worded + 1, words),
        parent,
        np.insert(place[table.end], worded + 1, place[worded + 1]),
        np.insert(np.zeros(len(table.end), np.uint8), worded + 1, Role.WORD.value),
    )
    old, new = (place[np.where(table.root < 0, first, each)] for each in (table.root, table.last + 1))
    return IncrementalIndex(nodes, place[first], place[feet + 1], table.sentence, old, new, table)


def index_of_candidates(context: Tree | None, steps: Sequence[Step], scheme: Scheme) -> IncrementalIndex:
    """The incremental tree that each step would give."""
    nodes = Nodes.of((join(context, step) for step in steps), scheme)
    size = 0 if context is None else sum(1 + bool(node.word) for node in context.nodes())
    old = nodes.roots + np.array([_height_above(step) for step in steps], int)
    return IncrementalIndex(nodes, nodes.roots, nodes.end[nodes.roots], np.arange(len(steps)), old, old + size)


def _height_above(step: Step) -> int:
    height, node = 0, step.path.tree
    while step.path.kind == Kind.ABOVE and node.children:
        height, node = height + 1, node.children[0]
    return height
