"""The figures in full are those of lme4 and lmerTest, from recorded.R."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from benchmarks.calibration import STUDIES, beyond_the_treebank, rejections
from psyparse.stats import by_items, by_networks, min_f, mixed_model

INPUT, NETWORK = np.arange(1, 9)[:, None], np.arange(1, 8)
LMER = [
    ((1, 0.7, 100), 0.246925815088, 0.371468562368, 9.76807492412, 0.521606992832, False),
    ((1, 0, 100), 0.150494615659, 0.335086950377, 7.25283568034, 0.666458316271, False),
    ((0, 1, 100), 0.40687516699, 0.268511934487, 6.49680095846, 0.176739340177, False),
    ((0, 0, 100), 0.269116310662, 0.125355190822, 5.04328404263, 0.0841115239879, False),
    ((0, 0, 200), 0.324158455181, 0.126755021993, 6.00000000059, 0.0430614030495, True),
    ((0, 0, 300), 0.405467112705, 0.096112475053, 6.99998196009, 0.00394311022508, True),
    ((0, 0, 1800), 0.192824430836, 0.0959749650195, 55.0000000004, 0.0494433473727, True),
    ((0, 0, 2200), 0.249865928504, 0.0956951321655, 54.9999999948, 0.0116100263594, True),
]


def noise(k):
    return np.sin(k**2.0)


def scores(a, b, start):
    return 0.3 + a * noise(INPUT) + b * noise(20 + NETWORK) + noise(start + INPUT + 8 * NETWORK)


@pytest.mark.parametrize(("case", "mean", "se", "df", "p", "singular"), LMER)
def test_the_mixed_model_is_lmers(case, mean, se, df, p, singular):
    fit = mixed_model(scores(*case))
    assert (fit.mean, fit.se, fit.df, fit.p) == approx((mean, se, df, p), rel=1e-4)
    assert ("singular" in fit.note) == singular


def test_intercepts_of_differences_are_the_slopes_of_the_full_model():
    cell = 300 + INPUT + 8 * NETWORK
    fit = mixed_model(0.6 + noise(40 + INPUT) + noise(60 + NETWORK) + 0.4 * (noise(cell + 100) - noise(cell)))
    expected = 0.421835763414, 0.438902752845, 12.2750861196, 0.355045454516
    assert (fit.mean, fit.se, fit.df, fit.p) == approx(expected, rel=1e-4)


def test_the_mixed_model_is_that_of_statsmodels():
    formula = pytest.importorskip("statsmodels.formula.api")
    table = scores(1, 0.7, 100)
    rows = [(row, column, value, 0) for (row, column), value in np.ndenumerate(table)]
    frame = pd.DataFrame(rows, columns=["input", "network", "score", "everything"])
    crossed = {"input": "0 + C(input)", "network": "0 + C(network)"}
    expected = formula.mixedlm("score ~ 1", frame, groups="everything", re_formula="0", vc_formula=crossed).fit()
    fit = mixed_model(table)
    assert (fit.mean, fit.se) == approx((expected.fe_params.iloc[0], expected.bse_fe.iloc[0]), rel=1e-3)


def test_min_f_by_clarks_formula():
    table = scores(1, 0.7, 100)
    f1, f2 = (stats.ttest_1samp(table.mean(axis=axis), 0).statistic ** 2 for axis in (0, 1))
    value, df = f1 * f2 / (f1 + f2), (f1 + f2) ** 2 / (f1**2 / 7 + f2**2 / 6)
    result = min_f(by_networks(table), by_items(table))
    assert (result.statistic**2, result.df, result.p) == approx((value, df, stats.f.sf(value, 1, df)))


def test_between_items_is_welchs_test():
    first, second = np.array([[3, 5, 5, 8, 2, 7, 7, 9, 4, 6, 10, 1]]).T, np.array([[1, 5, 3, 4, 4, 7, 2]]).T
    result = by_items(first, -second, groups=[np.arange(12), np.arange(12, 19)])
    assert (result.statistic, result.df, result.p) == approx((1.70539560907, 16.1227231656, 0.107308903413))


def test_inputs_in_two_sets_of_items_do_not_count_twice():
    table = scores(1, 0.7, 100)
    twice = by_items(table / 2, table / 2, groups=[np.arange(8)] * 2)
    assert twice.p == approx(by_items(table).p)


@pytest.mark.parametrize("name", ["6 inputs, 6 networks", "3 inputs share a control"])
def test_duplicated_items_do_not_make_a_test_bold(name):
    rates = rejections(STUDIES[name]._replace(networks=6), runs=200)
    assert rates.pop("every item") > 0.15
    assert len(rates) == 4 and max(rates.values()) <= 0.095  # three standard errors above .05


def test_only_the_corrected_interval_holds_beyond_the_treebank():
    rates = beyond_the_treebank(200, sentences=2400)
    assert rates["corrected interval"] <= 0.095 and rates["Wilcoxon"] > 0.2
