"""The one report of `psyparse replicate`: every analysis's findings, with their figures and tables as files."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from psyparse.errors import PsyparseError
from psyparse.experiments import findings
from psyparse.experiments.analyses import Replication
from psyparse.report.finding_plots import draw_plot
from psyparse.report.output import write_folder
from psyparse.report.pages import render
from psyparse.report.style import figure_files
from psyparse.report.tables import Format, Table, p_value, to_csv
from psyparse.stats.wording import decimal

Files = dict[str, bytes | str]


def write_replication(replication: Replication, folder: str | os.PathLike[str], *, png: bool = False) -> Path:
    """Write `index.html`, `comparisons.csv`, `replication.json`, `figures/` and `tables/` into a folder."""
    summary, comparisons = replication.summary(), replication.comparisons
    files: Files = {
        "comparisons.csv": to_csv(comparisons),
        "replication.json": json.dumps(summary, indent=2, ensure_ascii=False),
    }
    sections = [section_of(name, each, files, png) for name, each in replication.findings.items()]
    files["index.html"] = render("findings.html", replication=replication, summary=summary, sections=sections)
    return write_folder(folder, files)


def section_of(name: str, found: findings.Findings, files: Files, png: bool) -> dict[str, Any]:
    """What the page shows of one analysis. Its files are added to `files`."""

    def add(new: Mapping[str, bytes | str]) -> None:
        if taken := files.keys() & new.keys():
            raise PsyparseError(f"{name}: two tables or plots would be written to {min(taken)}.\nRename one of them.")
        files.update(new)

    figures, tables = [], []
    for plot in found.plots:
        stem = f"{name}-{plot.name}"
        drawn = figure_files(draw_plot(plot), stem, png)
        add(drawn)
        add({f"figures/{stem}.csv": to_csv(plot.frame)})
        figures.append({"svg": drawn[f"figures/{stem}.svg"], "caption": plot.caption})
    for table in found.tables:
        tables.append(_shown(table))
        stem = f"tables/{name}-{table.name}"
        add({f"{stem}.csv": to_csv(table.frame), f"{stem}.tex": tables[-1].latex()})
    if found.comparisons:
        rows = [(each.result, each.published, each.ours, each.verdict) for each in found.comparisons]
        frame = pd.DataFrame(rows, columns=["result", "published", "ours", "replicates"])
        add({f"tables/{name}.tex": Table(frame, found.title).latex()})
    verdicts = [each.verdict for each in found.comparisons]
    return {"name": name, "findings": found, "figures": figures, "tables": tables, "verdicts": verdicts}


def _shown(table: findings.Table) -> Table:
    frame = table.frame.infer_objects()
    formats: dict[str, Format] = {
        str(name): p_value if name == "p" else partial(decimal, digits=table.decimals)
        for name, values in frame.items()
        if values.dtype.kind == "f"
    }
    first = frame.iloc[:, 0]
    return Table(frame, table.caption, formats=formats, grouped=int(first.dtype.kind == "O" and not first.is_unique))
