"""The keys of a stimulus file that plan its statistics: factors, contrasts, the Holm family and human data."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, model_validator

from psyparse.errors import PsyparseError
from psyparse.stimuli.problems import choose_from

KeyPath = tuple[str | int, ...]
Word = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]
Words = Annotated[
    tuple[Word, ...],
    Field(max_length=200),
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value, json_schema_input_type=str | list[str]),
]
Number = Annotated[float, Field(allow_inf_nan=False)]
Bound = Annotated[float, Field(gt=0, allow_inf_nan=False)]

_RELATION = re.compile(r"\s*(!=|==?|>|<)\s*")


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: part for key, part in value.items() if part is not None}
        return {} if value is None else value


class Comparison(NamedTuple):
    """Two levels or conditions, and what is predicted of them: ">", "=", or "!=" for either direction."""

    left: str
    relation: str
    right: str

    @classmethod
    def parse(cls, text: str) -> Comparison:
        parts = _RELATION.split(text.strip())
        if len(parts) != 3 or not all(parts):
            raise PsyparseError(
                f'"{text}" does not compare two levels or conditions.\n'
                'Write "long > short", "long = short", or "long != short" for a difference in either direction.'
            )
        left, relation, right = parts
        return cls(right, ">", left) if relation == "<" else cls(left, relation.replace("==", "="), right)


class Contrast(_Part):
    """A planned comparison between conditions."""

    readings: Annotated[Words, Field(min_length=1, max_length=2)]
    """What is compared: the log-odds of the first reading against the second, or one reading's log probability."""
    predict: Word
    """Two levels of a factor, or two conditions: "long > short", "long = short", or "long != short"."""
    by: Annotated[Words, Field(max_length=4)] = ()
    """For an interaction, where the predicted difference is larger: "ambiguous > unambiguous". A list nests further."""
    within: Words = ()
    """Levels to keep to, for a simple effect."""
    equivalence: Bound | None = None
    """This contrast's own equivalence bound."""

    @property
    def comparisons(self) -> list[Comparison]:
        return [Comparison.parse(text) for text in (self.predict, *self.by)]

    @property
    def relation(self) -> str:
        """What is predicted of the whole contrast. An "=" anywhere predicts that it is zero."""
        relations = {comparison.relation for comparison in self.comparisons}
        return next(relation for relation in ("=", "!=", ">") if relation in relations)


