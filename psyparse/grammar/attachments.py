"""Every word's left context and attachment in a set of trees, as flat arrays."""

from __future__ import annotations

import hashlib
from array import array
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import pairwise
from typing import TypeVar

import numpy as np

from psyparse.errors import PsyparseError
from psyparse.files import cache_dir
from psyparse.grammar.paths import Path, Step, decode_path, encode_path, moves, outline
from psyparse.store import key_of, read_arrays, write_arrays
from psyparse.treebank import Tree, Treebank, normalise

Name = TypeVar("Name")
Indices = Sequence[int] | np.ndarray


def starts(sizes: np.ndarray) -> np.ndarray:
    """Where runs of these sizes begin when laid end to end, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(sizes)]).astype(np.int64)


def runs(first: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """`first[0], first[0] + 1, ...` for `sizes[0]` numbers, then the same for each later pair."""
    at = starts(sizes)
    return np.repeat(first - at[:-1], sizes) + np.arange(at[-1])


@dataclass(frozen=True, eq=False, repr=False)
class Attachments:
    """One row for each word, in order. A row's left context T(i-1) is the nodes from `root` through `last`.

    Nodes are numbered in preorder across all the sentences. Nodes past `last` are the future: no model may read them.
    """

    labels: tuple[str, ...]
    paths: tuple[Path, ...]
    vocabulary: tuple[str, ...]
    # For each sentence, and one more: where its nodes and its rows begin.
    node_start: np.ndarray
    row_start: np.ndarray
    # For each node.
    label: np.ndarray
    parent: np.ndarray  # -1 for a root
    level: np.ndarray  # below the root of the whole tree
    end: np.ndarray  # one past its last descendant
    first_word: np.ndarray  # position in the sentence of the first word at or after the node
    # For each row.
    root: np.ndarray  # -1 for a first word, as is `last`
    last: np.ndarray
    word: np.ndarray
    foot: np.ndarray
    path: np.ndarray
    depth: np.ndarray  # of the anchor on the right frontier

    @classmethod
    def of(cls, trees: Iterable[Tree]) -> Attachments:
        """Derive normalised trees, whole or partial."""
        labels: dict[str, int] = {}
        paths: dict[Path, int] = {}
        words: dict[str, int] = {}
        node_start, row_start = [0], [0]
        label, parent, level, end, feet, rows = (array("i") for _ in range(6))
        for tree in trees:
            shape, at = outline(tree), node_start[-1]
            label.extend([labels.setdefault(node.label, len(labels)) for node in shape.nodes])
            parent.extend([node + at if node >= 0 else -1 for node in shape.parent])
            level.extend(shape.depth)
            end.extend([node + at for node in shape.end])
            for (path, depth, word), root, last, foot in moves(shape):
                if foot >= 0:
                    shift = at if root >= 0 else 0
                    ids = words.setdefault(word, len(words)), label[foot + at], paths.setdefault(path, len(paths))
                    rows.extend((root + shift, last + shift, *ids, depth))
                    feet.append(foot + at)
            node_start.append(len(label))
            row_start.append(len(feet))
        first_word = np.searchsorted(feet, np.arange(len(label))) - np.repeat(row_start[:-1], np.diff(node_start))
        columns = [node_start, row_start, label, parent, level, end, first_word, *np.reshape(rows, (-1, 6)).T]
        return cls(tuple(labels), tuple(paths), tuple(words), *(np.array(each, np.int32) for each in columns))

    def __len__(self) -> int:
        return len(self.root)

    @property
    def sentences(self) -> int:
        """The number of sentences."""
        return len(self.row_start) - 1

    @cached_property
    def sentence(self) -> np.ndarray:
        """Each row's sentence."""
        return np.repeat(np.arange(self.sentences), np.diff(self.row_start))

    @cached_property
    def position(self) -> np.ndarray:
        """Each row's place in its sentence, from 0."""
        return np.arange(len(self)) - self.row_start[self.sentence]

    @property
    def arrays(self) -> dict[str, np.ndarray]:
        """The columns by name."""
        return {field.name: getattr(self, field.name) for field in fields(self)[3:]}

    @cached_property
    def _fingerprints(self) -> np.ndarray:
        """For each sentence, bytes that depend on its tree alone, not on the numbering of this table."""
        labels, words = _hashed(self.labels)[self.label], _hashed(self.vocabulary)[self.word]
        sizes = self.end - np.arange(len(self.end), dtype=np.int32)
        spans = zip(pairwise(self.node_start.tolist()), pairwise(self.row_start.tolist()), strict=True)
        texts = (labels[a:b].tobytes() + sizes[a:b].tobytes() + words[c:d].tobytes() for (a, b), (c, d) in spans)
        return np.array([hashlib.sha256(text).digest() for text in texts], "V32")

    def digest(self, sentences: Indices) -> str:
        """Equal only for the same trees in the same order, whatever table they are in."""
        return hashlib.sha256(self._fingerprints[np.asarray(sentences, np.int64)].tobytes()).hexdigest()

    def words(self, sentence: int) -> list[str]:
        """A sentence's words."""
        return [self.vocabulary[word] for word in self.word[self.row_start[sentence] : self.row_start[sentence + 1]]]

    def word_keys(self) -> list[str]:
        """For each sentence, a short name that depends on its words alone, and does not give them away."""
        words, spans = _hashed(self.vocabulary)[self.word], pairwise(self.row_start.tolist())
        return [hashlib.blake2s(words[a:b].tobytes(), digest_size=6).hexdigest() for a, b in spans]

    def step(self, row: int) -> Step:
        """The tree's own attachment of a word."""
        return Step(self.paths[self.path[row]], int(self.depth[row]), self.vocabulary[self.word[row]])

    def context(self, row: int) -> Tree | None:
        """T(i-1) for a word."""
        if self.root[row] < 0:
            return None
        root, stop = int(self.root[row]), int(self.last[row]) + 1
        words = iter(self.words(self.sentence[row]))

        def build(node: int) -> Tree:
            children, child = [], node + 1
            while child < min(self.end[node], stop):
                children.append(build(child))
                child = self.end[child]
            is_word = not children and self.first_word[node + 1] > self.first_word[node]
            return Tree(self.labels[self.label[node]], tuple(children), next(words) if is_word else "")

        return build(root)

    def frontiers(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The right frontiers of these rows, root first: `nodes[start[i] : start[i + 1]]` is that of `rows[i]`."""
        height = self.level[self.last[rows]] - self.level[self.root[rows]]
        start = starts(height)
        nodes = np.empty(start[-1], np.int32)
        node, at, floor = self.last[rows], start[1:], start[:-1]
        while (more := at > floor).any():
            node, at, floor = self.parent[node[more]], at[more] - 1, floor[more]
            nodes[at] = node
        return start, nodes

    def select(self, sentences: Indices) -> Attachments:
        """These sentences, in this order."""
        chosen = np.asarray(sentences, np.int64)
        node_sizes, row_sizes = np.diff(self.node_start)[chosen], np.diff(self.row_start)[chosen]
        nodes, rows = runs(self.node_start[chosen], node_sizes), runs(self.row_start[chosen], row_sizes)
        shift = starts(node_sizes)[:-1] - self.node_start[chosen]

        def moved(pointers: np.ndarray, sizes: np.ndarray) -> np.ndarray:
            return np.where(pointers < 0, -1, pointers + np.repeat(shift, sizes))

        # Renumbering by first use makes a selection the same as a table of its own trees, whatever it was drawn from.
        labels, label = _by_first_use(self.label[nodes], len(self.labels))
        paths, path = _by_first_use(self.path[rows], len(self.paths))
        words, word = _by_first_use(self.word[rows], len(self.vocabulary))
        columns = (
            *(starts(node_sizes), starts(row_sizes)),
            *(label[self.label[nodes]], moved(self.parent[nodes], node_sizes), self.level[nodes]),
            *(moved(self.end[nodes], node_sizes), self.first_word[nodes]),
            *(moved(self.root[rows], row_sizes), moved(self.last[rows], row_sizes)),
            *(word[self.word[rows]], label[self.foot[rows]], path[self.path[rows]], self.depth[rows]),
        )
        return Attachments(
            tuple(self.labels[each] for each in labels),
            tuple(self.paths[each] for each in paths),
            tuple(self.vocabulary[each] for each in words),
            *(column.astype(np.int32) for column in columns),
        )

    def plus(self, other: Attachments) -> Attachments:
        """These sentences, then those of `other`."""
        labels, label = _united(self.labels, other.labels)
        paths, path = _united(self.paths, other.paths)
        words, word = _united(self.vocabulary, other.vocabulary)
        later = other.arrays | {
            "node_start": other.node_start[1:] + len(self.label),
            "row_start": other.row_start[1:] + len(self),
            "label": label[other.label],
            "foot": label[other.foot],
            "path": path[other.path],
            "word": word[other.word],
        }
        for name in ("parent", "end", "root", "last"):
            later[name] = np.where(later[name] < 0, -1, later[name] + len(self.label))
        columns = (np.concatenate([column, later[name]]).astype(np.int32) for name, column in self.arrays.items())
        return Attachments(labels, paths, words, *columns)


def _hashed(names: Sequence[str]) -> np.ndarray:
    return np.array([hashlib.blake2s(name.encode(), digest_size=8).digest() for name in names], "V8")


def _united(first: tuple[Name, ...], second: tuple[Name, ...]) -> tuple[tuple[Name, ...], np.ndarray]:
    """The names of both, and where those of `second` now stand."""
    ids = {name: at for at, name in enumerate(first)}
    places = np.array([ids.setdefault(name, len(ids)) for name in second], np.int32)
    return tuple(ids), places


def _by_first_use(ids: np.ndarray, size: int) -> tuple[list[int], np.ndarray]:
    """The distinct ids in order of first use, and the map from old id to new."""
    first = np.full(size, len(ids))
    np.minimum.at(first, ids, np.arange(len(ids)))
    order = np.argsort(first, kind="stable")
    return order[: np.count_nonzero(first < len(ids))].tolist(), np.argsort(order)


def attachments_of(treebank: Treebank, empties: bool) -> Attachments:
    """A treebank's table, derived once and then read from the cache."""
    file = cache_dir() / "indexes" / f"{key_of('attachments', treebank.digest, empties)}.safetensors"
    with suppress(PsyparseError):
        arrays, header = read_arrays(file)
        paths = tuple(map(decode_path, header["paths"]))
        return Attachments(tuple(header["labels"]), paths, tuple(header["vocabulary"]), **arrays)
    table = Attachments.of(normalise(each.tree, treebank.scheme, empties) for each in treebank.sentences)
    header = {"labels": table.labels, "paths": list(map(encode_path, table.paths)), "vocabulary": table.vocabulary}
    with suppress(PsyparseError):  # the cache only saves time here
        write_arrays(file, table.arrays, header)
    return table
