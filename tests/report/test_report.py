"""What a run's folder holds."""

import csv
import html
import json
import re
import shutil
import subprocess
from dataclasses import replace

import pandas as pd
import pytest

import psyparse
from benchmarks.report import factorial
from psyparse.files import shipped
from psyparse.report.pages import curly
from psyparse.report.run_tables import tables_of
from tests.report.hostile import FORMULA, INPUT, TITLE
from tests.stats.studies import sentences_of


def text_of(file):
    page = re.sub(r"<(script|style).*?</\1>", "", file.read_text(), flags=re.DOTALL)
    return " ".join(html.unescape(re.sub("<[^>]*>", "", page)).split())


def report_of(result, out, **options):
    return text_of(psyparse.write_report(result, out, **options) / "index.html")


def test_the_page_opens_with_the_answer_and_is_small(result, folder):
    text = text_of(folder / "index.html")
    assert 0 < text.index(curly(result.inference.headline)) < 400
    assert result.treebank.kind in text and result.treebank.digest in text
    for verdict in result.inference.verdicts:
        assert curly(verdict.sentence) in text
    assert (folder / "index.html").stat().st_size < 5e6


def test_the_files_hold_the_results_at_full_precision(result, folder):
    for name in ("scores", "tests", "words", "frequencies"):
        numbers = getattr(result, name).select_dtypes("float")
        read = pd.read_csv(folder / f"{name}.csv")
        assert list(read) == list(getattr(result, name))
        pd.testing.assert_frame_equal(read[list(numbers)].astype(numbers.dtypes), numbers, rtol=1e-12, atol=0)
    assert json.loads((folder / "run.json").read_text()) == json.loads(json.dumps(result.provenance()))
    assert (folder / "stimuli.yaml").read_text() == result.stimuli.path.read_text()


def test_the_manual_names_every_file_and_column(folder):
    manual = (shipped("docs") / "report.md").read_text()
    for file in folder.glob("[!.]*.*"):
        assert f"`{file.name}`" in manual
    for file in folder.glob("*.csv"):
        assert not [name for name in pd.read_csv(file, nrows=0) if not re.search(rf"`[^`\n]*\b{name}\b", manual)]


def test_the_tables_agree_with_the_scores(run_of):
    study = factorial(3)
    study["items"].append(factorial(3)["items"][0] | {"id": 4})  # one input twice
    result = run_of(study)
    tables, scores = tables_of(result), result.scores.query("network > 0 and condition == 'long_who'")
    high = scores[scores["reading"] == "high"].pivot(index="item", columns="network", values="probability")
    row = tables["readings"].frame.query("Condition == 'long_who' and Reading == 'high'").iloc[0]
    assert row["Probability"] == pytest.approx(high.drop("4").to_numpy().mean())
    assert row["SD"] == pytest.approx(high.drop("4").mean().std())
    assert row["Inputs"] == 3
    both = tables["readings"].frame.query("Condition == 'long_who'")
    assert both["Probability"].sum() + both["Left over"].sum() == pytest.approx(1)
    items = tables["items"].frame.query("Condition == 'long_who'")
    assert list(items["“high”"]) == pytest.approx(list(high.mean(axis=1)))
    assert items["Input"].iloc[0] == items["Input"].iloc[3] != items["Input"].iloc[1]
    counts = result.frequencies.set_index(["condition", "grain", "reading", "scope"])["count"]
    for *keys, base, others, whole in tables["frequencies"].frame.itertuples(index=False):
        assert [base, others, whole] == [counts[*keys, scope] for scope in ("base", "replications", "treebank")]


def test_the_manuscript_has_the_true_settings_and_a_sentence_for_each_test(result, folder):
    text, page = (folder / "manuscript.txt").read_text(), text_of(folder / "index.html")
    sample = result.draw.samples[0]
    for fact in (f"{len(sample.train)} for training", "6 replication networks", f"linearly from {result.spec.rate}"):
        assert fact in text
    for sentence in map(curly, sentences_of(result.tests)):
        assert sentence in text and sentence in page
    body, references = text.split("\nReferences\n")
    cited = set(re.findall(r"([A-Z][a-z]+)(?: et al\.| & \w+)?, (\d{4})", body))
    assert cited == set(re.findall(r"^(\w+), .*?\((\d{4})\)", references, re.MULTILINE))
    assert ("Schuirmann", "1987") in cited


