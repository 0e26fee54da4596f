"""CSV files and workbooks as rows of text, and the header among those rows."""

from __future__ import annotations

import csv
import fnmatch
import io
import re
import unicodedata
import warnings
import zipfile
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from psyparse.errors import PsyparseError
from psyparse.stimuli.loading import read_text
from psyparse.stimuli.problems import choose_from, listed

MAX_ROWS = 20_000
MAX_CELLS = 2_000_000  # in all sheets, empty ones too
MAX_UNPACKED = 20_000_000  # bytes
HEADER_WITHIN = 30  # rows
WORKBOOKS = (".xlsx", ".xlsm")
_REENCODE = 'Save it as "CSV UTF-8", or name its encoding: --encoding cp1252 (Windows), or --encoding utf-16.'

ITEM = re.compile(r"(item|set|stim(ulus)?|sent(ence)?)(id|no|nr|num|number)|item|items|id|no|nr|number|set")
CONDITION = re.compile(r"cond(ition)?s?(name|label|code)?")
SENTENCE = re.compile(r"(full|target|test)?(sentences?|stimulus|stimuli|text)")
REGION = re.compile(r"(r|reg|region|seg|segment|w|word|chunk)\d+.*")
TREE = re.compile(r"tree|parse")


class Row(NamedTuple):
    """A row that is not empty, with its number in the file."""

    number: int
    cells: tuple[str, ...]

    def cell(self, column: int) -> str:
        """The text in a column; "" past the row's end, and for the NA that R writes in an empty cell."""
        return self.cells[column] if column < len(self.cells) and self.cells[column] != "NA" else ""


@dataclass(frozen=True)
class Sheet:
    """A table. `header` is None if the first row is already an item."""

    where: str  # how messages name it
    title: tuple[Row, ...]
    header: Row | None
    rows: tuple[Row, ...]
    ragged: bool = False  # a row longer than the header may be a sentence cut at its commas

    @property
    def top(self) -> str:
        """The header's place, for messages."""
        return f"{self.where}:{(self.header or self.rows[0]).number}"

    @cached_property
    def width(self) -> int:
        """The number of columns."""
        return max(len(row.cells) for row in (self.header or Row(0, ()), *self.rows))

    @cached_property
    def keys(self) -> list[str]:
        """Each column's header, as `key` gives it."""
        return [key(self.heading(column)) for column in range(self.width)]

    def heading(self, column: int) -> str:
        """A column's header, which may be blank."""
        return self.header.cell(column) if self.header else ""

    def name(self, column: int) -> str:
        """A name that no other column has: its header, with its letter if that is blank or repeated."""
        heading = self.heading(column)
        if heading and self.keys.count(self.keys[column]) == 1:
            return heading
        return f"{heading} ({letter(column)})" if heading else f"column {letter(column)}"

    def headed(self, pattern: re.Pattern[str]) -> list[int]:
        """The columns whose header is of some kind."""
        return [column for column, each in enumerate(self.keys) if pattern.fullmatch(each)]

    def column(self, wanted: str) -> int:
        """The column with this header or, failing that, this letter."""
        columns = range(self.width)
        found = [column for column in columns if self.keys[column] and self.keys[column] == key(wanted)]
        found = found or [column for column in columns if wanted.strip() in (letter(column), self.name(column))]
        if len(found) > 1:
            letters = " or ".join(map(letter, found))
            raise PsyparseError(f'{self.where}: several columns are headed "{wanted}".\nGive a letter: {letters}.')
        if not found:
            remedy = choose_from(wanted, map(self.name, columns))
            raise PsyparseError(f'{self.where}: there is no column "{wanted}".\n{remedy} A letter will do too.')
        return found[0]

    def selected(self, rows: Sequence[Row], tests: Iterable[tuple[str, str]]) -> Sequence[Row]:
        """The rows with, in each column named, one of the values given for it. A * stands for any text."""
        wanted: dict[int, list[str]] = {}
        for name, value in tests:
            wanted.setdefault(self.column(name), []).append(folded(value.strip()).replace("[", "[[]"))
        for at, values in wanted.items():
            present = dict.fromkeys(row.cell(at) for row in rows)
            rows = [row for row in rows if any(fnmatch.fnmatchcase(folded(row.cell(at)), one) for one in values)]
            if not rows:
                raise PsyparseError(f'{self.where}: "where" leaves no row.\n{self.name(at)} is {listed(present)}.')
        return rows


