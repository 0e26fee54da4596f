"""What a treebank holds: its sizes, labels and grammar, and an account of all that was left out."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np

from psyparse.grammar.attachments import attachments_of
from psyparse.treebank import Treebank, load_treebank, standard_split


def describe_treebank(treebank: str | Path | Treebank = "starter") -> dict[str, Any]:
    """JSON values. `tokens` are as written; `model_tokens` are what normalising leaves, with compounds joined."""
    bank = load_treebank(treebank)
    table, scheme = attachments_of(bank, False), bank.scheme
    is_phrase = table.end > np.arange(len(table.end)) + 1

    def counted(label: np.ndarray) -> dict[str, int]:
        counts = np.bincount(label)
        return {table.labels[at]: int(counts[at]) for at in np.argsort(-counts, kind="stable") if counts[at]}

    phrases, tags = counted(table.label[is_phrase]), counted(table.foot)
    parts = zip(("train", "validation", "test"), standard_split(bank) or (), strict=False)
    return {
        "name": bank.name,
        "kind": bank.kind,
        "scheme": scheme.name,
        "files": len({*bank.files, *(each.file for each in bank.set_aside)}),
        "sentences": len(bank),
        "tokens": bank.tokens,
        "model_tokens": len(table),
        "longest_sentence": max(bank.lengths),
        "paths": len(table.paths),
        "split": {name: len(part) for name, part in parts if part},
        "phrases": phrases,
        "tags": tags,
        "unknown_phrases": {name: n for name, n in phrases.items() if scheme.phrases and name not in scheme.phrases},
        "unknown_tags": {name: n for name, n in tags.items() if name not in scheme.tags},
        "set_aside": [each._asdict() for each in bank.set_aside],
        "skipped_files": list(bank.skipped),
        "licence": bank.licence,
        "citation": bank.citation,
        "digest": bank.digest,
    }
