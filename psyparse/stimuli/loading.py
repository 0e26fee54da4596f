"""From a YAML file to its trials, with all of its problems at once."""

from __future__ import annotations

import itertools
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from psyparse.errors import PsyparseError
from psyparse.models.catalog import model_spec
from psyparse.stimuli.design import Design
from psyparse.stimuli.document import Node, Place, read_document
from psyparse.stimuli.problems import MOST_SHOWN, Problem, StimulusError, choose_from, listed
from psyparse.stimuli.readings import Reading, compiled
from psyparse.stimuli.resolving import resolve_ready
from psyparse.stimuli.schema import ConditionEntry, ItemEntry, ReadingEntry, StimulusFile, TrialEntry
from psyparse.stimuli.sentences import align, unmark, word_at
from psyparse.stimuli.trials import Prediction, Stimuli, Trial, trial_name
from psyparse.stimuli.validation import validate
from psyparse.treebank import CORPORA, Scheme, Tree, load_scheme, parse_tree

MAX_BYTES = 10_000_000


def load_stimuli(path: str | os.PathLike[str], *, scheme: Scheme | str | None = None) -> Stimuli:
    """Read a stimulus file. `scheme` is for trees in another annotation scheme than the file or its treebank names."""
    path = Path(path)
    stimuli, problems = parse_stimuli(read_text(path), path, scheme)
    if problems and stimuli is not None:
        # Report too what any model would find in the sound trials.
        rules = _scheme_of(scheme or stimuli.scheme, stimuli.treebank)
        problems += resolve_ready(stimuli, rules, model_spec("lexical"))[1]
    if problems or stimuli is None:
        raise StimulusError(path, problems)
    return stimuli


def read_text(path: Path, encoding: str | None = None, remedy: str = "Save the file as UTF-8.") -> str:
    """A stimulus file's or a sheet's text."""
    try:
        with path.open(encoding=encoding or "utf-8-sig") as file:
            text = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise PsyparseError(f"Cannot read {path}: {error.strerror}.\nCheck the path.") from error
    except UnicodeError as error:
        raise PsyparseError(f"{path} is not {encoding or 'UTF-8'} text.\n{remedy}") from error
    except LookupError as error:
        raise PsyparseError(f'There is no encoding "{encoding}".\nTry cp1252, mac-roman or utf-16.') from error
    if len(text) > MAX_BYTES:
        raise PsyparseError(f"{path} is larger than {MAX_BYTES // 10**6} MB.\nSplit it into several files.")
    return text


def parse_stimuli(text: str, path: Path, scheme: Scheme | str | None = None) -> tuple[Stimuli | None, list[Problem]]:
    """As much of a file as is sound, and the problems with the rest."""
    document, problems = read_document(text)
    if document is None:
        return None, problems
    if not isinstance(document.value, dict):
        remedy = "`psyparse init` writes files to start from, and `psyparse import` converts a spreadsheet."
        return None, [Problem(1, f"a stimulus file is YAML with the keys readings and items.\n{remedy}")]
    file, left_out, faults = validate(document)
    problems += faults
    if file is None or ("conditions",) in left_out:
        return None, problems
    loader = _Loader(file, document, left_out, path)
    return loader.stimuli(text, scheme), problems + loader.problems


def _scheme_of(scheme: Scheme | str | None, treebank: str | None) -> Scheme:
    corpus = CORPORA.get((treebank or "").lower())
    return load_scheme(scheme or (corpus.scheme if corpus else None))


class _Condition(NamedTuple):
    readings: dict[str, Reading]
    predictions: list[Prediction]
    tree: tuple[str, Place] | None


