"""Labelled brackets, scored as EVALB scores them with Collins's settings."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from psyparse.treebank import Tree

PUNCTUATION = frozenset({",", ":", ".", "``", "''"})
SAME_LABEL = {"PRT": "ADVP"}


@dataclass(frozen=True)
class BracketScore:
    """Counts over all the sentences. Punctuation, as the treebank tags it, counts for neither spans nor tagging."""

    sentences: int
    gold: int
    proposed: int
    matched: int
    exact: int
    words: int
    tagged: int

    def summary(self) -> dict[str, float]:
        """The usual fractions."""
        return {
            "sentences": self.sentences,
            "precision": self.matched / max(self.proposed, 1),
            "recall": self.matched / max(self.gold, 1),
            "f1": 2 * self.matched / max(self.gold + self.proposed, 1),
            "exact": self.exact / max(self.sentences, 1),
            "tagging": self.tagged / max(self.words, 1),
        }


def _brackets(tree: Tree, offsets: list[int]) -> Counter[tuple[str, int, int]]:
    found: Counter[tuple[str, int, int]] = Counter()

    def visit(node: Tree, start: int) -> int:
        stop = start + (not node.children)
        for child in node.children:
            stop = visit(child, stop)
        if node.children and offsets[stop] > offsets[start]:
            found[SAME_LABEL.get(node.label, node.label), offsets[start], offsets[stop]] += 1
        return stop

    visit(tree, 0)
    return found


def score_brackets(pairs: Iterable[tuple[Tree, Tree]]) -> BracketScore:
    """Compare each treebank tree with a parse of the same tokens. Neither has empty elements."""
    totals = [0] * 7
    for gold, parse in pairs:
        tags = [(one.label, two.label) for one, two in zip(gold.tokens(), parse.tokens(), strict=True)]
        offsets = [0, *itertools.accumulate(tag not in PUNCTUATION for tag, _ in tags)]
        wanted, given = _brackets(gold, offsets), _brackets(parse, offsets)
        tagged = sum(one == two and one not in PUNCTUATION for one, two in tags)
        counts = 1, wanted.total(), given.total(), (wanted & given).total(), wanted == given, offsets[-1], tagged
        totals = [total + count for total, count in zip(totals, counts, strict=True)]
    return BracketScore(*totals)
