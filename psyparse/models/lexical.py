"""The network that reads words, as a ranker."""

from __future__ import annotations

from dataclasses import asdict
from functools import cached_property
from typing import Self

import numpy as np
import torch

from psyparse.errors import PsyparseError
from psyparse.grammar.attachments import Attachments, runs
from psyparse.grammar.forests import Forests
from psyparse.models.catalog import ModelSpec
from psyparse.models.language_model import signature, states_file, stored_states
from psyparse.models.lexical_batches import Batches
from psyparse.models.lexical_committee import Committee
from psyparse.models.lexical_network import Candidates
from psyparse.models.lexical_sites import Chains
from psyparse.models.lexical_training import train_members
from psyparse.models.lexicon import Lexicon
from psyparse.models.ranker import Bar, Ranker, Training

SCORED = 1000  # words at a time


def _check(spec: ModelSpec) -> None:
    if spec.empties:
        raise PsyparseError(f"{spec.name} does not model empty elements.\nUse sturt2003 for those.")
    try:
        torch.zeros(1, device=spec.device).cpu()
    except (AssertionError, ImportError, RuntimeError) as error:
        raise PsyparseError(f'torch cannot use the device "{spec.device}" here.\nLeave --device out.') from error


class LexicalRanker(Ranker):
    """A candidate's score is the log of P(tag | context, words) P(attachment | context, words, tag).

    `arrays` are the networks' weights and the words' tag counts, and `facts["lexicon"]` says what they stand for.
    """

    @classmethod
    def prepare(cls, spec: ModelSpec, table: Attachments, bar: Bar) -> None:
        _check(spec)
        sentences = map(table.words, range(table.sentences if spec.language_model else 0))
        if unread := [
            words for words in sentences if not states_file(spec.language_model, spec.device, words).exists()
        ]:
            with bar(f"Reading with {spec.language_model}, sentences") as show:
                for done, words in enumerate(unread):
                    if done % 200 == 0:
                        show(done, len(unread))
                    stored_states(spec.language_model, spec.device, words)
                show(len(unread), len(unread))

    @classmethod
    def fit(cls, spec: ModelSpec, training: Training) -> Self:
        _check(spec)
        lexicon = Lexicon.of(training.train)
        arrays, speed = train_members(spec, training, lexicon)
        facts = {"lexicon": asdict(lexicon), "train_forests_per_second": speed}
        if spec.language_model:
            facts["signature"] = signature(spec.language_model, spec.device).tolist()
        return cls(spec, training.grammar, arrays | {"tag_counts": lexicon.tag_counts(training.train)}, facts)

    @cached_property
    def lexicon(self) -> Lexicon:
        """What the model can tell apart."""
        return Lexicon(**self.facts["lexicon"])

    @cached_property
    def network(self) -> Committee:
        """The trained networks, on the model's device."""
        _check(self.spec)
        name = self.spec.language_model
        if name and not np.allclose(signature(name, self.spec.device), self.facts["signature"], atol=0.02):
            raise PsyparseError(
                f'"{name}" is not the language model that this network was trained with: its weights have changed.\n'
                "Give the new one a folder of another name, and train with that."
            )
        return Committee(self.spec, self.lexicon, self.arrays)

    def tag_penalties(self, parts: np.ndarray) -> np.ndarray:
        """For words with these parts, and each tag: a log weight against tags that their like seldom have.

        The network weighs tags only in the treebank's own left contexts. A parser meets others, where it would
        otherwise take "slowly" for a name because a name is expected.
        """
        counts = self.arrays["tag_counts"]
        seen = counts[parts] * (parts > 0)[..., None]
        uses, overall = seen.sum(2, keepdims=True), counts.sum(0)
        rarest = np.log((seen + 0.5) / (uses * (overall / overall.sum()) + 0.5)).min(1)
        return np.minimum(rarest, 0) - np.log1p(uses[:, 0]) * (seen[:, 0] == 0)

    def score(self, forests: Forests) -> np.ndarray:
        table, network, lexicon = forests.table, self.network, self.lexicon
        used, path = np.unique(forests.path, return_inverse=True)
        paths = [forests.paths[each] for each in used]
        vectors = network.path_vectors(lexicon.number_paths(paths))
        site = Chains.of(paths, lexicon.label_ids).sites(path, forests.depth)
        feet, foot = np.unique(np.array([each.foot for each in paths], str), return_inverse=True)
        tags = lexicon.number_tags(feet.tolist())

        batches, scores = Batches(self.spec, lexicon, table), np.zeros(len(path), np.float32)
        sentence, word_at = table.sentence[forests.rows], np.empty(len(table), np.int64)
        for sentences in batches.grouped(np.unique(sentence[forests.sizes > 0]), SCORED):
            batch, chosen = batches.batch(sentences), np.flatnonzero(np.isin(sentence, sentences))
            word_at[batch.rows] = np.arange(len(batch.rows))
            rows, sizes = forests.rows[chosen], forests.sizes[chosen]
            context, place = batch.context[word_at[rows]], batch.place[word_at[rows]]
            words = network.read(batch.parts, batch.states)
            sites = network.expect(words, batch.contexts.select(context), batch.first[context])
            tagged = network.weigh_tags(words, sites, place, batches.classes[table.word[rows]])

            own, forest = runs(forests.start[chosen], sizes), np.repeat(np.arange(len(chosen)), sizes)
            pairs, query = np.unique(forest * len(feet) + foot[path[own]], return_inverse=True)
            asker, tag = pairs // len(feet), tags[pairs % len(feet)]
            attached = network.attach(
                words, sites, vectors, Candidates(asker, place[asker], tag, query, site[own], path[own])
            )
            scores[own] = attached + (tagged[asker, tag] - np.logaddexp.reduce(tagged, 1)[asker])[query]
        return scores
