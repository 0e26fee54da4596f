from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.plain_torch import PlainNetwork, candidate_trees
from psyparse.grammar.attachments import Attachments
from psyparse.grammar.forests import Grammar
from psyparse.models.catalog import model_spec
from psyparse.models.network import RecursiveNetwork, initial_values
from psyparse.models.program import PathSteps, Program
from psyparse.treebank import Tree, load_treebank
from tests.trees import normalised_trees


def compare(trees, spec, rows=None, scale=2):
    table = Attachments.of(trees)
    forests = Grammar.of(table).forests(table, rows)
    labels = table.labels[:-1]  # one label is unknown to the network
    network = RecursiveNetwork(spec, scale * initial_values(spec, len(labels), seed=1))
    values, matrices = network.values.detach().clone().requires_grad_(), 15 * spec.units
    blended = (1 - spec.share) * values[:matrices] + spec.share * values[-spec.units :].repeat(15, 1)
    composed = torch.cat([blended, values[matrices : -spec.units]])
    weights = composed.detach().numpy()
    program = Program(forests, PathSteps(forests.paths, labels), replace(spec, grain=0))
    plain = PlainNetwork(weights, spec.units, labels)
    candidates = [candidate_trees(forests, at, spec.sees == "whole") for at in range(len(forests))]
    scores = [plain(each) for each in candidates]
    expected = -sum(
        each.log_softmax(0)[gold] for each, gold in zip(scores, forests.gold - forests.start[:-1], strict=True)
    )
    expected.backward()
    composed[:, : spec.units].backward(plain.weights.grad)
    flat = torch.cat(scores).detach()
    np.testing.assert_allclose(program.score(weights), flat, atol=1e-4)
    np.testing.assert_allclose(
        plain.batched(*plain.by_level([t for each in candidates for t in each])).detach(), flat, atol=1e-4
    )
    for _ in range(2):  # the second pass finds any working memory left dirty by the first
        network.zero_grad()
        loss = network(program, 0, len(forests))
        loss.backward()
        assert loss.item() == pytest.approx(expected.item(), abs=1e-4, rel=1e-5)
        np.testing.assert_allclose(network.values.grad, values.grad, atol=1e-4)


@pytest.mark.parametrize("model", ["costa2005", "sturt2003"])
def test_scores_and_gradients_match_plain_autograd(model):
    spec = model_spec(model)
    compare(load_treebank("starter").select(range(60)).normalised(spec.empties), spec, rows=range(0, 300, 7))


@settings(max_examples=25)
@given(
    st.lists(normalised_trees, min_size=1, max_size=2), st.sampled_from(["reduced", "whole"]), st.sampled_from([3, 32])
)
def test_they_match_on_random_trees(trees, sees, units):
    compare(trees, replace(model_spec(), sees=sees, units=units))


def test_a_node_with_more_than_fifteen_children_loses_none():
    noun, verb = Tree("NN", (), "x"), Tree("VBD", (), "y")
    compare([Tree("S", (Tree("NP", (noun,) * 19), Tree("VP", (verb, noun)), noun))], model_spec())


def test_saturated_units_still_match():
    compare(load_treebank("starter").select([0]).normalised(False), model_spec(), rows=range(4), scale=8)


def test_the_sampled_gradient_is_close_to_the_exact_one():
    table = Attachments.of(load_treebank("starter").select(range(300)).normalised(False))
    forests, spec = Grammar.of(table).forests(table), model_spec()
    weights = RecursiveNetwork(spec, 3 * initial_values(spec, len(table.labels), seed=1)).weights()
    exact, sampled = np.zeros((2, *weights.shape), np.float32)
    losses = [
        Program(forests, PathSteps(forests.paths, table.labels), each).loss(weights, gradient, 0, len(forests))
        for each, gradient in ((replace(spec, grain=0), exact), (spec, sampled))
    ]
    assert losses[0] == losses[1]
    assert 0 < np.linalg.norm(sampled - exact) < 0.01 * np.linalg.norm(exact)
