"""What an analysis script returns: `analyse(settings) -> Findings`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import pandas as pd

from psyparse.errors import PsyparseError


class NotApplicableError(PsyparseError):
    """An analysis cannot run on this treebank or with this model. The report gives the reason in its place."""


@dataclass(frozen=True)
class Comparison:
    """A published result beside ours."""

    result: str  # the claim, in a few words
    published: str  # "" for something that the paper did not do
    ours: str
    replicates: bool | None  # None: there is nothing to replicate, or too little here to tell
    criterion: str  # the rule behind `replicates`, in words

    @property
    def verdict(self) -> str:
        """`replicates` in words."""
        if self.replicates is None:
            return "not tested" if self.published else "new"
        return "yes" if self.replicates else "no"


@dataclass(frozen=True, eq=False)
class Table:
    """A table to show, and to save as CSV and LaTeX. Its column names are its headings."""

    name: str  # of its files
    caption: str
    frame: pd.DataFrame
    decimals: int = 2  # as shown; a column named "p" is shown as p values


@dataclass(frozen=True, eq=False)
class Plot:
    """A figure, as data. The other fields name columns of `frame`, and those names label the axes."""

    name: str  # of its files
    caption: str
    frame: pd.DataFrame
    x: str  # numbers, or categories in order of appearance
    y: str
    kind: Literal["lines", "points", "bars"] = "lines"
    series: str | None = None  # a line, marker or bar for each value
    panels: str | None = None  # a panel for each value
    interval: tuple[str, str] | None = None  # the low and the high end of an error bar
    fit: str | None = None  # values of `y` to draw as a thin line through each series
    reference: float | None = None  # a value of `y` to mark across the plot
    log: Literal["", "x", "y", "xy"] = ""


@dataclass(frozen=True, eq=False)
class Findings:
    """One analysis's part of the report."""

    title: str
    source: str  # the paper and section
    text: str  # what was done; a blank line starts a paragraph
    comparisons: tuple[Comparison, ...] = ()
    tables: tuple[Table, ...] = ()
    plots: tuple[Plot, ...] = ()
