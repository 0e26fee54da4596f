"""Beams of analyses, extended one word at a time, for many sentences at once.

At each word an analysis is weighed by P(tag and word | analysis) P(attachment | analysis, tag, word). The first factor
is what lets a later word count against an analysis that did not expect it.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from psyparse.errors import PsyparseError
from psyparse.grammar.attachments import runs, starts
from psyparse.grammar.paths import Kind, Path, Step, rebuild
from psyparse.models.lexical import LexicalRanker
from psyparse.models.lexical_batches import padded, states_of
from psyparse.models.lexical_committee import Expected
from psyparse.models.lexical_network import Candidates, Words
from psyparse.models.lexical_sites import LABEL, LAST, NONE, Chains, Contexts
from psyparse.models.ranker import Ranker
from psyparse.parser.able import check_model
from psyparse.parser.limits import MAX_BEAM, MAX_WORDS
from psyparse.treebank import Tree

MARGIN = 12.0  # nats: a tag that is this far behind the best is not tried
ANALYSES, SENTENCES = 1024, 128  # the most that are extended together


class Parser:
    """A lexical model with its grammar laid out for search."""

    def __init__(self, model: Ranker) -> None:
        check_model(model.spec)
        assert isinstance(model, LexicalRanker)
        self.model, self.network, lexicon = model, model.network, model.lexicon
        # Where no tag has a forest, a word goes straight under the lowest phrase, whatever its label.
        last_resorts = [Path(Kind.BELOW, Tree("", (Tree(tag),))) for tag in lexicon.tags[1:]]
        self.paths = [*model.grammar.paths, *last_resorts]
        self.chains = Chains.of(self.paths, lexicon.label_ids)
        self.vectors = self.network.path_vectors(lexicon.number_paths(self.paths))
        self.class_tags = np.eye(len(lexicon.tags))[lexicon.class_tags]
        # A cell holds the paths for one tag and one kind of site: a frontier's label, or the top above a root's.
        anchor = np.array([lexicon.label_ids.get(path.anchor, -1) if path.anchor else NONE for path in self.paths])
        tag = lexicon.number_tags(path.foot for path in self.paths)
        known = np.flatnonzero((anchor >= 0) & (tag > 0))
        shape = len(lexicon.tags), 2, self.network.labels
        cell = np.ravel_multi_index((tag[known], self.chains.below[known].astype(int), anchor[known]), shape)
        self.members = known[np.argsort(cell, kind="stable")]
        self.cell_sizes = np.bincount(cell, minlength=math.prod(shape)).reshape(len(lexicon.tags), -1)
        self.cell_starts = np.cumsum(self.cell_sizes).reshape(self.cell_sizes.shape) - self.cell_sizes

    def start(self, sentences: Sequence[Sequence[str]], contexts: Contexts | None = None) -> Beam:
        """One analysis for each sentence: the empty one, or its left context if that is given."""
        sizes, lexicon = np.array(list(map(len, sentences))), self.model.lexicon
        if not 0 < sizes.min() <= sizes.max() <= MAX_WORDS:
            raise PsyparseError(f"The parser takes sentences of 1 to {MAX_WORDS} tokens.\nSplit the longer ones.")
        tokens = [token for sentence in sentences for token in sentence]
        parts = lexicon.number_words(tokens)
        words = self.network.read(padded(parts, sizes), states_of(self.model.spec, sentences))
        passage = Passage(self, sentences, sizes, words, lexicon.classes(tokens), self.model.tag_penalties(parts))
        each = np.arange(len(sizes))
        return Beam(passage, contexts or Contexts.empty().select(0 * each), np.zeros(len(each)), each, each, None)

    def search(
        self, sentences: Sequence[Sequence[str]], width: int, merged: bool = True
    ) -> Iterator[tuple[np.ndarray, Extensions, Beam]]:
        """All that is weighed at a word, and what is kept, for each word of each batch of sentences.

        The array says which of `sentences` the batch holds. A width of 1 is the serial parser.
        """
        if not 1 <= width <= MAX_BEAM:
            raise PsyparseError(f"A beam of {width} is out of range.\nChoose from 1 to {MAX_BEAM}.")
        for batch in batches(sentences, width):
            beam = self.start([sentences[at] for at in batch])
            while len(beam):
                extensions = beam.extend(width)
                kept = extensions.best(width, merged)
                yield batch, extensions, kept
                beam = kept.select(np.flatnonzero(~kept.ended))


def batches(sentences: Sequence[Sequence[str]], width: int) -> list[np.ndarray]:
    """The sentences to search together, shortest first, when each keeps so many analyses."""
    order, size = np.argsort(list(map(len, sentences)), kind="stable"), min(max(ANALYSES // width, 1), SENTENCES)
    return [order[at : at + size] for at in range(0, len(order), size)]


class Passage(NamedTuple):
    """Sentences as the network has read them."""

    parser: Parser
    sentences: Sequence[Sequence[str]]
    sizes: np.ndarray
    words: list[Words]
    classes: np.ndarray  # for each token and tag
    penalties: np.ndarray  # likewise


class Trail(NamedTuple):
    """The last step of each analysis in a beam, and which analysis of the beam before it extends."""

    before: Trail | None
    paths: Sequence[Path]
    parent: np.ndarray
    path: np.ndarray
    depth: np.ndarray
    source: np.ndarray  # its place among all that were weighed

    def select(self, chosen: np.ndarray) -> Trail:
        """The steps of these analyses."""
        return Trail(self.before, self.paths, *(column[chosen] for column in self[2:]))


@dataclass(frozen=True, eq=False, repr=False)
class Beam:
    """Analyses, by group and then best first. Those of a group share a sentence, and are pruned among themselves."""

    passage: Passage
    contexts: Contexts
    weights: np.ndarray  # log probabilities within the sentence
    sentence: np.ndarray
    group: np.ndarray
    trail: Trail | None

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def ended(self) -> np.ndarray:
        """Whether each analysis spans its whole sentence."""
        return self.contexts.length == self.passage.sizes[self.sentence]

    @property
    def leading(self) -> np.ndarray:
        """Where each group begins, with its best analysis."""
        return np.flatnonzero(np.diff(self.group, prepend=-1))

    def select(self, chosen: np.ndarray) -> Beam:
        """These analyses, with their probabilities among themselves."""
        sentence, trail = self.sentence[chosen], self.trail and self.trail.select(chosen)
        weights = normalised(self.weights[chosen], sentence)
        return Beam(self.passage, self.contexts.select(chosen), weights, sentence, self.group[chosen], trail)

    def tree(self, at: int) -> Tree:
        """The incremental tree of an analysis that began at the first word."""
        words, trail, steps = self.passage.sentences[self.sentence[at]][: self.contexts.length[at]], self.trail, []
        for word in reversed(words):
            assert trail is not None
            steps.append(Step(trail.paths[trail.path[at]], int(trail.depth[at]), word))
            at, trail = trail.parent[at], trail.before
        return rebuild(reversed(steps))

    def finished(self) -> np.ndarray:
        """`weights`, once it is known that the sentences end here."""
        return normalised(self.weights + self._expected.classes[:, -1], self.sentence)

    def total(self, values: np.ndarray) -> np.ndarray:
        """For each sentence of the passage, the sum of its analyses' values."""
        sums = np.zeros((len(self.passage.sizes), *values.shape[1:]))
        np.add.at(sums, self.sentence, values)
        return sums

    def syntactic_surprisal(self) -> np.ndarray:
        """For each sentence, in bits: how little its next word's tag was expected, over the tags that it may have."""
        classes = np.exp(self._expected.classes[:, :-1] + self.weights[:, None])
        expected = self.total(classes @ self.passage.parser.class_tags)
        with np.errstate(divide="ignore"):  # for sentences that have left the beam
            return np.abs(np.log2((expected * self.total(np.exp(self._tagged))).sum(1)))

    def reanalysis(self) -> np.ndarray:
        """For each sentence, in bits: how far its next word moves the probabilities of its analyses."""
        after = np.logaddexp.reduce(self._tagged, 1)
        return np.maximum(self.total(np.exp(after) * (after - self.weights)), 0) / math.log(2)

    def extend(self, width: int) -> Extensions:
        """Weigh the forests of the next word's likelier tags, enough of them to fill groups of this width."""
        parser, (records, start, _) = self.passage.parser, self.contexts
        kinds = records[:, LABEL] + parser.network.labels
        kinds[start[:-1]] = records[start[:-1], LAST]
        stuck = np.add.reduceat(parser.cell_sizes.sum(0)[kinds], start[:-1]) == 0
        kinds[start[1:][stuck] - 1] = NONE + parser.network.labels
        sizes = np.add.reduceat(parser.cell_sizes.T[kinds], start[:-1])
        context, tag = np.nonzero(sizes)
        weights = self._tagged[context, tag]
        tried = leaders(weights, self.group[context], 2 * width + 2, MARGIN)
        context, tag, weights = context[tried], tag[tried], weights[tried]

        heights, forest = np.diff(start)[context], sizes[context, tag]
        site = runs(np.zeros_like(heights), heights)
        cells = np.repeat(tag, heights), kinds[np.repeat(start[context], heights) + site]
        path = parser.members[runs(parser.cell_starts[cells], parser.cell_sizes[cells])]
        site, query = np.repeat(site, parser.cell_sizes[cells]), np.repeat(np.arange(len(context)), forest)
        candidates = Candidates(context, self._place[context], tag, query, site, path)
        own = parser.network.attach(self.passage.words, self._expected, parser.vectors, candidates)
        total = normalised(weights[query] + own, self.sentence[context[query]])
        steps = Trail(self.trail, parser.paths, context[query], path, np.maximum(site - 1, 0), np.arange(len(path)))
        return Extensions(self, steps, total, own, forest[query])

    def joined(self, steps: Trail, chains: Chains, weights: np.ndarray, group: np.ndarray) -> Beam:
        """The beam after these steps, whose paths `chains` numbers. `weights` need not be normalised."""
        contexts = self.contexts.joined(steps.parent, steps.path, steps.depth, chains)
        sentence = self.sentence[steps.parent]
        return Beam(self.passage, contexts, normalised(weights, sentence), sentence, group, steps)

    @property
    def _first(self) -> np.ndarray:
        return self.sentence * (self.passage.sizes.max() + 1) + 1

    @property
    def _place(self) -> np.ndarray:
        return self._first + self.contexts.length

    @cached_property
    def _expected(self) -> Expected:
        return self.passage.parser.network.expect(self.passage.words, self.contexts, self._first)

    @cached_property
    def _tagged(self) -> np.ndarray:
        """For each analysis and each tag of the next word, their log probability once that word is seen."""
        parser, _, sizes, words, classes, penalties = self.passage
        token = starts(sizes)[self.sentence] + self.contexts.length
        tagged = parser.network.weigh_tags(words, self._expected, self._place, classes[token]) + penalties[token]
        flat = (self.weights[:, None] + tagged).ravel()
        return normalised(flat, np.repeat(self.sentence, tagged.shape[1])).reshape(tagged.shape)


