"""What a search found: its counts, and the matches as tables and trees."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from psyparse.errors import PsyparseError
from psyparse.grammar.attachments import starts
from psyparse.search.index import IncrementalIndex, Index
from psyparse.search.matching import Found, Matcher
from psyparse.search.nodes import Nodes
from psyparse.search.syntax import Parsed
from psyparse.search.terms import Link, Role
from psyparse.treebank import EMPTY, Tree, Treebank

if TYPE_CHECKING:
    import pandas as pd

UNITS = ("node", "match", "sentence")
MAX_ROWS = 1_000_000
_COLUMNS = ("file", "line", "sentence", "node", "label", "left", "match", "right", "matches")
_ATTACHMENT = ("position", "word", "foot", "anchor", "site", "path")


class Hits(NamedTuple):
    """For each matching node: its tree in the index, its place in that tree, and how many ways it matches."""

    tree: np.ndarray
    node: np.ndarray
    ways: np.ndarray


@dataclass(frozen=True, eq=False, repr=False)
class SearchResult:
    """The matches of one pattern in one treebank."""

    pattern: str
    treebank: Treebank
    trees: str
    _parsed: Parsed
    _index: Index
    _hits: Hits

    def __repr__(self) -> str:
        return f"<{self.pattern}: {self.nodes:,} nodes in {self.sentences:,} sentences of {self.treebank.name}>"

    @property
    def nodes(self) -> int:
        """Distinct nodes that match the pattern's first node. In incremental trees, each word's tree is counted."""
        return len(self._hits.node)

    @property
    def matches(self) -> int:
        """Every way of matching."""
        total = self._hits.ways.sum()
        if total >= 2**53:
            raise PsyparseError("the pattern matches in too many ways to count exactly.\nCount nodes or sentences.")
        return int(total)

    @property
    def sentences(self) -> int:
        """Sentences with a match."""
        return len(self.sentence_indices)

    @cached_property
    def sentence_indices(self) -> tuple[int, ...]:
        """The sentences with a match, for `Treebank.select`."""
        return tuple(np.flatnonzero(np.bincount(self._sentence)).tolist())

    @cached_property
    def words(self) -> tuple[tuple[int, int], ...]:
        """The sentence and position, both from 0, of each word whose incremental tree matches."""
        if not isinstance(self._index, IncrementalIndex) or self._index.attachments is None:
            raise PsyparseError('Only a search of incremental trees finds words.\nGive it trees="incremental".')
        table, rows = self._index.attachments, np.unique(self._hits.tree)
        return tuple(zip(table.sentence[rows].tolist(), table.position[rows].tolist(), strict=True))

    @property
    def _sentence(self) -> np.ndarray:
        return self._index.sentence[self._hits.tree]

    def count(self, unit: str = "node") -> int:
        """One of the three counts: by "node", "match" or "sentence"."""
        return int(getattr(self, ("nodes", "matches", "sentences")[UNITS.index(_checked(unit))]))

    def notes(self) -> list[str]:
        """What in the pattern is likely to be a slip."""
        labels, alternatives = self._index.nodes.labels, self._parsed.alternatives
        terms = [term for node in alternatives for term in node.within()]
        tests = [term.through if isinstance(term, Link) else getattr(term, "label", None) for term in terms]
        absent = [
            "|".join(test.spellings)
            for test in tests
            if test and test.spellings and set(test.spellings).isdisjoint(labels.basic if test.basic else labels.texts)
        ]
        notes = [f'No node of the {self.trees} trees is labelled "{text}".' for text in dict.fromkeys(absent)]
        plain = {text for test in tests if test and not test.basic for text in test.spellings}
        if self.trees == "written" and (phrases := plain.intersection(labels.scheme.phrases)):
            pairs = zip(labels.texts, labels.basic, strict=True)
            missed = [(text, basic) for text, basic in pairs if basic in phrases and text not in plain]
            notes += [f"{basic} does not match {text} and the like; @{basic} would." for text, basic in missed[:1]]
        if alternatives[0].conditions and not all(node.conditions for node in alternatives):
            notes.append("A | with spaces begins another whole pattern. Alternative labels are written NP|VP.")
        return notes

    def by_file(self) -> pd.DataFrame:
        """The three counts in each file, those with no match too, beside the file's size."""
        import pandas as pd

        size = len(self.treebank)
        nodes = np.bincount(self._sentence, minlength=size)
        ways = np.bincount(self._sentence, self._hits.ways, size) if self.matches else nodes
        columns = {"nodes": nodes, "matches": ways.astype(int), "sentences": nodes > 0}
        sizes = {"file_sentences": 1, "file_tokens": self.treebank.lengths}
        return (
            pd.DataFrame({"file": self.treebank.files, **columns, **sizes})
            .groupby("file", sort=False)
            .sum()
            .reset_index()
        )

    def tally(self, *columns: str) -> pd.DataFrame:
        """The counts for each value of some columns of the concordance, such as "site" or a node's name."""
        known = [name for name in self.concordance(limit=0).columns if name not in ("node", "matches")]
        if unknown := [name for name in columns if name not in known]:
            raise PsyparseError(f'The matches have no column "{unknown[0]}".\nChoose from: {", ".join(known)}.')
        if columns == ("file",):
            return self.by_file()
        frame, keys = self.concordance("match"), list(dict.fromkeys(columns))
        word = ["sentence", "position"] if self.trees == "incremental" else ["sentence"]
        units = {"nodes": [*word, "node"], "sentences": ["sentence"]} | ({"words": word} if word[1:] else {})
        counts = frame.groupby(keys)[["matches"]].sum()
        for name, unit in units.items():
            counts[name] = frame.drop_duplicates([*keys, *unit]).groupby(keys).size()
        counts = counts[["nodes", "matches", *list(units)[1:]]]
        return counts.sort_values("nodes", ascending=False, kind="stable").reset_index()

    def summary(self) -> dict[str, Any]:
        """The pattern, where it was sought, and its counts."""
        counts = {"nodes": self.nodes, "matches": self.matches, "sentences": self.sentences}
        words = {"words": len(np.unique(self._hits.tree))} if self.trees == "incremental" else {}
        return {"pattern": self.pattern, "treebank": self.treebank.name, "trees": self.trees} | counts | words

    def concordance(self, unit: str = "node", limit: int | None = None) -> pd.DataFrame:
        """The matches in order, with their words, file and line, and the words of each named node.

        There is a row for each node, or for the first node in each sentence. By "match", a node has a row for each
        choice of its named nodes. `matches` is the number of ways that a node, or such a choice, matches. `sentence`,
        `node` (in preorder) and a word's `position` count from 1.
        """
        import pandas as pd

        rows: list[tuple[Any, ...]] = []
        files, lines = self.treebank.files, self.treebank.lines
        for nodes, trees, found in self._named(unit, limit):
            text = _Text(nodes)
            sentences = self._index.sentence[trees].tolist()
            columns = [
                [files[at] for at in sentences],
                [lines[at] for at in sentences],
                [at + 1 for at in sentences],
                (found.row - nodes.root[found.row] + 1).tolist(),
                [nodes.labels.texts[at] for at in nodes.label[found.row].tolist()],
                text.between(nodes.root[found.row], found.row),
                text.under(found.row),
                text.between(nodes.end[found.row], nodes.end[nodes.root[found.row]]),
                found.ways.astype(int).tolist(),
                *self._attachments(nodes, trees, found.row),
                *(text.under(found.bound[name]) for name in self._parsed.names),
            ]
            rows += zip(*columns, strict=True)
        fixed = _COLUMNS + _ATTACHMENT * (self.trees == "incremental")
        taken = (*_COLUMNS, *_ATTACHMENT, "pattern", "nodes", "sentences", "words")
        names = [f"{name}_node" if name in taken else name for name in self._parsed.names]
        return pd.DataFrame(rows[:limit], columns=[*fixed, *names])

    def marked_trees(self, unit: str = "node", limit: int | None = None) -> list[tuple[Tree, dict[int, str]]]:
        """The tree of each row of the concordance, and by place in preorder its anchor, path, foot and match."""
        drawn = []
        for nodes, _, found in self._named(unit, limit):
            place = np.cumsum(nodes.role & Role.WORD.value == 0)  # a word goes by its tag
            for node in found.row.tolist()[:limit]:
                root = int(nodes.root[node])
                root += (
                    not nodes.labels.texts[nodes.label[root]]
                    and root != node
                    and nodes.end[root + 1] == nodes.end[root]
                )
                marks = {
                    int(place[at] - place[root]): str(role.name).lower()
                    for role in (Role.PATH, Role.ANCHOR, Role.FOOT)
                    for at in root + np.flatnonzero(nodes.role[root : nodes.end[root]] & role.value)
                }
                drawn.append((nodes.tree(root), {int(place[node] - place[root]): "match"} | marks))
        return drawn[:limit]

    def _named(self, unit: str, limit: int | None) -> Iterator[tuple[Nodes, np.ndarray, Found]]:
        """Match again at the nodes to be shown, now telling their named nodes apart."""
        shown = np.arange(self.nodes)
        if _checked(unit) == "sentence":
            shown = shown[np.diff(self._sentence, prepend=-1) > 0]
        tree, node = self._hits.tree[shown[:limit]], self._hits.node[shown[:limit]]
        ways = self._hits.ways[shown[:limit]] if self.matches else np.zeros(0)
        chosen, which = np.unique(tree, return_inverse=True)
        matcher = Matcher(self._parsed.alternatives, self._index.nodes.labels)
        rows = len(tree)
        for batch in self._index.batches(chosen):
            nodes = self._index.trees(chosen[batch])
            mine = slice(*np.searchsorted(which, [batch[0], batch[-1] + 1]))
            at = nodes.roots[which[mine] - batch[0]] + node[mine]
            found = matcher.match(nodes, self._parsed.names, at)
            if unit != "match":
                found = found.take(np.flatnonzero(np.diff(found.row, prepend=-1)))._replace(ways=ways[mine])
            rows += len(found.row) - len(at)
            if rows > MAX_ROWS:
                raise PsyparseError(
                    f"There are over {MAX_ROWS:,} matches to list, the limit.\nCount them, or set a limit."
                )
            yield nodes, tree[mine][np.searchsorted(at, found.row)], found

    def _attachments(self, nodes: Nodes, trees: np.ndarray, at: np.ndarray) -> list[list[Any]]:
        if not isinstance(self._index, IncrementalIndex) or self._index.attachments is None:
            return []
        table = self._index.attachments
        paths = [(path.foot, path.anchor, str(path)) for path in table.paths]
        foot, anchor, path = map(list, zip(*(paths[each] for each in table.path[trees].tolist()), strict=True))
        # The site counts the frontier's nodes with the anchor's label, from the lowest up to the anchor.
        anchors = np.flatnonzero(nodes.role & Role.ANCHOR.value)
        anchor_of = np.full(len(nodes), -1)
        anchor_of[nodes.root[anchors]] = anchors
        frontier = np.flatnonzero(nodes.role & Role.FRONTIER.value)
        own = anchor_of[nodes.root[frontier]]
        lower = frontier[(frontier >= own) & (nodes.label[frontier] == nodes.label[own])]
        site = np.bincount(nodes.root[lower], minlength=len(nodes))[nodes.root[at]]
        words = [table.vocabulary[each] for each in table.word[trees].tolist()]
        return [(table.position[trees] + 1).tolist(), words, foot, anchor, site.tolist(), path]


