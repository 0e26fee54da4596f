"""SyntaxGym test suites."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from psyparse.errors import PsyparseError
from psyparse.stimuli.importing.records import ROLES, Choices, Found, Record, joined, with_mark
from psyparse.stimuli.importing.sheets import key, tidy
from psyparse.stimuli.loading import read_text
from psyparse.stimuli.problems import choose_from, listed


class _Region(BaseModel):
    region_number: int
    content: str | None


class _Condition(BaseModel):
    condition_name: str
    regions: list[_Region]


class _Item(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    item_number: str
    conditions: list[_Condition]


class _Suite(BaseModel):
    meta: dict[str, Any] = {}
    region_meta: dict[int, str] = {}
    predictions: list[Any] = []
    items: list[_Item]


def read_suite(path: Path, choices: Choices) -> Found:
    """A suite's sentences. Unless the user says otherwise, the region that its predictions measure disambiguates."""
    try:
        suite = _Suite.model_validate_json(read_text(path, choices.encoding))
    except ValidationError as error:
        fault = error.errors()[0]
        place = "".join(f"{part + 1 if isinstance(part, int) else part}: " for part in fault["loc"])
        raise PsyparseError(f"{path}: {place}{fault['msg']}.\nA JSON file must be a SyntaxGym suite.") from error
    formulas = [str(one.get("formula", one) if isinstance(one, dict) else one) for one in suite.predictions]
    found = Found(
        understood={"regions": listed((f"{number} {name}" for number, name in suite.region_meta.items()), 30)},
        comments=[f"{name}: {value}" for name, value in suite.meta.items() if value],
    )
    found.comments += [f"regions: {found.understood['regions']}", *(f"prediction: {one}" for one in formulas)]
    marks = {role: _region(suite, path, given[0]) for role in ROLES if (given := getattr(choices, role))}
    measured = {int(number) for formula in formulas for number in re.findall(r"\((\d{1,6});", formula)}
    if len(measured) == 1 and not measured & set(marks.values()):
        marks.setdefault("disambiguating", *measured)
    elif not marks:
        found.notes.append("The predictions single out no region. Name one with --critical or --disambiguating.")
    for role, number in marks.items():
        found.understood[f"{role} word"] = f"the first of region {number} {suite.region_meta.get(number, '')}".strip()
    seen = set()
    for item in suite.items:
        for condition in item.conditions:
            cell = tidy(item.item_number), tidy(condition.condition_name)
            regions = {one.region_number: tidy(one.content) for one in condition.regions}
            numbers = sorted(regions)
            try:
                if cell in seen or len(regions) < len(condition.regions):
                    raise PsyparseError("it, or one of its regions, is given twice.\nKeep one.")
                # The format has no markers, so these signs are text.
                sentence, starts = joined([re.sub(r"([*_])", r"\\\1", regions[number]) for number in numbers])
                if not sentence.text or not all(cell):
                    raise PsyparseError("it has no words, or no name.\nFill it in.")
                for role, number in marks.items():
                    sentence = with_mark(sentence, role, dict(zip(numbers, starts, strict=True)).get(number))
            except PsyparseError as error:
                raise PsyparseError(f"{path}: item {cell[0]}, {cell[1]}: {error}") from error
            seen.add(cell)
            found.records.append(Record(*cell, sentence, {"regions": " | ".join(map(regions.__getitem__, numbers))}))
    if not found.records:
        raise PsyparseError(f"{path} has no sentences.\nA suite needs items, each with conditions.")
    return found


def _region(suite: _Suite, path: Path, wanted: str) -> int:
    for number, name in suite.region_meta.items():
        if key(wanted) in (str(number), key(name)):
            return number
    raise PsyparseError(f'{path} has no region "{wanted}".\n{choose_from(wanted, suite.region_meta.values())}')
