"""One model on one split of a treebank, beside the baselines."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from psyparse.errors import PsyparseError
from psyparse.experiments.accuracy import held_out
from psyparse.experiments.compute import Compute
from psyparse.experiments.replication import Job, train_jobs
from psyparse.experiments.samples import Sample
from psyparse.grammar.attachments import attachments_of
from psyparse.models.catalog import ModelSpec, model_spec
from psyparse.models.ranker import Ranker, load_model
from psyparse.treebank import Treebank, load_treebank, standard_split

Source = str | Path | Treebank
TEST_SHARE, VALIDATION_SHARE, MAX_VALIDATION = 0.1, 0.05, 1000
MOST_SEEN = 0.05  # of a test part: different treebanks have some sentences in common, but not more


@dataclass(frozen=True)
class Split:
    """Sentences to train on, to stop on and to test on. The grammar never comes from the test part."""

    description: str
    train: Treebank
    validation: Treebank | None  # None: a seeded twentieth of `train` is set aside
    test: Treebank | None

    def job(self, spec: ModelSpec, seed: int = 0) -> Job:
        """The training of one model. Its `table` and `sample` give the training and validation sentences."""
        table, size = attachments_of(self.train, spec.empties), len(self.train)
        if self.validation is not None:
            table = table.plus(attachments_of(self.validation, spec.empties))
            train, validation = list(range(size)), list(range(size, table.sentences))[:MAX_VALIDATION]
        elif size < 2:
            raise PsyparseError(f"{self.train.name} has too few sentences to train on.\nGive at least two.")
        else:
            order = np.random.default_rng([seed, 1]).permutation(size).tolist()
            # The lexical models run all their epochs, so they need no sentences to stop on.
            held = 0 if spec.reads_words else min(max(round(size * VALIDATION_SHARE), 1), MAX_VALIDATION)
            train, validation = sorted(order[held:]), sorted(order[:held])
        sample = Sample(0, seed, tuple(range(size)), tuple(train), tuple(validation), ())
        return Job(spec, table, sample, self.train.scheme)

    def require_unseen(self, ranker: Ranker) -> None:
        """Refuse a model that was trained elsewhere, if it learned from the test part more than this split would."""
        assert self.test is not None
        empties, size = ranker.spec.empties, len(self.test)
        seen, own = _seen(ranker.facts.get("learned", ()), self.test, empties), self.job(ranker.spec).table
        if seen - _seen(own.word_keys(), self.test, empties) > MOST_SEEN * size:
            raise PsyparseError(
                f"The model learned from {seen:,} of the {size:,} test sentences of {self.test.name}.\n"
                "Test it on other sentences, or give `train` the same --treebank and --seed, to hold these out."
            )


def split_of(
    treebank: Source | None = None, *, train: Source | None = None, test: Source | None = None, seed: int = 0
) -> Split:
    """The parts that were given; else the treebank's standard split; else a seeded tenth of it to test on."""
    if train is not None:
        if treebank is not None:
            raise PsyparseError("Both --treebank and --train say what to train on.\nGive one of them.")
        training, testing = load_treebank(train), None if test is None else load_treebank(test)
        return Split(
            f"{training.name} to train" + (f", {testing.name} to test" if testing else ""), training, None, testing
        )
    whole = load_treebank(treebank or "starter")
    if test is not None:
        return split_of(train=whole, test=test)
    if parts := standard_split(whole):
        return Split(f"the standard split of {whole.name}", *parts)
    if len(whole) < 3:
        raise PsyparseError(f"{whole.name} has too few sentences to split.\nGive at least three.")
    order = np.random.default_rng([seed, 2]).permutation(len(whole)).tolist()
    held = max(round(len(whole) * TEST_SHARE), 1)
    description = f"a random tenth of {whole.name} to test (seed {seed}), the rest to train"
    return Split(description, whole.select(sorted(order[held:])), None, whole.select(sorted(order[:held])))


def train(
    treebank: Source | None = None,
    model: str | ModelSpec | None = None,
    *,
    train: Source | None = None,
    seed: int = 0,
    compute: Compute | None = None,
) -> Ranker:
    """A model of the training part of `treebank`, or of all of `train`. It is cached, and resumes if interrupted."""
    return train_jobs([split_of(treebank, train=train, seed=seed).job(model_spec(model), seed)], compute)[0].ranker


def is_model_file(model: object) -> bool:
    """Whether a `--model` names a stored model."""
    return isinstance(model, Path) or (isinstance(model, str) and model.endswith(".safetensors"))


@dataclass(frozen=True)
class Evaluation:
    """A model's first-pass accuracy. A word whose path the grammar lacks counts as wrong."""

    ranker: Ranker
    split: Split
    table: pd.DataFrame  # the model, then the baselines
    seen: int  # test sentences that are also among those that the model learned from

    def summary(self) -> dict[str, Any]:
        """The figures as JSON values."""
        own, *baselines = self.table.drop(columns="curve").to_dict("records")
        return own | {
            "train_forests_per_second": self.ranker.facts.get("train_forests_per_second"),
            "split": self.split.description,
            "test_sentences_seen_in_training": self.seen,
            "baselines": {row["model"]: {"top1": row["top1"], "top3": row["top3"]} for row in baselines},
        }


def evaluate(
    treebank: Source | None = None,
    model: str | Path | ModelSpec | Ranker | None = None,
    *,
    train: Source | None = None,
    test: Source | None = None,
    seed: int = 0,
    compute: Compute | None = None,
) -> Evaluation:
    """Train a model, or take one that is trained, and measure it on the test part."""
    if train is not None and (isinstance(model, Ranker) or is_model_file(model)):
        raise PsyparseError("--train would do nothing, since this model is already trained.\nLeave it out.")
    if train is not None and test is None:
        raise PsyparseError("--train needs --test.\nGive both, or give --treebank to have it split.")
    split = split_of(treebank, train=train, test=test, seed=seed)
    assert split.test is not None
    testing = split.test
    if isinstance(model, Ranker | Path) or is_model_file(model):
        ranker = model if isinstance(model, Ranker) else load_model(str(model))
        learned = ranker.facts.get("learned", ())
        if test is None:
            split.require_unseen(ranker)
        split = replace(split, description=f"{'the test part' if test is None else 'all'} of {testing.name} to test")
    else:
        job = split.job(model_spec(model), seed)
        ranker, learned = train_jobs([job], compute)[0].ranker, job.table.word_keys()
    table = pd.DataFrame(held_out(ranker, attachments_of(testing, ranker.spec.empties)))
    return Evaluation(ranker, split, table, _seen(learned, testing, ranker.spec.empties))


def _seen(learned: Iterable[str], test: Treebank, empties: bool) -> int:
    return sum(map(set(learned).__contains__, attachments_of(test, empties).word_keys()))
