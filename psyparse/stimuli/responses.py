"""People's responses to the items, from the stimulus file or from a sheet beside it."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from psyparse.errors import PsyparseError
from psyparse.stimuli.design import Human
from psyparse.stimuli.importing.sheets import (
    CONDITION,
    ITEM,
    WORKBOOKS,
    Sheet,
    folded,
    key,
    read_delimited,
    read_workbook,
)
from psyparse.stimuli.problems import MOST_SHOWN, Problem, StimulusError, choose_from
from psyparse.stimuli.trials import Stimuli, trial_name

Responses = dict[tuple[str, str], float]

_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "."}
_NUMBER = re.compile(r"([-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?) ?(%|ms)?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}(?!\d)")
_THOUSANDS = re.compile(r"[-+]?\d{1,3}(?:([., ])\d{3}(?:\1\d{3})*(?!\1)[.,]\d|( )\d{3}(?!\d))")  # beyond doubt


def responses(stimuli: Stimuli) -> Responses:
    """A number for each (item, condition) that has one."""
    human = stimuli.design.human
    if human is None:
        return {}
    if human.file is not None:
        return _from_file(stimuli, human, stimuli.path.parent / human.file)
    found: Responses = {}
    for item, values in (human.values or {}).items():
        cells = values if isinstance(values, dict) else {human.condition or stimuli.conditions[0]: values}
        found |= {(item, condition): value for condition, value in cells.items() if value is not None}
    return found


def _from_file(stimuli: Stimuli, human: Human, path: Path) -> Responses:
    sheet = _read(path, {key(name) for name in (human.column, *human.where, *stimuli.conditions) if name})
    item_column = _headed(sheet, ITEM, "item")
    if item_column is None:
        raise PsyparseError(f"{path} has no column of items.\nHead one item, and give it the ids in {stimuli.path}.")
    only = human.condition or (stimuli.conditions[0] if len(stimuli.conditions) == 1 else None)
    condition_column = None if human.condition or only == "" else _headed(sheet, CONDITION, "condition")
    if condition_column is not None or only is not None:
        columns = {only or "": sheet.column(human.column)}
    else:
        columns = {name: sheet.column(name) for name in stimuli.conditions if key(name) in sheet.keys}
        if not columns:
            raise PsyparseError(
                f"{path} names no condition.\n"
                "Add a column headed condition, or a column for each; or say under human which condition it is of."
            )
    rows = sheet.selected(sheet.rows, human.where.items())
    items, conditions = _spellings(trial.item for trial in stimuli.trials), _spellings(stimuli.conditions)
    width = max(at for at in range(sheet.width) if sheet.heading(at)) + 1
    cells = [_ungrouped(row.cell(at)) for row in rows for at in columns.values()]
    marks = {mark for text in cells for mark in ".," if mark in text and len(text) > 1 and not _GROUPED.match(text)}
    found: Responses = {}
    lines: dict[tuple[str, str], int] = {}
    problems = []
    for row in rows:
        try:
            if sheet.ragged and any(row.cells[width:]):
                raise PsyparseError("this row has more cells than the header.\nWrite decimals with a point: 0.5.")
            item = _one_of(row.cell(item_column), items, "item")
            for condition, at in columns.items():
                if condition_column is not None:
                    condition = _one_of(row.cell(condition_column), conditions, "condition")
                if (line := lines.setdefault((item, condition), row.number)) != row.number:
                    raise PsyparseError(
                        f"{trial_name(item, condition)} is on line {line} too.\n"
                        "Give one mean over participants, or choose rows under human, as in where: {region: 3}."
                    )
                if row.cell(at).casefold() not in _MISSING:
                    # A workbook's numbers are never grouped, and always have a point.
                    found[item, condition] = _number(row.cell(at), marks if sheet.ragged else {"."})
        except PsyparseError as error:
            problems.append(Problem(row.number, str(error)))
            if len(problems) > MOST_SHOWN:
                break
    if problems:
        raise StimulusError(path, problems)
    if not found:
        raise PsyparseError(f"{path} holds no responses.\nAdd a row for each item, or remove human from the stimuli.")
    return found


def _read(path: Path, named: set[str]) -> Sheet:
    if path.suffix.lower() not in WORKBOOKS:
        return read_delimited(path, named, remedy='Save it as "CSV UTF-8" or as .xlsx.')
    sheets = [sheet for sheet in read_workbook(path, named, None).values() if sheet.headed(ITEM)]
    if len(sheets) != 1:
        raise PsyparseError(
            f"{path} has {len(sheets)} sheets with a column of items.\nSave the responses on their own."
        )
    return sheets[0]


def _headed(sheet: Sheet, kind: re.Pattern[str], name: str) -> int | None:
    columns = sheet.headed(kind)
    return sheet.column(name) if len(columns) > 1 else next(iter(columns), None)


def _spellings(names: Iterable[str]) -> dict[str, str]:
    """Each name as it is, and folded where no other folds alike."""
    exact = {name: name for name in names}
    times = Counter(map(folded, exact))
    return {folded(name): name for name in exact if times[folded(name)] == 1} | exact


def _one_of(name: str, known: dict[str, str], kind: str) -> str:
    if found := known.get(name) or known.get(folded(name)):
        return found
    raise PsyparseError(f'the stimuli have no {kind} "{name}".\n{choose_from(name, dict.fromkeys(known.values()))}')


def _ungrouped(text: str) -> str:
    """1,234.5 and 1 234,5 without the sign between thousands."""
    match = _THOUSANDS.match(text := text.casefold().replace("−", "-"))
    return text.replace(match[1] or match[2], "") if match else text


def _number(text: str, marks: set[str]) -> float:
    """`marks` are those that the file elsewhere uses for decimals beyond doubt."""
    match = _NUMBER.fullmatch(_ungrouped(text))
    value = float(match[1].replace(",", ".")) if match else math.nan
    if match is None or not math.isfinite(value):
        raise PsyparseError(f'"{text}" is not a number.\nWrite it plainly, as 1234.5, or leave the cell empty.')
    if _GROUPED.match(match[1]) and (marks or {"."}) != set(match[1]) & {".", ","}:
        raise PsyparseError(f'"{text}" may be thousands or a decimal.\nWrite it plainly, as 1234.5.')
    return value / 100 if match[2] == "%" else value