class _Loader:
    def __init__(self, file: StimulusFile, document: Node, left_out: set[Place], path: Path) -> None:
        self.file, self.document, self.left_out, self.path = file, document, left_out, path
        self.problems: list[Problem] = []
        self.declared = file.conditions or {"": ConditionEntry()}
        self.controls = {name: entry.control for name, entry in self.declared.items() if entry.control}
        self.trees: dict[tuple[str, Place], Tree | None] = {}
        self.lacking: list[Trial] = []  # those with no readings
        self.faulty: set[Reading] = set()

    def report(self, place: Place, text: str) -> None:
        self.problems.append(Problem(self.document.line_of(place), text))

    @contextmanager
    def reporting(self, place: Place, who: str = "") -> Iterator[None]:
        try:
            yield
        except PsyparseError as error:
            self.report(place, f"{who}: {error}" if who else str(error))

    def stimuli(self, text: str, scheme: Scheme | str | None) -> Stimuli | None:
        file = self.file
        treebank, own_scheme = self.beside(file.treebank), self.beside(file.scheme)
        model = None
        with self.reporting(("model",)):
            model_spec(file.model)
            model = file.model
        with self.reporting(("scheme",)):
            self.scheme = _scheme_of(scheme or own_scheme, treebank)
        if not hasattr(self, "scheme"):
            return None
        conditions = self.conditions()
        trials = list(self.trials(conditions))
        if self.lacking and not self.left_out & {("readings",), ("control_readings",)}:
            names = listed((trial.name for trial in self.lacking), 3)
            remedy = "Add readings, such as low: {anchor: NP, site: 1, path: SBAR}, or import with --like."
            self.problems.append(Problem(self.lacking[0].line, f"there are no readings for {names}.\n{remedy}"))
        predictions = tuple(one for condition in conditions.values() for one in condition.predictions)
        design = Design.model_construct(**{name: getattr(file, name) for name in Design.model_fields})
        self.check_plans(conditions, trials, predictions)
        return Stimuli(
            path=self.path,
            text=text,
            title=file.title or self.path.stem,
            source=file.source,
            treebank=treebank,
            scheme=own_scheme,
            model=model,
            networks=file.networks,
            seed=file.seed,
            conditions=tuple(conditions),
            controls=self.controls,
            predictions=predictions,
            trials=tuple(trials),
            design=design,
            experience=file.experience,
        )

    def check_plans(
        self, conditions: dict[str, _Condition], trials: list[Trial], predictions: tuple[Prediction, ...]
    ) -> None:
        """Hold the design and the experience against the readings, once those are all known."""
        file = self.file
        known = {name: dict.fromkeys(condition.readings) for name, condition in conditions.items()}
        for trial in trials:
            known[trial.condition] |= dict.fromkeys(trial.readings)
        if not self.left_out and all(known.values()):
            readings = {name: list(names) for name, names in known.items()}
            items = {item.id or str(at + 1) for at, item in enumerate(file.items)}
            faults = [*file.problems(readings, items, predictions)]
            for place, text in faults + list(file.experience.problems(readings) if file.experience else ()):
                self.report(place, text)

    def beside(self, name: str | None) -> str | None:
        """A path, from the file's own folder. A bare word that is no file there is a name."""
        if name is None or name.lower() in CORPORA:
            return name
        joined = os.path.join(self.path.parent, os.path.expanduser(name)) if "\0" not in name else name
        return joined if re.search(r"[./\\*?]", name) or os.path.exists(joined) else name

    def conditions(self) -> dict[str, _Condition]:
        file = self.file
        shared = self.readings(file.readings, ("readings",))
        for_controls = self.readings(file.control_readings, ("control_readings",))
        general = self.predictions(file.predict, ("predict",))
        unused = dict(general)
        conditions = {}
        for name, entry in self.declared.items():
            place = ("conditions", name)
            if entry.control and (entry.control not in self.declared or entry.control == name):
                others = choose_from(entry.control, (other for other in self.declared if other != name))
                self.report((*place, "control"), f'control "{entry.control}" is not another condition.\n{others}')
            inherited = for_controls if for_controls and name in self.controls.values() else shared
            readings = self.readings(entry.readings, (*place, "readings")) or inherited
            known = readings or self.names_in_items(name)
            if entry.predict is None:
                wanted = {pair: at for pair, at in general.items() if pair.left in known and pair.right in known}
                unused = {pair: at for pair, at in unused.items() if pair not in wanted}
            else:
                wanted = self.predictions(entry.predict, (*place, "predict"))
                self.unknown_readings(wanted, list(known))
            tree = (entry.tree, (*place, "tree")) if entry.tree else (file.tree, ("tree",)) if file.tree else None
            conditions[name] = _Condition(readings, [pair._replace(condition=name) for pair in wanted], tree)
        if not self.unknown_readings(unused, [name for one in conditions.values() for name in one.readings]):
            for pair, at in unused.items():
                cause = f'"{pair}" applies to no condition: each lacks a reading, or has predictions of its own.'
                self.report(at, f"{cause}\nMove it into a condition, or remove it.")
        return conditions

    def names_in_items(self, condition: str) -> dict[str, None]:
        cells = [(item, (item.conditions or {}).get(condition, item)) for item in self.file.items]
        return {name: None for item, cell in cells for name in cell.readings or item.readings or ()}

    def readings(self, entries: dict[str, ReadingEntry] | None, place: Place) -> dict[str, Reading]:
        readings = {}
        for name, entry in (entries or {}).items():
            readings[name] = entry.reading(self.scheme)
            if entry.pattern:
                self.faulty.add(readings[name])
                with self.reporting((*place, name, "pattern"), f'reading "{name}"'):
                    if not compiled(entry.pattern).incremental:
                        raise PsyparseError(
                            "the pattern says nothing of the attachment.\n"
                            "Use {anchor}, {path} or {foot}, as in: NP{anchor} < SBAR{path}"
                        )
                    self.faulty.remove(readings[name])
        return readings

    def predictions(self, texts: list[str] | None, place: Place) -> dict[Prediction, Place]:
        found: dict[Prediction, Place] = {}
        for at, text in enumerate(texts or ()):
            parts = [part.strip() for part in re.split(r"([<>]|==?)", text)]
            names = parts[::2]
            if len(names) < 2 or not all(names) or len(set(names)) < len(names) or "!=" in text:
                remedy = 'Write "low > high", "low > high > middle", or "low = high" for no preference.'
                self.report((*place, at), f'the prediction "{text}" does not set readings in order.\n{remedy}')
                continue
            for (left, right), sign in zip(itertools.pairwise(names), parts[1::2], strict=True):
                pair = Prediction("", right, left) if sign == "<" else Prediction("", left, right, sign[0])
                rival = next((one for one in found if {one.left, one.right} == {left, right} and one != pair), None)
                if rival:
                    self.report((*place, at), f'"{pair}" and "{rival}" are about the same readings.\nKeep one.')
                found.setdefault(pair, (*place, at))
        return found

    def unknown_readings(self, predictions: dict[Prediction, Place], known: list[str]) -> bool:
        unknown = [(name, at) for pair, at in predictions.items() for name in pair[1:3] if name not in known]
        for name, at in unknown if known and ("readings",) not in self.left_out else ():
            remedy = choose_from(name, dict.fromkeys(known))
            self.report(at, f'a prediction names "{name}", which is not a reading.\n{remedy}')
        return bool(unknown)

    def trials(self, conditions: dict[str, _Condition]) -> Iterator[Trial]:
        lines: dict[str, int] = {}
        for at, item in enumerate(self.file.items):
            place, name = ("items", at), item.id or str(at + 1)
            if len(self.problems) > MOST_SHOWN:
                return
            if place in self.left_out:
                continue
            if name in lines:
                self.report(place, f"item {name} is also on line {lines[name]}.\nGive each item an id of its own.")
                continue
            lines[name] = self.document.line_of(place)
            for condition, cell, cell_place in self.cells(item, name, place):
                with self.reporting((*cell_place, "sentence"), trial_name(name, condition)):
                    yield from self.trial(name, item, condition, conditions[condition], cell, cell_place)

    def cells(self, item: ItemEntry, name: str, place: Place) -> Iterator[tuple[str, TrialEntry, Place]]:
        if self.file.conditions is None and item.conditions:
            remedy = f"Add this line above the items: conditions: [{listed(item.conditions)}]"
            self.report((*place, "conditions"), f"item {name} has conditions, but the file declares none.\n{remedy}")
        elif self.file.conditions is None:
            yield "", item, place
        elif item.sentence or not item.conditions:
            remedy = f"Under its key conditions, give a sentence for each of: {listed(self.declared)}."
            self.report(place, f"item {name} needs its sentences by condition.\n{remedy}")
        else:
            for condition in item.conditions.keys() - self.declared.keys():
                cause = f'item {name}: the file declares no condition "{condition}".'
                self.report((*place, "conditions", condition), f"{cause}\n{choose_from(condition, self.declared)}")
            for condition in self.declared:
                if condition in item.conditions:
                    yield condition, item.conditions[condition], (*place, "conditions", condition)

    def trial(
        self, name: str, item: ItemEntry, condition: str, given: _Condition, cell: TrialEntry, place: Place
    ) -> Iterator[Trial]:
        """The trial, unless its tree or a pattern is faulty and has been reported."""
        if cell.sentence is None:
            raise PsyparseError("there is no sentence.\nAdd one, or remove the entry.")
        owner, owner_place = (cell, place) if cell.tree else (item, place[:2])
        source = (owner.tree, (*owner_place, "tree")) if owner.tree else given.tree
        tree = source and self.tree(source, trial_name(name, condition) if owner.tree else "")
        marked = unmark(cell.sentence)
        if source and marked.critical is None and marked.disambiguating is None:
            raise PsyparseError("no word is marked.\nPut stars around the critical word, like *this*.")
        tokens = align(marked.text, [leaf.word for leaf in tree.tokens()] if tree else [])
        critical, disambiguating = (word_at(tokens, start) for start in marked[1:])
        if critical == 0:
            raise PsyparseError("the critical word is the first, so it has nothing to attach to.\nMark a later word.")
        if critical is not None and disambiguating is not None and disambiguating < critical:
            raise PsyparseError("the _disambiguating_ word comes before the *critical* one.\nSwap the markers.")
        if tree and critical is not None and critical >= len(tree.tokens()):
            last, word = tokens[len(tree.tokens()) - 1].text, tokens[critical].text
            raise PsyparseError(
                f'the tree ends at "{last}", before the critical word "{word}".\n'
                f"{'Extend the tree' if owner.tree else 'Give the item a tree of its own'}, through that word."
            )
        own = self.readings(cell.readings or item.readings, (*(place if cell.readings else place[:2]), "readings"))
        predicted = dict.fromkeys(reading for pair in given.predictions for reading in (pair.left, pair.right))
        needed = {*own, *predicted, *(key for contrast in self.file.contrasts.values() for key in contrast.readings)}
        readings = {key: one for key, one in given.readings.items() if not own or key in needed} | own
        if readings and not given.readings and (missing := [key for key in predicted if key not in readings]):
            raise PsyparseError(f"the predictions need a reading that it lacks: {listed(missing)}.\nAdd the reading.")
        trial = Trial(
            item=name,
            condition=condition,
            line=self.document.line_of((*place, "sentence")),
            sentence=marked.text,
            words=tuple(token.text for token in tokens),
            critical=critical,
            disambiguating=disambiguating,
            tree=tree,
            readings=readings,
            proposed=cell.proposed or item.proposed,
            proposed_onset=cell.proposed_onset or item.proposed_onset,
            inherited=bool(source) and not owner.tree,
            extra={key: value for key, value in (item.extra | cell.extra).items() if value},
        )
        if not readings:
            self.lacking.append(trial)
        elif (tree or not source) and self.faulty.isdisjoint(readings.values()):
            yield trial

    def tree(self, source: tuple[str, Place], who: str) -> Tree | None:
        if source not in self.trees:
            self.trees[source] = None
            with self.reporting(source[1], who):
                self.trees[source] = parse_tree(source[0], self.scheme)
        return self.trees[source]
