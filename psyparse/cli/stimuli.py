"""`check`, `init` and `schema`."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from psyparse.cli.app import (
    EncodingOption,
    JsonOption,
    ModelOption,
    SchemeOption,
    TreebankOption,
    app,
    err,
    out,
    print_json,
)
from psyparse.errors import PsyparseError

if TYPE_CHECKING:
    from psyparse.stimuli import Checked


@app.command()
def check(
    files: Annotated[list[Path], typer.Argument(help="Stimulus files.")],
    treebank: TreebankOption = None,
    model: ModelOption = None,
    scheme: SchemeOption = None,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find every problem in stimulus files, without training."""
    from psyparse import stimuli

    results = []
    for file in files:
        try:
            result = stimuli.check(file, treebank, model, scheme=scheme, encoding=encoding)
        except PsyparseError as error:
            result = stimuli.Checked(file, (stimuli.Problem(0, str(error)),))
        results.append(result)
        if not as_json:
            _show(result)
        if result.errors:
            err.print(str(stimuli.StimulusError(file, result.errors)))
    if as_json:
        print_json([_as_json(result) for result in results])
    if any(result.errors for result in results):
        raise typer.Exit(2)


def _show(result: Checked) -> None:
    if result.stimuli is None:
        return
    lines = [f"{result.path}: {result.stimuli.title} (treebank {result.treebank}, model {result.model})"]
    width = max((len(one.trial.name) for one in result.ambiguities), default=0)
    lines += [f"  {one.trial.name:<{width}}  {one.tagged}" for one in result.ambiguities]
    lines += [f"{result.path}:{note.line}: note: {note.text}" for note in result.notes]
    counts = {
        "sentence": len(result.stimuli.trials),
        "distinct input": len({one.input_id for one in result.ambiguities}),
        "note": len(result.notes),
        "error": len(result.errors),
    }
    if len(result.ambiguities) < len(result.stimuli.trials):
        del counts["distinct input"]  # not known until every sentence has a sound tree
    lines.append(", ".join(f"{count} {what}{'s' * (count != 1)}" for what, count in counts.items()) + ".")
    out.out("\n".join(lines))


def _as_json(result: Checked) -> dict[str, Any]:
    return {
        "file": str(result.path),
        "errors": [vars(problem) for problem in result.errors],
        "notes": [vars(problem) for problem in result.notes],
        "trials": [
            {"item": one.trial.item, "condition": one.trial.condition, "input_id": one.input_id, "words": one.tagged}
            for one in result.ambiguities
        ],
    }


@app.command()
def init(folder: Annotated[Path, typer.Argument(help="The study's folder. Files already in it are kept.")]) -> None:
    """Start a study from the shipped stimuli and analyses."""
    from psyparse.stimuli import init_study

    written, kept = init_study(folder)
    out.print(f"Wrote {len(written)} files to {folder}" + (f", and kept {len(kept)} that were there." if kept else "."))
    out.print(f"Next: psyparse run {shlex.quote(str(folder / 'stimuli' / 'rc_attachment.yaml'))}")


@app.command()
def schema() -> None:
    """Print the JSON Schema of stimulus files, for editors."""
    from psyparse.stimuli import json_schema

    print_json(json_schema())
