"""`parse`, `surprisal` and `annotate`: the commands that read plain text."""

import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from psyparse.cli.app import (
    DeviceOption,
    EncodingOption,
    JsonOption,
    SchemeOption,
    SeedOption,
    TreebankOption,
    app,
    err,
    open_treebank,
    out,
    print_json,
    to_json,
)
from psyparse.cli.training import TrainOption
from psyparse.errors import PsyparseError
from psyparse.parser.limits import DEFAULT_BEAM, DEFAULT_PARSER, MAX_BEAM, Layout

if TYPE_CHECKING:
    from psyparse.experiments.evaluation import Split
    from psyparse.models.catalog import ModelSpec
    from psyparse.models.ranker import Ranker
    from psyparse.parser.text import Sentence

TextArgument = Annotated[
    str | None, typer.Argument(help="A UTF-8 text file, or a sentence in quotes. [default: standard input]")
]
ParserOption = Annotated[
    str, typer.Option("--model", help="lexical, lexical-lm, lexical-lm:NAME, or a file that `train` saved.")
]
BeamOption = Annotated[int, typer.Option(min=1, max=MAX_BEAM, help="Analyses kept at each word; 1 parses serially.")]
LayoutOption = Annotated[
    Layout, typer.Option(help="Sentences end at line ends (lines), stops (wrapped) or both (auto).")
]
OutOption = Annotated[Path | None, typer.Option("--out", help="Write to this file, instead of standard output.")]


@app.command()
def parse(
    text: TextArgument = None,
    treebank: TreebankOption = None,
    model: ParserOption = DEFAULT_PARSER,
    train: TrainOption = None,
    beam: BeamOption = DEFAULT_BEAM,
    analyses: Annotated[int, typer.Option(min=0, help="Also show this many ranked analyses at each word.")] = 0,
    recursion: Annotated[
        bool, typer.Option("--left-recursion", help="Restore left recursion, as the treebank writes it.")
    ] = False,
    evaluate: Annotated[
        bool, typer.Option("--evaluate", help="Instead of a text, parse the treebank's test part and score it.")
    ] = False,
    layout: LayoutOption = Layout.AUTO,
    file: OutOption = None,
    seed: SeedOption = None,
    scheme: SchemeOption = None,
    encoding: EncodingOption = None,
    device: DeviceOption = "cpu",
    as_json: JsonOption = False,
) -> None:
    """Parse plain text word by word, and print a bracketed tree for each sentence."""
    from psyparse.experiments.compute import Compute
    from psyparse.experiments.evaluation import is_model_file

    if evaluate and (text or train or analyses):
        raise PsyparseError(
            "--evaluate parses the test part of --treebank.\nLeave out the text, --train and --analyses."
        )
    if (recursion or evaluate) and is_model_file(model) and not (treebank or train):
        raise PsyparseError(f"{model} does not hold its treebank, which is needed here.\nName it with --treebank.")
    sentences = [] if evaluate else _sentences(text, layout, file)
    split = _split(treebank, train, seed, scheme, encoding)
    ranker = _trained(model, device, split, seed)
    from psyparse.parser import measures
    from psyparse.parser.recursion import LeftRecursion

    restorer = LeftRecursion(split.train) if recursion else None
    with Compute(progress=evaluate or len(sentences) > 200).bar("Parsing sentences") as show:
        if evaluate:
            assert split.test is not None
            split.require_unseen(ranker)
            score = measures.score_parser(split.test, ranker, beam=beam, recursion=restorer, progress=show).summary()
            line = (
                f"Labelled brackets on {score['sentences']:,} sentences ({split.description}), beam {beam}:\n"
                f"F1 {score['f1']:.1%}, precision {score['precision']:.1%}, recall {score['recall']:.1%};"
                f" exact trees {score['exact']:.1%}, tags {score['tagging']:.1%}.\n"
            )
            return _emit(score | {"beam": beam, "split": split.description} if as_json else line, file)
        parses = measures.parse(sentences, ranker, beam=beam, analyses=analyses, recursion=restorer, progress=show)
    _emit([each.summary() for each in parses] if as_json else "".join(f"{each}\n" for each in parses), file)


@app.command()
def surprisal(
    text: TextArgument = None,
    treebank: TreebankOption = None,
    model: ParserOption = DEFAULT_PARSER,
    train: TrainOption = None,
    beam: BeamOption = DEFAULT_BEAM,
    layout: LayoutOption = Layout.AUTO,
    file: OutOption = None,
    seed: SeedOption = None,
    scheme: SchemeOption = None,
    encoding: EncodingOption = None,
    device: DeviceOption = "cpu",
    as_json: JsonOption = False,
) -> None:
    """Print a CSV row of processing measures for each word of a text."""
    from psyparse.experiments.compute import Compute
    from psyparse.report.tables import to_csv

    sentences = _sentences(text, layout, file)
    ranker = _trained(model, device, _split(treebank, train, seed, scheme, encoding), seed)
    from psyparse.parser import measures

    with Compute(progress=len(sentences) > 200).bar("Parsing sentences") as show:
        table = measures.surprisal(sentences, ranker, beam=beam, progress=show).round(6)
    _emit(table.to_dict("records") if as_json else to_csv(table), file)


