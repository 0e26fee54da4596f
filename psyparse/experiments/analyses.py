"""Finds the analysis scripts, and runs them on one treebank."""

from __future__ import annotations

import ast
import re
import runpy
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from psyparse import __version__
from psyparse.errors import PsyparseError
from psyparse.experiments.compute import Compute
from psyparse.experiments.findings import Findings, NotApplicableError
from psyparse.experiments.inputs import about
from psyparse.experiments.run import LIBRARIES
from psyparse.experiments.samples import Sizes
from psyparse.experiments.settings import Settings
from psyparse.files import shipped
from psyparse.models.catalog import ModelSpec, model_spec
from psyparse.treebank import Treebank, load_treebank

REPLICATION_FORMAT = 1
COLUMNS = ["analysis", "result", "published", "ours", "replicates", "criterion"]


@dataclass(frozen=True)
class Analysis:
    """A script that defines `analyse(settings)`."""

    file: Path
    summary: str
    on_request: str  # why it runs only when named; "" for most

    @property
    def name(self) -> str:
        """As the command line gives it."""
        return self.file.stem

    @classmethod
    def read(cls, file: Path) -> Analysis | None:
        """Look at a script without running it."""
        try:
            module = ast.parse(file.read_bytes(), file)
        except OSError as error:
            raise PsyparseError(f"Cannot read {file}: {error.strerror}.\nCheck the path.") from error
        except SyntaxError as error:
            raise PsyparseError(f"{file}:{error.lineno}: {error.msg}.\nCorrect the script.") from error
        if not any(isinstance(node, ast.FunctionDef) and node.name == "analyse" for node in module.body):
            return None
        reasons = [
            ast.literal_eval(node.value)
            for node in module.body
            if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "ON_REQUEST"
        ]
        return cls(file, (ast.get_docstring(module) or file.stem).splitlines()[0], "".join(reasons))


@dataclass(frozen=True, repr=False)
class Replication:
    """The findings of some analyses, by name, and why the others could not run."""

    settings: Settings
    findings: dict[str, Findings]
    not_run: dict[str, str]

    @property
    def comparisons(self) -> pd.DataFrame:
        """Every published result beside ours."""
        rows = [
            (name, each.result, each.published, each.ours, each.verdict, each.criterion)
            for name, findings in self.findings.items()
            for each in findings.comparisons
        ]
        return pd.DataFrame(rows, columns=COLUMNS)

    @property
    def headline(self) -> str:
        """How many of the published results replicate."""
        yes, no, untested = (int((self.comparisons.replicates == each).sum()) for each in ("yes", "no", "not tested"))
        if not yes + no + untested:
            return f"On {self.settings.treebank.name}, these results are new: none has a published counterpart."
        rest = f"; {untested} more could not be tested" if untested else ""
        return f"On {self.settings.treebank.name}, {yes} of {yes + no} published results replicate{rest}."

    @property
    def notes(self) -> list[str]:
        """What a reader of every analysis should know."""
        treebank = self.settings.treebank
        notes = treebank.note_on_set_aside().splitlines()[:1]
        if treebank.kind.startswith("model"):
            notes.append(f"{treebank.name} is {treebank.kind}, so its results say nothing of human text.")
        return notes

    def __repr__(self) -> str:
        return f"<Replication: {self.headline}>"

    def summary(self) -> dict[str, Any]:
        """The settings and the comparisons, as JSON values."""
        settings = self.settings
        return {
            "format": REPLICATION_FORMAT,
            "treebank": about(settings.treebank),
            "model": settings.model and model_spec(settings.model).label,
            "networks": settings.networks,
            "seed": settings.seed,
            "versions": {"psyparse": __version__} | {name: version(name) for name in LIBRARIES},
            "comparisons": self.comparisons.to_dict("records"),
            "not_run": self.not_run,
            "notes": self.notes,
        }


def list_analyses() -> list[Analysis]:
    """The shipped analyses: the papers' by year, then the others."""
    found = filter(None, map(Analysis.read, shipped("analyses").glob("*.py")))
    return sorted(found, key=lambda each: (re.findall(r"\d{4}", each.name) or ["~"], each.name))


def choose(names: Sequence[str | Path] = (), everything: bool = False) -> list[Analysis]:
    """The analyses that begin with these names, or that these files hold. With no name: all but those on request."""
    known = list_analyses()
    chosen = [each for each in known if everything or not (names or each.on_request)]
    for name in map(str, names):
        if name.endswith(".py"):
            found = list(filter(None, [Analysis.read(Path(name).resolve())]))
            problem = f"{name} is not an analysis.\nDefine analyse(settings) in it."
        else:
            found = [each for each in known if each.name.startswith(name.lower().replace("-", "_"))]
            problem = f'There is no analysis "{name}".\nChoose from: {", ".join(each.name for each in known)}.'
        if not found:
            raise PsyparseError(problem)
        chosen += found
    by_name: dict[str, Analysis] = {}
    for each in chosen:
        if (other := by_name.setdefault(each.name, each).file).resolve() != each.file.resolve():
            raise PsyparseError(f"{other} and {each.file} would share their output files.\nRename one of them.")
    return list(by_name.values())


def replicate(
    *names: str | Path,
    treebank: str | Path | Treebank | None = None,
    model: str | ModelSpec | None = None,
    networks: int = 20,
    seed: int = 0,
    everything: bool = False,
    data: str | Path | None = None,
    compute: Compute | None = None,
) -> Replication:
    """Run the named analyses, or all that need no further data. A name may be cut short, or be a script's path."""
    analyses = choose(names, everything)
    spec = None if model is None else model_spec(model)
    folder = None if data is None else Path(data)
    settings = Settings(load_treebank(treebank or "starter"), spec, networks, seed, compute or Compute(), folder)
    Sizes.fitting(len(settings.treebank))  # refuses a treebank too small for any of them
    findings, not_run = {}, {}
    for number, analysis in enumerate(analyses, 1):
        if settings.compute.progress:
            print(f"[{number}/{len(analyses)}] {analysis.name}", file=sys.stderr)
        try:
            findings[analysis.name] = runpy.run_path(str(analysis.file))["analyse"](settings)
        except NotApplicableError as error:
            not_run[analysis.name] = str(error)
            continue
        if not isinstance(findings[analysis.name], Findings):
            raise PsyparseError(f"{analysis.file}: analyse gave no findings.\nEnd it with: return pp.Findings(...)")
    if not findings:
        reasons = "\n".join(f"{name}: {reason}" for name, reason in not_run.items())
        raise PsyparseError(f"{reasons}\nNothing could be run: choose other analyses, or other options.")
    return Replication(settings, findings, not_run)
