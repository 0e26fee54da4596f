"""What a lexical model can tell apart: labels, the parts of words and of paths, and the classes that it predicts."""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from psyparse.grammar.attachments import Attachments
from psyparse.grammar.paths import Kind, Path
from psyparse.models.lexical_sites import RESERVED

MAX_WORD_PARTS = 20_000
MAX_CLASSES = 300
CLASS_COUNT = 12  # uses of a word with one tag that earn the pair a class of its own
WORD_PARTS, PATH_PARTS = 8, 14  # of one word, of one path
SEEN = 2  # uses that earn a part a vector. With what is rarer, the model learns to meet the unknown.


def word_parts(word: str) -> list[str]:
    """The word in lower case first, then its shape, its beginning and its endings."""
    lower = re.sub(r"\d", "0", word.lower())
    shape = "".join("X" if it.isupper() else "x" if it.isalpha() else "0" if it.isdigit() else it for it in word)
    endings = [f"e{size} {lower[-size:]}" for size in range(1, 5)]
    short = re.sub(r"(.)\1+", r"\1\1", shape)[:8]
    return [f"w {lower}", f"s {short}", f"b {lower[:3]}", f"t {lower[:5]}", *endings]


def path_parts(path: Path) -> list[str]:
    """Pieces of a path, so that one never met is scored by its likeness to others."""
    top = f"{path.kind.name} {path.tree.label}"
    if path.kind == Kind.ABOVE:
        top += f" {path.tree.children[0].label}"
    spine, chain = path.spine, (path.tree.label, *path.spine)
    return [
        f"whole {path.kind.name} {path}",
        f"top {top} {path.anchor}",
        f"phrases {top} {' '.join(spine[:-1])}",
        f"begins {top} {' '.join(spine[:1])}",
        f"spine {' '.join(spine)}",
        f"new {path.kind.name} {' '.join(spine[:-1])}",
        f"first {' '.join(spine[:1])}",
        f"size {path.kind.name} {path.size}",
        *(f"edge {parent} {child}" for parent, child in itertools.pairwise(chain)),
    ][:PATH_PARTS]


def _common(parts: Iterable[list[str]], counts: np.ndarray) -> list[str]:
    total: Counter[str] = Counter()
    for some, count in zip(parts, counts.tolist(), strict=True):
        total.update(dict.fromkeys(some, count))
    return sorted((part for part in total if total[part] >= SEEN), key=lambda part: (-total[part], part))


def _numbered(parts: Sequence[list[str]], ids: dict[str, int], width: int) -> np.ndarray:
    numbers = np.zeros((len(parts), width), np.int64)
    for row, some in zip(numbers, parts, strict=True):
        row[: len(some)] = [ids.get(part, 0) for part in some]
    return numbers


@dataclass(frozen=True, eq=False, repr=False)
class Lexicon:
    """All of it comes from the training sentences alone. Part 0 and tag 0 stand for the unknown.

    The class of a word with a tag is the tag, except for the `pairs` that are common enough to be their own
    (`of` as IN). One last class is the end of the sentence.
    """

    labels: list[str]
    tags: list[str]
    words: list[str]
    paths: list[str]
    pairs: list[list[str]]

    @classmethod
    def of(cls, table: Attachments) -> Lexicon:
        """Collect it from training sentences."""
        uses, counts = np.unique(np.column_stack([table.word, table.foot]), axis=0, return_counts=True)
        pairs: Counter[tuple[str, str]] = Counter()
        for (word, foot), count in zip(uses.tolist(), counts.tolist(), strict=True):
            pairs[table.vocabulary[word].lower(), table.labels[foot]] += count
        ranked = sorted((pair for pair in pairs if pairs[pair] >= CLASS_COUNT), key=lambda pair: (-pairs[pair], pair))
        return cls(
            sorted(table.labels),
            ["", *sorted({tag for _, tag in pairs})],
            _common(map(word_parts, table.vocabulary), np.bincount(table.word))[:MAX_WORD_PARTS],
            _common(map(path_parts, table.paths), np.bincount(table.path)),
            [list(pair) for pair in ranked[:MAX_CLASSES]],
        )

    @cached_property
    def label_ids(self) -> dict[str, int]:
        """Each label's number in a site's record."""
        return {label: at for at, label in enumerate(self.labels, RESERVED)}

    @cached_property
    def class_tags(self) -> np.ndarray:
        """The tag of each class but the last."""
        return np.concatenate([np.arange(len(self.tags)), self.number_tags([tag for _, tag in self.pairs])])

    def number_tags(self, tags: Iterable[str]) -> np.ndarray:
        """Each tag's place in `tags`."""
        return np.array([self._ids["tags"].get(tag, 0) for tag in tags], np.int64)

    def number_words(self, words: Sequence[str]) -> np.ndarray:
        """A row of parts for each word."""
        return _numbered(list(map(word_parts, words)), self._ids["words"], WORD_PARTS)

    def number_paths(self, paths: Sequence[Path]) -> np.ndarray:
        """A row of parts for each path."""
        return _numbered(list(map(path_parts, paths)), self._ids["paths"], PATH_PARTS)

    def tag_counts(self, table: Attachments) -> np.ndarray:
        """How often each part of a word has each tag in these sentences."""
        counts = np.zeros((len(self.words) + 1, len(self.tags)), np.int32)
        parts, tags = self.number_words(table.vocabulary)[table.word], self.number_tags(table.labels)[table.foot]
        np.add.at(counts, (parts, tags[:, None]), 1)
        return counts

    def classes(self, words: Sequence[str]) -> np.ndarray:
        """For each word, its class under each tag."""
        classes = np.tile(np.arange(len(self.tags), dtype=np.int32), (len(words), 1))
        for row, word in zip(classes, words, strict=True):
            for own in self._own_classes.get(word.lower(), ()):
                row[self.class_tags[own]] = own
        return classes

    @cached_property
    def _ids(self) -> dict[str, dict[str, int]]:
        lists = {"tags": self.tags[1:], "words": self.words, "paths": self.paths}
        return {name: {part: at for at, part in enumerate(parts, 1)} for name, parts in lists.items()}

    @cached_property
    def _own_classes(self) -> dict[str, list[int]]:
        own: dict[str, list[int]] = {}
        for at, (word, _) in enumerate(self.pairs, len(self.tags)):
            own.setdefault(word, []).append(at)
        return own
