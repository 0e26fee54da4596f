"""`corpus list`, `corpus info` and `corpus fetch`."""

import textwrap
from typing import Annotated, Any

import typer

from psyparse.cli.app import EncodingOption, JsonOption, SchemeOption, TreebankOption, app, out, print_json
from psyparse.errors import PsyparseError

SHOWN = 20  # entries of a list, without --all

corpus = typer.Typer(help="List, describe or download treebanks.", no_args_is_help=True, rich_markup_mode=None)
app.add_typer(corpus, name="corpus")


@corpus.command("list")
def list_(as_json: JsonOption = False) -> None:
    """Show the treebanks that have names, and which are on this machine."""
    from psyparse.treebank import CORPORA

    rows = [
        {key: getattr(each, key) for key in ("name", "about", "kind", "licence", "citation")}
        | {"location": (place := each.location()) and str(place)}
        for each in CORPORA.values()
    ]
    if as_json:
        return print_json(rows)
    for row in rows:
        out.print(f"{row['name']:<12}{'here' if row['location'] else 'not fetched':<13}{row['about']} ({row['kind']})")
    out.print("\n`psyparse corpus fetch NAME` downloads one. --treebank also takes any file, folder, glob or archive.")


@corpus.command()
def fetch(
    name: Annotated[str, typer.Argument(help="A name from `psyparse corpus list`.")],
    source: Annotated[
        str | None, typer.Option("--from", help="The same zip file elsewhere: a path or address.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Download a named treebank from its makers."""
    from psyparse.treebank.download import fetch as download

    place = download(name, source)
    if as_json:
        return print_json({"name": name.lower(), "location": str(place)})
    out.print(f"{name.lower()} is in {place}")


@corpus.command()
def info(
    name: Annotated[str | None, typer.Argument(help="The treebank, as for --treebank.")] = None,
    treebank: TreebankOption = None,
    everything: Annotated[bool, typer.Option("--all", help="List every label, and all that was set aside.")] = False,
    scheme: SchemeOption = None,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show a treebank's sizes, labels, grammar, licence, and what was set aside."""
    from psyparse.search.census import describe_treebank
    from psyparse.treebank import load_treebank

    if name is not None and treebank is not None:
        raise PsyparseError("Two treebanks are named.\nGive one; quote a glob, so that the shell leaves it whole.")
    spec = next((each for each in (name, treebank) if each is not None), "starter")
    facts = describe_treebank(load_treebank(spec, scheme=scheme, encoding=encoding))
    if as_json:
        return print_json(facts)
    for title, text in _described(facts, None if everything else SHOWN).items():
        for number, line in enumerate(text.splitlines()):
            first = f"{'' if number else title:<14}"
            out.print(
                textwrap.fill(line, 110, initial_indent=first, subsequent_indent=" " * 14, break_on_hyphens=False)
            )


def _described(facts: dict[str, Any], limit: int | None) -> dict[str, str]:
    from psyparse.treebank.brackets import WORDLESS

    def listed(entries: list[str], between: str) -> str:
        more = len(entries) - len(entries[:limit])
        return between.join(entries[:limit] + [f"and {more:,} more (--all)"] * bool(more))

    def counts(key: str) -> str:
        return listed([f"{label}\N{NO-BREAK SPACE}{count:,}" for label, count in facts[key].items()], "  ")

    aside = facts["set_aside"]
    shown = [each for each in aside if limit is None or each["reason"] != WORDLESS]
    places = [
        f"{each['file']}:{each['line']}: {each['reason']}" for each in sorted(shown, key=lambda e: not e["tokens"])
    ]
    if wordless := len(aside) - len(shown):
        places.insert(0, f"trees with no words: {wordless:,} (--all lists them)")
    malformed, lost = (sum(each[key] for each in aside) for key in ("malformed", "tokens"))
    joined = facts["tokens"] - facts["model_tokens"]
    return {
        "treebank": f"{facts['name']}: {facts['kind']}; {facts['scheme']} scheme",
        "files": f"{facts['files']:,}",
        "sentences": f"{facts['sentences']:,}; the longest has {facts['longest_sentence']:,} tokens",
        "tokens": f"{facts['tokens']:,}, with punctuation and without empty elements"
        + f"\n{facts['model_tokens']:,} for a model: joining hyphenated compounds makes {joined:,} fewer"
        * bool(joined),
        "grammar": f"{facts['paths']:,} connection paths, with empty elements dropped",
        "split": ", ".join(f"{size:,} {part}" for part, size in facts["split"].items()),
        "phrases": counts("phrases"),
        "tags": counts("tags"),
        "not in scheme": "\n".join(
            f"{kind}: {text}" for kind in ("phrases", "tags") if (text := counts(f"unknown_{kind}"))
        ),
        "set aside": f"{len(aside):,} ({malformed:,} malformed), with {lost:,} tokens\n" + listed(places, "\n")
        if aside
        else "nothing",
        "other files": listed(facts["skipped_files"], ", "),
        "licence": facts["licence"],
        "citation": facts["citation"],
    }
