import pytest
from hypothesis import given
from hypothesis import strategies as st

from psyparse.errors import PsyparseError
from psyparse.stimuli import Prediction, Reading, StimulusError, load_stimuli
from psyparse.stimuli.sentences import mark, unmark
from psyparse.treebank.tokens import tokenise

ITEM = "The aunt of the boy *who* sings left."
CLOSURE = """
conditions:
  no_comma:
    readings:
      object:  {anchor: VP, path: NP}
      subject: {above: S, path: NP}
    control: comma
  comma:
control_readings:
  subject: {anchor: S, path: NP}
predict: object > subject
items:
  - id: 1
    conditions:
      no_comma: While Mary knitted *the* sock _fell_.
      comma:
        sentence: While Mary knitted, the sock _fell_.
        tree: (S (SBAR IN (S (NP NNP) (VP VBD))) , (NP DT))
        proposed: true
"""


def test_conditions_inherit_and_override(write):
    stimuli = load_stimuli(write(CLOSURE))
    plain, comma = stimuli.trials
    assert stimuli.predictions == (Prediction("no_comma", "object", "subject", ">"),)
    assert stimuli.controls == {"no_comma": "comma"}
    assert (plain.critical, plain.disambiguating, plain.tree, plain.line) == (3, 5, None, 14)
    assert (comma.critical, comma.disambiguating, comma.proposed, comma.line) == (None, 6, True, 16)
    assert comma.words == ("While", "Mary", "knitted", ",", "the", "sock", "fell", ".")
    assert comma.readings == {"subject": Reading("S", path=("NP",))}


def test_scalars_stay_as_typed(write):
    items = "".join(f"- id: {name}\n  sentence: {ITEM}\n" for name in ("010", "on", "no", "1.10", "null", "~", "1e3"))
    assert [trial.item for trial in load_stimuli(write(items)).trials] == [
        "010",
        "on",
        "no",
        "1.10",
        "null",
        "~",
        "1e3",
    ]


def test_predictions_chain_and_turn_round(write):
    text = "readings: {a: {anchor: A}, b: {anchor: B}, c: {anchor: C}}\npredict: [a < b < c, a = c]\nitems: [x *y*]"
    assert list(map(str, load_stimuli(write(text)).predictions)) == ["b > a", "c > b", "a = c"]


def test_an_items_readings_keep_those_that_predictions_need(write):
    (trial,) = load_stimuli(write(f"- sentence: {ITEM}\n  readings:\n    high: {{anchor: NP, site: 3}}")).trials
    assert [(name, reading.site) for name, reading in trial.readings.items()] == [("low", 1), ("high", 3)]


def test_aliases_and_merges(write):
    text = "readings:\n  a: &low {anchor: NP, site: 1}\n  b: {<<: *low, site: 2}\nitems: [x *y*]"
    assert load_stimuli(write(text)).trials[0].readings["b"] == Reading("NP", 2)


def test_a_treebank_path_is_relative_to_the_file(write, tmp_path):
    for name, expected in (("trees/*.mrg", str(tmp_path / "trees/*.mrg")), ("wsj-sample", "wsj-sample")):
        assert load_stimuli(write(f"treebank: {name}\n{CLOSURE}")).treebank == expected


def test_a_windows_file_reads_the_same(write):
    path = write(CLOSURE)
    before = load_stimuli(path).trials
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert load_stimuli(path).trials == before
    path.write_bytes("title: Zoë".encode("cp1252"))
    with pytest.raises(PsyparseError, match="not UTF-8"):
        load_stimuli(path)


