import random
from contextlib import suppress

import pytest

from psyparse.errors import PsyparseError
from psyparse.search import search
from psyparse.treebank import brackets, load_treebank

STARTER = [each.tree for each in load_treebank().sentences[:60]]
GOOD = "(S (NP (DT the) (NN mill)) (VP (VBD closed)))"


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "a.mrg").write_bytes(text.encode())
        treebank = load_treebank(tmp_path / "a.mrg", **options)
        assert len(treebank) == len(treebank.sentences)
        return treebank

    return read


def indented(tree, depth=0, step="  "):
    if not any(child.children for child in tree.children):
        return str(tree)
    inside = "".join(f"\n{step * (depth + 1)}{indented(child, depth + 1, step)}" for child in tree.children)
    return f"({tree.label}{inside})"


LAYOUTS = {
    "bare": lambda tree: f"{tree}\n",
    "wrapped": lambda tree: f"( {tree} )\n",
    "tight": lambda tree: f"({tree})\r\n",
    "ROOT": lambda tree: f"(ROOT\n  {indented(tree, 1)})\n\n",
    "TOP": lambda tree: f"(TOP {tree})\r",
    "S1 on one line": lambda tree: f"(S1 {tree}) ",
    "indented": lambda tree: f"{indented(tree)}\n",
    "tabs": lambda tree: "( " + indented(tree, 1, "\t") + "\n)\n",
    "no-break spaces": lambda tree: "(\n\xa0" + indented(tree, 1, "\xa0") + ")\n",
    "all indented": lambda tree: f"    ( {indented(tree, 3)})\n",
    "no indentation": lambda tree: f"( {indented(tree, 0, '')})\n",
    "paragraphs": lambda tree: f"{indented(tree, 0, '')}\n\n",
    "historical": lambda tree: f"( (CODE <P_1>))\n( {indented(tree, 1)}\n  (ID MILL,1.2))\n\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(read, layout):
    treebank = read("".join(map(LAYOUTS[layout], STARTER)))
    assert [each.tree for each in treebank.sentences] == STARTER
    assert treebank.tokens == sum(len(tree.tokens()) for tree in STARTER)
    assert not any(each.malformed or each.tokens for each in treebank.set_aside)


def damaged(text, rng):
    body, end = text.rstrip(), text[len(text.rstrip()) :]
    at = rng.choice([at for at, char in enumerate(body) if char == ")"][1:])
    cut = body[: rng.randrange(body.rindex("(", 0, at) + 1, at + 1)]
    return rng.choice([cut, body[:at] + body[at + 1 :], body[:at] + ")" + body[at:]]) + end


@pytest.mark.parametrize("layout", [name for name in LAYOUTS if name not in ("historical", "S1 on one line")])
def test_a_damaged_tree_is_named_and_spares_its_neighbours(read, layout):
    rng = random.Random(layout)
    for _ in range(40):
        trees, broken = rng.sample(STARTER, 7), sorted(rng.sample(range(7), rng.randint(1, 2)))
        texts = list(map(LAYOUTS[layout], trees))
        for at in broken:
            texts[at] = damaged(texts[at], rng)
        treebank = read("".join(texts))
        assert [each.tree for each in treebank.sentences] == [t for at, t in enumerate(trees) if at not in broken]
        lines = {len(("".join(texts[:at]) + "x").splitlines()) for at in broken}
        assert lines <= {each.line for each in treebank.set_aside if each.malformed}


def test_two_faults_on_one_line_do_not_cancel(read):
    treebank = read(f"(TOP {GOOD} (TOP {GOOD}) (TOP {GOOD})) (TOP {GOOD}) (TOP {GOOD})")
    assert [str(each.tree) for each in treebank.sentences] == [GOOD] * 3 and len(treebank.set_aside) == 2


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        ("(S (NP (DT the)", "lacks 2 closing brackets"),
        (GOOD + ")", "1 closing bracket too many"),
        ("(())", "empty brackets"),
        ("(NP the old mill)", "no tags"),
        ("(S (NP it) (VP rained) (PP on) (NP us))", "no tags"),
        ("(S (NP (DT the) mill))", '"mill" has no tag'),
        ("(S (NN))", "not both"),
        ("(S " * 300 + "(NN a)" + ")" * 300, "200 levels"),
        ("(S " + "(NN a)" * 2001 + ")", "2,000 tokens"),
        ("(S " + "(-NONE- *)" * 30_000 + ")", "20,000 nodes"),
    ],
    ids=lambda text: text[:20],
)
def test_malformed_trees(read, bad, reason):
    treebank = read(f"{GOOD}\n{bad}\n{GOOD}\n")
    (aside,) = treebank.set_aside
    assert treebank.lines == (1, 3) and aside.malformed
    assert str(aside).startswith("a.mrg:2: ") and reason in aside.reason
    assert str(aside) in treebank.note_on_set_aside()
    with pytest.raises(PsyparseError, match=f"a.mrg:1: .*{reason}"):
        read(bad)


