"""Training against plain PyTorch, and the kernel against the machine's float32 matrix rate, all on one core.

python -m benchmarks.kernel [TREEBANK]; docs/performance.md says how to compile for an older processor.
"""

import sys
from typing import Any

import numpy as np
import torch

import psyparse as pp
from benchmarks.plain_torch import Level, PlainNetwork, candidate_trees
from benchmarks.timing import show, timed
from psyparse.models.program import PathSteps, Program
from psyparse.models.ranker import Training, ranker_class

BATCHES = 16  # plain PyTorch gets only so many, and its time is scaled up
Batch = tuple[list[Level], torch.Tensor, torch.Tensor, torch.Tensor]


def _batch(plain: PlainNetwork, forests: pp.Forests) -> Batch:
    trees = [tree for at in range(len(forests)) for tree in candidate_trees(forests, at, whole=False)]
    return *plain.by_level(trees), torch.tensor(forests.owner), torch.tensor(forests.gold)


def _descend(plain: PlainNetwork, optimiser: torch.optim.Optimizer, batches: list[Batch]) -> None:
    for levels, roots, owner, gold in batches:
        scores = plain.batched(levels, roots)
        totals = torch.zeros(len(gold)).index_add(0, owner, scores.exp())
        optimiser.zero_grad()
        (totals.log() - scores[gold]).sum().backward()
        optimiser.step()


def _plain(ranker: pp.Ranker, training: Training) -> tuple[float, float]:
    """Seconds a forest: to build its trees and tensors, and to learn from them."""
    spec = ranker.spec
    plain = PlainNetwork(ranker.arrays["weights"][0], spec.units, ranker.facts["labels"])
    optimiser = torch.optim.AdamW(plain.parameters(), 0.001, fused=True)
    rows = np.random.default_rng(0).permutation(len(training.train))[: BATCHES * spec.batch].reshape(BATCHES, -1)
    building, batches = timed(lambda: [_batch(plain, training.grammar.forests(training.train, each)) for each in rows])
    learning = min(timed(_descend, plain, optimiser, batches)[0] for _ in range(3))
    return building / rows.size, learning / rows.size


def _arithmetic(ranker: pp.Ranker, training: Training) -> dict[str, Any]:
    """Only the candidates' own matrix products count: no left context, no padding to 32 lanes, no `tanh`."""
    forests, paths = training.grammar.forests(training.train), PathSteps(ranker.grammar.paths, ranker.facts["labels"])
    flops = 2 * ranker.spec.units**2 * int((forests.depth + paths.sizes[forests.path]).sum())
    program, square = Program(forests, paths, ranker.spec), torch.rand(1024, 1024)
    ours = min(timed(program.score, ranker.arrays["weights"][0])[0] for _ in range(5))
    rate = 2 * 1024**3 / min(timed(torch.mm, square, square)[0] for _ in range(10))
    task = f"score forests, at {flops / ours / 1e9:.0f} GFLOP/s"
    return {"task": task, "peer": f"torch.mm, at {rate / 1e9:.0f}", "ours_s": ours, "peer_s": flops / rate}


def measure(treebank: str = "starter") -> list[dict[str, Any]]:
    """One replication network. Our time takes in building the forests, and validation after each epoch."""
    job = pp.jobs_for(pp.draw_samples(pp.load_treebank(treebank), 0))[0]
    training, threads = job.packed(local=False).training, torch.get_num_threads()
    torch.set_num_threads(1)
    ours, ranker = min((timed(ranker_class(job.spec).fit, job.spec, training) for _ in range(3)), key=lambda it: it[0])
    forests = ranker.facts["train_forests"]
    building, learning = _plain(ranker, training)
    task = f"train on {treebank}, {forests / ours:,.0f} forests a second"
    peers = {"plain PyTorch": building + learning, "plain PyTorch, its tensors ready": learning}
    rows = [{"task": task, "peer": peer, "ours_s": ours, "peer_s": each * forests} for peer, each in peers.items()]
    rows.append(_arithmetic(ranker, training))
    torch.set_num_threads(threads)
    return rows


if __name__ == "__main__":
    show(measure(*sys.argv[1:]))
