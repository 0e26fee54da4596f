"""Matching a pattern at many nodes at once.

Ways of matching are counted, not listed: they are told apart only by the named nodes that are still needed.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from psyparse.errors import PsyparseError
from psyparse.search.labels import Labels
from psyparse.search.nodes import Nodes
from psyparse.search.relations import PIECE, RELATIONS, Pairs, chained, numbered
from psyparse.search.terms import Group, Link, Node, Term

STEPS = 40_000_000  # pairs of nodes that a search may try, and
STEPS_PER_NODE = 300  # so many more for each node that it has been given so far
MAX_CELLS = 10_000_000  # in a table of partial matches
_OVERHEAD = 300  # what a call into numpy costs, in steps

Bound = dict[str, np.ndarray]  # for each name, a node or captured text in each row; -1 where it has none
Names = frozenset[str]


class Found(NamedTuple):
    """Partial matches: the row of the question that each answers, how many ways it stands for, and its names."""

    row: np.ndarray
    ways: np.ndarray
    bound: Bound

    def take(self, chosen: np.ndarray) -> Found:
        """These of them."""
        return Found(self.row[chosen], self.ways[chosen], _rows(self.bound, chosen))

    def merged(self) -> Found:
        """One entry for each row and choice of named nodes, in that order."""
        order = np.lexsort([*reversed(self.bound.values()), self.row])
        ordered = self.take(order)
        changes = [np.diff(column, prepend=-2) != 0 for column in (ordered.row, *ordered.bound.values())]
        first = np.flatnonzero(np.any(changes, axis=0))
        return ordered.take(first)._replace(ways=np.add.reduceat(ordered.ways, first))


def _rows(bound: Bound, rows: np.ndarray, names: Names | None = None) -> Bound:
    return {name: column[rows] for name, column in bound.items() if names is None or name in names}


def _once(rows: np.ndarray) -> Found:
    return Found(rows, np.ones(len(rows)), {})


def _runaway() -> PsyparseError:
    return PsyparseError(
        "the pattern matches in too many ways to follow: it is past the limit on a search's work.\n"
        "Give labels in place of __, near relations in place of .., ,, and :, or fewer names."
    )


class Matcher:
    """One search: a pattern's alternatives, over any number of batches of trees with the same labels."""

    def __init__(self, alternatives: Sequence[Node], labels: Labels) -> None:
        self.alternatives = alternatives
        texts: dict[str, int] = {}
        self.passing = cache(labels.passing)
        self.captured = cache(lambda label, group: labels.captured(label, group, texts))
        self.allowance = STEPS

    def match(self, nodes: Nodes, names: Iterable[str] = (), among: np.ndarray | None = None) -> Found:
        """The nodes where the pattern matches, as `row`; once for each choice of the nodes with these names."""
        self.allowance = min(self.allowance, 5 * STEPS) + STEPS_PER_NODE * len(nodes)
        batch, keep = _Batch(self, nodes), frozenset(names)
        answers = []
        with np.errstate(over="ignore"):
            for node in self.alternatives:
                at = batch.candidates(node) if among is None else among[batch.fits(node, among)]
                found = batch.described(node, at, {}, keep)
                answers.append(found._replace(row=at[found.row]))
            return _joined(answers, sorted(keep), {}).merged()

    def spend(self, steps: int) -> None:
        """Count work done, and refuse a search that runs away."""
        self.allowance -= steps + _OVERHEAD
        if self.allowance < 0:
            raise _runaway()


