"""What an analysis script is given: the user's choices, and the steps that the scripts share."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from psyparse.experiments.compute import Compute
from psyparse.experiments.decisions import Decisions, decide
from psyparse.experiments.evaluation import Split, split_of
from psyparse.experiments.findings import NotApplicableError
from psyparse.experiments.replication import Job, train_jobs
from psyparse.experiments.run import RunResult, conduct, prepare
from psyparse.files import shipped
from psyparse.grammar.attachments import Attachments, attachments_of
from psyparse.models.catalog import ModelSpec, model_spec
from psyparse.models.ranker import Ranker
from psyparse.stimuli import StimulusError, load_stimuli
from psyparse.treebank import Treebank, load_scheme


@dataclass(frozen=True)
class Settings:
    """What `psyparse replicate` was asked for."""

    treebank: Treebank
    model: str | ModelSpec | None = None  # None: each analysis takes its paper's model
    networks: int = 20
    seed: int = 0
    compute: Compute = field(default_factory=Compute)
    data: Path | None = None  # a folder of human data, for the analyses that need some

    def spec(self, papers: str) -> ModelSpec:
        """The model that was asked for, or else the paper's."""
        return model_spec(self.model or papers)

    @cached_property
    def split(self) -> Split:
        """The treebank's standard split, or else a seeded one."""
        return split_of(self.treebank, seed=self.seed)

    def test(self, spec: ModelSpec) -> Attachments:
        """The split's test part, as this model reads it."""
        assert self.split.test is not None
        return attachments_of(self.split.test, spec.empties)

    def job(self, spec: ModelSpec, sentences: int | None = None) -> Job:
        """Training on the split, or on so many of its sentences. The grammar and the validation set stay the same."""
        job = self.split.job(spec, self.seed)
        order = np.random.default_rng([self.seed, 4]).permutation(job.sample.train)
        return replace(job, sample=replace(job.sample, train=tuple(sorted(order[:sentences].tolist()))))

    def trained(self, spec: ModelSpec) -> Ranker:
        """The model trained on the whole of the split's training part."""
        return train_jobs([self.job(spec)], self.compute)[0].ranker

    def data_file(self, name: str, source: str) -> Path:
        """The file of this name anywhere under the data folder. `source` says where to get it."""
        found = sorted(self.data.rglob(name)) if self.data else []
        if len(found) != 1:
            cause = f"{self.data} holds {len(found)} files named {name}" if self.data else f"It needs {name}"
            raise NotApplicableError(f"{cause}. Give --data a folder with one, from {source}.")
        return found[0]

    def decisions(self, *jobs: Job) -> list[Decisions]:
        """Train these jobs, or take them from the cache, and rank the split's test part with each."""
        return [decide(each.ranker, self.test(each.ranker.spec)) for each in train_jobs(jobs, self.compute)]

    def run(self, name: str, spec: ModelSpec, item: str | None = None) -> RunResult:
        """Run a shipped stimulus file, or one of its items, on the replication networks."""
        stimuli, treebank = load_stimuli(shipped("stimuli") / f"{name}.yaml"), self.treebank
        stimuli = stimuli.with_trials(trial for trial in stimuli.trials if item in (None, trial.item))
        unfit = f"The trees of {stimuli.path.name} do not fit {treebank.name}"
        try:
            study = prepare(stimuli, treebank=treebank, model=spec, networks=self.networks, seed=self.seed)
        except StimulusError as error:
            scheme = load_scheme(stimuli.scheme or "penn").name
            schemes = f"they are in the {scheme} scheme, and it is in the {treebank.scheme.name} scheme."
            raise NotApplicableError(f"{unfit}: {error if scheme == treebank.scheme.name else schemes}") from error
        used = {node.label for each in study.ambiguities for node in each.context.nodes()}
        used |= {each.foot for each in study.ambiguities}
        if lacking := used - set(study.draw.table(spec.empties).labels):
            raise NotApplicableError(f"{unfit}, which never uses {', '.join(sorted(lacking))}.")
        return conduct(study, self.compute)
