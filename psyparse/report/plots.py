"""The figures of a run's report."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from psyparse.experiments import averages
from psyparse.report.attachments import Example
from psyparse.report.pages import curly
from psyparse.report.palette import FAINT, GREY, INK
from psyparse.report.style import COLUMN, COLUMN_AND_A_HALF, PAGE, new_figure, series, styled
from psyparse.report.trees import Drawing, draw_tree, lay_out
from psyparse.stats.battery import EQUIVALENCE, MIN_F, MIXED
from psyparse.stats.units import replications
from psyparse.stimuli.design import titled

if TYPE_CHECKING:
    from psyparse.experiments.human import HumanComparison

WIDTHS = (COLUMN, COLUMN_AND_A_HALF, PAGE)
TREE_SIZE, TREE_GAP, TREE_TITLE = 7.5, 2.0, 1.9  # points; ems; ems


def wrapped(text: str, width: int) -> str:
    """A user's name for something, on three lines at most."""
    return textwrap.fill(text, width, max_lines=3, placeholder="…")


def _points(number: int, alpha: float = 0.85) -> dict[str, Any]:
    return {**series(number), "linestyle": "none", "markeredgewidth": 0, "markersize": 4.2, "alpha": alpha}


def _panels(
    frame: pd.DataFrame, across: int, height: float, label: str, **share: Any
) -> Iterator[tuple[Axes, pd.DataFrame]]:
    """A panel for each condition, on one figure, with the rows that belong in it."""
    parts = list(frame.groupby("condition", sort=False))
    rows = math.ceil(len(parts) / across)
    columns = math.ceil(len(parts) / rows)
    width = PAGE if columns > across / 2 else COLUMN if columns == 1 else COLUMN_AND_A_HALF
    grid = new_figure(width, height * rows).subplots(rows, columns, squeeze=False, sharey=True, **share)
    for spare in grid.flat[len(parts) :]:
        spare.remove()
    for first in grid[:, 0]:
        first.set_ylabel(wrapped(label, 36))
    for axes, (condition, part) in zip(grid.flat, parts, strict=False):
        axes.set_title(wrapped(str(condition), int(13 * width / columns)), weight="bold", y=1.01)
        yield axes, part


def _whole(axes: Axes) -> Figure:
    assert isinstance(axes.figure, Figure)
    return axes.figure


@styled()
def networks_plot(means: pd.DataFrame, value: str) -> Figure:
    """Each network's mean probability or rank for each reading, joined by a line."""
    order = list(means["reading"].unique())
    most = means.groupby("condition")["reading"].nunique().max()
    for axes, part in _panels(means, 4 if most <= 3 else 2 if most <= 5 else 1, 2.3, f"Mean {value}"):
        names = list(part["reading"].unique())
        table = replications(part).pivot(index="network", columns="reading", values=value)[names]
        places = np.arange(len(names))
        xs = places + (np.linspace(-0.09, 0.09, len(table))[:, None] if len(table) > 1 else np.zeros((1, 1)))
        axes.add_collection(LineCollection(list(np.dstack([xs, table])), colors=FAINT, linewidths=0.5, zorder=1))
        for at, name in enumerate(names):
            axes.plot(xs[:, at], table[name], **_points(order.index(name)), clip_on=False)
        axes.hlines(table.mean(), places - 0.2, places + 0.2, color=INK, linewidth=1.3, zorder=3, clip_on=False)
        if 0 not in table.index:
            base = part[part["network"] == 0].set_index("reading")[value][names]
            axes.plot(places + 0.3, base, "D", color=INK, markerfacecolor="white", markeredgewidth=0.7, clip_on=False)
        axes.set_xticks(places, [wrapped(name, 12) for name in names], rotation=90 * (len(names) > 6))
        axes.set_xlim(-0.5, len(names) - 0.5)
        axes.set_ylim((-0.02, 1.02) if value == "probability" else (means[value].max() + 0.3, 0.7))
    return _whole(axes)


def effects_of(tests: pd.DataFrame) -> pd.DataFrame:
    """The intervals on the log scale: across networks (corrected), across items, and across both."""
    logs = tests[tests["log_odds"].notna()]
    keys = ["contrast", "condition"]
    networks = logs.drop_duplicates(keys).assign(series="networks (corrected)")
    networks = networks.assign(ci_low=networks["corrected_low"], ci_high=networks["corrected_high"])
    tested = logs[logs["p"].notna()]
    # The mixed model's row follows that of min F', which stands in where it was not fitted.
    both = tested[tested["method"].str.removeprefix(EQUIVALENCE).isin([MIN_F, MIXED])].drop_duplicates(
        keys, keep="last"
    )
    frame = pd.concat([networks, tested[tested["unit"] == "items"].assign(series="items"), both.assign(series="both")])
    frame = frame.assign(label=[titled(*names) for names in zip(frame["contrast"], frame["condition"], strict=True)])
    return frame.rename(columns={"ci_low": "low", "ci_high": "high"})[
        ["label", "series", "log_odds", "low", "high", "scale"]
    ]


