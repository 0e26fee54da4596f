"""YAML as text, lists and mappings, with the line of every value.

It is built from PyYAML's events, so that no scalar is ever converted and no file can nest or expand without limit.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import yaml

from psyparse.stimuli.problems import Problem

MAX_DEPTH = 20
MAX_VALUES = 500_000  # with aliases written out
MAX_CHARACTERS = 20_000_000  # likewise

Place = tuple[str | int, ...]

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_QUOTE = "Put the text in quotes, or write | after the key and the text, indented, on the lines below."


@dataclass
class Node:
    """A value, its line (for a mapping's value, its key's), and the same for its parts."""

    value: Any
    line: int
    parts: dict[str | int, Node] = field(default_factory=dict)

    @cached_property
    def height(self) -> int:
        """How deep its parts nest."""
        return max((part.height + 1 for part in self.parts.values()), default=0)

    def line_of(self, place: Place) -> int:
        """The line of the value at `place`, or of the nearest one that holds it."""
        node = self
        for key in place:
            node = node.parts.get(key, node)
        return node.line


class _Refused(Exception):
    def __init__(self, line: int, text: str) -> None:
        self.problem = Problem(line, text)


def read_document(text: str) -> tuple[Node | None, list[Problem]]:
    """The document, or None if it cannot be read to its end, and its problems. A key with no value is left out."""
    if odd := re.search(r"(?m)^ *(?:- *)?(?:\w+:)?\xa0+ *\S|^```", text):
        what = "a code fence" if odd[0] == "```" else "a no-break space"
        remedy = "It comes of pasting from a web page. Delete it, or type an ordinary space."
        return None, [Problem(text.count("\n", 0, odd.start()) + 1, f"YAML cannot read {what} here.\n{remedy}")]
    builder = _Builder(text)
    try:
        return builder.document(), builder.problems
    except _Refused as refusal:
        return None, [*builder.problems, refusal.problem]
    except yaml.MarkedYAMLError as error:
        return None, [*builder.problems, _syntax_problem(error, builder.lines)]
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, max(text.find(chr(error.character)), 0)) + 1
        return None, [Problem(line, f"this line holds a control character (U+{error.character:04X}).\nDelete it.")]


class _Builder:
    def __init__(self, text: str) -> None:
        self.lines = re.split("[\n\x85\u2028\u2029]", text)
        self.events = yaml.parse(text, Loader=_Loader)
        self.problems: list[Problem] = []
        self.anchors: dict[str | None, tuple[Node, int, int]] = {}
        self.values = self.characters = 0

    def document(self) -> Node:
        root = None
        for event in self.events:
            if isinstance(event, yaml.NodeEvent):
                node = self.node(event, 0)
                if root is not None and node.value is not None:
                    raise _Refused(node.line, "a second document begins here.\nRemove the --- above, or use two files.")
                root = root or node
        return root or Node(None, 1)

    def node(self, event: Any, depth: int) -> Node:
        line, before = event.start_mark.line + 1, (self.values, self.characters)
        aliased = self.anchors.get(event.anchor) if isinstance(event, yaml.AliasEvent) else None
        if depth + (aliased[0].height if aliased else 0) > MAX_DEPTH:
            raise _Refused(line, f"lists and mappings nest more than {MAX_DEPTH} deep.\n{_QUOTE}")
        if isinstance(event, yaml.AliasEvent):
            if aliased is None:
                raise _Refused(line, f"YAML takes a leading * for an alias.\n{_QUOTE}")
            node, values, characters = aliased
            self.spend(line, values, characters)
            return Node(node.value, line, node.parts)
        if event.tag is not None:
            self.problems.append(Problem(line, f"YAML takes a leading ! for a type.\n{_QUOTE}"))
        self.spend(line, 1, len(getattr(event, "value", "")))
        if isinstance(event, yaml.ScalarEvent):
            node = Node(self.scalar(event), line)
        elif isinstance(event, yaml.SequenceStartEvent):
            parts = list(self.members(depth))
            node = Node([part.value for part in parts], line, dict(enumerate(parts)))
        else:
            node = self.mapping(line, depth, event.flow_style)
        if event.anchor:
            self.anchors[event.anchor] = node, self.values - before[0], self.characters - before[1]
        return node

    def members(self, depth: int) -> list[Node]:
        nodes = []
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            nodes.append(self.node(event, depth + 1))
        return nodes

    def scalar(self, event: Any) -> str | None:
        if event.style:
            return event.value
        end = event.end_mark
        rest = self.lines[end.line][end.column : end.column + 80] if end.line < len(self.lines) else ""
        # "# words" is a comment; "#1" in a sentence, or any # inside an open bracket, is text that YAML has cut off.
        open_bracket = event.value.count("(") > event.value.count(")")
        mid_sentence = " " in event.value and event.value[-1].isalpha()
        if (open_bracket and re.match(r"\s+#", rest)) or (mid_sentence and re.match(r" #\d", rest)):
            self.problems.append(Problem(end.line + 1, f"YAML takes # for a comment, and drops the rest.\n{_QUOTE}"))
        return event.value or None

    def mapping(self, line: int, depth: int, in_braces: bool) -> Node:
        members = self.members(depth)
        parts: dict[str | int, Node] = {}
        merged: dict[str | int, Node] = {}
        for key, part in zip(members[::2], members[1::2], strict=True):
            if not isinstance(key.value, str):
                self.problems.append(Problem(key.line, f"a key must be plain text.\n{_QUOTE}"))
            elif key.value == "<<" and isinstance(part.value, dict):
                merged |= part.parts
            elif key.value in parts:
                text = f'"{key.value}" is given twice; it is also on line {parts[key.value].line}.'
                self.problems.append(Problem(key.line, f"{text}\nKeep one, or begin a new item with a dash."))
            elif in_braces and part.value is None:
                text = "inside { }, YAML ends the text at a comma.\nPut the text in quotes, or a list in [ ]."
                if re.match(r"\w+:\S", key.value):
                    text = "YAML needs a space after the colon.\nAdd one."
                self.problems.append(Problem(key.line, f'"{key.value}" has no value: {text}'))
            else:
                parts[key.value] = Node(part.value, key.line, part.parts)
        parts = merged | parts
        return Node({key: part.value for key, part in parts.items()}, line, parts)

    def spend(self, line: int, values: int, characters: int) -> None:
        self.values += values
        self.characters += characters
        if self.values > MAX_VALUES or self.characters > MAX_CHARACTERS:
            limit = f"{MAX_VALUES:,} values or {MAX_CHARACTERS:,} characters"
            raise _Refused(line, f"with its aliases written out, the file has more than {limit}.\nSplit it up.")


def _syntax_problem(error: yaml.MarkedYAMLError, lines: list[str]) -> Problem:
    said = f"{error.context or ''} {error.problem}".strip()
    # An unclosed quote or bracket is noticed far below the line that opens it.
    unclosed = any(what in said for what in ("quoted scalar", "flow", "simple key"))
    mark = error.context_mark if unclosed and error.context_mark else error.problem_mark
    at = min(mark.line if mark else 0, len(lines) - 1)
    if re.match(r" *\t", lines[at]):
        return Problem(at + 1, "this line is indented with a tab, which YAML forbids.\nIndent with spaces.")
    if "alias" in said:
        return Problem(at + 1, f"YAML takes a leading * for an alias.\n{_QUOTE}")
    if "mapping values" in said:
        cause = 'YAML takes ": " for the end of a key, and no key can stand here.'
        return Problem(
            at + 1, f"{cause}\nIf the colon is text, put the text in quotes or use |; else check the indent."
        )
    remedy = "Check the indent and the brackets. Text with a quote mark at its start needs quotes around it, or |."
    return Problem(at + 1, f"YAML cannot read this ({said}).\n{remedy}")
