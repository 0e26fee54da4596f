"""`replicate`, and the scripts for Experiments 1 and 2 of 2003 and for the 2005 paper."""

import json
import shutil
import subprocess
import sys

import pandas as pd
import pytest

import psyparse as pp
from psyparse.experiments.analyses import choose
from psyparse.files import shipped

PAPERS = "sturt2003_1", "sturt2003_2_ambiguities", "costa2005"
ONE = pp.Compute(jobs=1)


@pytest.fixture(scope="module")
def small():
    return pp.load_treebank("starter").select(range(0, 2400, 12))


def tables_of(result, name):
    return {table.name: table.frame for table in result.findings[name].tables}


def test_every_script_runs_and_they_agree_with_evaluate(small):
    result = pp.replicate(*PAPERS, treebank=small, networks=2, compute=ONE)
    assert len(result.findings) == 9 and not result.not_run
    assert not result.comparisons.ours.str.contains("nan").any()
    accuracy = 100 * pp.evaluate(small, "costa2005-whole", compute=ONE).table.top1[0]
    assert tables_of(result, "costa2005_7_enhancements")["table_7"].whole.iloc[-1] == pytest.approx(accuracy)
    assert tables_of(result, "costa2005_2_learning_curve")["learning_curve"].iloc[-1, 1] == pytest.approx(accuracy)
    assert result.notes == ["starter is model-written and model-labelled, so its results say nothing of human text."]


@pytest.mark.parametrize("model", ["frequency", "lc-ma"])
def test_a_baseline_serves_as_the_model(small, model):
    result = pp.replicate(*PAPERS, treebank=small, model=model, networks=1, compute=ONE)
    assert list(result.not_run) == ["costa2005_2_learning_curve"]
    assert not result.comparisons.ours.str.contains("nan").any()


def planted(high):
    """A treebank in which nine relative clauses of ten attach high, or low."""
    clause = "(SBAR (WHNP (WP who)) (S (NP (-NONE- *T*)) (VP (VBD sang))))"

    def tree(at):
        inner, outer = ("", clause) if high == bool(at % 10) else (clause, "")
        subject = f"(NP (DT The) (NN aunt{at}) (PP (IN of) (NP (DT the) (NN boy) {inner})) {outer})"
        return pp.parse_tree(f"(S {subject} (VP (VBD left)) (. .))")

    return pp.Treebank.from_trees(map(tree, range(300)))


@pytest.mark.parametrize(("high", "verdict"), [(False, "yes"), (True, "no")])
def test_a_planted_preference_decides_the_verdict(high, verdict):
    result = pp.replicate("sturt2003_2_ambiguities", treebank=planted(high), networks=6, compute=ONE)
    verdicts = result.comparisons.set_index("result").replicates
    assert verdicts["Relative clause: low over high"] == verdict
    assert verdicts["Relative clause: counts of low : high, frontier grain"] == verdict
    assert verdicts["NP/S"] == "not tested"


def test_a_few_cases_drawn_again_and_again_settle_no_order():
    plain = pp.parse_tree("(S (NP (DT The) (NN boy)) (VP (VBD left)) (. .))")
    treebank = pp.Treebank.from_trees([*planted(False).normalised(True)[1:4], *[plain] * 30])
    result = pp.replicate("sturt2003_2_ambiguities", treebank=treebank, model="frequency", compute=ONE)
    row = result.comparisons.set_index("result").loc["Relative clause: counts of low : high, frontier grain"]
    assert int(row.ours.split()[0]) >= 10 and row.replicates == "not tested"


def test_a_folder_shaped_like_the_penn_treebank_is_split_by_section(cli, tmp_path):
    starter, sections = pp.load_treebank("starter"), {}
    for number in range(25):
        part = starter.select(range(number * 90, number * 90 + (20 if number in (23, 24) else 6)))
        sections[number] = part
        for half in (0, 1):
            file = tmp_path / f"treebank_3/parsed/mrg/wsj/{number:02}/wsj_{number:02}{half + 1:02}.mrg"
            part.select(range(half, len(part), 2)).write(file)
    done = cli("replicate", "costa2005_1", "costa2005_7", "--treebank", "treebank_3", "--jobs", 1, "--json")
    assert done.returncode == 0, done.stderr
    folder = (tmp_path / json.loads(done.stdout)["report"]).parent
    assert "trained on 120 sentences" in (folder / "index.html").read_text()

    def table(*numbers):
        return pp.Attachments.of(tree for number in numbers for tree in sections[number].normalised(False))

    train, test = table(*range(2, 22)), table(23)
    growth = pd.read_csv(folder / "figures/costa2005_1_grammar-growth.csv").iloc[-1]
    assert (growth.sentences, growth.paths) == (120, len(train.paths))
    assert growth.coverage == pytest.approx(sum(test.paths[at] in train.paths for at in test.path) / len(test))
    job = pp.Settings(pp.load_treebank(tmp_path / "treebank_3")).job(pp.model_spec("costa2005"))
    stopped_on = sorted(job.table.words(at) for at in job.sample.validation)
    assert stopped_on == sorted(map(table(24).words, range(20)))


def test_a_changed_copy_of_a_script_runs_by_itself(small, tmp_path):
    small.write(tmp_path / "small.mrg")
    script = (shipped("analyses") / "costa2005_1_grammar.py").read_text(encoding="utf-8")
    (tmp_path / "mine.py").write_text(script.replace("STEP = 100", "STEP = 60"), encoding="utf-8")
    command = [sys.executable, "mine.py", "--treebank", "small.mrg"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    growth = pd.read_csv(tmp_path / "reports/replication-mine/figures/mine-growth.csv")
    assert growth.sentences.tolist() == [60, 120, 180]


def test_names_may_be_cut_short_and_some_analyses_wait_to_be_named():
    assert [each.name for each in choose(["Costa2005-7", "costa2005_7_enh"])] == ["costa2005_7_enhancements"]
    assert "english_spanish" in {each.name for each in choose(everything=True)} - {each.name for each in choose()}


def test_mistakes_are_named_before_any_training(tmp_path, small):
    (tmp_path / "broken.py").write_text("def analyse(:\n")
    (tmp_path / "other.py").write_text("x = 1\n")
    (tmp_path / "silent.py").write_text("def analyse(settings): pass\n")
    shutil.copy(shipped("analyses") / "costa2005_1_grammar.py", tmp_path)
    mistakes = {
        "no analysis .* sturt2003_1_accuracy": ["sturt2004"],
        "broken.py:1": [tmp_path / "broken.py"],
        "not an analysis": [tmp_path / "other.py"],
        "gave no findings": [tmp_path / "silent.py"],
        "Cannot read": [tmp_path / "absent.py"],
        "share their output": ["costa2005", tmp_path / "costa2005_1_grammar.py"],
        "no learning curve.*Nothing could be run": ["costa2005_2"],
    }
    for message, names in mistakes.items():
        with pytest.raises(pp.PsyparseError, match=f"(?s){message}"):
            pp.replicate(*names, treebank=small, model="frequency")


def test_english_and_spanish_counts_are_those_of_run(data, small):
    result = pp.replicate("english_spanish", treebank=small, model="frequency", networks=2, compute=ONE)
    counts = tables_of(result, "english_spanish")["counts"].set_index(["language", "grain"])
    spanish = pp.run(shipped("stimuli") / "rc_attachment_es.yaml", model="frequency", networks=2, jobs=1).frequencies
    for row in spanish.query("scope == 'treebank'").to_dict("records"):
        assert counts.loc[("Spanish", row["grain"]), row["reading"]] == row["count"] > 0
