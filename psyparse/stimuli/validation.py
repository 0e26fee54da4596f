"""Holding a document against the schema, with pydantic's findings put in a researcher's words."""

from __future__ import annotations

import typing
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, ValidationError

from psyparse.stimuli.document import Node, Place
from psyparse.stimuli.problems import MOST_SHOWN, Problem, choose_from
from psyparse.stimuli.schema import MAX_SENTENCES, StimulusFile

_SHAPES = {"list": "a list", "dict": "a mapping"}
_KINDS = {
    "string_type": "text",
    "int_parsing": "a whole number",
    "int_type": "a whole number",
    "float_parsing": "a number, with a decimal point",
    "float_type": "a number",
    "bool_parsing": "true or false",
    "bool_type": "true or false",
    "list_type": "a list, in [ ] or with a dash before each entry",
    "tuple_type": "a list, in [ ] or with a dash before each entry",
    "dict_type": "a mapping of names to values",
    "model_type": "a mapping of keys to values",
}


def validate(document: Node) -> tuple[StimulusFile | None, set[Place], list[Problem]]:
    """The file without its faulty keys and items, the places left out, and why. The rest can then be checked too."""
    content = dict(document.value)
    left_out: set[Place] = set()
    if _sentences(content.get("items")) > MAX_SENTENCES:
        text = f"the file has more than {MAX_SENTENCES:,} sentences.\nSplit it into several files."
        return None, left_out, [Problem(document.line_of(("items",)), text)]
    problems: list[Problem] = []
    while True:
        try:
            return StimulusFile.model_validate(content), left_out, problems
        except ValidationError as error:
            faults = error.errors(include_url=False)
        problems += [Problem(document.line_of(one["loc"]), _in_words(one, content)) for one in faults[: MOST_SHOWN + 1]]
        places = {fault["loc"][: 2 if fault["loc"][:1] == ("items",) else 1] for fault in faults}
        if places & ({(), ("items",)} | left_out):
            return None, left_out, problems
        left_out |= places
        content = {key: value for key, value in content.items() if (key,) not in places}
        if isinstance(content.get("items"), list):
            # A faulty item leaves a blank, so that the others keep their numbers.
            content["items"] = [None if ("items", at) in places else item for at, item in enumerate(content["items"])]


def _sentences(items: Any) -> int:
    cells = [item.get("conditions") if isinstance(item, dict) else None for item in items or ()]
    return sum(len(each) if isinstance(each, dict) else 1 for each in cells) if isinstance(items, list) else 0


def _in_words(fault: Any, content: dict[str, Any]) -> str:
    place, kind, value = fault["loc"], fault["type"], fault["input"]
    key = next((part for part in reversed(place) if isinstance(part, str) and "[" not in part), "the file")
    where = ""
    if len(place) > 1 and place[0] == "items":
        item = content["items"][place[1]]
        name = item.get("id") if isinstance(item, dict) else None
        where = f"item {name if isinstance(name, str) else place[1] + 1}: "
        key = key if len(place) > 2 else "an item"
    if kind == "extra_forbidden":
        return f'{where}"{key}" is not a key that belongs here.\n{choose_from(key, _keys_at(place[:-1]))}'
    if kind == "missing":
        return f'{where}"{key}" is missing.\nAdd it; `psyparse init` writes files to start from.'
    if kind == "value_error":
        return f"{where}{key}: {fault['ctx']['error']}" if place else str(fault["ctx"]["error"])
    if place == ("version",):
        return "this psyparse reads version 1 of the stimulus format only.\nCorrect the version, or upgrade psyparse."
    if kind in ("too_short", "string_too_short"):
        return f"{where}{key} is empty.\nFill it in."
    if kind == "string_type" and isinstance(value, dict):
        return f'{where}{key} must be text, but YAML takes ": " for the end of a key.\nPut it in quotes, or use |.'
    if kind in _KINDS:
        found = f'"{value[:60]}"' if isinstance(value, str) else _SHAPES.get(type(value).__name__)
        return f"{where}{key} is {found or 'empty'}.\nIt must be {_KINDS[kind]}."
    return f"{where}{key}: {fault['msg'][0].lower()}{fault['msg'][1:]}."


def _keys_at(place: Place) -> list[str]:
    model: type[BaseModel] = StimulusFile
    names_next = False
    for key in place:
        if names_next:
            names_next = False
        elif isinstance(key, str) and key in model.model_fields:
            kinds = list(_types_in(model.model_fields[key].annotation))
            names_next = dict in kinds
            model = next((kind for kind in kinds if isinstance(kind, type) and issubclass(kind, BaseModel)), model)
    return [field.alias or name for name, field in model.model_fields.items()]


def _types_in(annotation: Any) -> Iterator[Any]:
    yield typing.get_origin(annotation) or annotation
    for argument in typing.get_args(annotation):
        yield from _types_in(argument)
