"""A run as a notebook shows it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from psyparse.report import overview
from psyparse.report.attachments import examples
from psyparse.report.pages import render
from psyparse.report.run_tables import frequencies, readings, tests, wilcoxon

if TYPE_CHECKING:
    from psyparse.experiments.run import RunResult


def notebook_html(result: RunResult) -> str:
    """The answer, the main tables and the readings' trees, as a fragment with no script."""
    tables = [each(result) for each in (readings, wilcoxon, tests, frequencies)]
    return render(
        "notebook.html",
        result=result,
        setting=overview.setting(result),
        cautions=list(overview.cautions(result)),
        tables=[table for table in tables if len(table.frame)],
        examples=examples(result),
    )
