"""Tests on one sample of differences, correlations, and Holm's correction."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy import special  # scipy.stats takes a second longer to import

from psyparse.errors import PsyparseError
from psyparse.stats.wording import counted

ROUNDING = 1e-12  # relative to the values, a smaller spread is the arithmetic's own


@dataclass(frozen=True)
class Estimate:
    """A mean with its standard error, and the t tests that follow from them."""

    mean: float
    se: float
    df: float
    n: int
    note: str = ""

    @classmethod
    def untestable(cls, mean: float, n: int, note: str) -> Estimate:
        return cls(mean, math.nan, math.nan, n, note)

    @property
    def statistic(self) -> float:
        """t, against a mean of zero."""
        return self.mean / self.se if self.se > 0 else math.nan

    @property
    def p(self) -> float:
        """Two-sided."""
        return float(2 * special.stdtr(self.df, -abs(self.statistic)))

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        half = float(special.stdtrit(self.df, (1 + level) / 2)) * self.se if self.se > 0 else math.nan
        return self.mean - half, self.mean + half

    def equivalence(self, bound: float) -> tuple[float, float]:
        """t and p of the weaker of two one-sided tests that the mean lies within `bound` of zero."""
        t = (bound - abs(self.mean)) / self.se if self.se > 0 else math.nan
        return t, float(special.stdtr(self.df, -t))


@dataclass(frozen=True)
class SignedRank:
    """Wilcoxon's test. `statistic` is T, the smaller rank sum; `k` of the `n` differences are above zero."""

    statistic: float
    p: float
    n: int
    k: int
    rank_biserial: float
    note: str = ""


@dataclass(frozen=True)
class Correlation:
    """A correlation, with its 95% interval and two-sided p."""

    method: str
    r: float
    low: float
    high: float
    p: float
    n: int
    note: str = ""


def signed_rank(first: ArrayLike, second: ArrayLike | None = None) -> SignedRank:
    """Wilcoxon's signed ranks test: two-sided, by normal approximation with continuity correction.

    Zeros are dropped and ties share a rank, as in R's `wilcox.test(first, second, paired = TRUE, exact = FALSE)`.
    """
    differences = _differences(first, second)
    kept = differences[differences != 0]
    n, m = len(differences), len(kept)
    if not m:
        note = "Every difference is zero, so there is nothing to test." if n else "There is nothing to test."
        return SignedRank(math.nan, math.nan, n, 0, 0.0 if n else math.nan, note)
    ranks, ties = _ranks(np.abs(kept))
    above, total = float(ranks[kept > 0].sum()), m * (m + 1) / 2
    variance = total * (2 * m + 1) / 12 - float((ties**3.0 - ties).sum()) / 48
    z = max(abs(above - total / 2) - 0.5, 0) / math.sqrt(variance)
    notes = [
        f"The ranks leave out {counted(n - m, 'difference')} of zero." if m < n else "",
        f"{ties[ties > 1].sum()} differences are tied, and share ranks." if ties.max() > 1 else "",
        f"With {counted(m, 'difference')} to rank, fewer than 6, no outcome is rarer than 1 in 20." if m < 6 else "",
    ]
    p, k = float(2 * special.ndtr(-z)), int((kept > 0).sum())
    return SignedRank(min(above, total - above), p, n, k, 2 * above / total - 1, " ".join(filter(None, notes)))


def paired_t(first: ArrayLike, second: ArrayLike | None = None) -> Estimate:
    """The mean of `first - second`, or of `first` alone, with its t test."""
    differences = _differences(first, second)
    n = len(differences)
    mean = float(differences.mean()) if n else math.nan
    if n < 2:
        return Estimate.untestable(mean, n, "A t test needs at least two differences.")
    if is_constant(differences):
        return Estimate.untestable(mean, n, "Every difference is the same, so there is no variance to test against.")
    return Estimate(mean, float(differences.std(ddof=1)) / math.sqrt(n), n - 1, n)


def corrected_mean(first: ArrayLike, second: ArrayLike | None = None, *, overlap: float) -> Estimate:
    """The corrected resampled t test, for networks whose samples each take the share `overlap` of one treebank.

    The variance of the mean is s² (1/N + overlap), which more networks cannot bring to zero.
    """
    if not 0 <= overlap < math.inf:
        raise PsyparseError(f"overlap is {overlap}.\nGive training sentences divided by treebank sentences.")
    plain = paired_t(first, second)
    return replace(plain, se=plain.se * math.sqrt(1 + plain.n * overlap))


def correlation(x: ArrayLike, y: ArrayLike, method: Literal["spearman", "pearson"] = "spearman") -> Correlation:
    """p is from t with n - 2 degrees of freedom, and the interval from Fisher's z.

    For Spearman's, the variance of z is (1 + r²/2) / (n - 3).
    """
    if method not in ("spearman", "pearson"):
        raise PsyparseError(f'There is no correlation "{method}".\nChoose spearman or pearson.')
    first, second = _paired(x, y)
    n, nan = len(first), math.nan
    if n < 4:
        return Correlation(method, nan, nan, nan, nan, n, f"A correlation needs at least 4 pairs, and has {n}.")
    if is_constant(first) or is_constant(second):
        return Correlation(method, nan, nan, nan, nan, n, "One of the two measures never varies.")
    if method == "spearman":
        first, second = _ranks(first)[0], _ranks(second)[0]
    r = float(np.corrcoef(first, second)[0, 1])
    if abs(r) > 1 - ROUNDING:
        p = 0.0
        if method == "spearman":  # t is infinite, so count the orders that agree as well as this one
            p = min(1.0, 2 * math.exp(special.gammaln(_ranks(first)[1] + 1).sum() - math.lgamma(n + 1)))
        return Correlation(method, float(round(r)), nan, nan, p, n, "The correlation is perfect, and has no interval.")
    half = float(special.ndtri(0.975)) * math.sqrt((1 + r * r / 2 if method == "spearman" else 1) / (n - 3))
    p = Estimate(r, math.sqrt((1 - r * r) / (n - 2)), n - 2, n).p
    return Correlation(method, r, math.tanh(math.atanh(r) - half), math.tanh(math.atanh(r) + half), p, n)


def holm(p_values: ArrayLike) -> np.ndarray:
    """Holm's adjusted p values. A test that could not be run (NaN) stays NaN, and still counts in the family."""
    p = np.asarray(p_values, dtype=float)
    order = np.argsort(p, kind="stable")
    adjusted = np.empty_like(p)
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)), 1)
    return adjusted


def is_constant(values: np.ndarray, axis: int | None = None) -> bool:
    """Whether the values differ, along an axis, by no more than rounding."""
    return bool(np.ptp(values, axis=axis).max() <= ROUNDING * np.abs(values).max())


def _paired(first: ArrayLike, second: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    x, y = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    if x.ndim != 1 or x.shape != y.shape:
        raise PsyparseError(f"Paired values have the shapes {x.shape} and {y.shape}.\nGive two lists of one length.")
    if not (np.isfinite(x).all() and np.isfinite(y).all()):
        raise PsyparseError("A value to be tested is missing or infinite.\nLeave its pair out, and report that.")
    return x, y


def _differences(first: ArrayLike, second: ArrayLike | None) -> np.ndarray:
    return np.subtract(*_paired(first, np.zeros(np.shape(first)) if second is None else second))


def _ranks(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Mid-ranks, and how often each distinct value occurs."""
    _, which, times = np.unique(values, return_inverse=True, return_counts=True)
    return (times.cumsum() - (times - 1) / 2)[which], times
