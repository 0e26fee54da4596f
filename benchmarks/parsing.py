"""The parser's speed on the starter treebank's test part, beside NLTK's Viterbi parser on the same training trees.

python -m benchmarks.parsing [TREEBANK]
"""

import sys
from collections.abc import Callable
from typing import Any

import psyparse as pp
from benchmarks.timing import show, timed
from psyparse.treebank import to_nltk

SHORT, COMPARED = 10, 10  # NLTK's time grows with the cube of the length, so it gets a few short sentences


def measure(treebank: str = "starter") -> list[dict[str, Any]]:
    """CPU seconds for each task."""
    import nltk

    split, model = pp.split_of(treebank), pp.train(treebank, "lexical")
    assert split.test is not None
    tests = [tree.tokens() for tree in split.test.normalised(False)]
    short = [tokens for tokens in tests if len(tokens) <= SHORT][:COMPARED]
    # NLTK's grammar knows no unseen word, so it is given the tags.
    trees = [to_nltk(tree.without_words()) for tree in split.train.normalised(False)]
    rules = [nltk.Production(nltk.Nonterminal("TOP"), [nltk.Nonterminal(tree.label())]) for tree in trees]
    rules += [
        rule if len(rule) else nltk.Production(rule.lhs(), [rule.lhs().symbol()])
        for tree in trees
        for rule in tree.productions()
    ]
    peer = nltk.ViterbiParser(nltk.induce_pcfg(nltk.Nonterminal("TOP"), rules))
    peer_s, _ = timed(lambda: [peer.parse_one([leaf.label for leaf in tokens]) for tokens in short])

    def text(sentences: list[list[pp.Tree]]) -> Any:
        return pp.split_sentences("\n".join(" ".join(leaf.word for leaf in each) for each in sentences), "lines")

    few, whole = text(short), text(tests)
    pp.parse(few, model)  # loads the compiled code
    tasks: dict[str, Callable[[], object]] = {
        "parse, beam 1": lambda: pp.parse(whole, model, beam=1),
        "parse, beam 8": lambda: pp.parse(whole, model, beam=8),
        "parse, beam 16": lambda: pp.parse(whole, model, beam=16),
        "surprisal, beam 16": lambda: pp.surprisal(whole, model, beam=16),
    }
    ours_s, words = timed(lambda: pp.parse(few, model, beam=8))[0], sum(len(each.tokens) for each in whole)
    rows = [
        {"task": f"parse {len(few)} short sentences", "peer": "nltk.ViterbiParser", "ours_s": ours_s, "peer_s": peer_s}
    ]
    return rows + [
        {"task": f"{name}, {words:,} tokens", "peer": None, "ours_s": timed(task)[0], "peer_s": None}
        for name, task in tasks.items()
    ]


if __name__ == "__main__":
    show(measure(*sys.argv[1:]))
