"""The figures in full are R's, from recorded.R."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from psyparse.errors import PsyparseError
from psyparse.stats import corrected_mean, correlation, format_p, holm, paired_t, signed_rank

X = [3, 5, 5, 8, 2, 7, 7, 9, 4, 6, 10, 1]
Y = [1, 5, 3, 4, 4, 7, 2, 3, 5, 4, 4, 2]


def test_the_papers_figure():
    ranks = np.arange(1, 21)
    result = signed_rank(np.where(ranks >= 19, -ranks, ranks))
    assert (result.statistic, result.n, result.k, round(result.p, 4)) == (39, 20, 18, 0.0145)
    assert result.rank_biserial == approx((171 - 39) / 210)


def test_ties_and_zeros_as_in_r():
    result = signed_rank(X, Y)
    assert (result.statistic, result.p) == (55 - 47.5, approx(0.045145586868))
    assert "2 differences of zero" in result.note and "tied" in result.note


@given(st.lists(st.integers(-5, 5), min_size=1, max_size=30).filter(any))
def test_signed_ranks_as_in_scipy(differences):
    expected, result = stats.wilcoxon(differences, method="asymptotic", correction=True), signed_rank(differences)
    assert (result.statistic, result.p) == approx((expected.statistic, expected.pvalue))


def test_t_and_equivalence_as_in_r():
    result = paired_t(X, Y)
    expected = 2.36201159049, 0.0376797935807, 0.130665739675, 3.70266759366
    assert (result.statistic, result.p, *result.interval()) == approx(expected)
    assert result.equivalence(3.5)[1] == paired_t(Y, X).equivalence(3.5)[1] == approx(0.0384782923953)


def test_the_corrected_interval():
    differences = np.subtract(X, Y)
    half = stats.t.ppf(0.975, 11) * math.sqrt(differences.var(ddof=1) * (1 / 12 + 0.2))
    assert corrected_mean(X, Y, overlap=0.2).interval() == approx(differences.mean() + np.array([-half, half]))


def test_correlations_as_in_r():
    result = correlation(X, Y, "pearson")
    expected = 0.270242512124, 0.395598545052, -0.359399278747, 0.730802117854
    assert (result.r, result.p, result.low, result.high) == approx(expected)
    result = correlation(X, Y)
    assert (result.r, result.p) == approx((0.202912104082, 0.527063337524))


def test_a_perfect_order_of_four_is_no_certainty():
    assert correlation([1, 2, 3, 4], [1, 4, 9, 16]).p == approx(2 / 24)


def test_holm_as_in_r():
    assert holm([0.04, 0.001, math.nan, 0.03, 0.6]) == approx([0.12, 0.005, math.nan, 0.12, 1], nan_ok=True)


@pytest.mark.parametrize(
    "result",
    [
        signed_rank([]),
        signed_rank([1, 2], [1, 2]),
        paired_t([1]),
        paired_t([0.1 + 0.2, 0.3, 0.3]),
        correlation([1, 2, 3], [1, 3, 2]),
        correlation([1, 1, 1, 1], [1, 3, 2, 4]),
    ],
)
def test_what_cannot_be_had_is_said_in_words(result):
    assert math.isnan(result.p) and result.note


@pytest.mark.parametrize("second", [[1, math.nan], [1, math.inf], [1]])
def test_no_pair_is_dropped_silently(second):
    with pytest.raises(PsyparseError):
        signed_rank([1, 2], second)


def test_p_is_never_rounded_onto_the_criterion():
    assert list(map(format_p, [0.0004, 0.0312, 0.04996, 1])) == ["p < .001", "p = .031", "p = .04996", "p > .999"]
