"""Draws an analysis's `Plot`: lines, points or bars, in one panel or several."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from psyparse.experiments.findings import Plot
from psyparse.report.palette import FAINT, INK
from psyparse.report.style import COLUMN, COLUMN_AND_A_HALF, PAGE, new_figure, series, styled

MOST_ACROSS = 4  # panels
MOST_MARKED = 40  # points on a line
FITS_ACROSS = 44  # characters of category names under one column's width
HATCHES = ("", "////", "....", "xxxx", "\\\\\\\\", "++++")


@styled()
def draw_plot(plot: Plot) -> Figure:
    """The figure, one journal column wide where it fits in one."""
    panels, names = _groups(plot.frame, plot.panels), list(_groups(plot.frame, plot.series))
    categorical = plot.kind == "bars" or not pd.api.types.is_numeric_dtype(plot.frame[plot.x])
    down = math.ceil(len(panels) / MOST_ACROSS)
    across = math.ceil(len(panels) / down)
    crowded = categorical and plot.frame[plot.x].nunique() * len(names) > 16
    width = PAGE if across > 2 else COLUMN_AND_A_HALF if across == 2 or crowded else COLUMN
    figure = new_figure(width, 2.6 if down == 1 else 0.6 + 1.5 * down)
    grid = figure.subplots(down, across, sharex=not categorical, sharey=True, squeeze=False).ravel()
    for axes, (title, frame) in zip(grid, panels.items(), strict=False):
        categories = list(frame[plot.x].unique()) if categorical else []
        for name, part in _groups(frame, plot.series).items():
            x = part[plot.x].map(categories.index) if categorical else part[plot.x]
            _draw_series(axes, plot, part, x.to_numpy(float), names.index(name), len(names))
        if plot.reference is not None:
            axes.axhline(plot.reference, color=FAINT, linewidth=0.8, zorder=0)
        axes.set_title(title)
        axes.set(**{f"{name}scale": "log" for name in plot.log})
        if categorical:
            _name_categories(axes, list(map(str, categories)), FITS_ACROSS * width / COLUMN / across)
        else:
            _scale(axes.xaxis, plot.frame[plot.x], "x" in plot.log)
        _scale(axes.yaxis, plot.frame[plot.y], "y" in plot.log)
    for at in range(len(panels), len(grid)):
        grid[at].remove()
        grid[at - across].xaxis.set_tick_params(labelbottom=True)
    if len(panels) == 1:
        grid[0].set(xlabel=plot.x, ylabel=plot.y)
    else:
        figure.supxlabel(plot.x)
        figure.supylabel(plot.y)
    if plot.series and len(plot.frame):
        _legend(figure, names, width)
    return figure


def _groups(frame: pd.DataFrame, column: str | None) -> dict[str, pd.DataFrame]:
    if column is None or frame.empty:
        return {"": frame}
    return {str(name): part for name, part in frame.groupby(column, sort=False, observed=True)}


def _draw_series(axes: Axes, plot: Plot, part: pd.DataFrame, x: np.ndarray, number: int, count: int) -> None:
    style: dict[str, Any] = series(number) | {"label": str(number)}
    y, order, room = part[plot.y].to_numpy(float), np.argsort(x, kind="stable"), 0.8 / count
    dodge = (number - (count - 1) / 2) * room
    if plot.kind == "bars":
        x = x + dodge
        hatch = HATCHES[number % len(HATCHES)]
        axes.bar(x, y, room, color=style["color"], edgecolor="white", linewidth=0.4, hatch=hatch, label=str(number))
    else:
        if plot.kind == "points":
            x = x if pd.api.types.is_numeric_dtype(part[plot.x]) else x + dodge / 2
            style |= {"linestyle": "", "markersize": 1.8 if len(plot.frame) > 100 else 3.5}
        elif len(x) > MOST_MARKED:
            style["markevery"] = 0.1
        axes.plot(x[order], y[order], **style)
    if plot.interval:
        low, high = (part[name].to_numpy(float) for name in plot.interval)
        axes.vlines(x, low, high, color=INK if plot.kind == "bars" else style["color"], linewidth=0.8)
    if plot.fit:
        axes.plot(x[order], part[plot.fit].to_numpy(float)[order], color=INK, linewidth=0.6)


def _name_categories(axes: Axes, labels: list[str], room: float) -> None:
    slanted = len(labels) * max(map(len, labels), default=0) > room
    turn: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
    axes.set_xticks(range(len(labels)), labels, **turn)
    axes.set_xlim(-0.6, len(labels) - 0.4)


def _scale(axis: Axis, values: pd.Series, logarithmic: bool) -> None:
    if logarithmic:
        axis.set_minor_formatter(NullFormatter())
        if values.max() < 50 * values.min():
            axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    elif values.dtype.kind in "iu":
        axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    if logarithmic or values.dtype.kind in "iu":
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}".replace("-", "−")))


def _legend(figure: Figure, names: list[str], width: float) -> None:
    drawn = (zip(*axes.get_legend_handles_labels(), strict=True) for axes in figure.axes)
    handles = {label: handle for pairs in drawn for handle, label in pairs}
    columns = max(1, int(60 * width / COLUMN / (8 + max(map(len, names)))))
    place: dict[str, Any] = {"loc": "outside upper center", "ncols": columns}
    figure.legend([handles[str(number)] for number in range(len(names))], names, **place)
