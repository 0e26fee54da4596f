"""A finished run as it lies in a report folder or a bundle: reading it, running it again, and comparing two."""

from __future__ import annotations

import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import BaseModel, ValidationError

from psyparse.errors import PsyparseError
from psyparse.experiments.compute import Compute
from psyparse.experiments.run import RUN_FORMAT, RunResult, conduct, prepare
from psyparse.models.catalog import ModelSpec, model_spec
from psyparse.stimuli import Stimuli, StimulusError
from psyparse.stimuli.loading import parse_stimuli
from psyparse.treebank import CORPORA, Treebank, load_treebank
from psyparse.treebank.bank import USER_SUPPLIED

TABLES = ("scores.csv", "tests.csv", "frequencies.csv", "words.csv", "garden_path.csv")
MAX_BYTES = 1_000_000_000  # of one file, unpacked
ROUNDING = 1e-9
_SOURCES = "Give a folder that `psyparse run` wrote, or an archive that `psyparse bundle` wrote."


class _Named(BaseModel):
    file: str


class _Corpus(BaseModel):
    name: str
    kind: str
    digest: str


class Settings(BaseModel):
    """What a rerun needs of run.json."""

    format: int
    stimuli: _Named
    treebank: _Corpus
    model: ModelSpec
    networks: int
    seed: int
    sentences_asked: int | None
    samples_digest: str
    responses: dict[str, dict[str, float]]
    versions: dict[str, str]


@dataclass(frozen=True)
class Record:
    """A run's settings, and its stimulus file and tables by name."""

    source: Path
    settings: Settings
    files: Mapping[str, bytes]

    def treebank(self) -> Treebank:
        """The treebank, if it is one that psyparse knows by name."""
        known = self.settings.treebank
        if known.kind == USER_SUPPLIED or known.name not in CORPORA:
            raise PsyparseError(
                f'{self.source} was made with the treebank "{known.name}", which it does not hold.\n'
                "Say where that is with --treebank, and give any --scheme and --encoding that it needs."
            )
        return load_treebank(known.name)

    def stimuli(self, treebank: Treebank) -> Stimuli:
        """The experiment, with people's responses as recorded in place of the file that they came from."""
        path = self.source / Path(self.settings.stimuli.file).name
        stimuli, problems = parse_stimuli(self.files["stimuli.yaml"].decode(errors="replace"), path, treebank.scheme)
        if problems or stimuli is None:
            raise StimulusError(self.source / "stimuli.yaml", problems)
        if (human := stimuli.design.human) is None or human.file is None:
            return stimuli
        human = human.model_copy(update={"file": None, "values": self.settings.responses})
        return replace(stimuli, design=stimuli.design.model_copy(update={"human": human}))

    def repeat(self, treebank: Treebank | None = None, compute: Compute | None = None) -> RunResult:
        """Run it again with the recorded settings."""
        settings, treebank = self.settings, treebank or self.treebank()
        current = model_spec(settings.model.name)
        spec = replace(settings.model, ranker=current.ranker, revision=current.revision, device=current.device)
        options: dict[str, Any] = {"networks": settings.networks, "seed": settings.seed, "compute": compute}
        stimuli = self.stimuli(treebank)
        study = prepare(stimuli, treebank=treebank, model=spec, sentences=settings.sentences_asked, **options)
        return conduct(study, compute)


def read_record(source: str | Path) -> Record:
    """Read a report folder or a bundle. Nothing is unpacked to disk."""
    source = Path(source)
    try:
        files = dict(_members(source, ("run.json", "stimuli.yaml", *TABLES)))
    except (OSError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise PsyparseError(f"Cannot read {source}: {getattr(error, 'strerror', error)}.\n{_SOURCES}") from error
    if lacking := [name for name in ("run.json", "stimuli.yaml", TABLES[0]) if name not in files]:
        raise PsyparseError(f"{source} has no {lacking[0]}.\n{_SOURCES}")
    try:
        values = json.loads(files["run.json"])
        if values["format"] > RUN_FORMAT:
            raise PsyparseError(f"{source} was written by a later psyparse.\nUpgrade psyparse to read it.")
        return Record(source, Settings.model_validate(values), files)
    except (ValidationError, ValueError, LookupError, TypeError, RecursionError) as error:
        raise PsyparseError(f"{source / 'run.json'} is damaged.\n{_SOURCES}") from error


def _members(source: Path, names: tuple[str, ...]) -> Iterator[tuple[str, bytes]]:
    if source.is_dir():
        yield from ((name, (source / name).read_bytes()) for name in names if (source / name).is_file())
        return
    with zipfile.ZipFile(source) as archive:
        # Unpacking and packing again often puts everything inside one folder.
        top = min((name for name in archive.namelist() if Path(name).name == "run.json"), key=len, default="")
        for member in archive.infolist():
            if (name := member.filename.removeprefix(top.removesuffix("run.json"))) in names:
                if member.file_size > MAX_BYTES:
                    raise PsyparseError(f"{source}: {name} is over {MAX_BYTES:,} bytes, the limit.\n{_SOURCES}")
                yield name, archive.read(member)


def changed_inputs(old: Record, new: Record) -> list[str]:
    """How the circumstances of two runs differ."""
    before, after = old.settings, new.settings
    found = []
    if before.treebank.digest != after.treebank.digest:
        found.append(f"The treebank is not the same as the recorded {before.treebank.name}, in trees or in scheme.")
    if before.samples_digest != after.samples_digest:
        found.append("The networks' samples hold other sentences.")
    if before.model.revision != after.model.revision:
        found.append(f"{before.model.name} is trained in another way in this version of psyparse.")
    if before.model.device != after.model.device:
        found.append(f"The networks were trained on {before.model.device}, and now on {after.model.device}.")
    versions = [(name, was, after.versions.get(name)) for name, was in before.versions.items()]
    return found + [f"{name} was {was}, and is now {now}." for name, was, now in versions if was != now]


def changed_numbers(old: Record, new: Record) -> list[str]:
    """How their tables differ, by more than rounding."""
    return [f"{name}: {each}." for name in TABLES if name in old.files for each in _differences(old, new, name)]


def _differences(old: Record, new: Record, name: str) -> Iterator[str]:
    try:
        before, after = (pd.read_csv(io.BytesIO(each.files[name]), low_memory=False) for each in (old, new))
    except (KeyError, ValueError):
        yield "it cannot be compared, being damaged or no longer written"
        return
    if len(before) != len(after):
        yield f"it had {len(before):,} rows, and now has {len(after):,}"
        return
    for column, was in before.items():
        now = after.get(column)
        if now is None:
            yield f"the column {column} is no longer written"
        elif was.dtype.kind in "if" and now.dtype.kind in "if":
            if (unlike := ~np.isclose(was, now, rtol=ROUNDING, atol=0, equal_nan=True)).any():
                gap = (was - now).abs().max()
                yield f"{column} differs in {unlike.sum():,} of {len(was):,} rows, by at most {gap:.2g}"
        elif (unlike := was.astype(object).fillna("") != now.astype(object).fillna("")).any():
            yield f"{column} differs in {unlike.sum():,} of {len(was):,} rows"
