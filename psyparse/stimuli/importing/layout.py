"""Which columns of a sheet hold what."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from psyparse.errors import PsyparseError
from psyparse.stimuli.importing.records import ROLES, Choices
from psyparse.stimuli.importing.sheets import (
    CONDITION,
    ITEM,
    REGION,
    SENTENCE,
    TREE,
    Sheet,
    is_marked,
    is_sentence,
    key,
    letter,
)
from psyparse.stimuli.problems import listed

_POSITION = r"(word|position|pos|index|idx|number|num|no|region)*"
_ROLE_HEADERS = {
    "critical": re.compile(rf"(.*?)(?:critical|crit|onset){_POSITION}(?P<rest>.*)"),
    "disambiguating": re.compile(rf"(.*?)disamb(?:ig(?:uat(?:ing|ion|or))?)?{_POSITION}(?P<rest>.*)"),
}
_VAGUE_POSITION = re.compile(r".*(position|pos|index|targetword)")
_NOT_STIMULI = re.compile(r".*(question|answer|option|comment|note|context|probe|translation|gloss).*")


@dataclass(frozen=True)
class Version:
    """One sentence in each row: the only one of a long sheet, or one condition's in a wide sheet."""

    name: str
    columns: tuple[int, ...]  # one, or one for each region
    marks: dict[str, int]  # role -> a column of positions, or one of the regions


@dataclass(frozen=True)
class Layout:
    """The columns with a role. All others are kept as they are."""

    item: int | None
    conditions: tuple[int, ...]
    versions: tuple[Version, ...]
    tree: int | None
    notes: tuple[str, ...]

    @property
    def used(self) -> set[int | None]:
        """The columns that become keys of their own."""
        shown = [column for version in self.versions for column in (*version.columns, *version.marks.values())]
        return {self.item, self.tree, *self.conditions, *shown}


def find_layout(sheet: Sheet, choices: Choices) -> Layout:
    """Work the layout out from headers and contents, as far as the user has not given it."""
    if not sheet.rows:
        raise PsyparseError(f"{sheet.where} has a header but no sentences.\nAdd a row for each item or sentence.")
    item = sheet.column(choices.item) if choices.item else _only(sheet, _item_columns(sheet), "--item")
    conditions = [sheet.column(name) for name in choices.condition]
    if not conditions and not choices.in_order:
        only = _only(sheet, sheet.headed(CONDITION), "--condition (once for each column that counts)")
        conditions = [] if only is None else [only]
    sentences = _sentences(sheet, choices, {item, *conditions})
    taken = {item, *conditions, *(column for columns in sentences.values() for column in columns)}
    marks: dict[str, dict[str, int]] = {name: {} for name in sentences}
    for role in ROLES:
        for name, column in _marks(sheet, role, getattr(choices, role), sentences, choices, taken).items():
            marks[name][role] = column
    versions = tuple(Version(name, columns, marks[name]) for name, columns in sentences.items())
    tree = _only(sheet, sheet.headed(TREE), "a header of another name") if len(versions) == 1 else None
    return Layout(item, tuple(conditions), versions, tree, tuple(_doubts(sheet, choices, versions, taken)))


def _doubts(sheet: Sheet, choices: Choices, versions: tuple[Version, ...], taken: set[int | None]) -> Iterator[str]:
    """Columns that the user may have meant otherwise."""
    roles = {role for version in versions for role in version.marks}
    for column in () if roles else sheet.headed(_VAGUE_POSITION):
        if column not in taken:
            name = sheet.name(column)
            yield (
                f'"{name}" is kept, but marks no word: it could be the onset of the ambiguity or its end. '
                f'Say which with --critical "{name}" or --disambiguating "{name}".'
            )
    if roles == {"critical"} and not choices.critical:
        name = next(sheet.name(version.marks["critical"]) for version in versions if version.marks)
        if "onset" not in key(name):
            yield (
                f'"{name}" is taken for the word where the ambiguity begins. '
                f'If it is the word that resolves it, give --disambiguating "{name}".'
            )
    for column in () if choices.sentence or choices.regions else _candidates(sheet):
        if column not in taken and _mostly(sheet, column, is_sentence):
            yield (
                f'"{sheet.name(column)}" holds sentences too, and is only kept. '
                "If it is a condition, give --sentence CONDITION=COLUMN for each condition."
            )
    for column in sheet.headed(TREE) if len(versions) > 1 else ():
        yield f'"{sheet.name(column)}" is only kept: trees are read from a sheet with a row for each sentence.'