def test_a_mostly_unreadable_file_is_an_error_even_among_good_ones(tmp_path):
    (tmp_path / "good.mrg").write_text(f"{GOOD}\n" * 50)
    (tmp_path / "one.mrg").write_text(f"{GOOD})")
    assert [each.file for each in load_treebank(tmp_path).set_aside] == ["one.mrg"]
    (tmp_path / "bad.mrg").write_text(f"{GOOD}\n" + "(NP the old mill)\n" * 3)
    with pytest.raises(PsyparseError, match=r"bad\.mrg: 3 of its 4 trees"):
        len(load_treebank(tmp_path))


@pytest.mark.parametrize(
    "header",
    ["\ufeff", "*x*  (c) us  *x*\n*x*x*\n", "# id = 1 (draft\n", "%% a :)) b\n", "/* (S\n(NN a) */\n", "<doc id=1>\n"],
)
def test_comments(read, header):
    treebank = read(f"{header}{GOOD}\n{header}{GOOD}")
    assert treebank.lines == (1 + header.count("\n"), 2 + 2 * header.count("\n")) and not treebank.set_aside


def test_other_text_is_counted(read):
    treebank = read(f"My trees (second draft)\n{GOOD}\n")
    assert len(treebank) == 1 and treebank.set_aside
    assert all("outside any tree" in each.reason for each in treebank.set_aside)


@pytest.mark.parametrize(
    ("leaves", "words"),
    [
        (r"(-LRB- \() (NN a) (-RRB- \))", ["-LRB-", "a", "-RRB-"]),
        ("(-LRB- () (NN a) (-RRB- ))", ["-LRB-", "a", "-RRB-"]),
        (r"(CD 1\/2) (SYM \*) (SYM \)", ["1/2", "*", "\\"]),
        ("(CD 5\u2009mm) (NN a)", ["5\u2009mm", "a"]),
        ("(NN a) (CODE <pause>) (NP-SBJ -NONE- *-1) (NP *pro*) (#\n#)", ["a", "#"]),
    ],
)
def test_words(read, leaves, words):
    treebank = read(f"(S {leaves})\n")
    assert [token.word for token in treebank.sentences[0].tree.tokens()] == words and treebank.tokens == len(words)


def test_a_backslash_as_a_word_beside_escaped_brackets(read):
    treebank = read("(S (SYM \\) (NN a))\n(S (-LRB- \\() (NN a) (-RRB- \\)))\n(S (NN a) (SYM :-\\)))\n")
    assert [[token.word for token in each.tree.tokens()] for each in treebank.sentences] == [
        ["\\", "a"],
        ["-LRB-", "a", "-RRB-"],
        ["a", ":--RRB-"],
    ]


def test_a_wrapper_with_several_children(read):
    one, two = read(f"( {GOOD} (. .) )\n( {GOOD} {GOOD} )").sentences
    assert (one.tree.label, len(one.tree.children), two.tree.label) == ("S", 3, "FRAG")


def test_the_deepest_tree_allowed_can_be_used(read):
    depth = brackets.MAX_DEPTH // 2
    treebank = read("(S (NN a) (VP (VB b) " * depth + "))" * depth)
    assert search("S{anchor}", treebank).nodes == depth
    assert str(search("_ROOT_", treebank).marked_trees()[0][0]) == str(treebank.normalised(True)[0])


def test_damaged_files_give_trees_or_our_error(read):
    rng = random.Random(0)
    pieces = [
        *"()\n\r \t\\#*/\0\xa0\ufeff\u2028",
        "()",
        "( (",
        "))",
        "/*",
        "*/",
        "(ROOT ",
        "(CODE ",
        "-NONE-",
        "(HYPH -)",
    ]
    results = 0
    for _ in range(600):
        text = list("".join(map(rng.choice(list(LAYOUTS.values())), rng.sample(STARTER, 3))))
        for _ in range(rng.randint(1, 6)):
            at = rng.randint(0, len(text))
            text[at : at + rng.choice([0, 1, 3, 40])] = rng.choices(pieces, k=rng.randint(0, 2))
        with suppress(PsyparseError):
            treebank = read("".join(text))
            assert treebank.lengths == tuple(len(each.tree.tokens()) for each in treebank.sentences)
            results += len(treebank.normalised(True)) > 0
    assert results > 200
