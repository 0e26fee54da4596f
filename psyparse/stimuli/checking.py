"""Everything that can be known about a stimulus file before any training."""

from __future__ import annotations

import itertools
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from psyparse.errors import PsyparseError
from psyparse.grammar import paths
from psyparse.grammar.attachments import Attachments, attachments_of
from psyparse.grammar.forests import Grammar
from psyparse.models.catalog import ModelSpec, model_spec
from psyparse.stimuli.loading import parse_stimuli, read_text
from psyparse.stimuli.problems import Problem, StimulusError, choose_from, listed
from psyparse.stimuli.readings import Reading
from psyparse.stimuli.resolving import Ambiguity, overlap, resolve_ready
from psyparse.stimuli.responses import responses
from psyparse.stimuli.trials import Stimuli, Trial
from psyparse.treebank import EMPTY, Tree, Treebank, load_treebank

if TYPE_CHECKING:
    import pandas as pd

# Notes that a report words for itself, from the scores.
ADDED = "is added, and flagged."
PROPOSAL = "is a proposal of psyparse's."


@dataclass(frozen=True)
class Checked:
    """What `check` found. Errors stop a run; notes do not. `stimuli` is None if too little of the file is sound."""

    path: Path
    errors: tuple[Problem, ...]
    notes: tuple[Problem, ...] = ()
    stimuli: Stimuli | None = None
    ambiguities: tuple[Ambiguity, ...] = ()
    treebank: str = ""
    model: str = ""

    def words(self) -> pd.DataFrame:
        """Each sound trial's words beside their tags, as far as its tree runs."""
        import pandas as pd

        rows = [
            (one.trial.item, one.trial.condition, one.input_id, at + 1, leaf.word, leaf.label, at == one.trial.critical)
            for one in self.ambiguities
            for at, leaf in enumerate(one.tree.tokens())
        ]
        return pd.DataFrame(rows, columns=["item", "condition", "input_id", "position", "word", "tag", "critical"])


def check(
    stimuli: Stimuli | str | os.PathLike[str],
    treebank: Treebank | str | None = None,
    model: ModelSpec | str | None = None,
    *,
    scheme: str | None = None,
    encoding: str | None = None,
) -> Checked:
    """All of a file's errors and notes, for a treebank and a model (by default, those that the file names)."""
    bank = None if treebank is None else load_treebank(treebank, scheme=scheme, encoding=encoding)
    errors: list[Problem] = []
    if not isinstance(stimuli, Stimuli):
        path = Path(stimuli)
        parsed, errors = parse_stimuli(read_text(path), path, scheme if bank is None else bank.scheme)
        if parsed is None:
            return Checked(path, tuple(sorted(set(errors))))
        stimuli = parsed
    if bank is None:
        bank = load_treebank(stimuli.treebank or "starter", scheme=scheme or stimuli.scheme, encoding=encoding)
    spec = model_spec(model or stimuli.model)
    ambiguities, unsound = resolve_ready(stimuli, bank.scheme, spec)
    # A trial that an error has taken out is not a missing cell.
    faults, remarks = _review(stimuli, ambiguities, bank, spec, whole=not errors)
    try:
        if not errors:
            responses(stimuli)
    except PsyparseError as error:
        faults.append(Problem(0, str(error)))
    found = tuple(sorted({*errors, *unsound, *faults}))
    return Checked(stimuli.path, found, remarks, stimuli, tuple(ambiguities), bank.name, spec.name)


def notes(stimuli: Stimuli, ambiguities: Sequence[Ambiguity], treebank: Treebank, spec: ModelSpec) -> list[Problem]:
    """What a reader of the results should know. Raises if, with this treebank, readings overlap or cannot be scored."""
    errors, remarks = _review(stimuli, ambiguities, treebank, spec)
    if errors:
        raise StimulusError(stimuli.path, errors)
    return list(remarks)


def _review(
    stimuli: Stimuli, ambiguities: Sequence[Ambiguity], treebank: Treebank, spec: ModelSpec, whole: bool = True
) -> tuple[list[Problem], tuple[Problem, ...]]:
    errors: list[Problem] = []
    remarks = [*_unfinished(stimuli), *(_missing_cells(stimuli) if whole else ()), *_collapsed(ambiguities, spec)]
    remarks += _gathered(_other_readings(stimuli))
    if ambiguities:
        table = attachments_of(treebank, spec.empties)
        grammar = Grammar.of(table)
        faults, unmatched = _against_grammar(ambiguities, grammar, set(table.labels), treebank.name)
        for trial, text, known in _strange_labels(ambiguities, table, treebank):
            (unmatched if known else faults).append((trial, text))
        errors = list(_gathered(faults))
        remarks += _gathered(unmatched)
        remarks += _gathered(_strange_tags(ambiguities, table, treebank.name))
        remarks += _gathered(_lacking_empties(ambiguities, grammar, spec) if spec.empties else ())
    return errors, tuple(sorted(remarks))


