"""The trees that a report shows: each reading's attachment, and the data for stepping through an item."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, NamedTuple

from markupsafe import Markup

from psyparse.experiments import averages
from psyparse.grammar.paths import Path, moves, outline
from psyparse.report.tables import probability
from psyparse.report.trees import Marks, attached, lay_out, tree_svg
from psyparse.stimuli import Ambiguity
from psyparse.treebank.tree import EMPTY, Tree

if TYPE_CHECKING:
    from psyparse.experiments.run import RunResult

_PIXELS = 13


class Attachment(NamedTuple):
    """A reading's best candidate in the base network."""

    reading: str
    description: str
    tree: Tree
    marks: Marks
    in_grammar: bool

    def svg(self) -> Markup:
        """For a page."""
        return tree_svg(self.tree, self.marks, _PIXELS)


class Example(NamedTuple):
    """One item in one condition, attached in each of its readings."""

    ambiguity: Ambiguity
    attachments: list[Attachment]

    @property
    def width(self) -> float:
        """Of its widest tree on a page, in pixels."""
        return _PIXELS * max(lay_out(each.tree, each.marks).width for each in self.attachments)


def examples(result: RunResult) -> list[Example]:
    """Each condition's first item, and any later one that brings a reading of a new name."""
    best = result.candidates[result.candidates["reading"] != ""].drop_duplicates([*averages.TRIAL, "reading"])
    rows = {(row.item, row.condition, row.reading): row for row in best.itertuples()}
    found, seen = [], set[tuple[str, str]]()
    for ambiguity in result.ambiguities:
        trial = ambiguity.trial
        if not seen.issuperset(keys := [(trial.condition, name) for name in trial.readings]):
            seen.update(keys)
            found.append(Example(ambiguity, []))
            for name, reading in trial.readings.items():
                row = rows[trial.item, trial.condition, name]
                tree, marks = attached(ambiguity.context, row.step)
                found[-1].attachments.append(Attachment(name, reading.describe(), tree, marks, row.in_grammar))
    return found


def stepper_data(result: RunResult) -> dict[str, Any]:
    """What `stepper.js` draws from. A tree is sent once and joined to its candidates there, to keep the page small."""
    paths: dict[Path, int] = {}
    candidates: dict[tuple[str, str, int], list[list[Any]]] = {}
    sizes = {}
    for row in result.candidates.itertuples():
        key, path = (row.item, row.condition, row.position), paths.setdefault(row.step.path, len(paths))
        flags = int(row.own), int(row.in_grammar)
        candidates.setdefault(key, []).append(
            [path, row.step.depth, row.rank, _shown(row.probability), *flags, row.reading]
        )
        sizes[key] = row.forest_size
    means = averages.mean_by(result.words, [*averages.TRIAL, "position"], ["probability", "rank"])
    own = {(item, condition, at): values for item, condition, at, *values in means.itertuples(index=False)}
    trials = []
    for ambiguity in result.ambiguities:
        trial, shape, words = ambiguity.trial, outline(ambiguity.tree), list[dict[str, Any]]()
        for position, move in enumerate((move for move in moves(shape) if move.foot >= 0), 1):
            key = trial.item, trial.condition, position
            chance, rank = own[key]
            words.append(
                {"word": move.step.word, "tag": move.step.path.foot, "context": [move.root, move.last]}
                | {"share": 0 if math.isnan(chance) else round(chance, 3), "probability": _shown(chance)}
                | {"rank": f"{rank:.1f}", "forest": sizes[key], "candidates": candidates[key]}
            )
        trials.append(
            {"name": trial.name, "sentence": trial.sentence, "tree": _nested(ambiguity.tree), "words": words}
            | {"rest": trial.words[len(words) :], "critical": trial.critical, "disambiguating": trial.disambiguating}
            | {"proposed": trial.proposed or trial.proposed_onset}
        )
    return {"paths": [[int(path.kind), _nested(path.tree)] for path in paths], "trials": trials}


def _shown(value: float) -> str:
    return "" if math.isnan(value) else probability(value)


def _nested(tree: Tree) -> list[Any]:
    """A label, a word, then the children."""
    return [tree.label, "" if tree.label == EMPTY else tree.word, *map(_nested, tree.children)]
