"""The recursive network as a torch module over the compiled kernel, and its training."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from torch.optim.adamw import adamw
from torch.optim.sgd import sgd

from psyparse.models import kernel
from psyparse.models.catalog import ModelSpec
from psyparse.models.program import PathSteps, Program
from psyparse.models.ranker import Training
from psyparse.store import Arrays, UnreadableError, read_arrays, write_arrays

PATIENCE = 5  # epochs of clearly worse validation scores before training stops
SPREAD = 0.36  # the standard deviation of being right, at about 85%
STEPS = 80  # in an epoch: a training set too small for so many gets smaller batches, at a lower rate
PASSED = 0.45  # of a child's state, before any training
MOMENTUM = 0.1  # of the papers' online gradient descent


class _ForestLoss(torch.autograd.Function):
    """The kernel finds the gradient with the loss, while each forest is still in the processor's cache."""

    @staticmethod
    def forward(
        ctx: Any, parameters: torch.Tensor, network: RecursiveNetwork, program: Program, first: int, stop: int
    ) -> torch.Tensor:
        # In numpy, since each torch operation on so small an array would cost as much as several forests.
        weights, gradient = network.weights(), np.zeros(parameters.shape, np.float32)
        loss = program.loss(weights, gradient[: len(weights)], first, stop)
        own, common = network.matrices(gradient)
        common[...] = network.share * own.sum(0)
        own *= 1 - network.share
        ctx.gradient = torch.from_numpy(gradient)
        return torch.scalar_tensor(loss)

    @staticmethod
    def backward(ctx: Any, *outer: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        return ctx.gradient * outer[0], None, None, None, None


class RecursiveNetwork(torch.nn.Module):
    """`state(node) = tanh(label vector + sum of W[k] state(child k))`, with a linear read-out of the root's state.

    `W[k]` is learned as a blend of its own matrix and one that is common to all positions, so that rare positions
    profit from frequent ones. The parameters are the kernel's rows, then the common matrix.
    """

    def __init__(self, spec: ModelSpec, values: np.ndarray) -> None:
        super().__init__()
        self.units, self.share = spec.units, spec.share
        self.values = torch.nn.Parameter(torch.tensor(values))
        self.array = self.values.detach().numpy()

    def matrices(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Views of the positions' own matrices and the common one, in an array shaped like the parameters."""
        return rows[: kernel.POSITIONS * self.units].reshape(kernel.POSITIONS, self.units, -1), rows[-self.units :]

    def weights(self) -> np.ndarray:
        """The weights in the kernel's layout."""
        rows = kernel.rows(len(self.array))
        rows[...] = self.array
        own, common = self.matrices(rows)
        own *= 1 - self.share
        own += self.share * common
        return rows[: -self.units]

    def forward(self, program: Program, first: int, stop: int) -> torch.Tensor:
        """The summed cross-entropy of a program's forests `first` up to `stop`."""
        return _ForestLoss.apply(self.values, self, program, first, stop)


def initial_values(spec: ModelSpec, labels: int, seed: int) -> np.ndarray:
    """Random parameters, with a zero vector for unknown labels.

    Each `W[k]` starts by passing part of a child's state on: otherwise no gradient would reach deep attachments.
    """
    random, units = np.random.default_rng([seed, 0]), spec.units
    matrices = kernel.POSITIONS * units
    values = np.zeros((matrices + labels + 2 + units, kernel.LANES), np.float32)
    values[: matrices + 1, :units] = random.normal(0, 0.3 / np.sqrt(units), (matrices + 1, units))
    values[matrices + 1 : matrices + 1 + labels, :units] = random.normal(0, 0.3, (labels, units))
    if spec.share:
        values[-units:, :units] = PASSED / spec.share * np.eye(units)
    else:
        values[:matrices, :units] += PASSED * np.tile(np.eye(units), (kernel.POSITIONS, 1))
    return values


class _Optimiser:
    """torch's functional optimisers: the classes would import its compiler, which takes longer than a network."""

    def __init__(self, spec: ModelSpec, weights: torch.Tensor) -> None:
        self.spec, self.weights = spec, weights
        self.state = {"mean": torch.zeros_like(weights), "square": torch.zeros_like(weights), "count": torch.zeros(1)}

    def step(self, gradient: torch.Tensor, progress: float) -> None:
        spec, tensors = self.spec, ([self.weights], [gradient], [self.state["mean"]])
        shared: dict[str, Any] = {"fused": True, "weight_decay": spec.decay, "maximize": False}
        if spec.optimiser == "sgd":
            sgd(*tensors, lr=spec.rate, momentum=MOMENTUM, dampening=0, nesterov=False, **shared)  # type: ignore[arg-type]
        else:
            rest: Any = [self.state["square"]], [], [self.state["count"]]
            rate = spec.rate * (1 - progress)
            adamw(*tensors, *rest, lr=rate, beta1=0.9, beta2=0.99, eps=1e-8, amsgrad=False, **shared)


@dataclass
class _Trainer:
    """Trains one network after another on the same sentences."""

    specs: Sequence[ModelSpec]  # each network's
    training: Training
    paths: PathSteps
    forests: int = 0

    def accuracy(self, weights: np.ndarray, rows: np.ndarray) -> int:
        """The number of these validation words whose attachment ranks first."""
        return sum(
            int(np.sum(forests.gold_ranks(Program(forests, self.paths, self.specs[0]).score(weights)) == 1))
            for forests in self.training.grammar.stream(self.training.validation, rows)
        )

    def train(self, number: int, start: np.ndarray, rows: np.ndarray, held_out: np.ndarray) -> np.ndarray:
        """The parameters of the last epoch that was within a standard error of the best on the `held_out` rows."""
        spec, training = self.specs[number], self.training
        batch = min(spec.batch, max(len(rows) // STEPS, 8))
        spec = replace(spec, batch=batch, rate=spec.rate * (batch / spec.batch) ** 0.5)
        network = RecursiveNetwork(spec, start)
        optimiser = _Optimiser(spec, network.values.detach())
        live: Arrays = {name: tensor.numpy() for name, tensor in optimiser.state.items()}
        live |= {"values": network.array, "best": start.copy()}
        record = {"epoch": 0, "best_epoch": 0, "best_score": -1}
        checkpoint = training.checkpoint and training.checkpoint / f"{number}.safetensors"
        if checkpoint:
            with suppress(UnreadableError):
                stored, record = read_arrays(checkpoint)
                for name, array in live.items():
                    array[...] = stored[name]
        while record["epoch"] < min(spec.epochs, record["best_epoch"] + PATIENCE):
            order = np.random.default_rng([training.seed, 1 + number, record["epoch"]]).permutation(rows)
            self.epoch(network, optimiser, order, record["epoch"])
            record["epoch"] += 1
            score = self.accuracy(network.weights(), held_out)
            if score >= record["best_score"] - SPREAD * np.sqrt(len(held_out)):
                live["best"][...] = network.array
                record |= {"best_epoch": record["epoch"], "best_score": max(score, record["best_score"])}
            if checkpoint:
                write_arrays(checkpoint, live, record)
            if training.on_epoch:
                epochs = [each.epochs for each in self.specs]
                training.on_epoch(sum(epochs[:number]) + record["epoch"], sum(epochs))
        return live["best"]

    def epoch(self, network: RecursiveNetwork, optimiser: _Optimiser, order: np.ndarray, epoch: int) -> None:
        """One pass over the rows in `order`, building their forests on the way."""
        spec, done = optimiser.spec, epoch * len(order)
        for forests in self.training.grammar.stream(self.training.train, order):
            program = Program(forests, self.paths, spec)
            for first in range(0, len(forests), spec.batch):
                (gradient,) = torch.autograd.grad(network(program, first, first + spec.batch), network.values)
                optimiser.step(gradient, (done + first) / (spec.epochs * len(order)))
            done += len(forests)
        self.forests += len(order)


def train_networks(
    spec: ModelSpec, training: Training, labels: Sequence[str], modules: Mapping[str, int]
) -> tuple[np.ndarray, float, int]:
    """Train a network on every word, then a copy of it on each module's words. Also give the seconds and forests."""
    refining = replace(spec, epochs=round(spec.epochs * 0.6), rate=spec.rate / 2)
    specs = [spec] + [refining] * max(modules.values(), default=0)
    trainer = _Trainer(specs, training, PathSteps(training.grammar.paths, labels))
    train, validation = (
        np.array([modules.get(label, 0) for label in table.labels], int)[table.foot]
        for table in (training.train, training.validation)
    )
    start = initial_values(spec, len(labels), training.seed)
    Program(training.grammar.forests(training.train, []), trainer.paths, spec).score(start)  # compile off the clock
    began = time.perf_counter()
    networks = [trainer.train(0, start, np.arange(len(train)), np.arange(len(validation)))]
    for module in range(1, len(specs)):
        rows, held_out = np.flatnonzero(train == module), np.flatnonzero(validation == module)
        networks.append(trainer.train(module, networks[0], rows, held_out))
    weights = np.stack([RecursiveNetwork(spec, each).weights() for each in networks])
    return weights, time.perf_counter() - began, trainer.forests
