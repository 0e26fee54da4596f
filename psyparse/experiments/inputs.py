"""An experiment's two inputs: opening them so that they agree, and naming the treebank in a result."""

from __future__ import annotations

from pathlib import Path

from psyparse.stimuli import Stimuli, load_stimuli
from psyparse.treebank import Treebank, load_treebank


def opened(stimuli: str | Path | Stimuli, treebank: str | Path | Treebank | None) -> tuple[Stimuli, Treebank]:
    """A treebank that is given settles the scheme of the file's trees; otherwise the file names the treebank."""
    corpus = None if treebank is None else load_treebank(treebank)
    if not isinstance(stimuli, Stimuli):
        stimuli = load_stimuli(stimuli, scheme=None if corpus is None else corpus.scheme)
    if corpus is None:
        corpus = load_treebank(stimuli.treebank or "starter", scheme=stimuli.scheme)
    return stimuli, corpus


def about(treebank: Treebank) -> dict[str, str | int]:
    """What every stored result says of its treebank."""
    facts = {name: getattr(treebank, name) for name in ("name", "kind", "digest", "licence", "citation")}
    return facts | {"scheme": treebank.scheme.name, "sentences": len(treebank)}
