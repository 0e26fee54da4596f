"""The one style of every figure, and its files.

::

    @styled()
    def curve(xs, ys):
        figure = new_figure(COLUMN, 2.4)
        figure.subplots().plot(xs, ys, **series(0))
        return figure

    files = figure_files(curve(xs, ys), "curve")
"""

from __future__ import annotations

import functools
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from psyparse.report.fonts import font_families
from psyparse.report.palette import COLOURS, DASHES, INK, MARKERS

COLUMN, COLUMN_AND_A_HALF, PAGE = (millimetres / 25.4 for millimetres in (85, 130, 174))

# Without dates, the same figure gives the same bytes.
_METADATA: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}


@functools.cache
def _settings() -> dict[str, Any]:
    return {
        "font.family": font_families(),
        "font.size": 8,
        "text.parse_math": False,
        "pdf.fonttype": 42,
        "svg.fonttype": "path",
        "svg.hashsalt": "psyparse",
        "savefig.dpi": 600,
        "axes.prop_cycle": cycler(color=COLOURS),
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlelocation": "left",
        "axes.titlesize": 8,
        "figure.labelsize": 8,
        "legend.frameon": False,
        "lines.linewidth": 1.1,
        "lines.markersize": 3.5,
        **dict.fromkeys(("axes.linewidth", "xtick.major.width", "ytick.major.width"), 0.6),
        **dict.fromkeys(("xtick.labelsize", "ytick.labelsize", "legend.fontsize"), 7),
        **dict.fromkeys(("text.color", "axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color"), INK),
    }


@contextmanager
def styled() -> Iterator[None]:
    """Draw in psyparse's style, whatever the user's own settings. Also a decorator.

    Text is never read as mathematics, so a logarithmic axis needs a plain formatter such as `"{x:g}"`.
    """
    with matplotlib.style.context(["default", _settings()]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # it is drawn as a box, for all to see
        yield


def new_figure(width: float = COLUMN, height: float = 2.4) -> Figure:
    """An empty figure, in inches, that makes room for its labels."""
    return Figure(figsize=(width, height), layout="constrained")


def series(number: int) -> dict[str, Any]:
    """The colour, marker and dashes of a plot's nth line."""
    choices = {"color": COLOURS, "marker": MARKERS, "linestyle": DASHES}
    return {key: values[number % len(values)] for key, values in choices.items()}


@styled()
def figure_bytes(figure: Figure, kind: str) -> bytes:
    """The figure as "svg", "pdf" or "png"."""
    buffer = io.BytesIO()
    figure.savefig(buffer, format=kind, metadata=_METADATA[kind])
    figure.set_layout_engine(None)  # laid out once, alike in every format
    return buffer.getvalue()


def figure_files(figure: Figure, name: str, png: bool = False) -> dict[str, bytes]:
    """`figures/<name>.svg` and `.pdf`, and on request `.png`."""
    return {f"figures/{name}.{kind}": figure_bytes(figure, kind) for kind in _METADATA if png or kind != "png"}
