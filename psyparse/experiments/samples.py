"""The random samples of a treebank that replication networks learn from."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import astuple, dataclass

import numpy as np
import pandas as pd

from psyparse.errors import PsyparseError
from psyparse.grammar.attachments import Attachments, attachments_of
from psyparse.treebank import Treebank

PARTS = ("pool", "train", "validation", "test")
MAX_NETWORKS = 10_000
MIN_SENTENCES = 22  # enough for the usual proportions to leave two sentences to stop on


@dataclass(frozen=True)
class Sizes:
    """Sentences in each part of a sample. The grammar comes from the pool, which holds the other three."""

    pool: int = 2000
    train: int = 500
    validation: int = 100
    test: int = 500

    @classmethod
    def fitting(cls, available: int, train: int | None = None) -> Sizes:
        """The papers' sizes, or with `train` sentences to train on. A small treebank keeps their proportions."""
        usual = cls()
        needed = sum(astuple(usual)[1:])
        if available < MIN_SENTENCES:
            raise PsyparseError(
                f"The treebank has {available} sentences to sample; networks need at least {MIN_SENTENCES}, and do best"
                f" from {usual.pool:,}.\nGive a larger treebank."
            )
        share = min(1, available / needed)
        default, validation, test = (int(size * share) for size in astuple(usual)[1:])
        train = default if train is None else train
        if not 0 < train <= available - validation - test:
            raise PsyparseError(
                f"Cannot train on {train:,} sentences: the treebank has {available:,}, and {validation + test} are held"
                f" out.\nAsk for 1 to {available - validation - test:,}."
            )
        return cls(min(available, max(usual.pool, train + validation + test)), train, validation, test)


@dataclass(frozen=True)
class Sample:
    """One network's sentences, by index, and the seed of its weights. Network 0 is the base."""

    number: int
    seed: int
    pool: tuple[int, ...]
    train: tuple[int, ...]
    validation: tuple[int, ...]
    test: tuple[int, ...]


@dataclass(frozen=True)
class Draw:
    """Samples of a treebank. Indices past the treebank's end name sentences of `added`: trees that were altered."""

    treebank: Treebank
    samples: tuple[Sample, ...]
    added: Treebank | None = None
    notes: tuple[str, ...] = ()  # what a report should say about these samples
    excluded: tuple[int, ...] = ()  # sentences that were set aside, and that no sample may hold

    def table(self, empties: bool) -> Attachments:
        """The table that the samples' indices refer to."""
        table = attachments_of(self.treebank, empties)
        return table if self.added is None else table.plus(Attachments.of(self.added.normalised(empties)))

    def listing(self) -> pd.DataFrame:
        """A row for each sentence of each sample's parts. Sentences count from 1; an altered one has no file."""
        parts = [(each.number, part, getattr(each, part)) for each in self.samples for part in PARTS]
        index = np.concatenate([np.array(sentences, int) for *_, sentences in parts])
        places = pd.DataFrame({"file": self.treebank.files, "line": pd.array(self.treebank.lines, "Int64")})
        keys = pd.DataFrame(parts, columns=["network", "part", "sentences"])
        keys = keys.loc[keys.index.repeat(keys.pop("sentences").map(len))].reset_index(drop=True)
        return keys.assign(sentence=index + 1).join(places.reindex(index).reset_index(drop=True))


def draw_samples(
    treebank: Treebank, networks: int = 20, seed: int = 0, *, train: int | None = None, exclude: Iterable[int] = ()
) -> Draw:
    """A base sample and `networks` more, none holding an excluded sentence. Each depends on its own number alone."""
    if not 0 <= networks <= MAX_NETWORKS or seed < 0:
        raise PsyparseError(
            f"Cannot draw {networks} networks with seed {seed}.\nAsk for 0 to {MAX_NETWORKS:,}, with a seed from 0."
        )
    excluded = tuple(sorted(set(map(int, exclude))))
    available = np.setdiff1d(np.arange(len(treebank)), excluded)
    sizes = Sizes.fitting(len(available), train)
    samples = []
    for number in range(networks + 1):
        random = np.random.default_rng([seed, number])
        weights_seed = int(random.integers(2**31))
        pool = tuple(random.permutation(available)[: sizes.pool].tolist())
        # The held-out parts come first, so that they stay the same when only the training size changes.
        held_out = sizes.test + sizes.validation
        parts = pool[held_out : held_out + sizes.train], pool[sizes.test : held_out], pool[: sizes.test]
        samples.append(Sample(number, weights_seed, pool, *parts))
    notes = []
    if train is None and sizes != Sizes():
        notes.append(
            f"The treebank has only {len(available):,} sentences to sample, so every network's grammar comes from all"
            f" of them, and each trains on {sizes.train} (the papers: a pool of 2,000, and 500 to train on)."
        )
    return Draw(treebank, tuple(samples), notes=tuple(notes), excluded=excluded)
