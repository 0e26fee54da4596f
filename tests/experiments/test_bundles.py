import io
import json
import zipfile
from dataclasses import replace

import pandas as pd
import pytest

import psyparse as pp
from psyparse.experiments.comparison import compare, folder_names
from psyparse.files import shipped

SMALL = {"networks": 2, "sentences": 60, "jobs": 1}
HERE = pp.Compute(jobs=1)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """A report on a private treebank, with people's choices in a file beside the stimuli."""
    folder = tmp_path_factory.mktemp("study")
    pp.load_treebank("starter").select(range(600)).write(folder / "private.mrg")
    human = "human: {measure: choices, reading: high, file: people.csv}\n"
    (folder / "items.yaml").write_text(human + (shipped("stimuli") / "pp_to_np.yaml").read_text())
    (folder / "people.csv").write_text("item,value\n" + "".join(f"{n},{n / 20}\n" for n in range(1, 13)))
    result = pp.run(folder / "items.yaml", treebank=folder / "private.mrg", seed=3, **SMALL)
    report = pp.write_report(result, folder / "reports")
    return folder, result, pp.bundle(report, folder / "items.zip", folder / "private.mrg", compute=HERE)


def test_a_bundle_holds_sample_ids_and_no_treebank_text(study):
    folder, result, bundle = study
    with zipfile.ZipFile(bundle) as archive:
        files = {name: archive.read(name).decode(errors="replace") for name in archive.namelist()}
    assert {"index.html", "stimuli.yaml", "scores.csv", "run.json", "README.txt"} <= set(files)
    samples = pd.read_csv(io.StringIO(files["samples.csv"])).query("network == 2 and part == 'train'")
    assert list(samples["line"]) == list(samples["sentence"]) == [at + 1 for at in result.draw.samples[2].train]
    examples = [text for text in result.counts.examples["before"] if text.replace(" ", "").isalpha()]
    everything = "".join(files.values())
    assert examples and all(text in (folder / "reports/items/index.html").read_text() for text in examples)
    assert not any(text in everything for text in [*examples, str(folder)])


def test_a_rerun_elsewhere_gives_the_same_numbers(study, cli, tmp_path):
    folder, _, bundle = study
    assert "--treebank" in cli("rerun", bundle).stderr
    options = "--treebank", folder / "private.mrg", "--jobs", 1, "--json"
    done = cli("rerun", bundle, *options, env={"PSYPARSE_CACHE": str(tmp_path / "empty")})
    assert json.loads(done.stdout) == {"same": True, "inputs": [], "numbers": [], "folder": "reports/items-rerun"}
    assert (tmp_path / "reports/items-rerun/human.csv").read_text() == (folder / "reports/items/human.csv").read_text()


def test_another_treebank_is_named_with_the_numbers_that_differ(study, tmp_path):
    folder, _, bundle = study
    other = pp.load_treebank("starter").select(range(1, 601))
    again = pp.rerun(bundle, other, out=tmp_path, compute=HERE)
    assert not again.same and "treebank is not the same" in again.inputs[0]
    assert again.numbers[0].startswith("scores.csv: probability differs")
    with pytest.raises(pp.PsyparseError, match="nothing was bundled"):
        pp.bundle(folder / "reports/items", tmp_path / "items.zip", other, compute=HERE)
    assert not (tmp_path / "items.zip").exists()


def test_only_a_bundle_is_replaced_or_rerun(study, tmp_path):
    mine = tmp_path / "mine.zip"
    with zipfile.ZipFile(mine, "w") as archive:
        archive.writestr("notes.txt", "mine")
    with pytest.raises(pp.PsyparseError, match="is not a bundle"):
        pp.bundle(study[1], mine)
    with pytest.raises(pp.PsyparseError, match=r"has no run\.json"):
        pp.rerun(mine)
    mine.write_bytes(study[2].read_bytes()[:5000])
    with pytest.raises(pp.PsyparseError, match="Cannot read"):
        pp.rerun(mine)


def test_a_stimulus_file_is_bundled_only_with_its_own_report(cli):
    refused = cli("bundle", shipped("stimuli") / "np_s.yaml")
    assert refused.returncode == 2 and "psyparse run" in refused.stderr


def test_runs_side_by_side_get_their_own_folders_and_one_conclusion():
    file = shipped("stimuli") / "np_s.yaml"
    results = [pp.run(file, model="frequency", networks=8, seed=seed, jobs=1) for seed in (0, 1)]
    assert compare(results).sentences == [
        "np_s.yaml, object > clause: the conclusion holds; it is supported in all 2 runs."
    ]
    failed = [replace(each, outcome="reversed") for each in results[0].inference.verdicts]
    failures = [replace(each, inference=replace(each.inference, verdicts=failed)) for each in results]
    assert "the runs agree; it is reversed in all 2 runs" in compare(failures).sentences[0]
    results.append(pp.run(file, model="lc-ma", **SMALL))
    assert folder_names(results) == ["np_s-frequency", "np_s-frequency-2", "np_s-lc-ma"]
    assert "not every run could be tested" in compare(results).sentences[0]
