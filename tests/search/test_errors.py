import random
from contextlib import suppress

import pytest

from psyparse.errors import PsyparseError
from psyparse.search import compile_pattern, labels, matching, search
from psyparse.treebank import Tree, Treebank
from tests.search.oracle import Patterns, random_tree


@pytest.mark.parametrize(
    ("before", "after", "cause"),
    [
        ("", "", "the pattern ends"),
        ("NP <", "", "a node should come"),
        ("NP < (DT", "", '")"'),
        ("NP [< DT", ")", '"]"'),
        ("NP < DT", ")", "closes nothing"),
        ("NP ", "VP", "a relation should come"),
        ("NP < ", "/^DT", "not closed"),
        ("NP < /a", ")/", "faulty"),
        ("NP >>", "> VP", "a node should come"),
        ("-NONE- < ", "0", "/^0$/"),
        ("NP <", "0 DT", "Count from 1"),
        ("NP $+ ", "2 DT", "takes no number"),
        ("PRP$ ", "< his", r"/^PRP\$$/"),
        ("@", "NP|@VP", "missing after |"),
        ("NP <+(VP ", "< VB) DT", "one label"),
        ("NP < =", "a", "no node before"),
        ("NP=a < DT=", "a", "given twice"),
        ("NP !< DT=", "a", "under !"),
        ("NP=a < ", "!~a", "not supported"),
        ("NP ?< DT=a < ~", "a", "not supported"),
        ("NP < DT=a | < ~", "a", "no node before"),
        ("NP !", "?< DT", "two of"),
        ("/(a)/#", "2%x", "number of a group"),
        ("NP{", "ancor}", "{anchor}"),
        ("NP <... { DT ", "< the }", "needs brackets"),
        ("NP < ", "/((a{999}){999}){999}/", "too large"),
        ("NP < ", "/" + "(" * 20 + "a" + ")+" * 20 + "/", "too large"),
        ("(" * 41, "(NP", "nested over 40"),
    ],
)
def test_a_caret_marks_the_place(before, after, cause):
    with pytest.raises(PsyparseError) as caught:
        compile_pattern(before + after)
    _, shown, caret, *remedy = str(caught.value).split("\n")
    assert cause in str(caught.value)
    assert caret == " " * (2 + len(before)) + "^"
    assert shown.startswith(f"  {before}".rstrip()) and remedy


@pytest.mark.parametrize("text", ["(" * 10**6, "NP" + " < DT" * 300, "NP " + "[" * 5000, "NP <" + "9" * 5000 + " DT"])
def test_limits_of_size(text):
    with pytest.raises(PsyparseError, match=r"limit|no child"):
        compile_pattern(text)


def test_damaged_patterns_give_a_result_or_our_error():
    rng = random.Random(0)
    treebank = Treebank.from_trees(random_tree(rng, 2) for _ in range(3))
    pieces = [*"()[]{}<>$.,:;!?@~=#%&|/\\*+-_ \n\0é09", "<...", "{foot}", "_ROOT_", "#1%x", "=n1", "(?", "\ud800"]
    results = 0
    for _ in range(1500):
        text = list(Patterns(rng, ("anchor",)).node([], 1)[0])
        for _ in range(rng.randint(1, 3)):
            at = rng.randint(0, len(text))
            text[at : at + rng.randint(0, 2)] = rng.choices(pieces, k=rng.randint(0, 2))
        with suppress(PsyparseError):
            result = search("".join(text), treebank)
            assert result.matches >= result.nodes >= result.sentences
            results += 1
    assert results > 100


def flat(words, word="a"):
    return Treebank.from_trees([Tree("S", (Tree("NN", (), word),) * words)])


def test_a_runaway_pattern_is_refused(monkeypatch):
    monkeypatch.setattr(matching, "STEPS", 1_000_000)
    with pytest.raises(PsyparseError, match="too many ways to follow"):
        search("__=a .. (__=b .. (__=c .. (__ .. (__ !== =a !== =b !== =c))))", flat(200))


def test_ways_are_counted_without_being_listed():
    assert search("S" + " < NN" * 6, flat(100)).matches == 100**6
    too_many = search("S" + " < NN" * 190, flat(100))
    assert too_many.nodes == 1
    with pytest.raises(PsyparseError, match="count exactly"):
        too_many.count("match")


def test_a_runaway_regular_expression_is_refused(monkeypatch):
    monkeypatch.setattr(labels, "REGEX_SECONDS", 0.1)
    with pytest.raises(PsyparseError, match="takes too long"):
        search("/^(a|aa)+$/", flat(1, "a" * 80 + "b"))


def test_what_a_pattern_cannot_be_asked():
    with pytest.raises(PsyparseError, match="written trees lack"):
        search("NP{anchor}", flat(2), trees="written")
    with pytest.raises(PsyparseError, match="no head rules"):
        search("S <# __", Treebank.from_trees([Tree("S", (Tree("NN", (), "a"),))], scheme="cess-esp"))
    with pytest.raises(PsyparseError, match="incremental"):
        _ = search("S", flat(2)).words