class Human(_Part):
    """People's responses, one number for each item and condition. Give one of values and file."""

    measure: Literal["choices", "reading_times"]
    """choices: how often people chose `reading`. reading_times: their times, or garden-path effects."""
    reading: Word | None = None
    """The reading that the choices count, or that the sentence turns out to have."""
    values: dict[Word, Number | dict[Word, Number | None] | None] | None = None
    """For each item, a number, or one for each condition."""
    file: Word | None = None
    """A CSV or XLSX file, from this file's folder, with the columns item, value and, if need be, condition."""
    column: Word = "value"
    """The file's column of responses."""
    where: dict[Word, Word] = Field({}, max_length=20)
    """Take only the file's rows with these values in these columns, as in {region: 3}."""
    condition: Word | None = None
    """The condition that every response is of, where the data do not say."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.values is None) == (self.file is None):
            raise ValueError("human data need exactly one of values and file.\nFor example: file: norms.csv.")
        if self.measure == "choices" and self.reading is None:
            raise ValueError("choices need the reading that they count.\nFor example: reading: high.")
        return self


class Design(_Part):
    """How an experiment is to be analysed."""

    factors: dict[Word, Annotated[dict[Word, Words], Field(min_length=2, max_length=200)]] = Field({}, max_length=20)
    """For each factor, its levels; for each level, its conditions."""
    contrasts: dict[Word, Contrast] = Field({}, max_length=200)
    """Planned comparisons between conditions, by name."""
    equivalence: Bound = 0.4
    """The smallest log-odds that would matter, for a prediction with "=". 0.4 is about 60:40."""
    family: Words | None = None
    """What Holm's correction covers: contrasts by name, and predictions as "low > high in comma". Left out: all."""
    human: Human | None = None
    """People's responses to the items, to set against the model."""

    def weights(self, contrast: Contrast, conditions: Sequence[str]) -> dict[str, float]:
        """The contrast as a weighted sum of conditions: a difference of means, or a difference of such differences."""
        kept = set(conditions).intersection(*(self._members(name, conditions) for name in contrast.within))
        cells = [(1.0, kept, contrast.within)]
        for left, _, right in contrast.comparisons:
            first, second = self._members(left, conditions), self._members(right, conditions)
            if shared := first & second:
                raise PsyparseError(
                    f'"{left}" and "{right}" both hold the condition "{min(shared)}".\n'
                    "Compare two levels of one factor, or two conditions."
                )
            sides = [(1, first, left), (-1, second, right)]
            cells = [(a * b, cell & side, (*names, name)) for a, cell, names in cells for b, side, name in sides]
        for _, cell, names in cells:
            if not cell:
                raise PsyparseError(
                    f"no condition is {' and '.join(names)}.\npredict, by and within each take a different factor."
                )
        weight_of = {name: sign / len(cell) for sign, cell, _ in cells for name in cell}
        return {name: weight_of[name] for name in conditions if name in weight_of}

    def in_family(self, name: str, condition: str = "") -> bool:
        """Whether Holm's correction covers a contrast, or a prediction such as "low > high" in a condition."""
        return self.family is None or not _titles(name, condition).isdisjoint(map(_tidy, self.family))

    def problems(
        self,
        readings: Mapping[str, Sequence[str]],
        items: Collection[str] | None = None,
        predictions: Iterable[tuple[str, str, str, str]] | None = None,
    ) -> Iterator[tuple[KeyPath, str]]:
        """What does not fit the rest of the file, with the keys that lead to it. `readings` is by condition."""
        conditions = list(readings)
        if conditions == [""] and (self.factors or self.contrasts):
            key = "factors" if self.factors else "contrasts"
            yield (key,), f"{key} need conditions, and the file has none.\nTo compare two readings, use predict."
            return
        faults = list(self._factor_problems(conditions))
        yield from faults
        for name, contrast in () if faults else self.contrasts.items():
            try:
                _check_readings(contrast.readings, self.weights(contrast, conditions), readings)
            except PsyparseError as error:
                yield ("contrasts", name), f'contrast "{name}": {error}'
        if self.family and predictions is not None:
            tests = [(f"{left} {relation} {right}", condition) for condition, left, right, relation in predictions]
            tests += [(name, "") for name in self.contrasts]
            known = set().union(*(_titles(*test) for test in tests))
            for index, name in enumerate(self.family):
                if _tidy(name) not in known:
                    choices = choose_from(name, (titled(*test) for test in tests))
                    yield ("family", index), f'"{name}" is no prediction or contrast of this file.\n{choices}'
        if self.human:
            yield from _human_problems(self.human, readings, items)

    def _factor_problems(self, conditions: Sequence[str]) -> Iterator[tuple[KeyPath, str]]:
        for factor, levels in self.factors.items():
            times = Counter(name for members in levels.values() for name in members)
            for level, members in levels.items():
                place = ("factors", factor, level)
                if not members:
                    yield place, f'level "{level}" has no condition.\nList its conditions, or remove it.'
                for name in members:
                    if name not in conditions:
                        yield place, _no_condition(name, conditions)
                    elif times.pop(name, 0) > 1:
                        yield place, f'condition "{name}" stands twice in factor "{factor}".\nGive it one level.'

    def _members(self, name: str, conditions: Sequence[str]) -> frozenset[str]:
        meanings = {frozenset([name])} if name in conditions else set()
        for factor, levels in self.factors.items():
            meanings |= {frozenset(levels[level]) for level in levels if name in (level, f"{factor}.{level}")}
        if len(meanings) > 1:
            factor = next((factor for factor, levels in self.factors.items() if name in levels), "factor")
            raise PsyparseError(f'"{name}" has more than one meaning.\nRename one, or write {factor}.{name}.')
        if not meanings:
            names = [level for levels in self.factors.values() for level in levels] + list(conditions)
            raise PsyparseError(f'there is no level or condition "{name}".\n{choose_from(name, names)}')
        return meanings.pop()


def titled(name: str, condition: str) -> str:
    """A prediction's name with its condition: "low > high in comma"."""
    return f"{name} in {condition}" if condition else name


def _titles(name: str, condition: str) -> set[str]:
    return {_tidy(name), _tidy(titled(name, condition))}


def _tidy(name: str) -> str:
    return " ".join(_RELATION.sub(r" \1 ", name).split())


def _no_condition(name: str, conditions: Iterable[str]) -> str:
    return f'there is no condition "{name}".\n{choose_from(name, conditions)}'


def _check_readings(wanted: Sequence[str], conditions: Iterable[str], readings: Mapping[str, Sequence[str]]) -> None:
    if len(set(wanted)) < len(wanted):
        raise PsyparseError(f'it sets "{wanted[0]}" against itself.\nName two readings, or one.')
    for condition in conditions:
        for name in wanted:
            if name not in readings[condition]:
                raise PsyparseError(
                    f'condition "{condition}" has no reading "{name}".\n{choose_from(name, readings[condition])} '
                    "A contrast may also be of one reading that every condition has."
                )


def _human_problems(
    human: Human, readings: Mapping[str, Sequence[str]], items: Collection[str] | None
) -> Iterator[tuple[KeyPath, str]]:
    known = dict.fromkeys(name for names in readings.values() for name in names)
    if human.reading is not None and human.reading not in known:
        yield ("human", "reading"), f'there is no reading "{human.reading}".\n{choose_from(human.reading, known)}'
    if human.condition is not None and human.condition not in readings:
        yield ("human", "condition"), _no_condition(human.condition, readings)
    for item, value in (human.values or {}).items():
        place = ("human", "values", item)
        if items is not None and item not in items:
            yield place, f'there are human data for item "{item}", but no such item.\nUse the items\' ids.'
        elif isinstance(value, dict):
            for condition in value:
                if condition not in readings:
                    yield (*place, condition), _no_condition(condition, readings)
        elif value is not None and len(readings) > 1 and not human.condition:
            example = f"{{{next(iter(readings))}: {value:g}}}"
            yield place, f"item {item} has one number, but the file has conditions.\nName the condition: {example}."
