"""The lexical network. For each word it expects a class, weighs the word's tags, and attaches it under each.

::

    words so far --LSTM--> a state for each word
    left context + the states of its phrases' words --> a vector for each site --> P(next class | context)
    P(class | context) x the word's own evidence for each tag                  --> P(tag | context, word)
    site vectors + the word's state + a tag, against the vectors of paths      --> P(attachment | context, word, tag)
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from psyparse.grammar.attachments import runs, starts
from psyparse.models.lexical_gather import dotted, summed
from psyparse.models.lexical_sites import RESERVED, ROLES, Contexts, feature_count
from psyparse.models.lexicon import Lexicon

SPELLING, LANGUAGE, SITE = 96, 256, 128  # the widths of a word's own vector, of a language model's share, of a site
WORD_DROPOUT, SITE_DROPOUT, STATE_DROPOUT = 0.25, 0.1, 0.3


class Words(NamedTuple):
    """What the network makes of sentences, padded to one length, each with a place before its first word."""

    roles: Tensor  # for each place, what it adds to a site in each of its roles there
    query: Tensor  # what it brings to its own attachment
    evidence: Tensor  # for each tag: the log of P(word | class), but for a constant


class Sites(NamedTuple):
    """What the network makes of left contexts, before the next word."""

    start: np.ndarray
    vectors: Tensor
    expected: Tensor  # for each site, the log probability that the next word attaches there
    summary: Tensor  # a vector for each context
    classes: Tensor  # for each context, the log probability of each class


class Candidates(NamedTuple):
    """Attachments, grouped into queries: a context and a word with a tag."""

    context: np.ndarray  # for each query
    place: np.ndarray  # likewise: the word's, in `Words`
    tag: np.ndarray  # likewise
    query: np.ndarray  # for each candidate
    site: np.ndarray  # likewise, from the top of its context
    path: np.ndarray  # likewise: a row of the paths' vectors


class Dropout:
    """Cuts its masks from one long random row: drawing each anew would take a third of the training time."""

    def __init__(self, random: np.random.Generator, device: str) -> None:
        self.random, self.device = random, device
        self.rows: dict[float, Tensor] = {}

    def __call__(self, values: Tensor, rate: float) -> Tensor:
        size = values.numel()
        if len(self.rows.get(rate, ())) < 2 * size:
            kept = self.random.random(4 * size, np.float32) >= rate
            self.rows[rate] = torch.from_numpy(kept / np.float32(1 - rate)).to(self.device)
        at = int(self.random.integers(len(self.rows[rate]) - size))
        return values * self.rows[rate][at : at + size].view(values.shape)


class LexicalNetwork(nn.Module):
    """`states` is the width of a language model's states, or 0. Set `dropout` while training."""

    def __init__(self, lexicon: Lexicon, units: int, states: int) -> None:
        super().__init__()
        self.dropout: Dropout | None = None
        self.labels, tags = RESERVED + len(lexicon.labels), len(lexicon.tags)
        inputs = SPELLING + (LANGUAGE if states else 0)
        self.word_parts = nn.Parameter(0.1 * torch.randn(len(lexicon.words) + 1, SPELLING))
        self.site_parts = nn.Parameter(0.05 * torch.randn(feature_count(self.labels), SITE))
        self.path_parts = nn.Parameter(0.02 * torch.randn(len(lexicon.paths), SITE))
        self.tag_vectors = nn.Parameter(0.1 * torch.randn(tags, 2 * SITE))
        self.mean, self.scale = nn.Buffer(torch.zeros(states)), nn.Buffer(torch.ones(states))
        self.language = nn.Linear(states, LANGUAGE) if states else None
        self.opening = nn.Parameter(torch.zeros(1, 1, inputs))
        self.lstm = nn.LSTM(inputs, units, batch_first=True)
        self.to_query = nn.Linear(units + inputs, 2 * SITE)
        self.to_evidence = nn.Linear(inputs, tags)
        self.to_roles = nn.Linear(units, ROLES * SITE, bias=False)
        self.site_choice = nn.Linear(SITE, 2)
        self.summary = nn.Linear(2 * SITE, SITE)
        self.next_class = nn.Linear(SITE, len(lexicon.class_tags) + 1)
        self.site_to_word = nn.Linear(SITE, SITE)
        self.summary_to_word = nn.Linear(SITE, 2 * SITE)
        self.closing = nn.Linear(SITE, 1)

    def tensor(self, array: np.ndarray) -> Tensor:
        """An array, where the network is."""
        return torch.from_numpy(array).to(self.opening.device)

    def read(self, parts: np.ndarray, states: np.ndarray | None) -> Words:
        """From the parts of each word of each sentence, and the language model's state there."""
        sentences, length, _ = parts.shape
        inputs = summed(self.word_parts, self.tensor(parts).flatten(0, 1)).view(sentences, length, -1)
        if self.language is not None and states is not None:
            standard = (self.tensor(states).float() - self.mean) * self.scale
            inputs = torch.cat([inputs, self.language(self._drop(standard, STATE_DROPOUT))], 2)
        inputs = self._drop(torch.cat([self.opening.expand(sentences, -1, -1), inputs], 1), WORD_DROPOUT)
        hidden, inputs = self._drop(self.lstm(inputs)[0], WORD_DROPOUT).flatten(0, 1), inputs.flatten(0, 1)
        query = self.to_query(torch.cat([hidden, inputs], 1))
        # Evidence takes no part of the LSTM's state, since the context already counts in the expected class.
        return Words(self.to_roles(hidden).view(-1, SITE), query, 2 * self.to_evidence(inputs))

    def expect(self, words: Words, contexts: Contexts, first: np.ndarray) -> Sites:
        """`first` gives, for each context, the place of its sentence's first word."""
        features, positions = contexts.describe(self.labels)
        grid = _Grid(self, np.diff(contexts.start))
        roles = (positions + first[grid.owner, None]) * ROLES + np.arange(ROLES)
        vectors = summed(self.site_parts, self.tensor(features)) + summed(words.roles, self.tensor(roles))
        vectors = self._drop(vectors.relu(), SITE_DROPOUT)
        attach, close = self.site_choice(vectors).unbind(1)
        expected = grouped_log_softmax(attach + grid.below(close), grid.owners, len(first))
        mixed = functional.embedding_bag(
            torch.arange(len(vectors), device=vectors.device),
            vectors,
            self.tensor(contexts.start[:-1]),
            mode="sum",
            per_sample_weights=expected.exp(),
        )
        lowest = vectors.index_select(0, self.tensor(contexts.start[1:] - 1))
        summary = self._drop(self.summary(torch.cat([mixed, lowest], 1)).relu(), SITE_DROPOUT)
        return Sites(contexts.start, vectors, expected, summary, self.next_class(summary).log_softmax(1))

    def weigh_tags(self, words: Words, expected: Tensor, place: np.ndarray, classes: np.ndarray) -> Tensor:
        """The log of P(tag and word | context), but for a constant. `classes` has the word's class under each tag."""
        return expected.gather(1, self.tensor(classes).long()) + words.evidence.index_select(0, self.tensor(place))

    def path_vectors(self, parts: np.ndarray) -> Tensor:
        """From the parts of each path."""
        return summed(functional.pad(self.path_parts, (0, 0, 1, 0)), self.tensor(parts))

    def attach(self, words: Words, sites: Sites, paths: Tensor, candidates: Candidates) -> Tensor:
        """The log probability of each candidate among those of its query."""
        context, place, tag, query, site, path = candidates
        heights = np.diff(sites.start)[context]
        grid, own = _Grid(self, heights), self.tensor(runs(sites.start[context], heights))
        asked = words.query.index_select(0, self.tensor(place)) + self.tag_vectors.index_select(0, self.tensor(tag))
        asked = asked + self.summary_to_word(sites.summary).index_select(0, self.tensor(context))
        shift, gate = (half.index_select(0, grid.owners) for half in asked.chunk(2, 1))
        vectors, turned = (each.index_select(0, own) for each in (sites.vectors, self.site_to_word(sites.vectors)))
        met = self._drop(torch.addcmul(turned + shift, vectors, gate).relu(), SITE_DROPOUT)
        at = self.tensor(grid.start[query] + site)
        # To attach at a site is also to close every phrase below it.
        scores = dotted(met, paths, at, self.tensor(path)) + grid.below(self.closing(met)[:, 0]).index_select(0, at)
        return grouped_log_softmax(scores, self.tensor(query), len(context))

    def _drop(self, values: Tensor, rate: float) -> Tensor:
        return self.dropout(values, rate) if self.dropout else values


class _Grid:
    """Runs of sites, laid end to end."""

    def __init__(self, network: LexicalNetwork, heights: np.ndarray) -> None:
        self.start, self.owner = starts(heights), np.repeat(np.arange(len(heights)), heights)
        self.shape = len(heights), int(heights.max(initial=1))
        self.owners = network.tensor(self.owner)
        upward = self.start[self.owner + 1] - 1 - np.arange(self.start[-1])
        self.cells = network.tensor(self.owner * self.shape[1] + upward)

    def below(self, values: Tensor) -> Tensor:
        """For each site, the sum of the values of the lower sites in its run."""
        table = values.new_zeros(self.shape[0] * self.shape[1]).index_copy(0, self.cells, values)
        return table.view(self.shape).cumsum(1).flatten().index_select(0, self.cells) - values


def grouped_log_softmax(scores: Tensor, group: Tensor, groups: int) -> Tensor:
    """The log of a softmax within each group."""
    best = scores.new_zeros(groups).scatter_reduce(0, group, scores.detach(), "amax", include_self=False)
    shifted = scores - best.index_select(0, group)
    return shifted - scores.new_zeros(groups).index_add(0, group, shifted.exp()).index_select(0, group).log()
