import io
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import psyparse as pp
from psyparse.parser.beam import Parser
from psyparse.parser.brackets import score_brackets

NUMBERS = ["syntactic_surprisal", "attachment_surprisal", "reanalysis", "entropy", "forest_size"]


def words(tree):
    return tuple(leaf.word for leaf in tree.tokens())


def test_a_plain_sentence_gets_its_tree(model):
    (parse,) = pp.parse("The company sold the house.", model, analyses=3)
    assert str(parse.tree.without_words()) == "(S (NP DT NN) (VP VBD (NP DT NN)) .)"
    for position, ranked in parse.analyses().groupby("position"):
        assert ranked["probability"].is_monotonic_decreasing and ranked["probability"].sum() <= 1 + 1e-9
        assert {words(pp.parse_tree(tree)) for tree in ranked["tree"]} == {parse.sentence.tokens[:position]}


def test_the_search_weighs_attachments_as_the_ranker_does(model):
    """The ranker gets each analysis as a tree, and builds its forest from the grammar."""
    for _, extensions, _ in Parser(model).search([("She", "saw", "the", "dog", "with", "us")], 3):
        beam = extensions.beam
        for at in extensions.leaders(4):
            context = beam.trail and beam.tree(extensions.steps.parent[at])
            table = pp.Attachments.of([pp.join(context, extensions.step(at))])
            forests = model.grammar.forests(table, [len(table) - 1])
            assert extensions.forest_size[at] == forests.sizes[0]
            wanted = forests.log_probabilities(model.score(forests))[forests.gold[0]]
            assert extensions.attachment[at] == pytest.approx(wanted, abs=1e-4)
        assert np.exp(extensions.weights).sum() == pytest.approx(1)


def test_the_serial_parser_never_revises_and_a_beam_parses_better(model, small):
    test = small.select(range(0, 700, 7))
    text = "\n".join(" ".join(words(tree)) for tree in test.normalised(False)[:20])
    serial, wide = (pp.surprisal(pp.split_sentences(text, "lines"), model, beam=beam) for beam in (1, 8))
    assert not serial["revised"].any() and serial["reanalysis"].max() < 1e-9 and wide["revised"].any()
    one, eight = (pp.score_parser(test, model, beam=beam).summary()["f1"] for beam in (1, 8))
    assert 0.4 < one < eight


def test_no_measure_depends_on_later_words_or_on_other_sentences(either):
    start = '"The old man did'
    alone = pp.surprisal(start, either)
    among = pp.surprisal(f"Go home.\n{start} it, so they left.\n{start} nothing at all!", either)
    columns = NUMBERS + ["lm_surprisal"] * bool(either.spec.language_model)
    for sentence in (2, 3):
        own = among[among["sentence"] == sentence][:4]
        np.testing.assert_allclose(own[columns], alone[columns], atol=1e-3)
        assert list(own["tags"]) == list(alone["tags"])


def test_spelling_counts_against_an_expected_tag(model):
    tags = pp.surprisal("Mary Ann slowly\nMary Ann zorbly", model)["tags"]
    assert tags[2] == "RB" and tags[5] != "NNP"


def test_an_unexpected_tag_is_more_surprising(model):
    table = pp.surprisal("She saw the house.\nShe saw the of.", model).set_index("word")
    assert table.loc["of.", "syntactic_surprisal"] > table.loc["house.", "syntactic_surprisal"] + 2


@settings(max_examples=25)
@given(
    st.lists(st.text("ab(),.'\"$é中7-_*😀", min_size=1, max_size=5), min_size=1, max_size=10), st.sampled_from([1, 5])
)
def test_any_words_get_a_tree_and_a_row_each(model, typed, beam):
    sentences = pp.split_sentences(" ".join(typed), "lines")
    (parse,), table = pp.parse(sentences, model, beam=beam), pp.surprisal(sentences, model, beam=beam)
    assert words(parse.tree) == sentences[0].tokens
    assert list(table["word"]) == typed and np.isfinite(table[NUMBERS]).all().all() and table[NUMBERS].min().min() >= 0


