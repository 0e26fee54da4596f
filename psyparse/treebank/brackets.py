"""The bracket reader: a file's text to its trees, with every tree that it cannot take named by line."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from psyparse.errors import PsyparseError
from psyparse.treebank.scheme import Scheme
from psyparse.treebank.tree import EMPTY, Tree

MAX_DEPTH = 200
MAX_TOKENS = 2_000
MAX_NODES = 20_000
MAX_MALFORMED = 1_000  # in one file
FEW = 2  # so many malformed trees say nothing of their file: some corpora have one tree in each
WORDLESS = "a tree with no words"

# A line such as `# #))` is the end of a wrapped tree, and no comment.
_COMMENT = re.compile(r"\n(?:[ \t]*\*x\*|[#%;<]|//)(?![^\s(]*+(?<=\))(?:\s*+\(|[ \t]*+\n))[^\n]*")
_BLOCK_COMMENT = re.compile(r"\n/~?\*(?:[^\n]*+\n(?!/~?\*))*?[^\n]*?\*~?/")
_FIELD = re.compile(r"[^ \t\n\f\v]+")
_LEAF = re.compile(r"\(\s*+([^\s()]++)\s++([^()]++)\)")
_OPENING = re.compile(r"\(\s*+([^\s()]*+)")
_BLANK_LINE = re.compile(r"\n[^\S\n]*+\n")
_BRACKETS = re.compile(r"[()]")
_new = tuple.__new__  # a third of the time of Tree(...)


class Sentence(NamedTuple):
    """A tree as written, less its wrapper, and where it begins."""

    tree: Tree
    file: str
    line: int
    wrapper: Tree | None = None  # the brackets that stood around it, often with no label, and what they held


class SetAside(NamedTuple):
    """Something that a file holds and the treebank does not."""

    file: str
    line: int
    reason: str
    tokens: int
    malformed: bool = False

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.reason}"


class Contents(NamedTuple):
    """What was read from one file."""

    sentences: list[Sentence]
    lengths: list[int]  # in tokens
    set_aside: list[SetAside]


class _MalformedError(Exception):
    pass


class _Piece(NamedTuple):
    """What the text between one opening bracket and the next does: it opens a phrase, or is a leaf and closes some."""

    label: str | None
    leaf: Tree | None
    closes: int
    weight: int  # 1 for a token, and _UNTAGGED more if its tag is a phrase label


_UNTAGGED = 1 << 20


def unwrap(children: tuple[Tree, ...], scheme: Scheme) -> Tree:
    """The one tree that a wrapper stands for. Punctuation beside a single phrase goes into it."""
    if len(children) == 1:
        return children[0]
    content = [child for child in children if child.children or any(map(str.isalnum, child.word or child.label))]
    if len(content) != 1 or not content[0].children:
        return Tree(scheme.root, children)
    at = children.index(content[0])
    return Tree(content[0].label, (*children[:at], *content[0].children, *children[at + 1 :]))


def without_comments(text: str) -> str:
    """Blank the comment lines. The result begins with one more newline, so that each line follows one."""
    text = "\n" + text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "")
    text = _BLOCK_COMMENT.sub(lambda match: "\n" * match[0].count("\n"), text)
    return _COMMENT.sub("\n", text)


def _with_named_brackets(text: str) -> str:
    """Brackets that are words become -LRB- and -RRB-."""
    if "\\(" in text:  # without one of these, `\\)` is a backslash that ends a leaf
        text = re.sub(r"\\\)(?=[^\s(])", "-RRB-", text.replace("\\(", "-LRB-"))
    for old, new in ("(-LRB- ()", "(-LRB- -LRB-)"), ("(-RRB- ))", "(-RRB- -RRB-)"), ("(-RRB- \\))", "(-RRB- -RRB-)"):
        text = text.replace(old, new)
    return text


class Reader:
    """Reads the files of one treebank. Equal leaves are shared, which is most of its speed and memory."""

    def __init__(self, scheme: Scheme) -> None:
        self.scheme = scheme
        self._wrappers = {"", *scheme.wrappers}
        names = "".join(rf"|{re.escape(name)}\s*+\(" for name in scheme.wrappers)
        self._wrapped = re.compile(rf"\(\s*+(?:\({names})")
        self._pieces: dict[str, _Piece] = {}
        self._leaves: dict[str, tuple[Tree | None, int]] = {}

    def read(self, text: str, file: str) -> Contents:
        """Read one file. It is an error if more than a few of its trees are malformed, and most of them."""
        text = _with_named_brackets(without_comments(text))
        contents = Contents([], [], [])
        malformed: list[SetAside] = []
        line = seen = trees = 0
        for start, stop in self._spans(text):
            line, seen = line + text.count("\n", seen, start), start
            span = text[start:stop]
            if span[0] != "(" or _is_aside(span, self.scheme):
                contents.set_aside.append(SetAside(file, line, f"text outside any tree: {_brief(span)}", 0))
            else:
                trees += 1
                try:
                    wrapper, tree, tokens = self._tree(span)
                except _MalformedError as error:
                    malformed.append(SetAside(file, line, str(error), self._tokens_in(span), True))
                    contents.set_aside.append(malformed[-1])
                else:
                    if tree and tokens:
                        contents.sentences.append(Sentence(tree, file, line, wrapper))
                        contents.lengths.append(tokens)
                    else:
                        contents.set_aside.append(SetAside(file, line, WORDLESS, 0))
            if len(malformed) > MAX_MALFORMED or len(contents.set_aside) > 100 * MAX_MALFORMED + len(contents.lengths):
                raise unreadable(file, malformed or contents.set_aside, f"too much up to line {line:,} is unreadable")
        if len(malformed) > max(trees / 2, FEW):
            raise unreadable(file, malformed, f"{len(malformed):,} of its {trees:,} trees cannot be read")
        if contents.set_aside and not trees:
            raise unreadable(file, contents.set_aside, "it holds no bracketed trees")
        return contents

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        """Where each tree lies, well-formed or not, and each stretch of text between trees."""
        for start, stop in self._blocks(text):
            block = text[start:stop].rstrip()
            stop = start + len(block)
            opened = block.count("(")
            if opened and opened == block.count(")") and opened <= MAX_NODES and _is_one_tree(block):
                yield start, stop
                continue
            # Several trees on a line, or indented unevenly: their wrappers still tell them apart.
            wrappers = islice(self._wrapped.finditer(text, start, stop), 1_000_000)
            for left, right in pairwise([start, *(match.start() for match in wrappers), stop]):
                yield from _top_level(text, left, right)

    def _blocks(self, text: str) -> Iterator[tuple[int, int]]:
        """Cut the text at lines that begin with a bracket in the margin, but not inside a tree that goes on to close.

        Counting brackets alone would let a truncated tree swallow its neighbours; layout alone would cut up the
        trees, in real corpora, that have an inner line in the margin.
        """
        first = re.search(r"\n([^\S\n]*+)\(", text)
        margin = re.compile(rf"\n[^\S\n]{{0,{min(len(first[1]), 80) if first else 0}}}(?=\()")

        def next_line(at: int) -> int:
            match = margin.search(text, at)
            return match.end() if match else len(text)

        def label_at(at: int) -> str:
            match = _OPENING.match(text, at)
            return match[1] if match else ""

        def excess(start: int, stop: int) -> int:
            return text.count("(", start, stop) - text.count(")", start, stop)

        openings = Counter(label_at(match.end()) for match in islice(margin.finditer(text), 200))
        usual = {label for label, count in openings.items() if 2 * count > openings.total()}
        start = next_line(0)
        yield 0, start
        while start < len(text):
            stop = reach = next_line(start)
            depth = last = excess(start, stop)
            wrapped = label_at(start) in self._wrappers
            bare = text.find(")", start, stop) < 0
            # With neither wrappers nor indentation, only a blank line shows where a damaged tree ends.
            if bare and not wrapped and not usual and (blank := _BLANK_LINE.search(text, start, start + 50_000)):
                stop = next_line(blank.start())
                yield start, stop
                start = stop
                continue
            for _ in range(MAX_TOKENS):
                if depth <= 0 or reach == len(text) or self._wrapped.match(text, reach):
                    break
                if not wrapped and not bare and label_at(reach) in usual:
                    break
                after = next_line(reach)
                last = excess(reach, after)
                depth, reach = depth + last, after
            if depth == 0 or (wrapped and (last or bare)) or (bare and depth < 0):
                stop = reach
            yield start, stop
            start = stop

    def _tree(self, span: str) -> tuple[Tree | None, Tree | None, int]:
        """A span's wrapper, its tree (None if all of it is to be ignored), and its number of tokens."""
        opened = span.count("(")
        if excess := opened - span.count(")"):
            brackets = f"{abs(excess):,} closing bracket{'s' * (abs(excess) > 1)}"
            raise _MalformedError(f"the tree lacks {brackets}" if excess > 0 else f"the tree has {brackets} too many")
        if opened > MAX_NODES:
            raise _MalformedError(f"the tree has over {MAX_NODES:,} nodes, the limit")
        known, wrappers, ignore = self._pieces, self._wrappers, self.scheme.ignore
        top: list[Tree] = []
        children = top
        stack: list[tuple[str, list[Tree]]] = []
        total, wrapper = 0, None
        for text in span[1:].split("("):
            label, leaf, closes, weight = known.get(text) or self._piece(text)
            if label is not None:
                stack.append((label, children))
                children = []
                continue
            if leaf is not None:
                children.append(leaf)
                total += weight
            if len(stack) > MAX_DEPTH:
                raise _MalformedError(f"the tree is over {MAX_DEPTH} levels deep, the limit")
            if closes > len(stack):
                raise _MalformedError("a bracket closes before it opens")
            while closes:
                closes -= 1
                label, outer = stack.pop()
                if label in wrappers:
                    if not stack:
                        wrapper = _new(Tree, (label, tuple(children), ""))
                    if children:
                        outer.extend(children if stack else [unwrap(tuple(children), self.scheme)])
                elif label in ignore:
                    total -= sum(self._weight(token.label) for child in children for token in child.tokens())
                elif children:
                    outer.append(_new(Tree, (label, tuple(children), "")))
                children = outer
        untagged, tokens = divmod(total, _UNTAGGED)
        if tokens > MAX_TOKENS:
            raise _MalformedError(f"the tree has over {MAX_TOKENS:,} tokens, the limit")
        if 2 * untagged > max(tokens, 2):
            raise _MalformedError("most of the words have no tags: they stand straight under phrase labels")
        return wrapper, top[0] if top else None, tokens

    def _piece(self, text: str) -> _Piece:
        inside, closed, rest = text.partition(")")
        if closed and not rest.replace(")", "").strip():
            if inside not in self._leaves:
                self._leaves[inside] = self._leaf(inside)
            leaf, weight = self._leaves[inside]
            piece = _Piece(None, leaf, rest.count(")"), weight)
        elif closed or len(text.split(maxsplit=1)) > 1:
            stray = rest.replace(")", " ") if closed else text.split(maxsplit=1)[1]
            raise _MalformedError(f"{_brief(stray)} has no tag")
        else:
            piece = _Piece(text.strip(), None, 0, 0)
        self._pieces[text] = piece
        return piece

    def _leaf(self, inside: str) -> tuple[Tree | None, int]:
        scheme = self.scheme
        # A Unicode space is part of a word, unless nothing else separates the word from its tag.
        fields = [each[0] for each in islice(_FIELD.finditer(inside), 100) if not each[0].isspace()]
        fields = fields if len(fields) > 1 else inside.split(maxsplit=100)
        if not fields:
            raise _MalformedError("empty brackets")
        tag = fields[0].strip()
        if tag in scheme.ignore:
            return None, 0
        if len(fields) == 1:
            raise _MalformedError(f"{_brief(f'({tag})')} has a tag or a word, but not both")
        if len(fields) == 3 and fields[1] == EMPTY:
            return Tree(tag, (Tree(EMPTY, (), fields[2]),)), 0
        if len(fields) > len(scheme.leaf):
            shape = " ".join(scheme.leaf)
            raise _MalformedError(f"{_brief(f'({inside})')} has words with no tags: a leaf is ({shape})")
        word = fields[min(scheme.leaf.index("word"), len(fields) - 1)].replace("\\/", "/").replace("\\*", "*")
        if tag == EMPTY:
            return Tree(tag, (), word), 0
        if (len(fields) == 2 or not scheme.is_tag(tag)) and scheme.is_bare_empty(tag, word):
            return Tree(tag, (Tree(EMPTY, (), word),)), 0
        return Tree(tag, (), word), self._weight(tag)

    def _weight(self, tag: str) -> int:
        return 1 + _UNTAGGED * (not self.scheme.is_tag(tag) and self.scheme.label(tag) in self.scheme.phrases)

    def _tokens_in(self, span: str) -> int:
        """The tokens of a malformed tree, as nearly as they can be told."""
        scheme = self.scheme
        leaves = (match.groups() for match in islice(_LEAF.finditer(span), 10 * MAX_NODES))
        return sum(
            max(1, len(words.split(maxsplit=MAX_TOKENS)) + 2 - len(scheme.leaf))
            for tag, words in leaves
            if tag != EMPTY and tag not in scheme.ignore and not scheme.is_bare_empty(tag, words)
        )


