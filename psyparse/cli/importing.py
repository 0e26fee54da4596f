"""`import`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from psyparse.cli.app import EncodingOption, JsonOption, app, out, print_json


def _option(metavar: str, text: str) -> typer.models.OptionInfo:
    return typer.Option(metavar=metavar, help=text)


@app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="A CSV, TSV or XLSX file, or a SyntaxGym suite.")],
    like: Annotated[str | None, _option("NAME", "Borrow the readings of a shipped construction or a file.")] = None,
    target: Annotated[Path | None, typer.Option("--out", help="The file to write. [default: <name>.yaml]")] = None,
    sheet: Annotated[str | None, _option("NAME", "The workbook's sheet.")] = None,
    where: Annotated[list[str] | None, _option("COLUMN=VALUE", "Take these rows only; * is any text.")] = None,
    item: Annotated[str | None, _option("COLUMN", "The items' ids.")] = None,
    condition: Annotated[list[str] | None, _option("COLUMN", "The conditions; repeat it for each factor.")] = None,
    in_order: Annotated[str | None, _option("A,B,...", "The conditions of each item's rows, in order.")] = None,
    sentence: Annotated[list[str] | None, _option("[NAME=]COLUMN", "The sentences; repeat it if wide.")] = None,
    regions: Annotated[str | None, _option("FIRST:LAST", "A column for each region: a range, or A,B,...")] = None,
    critical: Annotated[list[str] | None, _option("COLUMN", "The ambiguity's onset: positions or a region.")] = None,
    disambiguating: Annotated[list[str] | None, _option("COLUMN", "Its end: positions or a region.")] = None,
    control: Annotated[list[str] | None, _option("[NAME=]CONTROL", "An unambiguous control condition.")] = None,
    encoding: EncodingOption = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the output file if it exists.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Turn a spreadsheet into a stimulus file, and show how it was read.

    Columns go by header or by letter. Whatever is not given is worked out from the sheet.
    """
    from psyparse.stimuli import import_stimuli

    def parts(text: str | None) -> list[str]:
        return [part.strip() for part in (text or "").split(",") if part.strip()]

    result = import_stimuli(
        file,
        like=like,
        sheet=sheet,
        encoding=encoding,
        where=where or (),
        item=item,
        condition=condition or (),
        in_order=parts(in_order),
        sentence=sentence or (),
        regions=parts(regions),
        critical=critical or (),
        disambiguating=disambiguating or (),
        control=control or (),
    )
    target = target or Path(f"{file.stem}.yaml")
    result.write(target, force=force)
    if as_json:
        print_json({"file": str(target)} | {name: value for name, value in vars(result).items() if name != "text"})
        return
    conditions = f" in {len(result.conditions)} conditions" if len(result.conditions) > 1 else ""
    out.print(f"Read {result.sentences} sentences from {file}: {result.items} items{conditions}.")
    for title, table in (("", result.understood), ("The first item:", result.first_item)):
        width = max(map(len, table))
        out.print("\n".join(filter(None, [title, *(f"  {name:<{width}}  {text}" for name, text in table.items())])))
    for note in result.notes:
        out.print(f"Note: {note}")
    out.print(f"Wrote {target}. Next: psyparse {'annotate' if like else 'check'} {shlex.quote(str(target))}")
