"""The parts of a paper that a run can write, as plain text and as LaTeX."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from psyparse.report import apa, latex
from psyparse.report.attachments import Example
from psyparse.report.methods import method, references
from psyparse.report.outcomes import Outcome
from psyparse.report.pages import curly
from psyparse.report.trees import tree_forest

if TYPE_CHECKING:
    from psyparse.experiments.run import RunResult

Paragraph = list[tuple[str, bool]]  # pieces of text, each with whether it is in italics
Sections = dict[str, list[Paragraph]]


def sections(result: RunResult, outcomes: Sequence[Outcome]) -> Sections:
    """Method, References, and Results: a paragraph for each comparison."""
    paragraphs = method(result)
    parts = {
        "Method": _upright(paragraphs),
        "Results": [*map(_results, outcomes), *_upright([result.human.sentence] if result.human else [])],
        "References": _upright(references(result, " ".join(paragraphs))),
    }
    return {heading: part for heading, part in parts.items() if part}


def _results(outcome: Outcome) -> Paragraph:
    """A sentence for each test that was run, then why any was not, and what was left out."""
    sentences = [apa.pieces(row) for row in outcome.rows if not math.isnan(row["p"])]
    untested = [outcome.verdict.sentence] if outcome.verdict.outcome == "untestable" else []
    sentences += _upright(untested + outcome.notes)
    return [piece for each in sentences for piece in [(" ", False), *each]][1:]


def _upright(texts: list[str]) -> list[Paragraph]:
    return [[(text, False)] for text in texts]


def plain(title: str, parts: Sections) -> str:
    """Paragraphs apart by blank lines."""
    lines = [title]
    for heading, paragraphs in parts.items():
        lines += [heading, *("".join(curly(text) for text, _ in each) for each in paragraphs)]
    return "\n\n".join(lines) + "\n"


def typeset(title: str, parts: Sections, files: Sequence[str]) -> str:
    """A LaTeX document that also takes in the tables, figures and trees among these files."""

    def piece(text: str, italic: bool) -> str:
        return rf"\textit{{{latex.escape(text)}}}" if italic else latex.escape(text)

    def among(start: str, end: str, command: str) -> list[str]:
        return [f"{command}{{{name}}}" for name in files if name.startswith(start) and name.endswith(end)]

    lines = [rf"\section*{{{latex.escape(title)}}}"]
    for heading, paragraphs in parts.items():
        lines += [rf"\subsection*{{{heading}}}", *("".join(piece(*it) for it in each) for each in paragraphs)]
    lines += [r"\clearpage", *among("tables/", ".tex", r"\input"), r"\clearpage"]
    lines += [*among("figures/", ".pdf", r"\bigskip\noindent\includegraphics"), r"\clearpage"]
    return latex.document(lines + among("figures/", ".tex", r"\input"))


def forests(example: Example) -> str:
    """An item's readings for LaTeX's forest package, each under its name."""
    boxes = [
        rf"\par\medskip\noindent {latex.escape(example.ambiguity.trial.name)}: \textbf{{{latex.escape(each.reading)}}}"
        rf"\par\nopagebreak\noindent{latex.FITTED}{{%"
        f"\n{tree_forest(each.tree, each.marks)}}}\n"
        for each in example.attachments
    ]
    return "".join(boxes)
