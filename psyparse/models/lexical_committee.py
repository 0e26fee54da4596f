"""Trained lexical networks that answer as one, in numpy: each log probability is the mean of theirs, normalised."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from psyparse.models.catalog import ModelSpec
from psyparse.models.lexical_network import Candidates, LexicalNetwork, Sites, Words, grouped_log_softmax
from psyparse.models.lexical_sites import Contexts
from psyparse.models.lexicon import Lexicon
from psyparse.store import Arrays


class Expected(NamedTuple):
    """What the networks make of left contexts, before the next word."""

    sites: list[Sites]
    classes: np.ndarray  # for each context, the log probability of each class


class Committee:
    """`arrays` hold the networks' weights, stacked. The methods are those of `LexicalNetwork`."""

    def __init__(self, spec: ModelSpec, lexicon: Lexicon, arrays: Arrays) -> None:
        self.networks = []
        for member, mean in enumerate(arrays["mean"]):
            with torch.random.fork_rng(devices=[]):
                network = LexicalNetwork(lexicon, spec.units, len(mean))
            network.load_state_dict({name: torch.from_numpy(arrays[name][member]) for name in network.state_dict()})
            self.networks.append(network.to(spec.device).requires_grad_(False))
        self.labels = self.networks[0].labels

    def path_vectors(self, parts: np.ndarray) -> list[Tensor]:
        return [network.path_vectors(parts) for network in self.networks]

    def read(self, parts: np.ndarray, states: np.ndarray | None) -> list[Words]:
        return [network.read(parts, states) for network in self.networks]

    def expect(self, words: list[Words], contexts: Contexts, first: np.ndarray) -> Expected:
        sites = [network.expect(own, contexts, first) for network, own in zip(self.networks, words, strict=True)]
        return Expected(sites, _mean(each.classes for each in sites).log_softmax(1).numpy())

    def weigh_tags(self, words: list[Words], expected: Expected, place: np.ndarray, classes: np.ndarray) -> np.ndarray:
        members = zip(self.networks, words, strict=True)
        return _mean(it.weigh_tags(own, it.tensor(expected.classes), place, classes) for it, own in members).numpy()

    def attach(self, words: list[Words], expected: Expected, paths: list[Tensor], candidates: Candidates) -> np.ndarray:
        members = zip(self.networks, words, expected.sites, paths, strict=True)
        mean = _mean(network.attach(own, sites, vectors, candidates) for network, own, sites, vectors in members)
        return grouped_log_softmax(mean, torch.from_numpy(candidates.query), len(candidates.context)).numpy()


def _mean(values: Iterable[Tensor]) -> Tensor:
    return torch.stack(list(values)).mean(0).cpu()
