"""Training the lexical network."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import torch
from torch.nn import functional
from torch.optim.adamw import adamw

from psyparse.grammar.forests import Forests
from psyparse.models.catalog import ModelSpec
from psyparse.models.language_model import stored_states
from psyparse.models.lexical_batches import Batch, Batches
from psyparse.models.lexical_network import Candidates, Dropout, LexicalNetwork
from psyparse.models.lexical_sites import Chains
from psyparse.models.lexicon import Lexicon
from psyparse.models.ranker import Training
from psyparse.store import Arrays, UnreadableError, read_arrays, write_arrays

WARM_UP = 0.03  # the part of training over which the rate rises, before it falls to nothing
DECAYED = 75_000  # words: past this the decay in a step shrinks, or rare words would fade between their uses
SHUFFLED = 400  # sentences that are sorted by length together: fewer mix the batches better, more save padding
STANDARDISED = 300  # sentences that give the mean and spread of the language model's states
STATE_SPREAD = 0.05  # their spread as input: there are so many that a wider one makes each step of training too long
FORGOTTEN = 2  # a part of a word that was seen this often is hidden half the time
CLASS_WEIGHT, TAG_WEIGHT, SITE_WEIGHT = 0.5, 0.7, 0.15  # of those losses, beside that of the attachment


def members(spec: ModelSpec) -> int:
    """Networks that train apart and are averaged. Beside the cost of a language model, a second one is cheap."""
    return 2 if spec.language_model else 1


def train_members(spec: ModelSpec, training: Training, lexicon: Lexicon) -> tuple[Arrays, float]:
    """Their weights, stacked, and the forests trained on in a second."""
    weights, seconds = zip(
        *(Trainer(spec, training, lexicon, each).run() for each in range(members(spec))), strict=True
    )
    stacked = {name: np.stack([each[name] for each in weights]) for name in weights[0]}
    return stacked, spec.epochs * len(training.train) / (sum(seconds) or 1)


class Trainer:
    """Lowers the summed cross-entropies of each word's class, tag, site and attachment."""

    def __init__(self, spec: ModelSpec, training: Training, lexicon: Lexicon, member: int) -> None:
        self.spec, self.training, self.table, self.member = spec, training, training.train, member
        self.batches = Batches(spec, lexicon, self.table)
        self.tags = lexicon.number_tags(self.table.labels)
        self.chains = Chains.of(training.grammar.paths, lexicon.label_ids)
        self.path_parts = lexicon.number_paths(training.grammar.paths)
        self.uses = np.bincount(self.batches.parts[self.table.word].ravel())
        self.network = self._untrained(lexicon).to(spec.device)
        self.weights: list[torch.Tensor] = list(self.network.parameters())
        self.moments = [[torch.zeros_like(each) for each in self.weights] for _ in range(2)]
        self.steps = [torch.zeros((), device=spec.device) for _ in self.weights]

    def _untrained(self, lexicon: Lexicon) -> LexicalNetwork:
        random = np.random.default_rng([self.training.seed, 0, self.member])
        sample = random.permutation(self.table.sentences)[: STANDARDISED if self.spec.language_model else 0]
        states = [stored_states(self.spec.language_model, self.spec.device, self.table.words(at)) for at in sample]
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(int(random.integers(2**62)))
            network = LexicalNetwork(lexicon, self.spec.units, states[0].shape[1] if states else 0)
        if states:
            spread, mean = torch.std_mean(torch.from_numpy(np.concatenate(states)).float(), 0, correction=0)
            network.mean[:], network.scale[:] = mean, STATE_SPREAD / (spread + 1e-3)
        return network

    def run(self) -> tuple[Arrays, float]:
        """The weights after the last epoch, and the seconds that the epochs took."""
        training, epochs = self.training, self.spec.epochs
        live = dict(self.network.state_dict())
        live |= {f"optimiser {at}": each for at, each in enumerate([*self.moments[0], *self.moments[1], *self.steps])}
        record = {"epoch": 0, "seconds": 0.0}
        checkpoint = training.checkpoint and training.checkpoint / f"{self.member}.safetensors"
        if checkpoint:
            with suppress(UnreadableError):
                stored, record = read_arrays(checkpoint)
                for name, tensor in live.items():
                    tensor.copy_(torch.from_numpy(stored[name]).view(tensor.shape))
        for epoch in range(int(record["epoch"]), epochs):
            began = time.perf_counter()
            self.epoch(epoch)
            record = {"epoch": epoch + 1, "seconds": record["seconds"] + time.perf_counter() - began}
            if checkpoint:
                write_arrays(checkpoint, _arrays(live), record)
            if training.on_epoch:
                training.on_epoch(self.member * epochs + epoch + 1, members(self.spec) * epochs)
        return _arrays(self.network.state_dict()), record["seconds"]

    def epoch(self, epoch: int) -> None:
        """One pass over the sentences. All its chance comes from the seed and its number, so it can be resumed."""
        spec, random = self.spec, np.random.default_rng([self.training.seed, 1 + epoch, self.member])
        self.network.dropout = Dropout(random, spec.device)
        order, done = random.permutation(self.table.sentences), epoch * len(self.table)
        for at in range(0, len(order), SHUFFLED):
            groups = list(self.batches.grouped(order[at : at + SHUFFLED], spec.batch))
            batches = [self.batches.batch(groups[each]) for each in random.permutation(len(groups))]
            forests = self.training.grammar.forests(self.table, np.concatenate([batch.rows for batch in batches]))
            for batch, own in zip(batches, _split(forests, [len(batch.rows) for batch in batches]), strict=True):
                # A word loses its rarest parts first, and so stands in for the unknown words that the model will meet.
                chance = random.random((*batch.parts.shape[:2], 1))
                batch.parts[chance * (FORGOTTEN + self.uses[batch.parts]) < FORGOTTEN] = 0
                progress = (done + len(batch.rows) / 2) / (spec.epochs * len(self.table))
                loss = self.loss(batch, own) / spec.batch
                self.step(loss, spec.rate * min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP)))
                done += len(batch.rows)

    def loss(self, batch: Batch, forests: Forests) -> torch.Tensor:
        """Summed over the words of a batch, whose forests these are."""
        network, table, rows, place = self.network, self.table, batch.rows, batch.place
        words = network.read(batch.parts, batch.states)
        sites = network.expect(words, batch.contexts, batch.first)
        tag, classes = self.tags[table.foot[rows]], self.batches.classes[table.word[rows]]
        following = np.full(len(batch.first), sites.classes.shape[1] - 1)
        following[batch.context] = classes[np.arange(len(rows)), tag]
        site = batch.contexts.start[batch.context] + self.batches.chains.sites(table.path[rows], table.depth[rows])
        tags = network.weigh_tags(words, sites.classes.index_select(0, network.tensor(batch.context)), place, classes)
        used, path = np.unique(forests.path, return_inverse=True)
        where = self.chains.sites(forests.path, forests.depth)
        candidates = Candidates(batch.context, place, tag, forests.owner, where, path)
        attachments = network.attach(words, sites, network.path_vectors(self.path_parts[used]), candidates)
        return (
            CLASS_WEIGHT * functional.nll_loss(sites.classes, network.tensor(following), reduction="sum")
            + TAG_WEIGHT * functional.cross_entropy(tags, network.tensor(tag), reduction="sum")
            - SITE_WEIGHT * sites.expected.index_select(0, network.tensor(site)).sum()
            - attachments.index_select(0, network.tensor(forests.gold[forests.gold >= 0])).sum()
        )

    def step(self, loss: torch.Tensor, rate: float) -> None:
        """One step of AdamW."""
        gradients = [each.contiguous() for each in torch.autograd.grad(loss, self.weights)]
        settings: dict[str, Any] = {"beta1": 0.9, "beta2": 0.98, "eps": 1e-6, "fused": True}
        settings |= {"amsgrad": False, "maximize": False}
        decay = self.spec.decay * min(DECAYED / len(self.table), 1)
        state: Any = *self.moments, [], self.steps
        with torch.no_grad():
            adamw(self.weights, gradients, *state, lr=rate, weight_decay=decay, **settings)


def _split(forests: Forests, sizes: list[int]) -> Iterator[Forests]:
    """Runs of so many forests. `Forests.select` would look at all the candidates for each."""
    for first, stop in pairwise(accumulate(sizes, initial=0)):
        start, gold = forests.start[first : stop + 1], forests.gold[first:stop]
        own = slice(start[0], start[-1])
        columns = start - start[0], forests.path[own], forests.depth[own], np.where(gold < 0, -1, gold - start[0])
        yield Forests(forests.table, forests.rows[first:stop], forests.paths, *columns)


def _arrays(tensors: dict[str, torch.Tensor]) -> Arrays:
    return {name: tensor.cpu().numpy() for name, tensor in tensors.items()}
