"""A sheet's rows as sentences."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from psyparse.errors import PsyparseError
from psyparse.stimuli.importing.layout import Layout, Version, find_layout
from psyparse.stimuli.importing.records import (
    ROLES,
    Choices,
    Found,
    Record,
    joined,
    marked_sentence,
    position_in,
    usable,
    with_mark,
)
from psyparse.stimuli.importing.sheets import Row, Sheet, folded, key, plain
from psyparse.stimuli.problems import listed
from psyparse.stimuli.schema import MAX_SENTENCES
from psyparse.stimuli.sentences import Marked

MAX_KEPT = 100_000  # cells besides the sentences

_DIVIDER = re.compile(r" ?\| ?| ?/ |(?<= )/")
_SLASH = re.compile(" ?/ ?")
_STOP = re.compile(r"[.!?][\"'”’)*_]*$")


def read_rows(sheet: Sheet, choices: Choices) -> Found:
    """Every sentence of a sheet, or one error with each row that is in doubt."""
    _check_widths(sheet)
    layout = find_layout(sheet, choices)
    found = Found(notes=list(layout.notes), comments=[" ".join(filter(None, row.cells)) for row in sheet.title])
    rows = _selected(sheet, _with_sentences(sheet, layout, found), choices.where, found)
    if len(rows) * len(layout.versions) > MAX_SENTENCES:
        raise PsyparseError(f"{sheet.where} has more than {MAX_SENTENCES:,} sentences.\nTake some with --where.")
    wide = len(layout.versions) > 1
    # In a wide sheet a condition column that no longer varies says nothing more.
    varying = [at for at in layout.conditions if not wide or len({key(row.cell(at)) for row in rows}) > 1]
    used = layout.used - {*layout.conditions} | {*varying}
    kept = {at: sheet.name(at) for at in range(sheet.width) if at not in used}
    if sum(bool(row.cell(at)) for row in rows for at in kept) > MAX_KEPT:
        raise PsyparseError(f"{sheet.where} has more than {MAX_KEPT:,} other cells to keep.\nDelete some columns.")
    if layout.item is None and (varying or choices.in_order):
        raise PsyparseError(
            f"{sheet.where}:{rows[0].number}: no column says which rows are one item in different conditions.\n"
            "Name the column with --item, or add one headed item."
        )
    divider = _divider([row.cell(one.columns[0]) for row in rows for one in layout.versions])
    problems = list(_cut_short(sheet, rows, layout.versions[-1].columns[-1], kept))
    names = {at: _names(rows, at) for at in (layout.item, *varying) if at is not None}
    factors = [*map(sheet.name, varying), *["order"] * bool(choices.in_order), *["version"] * wide]
    seen: dict[tuple[str, str], Row] = {}
    rows_of: Counter[str] = Counter()
    item = ""

    for count, row in enumerate(rows, 1):
        try:
            own = str(count) if layout.item is None else names[layout.item][usable(row.cell(layout.item))]
            # An item's number is often written once, or in cells merged across its conditions.
            item = own or (item if varying or choices.in_order else "")
            levels = [names[at][usable(row.cell(at))] for at in varying]
            if not item or not all(levels):
                raise PsyparseError(f"the row has a sentence but no {'condition' if item else 'item'}.\nFill it in.")
            rows_of[item] += 1
            levels += choices.in_order[rows_of[item] - 1 : rows_of[item]]
            if (item, "_".join(levels)) in seen:
                raise _repeated(sheet, seen[item, "_".join(levels)], row, item, levels, kept)
            seen[item, "_".join(levels)] = row
            extra = {kept[column]: text for column, text in enumerate(row.cells) if text and column in kept}
            for version in layout.versions:
                if any(map(row.cell, version.columns)):
                    sentence, regions = _sentence(row, version, divider)
                    condition = "_".join(filter(None, (*levels, version.name)))
                    found.levels[condition] = dict(zip(factors, (*levels, version.name), strict=False))
                    tree = "" if layout.tree is None else row.cell(layout.tree)
                    found.records.append(Record(item, condition, sentence, extra | regions, tree))
        except PsyparseError as error:
            problems.append(f"{sheet.where}:{row.number}: {error}")
    problems += [
        f"{sheet.where}:{row.number}: item {name} has {rows_of[name]} rows, but --in-order names "
        f"{len(choices.in_order)}.\nAdd a column headed condition."
        for name, row in {name: row for (name, _), row in reversed(seen.items())}.items()
        if choices.in_order and rows_of[name] != len(choices.in_order)
    ]
    if problems:
        raise PsyparseError(_abridged(problems))
    found.understood = _understood(sheet, layout, varying, choices)
    if divider and len(layout.versions[0].columns) == 1:
        found.understood["sentences"] += ", in regions apart by / or |"
    if others := dict.fromkeys(name for record in found.records for name in record.extra):
        found.understood["also kept"] = listed(others, 30)
    return found


def _names(rows: Sequence[Row], column: int) -> dict[str, str]:
    """What each cell of a column names: spellings of one name stand for the commonest."""
    cells = [row.cell(column) for row in rows]
    usual = {folded(name): name for name, _ in reversed(Counter(map(plain, cells)).most_common())}
    return {cell: usual[folded(cell)] for cell in cells}


def _abridged(problems: list[str]) -> str:
    """A mistake about the layout repeats on every row: the first few show it."""
    causes: dict[str, list[str]] = {}
    for cause, _, remedy in (problem.rpartition("\n") for problem in problems):
        causes.setdefault(remedy, []).append(cause)
    return "\n".join(
        "\n".join([*alike[:10], *[f"... and {len(alike) - 10} more."] * (len(alike) > 10), remedy])
        for remedy, alike in causes.items()
    )


def _with_sentences(sheet: Sheet, layout: Layout, found: Found) -> list[Row]:
    columns = [column for version in layout.versions for column in version.columns]
    rows: list[Row] = []
    others: list[Row] = []
    for row in sheet.rows:
        if all(key(row.cell(at)) == key(sheet.heading(at)) for at in columns) and any(map(row.cell, columns)):
            continue  # the header again
        (rows if any(map(row.cell, columns)) else others).append(row)
    if not rows:
        raise PsyparseError(f"{sheet.top}: {sheet.name(columns[0])} holds no sentences.\nName another column.")
    if others:
        numbers = listed(row.number for row in others)
        found.notes.append(f"Rows with no sentence are not items, and are kept as comments: {numbers}.")
        found.comments += [f"Row {row.number}: {' | '.join(filter(None, row.cells))}" for row in others]
    return rows


def _selected(sheet: Sheet, rows: list[Row], tests: Sequence[str], found: Found) -> Sequence[Row]:
    for test in tests:
        if "=" not in test:
            raise PsyparseError(f'--where "{test}" has no value.\nWrite COLUMN=VALUE; * stands for any text.')
    chosen = sheet.selected(rows, (test.partition("=")[::2] for test in tests))
    if tests:
        found.notes.append(f"--where takes {len(chosen)} of the {len(rows)} rows with sentences.")
    return chosen


def _check_widths(sheet: Sheet) -> None:
    width = len((sheet.header or sheet.rows[0]).cells)
    fault = (
        "the row has more cells than the header, as if a sentence were cut at a comma.\n"
        "Put quotes around a cell that holds the separator, or give the last column a header."
    )
    if sheet.ragged and (long := [row for row in sheet.rows if any(row.cells[width:])]):
        raise PsyparseError(_abridged([f"{sheet.where}:{row.number}: {fault}" for row in long]))


def _cut_short(sheet: Sheet, rows: Sequence[Row], last: int, kept: dict[int, str]) -> Iterator[str]:
    """An unquoted comma can move a sentence's end into the next column without making the row too long."""
    if sheet.ragged and last + 1 in kept and any(_STOP.search(row.cell(last)) for row in rows):
        for row in rows:
            start, rest = row.cell(last), row.cell(last + 1)
            if start and not _STOP.search(start) and _STOP.search(rest) and not rest.endswith("?"):
                yield (
                    f'{sheet.where}:{row.number}: the sentence seems to go on in {kept[last + 1]}: "{rest[:60]}"\n'
                    "Put quotes around a sentence with a comma in it; if it is whole, end it with a full stop."
                )


