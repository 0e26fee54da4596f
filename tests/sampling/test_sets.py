"""Written sets are counted here by walking their trees, with none of the code that selected them."""

import hashlib
import json
from collections import Counter

import pytest

import psyparse as pp
from psyparse.files import shipped
from tests.planted import ITEMS, planted, planted_trees

RELATIVES = shipped("stimuli") / "rc_attachment.yaml"


def clauses(file):
    """For each SBAR that joins an NP: the right frontier before it, and its anchor's depth."""
    for tree in pp.load_treebank(file).normalised(False):
        for context, step in pp.increments(tree):
            if context and step.path.kind.name == "BELOW" and (step.path.anchor, step.path.spine[0]) == ("NP", "SBAR"):
                yield [node.label for node in pp.frontier(context)], step.depth


def low_and_high(file):
    heights = Counter(len(edge) - depth for edge, depth in clauses(file) if edge[-3:] == ["NP", "PP", "NP"])
    return heights[1], heights[3]


def ambiguous_and_not(file):
    sites = Counter(edge.count("NP") > 1 for edge, _ in clauses(file))
    return sites[True], sites[False]


def texts(file):
    return [" ".join(leaf.word for leaf in each.tree.tokens()) for each in pp.load_treebank(file).sentences]


@pytest.fixture
def written(tmp_path, starter):
    def write(stimuli=RELATIVES, **options):
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        return pp.write_sets(pp.sample(stimuli, **{"treebank": starter} | options), folder) / "network-00"

    return write


@pytest.fixture(scope="module")
def drawn(tmp_path_factory, starter):
    return pp.write_sets(pp.sample(treebank=starter), tmp_path_factory.mktemp("drawn")) / "network-00"


def test_remove_takes_out_those_sentences_and_no_others(written, drawn):
    folder = written(remove="high")
    for part in ("train.mrg", "validation.mrg"):
        assert low_and_high(folder / part)[1] == 0
    before, after = texts(drawn / "train.mrg"), texts(folder / "train.mrg")
    assert [text for text in before if text in after] == after
    assert 0 < len(before) - len(after) <= low_and_high(drawn / "train.mrg")[1]


def test_ambiguous_clauses_give_way_to_unambiguous_ones(written, drawn):
    folder = written(None, replace={"ambiguous": "relative"})
    (had, plain), (left, more) = (ambiguous_and_not(each / "train.mrg") for each in (drawn, folder))
    assert had > 20 and left == 0 and more > plain
    assert len(texts(folder / "train.mrg")) == 500 and ambiguous_and_not(folder / "validation.mrg")[0] == 0


@pytest.mark.parametrize("by", ["replacing", "reattaching"])
def test_reverse_and_ratio_are_exact(written, drawn, by):
    low, high = low_and_high(drawn / "train.mrg")
    assert low != high and low_and_high(written(reverse=["low", "high"], by=by) / "train.mrg") == (high, low)
    file, wanted = written(ratio={"high": 1, "low": 3}, by=by) / "train.mrg", int((low + high) / 4 + 0.5)
    assert low_and_high(file) == (low + high - wanted, wanted) and len(texts(file)) == 500


def test_a_ratio_can_set_the_total(written):
    assert low_and_high(written(ratio={"high": "25%", "low": "75%"}, cases=24) / "train.mrg") == (18, 6)


@pytest.mark.parametrize("to", ["low", "1"])
def test_reattaching_keeps_the_words(written, drawn, to):
    file = written(reattach="high", to=to) / "train.mrg"
    assert low_and_high(file) == (sum(low_and_high(drawn / "train.mrg")), 0)
    assert texts(file) == texts(drawn / "train.mrg")


def test_a_larger_share_changes_what_a_smaller_one_did(starter):
    some, more = (
        set(pp.sample(treebank=starter, remove={"ambiguous": "pp"}, share=share).draw.changes.old)
        for share in (0.2, 0.6)
    )
    assert set() < some < more


