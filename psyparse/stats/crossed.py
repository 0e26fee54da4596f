"""Tests on a complete table of contrast scores, with a row for each distinct input and a column for each network.

Where conditions are between items there is a table for each set of items, and the contrast is the sum of their means.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from psyparse.stats.simple import Estimate, is_constant, paired_t
from psyparse.stats.wording import decimal, degrees


def by_networks(*tables: np.ndarray) -> Estimate:
    """The t test with networks random and items fixed."""
    return paired_t(sum(table.mean(axis=0) for table in tables))


def by_items(*tables: np.ndarray, groups: Sequence[np.ndarray] | None = None) -> Estimate:
    """The t test with items random and networks fixed; Welch's, between items.

    `groups` numbers the rows of each table. Rows with the same number share an input, and so are not independent.
    """
    parts = [paired_t(table.mean(axis=1)) for table in tables]
    mean, n = sum(part.mean for part in parts), sum(part.n for part in parts)
    for part in parts:
        if part.note:
            return Estimate.untestable(mean, n, part.note)
    variance, df = _satterthwaite(*((part.se**2, part.df) for part in parts))
    if groups is not None and len(tables) > 1:
        pairs = zip(tables, parts, strict=True)
        errors = [(table.mean(axis=1) - part.mean) / math.sqrt(part.n * part.df) for table, part in pairs]
        clustered = float((np.bincount(np.concatenate(groups), np.concatenate(errors)) ** 2).sum())
        variance, df = max(variance, clustered), min(df, len(np.unique(np.concatenate(groups))) - 1)
    return Estimate(mean, math.sqrt(variance), df, n)


def min_f(networks: Estimate, items: Estimate) -> Estimate:
    """Clark's min F', which is the square of this estimate's t."""
    if math.isnan(networks.se + items.se):
        return Estimate.untestable(items.mean, items.n, networks.note or items.note)
    variance, df = _satterthwaite((networks.se**2, networks.df), (items.se**2, items.df))
    first, second = (f"(1, {degrees(test.df)}) = {decimal(test.statistic**2)}" for test in (networks, items))
    return Estimate(items.mean, math.sqrt(variance), df, items.n, f"From F1{first} and F2{second}.")


def mixed_model(table: np.ndarray) -> Estimate:
    """The intercept of `score ~ 1 + (1 | input) + (1 | network)`, by REML, with Satterthwaite's degrees of freedom.

    A score is already a difference between readings or conditions, so these random intercepts are the random slopes
    of a model of the raw values. On a complete table the restricted likelihood depends on three mean squares alone.
    Its maximum is at those mean squares, once any that is below the residual's has been pooled with it.
    """
    inputs, networks = table.shape
    mean = float(table.mean())
    if min(inputs, networks) < 2 or is_constant(table):
        return Estimate.untestable(mean, inputs, "The mixed model needs scores that vary, over inputs and networks.")
    rows, columns = table.mean(axis=1) - mean, table.mean(axis=0) - mean
    effects = {
        "inputs": (networks * float(rows.var(ddof=1)), inputs - 1),
        "networks": (inputs * float(columns.var(ddof=1)), networks - 1),
    }
    residual_df = (inputs - 1) * (networks - 1)
    residual = float(((table - mean - rows[:, None] - columns) ** 2).sum()) / residual_df
    pooled = []
    for name in sorted(effects, key=effects.__getitem__):
        square, df = effects[name]
        if square <= residual:
            residual = (residual * residual_df + square * df) / (residual_df + df)
            residual_df += df
            pooled.append(name)
            del effects[name]
    variance, denominator_df = _satterthwaite(*effects.values(), ((1 - len(effects)) * residual, residual_df))
    note = f"The fit is singular: the variance over {' and over '.join(pooled)} is estimated at zero." if pooled else ""
    return Estimate(mean, math.sqrt(variance / table.size), denominator_df, inputs, note)


def _satterthwaite(*terms: tuple[float, float]) -> tuple[float, float]:
    """A sum of independent mean squares, and its degrees of freedom."""
    total = sum(square for square, _ in terms)
    return total, 1 / sum((square / total) ** 2 / df for square, df in terms)
