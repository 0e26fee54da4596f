"""What networks make of the items: each reading at the critical word, and every word's own attachment."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from psyparse.grammar.attachments import Attachments
from psyparse.grammar.forests import Forests, Grammar
from psyparse.grammar.paths import Path, Step
from psyparse.models.ranker import Ranker
from psyparse.stimuli import Ambiguity, Problem, Stimuli, StimulusError
from psyparse.stimuli.resolving import overlap

SHOWN = 5  # candidates kept for each word, besides the tree's own and each reading's best


@dataclass(frozen=True)
class Scores:
    """Tidy tables. Under a model that gives ranks only, the probabilities are missing."""

    readings: pd.DataFrame  # a row for each item, condition, network and reading
    words: pd.DataFrame  # a row for each item, condition, network and word: how the tree's own attachment fares
    candidates: pd.DataFrame  # the first network's leading candidates at each word, each with its `Step`


class Scorer:
    """Scores one set of ambiguities under any number of rankers.

    `grammar` holds every path that their grammars may hold. A reading with no possible candidate is an error here,
    so before any training.
    """

    def __init__(self, stimuli: Stimuli, ambiguities: Sequence[Ambiguity], grammar: Grammar) -> None:
        self.ambiguities = ambiguities
        self.table = Attachments.of(each.tree for each in ambiguities)
        self.critical = self.table.row_start[:-1] + np.array([each.trial.critical for each in ambiguities], int)
        self.names = [list(each.trial.readings) for each in ambiguities]
        problems: list[Problem] = []
        self.matches = [_matches(each, grammar, problems) for each in ambiguities]
        if problems:
            raise StimulusError(stimuli.path, problems)

    def score(self, rankers: Sequence[Ranker], words: bool = True) -> Scores:
        """Score under networks 0, 1, 2, ...; with `words=False`, at the critical words only."""
        readings, by_word, candidates = [], [], pd.DataFrame()
        for number, ranker in enumerate(rankers):
            scored = self.scored(ranker, words)
            readings += self._readings(scored, number)
            if words:
                by_word.append(self._words(scored, number))
                candidates = candidates if number else self._candidates(scored)
        order = ["trial", "network"]
        tables = pd.DataFrame(readings), pd.concat(by_word) if words else pd.DataFrame(columns=order)
        first, second = (each.sort_values(order, kind="stable", ignore_index=True) for each in tables)
        return Scores(first.drop(columns="trial"), second.drop(columns="trial"), candidates)

    def scored(self, ranker: Ranker, words: bool) -> Scored:
        """The critical forests come first, with what their readings lack; then each word's, with its own attachment."""
        grammar, trials = ranker.grammar, len(self.ambiguities)
        rows = np.concatenate([self.critical, np.arange(len(self.table) if words else 0)])
        forests = grammar.forests(self.table, rows)
        added = {at: [self.table.step(rows[at])] for at in np.flatnonzero(forests.gold < 0).tolist() if at >= trials}
        members = []
        for at, ambiguity in enumerate(self.ambiguities):
            added[at] = [step for tag in _tags(ambiguity)[1:] for step in grammar.forest(ambiguity.context, tag)]
            found = [self.matches[at].reading.get(step[:2], -1) for step in forests.steps(at) + added[at]]
            lacking = [reading for reading in range(len(self.names[at])) if reading not in found]
            added[at] += [self.matches[at].fallback[reading] for reading in lacking]
            members.append(np.array(found + lacking))
        forests = grammar.extended(forests, added)
        scores = ranker.score(forests)
        odds = np.exp(forests.log_probabilities(scores)) if ranker.spec.probabilities else np.full(len(scores), np.nan)
        return Scored(forests, scores, odds, forests.path < len(grammar), members)

    def _readings(self, scored: Scored, network: int) -> list[dict[str, object]]:
        rows = []
        for at, (ambiguity, members) in enumerate(zip(self.ambiguities, scored.members, strict=True)):
            span, trial = scored.forests.span(at), ambiguity.trial
            scores, odds = scored.scores[span], scored.probabilities[span]
            for number, name in enumerate(self.names[at]):
                own = np.flatnonzero(members == number)
                best = own[scores[own].argmax()]
                rows.append(
                    {"trial": at, "item": trial.item, "condition": trial.condition, "input_id": ambiguity.input_id}
                    | {"network": network, "reading": name, "probability": min(odds[own].sum(), 1.0)}
                    | {"best_probability": odds[best], "rank": 1 + np.count_nonzero(scores > scores[best])}
                    | {"forest_size": len(scores), "in_grammar": bool(scored.in_grammar[span][best])}
                    | {"candidates": len(own), "left_over": (odds * (members < 0)).sum()}
                    | {"proposed": trial.proposed or trial.proposed_onset}
                )
        return rows

    def _forest_of_word(self, scored: Scored) -> np.ndarray:
        """At the critical word it is the readings' forest, if that holds the tree's own attachment."""
        trials = len(self.ambiguities)
        forest = trials + np.arange(len(self.table))
        usable = np.flatnonzero(scored.forests.gold[:trials] >= 0)
        forest[self.critical[usable]] = usable
        return forest

    def _words(self, scored: Scored, network: int) -> pd.DataFrame:
        table, forests, forest = self.table, scored.forests, self._forest_of_word(scored)
        gold = forests.gold[forest]
        ahead = scored.scores > scored.scores[forests.gold[forests.owner]]
        trials = [each.trial for each in self.ambiguities]
        columns = {
            "trial": table.sentence,
            "item": np.array([each.item for each in trials], object)[table.sentence],
            "condition": np.array([each.condition for each in trials], object)[table.sentence],
            "network": network,
            "position": table.position + 1,
            "word": np.array(table.vocabulary, object)[table.word],
            "tag": np.array(table.labels, object)[table.foot],
            "critical": np.arange(len(table)) == self.critical[table.sentence],
            "probability": scored.probabilities[gold],
            "rank": 1 + np.bincount(forests.owner[ahead], minlength=len(forests))[forest],
            "forest_size": forests.sizes[forest],
            "in_grammar": scored.in_grammar[gold],
        }
        return pd.DataFrame(columns)

    def _candidates(self, scored: Scored) -> pd.DataFrame:
        table, forests, rows = self.table, scored.forests, []
        for row, sentence in enumerate(table.sentence.tolist()):
            critical = row == self.critical[sentence]
            forest = sentence if critical else len(self.ambiguities) + row
            span, trial = forests.span(forest), self.ambiguities[sentence].trial
            scores = scored.scores[span]
            members = scored.members[sentence] if critical else np.full(len(scores), -1)
            seen = {-1}
            for place, each in enumerate(np.argsort(-scores, kind="stable").tolist()):
                at, reading = span.start + each, members[each]
                if place < SHOWN or at == forests.gold[forest] or reading not in seen:
                    step = Step(forests.paths[forests.path[at]], int(forests.depth[at]), table.step(row).word)
                    rows.append(
                        {"item": trial.item, "condition": trial.condition, "position": table.position[row] + 1}
                        | {"rank": 1 + np.count_nonzero(scores > scores[each]), "probability": scored.probabilities[at]}
                        | {"own": at == forests.gold[forest], "in_grammar": scored.in_grammar[at], "step": step}
                        | {"reading": self.names[sentence][reading] if reading >= 0 else "", "forest_size": len(scores)}
                    )
                seen.add(reading)
        return pd.DataFrame(rows)