def test_patterns_select_sentences_or_words(written, drawn):
    assert "(WHNP" in (drawn / "train.mrg").read_text()
    assert "(WHNP" not in (written(None, replace={"pattern": "/^WHNP/"}) / "train.mrg").read_text()
    file = written(None, remove={"pattern": "NP{anchor} < SBAR{path}"}) / "train.mrg"
    assert ambiguous_and_not(file) == (0, 0)


def test_the_manifest_accounts_for_the_files(written, drawn, starter):
    folder = written(reverse=["low", "high"], seed=0, networks=1)
    manifest = json.loads((folder.parent / "manifest.json").read_text())
    assert (manifest["seed"], manifest["experience"]["reverse"]) == (0, ["low", "high"])
    for name, about in manifest["files"].items():
        assert hashlib.sha256((folder.parent / name).read_bytes()).hexdigest() == about["sha256"]
    text = {
        f"{each.file}:{each.line}": " ".join(leaf.word for leaf in each.tree.tokens()) for each in starter.sentences
    }
    changes = [each for each in manifest["changes"] if (each["network"], each["part"]) == (0, "train")]
    swaps = {text[each["sentence"]]: text[each["replacement"]] for each in changes}
    assert swaps and [swaps.get(each, each) for each in texts(drawn / "train.mrg")] == texts(folder / "train.mrg")


def test_a_set_depends_on_its_seed_and_not_on_the_other_sets(written):
    options = [{}, {"networks": 2}, {"seed": 1}]
    first, second, third = ((written(replace="high", **each) / "train.mrg").read_bytes() for each in options)
    assert first == second != third


def test_test_cases_and_their_copies_never_reach_training(written):
    twice = pp.Treebank.from_trees(planted_trees(0.5, 700) * 2)
    folder = written(
        None, treebank=twice, replace={"ambiguous": "relative"}, share=0.5, test_cases=60, networks=1
    ).parent
    cases = set(texts(folder / "test_cases.mrg"))
    assert len(cases) == 60 == ambiguous_and_not(folder / "test_cases.mrg")[0]
    for network in ("network-00", "network-01"):
        learned = {*texts(folder / network / "train.mrg"), *texts(folder / network / "validation.mrg")}
        assert learned.isdisjoint(cases) and learned.isdisjoint(texts(folder / network / "test.mrg"))


@pytest.mark.parametrize(("copies", "kept"), [(5, False), (30, True)])
def test_items_stay_out_of_training_unless_they_were_planted(items, copies, kept):
    item = pp.parse_tree(
        "(S (NP (DT the) (NN servant) (PP (IN of) (NP (DT the) (NN actress) (SBAR (WHNP (WP who))"
        " (S (VP (VBD sang))))))) (VP (VBD left)) (. .))"
    )
    treebank = pp.Treebank.from_trees([item] * copies + planted_trees(0.5))
    draw = pp.run(items(), treebank=treebank, model="frequency", networks=2, jobs=1).draw
    assert any(at < copies for each in draw.samples for at in (*each.pool, *each.train, *each.validation)) == kept
    assert {len(each.train) for each in draw.samples} == {len(pp.draw_samples(treebank, 0).samples[0].train)}
    assert ("repeats the text of 1 item" if kept else "5 sentences with the text of an item") in draw.notes[-1]


def test_an_item_with_brackets_stays_out_of_training(items):
    aside = "(PRN (-LRB- -LRB-) (ADVP (RB sadly)) (-RRB- -RRB-))"
    subject = "(DT The) (NN servant) (PP (IN of) (NP (DT the) (NN actress) (SBAR (WHNP (WP who)) (S (VP (VBD sang))))))"
    copy = pp.parse_tree(f"(S (NP {subject}) (VP (VBD left) {aside}) (. .))")
    file = items()
    file.write_text(ITEMS.replace("left.", "left (sadly)."))
    draw = pp.sample(file, treebank=pp.Treebank.from_trees([copy, *planted_trees(0.5)]), networks=3).draw
    assert not any(0 in each.pool for each in draw.samples)


