"""Trains a network for each sample, or takes it from the cache, where each is stored as soon as it is finished."""

from __future__ import annotations

import shutil
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from psyparse.experiments.accuracy import held_out
from psyparse.experiments.compute import Compute
from psyparse.experiments.samples import Draw, Sample
from psyparse.files import cache_dir, write_atomically
from psyparse.grammar.attachments import Attachments
from psyparse.grammar.forests import Grammar
from psyparse.models.catalog import ModelSpec, model_spec
from psyparse.models.ranker import Ranker, Training, load_model, ranker_class
from psyparse.store import UnreadableError, key_of
from psyparse.treebank import Scheme

LARGE = 30_000  # words: from here a training set is worth checkpoints


@dataclass(frozen=True)
class Network:
    """A trained ranker and the sample behind it."""

    sample: Sample
    ranker: Ranker
    cached: bool  # it was not trained in this call

    @property
    def number(self) -> int:
        """0 for the base network."""
        return self.sample.number


@dataclass(frozen=True)
class Job:
    """One network to train, on some sentences of a table."""

    spec: ModelSpec
    table: Attachments
    sample: Sample
    scheme: Scheme

    @property
    def tag_classes(self) -> dict[str, str]:
        """Each tag's class, where the model uses classes."""
        if not self.spec.modular:
            return {}
        table = self.table.select(self.sample.train)
        return {tag: self.scheme.tag_class(tag) for tag in sorted(table.labels[foot] for foot in np.unique(table.foot))}

    @cached_property
    def file(self) -> Path:
        """Where the network is cached: a name for everything that it depends on."""
        settings = asdict(replace(self.spec, description=""))
        sample = self.sample
        parts = [self.table.digest(part) for part in (sample.pool, sample.train, sample.validation, sample.test)]
        return cache_dir() / "networks" / f"{key_of(settings, sample.seed, parts, self.tag_classes)}.safetensors"

    @property
    def large(self) -> bool:
        """Whether the training set is far above a replication network's."""
        return bool(np.diff(self.table.row_start)[list(self.sample.train)].sum() > LARGE)

    def packed(self, local: bool) -> _Parcel:
        """All that a worker needs; it need share no files with this process."""
        train, validation, test = (
            self.table.select(part) for part in (self.sample.train, self.sample.validation, self.sample.test)
        )
        grammar = Grammar.of(self.table.select(self.sample.pool))
        checkpoint = self.checkpoint if local and self.large else None
        training = Training(grammar, train, validation, self.sample.seed, self.tag_classes, checkpoint)
        return _Parcel(self.spec, training, test)

    @property
    def checkpoint(self) -> Path:
        """The folder of its finished epochs."""
        return cache_dir() / "checkpoints" / self.file.stem


@dataclass(frozen=True)
class _Parcel:
    spec: ModelSpec
    training: Training
    test: Attachments


@contextmanager
def _one_thread(parcel: _Parcel) -> Iterator[None]:
    """Sums depend on how they are split, and on a busy machine threads that wait for each other triple the time."""
    if not parcel.spec.epochs:  # a baseline need not import torch
        yield
        return
    import torch

    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def _train(parcel: _Parcel) -> Ranker:
    with _one_thread(parcel):
        ranker = ranker_class(parcel.spec).fit(parcel.spec, parcel.training)
        accuracy = held_out(ranker, parcel.test) if len(parcel.test) else []
    learned = sorted({*parcel.training.train.word_keys(), *parcel.training.validation.word_keys()})
    return replace(ranker, facts=ranker.facts | {"held_out": accuracy, "learned": learned})


def _with_epochs(parcel: _Parcel, show: Callable[[int, int], None]) -> _Parcel:
    return replace(parcel, training=replace(parcel.training, on_epoch=show))


def _prepare(jobs: Sequence[Job], compute: Compute) -> None:
    """Fail now if nothing could be stored, and do once what the jobs share."""
    probe = cache_dir() / "networks" / f".{uuid.uuid4().hex}.part"
    write_atomically(probe, b"")
    probe.unlink()
    shared: dict[tuple[ModelSpec, Attachments], set[int]] = {}
    for job in jobs:
        shared.setdefault((job.spec, job.table), set()).update(job.sample.train, job.sample.validation, job.sample.test)
    for (spec, table), sentences in shared.items():
        ranker_class(spec).prepare(spec, table.select(sorted(sentences)), compute.bar)


def train_jobs(jobs: Sequence[Job], compute: Compute | None = None) -> list[Network]:
    """The jobs' networks, in order. One that is missing from the cache, or damaged there, is trained."""
    compute = compute or Compute()
    files = [job.file for job in jobs]
    rankers: dict[Path, Ranker] = {}
    missing: dict[Path, Job] = {}
    for file, job in dict(zip(files, jobs, strict=True)).items():
        try:
            rankers[file] = load_model(file)
        except UnreadableError:
            missing[file] = job
    if missing:
        pending = list(missing.values())
        _prepare(pending, compute)
        alone = len(pending) == 1 and not compute.cluster
        with compute.bar(f"Training {pending[0].spec.name}, epochs" if alone else "Training networks") as show:
            parcels = (job.packed(local=not compute.cluster) for job in pending)
            if alone:
                parcels = (_with_epochs(parcel, show) for parcel in parcels)
            else:
                show(0, len(pending))
            with closing(compute.map(_train, parcels, len(pending))) as finished:
                for done, (at, ranker) in enumerate(finished, 1):
                    ranker.save(pending[at].file)
                    shutil.rmtree(pending[at].checkpoint, ignore_errors=True)
                    # Read back, so that a fresh network and a cached one are the same thing.
                    rankers[pending[at].file] = load_model(pending[at].file)
                    if not alone:
                        show(done, len(pending))
    return [Network(job.sample, rankers[file], file not in missing) for job, file in zip(jobs, files, strict=True)]


def jobs_for(draw: Draw, model: str | ModelSpec | None = None) -> list[Job]:
    """A job for each sample. Pass the jobs of several draws to one `train_jobs` to keep every core busy."""
    spec = model_spec(model)
    table = draw.table(spec.empties)
    return [Job(spec, table, sample, draw.treebank.scheme) for sample in draw.samples]


def train_networks(draw: Draw, model: str | ModelSpec | None = None, compute: Compute | None = None) -> list[Network]:
    """A network for each sample, the base first."""
    return train_jobs(jobs_for(draw, model), compute)


def accuracy_table(networks: Sequence[Network]) -> pd.DataFrame:
    """Each network's accuracy on its own test sentences, and that of the baselines over the same grammar."""
    return pd.DataFrame([{"network": each.number} | row for each in networks for row in each.ranker.facts["held_out"]])
