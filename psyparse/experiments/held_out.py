"""Test cases, and keeping them out of training."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from psyparse.experiments.findings import NotApplicableError
from psyparse.experiments.manipulations import set_aside
from psyparse.experiments.samples import Draw
from psyparse.experiments.selection import Selection, text_of, texts_of
from psyparse.grammar.attachments import attachments_of
from psyparse.stats.wording import counted
from psyparse.stimuli import Reading, Stimuli, Trial
from psyparse.stimuli.design import Design
from psyparse.treebank import Treebank

MOST_COPIES = 5  # a sentence that a treebank repeats more often is a formula, or was planted there to be learned


@dataclass(frozen=True, eq=False, repr=False)
class HeldOut:
    """Cases set aside for testing, one to a sentence. `excluded`, for `draw_samples`, has their copies too."""

    treebank: Treebank
    sentences: tuple[int, ...]
    positions: tuple[int, ...]  # of each case's word, from 0
    excluded: tuple[int, ...]

    def as_items(self, readings: Mapping[str, Reading], title: str = "Test cases") -> Stimuli:
        """An experiment with these cases for items."""
        trials, trees = [], self.treebank.select(self.sentences).normalised(True)
        for number, (tree, position) in enumerate(zip(trees, self.positions, strict=True), 1):
            words = tuple(leaf.word for leaf in tree.tokens())
            trials.append(Trial(str(number), "", number, " ".join(words), words, position, None, tree, readings))
        design = Design.model_validate({})
        unset = dict.fromkeys(("source", "treebank", "scheme", "model", "networks", "seed"))
        return Stimuli(
            Path(title), "", title, **unset, conditions=("",), controls={}, predictions=(), trials=(), design=design
        ).with_trials(trials)


def hold_out(treebank: Treebank, cases: Selection, count: int, *, seed: int = 0, empties: bool = False) -> HeldOut:
    """Draw `count` cases from different sentences, before any sample is drawn."""
    table = attachments_of(treebank, empties)
    texts, by_text = texts_of(table), dict[str, int]()
    for row in np.random.default_rng([seed, 0, 3]).permutation(cases.rows(treebank, empties)).tolist():
        by_text.setdefault(texts[table.sentence[row]], row)
    if not 0 < count <= len(by_text):
        raise NotApplicableError(
            f'Cannot set {count:,} cases of "{cases.name}" aside: {treebank.name} has them in'
            f" {counted(len(by_text), 'different sentence')}.\n"
            "Ask for fewer, or take a broader selection or a larger treebank."
        )
    chosen = dict(list(by_text.items())[:count])
    rows = sorted(chosen.values())
    excluded = tuple(at for at, text in enumerate(texts) if text in chosen)
    return HeldOut(treebank, tuple(table.sentence[rows].tolist()), tuple(table.position[rows].tolist()), excluded)


def without_items(draw: Draw, stimuli: Stimuli, empties: bool) -> Draw:
    """Where items are sentences of the treebank, take those out of the samples, and keep them out."""
    items = {text_of(trial.sentence) for trial in stimuli.trials}
    texts, excluded = texts_of(attachments_of(draw.treebank, empties)), set(draw.excluded)
    found = [at for at, text in enumerate(texts) if text in items and at not in excluded]
    times, notes = Counter(texts[at] for at in found), []
    if copies := [at for at in found if times[texts[at]] <= MOST_COPIES]:
        draw = set_aside(draw, copies, empties=empties)
        notes.append(
            f"The treebank has {counted(len(copies), 'sentence')} with the text of an item. No network learned from"
            " one, since others took their place."
        )
    if planted := sum(count > MOST_COPIES for count in times.values()):
        notes.append(
            f"The treebank repeats the text of {counted(planted, 'item')} more than {MOST_COPIES} times. That is taken"
            " to be meant, so the networks learned from those sentences."
        )
    return replace(draw, notes=(*draw.notes, *notes))
