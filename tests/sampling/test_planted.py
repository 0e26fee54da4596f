"""Networks find a preference that was planted in their treebank, and follow it when it is changed."""

from dataclasses import replace

import numpy as np
import pytest

import psyparse as pp
from tests.planted import planted, planted_trees


def preference_for_high(result):
    scores = result.scores.pivot(index="network", columns="reading", values="probability")
    return scores.high / (scores.high + scores.low)


def quick(model="costa2005"):
    """Small batches, since there are few words to learn from."""
    return {"model": replace(pp.model_spec(model), batch=16, epochs=6), "networks": 2}


@pytest.mark.parametrize("model", ["costa2005", "sturt2003"])
def test_networks_find_the_planted_preference_and_its_reverse(items, model):
    low, high = (pp.run(items(), treebank=planted(share), jobs=1, **quick(model)) for share in (0.1, 0.9))
    assert preference_for_high(low).max() < 0.35
    assert preference_for_high(high).min() > 0.65


@pytest.mark.parametrize(
    "block", ["reverse: [low, high], by: reattaching", "ratio: {high: 9, low: 1}, by: reattaching"]
)
def test_an_experience_block_reverses_it(items, block):
    result = pp.run(items(f"experience: {{{block}}}"), treebank=planted(0.1), jobs=1, **quick())
    assert preference_for_high(result).min() > 0.65
    counts = result.frequencies.query("grain == 'frontier'").set_index(["scope", "reading"])["count"]
    assert counts["base", "high"] > 4 * counts["base", "low"]
    assert counts["treebank", "low"] > 4 * counts["treebank", "high"]
    assert any(note.startswith("Experience was changed") for note in result.notes)


def test_a_sweep_rises_with_the_dose(items, tmp_path):
    other = items(name="other.yaml")
    sweep = pp.sweep(items(), other, treebank=planted(0.3), shares=[1, 0, 0.5], compute=pp.Compute(1), **quick())
    own = sweep.means.query("file == 'items'")
    assert list(own.share) == [0, 0.5, 1] and np.allclose(own.achieved, own.share, atol=0.02)
    assert own.preference.is_monotonic_increasing and own.preference.iloc[0] < 0.1 < 0.9 < own.preference.iloc[2]
    assert sorted(set(sweep.preferences.network)) == [1, 2]
    by_network = sweep.preferences.query("file == 'items'").groupby("network")
    slopes = [np.polyfit(each.achieved, each.preference, 1)[0] for _, each in by_network]
    assert list(sweep.trends.slope) == pytest.approx([np.mean(slopes)] * 2)

    block = items("experience: {ratio: {high: 1, low: 1}, by: reattaching}", "half.yaml")
    single = preference_for_high(pp.run(block, treebank=planted(0.3), jobs=1, **quick()))
    assert list(sweep.preferences.query("file == 'items' and share == 0.5").preference) == pytest.approx(
        list(single[1:])
    )

    folder = pp.write_sweep(sweep, tmp_path / "out")
    assert "goes from" in (folder / "index.html").read_text()
    assert (folder / "figures/sweep-curves.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"shares": [0.5, 0.5]}, "Give 2 to 101"),
        ({"shares": [0, 50]}, "each from 0 to 1"),
        ({"shares": [0.5, 0.5001]}, "same cases at every share"),
        ({"readings": ["hihg", "low"]}, 'Did you mean "high"'),
        ({"readings": ["high"]}, "one reading against another"),
        ({"model": "lc-ma"}, "needs probabilities"),
        ({"networks": 0}, "replication networks"),
    ],
)
def test_a_sweep_that_could_show_nothing_is_refused(items, options, message):
    with pytest.raises(pp.PsyparseError, match=message):
        pp.sweep(items(), treebank=planted(0.3), **{"networks": 1} | options)


def test_the_controls_of_experiment_3():
    result = pp.replicate(
        "sturt2003_3_unseen",
        treebank=planted(0.1, size=1400, complex_share=0.2),
        compute=pp.Compute(1),
        **quick() | {"networks": 0},
    )
    table = result.findings["sturt2003_3_unseen"].tables[0].frame.set_index(["training", "reading"]).probability
    assert table["natural", "low"] > 2 * table["natural", "high"]
    assert table["reversed", "high"] > 2 * table["reversed", "low"]
    assert abs(table["untrained", "low"] - table["untrained", "high"]) < 0.1


def test_the_reattachment_control_undoes_a_planted_high_preference():
    three_sites = [
        pp.parse_tree(
            f"(S (NP (DT the) (NN n{number}) (PP (IN of) (NP (DT the) (NN b) (PP (IN of) (NP (DT the) (NN c)))))"
            " (SBAR (WHNP (WP who)) (S (VP (VBD sang))))) (VP (VBD left)) (. .))"
        )
        for number in range(100)
    ]
    treebank = pp.Treebank.from_trees(planted_trees(0, complex_share=0) + three_sites)
    result = pp.replicate("sturt2003_2_reattachment", treebank=treebank, compute=pp.Compute(1), **quick())
    table = result.findings["sturt2003_2_reattachment"].tables[0].frame.set_index(["networks", "training"])
    before, after = (table.loc["with such a case", name] for name in ("as drawn", "re-attached"))
    assert before.high > 0.6 and after.middle > 0.6
    ours = result.comparisons.set_index("result").ours
    assert ours["Re-attaching keeps the order of high and middle"].startswith("in 0 of 3")
