"""What a stimulus file may hold. The descriptions are what an editor shows."""

from __future__ import annotations

import re
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from psyparse.stimuli.design import Design, _Part
from psyparse.stimuli.experience import Experience
from psyparse.stimuli.readings import Reading
from psyparse.treebank import Scheme

MAX_SENTENCES = 20_000
MAX_READINGS = 20
MAX_CONDITIONS = 200

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=20_000)]
Names = Annotated[
    list[Name],
    Field(max_length=100),
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value, json_schema_input_type=str | list[str]),
]


class ReadingEntry(_Part):
    """Which attachments of the critical word count as this reading. Give one of anchor, above and pattern."""

    anchor: Name | None = None
    """The label of the phrase on the right frontier that the word attaches to."""
    site: Annotated[int, Field(ge=1)] | None = None
    """Which phrase with that label, counting upward: 1 is the lowest. Left out: any."""
    path: Names = Field([])
    """How the connection path begins below the anchor, labels apart by spaces. A list gives alternatives."""
    above: Name | None = None
    """In place of an anchor: the label of a new root that grows above the old one."""
    pattern: Text | None = None
    """A search pattern over the incremental tree."""
    tag: Name | None = None
    """The critical word's tag under this reading, where the readings differ in it."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if [self.anchor, self.above, self.pattern].count(None) != 2:
            raise ValueError("a reading needs exactly one of anchor, above and pattern.\nFor example: {anchor: NP}.")
        if self.site and not self.anchor:
            raise ValueError("site counts anchors, and this reading has no anchor.\nRemove site.")
        if self.pattern and self.path:
            raise ValueError("a pattern stands alone.\nRemove path, and say the same in the pattern.")
        if any(re.search(r"[()>]", labels) for labels in self.path):
            raise ValueError("path takes labels apart by spaces.\nFor example: SBAR WHNP.")
        return self

    def reading(self, scheme: Scheme) -> Reading:
        """The reading that this entry defines."""
        path = tuple(" ".join(labels.split()) for labels in self.path)
        return Reading(self.anchor, self.site, path, self.above, self.pattern, self.tag, scheme)


Readings = Annotated[dict[Name, ReadingEntry], Field(min_length=1, max_length=MAX_READINGS)]


class Inherited(_Part):
    """What a file hands down to its conditions, and they to their items."""

    readings: Readings | None = None
    """The competing attachments of the critical word, by name."""
    tree: Text | None = None
    """A bracketed tree, at least through the critical word, with words or with tags alone."""


class ConditionEntry(Inherited):
    """A condition, with whatever it does not take from the file."""

    predict: Names | None = None
    """Predictions such as "low > high", "low > high > middle", or "low = high" for no preference."""
    control: Name | None = None
    """The unambiguous condition to compare this one with, at the disambiguating word."""


class TrialEntry(Inherited):
    """One item in one condition."""

    sentence: Text | None = None
    """The sentence, with *stars* around the critical word and perhaps _underscores_ around the disambiguating one."""
    proposed: bool = False
    """True while the tree is psyparse's proposal, which no person has confirmed."""
    proposed_onset: bool = False
    """True while the critical word is psyparse's proposal."""
    extra: dict[str, str | None] = Field({})
    """Anything else to keep with the sentence, such as a spreadsheet's other columns."""


def _sentence_alone(value: Any) -> Any:
    return {"sentence": value} if isinstance(value, str) else value


Cell = Annotated[TrialEntry, BeforeValidator(_sentence_alone, json_schema_input_type=str | TrialEntry | None)]


class ItemEntry(TrialEntry):
    """An item: a sentence, or one for each condition."""

    id: Name | None = None
    """The item's name or number. Left out: its place in the list."""
    conditions: dict[Name, Cell] | None = None
    """For each condition, a sentence, or a mapping with a sentence and a tree."""


Item = Annotated[ItemEntry, BeforeValidator(_sentence_alone, json_schema_input_type=str | ItemEntry)]
Conditions = Annotated[
    dict[Name, ConditionEntry],
    Field(min_length=1, max_length=MAX_CONDITIONS),
    BeforeValidator(
        lambda value: dict.fromkeys(map(str, value)) if isinstance(value, list) else value,
        json_schema_input_type=list[str] | dict[str, ConditionEntry | None],
    ),
]


class StimulusFile(Inherited, Design):
    """A psyparse experiment: sentences, the readings that compete in them, and predictions."""

    version: Literal["1"] | None = None
    """The version of this format."""
    title: Text | None = None
    """The report's title. Left out: the file's name."""
    source: Text | None = None
    """Where the items come from."""
    treebank: Text | None = None
    """A treebank's name, or a path from this file's folder. The command line wins."""
    scheme: Text | None = None
    """The annotation scheme of the treebank and of the trees here: a name, or a path from this file's folder."""
    model: Text | None = None
    """The model's name. The command line wins."""
    networks: Annotated[int, Field(ge=0)] | None = None
    """The number of replication networks. The command line wins."""
    seed: Annotated[int, Field(ge=0)] | None = None
    """Seeds samples and weights. The command line wins."""
    predict: Names | None = None
    """Predictions such as "low > high", for each condition that has those readings and no predictions of its own."""
    conditions: Conditions | None = None
    """The conditions, each with any readings, predictions and tree of its own."""
    control_readings: Readings | None = None
    """The readings of each control condition that has none of its own."""
    experience: Experience | None = None
    """A change to what every network learns from: remove, replace or re-attach sentences, or set a ratio."""
    structures: dict[Name, TrialEntry] | None = None
    """Trees that `psyparse annotate` proposed. An item takes one in with YAML's merge key: `<<: *structure-1`."""
    items: Annotated[list[Item], Field(min_length=1)]
    """The items."""


def json_schema() -> dict[str, Any]:
    """A JSON Schema of the file, for editors, whose YAML readers take `id: 1` for a number."""
    schema = StimulusFile.model_json_schema()
    _widen(schema)
    schema["properties"]["version"]["anyOf"] = [{"enum": [1, "1"]}]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema, "title": "psyparse stimuli"}


def _widen(node: Any) -> None:
    if isinstance(node, dict) and node.get("type") == "string":
        node["type"] = ["string", "number", "boolean"]
    for part in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        _widen(part)
