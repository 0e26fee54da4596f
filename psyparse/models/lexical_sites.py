"""Left contexts as the lexical network sees them: a record for each site, a node where the next word could attach.

A context's sites are a top node above the root, then its right frontier. The records are only ever built by joining
one word after another, for a treebank's trees as for a parser's analyses, so they can hold nothing of later words.

::

    (S (NP DT NN) (VP VBD (NP DT)))   ->   top, S, VP, NP
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numba
import numpy as np

from psyparse.grammar.attachments import runs, starts
from psyparse.grammar.paths import Kind, Path

NONE, UNKNOWN, TOP, RESERVED = range(4)  # label numbers; a treebank's own come after

# A site's record. The head is its last word that is no punctuation; the phrase is its last child that is no word.
LABEL, START, FIRST_TAG, CHILDREN, FIRST, LAST, SECOND_LAST, THIRD_LAST = range(8)
HEAD, HEAD_TAG, MARKS, PHRASE, PHRASE_START, PHRASE_HEAD, PHRASE_TAG, FIELDS = range(8, 16)

LABELLED, COUNTED, HASHED, ROLES = 17, 8, 3, 6  # how many features of each kind `describe` gives
MOST, BUCKETS = 12, 1021  # the values that a count and a hashed feature can take


class Chains(NamedTuple):
    """Paths as the labels that they add to the frontier, from the top down, and then the foot."""

    labels: np.ndarray  # padded
    opened: np.ndarray  # how many of them are phrases
    left: np.ndarray  # under a new root, the label of the child that holds the old one; else NONE
    mark: np.ndarray  # whether the foot is punctuation
    below: np.ndarray  # whether the anchor is on the frontier

    @classmethod
    def of(cls, paths: Sequence[Path], ids: Mapping[str, int]) -> Chains:
        """Number the labels of these paths."""
        chains = [path.spine if path.kind == Kind.BELOW else (path.tree.label, *path.spine) for path in paths]
        labels = np.zeros((len(paths), max(map(len, chains), default=0)), np.int32)
        for row, chain in zip(labels, chains, strict=True):
            row[: len(chain)] = [ids.get(label, UNKNOWN) for label in chain]
        left = [ids.get(path.tree.children[0].label, UNKNOWN) if path.kind == Kind.ABOVE else NONE for path in paths]
        return cls(
            labels,
            np.array([len(chain) - 1 for chain in chains], np.int64),
            np.array(left, np.int32),
            np.array([not chain[-1][:1].isalpha() for chain in chains], bool),
            np.array([path.kind == Kind.BELOW for path in paths], bool),
        )

    def sites(self, path: np.ndarray, depth: np.ndarray) -> np.ndarray:
        """Where in their contexts' records these candidates attach."""
        return depth.astype(np.int64) + self.below[path]


class Contexts(NamedTuple):
    """Context `i` is records `start[i]` up to `start[i + 1]`, and has read `length[i]` words."""

    records: np.ndarray
    start: np.ndarray
    length: np.ndarray

    @classmethod
    def empty(cls) -> Contexts:
        """The one context before a first word."""
        records = np.zeros((1, FIELDS), np.int32)
        records[0, LABEL], records[0, [HEAD, PHRASE_START, PHRASE_HEAD]] = TOP, -1
        return cls(records, np.arange(2), np.zeros(1, np.int64))

    @classmethod
    def along(cls, sizes: np.ndarray, path: np.ndarray, depth: np.ndarray, chains: Chains) -> Contexts:
        """For sentences of these sizes, the context before each word and the one after the last."""
        length = runs(np.zeros_like(sizes), sizes + 1)
        later, site = np.flatnonzero(length), chains.sites(path, depth)
        heights = np.ones(len(length), np.int64)
        heights[later] = site + 1 + chains.opened[path]
        start = starts(heights)
        records = np.repeat(cls.empty().records, start[-1], 0)
        _join(
            records,
            start[later - 1],
            length[later - 1],
            site,
            path.astype(np.int64),
            *chains[:4],
            records,
            start[later],
        )
        return cls(records, start, length)

    def joined(self, context: np.ndarray, path: np.ndarray, depth: np.ndarray, chains: Chains) -> Contexts:
        """The contexts that these candidates make."""
        site, length = chains.sites(path, depth), self.length[context]
        start = starts(site + 1 + chains.opened[path])
        records = np.empty((start[-1], FIELDS), np.int32)
        _join(self.records, self.start[context], length, site, path.astype(np.int64), *chains[:4], records, start[:-1])
        return Contexts(records, start, length + 1)

    def select(self, chosen: np.ndarray) -> Contexts:
        """These contexts, in this order."""
        sizes = np.diff(self.start)[chosen]
        return Contexts(self.records[runs(self.start[chosen], sizes)], starts(sizes), self.length[chosen])

    def first_alike(self, group: np.ndarray) -> np.ndarray:
        """For each context, the first in its group whose sites have the same labels, starts and last children."""
        marks, seen = self.records[:, [LABEL, START, LAST]], dict[tuple[int, bytes], int]()
        text, ends = marks.tobytes(), (self.start * marks.itemsize * marks.shape[1]).tolist()
        keys = zip(group.tolist(), (text[start:stop] for start, stop in pairwise(ends)), strict=True)
        return np.array([seen.setdefault(key, at) for at, key in enumerate(keys)])

    def describe(self, labels: int) -> tuple[np.ndarray, np.ndarray]:
        """Each site's features, numbered below `feature_count(labels)`, and the positions of its words (-1: none)."""
        return _describe(self.records, self.start, self.length, labels)