@dataclass(frozen=True, eq=False, repr=False)
class Extensions:
    """Every analysis that was weighed at a word, before any is pruned."""

    beam: Beam  # before the word
    steps: Trail
    weights: np.ndarray
    attachment: np.ndarray  # the log probability of each one's last step, within its forest
    forest_size: np.ndarray

    def step(self, at: int) -> Step:
        """The last step of one of them."""
        beam, parent = self.beam, self.steps.parent[at]
        word = beam.passage.sentences[beam.sentence[parent]][beam.contexts.length[parent]]
        return Step(self.steps.paths[self.steps.path[at]], int(self.steps.depth[at]), word)

    def leaders(self, most: int) -> np.ndarray:
        """The best in each group."""
        return leaders(self.weights, self.beam.group[self.steps.parent], most, 2 * MARGIN)

    def best(self, width: int, merged: bool = True) -> Beam:
        """The beam of the best in each group.

        Analyses with one frontier differ only in what is closed, and later words treat them alike. If `merged`, the
        best of them stands for all, with their summed probability, which leaves room for real alternatives.
        """
        kept = self.leaders(3 * width - 2 if merged else width)
        steps, chains = self.steps.select(kept), self.beam.passage.parser.chains
        beam = self.beam.joined(steps, chains, self.weights[kept], self.beam.group[steps.parent])
        if not merged:
            return beam
        first = beam.contexts.first_alike(beam.group)
        distinct, weights = np.unique(first), np.full(len(beam), -np.inf)
        np.logaddexp.at(weights, first, beam.weights)
        chosen = distinct[leaders(weights[distinct], beam.group[distinct], width)]
        return replace(beam, weights=weights).select(chosen)


def _highest(weights: np.ndarray, owner: np.ndarray) -> np.ndarray:
    """For each weight, the highest in its run of equal owners."""
    first = np.flatnonzero(np.diff(owner, prepend=-1))
    return np.repeat(np.maximum.reduceat(weights, first), np.diff(first, append=len(owner)))


def normalised(weights: np.ndarray, owner: np.ndarray) -> np.ndarray:
    """Log weights, shifted so that their probabilities sum to 1 in each run of equal owners."""
    shifted = weights - _highest(weights, owner)
    return shifted - np.log(np.bincount(owner, np.exp(shifted))[owner])


def leaders(weights: np.ndarray, groups: np.ndarray, most: int, margin: float = math.inf) -> np.ndarray:
    """The places of the highest weights in each group, highest first: at most so many, and within a margin."""
    near = np.flatnonzero(weights >= _highest(weights, groups) - margin)
    order = near[np.lexsort((-weights[near], groups[near]))]
    return order[np.arange(len(order)) - np.searchsorted(groups[order], groups[order]) < most]
