"""Follows each reading from the critical word to the disambiguating one, and measures the garden path there."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from psyparse.experiments.scoring import Scorer
from psyparse.grammar.attachments import runs
from psyparse.models.ranker import Ranker
from psyparse.parser.able import PARSING_MODELS, cannot_parse
from psyparse.stats import by_items, by_networks, min_f
from psyparse.stimuli import Ambiguity, Stimuli, Trial

WIDTH = 4  # analyses kept for each reading, and as many for the attachments that are no reading
READINGS = ["item", "condition", "network", "position", "offset", "word", "disambiguating", "reading", "probability"]
EFFECTS = ["item", "condition", "control", "network", "word", "surprisal", "control_surprisal", "effect"]
SUMMARY = ["condition", "control", "items", "networks", "effect", "low", "high"]
NOTE = (
    "Each network starts from the item's left context and parses on by itself. A reading's probability is that of all"
    " the analyses that took it at the critical word. The effect is the disambiguating word's syntactic surprisal, less"
    " that in the control."
)


@dataclass(frozen=True, eq=False)
class GardenPath:
    """Under a model that cannot parse, the tables are empty and `note` says why."""

    note: str
    readings: pd.DataFrame = field(repr=False)  # a row for each item, condition, network, word and reading
    effects: pd.DataFrame = field(repr=False)  # in bits, for each item, network and condition that has a control
    summary: pd.DataFrame = field(
        repr=False
    )  # means of the replication networks, over distinct items, with 95% intervals


def follow(stimuli: Stimuli, scorer: Scorer, rankers: Sequence[Ranker]) -> GardenPath | None:
    """Under networks 0, 1, 2, ...; None if no disambiguating word is marked."""
    trials = [each.trial for each in scorer.ambiguities]
    marked = np.flatnonzero([trial.disambiguating is not None for trial in trials])
    if not len(marked):
        return None
    if reason := cannot_parse(rankers[0].spec):
        note = f"{reason} To follow the readings to the disambiguating word, use --model {PARSING_MODELS}."
        return GardenPath(note, *(pd.DataFrame(columns=columns) for columns in (READINGS, EFFECTS, SUMMARY)))
    rows, costs = [], {}
    for network, ranker in enumerate(rankers):
        for at, position, cost, shares in _course(scorer, marked, ranker):
            trial = trials[at]
            assert trial.critical is not None
            costs[trial.item, trial.condition, network] = trial.words[position], cost  # the last word's stays
            word = position + 1, position - trial.critical, trial.words[position], position == trial.disambiguating
            for name, share in zip(trial.readings, shares, strict=False):
                rows.append((at, trial.item, trial.condition, network, *word, name, min(share, 1.0)))
    readings = pd.DataFrame(rows, columns=["trial", *READINGS]).sort_values("trial", kind="stable", ignore_index=True)
    effects = pd.DataFrame(_effects(stimuli, [trials[at] for at in marked], len(rankers), costs), columns=EFFECTS)
    return GardenPath(
        NOTE, readings[READINGS], effects, pd.DataFrame(_summary(effects, scorer.ambiguities), columns=SUMMARY)
    )


def _course(scorer: Scorer, marked: np.ndarray, ranker: Ranker) -> Iterator[tuple[int, int, float, np.ndarray]]:
    """For each marked trial and each word from its critical one on: the surprisal, and the readings' probabilities."""
    from psyparse.models.lexical_sites import Chains, Contexts
    from psyparse.parser.beam import Parser, Trail, batches, leaders

    parser, table, scored = Parser(ranker), scorer.table, scorer.scored(ranker, words=False)
    forests, labels = scored.forests, parser.model.lexicon.label_ids
    given = Contexts.along(np.diff(table.row_start), table.path, table.depth, Chains.of(table.paths, labels))
    chains, weights = Chains.of(forests.paths, labels), forests.log_probabilities(scored.scores)
    slots = max(map(len, scorer.names)) + 1  # the last is for what is no reading
    slot = np.concatenate(scored.members) % slots
    trials = [scorer.ambiguities[at].trial for at in marked]
    sentences = list(map(_read, trials))
    for batch in batches(sentences, WIDTH):
        chosen = marked[batch]
        before = parser.start([sentences[at] for at in batch], given.select(scorer.critical[chosen] + chosen))
        own = runs(forests.start[chosen], forests.sizes[chosen])
        sentence = np.repeat(np.arange(len(chosen)), forests.sizes[chosen])
        order = np.argsort(sentence * slots + slot[own], kind="stable")
        own, group = own[order], (sentence * slots + slot[own])[order]
        totals = np.bincount(group, np.exp(weights[own]), len(chosen) * slots)
        kept = leaders(weights[own], group, WIDTH)
        steps = Trail(None, forests.paths, sentence[kept], forests.path[own[kept]], forests.depth[own[kept]], kept)
        beam = before.joined(steps, chains, weights[own[kept]], group[kept])
        while True:
            costs, shares = before.syntactic_surprisal(), totals.reshape(-1, slots)
            for at in before.leading[np.diff(before.sentence[before.leading], prepend=-1) > 0]:
                number = before.sentence[at]
                yield chosen[number], int(before.contexts.length[at]), costs[number], shares[number]
            before = beam.select(np.flatnonzero(~beam.ended))
            if not len(before):
                break
            extensions = before.extend(WIDTH)
            totals = np.bincount(before.group[extensions.steps.parent], np.exp(extensions.weights), len(totals))
            beam = extensions.best(WIDTH)


def _effects(
    stimuli: Stimuli, trials: Sequence[Trial], networks: int, costs: dict[tuple[str, str, int], tuple[str, float]]
) -> Iterator[tuple[object, ...]]:
    for trial in trials:
        control = stimuli.controls.get(trial.condition)
        for network in range(networks if (trial.item, control, 0) in costs else 0):
            (word, own), (_, other) = (costs[trial.item, name, network] for name in (trial.condition, control or ""))
            yield trial.item, trial.condition, control, network, word, own, other, own - other


def _summary(effects: pd.DataFrame, ambiguities: Sequence[Ambiguity]) -> Iterator[tuple[object, ...]]:
    """Items that are the same through the disambiguating word count once. The interval is that of min F'."""
    read = {(each.trial.item, each.trial.condition): (each.input_id, _read(each.trial)) for each in ambiguities}
    replications = effects[effects["network"] >= min(effects["network"].max(), 1)]
    for names, part in replications.groupby(["condition", "control"], sort=False):
        distinct = {tuple(read[item, name] for name in names): item for item in part["item"]}
        table = part.pivot(index="item", columns="network", values="effect").loc[list(distinct.values())].to_numpy()
        yield *names, *table.shape, table.mean(), *min_f(by_networks(table), by_items(table)).interval()


def _read(trial: Trial) -> tuple[str, ...]:
    return trial.words[: (trial.disambiguating or 0) + 1]
