"""People's responses to the items, from the stimulus file or from a CSV file beside it."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from pathlib import Path

from psyparse.errors import PsyparseError
from psyparse.stimuli.importing.sheets import CONDITION, ITEM, Sheet, key, read_delimited
from psyparse.stimuli.problems import Problem, StimulusError, choose_from
from psyparse.stimuli.trials import Stimuli, trial_name

Responses = dict[tuple[str, str], float]

_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "."}
_NUMBER = re.compile(r"([-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?) ?(%|ms)?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}(?!\d)")


def responses(stimuli: Stimuli) -> Responses:
    """A number for each (item, condition) that has one."""
    human = stimuli.design.human
    if human is None:
        return {}
    if human.file is not None:
        return _from_file(stimuli, stimuli.path.parent / human.file, human.column)
    found: Responses = {}
    for item, values in (human.values or {}).items():
        cells = values if isinstance(values, dict) else {stimuli.conditions[0]: values}
        found |= {(item, condition): value for condition, value in cells.items() if value is not None}
    return found


def _from_file(stimuli: Stimuli, path: Path, column: str) -> Responses:
    sheet = read_delimited(path, None, {key(name) for name in (column, *stimuli.conditions) if name})
    item_column = _headed(sheet, ITEM, "item")
    if item_column is None:
        raise PsyparseError(f"{path} has no column of items.\nHead one item, and give it the ids in {stimuli.path}.")
    condition_column = _headed(sheet, CONDITION, "condition")
    if condition_column is not None or len(stimuli.conditions) == 1:
        columns = {stimuli.conditions[0]: sheet.column(column)}
    else:
        headings = {key(sheet.heading(at)) for at in range(sheet.width)}
        columns = {name: sheet.column(name) for name in stimuli.conditions if key(name) in headings}
        if not columns:
            raise PsyparseError(f"{path} names no condition.\nAdd a column headed condition, or one for each.")
    items = dict.fromkeys(trial.item for trial in stimuli.trials)
    width = max(at for at in range(sheet.width) if sheet.heading(at)) + 1
    cells = [row.cell(at) for row in sheet.rows for at in columns.values()]
    marks = {mark for text in cells for mark in ".," if mark in text and len(text) > 1 and not _GROUPED.match(text)}
    found: Responses = {}
    lines: dict[tuple[str, str], int] = {}
    problems = []
    for row in sheet.rows:
        try:
            if any(row.cells[width:]):
                raise PsyparseError("this row has more cells than the header.\nWrite decimals with a point: 0.5.")
            item = _one_of(row.cell(item_column), items, "item")
            for condition, at in columns.items():
                if condition_column is not None and condition:
                    condition = _one_of(row.cell(condition_column), stimuli.conditions, "condition")
                if (line := lines.setdefault((item, condition), row.number)) != row.number:
                    raise PsyparseError(
                        f"{trial_name(item, condition)} is on line {line} too.\nGive one mean over participants."
                    )
                if row.cell(at).casefold() not in _MISSING:
                    found[item, condition] = _number(row.cell(at), marks)
        except PsyparseError as error:
            problems.append(Problem(row.number, str(error)))
    if problems:
        raise StimulusError(path, problems)
    return found


def _headed(sheet: Sheet, kind: re.Pattern[str], name: str) -> int | None:
    columns = sheet.headed(kind)
    return sheet.column(name) if len(columns) > 1 else next(iter(columns), None)


def _one_of(name: str, known: Iterable[str], kind: str) -> str:
    alike = [name] if name in known else [other for other in known if other.casefold() == name.casefold()]
    if len(alike) != 1:
        raise PsyparseError(f'the stimuli have no {kind} "{name}".\n{choose_from(name, known)}')
    return alike[0]


def _number(text: str, marks: set[str]) -> float:
    """`marks` are those that the file elsewhere uses for decimals beyond doubt."""
    match = _NUMBER.fullmatch(text.casefold().replace("−", "-"))
    value = float(match[1].replace(",", ".")) if match else math.nan
    if match is None or not math.isfinite(value):
        raise PsyparseError(f'"{text}" is not a number.\nWrite it plainly, as 1234.5, or leave the cell empty.')
    if _GROUPED.match(match[1]) and (marks or {"."}) != set(match[1]) & {".", ","}:
        raise PsyparseError(f'"{text}" may be thousands or a decimal.\nWrite it plainly, as 1234.5.')
    return value / 100 if match[2] == "%" else value