def _gathered(findings: Iterable[tuple[Trial, str]]) -> Iterator[Problem]:
    """One problem for all the trials with the same finding."""
    trials: dict[str, dict[Trial, None]] = defaultdict(dict)
    for trial, text in findings:
        trials[text][trial] = None
    for text, (first, *others) in trials.items():
        more = f" (and {len(others)} more: {listed((_short(trial) for trial in others), 6)})" if others else ""
        yield Problem(first.line, f"{first.name}{more}: {text}")


def _short(trial: Trial) -> str:
    return f"{trial.item} {trial.condition}".strip()


def _unfinished(stimuli: Stimuli) -> Iterator[Problem]:
    ends = {(one.item, one.condition): one.words[one.disambiguating] for one in stimuli.trials if one.disambiguating}

    def findings(trial: Trial) -> Iterator[str]:
        for lacks, what in ((trial.tree is None, "tree"), (trial.critical is None, "critical word")):
            if lacks:
                yield f"no {what} is given, so one will be proposed.\n`psyparse annotate` writes it down to check."
        if trial.proposed:
            yield f"the tree {PROPOSAL}\nCheck it, then remove `proposed`."
        if trial.proposed_onset:
            yield f"the critical word {PROPOSAL}\nCheck it, then remove `proposed_onset`."
        control = stimuli.controls.get(trial.condition)
        compared = control or trial.condition in stimuli.controls.values()
        if compared and trial.disambiguating is None:
            yield "no _disambiguating_ word is marked.\nThe comparison with a control needs one."
        own, other = (ends.get((trial.item, name or "")) for name in (trial.condition, control))
        if control and own and other and own != other:
            yield f'the _disambiguating_ word is not the same in its control, "{control}".\nCheck both marks.'

    return _gathered((trial, text) for trial in stimuli.trials for text in findings(trial))


def _missing_cells(stimuli: Stimuli) -> Iterator[Problem]:
    lines = {trial.item: trial.line for trial in reversed(stimuli.trials)}
    present = {(trial.item, trial.condition) for trial in stimuli.trials}
    for condition in stimuli.conditions:
        if items := sorted((item for item in lines if (item, condition) not in present), key=lines.__getitem__):
            cause = f'condition "{condition}" has no sentence for item{"s" * (len(items) > 1)} {listed(items)}.'
            yield Problem(lines[items[0]], f"{cause}\nComparisons between conditions need an item in each of them.")


def _other_readings(stimuli: Stimuli) -> Iterator[tuple[Trial, str]]:
    """Items whose readings go by other names than most of their condition's: often a slip in overriding one."""
    names: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for trial in stimuli.trials:
        names[trial.condition][tuple(sorted(trial.readings))] += 1
    for trial in stimuli.trials:
        ((usual, _),) = names[trial.condition].most_common(1)
        if set(usual) != set(trial.readings):
            cause = f"its readings are {listed(sorted(trial.readings))}, where other items have {listed(usual)}."
            yield trial, f"{cause}\nA reading's mean and its tests leave out the items that lack it."


def _collapsed(ambiguities: Sequence[Ambiguity], spec: ModelSpec) -> Iterator[Problem]:
    by_condition: dict[str, dict[str, Ambiguity]] = defaultdict(dict)
    for one in ambiguities:
        by_condition[one.trial.condition][one.trial.item] = one
    remedy = "" if spec.reads_words else " Vary their structure, or use a model that reads words (--model lexical)."
    for condition, items in by_condition.items():
        groups: dict[str, list[Trial]] = defaultdict(list)
        for one in items.values():
            groups[one.input_id].append(one.trial)
        if shared := [trials for trials in groups.values() if len(trials) > 1]:
            same = listed(
                (" = ".join(trial.item for trial in trials[:30]) + " ..." * (len(trials) > 30) for trials in shared), 10
            )
            inputs = f"{len(groups)} distinct inputs" if len(groups) > 1 else "one input"
            cause = f"{f'in {condition}, ' if condition else ''}{len(items)} items are {inputs} to {spec.name}: {same}."
            yield Problem(shared[0][1].line, f"{cause}\nTests over items count each input once.{remedy}")
    for (first, ones), (second, twos) in itertools.combinations(by_condition.items(), 2):
        both = [item for item in ones if item in twos]
        if alike := [item for item in both if ones[item].input_id == twos[item].input_id]:
            where = "any item" if len(alike) == len(both) else f"{len(alike)} of {len(both)} items ({listed(alike)})"
            cause = f'{spec.name} cannot tell "{first}" from "{second}" at the critical word in {where}.'
            advice = "They differ only later." if spec.reads_words else "It sees no words, and nothing past that word."
            yield Problem(twos[alike[0]].trial.line, f"{cause}\n{advice}")


