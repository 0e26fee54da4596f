"""From a request in a researcher's terms (an `experience:` block, or the options of `sample`) to training sets."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from psyparse.errors import PsyparseError
from psyparse.experiments import manipulations, selection
from psyparse.experiments.held_out import HeldOut, hold_out, without_items
from psyparse.experiments.inputs import opened
from psyparse.experiments.manipulations import TrainingSets
from psyparse.experiments.samples import Draw, draw_samples
from psyparse.experiments.scoring import Scorer
from psyparse.experiments.selection import Selection
from psyparse.grammar.attachments import attachments_of
from psyparse.grammar.forests import Grammar
from psyparse.models.catalog import ModelSpec, model_spec
from psyparse.stimuli import Stimuli, StimulusError, resolve
from psyparse.stimuli.experience import Experience, Selector, experience_of
from psyparse.treebank import Treebank, load_treebank


@dataclass(frozen=True)
class _Terms:
    """What the words of a request select in one treebank."""

    request: Experience
    stimuli: Stimuli | None
    treebank: Treebank
    empties: bool

    @cached_property
    def scorer(self) -> Scorer:
        assert self.stimuli is not None
        # Nothing is scored here, so take the model that admits every kind of reading.
        spec = replace(model_spec("lexical"), empties=self.empties)
        ambiguities = resolve(self.stimuli, self.treebank.scheme, spec)
        return Scorer(self.stimuli, ambiguities, Grammar.of(attachments_of(self.treebank, self.empties)))

    def reading(self, name: str) -> Selection:
        scorer, request = self.scorer, self.request
        return selection.by_reading(name, scorer.ambiguities, scorer.matches, request.grain, request.condition)

    def select(self, selector: Selector) -> Selection:
        if selector.ambiguous:
            return selection.ambiguous(self.treebank.scheme, selector.ambiguous)
        if selector.unambiguous:
            return selection.unambiguous(self.treebank.scheme, selector.unambiguous)
        if selector.pattern:
            return selection.by_pattern(selector.pattern)
        first, *others = map(self.reading, selector.reading or ())
        for other in others:
            first |= other
        return first

    @property
    def selected(self) -> Selection:
        """The cases that the request is about."""
        request = self.request
        return self.select(request.remove or request.replace or request.reattach or Selector(reading=request.pair))

    def destination(self, to: str) -> Selection:
        condition = self.request.condition
        if to not in readings_of(self.stimuli).get(condition, ()):
            return selection.at_site(int(to), self.selected, self.treebank, self.empties)
        # A moved phrase keeps its left context, so the reading alone says where it goes, at any grain.
        trials = [each.trial for each in self.scorer.ambiguities if condition in (None, each.trial.condition)]
        readings = {each.readings[to] for each in trials if to in each.readings}
        return selection.anywhere(f"{to}, in any context", *readings)

    def carry_out(self, draw: Draw) -> TrainingSets:
        request, empties = self.request, self.empties
        share, by = 1 if request.share is None else request.share, request.by or "replacing"
        if request.remove:
            return manipulations.remove(draw, self.selected, share=share, empties=empties)
        if request.replace:
            phrase = request.replace.ambiguous
            instead = request.with_ or (Selector(unambiguous=phrase) if phrase else None)
            others = self.select(instead) if instead else None
            return manipulations.replace(draw, self.selected, others, share=share, empties=empties)
        if request.to:
            to = self.destination(request.to)
            return manipulations.reattach(draw, self.selected, to, share=share, empties=empties)
        first, second = map(self.reading, request.pair)
        if not request.ratio:
            return manipulations.reverse(draw, first, second, by=by, empties=empties)
        share = request.ratio[first.name] / sum(request.ratio.values())
        return manipulations.set_ratio(draw, first, second, share, by=by, cases=request.cases, empties=empties)


def readings_of(stimuli: Stimuli | None) -> dict[str | None, dict[str, None]]:
    """The readings' names in each condition, and under None those of all."""
    names: dict[str | None, dict[str, None]] = {None: {}}
    for trial in stimuli.trials if stimuli else ():
        for key in (None, trial.condition):
            names.setdefault(key, {}).update(dict.fromkeys(trial.readings))
    return names


def _terms(request: Experience, stimuli: Stimuli | None, treebank: Treebank, empties: bool) -> _Terms:
    names = {key: each for key, each in readings_of(stimuli).items() if key is not None}
    if problems := [message for _, message in request.problems(names)]:
        raise PsyparseError("\n".join(problems))
    return _Terms(request, stimuli, treebank, empties)


def apply(experience: Experience | None, stimuli: Stimuli, draw: Draw, *, empties: bool) -> Draw:
    """The draw as an `experience:` block would have it. With or without one, it holds none of the items."""
    draw = without_items(draw, stimuli, empties)
    try:
        return draw if experience is None else _terms(experience, stimuli, draw.treebank, empties).carry_out(draw)
    except StimulusError:
        raise
    except PsyparseError as error:
        raise type(error)(f"{stimuli.path}: {error}") from error


@dataclass(frozen=True, repr=False)
class Sampled:
    """Training sets, and the request behind them."""

    draw: Draw  # `TrainingSets`, if anything was to change
    request: Experience | None
    seed: int
    spec: ModelSpec
    stimuli: Stimuli | None = None
    held_out: HeldOut | None = None

    def __repr__(self) -> str:
        return f"<Sampled: {' '.join(self.draw.notes) or self.draw.treebank.name}>"


def sample(
    stimuli: str | Path | Stimuli | None = None,
    *,
    treebank: str | Path | Treebank | None = None,
    model: str | ModelSpec | None = None,
    networks: int | None = None,
    seed: int | None = None,
    sentences: int | None = None,
    test_cases: int = 0,
    **change: Any,
) -> Sampled:
    """Draw a base sample and `networks` more, and change them. `change` takes the keys of an `experience:` block.

    Arguments win over the file's own keys. `test_cases` sets so many of the selected cases aside first. The model
    matters only for whether it sees empty elements.
    """
    file, corpus = (None, load_treebank(treebank or "starter")) if stimuli is None else opened(stimuli, treebank)
    own: dict[str, Any] = defaultdict(lambda: None, vars(file) if file else {})
    spec = model_spec(model or own["model"])
    seed, networks = (
        own[key] or 0 if given is None else given for key, given in (("seed", seed), ("networks", networks))
    )
    request = experience_of(change, own["experience"])
    terms = _terms(request, file, corpus, spec.empties) if request else None
    held_out = None
    if test_cases:
        if terms is None:
            raise PsyparseError("Test cases are drawn from what a change selects, and there is no change.\nGive one.")
        held_out = hold_out(corpus, terms.selected, test_cases, seed=seed, empties=spec.empties)
    draw = draw_samples(corpus, networks, seed, train=sentences, exclude=held_out.excluded if held_out else ())
    draw = without_items(draw, file, spec.empties) if file else draw
    return Sampled(terms.carry_out(draw) if terms else draw, request, seed, spec, file, held_out)
