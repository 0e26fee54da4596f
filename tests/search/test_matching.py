import csv
import random

import pytest

from psyparse.grammar.paths import Kind, frontier, increments, join
from psyparse.search import compile_pattern, index, matching, relations, search
from psyparse.treebank import EMPTY, Tree, Treebank, load_treebank, parse_tree
from tests.search.oracle import Patterns, points, random_tree

ROLES = ("anchor", "path", "foot", "frontier", "root")


def bank(*texts):
    return Treebank.from_trees(map(parse_tree, texts))


def small_trees(rng, count, size):
    trees = (random_tree(rng) for _ in range(1000))
    return [tree for tree in trees if len(points(tree)) <= size][:count]


def small_pattern(rng, roles=()):
    while True:
        text, ways = Patterns(rng, roles).node([], rng.randint(1, 3))
        if len(text) < 110:
            return text, ways


@pytest.mark.parametrize("seed", range(6))
def test_agrees_with_brute_force(seed, monkeypatch):
    if seed % 2:  # cross every boundary between batches and pieces
        monkeypatch.setattr(index, "BATCH", 40)
        for module in (relations, matching):
            monkeypatch.setattr(module, "PIECE", 16)
    rng = random.Random(seed)
    trees = small_trees(rng, 5, 24)
    treebank, nodes, fruitful = Treebank.from_trees(trees), list(map(points, trees)), 0
    for _ in range(120):
        text, ways = small_pattern(rng)
        counts = {(at + 1, n + 1): len(ways(p, {})) for at, each in enumerate(nodes) for n, p in enumerate(each)}
        expected = {place: count for place, count in counts.items() if count}
        result = search(text, treebank)
        assert (result.nodes, result.matches) == (len(expected), sum(expected.values())), text
        assert result.sentence_indices == tuple(sorted({at - 1 for at, _ in expected})), text
        listed = result.concordance("match").groupby(["sentence", "node"])["matches"].sum()
        assert listed.to_dict() == expected, text
        fruitful += bool(expected)
    assert fruitful > 40


def marked(context, step):
    """The nodes of T(i), with their roles worked out from the left context alone."""
    nodes = points(join(context, step))
    top = nodes[0]
    top.roles.add("root")
    [each for each in nodes if not each.is_word][-1].roles.add("foot")
    old = []
    if context is not None:
        root, path = top, step.path.tree
        while step.path.kind == Kind.ABOVE and path.children:
            root, path = root.children[0], path.children[0]
        old = nodes[nodes.index(root) :][: len(points(context))]
        edge = [root]
        for phrase in frontier(context)[:-1]:
            edge.append(edge[-1].children[len(phrase.children) - 1])
        for each in edge:
            each.roles.add("frontier")
        edge[step.depth].roles.add("anchor")
    for each in nodes:
        if each not in old and not each.is_word:
            each.roles.add("path")
    return nodes


def with_empties(tree, rng):
    if not tree.children:
        return tree
    children = [with_empties(child, rng) for child in tree.children]
    if rng.random() < 0.3:
        children.insert(rng.randint(0, len(children)), Tree("NP", (Tree(EMPTY, (), "*"),)))
    return Tree(tree.label, tuple(children))


@pytest.mark.parametrize("empties", [False, True])
@pytest.mark.parametrize("seed", range(2))
def test_incremental_agrees_with_brute_force(seed, empties, monkeypatch):
    monkeypatch.setattr(index, "BATCH", 150)
    rng = random.Random(seed)
    treebank = Treebank.from_trees(with_empties(tree, rng) for tree in small_trees(rng, 5, 18))
    words = {
        (at, position): each
        for at, tree in enumerate(treebank.normalised(empties))
        for position, each in enumerate(increments(tree))
    }
    nodes, fruitful = {place: marked(*each) for place, each in words.items()}, 0
    roles = [(f"{{{role}}}", lambda point, _, role=role: [{}] * (role in point.roles)) for role in ROLES]
    for text, ways in roles + [small_pattern(rng, ROLES) for _ in range(60)]:
        counts = {place: [len(ways(point, {})) for point in each] for place, each in nodes.items()}
        result = search(text, treebank, trees="incremental", empties=empties)
        assert result.words == tuple(place for place, each in counts.items() if any(each)), text
        assert result.matches == sum(map(sum, counts.values())), text
        assert result.nodes == sum(count > 0 for each in counts.values() for count in each), text
        for place in rng.sample(list(words), 3):
            assert compile_pattern(text).accepts(*words[place]) == any(counts[place]), text
        fruitful += bool(result.words)
    assert fruitful > 15


