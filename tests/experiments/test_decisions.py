"""The arrays behind the 2005 analyses, against the same quantities taken from the trees themselves."""

import numpy as np
import pytest

import psyparse as pp
from psyparse.grammar.paths import Kind
from psyparse.models.ranker import Ranker


class Arbitrary(Ranker):
    def score(self, forests):
        return arbitrary(forests.rows[forests.owner], forests.path, forests.depth)


def arbitrary(row, path, depth):
    return np.sin(row * 12.9898 + path * 78.233 + depth * 37.719)


@pytest.fixture(scope="module", params=[False, True], ids=["empties dropped", "empties kept"])
def tables(request):
    trees = pp.load_treebank("starter").normalised(request.param)
    return pp.Attachments.of(trees[0:2400:20]), pp.Attachments.of(trees[7:2400:100])


@pytest.fixture(scope="module")
def decisions(tables):
    return pp.decide(Arbitrary(pp.model_spec("frequency"), pp.Grammar.of(tables[0])), tables[1])


def height(tree):
    return max((1 + height(child) for child in tree.children), default=0)


def site(step):
    return step.depth - (step.path.kind == Kind.ABOVE)


def test_choices_are_those_of_sorting_each_forest(decisions):
    table, grammar = decisions.table, decisions.ranker.grammar

    def number(steps):
        return next((step.depth * len(grammar) + grammar.index[step.path] for step in steps), -1)

    for row, found in enumerate(decisions.words.itertuples()):
        own = table.step(row)._replace(word="")
        forest = grammar.forest(table.context(row), own.path.foot)
        scores = {step: arbitrary(row, grammar.index[step.path], step.depth) for step in forest}
        ranked = sorted(forest, key=scores.get, reverse=True)
        frequent = sorted(forest, key=lambda step: -grammar.counts[grammar.index[step.path]])
        sites = list(dict.fromkeys(map(site, ranked)))
        assert (found.first, found.second, found.frequent) == (number(ranked), number(ranked[1:]), number(frequent))
        assert found.frequent_at_2 == number(step for step in frequent if site(step) in sites[:2])
        if own not in forest:
            assert (found.rank, found.anchor_rank, found.correct, found.first_at_anchor) == (0, 0, -1, -1)
            continue
        assert (found.rank, found.anchor_rank) == (ranked.index(own) + 1, sites.index(site(own)) + 1)
        assert found.probability == pytest.approx(np.exp(scores[own]) / np.exp(list(scores.values())).sum())
        assert found.anchor_share == pytest.approx(np.mean([site(step) == site(own) for step in forest]))
        assert found.first_at_anchor == number(step for step in ranked if site(step) == site(own))
        assert found.frequent_at_anchor == number(step for step in frequent if site(step) == site(own))
    assert 0 < (decisions.words["rank"] == 0).sum() < 0.2 * len(table)


@pytest.mark.parametrize("candidate", ["correct", "first", "second"])
def test_features_are_those_of_the_joined_tree(decisions, candidate):
    grammar, kinds = decisions.ranker.grammar, set()
    for row, found in decisions.features(candidate).iterrows():
        depth, at = divmod(decisions.words[candidate][row], len(grammar))
        path, context = grammar.paths[at], decisions.table.context(row)
        tree = pp.join(context, pp.Step(path, depth))
        anchor = {Kind.BELOW: pp.frontier(tree)[depth], Kind.ABOVE: context, Kind.FIRST: pp.Tree("")}[path.kind]
        kinds.add(path.kind)
        assert found.to_dict() == {
            "max outdegree": max(len(node.children) for node in tree.nodes()),
            "tree height": height(tree),
            "nodes in tree": len(list(tree.nodes())),
            "path height": height(path.tree),
            "nodes in path": len(list(path.tree.nodes())),
            "anchor outdegree": len(anchor.children),
            "anchor depth": depth,
            "root outdegree": len(tree.children),
            "forest size": len(grammar.forest(context, path.foot)),
            "word index": len(tree.tokens()),
            "path frequency": grammar.counts[at],
        }
    assert kinds == set(Kind)


def test_seen_trees_are_those_of_sets_of_trees(tables):
    table = tables[1].plus(tables[1].select([0]))
    grammar, parts = pp.Grammar.of(table), (range(12), range(12, table.sentences))

    def trees(sentences, everything):
        found = set()
        for row in np.flatnonzero(np.isin(table.sentence, sentences)):
            context, own = table.context(row), table.step(row)
            steps = grammar.forest(context, own.path.foot) if everything else [own]
            found |= {pp.join(context, step).without_words() for step in steps}
        return found

    seen = pp.seen_trees(table, grammar, *parts)
    for name in ("correct", "all"):
        train, test = (trees(part, name == "all") for part in parts)
        assert seen.loc[name].tolist() == [len(train), len(test), len(train & test)]


def test_growth_ends_with_the_whole_grammar_and_its_coverage(tables, decisions):
    growth = pp.grammar_growth(*tables, range(1, tables[0].sentences + 1))
    assert growth.paths.is_monotonic_increasing and growth.coverage.is_monotonic_increasing
    assert growth.paths.iloc[0] in {len(tables[0].select([at]).paths) for at in range(tables[0].sentences)}
    assert growth.paths.iloc[-1] == len(decisions.ranker.grammar)
    assert growth.coverage.iloc[-1] == pytest.approx((decisions.words["rank"] > 0).mean())


def test_a_power_law_is_recovered_or_refused():
    x = np.arange(1, 30)
    assert pp.PowerLaw.fit(x, 7 * x**-1.25) == pytest.approx((7, -1.25, 1))
    assert np.isnan([pp.PowerLaw.fit([1, 2], [3, 4]), pp.PowerLaw.fit(x, np.ones(29))]).all()


def test_error_reduction_matches_the_published_one():
    assert pp.error_reduction(84.82, 87.52) == pytest.approx(17.79, abs=0.005)
