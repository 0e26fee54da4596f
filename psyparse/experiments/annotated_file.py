"""Writes proposals into a stimulus file's own text, so that its comments and layout stay.

Trials with the same tags and brackets share one entry under `structures`, which each takes in by YAML's merge key::

    structures:
      structure-1: &structure-1
        proposed: true
        tree: |
          (S (NP DT NN) (VP VBD (NP DT)))
    items:
      - <<: *structure-1
        sentence: "The clerk noticed *the* mistake."
"""

from __future__ import annotations

import itertools
import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from psyparse.errors import PsyparseError
from psyparse.experiments.annotate import Proposal, proposals
from psyparse.experiments.compute import Compute
from psyparse.experiments.inputs import opened
from psyparse.files import write_atomically
from psyparse.models.catalog import ModelSpec
from psyparse.models.ranker import Ranker
from psyparse.stimuli import Problem, Stimuli, Trial
from psyparse.stimuli.loading import parse_stimuli, read_text
from psyparse.stimuli.problems import listed
from psyparse.stimuli.sentences import align, mark
from psyparse.treebank import Treebank

Edit = tuple[int, int, str]  # the characters to replace, and their replacement
HEADING = """\
# Proposed by psyparse, the doubtful ones first. Each tree runs through the critical word, which is its last tag.
# Check each against its sentences and mend it if need be, then remove its `proposed` lines. The items follow suit.
structures:
"""


@dataclass(frozen=True)
class Structure:
    """One proposal to review, for all the trials that share it, the least probable first."""

    name: str
    tree: str  # of tags; "" where the trials have their own, and only their critical words are proposed
    onset: bool  # the critical word is proposed too
    members: tuple[Proposal, ...]

    @property
    def doubtful(self) -> bool:
        """Whether the parser is unsure of any of them."""
        return any(each.doubtful for each in self.members)


@dataclass(frozen=True)
class Annotated:
    """What `annotate` wrote, and the trials for which it could propose nothing."""

    path: Path
    structures: tuple[Structure, ...]
    problems: tuple[Problem, ...]

    def table(self) -> pd.DataFrame:
        """A row for each proposal."""
        rows = [
            (
                one.name,
                one.doubtful,
                each.trial.item,
                each.trial.condition,
                each.probability,
                _onset(each.trial),
                one.tree,
            )
            for one in self.structures
            for each in one.members
        ]
        return pd.DataFrame(
            rows, columns=["structure", "doubtful", "item", "condition", "probability", "words", "tree"]
        )


def annotate(
    file: str | Path,
    *,
    treebank: str | Path | Treebank | None = None,
    model: str | ModelSpec | Ranker | None = None,
    out: str | Path | None = None,
    compute: Compute | None = None,
) -> Annotated:
    """Write the trees and critical words that a stimulus file lacks into it, or into the new file `out`."""
    file, target = Path(file), Path(out or file)
    if target.exists() and target.resolve() != file.resolve():
        raise PsyparseError(f"{target} exists already.\nChoose another name, or remove it.")
    stimuli, corpus = opened(file, treebank)
    found, problems = proposals(stimuli, corpus, model, compute)
    structures = _grouped(stimuli, found)
    if structures or out:
        text = _rewritten(stimuli, structures)
        written, faults = parse_stimuli(text, file, corpus.scheme)
        wanted = [found[at].trial if at in found else trial for at, trial in enumerate(stimuli.trials)]
        if faults or written is None or list(map(_essence, written.trials)) != list(map(_essence, wanted)):
            raise PsyparseError(
                f"{file}: the proposals cannot be written into this layout, so nothing was changed.\n"
                "Begin each top-level key on its own line, put `items` last, and write out sentences that are aliases."
            )
        if read_text(file) != stimuli.text:
            raise PsyparseError(f"{file} was edited meanwhile, so nothing was written.\nRun the command again.")
        write_atomically(target.resolve(), text)
    return Annotated(target, structures, tuple(problems))


def _essence(trial: Trial) -> tuple[object, ...]:
    marks = trial.critical, trial.disambiguating, trial.proposed, trial.proposed_onset
    return trial.name, trial.sentence, trial.words, *marks, trial.tree and trial.tree.without_words(), trial.readings


def _onset(trial: Trial) -> str:
    return " ".join([*trial.words[: trial.critical], f"*{trial.words[trial.critical or 0]}*"])


