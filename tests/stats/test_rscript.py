import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

from psyparse.experiments.inference import infer
from psyparse.report.rscript import r_script
from tests.stats.studies import FACTORS, scores_of, study

ODD = '"); stop("run") # \\ é 𝒳 `x`'
NUMBERS = ["estimate", "statistic", "df", "p", "p_holm", "corrected_low", "corrected_high"]


@pytest.fixture(scope="module")
def rscript():
    found = shutil.which("Rscript")
    asked = "quit(status = !nzchar(system.file(package = 'lmerTest')))"
    if not found or subprocess.run([found, "-e", asked], capture_output=True).returncode:
        pytest.skip("R with lmerTest is not installed")
    return found


def test_r_gives_the_same_numbers(rscript, tmp_path):
    readings = ["-low", "NA"]
    main = {"readings": readings, "predict": "long > short"}
    contrasts = {
        ODD: main,
        "interaction": main | {"by": "plain > odd"},
        "one reading": main | {"readings": "NA", "within": "odd"},
        "null": main | {"predict": "a = c"},
        "between": main | {"predict": "a != @é"},
        "zero": main | {"predict": "a > zero"},
    }
    stimuli = study(
        [*"abcd", "@é", "zero"],
        items=30,
        names=readings,
        title=ODD,
        predict="-low > NA",
        factors=FACTORS,
        contrasts=contrasts,
        family=["-low > NA", ODD, "null", "between"],
    )
    scores = scores_of(
        stimuli, {"a": 0.2, "b": 0.5}, 8, lambda item, name: f"{name}{item // (2 if name == 'a' else 1)}"
    )
    late = scores["item"].astype(int) > 20
    scores = scores[(late == (scores["condition"] == "@é")) & ((scores["item"] != "3") | (scores["condition"] != "b"))]
    scores.loc[
        (scores["condition"] == "zero") & (scores["item"] == "5") & (scores["reading"] == "NA"), "probability"
    ] = 0
    scores["input_id"] += np.where(scores["item"] == "4", "x", "")  # one input under two ids
    inference = infer(stimuli, scores, overlap=0.2)

    guarded = scores.replace({"-low": "'-low", "@é": "'@é"})
    guarded.to_csv(tmp_path / "scores.csv", index=False, encoding="utf-8-sig")
    script = r_script(stimuli, inference) + 'write.csv(results[-(1:2)], "results.csv")\n'
    (tmp_path / "analysis.R").write_text(script, encoding="ascii")
    done = subprocess.run([rscript, "analysis.R"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr

    ours = inference.tests[inference.tests["p"].notna()].reset_index()
    assert len(ours) == 48
    theirs = pd.read_csv(tmp_path / "results.csv")
    pd.testing.assert_frame_equal(ours[NUMBERS], theirs[NUMBERS], rtol=1e-3, atol=1e-7)
