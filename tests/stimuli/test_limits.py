"""Whatever the input, the outcome is a result or a PsyparseError."""

import contextlib
import random
import zipfile
from pathlib import Path

import openpyxl
import pytest

from psyparse.errors import PsyparseError
from psyparse.models.catalog import model_spec
from psyparse.stimuli import import_stimuli, load_stimuli
from psyparse.stimuli.loading import parse_stimuli
from psyparse.stimuli.resolving import resolve_ready
from psyparse.treebank import load_scheme

YAML = """\
version: 1
networks: 5
readings: &both
  object: {anchor: VP, site: 1, path: [NP, NP DT]}
  subject: {above: S, path: NP}
predict: [object > subject]
conditions:
  plain: {control: comma, readings: *both}
  comma:
    readings: {subject: {anchor: S}}
factors: {pause: {with: comma, without: plain}}
items:
  - id: 1
    conditions:
      plain:
        sentence: As he ate *the* pie _fell_.
        tree: (S (SBAR IN (S (NP PRP) (VP VBD))) (NP (DT the) NN))
      comma: As he ate, the pie _fell_.
"""
CSV = """\
Title
item,condition,sentence,critical position,disambiguating word,tree
1,plain,As he ate the pie fell.,4,fell,
1,comma,"As he ate, *the* pie _fell_.",4,fell,
"""
REGIONS = "id;r1;r2;r3;note\n1;As he ate;*the* pie;_fell_ off;x\n2;As we sang,;the song;_ended_.;y\n"
PIECES = [
    *"*_()[]{}:,;#&!|>-\"'\\\t\n\r\0 .=/?%\u2028\xa0é²",
    ": ",
    "- ",
    "\n  ",
    "\n---\n",
    "<<: ",
    "-NONE-",
    "9" * 30,
]


def mutants(text, count, seed=0):
    chance = random.Random(seed)
    for _ in range(count):
        mutant = text
        for _ in range(chance.randint(1, 3)):
            at, other = chance.randrange(len(mutant) + 1), chance.randrange(len(text))
            piece = chance.choice([chance.choice(PIECES), "", text[other : other + chance.randint(1, 30)]])
            mutant = mutant[:at] + piece + mutant[at + chance.choice([0, 1, 3, 12]) :]
        yield mutant


def test_damaged_yaml(count=1500, seed=0):
    sound = 0
    for text in mutants(YAML, count, seed):
        stimuli, problems = parse_stimuli(text, Path("items.yaml"))
        assert stimuli or problems
        assert all(problem.line >= 1 for problem in problems)
        if stimuli:
            sound += len(resolve_ready(stimuli, load_scheme(), model_spec("sturt2003"))[0])
    assert 0 < sound < count


@pytest.mark.parametrize("sheet", [CSV, REGIONS])
def test_damaged_sheets(tmp_path, sheet, count=400, seed=0):
    path, read = tmp_path / "sheet.csv", 0
    for text in mutants(sheet, count, seed):
        path.write_text(text, encoding="utf-8")
        with contextlib.suppress(PsyparseError):
            imported = import_stimuli(path)
            stimuli, problems = parse_stimuli("readings: {a: {anchor: S}}\n" + imported.text, path)
            assert problems or len(stimuli.trials) == imported.sentences
            assert not any("YAML" in problem.text or "signs" in problem.text for problem in problems), text
            read += 1
    assert 0 < read < count


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 12))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BOMB, "aliases written out"),
        (f"a: &a {'x' * 100_000}\nitems: [{'*a, ' * 1000}]", "aliases written out"),
        ("items: &a [*a]", "alias"),
        ("items: " + "[" * 100_000, "nest"),
        ("a0: &a0 x\n" + "".join(f"a{n}: &a{n} [[[[*a{n - 1}]]]]\n" for n in range(1, 400)), "nest more than"),
        ("- sentence: a *b*\n  tree: " + "(S " * 3000 + "NN" + ")" * 3000, "limit"),
        ("- a *b* " + "c " * 5000, "more than 200 words"),
        ("- a *b* " + "c," * 5000, "more than 200 words"),
        ("#" * 10_000_001, "larger than 10 MB"),
        ("- &a a *b*\n" + "- *a\n" * 20_000, "more than 20,000 sentences"),
        ("- a b\n" * 1000, r"\.\.\. and more\.$"),
    ],
    ids=range(11),
)
def test_huge_yaml_is_refused(write, text, message):
    with pytest.raises(PsyparseError, match=message):
        load_stimuli(write(text))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (" " * 21_000_000, "MB unpacked"),
        ('<row r="2000000000"><c r="A2000000000"><v>1</v></c></row>', "cells"),
        ("".join(f'<row r="{n}"><c r="XFD{n}"/></row>' for n in range(1, 200)), "cells"),
        ("<row><c>", "Cannot read"),
    ],
    ids=range(4),
)
def test_huge_or_damaged_workbooks_are_refused(tmp_path, rows, message):
    openpyxl.Workbook().save(tmp_path / "empty.xlsx")
    namespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    page = f'<worksheet xmlns="{namespace}"><sheetData>{rows}</sheetData></worksheet>'
    with zipfile.ZipFile(tmp_path / "empty.xlsx") as old, zipfile.ZipFile(tmp_path / "book.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, page if name.endswith("sheet1.xml") else old.read(name), zipfile.ZIP_DEFLATED)
    with pytest.raises(PsyparseError, match=message):
        import_stimuli(tmp_path / "book.xlsx")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,c\n" + "It fell down.,It sank down.,It lay down.\n" * 7000, "20,000 sentences"),
        ("sentence" + ",x" * 500 + "\n" + ("It fell down." + ",1" * 500 + "\n") * 201, "other cells"),
        ("sentence\n" + "a " * 100_000, ":2: a cell holds more than"),
    ],
    ids=range(3),
)
def test_huge_sheets_are_refused(tmp_path, text, message):
    (tmp_path / "sheet.csv").write_text(text)
    with pytest.raises(PsyparseError, match=message):
        import_stimuli(tmp_path / "sheet.csv")


def test_deep_json_is_refused(tmp_path):
    (tmp_path / "suite.json").write_text("[" * 100_000)
    with pytest.raises(PsyparseError, match="SyntaxGym"):
        import_stimuli(tmp_path / "suite.json")
