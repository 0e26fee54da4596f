"""Tables, trees, figures and safe writing, each on its own."""

import itertools
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from psyparse import PsyparseError, increments, load_treebank, parse_tree
from psyparse.report.output import write_folder
from psyparse.report.style import COLUMN, PAGE, figure_bytes, new_figure, styled
from psyparse.report.tables import Table, probability, to_csv
from psyparse.report.trees import attached, lay_out


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("[!.]*.*")}


def test_a_rerun_replaces_its_own_files_and_no_others(tmp_path):
    write_folder(tmp_path, {"a.csv": "1", "figures/old.svg": "1", "tables/old.tex": "1"})
    (tmp_path / "figures/mine.svg").write_text("mine")
    write_folder(tmp_path, {"a.csv": "2"})
    assert contents(tmp_path) == {"a.csv": "2", "figures/mine.svg": "mine"}
    assert not (tmp_path / "tables").exists()


def test_an_edited_file_is_kept(tmp_path):
    for version in "123":
        write_folder(tmp_path, {"analysis.R": version})
        (tmp_path / "analysis.R").write_text(f"edited {version}")
    assert sorted(contents(tmp_path).values()) == ["edited 1", "edited 2", "edited 3"]


def test_a_file_that_was_there_first_is_never_replaced(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(PsyparseError, match=r"index\.html"):
        write_folder(tmp_path, {"a.csv": "1", "index.html": "1"})
    assert contents(tmp_path) == {"index.html": "mine"}


@pytest.mark.parametrize("failing", range(6))
def test_a_failure_at_any_move_leaves_the_earlier_results(tmp_path, monkeypatch, failing):
    old, new = {"a.csv": "1", "figures/b.svg": "1"}, {"a.csv": "2", "figures/b.svg": "2", "c.csv": "2"}
    write_folder(tmp_path, old)
    calls, move = itertools.count(), Path.replace

    def locked(source, target):
        if next(calls) == failing:
            raise PermissionError(13, "Permission denied")
        return move(source, target)

    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(PsyparseError, match="Permission denied"):
        write_folder(tmp_path, new)
    assert contents(tmp_path) == old
    assert contents(write_folder(tmp_path, new)) == new


@pytest.mark.parametrize(("value", "text"), [(0.4123, ".412"), (3.1e-5, "3.1e-05"), (0.99996, "> .999"), (1, "1.000")])
def test_a_probability_is_never_rounded_to_certainty(value, text):
    assert probability(value) == text


def test_a_table_leaves_out_repeats_and_missing_values():
    frame = pd.DataFrame({"a": ["x", "x", "x", "y"], "b": ["1", "1", "2", "2"], "n": [-1.5, np.nan, 2, 3]})
    rows = re.findall(r"^(.*) \\\\$", Table(frame, grouped=2).latex(), re.MULTILINE)
    assert rows == [r"a & b & \textit{n}", "x & 1 & $-$1.50", " &  & ", " & 2 & 2.00", "y & 2 & 3.00"]


def test_csv_guards_text_and_leaves_numbers():
    assert to_csv(pd.DataFrame({"=a": ["-LRB-", "b"], "n": [-1, 2]})) == "'=a,n\n'-LRB-,-1\nb,2\n"


def test_the_marks_of_a_new_root():
    *_, (context, step) = increments(parse_tree("(S (NP (DT the) (NN dog)) (VP (VBD ran)))"))
    tree, marks = attached(context, step)
    marked = [(node.label, marks[at]) for at, node in enumerate(tree.nodes()) if at in marks]
    assert marked == [("S", "path"), ("NP", "anchor"), ("VP", "path"), ("VBD", "foot")]


def test_labels_never_overlap_or_leave_the_drawing():
    for tree in load_treebank("starter").select(range(0, 2400, 40)).normalised(True):
        drawing = lay_out(tree)
        assert all(x >= 0 and x + width <= drawing.width for x, _, width, _ in (it.box for it in drawing.labels))
        for one, two in itertools.combinations(drawing.labels, 2):
            assert abs(one.y - two.y) > 1.2 or abs(one.x - two.x) >= (one.box[2] + two.box[2]) / 2 - 0.5


def test_figures_have_journal_widths_and_embedded_fonts(folder):
    for file in (folder / "figures").glob("*.pdf"):
        pdf = file.read_bytes()
        assert b"/FontFile2" in pdf and b"/Type3" not in pdf
        assert COLUMN - 0.01 < float(re.search(rb"/MediaBox \[ 0 0 (\S+)", pdf)[1]) / 72 < PAGE + 0.01
        assert "<text" not in file.with_suffix(".svg").read_text()


def test_every_letter_keeps_its_own_glyph():
    letters = [*map(chr, range(0xC0, 0x120)), *"−–—‘’“”…′αж$"]
    with styled():
        figure = new_figure()
        figure.text(0, 0, " ".join(letters) + "$")
    assert len(set(re.findall(r'<path id="([^"]+)"', figure_bytes(figure, "svg").decode()))) == len(letters) + 1
