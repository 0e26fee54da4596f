"""The rules by which a published result counts as replicated. Each gives a comparison that states its rule."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise

from psyparse.experiments.findings import Comparison
from psyparse.stats import SignedRank, format_p

ALPHA = 0.05
POINTS = 0.05  # of a share
MARGIN = 0.2  # of any other number, as a share of the published one
FEWEST = 6  # pairs with which Wilcoxon's test can reach ALPHA
FEWEST_CASES = 10  # in a search, for the order of its counts to mean anything


def judged(result: str, published: str, ours: str, holds: bool, criterion: str, *, of: float = 0) -> Comparison:
    """A comparison by any rule. It is not tested if `of`, the number that the rule looks at, is NaN."""
    if math.isnan(of):
        return Comparison(result, published, "too little data", None, criterion)
    return Comparison(result, published, ours, bool(holds), criterion)


def close_share(result: str, published: float, ours: float, *, accuracy: bool = False) -> Comparison:
    """Two proportions: within five points, and near 0 or 1 within a factor of two.

    An accuracy depends on the size of the forests, which its rule then says.
    """
    low = max(published - POINTS, published / 2, 1 - 2 * (1 - published))
    high = min(published + POINTS, published * 2, 1 - (1 - published) / 2)
    theirs, *ends = (f"{round(100 * each, 1):g}%" for each in (published, low, high))
    criterion = " to ".join(ends) + ("; other forests, so not the same measure" if accuracy else "")
    return judged(result, theirs, f"{ours:.1%}", low <= ours <= high, criterion, of=ours)


def close_number(result: str, published: float, ours: float, style: str = ",.0f") -> Comparison:
    """Two sizes or exponents, shown in a format `style`."""
    holds = abs(ours - published) <= MARGIN * abs(published)
    return judged(result, f"{published:{style}}", f"{ours:{style}}", holds, f"within {MARGIN:.0%}", of=ours)


def same_sign(result: str, published: str, ours: str, effect: float, p: float, test: str) -> Comparison:
    """A published effect. Give our `effect` the sign that makes it positive if it lies in the published direction."""
    criterion = f"same direction, p < .05 ({test})"
    return judged(result, published, f"{ours} ({format_p(p)})", effect > 0 and p < ALPHA, criterion, of=p)


def reliably_greater(result: str, published: str, ours: str, test: SignedRank, unit: str) -> Comparison:
    """A published difference, and Wilcoxon's test of ours, with the side published as greater given first."""
    criterion = f"same direction, p < .05 (Wilcoxon, over {unit})"
    if test.n < FEWEST:
        return Comparison(result, published, f"{ours} (too few {unit})", None, criterion)
    ours += " (no difference)" if math.isnan(test.p) else f" ({format_p(test.p)})"
    return Comparison(result, published, ours, test.rank_biserial > 0 and test.p < ALPHA, criterion)


def same_order(result: str, published: Sequence[int], ours: Sequence[int], cases: int | None = None) -> Comparison:
    """Counts of the same things, in the same order. If ours count a case more than once, give the distinct `cases`."""
    texts = [" : ".join(f"{count:,}" for count in counts) for counts in (published, ours)]
    ordered = [mine for _, mine in sorted(zip(published, ours, strict=True))]
    holds = all(less < more for less, more in pairwise(ordered))
    enough = min(sum(ours), FEWEST_CASES if cases is None else cases) >= FEWEST_CASES
    return Comparison(result, texts[0], texts[1], holds if enough else None, f"same order; needs {FEWEST_CASES} cases")


def forest_note(ours: float, published: float) -> str:
    """What a reader must know wherever our accuracies meet the papers'."""
    return (
        f"Our forests hold {ours:.0f} candidates on average and the paper's {published:.0f}. A smaller forest is easier"
        " to rank, so the accuracies are not the same measure."
    )


def unpublished(result: str, ours: str, p: float, test: str) -> Comparison:
    """A result that the papers lack, with its test."""
    return Comparison(result, "", ours if math.isnan(p) else f"{ours} ({format_p(p)})", None, test)
