"""Moving a phrase to another site of its own sentence."""

from __future__ import annotations

from collections.abc import Iterator

from psyparse.grammar.paths import outline
from psyparse.treebank import EMPTY, Scheme, Tree


def reattachments(tree: Tree, position: int, scheme: Scheme) -> Iterator[Tree]:
    """A normalised tree with the phrase that word `position` begins under each other node before it, lowest first.

    ::

        (NP the aunt (PP of (NP the boy (SBAR who sings))))
        (NP the aunt (PP of (NP the boy)) (SBAR who sings))

    The words keep their order, and the tree before the word stays as it is. So a phrase can rise only out of phrases
    that end with it, or with punctuation and empty elements after it, which rise too.
    """
    nodes, parent, _, end = outline(tree)
    words = [at for at, node in enumerate(nodes) if not node.children and node.label != EMPTY]
    if not position:
        return
    before, moved = words[position - 1], words[position]
    while parent[moved] > before:
        moved = parent[moved]

    def holds_no_word(node: Tree) -> bool:
        return all(scheme.tag_class(leaf.label) == "punctuation" for leaf in node.tokens())

    def rebuilt(site: int, carried: list[int]) -> Tree:
        def build(node: int) -> Tree:
            if not node <= before < end[node] or node == before:
                return nodes[node]
            own = [child for child in range(node + 1, end[node]) if parent[child] == node and child not in carried]
            return Tree(nodes[node].label, tuple(map(build, sorted(own + carried) if node == site else own)))

        return build(0)

    site, carried = parent[before], [moved]
    while site >= 0:
        if site != parent[moved]:
            yield rebuilt(site, carried)
        if site <= parent[moved]:
            later = [child for child in range(end[moved], end[site]) if parent[child] == site]
            if not all(holds_no_word(nodes[child]) for child in later):
                return
            carried = carried + later
        site = parent[site]
