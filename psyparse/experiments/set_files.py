"""Training sets as ordinary bracket files, read back and searched before anyone is given them."""

from __future__ import annotations

import hashlib
import json
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from psyparse import __version__
from psyparse.errors import PsyparseError
from psyparse.experiments.editing import PARTS, tree_at
from psyparse.experiments.inputs import about
from psyparse.experiments.manipulations import TrainingSets
from psyparse.experiments.samples import Draw
from psyparse.experiments.selection import texts_of
from psyparse.experiments.training_sets import Sampled
from psyparse.grammar.attachments import Attachments
from psyparse.treebank import Treebank, load_treebank
from psyparse.treebank.bank import paused_collector

SAMPLE_FORMAT = 1
TEST_CASES = "test_cases.mrg"


def file_name(network: int, part: str) -> str:
    """Where a set lies in the folder."""
    return f"network-{network:02}/{part}.mrg"


def set_files(sampled: Sampled) -> dict[str, str]:
    """The text of each bracket file and of `manifest.json`, by relative path."""
    draw, empties = sampled.draw, sampled.spec.empties
    table = draw.table(empties)
    texts = texts_of(table)
    sets: dict[str, list[int]] = {TEST_CASES: list(sampled.held_out.sentences)} if sampled.held_out else {}
    for each in draw.samples:
        sets |= {file_name(each.number, part): list(getattr(each, part)) for part in PARTS}
        learned = {texts[at] for at in (*each.train, *each.validation)}
        if not learned.isdisjoint(texts[at] for at in draw.excluded):
            raise RuntimeError(f"network {each.number} would learn from a test case")
        # Treebanks repeat some sentences.
        sets[file_name(each.number, "test")] = [at for at in each.test if texts[at] not in learned]
    lines = _checked_lines(draw, table, sets, empties)
    files = {name: "".join(lines[at] for at in sentences) for name, sentences in sets.items()}
    return files | {"manifest.json": json.dumps(_manifest(sampled, files), indent=1, ensure_ascii=False) + "\n"}


@paused_collector()
def _checked_lines(draw: Draw, table: Attachments, sets: dict[str, list[int]], empties: bool) -> dict[int, str]:
    """Each sentence's line. Sets share most of theirs, so each is written, read back and searched once."""
    sentences, scheme = sorted({at for each in sets.values() for at in each}), draw.treebank.scheme
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "sets.mrg")
        Treebank.from_trees((tree_at(draw, at) for at in sentences), scheme=scheme).write(file)
        lines, written = file.read_bytes().decode().split("\n")[:-1], load_treebank(file, scheme=scheme)
    read = Attachments.of(written.normalised(empties))
    faithful = read.sentences == len(lines) == len(sentences) and _same_trees(read, table.select(sentences))
    if faithful and isinstance(draw, TrainingSets):
        for selection in draw.selections:
            rows = selection.find(Draw(written, ()), read, empties)
            cases = np.bincount(read.sentence[rows], minlength=read.sentences)
            for row in draw.counts[draw.counts["selection"] == selection.name].itertuples():
                faithful &= cases[np.searchsorted(sentences, sets[file_name(row.network, row.part)])].sum() == row.after
    if not faithful:
        raise PsyparseError(
            f"The trees of {draw.treebank.name} do not read back as they were written, so nothing was saved.\n"
            "Check that its scheme leaves a normalised tree as it is, or use an experience block, which needs no files."
        )
    return {at: line + "\n" for at, line in zip(sentences, lines, strict=True)}


def _same_trees(first: Attachments, second: Attachments) -> bool:
    """Words aside, since writing spells brackets and spaces in them otherwise."""
    shapes = [(np.array(each.labels)[each.label], each.parent) for each in (first, second)]
    return all(map(np.array_equal, *shapes))


def _place(treebank: Treebank, at: int) -> str | None:
    return f"{treebank.files[at]}:{treebank.lines[at]}" if 0 <= at < len(treebank) else None


def changes_table(sets: TrainingSets) -> pd.DataFrame:
    """A row for each change, with sentences named by file and line in the treebank, and words counted from 1."""
    treebank, table = sets.treebank, sets.table(sets.empties)

    rows = []
    for network, part, change, old, new, word in sets.changes.itertuples(index=False):
        moved = (word + 1, table.words(old)[word]) if word >= 0 else (None, None)
        rows.append((network, part, change, _place(treebank, old), _place(treebank, new), *moved))
    columns = ["network", "part", "change", "sentence", "replacement", "position", "word"]
    return pd.DataFrame(rows, columns=columns, dtype=object)


def _manifest(sampled: Sampled, files: dict[str, str]) -> dict[str, Any]:
    draw, stimuli, held = sampled.draw, sampled.stimuli, sampled.held_out
    treebank = draw.treebank
    cases = zip(held.sentences, held.positions, strict=True) if held else ()
    return {
        "format": SAMPLE_FORMAT,
        "psyparse": __version__,
        "treebank": about(treebank),
        "stimuli": stimuli and {"file": stimuli.path.name, "sha256": _sha256(stimuli.text)},
        "experience": sampled.request and sampled.request.as_written(),
        "model": sampled.spec.name,
        "seed": sampled.seed,
        "network_seeds": [each.seed for each in draw.samples],
        "notes": draw.notes,
        "files": {name: {"sentences": text.count("\n"), "sha256": _sha256(text)} for name, text in files.items()},
        "counts": draw.counts.to_dict("records") if isinstance(draw, TrainingSets) else [],
        "test_cases": [{"sentence": _place(treebank, at), "position": word + 1} for at, word in cases],
        "changes": changes_table(draw).to_dict("records") if isinstance(draw, TrainingSets) else [],
    }


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
