"""Each verdict beside its tests, and what they remark."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from psyparse.report.run_tables import short_name
from psyparse.stats.verdicts import Verdict

if TYPE_CHECKING:
    from psyparse.experiments.run import RunResult


class Outcome(NamedTuple):
    """A verdict, with its rows of tests.csv."""

    verdict: Verdict
    rows: list[dict[str, Any]]

    @property
    def notes(self) -> list[str]:
        """What the tests remark beyond the verdict, each sentence once, and with the tests that it is about."""
        about: dict[str, list[str]] = {}
        for row in self.rows:
            for each in re.split(r"(?<=\.) (?=[A-Z])", row["note"]):
                about.setdefault(each, []).append(short_name(row["method"]))
        return [
            note if len(names) == len(self.rows) else f"{note.removesuffix('.')} ({'; '.join(dict.fromkeys(names))})."
            for note, names in about.items()
            if note not in self.verdict.sentence and not note.startswith("From F1")  # that is arithmetic, not a remark
        ]


def outcomes_of(result: RunResult) -> Iterator[Outcome]:
    """One for each prediction and contrast."""
    records = result.tests.to_dict("records")
    for verdict in result.inference.verdicts:
        rows = [row for row in records if (row["contrast"], row["condition"]) == (verdict.name, verdict.condition)]
        yield Outcome(verdict, rows)
