"""The `experience:` block of a stimulus file: one change to what every network learns from."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from psyparse.errors import PsyparseError
from psyparse.stimuli.design import KeyPath, Word, Words, _Part
from psyparse.stimuli.problems import choose_from, listed
from psyparse.stimuli.readings import compiled

CHANGES = ("remove", "replace", "reattach", "ratio", "reverse")
_NO_FILE = "Give the stimulus file that defines it, or select by ambiguous, unambiguous or pattern."
_Folded = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)


def _fraction(value: Any) -> Any:
    text = value.strip() if isinstance(value, str) else ""
    return float(text[:-1]) / 100 if text.endswith("%") and text[:-1].strip().replace(".", "", 1).isdecimal() else value


Share = Annotated[float, Field(ge=0, le=1), BeforeValidator(_fraction, json_schema_input_type=float | str)]
Weight = Annotated[float, Field(ge=0, le=1e9), BeforeValidator(_fraction, json_schema_input_type=float | str)]


class Selector(_Part):
    """Which sentences of the treebank. Give one of reading, ambiguous, unambiguous and pattern."""

    reading: Words | None = None
    """Those that attach a word as this reading does, or as any of a list does."""
    ambiguous: Word | None = None
    """Those where such a phrase joins a noun phrase and another was open: "relative", or a label such as PP."""
    unambiguous: Word | None = None
    """Those where such a phrase joins the only open noun phrase."""
    pattern: Annotated[str, Field(min_length=1, max_length=20_000)] | None = None
    """Those that match a search pattern."""

    @model_validator(mode="after")
    def _just_one(self) -> Self:
        if sum(map(bool, (self.reading, self.ambiguous, self.unambiguous, self.pattern))) != 1:
            raise ValueError(
                "select by exactly one of reading, ambiguous, unambiguous and pattern.\n"
                "For example: {ambiguous: relative}, or just a reading's name."
            )
        return self


Selected = Annotated[
    Selector,
    BeforeValidator(
        lambda value: {"reading": value} if isinstance(value, str | list | tuple) else value,
        json_schema_input_type=str | list[str] | Selector,
    ),
]


class Experience(_Part):
    """One change to every network's training and validation sentences: remove, replace, reattach, ratio or reverse."""

    model_config = ConfigDict(populate_by_name=True)

    remove: Selected | None = None
    """Sentences to take out. The training set shrinks."""
    replace: Selected | None = None
    """Sentences to swap for others, so that the size holds."""
    with_: Selected | None = Field(None, alias="with")
    """What replaces them. Left out: for ambiguous sentences, unambiguous ones; otherwise any that are not selected."""
    reattach: Selected | None = None
    """Phrases to move to another site of their own sentence."""
    to: Word | None = None
    """Where they go: a reading, or a site's number, 1 being the lowest."""
    share: Share | None = None
    """How much of the selection to remove, replace or reattach, from 0 to 1. Left out: all."""
    ratio: dict[Word, Weight] | None = None
    """Two readings and their proportions, such as {high: 3, low: 1}."""
    reverse: Words | None = None
    """Two readings whose frequencies change places."""
    by: Annotated[Literal["replacing", "reattaching"], _Folded] | None = None
    """How ratio and reverse get there: by other sentences of the treebank (the default), or by moving phrases."""
    cases: Annotated[int, Field(ge=1, le=1_000_000)] | None = None
    """With ratio: the two readings' total in a training set. Left out: as many as the sample had."""
    grain: Annotated[Literal["exact", "foot", "frontier", "sites"], _Folded] = "frontier"
    """How like the items a sentence must be to count as a reading, as in frequencies.csv."""
    condition: Word | None = None
    """The condition whose readings and items are meant. Left out: every condition that has the reading."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        given = [name for name in CHANGES if getattr(self, name) is not None]
        if len(given) != 1:
            found = f"has {listed(given)}" if given else "has none"
            raise ValueError(f"one change is needed, and this {found}.\nGive one of: {listed(CHANGES)}.")
        belongs = {
            "with_": ["replace"],
            "to": ["reattach"],
            "share": CHANGES[:3],
            "by": CHANGES[3:],
            "cases": ["ratio"],
        }
        for key, changes in belongs.items():
            if getattr(self, key) is not None and given[0] not in changes:
                raise ValueError(f"{key.rstrip('_')} goes with {' or '.join(changes)}, not {given[0]}.\nLeave it out.")
        if self.reattach and not self.to:
            raise ValueError("reattach needs a place to go.\nAdd to: a reading, or a site's number.")
        if given[0] in ("ratio", "reverse") and not len(self.pair) == len(set(self.pair)) == 2:
            raise ValueError(
                f"{given[0]} takes two different readings, and has {listed(self.pair) or 'none'}.\nName two."
            )
        if self.ratio and not sum(self.ratio.values()):
            raise ValueError("both parts of the ratio are 0.\nTo have neither reading, use remove or replace.")
        if self.cases and self.by == "reattaching":
            raise ValueError("reattaching cannot change the number of cases.\nLeave out one of cases and by.")
        return self

    @property
    def pair(self) -> tuple[str, ...]:
        """The two readings of `ratio` or `reverse`."""
        return tuple(self.ratio or self.reverse or ())

    def as_written(self) -> dict[str, Any]:
        """The block as JSON values."""
        return self.model_dump(mode="json", by_alias=True, exclude_none=True)

    def problems(self, readings: Mapping[str, Collection[str]]) -> Iterator[tuple[KeyPath, str]]:
        """What does not fit a file with these readings in each condition, and where in the file it stands."""
        if self.condition is not None and self.condition not in readings:
            remedy = choose_from(self.condition, readings) if any(readings) else "Leave it out."
            yield ("experience", "condition"), f'there is no condition "{self.condition}".\n{remedy}'
            return
        known = dict.fromkeys(
            name for key, names in readings.items() if self.condition in (None, key) for name in names
        )
        named = [("ratio" if self.ratio else "reverse", name) for name in self.pair]
        named += [("to", self.to)] if self.to and not re.fullmatch("[1-9][0-9]?", self.to) else []
        selectors = {"remove": self.remove, "replace": self.replace, "with": self.with_, "reattach": self.reattach}
        for key, selector in selectors.items():
            named += [(key, name) for name in (selector.reading if selector else None) or ()]
            if selector and selector.pattern:
                try:
                    compiled(selector.pattern)
                except PsyparseError as error:
                    yield ("experience", key, "pattern"), f"{key}: {error}"
        for key, name in named:
            if name not in known:
                remedy = choose_from(name, known) if known else _NO_FILE
                yield ("experience", key), f'{key} names "{name}", which is not a reading.\n{remedy}'


def experience_of(keys: Mapping[str, Any], block: Experience | None = None) -> Experience | None:
    """A request from options or keyword arguments. They adjust a file's block, or replace it with a change."""
    given = {key.rstrip("_"): value for key, value in keys.items() if value is not None}
    if block is not None and given.keys().isdisjoint(CHANGES):
        given = block.as_written() | given
    try:
        return Experience.model_validate(given) if given else None
    except ValidationError as error:
        raise PsyparseError("\n".join(map(_described, error.errors()))) from error


def _described(fault: Mapping[str, Any]) -> str:
    key = str(fault["loc"][0]) if fault["loc"] else "The request"
    if own := fault.get("ctx", {}).get("error"):
        return f"{key}: {own}"
    meanings = {field.alias or name: field.description for name, field in Experience.model_fields.items()}
    if key not in meanings:
        return f'There is no key "{key}".\n{choose_from(key, meanings)}'
    return f'{key} cannot be "{fault["input"]}": {fault["msg"].lower()}.\n{meanings[key]}'
