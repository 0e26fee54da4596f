"""Single trees from elsewhere: typed by hand, or held by NLTK."""

from __future__ import annotations

import difflib
import re
from pathlib import Path
from typing import Any

from psyparse.errors import PsyparseError
from psyparse.treebank.brackets import MAX_DEPTH, MAX_NODES, unwrap
from psyparse.treebank.scheme import Scheme, load_scheme
from psyparse.treebank.tree import EMPTY, Tree


def parse_tree(text: str, scheme: str | Path | Scheme | None = None) -> Tree:
    """Read one tree, with words, with tags alone, or mixed. The scheme's tags tell `(WHNP WP)` from `(WP who)`."""
    rules = load_scheme(scheme)
    opened, closed = text.count("("), text.count(")")
    if not opened:
        raise PsyparseError("the tree has no brackets.\nWrite it like (NP DT NN), or (NP (DT the) (NN mill)).")
    if opened != closed:
        count = f"{abs(opened - closed)} closing bracket{'s' * (abs(opened - closed) > 1)}"
        problem = f"lacks {count}" if opened > closed else f"has {count} too many"
        raise PsyparseError(f"the tree {problem}.\nMend it; a bracket that is a word is written -LRB- or -RRB-.")
    stack: list[list[Tree | str]] = [[]]
    for count_so_far, match in enumerate(re.finditer(r"[()]|[^\s()]+", text)):
        token = match[0]
        if len(stack) > MAX_DEPTH + 2 or count_so_far > 3 * MAX_NODES:
            raise PsyparseError(f"the tree is over the limit of {MAX_DEPTH} levels or {MAX_NODES:,} nodes.")
        if len(stack) == 1 and (stack[0] or token != "("):
            rest = " ".join(text[match.start() :][:40].split())
            raise PsyparseError(
                f'"{rest}" stands outside the tree.\nGive one tree, and check where its brackets close.'
            )
        if token == "(":
            stack.append([])
        elif token == ")":
            parts = stack.pop()
            stack[-1].append(_node(parts, rules))
        else:
            stack[-1].append(token)
    tree = stack[0][0]
    assert isinstance(tree, Tree)
    if not any(token.label not in rules.ignore for token in tree.tokens()):
        raise PsyparseError("the tree has no words.\nGive it at least one word or tag.")
    return tree


def _node(parts: list[Tree | str], scheme: Scheme) -> Tree:
    if not parts:
        raise PsyparseError("the tree has empty brackets.\nRemove them, or fill them in.")
    typed, rest = (parts[0], parts[1:]) if isinstance(parts[0], str) else ("", parts)

    def is_phrase(label: str) -> bool:
        return scheme.label(label) in scheme.phrases or scheme.label(label) in scheme.splice or label in scheme.wrappers

    def known(label: str) -> bool:
        return scheme.is_tag(label) or is_phrase(label)

    shout = not known(typed) and known(typed.upper())
    label = typed.upper() if shout else typed
    if label and all(isinstance(part, str) for part in rest):
        words = list(map(str, rest))
        if len(words) == 1 and scheme.is_bare_empty(label, words[0]):
            return Tree(label, (Tree(EMPTY, (), words[0]),))
        if scheme.is_tag(label) or not (is_phrase(label) or (words and all(map(scheme.is_tag, words)))):
            if len(words) >= len(scheme.leaf):
                raise PsyparseError(f"({label} {' '.join(words)}) has several words.\nGive each word a tag of its own.")
            return Tree(label, (), words[min(scheme.leaf.index("word"), len(words)) - 1] if words else "")
        if not words:
            raise PsyparseError(f"the phrase ({label}) is empty.\nGive its words or tags, as in (NP DT NN).")
    if rest and label and scheme.is_tag(label):
        raise PsyparseError(f"the tag {label} has a phrase inside it.\nClose its bracket after its word.")

    def child(part: Tree | str) -> Tree:
        if isinstance(part, Tree):
            return part
        tag = part.upper() if shout else part
        if tag == EMPTY or (scheme.is_tag(tag) and (scheme.tag(tag) == tag or len(scheme.leaf) == 2)):
            return Tree(tag)
        if is_phrase(tag) and tag.isupper():
            raise PsyparseError(f"{tag} is a phrase, and has nothing inside it.\nGive its tags, as in (NP DT NN).")
        close = difflib.get_close_matches(part, sorted(scheme.tags), 1) if part.isupper() else []
        remedy = f"Did you mean {close[0]}?" if close else f"If it is a word, give it its tag, as in (NN {part})."
        raise PsyparseError(f'"{part}" in ({label} ...) is not a tag of the {scheme.name} scheme.\n{remedy}')

    children = tuple(map(child, rest))
    return Tree(label, children) if label and label not in scheme.wrappers else unwrap(children, scheme)


def to_nltk(tree: Tree) -> Any:
    """The same tree as an `nltk.Tree`."""
    import nltk

    return nltk.Tree(tree.label, [tree.word] if tree.word else list(map(to_nltk, tree.children)))


def from_nltk(tree: Any) -> Tree:
    """The inverse of `to_nltk`. An unlabelled wrapper is taken off."""
    if not any(isinstance(child, str) for child in tree):
        children = tuple(map(from_nltk, tree))
        return children[0] if len(children) == 1 and not tree.label() else Tree(tree.label(), children)
    if len(tree) > 1:
        raise PsyparseError(f"The tree {tree} has words with no tags.\nGive each word a tag, as in (NN mill).")
    return Tree(tree.label(), (), tree[0])
