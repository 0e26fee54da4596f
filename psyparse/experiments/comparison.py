"""One stimulus file under several models or treebanks: does the conclusion hold?"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from psyparse.experiments.run import RunResult

CONTRAST = ["file", "contrast", "condition"]
COLUMNS = [*CONTRAST, "model", "treebank", "outcome", "unit", "log_odds", "low", "high", "p_holm"]


@dataclass(frozen=True)
class Comparison:
    """A row for each verdict of each run, and a sentence for each contrast that was run more than one way."""

    table: pd.DataFrame
    sentences: list[str]


def compare(results: Sequence[RunResult]) -> Comparison:
    """Set runs side by side. `low` and `high` bound the corrected interval on the log-odds."""
    paths = {result.stimuli.path for result in results}
    alike = len({path.name for path in paths}) < len(paths)
    files = [str(each.stimuli.path) if alike else each.stimuli.path.name for each in results]
    rows = [[file, *row] for file, result in zip(files, results, strict=True) for row in _rows(result)]
    table = pd.DataFrame(rows, columns=COLUMNS)
    groups = [group for _, group in table.groupby(CONTRAST, sort=False) if len(group) > 1]
    return Comparison(table, list(map(_sentence, groups)))


def folder_names(results: Sequence[RunResult]) -> list[str]:
    """A folder for each run: its file's stem, then the model and the treebank if the file was run with several."""
    names: dict[str, str] = {}
    for result in results:
        kin = [each for each in results if each.stimuli.path == result.stimuli.path]
        parts = [result.spec.label] * (len({each.spec for each in kin}) > 1)
        parts += [result.treebank.name] * (len({each.treebank.digest for each in kin}) > 1)
        stem = "-".join([result.stimuli.path.stem, *(re.sub(r"[^\w-]+", "_", part) for part in parts)])
        numbered = (stem if number == 1 else f"{stem}-{number}" for number in range(1, len(results) + 1))
        # Laptops' file systems ignore case.
        name = next(each for each in numbered if each.casefold() not in names)
        names[name.casefold()] = name
    return list(names.values())


def _rows(result: RunResult) -> Iterator[list[object]]:
    for verdict in result.inference.verdicts:
        tests = result.tests[
            (result.tests["contrast"] == verdict.name) & (result.tests["condition"] == verdict.condition)
        ]
        deciding = tests[(tests["unit"] == verdict.unit) & (tests["method"] == verdict.method)]
        figures = deciding.reset_index().reindex([0])[["log_odds", "corrected_low", "corrected_high", "p_holm"]].iloc[0]
        names = verdict.name, verdict.condition, result.spec.label, result.treebank.name
        yield [*names, verdict.outcome, verdict.unit, *figures]


def _sentence(rows: pd.DataFrame) -> str:
    first = rows.iloc[0]
    name = f"{first['file']}, {first['contrast']}" + (f" in {first['condition']}" if first["condition"] else "")
    ways = (rows["model"] + " on " + rows["treebank"]).groupby(rows["outcome"], sort=False).agg(", ".join)
    tested = ways.drop("untestable", errors="ignore")
    if len(ways) == 1 and len(tested) == 1:
        agreement = "the conclusion holds" if first["outcome"] in ("supported", "equivalent") else "the runs agree"
        return f"{name}: {agreement}; it is {first['outcome']} in all {len(rows)} runs."
    verdict = "the conclusion does not hold throughout" if len(tested) > 1 else "not every run could be tested"
    return f"{name}: {verdict}; " + "; ".join(f"{outcome} with {runs}" for outcome, runs in ways.items()) + "."