def _against_grammar(
    ambiguities: Sequence[Ambiguity], grammar: Grammar, labels: set[str], name: str
) -> tuple[list[tuple[Trial, str]], list[tuple[Trial, str]]]:
    errors, remarks = [], []
    for one in ambiguities:
        readings, picked = one.trial.readings, {}
        for key, reading in readings.items():
            foot = reading.tag or one.foot
            steps = [step._replace(word=one.step.word) for step in grammar.forest(one.context, foot)]
            picked[key] = set(reading.among(one.context, steps))
            if picked[key]:
                continue
            nothing = f'reading "{key}" matches no attachment of a {foot} that {name} allows here'
            if (unknown := _unknown_labels(reading, labels)) and key != one.own_reading:
                errors.append((one.trial, f"{nothing}: it has no label {listed(unknown)}.\nCheck the spelling."))
            elif key not in one.fallback:
                errors.append((one.trial, f"{nothing}.\nGive it an anchor and a path that can end in {foot}."))
            else:
                remarks.append((one.trial, f"{nothing}.\nThe path {one.fallback[key].path} {ADDED}"))
        for first, second in itertools.combinations(picked, 2):
            if picked[first] & picked[second]:
                errors.append((one.trial, overlap(first, second, one.step.word)))
    return errors, remarks


def _unknown_labels(reading: Reading, labels: set[str]) -> list[str]:
    used = {reading.above, reading.tag, *itertools.chain(*reading.starts)}
    return sorted(label for label in used if label and label not in labels)


def _strange_labels(
    ambiguities: Sequence[Ambiguity], table: Attachments, treebank: Treebank
) -> Iterator[tuple[Trial, str, bool]]:
    """Labels that no network has met, and whether the scheme knows them: if not, they are slips."""
    used, scheme = {*table.labels, EMPTY}, treebank.scheme
    known = [*scheme.phrases, *sorted(scheme.tags)]
    for one in ambiguities:
        for label in sorted({node.label for node in one.tree.nodes()} - used):
            cause = f"the tree has the label {label}, which {treebank.name} never uses."
            remedy = "No network can have learnt it." if label in known else choose_from(label, known)
            yield one.trial, f"{cause}\n{remedy}", label in known


def _strange_tags(ambiguities: Sequence[Ambiguity], table: Attachments, name: str) -> Iterator[tuple[Trial, str]]:
    lexicon: dict[str, set[str]] = defaultdict(set)
    wanted = {word.lower() for one in ambiguities for word in one.trial.words}
    used = np.array([word.lower() in wanted for word in table.vocabulary])[table.word]
    for pair in np.unique(table.word[used].astype(np.int64) * len(table.labels) + table.foot[used]).tolist():
        lexicon[table.vocabulary[pair // len(table.labels)].lower()].add(table.labels[pair % len(table.labels)])
    for one in ambiguities:
        trial = one.trial
        assert trial.tree is not None
        # Words written into an item's own tree were tagged on purpose.
        if trial.inherited or not all(leaf.word for leaf in trial.tree.tokens()):
            for leaf in one.tree.tokens():
                if (tags := lexicon.get(leaf.word.lower())) and leaf.label not in tags:
                    cause = (
                        f'the tree tags "{leaf.word}" {leaf.label}, but in {name} it is {" or ".join(sorted(tags))}.'
                    )
                    remedy = "give the item a tree of its own" if trial.inherited else "correct its tree"
                    yield trial, f"{cause}\nIf the tag is wrong, {remedy}."


def _lacking_empties(
    ambiguities: Sequence[Ambiguity], grammar: Grammar, spec: ModelSpec
) -> Iterator[tuple[Trial, str]]:
    """Paths that the treebank nearly always writes with an empty element."""
    fuller: dict[paths.Path, Counter[paths.Path]] = defaultdict(Counter)
    for path, count in zip(grammar.paths, grammar.counts.tolist(), strict=True):
        fuller[path._replace(tree=_overt(path.tree) or path.tree)][path] = count
    for one in ambiguities:
        for _, step in paths.increments(one.tree):
            forms = fuller.get(step.path, Counter())
            if forms[step.path] < forms.total() / 5:
                cause = f"the tree has {step.path} where the treebank writes {forms.most_common(1)[0][0]}."
                yield (
                    one.trial,
                    f"{cause}\n{spec.name} sees empty elements: add it, as in (-NONE- 0) or (NP (-NONE- *)).",
                )


def _overt(tree: Tree) -> Tree | None:
    children = tuple(filter(None, map(_overt, tree.children)))
    return None if tree.label == EMPTY or (tree.children and not children) else Tree(tree.label, children)
