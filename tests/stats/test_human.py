import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from psyparse.errors import PsyparseError
from psyparse.experiments.human import compare
from psyparse.stimuli.responses import responses
from tests.stats.studies import scores_of, study

CHOICES = {"measure": "choices", "reading": "high"}
VALUES = {item: (item * 7 % 12) / 12 for item in range(1, 13)}


def test_choices_are_correlated_over_distinct_inputs():
    stimuli = study(human=CHOICES | {"values": VALUES})
    scores = scores_of(stimuli, input_of=lambda item, _: str((item - 1) // 2))
    result = compare(stimuli, scores)
    model = scores.query("network > 0 and reading == 'high'").groupby("input_id")["probability"].mean() / 0.9
    expected = stats.spearmanr(model, np.reshape(list(VALUES.values()), (6, 2)).mean(axis=1))
    assert len(result.items) == 12 and list(result.inputs["model"]) == approx(list(model))
    assert list(result.correlations.iloc[0][["r", "p", "n"]]) == approx([expected.statistic, expected.pvalue, 6])


def test_items_that_are_one_input_give_no_correlation():
    stimuli = study(human=CHOICES | {"values": VALUES})
    result = compare(stimuli, scores_of(stimuli, input_of=lambda *_: "one"))
    assert result.correlations["r"].isna().all() and "cannot be correlated" in result.sentence


def test_reading_times_meet_surprisal_or_the_garden_path_effect():
    times = {"measure": "reading_times", "values": {item: {"a": 300 + item} for item in VALUES}}
    stimuli = study("ab", human=times | {"reading": "high"})
    scores = scores_of(stimuli)
    first = scores.query("network > 0 and reading == 'high' and item == '1' and condition == 'a'")
    assert compare(stimuli, scores).items["model"][0] == approx(-np.log2(first["probability"]).mean())

    stimuli = study("ab", human=times)
    assert "gives no garden-path effect" in compare(stimuli, scores).sentence
    effects = pd.DataFrame({"item": list("12345"), "condition": "a", "network": 1, "effect": [1.0, 3, 2, 4, 5]})
    result = compare(stimuli, scores, effects)
    assert result.correlations["r"][0] == approx(0.9) and "(item 6, a)" in result.sentence


def test_nothing_to_compare():
    assert compare(study(), scores_of(study())) is None
    stimuli = study(human=CHOICES | {"values": VALUES})
    assert "gives no share" in compare(stimuli, scores_of(stimuli).assign(probability=np.nan)).sentence
    stimuli = study(human=CHOICES | {"values": {}})
    assert compare(stimuli, scores_of(stimuli)).sentence == "There are no responses."


def from_file(folder, text, **keys):
    (folder / "norms.csv").write_text(text, encoding="utf-8")
    return responses(study("ab", path=folder / "study.yaml", human=CHOICES | {"file": "norms.csv"} | keys))


@pytest.mark.parametrize(
    "text",
    [
        "item,condition,value\n1,a,0.25\n1,b,0.5\n2,a,NA\n",
        "\ufeffNorms\n\nItem;Cond;Value\n1;A;0,25\n;;\n1;B;0,5\n",
        "item,condition,value\n1.0,ａ,0.25\n1.0,b.,.5\n",
        "item,a,b\n1,25%,50%\n2,,\n",
    ],
)
def test_a_file_as_people_save_it(tmp_path, text):
    assert from_file(tmp_path, text) == {("1", "a"): 0.25, ("1", "b"): 0.5}


@pytest.mark.parametrize("text", ["1,203.5", "1.203,5", "1 203,5", "1\xa0203.50 ms", "1.2035e3"])
def test_thousands_beyond_doubt(tmp_path, text):
    assert from_file(tmp_path, f"item;a\n1;{text}\n") == {("1", "a"): 1203.5}


def test_rows_are_chosen_from_a_longer_table(tmp_path):
    text = "item,region,mean\n1,2.0,10\n1,3.0,20\n2,2.0,30\n2,3.0,40\n"
    keys = {"column": "mean", "condition": "b"}
    assert from_file(tmp_path, text, where={"Region": 3}, **keys) == {("1", "b"): 20, ("2", "b"): 40}
    with pytest.raises(PsyparseError, match="where:"):
        from_file(tmp_path, text, **keys)
    with pytest.raises(PsyparseError, match="holds no responses"):
        from_file(tmp_path, "item,region,mean\n", **keys)


def test_a_workbook(tmp_path):
    pd.DataFrame({"item": [1, 2], "a": [1.234, 400]}).to_excel(tmp_path / "norms.xlsx", index=False)
    assert from_file(tmp_path, "", file="norms.xlsx") == {("1", "a"): 1.234, ("2", "a"): 400}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("1,a,0.3", "on line 2 too"),
        ("13,a,0.3", 'no item "13"'),
        ("2,c,0.3", 'no condition "c"'),
        ("2,a,most", "not a number"),
        ("2,a,1e999", "not a number"),
        ("2,a,0,3", "more cells"),
        ('2,a,"1,234"', "thousands"),
    ],
)
def test_a_doubtful_row_is_refused(tmp_path, line, words):
    with pytest.raises(PsyparseError, match=f"norms.csv:3: .*{words}"):
        from_file(tmp_path, f"item,condition,value\n1,a,0.25\n{line}\n")
