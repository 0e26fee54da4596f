"""Trials as a model meets them: a left context, a foot, and readings that exist there."""

from __future__ import annotations

import hashlib
import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from psyparse.errors import PsyparseError
from psyparse.grammar.paths import Kind, Step, frontier, increments
from psyparse.models.catalog import MODELS, ModelSpec
from psyparse.stimuli.problems import Problem, StimulusError, listed
from psyparse.stimuli.readings import Reading, ordinal
from psyparse.stimuli.sentences import with_words
from psyparse.stimuli.trials import Stimuli, Trial
from psyparse.treebank import Scheme, Tree, normalise


@dataclass(frozen=True)
class Ambiguity:
    """A trial at its critical word. The trial's words are split as in `tree`."""

    trial: Trial
    tree: Tree  # normalised, with its words, as far as it runs
    context: Tree  # the incremental tree before the critical word
    step: Step  # the tree's own attachment of that word
    fallback: Mapping[str, Step] = field(hash=False)  # for a forest with no candidate for a reading; some have none
    input_id: str  # shared by trials that are one input to the model

    @property
    def foot(self) -> str:
        """The critical word's tag in the trial's tree."""
        return self.step.path.foot

    @property
    def tagged(self) -> str:
        """The words beside their tags, through the critical word: `the/DT actress/NN *who*/WP`."""
        words = [f"{leaf.word}/{leaf.label}" for leaf in self.context.tokens()]
        return " ".join([*words, f"*{self.step.word}*/{self.foot}"])

    @property
    def own_reading(self) -> str:
        """The reading that the trial's tree takes."""
        return next(name for name, reading in self.trial.readings.items() if reading.matches(self.context, self.step))


def resolve(stimuli: Stimuli, scheme: Scheme, spec: ModelSpec, *, unready: bool = False) -> list[Ambiguity]:
    """Every trial's ambiguity, or one error with all that stands in the way. `unready` trials may be passed over."""
    ambiguities, problems = resolve_ready(stimuli, scheme, spec)
    for trial in stimuli.trials:
        if not (trial.ready or unready):
            lack = "tree" if trial.tree is None else "critical word"
            remedy = "Add it, or let `psyparse annotate` propose it."
            problems.append(Problem(trial.line, f"{trial.name} has no {lack}.\n{remedy}"))
    if problems:
        raise StimulusError(stimuli.path, problems)
    return ambiguities


def resolve_ready(stimuli: Stimuli, scheme: Scheme, spec: ModelSpec) -> tuple[list[Ambiguity], list[Problem]]:
    """The ambiguities of the sound trials that have a tree and a critical word, and the problems of the unsound."""
    ambiguities, problems = [], []
    for trial in stimuli.trials:
        if trial.ready:
            try:
                ambiguity = _ambiguity(trial, scheme, spec)
                faults = list(_faults(ambiguity))
            except PsyparseError as error:
                faults = [str(error)]
            problems += [Problem(trial.line, f"{trial.name}: {fault}") for fault in faults]
            if not faults:
                ambiguities.append(ambiguity)
    tagged = next((trial for trial in stimuli.trials if len(_tags(trial) - {None}) > 1), None)
    if tagged and not spec.chooses_tags:
        able = " or ".join(name for name, other in MODELS.items() if other.chooses_tags)
        cause = f"the readings differ in the critical word's tag ({listed(sorted(map(str, _tags(tagged))))})"
        problems.append(Problem(tagged.line, f"{cause}, and {spec.name} is given the tag.\nUse --model {able}."))
    return ambiguities, problems


def fallbacks(readings: Mapping[str, Reading], context: Tree, step: Step) -> dict[str, Step]:
    """A candidate for each reading that can be given one: the path of `step` if it fits, else the reading's own."""
    found = {}
    for name, reading in readings.items():
        depths = reading.anchors(context)[::-1]
        moved = [step._replace(depth=depth) for depth in depths]
        spelled = reading.spelled_out(context, step.path.foot)
        for candidate in (step, *moved, *([spelled._replace(word=step.word)] if spelled else [])):
            if fits(context, candidate) and reading.matches(context, candidate):
                found[name] = candidate
                break
    return found


def fits(context: Tree, step: Step) -> bool:
    """Whether a step's anchor is where it says."""
    above = step.path.kind == Kind.ABOVE
    return not (above and step.depth) and frontier(context)[step.depth].label == step.path.anchor


