"""`search`."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from psyparse.cli.app import (
    EncodingOption,
    JsonOption,
    SchemeOption,
    TreebankOption,
    app,
    err,
    open_treebank,
    print_json,
)
from psyparse.errors import PsyparseError
from psyparse.files import write_atomically

if TYPE_CHECKING:
    import pandas as pd

    from psyparse.search import Pattern, SearchResult


# A pattern may begin with a dash, as -NONE- does.
@app.command(context_settings={"ignore_unknown_options": True})
def search(
    pattern: Annotated[list[str] | None, typer.Argument(help="Tregex patterns, each in single quotes.")] = None,
    treebank: TreebankOption = None,
    count: Annotated[bool, typer.Option("--count", help="Print one number for each pattern.")] = False,
    by: Annotated[Literal["node", "match", "sentence"], typer.Option(help="What to count or list.")] = "node",
    per: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Count for each file, label, site, named node...")
    ] = None,
    patterns: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Read patterns from a file, one a line.")
    ] = None,
    trees: Annotated[
        Literal["written", "normalised", "incremental"] | None,
        typer.Option(help="[default: written, or incremental for a pattern with {anchor} or its kin]"),
    ] = None,
    empties: Annotated[bool, typer.Option("--empties", help="Keep empty elements when normalising.")] = False,
    limit: Annotated[int | None, typer.Option(min=0, help="List only so many matches; counts stay whole.")] = None,
    out: Annotated[Path | None, typer.Option(help="Write FILE.csv, or FILE.html with drawn trees.")] = None,
    scheme: SchemeOption = None,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find or count a construction in a treebank.

    \b
    psyparse search '@NP < (@NP $++ @SBAR)' --count
    psyparse search 'WP{foot} : (NP{frontier} << NP{frontier})' --per site
    """
    from psyparse.search import search as find

    if out and out.suffix.lower() not in (".csv", ".html"):
        raise PsyparseError(f"{out}: the name must end in .csv or .html.\nTry --out {out.stem}.csv")
    compiled = _compiled(pattern or [], patterns)
    bank = open_treebank(treebank or "starter", scheme, encoding)
    assert bank is not None
    results = [find(each, bank, trees=trees, empties=empties) for each in compiled]
    for note in dict.fromkeys(note for result in results for note in result.notes()):
        err.print(f"Note: {note}")
    columns = [name for names in per or [] for name in names.split(",")]

    def table(result: "SearchResult") -> "pd.DataFrame":
        import pandas as pd

        if columns:
            return result.tally(*columns)
        return pd.DataFrame([result.summary()]).iloc[:, 1:] if count else result.concordance(by, limit)

    if out:
        from psyparse.report import concordance

        if out.suffix.lower() == ".csv":
            write_atomically(out, concordance.csv([(result.pattern, table(result)) for result in results]))
        else:
            write_atomically(out, concordance.page(results, by, 0 if count else limit, columns))
        err.print(f"Wrote {out}")
    if as_json:
        values: list[dict[str, Any]] = [
            result.summary() | ({} if count and not columns else {"rows": table(result).to_dict("records")})
            for result in results
        ]
        return print_json(values if patterns or values[1:] else values[0])
    for result in results:
        if count and not columns:
            print(result.count(by), *[result.pattern] * (len(results) > 1), sep="\t")
            continue
        from psyparse.report.concordance import counts_in_words, lines

        if results[1:]:
            print(f"# {result.pattern}")
        if not out:
            print(*lines(table(result), tally=bool(columns)), sep="\n", end="\n" * bool(columns or result.nodes))
        err.print(counts_in_words(result))


def _compiled(typed: list[str], file: Path | None) -> list["Pattern"]:
    from psyparse.search.pattern import compile_pattern, read_patterns
    from psyparse.treebank import CORPORA

    if option := next((text for text in typed if re.match(r"--\w|-[a-z]$", text)), None):
        raise PsyparseError(f"No such option: {option}\n`psyparse search --help` lists them.")
    for text in typed[1:]:
        if text in CORPORA or os.path.exists(text):
            raise PsyparseError(f'"{text}" is a treebank or a file, not a pattern.\nGive it as --treebank {text}')
    compiled = [*map(compile_pattern, typed), *(read_patterns(file) if file else [])]
    if not compiled:
        raise PsyparseError("There is no pattern to search for.\nTry: psyparse search '@NP < (@NP $++ @SBAR)'")
    return compiled
