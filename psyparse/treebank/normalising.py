"""From trees as a treebank writes them to trees as the grammar sees them."""

from __future__ import annotations

from pathlib import Path

from psyparse.errors import PsyparseError
from psyparse.treebank.scheme import Scheme, load_scheme
from psyparse.treebank.tree import EMPTY, Tree

_OPEN, _CLOSE = "``", "''"
_SILENT = Tree(EMPTY)


def normalise(
    tree: Tree, scheme: str | Path | Scheme | None = None, empties: bool = False, *, flatten: bool = True
) -> Tree:
    """Map labels through the scheme, drop or keep the empty elements, and flatten left recursion.

    ::

              NP-SBJ                      NP
             /      \\                  /  |  \\
           NP       PP-LOC     ->     DT  NN  PP
          /  \\
        DT    NN

    The tree may be partial, or have tags alone. The result's root is a phrase, and normalising it changes nothing.
    """
    rules = load_scheme(scheme)
    label_of, tag_of, ignore, splice = rules.label, rules.tag, rules.ignore, rules.splice
    quotes, hyphen, word_tags, leading = rules.quotes, rules.hyphen, rules.word_tags, rules.raise_leading
    quoting = False
    loose_hyphens = 0

    def gather(nodes: tuple[Tree, ...], into: list[Tree]) -> list[Tree]:
        """Add what becomes of each of these sisters to `into`."""
        nonlocal quoting, loose_hyphens
        for place, node in enumerate(nodes, 1):
            written, children, word = node
            if written in ignore:
                continue
            if children:
                label = label_of(written)
                if label in splice or not label or written in rules.wrappers:
                    gather(children, into)
                    continue
                inside = gather(children, [])
                if loose_hyphens:
                    inside, compound = join_compounds(inside)
                    if compound and label == "ADJP" and written == label and place < len(nodes):
                        into.append(Tree("JJ", (), inside[0].word))
                        continue
                while leading and inside and inside[0].label in leading and not inside[0].children:
                    into.append(inside.pop(0))
                if inside:
                    into.append(phrase(label, inside))
            elif written != EMPTY:
                tag = tag_of(written)
                if tag in word_tags:
                    tag = word_tags[tag].get(word.lower(), tag)
                elif tag == hyphen:
                    loose_hyphens += 1
                elif tag in quotes or tag in (_OPEN, _CLOSE):
                    if tag in quotes:
                        closes = word in ("”", "’", _CLOSE) or quoting or 1 < place == len(nodes)
                        tag = _CLOSE if closes and word not in ("“", "‘", _OPEN) else _OPEN
                    quoting = tag == _OPEN
                into.append(node if tag == written else Tree(tag, (), word))
            elif empties:
                into.append(_SILENT)
        return into

    def join_compounds(nodes: list[Tree]) -> tuple[list[Tree], bool]:
        nonlocal loose_hyphens
        found = sum(node.label == hyphen and not node.children for node in nodes)
        loose_hyphens -= found
        joined = _join_compounds(nodes, hyphen, rules) if found else nodes
        return joined, len(joined) == 1 < len(nodes)

    def phrase(label: str, children: list[Tree]) -> Tree:
        if flatten and children[0].label == label and children[0].children:
            return Tree(label, (*children[0].children, *children[1:]))
        return Tree(label, tuple(children))

    while len(tree.children) == 1 and (tree.label in rules.wrappers or not tree.label):
        tree = tree.children[0]
    label = label_of(tree.label) if tree.children and tree.label not in rules.wrappers else ""
    top, _ = join_compounds(gather(tree.children or (tree,), []))
    if not top:
        raise PsyparseError(f"The tree {tree} has no words.\nGive it at least one word or tag.")
    if (label in splice or not label) and len(top) == 1 and top[0].children:
        return top[0]
    return phrase(splice.get(label, label) or rules.root, top)


def _join_compounds(nodes: list[Tree], hyphen: str, scheme: Scheme) -> list[Tree]:
    """Make one token of sister words with a hyphen between; any other hyphen is a dash.

    ::

        (NN salt) (HYPH -) (NN water) (NNS pools)  ->  (JJ salt-water) (NNS pools)
    """

    def is_word(node: Tree) -> bool:
        return not node.children and node.label not in (EMPTY, hyphen) and kind(node) != "punctuation"

    def kind(node: Tree) -> str:
        return scheme.tag_class(node.label)

    joined: list[Tree] = []
    at = 0
    while at < len(nodes):
        node, after = nodes[at], nodes[at + 1 : at + 3]
        if node.label != hyphen or node.children:
            joined.append(node)
        elif joined and after and is_word(joined[-1]) and is_word(after[0]):
            first, second = joined[-1], after[0]
            tag = first.label if kind(first) == "noun" and second.label in ("CD", "SYM") else second.label
            if len(after) == 2 and kind(after[1]) == "noun" and tag not in ("NNP", "CD"):
                tag = "JJ"
            joined[-1] = Tree(tag, (), first.word + node.word + second.word)
            at += 1
        else:
            joined.append(Tree(":", (), node.word))
        at += 1
    return joined
