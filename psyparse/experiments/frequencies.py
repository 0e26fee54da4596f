"""How often the treebank itself attaches a word as each reading does (Sturt et al., 2003, section 5.2.2)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from psyparse.experiments.samples import Draw
from psyparse.experiments.scoring import Matches
from psyparse.grammar.attachments import Attachments
from psyparse.grammar.paths import frontier
from psyparse.stimuli import Ambiguity, Reading

GRAINS = ("exact", "foot", "frontier", "sites")
EXAMPLES = 3


@dataclass(frozen=True)
class Frequencies:
    """Counts of attachments in the base network's training set, the replications' together, and the treebank."""

    counts: pd.DataFrame  # over all of a condition's items, each attachment counted once
    configurations: pd.DataFrame  # the same for each distinct configuration, with the items that have it
    examples: pd.DataFrame  # treebank text: a few sentences for each reading, from the finest grain that has any


class Configuration(NamedTuple):
    """What a search asks of a left context, at one grain."""

    ending: tuple[str, ...] = ()  # the frontier's last labels; the anchor must be among them
    foot: str = ""
    before: str = ""  # the previous word's tag
    sites: tuple[tuple[str, int], ...] = ()  # the frontier has at least so many nodes with each label

    def __str__(self) -> str:
        if not self.ending:
            return " and ".join(f"at least {count} {label}" for label, count in self.sites) or "any frontier"
        tags = f", {self.before} then {self.foot}" if self.before else f", then {self.foot}" if self.foot else ""
        return " > ".join(self.ending) + tags


def configuration_of(ambiguity: Ambiguity, matches: Matches, reading: Reading, grain: str) -> Configuration:
    """The right frontier from the highest site compared downward, and as much else as the grain fixes."""
    context, readings = ambiguity.context, list(ambiguity.trial.readings.values())
    labels = tuple(node.label for node in frontier(context))
    depths = {depth for each in readings if each.pattern is None for depth in each.anchors(context)}
    depths |= {depth for (_, depth), at in matches.reading.items() if readings[at].pattern is not None}
    depths |= {step.depth for step in matches.fallback.values()}
    ending = labels[min(depths) :]
    if grain == "sites":
        return Configuration(
            sites=tuple((label, ending.count(label)) for label in sorted({labels[at] for at in depths}))
        )
    foot = "" if grain == "frontier" else reading.tag or ambiguity.foot
    return Configuration(ending, foot, context.tokens()[-1].label if grain == "exact" else "")


class Hits:
    """The rows of a table whose own attachment a reading matches, ready to be narrowed to a configuration."""

    def __init__(self, reading: Reading, draw: Draw, table: Attachments, empties: bool) -> None:
        self.table, self.ids = table, {label: at for at, label in enumerate(table.labels)}
        if reading.pattern is None:
            rows = np.flatnonzero(np.array([reading.matches_path(path) for path in table.paths], bool)[table.path])
        else:
            rows = self._searched(reading, draw, empties)
        start, nodes = table.frontiers(rows)
        height = np.diff(start)
        # Frontiers from the bottom up, padded with -1.
        self.frontiers = np.full((len(rows), height.max(initial=0)), -1, np.int32)
        owner = np.repeat(np.arange(len(rows)), height)
        self.frontiers[owner, start[owner + 1] - 1 - np.arange(len(nodes))] = table.label[nodes]
        self.rows, self.anchor = rows, height - 1 - table.depth[rows]
        self.fits = height > 0
        if reading.site is not None:
            lower = np.arange(self.frontiers.shape[1]) <= self.anchor[:, None]
            self.fits &= (lower & (self.frontiers == self._id(reading.anchor or ""))).sum(1) == reading.site

    def _searched(self, reading: Reading, draw: Draw, empties: bool) -> np.ndarray:
        from psyparse.search import search

        rows = [
            self.table.row_start[first + sentence] + word
            for first, treebank in ((0, draw.treebank), (len(draw.treebank), draw.added))
            if treebank is not None
            for sentence, word in search(str(reading.pattern), treebank, trees="incremental", empties=empties).words
        ]
        found = np.unique(np.array(rows, np.int64))
        return found[self.table.foot[found] == self._id(reading.tag)] if reading.tag else found

    def _id(self, label: str) -> int:
        return self.ids.get(label, -2)

    def within(self, configuration: Configuration) -> np.ndarray:
        """The rows that also have this configuration."""
        keep, length = self.fits.copy(), len(configuration.ending)
        if length > self.frontiers.shape[1]:
            return self.rows[:0]
        if length:
            keep &= (self.frontiers[:, :length] == list(map(self._id, configuration.ending[::-1]))).all(1)
            keep &= self.anchor < length
        for tag, back in ((configuration.foot, 0), (configuration.before, 1)):
            if tag:
                keep &= self.table.foot[self.rows - back] == self._id(tag)
        for label, count in configuration.sites:
            keep &= (self.frontiers == self._id(label)).sum(1) >= count
        return self.rows[keep]


def count_frequencies(
    ambiguities: Sequence[Ambiguity], matches: Sequence[Matches], draw: Draw, table: Attachments, empties: bool
) -> Frequencies:
    """Count each reading at each grain. `table` is the draw's."""
    base, *others = (np.array(sample.train, np.int64) for sample in draw.samples)
    scopes = {
        "base": base,
        "replications": np.concatenate([base[:0], *others]),
        "treebank": np.arange(len(draw.treebank)),
    }
    weights = {scope: np.bincount(sentences, minlength=table.sentences) for scope, sentences in scopes.items()}

    def counted(rows: np.ndarray, **keys: str) -> list[dict[str, object]]:
        return [keys | {"scope": scope, "count": each[table.sentence[rows]].sum()} for scope, each in weights.items()]

    searches: dict[tuple[str, str, str], dict[tuple[Reading, Configuration], list[str]]] = {}
    for ambiguity, match in zip(ambiguities, matches, strict=True):
        for name, reading in ambiguity.trial.readings.items():
            for grain in GRAINS:
                wanted = searches.setdefault((ambiguity.trial.condition, name, grain), {})
                key = reading, configuration_of(ambiguity, match, reading, grain)
                wanted.setdefault(key, []).append(ambiguity.trial.item)
    readings = {reading for wanted in searches.values() for reading, _ in wanted}
    hits = {reading: Hits(reading, draw, table, empties) for reading in readings}
    counts, configurations = [], []
    examples: dict[tuple[str, str], dict[int, str]] = {}
    for (condition, name, grain), wanted in searches.items():
        keys, found = {"condition": condition, "reading": name, "grain": grain}, []
        for (reading, configuration), items in wanted.items():
            found.append(hits[reading].within(configuration))
            configurations += counted(found[-1], **keys, configuration=str(configuration), items=", ".join(items))
        rows = np.unique(np.concatenate(found))
        counts += counted(rows, **keys)
        shown = examples.setdefault((condition, name), {})
        rows = rows[table.sentence[rows] < len(draw.treebank)]
        for row in rows[np.argsort(np.diff(table.row_start)[table.sentence[rows]], kind="stable")][:EXAMPLES].tolist():
            if len(shown) < EXAMPLES:
                shown.setdefault(row, grain)
    tidy = pd.DataFrame(counts)[["reading", "grain", "scope", "count", "condition"]]
    return Frequencies(tidy, pd.DataFrame(configurations), _examples(examples, draw, table))


def _examples(examples: dict[tuple[str, str], dict[int, str]], draw: Draw, table: Attachments) -> pd.DataFrame:
    rows = []
    for (condition, name), shown in examples.items():
        for row, grain in shown.items():
            sentence, at = int(table.sentence[row]), table.position[row]
            words, place = table.words(sentence), draw.treebank.files[sentence]
            rows.append((condition, name, grain, place, " ".join(words[:at]), words[at], " ".join(words[at + 1 :])))
    return pd.DataFrame(rows, columns=["condition", "reading", "grain", "file", "before", "word", "after"])