def test_a_report_can_leave_out_the_treebanks_text(result, folder, tmp_path):
    shared = psyparse.write_report(result, tmp_path, treebank_text=False, name="shared")
    passages = [f"{row.before} {row.word} {row.after}" for row in result.counts.examples.itertuples()]
    assert passages and all(each in text_of(folder / "index.html") for each in passages)
    everything = text_of(shared / "index.html") + "".join(each.read_text("latin-1") for each in shared.rglob("*.*"))
    assert not [each for each in passages if each[:30] in everything or each[-30:] in everything]
    for file in folder.rglob("[!.]*.*"):  # nothing else differs: no file holds a date
        assert file.name == "index.html" or file.read_bytes() == (shared / file.relative_to(folder)).read_bytes()


@pytest.mark.parametrize("name", ["..", "../up", "/root", "."])
def test_a_report_stays_inside_its_folder(result, tmp_path, name):
    with pytest.raises(psyparse.PsyparseError, match="cannot be named"):
        psyparse.write_report(result, tmp_path / "out", name=name)


def test_a_model_that_gives_only_ranks(run_of, tmp_path):
    result = run_of(shipped("stimuli") / "rc_attachment.yaml", model="lc-ma", networks=2)
    text = report_of(result, tmp_path, png=True)
    assert "ranks only" in text and "no weights to train" in text
    assert not re.search(r"\b(nan|None)\b", text + psyparse.summary(result))
    assert (tmp_path / "rc_attachment/figures/networks.png").read_bytes().startswith(b"\x89PNG")


def test_one_reading_and_nothing_to_test(run_of, tmp_path):
    item = {"id": 1, "sentence": "The boy *who* sang.", "tree": "(NP DT NN (SBAR (WHNP WP)))"}
    result = run_of({"readings": {"only": {"anchor": "NP", "path": "SBAR"}}, "items": [item]}, networks=0)
    text = report_of(result, tmp_path)
    assert "nothing to test" in text and "Results" not in text and not re.search(r"\b(nan|None)\b", text)


def test_cautions_stand_under_the_answer(run_of, tmp_path):
    treebank = tmp_path / "mine.mrg"
    lines = (shipped("psyparse") / "treebank/starter/civic.mrg").read_text().splitlines()[:60]
    treebank.write_text("\n".join([*lines, "(S (NP (DT The) (NN end)) (VP (VBD came)"]))
    stimuli = psyparse.load_stimuli(shipped("stimuli") / "closure.yaml")
    stimuli = stimuli.with_trials(replace(trial, proposed=trial.item == "2") for trial in stimuli.trials)
    result = run_of(stimuli, treebank=treebank, model="frequency", networks=1)
    page = report_of(result, tmp_path)
    for text in (page[: page.index("Verdicts")], curly(psyparse.summary(result)), psyparse.notebook_html(result)):
        assert "(user-supplied)" in text and "1 tree." in text
        assert "the tree of 1 of 12 sentences" in text and "lacked a path for “subject” in every item" in text
        assert "flagged" not in text and "is a proposal" not in text
    assert "needs a new cover. proposed tree" in page and "not in the grammar" in page


def test_changed_experience_is_described(run_of, tmp_path):
    result = run_of(factorial(2) | {"experience": {"replace": "high"}}, model="frequency", networks=1)
    page = report_of(result, tmp_path)
    assert curly(result.draw.notes[-1]) in page[: page.index("Verdicts")]
    assert curly(result.draw.notes[-1]) in (tmp_path / "study/manuscript.txt").read_text()
    assert (pd.read_csv(tmp_path / "study/experience.csv")["after"] == 0).all()


