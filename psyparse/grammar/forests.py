"""Grammars of connection paths, and the forests of candidates that they give a word."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from psyparse.grammar.attachments import Attachments, Indices, runs, starts
from psyparse.grammar.paths import Kind, Path, Step, frontier
from psyparse.treebank import Tree

CHUNK = 8192  # forests held at once, whatever the size of the treebank


@dataclass(frozen=True, eq=False, repr=False)
class Forests:
    """The candidates for some rows of a table. Forest `i` is candidates `start[i]` up to `start[i + 1]`."""

    table: Attachments
    rows: np.ndarray
    paths: tuple[Path, ...]  # the grammar's, in its order, then any that were added
    start: np.ndarray
    path: np.ndarray  # for each candidate
    depth: np.ndarray  # likewise
    gold: np.ndarray  # for each forest, the candidate that is the tree's own attachment, or -1

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def sizes(self) -> np.ndarray:
        """The number of candidates in each forest."""
        return np.diff(self.start)

    @cached_property
    def owner(self) -> np.ndarray:
        """Each candidate's forest."""
        return np.repeat(np.arange(len(self)), self.sizes)

    def span(self, forest: int) -> slice:
        """Where a forest's candidates lie in any array with one value for each candidate."""
        return slice(self.start[forest], self.start[forest + 1])

    def steps(self, forest: int) -> list[Step]:
        """A forest's candidates."""
        span = self.span(forest)
        pairs = zip(self.path[span].tolist(), self.depth[span].tolist(), strict=True)
        return [Step(self.paths[path], depth) for path, depth in pairs]

    def select(self, keep: np.ndarray) -> Forests:
        """The forests for which `keep` is true."""
        if keep.all():
            return self
        start, kept = starts(self.sizes[keep]), np.repeat(keep, self.sizes)
        gold = np.where(self.gold[keep] < 0, -1, self.gold[keep] - self.start[:-1][keep] + start[:-1])
        return Forests(self.table, self.rows[keep], self.paths, start, self.path[kept], self.depth[kept], gold)

    def log_probabilities(self, scores: np.ndarray) -> np.ndarray:
        """The log of a softmax over each forest."""
        first, sizes = self.start[:-1][self.sizes > 0], self.sizes[self.sizes > 0]
        shifted = scores.astype(np.float64) - np.repeat(np.maximum.reduceat(scores, first), sizes)
        return shifted - np.repeat(np.log(np.add.reduceat(np.exp(shifted), first)), sizes)

    def ranks(self, scores: np.ndarray) -> np.ndarray:
        """Each candidate's place in its forest, from 1. Ties keep the forest's order: the lower anchor first."""
        ranks = np.empty(len(scores), np.int64)
        ranks[np.lexsort((-scores, self.owner))] = np.arange(len(scores)) - self.start[self.owner] + 1
        return ranks

    def gold_ranks(self, scores: np.ndarray) -> np.ndarray:
        """`ranks` of the trees' own attachments, without sorting; 0 where the forest lacks it."""
        gold = np.repeat(self.gold, self.sizes)
        ahead = (scores > scores[gold]) | ((scores == scores[gold]) & (np.arange(len(scores)) < gold))
        return np.where(self.gold >= 0, 1 + np.bincount(self.owner[ahead], minlength=len(self)), 0)


