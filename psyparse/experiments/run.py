"""The main job: from a stimulus file to scores, tests and counts."""

from __future__ import annotations

import hashlib
import os
import platform
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from psyparse import __version__
from psyparse.experiments import training_sets
from psyparse.experiments.annotate import propose
from psyparse.experiments.compute import Compute
from psyparse.experiments.frequencies import Frequencies, count_frequencies
from psyparse.experiments.garden_path import GardenPath, follow
from psyparse.experiments.human import HumanComparison, compare
from psyparse.experiments.inference import Inference, infer
from psyparse.experiments.inputs import about, opened
from psyparse.experiments.replication import accuracy_table, train_networks
from psyparse.experiments.samples import PARTS, Draw, draw_samples
from psyparse.experiments.scoring import Scorer
from psyparse.grammar.forests import Grammar
from psyparse.models.catalog import ModelSpec, model_spec
from psyparse.stimuli import Ambiguity, Stimuli, notes, resolve
from psyparse.stimuli.responses import responses
from psyparse.store import key_of
from psyparse.treebank import Treebank

RUN_FORMAT = 1
LIBRARIES = ("numpy", "numba", "torch", "scipy", "pandas")


@dataclass(frozen=True)
class Study:
    """A stimulus file with its settings, checked and ready to train for."""

    stimuli: Stimuli
    spec: ModelSpec
    seed: int
    sentences: int | None
    draw: Draw
    ambiguities: tuple[Ambiguity, ...]
    scorer: Scorer
    notes: tuple[str, ...]


@dataclass(frozen=True, repr=False)
class RunResult:
    """Everything that a report shows."""

    stimuli: Stimuli  # with any proposed trees filled in
    spec: ModelSpec
    seed: int
    sentences: int | None  # to train each network on, if that was asked for
    draw: Draw  # the treebank, and each network's sentences
    ambiguities: tuple[Ambiguity, ...]
    notes: tuple[str, ...]  # what a reader of the numbers should know
    scores: pd.DataFrame
    words: pd.DataFrame
    candidates: pd.DataFrame
    inference: Inference
    counts: Frequencies
    accuracy: pd.DataFrame
    human: HumanComparison | None
    garden_path: GardenPath | None
    trained: int  # networks that were not in the cache

    @property
    def treebank(self) -> Treebank:
        """What the networks sampled."""
        return self.draw.treebank

    @property
    def tests(self) -> pd.DataFrame:
        """A row for each test."""
        return self.inference.tests

    @property
    def frequencies(self) -> pd.DataFrame:
        """A row for each reading, grain and scope."""
        return self.counts.counts

    def __repr__(self) -> str:
        return f"<RunResult {self.stimuli.title}: {self.inference.headline}>"

    def _repr_html_(self) -> str:
        import psyparse  # a notebook asks the result to draw itself; the drawing stays in `report`

        return psyparse.notebook_html(self)

    def summary(self) -> dict[str, Any]:
        """The conclusions, with the settings behind them, as JSON values."""
        verdicts = pd.DataFrame(map(asdict, self.inference.verdicts)).astype(object)
        return {
            "title": self.stimuli.title,
            "headline": self.inference.headline,
            "verdicts": verdicts.where(verdicts.notna(), None).to_dict("records"),
            "notes": list(self.notes),
            "trained": self.trained,
        } | self.provenance()

    def provenance(self) -> dict[str, Any]:
        """The settings, seeds and versions behind the numbers, as JSON values."""
        treebank, base = self.treebank, self.draw.samples[0]
        people: dict[str, dict[str, float]] = {}
        for row in self.human.items.itertuples() if self.human else ():
            people.setdefault(row.item, {})[row.condition] = row.human
        return {
            "format": RUN_FORMAT,
            "stimuli": {
                "file": self.stimuli.path.name,
                "sha256": hashlib.sha256(self.stimuli.text.encode()).hexdigest(),
            },
            "treebank": about(treebank) | {"set_aside": len(treebank.set_aside)},
            "model": asdict(self.spec),
            "networks": len(self.draw.samples) - 1,
            "seed": self.seed,
            "network_seeds": [sample.seed for sample in self.draw.samples],
            "sentences": {part: len(getattr(base, part)) for part in PARTS},
            "sentences_asked": self.sentences,
            "samples_digest": key_of([[getattr(each, part) for part in PARTS] for each in self.draw.samples]),
            "experience": self.stimuli.experience and self.stimuli.experience.as_written(),
            "responses": people,
            "versions": {"psyparse": __version__, "python": platform.python_version(), "processor": _processor()}
            | {name: version(name) for name in LIBRARIES},
        }


