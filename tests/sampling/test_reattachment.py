from hypothesis import given

import psyparse as pp
from psyparse.experiments.reattachment import reattachments
from tests.trees import normalised_trees

PENN = pp.load_scheme("penn")


def moved(text, position):
    return [str(each.without_words()) for each in reattachments(pp.normalise(pp.parse_tree(text)), position, PENN)]


def test_a_clause_rises_with_the_comma_that_closes_it():
    options = moved("(S (NP (NN a) (PP (IN of) (NP (NN b) (SBAR (WP who)) (, ,)))) (VP (VBD left)))", 3)
    assert "(S (NP NN (PP IN (NP NN)) (SBAR WP) ,) (VP VBD))" in options


def test_a_clause_sinks():
    assert "(NP NN (PP IN (NP NN (SBAR WP))))" in moved("(NP (NN a) (PP (IN of) (NP (NN b))) (SBAR (WP who)))", 3)


def test_a_clause_cannot_leave_a_phrase_that_goes_on():
    assert moved("(NP (NN a) (PP (IN of) (NP (NN b) (SBAR (WP who)) (CC and) (NN c))))", 3) == []


@given(normalised_trees)
def test_words_and_nodes_stay_and_each_option_is_new(tree):
    for position in range(len(tree.tokens())):
        options = list(reattachments(tree, position, PENN))
        assert len({tree, *options}) == 1 + len(options)
        for option in options:
            assert option.tokens() == tree.tokens()
            assert sorted(node.label for node in option.nodes()) == sorted(node.label for node in tree.nodes())
