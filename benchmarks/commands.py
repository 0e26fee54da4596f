"""Every command and its API call, on a small and a large input: `python -m benchmarks.commands`.

Each command runs twice on one cache. The first run trains or indexes what no earlier command has.
"""

import contextlib
import csv
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import yaml

import psyparse as pp
from benchmarks.reading import folders
from benchmarks.report import factorial
from benchmarks.timing import show
from psyparse.search import search

Task = tuple[str, Callable[[], object] | None]
PATTERN = "@NP < @SBAR"


def command(line: str) -> tuple[float, float]:
    """Wall seconds, and the megabytes of its largest process."""
    began = time.perf_counter()
    quiet: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    # A child's peak counts that of the process that started it, so a small one stands between.
    code = "import resource as r, subprocess as s, sys; s.run(sys.argv[2:], check=True);"
    code += "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss, file=open(sys.argv[1], 'w'))"
    arguments = [sys.executable, "-S", "-c", code, "peak", sys.executable, "-m", "psyparse", *shlex.split(line)]
    if subprocess.run(arguments, **quiet).returncode:
        raise RuntimeError(f"psyparse {line} failed")
    return time.perf_counter() - began, int(Path("peak").read_text()) / (2**20 if sys.platform == "darwin" else 2**10)


@contextlib.contextmanager
def workplace() -> Iterator[list[Path]]:
    """A scratch folder to work in, an empty cache, and a small and a large treebank."""
    with folders() as treebanks, contextlib.chdir(Path(os.environ["PSYPARSE_CACHE"]).parent):
        yield list(treebanks.values())


def write_study(items: int) -> str:
    """A stimulus file in four conditions, and the same items as a sheet and as plain text. Returns their stem."""
    study, stem = factorial(items), f"items{items}"
    Path(f"{stem}.yaml").write_text(yaml.safe_dump(study, sort_keys=False))
    rows = [(item["id"], *cell) for item in study["items"] for cell in item["conditions"].items()]
    with open(f"{stem}.csv", "w", newline="") as sheet:
        csv.writer(sheet).writerows([("item", "condition", "sentence"), *((*r[:2], r[2]["sentence"]) for r in rows)])
    Path(f"{stem}.txt").write_text("\n".join(row[2]["sentence"].replace("*", "") for row in rows))
    return stem


def _on_items(items: int) -> list[Task]:
    stem = write_study(items)
    file, bare, text = f"{stem}.yaml", f"{stem}-bare.yaml", Path(f"{stem}.txt").read_text()

    def annotate() -> None:
        Path("annotated.yaml").unlink(missing_ok=True)
        pp.annotate(bare, out="annotated.yaml")

    return [
        (f"check {file}", lambda: pp.check(file)),
        (f"run {file}", lambda: pp.write_report(pp.run(file))),
        (f"bundle {file}", lambda: pp.bundle(f"reports/{stem}", f"{stem}.zip")),
        (f"rerun {stem}.zip", lambda: pp.rerun(f"{stem}.zip")),
        (
            f"import {stem}.csv --like rc_attachment --out {bare} --force",
            lambda: pp.import_stimuli(f"{stem}.csv", like="rc_attachment"),
        ),
        (f"annotate {bare} --out annotated.yaml", annotate),
        (f"parse {stem}.txt", lambda: pp.parse(text, pp.train(model="lexical"))),
        (f"surprisal {stem}.txt", lambda: pp.surprisal(text, pp.train(model="lexical"))),
    ]


def _on_treebank(bank: Path) -> list[Task]:
    option, file = f"--treebank {shlex.quote(str(bank))}", "items40.yaml"
    return [
        (f"corpus info {shlex.quote(str(bank))}", lambda: pp.describe_treebank(bank)),
        (f"search '{PATTERN}' --count {option}", lambda: search(PATTERN, pp.load_treebank(bank)).nodes),
        (f"train {option}", lambda: pp.train(bank)),
        (f"evaluate {option}", lambda: pp.evaluate(bank)),
        (
            f"sample {file} --replace high {option} --out sets",
            lambda: pp.write_sets(pp.sample(file, replace="high", treebank=bank), "sets"),
        ),
        (
            f"sweep {file} --shares 0,1 --networks 2 {option}",
            lambda: pp.write_sweep(pp.sweep(file, shares=[0, 1], networks=2, treebank=bank), "sweep"),
        ),
        (
            f"replicate sturt2003_1_accuracy --networks 2 {option}",
            lambda: pp.replicate("sturt2003_1_accuracy", networks=2, treebank=bank),
        ),
    ]


def measure() -> Iterator[dict[str, Any]]:
    """Wall seconds. A quick API call is made twice, so that its imports are not counted."""
    with workplace() as banks:
        tasks: list[Task] = [(line, None) for line in ("--help", "init study", "schema", "corpus list", "cache")]
        for items, bank in zip((40, 400), banks, strict=True):
            tasks += _on_items(items) + _on_treebank(bank)
        for line, call in tasks:
            first, peak = command(line)
            Path("annotated.yaml").unlink(missing_ok=True)
            again, _ = command(line)
            for bank in banks:
                line = line.replace(shlex.quote(str(bank)), bank.name)
            row = {"task": f"{line} (first {first:.1f} s, {peak:.0f} MB)", "peer": "API", "ours_s": again}
            yield row | {"peer_s": call and min(_seconds(call) for _ in range(2 if again < 6 else 1))}
            Path("annotated.yaml").unlink(missing_ok=True)


def _seconds(call: Callable[[], object]) -> float:
    began = time.perf_counter()
    call()
    return time.perf_counter() - began


if __name__ == "__main__":
    show(measure())
