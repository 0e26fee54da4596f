"""Archives for sharing a study, which hold no treebank text, and reruns from them."""

from __future__ import annotations

import io
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

from psyparse.errors import PsyparseError
from psyparse.experiments.compute import Compute
from psyparse.experiments.records import changed_inputs, changed_numbers, read_record
from psyparse.experiments.run import RunResult
from psyparse.files import write_atomically
from psyparse.report import write_report
from psyparse.report.tables import to_csv
from psyparse.treebank import Treebank, load_treebank

MARK = b"psyparse bundle, format 1"
README = """\
This archive holds a study made with psyparse {version}. Open index.html for the report.

stimuli.yaml   the items, readings and predictions
run.json       settings, seeds, versions and the treebank's digest
samples.csv    each network's sentences, by their number, file and line in the treebank
*.csv          scores, tests and counts; analysis.R refits the statistics from scores.csv

The treebank ({treebank}) is not included, nor any of its text. Given the treebank,

    psyparse rerun THIS_ARCHIVE.zip --treebank PATH_OR_NAME

trains the networks again, and says whether every number is the same, or what differs.
"""


@dataclass(frozen=True)
class Rerun:
    """A recorded run done again. `inputs` says how the circumstances differ, and `numbers` how the tables do."""

    result: RunResult
    folder: Path
    inputs: list[str]
    numbers: list[str]

    @property
    def same(self) -> bool:
        """Whether every number is the same."""
        return not self.numbers


def rerun(
    source: str | Path,
    treebank: str | Path | Treebank | None = None,
    *,
    out: str | Path = "reports",
    compute: Compute | None = None,
) -> Rerun:
    """Repeat the run in a bundle or a report folder. The new report goes to `out/<its stem>-rerun`."""
    old = read_record(source)
    result = old.repeat(None if treebank is None else load_treebank(treebank), compute)
    new = read_record(write_report(result, out, name=f"{old.source.resolve().stem}-rerun"))
    return Rerun(result, new.source, changed_inputs(old, new), changed_numbers(old, new))


def bundle(
    source: str | Path | RunResult,
    file: str | Path,
    treebank: str | Path | Treebank | None = None,
    *,
    compute: Compute | None = None,
) -> Path:
    """Write a zip archive of a result, or of a report folder once its numbers have been reproduced."""
    file = Path(file)
    if file.exists() and not _is_bundle(file):
        raise PsyparseError(f"{file} exists, and is not a bundle.\nChoose another name with --out.")
    with tempfile.TemporaryDirectory() as scratch:
        if isinstance(source, RunResult):
            result, old = source, None
        else:
            old = read_record(source)
            result = old.repeat(None if treebank is None else load_treebank(treebank), compute)
        folder = write_report(result, scratch, treebank_text=False, name="bundle")
        if old and (numbers := changed_numbers(old, new := read_record(folder))):
            lines = [f"The numbers in {source} do not come out again, so nothing was bundled."]
            lines += [*changed_inputs(old, new), *numbers, "Give the same treebank, or `psyparse run` the study again."]
            raise PsyparseError("\n".join(lines))
        files = {
            each.relative_to(folder).as_posix(): each.read_bytes() for each in folder.rglob("[!.]*") if each.is_file()
        }
    about = README.format(version=result.provenance()["versions"]["psyparse"], treebank=result.treebank.name)
    files |= {"README.txt": about.encode(), "samples.csv": to_csv(result.draw.listing()).encode()}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = MARK
        for name, content in sorted(files.items()):
            archive.writestr(name, content)
    write_atomically(file, packed.getvalue())
    return file


def _is_bundle(file: Path) -> bool:
    if not zipfile.is_zipfile(file):
        return False
    with zipfile.ZipFile(file) as archive:
        return archive.comment == MARK