def test_a_grammar_with_no_way_to_go_on_still_parses(spec):
    lone = pp.train(model=spec, train=pp.Treebank.from_trees([pp.parse_tree("(VP (VB go))")] * 4))
    assert str(pp.parse("go west now", lone)[0].tree) == "(VP (VB go) (VB west) (VB now))"


def test_the_longest_sentence_is_parsed_and_a_longer_one_refused(model, small):
    (deep,) = pp.parse("to try " * 200, model, beam=1, recursion=pp.LeftRecursion(small))
    assert len(pp.frontier(deep.tree)) > 300 and str(deep).count(" try)") == 200
    with pytest.raises(pp.PsyparseError, match=r"text:2: .* more than 400"):
        pp.parse("Fine.\n" + "word " * 401, model)


def test_restored_left_recursion_flattens_back_and_is_mostly_the_treebanks(small):
    recursion, unseen = pp.LeftRecursion(small.select(range(500))), small.select(range(500, 700))
    flat, written = unseen.normalised(False), [pp.normalise(each.tree, flatten=False) for each in unseen.sentences]
    restored = list(map(recursion.restore, flat))
    assert tuple(map(pp.normalise, restored)) == flat
    before, after = (score_brackets(zip(written, trees, strict=True)).summary()["f1"] for trees in (flat, restored))
    assert after > 0.99 > before


def test_brackets_are_scored_as_evalb_scores_them():
    """Recorded from EVALB with COLLINS.prm: PRT is ADVP, punctuation is no part of a span, and doubles count twice."""
    gold = "(S (NP (NP (PRP We))) (VP (VBD gave) (PRT (RP up)) (, ,) (PP (IN at) (NP (NN noon)))) (. .))"
    ours = "(S (NP (PRP We)) (VP (VBD gave) (ADVP (RB up) (, ,)) (NP (IN at) (NN noon)) (. .)) )"
    score = score_brackets([(pp.parse_tree(gold), pp.parse_tree(ours))])
    assert (score.matched, score.gold, score.proposed, score.words, score.tagged) == (4, 7, 5, 5, 4)


@pytest.mark.parametrize(
    ("text", "layout", "sizes"),
    [
        ('\ufeffDr. Lee met J. Smith. "Why?" She left.\r\n\r\nno stop\r\nhere', "auto", [5, 1, 2, 2, 1]),
        ("One ran. Two ran.", "lines", [4]),
        ("The dog that\nbarked ran. It\nfell.", "wrapped", [5, 2]),
    ],
)
def test_sentences_are_split(text, layout, sizes):
    assert [len(each.words) for each in pp.split_sentences(text, layout)] == sizes


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "no words"),
        ("a \x1b[32m b", "not plain text"),
        ("1\tThe dog ran.", "text:1: a tab"),
        ("The dog that\nbarked ran.", "--layout wrapped"),
    ],
)
def test_doubtful_text_is_refused(text, message):
    with pytest.raises(pp.PsyparseError, match=message):
        pp.split_sentences(text)


def test_a_model_of_tags_cannot_parse(model):
    with pytest.raises(pp.PsyparseError, match="Use --model lexical"):
        pp.parse("Hello.", replace(model, spec=pp.model_spec("costa2005")))


def test_the_commands(cli, model, model_file, tmp_path):
    text = "The company (a big one) didn't sell.\n=1+1 is text."
    (tmp_path / "text.txt").write_text(text)
    parsed = json.loads(cli("parse", "text.txt", "--model", model_file, "--json", "--analyses", 1).stdout)
    assert [each["tree"] for each in parsed] == [str(each.tree) for each in pp.parse(text, model)]
    table = pd.read_csv(io.StringIO(cli("surprisal", "--model", model_file, stdin=text).stdout))
    assert list(table["word"]) == text.replace("=", "'=").split()
    np.testing.assert_allclose(table[NUMBERS], pp.surprisal(text, model)[NUMBERS], atol=1e-5)
    for arguments, message in [(["my text.txt"], "Cannot read"), (["text.txt", "--out", "text.txt"], "overwrite")]:
        refused = cli("parse", *arguments)
        assert refused.returncode == 2 and message in refused.stderr
