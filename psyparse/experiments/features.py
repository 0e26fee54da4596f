"""The size and shape of the incremental tree that a candidate would give (Costa et al., 2005, Table I)."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from psyparse.grammar.attachments import Attachments
from psyparse.grammar.paths import Kind, Path, outline


def shapes(
    table: Attachments, rows: np.ndarray, paths: Sequence[Path], path: np.ndarray, depth: np.ndarray
) -> pd.DataFrame:
    """Measure T(i) for each row, had its word been attached by `paths[path]` at `depth`.

    Tags are the leaves, heights and depths count edges, and a path's nodes include its anchor. The anchor of a new
    root is the old root, at depth 0; a first word has no anchor, and gets 0 for both of its measures.
    """
    measured = np.array([_measure(each) for each in paths], np.int64).reshape(-1, 6)
    kind, nodes, height, widest, top, sunk = measured[path].T
    below, opening = kind == Kind.BELOW, table.root[rows] < 0
    root, last = np.maximum(table.root[rows], 0), np.maximum(table.last[rows], 0)

    def highest(values: np.ndarray, first: np.ndarray) -> np.ndarray:
        bounds = np.column_stack([first, last + 1]).ravel()
        return np.where(opening, 0, np.maximum.reduceat(np.append(values, 0), bounds)[::2])

    place = _place_among_sisters(table.parent)
    start, frontier = table.frontiers(rows)
    # A frontier node has as many children, so far, as the place of the next node down.
    next_down = np.append(frontier[1:], [0, 0])
    next_down[start[1:][~opening] - 1] = last[~opening]
    old_anchor, old_root = (np.where(opening, 0, place[next_down[start[:-1] + at]]) for at in (depth, 0))
    old_height = highest(table.level, root) - np.where(opening, 0, table.level[root])
    anchor = old_anchor + below * top
    columns = {
        "max outdegree": np.maximum.reduce([highest(place, root + 1), widest, anchor]),
        "tree height": np.maximum(old_height + sunk, depth + height),
        "nodes in tree": last - root + nodes,
        "path height": height,
        "nodes in path": nodes,
        "anchor outdegree": anchor,
        "anchor depth": depth,
        "root outdegree": np.where(below, old_root + (depth == 0) * top, top),
    }
    return pd.DataFrame(columns, index=rows)


def _measure(path: Path) -> tuple[int, ...]:
    """Its kind, nodes, height, largest and topmost outdegree, and how far down it pushes the old root."""
    shape = outline(path.tree)
    degrees = [len(node.children) for node in shape.nodes]
    sunk = degrees.index(0) if path.kind == Kind.ABOVE else 0
    return path.kind, len(degrees), max(shape.depth), max(degrees), degrees[0], sunk


def _place_among_sisters(parent: np.ndarray) -> np.ndarray:
    """From 1, for nodes in preorder."""
    return pd.Series(parent).groupby(parent).cumcount().to_numpy() + 1
