import json
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import psyparse as pp
from psyparse.report.finding_plots import draw_plot

ODD = "<b>PRP$ #1, a_b & 5%"
FRAME = pd.DataFrame(
    {"tag": [ODD, "=1+1", ODD], "x": [1, 10, 100], "y": [0.2, 0.5, 0.7], "p": [0.0001, 0.2, np.nan]}
    | {"group": ["_a", "_a", "b"], "low": [0.1, 0.4, np.nan], "high": [0.3, 0.6, np.nan]}
)
PLOT = pp.Plot("plot", ODD, FRAME, "tag", "y", "bars", "group", interval=("low", "high"))
ROWS = tuple(
    pp.Comparison(ODD, *each, "|ρ| ≥ .14") for each in [("R² = .9", "ρ", True), ("1", "2", False), ("", "3", None)]
)
FINDINGS = pp.Findings(ODD, ODD, ODD, ROWS, (pp.Table("table", ODD, FRAME),), (PLOT,))


def replication(findings=FINDINGS):
    return pp.Replication(pp.Settings(pp.load_treebank("starter")), {"mine": findings}, {"absent": "It lacks <i>."})


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return pp.write_replication(replication(), tmp_path_factory.mktemp("report"))


def test_the_page_counts_verdicts_and_keeps_text_as_text(folder):
    page = (folder / "index.html").read_text(encoding="utf-8")
    assert "On starter, 1 of 2 published results replicate." in page
    assert "<b>" not in page and "&lt;b&gt;PRP$" in page and "It lacks &lt;i&gt;." in page
    assert pd.read_csv(folder / "comparisons.csv").replicates.tolist() == ["yes", "no", "new"]
    assert pd.read_csv(folder / "tables/mine-table.csv").tag[1] == "'=1+1"
    assert json.loads((folder / "replication.json").read_bytes())["not_run"] == {"absent": "It lacks <i>."}
    assert sorted(each.suffix for each in (folder / "figures").iterdir()) == [".csv", ".pdf", ".svg"]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_tables_compile(folder, tmp_path):
    body = "".join(each.read_text(encoding="utf-8") for each in (folder / "tables").glob("*.tex"))
    start = r"\documentclass{article}\usepackage{booktabs,graphicx,longtable}\begin{document}"
    (tmp_path / "paper.tex").write_text(start + body + r"\end{document}", encoding="utf-8")
    done = subprocess.run(["pdflatex", "-interaction=nonstopmode", "paper.tex"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout.decode(errors="replace")


def test_bars_stand_over_their_categories_with_their_intervals():
    figure = draw_plot(PLOT)
    (axes,) = figure.axes
    assert [label.get_text() for label in axes.get_xticklabels()] == [ODD, "=1+1"]
    assert [(round(bar.get_center()[0]), bar.get_height()) for bar in axes.patches] == [(0, 0.2), (1, 0.5), (0, 0.7)]
    assert [segment[:, 1].tolist() for segment in axes.collections[0].get_segments()] == [[0.1, 0.3], [0.4, 0.6]]
    assert [text.get_text() for text in figure.legends[0].get_texts()] == ["_a", "b"]


def test_a_series_keeps_its_look_in_a_panel_that_lacks_the_others():
    first, second = draw_plot(replace(PLOT, x="x", kind="lines", panels="group", log="x")).axes
    assert first.lines[0].get_xydata().tolist() == [[1, 0.2], [10, 0.5]] and second.get_xscale() == "log"
    assert first.lines[0].get_marker() != second.lines[0].get_marker()


def test_no_file_replaces_another_of_the_same_name(tmp_path):
    with pytest.raises(pp.PsyparseError, match="two tables or plots"):
        pp.write_replication(replication(replace(FINDINGS, tables=FINDINGS.tables * 2)), tmp_path)
    assert not list(tmp_path.iterdir())