def test_every_problem_comes_at_once_with_its_line(write):
    text = f"""
    - id: 1
      sentnce: {ITEM}
    - id: 2
      sentence: The aunt of the boy who sings left.
    - id: 2
      sentence: {ITEM}
    - id: 4
      sentence: {ITEM}
      tree: (NP DT NN
    - id: 5
      sentence: {ITEM}
      sentence: {ITEM}
    """
    with pytest.raises(StimulusError) as caught:
        load_stimuli(write(text))
    expected = {8: '"sentence"?', 10: "no word is marked", 11: "also on line 9", 15: "closing bracket", 18: "twice"}
    assert [problem.line for problem in caught.value.problems] == list(expected)
    assert all(expected[problem.line] in problem.text for problem in caught.value.problems)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("- sentence: *The* aunt left.", 7, "leading *"),
        ("- sentence: He said: the *who*", 7, "in quotes"),
        (f"- sentence: {ITEM}\n  tree: (NP (# #) (CD 5))", 8, "takes # for a comment"),
        (f"- sentence: {ITEM}\n  tree: (S (: ;) (NP DT))", 8, "in quotes"),
        ("- sentence: The aunt of the boy *who* is #1 left.", 7, "takes # for a comment"),
        ("- {sentence: The aunt of the boy *who* sings, left}", 7, "ends the text at a comma"),
        (f"- id: 1\n\tsentence: {ITEM}", 8, "tab"),
        (f"- id: 1\n  sentence:\xa0{ITEM}", 8, "no-break space"),
        (f'- sentence: "{ITEM}\n- sentence: x\n', 7, "quote"),
        (f"- {ITEM}\n---\n- {ITEM}", 9, "second document"),
        (f"- !!python/object:os.system {ITEM}", 7, "leading !"),
        ("- The aunt of *the* boy *who* sings.", 7, "around one word"),
        ("- The aunt of the boy *who sings*.", 7, "around one word"),
        ("- The aunt of the _boy_ *who* sings.", 7, "comes before"),
        ("- '*The* aunt of the boy who sings.'", 7, "is the first"),
        ("- The old aunt of the boy *who* sings.", 7, 'ends at "boy"'),
        ("- The aunt *who* sings.", 7, "sentence ends after 5"),
        (f"- sentence: {ITEM}\n  tree: (NP (DT The) (NN uncle))", 7, '"aunt" in the sentence, but "uncle"'),
        (f"- sentence: {ITEM}\n  readings: {{low: {{anchor: NP, site: 0}}}}", 8, "site"),
        (f"- sentence: {ITEM}\n  readings: {{low: {{anchor: NP, above: S}}}}", 8, "exactly one of"),
        (f"- sentence: {ITEM}\n  readings: {{low: {{ancor: NP}}}}", 8, '"anchor"?'),
        (f"- conditions: {{a: {ITEM}}}", 7, "declares none"),
        (f"- {ITEM}\nnetworks: many", 8, "whole number"),
        (f"- {ITEM}\nmodel: costa", 8, "no model"),
        (f"- {ITEM}\nversion: 2", 8, "version 1"),
        (CLOSURE.replace("object > subject", "object > subjet"), 10, '"subject"?'),
        (CLOSURE.replace("object > subject", "object"), 10, "does not set readings"),
        (CLOSURE.replace("object > subject", "[object > subject, subject > object]"), 10, "same readings"),
        (CLOSURE.replace("control: comma", "control: no_comma"), 6, "not another condition"),
        (CLOSURE.replace("no_comma: While", "nocomma: While"), 14, '"no_comma"?'),
        (CLOSURE + "factors: {pause: {with: comma, without: none}}", 19, 'no condition "none"'),
        ("items: [x *y*]", 1, "no readings"),
        ("title: x", 1, '"items" is missing'),
        ("", 1, "keys readings and items"),
    ],
)
def test_a_slip_is_named(errors, text, line, cause):
    found = errors(text)
    assert any(error.startswith(f"{line}: ") and cause in error for error in found), found


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('"I didn\'t," she said (twice).', "`` I did n't , '' she said -LRB- twice -RRB- ."),
        ("“Zoë’s well-known aunts’ cat can’t”—no…", "`` Zoë 's well-known aunts ' cat ca n't '' -- no ..."),
        (
            "Dr. O'Neill cannot pay $3,000.50 in the U.S. today.",
            "Dr. O'Neill can not pay $ 3,000.50 in the U.S. today .",
        ),
    ],
)
def test_tokenise(text, words):
    assert [token.text for token in tokenise(text)] == words.split()


def test_a_trees_words_decide_the_split(write):
    text = """
    - sentence: The well-known aunt of "Bo" *who* sings.
      tree: |
        (NP (DT the) (RB well) (HYPH -) (VBN known) NN (PP IN (NP (`` ``) NNP ('' '') (SBAR (WHNP WP)))))
    """
    (trial,) = load_stimuli(write(text)).trials
    assert trial.words[:4] == ("the", "well", "-", "known")
    assert trial.words[trial.critical] == "who"


@given(st.lists(st.text("ab*_\\',é", min_size=1, max_size=5), min_size=1, max_size=5), st.data())
def test_marking_and_unmarking_are_inverse(words, data):
    text = " ".join(words)
    choices = st.none() | st.sampled_from([token for token in tokenise(text) if token.text[0].isalpha()] or [None])
    tokens = data.draw(choices), data.draw(choices)
    assert unmark(mark(text, *tokens)) == (text, *(token and token.start for token in tokens))