def _divider(cells: list[str]) -> re.Pattern[str] | None:
    """What stands between regions within a cell. A single / with no space beside it, as in and/or, is text."""
    sentences = list(filter(None, cells))
    if all(map(_DIVIDER.search, sentences)):
        return _DIVIDER
    return _SLASH if all(text.count("/") > 1 for text in sentences) else None


def _repeated(sheet: Sheet, first: Row, row: Row, item: str, levels: list[str], kept: dict[int, str]) -> PsyparseError:
    differing = [name for at, name in kept.items() if first.cell(at) != row.cell(at) and " " not in row.cell(at)]
    cause = f"item {item}{''.join(f', {level}' for level in levels)} is also in row {first.number}"
    hint = f" (the rows differ in {listed(differing)})" if differing else ""
    return PsyparseError(
        f"{cause}{hint}.\nName each column that tells conditions apart with --condition COLUMN, "
        "or name an item's rows with --in-order A,B, or choose rows with --where COLUMN=VALUE."
    )


def _sentence(row: Row, version: Version, divider: re.Pattern[str] | None) -> tuple[Marked, dict[str, str]]:
    regions = [row.cell(column) for column in version.columns]
    if len(regions) == 1 and divider:
        regions = divider.split(regions[0])
    sentence, starts = joined(regions) if len(regions) > 1 else (marked_sentence(regions[0]), [0])
    for role, column in version.marks.items():
        if column in version.columns and len(version.columns) > 1:
            sentence = with_mark(sentence, role, starts[version.columns.index(column)])
        elif row.cell(column) and len(regions) > 1 and row.cell(column)[0].isdigit():
            raise PsyparseError(
                f"the {role} position {row.cell(column)} could count words or regions.\n"
                f"Put the word itself in that column, or use markers, or name a region's column with --{role}."
            )
        elif row.cell(column):
            sentence = with_mark(sentence, role, position_in(sentence.text, row.cell(column)))
    if not sentence.text:
        raise PsyparseError("the sentence has no words.\nFill it in, or delete the row.")
    return sentence, {"regions": " | ".join(regions)} if len(regions) > 1 else {}


def _understood(sheet: Sheet, layout: Layout, varying: list[int], choices: Choices) -> dict[str, str]:
    versions = layout.versions
    sources = [sheet.name(column) for column in varying]
    sources += ["the order of each item's rows"] * bool(choices.in_order) + ["the columns"] * (len(versions) > 1)
    columns = listed((sheet.name(column) for version in versions for column in version.columns), 30)
    understood = {
        "header": f"row {sheet.header.number}" if sheet.header else "none",
        "items": "numbered in order" if layout.item is None else sheet.name(layout.item),
        "conditions": " and ".join(sources) or "none",
        "sentences": f"regions {columns}" if len(versions[0].columns) > 1 else columns,
    }
    for role in ROLES:
        marks = [(sheet.name(one.marks[role]), one.name) for one in versions if role in one.marks]
        if marks:
            understood[f"{role} word"] = listed(f"{name} for {own}" if own else name for name, own in marks)
    if layout.tree is not None:
        understood["trees"] = sheet.name(layout.tree)
    return understood
