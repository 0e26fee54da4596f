"""The recursive network as a torch module over the compiled kernel, and its training."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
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

PATIENCE = 5  # epochs without a better validation score before training stops
MOMENTUM = 0.1  # of the papers' online gradient descent


class _ForestLoss(torch.autograd.Function):
    """The kernel finds the gradient with the loss, while each forest is still in the processor's cache."""

    @staticmethod
    def forward(ctx: Any, weights: torch.Tensor, program: Program, first: int, stop: int) -> torch.Tensor:
        ctx.gradient = torch.zeros_like(weights)
        return torch.scalar_tensor(program.loss(weights.detach().numpy(), ctx.gradient.numpy(), first, stop))

    @staticmethod
    def backward(ctx: Any, *outer: torch.Tensor) -> tuple[torch.Tensor, None, None, None]:
        return ctx.gradient * outer[0], None, None, None


class RecursiveNetwork(torch.nn.Module):
    """`state(node) = tanh(label vector + sum of W[k] state(child k))`, with a linear read-out of the root's state."""

    def __init__(self, weights: np.ndarray) -> None:
        super().__init__()
        self.weights = torch.nn.Parameter(torch.tensor(weights))

    def forward(self, program: Program, first: int, stop: int) -> torch.Tensor:
        """The summed cross-entropy of a program's forests `first` up to `stop`."""
        return _ForestLoss.apply(self.weights, program, first, stop)


def initial_weights(units: int, labels: int, seed: int) -> np.ndarray:
    """Random weights in the kernel's layout. The vector for unknown labels, the last row, is zero."""
    random = np.random.default_rng([seed, 0])
    matrices = kernel.POSITIONS * units
    weights = np.zeros((matrices + labels + 2, kernel.LANES), np.float32)
    weights[: matrices + 1, :units] = random.normal(0, INIT[0] / np.sqrt(units), (matrices + 1, units))
    weights[matrices + 1 : -1, :units] = random.normal(0, INIT[1], (labels, units))
    return weights


INIT = [0.5, 0.3]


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
            adamw(*tensors, *rest, lr=rate, beta1=0.9, beta2=0.999, eps=1e-8, amsgrad=False, **shared)


@dataclass
class _Trainer:
    """Trains one network after another on the same sentences."""

    spec: ModelSpec
    training: Training
    paths: PathSteps
    networks: int
    forests: int = 0

    def accuracy(self, weights: np.ndarray, rows: np.ndarray) -> float:
        """The number of these validation words whose attachment ranks first."""
        return sum(
            np.count_nonzero(forests.gold_ranks(Program(forests, self.paths, self.spec).score(weights)) == 1)
            for forests in self.training.grammar.stream(self.training.validation, rows)
        )

    def train(self, number: int, start: np.ndarray, rows: np.ndarray, held_out: np.ndarray) -> np.ndarray:
        """The weights of the epoch that did best on the `held_out` rows."""
        spec, training = self.spec, self.training
        network = RecursiveNetwork(start)
        optimiser = _Optimiser(spec, network.weights.detach())
        live: Arrays = {name: tensor.numpy() for name, tensor in optimiser.state.items()}
        live |= {"weights": network.weights.detach().numpy(), "best": start.copy()}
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
            score = int(self.accuracy(live["weights"], held_out))
            if score >= record["best_score"]:
                live["best"][...] = live["weights"]
                record |= {"best_epoch": record["epoch"], "best_score": score}
            if checkpoint:
                write_arrays(checkpoint, live, record)
            if training.on_epoch:
                training.on_epoch(number * spec.epochs + record["epoch"], self.networks * spec.epochs)
        return live["best"]

    def epoch(self, network: RecursiveNetwork, optimiser: _Optimiser, order: np.ndarray, epoch: int) -> None:
        """One pass over the rows in `order`, building their forests on the way."""
        done = epoch * len(order)
        for forests in self.training.grammar.stream(self.training.train, order):
            program = Program(forests, self.paths, self.spec)
            for first in range(0, len(forests), self.spec.batch):
                (gradient,) = torch.autograd.grad(network(program, first, first + self.spec.batch), network.weights)
                optimiser.step(gradient, (done + first) / (self.spec.epochs * len(order)))
            done += len(forests)
        self.forests += len(order)


def train_networks(
    spec: ModelSpec, training: Training, labels: Sequence[str], modules: Mapping[str, int]
) -> tuple[np.ndarray, float, int]:
    """Train a network on every word, then a copy of it on each module's words. Also give the seconds and forests."""
    trainer = _Trainer(spec, training, PathSteps(training.grammar.paths, labels), 1 + max(modules.values(), default=0))
    train, validation = (
        np.array([modules.get(label, 0) for label in table.labels], int)[table.foot]
        for table in (training.train, training.validation)
    )
    start = initial_weights(spec.units, len(labels), training.seed)
    Program(training.grammar.forests(training.train, []), trainer.paths, spec).score(start)  # compile off the clock
    began = time.perf_counter()
    networks = [trainer.train(0, start, np.arange(len(train)), np.arange(len(validation)))]
    for module in range(1, trainer.networks):
        rows, held_out = np.flatnonzero(train == module), np.flatnonzero(validation == module)
        networks.append(trainer.train(module, networks[0], rows, held_out))
    return np.stack(networks), time.perf_counter() - began, trainer.forests
