"""Compiled patterns, and `search`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from psyparse.errors import PsyparseError
from psyparse.grammar.paths import Step
from psyparse.search.index import TREES, Index, index_of, index_of_candidates
from psyparse.search.matching import Matcher
from psyparse.search.results import Hits, SearchResult
from psyparse.search.syntax import Parsed, parse
from psyparse.treebank import Scheme, Tree, Treebank, load_scheme, load_treebank

MAX_FILE_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class Pattern:
    """A pattern that has been read and checked. Get one from `compile_pattern`."""

    text: str
    parsed: Parsed = field(repr=False, compare=False)

    @property
    def incremental(self) -> bool:
        """Whether it names a part of an incremental tree, such as `{anchor}`."""
        return self.parsed.incremental

    def accepts(self, context: Tree | None, step: Step, scheme: str | Scheme | None = None) -> bool:
        """Whether it matches somewhere in the tree that `step` makes of `context`. `scheme` gives the head rules."""
        return self.accepts_each(context, [step], scheme)[0]

    def accepts_each(
        self, context: Tree | None, steps: Sequence[Step], scheme: str | Scheme | None = None
    ) -> list[bool]:
        """`accepts`, for all the candidates of a forest at once."""
        if not steps:
            return []
        hits = _hits(self.parsed, index_of_candidates(context, steps, load_scheme(scheme)))
        return (np.bincount(hits.tree, minlength=len(steps)) > 0).tolist()


def compile_pattern(text: str) -> Pattern:
    """Read a pattern, so that its mistakes show before any treebank is read."""
    return Pattern(text, parse(text))


def read_patterns(path: Path) -> list[Pattern]:
    """The patterns in a file, one a line. Blank lines, and lines that begin with #, are passed over."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_FILE_CHARACTERS + 1)
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", "it is not in UTF-8")
        raise PsyparseError(f"{path}: cannot be read: {cause}.\nGive a text file with one pattern a line.") from error
    if len(text) > MAX_FILE_CHARACTERS:
        raise PsyparseError(f"{path}: over {MAX_FILE_CHARACTERS:,} characters, the limit.\nCheck the path.")
    patterns = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        try:
            patterns += [compile_pattern(line)] if line and not line.startswith("#") else []
        except PsyparseError as error:
            raise PsyparseError(f"{path}:{number}: {error}") from None
    return patterns


def search(
    pattern: str | Pattern,
    treebank: str | Path | Treebank = "starter",
    *,
    trees: str | None = None,
    empties: bool = False,
) -> SearchResult:
    """Find a pattern in a treebank.

    `trees` is "written", "normalised" or "incremental". Left out, it is "incremental" for a pattern with `{anchor}`
    or its kin, and otherwise "written". `empties` keeps the empty elements in trees that are not as written.
    """
    compiled = pattern if isinstance(pattern, Pattern) else compile_pattern(pattern)
    trees = trees or ("incremental" if compiled.incremental else "written")
    if trees not in TREES:
        raise PsyparseError(f'There are no "{trees}" trees.\nChoose one of: {", ".join(TREES)}.')
    if compiled.incremental and trees != "incremental":
        raise PsyparseError(
            f"The pattern names parts of an incremental tree, which {trees} trees lack.\n"
            "Search the incremental trees, or remove the parts in braces."
        )
    bank = load_treebank(treebank)
    index = index_of(bank, trees, empties)
    return SearchResult(compiled.text, bank, trees, compiled.parsed, index, _hits(compiled.parsed, index))


def _hits(parsed: Parsed, index: Index) -> Hits:
    matcher = Matcher(parsed.alternatives, index.nodes.labels)
    chosen = np.flatnonzero(np.any([index.promising(node, matcher.passing) for node in parsed.alternatives], axis=0))
    pieces = [(chosen[:0], chosen[:0], np.zeros(0))]
    for batch in index.batches(chosen):
        nodes = index.trees(chosen[batch])
        found = matcher.match(nodes)
        tree = np.searchsorted(nodes.roots, found.row, "right") - 1
        pieces.append((chosen[batch][tree], found.row - nodes.roots[tree], found.ways))
    return Hits(*map(np.concatenate, zip(*pieces, strict=True)))
