"""Proposes what a trial lacks: its left context, and the word at which its readings first compete."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from psyparse.experiments.compute import Compute
from psyparse.experiments.evaluation import train
from psyparse.grammar.forests import Grammar
from psyparse.grammar.paths import Step, frontier, increments, join
from psyparse.models.catalog import ModelSpec
from psyparse.models.ranker import Ranker
from psyparse.parser.limits import DEFAULT_PARSER, MAX_BEAM
from psyparse.stimuli import Problem, Reading, Stimuli, StimulusError, Trial, fallbacks, readings_exist
from psyparse.stimuli.sentences import with_words
from psyparse.treebank import Scheme, Tree, Treebank, normalise

if TYPE_CHECKING:
    from psyparse.parser.beam import Extensions

WIDTHS = 64, MAX_BEAM  # the second is for trials in which the first finds nothing
WEIGHED = 200  # attachments that could be a reading, at one word
LIKELY = 0.5  # an onset is the first word with this share of the likeliest one's probability


@dataclass(frozen=True)
class Proposal:
    """A trial made ready. `probability` is the parser's for this left context and any reading; 1 for a given tree."""

    trial: Trial
    probability: float
    rivals: tuple[str, ...] = ()  # later words at which the readings compete again

    @property
    def doubtful(self) -> bool:
        """Whether the parser thinks it more likely wrong than right, or found a second onset."""
        return self.probability < 0.5 or bool(self.rivals)


# At one word: each left context in which all the readings exist, joined with the word, and its probability.
_Options = dict[Tree, float]


def propose(stimuli: Stimuli, treebank: Treebank, compute: Compute | None = None) -> Stimuli:
    """The same experiment with every trial ready. What was given is kept, and what is new is marked as proposed."""
    found, problems = proposals(stimuli, treebank, compute=compute)
    if problems:
        raise StimulusError(stimuli.path, problems)
    return stimuli.with_trials(found[at].trial if at in found else each for at, each in enumerate(stimuli.trials))


def proposals(
    stimuli: Stimuli,
    treebank: Treebank,
    model: str | ModelSpec | Ranker | None = None,
    compute: Compute | None = None,
) -> tuple[dict[int, Proposal], list[Problem]]:
    """A proposal for each trial that is not ready, by its place among the trials; and why some have none."""
    lacking = {at: trial for at, trial in enumerate(stimuli.trials) if not trial.ready}
    options = {at: dict(_in_own_tree(trial, treebank.scheme)) for at, trial in lacking.items()}
    for width in WIDTHS:
        if pending := [at for at, trial in lacking.items() if trial.tree is None and not options[at]]:
            if not isinstance(model, Ranker):
                model = train(treebank, model or DEFAULT_PARSER, compute=compute)
            for at, position, trees in _in_beams([lacking[at] for at in pending], model, width):
                options[pending[at]][position] = trees
    onsets = _settled(stimuli, {at: own for at, own in options.items() if own})
    best = _parallel({at: (lacking[at].condition, options[at][onset]) for at, (onset, *_) in onsets.items()})
    found = {}
    for at, (onset, *later) in onsets.items():
        trial = lacking[at]
        ready = replace(
            trial,
            tree=best[at],
            critical=onset,
            proposed=trial.proposed or trial.tree is None,
            proposed_onset=trial.proposed_onset or trial.critical is None,
        )
        found[at] = Proposal(ready, options[at][onset][best[at]], tuple(trial.words[each] for each in later))
    return found, [_problem(trial) for at, trial in lacking.items() if at not in found]


def _onsets(trial: Trial) -> range:
    """The words that may be the critical one."""
    if trial.critical is not None:
        return range(trial.critical, trial.critical + 1)
    return range(1, trial.disambiguating or len(trial.words))


def _in_own_tree(trial: Trial, scheme: Scheme) -> Iterator[tuple[int, _Options]]:
    if trial.tree is None:
        return
    tree = normalise(with_words(trial.tree, trial.words), scheme)
    ends, position = np.cumsum([len(word) for word in trial.words]), 0
    for context, step in increments(tree):
        # The scheme may have joined words, so they are counted by their letters.
        at, position = int(np.searchsorted(ends, position, "right")), position + len(step.word)
        taken = any(reading.matches(context, step) for reading in trial.readings.values())
        if at in _onsets(trial) and taken and readings_exist(trial.readings, context):
            yield at, {trial.tree: 1.0}