def plain(name: str) -> str:
    """An item's or a condition's name, without what a spreadsheet or a typist adds: 7.0 is 7, and "a." is "a"."""
    name = unicodedata.normalize("NFKC", name)
    if re.fullmatch(r"\d(\.\d+)?E\+0?\d", name) and float(name).is_integer():
        return str(int(float(name)))
    return re.sub(r"^(\d+)[.,]0+$|(\w)\.$", r"\1\2", name)


def folded(name: str) -> str:
    """The same for all spellings of one name."""
    return plain(name).casefold()


def key(heading: str) -> str:
    """A header without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", heading).casefold()) or heading.strip()


def letter(column: int) -> str:
    """A column's letter in a spreadsheet."""
    return (letter(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def is_sentence(text: str) -> bool:
    """Whether a cell looks like a stimulus, and not like a label, an answer or a comprehension question."""
    ends = re.search(r"[.!][\"'”’)]*$", text)
    return text.count(" ") >= 2 and not text.lstrip("*_")[:1].islower() and bool(ends)


def is_marked(text: str) -> bool:
    """Whether a cell has a *critical* or a _disambiguating_ word."""
    return bool(re.search(r"\*[^\s*]+\*|(?<!\w)_[^\s_]+_(?!\w)", text))


def read_delimited(path: Path, named: Collection[str], encoding: str | None = None, remedy: str = _REENCODE) -> Sheet:
    """A CSV or TSV file. `named` are headers that the user has mentioned."""
    text = read_text(path, encoding, remedy).removeprefix("\ufeff")

    def fit(separator: str) -> tuple[int, bool, int]:
        top = io.StringIO(text[:100_000], newline="")
        rows = _rows(enumerate(csv.reader(top, delimiter=separator, skipinitialspace=True)), str(path), 200)
        at = _header_at(rows, named) or 0
        width = len(rows[at].cells) if rows else 0
        return _known(rows[at], named) if rows else 0, width > 1, sum(len(row.cells) == width for row in rows[at:])

    separator = max("\t;,", key=fit)
    # A tab is never part of a sentence, so a quote mark that opens a cell without closing it is the sentence's own.
    literal = separator == "\t" and re.search(r'(?m)(^|\t)"[^"\t\n]*" *[^"\t\n ]', text)
    quoting: Any = csv.QUOTE_NONE if literal else csv.QUOTE_MINIMAL
    text = re.sub(f'" +(?={separator}|$)', '"', text, flags=re.MULTILINE)
    file = io.StringIO(text, newline="")
    reader = csv.reader(file, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True)
    read = [0]  # the line on which each row ends

    def numbered() -> Iterable[tuple[int, list[str]]]:
        for cells in reader:
            yield read[-1] + 1, cells
            read.append(reader.line_num)

    try:
        return _sheet(str(path), _rows(numbered(), str(path)), named, ragged=True)
    except csv.Error as error:
        if "field limit" in str(error):
            raise _too_large(f"{path}:{read[-1] + 1}: a cell", f"{csv.field_size_limit():,} characters") from error
        raise PsyparseError(
            f"{path}:{read[-1] + 1}: a quote mark opens a cell here that does not end as it should ({error}).\n"
            'Put the whole cell in quotes, with each " inside it doubled; a spreadsheet program does so for you.'
        ) from error


def read_workbook(path: Path, named: Collection[str], wanted: str | None) -> dict[str, Sheet]:
    """The sheets of an XLSX file that are not empty, by name: all, or the one wanted."""
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist() if "media/" not in part.filename) > MAX_UNPACKED:
                raise _too_large(str(path), f"{MAX_UNPACKED // 10**6} MB unpacked")
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:  # they are about styles
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
            pages = {page.title: page for page in book.worksheets}
            if wanted is not None:
                chosen = wanted if wanted in pages else next((one for one in pages if key(one) == key(wanted)), None)
                if chosen is None:
                    raise PsyparseError(f'{path} has no sheet "{wanted}".\n{choose_from(wanted, pages)}')
                pages = {chosen: pages[chosen]}
            tables, budget = {}, [MAX_CELLS]
            for title, page in pages.items():
                page.reset_dimensions()  # files often misstate them
                tables[title] = _rows(enumerate(page.iter_rows(values_only=True), 1), str(path), budget=budget)
    except PsyparseError:
        raise
    except Exception as error:  # openpyxl lets a damaged file raise anything
        raise PsyparseError(
            f"Cannot read {path} as a workbook: {error}.\nSave it again as .xlsx, without a password, or as CSV."
        ) from error
    return {title: _sheet(f"{path} [{title}]", rows, named) for title, rows in tables.items() if rows}


def tidy(value: object) -> str:
    """A cell as text on one line. Spreadsheets keep the number 7 as 7.0."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = "" if value is None else str(value)
    return " ".join(unicodedata.normalize("NFC", re.sub("[\0\u200b\ufeff\xad]|_x000D_", "", text)).split())


def _rows(
    numbered: Iterable[tuple[int, Any]], where: str, first: int | None = None, budget: list[int] | None = None
) -> list[Row]:
    rows: list[Row] = []
    budget = budget or [MAX_CELLS]
    for number, cells in numbered:
        budget[0] -= max(len(cells), 1)
        if budget[0] < 0 or len(rows) > MAX_ROWS or (len(cells) > 1000 and any(cells[1000:])):
            raise _too_large(where, f"{MAX_ROWS:,} rows, 1,000 columns or {MAX_CELLS:,} cells")
        if not cells:
            continue
        texts = tuple("" if cell in (None, "") else tidy(cell) for cell in cells[:1000])
        if any(texts):
            rows.append(Row(number, texts))
        if len(rows) == first:
            break
    return rows


def _too_large(where: str, limit: str) -> PsyparseError:
    return PsyparseError(f"{where} holds more than {limit}.\nCopy the items alone into a new file.")


def _known(row: Row, named: Collection[str]) -> int:
    keys = {key(cell) for cell in row.cells if cell}
    kinds = ITEM, CONDITION, SENTENCE, REGION, TREE
    return sum(each in named or any(kind.fullmatch(each) for kind in kinds) for each in keys)


def _header_at(rows: list[Row], named: Collection[str]) -> int | None:
    """The row with most familiar headers, else the first as full as most rows, unless it holds an item."""
    top = rows[:HEADER_WITHIN]
    filled = [sum(map(bool, row.cells)) for row in top]
    labels = [at for at, row in enumerate(top) if not any(map(is_marked, row.cells))]
    known = {at: _known(top[at], named) for at in labels if 2 * filled[at] > max(filled) or filled[at] > 2}
    if any(known.values()):
        return max(known, key=known.__getitem__)
    usual = Counter(filled).most_common(1)[0][0] if filled else 0
    at = next((at for at, count in enumerate(filled) if count >= usual - 1 and count >= min(usual, 2)), None)
    return None if at is None or any(map(is_sentence, top[at].cells)) else at


def _sheet(where: str, rows: list[Row], named: Collection[str], ragged: bool = False) -> Sheet:
    if not rows:
        raise PsyparseError(f"{where} is empty.\nIt needs a header, and a row for each item or sentence.")
    at = _header_at(rows, named)
    if at is None:
        return Sheet(where, (), None, tuple(rows), ragged)
    return Sheet(where, tuple(rows[:at]), rows[at], tuple(rows[at + 1 :]), ragged)