def test_the_treebanks_scheme_is_that_of_the_items(items, tmp_path):
    (tmp_path / "own.yaml").write_text("extends: penn\ntag_map: {PRON: WP}\n")
    treebank = pp.Treebank.from_trees(planted_trees(0.5), scheme=tmp_path / "own.yaml")
    file = items()
    file.write_text(ITEMS.replace("WP", "PRON"))
    assert pp.sample(file, treebank=treebank, remove="high", grain="foot").draw.means.after.tolist() == [0]
    assert len(pp.sweep(file, treebank=treebank, model="frequency", networks=1, shares=[0, 1]).means) == 2


def test_a_later_change_brings_back_nothing_that_was_taken_away(starter):
    adverbs = pp.by_pattern("@ADVP")
    draw = pp.replace(pp.remove(pp.draw_samples(starter, 0), adverbs), pp.ambiguous(starter.scheme, "PP"))
    trees = starter.select(draw.samples[0].train).normalised(False)
    assert (draw.changes.change == "replaced").sum() > 30
    assert not any(node.label == "ADVP" for tree in trees for node in tree.nodes())


def test_a_small_treebank_spares_test_sentences(items):
    draw = pp.sample(items(), treebank=planted(0.1), replace="high").draw
    (sample,) = draw.samples
    assert "left its test set" in draw.notes[-1] and set(sample.test).isdisjoint(sample.train + sample.validation)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            {"ratio": {"high": 1, "low": 0}, "cases": 200},
            r'needs 200 cases of "high", \d+ of them new, and starter can give \d+',
        ),
        ({"replace": {"pattern": "NP"}}, r"needs 4\d\d new sentences .* can give \d\d:"),
        ({"remove": {"pattern": "__"}}, "would be empty"),
        ({"remove": {"pattern": "WHPP < INTJ"}}, "None of the 2,400 sentences"),
        ({"ratio": {"high": 1, "low": 1}, "sentences": 5}, "too few to make 50%"),
        ({"remove": "high", "test_cases": 500}, r'500 cases of "high" aside: .* in \d+ different'),
        ({"remove": "hihg"}, 'Did you mean "high"'),
        ({"remove": "high", "replace": "low"}, "one change is needed"),
        ({"remove": "high", "share": 50}, 'share cannot be "50".*\n.*from 0 to 1'),
        ({"remvoe": "high"}, 'Did you mean "remove"'),
        ({"remove": {"ambiguous": "relativ"}}, 'Did you mean "relative"'),
        ({"reattach": "high", "to": "0"}, "not a reading"),
        ({"reattach": "high", "to": "9"}, "none can be re-attached"),
        ({"reattach": {"pattern": "NP < SBAR"}, "to": "low"}, "picks whole sentences"),
        ({"reattach": {"pattern": "__{anchor} < PP{path}"}, "to": "2"}, "nodes with one label"),
    ],
)
def test_refusals(starter, options, message):
    with pytest.raises(pp.PsyparseError, match=message):
        pp.sample(RELATIVES, treebank=starter, **options)


def test_readings_that_differ_in_more_than_site_are_not_reattached(starter):
    with pytest.raises(pp.PsyparseError, match="replace sentences instead"):
        pp.sample(shipped("stimuli") / "np_s.yaml", treebank=starter, reverse=["object", "clause"], by="reattaching")


def test_a_mistake_in_the_block_is_given_its_line(items):
    with pytest.raises(pp.PsyparseError, match=rf"items.yaml:{ITEMS.count(chr(10)) + 2}: .*hihg"):
        pp.load_stimuli(items("experience:\n  remove: hihg\n"))


def test_the_command(cli, tmp_path):
    done = cli("sample", RELATIVES, "--ratio", "high:1, low:1", "--cases", 20, "--out", "sets", "--json")
    assert json.loads(done.stdout)["experience"]["ratio"] == {"high": 1, "low": 1}
    assert low_and_high(tmp_path / "sets/network-00/train.mrg") == (10, 10)
    refused = cli("sample", "--remove", "high", "--out", "none")
    assert refused.returncode == 2 and "Give the stimulus file" in refused.stderr and not (tmp_path / "none").exists()
