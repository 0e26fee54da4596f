"""Small treebanks in which relative clauses are attached high as often as asked."""

import random

from psyparse.treebank import Treebank, parse_tree

ITEMS = """\
readings:
  low:  {anchor: NP, site: 1, path: SBAR}
  high: {anchor: NP, site: 2, path: SBAR}
predict: [low > high]
tree: (S (NP DT NN (PP IN (NP DT NN (SBAR (WHNP WP))))))
items:
  - id: 1
    sentence: The servant of the actress *who* sang left.
"""


def planted_trees(high, size=300, seed=0, complex_share=0.4):
    draw = random.Random(seed)

    def noun():
        return f"(DT the) {'(JJ old) ' * (draw.random() < 0.2)}(NN n{draw.randrange(40)})"

    def verb():
        return f"(VBD v{draw.randrange(40)})"

    def phrase():
        clause, kind = f"(SBAR (WHNP (WP who)) (S (NP (-NONE- *T*)) (VP {verb()})))", draw.random()
        if kind < complex_share:
            inner, outer = ("", clause) if draw.random() < high else (clause, "")
            return f"(NP {noun()} (PP (IN of) (NP {noun()} {inner})) {outer})"
        if kind < complex_share + 0.25:
            return f"(NP {noun()} {clause})"
        return f"(NP {noun()} (PP (IN of) (NP {noun()})))" if kind < 0.8 else f"(NP {noun()})"

    def sentence():
        subject, object_ = draw.sample([phrase(), f"(NP {noun()})"], 2)
        return f"(S {subject} (VP {verb()} {object_}) (. .))"

    return [parse_tree(sentence()) for _ in range(size)]


def planted(high, **options):
    return Treebank.from_trees(planted_trees(high, **options), "planted")
