"""`bundle` and `rerun`: sharing a study, and checking one that was shared."""

from pathlib import Path
from typing import Annotated

import typer

from psyparse.cli.app import (
    ClusterOption,
    EncodingOption,
    JobsOption,
    JsonOption,
    SchemeOption,
    app,
    open_treebank,
    out,
    print_json,
)
from psyparse.errors import PsyparseError

RecordedTreebank = Annotated[
    str | None, typer.Option("--treebank", help="Where the run's treebank is. [default: the one of the recorded name]")
]


@app.command()
def bundle(
    report: Annotated[Path, typer.Argument(help="A report's folder, or the stimulus file of one in reports/.")],
    treebank: RecordedTreebank = None,
    file: Annotated[Path | None, typer.Option("--out", help="The archive to write. [default: NAME.zip]")] = None,
    scheme: SchemeOption = None,
    encoding: EncodingOption = None,
    jobs: JobsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Pack a finished study for OSF: stimuli, results, settings and sample ids, and no treebank text."""
    from psyparse.experiments.compute import Compute
    from psyparse.report import bundles

    folder = _report_of(report) if report.suffix.lower() in (".yaml", ".yml") else report
    name = f"{folder.resolve().name}.zip"
    file = file if file and file.suffix.lower() == ".zip" else (file or Path()) / name
    bundles.bundle(folder, file, open_treebank(treebank, scheme, encoding), compute=Compute(jobs, progress=True))
    if as_json:
        return print_json({"file": str(file), "report": str(folder)})
    out.print(f"{file} holds the study in {folder}, without treebank text. To check it: psyparse rerun {file}")


def _report_of(stimuli: Path) -> Path:
    """Only a report is bundled, so that an archive never has other settings than the results that its author saw."""
    from psyparse.stimuli.loading import read_text

    folder = Path("reports", stimuli.stem)
    if not (folder / "stimuli.yaml").is_file() or read_text(folder / "stimuli.yaml") != read_text(stimuli):
        raise PsyparseError(
            f"{folder} holds no report of {stimuli} as it now stands.\n"
            f"Run `psyparse run {stimuli}` first, or give the report's folder."
        )
    return folder


@app.command()
def rerun(
    source: Annotated[Path, typer.Argument(help="A bundle, or a report's folder.")],
    treebank: RecordedTreebank = None,
    folder: Annotated[Path, typer.Option("--out", help="The new report goes in a folder under this.")] = Path(
        "reports"
    ),
    scheme: SchemeOption = None,
    encoding: EncodingOption = None,
    jobs: JobsOption = None,
    cluster: ClusterOption = None,
    as_json: JsonOption = False,
) -> None:
    """Repeat a recorded study, and say whether the numbers are the same. Exits 1 if they are not."""
    from psyparse.experiments.compute import Compute
    from psyparse.report import bundles

    compute = Compute(jobs, cluster, progress=True)
    again = bundles.rerun(source, open_treebank(treebank, scheme, encoding), out=folder, compute=compute)
    if as_json:
        print_json({"same": again.same, "inputs": again.inputs, "numbers": again.numbers, "folder": str(again.folder)})
    else:
        verdict = "Every number is the same." if again.same else "The numbers differ."
        lines = [verdict, *again.inputs, *again.numbers, again.result.inference.headline]
        out.print("\n".join([*lines, f"Report: {again.folder / 'index.html'}"]))
    raise typer.Exit(0 if again.same else 1)