class _Batch:
    """Each method answers for the nodes `at`, given what is `bound` in each row, and reports the names to `keep`."""

    def __init__(self, matcher: Matcher, nodes: Nodes) -> None:
        self.matcher, self.nodes = matcher, nodes
        self.counted: dict[Node, np.ndarray] = {}

    def fits(self, node: Node, at: np.ndarray | slice) -> np.ndarray:
        """Which of these nodes have the label and the roles."""
        fits = self.matcher.passing(node.label).take(self.nodes.label[at])
        if asked := int(node.roles | node.not_roles):
            fits &= (self.nodes.role[at] & asked == int(node.roles)) & (not node.roles & node.not_roles)
        return fits

    def candidates(self, node: Node) -> np.ndarray:
        """All nodes with the label and the roles."""
        self.matcher.spend(len(self.nodes) // 8)
        return np.flatnonzero(self.fits(node, slice(None)))

    def described(self, node: Node, at: np.ndarray, bound: Bound, keep: Names) -> Found:
        """For nodes that fit the label. What depends on no name is counted once for each node, however often asked."""
        if bound or keep & node.gives or not node.conditions:
            return self._described(node, at, bound, keep)
        if node not in self.counted:
            self.counted[node] = np.full(len(self.nodes), -1.0)
        counted = self.counted[node]
        new = at[counted[at] < 0]
        counted[new] = np.arange(len(new))
        new = new[counted[new] == np.arange(len(new))]  # of equal nodes, only one keeps its number
        found = self._described(node, new, {}, frozenset())
        counted[new] = np.bincount(found.row, found.ways, len(new))
        rows = np.flatnonzero(counted[at])
        return Found(rows, counted[at[rows]], {})

    def _described(self, node: Node, at: np.ndarray, bound: Bound, keep: Names) -> Found:
        label, none = self.nodes.label, np.full(len(at) if node.reads else 0, -1)
        agrees = np.ones(len(at), bool)
        own = {node.name: at} if node.name else {}
        if node.same_node:
            agrees &= bound.get(node.same_node, none) == at
        if node.same_label:
            other = bound.get(node.same_label, none)
            kind = self.nodes.labels.category if node.label.basic else np.arange(len(self.nodes.labels.texts))
            agrees &= (other >= 0) & (kind[label[other]] == kind[label[at]])
        for group, name in node.captures:
            text, earlier = self.matcher.captured(node.label, group)[label[at]], (bound | own).get(name, none)
            agrees &= (earlier < 0) | (earlier == text)
            own[name] = text
        rows = np.flatnonzero(agrees)
        return self.all_of(node.conditions, at, bound, keep, _once(rows)._replace(bound=_rows(own, rows)))

    def all_of(self, terms: Sequence[Term], at: np.ndarray, bound: Bound, keep: Names, found: Found) -> Found:
        """Narrow and extend `found` by each term in turn."""
        for place, term in enumerate(terms, 1):
            needed = keep.union(*(later.uses for later in terms[place:]))
            given = _rows(bound, found.row, term.uses) | {k: v for k, v in found.bound.items() if k in term.uses}
            more = self.condition(term, at[found.row], given, needed)
            self._check(len(more.row), len(found.bound) + len(more.bound))
            ways = found.ways[more.row] * more.ways
            found = Found(found.row[more.row], ways, _rows(found.bound, more.row, needed) | more.bound)
        return found._replace(bound={name: column for name, column in found.bound.items() if name in keep})

    def condition(self, term: Term, at: np.ndarray, bound: Bound, keep: Names) -> Found:
        """Any term but a description."""
        keep &= term.gives
        if isinstance(term, Link):
            return self._gathered(self._linked(term, at, bound, keep), len(at), keep, bound)
        assert isinstance(term, Group)
        everyone = np.arange(len(at))
        if term.operator == "&":
            return self.all_of(term.members, at, bound, keep, _once(everyone))
        if term.operator == "|":
            answers = (self.condition(member, at, bound, keep) for member in term.members)
            return self._gathered(answers, len(at), keep, bound)
        if term.operator == "?" and not keep:
            return _once(everyone)
        found = self.condition(term.members[0], at, bound, keep if term.operator == "?" else frozenset())
        without = _once(np.flatnonzero(np.bincount(found.row, minlength=len(at)) == 0))
        if term.operator == "!":
            return without
        found = _joined([found], sorted(keep), bound).merged()
        first = found.take(np.flatnonzero(np.diff(found.row, prepend=-1)))
        return _joined([first._replace(ways=np.ones(len(first.row))), without], sorted(keep), bound)

    def _linked(self, link: Link, at: np.ndarray, bound: Bound, keep: Names) -> Iterator[Found]:
        for rows, targets in self._fitting(link, at):
            found = self.described(link.target, targets, _rows(bound, rows, link.uses), keep)
            yield found._replace(row=rows[found.row])

    def _fitting(self, link: Link, at: np.ndarray) -> Pairs:
        """The related nodes that fit the target's label, in pieces large enough to be worth a pass."""
        if link.through is not None:
            pairs = chained(link.relation, self.matcher.passing(link.through), self.nodes, at)
        elif link.number:
            pairs = numbered(link.relation, link.number, self.nodes, at)
        else:
            pairs = RELATIONS[link.relation](self.nodes, at, lambda: self.candidates(link.target))
        held, size = [(at[:0], at[:0])], 0
        for rows, targets in pairs:
            self.matcher.spend(len(rows) * (1 + len(link.uses)))
            fitting = np.flatnonzero(self.fits(link.target, targets))
            held.append((rows.take(fitting), targets.take(fitting)))
            size += len(fitting)
            if size >= PIECE // 2:
                yield _stacked(held)
                held, size = held[:1], 0
        yield _stacked(held)

    def _gathered(self, answers: Iterable[Found], rows: int, keep: Names, bound: Bound) -> Found:
        if keep:
            held, size = [], 0
            for found in answers:
                held.append(found)
                size += len(found.row)
                self._check(size, len(keep))
            return _joined(held, sorted(keep), bound)
        ways = np.zeros(rows)
        for found in answers:
            np.add.at(ways, found.row, found.ways)
        matched = np.flatnonzero(ways)
        return Found(matched, ways[matched], {})

    def _check(self, rows: int, names: int) -> None:
        self.matcher.spend(rows * names)
        if rows * (2 + names) > MAX_CELLS:
            raise _runaway()


def _stacked(pieces: list[tuple[np.ndarray, np.ndarray]]) -> tuple[np.ndarray, np.ndarray]:
    return np.concatenate([rows for rows, _ in pieces]), np.concatenate([targets for _, targets in pieces])


def _joined(answers: Sequence[Found], names: Sequence[str], bound: Bound) -> Found:
    """All these answers. One that does not bind a name leaves it as it was."""

    def column(found: Found, name: str) -> np.ndarray:
        if name in found.bound:
            return found.bound[name]
        return bound[name][found.row] if name in bound else np.full(len(found.row), -1)

    return Found(
        np.concatenate([found.row for found in answers]),
        np.concatenate([found.ways for found in answers]),
        {name: np.concatenate([column(found, name) for found in answers]) for name in names},
    )
