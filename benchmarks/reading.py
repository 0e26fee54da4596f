"""Reading a treebank, against NLTK's reader: `python -m benchmarks.reading`.

The large treebank is CRAFT if PSYPARSE_TEST_DATA holds it, and otherwise ten copies of `starter`.
"""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks.timing import show, timed
from psyparse.treebank import CORPORA, load_treebank


@contextmanager
def folders() -> Iterator[dict[str, Path]]:
    """A small and a large treebank by name, with an empty cache."""
    starter, craft = Path(str(CORPORA["starter"].location())), Path(os.environ.get("PSYPARSE_TEST_DATA", ""), "craft")
    with tempfile.TemporaryDirectory() as scratch, patch.dict(os.environ, PSYPARSE_CACHE=f"{scratch}/cache"):
        if craft.is_dir():
            yield {"starter": starter, "CRAFT": craft.resolve()}
            return
        for copy in range(10):
            shutil.copytree(starter, Path(scratch, "large", str(copy)))
        yield {"starter": starter, "starter x 10": Path(scratch, "large")}


def nltk_trees(folder: Path) -> list[Any]:
    """The trees as NLTK reads them."""
    import nltk
    from nltk.corpus.reader import BracketParseCorpusReader

    nltk.data.path.append(str(folder))
    return list(BracketParseCorpusReader(str(folder), r".*\.(mrg|tree)").parsed_sents())


def measure() -> list[dict[str, Any]]:
    """Each reader makes every tree."""
    import nltk.corpus.reader  # noqa: F401 (importing is not reading)

    rows = []
    with folders() as treebanks:
        for name, folder in treebanks.items():
            ours, count = timed(lambda place: len(load_treebank(place).sentences), folder)
            peer, _ = timed(lambda place: len(nltk_trees(place)), folder)
            rows.append({"task": f"read {name}, {count:,} trees", "peer": "NLTK", "ours_s": ours, "peer_s": peer})
    return rows


if __name__ == "__main__":
    show(measure())
