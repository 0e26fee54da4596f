"""Imported sentences as a stimulus file."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import yaml

from psyparse.stimuli.importing.records import Found, Record
from psyparse.stimuli.schema import Readings, StimulusFile
from psyparse.stimuli.sentences import mark

_NO_READINGS = """\
# Say which attachments compete, and which you predict; or import again with --like. For example:
# readings:
#   low:  {anchor: NP, site: 1, path: SBAR}
#   high: {anchor: NP, site: 2, path: SBAR}
# predict: [low > high]
"""
_CONTRASTS = """\
# To compare conditions, or the levels of a factor, plan a contrast. For example:
# contrasts:
#   length: {readings: [low, high], predict: long > short}
"""


def stimulus_text(found: Found, title: str, source: str, like: StimulusFile | None, controls: Mapping[str, str]) -> str:
    """The YAML. Whatever the source says beside its items is kept in comments."""
    printable = ("".join(letter if letter.isprintable() else " " for letter in one) for one in found.comments)
    text = "".join(f"# {line}\n" for comment in printable for line in textwrap.wrap(comment, 116))
    text += _dump({"version": 1, "title": title, "source": source})
    if like is None:
        text += _NO_READINGS
    else:
        settings = {name: value for name in ("treebank", "scheme", "model") if (value := getattr(like, name))}
        borrowed: dict[str, Any] = {"readings": _readings(like.readings), "predict": like.predict}
        borrowed["control_readings"] = controls and _readings(like.control_readings)
        text += _dump(settings) if settings else ""
        text += _dump({name: value for name, value in borrowed.items() if value}, flow=None)
    conditions = dict.fromkeys(record.condition for record in found.records)
    if any(conditions):
        entries = {name: {"control": controls[name]} if name in controls else {} for name in conditions}
        text += _dump({"conditions": entries}, flow=None)
        text += _dump({"factors": factors}, flow=None) if len(factors := _factors(found)) > 1 else ""
        text += _CONTRASTS if len(conditions) > 1 else ""
    items: dict[str, list[Record]] = {}
    for record in found.records:
        items.setdefault(record.item, []).append(record)
    return text + "items:\n" + textwrap.indent(_dump([_item(records) for records in items.values()]), "  ")


def _dump(value: Any, flow: bool | None = False) -> str:
    dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
    return yaml.dump(value, Dumper=dumper, sort_keys=False, allow_unicode=True, width=10**6, default_flow_style=flow)


def _factors(found: Found) -> dict[str, dict[str, list[str]]]:
    factors: dict[str, dict[str, list[str]]] = {}
    for condition, levels in found.levels.items():
        for factor, level in levels.items():
            factors.setdefault(factor, {}).setdefault(level, []).append(condition)
    return {factor: levels for factor, levels in factors.items() if len(levels) > 1}


def _readings(readings: Readings | None) -> dict[str, Any]:
    entries = {name: entry.model_dump(exclude_defaults=True) for name, entry in (readings or {}).items()}
    for entry in entries.values():
        if len(entry.get("path", ())) == 1:
            entry["path"] = entry["path"][0]
    return entries


def _item(records: Sequence[Record]) -> dict[str, Any]:
    first = records[0]
    item: dict[str, Any] = {"id": _plain(first.item)}
    shared = {name: value for name, value in first.extra.items() if all(r.extra.get(name) == value for r in records)}
    if first.condition:
        cells = {record.condition: _cell(record, shared) for record in records}
        item["conditions"] = {name: cell if len(cell) > 1 else cell["sentence"] for name, cell in cells.items()}
    else:
        item |= _cell(first, shared)
    return item | _extra(shared)


def _cell(record: Record, shared: Mapping[str, str]) -> dict[str, Any]:
    cell = {"sentence": mark(record.sentence.text, record.token("critical"), record.token("disambiguating"))}
    cell |= {"tree": record.tree} if record.tree else {}
    return cell | _extra({name: value for name, value in record.extra.items() if name not in shared})


def _extra(values: Mapping[str, str]) -> dict[str, Any]:
    return {"extra": {name: _plain(value) for name, value in values.items()}} if values else {}


def _plain(text: str) -> str | int:
    """A whole number needs no quotes."""
    return int(text) if re.fullmatch(r"0|[1-9][0-9]{0,8}", text) else text