def _candidates(sheet: Sheet) -> list[int]:
    return sorted(set(range(sheet.width)).difference(sheet.headed(_NOT_STIMULI)))


def sentence_columns(sheet: Sheet) -> list[int]:
    """The columns that hold stimuli, to judge by their headers and their cells."""
    candidates = _candidates(sheet)
    marked = [column for column in candidates if _mostly(sheet, column, _is_marked_sentence)]
    named = [column for column in sheet.headed(SENTENCE) if _mostly(sheet, column, lambda text: " " in text)]
    if named and set(marked) <= set(named):
        return named
    if whole := [column for column in candidates if _mostly(sheet, column, is_sentence)]:
        return sorted({*whole, *marked})
    # Without full stops, a long cell may be only the first region of a sentence that goes on in lower case.
    if any(
        _mostly(sheet, column, lambda text: " " in text and text.lstrip("*_")[:1].islower()) for column in candidates
    ):
        return []
    return [column for column in candidates if _mostly(sheet, column, lambda text: text.count(" ") >= 3)]


def _is_marked_sentence(text: str) -> bool:
    return " " in text and is_marked(text)


def _mostly(sheet: Sheet, column: int, test: Callable[[str], bool]) -> bool:
    cells = [row.cell(column) for row in sheet.rows[:500] if row.cell(column)]
    return 2 * sum(map(test, cells)) > len(cells)


def _item_columns(sheet: Sheet) -> list[int]:
    found = [column for column in sheet.headed(ITEM) if not _mostly(sheet, column, is_sentence)]
    return [column for column in found if key(sheet.heading(column)).startswith("item")] or found


def _only(sheet: Sheet, columns: list[int], option: str) -> int | None:
    if len(columns) > 1:
        names = listed(f"{letter(column)} ({sheet.heading(column)})" for column in columns)
        raise PsyparseError(f"{sheet.top}: columns {names} seem to hold the same thing.\nChoose with {option}.")
    return columns[0] if columns else None


def _sentences(sheet: Sheet, choices: Choices, taken: set[int | None]) -> dict[str, tuple[int, ...]]:
    if choices.regions and choices.sentence:
        raise PsyparseError("--sentence and --regions both say where the sentences are.\nGive one of them.")
    if choices.regions:
        spans = [[sheet.column(end) for end in span.split(":", 1)] for span in choices.regions]
        if any(span[0] > span[-1] for span in spans):
            raise PsyparseError("A range of --regions runs backwards.\nWrite FIRST:LAST.")
        return {"": tuple(column for span in spans for column in range(span[0], span[-1] + 1))}
    if choices.sentence:
        pairs = [(name, sheet.column(column)) for name, _, column in (one.rpartition("=") for one in choices.sentence)]
        return {name or (sheet.name(column) if len(pairs) > 1 else ""): (column,) for name, column in pairs}
    regions = sheet.headed(REGION)
    if len(regions) > 1 and not sheet.headed(SENTENCE):
        between = [column for column in range(regions[0], regions[-1]) if column not in {*regions, *taken}]
        numbers = [int(re.findall(r"\d{1,6}", sheet.heading(column))[0]) for column in regions]
        if len(set(numbers)) == len(numbers) and not any(
            _ROLE_HEADERS[role].match(key(sheet.heading(column))) for role in ROLES for column in between
        ):
            return {"": tuple(column for _, column in sorted(zip(numbers, regions, strict=True)))}
    columns = [column for column in sentence_columns(sheet) if column not in taken]
    if not columns or (len(regions) > 1 and not sheet.headed(SENTENCE)):
        raise PsyparseError(
            f"{sheet.top}: no column clearly holds whole sentences; "
            f"the columns are {listed(map(sheet.name, range(sheet.width)), 20)}.\n"
            "Name it with --sentence COLUMN, or name the regions with --regions FIRST:LAST."
        )
    _only(sheet, [column for column in sheet.headed(SENTENCE) if column in columns], "--sentence CONDITION=LETTER")
    return {sheet.name(column) if len(columns) > 1 else "": (column,) for column in columns}


