"""The page that leads to several reports, and sets them side by side."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

import pandas as pd

from psyparse.experiments.comparison import compare
from psyparse.report import overview, plots
from psyparse.report.output import write_folder
from psyparse.report.pages import render
from psyparse.report.run_tables import OVER, intervals, table_of
from psyparse.report.style import figure_files
from psyparse.report.tables import Table, p_value, to_csv
from psyparse.stimuli.design import titled

if TYPE_CHECKING:
    from psyparse.experiments.run import RunResult


def write_index(runs: Sequence[tuple[RunResult, Path]], out: str | os.PathLike[str], *, png: bool = False) -> Path:
    """Write `out/index.html` for runs with their reports' folders, and return that page."""
    out = Path(out).expanduser()
    comparison = compare([result for result, _ in runs])
    frame = comparison.table
    frame = frame.assign(title=[titled(*names) for names in zip(frame["contrast"], frame["condition"], strict=True)])
    frame = frame.iloc[frame.groupby(["file", "title"], sort=False).ngroup().argsort(kind="stable")]
    table = _table(frame)
    files: dict[str, bytes | str] = {"comparison.csv": to_csv(comparison.table)}
    if len(frame):
        files["comparison.tex"] = table.latex()
    if len(effects := frame.dropna(subset="log_odds")):
        labels = (
            effects["title"]
            if frame["file"].nunique() == 1
            else effects["file"].map(lambda file: Path(file).stem) + ": " + effects["title"]
        )
        effects = effects.assign(label=labels, series=effects["model"] + " on " + effects["treebank"])
        figures = figure_files(plots.intervals_plot(effects, "Log-odds"), "comparison", png)
        files |= {Path(name).name: content for name, content in figures.items()}  # a report may be named `figures`
    by_file: dict[Path, list[tuple[RunResult, str, list[str]]]] = {}
    for result, folder in runs:
        by_file.setdefault(result.stimuli.path, []).append((result, _link(folder, out), overview.setting(result)))
    files["index.html"] = render(
        "index.html",
        title=runs[0][0].stimuli.title if len(by_file) == 1 else f"{len(by_file)} experiments",
        by_file=list(by_file.values()),
        sentences=comparison.sentences,
        table=table,
        files=files,
    )
    return write_folder(out, files) / "index.html"


def _link(folder: Path, out: Path) -> str:
    return quote(Path(os.path.relpath(Path(folder, "index.html"), out)).as_posix())


def _table(frame: pd.DataFrame) -> Table:
    return table_of(
        frame.assign(interval=intervals(frame), over=frame["unit"].map(OVER)),
        {"file": "File", "title": "Comparison", "model": "Model", "treebank": "Treebank", "outcome": "Verdict"}
        | {"over": "Random", "log_odds": "Log-odds", "interval": "95% CI", "p_holm": "p (Holm)"},
        ("file", "title"),
        caption="Each comparison in each run",
        note="The p is that of the test that gives the verdict, and Random says what that test generalises over. The"
        " interval is across networks, corrected for the overlap of their samples. A contrast of a single reading is"
        " in log probability.",
        formats={"p (Holm)": p_value},
    )
