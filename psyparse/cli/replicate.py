"""`replicate`: the papers' experiments, on any treebank."""

import sys
from pathlib import Path
from typing import Annotated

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
    TreebankOption,
    app,
    err,
    open_treebank,
    out,
    print_json,
)


@app.command()
def replicate(
    names: Annotated[
        list[str] | None,
        typer.Argument(help="Analyses, by the start of their names, or scripts of your own. [default: the papers']"),
    ] = None,
    treebank: TreebankOption = None,
    model: Annotated[str | None, typer.Option(help="A model's name. [default: each paper's own]")] = None,
    networks: NetworksOption = None,
    seed: SeedOption = None,
    everything: Annotated[bool, typer.Option("--all", help="Also run those that need further data.")] = False,
    data: Annotated[Path | None, typer.Option(help="A folder of human data, for natural_stories and sap.")] = None,
    listing: Annotated[bool, typer.Option("--list", help="List the analyses and their scripts; run nothing.")] = False,
    folder: Annotated[Path, typer.Option("--out", help="The report's folder goes under this one.")] = Path("reports"),
    png: Annotated[bool, typer.Option("--png", help="Also write the figures as PNG.")] = False,
    scheme: SchemeOption = None,
    encoding: EncodingOption = None,
    device: DeviceOption = "cpu",
    jobs: JobsOption = None,
    cluster: ClusterOption = None,
    as_json: JsonOption = False,
) -> None:
    """Rerun the experiments of the two papers, and set each result beside the published one."""
    from psyparse.experiments import analyses
    from psyparse.experiments.compute import Compute
    from psyparse.models.catalog import model_spec
    from psyparse.report.findings import write_replication

    names = names or []
    if listing:
        found = analyses.choose(names, everything=not names)
        if as_json:
            return print_json([vars(each) | {"name": each.name, "file": str(each.file)} for each in found])
        for each in found:
            out.print(f"{each.name}\n  {each.summary}")
            if each.on_request:
                out.print(f"  Only by name or with --all: {each.on_request}")
        return out.print(f"\nTo change one, copy its script from {found[0].file.parent} and give your copy's path.")
    result = analyses.replicate(
        *names,
        treebank=open_treebank(treebank or "starter", scheme, encoding),
        model=model_spec(model, device=device) if model or device != "cpu" else None,
        networks=20 if networks is None else networks,
        seed=seed or 0,
        everything=everything,
        data=data,
        compute=Compute(jobs, cluster, progress=True),
    )
    # A part gets a folder of its own, so that it does not replace the report of the whole.
    name = "-".join(["replication", *(Path(each).stem for each in names)])[:100]
    page = write_replication(result, folder / name, png=png) / "index.html"
    for name, reason in result.not_run.items():
        err.print(f"{name} was not run. {reason}")
    if as_json:
        return print_json(result.summary() | {"report": str(page)})
    for name, findings in result.findings.items():
        out.print(f"{findings.title} ({name})")
        for row in findings.comparisons:
            published = f" (published: {row.published})" if row.published else ""
            out.print(f"  {row.verdict:<11}{row.result}: {row.ours}{published}")
        out.print()
    out.print("\n".join([result.headline, *result.notes, f"Report: {page}"]))


def run_script(file: str) -> None:
    """Run an analysis script as `psyparse replicate FILE` would, with the options on its own command line."""
    from psyparse.cli import main

    sys.argv[1:1] = ["replicate", file]
    main()
