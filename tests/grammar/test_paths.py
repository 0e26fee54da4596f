import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from psyparse.grammar.attachments import Attachments, attachments_of
from psyparse.grammar.forests import Grammar
from psyparse.grammar.paths import Kind, decode_path, derive, encode_path, frontier, increments, join, rebuild
from psyparse.treebank import load_scheme, load_treebank, normalise, parse_tree
from tests.trees import normalised_trees


def steps(text, empties=False):
    penn = load_scheme("penn")
    return [(str(step.path), step.depth) for step in derive(normalise(parse_tree(text, penn), penn, empties))]


def test_paths_hang_from_an_anchor_or_grow_a_root():
    assert steps("(S (NP (NP DT NN) (PP IN (NP NN))) (VP VBD))") == [
        ("(NP DT)", 0),
        ("(NP* NN)", 0),
        ("(NP* (PP IN))", 0),
        ("(PP* (NP NN))", 1),
        ("(S NP* (VP VBD))", 0),
    ]


def test_an_empty_element_joins_the_path_unless_it_lies_below_the_anchor():
    text = "(S (NP (PRP we)) (VP (VBD said) (SBAR (-NONE- 0) (S (NP (PRP it)) (VP (VBD fell) (NP (-NONE- *)))))) (. .))"
    assert steps(text, empties=True)[2:] == [
        ("(VP* (SBAR -NONE- (S (NP PRP))))", 1),
        ("(S* (VP VBD))", 3),
        ("(VP* (NP -NONE-))", 4),
        ("(S* .)", 0),
    ]


@given(normalised_trees)
def test_joining_the_paths_gives_back_any_tree(tree):
    derivation = derive(tree)
    assert rebuild(derivation) == tree
    assert [step.path.foot for step in derivation if step.path.foot] == [leaf.label for leaf in tree.tokens()]
    assert all(decode_path(encode_path(step.path)) == step.path for step in derivation)


@pytest.mark.parametrize("empties", [False, True])
@pytest.mark.parametrize("name", ["starter", "wsj-sample"])
def test_every_tree_of_a_treebank_is_rebuilt(name, empties, request):
    if name != "starter":
        request.getfixturevalue("data")
    assert all(rebuild(derive(tree)) == tree for tree in load_treebank(name).normalised(empties))


@given(st.lists(normalised_trees, min_size=1, max_size=3))
def test_the_table_and_its_forests_agree_with_the_trees(trees):
    table = Attachments.of(trees)
    grammar = Grammar.of(table)
    forests = grammar.forests(table)
    expected = [pair for tree in trees for pair in increments(tree)]
    assert [(table.context(row), table.step(row)) for row in range(len(table))] == expected
    for row, (context, step) in enumerate(expected):
        labels = [node.label for node in frontier(context)]
        legal = {
            (path, depth)
            for path in grammar.paths
            for depth in {Kind.BELOW: range(len(labels)), Kind.ABOVE: [0][: len(labels)], Kind.FIRST: [0]}[path.kind]
            if path.foot == step.path.foot and path.anchor == (labels[depth] if labels else "")
        }
        candidates = forests.steps(row)
        assert candidates == grammar.forest(context, step.path.foot)
        assert {each[:2] for each in candidates} == legal
        assert len({join(context, each) for each in candidates}) == len(candidates)
        assert candidates[forests.gold[row] - forests.start[row]][:2] == step[:2]


@given(st.lists(normalised_trees, min_size=3, max_size=3))
def test_a_selection_is_the_table_of_its_own_trees(trees):
    selected, direct = Attachments.of(trees).select([2, 0]), Attachments.of([trees[2], trees[0]])
    for name, value in vars(direct).items():
        assert (
            np.array_equal(value, vars(selected)[name])
            if isinstance(value, np.ndarray)
            else value == vars(selected)[name]
        )


def test_the_cached_table_is_the_derived_one():
    treebank = load_treebank("starter").select(range(30))
    first, second = attachments_of(treebank, True), attachments_of(treebank, True)
    assert [(second.context(row), second.step(row)) for row in range(len(first))] == [
        (first.context(row), first.step(row)) for row in range(len(first))
    ]