def _grouped(stimuli: Stimuli, found: dict[int, Proposal]) -> tuple[Structure, ...]:
    groups: dict[tuple[str, bool], list[Proposal]] = {}
    for at in sorted(found, key=lambda at: (not found[at].rivals, found[at].probability)):
        before, tree = stimuli.trials[at], found[at].trial.tree
        assert tree is not None
        groups.setdefault(("" if before.tree else str(tree.without_words()), before.critical is None), []).append(
            found[at]
        )
    taken = set(re.findall(r"structure-\d+", stimuli.text))
    names = (name for number in itertools.count(1) if (name := f"structure-{number}") not in taken)
    return tuple(Structure(next(names), *key, tuple(members)) for key, members in groups.items())


def _entry(structure: Structure) -> Iterator[str]:
    yield f"{structure.name}: &{structure.name}" + "   # doubtful" * structure.doubtful
    alike: dict[str, list[Proposal]] = {}
    for each in structure.members:
        alike.setdefault(_onset(each.trial), []).append(each)
    for words, same in alike.items():
        rivals = f'; or is the critical word "{same[0].rivals[0]}"?' if same[0].rivals else ""
        names = listed((each.trial.name.replace(",", "") for each in same), 4)
        yield " ".join(["  #", *f"{words} ({names}; probability {same[0].probability:.2f}{rivals})".split()])
    if structure.onset:
        yield "  proposed_onset: true"
    if structure.tree:
        yield from ("  proposed: true", "  tree: |")
        indents: dict[str, Any] = {"initial_indent": " " * 4, "subsequent_indent": " " * 6}
        yield from textwrap.wrap(structure.tree, 116, break_long_words=False, break_on_hyphens=False, **indents)


def _rewritten(stimuli: Stimuli, structures: Sequence[Structure]) -> str:
    text = stimuli.text
    if not structures:
        return text
    top = _keys(yaml.compose(text, yaml.SafeLoader))
    items = dict(zip(dict.fromkeys(trial.item for trial in stimuli.trials), top["items"][1].value, strict=True))
    edits = set()
    for structure in structures:
        for trial in (each.trial for each in structure.members):
            item = items[trial.item]
            cell = _keys(_keys(item)["conditions"][1])[trial.condition][1] if trial.condition else item
            edits |= set(_edits(text, cell, trial, structure))
    entries = "".join(f"{line}\n" for structure in structures for line in _entry(structure))
    if earlier := _keys(top["structures"][1]) if "structures" in top else None:
        first = next(iter(earlier.values()))[0].start_mark
        edits.add((first.index - first.column,) * 2 + (textwrap.indent(entries, " " * first.column),))
    else:
        key = top["items"][0].start_mark
        above = re.search(r"(?m)(^ *#.*\n)*\Z", text[: key.index - key.column])  # comments stay with `items`
        assert above is not None
        edits.add((above.start(),) * 2 + (textwrap.indent(HEADING + textwrap.indent(entries, "  "), " " * key.column),))
    pieces, done = [], 0
    for start, stop, new in sorted(edits):
        pieces += [text[done:start], new]
        done = stop
    return "".join([*pieces, text[done:]])


def _keys(node: yaml.Node | None) -> dict[str, tuple[yaml.Node, yaml.Node]]:
    """A mapping's keys and values, merged ones too, by the key's text."""
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    merged = {name: pair for key, value in pairs if key.value == "<<" for name, pair in _keys(value).items()}
    return merged | {key.value.strip(): (key, value) for key, value in pairs}


def _edits(text: str, cell: yaml.Node, trial: Trial, structure: Structure) -> Iterator[Edit]:
    keys = _keys(cell)
    key, value = keys.get("sentence", (cell, cell))
    start = value.start_mark.index
    sentence = text[start : value.end_mark.index].rstrip()
    stop, merge = start + len(sentence), f"<<: *{structure.name}"
    if structure.onset or not keys:
        tokens = align(trial.sentence, trial.words)
        places = (None if at is None else tokens[at] for at in (trial.critical, trial.disambiguating))
        sentence = json.dumps(mark(trial.sentence, *places), ensure_ascii=False)
    if not keys:
        yield start, stop, f"{{sentence: {sentence}, {merge}}}"
        return
    yield start, stop, sentence
    apart = ", " if getattr(cell, "flow_style", False) else "\n" + " " * key.start_mark.column
    yield key.start_mark.index, key.start_mark.index, merge + apart
    # A blank `tree`, or `proposed: false`, would win over what is merged in.
    for name in ["tree", "proposed"] * bool(structure.tree) + ["proposed_onset"] * structure.onset:
        if name in keys:
            first, last = keys[name][0].start_mark.index, keys[name][1].end_mark.index
            yield first, last + len(re.split(r"[^\s,]", text[last : last + 200])[0]) * (apart == ", "), ""
