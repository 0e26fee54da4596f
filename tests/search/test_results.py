import json
import os

import pandas as pd
import pytest

from psyparse.grammar.attachments import Attachments
from psyparse.grammar.forests import Grammar
from psyparse.grammar.paths import increments
from psyparse.search import compile_pattern, search
from psyparse.stimuli import Reading
from psyparse.treebank import load_treebank

WHO = "(SBAR (WHNP-1 (WP who)) (S (NP-SBJ (-NONE- *T*-1)) (VP (VBD sang))))"
LOW = f"( (NP (NP (NN aunt)) (PP (IN of) (NP (NP (NNS boys)) {WHO}))) )"
HIGH = f"( (NP (NP (NN friend)) (PP (IN of) (NP (NNS girls))) {WHO}) )"
TWO_SITES = "WP{foot} : (NP{frontier} << NP{frontier})"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "bank").mkdir()
    for name, text in {"a": f"{LOW}\n\n{HIGH}\n{LOW}", "b": "( (S (NN =1+1) (NN <b>\x1b[2J)) )"}.items():
        (tmp_path / "bank" / f"{name}.mrg").write_text(text)
    return tmp_path / "bank"


def test_concordance(folder):
    frame = search("@NP < (NP=head $++ (SBAR << -NONE-=gap)) ?< PP=pp", folder).concordance()
    assert frame.drop(columns=["node", "label"]).values.tolist() == [
        ["a.mrg", 1, 1, "aunt of", "boys who sang", "", 1, "boys", "*T*-1", ""],
        ["a.mrg", 3, 2, "", "friend of girls who sang", "", 1, "friend", "*T*-1", "of girls"],
        ["a.mrg", 4, 3, "aunt of", "boys who sang", "", 1, "boys", "*T*-1", ""],
    ]


def test_rows_follow_the_unit(folder):
    result = search("NP < __=child", folder)
    sizes = [len(result.concordance(unit)) for unit in ("node", "match", "sentence")]
    assert sizes == [result.nodes, result.matches, result.sentences] == [11, 17, 3]
    assert result.concordance()["matches"].sum() == 17
    assert result.concordance("match", limit=3).equals(result.concordance("match").head(3))
    assert result.tally("child").set_index("child").loc["who sang"].tolist() == [3, 3, 3]


def test_by_file_shows_files_with_no_match(folder):
    assert search("NP < NP", folder).by_file().values.tolist() == [["a.mrg", 5, 5, 3, 3, 15], ["b.mrg", 0, 0, 0, 1, 2]]
    assert search("absent", folder).tally("label").empty


def test_which_site_a_word_took(folder):
    result = search(TWO_SITES, folder)
    assert result.words == ((0, 3), (1, 3), (2, 3))
    assert result.tally("anchor", "site")[["site", "words"]].values.tolist() == [[1, 2], [2, 1]]
    tree, marks = result.marked_trees(limit=1)[0]
    assert str(tree) == "(NP (NN aunt) (PP (IN of) (NP (NNS boys) (SBAR (WHNP (WP who))))))"
    assert marks == {4: "anchor", 6: "path", 7: "path", 8: "foot"}


def test_a_pattern_picks_the_candidates_that_a_reading_does():
    trees = load_treebank().select(range(150)).normalised(False)
    grammar = Grammar.of(Attachments.of(trees))
    pairs = [
        (Reading("NP", 1, ("PP",)), "NP{anchor} !<< NP{frontier} <- PP{path}"),
        (Reading("VP"), "VP{anchor} !> {path}"),
        (Reading(above="S"), "S{root}{path}"),
    ]
    for reading, text in pairs:
        text, picked = text.replace("NP{anchor}", "(NP{anchor} !> {path})"), 0
        for context, step in [each for tree in trees[:4] for each in increments(tree)]:
            steps = grammar.forest(context, step.path.foot) if context else []
            expected = [reading.matches(context, each) for each in steps]
            assert compile_pattern(text).accepts_each(context, steps) == expected
            picked += sum(expected)
        assert picked


def test_a_selection_is_searched_alone(folder):
    assert search("friend", load_treebank(folder).select([3, 1])).sentence_indices == (1,)


@pytest.mark.parametrize("pattern", ["boys", "{foot} < boys"])
def test_an_edit_that_keeps_size_and_time_is_seen(folder, pattern):
    file = folder / "a.mrg"
    before = file.stat()
    assert search(pattern, folder).nodes == 2
    file.write_text(file.read_text().replace("boys", "toys", 1))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert search(pattern, folder).nodes == 1


def test_a_damaged_index_is_rebuilt(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("PSYPARSE_CACHE", str(tmp_path / "cache"))
    search("NP", folder)
    (index,) = (tmp_path / "cache" / "indexes").iterdir()
    index.write_bytes(index.read_bytes()[:-100] + bytes(100))
    assert search("NP", folder).nodes == 11


def test_notes_on_likely_slips(folder):
    assert search("@NP < NN|NNP", folder).notes() == []
    absent, tagged, bar = search("NP < np | NN", folder).notes()
    assert '"np"' in absent and "@NP" in tagged and "another whole pattern" in bar


def test_command_counts(cli, folder, tmp_path):
    assert cli("search", "-NONE- > @NP", "--treebank", folder, "--count").stdout == "3\n"
    (tmp_path / "patterns.txt").write_text("\ufeff# sites\r\nNP < __\r\n\r\nS < NN\r\n")
    done = cli("search", "--patterns", "patterns.txt", "--treebank", folder, "--count", "--by", "match")
    assert done.stdout == "17\tNP < __\n2\tS < NN\n"
    counts = json.loads(cli("search", TWO_SITES, "--treebank", folder, "--count", "--json").stdout)
    assert (counts["trees"], counts["words"]) == ("incremental", 3)


def test_command_keeps_words_as_text(cli, folder, tmp_path):
    listed = cli("search", "NN > S", "--treebank", folder).stdout
    assert listed.startswith("b.mrg:1: [=1+1] <b>") and "\x1b" not in listed
    for name in ("found.csv", "found.html"):
        assert cli("search", "NN > S", TWO_SITES, "--treebank", folder, "--out", name).returncode == 0
    table = pd.read_csv(tmp_path / "found.csv")
    assert table["match"][0] == "'=1+1" and table["site"].dropna().tolist() == [1, 2, 1]
    page = (tmp_path / "found.html").read_text()
    assert page.count('<svg xmlns="http://www.w3.org/2000/svg" class="tree"') == 5 and "<b>" not in page


def test_command_prints_any_word_in_any_locale(cli, tmp_path):
    (tmp_path / "a.mrg").write_text("(NP (NN β))", "utf-8")
    assert cli("search", "NN", "--treebank", "a.mrg", env={"PYTHONIOENCODING": "cp1252"}).returncode == 0


@pytest.mark.parametrize(
    ("args", "message"), [(["NP <"], "^"), (["NP", "--cuont"], "No such option"), (["NP", "bank"], "--treebank bank")]
)
def test_command_refuses_mistakes(cli, folder, args, message):
    done = cli("search", *args)
    assert (done.returncode, done.stdout) == (2, "") and message in done.stderr
