"""Reading a pattern: Tregex's syntax, with `{anchor}` and its kin for incremental trees."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple, NoReturn, TypeVar

import regex

from psyparse.errors import PsyparseError
from psyparse.search.relations import RELATIONS
from psyparse.search.terms import Group, Label, Link, Node, Role, Term

MAX_LENGTH = 20_000
MAX_NESTING = 40
MAX_NODES = 200
MAX_UNROLLED = 1_000_000  # characters of regular expressions, with their repeats written out

ROLES = {name.lower(): role for name, role in Role.__members__.items() if role != Role.WORD}
_SYNONYMS = {"$.": "$+", "$,": "$-", "$..": "$++", "$,,": "$--", "<<`": "<<-", ">>`": ">>-"}
_NUMBERED = {"<,": 1, ">,": 1, "<-": -1, ">-": -1, "<`": -1, ">`": -1}
_CHAINS = ("<+", ">+", ".+", ",+")
_SYMBOLS = sorted([*RELATIONS, *_SYNONYMS, *_NUMBERED, *_CHAINS, "<..."], key=len, reverse=True)
_RESERVED = r"\s()/@!#%&=?\[\]<>~.,$:{};"
_TOKEN = re.compile(
    rf"""\s*+(?:
      (?P<relation>{"|".join(map(re.escape, _SYMBOLS))})
    | (?P<number>-?[0-9]+(?![^{_RESERVED}|])|[0-9]+)
    | (?P<name>[^{_RESERVED}|_][^{_RESERVED}]*)
    | (?P<regex>/(?:\\.|[^/\\])*+/)
    | (?P<mark>__|_ROOT_|\S)
    )""",
    re.VERBOSE,
)
_AS_REGEX = r"A label with punctuation, or a number, is written as a regular expression: /^PRP\$$/, /^,$/, /^0$/."
_Result = TypeVar("_Result")


class _Token(NamedTuple):
    kind: str
    text: str
    at: int


class Parsed(NamedTuple):
    """A pattern's alternatives, the names of its nodes in order, and whether it speaks of an attachment."""

    alternatives: tuple[Node, ...]
    names: tuple[str, ...]
    incremental: bool


def parse(text: str) -> Parsed:
    """Read a pattern. A mistake, or something unsupported, is shown with a caret at its place."""
    if len(text) > MAX_LENGTH:
        raise PsyparseError(f"the pattern has over {MAX_LENGTH:,} characters, the limit.\nSplit it into several.")
    return _Parser(text).pattern()


