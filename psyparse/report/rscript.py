"""An R script that repeats a run's tests from scores.csv."""

from __future__ import annotations

from collections.abc import Iterable
from importlib import resources

import pandas as pd

from psyparse.experiments.inference import Inference
from psyparse.stats.battery import EQUIVALENCE, MIN_F, MIXED, WILCOXON, Hypothesis
from psyparse.stimuli.trials import Stimuli

_NAMES = {WILCOXON: "wilcoxon", MIN_F: "min_f", MIXED: "mixed"}  # a t test goes by its unit


def r_script(stimuli: Stimuli, inference: Inference) -> str:
    """The script's text, in ASCII. Names from the stimulus file stand only inside R's strings."""
    tests = inference.tests
    entries = [
        _entry(each, tests[(tests["contrast"] == each.name) & (tests["condition"] == each.condition)])
        for each in inference.hypotheses
    ]
    settings = [f"title <- {_string(stimuli.title)}", f"overlap <- {float(inference.overlap)!r}"]
    settings.append("hypotheses <- list(\n" + ",\n".join(entries) + "\n)")
    template = resources.files("psyparse.report").joinpath("templates/analysis.R").read_text(encoding="ascii")
    return template.replace("# SETTINGS", "\n".join(settings))


def _entry(hypothesis: Hypothesis, rows: pd.DataFrame) -> str:
    run = rows[rows["p"].notna()]
    pairs = zip(run["method"], run["unit"], strict=True)
    fields = {
        "name": _string(hypothesis.name),
        "condition": _string(hypothesis.condition),
        "readings": _strings(hypothesis.readings),
        "conditions": _strings(hypothesis.weights),
        "weights": f"c({', '.join(map(repr, hypothesis.weights.values()))})",
        "is_contrast": _logical(bool(hypothesis.sides)),
        "in_family": _logical(hypothesis.in_family),
        "bound": repr(float(hypothesis.bound)) if hypothesis.relation == "=" else "NA",
        "tests": _strings(_NAMES.get(method.removeprefix(EQUIVALENCE), unit) for method, unit in pairs),
    }
    return "  list(\n" + ",\n".join(f"    {name} = {value}" for name, value in fields.items()) + "\n  )"


def _logical(value: bool) -> str:
    return "TRUE" if value else "FALSE"


def _strings(texts: Iterable[str]) -> str:
    return f"c({', '.join(map(_string, texts))})"


def _string(text: str) -> str:
    escaped = (char if " " <= char <= "~" and char not in '"\\' else f"\\U{{{ord(char) or 0xFFFD:x}}}" for char in text)
    return f'"{"".join(escaped)}"'