@dataclass(frozen=True, eq=False, repr=False)
class Grammar:
    """The distinct connection paths of a pool of sentences, most frequent first, with their counts."""

    paths: tuple[Path, ...]
    counts: np.ndarray

    @classmethod
    def of(cls, *tables: Attachments) -> Grammar:
        """Collect the paths of these sentences."""
        counts: Counter[Path] = Counter()
        for table in tables:
            counts.update(dict(zip(table.paths, np.bincount(table.path).tolist(), strict=True)))
        paths = sorted(counts, key=lambda path: (-counts[path], path))
        return cls(tuple(paths), np.array([counts[path] for path in paths], np.int64))

    def __len__(self) -> int:
        return len(self.paths)

    @cached_property
    def index(self) -> dict[Path, int]:
        """Each path's place in `paths`."""
        return {path: at for at, path in enumerate(self.paths)}

    @cached_property
    def cells(self) -> dict[tuple[str, Kind, str], list[int]]:
        """The paths for each foot, kind and anchor."""
        cells: dict[tuple[str, Kind, str], list[int]] = {}
        for at, path in enumerate(self.paths):
            cells.setdefault((path.foot, path.kind, path.anchor), []).append(at)
        return cells

    def forest(self, context: Tree | None, foot: str) -> list[Step]:
        """Every way to join a word with this tag to one left context, lowest anchor first."""
        sites = [(Kind.BELOW, node.label, depth) for depth, node in enumerate(frontier(context))][::-1]
        sites.append((Kind.FIRST, "", 0) if context is None else (Kind.ABOVE, context.label, 0))
        return [
            Step(self.paths[path], depth)
            for kind, anchor, depth in sites
            for path in self.cells.get((foot, kind, anchor), ())
        ]

    def forests(self, table: Attachments, rows: Indices | None = None) -> Forests:
        """`forest` for many rows of a table at once; by default, all of them."""
        return _Lookup(self, table).forests(np.arange(len(table)) if rows is None else np.asarray(rows, np.int64))

    def stream(self, table: Attachments, rows: np.ndarray) -> Iterator[Forests]:
        """`forests`, a bounded number at a time."""
        lookup = _Lookup(self, table)
        for at in range(0, len(rows), CHUNK):
            yield lookup.forests(rows[at : at + CHUNK])

    def extended(self, forests: Forests, added: Mapping[int, Sequence[Step]]) -> Forests:
        """Give single forests further candidates, after their own. Their paths need not be in the grammar."""
        index = dict(self.index)
        where = np.array([forest for forest in sorted(added) for _ in added[forest]], np.int64)
        steps = [step for forest in sorted(added) for step in added[forest]]
        at = forests.start[where + 1]
        path = np.insert(forests.path, at, [index.setdefault(step.path, len(index)) for step in steps])
        depth = np.insert(forests.depth, at, [step.depth for step in steps])
        start = forests.start + starts(np.bincount(where, minlength=len(forests)))
        own = np.array([index.get(each, -1) for each in forests.table.paths])
        return _with_gold(forests.table, forests.rows, tuple(index), start, path, depth, own)


def _with_gold(
    table: Attachments,
    rows: np.ndarray,
    paths: tuple[Path, ...],
    start: np.ndarray,
    path: np.ndarray,
    depth: np.ndarray,
    own: np.ndarray,
) -> Forests:
    """`own` gives each of the table's paths its place in `paths`."""
    hits = np.flatnonzero(path == np.repeat(own[table.path[rows]], np.diff(start)))
    owner = np.searchsorted(start, hits, side="right") - 1
    right = depth[hits] == table.depth[rows[owner]]
    gold = np.full(len(rows), -1, np.int64)
    gold[owner[right]] = hits[right]
    return Forests(table, rows, paths, start, path, depth, gold)


class _Lookup:
    """A grammar's cells, keyed by one table's label numbers."""

    def __init__(self, grammar: Grammar, table: Attachments) -> None:
        self.grammar, self.table = grammar, table
        ids = {label: at for at, label in enumerate(table.labels)} | {"": 0}
        cells = sorted(
            (self.key(ids[foot], int(kind), ids[anchor]), paths)
            for (foot, kind, anchor), paths in grammar.cells.items()
            if foot in ids and anchor in ids
        )
        self.keys = np.array([key for key, _ in cells] + [np.iinfo(np.int64).max])
        self.sizes = np.array([len(paths) for _, paths in cells] + [0])
        self.first = starts(self.sizes)
        self.members = np.array([path for _, paths in cells for path in paths], np.int32)
        self.own = np.array([grammar.index.get(path, -1) for path in table.paths], np.int32)

    def key(self, foot: np.ndarray | int, kind: np.ndarray | int, anchor: np.ndarray | int) -> np.ndarray | int:
        return (foot * len(Kind) + kind) * len(self.table.labels) + anchor

    def forests(self, rows: np.ndarray) -> Forests:
        table = self.table
        start, nodes = table.frontiers(rows)
        # A row's sites are its frontier from the bottom up, then the place above the root.
        count = np.diff(start) + 1
        site_start = starts(count)
        depth = np.repeat(site_start[1:] - 2, count) - np.arange(site_start[-1])
        below, opening = depth >= 0, table.root[rows] < 0
        kind, anchor = np.zeros((2, len(depth)), np.int64)
        kind[~below] = np.where(opening, Kind.FIRST, Kind.ABOVE)
        anchor[~below] = np.where(opening, 0, table.label[table.root[rows]])
        anchor[below] = table.label[nodes[(np.repeat(start[:-1], count) + depth)[below]]]
        keys = self.key(np.repeat(table.foot[rows].astype(np.int64), count), kind, anchor)
        cell = np.searchsorted(self.keys, keys)
        sizes = np.where(self.keys[cell] == keys, self.sizes[cell], 0)
        path = self.members[runs(self.first[cell], sizes)]
        depths = np.repeat(np.maximum(depth, 0).astype(np.int32), sizes)
        return _with_gold(table, rows, self.grammar.paths, starts(sizes)[site_start], path, depths, self.own)
