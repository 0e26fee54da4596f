"""A test that was run as a sentence in APA style."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from typing import Any

from psyparse.stats.battery import ALPHA, EQUIVALENCE, MIN_F, MIXED, T_TEST, WELCH, WILCOXON
from psyparse.stats.wording import bounded, decimal, degrees, format_p

_SYMBOL = re.compile(r"(?<![\w-])(min F'|[MNTbprt]|SE)(?=\(| [=<>] )")
_TESTS = {
    WILCOXON: "a Wilcoxon signed-ranks test across networks",
    T_TEST: "a t test by {unit}",
    WELCH: "Welch's t test by items",
    MIN_F: "a quasi-F test with items and networks both random",
    MIXED: "a linear mixed model with crossed random effects for items and networks",
}


def pieces(row: Mapping[str, Any]) -> list[tuple[str, bool]]:
    """The sentence in pieces, each with whether it is set in italics. The pieces are text, never markup."""
    equivalence = row["method"].startswith(EQUIVALENCE)
    method = row["method"].removeprefix(EQUIVALENCE)
    test = _TESTS[method].format(unit=row["unit"])
    if equivalence:
        test = f"an equivalence test (two one-sided tests) based on {test}"
    condition = row["condition"]
    start = f"In the {condition} condition, {test}" if condition else test[0].upper() + test[1:]
    significant = (row["p"] if math.isnan(row["p_holm"]) else row["p_holm"]) < ALPHA
    if equivalence:
        claim = f"within ±{row['bound']:g}"
    elif significant:
        claim = "above zero" if row["rank_biserial" if method == WILCOXON else "estimate"] > 0 else "below zero"
    else:
        claim = "significantly different from zero"
    words = f"{start} {'showed' if significant else 'did not show'} that the {row['measure']} was {claim}, "
    numbers = _ranks(row) if method == WILCOXON else _estimate(row, method, equivalence)
    return [(words, False), *((text, at % 2 == 1) for at, text in enumerate(_SYMBOL.split(numbers + ".")) if text)]


def _ranks(row: Mapping[str, Any]) -> str:
    text = f"T = {degrees(row['statistic'])}, N = {row['n']}, {_p(row)}, "
    text += (
        f"rank-biserial r = {bounded(row['rank_biserial'])}; it was positive in {row['k']:.0f} of {row['n']} networks"
    )
    if math.isnan(row["corrected_low"]):
        return text
    scale = "log probability" if row["scale"] == "log probability" else "log-odds"
    interval = f"[{decimal(row['corrected_low'])}, {decimal(row['corrected_high'])}]"
    return f"{text} ({scale} M = {decimal(row['log_odds'])}, corrected resampled 95% CI {interval})"


def _estimate(row: Mapping[str, Any], method: str, equivalence: bool) -> str:
    size = f"b = {decimal(row['estimate'])}, SE = {decimal(row['se'])}"
    size = size if method == MIXED else f"M = {decimal(row['estimate'])}"
    interval = f"{90 if equivalence else 95}% CI [{decimal(row['ci_low'])}, {decimal(row['ci_high'])}]"
    symbol = "min F'(1, " if method == MIN_F and not equivalence else "t("
    return f"{size}, {interval}, {symbol}{degrees(row['df'])}) = {decimal(row['statistic'])}, {_p(row)}"


def _p(row: Mapping[str, Any]) -> str:
    corrected = row["p_holm"] > row["p"]
    return format_p(row["p"]) + (f", {format_p(row['p_holm'], 'Holm-corrected p')}" if corrected else "")
