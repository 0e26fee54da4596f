import pytest
from hypothesis import given

from psyparse.errors import PsyparseError
from psyparse.treebank import from_nltk, load_scheme, load_treebank, normalise, parse_tree, to_nltk
from psyparse.treebank.tokens import tokenise
from tests.trees import written_trees


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("(NP-SBJ-1 (NP (NP DT NN) (PP-LOC IN)) (SBAR=2 IN))", "(NP DT NN (PP IN) (SBAR IN))"),
        ("(S (NP-SBJ (-NONE- *)) (VP TO))", "(S (VP TO))"),
        ("(NP DT (NML NN NN) NNS)", "(NP DT NN NN NNS)"),
        ("(NP (NML (NN salt) (HYPH -) (NN water)) (NNS pools))", "(NP (JJ salt-water) (NNS pools))"),
        ("(NP (ADJP (RB well) (HYPH -) (VBN known)) (NN mill))", "(NP (JJ well-known) (NN mill))"),
        ("(NP (NP (NN mill)) (HYPH -) (NP (NN pond)))", "(NP (NN mill) (: -) (NP (NN pond)))"),
        ("(PP (IN to) (NP (ADD a@b.org)))", "(PP (TO to) (NP (NN a@b.org)))"),
        ('(NP (" ") (NN mill) (" "))', "(NP (`` \") (NN mill) ('' \"))"),
        ("(CAPTION (NP DT NN))", "(NP DT NN)"),
        ("(NN mill)", "(FRAG (NN mill))"),
    ],
)
def test_later_conventions_become_those_of_the_wsj(written, expected):
    assert str(normalise(parse_tree(written))) == expected


@given(written_trees)
def test_normalising_keeps_the_words_and_is_done_in_one_pass(tree):
    for empties in (False, True):
        once = normalise(tree, empties=empties)
        assert once.tokens() == tree.tokens() and normalise(once, empties=empties) == once
        assert not any(node.children[0].label == node.label for node in once.nodes() if node.children)


def test_spanish(tmp_path):
    noun = "(sn-SUJ (espec.ms (da0ms0 El el)) (grup.nom.ms (ncms000 molino molino) {}))"
    clause = "(S.F.R (Fc , ,) (relatiu-CD (pr0cn000 que que)) (sn.e-SUJ *0*) (grup.verb (vmis1p0 vimos ver)))"
    (tmp_path / "a.tbf").write_text(f"( {noun.format(clause)} )")
    (tree,) = load_treebank(tmp_path, scheme="cess-esp").normalised(False)
    assert str(tree) == "(NP (DT El) (NN molino) (, ,) (SBAR (WHNP (WP que)) (VBF vimos)))"
    with pytest.raises(PsyparseError, match="--scheme"):
        len(load_treebank(tmp_path))


def test_a_users_scheme(tmp_path):
    (tmp_path / "a.psd").write_text("( (IP-MAT (NP-SBJ (D the) (N mill)) (C 0) (ON on) (NML (N pond))) (ID A,1))")
    (tmp_path / "own.yaml").write_text("\ufeffextends: penn\nlabel_map: {IP: S}\ntag_map: {D: DT, N: NN, ON|C: IN}\n")
    treebank = load_treebank(tmp_path / "a.psd", scheme=tmp_path / "own.yaml")
    assert str(treebank.normalised(False)[0]) == "(S (NP (DT the) (NN mill)) (IN on) (NN pond))"
    assert treebank.scheme.name == "own" and treebank.digest != load_treebank(tmp_path / "a.psd").digest


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)) + "phrases: *a60"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "key: value"),
        ("extends: negra", "must be one of"),
        ("extends: penn\ntagmap: {}", "own.yaml:2: tagmap: no such key"),
        ("name: x", "tag_classes"),
        ("extends: penn\ntag_map:\n  N: NN\n  N: NNS", "own.yaml:4: .*twice"),
        ("extends: penn\ntag_map: {'(': NN}", "own.yaml:2: .*not a regular expression"),
        ("extends: penn\ntag_map: {N: a b}", "cannot be a label"),
        ("extends: penn\ntag_classes: {thing: [NN]}", "more than one class"),
        ("extends: penn\nleaf: [word, tag]", "must begin with tag"),
        ("extends: penn\nheads: {NP: [up NN]}", "left or right"),
        ("tag_classes: {noun: [NN}", "not YAML"),
        ("a: " + "[" * 5000, "not YAML"),
        (f"extends: penn\n{BOMB}", "no such key"),
    ],
    ids=lambda text: text[:20],
)
def test_faulty_schemes(tmp_path, text, message):
    (tmp_path / "own.yaml").write_text(text)
    with pytest.raises(PsyparseError, match=message):
        load_scheme(tmp_path / "own.yaml")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(NP DT NN", "lacks 1 closing bracket"),
        ("(NP DT) (VP VB)", "outside the tree"),
        ("(NP the mill)", "give it its tag"),
        ("(NP DT NNN)", "Did you mean NN"),
        ("(S NP VP)", "nothing inside"),
        ("(NP " * 5000 + "NN" + ")" * 5000, "limit"),
    ],
    ids=lambda text: text[:20],
)
def test_faulty_typed_trees(text, message):
    with pytest.raises(PsyparseError, match=message):
        parse_tree(text)


def test_trees_go_to_nltk_and_back():
    tree = parse_tree("(NP (DT the) (NN mill) (SBAR (WHNP WP)))")
    assert to_nltk(tree).leaves() == ["the", "mill"] and from_nltk(to_nltk(tree)) == tree


def test_tokens():
    text = '"Dr. Lee\'s well-known mill (3,000 ft) didn’t close."'
    tokens = tokenise(text)
    assert (
        " ".join(each.text for each in tokens)
        == "`` Dr. Lee 's well-known mill -LRB- 3,000 ft -RRB- did n't close . ''"
    )
    assert "".join(text[each.start : each.end] for each in tokens) == text.replace(" ", "")
