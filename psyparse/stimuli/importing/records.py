"""What every importer finds: sentences by item and condition, with their marked words."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from psyparse.errors import PsyparseError
from psyparse.stimuli.sentences import Marked, unmark
from psyparse.treebank.tokens import Token, tokenise

ROLES = ("critical", "disambiguating")


@dataclass(frozen=True)
class Choices:
    """What the user has said about a sheet. Columns go by header or letter; whatever is left out is worked out."""

    sheet: str | None = None
    encoding: str | None = None
    where: Sequence[str] = ()  # COLUMN=VALUE
    item: str | None = None
    condition: Sequence[str] = ()
    in_order: Sequence[str] = ()  # the conditions of each item's rows
    sentence: Sequence[str] = ()  # COLUMN, or CONDITION=COLUMN
    regions: Sequence[str] = ()  # COLUMN, or FIRST:LAST
    critical: Sequence[str] = ()
    disambiguating: Sequence[str] = ()
    control: Sequence[str] = ()  # CONTROL, or CONDITION=CONTROL


class Record(NamedTuple):
    """One sentence."""

    item: str
    condition: str
    sentence: Marked
    extra: Mapping[str, str]
    tree: str = ""

    def token(self, role: str) -> Token | None:
        """The marked word: the first token from the mark on that is not punctuation, if the word has one."""
        start = getattr(self.sentence, role)
        if start is None:
            return None
        end = (self.sentence.text + " ").index(" ", start)
        tokens = [token for token in tokenise(self.sentence.text) if token.end > start and token.start < end]
        return next((token for token in tokens if self.sentence.text[token.start].isalnum()), tokens[0])


@dataclass
class Found:
    """An importer's result, with what it understood (a line for each role) and what the user should know."""

    records: list[Record] = field(default_factory=list)
    understood: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)  # text of the source that has no key of its own
    levels: dict[str, dict[str, str]] = field(default_factory=dict)  # a condition -> its level of each factor


def usable(text: str) -> str:
    """A cell's text, unless it is what is left of a failed formula or export."""
    if re.fullmatch(r"#(N/A|[A-Z/0]+[!?])|NaN", text) or re.search(r"[\x00-\x1f]", text):
        raise PsyparseError(f"a cell holds {text[:60]!r}, which is an error value or has control characters.\nMend it.")
    return text


def marked_sentence(text: str) -> Marked:
    """A cell's sentence. Scripts for online experiments leave a backslash before each quote mark."""
    return unmark(re.sub(r"\\(?=['\"’])", "", usable(text)))


def joined(regions: Sequence[str]) -> tuple[Marked, list[int | None]]:
    """A sentence from its regions, and where in it each region's first word is (None for an empty region)."""
    text = ""
    starts: list[int | None] = []
    marks: dict[str, int] = {}
    for region in map(marked_sentence, regions):
        if text and region.text and not re.match(r"[,.;:!?)”]+(\s|$)|['’]s\b|n['’]t\b", region.text):
            text += " "
        word = re.search(r"\w", region.text)
        starts.append(len(text) + (word.start() if word else 0) if region.text else None)
        for role in ROLES:
            if (start := getattr(region, role)) is not None:
                if role in marks:
                    raise PsyparseError(f"two regions mark a {role} word.\nKeep one.")
                marks[role] = len(text) + start
        text += region.text
    return Marked(text, **marks), starts


def with_mark(sentence: Marked, role: str, start: int | None) -> Marked:
    """Mark the word at `start`, unless a marker says otherwise."""
    if start is None:
        return sentence
    own = getattr(sentence, role)
    if own is not None and " " in sentence.text[min(own, start) : max(own, start)]:
        one, two = (sentence.text[at:].split()[0] for at in (own, start))
        raise PsyparseError(f'the {role} word is "{one}" by its marker, but "{two}" by its column.\nMake them agree.')
    return sentence if own is not None else sentence._replace(**{role: start})  # type: ignore[arg-type]


def position_in(text: str, value: str) -> int:
    """Where a word begins that is given by its number (from 1, counting by spaces) or spelled out."""
    words = list(re.finditer(r"\S+", text))
    if number := re.fullmatch(r"([+-]?\d{1,6})([.,]0*)?", value):
        if not 1 <= int(number[1]) <= len(words):
            raise PsyparseError(f"there is no word {value} in a sentence of {len(words)}.\nCount from 1, by spaces.")
        return words[int(number[1]) - 1].start()
    found = list(re.finditer(rf"(?<!\w){re.escape(value)}(?!\w)", text, re.IGNORECASE))
    if len(found) != 1:
        raise PsyparseError(
            f'"{value}" is not a word\'s number, and is in the sentence {len(found)} times.\n'
            "Give the word's number, counting from 1 by spaces."
        )
    return found[0].start()