@app.command()
def annotate(
    file: Annotated[Path, typer.Argument(help="A stimulus file, in YAML.")],
    treebank: TreebankOption = None,
    model: ParserOption = DEFAULT_PARSER,
    copy: Annotated[Path | None, typer.Option("--out", help="Write a new file, and leave this one as it is.")] = None,
    scheme: SchemeOption = None,
    encoding: EncodingOption = None,
    device: DeviceOption = "cpu",
    as_json: JsonOption = False,
) -> None:
    """Propose the trees and critical words that a stimulus file lacks, and write them into it for review."""
    from psyparse.experiments import annotated_file
    from psyparse.experiments.compute import Compute
    from psyparse.stats.wording import counted
    from psyparse.stimuli import StimulusError

    if treebank is None and (scheme or encoding):
        raise PsyparseError("--scheme and --encoding describe a treebank.\nName it with --treebank.")
    corpus, chosen = open_treebank(treebank, scheme, encoding), _chosen(model, device)
    result = annotated_file.annotate(file, treebank=corpus, model=chosen, out=copy, compute=Compute(progress=True))
    table, doubtful = result.table(), sum(each.doubtful for each in result.structures)
    if as_json:
        print_json({"file": str(result.path), "proposals": table.to_dict("records")})
    elif result.structures:
        out.print(
            f"{result.path}: {counted(len(table), 'sentence')} got a proposal, in"
            f" {counted(len(result.structures), 'structure')} ({doubtful} doubtful).\n"
            "Review them under `structures`. Until you remove their `proposed` lines, results mark them as proposed."
        )
    elif not result.problems:
        out.print(f"{result.path}: every sentence has its tree and its critical word, so nothing was proposed.")
    if result.problems:
        raise StimulusError(file, result.problems)


def _sentences(text: str | None, layout: Layout, target: Path | None) -> list["Sentence"]:
    from psyparse.parser.text import MAX_CHARACTERS, split_sentences
    from psyparse.stimuli.loading import read_text

    if text is None or text == "-":
        if sys.stdin.isatty():
            err.print("Type sentences, then Ctrl-D.")
        try:
            return split_sentences(sys.stdin.buffer.read(4 * MAX_CHARACTERS + 1).decode(), layout, "standard input")
        except UnicodeError as error:
            raise PsyparseError("The standard input is not UTF-8 text.\nConvert it, as with iconv.") from error
    if " " in text and not os.path.exists(text) and not re.search(r"\.[a-zA-Z]{2,4}$", text):
        return split_sentences(text, layout, "the text")
    if target and target.resolve() == Path(text).resolve():
        raise PsyparseError(f"--out would overwrite the text, {text}.\nChoose another name.")
    if Path(text).suffix.lower() in (".csv", ".tsv", ".xlsx", ".yaml", ".yml", ".json"):
        raise PsyparseError(f"{text} is not plain text.\nSave the sentences alone in a .txt file, one on each line.")
    return split_sentences(read_text(Path(text)), layout, text)


def _split(
    treebank: str | None, train: str | None, seed: int | None, scheme: str | None, encoding: str | None
) -> "Split":
    from psyparse.experiments.evaluation import split_of

    whole, part = (open_treebank(each, scheme, encoding) for each in (treebank, train))
    return split_of(whole, train=part, seed=seed or 0)


def _chosen(model: str, device: str) -> "ModelSpec | Ranker":
    from dataclasses import replace

    from psyparse.experiments.evaluation import is_model_file
    from psyparse.models.catalog import model_spec
    from psyparse.models.ranker import load_model
    from psyparse.parser.able import check_model

    stored = load_model(model) if is_model_file(model) else None
    spec = replace(stored.spec, device=device) if stored else model_spec(model, device=device)
    check_model(spec)
    return replace(stored, spec=spec) if stored else spec


def _trained(model: str, device: str, split: "Split", seed: int | None) -> "Ranker":
    from psyparse.experiments.compute import Compute
    from psyparse.experiments.replication import train_jobs
    from psyparse.models.ranker import Ranker

    chosen = _chosen(model, device)
    if isinstance(chosen, Ranker):
        return chosen
    return train_jobs([split.job(chosen, seed or 0)], Compute(progress=True))[0].ranker


def _emit(result: object, file: Path | None) -> None:
    from psyparse.files import write_atomically

    text = result if isinstance(result, str) else to_json(result)
    if file:
        write_atomically(file, text)
    else:
        sys.stdout.write(text)
