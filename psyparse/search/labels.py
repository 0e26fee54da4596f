"""The distinct labels and words of some trees. A test runs once for each of them, not once for each node."""

from __future__ import annotations

import re
import time
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from psyparse.errors import PsyparseError
from psyparse.search.terms import Label
from psyparse.treebank import Scheme

REGEX_SECONDS = 2.0  # of processor time, for each 100,000 labels or fewer

# A label that begins with a separator, such as -NONE-, keeps it and its partner.
_BASIC = re.compile(r"([-=|#^~_\[])[^-=|#^~_\[]+\1[^-=|#^~_\[]*|.?[^-=|#^~_\[]*", re.DOTALL)


class Labels:
    """Texts by number, and the scheme of their treebank."""

    def __init__(self, texts: Sequence[str], scheme: Scheme) -> None:
        self.texts, self.scheme = texts, scheme

    @cached_property
    def basic(self) -> list[str]:
        """Each label's basic category, which `@` tests: NP for NP-SBJ-1."""
        return [match[0] for match in map(_BASIC.match, self.texts) if match]

    @cached_property
    def category(self) -> np.ndarray:
        """A number for each label, equal where the basic categories are."""
        ids: dict[str, int] = {}
        return np.array([ids.setdefault(text, len(ids)) for text in self.basic])

    def passing(self, label: Label) -> np.ndarray:
        """Which labels pass a test."""
        if label.regex is not None:
            return np.array([match is not None for match in self._searched(label)], bool) != label.negated
        if not label.spellings:
            return np.full(len(self.texts), not label.negated)
        texts = self.basic if label.basic else self.texts
        return np.fromiter(map(set(label.spellings).__contains__, texts), bool, len(texts)) != label.negated

    def captured(self, label: Label, group: int, ids: dict[str, int]) -> np.ndarray:
        """For each label, the number in `ids` of the text that a group captures; -1 if it captures none."""
        texts = (match and match[group] for match in self._searched(label))
        return np.array([-1 if text is None else ids.setdefault(text, len(ids)) for text in texts])

    def _searched(self, label: Label) -> list[Any]:
        texts, search = self.basic if label.basic else self.texts, label.regex.search
        if not re.search(r"[*+?{(]", re.sub(r"\\.", "", label.regex.pattern)):
            return list(
                map(search, texts)
            )  # nothing to backtrack over, and the clock would take longer than the search
        deadline = time.process_time() + REGEX_SECONDS * max(1, len(texts) / 100_000)
        found: list[Any] = []
        try:
            for at in range(0, len(texts), 8):
                if (left := deadline - time.process_time()) <= 0:
                    raise TimeoutError
                found += [search(text, timeout=left / 2) for text in texts[at : at + 8]]
        except (TimeoutError, MemoryError) as error:
            raise PsyparseError(
                f"the regular expression /{label.regex.pattern[:60]}/ takes too long.\n"
                "Avoid a repeat inside a repeat, such as (a+)+, and alternatives that match the same text."
            ) from error
        return found
