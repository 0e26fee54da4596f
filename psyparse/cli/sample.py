"""`sample` and `sweep`: training sets with more or less of a construction, and what that does to a preference."""

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from psyparse.cli.app import (
    ClusterOption,
    DeviceOption,
    EncodingOption,
    JobsOption,
    JsonOption,
    ModelOption,
    SchemeOption,
    SeedOption,
    TreebankOption,
    app,
    open_treebank,
    out,
    print_json,
)
from psyparse.errors import PsyparseError

if TYPE_CHECKING:
    from psyparse.stimuli import Stimuli
    from psyparse.treebank import Treebank

WHAT = "Readings of the file, apart by commas; or ambiguous:relative, unambiguous:PP, pattern:'@NP < @SBAR'."
SentencesOption = Annotated[int | None, typer.Option(min=1, help="Sentences in each training set. [default: 500]")]
CasesOption = Annotated[int | None, typer.Option(help="The two readings' total in a training set. [default: as drawn]")]
GrainOption = Annotated[
    str | None, typer.Option(help="How like the items a case is: exact, foot, frontier or sites. [default: frontier]")
]
ConditionOption = Annotated[str | None, typer.Option(help="The condition whose readings are meant. [default: all]")]


def _names(text: str | None) -> list[str] | None:
    return None if text is None else [name.strip() for name in text.split(",")]


def _selector(text: str | None) -> dict[str, object] | None:
    if found := re.fullmatch(r"\s*(ambiguous|unambiguous|pattern)\s*[:=]\s*(.*)", text or "", re.I | re.S):
        return {found[1].lower(): found[2]}
    if text is None:
        return None
    # A bare word is never a pattern: a misspelt reading would select the sentences with that word.
    return {"pattern": text} if re.search(r"[<>{/]", text) else {"reading": _names(text)}


def _ratio(text: str | None) -> dict[str, str] | None:
    parts = [re.fullmatch(r"(.+?)\s*[:=]\s*([^:=]+)", part) for part in _names(text) or ()]
    if len(parts) == 1 or not all(parts):
        raise PsyparseError(f'--ratio: cannot read "{text}".\nWrite it as high=3,low=1.')
    return {part[1]: part[2] for part in parts if part} or None


def _opened(
    file: Path | None, treebank: str | None, scheme: str | None, encoding: str | None
) -> "tuple[Stimuli | None, Treebank | None]":
    from psyparse.stimuli import load_stimuli

    bank = open_treebank(treebank, scheme, encoding)
    if file is None:
        return None, bank
    stimuli = load_stimuli(file, scheme=bank.scheme if bank else scheme)
    return stimuli, bank or open_treebank(stimuli.treebank or "starter", scheme or stimuli.scheme, encoding)


@app.command()
def sample(
    file: Annotated[Path | None, typer.Argument(help="A stimulus file: its readings and its experience block.")] = None,
    remove: Annotated[str | None, typer.Option(metavar="WHAT", help=f"Take sentences out. {WHAT}")] = None,
    replace: Annotated[str | None, typer.Option(metavar="WHAT", help="Swap them, so that the size holds.")] = None,
    instead: Annotated[str | None, typer.Option("--with", metavar="WHAT", help="What --replace brings in.")] = None,
    reattach: Annotated[str | None, typer.Option(metavar="WHAT", help="Move phrases to another site.")] = None,
    to: Annotated[str | None, typer.Option(help="Where: a reading, or a site's number, 1 being the lowest.")] = None,
    share: Annotated[str | None, typer.Option(help="How much of WHAT to change: 0.5 or 50%. [default: all]")] = None,
    ratio: Annotated[str | None, typer.Option(help="Set two readings' proportions, as in high=3,low=1.")] = None,
    reverse: Annotated[str | None, typer.Option(help="Exchange two readings' frequencies, as in low,high.")] = None,
    by: Annotated[
        str | None, typer.Option(help="For those two: replacing or reattaching. [default: replacing]")
    ] = None,
    cases: CasesOption = None,
    grain: GrainOption = None,
    condition: ConditionOption = None,
    test_cases: Annotated[int, typer.Option(min=0, help="First set so many of the selected cases aside.")] = 0,
    treebank: TreebankOption = None,
    model: ModelOption = None,
    networks: Annotated[int | None, typer.Option(min=0, help="Sets besides the base network's. [default: 0]")] = None,
    seed: SeedOption = None,
    sentences: SentencesOption = None,
    folder: Annotated[Path, typer.Option("--out", help="The folder for the sets.")] = Path("training-sets"),
    scheme: SchemeOption = None,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
) -> None:
    """Build training sets: remove, replace or re-attach a construction, or set the ratio of two readings."""
    from psyparse.experiments import training_sets
    from psyparse.report.training_sets import write_sets

    stimuli, bank = _opened(file, treebank, scheme, encoding)
    sampled = training_sets.sample(
        stimuli,
        treebank=bank,
        model=model,
        networks=networks,
        seed=seed,
        sentences=sentences,
        test_cases=test_cases,
        remove=_selector(remove),
        replace=_selector(replace),
        with_=_selector(instead),
        reattach=_selector(reattach),
        to=to,
        share=share,
        ratio=_ratio(ratio),
        reverse=_names(reverse),
        by=by,
        cases=cases,
        grain=grain,
        condition=condition,
    )
    manifest = json.loads((write_sets(sampled, folder) / "manifest.json").read_bytes())
    if as_json:
        return print_json(manifest | {"folder": str(folder)})
    for note in [*manifest["notes"], *["No change was asked for, so the sets are as drawn."] * (not sampled.request)]:
        out.print(note)
    out.print(f"Wrote {len(manifest['files'])} bracket files and manifest.json to {folder}")