def _marks(
    sheet: Sheet,
    role: str,
    given: list[str],
    sentences: dict[str, tuple[int, ...]],
    choices: Choices,
    taken: set[int | None],
) -> dict[str, int]:
    """The column that marks this role's word, for each version that has one."""
    if given:
        columns = [sheet.column(name) for name in given]
        if len(columns) in (1, len(sentences)):
            return dict(zip(sentences, columns * len(sentences), strict=False))
    else:
        other = {sheet.column(name) for each in ROLES for name in getattr(choices, each)}
        regions = {column for columns in sentences.values() if len(columns) > 1 for column in columns}
        columns = [
            column
            for column in sheet.headed(_ROLE_HEADERS[role])
            if column not in other
            and (column in regions or (column not in taken and _marks_words(sheet, column, sentences)))
        ]
        numbers = [column for column in columns if _mostly(sheet, column, lambda text: text[0].isdigit())]
        columns = numbers if len(numbers) == len(sentences) else columns
        if not columns:
            return {}
        if len(columns) == len(sentences) == 1:
            return dict(zip(sentences, columns, strict=True))
        if paired := _paired(sheet, role, columns, sentences):
            return paired
        # One column of words serves every condition; one column of numbers may be counted in any of them.
        if len(columns) == 1 and not numbers:
            return dict.fromkeys(sentences, columns[0])
    raise PsyparseError(
        f"{sheet.top}: it is not clear which sentence the {role} word in {listed(map(sheet.name, columns))} is of.\n"
        f"Give --{role} COLUMN once"
        + (f" for all, or once for each of: {listed(sentences)}." if any(sentences) else ".")
    )


def _marks_words(sheet: Sheet, column: int, sentences: dict[str, tuple[int, ...]]) -> bool:
    """Whether a column holds numbers or words of the sentences, and not a factor such as "disambiguation: early"."""
    rows = [row for row in sheet.rows[:500] if row.cell(column)]
    texts = [" ".join(row.cell(at) for columns in sentences.values() for at in columns).casefold() for row in rows]
    cells = [row.cell(column).casefold() for row in rows]
    if set(cells) == {"0", "1"}:
        return False
    return 2 * sum(cell[0].isdigit() or cell in text for cell, text in zip(cells, texts, strict=True)) > len(rows)


def _paired(sheet: Sheet, role: str, columns: list[int], sentences: dict[str, tuple[int, ...]]) -> dict[str, int]:
    """Pair position columns with sentence columns by name ("disambPositionAmb", "ambiguous"), or as neighbours."""
    paired = {}
    for column in columns:
        match = _ROLE_HEADERS[role].fullmatch(key(sheet.heading(column)))
        hint = match[1] + match["rest"] if match else ""
        names = [name for name in sentences if hint == key(name)]
        names = names or [name for name in sentences if hint and key(name).startswith(hint)]
        if len(names) == 1:
            paired[names[0]] = column
    if len(paired) == len(columns):
        return paired
    for side in (-1, 1):
        beside = {name: own[0] + side for name, own in sentences.items()}
        if sorted(beside.values()) == columns and paired.items() <= beside.items():
            return beside
    return {}
