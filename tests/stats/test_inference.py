import io

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from psyparse.experiments.inference import infer
from psyparse.report import apa
from psyparse.stats import holm
from psyparse.stats.battery import MIN_F, MIXED, WELCH, WILCOXON
from tests.stats.studies import FACTORS, read, scores_of, sentences_of, study

SIMPLE = study(predict="low > high")
LONGER = {"readings": ["low", "high"], "predict": "b > a"}
PAIRED = study("ab", contrasts={"length": LONGER})


def analyse(stimuli, scores, **options):
    """Whatever the data, every missing p has its reason, and every test its sentence."""
    result = infer(stimuli, scores, overlap=0.2, **options)
    assert (result.tests["note"][result.tests["p"].isna()] != "").all()
    for text in [result.headline, *sentences_of(result.tests), *(verdict.sentence for verdict in result.verdicts)]:
        assert text.endswith(".") and "nan" not in text.lower() and "inf" not in text
    return result


def row(result, method):
    return result.tests[result.tests["method"] == method].iloc[0]


def test_the_papers_test_is_on_mean_probabilities_of_distinct_inputs_without_the_base():
    scores = scores_of(SIMPLE, {"": 0.1}, input_of=lambda item, _: str(min(item, 3)))
    scores.loc[scores["network"] == 0, "probability"] = 0.0
    wide = scores[(scores["network"] > 0) & scores["item"].isin(["1", "2", "3"])]
    wide = wide.pivot(index=["network", "item"], columns="reading", values="probability")
    means, odds = wide.groupby("network").mean(), np.log(wide["low"] / wide["high"]).groupby("network").mean()
    expected = stats.wilcoxon(means["low"], means["high"], method="asymptotic", correction=True)
    result = analyse(SIMPLE, scores)
    test = row(result, WILCOXON)
    assert (test["statistic"], test["p"]) == approx((expected.statistic, expected.pvalue))
    assert (test["n"], test["k"], test["inputs"], test["items"]) == (20, (means["low"] > means["high"]).sum(), 3, 12)
    assert test["corrected_high"] == approx(odds.mean() + stats.t.ppf(0.975, 19) * odds.std() * (1 / 20 + 0.2) ** 0.5)
    shown = result.means.query("network > 0 and reading == 'low'")
    assert list(shown["probability"]) == approx(list(means["low"]))


@pytest.mark.parametrize(
    ("predict", "odds", "outcome", "words"),
    [
        ("low > high", 1, "supported", '"low" is preferred to "high"'),
        ("low > high", -1, "reversed", '"high" is preferred to "low"'),
        ("high > low", -1, "supported", '"high" is preferred to "low"'),
        ("low > high", 0, "not supported", "neither"),
        ("low = high", 0, "equivalent", "within 0.4 of zero"),
        ("low = high", 0.5, "not supported", "not shown"),
        ("low = high", -2, "different", '"high" is preferred to "low"'),
        (None, -1, "different", '"high" is preferred to "low"'),
        (None, 0, "inconclusive", "neither"),
    ],
)
def test_outcomes(predict, odds, outcome, words):
    stimuli = study(predict=predict) if predict else study()
    result = analyse(stimuli, scores_of(stimuli, {"": odds}))
    (verdict,) = result.verdicts
    assert (verdict.outcome, verdict.unit) == (outcome, "crossed") and MIXED in verdict.method
    assert words in verdict.sentence.lower() and words in result.headline


@pytest.mark.parametrize(
    ("inputs", "networks", "unit", "method"),
    [
        (6, 6, "crossed", MIXED),
        (6, 2, "crossed", MIN_F),
        (6, 1, "items", "t test"),
        (6, 0, "", "none"),
        (5, 6, "networks", WILCOXON),
        (1, 20, "networks", WILCOXON),
        (5, 5, "", "none"),
        (1, 1, "", "none"),
    ],
)
def test_the_verdict_rests_on_what_there_is_enough_of(inputs, networks, unit, method):
    scores = scores_of(SIMPLE, {"": 3}, networks, lambda item, _: str(item % inputs))
    (verdict,) = analyse(SIMPLE, scores).verdicts
    assert (verdict.unit, verdict.method, verdict.outcome) == (unit, method, "supported" if unit else "untestable")
    assert '"low" is preferred to "high"' in verdict.sentence


def test_copies_of_items_change_nothing():
    scores = scores_of(PAIRED, {"b": 0.3})
    copies = scores[scores["item"] < "3"]
    more = pd.concat([scores, copies.assign(item=copies["item"] + "x"), copies.assign(item=copies["item"] + "y")])
    before, after = (
        analyse(PAIRED, each).tests.drop(columns=["items", "note"]) for each in (scores, more.sample(frac=1))
    )
    pd.testing.assert_frame_equal(before, after)


