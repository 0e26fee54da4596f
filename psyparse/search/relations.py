"""The relations between nodes. Each finds, for many nodes at once, the nodes that they are so related to."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from psyparse.grammar.attachments import runs, starts
from psyparse.search.nodes import Nodes

PIECE = 1 << 17  # pairs held at a time

Pairs = Iterator[tuple[np.ndarray, np.ndarray]]  # pieces of: places in `sources`, and related nodes
Move = Callable[[Nodes, np.ndarray], np.ndarray]
# The third argument gives the possible targets in order, for the relations that reach too many nodes to try them all.
Relation = Callable[[Nodes, np.ndarray, Callable[[], np.ndarray]], Pairs]


def _up_from(child: Move) -> Move:
    """To the parent, from that child of it alone."""

    def move(nodes: Nodes, at: np.ndarray) -> np.ndarray:
        parent = nodes.up(at)
        return np.where(child(nodes, parent) == at, parent, -1)

    return move


def _walk(nodes: Nodes, sources: np.ndarray, first: Move, then: Move | None) -> Pairs:
    rows = np.arange(len(sources))
    at = first(nodes, sources)
    while len(going := np.flatnonzero(at >= 0)):
        rows, at = rows.take(going), at.take(going)
        yield rows, at
        if then is None:
            return
        at = then(nodes, at)


def _walking(first: Move, then: Move | None = None) -> Relation:
    return lambda nodes, sources, _: _walk(nodes, sources, first, then)


def _repeating(move: Move) -> Relation:
    return _walking(move, move)


def _either(one: str, other: str) -> Relation:
    return lambda *given: (piece for symbol in (one, other) for piece in RELATIONS[symbol](*given))


def _between(first: np.ndarray, stop: np.ndarray, targets: np.ndarray) -> Pairs:
    """The targets from `first` up to `stop`."""
    low = np.searchsorted(targets, first)
    sizes = np.searchsorted(targets, stop) - low
    for rows in np.split(np.arange(len(low)), np.flatnonzero(np.diff(starts(sizes)[1:] // PIECE)) + 1):
        yield np.repeat(rows, sizes[rows]), targets[runs(low[rows], sizes[rows])]


def _descendants(nodes: Nodes, sources: np.ndarray, targets: Callable[[], np.ndarray]) -> Pairs:
    return _between(sources + 1, nodes.end[sources], targets())


def _leaves(nodes: Nodes, sources: np.ndarray, _: object) -> Pairs:
    return _between(sources + 1, nodes.end[sources], nodes.leaves)


def _later(nodes: Nodes, sources: np.ndarray, targets: Callable[[], np.ndarray]) -> Pairs:
    return _between(nodes.end[sources], nodes.end[nodes.root[sources]], targets())


def _earlier(nodes: Nodes, sources: np.ndarray, targets: Callable[[], np.ndarray]) -> Pairs:
    for rows, found in _between(nodes.root[sources], sources, targets()):
        closed = nodes.end[found] <= sources[rows]
        yield rows[closed], found[closed]


def _same_tree(nodes: Nodes, sources: np.ndarray, targets: Callable[[], np.ndarray]) -> Pairs:
    return _between(nodes.root[sources], nodes.end[nodes.root[sources]], targets())


RELATIONS: dict[str, Relation] = {
    "<": _walking(Nodes.first_child, Nodes.next_sister),
    ">": _walking(Nodes.up),
    "<<": _descendants,
    ">>": _repeating(Nodes.up),
    "<<<": _leaves,
    "<<,": _repeating(Nodes.first_child),
    ">>,": _repeating(_up_from(Nodes.first_child)),
    "<<-": _repeating(Nodes.last_child),
    ">>-": _repeating(_up_from(Nodes.last_child)),
    "<:": _walking(Nodes.only_child),
    ">:": _walking(_up_from(Nodes.only_child)),
    "<<:": _repeating(Nodes.only_child),
    ">>:": _repeating(_up_from(Nodes.only_child)),
    "<#": _walking(Nodes.head_child),
    ">#": _walking(_up_from(Nodes.head_child)),
    "<<#": _repeating(Nodes.head_child),
    ">>#": _repeating(_up_from(Nodes.head_child)),
    "$": _either("$--", "$++"),
    "$+": _walking(Nodes.next_sister),
    "$-": _walking(Nodes.previous_sister),
    "$++": _repeating(Nodes.next_sister),
    "$--": _repeating(Nodes.previous_sister),
    ".": _walking(Nodes.following, Nodes.first_child),
    ",": _walking(Nodes.preceding, Nodes.last_child),
    "..": _later,
    ",,": _earlier,
    "==": _walking(lambda _, at: at),
    "<=": _either("==", "<"),
    ":": _same_tree,
}


def numbered(symbol: str, number: int, nodes: Nodes, sources: np.ndarray) -> Pairs:
    """`<2`, `>-1` and `<<<3`: the child or leaf at a place, counted from the left, or if negative from the right."""
    if symbol == "<<<":
        low, high = np.searchsorted(nodes.leaves, [sources + 1, nodes.end[sources]])
        rows = np.flatnonzero(high - low >= abs(number))
        yield rows, nodes.leaves[(low + number - 1 if number > 0 else high + number)[rows]]
        return
    first, then = (Nodes.first_child, Nodes.next_sister) if number > 0 else (Nodes.last_child, Nodes.previous_sister)
    mothers = sources if symbol == "<" else np.where(nodes.parent[sources] < 0, sources, nodes.parent[sources])
    for place, (rows, children) in enumerate(_walk(nodes, mothers, first, then), 1):
        if place == abs(number):
            own = rows[children == sources[rows]]
            yield (rows, children) if symbol == "<" else (own, mothers[own])
            return


def chained(symbol: str, passes: np.ndarray, nodes: Nodes, sources: np.ndarray) -> Pairs:
    """`<+(C)` and its kin: a relation taken once, and again from each node whose label `passes`."""
    step = RELATIONS[symbol[0]]
    origin, at = np.arange(len(sources)), sources
    waiting = np.empty(0, int)
    while len(at):
        reached = [(origin[:0], at[:0])]
        for rows, found in step(nodes, at, lambda: nodes.own):
            yield origin[rows], found
            through = passes[nodes.label[found]]
            reached.append((origin[rows[through]], found[through]))
        origin, at = map(np.concatenate, zip(*reached, strict=True))
        # Chains of neighbours can meet again. Going on from the nearest edge first, none is left twice.
        if symbol[0] in ".,":
            origin, at, waiting = _nearest(nodes, symbol[0] == ".", origin, at, waiting)


def _nearest(
    nodes: Nodes, forward: bool, origin: np.ndarray, at: np.ndarray, waiting: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each origin the leaf at the nearest edge of a node reached, and the other edges, which wait their turn."""
    size = len(nodes)
    edge = nodes.end[at].astype(int) - 1 if forward else size - 1 - nodes.leaves[np.searchsorted(nodes.leaves, at)]
    waiting = np.union1d(waiting, origin * size + edge)
    origin, edge = np.divmod(waiting, size)
    first = np.diff(origin, prepend=-1) > 0
    return origin[first], edge[first] if forward else size - 1 - edge[first], waiting[~first]
