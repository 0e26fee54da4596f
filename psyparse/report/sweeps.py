"""The report of a sweep."""

from __future__ import annotations

import json
import os
from pathlib import Path

from psyparse.experiments.sweeps import Sweep
from psyparse.report.findings import Files, section_of
from psyparse.report.output import write_folder
from psyparse.report.pages import render
from psyparse.report.tables import to_csv


def write_sweep(sweep: Sweep, folder: str | os.PathLike[str], *, png: bool = False) -> Path:
    """Write `index.html`, `sweep.json`, the scores, preferences and counts as CSV, `figures/` and `tables/`."""
    summary = sweep.summary()
    files: Files = {f"{name}.csv": to_csv(getattr(sweep, name)) for name in ("scores", "preferences", "counts")}
    files["sweep.json"] = json.dumps(summary, indent=2, ensure_ascii=False)
    section = section_of("sweep", sweep.findings(), files, png)
    files["index.html"] = render("sweep.html", section=section, summary=summary)
    return write_folder(folder, files)