MILL = "(S (NP-SBJ (DT the) (NN mill)) (VP (VBD closed) (NP (PRP$ its) (NNS doors)) (NP-TMP (NN today))) (. .))"


@pytest.mark.parametrize(
    ("pattern", "nodes", "matches"),
    [
        ("NP", 1, 1),
        ("@NP", 3, 3),
        ("VP < @NP", 1, 2),
        ("VP ?< @NP", 1, 1),
        ("VP [< @NP | < NP]", 1, 3),
        ("S < VP < NP", 0, 0),
        ("S < (VP < NP)", 1, 1),
        ("(S < VP) < NP-SBJ", 1, 1),
        ("S (< PP | < VP)", 1, 1),
        ("NP < NNS | VP < VBD | NP < /^PRP\\$$/", 2, 3),
        ("NP < NNS | (VP < VBD)", 2, 2),
        ("@NP <... { DT ; (NN < mill) }", 1, 1),
        ("@NP <... { DT }", 0, 0),
        ("_ROOT_ < VP", 1, 1),
        ("@NP < NN > !_ROOT_", 1, 1),
        ("VP<-2 NP<,VBD", 1, 1),
        ("VP\n  < NP", 1, 1),
        ("S <+/^V/ @NP", 1, 3),
        (r"/(?i)^MILL$/ .. /^\Q.\E$/", 1, 2),
        (r"/^[a-z&&[^t]]+$/", 3, 3),
    ],
)
def test_syntax(pattern, nodes, matches):
    result = search(pattern, bank(MILL))
    assert (result.nodes, result.matches) == (nodes, matches)


def test_captured_indices_join_a_filler_to_its_gap():
    clause = "(SBAR (WHNP-1 (WP who)) (S (NP-SBJ (PRP we)) (VP (VBD met) (NP (-NONE- *T*-{})))))"
    pattern = r"/^WHNP-(\d+)$/#1%i $+ (S << /^\*T\*-(\d+)$/#1%i)"
    assert search(pattern, bank(clause.format(2), clause.format(1))).sentence_indices == (1,)


def test_basic_category_keeps_a_leading_dash():
    treebank = bank("(S (NP=2 (-NONE- *)) (PP-LOC|DIR (IN in) (NP^S (NN town))))")
    assert [search(each, treebank).nodes for each in ("@-NONE-", "@NP", "@PP")] == [1, 2, 1]


@pytest.mark.parametrize(
    ("tree", "word"),
    [
        (MILL, "closed"),
        ("(NP (NP (NN salt)) (CC and) (NP (NN pepper)))", "salt"),
        ("(NP (NN salt) (CC and) (NN pepper))", "salt"),
        ("(NP (NN salt) (, ,) (CC and) (NN pepper))", "pepper"),
        ("(PP (IN out) (IN of) (NP (NN town)))", "of"),
    ],
)
def test_heads(tree, word):
    assert search("__ !< __ >># _ROOT_", bank(tree)).concordance()["match"].tolist() == [word]


def test_the_wrapper_is_a_node_of_written_trees_alone(tmp_path):
    (tmp_path / "a.mrg").write_text("(ROOT (S (VP (VB go))) (. !))\n( (S (VP (VB stop))) )")
    treebank = load_treebank(tmp_path)
    assert [search(each, treebank).nodes for each in ("S > ROOT $ /^\\.$/", "S > _ROOT_", "S !> __")] == [1, 2, 0]
    assert search("S !> __", treebank, trees="normalised").nodes == 2


def test_counts_of_tregex(data):
    cases = data.parent / "cases" / "tregex_counts.tsv"
    if not cases.exists():
        pytest.skip("no recorded Tregex counts lie beside the corpora")
    treebank = load_treebank("wsj-sample")
    rows = list(csv.reader(cases.read_text().splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))[1:]
    assert rows
    for pattern, *counts in rows:
        result = search(pattern, treebank)
        assert [result.nodes, result.matches, result.sentences] == list(map(int, counts)), pattern