def _unrolled(source: str) -> int:
    """The regex library compiles a copy of a group for each repeat that must match. This is more than it can need."""
    counts = re.findall(r"\{0*(\d{1,9})", re.sub(r"\\x\{\w+", "", source))
    return len(source) * math.prod(int(count) + 1 for count in counts) * 2 ** source.count(")+")


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = [
            _Token(kind, match[kind], match.start(kind))
            for match in _TOKEN.finditer(text.rstrip())
            if (kind := match.lastgroup)
        ]
        self.tokens += [_Token("end", "", len(text.rstrip()))] * 2
        self.at = self.nesting = self.nodes = self.unrolled = 0
        self.scopes = ""  # the ! and ? around the present place
        self.known: set[str] = set()
        self.optional: set[str] = set()
        self.names: dict[str, None] = {}
        self.incremental = False

    @property
    def next(self) -> _Token:
        return self.tokens[self.at]

    def take(self) -> _Token:
        self.at += 1
        return self.tokens[self.at - 1]

    def skip(self, mark: str) -> bool:
        found = self.next[:2] == ("mark", mark)
        self.at += found
        return found

    def fail(self, cause: str, remedy: str, token: _Token | None = None) -> NoReturn:
        at = (token or self.next).at
        start = max(0, at - 70)
        shown = "".join(char if char.isprintable() else " " for char in self.text[start : at + 40]).rstrip()
        raise PsyparseError(f"in the pattern, {cause}.\n  {shown}\n  {' ' * (at - start)}^\n{remedy}")

    def expected(self, what: str, remedy: str) -> NoReturn:
        if self.next.text == "/":
            self.fail("a regular expression is not closed", r"End it with /, and write a slash inside it as \/.")
        found = "the pattern ends" if self.next.kind == "end" else f'there is "{self.next.text[:30]}"'
        self.fail(f"{what} should come here, but {found}", remedy)

    def nested(self, read: Callable[[], _Result]) -> _Result:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            self.fail(f"brackets are nested over {MAX_NESTING} deep, the limit", "Write it more simply.")
        result = read()
        self.nesting -= 1
        return result

    def close(self, bracket: str) -> None:
        if not self.skip(bracket):
            self.expected(f'a relation or "{bracket}"', "Check the brackets; alternative labels are written NP|VP.")

    def pattern(self) -> Parsed:
        alternatives = [self.node_with_conditions()]
        while self.skip("|"):
            self.known = set()
            alternatives.append(self.node_with_conditions())
        if self.next.text in (")", "]"):
            self.fail("this bracket closes nothing", "Remove it, or add the one that opens.")
        if self.next.kind != "end":
            self.expected("a relation", "Join nodes with one such as <, >, $+ or .., as in NP < (DT $+ NN).")
        return Parsed(tuple(alternatives), tuple(self.names), self.incremental)

    def node_with_conditions(self) -> Node:
        node = self.node()
        return replace(node, conditions=(*node.conditions, self.any_of())) if self.at_condition() else node

    def node(self) -> Node:
        if not self.skip("("):
            return self.description()
        node = self.nested(self.node_with_conditions)
        self.close(")")
        return node

    def at_condition(self, ahead: int = 0) -> bool:
        """Whether a relation comes next. After |, a bracket or ! may instead begin another whole pattern."""
        at = self.at + ahead
        while ahead and self.tokens[at].text in ("!", "("):
            at += 1
        return self.tokens[at].kind == "relation" or self.tokens[at].text in ("!", "?", "[", "(")

    def any_of(self) -> Term:
        before = set(self.known)
        members = [self.all_of()]
        while self.next.text == "|" and self.at_condition(1):
            self.take()
            earlier, self.known = self.known, set(before)
            members.append(self.all_of())
            self.known |= earlier
        return Group("|", tuple(members)) if members[1:] else members[0]

    def all_of(self) -> Term:
        members = [self.condition()]
        while self.skip("&") or self.at_condition():
            members.append(self.condition())
        return Group("&", tuple(members)) if members[1:] else members[0]

    def condition(self) -> Term:
        if self.next.text in ("!", "?"):
            operator = self.take().text
            if self.next.text in ("!", "?"):
                self.fail("a relation has two of ! and ?", "Keep one.")
            self.scopes += operator
            term = self.condition()
            self.scopes = self.scopes[:-1]
            return Group(operator, (term,))
        for opening, closing in ("[]", "()"):
            if self.skip(opening):
                term = self.nested(self.any_of)
                self.close(closing)
                return term
        if self.next.kind != "relation":
            self.expected("a relation", "Write one such as <, >, $+ or .., as in NP < (DT $+ NN).")
        return self.link()

    def link(self) -> Term:
        symbol = self.take().text
        if symbol == "<...":
            return self.all_children()
        if symbol in _CHAINS:
            through = self.chain_label()
            return Link(symbol, self.node(), through=through)
        if self.next.kind == "number":
            digits = self.take()
            if self.next.kind in ("end", "relation") or self.next.text in (")", "]", "|", "&"):
                self.fail("a number stands where a node should", _AS_REGEX, digits)
            if symbol not in ("<", ">", "<-", ">-", "<<<"):
                self.fail(f"the relation {symbol} takes no number", _AS_REGEX, digits)
            number = int(digits.text) if len(digits.text) < 7 else 0
            if not number or (number < 0 and "-" in symbol):
                self.fail("no child has this number", "Count from 1, or from the end with -1.", digits)
            return Link(symbol.rstrip("-"), self.node(), -number if "-" in symbol else number)
        if symbol in _NUMBERED:
            return Link(symbol[0], self.node(), _NUMBERED[symbol])
        return Link(_SYNONYMS.get(symbol, symbol), self.node())

    def all_children(self) -> Term:
        if not self.skip("{"):
            self.expected('"{"', "List the children in braces: NP <... { DT ; NN }.")
        children = [] if self.next.text == "}" else [self.node()]
        while self.skip(";"):
            children.append(self.node())
        if not self.skip("}"):
            self.expected('";" or "}"', "A child with relations of its own needs brackets: { (DT < the) ; NN }.")
        links = [Link("<", child, number) for number, child in enumerate(children, 1)]
        return Group("&", (*links, Group("!", (Link("<", Node(), len(children) + 1),))))

    def chain_label(self) -> Label:
        closing = ")" if self.skip("(") else "]" if self.skip("[") else ""
        negated, basic = self.skip("!"), self.skip("@")
        label = self.label(negated, basic) if closing or self.next.kind == "regex" else None
        if label is None or (closing and not self.skip(closing)):
            self.expected("one label in brackets", "Say what the chain passes through: <+(VP), <+(@NP|PP) or <+(!S).")
        return label

    def label(self, negated: bool, basic: bool) -> Label | None:
        if self.next.kind == "regex":
            return Label((), self.compiled(self.take()), basic, negated)
        if self.next.kind == "name":
            spellings = tuple(self.next.text.split("|"))
            if not all(spellings):
                self.fail("a label is missing after |", "Write labels as @NP|VP, and put spaces around any other |.")
            self.take()
            return Label(spellings, None, basic, negated)
        return Label(negated=negated) if self.skip("__") else None

    def compiled(self, token: _Token) -> Any:
        source = token.text[1:-1]
        if re.search(r"\(\?[\w-]*x", source):
            self.fail("the flag (?x) is not supported", "Write the expression without spaces and comments.", token)
        self.unrolled += _unrolled(source)
        if self.unrolled > MAX_UNROLLED:
            self.fail("a regular expression is too large once its repeats are written out", "Use * for them.", token)
        source = re.sub(r"\\Q(.*?)(?:\\E|$)|\\.", lambda m: m[0] if m[1] is None else regex.escape(m[1]), source)
        try:
            return regex.compile(source, regex.V1 if "&&" in source else regex.V0)
        except Exception as error:  # on bad input the library raises more kinds than its own
            place = token._replace(at=token.at + min(1 + (getattr(error, "pos", 0) or 0), len(token.text) - 1))
            cause = getattr(error, "msg", "it cannot be compiled")
            self.fail(f"a regular expression is faulty: {cause}", r"Put \ before a sign that means itself.", place)

    def description(self) -> Node:
        self.nodes += 1
        if self.nodes > MAX_NODES:
            self.fail(f"there are over {MAX_NODES} nodes, the limit", "List alternatives as one node: a|b|c.")
        first = self.next
        negated, basic = self.skip("!"), self.skip("@")
        if self.next.text in ("=", "~"):
            if negated:
                self.fail("! before a back-reference is not supported", "Write (__ !== =a), or (__ !== ~a).", first)
            if self.take().text == "=":
                return Node(same_node=self.reference())
            node = Node(Label(basic=basic), same_label=self.reference())
        elif label := self.label(negated, basic):
            node = Node(label, captures=self.captures(label))
        elif self.skip("_ROOT_"):
            node = Node(not_roles=Role.ROOT) if negated else Node(roles=Role.ROOT)
        elif self.next.text == "{":
            node = self.with_role(Node(), negated)
        else:
            self.expected("a node", f"Give a label, /expression/, or __ for any node.\n{_AS_REGEX}")
        while self.next.text == "{":
            node = self.with_role(node, False)
        return replace(node, name=self.new_name()) if self.skip("=") else node

    def with_role(self, node: Node, negated: bool) -> Node:
        self.take()
        negated ^= self.skip("!")
        role = ROLES.get(self.next.text.lower())
        if role is None:
            self.expected("a part of an incremental tree", f"Write one of: {' '.join(f'{{{n}}}' for n in ROLES)}.")
        self.take()
        if not self.skip("}"):
            self.expected('"}"', "Give each its own braces: NP{frontier}{!anchor}.")
        self.incremental = True
        return replace(node, not_roles=node.not_roles | role) if negated else replace(node, roles=node.roles | role)

    def captures(self, label: Label) -> tuple[tuple[int, str], ...]:
        captures = []
        while self.skip("#"):
            group = self.next
            groups = range(label.regex.groups + 1) if label.regex and not label.negated else ()
            if group.text not in map(str, groups):
                self.expected("the number of a group in the regular expression", r"Write it like /-(\d+)$/#1%index.")
            self.take()
            if not self.skip("%") or self.next.kind != "name":
                self.expected("% and a name", r"Write it like /-(\d+)$/#1%index.")
            name = f"%{self.next.text}"
            if "?" in self.scopes and name not in self.known:
                self.fail("text first captured under ? is not supported", "Write both cases, joined by |.")
            self.take()
            self.known.add(name)
            captures.append((int(group.text), name))
        return tuple(captures)

    def new_name(self) -> str:
        name = self.next.text
        if self.next.kind != "name" or "|" in name:
            self.expected("a name", f"Name a node like NP=subject.\n{_AS_REGEX}")
        if name in self.known:
            self.fail(f'the name "{name}" is given twice', f"For the same node write ={name} alone, with no label.")
        if "!" in self.scopes:
            self.fail("a node under ! is named, but no match has such a node", "Remove the name.")
        if "?" in self.scopes:
            self.optional.add(name)
        self.known.add(name)
        self.names[name] = None
        return self.take().text

    def reference(self) -> str:
        name = self.next.text
        if self.next.kind != "name":
            self.expected("a name", "Refer to the node NP=a as =a, and to its label as ~a.")
        if name not in self.known:
            self.fail(f'no node before this one is named "{name[:30]}"', f"Name one first, as in NP={name[:30]}.")
        if name in self.optional:
            self.fail("a reference to a node named under ? is not supported", "Write both cases, joined by |.")
        return self.take().text