class Scored(NamedTuple):
    forests: Forests
    scores: np.ndarray
    probabilities: np.ndarray
    in_grammar: np.ndarray
    members: list[np.ndarray]  # for each critical forest, each candidate's reading, or -1


class Matches(NamedTuple):
    """An ambiguity's readings, by their place in the file."""

    reading: dict[tuple[Path, int], int]  # of each (path, depth) that has one
    fallback: dict[int, Step]  # what to add to a forest that has no candidate for the reading


def _tags(ambiguity: Ambiguity) -> list[str]:
    """The tags that the readings give the critical word, the tree's own first."""
    tags = [ambiguity.foot, *(reading.tag for reading in ambiguity.trial.readings.values())]
    return [tag for tag in dict.fromkeys(tags) if tag]


def _matches(ambiguity: Ambiguity, grammar: Grammar, problems: list[Problem]) -> Matches:
    trial, context, word = ambiguity.trial, ambiguity.context, ambiguity.step.word
    steps = [step._replace(word=word) for tag in _tags(ambiguity) for step in grammar.forest(context, tag)]
    steps.sort(key=lambda step: grammar.index[step.path])
    result, names = Matches({}, {}), list(trial.readings)
    for number, (name, reading) in enumerate(trial.readings.items()):
        own = reading.among(context, steps)
        # A reading that spells out no path falls back on the treebank's most frequent one that it matches.
        if fallback := ambiguity.fallback.get(name) or next(iter(own), None):
            result.fallback[number] = fallback
        else:
            text = f'reading "{name}" matches no way to attach "{word}" in this treebank, nor the item\'s tree.'
            problems.append(Problem(trial.line, f"{trial.name}: {text}\nGive it a `path`, or check its pattern."))
        if shared := {result.reading.setdefault(step[:2], number) for step in own} - {number}:
            problems.append(Problem(trial.line, f"{trial.name}: {overlap(names[min(shared)], name, word)}"))
    return result
