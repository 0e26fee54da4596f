"""Items with no trees, and garden paths."""

import numpy as np
import pytest
import yaml

import psyparse as pp

HEAD = """\
# A study. This comment stays.
readings:
  object: {anchor: VP, site: 1, path: NP}
  clause: {anchor: VP, site: 1, path: SBAR}   # so does this
predict: [object > clause]
"""
GIVEN = "(S (NP (NN It)) (VP (VBD said) (NP (DT the) (NN word))))"
LAYOUTS = f"""{HEAD}# About the items.
items:
  - The company said *the* plan was good.   # a sentence alone
  - {{id: b, sentence: "The city said *the* road, too, was new."}}
  - id: c
    tree:
    proposed: false
    sentence: >
      She said the
      house _was_ old.
  - id: d
    sentence: It said *the* word.
    tree: {GIVEN}
  - sentence: It said the _word_.
    tree: {GIVEN}
"""
CONDITIONS = f"""{HEAD}control_readings:
  clause: {{anchor: SBAR, path: S}}
conditions:
  bare: {{control: that}}
  that:
items:
  - conditions:
      bare: The company said the plan _was_ good.
      that: The company said that the plan _was_ good.
  - conditions:
      bare: She said the old house _had_ gone.
      that: She said that the old house _had_ gone.
"""


@pytest.fixture
def annotate(tmp_path, small, model):
    def run(text=None, **options):
        if text is not None:
            (tmp_path / "items.yaml").write_text(text)
        result = pp.annotate(tmp_path / "items.yaml", treebank=small, model=model, **options)
        return result, result.path.read_text(), pp.load_stimuli(result.path).trials

    return run


def test_proposals_are_written_once_for_each_structure_and_marked(annotate):
    result, text, trials = annotate(LAYOUTS)
    for comment in (
        "# A study. This comment stays.",
        "# so does this",
        "# About the items.\nitems:",
        "# a sentence alone",
    ):
        assert comment in text
    assert [trial.words[trial.critical] for trial in trials] == ["the"] * 5
    assert [trial.proposed for trial in trials] == [True, True, True, False, False]
    assert [trial.proposed_onset for trial in trials] == [False, False, True, False, True]
    assert text.count("(S (NP DT NN) (VP VBD (NP DT)))") == 1 and trials[0].tree == trials[1].tree
    assert text.count(GIVEN) == 2 and trials[3].tree == trials[4].tree == pp.parse_tree(GIVEN)
    assert yaml.safe_load(text)["items"][1]["proposed"] is True
    least = result.table().groupby("structure", sort=False)["probability"].min()
    assert least.is_monotonic_increasing


def test_a_structure_is_mended_and_confirmed_once_and_never_overwritten(annotate):
    _, text, _ = annotate(LAYOUTS)
    text = text.replace("(NP DT NN) (VP VBD", "(NP DT NNS) (VP VBD").replace("    proposed: true\n", "")
    assert annotate(text)[1] == text
    result, _, trials = annotate(text + "  - They said *the* word was new.\n")
    assert len(result.table()) == 1 and [trial.proposed for trial in trials] == [False] * 5 + [True]
    assert all("NNS" in str(trial.tree) for trial in trials[:2])


def test_a_control_gets_its_own_left_context_and_the_same_onset(annotate):
    _, _, trials = annotate(CONDITIONS)
    assert [trial.critical for trial in trials] == [3, 4, 2, 3]
    assert str(trials[1].tree) == "(S (NP DT NN) (VP VBD (SBAR IN (S (NP DT)))))"


def test_an_item_with_no_room_for_its_readings_is_named_and_the_rest_are_written(annotate):
    result, _, trials = annotate(
        f"{HEAD}items:\n  - She said *the* word.\n"
        "  - sentence: He *left*.\n    readings: {object: {anchor: VP, site: 9}}\n"
    )
    assert [trial.ready for trial in trials] == [True, False]
    assert [(each.line, each.text[:7]) for each in result.problems] == [(8, "item 2:")]


def test_a_layout_that_cannot_take_proposals_is_left_alone(annotate, tmp_path):
    text = '{readings: {object: {anchor: VP, path: NP}}, items: ["She said *the* word."]}'
    with pytest.raises(pp.PsyparseError, match="nothing was changed"):
        annotate(text)
    assert (tmp_path / "items.yaml").read_text() == text
    (tmp_path / "other.yaml").write_text("mine")
    with pytest.raises(pp.PsyparseError, match="exists already"):
        annotate(LAYOUTS, out=tmp_path / "other.yaml")


def test_the_command(cli, model_file, tmp_path):
    (tmp_path / "items.yaml").write_text(CONDITIONS)
    done = cli("annotate", "items.yaml", "--model", model_file, "--out", "new.yaml")
    assert "4 sentences got a proposal" in done.stdout and (tmp_path / "items.yaml").read_text() == CONDITIONS
    assert "proposal of psyparse's" in "".join(note.text for note in pp.check(tmp_path / "new.yaml").notes)


def test_a_run_with_no_trees_marks_them_and_follows_the_garden_path(tmp_path, small, spec, model, monkeypatch):
    monkeypatch.setattr("psyparse.experiments.annotate.train", lambda *_, **__: model)
    twin = CONDITIONS[CONDITIONS.rindex("  - conditions") :].replace("gone", "fallen")
    (tmp_path / "items.yaml").write_text(CONDITIONS + twin)
    result = pp.run(tmp_path / "items.yaml", treebank=small, model=spec, networks=2, jobs=1)
    assert result.scores["proposed"].all()
    readings, effects = result.garden_path.readings, result.garden_path.effects
    keys = ["item", "condition", "network", "reading"]
    onset = readings[readings["offset"] == 0].merge(result.scores, on=keys)
    assert len(onset) == len(result.scores)
    np.testing.assert_allclose(onset["probability_x"], onset["probability_y"], atol=1e-6)
    clause = readings.query("item == '2' and condition == 'bare' and network == 1 and reading == 'clause'")
    assert list(clause["word"]) == ["the", "old", "house", "had"] and list(clause["disambiguating"]) == [0, 0, 0, 1]
    assert clause["probability"].iloc[-1] > clause["probability"].iloc[0]
    assert len(effects) == 9 and set(effects["control"]) == {"that"} and set(effects["word"]) == {"was", "had"}
    table = effects.query("network > 0 and item != '3'").pivot(index="item", columns="network", values="effect")
    (summary,) = result.garden_path.summary.itertuples()
    assert (summary.items, summary.networks) == (2, 2) and summary.effect == pytest.approx(
        table.mean(axis=None), abs=1e-4
    )
    assert summary.low < summary.effect < summary.high
    page = (pp.write_report(result, tmp_path / "report") / "index.html").read_text()
    assert "proposed" in page and "The garden-path effect" in page

    tags = pp.run(result.stimuli, treebank=small, model="frequency", networks=1, jobs=1).garden_path
    assert tags.effects.empty and "--model lexical" in tags.note