def test_the_garden_path(run_of, tmp_path):
    def cells(verb, noun):
        start = "(SBAR IN (S (NP NNP) (VP VBD{}))"
        return {
            "bare": {"sentence": f"While Mary {verb} *the* {noun} _fell_.", "tree": start.format(" (NP DT)") + ")"},
            "comma": {
                "sentence": f"While Mary {verb}, *the* {noun} _fell_.",
                "tree": f"(S {start.format('')}) (, ,) (NP DT))",
            },
        }

    readings = {"object": {"anchor": "VP", "path": "NP"}, "subject": {"above": "S", "path": "NP"}}
    control = {"readings": {"subject": {"anchor": "S", "path": "NP"}}}
    pairs = [("knitted", "sock"), ("read", "old book"), ("painted", "big red door")]
    study = {
        "conditions": {"bare": {"readings": readings, "control": "comma"}, "comma": control},
        "items": [{"id": verb, "conditions": cells(verb, noun)} for verb, noun in pairs],
    }
    assert "--model lexical" in report_of(run_of(study, model="frequency", networks=0), tmp_path)
    assert not list(tmp_path.rglob("garden_path.*"))
    result = run_of(study, model=replace(psyparse.model_spec("lexical"), epochs=1, units=16), networks=1)
    page, effects = report_of(result, tmp_path), pd.read_csv(tmp_path / "study/garden_path.csv")
    assert f"barecomma3{effects.query('network == 1')['effect'].mean():.2f}".replace("-", "−") in page
    assert (tmp_path / "study/figures/garden_path.pdf").exists()
    assert "validation sentences" not in page  # this model keeps its last weights


def test_the_index_sets_runs_side_by_side(run_of, tmp_path):
    results = [run_of(shipped("stimuli") / "rc_attachment.yaml", model=name) for name in ("costa2005", "lc-ma")]
    index = psyparse.write_index(list(zip(results, [tmp_path / "a #1", tmp_path / "b"], strict=True)), tmp_path)
    assert 'href="a%20%231/index.html"' in index.read_text()
    assert all(curly(each.inference.headline) in text_of(index) for each in results)
    assert "untestable with lc-ma" in text_of(index)
    assert list(pd.read_csv(tmp_path / "comparison.csv")["model"]) == ["costa2005", "lc-ma"]


def test_no_cell_is_a_formula_and_no_summary_moves_the_cursor(hostile, hostile_folder):
    for file in hostile_folder.glob("*.csv"):
        cells = {cell for row in csv.reader(file.read_text().splitlines()) for cell in row}
        assert not [cell for cell in cells if re.match(r"[=+@]|-(?![\d.]+(e-?\d+)?$)", cell)], file.name
    assert f"'{FORMULA}" in set(pd.read_csv(hostile_folder / "words.csv")["word"])
    assert psyparse.summary(hostile).startswith(TITLE.replace("\x1b", " "))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_latex_compiles_and_prints_hostile_text_as_it_stands(hostile_folder, tmp_path):
    needed = subprocess.run(["kpsewhich", "forest.sty", "booktabs.sty"], capture_output=True)
    if needed.returncode or not shutil.which("pdftotext"):
        pytest.skip("this needs LaTeX's forest and booktabs packages, and pdftotext")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", f"-output-directory={tmp_path}", "manuscript"]
    done = subprocess.run(command, cwd=hostile_folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    printed = subprocess.run(["pdftotext", tmp_path / "manuscript.pdf", "-"], capture_output=True, text=True).stdout
    for text in (FORMULA, "<script>", "$x$", INPUT, "PRP$", "[a,b]", "50%"):
        assert text in printed


def test_the_manuscript_says_once_what_was_left_out_or_could_not_be_tested(run_of, tmp_path):
    sentence = "The aunt of the boy *who* sings."
    file = {
        "readings": {"low": {"anchor": "NP", "site": 1}, "high": {"anchor": "NP", "site": 2}},
        "tree": "(NP DT NN (PP IN (NP DT NN (SBAR (WHNP WP)))))",
        "conditions": ["a", "b"],
        "contrasts": {"c": {"readings": "low", "predict": "a > b"}},
        "items": [{"conditions": {"a": sentence, "b": sentence}}, {"conditions": {"a": sentence}}],
    }
    folder = psyparse.write_report(run_of(file, model="frequency", networks=1), tmp_path)
    text = (folder / "manuscript.txt").read_text()
    assert text.count("exactly zero") == text.count("Left out for lack of a condition") == 1


def test_networks_that_lack_a_path_are_counted_item_by_item(run_of):
    result = run_of(factorial(2), model="frequency", networks=2)
    scores = result.scores
    lacking = (scores["reading"] == "high") & ((scores["item"] == scores["item"][0]) | (scores["network"] == 1))
    text = psyparse.summary(replace(result, scores=scores.assign(in_grammar=~lacking)))
    assert '1 to 3 of the 3 networks lacked a path for "high" in every item' in text and "Every network" not in text
