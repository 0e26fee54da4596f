"""The analyses of human data, on small networks."""

import numpy as np
import pandas as pd
import pytest

import psyparse as pp
from psyparse.experiments.settings import Settings


@pytest.fixture
def findings(small, spec, model, monkeypatch):
    monkeypatch.setattr(Settings, "trained", lambda *_: model)
    return lambda name, data: pp.replicate(name, treebank=small, model=spec, data=data).findings[name]


def test_a_planted_effect_on_reading_times_is_found(findings, small, model, tmp_path):
    sentences = [" ".join(leaf.word for leaf in tree.tokens()[:-1]) + "." for tree in small.normalised(False)[:200]]
    stories = [pp.surprisal(pp.split_sentences(" ".join(sentences[at::5]), "wrapped"), model) for at in range(5)]
    words = pd.concat(each.assign(item=at + 1, zone=each.index + 1) for at, each in enumerate(stories))
    random = np.random.default_rng(0)
    words["meanItemRT"] = 300 + 40 * words["item"] + 8 * words["entropy"] + random.normal(0, 5, len(words))
    rows = words.sort_values("word")[["word", "zone", "item", "meanItemRT"]]
    rows.to_csv(tmp_path / "processed_wordinfo.tsv", sep="\t", index=False)
    counts = (f"{it.item}.{it.zone}.word\t1\t{it.word}\t{random.integers(1000)}\tNA\n" for it in words.itertuples())
    (tmp_path / "freqs-1.tsv").write_text("".join(counts))
    gains = findings("natural_stories", tmp_path).tables[0].frame.set_index("measure")["low"].drop("all six")
    assert gains.idxmax() == "entropy" and gains.max() > 200


def test_the_sap_analysis_pairs_every_item_with_peoples_effect(findings, data):
    result = findings("sap", data)
    items = result.plots[1].frame.query("measure == 'syntactic surprisal'")
    assert items.groupby("construction").size().tolist() == [24] * 5 and items.notna().all().all()
    effects = pd.read_csv(data / "sap" / "effects" / "ClassicGP_by_item.csv").query("item == 3 and coef == 'GPE_NPZ'")
    own = items.query("item == 3 and construction == 'NP/Z'")["people's effect (ms)"].item()
    assert own == pytest.approx(effects["mean"].sum())


def test_missing_data_are_named(findings, tmp_path):
    with pytest.raises(pp.PsyparseError, match=r"items_ClassicGP\.csv.*--data"):
        findings("sap", tmp_path)
