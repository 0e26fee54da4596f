import itertools
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from psyparse.grammar.paths import Kind, Path, Step, frontier, increments
from psyparse.models.catalog import MODELS, model_spec
from psyparse.stimuli import Reading, StimulusError, check, load_stimuli, resolve, shipped_stimuli
from psyparse.treebank import Tree, load_scheme, parse_tree
from tests.trees import normalised_trees

ITEM = "The aunt of the boy *who* sings left."
LABELS = st.sampled_from(["S", "NP", "VP"])
_paths = st.lists(st.lists(LABELS, min_size=1, max_size=2).map(" ".join), max_size=2).map(tuple)
readings = st.builds(Reading, anchor=LABELS, site=st.none() | st.integers(1, 2), path=_paths) | st.builds(
    Reading, above=LABELS, path=_paths
)


def every_step(context):
    """All candidates with up to two new phrases above the foot."""
    for labels in itertools.chain(*(itertools.product(["S", "NP", "VP"], repeat=size) for size in range(3))):
        branch = Tree("DT")
        for label in reversed(labels):
            branch = Tree(label, (branch,))
        for depth, node in enumerate(frontier(context)):
            yield Step(Path(Kind.BELOW, Tree(node.label, (branch,))), depth)
        for root in {"S", "NP", "VP"} - {context.label}:
            yield Step(Path(Kind.ABOVE, Tree(root, (Tree(context.label), branch))))


@settings(max_examples=150)
@given(normalised_trees, readings, readings)
def test_overlap_agrees_with_brute_force(tree, one, two):
    steps = list(every_step(tree))
    picked = [[step for step in steps if reading.matches(tree, step)] for reading in (one, two)]
    assert one.among(tree, steps) == picked[0]
    assert one.overlaps(two, tree) == bool(set(picked[0]) & set(picked[1]))
    assert bool(one.anchors(tree)) == bool(picked[0])
    if spelled := one.spelled_out(tree, "DT"):
        assert spelled in picked[0]


def test_a_path_is_read_past_empty_elements():
    *_, (context, step) = increments(parse_tree("(S (NP PRP) (VP VBD (SBAR -NONE- (S (NP DT)))))"))
    assert Reading("VP", 1, ("SBAR S NP",)).matches(context, step)
    assert not Reading("VP", 1, ("NP",)).matches(context, step)
    assert not Reading("VP", 1, ("SBAR",), tag="NN").matches(context, step)


@pytest.mark.parametrize("name", shipped_stimuli())
def test_shipped_items_are_twelve_inputs_to_every_model(name):
    stimuli = load_stimuli(shipped_stimuli()[name])
    for spec in MODELS.values():
        if name == "reduced_relative" and not spec.chooses_tags:
            with pytest.raises(StimulusError, match="--model lexical"):
                resolve(stimuli, load_scheme(stimuli.scheme), spec)
            continue
        ambiguities = resolve(stimuli, load_scheme(stimuli.scheme), spec)
        assert all(one.fallback.keys() == one.trial.readings.keys() for one in ambiguities)
        assert all(len(one.tree.tokens()) == len(one.trial.words) for one in ambiguities)
        assert spec.sees == "frontier" or len({one.input_id for one in ambiguities}) == 12


@pytest.mark.parametrize("name", sorted(shipped_stimuli().keys() - {"rc_attachment_es", "reduced_relative"}))
def test_shipped_trees_have_their_empty_elements(name):
    result = check(shipped_stimuli()[name], model="sturt2003")
    assert result.errors == ()
    assert [note.text for note in result.notes if "is added" not in note.text] == []


def test_fallbacks_use_the_items_own_path_where_it_fits():
    for name, expected in {
        "rc_attachment": {"low": ("(NP* (SBAR (WHNP WP)))", 2), "high": ("(NP* (SBAR (WHNP WP)))", 0)},
        "closure": {"object": ("(VP* (NP DT))", 2), "subject": ("(S SBAR* (NP DT))", 0)},
    }.items():
        first = resolve(load_stimuli(shipped_stimuli()[name]), load_scheme(), model_spec())[0]
        assert {key: (str(step.path), step.depth) for key, step in first.fallback.items()} == expected