def readings_exist(readings: Mapping[str, Reading], context: Tree | None) -> bool:
    """Whether the left context has an anchor for every reading. Whether a path fits a foot is up to a grammar."""
    return all(reading.anchors(context) for reading in readings.values())


def _ambiguity(trial: Trial, scheme: Scheme, spec: ModelSpec) -> Ambiguity:
    assert trial.tree is not None
    written = with_words(trial.tree, trial.words)
    tree = normalise(written, scheme, spec.empties)
    if tree is None or not tree.children:
        raise PsyparseError("the tree has no phrase with a word in it.\nCheck its brackets.")
    trial = _as_split(trial, [leaf.word for leaf in tree.tokens()], len(written.tokens()))
    if any(reading.pattern for reading in trial.readings.values()):  # the treebank may not be the one the file names
        trial = replace(trial, readings={name: replace(one, scheme=scheme) for name, one in trial.readings.items()})
    assert trial.critical is not None
    context, step = next(itertools.islice(increments(tree), trial.critical, None), (None, None))
    if context is None or step is None:
        raise PsyparseError("the normalised tree leaves the critical word nothing to attach to.\nCheck the tree.")
    view = spec.view(context, step.path.foot, trial.words[: trial.critical + 1])
    readings = sorted((name, repr(reading)) for name, reading in trial.readings.items())
    input_id = "i" + hashlib.sha256(repr((view, readings)).encode()).hexdigest()[:10]  # text, even to a spreadsheet
    return Ambiguity(trial, tree, context, step, fallbacks(trial.readings, context, step), input_id)


def _as_split(trial: Trial, words: list[str], written: int) -> Trial:
    """A scheme may join words (`well`, `-`, `known`) or drop them: count the marked words as the new tree does."""
    if len(words) == written:
        return trial
    words = [*words, *trial.words[written:]]
    if "".join(words) != "".join(trial.words):
        raise PsyparseError("the annotation scheme drops some of the tree's words.\nTake them out of the item.")
    ends = list(itertools.accumulate(map(len, words)))

    def moved(at: int | None) -> int | None:
        return at and sum(end <= len("".join(trial.words[:at])) for end in ends)

    return replace(
        trial, words=tuple(words), critical=moved(trial.critical), disambiguating=moved(trial.disambiguating)
    )


def _tags(trial: Trial) -> set[str | None]:
    return {reading.tag for reading in trial.readings.values()}


def _faults(ambiguity: Ambiguity) -> Iterator[str]:
    context, step, readings = ambiguity.context, ambiguity.step, ambiguity.trial.readings
    edge = " > ".join(node.label for node in frontier(context))
    remedy = "Check the item's tree, or give the item its own readings."
    absent = {name: reading for name, reading in readings.items() if not reading.anchors(context)}
    for name, reading in absent.items():
        if reading.above:
            need = f"a new root {reading.above} above another label"
        else:
            which = f"a {ordinal(reading.site)}" if reading.site and reading.site > 1 else "some"
            need = f"{which} {reading.anchor} on the right frontier"
        yield f'reading "{name}" needs {need}, but before "{step.word}" it is {edge}.\n{remedy}'
    if None in _tags(ambiguity.trial) and len(_tags(ambiguity.trial)) > 1:
        yield "only some of the readings have a tag.\nGive each a tag, or none."
    steps = list(ambiguity.fallback.values())
    picked = {name: set(reading.among(context, steps)) for name, reading in readings.items()}
    for (one, first), (two, second) in itertools.combinations(readings.items(), 2):
        if picked[one] & picked[two] or first.overlaps(second, context):
            yield overlap(one, two, step.word)
    if not absent and not any(reading.matches(context, step) for reading in readings.values()):
        yield (
            f'the tree attaches "{step.word}" to {edge} as {_as_reading(context, step)}, which is none of the readings '
            f"({listed(readings)}).\nCheck them, the tree and the marked word. A control needs its own readings."
        )


def _as_reading(context: Tree, step: Step) -> str:
    """An attachment as a file would write it."""
    label = step.path.tree.label
    site = sum(node.label == label for node in frontier(context)[step.depth :])
    place = f"above: {label}" if step.path.kind == Kind.ABOVE else f"anchor: {label}, site: {site}"
    return f"{{{place}, path: {' '.join(step.path.spine)}}}"


def overlap(one: str, two: str, word: str) -> str:
    """The message for readings that share a candidate."""
    return (
        f'readings "{one}" and "{two}" overlap: an attachment of "{word}" would count for both.\n'
        "Tell them apart by site or path."
    )
