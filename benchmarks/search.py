"""Searching, against `nltk.tgrep`, and the whole command: `python -m benchmarks.search`. CRAFT takes minutes."""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from benchmarks.reading import folders, nltk_trees
from benchmarks.timing import show, timed
from psyparse.search import search
from psyparse.treebank import load_treebank

PATTERNS = [
    "VP < (/^VB/ $. (NP $. /^PP/))",
    "NP < (NP $. (VP <, VBN))",
    "SBAR > NP < /^WHNP/ < (S < (/^NP-SBJ/ < /^-NONE-/))",
    "/^NP-SBJ/ << (SBAR < /^WHNP/)",
    "/^NN/ . /^VB[DZP]$/",
]
INCREMENTAL = "WP|WDT{foot} : (NP{frontier} << NP{frontier})"


def _command(folder: Path, *arguments: str) -> float:
    """Processor seconds of the whole process."""
    before = os.times()
    command = [sys.executable, "-m", "psyparse", "search", *arguments, "--treebank", str(folder)]
    subprocess.run(command, check=True, capture_output=True)
    return sum(os.times()[2:4]) - sum(before[2:4])


def measure() -> list[dict[str, Any]]:
    """Both matchers start with the trees in memory, and must find the same number of nodes."""
    from nltk import ParentedTree
    from nltk.tgrep import tgrep_nodes

    rows: list[dict[str, Any]] = []
    with folders() as treebanks:
        for name, folder in treebanks.items():
            commands = {
                "first time": (PATTERNS[0], "--count"),
                "indexed": (PATTERNS[2], "--count"),
                "indexed, listing": (PATTERNS[4],),
                "incremental, first time": (INCREMENTAL, "--count"),
                "incremental, indexed": (INCREMENTAL, "--count"),
            }
            for task, arguments in commands.items():
                seconds = _command(folder, *arguments)
                rows.append({"task": f"search command, {name}, {task}", "peer": "", "ours_s": seconds, "peer_s": None})
            treebank, trees = load_treebank(folder), list(map(ParentedTree.convert, nltk_trees(folder)))
            search("S", treebank)
            for pattern in PATTERNS:
                ours, result = timed(search, pattern, treebank)
                peer, nodes = timed(lambda text, among: sum(map(len, tgrep_nodes(text, among))), pattern, trees)
                if nodes != result.nodes:
                    raise RuntimeError(f"{pattern}: nltk.tgrep finds {nodes} nodes in {name}, and we {result.nodes}")
                rows.append({"task": f"match {name}: {pattern}", "peer": "nltk.tgrep", "ours_s": ours, "peer_s": peer})
    return rows


if __name__ == "__main__":
    show(measure())
