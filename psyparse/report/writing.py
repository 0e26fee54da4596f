"""A run's folder: the page, the data, the figures, and the pieces of a manuscript."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd
from matplotlib.figure import Figure

from psyparse.errors import PsyparseError
from psyparse.experiments.manipulations import TrainingSets
from psyparse.report import manuscript, overview, plots
from psyparse.report.attachments import Example, examples, stepper_data
from psyparse.report.outcomes import outcomes_of
from psyparse.report.output import write_folder
from psyparse.report.pages import render
from psyparse.report.rscript import r_script
from psyparse.report.run_tables import tables_of
from psyparse.report.style import figure_files
from psyparse.report.tables import to_csv

if TYPE_CHECKING:
    from psyparse.experiments.run import RunResult


def write_report(
    result: RunResult,
    out: str | os.PathLike[str] = "reports",
    *,
    png: bool = False,
    treebank_text: bool = True,
    name: str | None = None,
) -> Path:
    """Write a run's report to `out/<name>`, by default the stimulus file's stem, and return that folder.

    With `treebank_text=False` no sentence of the treebank is in it, so that it can be shared.
    """
    name = name or result.stimuli.path.stem
    if Path(name).anchor or ".." in Path(name).parts or not Path(name).parts:
        raise PsyparseError(f'A report cannot be named "{name}", which is no folder inside {out}.\nGive another name.')
    shown, tables, findings = examples(result), tables_of(result), list(outcomes_of(result))
    sections = manuscript.sections(result, findings)
    files: dict[str, bytes | str] = {
        f"{stem}.csv": to_csv(frame) for stem, frame in _data(result) if frame.columns.size
    }
    files["run.json"] = json.dumps(result.provenance(), indent=2, ensure_ascii=False) + "\n"
    files["stimuli.yaml"] = result.stimuli.text
    files["analysis.R"] = r_script(result.stimuli, result.inference)
    for stem, figure in _figures(result, shown):
        files |= figure_files(figure, stem, png)
    files |= {f"figures/trees-{at}.tex": manuscript.forests(example) for at, example in enumerate(shown, 1)}
    files |= {f"tables/{stem}.tex": table.latex() for stem, table in tables.items() if stem != "configurations"}
    files["manuscript.txt"] = manuscript.plain(result.stimuli.title, sections)
    files["manuscript.tex"] = manuscript.typeset(result.stimuli.title, sections, list(files))
    files["index.html"] = render(
        "report.html",
        title=result.stimuli.title,
        result=result,
        setting=overview.setting(result),
        cautions=list(overview.cautions(result)),
        whose=overview.whose(result),
        findings=findings,
        examples=shown,
        tables=tables,
        files=files,
        steps=stepper_data(result),
        quotations=list(result.counts.examples.itertuples()) if treebank_text else [],
        sections=sections,
        provenance=result.provenance(),
    )
    return write_folder(Path(out).expanduser() / name, files)


def _data(result: RunResult) -> Iterator[tuple[str, pd.DataFrame]]:
    yield "scores", result.scores
    yield "means", result.inference.means
    yield "tests", result.tests
    yield "words", result.words
    yield "frequencies", result.frequencies
    yield "configurations", result.counts.configurations
    yield "accuracy", result.accuracy.drop(columns="curve", errors="ignore")
    if isinstance(result.draw, TrainingSets):
        yield "experience", result.draw.counts
    if result.human:
        yield "human", result.human.items
        yield "correlations", result.human.correlations
    if result.garden_path and len(result.garden_path.readings):
        yield "readings_by_word", result.garden_path.readings
    if result.garden_path and len(result.garden_path.effects):
        yield "garden_path", result.garden_path.effects


def _figures(result: RunResult, shown: Sequence[Example]) -> Iterator[tuple[str, Figure]]:
    yield (
        "networks",
        plots.networks_plot(result.inference.means, "probability" if result.spec.probabilities else "rank"),
    )
    if len(effects := plots.effects_of(result.tests)):
        scales = " or ".join(sorted(set(effects["scale"]) - {"probability"}, reverse=True)) or "log-odds"
        yield "effects", plots.intervals_plot(effects, scales.capitalize())
    for at, example in enumerate(shown, 1):
        yield f"trees-{at}", plots.trees_plot(example)
    if result.human and len(result.human.inputs):
        yield "human", plots.human_plot(result.human)
    if result.garden_path and len(result.garden_path.readings):
        yield "garden_path", plots.course_plot(result.garden_path.readings)
