"""Parses and word-by-word measures of plain text."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from psyparse.models.language_model import language_model
from psyparse.models.ranker import Ranker
from psyparse.parser.beam import Beam, Extensions, Parser, leaders
from psyparse.parser.brackets import BracketScore, score_brackets
from psyparse.parser.limits import DEFAULT_BEAM
from psyparse.parser.recursion import LeftRecursion
from psyparse.parser.text import Sentence, split_sentences
from psyparse.treebank import Tree, Treebank, normalise

Text = str | Sequence[Sentence]
Progress = Callable[[int, int], None] | None
RANKED = ["position", "token", "rank", "probability", "tree"]
COSTS = ("syntactic_surprisal", "attachment_surprisal", "reanalysis")


@dataclass(frozen=True)
class Parse:
    """A sentence's best tree, and for each token the leading analyses there with their probabilities."""

    sentence: Sentence
    tree: Tree
    probability: float  # among the analyses left at the end
    ranked: tuple[tuple[tuple[Tree, float], ...], ...]

    def __str__(self) -> str:
        lines = [f"{at:>3} {token:<15} {share:.3f} {tree}" for at, token, _, share, tree in self._rows()]
        return "\n".join([str(self.tree), *lines])

    def analyses(self) -> pd.DataFrame:
        """`ranked` as a table."""
        return pd.DataFrame(self._rows(), columns=RANKED)

    def summary(self) -> dict[str, Any]:
        """All of it, as JSON values."""
        about = {"line": self.sentence.line, "sentence": " ".join(self.sentence.words), "tree": str(self.tree)}
        analyses = [dict(zip(RANKED, row, strict=True)) for row in self._rows()]
        return about | {"probability": self.probability, "analyses": analyses}

    def _rows(self) -> list[tuple[int, str, int, float, str]]:
        return [
            (position, token, rank, probability, str(tree))
            for position, (token, leading) in enumerate(zip(self.sentence.tokens, self.ranked, strict=True), 1)
            for rank, (tree, probability) in enumerate(leading, 1)
        ]


def _search(
    sentences: Sequence[Sentence], model: Ranker, beam: int, progress: Progress
) -> Iterator[tuple[np.ndarray, Extensions, Beam]]:
    done = 0
    for batch, extensions, kept in Parser(model).search([each.tokens for each in sentences], beam):
        yield batch, extensions, kept
        if progress and kept.ended.all():
            done += len(batch)
            progress(done, len(sentences))


def parse(
    text: Text,
    model: Ranker,
    *,
    beam: int = DEFAULT_BEAM,
    analyses: int = 0,
    recursion: LeftRecursion | None = None,
    progress: Progress = None,
) -> list[Parse]:
    """Parse each sentence, keeping so many `analyses` at each token. Trees are flat unless `recursion` is given."""
    sentences = split_sentences(text) if isinstance(text, str) else text
    restored = recursion.restore if recursion else lambda tree: tree
    ranked: list[list[list[tuple[Tree, float]]]] = [[[] for _ in each.tokens] for each in sentences]
    parses = {}
    for batch, _, kept in _search(sentences, model, beam, progress):
        for at in leaders(kept.weights, kept.sentence, analyses):
            analysis = restored(kept.tree(at)), math.exp(kept.weights[at])
            ranked[batch[kept.sentence[at]]][kept.contexts.length[at] - 1].append(analysis)
        if kept.ended.any():
            whole = kept.select(np.flatnonzero(kept.ended))
            weights = whole.finished()
            for at in leaders(weights, whole.sentence, 1):
                number = batch[whole.sentence[at]]
                best = restored(whole.tree(at)), math.exp(weights[at])
                parses[number] = Parse(sentences[number], *best, tuple(map(tuple, ranked[number])))
    return [parses[number] for number in range(len(sentences))]


def score_parser(
    test: Treebank,
    model: Ranker,
    *,
    beam: int = DEFAULT_BEAM,
    recursion: LeftRecursion | None = None,
    progress: Progress = None,
) -> BracketScore:
    """Parse a treebank's sentences from their words alone. Its trees are flattened unless `recursion` is given."""
    trees = [normalise(each.tree, test.scheme, flatten=recursion is None) for each in test.sentences]
    tokens = [tuple(leaf.word for leaf in tree.tokens()) for tree in trees]
    sentences = [Sentence(line, own, own, tuple(range(len(own)))) for line, own in zip(test.lines, tokens, strict=True)]
    parses = parse(sentences, model, beam=beam, recursion=recursion, progress=progress)
    return score_brackets(zip(trees, (each.tree for each in parses), strict=True))


def surprisal(text: Text, model: Ranker, *, beam: int = DEFAULT_BEAM, progress: Progress = None) -> pd.DataFrame:
    """A row of measures for each word, as spaces divide them. No measure depends on a later word."""
    sentences, spec = split_sentences(text) if isinstance(text, str) else text, model.spec
    words: list[list[list[dict[str, Any]]]] = [[[] for _ in each.words] for each in sentences]
    for batch, extensions, kept in _search(sentences, model, beam, progress):
        for own, measures in _by_token(extensions, kept):
            words[batch[own]][sentences[batch[own]].owners[kept.contexts.length[0] - 1]].append(measures)
    table = pd.DataFrame(
        {"sentence": number, "line": sentence.line, "position": position, "word": word} | _of_word(tokens)
        for number, (sentence, own) in enumerate(zip(sentences, words, strict=True), 1)
        for position, (word, tokens) in enumerate(zip(sentence.words, own, strict=True), 1)
    )
    if spec.language_model:
        reader = language_model(spec.language_model, spec.device)
        table["lm_surprisal"] = np.concatenate([reader.surprisals(each.words) for each in sentences])
    return table


def _by_token(extensions: Extensions, kept: Beam) -> Iterator[tuple[int, dict[str, Any]]]:
    """For each sentence of a batch that has a token here, that token's measures."""
    before, parent, weights = extensions.beam, extensions.steps.parent, extensions.weights
    syntactic, reanalysis = before.syntactic_surprisal(), before.reanalysis()
    entropy = np.bincount(before.sentence[parent], np.exp(weights) * np.abs(weights)) / math.log(2)
    assert kept.trail is not None
    for leader, earlier in zip(kept.leading, before.leading, strict=True):
        sentence, best = kept.sentence[leader], kept.trail.source[leader]
        step = extensions.step(best)
        costs = syntactic[sentence], abs(float(extensions.attachment[best])) / math.log(2), reanalysis[sentence]
        measures = {"token": step.word, "tag": step.path.foot, "entropy": entropy[sentence]}
        measures |= {"forest_size": extensions.forest_size[best], "revised": parent[best] != earlier}
        yield sentence, measures | dict(zip(COSTS, costs, strict=True))


def _of_word(tokens: list[dict[str, Any]]) -> dict[str, Any]:
    """Costs add up over a word's tokens. Its forest is that of its first token that is no punctuation."""
    main = next((each for each in tokens if each["token"][0].isalnum()), tokens[0])
    return {
        **{f"{name}s": " ".join(each[name] for each in tokens) for name in ("token", "tag")},
        **{name: sum(each[name] for each in tokens) for name in COSTS},
        "entropy": tokens[-1]["entropy"],
        "forest_size": main["forest_size"],
        "revised": any(each["revised"] for each in tokens),
    }
