"""Random trees for property tests."""

from hypothesis import strategies as st

from psyparse.treebank import EMPTY, Tree, load_scheme, normalise

_leaves = st.sampled_from([Tree("DT", (), "a"), Tree("NN", (), "b"), Tree("VBD", (), "c"), Tree(EMPTY, (), "*")])


def _phrases(children):
    return st.builds(
        Tree, st.sampled_from(["S", "NP", "VP", "PP"]), st.lists(children, min_size=1, max_size=4).map(tuple)
    )


written_trees = _phrases(st.recursive(_leaves, _phrases, max_leaves=10)).filter(Tree.tokens)
normalised_trees = st.builds(
    lambda tree, keep: normalise(tree, load_scheme("penn"), keep), written_trees, st.booleans()
)
