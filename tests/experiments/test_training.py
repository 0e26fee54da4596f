import json
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import psyparse as pp
from psyparse.experiments.accuracy import gold_ranks
from psyparse.grammar.paths import Kind
from psyparse.models.ranker import ranker_class

HERE = pp.Compute(jobs=1)


@pytest.fixture(scope="module")
def starter():
    return pp.load_treebank("starter")


def test_a_sample_has_disjoint_parts_within_its_pool(starter):
    samples = pp.draw_samples(starter, 5).samples
    for each in samples:
        assert [len(set(part)) for part in (each.pool, each.train, each.validation, each.test)] == [2000, 500, 100, 500]
        assert len({*each.train, *each.validation, *each.test} & set(each.pool)) == 1100
    assert len({each.seed for each in samples}) == len({frozenset(each.train) for each in samples}) == 6


def test_more_networks_reuse_the_first_ones_and_other_settings_do_not(starter):
    def cached(networks, seed=7, treebank=starter, **changes):
        spec = replace(pp.model_spec(), epochs=1, **changes)
        return [
            each.cached for each in pp.train_networks(pp.draw_samples(treebank, networks, seed, train=20), spec, HERE)
        ]

    assert cached(1) == [False, False]
    assert cached(3) == [True, True, False, False]
    assert cached(0, seed=8) == cached(0, units=9) == cached(0, treebank=starter.select(range(2399))) == [False]


@pytest.mark.parametrize("model", ["costa2005", "costa2005-modular", "sturt2003"])
def test_a_network_beats_every_baseline(starter, model):
    table = pp.accuracy_table(pp.train_networks(pp.draw_samples(starter, 0, train=250), model, HERE))
    assert table["model"][table["top1"].idxmax()] == model


def test_online_descent_learns(starter):
    draw = pp.draw_samples(starter, 0, train=100)
    before, after = (
        pp.accuracy_table(pp.train_networks(draw, replace(pp.model_spec("sturt2003-sgd"), epochs=epochs), HERE))
        for epochs in (0, 10)
    )
    assert after["top1"][0] > before["top1"][0] + 0.2


@pytest.mark.parametrize("model", ["frequency", "lc-ma", "ma-lc"])
def test_a_baseline_ranks_as_sorting_by_its_principles_does(starter, model):
    table, spec = pp.attachments_of(starter.select(range(40)), False), pp.model_spec(model)
    grammar = pp.Grammar.of(pp.attachments_of(starter.select(range(20, 400)), False))

    def key(step):
        height = -step.depth + (step.path.kind == Kind.ABOVE)
        principles = {"frequency": (), "lc-ma": (height, step.path.size), "ma-lc": (step.path.size, height)}
        return *principles[model], -grammar.counts[grammar.index[step.path]]

    expected = []
    for row in range(len(table)):
        own = table.step(row)._replace(word="")
        order = sorted(grammar.forest(table.context(row), own.path.foot), key=key)
        expected.append(order.index(own) + 1 if own in order else 0)
    assert gold_ranks(ranker_class(spec)(spec, grammar), table).tolist() == expected
    assert 0 in expected


def test_training_resumes_from_a_checkpoint_to_the_same_weights(starter, tmp_path):
    spec = replace(pp.model_spec("costa2005-modular"), epochs=3)
    training = pp.jobs_for(pp.draw_samples(starter, 0, train=40), spec)[0].packed(local=True).training
    whole = ranker_class(spec).fit(spec, training)
    epochs = []

    def stop_twice(done, total):
        epochs.append(done)
        if done in (2, 6):
            raise KeyboardInterrupt

    training = replace(training, checkpoint=tmp_path, on_epoch=stop_twice)
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            ranker_class(spec).fit(spec, training)
    np.testing.assert_array_equal(ranker_class(spec).fit(spec, training).arrays["weights"], whole.arrays["weights"])
    assert epochs == list(range(1, len(epochs) + 1))


def test_a_saved_model_evaluates_as_the_trained_one_did(cli, starter, tmp_path):
    starter.select(range(150)).write(tmp_path / "train.mrg")
    starter.select(range(150, 200)).write(tmp_path / "test.mrg")
    assert cli("train", "--train", "train.mrg", "--out", "model.safetensors").returncode == 0
    fresh = json.loads(cli("evaluate", "--train", "train.mrg", "--test", "test.mrg", "--json").stdout)
    saved = json.loads(cli("evaluate", "--model", "model.safetensors", "--test", "test.mrg", "--json").stdout)
    assert fresh["forests"] == starter.select(range(150, 200)).tokens
    assert 0.6 < fresh["top1"] == saved["top1"] < fresh["top3"] <= fresh["coverage"] < 1
    assert fresh["train_forests_per_second"] > 0
    (tmp_path / "model.safetensors").write_bytes(b"not a model")
    refused = cli("evaluate", "--model", "model.safetensors")
    assert refused.returncode == 2 and "model.safetensors: cannot be read" in refused.stderr


def test_a_trained_model_is_not_tested_on_what_it_learned(starter, tmp_path):
    small = starter.select(range(200))
    pp.train(small, "frequency", seed=1).save(file := tmp_path / "model.safetensors")
    assert pp.evaluate(small, file, seed=1).table.equals(pp.evaluate(small, "frequency", seed=1).table)
    for ranker in (file, pp.train(model="frequency", train=small)):
        with pytest.raises(pp.PsyparseError, match=r"learned from \d+ of the 20 test sentences"):
            pp.evaluate(small, ranker)
    assert pp.evaluate(model=ranker, test=starter.select(range(190, 230))).seen == 10
    with pytest.raises(pp.PsyparseError, match="already trained"):
        pp.evaluate(model=file, train=small, test=small)


def test_a_network_too_wide_for_the_kernel_is_refused(starter):
    with pytest.raises(pp.PsyparseError, match="1 to 32 units"):
        pp.train(starter.select(range(9)), replace(pp.model_spec(), units=33))


def test_the_kernel_is_right_on_a_generic_processor(tmp_path):
    test = "tests/models/test_kernel.py::test_a_node_with_more_than_fifteen_children_loses_none"
    env = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    done = subprocess.run([sys.executable, "-m", "pytest", "-q", test], env=env, capture_output=True, text=True)
    assert "1 passed" in done.stdout, done.stdout


def test_help_loads_no_heavy_library():
    code = "import sys, psyparse.cli; print(*{'torch', 'nltk', 'statsmodels', 'numpy', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
