"""From a spreadsheet or a SyntaxGym suite to a stimulus file."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from psyparse.errors import PsyparseError
from psyparse.files import write_atomically
from psyparse.stimuli.document import read_document
from psyparse.stimuli.importing.controls import evident_controls, named_controls
from psyparse.stimuli.importing.layout import sentence_columns
from psyparse.stimuli.importing.records import ROLES, Choices, Found
from psyparse.stimuli.importing.rows import read_rows
from psyparse.stimuli.importing.sheets import REGION, WORKBOOKS, key, read_delimited, read_workbook
from psyparse.stimuli.importing.syntaxgym import read_suite
from psyparse.stimuli.importing.writing import stimulus_text
from psyparse.stimuli.loading import load_stimuli
from psyparse.stimuli.problems import choose_from, listed
from psyparse.stimuli.schema import MAX_CONDITIONS, StimulusFile
from psyparse.stimuli.sentences import mark
from psyparse.stimuli.study import shipped_stimuli


@dataclass(frozen=True)
class Imported:
    """A stimulus file's text, and how its source was read."""

    text: str = field(repr=False)
    items: int
    sentences: int
    conditions: tuple[str, ...]
    understood: Mapping[str, str] = field(hash=False)  # a role -> where it was found
    first_item: Mapping[str, str] = field(hash=False)  # a condition -> its marked sentence
    notes: tuple[str, ...]

    def write(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Save the file. Another one of that name, which may hold corrected trees, is replaced only by `force`."""
        path = Path(path)
        if path.suffix.lower() not in (".yaml", ".yml"):
            raise PsyparseError(f"{path} is not the name of a stimulus file.\nEnd it with .yaml.")
        if not force and path.is_file() and path.read_bytes() != self.text.encode():
            raise PsyparseError(f"{path} exists already.\nChoose another name with --out, or replace it with --force.")
        write_atomically(path, self.text)


def import_stimuli(path: str | os.PathLike[str], *, like: str | None = None, **options: Any) -> Imported:
    """Read a CSV, TSV, XLSX or SyntaxGym file. The options are those of `psyparse import`; several values are a list.

    `like` names a shipped construction, or a stimulus file, whose readings and predictions to borrow.
    """
    path = Path(path)
    single = ("sheet", "encoding", "item")
    options |= {name: [value] for name, value in options.items() if isinstance(value, str) and name not in single}
    choices = Choices(**options)
    model = _like(like) if like else None
    found = _read(path, choices)
    records = found.records
    conditions = tuple(dict.fromkeys(record.condition for record in records))
    if len(conditions) > MAX_CONDITIONS:
        raise PsyparseError(f"{path} has more than {MAX_CONDITIONS} conditions.\nName the column with --condition.")
    controls = named_controls(choices.control, conditions)
    if not controls and (model is None or model.control_readings):
        controls = evident_controls(records, conditions, one_construction=model is not None)
    if controls:
        found.understood["controls"] = listed(f"{control} for {name}" for name, control in controls.items())
    elif model and model.control_readings and len(conditions) > 1:
        found.notes.append("No condition is taken for an unambiguous control. If one is, name it with --control.")
    for role in ROLES:
        count = sum(getattr(record.sentence, role) is not None for record in records)
        source = found.understood.pop(f"{role} word", "markers")
        found.understood[f"{role} word"] = f"{source} ({count} of {len(records)} sentences)" if count else "not marked"
    bare = [one for one in records if one.sentence.critical is None and one.sentence.disambiguating is None]
    if 0 < len(bare) < len(records):
        names = listed((f"{one.item} {one.condition}".strip() for one in bare), 6)
        found.notes.append(f"No word is marked in: {names}. If they are fillers, leave them out with --where.")
    items = dict.fromkeys(record.item for record in records)
    if missing := len(items) * len(conditions) - len(records):
        found.notes.append(f"{missing} of {len(items) * len(conditions)} cells have no sentence; `check` lists them.")
    if model is None:
        found.notes.append(f"There are no readings yet. Add them, or give --like one of: {listed(shipped_stimuli())}.")
    else:
        found.understood["readings"] = f"{listed(model.readings or ())}, like {like}"
    first = {
        record.condition: mark(record.sentence.text, *map(record.token, ROLES))
        for record in records
        if record.item == records[0].item
    }
    text = stimulus_text(found, path.stem, f"Imported from {path.name}", model, controls)
    return Imported(text, len(items), len(records), conditions, found.understood, first, tuple(found.notes))


def _read(path: Path, choices: Choices) -> Found:
    suffix = path.suffix.lower()
    if not path.is_file():
        raise PsyparseError(f"There is no file {path}.\nCheck the path.")
    if suffix in (".xls", ".ods", ".numbers", ".docx", ".doc", ".pdf", ".yaml", ".yml"):
        raise PsyparseError(f"psyparse does not import {suffix} files.\nSave the items as .xlsx or as CSV UTF-8.")
    if choices.sheet and suffix not in WORKBOOKS:
        raise PsyparseError(f"{path} is not a workbook, so it has no sheets.\nLeave --sheet out.")
    if suffix == ".json":
        if any((choices.where, choices.item, choices.condition, choices.sentence, choices.regions, choices.in_order)):
            raise PsyparseError(f"{path} has no columns.\nUse only --like, --critical, --disambiguating and --control.")
        return read_suite(path, choices)
    mentioned = [choices.item or "", *choices.condition, *choices.critical, *choices.disambiguating]
    mentioned += [one.rpartition("=")[2] for one in choices.sentence]
    mentioned += [end for span in choices.regions for end in span.split(":")]
    named = {key(name) for name in mentioned if len(name) > 1}  # a single letter is more likely a column's
    if suffix not in WORKBOOKS:
        return read_rows(read_delimited(path, named, choices.encoding), choices)
    sheets = read_workbook(path, named, choices.sheet)
    likely = [title for title, one in sheets.items() if one.header and (sentence_columns(one) or one.headed(REGION))]
    titles = likely or list(sheets)
    if not titles:
        raise PsyparseError(f"{path} is empty.\nIt needs a header, and a row for each item or sentence.")
    if len(titles) > 1:
        names = listed((f'"{title}"' for title in titles), 30)
        raise PsyparseError(f"{path} has {len(titles)} sheets that may hold items: {names}.\nChoose with --sheet.")
    found = read_rows(sheets[titles[0]], choices)
    found.understood = {"sheet": titles[0]} | found.understood
    if others := [title for title in sheets if title != titles[0]]:
        found.notes.append(f"Not read, as they seem to hold no items (--sheet chooses): {listed(others)}.")
    return found


def _like(name: str) -> StimulusFile:
    """The file to borrow from, with its first condition's readings and predictions as its own."""
    ready = shipped_stimuli()
    path = Path(name) if Path(name).is_file() else {key(stem): file for stem, file in ready.items()}.get(key(name))
    if path is None:
        raise PsyparseError(f'--like: "{name}" is neither a construction nor a file.\n{choose_from(name, ready)}')
    stimuli = load_stimuli(path)
    document, _ = read_document(stimuli.text)
    file = StimulusFile.model_validate(document and document.value)
    conditions = file.conditions or {}
    name = next((name for name in stimuli.conditions if name not in stimuli.controls.values()), "")
    own, control = conditions.get(name), conditions.get(stimuli.controls.get(name, ""))
    borrowed = {
        "readings": (own and own.readings) or file.readings or file.items[0].readings,
        "control_readings": (control and control.readings) or file.control_readings,
        "predict": [str(one) for one in stimuli.predictions if one.condition == name],
        # A path would mean something else beside the new file.
        "treebank": file.treebank if file.treebank == stimuli.treebank else None,
        "scheme": file.scheme if file.scheme == stimuli.scheme else None,
    }
    return file.model_copy(update=borrowed)
