"""Tables three ways: HTML that pastes into Word, booktabs LaTeX, and CSV that a spreadsheet opens safely."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup, escape

from psyparse.report import latex
from psyparse.stats.wording import bounded, decimal, format_p

Format = Callable[[Any], str]

_FORMULA = ("=", "+", "-", "@", "\t", "\r")
_SYMBOL = re.compile(r"^(?:[nNkprtzMT]|df|SD|SE)(?= \(|$)")  # statistical symbols are set in italics
_SHORT = 22  # characters, up to which an HTML column never wraps
_LONG = 32  # characters, past which a LaTeX column wraps
_PAGE_ROWS = 40  # past which a LaTeX table breaks across pages


def probability(value: float, digits: int = 3) -> str:
    """Never 0 or 1 by rounding: .412, 3.1e-05, > .999."""
    edge = 10**-digits
    if value == 0:
        return "0"
    if 1 - edge < value < 1:
        return f"> {bounded(1 - edge, digits)}"
    return f"{value:.1e}" if value < edge else bounded(value, digits)


def p_value(value: float) -> str:
    """.014, or < .001."""
    return format_p(value, "").strip().removeprefix("= ")


def percent(value: float) -> str:
    """A share, as 81.7%."""
    return f"{value:.1%}"


def interval(low: float, high: float, form: Format = decimal) -> str:
    """[0.87, 3.35], or nothing if it is missing."""
    return (
        "" if pd.isna(low) or pd.isna(high) else f"[{form(low)}, {form(high)}]".replace("[-", "[−").replace(" -", " −")
    )


def _plain(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, Integral):
        return f"{value:,}"
    return decimal(float(value)) if isinstance(value, Real) else str(value)


@dataclass(frozen=True, eq=False)
class Table:
    """A frame as it is to be shown, without its index. `formats` words a column's values; missing ones are blank.

    Where a value in the first `grouped` columns repeats the one above, it is left out. In HTML, `markup` words a
    column in place of `formats`.
    """

    frame: pd.DataFrame
    caption: str = ""
    note: str = ""
    formats: Mapping[str, Format] = field(default_factory=dict)
    grouped: int = 0
    markup: Mapping[str, Callable[[Any], Markup]] = field(default_factory=dict)

    def _cells(self, formats: Mapping[str, Format]) -> tuple[list[bool], list[list[str]]]:
        """Which columns hold numbers, and the text of each row."""
        numeric, columns = [], []
        for name, values in self.frame.items():
            numeric.append(values.dtype.kind in "iuf")
            form = formats.get(str(name), _plain)
            cells = ["" if missing else form(value) for value, missing in zip(values, values.isna(), strict=True)]
            columns.append([re.sub("^-", "−", cell) for cell in cells] if numeric[-1] else cells)
        rows = [list(row) for row in zip(*columns, strict=True)]
        for row, above in zip(rows[:0:-1], rows[-2::-1], strict=True):
            same = next((at for at in range(self.grouped) if row[at] != above[at]), self.grouped)
            row[:same] = [""] * same
        return numeric, rows

    def html(self) -> Markup:
        """A plain `<table>` with its caption, then its note."""
        numeric, rows = self._cells({**self.formats, **self.markup})
        tight = [all(len(row[at]) <= _SHORT for row in rows) for at in range(len(numeric))]
        kinds = [' class="number"' if a else ' class="tight"' if b else "" for a, b in zip(numeric, tight, strict=True)]

        def line(tag: str, cells: list[str], opening: bool = False) -> str:
            inside = "".join(f"<{tag}{kind}>{cell}</{tag}>" for kind, cell in zip(kinds, cells, strict=True))
            return f'<tr class="group">{inside}</tr>' if opening else f"<tr>{inside}</tr>"

        head = line("th", [_SYMBOL.sub(r"<i>\g<0></i>", str(escape(name))) for name in self.frame.columns])
        body = "\n".join(line("td", list(map(escape, row)), bool(self.grouped and row[0])) for row in rows)
        caption = f"<caption>{escape(self.caption)}</caption>" if self.caption else ""
        note = f'<p class="note"><i>Note.</i> {escape(self.note)}</p>' if self.note else ""
        table = f"<table>{caption}<thead>{head}</thead><tbody>\n{body}</tbody></table>"
        return Markup(f'<div class="table"><div class="scroll">{table}</div>{note}</div>')

    __html__ = _repr_html_ = html

    def latex(self) -> str:
        """A `table` for the booktabs package, or for many rows a `longtable`. It needs graphicx, to fit the line."""
        numeric, rows = self._cells(self.formats)
        long = [max((len(row[at]) for row in rows), default=0) > _LONG for at in range(len(numeric))]
        wrapped = rf"p{{{min(0.4, 0.7 / max(sum(long), 1)):.2f}\linewidth}}"
        kinds = "".join("r" if number else wrapped if wide else "l" for number, wide in zip(numeric, long, strict=True))
        names = [_SYMBOL.sub(r"\\textit{\g<0>}", latex.escape(str(name))) for name in self.frame.columns]
        head = [r"\toprule", " & ".join(names) + r" \\", r"\midrule"]
        body = [*(" & ".join(map(latex.escape, row)) + r" \\" for row in rows), r"\bottomrule"]
        caption = [rf"\caption{{{latex.escape(self.caption)}}}"] if self.caption else []
        note = [rf"\par\smallskip\raggedright\footnotesize\textit{{Note.}} {latex.escape(self.note)}\par"]
        note = note if self.note else []
        if len(rows) > _PAGE_ROWS:
            lines = [r"{\footnotesize", rf"\begin{{longtable}}{{{kinds}}}", *(rf"{each} \\" for each in caption)]
            lines += [*head, r"\endfirsthead", *head, r"\endhead", *body, r"\end{longtable}", *note, "}"]
        else:
            lines = [r"\begin{table}[htbp]", r"\centering\small", *caption]
            lines += [latex.FITTED + "{%", rf"\begin{{tabular}}{{{kinds}}}"]
            lines += [*head, *body, r"\end{tabular}}", *note, r"\end{table}"]
        return "\n".join([*lines, ""])


def to_csv(frame: pd.DataFrame) -> str:
    """CSV at full precision. Text that a spreadsheet would run as a formula gets an apostrophe; numbers never do."""
    safe = frame.copy()
    for name, values in frame.items():
        if values.dtype.kind not in "iufb" and any(_guarded(value) is not value for value in values.unique()):
            safe[name] = values.map(_guarded)
    return safe.rename(columns=_guarded).to_csv(index=False, lineterminator="\n")


def _guarded(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return ("'" + value if value.startswith(_FORMULA) else value).replace("\r", "\n")
