import math

import pytest

import psyparse as pp
from psyparse.stats import signed_rank


@pytest.mark.parametrize(
    ("published", "ours", "verdict"),
    [
        (0.80, 0.84, "yes"),
        (0.80, 0.86, "no"),
        (0.80, 0.74, "no"),
        (0.01, 0.015, "yes"),
        (0.01, 0.04, "no"),
        (0.98, 0.95, "no"),
        (0.80, math.nan, "not tested"),
    ],
)
def test_shares_near_either_end_have_less_room(published, ours, verdict):
    assert pp.close_share("", published, ours).verdict == verdict


@pytest.mark.parametrize(
    ("differences", "verdict"),
    [
        ([1, 2, 3, 4, 5, 6], "yes"),
        ([-1, -2, -3, -4, -5, -6], "no"),
        ([1, -2, 3, -4, 5, 6], "no"),
        ([0] * 6, "no"),
        ([1, 2, 3, 4, 5], "not tested"),
    ],
)
def test_a_difference_must_be_reliable_and_the_right_way_round(differences, verdict):
    assert pp.reliably_greater("", "higher", "", signed_rank(differences), "networks").verdict == verdict


@pytest.mark.parametrize(
    ("ours", "verdict"), [([9, 30, 1], "yes"), ([30, 9, 1], "no"), ([9, 9, 1], "no"), ([1, 2, 0], "not tested")]
)
def test_counts_must_fall_in_the_published_order(ours, verdict):
    assert pp.same_order("", [12, 42, 7], ours).verdict == verdict


def test_a_significant_effect_of_the_other_sign_is_no_replication():
    verdicts = [pp.same_sign("", "r = .3", "", *each, "t").verdict for each in [(1, 0.01), (-1, 0.01), (1, 0.2)]]
    assert verdicts == ["yes", "no", "no"]
