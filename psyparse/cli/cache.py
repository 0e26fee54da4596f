"""`cache`: what is stored between runs."""

import shutil
from typing import Annotated

import typer

from psyparse.cli.app import JsonOption, app, out, print_json
from psyparse.errors import PsyparseError
from psyparse.files import cache_dir

# Only these folders are ours: PSYPARSE_CACHE may name a folder that holds other things too.
PARTS = {
    "networks": "trained networks",
    "checkpoints": "unfinished training",
    "indexes": "treebanks, indexed",
    "states": "language-model states",
    "corpora": "downloaded treebanks",
}


@app.command()
def cache(
    action: Annotated[str, typer.Argument(help="info, or clear.")] = "info",
    part: Annotated[
        str | None, typer.Argument(help=f"One of {', '.join(PARTS)}. [default for clear: all but corpora]")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Show or clear the stored networks and indexes."""
    if action not in ("info", "list", "clear"):
        raise PsyparseError(f'The cache has no action "{action}".\nTry `psyparse cache`, or `psyparse cache clear`.')
    if part not in (None, *PARTS):
        raise PsyparseError(f'The cache has no part "{part}".\nChoose one of: {", ".join(PARTS)}.')
    if action == "clear":
        for name in [part] if part else [name for name in PARTS if name != "corpora"]:
            if (cache_dir() / name).exists():
                shutil.rmtree(cache_dir() / name)
    sizes = {name: [f.stat().st_size for f in (cache_dir() / name).rglob("[!.]*") if f.is_file()] for name in PARTS}
    if as_json:
        parts = {name: {"files": len(each), "bytes": sum(each)} for name, each in sizes.items()}
        return print_json({"folder": str(cache_dir()), **parts})
    out.print(f"{cache_dir()}  (PSYPARSE_CACHE moves it)")
    for name, each in sizes.items():
        out.print(f"  {name:<12}{len(each):>7,} files{sum(each) / 1e6:>9.1f} MB   {PARTS[name]}")