def _is_one_tree(block: str) -> bool:
    """Whether the first bracket of a balanced block is closed by its last character."""
    if block[0] != "(" or block[-1] != ")":
        return False
    shape = block[1:-1].encode(errors="replace").translate(None, _NOT_BRACKETS)
    for _ in range(MAX_DEPTH):
        shape, before = shape.replace(b"()", b""), shape
        if len(shape) in (0, len(before)):
            break
    return not shape


_NOT_BRACKETS = bytes(set(range(256)) - set(b"()"))


def _top_level(text: str, start: int, stop: int) -> Iterator[tuple[int, int]]:
    """The outermost brackets of a stretch and the text between them; all of it as one span if it does not balance."""

    def trimmed(left: int, right: int) -> Iterator[tuple[int, int]]:
        if body := text[left:right].strip():
            left = text.index(body[0], left)
            yield left, left + len(body)

    first = text.find("(", start, stop)
    if first >= 0 and text.count("(", first, stop) != text.count(")", first, stop):
        yield from trimmed(start, first)
        yield from trimmed(first, stop)
        return
    depth = nodes = 0
    for match in _BRACKETS.finditer(text, first, stop) if first >= 0 else ():
        if depth == 0:
            yield from trimmed(start, match.start())
            start, nodes = match.start(), 0
        depth += 1 if match[0] == "(" else -1
        nodes += 1
        if depth < 0 or nodes > 4 * MAX_NODES:
            break
        if depth == 0:
            yield start, match.end()
            start = match.end()
    yield from trimmed(start, stop)


def _is_aside(span: str, scheme: Scheme) -> bool:
    """Whether this is prose in brackets, as in a title, and no attempt at a tree."""
    if span.find("(", 1) >= 0 or not (match := _LEAF.fullmatch(span)):
        return False
    return not (scheme.is_tag(match[1]) or match[1] in scheme.ignore or scheme.label(match[1]) in scheme.phrases)


def _brief(text: str) -> str:
    text = "".join(char if char.isprintable() else "?" for char in " ".join(text[:200].split()))
    return f'"{text[:40]}..."' if len(text) > 43 else f'"{text}"'


def unreadable(file: str, problems: list[SetAside], verdict: str) -> PsyparseError:
    """The error for a file that is no use as it is, with its first problems."""
    lines = [*map(str, problems[:5]), f"{file}: {verdict}."]
    return PsyparseError(
        "\n".join(lines) + "\nMend the file or leave it out. Trees look like (NP (DT the) (NN mill)); for another "
        "kind of leaf give --scheme, and for another encoding --encoding."
    )
