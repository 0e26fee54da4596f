"""The command group, and the options that its commands share.

Command modules import the library inside their functions, so that `psyparse --help` stays quick.
"""

import json
from typing import TYPE_CHECKING, Annotated, Any, overload

import typer
from rich.console import Console

from psyparse import __version__

if TYPE_CHECKING:
    from psyparse.treebank import Treebank

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

# Users' text and paths must never be read as markup, nor broken across lines.
out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
err = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)

TreebankOption = Annotated[
    str | None, typer.Option("--treebank", help="A name, file, folder, glob or archive. [default: starter]")
]
SchemeOption = Annotated[str | None, typer.Option("--scheme", help="The treebank's annotation scheme: a name or file.")]
EncodingOption = Annotated[str | None, typer.Option("--encoding", help="The files' encoding, if it is not UTF-8.")]
ModelOption = Annotated[str | None, typer.Option("--model", help="A model's name. [default: costa2005]")]
NetworksOption = Annotated[
    int | None, typer.Option("--networks", min=0, help="Replication networks, besides the base one. [default: 20]")
]
SeedOption = Annotated[int | None, typer.Option("--seed", min=0, help="Seeds samples and weights. [default: 0]")]
JobsOption = Annotated[int | None, typer.Option("--jobs", min=1, help="Processes to train on. [default: all cores]")]
ClusterOption = Annotated[str | None, typer.Option("--cluster", help="Train on the Dask scheduler at this address.")]
DeviceOption = Annotated[str, typer.Option("--device", help="Where the lexical models run: cpu, cuda or mps.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def _show_version(asked: bool) -> None:
    if asked:
        out.print(f"psyparse {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Which way would a reader first attach this word?

    Start with `psyparse init study`, then `psyparse run` one of the files that it writes.
    """


def to_json(value: Any) -> str:
    """A result as strict JSON, with a final newline."""
    return json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def print_json(value: Any) -> None:
    """Write a result to standard output."""
    print(to_json(value), end="")


@overload
def open_treebank(spec: str, scheme: str | None = None, encoding: str | None = None) -> "Treebank": ...
@overload
def open_treebank(spec: None, scheme: str | None = None, encoding: str | None = None) -> None: ...
def open_treebank(spec: str | None, scheme: str | None = None, encoding: str | None = None) -> "Treebank | None":
    """The treebank that an option names, if it names one. What had to be set aside is counted on standard error."""
    if spec is None:
        return None
    from psyparse.treebank import load_treebank

    treebank = load_treebank(spec, scheme=scheme, encoding=encoding)
    if note := treebank.note_on_set_aside():
        err.print(note)
    return treebank