def _shares(text: str) -> list[float]:
    try:
        return [float(each.rstrip("%")) / (100 if each.endswith("%") else 1) for each in _names(text) or ()]
    except ValueError as error:
        raise PsyparseError(f'--shares: cannot read "{text}".\nWrite them as 0,0.5,1 or 0%,50%,100%.') from error


@app.command()
def sweep(
    file: Annotated[Path, typer.Argument(help="The stimulus file whose readings are dosed.")],
    also: Annotated[list[Path] | None, typer.Argument(help="More files, to score with the same networks.")] = None,
    readings: Annotated[
        str | None, typer.Option(help="The reading to dose and its rival: high,low. [default: the second, the first]")
    ] = None,
    shares: Annotated[str, typer.Option(help="Its shares of the two readings' cases.")] = "0,0.25,0.5,0.75,1",
    by: Annotated[
        str | None, typer.Option(help="replacing or reattaching. [default: reattaching, if only the site differs]")
    ] = None,
    cases: CasesOption = None,
    grain: GrainOption = None,
    condition: ConditionOption = None,
    treebank: TreebankOption = None,
    model: ModelOption = None,
    networks: Annotated[int | None, typer.Option(min=1, help="Networks at each share. [default: 20]")] = None,
    seed: SeedOption = None,
    sentences: SentencesOption = None,
    folder: Annotated[Path, typer.Option("--out", help="The report's folder goes under this one.")] = Path("reports"),
    png: Annotated[bool, typer.Option("--png", help="Also write the figure as PNG.")] = False,
    scheme: SchemeOption = None,
    encoding: EncodingOption = None,
    device: DeviceOption = "cpu",
    jobs: JobsOption = None,
    cluster: ClusterOption = None,
    as_json: JsonOption = False,
) -> None:
    """Plot preference against a reading's share in training, and its effect on other constructions."""
    from psyparse.experiments import sweeps
    from psyparse.experiments.compute import Compute
    from psyparse.models.catalog import model_spec
    from psyparse.report.sweeps import write_sweep

    stimuli, bank = _opened(file, treebank, scheme, encoding)
    assert stimuli is not None
    result = sweeps.sweep(
        stimuli,
        *also or (),
        readings=_names(readings) or (),
        shares=_shares(shares),
        by=by,
        cases=cases,
        grain=grain,
        condition=condition,
        treebank=bank,
        model=model_spec(model or stimuli.model, device=device),
        networks=networks,
        seed=seed,
        sentences=sentences,
        compute=Compute(jobs, cluster, progress=True),
    )
    page = write_sweep(result, folder / f"{file.stem}-sweep", png=png) / "index.html"
    if as_json:
        return print_json(result.summary() | {"report": str(page)})
    for table in (result.means, result.trends):
        out.print(table.to_string(index=False, float_format="{:.3f}".format, na_rep="") + "\n")
    out.print("\n".join([result.headline, *result.notes, f"Report: {page}"]))
