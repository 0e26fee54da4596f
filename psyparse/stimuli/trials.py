"""A stimulus file once it is read: trials, their readings, and the predictions about them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from psyparse.stimuli.readings import Reading
from psyparse.treebank.tree import Tree

if TYPE_CHECKING:
    from psyparse.stimuli.design import Design
    from psyparse.stimuli.experience import Experience


class Prediction(NamedTuple):
    """In `condition`, reading `left` is preferred to `right` (">"), or neither is preferred ("=")."""

    condition: str
    left: str
    right: str
    relation: str = ">"

    def __str__(self) -> str:
        return f"{self.left} {self.relation} {self.right}"


@dataclass(frozen=True)
class Trial:
    """One item in one condition. `critical` and `disambiguating` index `words`."""

    item: str
    condition: str
    line: int
    sentence: str  # without markers
    words: tuple[str, ...]
    critical: int | None
    disambiguating: int | None
    tree: Tree | None  # as written: not normalised, and perhaps without words
    readings: Mapping[str, Reading] = field(hash=False)
    proposed: bool = False  # the tree is psyparse's, and no person has confirmed it
    proposed_onset: bool = False  # likewise the critical word
    inherited: bool = False  # the tree is the condition's or the file's
    extra: Mapping[str, str] = field(default_factory=dict, hash=False)  # a sheet's other columns

    @property
    def name(self) -> str:
        """As messages give it: item 7, or item 7, comma."""
        return trial_name(self.item, self.condition)

    @property
    def ready(self) -> bool:
        """Whether it has the tree and the critical word that scoring needs."""
        return self.tree is not None and self.critical is not None


def trial_name(item: str, condition: str) -> str:
    """How messages name an item in a condition."""
    return f"item {item}, {condition}" if condition else f"item {item}"


@dataclass(frozen=True)
class Stimuli:
    """An experiment. A file without conditions has the one condition ""."""

    path: Path
    text: str = field(repr=False)
    title: str
    source: str | None
    treebank: str | None
    scheme: str | None
    model: str | None
    networks: int | None
    seed: int | None
    conditions: tuple[str, ...]
    controls: Mapping[str, str] = field(hash=False)  # condition -> its unambiguous control
    predictions: tuple[Prediction, ...]
    trials: tuple[Trial, ...] = field(repr=False)
    design: Design = field(hash=False)
    experience: Experience | None = field(default=None, hash=False)

    def with_trials(self, trials: Iterable[Trial]) -> Stimuli:
        """The same experiment with other trials, such as ones with proposed trees."""
        return replace(self, trials=tuple(trials))
