from collections import Counter

import numpy as np
import pytest
import torch

import psyparse as pp
from benchmarks.plain_torch import PlainNetwork
from psyparse.files import shipped
from psyparse.grammar.paths import Kind, reduce_tree

SMALL = {"networks": 2, "sentences": 80, "jobs": 1}


def run(name, **options):
    return pp.run(shipped("stimuli") / f"{name}.yaml", **SMALL | options)


@pytest.fixture(scope="module")
def relative():
    return run("rc_attachment")


def test_probabilities_and_ranks_are_those_of_plain_torch_on_whole_candidate_trees(relative):
    for network in pp.train_networks(relative.draw):
        ranker = network.ranker
        plain = PlainNetwork(ranker.arrays["weights"][0], ranker.spec.units, ranker.facts["labels"])
        for each in relative.ambiguities:
            steps = ranker.grammar.forest(each.context, each.foot)
            with torch.no_grad():
                odds = plain([pp.join(reduce_tree(each.context), step) for step in steps]).softmax(0).numpy()
            rows = relative.scores.query("item == @each.trial.item and network == @network.number").set_index("reading")
            assert rows["in_grammar"].all()
            sites = [depth for depth, node in enumerate(pp.frontier(each.context)) if node.label == "NP"]
            for name, depth in (("low", sites[-1]), ("high", sites[-2])):
                own = odds[
                    [
                        step.path.kind == Kind.BELOW and step.depth == depth and step.path.tree.children[0][0] == "SBAR"
                        for step in steps
                    ]
                ]
                row = rows.loc[name]
                assert (row.probability, row.best_probability) == pytest.approx((own.sum(), own.max()), abs=1e-4)
                assert (row["rank"], row.forest_size) == (1 + np.sum(odds > own.max()), len(steps))
            assert rows["probability"].sum() + rows["left_over"].iloc[0] == pytest.approx(1)


def test_the_word_table_agrees_with_the_readings_at_the_critical_word(relative):
    critical = relative.words[relative.words["critical"]].merge(relative.scores, on=["item", "network"])
    agrees = np.isclose(critical["probability_x"], critical["best_probability"])
    assert critical[agrees].groupby(["item", "network"]).ngroups == 3 * len(relative.ambiguities)


def test_a_reading_that_the_grammar_lacks_is_added_and_flagged():
    scores = run("closure").scores
    assert not scores.query("reading == 'subject'")["in_grammar"].all()
    assert scores.query("reading == 'object'")["in_grammar"].any()
    assert (scores["probability"] > 0).all()


def test_a_heuristic_gives_ranks_and_no_probabilities():
    scores = run("rc_attachment", model="lc-ma").scores
    ranks = scores.pivot(index=["item", "network"], columns="reading", values="rank")
    assert (ranks["low"] < ranks["high"]).all()
    assert scores["probability"].isna().all()


def test_an_impossible_reading_stops_the_run_before_any_training(tmp_path, monkeypatch):
    monkeypatch.setenv("PSYPARSE_CACHE", str(tmp_path / "cache"))
    file = tmp_path / "items.yaml"
    file.write_text((shipped("stimuli") / "rc_attachment.yaml").read_text().replace("site: 2", "site: 7"))
    with pytest.raises(pp.PsyparseError, match=r'items.yaml:\d+: item 1: reading "high"'):
        pp.run(file, **SMALL)
    assert not (tmp_path / "cache" / "networks").exists()


def first_item_counts(result):
    rows = result.counts.configurations
    rows = rows[rows["items"].str.split(", ").map(lambda items: "1" in items)]
    return rows.set_index(["reading", "grain", "scope"])["count"]


def test_counts_are_those_of_a_walk_through_every_tree(relative):
    samples, expected = relative.draw.samples, Counter()
    for sentence, tree in enumerate(relative.treebank.normalised(False)):
        weights = {"treebank": 1, "base": sentence in samples[0].train}
        weights["replications"] = sum(sentence in each.train for each in samples[1:])
        context = None
        for step in pp.derive(tree):
            labels = [node.label for node in pp.frontier(context)]
            if step.path.kind == Kind.BELOW and step.path.anchor == "NP" and step.path.tree.children[0][0] == "SBAR":
                reading = {1: "low", 2: "high"}.get(labels[step.depth :].count("NP"))
                ends, who = labels[-3:] == ["NP", "PP", "NP"], step.path.foot == "WP"
                grains = {"sites": labels.count("NP") > 1, "frontier": ends, "foot": ends and who}
                grains["exact"] = ends and who and context.tokens()[-1].label == "NN"
                expected.update({(reading, g, s): ok * n for g, ok in grains.items() for s, n in weights.items()})
            context = pp.join(context, step)
    found = first_item_counts(relative)
    assert found.to_dict() == {key: expected[key] for key in found.index}
    assert len(found) == 24 and found["low", "exact", "treebank"] > 0


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("np_s", {"object": (51, 241, 4365), "clause": (16, 23, 1119)}),
        ("rc_attachment", {"low": (6, 28, 150), "high": (3, 10, 70)}),
        ("pp_to_np", {"low": (263, 522, 556), "high": (63, 177, 198)}),
        ("pp_attachment", {"np": (786, 1179, 1252), "vp": (343, 646, 849)}),
    ],
)
def test_counts_on_the_wsj_sample_are_those_found_independently(data, name, counts):
    found = first_item_counts(run(name, treebank="wsj-sample", model="frequency", networks=0))
    grains = "exact", "foot", "frontier"
    assert {reading: tuple(found[reading, grain, "treebank"] for grain in grains) for reading in counts} == counts


def test_a_faulty_item_stops_the_run_before_a_parser_is_trained_for_the_others(tmp_path, monkeypatch):
    monkeypatch.delattr("psyparse.experiments.run.propose")
    (tmp_path / "items.yaml").write_text(
        "readings: {low: {anchor: NP, site: 1}, high: {anchor: NP, site: 2}}\n"
        "items:\n- The aunt of the boy *who* sings.\n- {sentence: The boy *who* sings., tree: (NP DT NN (SBAR WP))}"
    )
    with pytest.raises(pp.PsyparseError, match="needs a second NP"):
        pp.run(tmp_path / "items.yaml", **SMALL)