def _processor() -> str:
    """Kinds of processor round differently, and training magnifies that."""
    from llvmlite.binding import get_host_cpu_name

    return f"{platform.machine()} {os.environ.get('NUMBA_CPU_NAME') or get_host_cpu_name()}"


def prepare(
    stimuli: str | Path | Stimuli,
    *,
    treebank: str | Path | Treebank | None = None,
    model: str | ModelSpec | None = None,
    networks: int | None = None,
    seed: int | None = None,
    sentences: int | None = None,
    compute: Compute | None = None,
) -> Study:
    """Settle a run's settings and find every problem with it. Arguments win over the file's own keys."""
    stimuli, corpus = opened(stimuli, treebank)
    spec = model_spec(model or stimuli.model)
    seed = next(each for each in (seed, stimuli.seed, 0) if each is not None)
    networks = next(each for each in (networks, stimuli.networks, 20) if each is not None)
    draw = draw_samples(corpus, networks, seed, train=sentences)
    responses(stimuli)
    if not all(trial.ready for trial in stimuli.trials):  # proposing may train a parser
        resolve(stimuli, corpus.scheme, spec, unready=True)
    stimuli = propose(stimuli, corpus, compute)
    ambiguities = tuple(resolve(stimuli, corpus.scheme, spec))
    remarks = [each.text for each in notes(stimuli, ambiguities, corpus, spec)]
    draw = training_sets.apply(stimuli.experience, stimuli, draw, empties=spec.empties)
    scorer = Scorer(stimuli, ambiguities, Grammar.of(draw.table(spec.empties)))
    return Study(stimuli, spec, seed, sentences, draw, ambiguities, scorer, (*draw.notes, *remarks))


def conduct(study: Study, compute: Compute | None = None) -> RunResult:
    """Train or reuse the networks, then score, test and count."""
    stimuli, spec, draw = study.stimuli, study.spec, study.draw
    networks = train_networks(draw, spec, compute)
    scores = study.scorer.score([each.ranker for each in networks])
    garden_path = follow(stimuli, study.scorer, [each.ranker for each in networks])
    overlap = len(draw.samples[0].train) / len(draw.treebank)
    return RunResult(
        *(stimuli, spec, study.seed, study.sentences, draw, study.ambiguities, study.notes),
        *(scores.readings, scores.words, scores.candidates),
        inference=infer(stimuli, scores.readings, overlap=overlap, probabilities=spec.probabilities),
        counts=count_frequencies(study.ambiguities, study.scorer.matches, draw, draw.table(spec.empties), spec.empties),
        accuracy=accuracy_table(networks),
        human=compare(stimuli, scores.readings, garden_path and garden_path.effects),
        garden_path=garden_path,
        trained=sum(not each.cached for each in networks),
    )


def run(
    stimuli: str | Path | Stimuli,
    *,
    treebank: str | Path | Treebank | None = None,
    model: str | ModelSpec | None = None,
    networks: int | None = None,
    seed: int | None = None,
    sentences: int | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: bool = False,
) -> RunResult:
    """Ask a base network and `networks` more, each trained on `sentences` sentences, about a stimulus file."""
    compute = Compute(jobs, cluster, progress)
    study = prepare(
        stimuli, treebank=treebank, model=model, networks=networks, seed=seed, sentences=sentences, compute=compute
    )
    return conduct(study, compute)
