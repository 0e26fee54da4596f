"""A table's sentences in the lexical network's numbers, a few at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from psyparse.grammar.attachments import Attachments, runs, starts
from psyparse.models.catalog import ModelSpec
from psyparse.models.language_model import stored_states
from psyparse.models.lexical_sites import Chains, Contexts
from psyparse.models.lexicon import Lexicon


def padded(values: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Rows for the words of sentences of these sizes, by sentence and word."""
    result = np.zeros((len(sizes), sizes.max(), values.shape[1]), values.dtype)
    result[np.arange(sizes.max()) < sizes[:, None]] = values
    return result


def states_of(spec: ModelSpec, sentences: Sequence[Sequence[str]]) -> np.ndarray | None:
    """The states of the model's language model, if it has one, padded."""
    if not spec.language_model:
        return None
    states = [stored_states(spec.language_model, spec.device, words) for words in sentences]
    return padded(np.concatenate(states), np.array(list(map(len, states))))


class Batch(NamedTuple):
    """Some sentences. Each has a context before each of its words, and one after the last."""

    parts: np.ndarray  # by sentence and word, padded
    states: np.ndarray | None  # likewise
    contexts: Contexts
    first: np.ndarray  # for each context, the place of its sentence's first word
    rows: np.ndarray  # the table's, for each word
    context: np.ndarray  # likewise: the one before it

    @property
    def place(self) -> np.ndarray:
        """Each word's place in what the network reads."""
        return (self.first + self.contexts.length)[self.context]


class Batches:
    """Holds only what there is one of for each distinct word and path, so a treebank of any size can stream."""

    def __init__(self, spec: ModelSpec, lexicon: Lexicon, table: Attachments) -> None:
        self.spec, self.table = spec, table
        self.parts, self.classes = lexicon.number_words(table.vocabulary), lexicon.classes(table.vocabulary)
        self.chains = Chains.of(table.paths, lexicon.label_ids)
        self.lengths = np.diff(table.row_start).astype(np.int64)

    def grouped(self, sentences: np.ndarray, words: int) -> Iterator[np.ndarray]:
        """Runs of these sentences, shortest first, that have about this many words."""
        ordered = sentences[np.argsort(self.lengths[sentences], kind="stable")]
        group = starts(self.lengths[ordered])[:-1] // words
        return (run for run in np.split(ordered, np.flatnonzero(np.diff(group)) + 1) if len(run))

    def batch(self, sentences: np.ndarray) -> Batch:
        """These sentences."""
        table, sizes = self.table, self.lengths[sentences]
        rows, states = runs(table.row_start[sentences], sizes), states_of(self.spec, list(map(table.words, sentences)))
        contexts = Contexts.along(sizes, table.path[rows], table.depth[rows], self.chains)
        first = np.repeat(np.arange(len(sizes)) * (sizes.max() + 1) + 1, sizes + 1)
        context = np.flatnonzero(contexts.length) - 1
        return Batch(padded(self.parts[table.word[rows]], sizes), states, contexts, first, rows, context)