def _checked(unit: str) -> str:
    if unit not in UNITS:
        raise PsyparseError(f'Matches cannot be counted by "{unit}".\nChoose one of: {", ".join(UNITS)}.')
    return unit


class _Text:
    """The words of runs of nodes. Empty elements show only where there is nothing else."""

    def __init__(self, nodes: Nodes) -> None:
        self.nodes = nodes
        texts, leaves = nodes.labels.texts, nodes.leaves
        tag = np.where(nodes.role[leaves] & Role.WORD.value, nodes.parent[leaves], leaves)
        self.overt = leaves[nodes.label[tag] != (texts.index(EMPTY) if EMPTY in texts else -1)]
        words = [texts[at] for at in nodes.label[self.overt].tolist()]
        self.line, self.offset = " ".join(words), starts(np.array([len(word) + 1 for word in words], int))

    def between(self, first: np.ndarray, stop: np.ndarray) -> list[str]:
        low, high = self.offset[np.searchsorted(self.overt, [first, stop])].tolist()
        return [self.line[start : max(start, end - 1)] for start, end in zip(low, high, strict=True)]

    def under(self, at: np.ndarray) -> list[str]:
        texts = self.between(at, np.where(at < 0, -1, self.nodes.end[at]))
        return [text or self._silent(node) for text, node in zip(texts, at.tolist(), strict=True)]

    def _silent(self, node: int) -> str:
        nodes = self.nodes
        inside = range(node, nodes.end[node]) if node >= 0 else ()
        return " ".join(nodes.labels.texts[nodes.label[at]] for at in inside if nodes.end[at] == at + 1)