def test_items_that_share_a_control_are_one_unit():
    scores = scores_of(PAIRED, input_of=lambda item, name: f"a{item % 3}" if name == "a" else f"b{item}")
    result = analyse(PAIRED, scores)
    assert result.verdicts[0].unit == "networks"
    assert row(result, "t test")["n"] == 3 and "share an input" in row(result, "t test")["note"]


def test_inputs_with_the_very_same_scores_are_one():
    scores = scores_of(SIMPLE, {"": 1}, input_of=lambda item, _: str(item % 7))
    noise = 1 + 1e-7 * np.random.default_rng(0).standard_normal(len(scores))
    unmarked = analyse(SIMPLE, scores.assign(input_id=scores["item"], probability=scores["probability"] * noise))
    assert set(unmarked.tests["inputs"]) == set(unmarked.means["inputs"]) == {7}
    pd.testing.assert_frame_equal(unmarked.tests, analyse(SIMPLE, scores).tests, rtol=1e-4)


def test_arithmetic_noise_between_conditions_is_no_effect():
    scores = scores_of(PAIRED, input_of=lambda item, _: str(item))
    scores.loc[(scores["condition"] == "b") & (scores["reading"] == "low"), "probability"] *= 1 + 1e-7
    assert "cannot tell apart" in analyse(PAIRED, scores).verdicts[0].sentence


def test_a_control_with_one_candidate_does_not_join_the_items():
    stimuli = study("ab", contrasts={"cue": {"readings": "low", "predict": "b > a"}})
    scores = scores_of(stimuli).query("condition == 'a' or reading == 'low'")
    scores.loc[scores["condition"] == "b", "probability"] = 1.0
    assert set(analyse(stimuli, scores).tests["inputs"]) == {12}


def test_networks_with_the_very_same_scores_are_one():
    one = scores_of(SIMPLE, {"": 1}, networks=0)
    result = analyse(SIMPLE, pd.concat([one.assign(network=network) for network in range(21)]))
    assert result.verdicts[0].unit == "items" and np.isnan(row(result, WILCOXON)["p"])


@pytest.mark.parametrize("predict", ["long > short", "long = short"])
def test_a_factor_that_the_model_cannot_see(predict):
    factors = {"length": {"short": list("abc"), "long": list("def")}}
    stimuli = study("abcdef", factors=factors, contrasts={"length": LONGER | {"predict": predict}})
    result = analyse(stimuli, scores_of(stimuli, input_of=lambda item, name: f"{item} {ord(name) % 3}"))
    assert result.tests["p"].isna().all() and "cannot tell apart" in result.verdicts[0].sentence


def test_an_item_that_lacks_a_cell_is_named():
    scores = scores_of(PAIRED, {"b": 1})
    result = analyse(PAIRED, scores[(scores["item"] != "7") | (scores["condition"] == "a")])
    assert result.tests["note"].str.contains(r"1 item \(7\)").all()
    assert list(result.tests["p"]) == approx(list(analyse(PAIRED, scores[scores["item"] != "7"]).tests["p"]))
    assert analyse(PAIRED, scores[scores["condition"] == "a"]).verdicts[0].outcome == "untestable"


def test_conditions_between_items():
    scores = scores_of(PAIRED, {"b": 1})
    scores = scores[(scores["item"].astype(int) > 6) == (scores["condition"] == "a")]
    result = analyse(PAIRED, scores)
    wide = scores[scores["network"] > 0].pivot(index=["condition", "item", "network"], columns="reading")["probability"]
    odds = np.log(wide["low"].astype(float) / wide["high"].astype(float)).groupby(["condition", "item"]).mean()
    assert row(result, WELCH)["p"] == approx(stats.ttest_ind(odds["b"], odds["a"], equal_var=False).pvalue)
    assert (result.verdicts[0].method, result.verdicts[0].outcome) == (MIN_F, "supported")


@pytest.mark.parametrize(("predict", "outcome"), [("low > high", "supported"), ("low = high", "untestable")])
def test_a_probability_of_zero_is_not_given_a_logarithm(predict, outcome):
    stimuli = study(predict=predict)
    scores = scores_of(stimuli, {"": 1})
    scores.loc[(scores["item"] == "2") & (scores["reading"] == "high"), "probability"] = 0.0
    result = analyse(stimuli, scores)
    assert result.verdicts[0].outcome == outcome
    assert set(result.tests["scale"]) == {"probability"} and result.tests["log_odds"].isna().all()


def test_main_effects_simple_effects_and_interactions():
    main = LONGER | {"predict": "short < long"}
    contrasts = {"main": main, "simple": main | {"within": "odd"}, "both": main | {"by": "plain > odd"}}
    stimuli = study("abcd", factors=FACTORS, contrasts=contrasts)
    result = analyse(stimuli, scores_of(stimuli, {"b": 1, "c": 1, "d": 4}, spread=0.001))
    assert list(result.tests.query("method == @MIXED")["estimate"]) == approx([2, 3, -2], abs=0.01)
    assert [verdict.outcome for verdict in result.verdicts] == ["supported", "supported", "reversed"]
    assert "higher in long than in short within odd" in result.verdicts[1].sentence
    assert "more positive in odd than in plain" in result.verdicts[2].sentence