def feature_count(labels: int) -> int:
    """The number of distinct features of sites."""
    return LABELLED * labels + COUNTED * MOST + HASHED * BUCKETS


@numba.njit(cache=True, inline="always")
def _adopt(node: np.ndarray, label: int) -> None:
    if node[CHILDREN] == 0:
        node[FIRST] = label
    node[CHILDREN] += 1
    node[THIRD_LAST], node[SECOND_LAST], node[LAST] = node[SECOND_LAST], node[LAST], label


@numba.njit(cache=True)
def _join(
    old: np.ndarray,
    source: np.ndarray,
    position: np.ndarray,
    site: np.ndarray,
    path: np.ndarray,
    labels: np.ndarray,
    opened: np.ndarray,
    left: np.ndarray,
    mark: np.ndarray,
    new: np.ndarray,
    target: np.ndarray,
) -> None:
    for each in range(len(path)):
        word, chain, phrases = position[each], labels[path[each]], opened[path[each]]
        for level in range(site[each] + 1):
            for field in range(FIELDS):
                new[target[each] + level, field] = old[source[each] + level, field]
        at = target[each] + site[each]
        for level in range(phrases):
            parent, node = new[at + level], new[at + level + 1]
            node[:] = 0
            node[LABEL], node[START], node[HEAD], node[FIRST_TAG] = chain[level], word, word, chain[phrases]
            node[PHRASE_START] = node[PHRASE_HEAD] = -1
            if level == 0 and left[path[each]] != NONE:
                root = old[source[each] + 1]
                _adopt(node, left[path[each]])
                node[START], node[FIRST_TAG], node[PHRASE], node[PHRASE_START] = 0, root[FIRST_TAG], node[LAST], 0
                node[PHRASE_HEAD], node[PHRASE_TAG] = root[HEAD], root[HEAD_TAG]
                node[HEAD], node[HEAD_TAG] = root[HEAD], root[HEAD_TAG]
            _adopt(parent, chain[level])
            parent[PHRASE], parent[PHRASE_START] = chain[level], node[START]
        at += phrases
        _adopt(new[at], chain[phrases])
        if mark[path[each]]:
            new[at, MARKS] += 1
        else:
            new[at, HEAD], new[at, HEAD_TAG] = word, chain[phrases]
        for node_at in range(at, target[each], -1):
            new[node_at - 1, PHRASE_HEAD], new[node_at - 1, PHRASE_TAG] = new[node_at, HEAD], new[node_at, HEAD_TAG]


@numba.njit(cache=True, inline="always")
def _scaled(words: int) -> int:
    return int(2 * np.log2(max(words, 0) + 1))


@numba.njit(cache=True)
def _describe(records: np.ndarray, start: np.ndarray, length: np.ndarray, labels: int) -> tuple[np.ndarray, np.ndarray]:
    features = np.empty((len(records), LABELLED + COUNTED + HASHED), np.int64)
    words = np.empty((len(records), ROLES), np.int64)
    nothing = np.zeros(FIELDS, np.int32)
    for context in range(len(length)):
        top, stop, read = start[context], start[context + 1], length[context]
        lowest = records[stop - 1]
        for at in range(top, stop):
            node = records[at]
            parent = records[at - 1] if at > top else nothing
            grandparent = records[at - 2] if at > top + 1 else nothing
            child = records[at + 1] if at + 1 < stop else nothing
            rivals = 0
            for lower in range(at + 1, stop):
                rivals += records[lower, LABEL] == node[LABEL]
            named = (
                *(node[LABEL], node[FIRST], node[LAST], node[SECOND_LAST], node[THIRD_LAST], node[PHRASE]),
                *(node[FIRST_TAG], node[HEAD_TAG], node[PHRASE_TAG], child[LAST], child[FIRST]),
                *(parent[LABEL], parent[SECOND_LAST], parent[FIRST_TAG], grandparent[LABEL]),
                *(lowest[LAST], lowest[SECOND_LAST]),
            )
            counted = (
                *(np.int64(node[CHILDREN]), np.int64(node[MARKS]), np.int64(parent[MARKS]), rivals),
                *(at - top, stop - 1 - at, _scaled(read - node[START]), _scaled(read - node[HEAD])),
            )
            together = (
                (node[LABEL], node[LAST], node[SECOND_LAST]),
                (node[LABEL], node[FIRST], parent[LABEL]),
                (node[LABEL], node[PHRASE], lowest[LAST]),
            )
            for slot in range(LABELLED):
                features[at, slot] = slot * labels + named[slot]
            for slot in range(COUNTED):
                features[at, LABELLED + slot] = LABELLED * labels + slot * MOST + min(counted[slot], MOST - 1)
            for slot in range(HASHED):
                one, two, three = together[slot]
                bucket = (one * 7919 + two * 389 + three * 104729 + one * two * 31) % BUCKETS
                features[at, LABELLED + COUNTED + slot] = LABELLED * labels + COUNTED * MOST + slot * BUCKETS + bucket
            words[at, 0], words[at, 1], words[at, 2] = node[START] - 1, min(node[START], read - 1), node[HEAD]
            words[at, 3], words[at, 4], words[at, 5] = node[PHRASE_START], node[PHRASE_HEAD], read - 1
    return features, words
