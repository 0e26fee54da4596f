"""What a pattern is made of, once it has been read."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntFlag
from functools import cached_property
from typing import Any


class Role(IntFlag):
    """What a node is in its tree, apart from its label."""

    ANCHOR = 1
    PATH = 2
    FOOT = 4
    FRONTIER = 8
    ROOT = 16
    WORD = 32


@dataclass(frozen=True)
class Label:
    """A test of a node's label: one of some spellings, or a regular expression; with neither, any label."""

    spellings: tuple[str, ...] = ()
    regex: Any = None
    basic: bool = False  # function tags and indices aside
    negated: bool = False


@dataclass(frozen=True, eq=False)
class Term:
    """A part of a pattern. Names of nodes are plain, and those of captured text begin with %."""

    @property
    def parts(self) -> tuple[Term, ...]:
        """The terms directly inside it."""
        return ()

    def within(self) -> Iterator[Term]:
        """This term and all inside it, in the order of the text."""
        yield self
        for part in self.parts:
            yield from part.within()

    @cached_property
    def gives(self) -> frozenset[str]:
        """The names that matching it may bind."""
        return frozenset(name for term in self.within() if isinstance(term, Node) for name in term.binds)

    @cached_property
    def uses(self) -> frozenset[str]:
        """The names that it refers to."""
        return frozenset(name for term in self.within() if isinstance(term, Node) for name in term.reads)


@dataclass(frozen=True, eq=False)
class Node(Term):
    """A description of a node, and what must hold of it: `@NP=a < DT`."""

    label: Label = Label()
    roles: int = 0
    not_roles: int = 0
    name: str = ""
    same_node: str = ""  # =a
    same_label: str = ""  # ~a
    captures: tuple[tuple[int, str], ...] = ()  # #1%i
    conditions: tuple[Term, ...] = ()

    @property
    def parts(self) -> tuple[Term, ...]:
        return self.conditions

    @property
    def binds(self) -> list[str]:
        """The names that the description itself gives."""
        return [name for name in (self.name, *(name for _, name in self.captures)) if name]

    @property
    def reads(self) -> list[str]:
        """The names that the description itself refers to."""
        return [name for name in (self.same_node, self.same_label, *(name for _, name in self.captures)) if name]


@dataclass(frozen=True, eq=False)
class Link(Term):
    """A relation to another node: `< DT`, `<2 NN`, `<+(VP) NP`."""

    relation: str
    target: Node
    number: int = 0
    through: Label | None = None

    @property
    def parts(self) -> tuple[Term, ...]:
        return (self.target,)


@dataclass(frozen=True, eq=False)
class Group(Term):
    """Conditions of one node under an operator: all of them (&), any (|), none (!), or as may be (?)."""

    operator: str
    members: tuple[Term, ...]

    @property
    def parts(self) -> tuple[Term, ...]:
        return self.members