def test_holm_covers_the_declared_family():
    family = ["low>high in a", "low > high in b", "length"]
    stimuli = study("abc", predict="low > high", contrasts={"length": LONGER}, family=family)
    result = analyse(stimuli, scores_of(stimuli, {"a": 0.2, "b": 0.4, "c": 0.3}))
    for _, tests in result.tests.groupby("method"):
        inside = tests[tests["condition"] != "c"]
        assert list(inside["p_holm"]) == approx(holm(inside["p"])) and tests["p_holm"].isna().sum() == 1
    assert "outside the corrected family" in result.verdicts[2].sentence


def test_ranks_alone_are_not_tested():
    scores = scores_of(SIMPLE, {"": -3}).assign(probability=np.nan)
    result = analyse(SIMPLE, scores, probabilities=False)
    assert result.headline == '"high" ranks above "low" in 12 of 12 distinct inputs.'
    assert result.tests["p"].isna().all() and "no test applies" in result.verdicts[0].sentence


def test_scores_read_back_from_a_file():
    scores = scores_of(SIMPLE, {"": 1})
    again = pd.read_csv(io.StringIO(scores.to_csv(index=False)))
    pd.testing.assert_frame_equal(analyse(SIMPLE, scores).tests, analyse(SIMPLE, again).tests)


def test_apa_sentences():
    tests = analyse(SIMPLE, scores_of(SIMPLE, {"": 1})).tests
    numbers = {"estimate": 1.234, "se": 0.5, "ci_low": 0.1, "ci_high": 2.368, "df": 9.26, "statistic": 2.468}
    mixed = dict(tests.iloc[3]) | numbers | {"p": 0.035, "p_holm": 0.07, "condition": "p = 1"}
    assert sentences_of(pd.DataFrame([mixed]))[0] == (
        "In the p = 1 condition, a linear mixed model with crossed random effects for items and networks did not show "
        'that the log-odds of "low" against "high" was significantly different from zero, b = 1.23, SE = 0.50, '
        "95% CI [0.10, 2.37], t(9.3) = 2.47, p = .035, Holm-corrected p = .070."
    )
    assert [text for text, italic in apa.pieces(mixed) if italic] == ["b", "SE", "t", "p", "p"]
    assert "above zero, T = 0, N = 20, p < .001, rank-biserial r = 1.00" in sentences_of(tests)[0]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"factors": {"length": {"short": "a", "long": "e"}}}, 'no condition "e"'),
        ({"factors": {"length": {"short": "a", "long": ["a", "b"]}}}, "twice"),
        ({"contrasts": {"x": LONGER | {"predict": "b - a"}}}, "does not compare"),
        ({"contrasts": {"x": LONGER | {"predict": "lang > short"}}}, 'Did you mean "long"'),
        ({"contrasts": {"x": LONGER | {"predict": "long > odd"}}}, "both hold"),
        ({"contrasts": {"x": LONGER | {"within": "long"}}}, "no condition is long and a"),
        ({"contrasts": {"x": LONGER | {"readings": "hihg"}}}, 'no reading "hihg"'),
        ({"contrasts": {"x": LONGER}, "factors": {"f": {"a": "c", "b": "d"}}}, "more than one meaning"),
        ({"contrasts": {"x": LONGER}, "family": "y"}, "no prediction or contrast"),
        ({"equivalence": 0}, "0"),
        ({"human": {"measure": "choices", "file": "x.csv"}}, "the reading that they count"),
        ({"human": {"measure": "reading_times", "values": {99: {"a": 1}}}}, "no such item"),
        ({"human": {"measure": "reading_times", "values": {1: 400}}}, "Name the condition"),
    ],
)
def test_a_faulty_design_is_refused_with_its_line(keys, words):
    _, problems = read("abcd", **({"factors": FACTORS} | keys))
    assert [problem.line > 1 for problem in problems if words in problem.text] == [True]


def test_a_predicted_null_never_passes_its_p_off_as_one_for_a_difference():
    stimuli = study(predict="low = high")
    far, near = (analyse(stimuli, scores_of(stimuli, {"": odds})).verdicts[0].sentence for odds in (2, 0))
    assert "90% CI [" in far and "wholly beyond ±0.4" in far and ", p " not in far
    assert "p for equivalence" in near


@pytest.mark.parametrize(("networks", "warned"), [(2, True), (6, False)])
def test_a_failure_with_few_networks_says_that_they_are_few(networks, warned):
    (verdict,) = analyse(SIMPLE, scores_of(SIMPLE, networks=networks)).verdicts
    assert verdict.outcome == "not supported" and (f"only {networks} networks" in verdict.sentence) == warned
