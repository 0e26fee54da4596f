"""Importing, checking and testing a study of 40 items in 4 conditions, and one of ten times the items.

python -m benchmarks.stimuli
"""

import csv
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
import yaml

from benchmarks.calibration import Study, simulate
from benchmarks.timing import fastest, show
from psyparse.experiments.inference import infer
from psyparse.stats import mixed_model
from psyparse.stimuli import check, import_stimuli, load_stimuli, shipped_stimuli


def measure() -> list[dict[str, Any]]:
    """CPU seconds, ours beside a peer's. Where no other tool does the job, the peer is a tenth of it, ten times."""
    with tempfile.TemporaryDirectory() as folder:
        small, large = (dict(_tasks(Path(folder), items)) for items in (40, 400))
    rows = [(f"{task}, 400 items", "40 items, ten times", large[task], 10 * small[task]) for task in small]
    rows.append(("mixed model, 40 x 20", "statsmodels MixedLM", *_mixed_models()))
    return [dict(zip(("task", "peer", "ours_s", "peer_s"), row, strict=True)) for row in rows]


def _tasks(folder: Path, items: int) -> Iterator[tuple[str, float]]:
    sheet, file = folder / f"{items}.csv", folder / f"{items}.yaml"
    ready = yaml.safe_load(shipped_stimuli()["rc_attachment"].read_text(encoding="utf-8"))["items"]
    with sheet.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, ["id", "condition", "sentence", "tree"])
        writer.writeheader()
        writer.writerows(ready[at % 12] | {"id": at, "condition": name} for at in range(items) for name in "abcd")
    yield "import", fastest(lambda: import_stimuli(sheet, like="rc_attachment").write(file))
    yield "load", fastest(lambda: load_stimuli(file))
    yield "check", fastest(lambda: check(file))
    stimuli, scores = load_stimuli(file), simulate(Study(items), np.random.default_rng(0))[0]
    yield "tests", fastest(lambda: infer(stimuli, scores, overlap=0.2))


def _mixed_models() -> tuple[float, float]:
    rng = np.random.default_rng(0)
    table = rng.standard_normal((40, 1)) + rng.standard_normal(20) + rng.standard_normal((40, 20))
    frame = pd.DataFrame(table).stack().rename_axis(["input", "network"]).rename("score").reset_index()
    crossed = {"input": "0 + C(input)", "network": "0 + C(network)"}
    with warnings.catch_warnings(action="ignore"):
        model = smf.mixedlm("score ~ 1", frame, groups=np.zeros(len(frame)), re_formula="0", vc_formula=crossed)
        return fastest(lambda: mixed_model(table)), fastest(model.fit, 1)


if __name__ == "__main__":
    show(measure())