def _in_beams(trials: Sequence[Trial], model: Ranker, width: int) -> Iterator[tuple[int, int, _Options]]:
    """No word past an onset is read: in a garden-path sentence it would count against the right left context."""
    from psyparse.parser.beam import Parser

    parser = Parser(model)

    @cache
    def paths_of(reading: Reading) -> np.ndarray:
        return np.array([reading.matches_path(path) for path in parser.paths])

    sentences = [trial.words[: max(_onsets(trial).stop, 1)] for trial in trials]
    for batch, extensions, _ in parser.search(sentences, width, merged=False):
        beam, steps = extensions.beam, extensions.steps
        position, bounds = (
            int(beam.contexts.length[0]),
            np.searchsorted(beam.sentence[steps.parent], range(len(batch) + 1)),
        )
        for at, start, stop in zip(batch.tolist(), bounds, bounds[1:], strict=False):
            readings = trials[at].readings
            if position in _onsets(trials[at]):
                possible = np.any([paths_of(reading) for reading in readings.values()], 0)
                own = start + np.flatnonzero(possible[steps.path[start:stop]])
                own = own[np.argsort(-extensions.weights[own], kind="stable")[: WEIGHED * width // WIDTHS[0]]]
                if trees := _options(extensions, own, readings, model.grammar):
                    yield at, position, trees


def _options(extensions: Extensions, own: np.ndarray, readings: Mapping[str, Reading], grammar: Grammar) -> _Options:
    """From these extensions, which come best first. The word is joined as the first reading has it."""
    by_context: dict[int, dict[Step, float]] = {}
    for at in own.tolist():
        by_context.setdefault(extensions.steps.parent[at], {})[extensions.step(at)] = math.exp(extensions.weights[at])
    options = {}
    for parent, shares in by_context.items():
        context = extensions.beam.tree(parent)
        if not readings_exist(readings, context):
            continue
        taken = [step for reading in readings.values() for step in reading.among(context, list(shares))]
        if taken and _all_possible(readings, context, best := max(taken, key=shares.__getitem__), grammar):
            first = next(step for step in taken if step.path.foot == best.path.foot)
            options[join(context, first)] = sum(map(shares.__getitem__, taken))
    return options


def _all_possible(readings: Mapping[str, Reading], context: Tree, step: Step, grammar: Grammar) -> bool:
    spelled = fallbacks(readings, context, step)
    return all(
        name in spelled
        or reading.among(
            context, [each._replace(word=step.word) for each in grammar.forest(context, reading.tag or step.path.foot)]
        )
        for name, reading in readings.items()
    )


def _settled(stimuli: Stimuli, options: Mapping[int, Mapping[int, _Options]]) -> dict[int, list[int]]:
    """Each trial's onset, and then any later words at which its readings compete again."""
    trials, onsets = stimuli.trials, {}
    for at, own in options.items():
        totals = {position: sum(trees.values()) for position, trees in sorted(own.items())}
        onsets[at] = [position for position, total in totals.items() if total >= LIKELY * max(totals.values())]
    # Nothing competes in a control with one reading, so it takes its onset from the trial that it controls.
    regions = {
        (trial.item, stimuli.controls.get(trial.condition)): trial.words[onset : trial.disambiguating]
        for at, trial in enumerate(trials)
        if trial.disambiguating and (onset := trial.critical or onsets.get(at, [0])[0])
    }
    for at, own in options.items():
        trial, region = trials[at], regions.get((trials[at].item, trials[at].condition), ())
        aligned = (trial.disambiguating or 0) - len(region)
        if len(trial.readings) == 1 and aligned in own and trial.words[aligned : trial.disambiguating] == region:
            onsets[at] = [aligned]
    return onsets


def _parallel(options: Mapping[int, tuple[str, _Options]]) -> dict[int, Tree]:
    """The best tree for each trial, given that the sentences of a condition are written to be alike.

    A tree's probability is weighted by one more than the number of other trials expected to have its frontier.
    """
    votes: dict[int, Counter[Hashable]] = {at: Counter() for at in options}
    everyone: Counter[Hashable] = Counter()
    for at, (condition, trees) in options.items():
        for tree, probability in trees.items():
            votes[at].update({(condition, _edge(tree)): probability / sum(trees.values())})
        everyone.update(votes[at])

    def best(at: int, condition: str, trees: _Options) -> Tree:
        keys = {tree: (condition, _edge(tree)) for tree in trees}
        return max(trees, key=lambda tree: trees[tree] * (1 + everyone[keys[tree]] - votes[at][keys[tree]]))

    return {at: best(at, *own) for at, own in options.items()}


def _edge(tree: Tree) -> Hashable:
    """The labels on the right frontier, each with those of its first and last children."""
    return tuple((node.label, node.children[0].label, node.children[-1].label) for node in frontier(tree))


def _problem(trial: Trial) -> Problem:
    if trial.critical is not None:
        cause = f'no analysis of the words before "{trial.words[trial.critical]}" has room for all the readings'
        remedy = "Check the marked word and the readings, or give the item a tree."
    else:
        cause = f"the readings compete at no word of {'its tree' if trial.tree else 'any analysis'}"
        remedy = "Check the readings, or put stars around the critical word, like *this*."
    return Problem(trial.line, f"{trial.name}: {cause}.\n{remedy}")
