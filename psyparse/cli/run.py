"""`run`: the main job."""

import itertools
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from psyparse.cli.app import (
    ClusterOption,
    DeviceOption,
    EncodingOption,
    JobsOption,
    JsonOption,
    NetworksOption,
    SchemeOption,
    SeedOption,
    app,
    open_treebank,
    out,
    print_json,
)
from psyparse.errors import PsyparseError

if TYPE_CHECKING:
    from psyparse.experiments.run import RunResult

REPEAT = "Repeat it to set several side by side."


@app.command()
def run(
    files: Annotated[list[Path], typer.Argument(help="Stimulus files, in YAML.")],
    treebanks: Annotated[
        list[str] | None,
        typer.Option("--treebank", help=f"A name, file, folder, glob or archive. {REPEAT} [default: starter]"),
    ] = None,
    models: Annotated[
        list[str] | None, typer.Option("--model", help=f"A model's name. {REPEAT} [default: costa2005]")
    ] = None,
    networks: NetworksOption = None,
    seed: SeedOption = None,
    sentences: Annotated[
        int | None, typer.Option(min=1, help="Each network's training sentences. [default: 500]")
    ] = None,
    folder: Annotated[Path, typer.Option("--out", help="Reports go in folders under this one.")] = Path("reports"),
    png: Annotated[bool, typer.Option("--png", help="Also write the figures as PNG.")] = False,
    scheme: SchemeOption = None,
    encoding: EncodingOption = None,
    device: DeviceOption = "cpu",
    jobs: JobsOption = None,
    cluster: ClusterOption = None,
    as_json: JsonOption = False,
) -> None:
    """Train or reuse the networks, score the items, test, count, and write a report."""
    from psyparse.experiments.compute import Compute
    from psyparse.experiments.run import conduct, prepare
    from psyparse.models.catalog import model_spec
    from psyparse.stimuli import load_stimuli

    compute, studies, problems = Compute(jobs, cluster, progress=True), [], []
    banks = [open_treebank(name, scheme, encoding) for name in dict.fromkeys(treebanks or [])]
    specs = [model_spec(name, device=device) for name in dict.fromkeys(models or [])]
    # Every file is checked before any network is trained.
    for file in dict.fromkeys(files):
        try:
            stimuli = load_stimuli(file, scheme=banks[0].scheme if banks else scheme)
            own = banks or [open_treebank(stimuli.treebank or "starter", scheme or stimuli.scheme, encoding)]
            for bank, spec in itertools.product(own, specs or [model_spec(stimuli.model, device=device)]):
                settings = {"networks": networks, "seed": seed, "sentences": sentences}
                studies.append(prepare(stimuli, treebank=bank, model=spec, compute=compute, **settings))
        except PsyparseError as error:
            problems.append(str(error))
    if problems:
        raise PsyparseError("\n".join(dict.fromkeys(problems)))
    _publish([conduct(study, compute) for study in studies], folder, png, as_json)


def _publish(results: "list[RunResult]", folder: Path, png: bool, as_json: bool) -> None:
    from psyparse.experiments.comparison import compare, folder_names
    from psyparse.report import summary, write_index, write_report

    names = folder_names(results)
    written = [
        (each, write_report(each, folder, png=png, name=name)) for each, name in zip(results, names, strict=True)
    ]
    index = write_index(written, folder, png=png) if len(written) > 1 else None
    if as_json:
        records = [result.summary() | {"folder": str(place)} for result, place in written]
        return print_json(records if index else records[0])
    for result, place in written:
        out.print(f"{summary(result)}\nReport: {place / 'index.html'}\n")
    if index:
        out.print("\n".join([*compare(results).sentences, f"All reports: {index}"]))
