"""`train` and `evaluate`: one model on one split."""

from pathlib import Path
from typing import Annotated, Any

import typer

from psyparse.cli.app import (
    ClusterOption,
    DeviceOption,
    EncodingOption,
    JsonOption,
    ModelOption,
    SchemeOption,
    SeedOption,
    TreebankOption,
    app,
    err,
    open_treebank,
    out,
    print_json,
)
from psyparse.errors import PsyparseError

OneJobOption = Annotated[
    int | None, typer.Option("--jobs", min=1, help="One model takes one process, whatever this is.")
]
TrainOption = Annotated[str | None, typer.Option("--train", help="Train on all of this treebank, instead of a split.")]


@app.command()
def train(
    treebank: TreebankOption = None,
    model: ModelOption = None,
    train: TrainOption = None,
    out_file: Annotated[Path | None, typer.Option("--out", help="Also save the model as FILE.safetensors.")] = None,
    seed: SeedOption = None,
    scheme: SchemeOption = None,
    encoding: EncodingOption = None,
    device: DeviceOption = "cpu",
    jobs: OneJobOption = None,
    cluster: ClusterOption = None,
    as_json: JsonOption = False,
) -> None:
    """Train one model on a treebank's training part. An interrupted run resumes."""
    from psyparse.experiments import evaluation
    from psyparse.experiments.compute import Compute
    from psyparse.models.catalog import model_spec

    if out_file and not evaluation.is_model_file(str(out_file)):
        raise PsyparseError(f"A model's file name ends in .safetensors.\nTry --out {out_file}.safetensors")
    whole, part = (open_treebank(each, scheme, encoding) for each in (treebank, train))
    spec, compute = model_spec(model, device=device), Compute(jobs, cluster, progress=True)
    split = evaluation.split_of(whole, train=part, seed=seed or 0).description
    ranker = evaluation.train(whole, spec, train=part, seed=seed or 0, compute=compute)
    if out_file:
        ranker.save(out_file)
    speed = ranker.facts.get("train_forests_per_second")
    summary: dict[str, Any] = {"model": spec.name, "paths": len(ranker.grammar), "train_forests_per_second": speed}
    if as_json:
        print_json(summary | {"split": split, "file": out_file and str(out_file)})
    else:
        where = f"saved as {out_file}" if out_file else "kept in the cache"
        out.print(f"{spec.name}, with a grammar of {len(ranker.grammar):,} paths, is {where}.\nSentences: {split}.")


@app.command()
def evaluate(
    treebank: TreebankOption = None,
    model: Annotated[str | None, typer.Option(help="A model's name, or a file that `train` saved.")] = None,
    train: TrainOption = None,
    test: Annotated[str | None, typer.Option(help="Test on all of this treebank.")] = None,
    seed: SeedOption = None,
    scheme: SchemeOption = None,
    encoding: EncodingOption = None,
    device: DeviceOption = "cpu",
    jobs: OneJobOption = None,
    cluster: ClusterOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure one model's first-pass accuracy, beside the baselines."""
    from psyparse.experiments import evaluation
    from psyparse.experiments.compute import Compute
    from psyparse.models.catalog import model_spec

    whole, training, testing = (open_treebank(each, scheme, encoding) for each in (treebank, train, test))
    chosen = model if evaluation.is_model_file(model) else model_spec(model, device=device)
    compute = Compute(jobs, cluster, progress=True)
    result = evaluation.evaluate(whole, chosen, train=training, test=testing, seed=seed or 0, compute=compute)
    if result.seen:
        err.print(f"Note: the training part has {result.seen:,} of the test sentences too, word for word.")
    summary = result.summary()
    if as_json:
        return print_json(summary)
    out.print(f"First-pass accuracy on {summary['forests']:,} words: {summary['split']}.\n")
    out.print(f"{'model':<20}{'first':>8}{'first three':>14}")
    for row in result.table.itertuples():
        out.print(f"{row.model:<20}{row.top1:>8.1%}{row.top3:>14.1%}")
    out.print(
        f"\nThe grammar's {summary['paths']:,} paths cover {summary['coverage']:.1%} of the words; the rest count as"
        f" wrong. Mean forest: {summary['mean_forest']:.0f} candidates."
    )
