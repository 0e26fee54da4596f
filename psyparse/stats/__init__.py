"""Tests and effect sizes. Where a number cannot be had it is NaN, and the result's `note` says why."""

from psyparse.stats.crossed import by_items, by_networks, min_f, mixed_model
from psyparse.stats.simple import (
    Correlation,
    Estimate,
    SignedRank,
    corrected_mean,
    correlation,
    holm,
    paired_t,
    signed_rank,
)
from psyparse.stats.wording import bounded, format_p

__all__ = [
    "Correlation",
    "Estimate",
    "SignedRank",
    "bounded",
    "by_items",
    "by_networks",
    "corrected_mean",
    "correlation",
    "format_p",
    "holm",
    "min_f",
    "mixed_model",
    "paired_t",
    "signed_rank",
]