def test_marks_follow_words_that_the_scheme_joins(write):
    text = """
    - sentence: The well-known aunt of Bo *who* _sings_.
      tree: (NP DT (RB well) (HYPH -) (VBN known) NN (PP IN (NP NNP (SBAR (WHNP WP)))))
    """
    (one,) = resolve(load_stimuli(write(text)), load_scheme(), model_spec())
    assert (one.trial.critical, one.trial.disambiguating, one.step.word) == (5, 6, "who")


def test_impossible_readings_are_errors(errors):
    text = """
    - sentence: We met the boy *who* sings.
      tree: (S (NP PRP) (VP VBD (NP DT NN (SBAR (WHNP WP)))))
    - sentence: The aunt of the boy *with* a hat
      tree: (NP DT NN (PP IN (NP DT NN (PP IN))))
    - sentence: The aunt of the boy *who* sings
      readings: {high: {anchor: NP}}
    - sentence: The aunt of the boy *who* sings
      readings: {high: {anchor: NP, site: 2, path: SBRA}}
    - sentence: The aunt of the boy *who* sings
      tree: (NP DT (NNX aunt) (PP IN (NP DT NN (SBAR (WHNP WP)))))
    """
    site, control, overlap, label, tag = errors(text)
    assert site.startswith('7: item 1: reading "high" needs a second NP') and "it is S > VP > NP." in site
    assert control.startswith("9: ") and "none of the readings" in control
    assert overlap.startswith("11: ") and "overlap" in overlap
    assert label.startswith("13: ") and "no label SBRA" in label
    assert tag.startswith("15: ") and "NNX" in tag


def test_pattern_readings(write, errors):
    text = f"""
    - sentence: {ITEM}
      readings:
        low: {{pattern: "NP{{anchor}} > PP < SBAR{{path}}"}}
        high: {{pattern: "NP{{anchor}} !> PP < SBAR{{path}}"}}
    """
    (one,) = check(write(text)).ambiguities
    assert (one.own_reading, one.fallback["low"].depth, one.fallback["high"].depth) == ("low", 2, 0)
    assert "overlap" in errors(text.replace("!> PP ", ""))[0]
    assert "matches no attachment" in errors(text.replace("!> PP", "> VP"))[0]
    assert errors(text.replace("!> PP", "< < PP"))[0].startswith("10: ")
    assert "{anchor}" in errors(text.replace("NP{anchor} !> PP < SBAR{path}", "NP < SBAR"))[0]


def test_items_that_are_one_input(write, remarks):
    text = f"- {ITEM}\n- The son of the man *who* sang left."
    assert "2 items are one input to costa2005: 1 = 2." in remarks(text)[0]
    assert len({one.input_id for one in check(write(text), model="lexical").ambiguities}) == 2


def test_closed_phrases_count_only_for_a_model_of_whole_trees(write):
    rest = "(VP VBD (NP DT NN (PP IN (NP DT NN (SBAR (WHNP WP)))))))"
    text = "".join(
        f"- sentence: {subject} met the aunt of the boy *who* sings\n  tree: (S (NP {tags}) {rest}\n"
        for subject, tags in (("We", "PRP"), ("A man", "DT NN"))
    )
    counts = [
        len({one.input_id for one in check(write(text), model=m).ambiguities}) for m in ("costa2005", "sturt2003")
    ]
    assert counts == [1, 2]


def test_conditions_alike_and_missing_cells(remarks):
    text = """
    - conditions: {one: The aunt of the boy *who* was, two: The aunt of the boy *who* were}
    - conditions: {one: The son of the man *who* was}
    conditions: [one, two]
    """
    found = "\n".join(remarks(text))
    assert 'cannot tell "one" from "two" at the critical word in any item' in found
    assert '8: condition "two" has no sentence for item 2.' in found


def test_a_tag_that_a_word_never_has(remarks):
    (note,) = remarks("- The children of the man *who* sang left.")
    assert 'tags "children" NN, but in starter it is NNS' in note


def test_a_lacking_empty_element(remarks):
    text = """
    readings: {object: {anchor: VP, path: NP}, clause: {anchor: VP, path: SBAR}}
    items:
      - sentence: We knew *the* way was long.
        tree: (S (NP PRP) (VP VBD (SBAR (S (NP DT)))))
    """
    assert remarks(text) == []
    assert "(VP* (SBAR -NONE- (S (NP DT))))" in remarks(text, model="sturt2003")[0]