@styled()
def intervals_plot(frame: pd.DataFrame, axis: str) -> Figure:
    """A row for each `label`, in which each `series` has its `log_odds` between `low` and `high`."""
    labels, kinds = list(frame["label"].unique()), list(frame["series"].unique())
    wide = max(map(len, labels)) > 16 or sum(map(len, kinds)) > 40
    ticks = [wrapped(label, 30) for label in labels]
    row = max(0.22 + 0.09 * len(kinds), *(0.22 + 0.12 * tick.count("\n") for tick in ticks))
    figure = new_figure(COLUMN_AND_A_HALF if wide else COLUMN, 0.85 + 0.06 * len(kinds) + row * len(labels))
    axes = figure.subplots()
    axes.axvline(0, color=GREY, linewidth=0.6, linestyle=(0, (3, 2)))
    for at, kind in enumerate(kinds):
        part, look = frame[frame["series"] == kind], _points(at, alpha=1)
        ys = part["label"].map(labels.index) + (at - (len(kinds) - 1) / 2) / (len(kinds) + 1.5)
        axes.hlines(ys, part["low"], part["high"], color=look["color"])
        axes.plot(part["log_odds"], ys, **look)
    axes.set_yticks(range(len(labels)), ticks)
    axes.set(ylim=(len(labels) - 0.5, -0.5), xlabel=axis)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    _legend(figure, axes.lines[1:], kinds)
    return figure


def _legend(figure: Figure, handles: Sequence[Any], names: Sequence[str]) -> None:
    across = max(1, int(17 * figure.get_figwidth() // (min(40, sum(map(len, names)) / len(names)) + 7)))
    texts = [wrapped(name, 40) for name in names]
    figure.legend(handles, texts, loc="outside upper right", ncols=across, handletextpad=0.3, columnspacing=1.2)


@styled()
def trees_plot(example: Example) -> Figure:
    """An item's readings side by side, on as many rows as the page's width demands."""
    drawings = [(wrapped(each.reading, 200), lay_out(each.tree, each.marks)) for each in example.attachments]
    drawings = [(name, each._replace(width=max(each.width, 0.7 * len(name)))) for name, each in drawings]
    size = min(TREE_SIZE, 72 * PAGE / max(each.width for _, each in drawings))
    placed: list[tuple[str, Drawing, float, float]] = []
    left = top = right = bottom = 0.0
    for name, drawing in drawings:
        if left and (left + drawing.width) * size > 72 * PAGE:
            left, top = 0.0, bottom + TREE_GAP / 2
        placed.append((name, drawing, left, top))
        right, bottom = max(right, left + drawing.width), max(bottom, top + TREE_TITLE + drawing.height)
        left += drawing.width + TREE_GAP
    width = next((each for each in WIDTHS if right * size <= 72 * each), PAGE)
    figure = Figure(figsize=(width, bottom * size / 72))
    spare = (72 * width / size - right) / 2
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-spare, right + spare), ylim=(bottom, 0))
    axes.set_axis_off()
    for name, drawing, left, top in placed:
        axes.text(left + 0.5, top + 1.2, name, size=size * 1.1, weight="bold")
        draw_tree(axes, drawing, left, top + TREE_TITLE, size)
    return figure


@styled()
def human_plot(human: HumanComparison) -> Figure:
    """People against the model, a point for each distinct input."""
    for axes, part in _panels(human.inputs, 4, 2.4, curly(f"People: {human.measure}"), sharex=True):
        axes.plot(part["model"], part["human"], **_points(0))
        axes.tick_params(labelbottom=True)
    _whole(axes).supxlabel(wrapped(curly(f"Model: {human.predictor}"), 50))
    return _whole(axes)


@styled()
def course_plot(readings: pd.DataFrame) -> Figure:
    """Each reading's probability from the critical word to the disambiguating one. Thin lines are items."""
    items = averages.mean_by(readings, ["condition", "item", "reading", "offset", "disambiguating"], ["probability"])
    order, handles = list(items["reading"].unique()), {}
    for axes, part in _panels(items, 3, 2.4, "Probability of the reading"):
        # Regions differ in length, so the disambiguating word gets a place of its own, after the longest.
        last = part.loc[~part["disambiguating"], "offset"].max() + 1 if not part["disambiguating"].all() else 0
        part = part.assign(place=part["offset"].mask(part["disambiguating"], last))
        for name, rows in part.groupby("reading", sort=False):
            look = series(order.index(name))
            lines = [each[["place", "probability"]].to_numpy() for _, each in rows.groupby("item", sort=False)]
            axes.add_collection(LineCollection(lines, colors=look["color"], linewidths=0.4, alpha=0.25))
            (handles[str(name)],) = axes.plot(rows.groupby("place")["probability"].mean(), **look, clip_on=False)
        ticks = ["critical", *(f"+{offset}" for offset in range(1, last))][:last]
        axes.set_xticks(range(last + 1), [*ticks, "disamb."])
        axes.set(xlim=(-0.3, last + 0.3), ylim=(-0.02, 1.02), xlabel="Word")
    _legend(_whole(axes), list(handles.values()), list(handles))
    return _whole(axes)
