"""The matches of a search: as lines for the terminal, as CSV, and as a page of drawn trees."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from psyparse.search import SearchResult

CONTEXT = 40  # characters on each side of a match, in the terminal
DRAWN = 100  # trees on a page for each pattern, unless more are asked for

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def counts_in_words(result: SearchResult) -> str:
    """The three counts, and where they were taken."""
    counts = result.summary()

    def some(key: str, one: str) -> str:
        return f"{counts[key]:,} {one if counts[key] == 1 else key}"

    at = f" at {some('words', 'word')}" if "words" in counts else ""
    trees = "as written" if result.trees == "written" else f"{result.trees} trees"
    return (
        f"{some('nodes', 'node')} ({some('matches', 'match')}){at} in {result.sentences:,} of the"
        f" {len(result.treebank):,} sentences of {result.treebank.name}, {trees}."
    )


def lines(frame: pd.DataFrame, tally: bool) -> Iterator[str]:
    """A tally as an aligned table, or each match as `file:line: left [match] right`."""
    if tally:
        rows = [[_CONTROL.sub(" ", str(cell)) for cell in row] for row in (frame.columns, *frame.itertuples(False))]
        widths = [min(max(map(len, column)), 60) for column in zip(*rows, strict=True)]
        sides = [">" if kind.kind in "iu" else "<" for kind in frame.dtypes]
        for cells in rows:
            yield "  ".join(f"{cell:{side}{width}}" for cell, side, width in zip(cells, sides, widths, strict=True))
        return
    names, columns = _names(frame), list(frame.columns)
    for values in zip(*(frame[name].tolist() for name in columns), strict=True):
        row = dict(zip(columns, values, strict=True))
        left = row["left"] if len(row["left"]) <= CONTEXT else "…" + row["left"][-CONTEXT:].partition(" ")[2]
        right = row["right"] if len(row["right"]) <= CONTEXT else row["right"][:CONTEXT].rpartition(" ")[0] + "…"
        words = f"{left} [{row['match']}] {right}".strip()
        yield _CONTROL.sub(" ", "  ".join([f"{row['file']}:{row['line']}: {words}", *_details(row, names)]))


def _names(frame: pd.DataFrame) -> list[str]:
    """The columns of the pattern's named nodes."""
    columns = list(frame.columns)
    return columns[columns.index("path" if "path" in columns else "matches") + 1 :]


def _details(row: dict[str, Any], names: list[str]) -> list[str]:
    attachment = [f"{row['path']} at site {row['site']}"] if row.get("site") else []
    return [*attachment, *(f"{name}=[{row[name]}]" for name in names if row[name])]


def csv(tables: Sequence[tuple[str, pd.DataFrame]]) -> str:
    """Each pattern's table, one below the other."""
    from psyparse.report.tables import to_csv

    frames = [frame.astype(object) for _, frame in tables]
    joined = pd.concat(frames, keys=[pattern for pattern, _ in tables], names=["pattern", None])
    return to_csv(joined.reset_index(level=0))


def page(results: Sequence[SearchResult], unit: str = "node", limit: int | None = None, per: Sequence[str] = ()) -> str:
    """One self-contained page: each pattern's counts, its tally by the columns `per`, and its first matches, drawn."""
    from psyparse.report.pages import render
    from psyparse.report.tables import Table
    from psyparse.report.trees import tree_svg

    limit = DRAWN if limit is None else limit
    sections = []
    for result in results:
        frame = result.concordance(unit, limit + 1)
        drawn = zip(frame.to_dict("records"), result.marked_trees(unit, limit), strict=False)
        sections.append(
            {
                "pattern": result.pattern,
                "counts": counts_in_words(result),
                "incremental": result.trees == "incremental",
                "notes": result.notes(),
                "tally": Table(result.tally(*per)) if per else None,
                "cut": len(frame) > limit > 0,
                "matches": [(row, _details(row, _names(frame)), tree_svg(*tree, size=12)) for row, tree in drawn],
            }
        )
    return render("concordance.html", treebank=results[0].treebank, sections=sections)