def test_a_trial_without_a_tree_is_a_note_until_it_is_scored(write, remarks):
    text = "readings: {low: {anchor: NP}}\nitems: [The aunt *who* sings]"
    assert "no tree" in remarks(text)[0]
    with pytest.raises(StimulusError, match="item 1 has no tree"):
        resolve(load_stimuli(write(text)), load_scheme(), model_spec())


def test_check_command(cli, write):
    good, bad = write(f"- {ITEM}", "good.yaml"), write("- The aunt of the boy who sings.", "bad.yaml")
    assert "The/DT aunt/NN of/IN the/DT boy/NN *who*/WP" in cli("check", good).stdout
    result = cli("check", bad, "absent.yaml", good, "--json")
    assert result.returncode == 2
    assert "bad.yaml:7: item 1: no word is marked" in result.stderr and "Cannot read absent.yaml" in result.stderr
    assert [len(file["errors"]) for file in json.loads(result.stdout)] == [1, 1, 0]


def test_init_never_replaces_a_file(cli, tmp_path):
    assert cli("init", "study").returncode == 0
    folder = tmp_path / "study/stimuli"
    assert len(load_stimuli(folder / "np_s.yaml").trials) == 12
    assert json.loads((folder / "stimuli.schema.json").read_text()) == json.loads(cli("schema").stdout)
    (folder / "np_s.yaml").write_text("mine")
    (folder / "closure.yaml").unlink()
    assert "Wrote 1 file" in cli("init", "study").stdout
    assert (folder / "np_s.yaml").read_text() == "mine"


def test_a_tag_is_never_put_above_the_foot(write, errors):
    item = f"- sentence: {ITEM}\n  readings:\n    high: {{anchor: NP, site: 2, path: %s}}"
    for path in ("WDT", "SBAR WHNP WDT"):
        (error,) = errors(item % path)
        assert '"high" matches no attachment of a WP' in error and "can end in WP" in error
    (one,) = check(write(item % "[WDT, PP]")).ambiguities
    assert str(one.fallback["high"].path) == "(NP* (PP WP))"


def test_a_tree_that_is_no_reading_is_written_as_one(errors):
    text = f"readings: {{a: {{anchor: NP, path: NP SBAR}}}}\ntree: %s\nitems: [{ITEM}]"
    (error,) = errors(text % "(NP DT NN (PP IN (NP DT NN)) (SBAR (WHNP WP)))")
    assert "as {anchor: NP, site: 2, path: SBAR WHNP WP}, which is none" in error
    (error,) = errors(text % "(S (NP DT NN (PP IN (NP DT NN))) (SBAR (WHNP WP)))")
    assert "as {above: S, path: SBAR WHNP WP}, which is none" in error


def test_an_item_with_other_readings_is_noted(remarks):
    found = remarks(f"- {ITEM}\n- {ITEM}\n- sentence: {ITEM}\n  readings: {{hihg: {{anchor: PP}}}}")
    assert sum("item 3: its readings are high, hihg, low, where other items have high, low" in it for it in found) == 1


def test_an_item_keeps_the_readings_that_a_contrast_needs(write):
    text = f"""
        readings: {{low: {{anchor: NP, site: 1}}, high: {{anchor: NP, site: 2}}}}
        conditions: [a, b]
        contrasts: {{c: {{readings: [low, high], predict: a > b}}}}
        items:
          - readings: {{low: {{anchor: NP, site: 1, path: SBAR}}}}
            conditions: {{a: {ITEM}, b: {ITEM}}}
    """
    assert load_stimuli(write(text)).trials[0].readings == {
        "low": Reading("NP", 1, ("SBAR",)),
        "high": Reading("NP", 2),
    }


@pytest.mark.parametrize(("end", "noted"), [("_left_", False), ("left", True)])
def test_a_control_needs_a_disambiguating_word_but_no_tree_for_it(remarks, end, noted):
    sentence = ITEM.replace("left", end)
    found = remarks(f"- conditions: {{a: {sentence}, b: {sentence}}}\nconditions: {{a: {{control: b}}, b: {{}}}}")
    assert any("no _disambiguating_ word" in it for it in found) == noted


def test_slips_of_syntax_are_named(errors):
    assert "space after the colon" in errors(f"- sentence: {ITEM}\n  readings: {{a: {{anchor: PP, site:1}}}}")[0]
    text = f"- conditions: {{a: {ITEM}}}\nconditions: {{a: {{predict: low != high}}}}"
    assert "does not set readings in order" in errors(text)[-1]
