"""Readings: which candidates of a forest count as one interpretation."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from psyparse.grammar.paths import Kind, Path, Step, frontier
from psyparse.treebank import Scheme, Tree

if TYPE_CHECKING:
    from psyparse.search import Pattern


def ordinal(number: int) -> str:
    """The word for a place in a row: "second" for 2."""
    names = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
    return names[number - 1] if number <= len(names) else f"number {number}"


@functools.lru_cache(maxsize=256)
def compiled(pattern: str) -> Pattern:
    """A reading's search pattern, ready to use."""
    from psyparse.search import compile_pattern

    return compile_pattern(pattern)


@dataclass(frozen=True)
class Reading:
    """A set of attachments of the critical word: below an `anchor`, `above` the root, or as a `pattern` says.

    ::

        (NP DT NN (PP IN (NP DT NN)))  +  (NP* (SBAR (WHNP WP)))
         ^ site 2         ^ site 1              ^ path SBAR, or SBAR WHNP
    """

    anchor: str | None = None
    site: int | None = None  # counts nodes with the anchor's label, from the lowest; None: any
    path: tuple[str, ...] = ()  # alternatives, each of labels apart by spaces; none: any path
    above: str | None = None
    pattern: str | None = None
    tag: str | None = None  # the critical word's; None: the tag in the item's tree
    scheme: Scheme | None = field(default=None, compare=False, repr=False)  # for its tags, and head relations

    def matches(self, context: Tree | None, step: Step) -> bool:
        """Whether joining `step` to `context` is this reading."""
        return context is not None and bool(self.among(context, [step]))

    def among(self, context: Tree, steps: Sequence[Step]) -> list[Step]:
        """The candidates of a forest that are this reading."""
        if self.pattern is None:
            depths = self.anchors(context)
            return [step for step in steps if step.depth in depths and self.matches_path(step.path)]
        accepted = itertools.compress(steps, compiled(self.pattern).accepts_each(context, steps, self.scheme))
        return [step for step in accepted if self.tag in (None, step.path.foot)]

    def matches_path(self, path: Path) -> bool:
        """The part of `matches` that needs no left context."""
        if self.pattern is not None:
            return True
        if (path.kind, path.tree.label) != (self.kind, self.above or self.anchor):
            return False
        spine = path.spine
        begins = not self.path or any(spine[: len(start)] == start for start in self.starts)
        return begins and self.tag in (None, path.foot)

    def anchors(self, context: Tree | None) -> list[int]:
        """The depths on the right frontier where this reading may attach, the root being 0."""
        labels = [node.label for node in frontier(context)]
        if self.pattern is not None:
            return list(range(len(labels)))
        if self.above is not None:
            # Left recursion is flattened, so no root grows above one with its own label.
            return [0] if labels and labels[0] != self.above else []
        depths = [depth for depth, label in enumerate(labels) if label == self.anchor]
        return depths if self.site is None else depths[::-1][self.site - 1 : self.site]

    @property
    def kind(self) -> Kind:
        """How this reading's paths meet the left context."""
        return Kind.BELOW if self.above is None else Kind.ABOVE

    @functools.cached_property
    def starts(self) -> tuple[tuple[str, ...], ...]:
        """The alternatives of `path`, as labels."""
        return tuple(tuple(alternative.split()) for alternative in self.path)

    def describe(self) -> str:
        """The reading in words: "a new SBAR under the lowest NP"."""
        tagged = f", with the word as {self.tag}" if self.tag else ""
        if self.pattern is not None:
            return f"any attachment that matches {self.pattern}{tagged}"
        what = "a new " + " or ".join(" > ".join(start) for start in self.starts) if self.path else "anything"
        if self.above is not None:
            return f"{what} under a new root {self.above}{tagged}"
        which = "any" if self.site is None else "the lowest" if self.site == 1 else f"the {ordinal(self.site)} lowest"
        return f"{what} under {which} {self.anchor}{tagged}"

    def overlaps(self, other: Reading, context: Tree | None) -> bool:
        """Whether some candidate could be both readings. Patterns can only be tried on actual candidates."""
        if self.pattern is not None or other.pattern is not None:
            return False
        if (self.anchor, self.above) != (other.anchor, other.above):
            return False
        if self.tag and other.tag and self.tag != other.tag:
            return False
        alike = not (self.path and other.path) or self._continues(other) or other._continues(self)
        return alike and not set(self.anchors(context)).isdisjoint(other.anchors(context))

    def _continues(self, other: Reading) -> bool:
        """Whether one of these paths begins with one of the other's."""
        return not self._prefixes.isdisjoint(other.starts)

    @functools.cached_property
    def _prefixes(self) -> frozenset[tuple[str, ...]]:
        return frozenset(start[: end + 1] for start in self.starts for end in range(len(start)))

    def spelled_out(self, context: Tree, foot: str) -> Step | None:
        """The barest candidate of this reading: a `path` that can end in the foot, at its lowest anchor."""
        depths, foot = self.anchors(context), self.tag or foot
        tags = self.scheme.tags.difference(self.scheme.phrases) if self.scheme else frozenset()
        spines = [start for start in self.starts if start[-1] == foot] + [(*start, foot) for start in self.starts]
        labels = next((spine for spine in spines if tags.isdisjoint(spine[:-1])), None)
        if labels is None or not depths:
            return None
        branch = Tree(labels[-1])
        for label in labels[-2::-1]:
            branch = Tree(label, (branch,))
        children = (branch,) if self.above is None else (Tree(context.label), branch)
        return Step(Path(self.kind, Tree(self.above or self.anchor or "", children)), depths[-1])
