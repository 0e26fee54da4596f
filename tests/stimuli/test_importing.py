import csv
import io
import json

import openpyxl
import pytest

from psyparse.errors import PsyparseError
from psyparse.stimuli import check, import_stimuli, load_stimuli

ROWS = [
    ["item", "condition", "sentence", "disambiguating position"],
    [1, "plain", "While Zoë stirred the soup boiled over.", 6],
    [1, "comma", "While Zoë stirred, the soup boiled over.", 6],
    [2, "plain", "As the girl read the letter fell.", 7],
    [2, "comma", "As the girl read, the letter fell.", 7],
]
EXPECTED = {
    (str(item), condition): (sentence, "boiled" if item == 1 else "fell") for item, condition, sentence, _ in ROWS[1:]
}


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        page = book.create_sheet(title)
        for row in rows:
            page.append(row)
    book.save(path)
    return path


@pytest.fixture
def load(tmp_path):
    """Import a path or a CSV text, and load the result."""

    def run(source, like="closure", **options):
        if isinstance(source, str):
            text, source = source, tmp_path / "sheet.csv"
            source.write_bytes(text.encode(options.get("encoding", "utf-8")))
        import_stimuli(source, like=like, **options).write(tmp_path / "out.yaml", force=True)
        return load_stimuli(tmp_path / "out.yaml")

    return run


def cells(stimuli):
    return {(one.item, one.condition): (one.sentence, one.words[one.disambiguating]) for one in stimuli.trials}


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (table(ROWS), {}),
        ("\ufeffsep=;\n" + table(ROWS, delimiter=";"), {}),
        (table(ROWS, delimiter="\t"), {"encoding": "utf-16"}),
        (table([["Experiment 1: items"], ["Version", "2"], [], *ROWS[:3], [""] * 4, ROWS[0], *ROWS[3:]]), {}),
        (table([[" ITEM No. ", "Cond", "Stimulus", "disambPos", "", ""], *ROWS[1:]]), {}),
        (table([["", *ROWS[0]], *([at, *row] for at, row in enumerate(ROWS[1:]))], quoting=csv.QUOTE_ALL), {}),
        (table([ROWS[0], ["1.0", *ROWS[1][1:3], "6.0"], ["", *ROWS[2][1:]], ROWS[3], [2, "Comma", *ROWS[4][2:]]]), {}),
        (table([ROWS[0], *([*row[:3], "boiled" if row[0] == 1 else "fell"] for row in ROWS[1:])]), {}),
        (table(ROWS[1:]), {"item": "A", "condition": "B", "disambiguating": "D"}),
        (table([row[:1] + row[2:] for row in ROWS]), {"in_order": ["plain", "comma"]}),
        (table([*ROWS, [3, "filler", "It rained all day.", 2]]), {"where": ["condition=p*", "condition=comma"]}),
        (
            "plain,comma\n"
            'While Zoë stirred the soup _boiled_ over.,"While Zoë stirred, the soup _boiled_ over."\n'
            'As the girl read the letter _fell_.,"As the girl read, the letter _fell._"',
            {},
        ),
        (
            "id;plain;comma;disamb word\n"
            "1;While Zoë stirred the soup boiled over.;While Zoë stirred, the soup boiled over.;boiled\n"
            "2;As the girl read the letter fell.;As the girl read, the letter fell.;fell",
            {},
        ),
        (
            "item;condition;r1;r2;r3;r4\n1;plain;While Zoë stirred;;the soup;boiled over.\n"
            "1;comma;While Zoë stirred;,; the soup;boiled over.\n2;plain;As the girl read;NA;the letter;fell.\n"
            "2;comma;As the girl read,;;the letter;fell.",
            {"disambiguating": "r4"},
        ),
        (
            "item;condition;sentence\n1;plain;While Zoë stirred / the soup / _boiled_ over.\n"
            "1;comma;While Zoë stirred, / the soup / _boiled_ over.\n2;plain;As the girl read|the letter|_fell_.\n"
            "2;comma;As the girl read,|the letter|_fell_.",
            {},
        ),
    ],
)
def test_many_layouts_are_one_experiment(load, text, options):
    stimuli = load(text, **options)
    assert cells(stimuli) == EXPECTED
    assert stimuli.controls == {"plain": "comma"}
    assert [list(trial.readings) for trial in stimuli.trials[:2]] == [["object", "subject"], ["subject"]]
    assert [(one.condition, str(one)) for one in stimuli.predictions] == [("plain", "object > subject")]


def test_position_columns_go_with_their_sentences(load):
    rows = [["disambPosUnamb", "disambPosAmb", "ambiguous", "unambiguous"]]
    rows += [[6, 5, "We knew the way was long.", "We knew that the way was long."]]
    assert [word for _, word in cells(load(table(rows), like="np_s")).values()] == ["was", "was"]


def test_spellings_of_a_condition_stand_for_the_commonest(load):
    rows = [[f"{item}E+00", name, "It fell down.", 2] for item, name in enumerate(["PLAIN", "plain.", "plain"], 1)]
    assert list(cells(load(table([ROWS[0], *rows, ROWS[4]]))))[:2] == [("1", "plain"), ("2", "plain")]


def test_several_condition_columns_become_factors(load):
    rows = [[1, length, verb, "It _fell_ down."] for length in ("short", "long") for verb in ("plain", "odd")]
    stimuli = load(table([["item", "length", "verb", "sentence"], *rows]), condition=["length", "verb"])
    assert stimuli.design.factors == {
        "length": {"short": ("short_plain", "short_odd"), "long": ("long_plain", "long_odd")},
        "verb": {"plain": ("short_plain", "long_plain"), "odd": ("short_odd", "long_odd")},
    }


def test_a_position_that_misses_the_controls_extra_word_is_noted(load):
    rows = [ROWS[0], [1, "bare", "We knew the way was long.", 5], [1, "that", "We knew that the way was long.", 5]]
    assert any("not the same in its control" in note.text for note in check(load(table(rows), like="np_s")).notes)


def test_workbooks(load, tmp_path):
    path = workbook(tmp_path / "book.xlsx", readme=[["Written in May"]], items=ROWS)
    assert cells(load(path)) == EXPECTED
    workbook(path, first=ROWS[:3], second=ROWS)
    with pytest.raises(PsyparseError, match="--sheet"):
        load(path)
    assert cells(load(path, sheet="Second")) == EXPECTED


def test_nothing_is_lost_and_text_stays_text(load):
    sentence = "=1+1 <script> $x$ \\input{a} #1: snake_case “so” didn\\'t *run* {at}, all"
    stimuli = load(
        table([["Title # 1"], ["id", "sentence", "x", "x", ""], ["010", sentence, "no", "1.10", "a: b"], [7]])
    )
    (trial,) = stimuli.trials
    assert (trial.item, trial.sentence) == ("010", sentence.replace("*", "").replace("\\'", "'"))
    assert trial.extra == {"x (C)": "no", "x (D)": "1.10", "column E": "a: b"}
    assert stimuli.text.startswith("# Title # 1\n# Row 4: 7\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (table([row[:1] + row[2:] for row in ROWS]), r"(?s):3: item 1 is also in row 2.*--in-order"),
        (table([row[1:] for row in ROWS]), "--item"),
        (table([*ROWS, [3, "plain", "It fell.", 0]]), ":6: there is no word 0"),
        (table([*ROWS, [3, "plain", "It fell and fell.", "fell"]]), ":6: .* 2 times"),
        (table([*ROWS, [3, "plain", "It _fell_ down.", 3]]), ':6: .*"fell" by its marker'),
        (table([*ROWS, [3, "", "It fell.", 2]]), ":6: .* no condition"),
        (table([*ROWS, [3, "plain", "#REF!", 2]]), ":6: .*error value"),
        ("item,sentence\n1,As he ate *the* pie fell.\n2,As he ate, *the* pie fell.", ":3: .*more cells"),
        ('item,sentence\n1,"As he ate *the* pie fell.\n2,As he ate *the* pie fell.', ":2: a quote mark"),
        ("item,sentence,Sentence\n1,As he ate it fell.,As he ate it sank.", "--sentence"),
        ("item,start,end\n1,As the old man ate,the pie fell down.", "--regions"),
        ("a;b;disambPos\nWe knew it was.;We knew that it was.;4", "--disambiguating"),
        (table([*ROWS, [1, "x", "We knew it was so.", 4], [1, "y", "We knew that it was so.", 5]]), "--where"),
        ("item,sentence\n", "no sentences"),
        ("", "is empty"),
    ],
)
def test_what_is_ambiguous_is_refused(load, text, message):
    with pytest.raises(PsyparseError, match=message):
        load(text)


def test_syntaxgym(load, tmp_path):
    def condition(name, *regions):
        numbered = [{"region_number": at, "content": text} for at, text in enumerate(regions, 1)]
        return {"condition_name": name, "regions": numbered}

    versions = [condition(name, "As he ate", cue, " the pie", "fell off") for name, cue in (("a", ""), ("b", ","))]
    suite = {
        "region_meta": {"1": "Start", "2": "Comma", "3": "Noun", "4": "Verb"},
        "predictions": [{"type": "formula", "formula": "(4;%a%) > (4;%b%)"}],
        "items": [{"item_number": 1, "conditions": versions}],
    }
    (tmp_path / "suite.json").write_text(json.dumps(suite))
    stimuli = load(tmp_path / "suite.json", critical="noun")
    assert cells(stimuli)["1", "b"] == ("As he ate, the pie fell off", "fell")
    assert [trial.critical for trial in stimuli.trials] == [3, 4]


def test_the_command_shows_its_work_and_keeps_an_edited_file(cli, tmp_path):
    (tmp_path / "mine.csv").write_text(table(ROWS), encoding="utf-8")
    assert "the soup _boiled_ over." in cli("import", "mine.csv", "--like", "closure").stdout
    (tmp_path / "mine.yaml").write_text("edited")
    result = cli("import", "mine.csv")
    assert (result.returncode, (tmp_path / "mine.yaml").read_text()) == (2, "edited")
    assert "--force" in result.stderr


def as_imported(text):
    return " ".join(text.replace("\\'", "'").split())


@pytest.mark.parametrize("name", ["ClassicGP", "AttachmentAmbiguity", "RelativeClause"])
def test_sap_files_keep_every_cell(data, load, name):
    path = data / f"sap/items_{name}.csv"
    header, *rows = csv.reader(path.read_text("utf-8").splitlines())
    trials = load(path, like="rc_attachment", **{"disambiguating": "C"} if name == "RelativeClause" else {}).trials
    by_sentence = {(trial.item, trial.sentence): trial for trial in trials}
    columns = [at for at, heading in enumerate(header) if heading in ("Sentence", "ambiguous", "unambiguous")]
    assert len(trials) == len(rows) * len(columns)
    for row, at in ((row, at) for row in rows for at in columns):
        trial = by_sentence[row[0], as_imported(row[at])]
        assert trial.condition.startswith(row[1])
        assert row[at].split()[int(row[at - 1]) - 1].startswith(trial.words[trial.disambiguating])
        assert sorted(trial.extra.values()) == sorted(
            " ".join(cell.split()) for cell in row[columns[-1] + 1 :] if cell.strip()
        )


@pytest.mark.parametrize(
    ("sheet", "options", "count"),
    [
        ("NPSNPZMVRR", {}, 144),
        ("MultiHighLow attachment (Dillon", {"in_order": ["multi", "high", "low"]}, 72),
        ("ORCSRC (Staub, 2010)", {"in_order": ["subject", "object"]}, 48),
        ("agreement subset", {}, 36),
        ("Fillers", {}, 39),
    ],
)
def test_the_sap_workbook(data, load, sheet, options, count):
    path = data / "sap/Items for all subsets.xlsx"
    trials = load(path, like="rc_attachment", sheet=sheet, **options).trials
    texts = {as_imported(str(cell)) for row in openpyxl.load_workbook(path)[sheet].values for cell in row}
    assert len(trials) == count
    assert {trial.sentence for trial in trials} <= texts


@pytest.mark.parametrize(("name", "like"), [("npz_ambig", "closure"), ("mvrr", "reduced_relative")])
def test_the_syntaxgym_suites(data, load, name, like):
    path = data / f"syntaxgym/{name}.json"
    stimuli = load(path, like=like)
    expected = {
        (str(item["item_number"]), one["condition_name"]): [region["content"] for region in one["regions"]]
        for item in json.loads(path.read_text("utf-8"))["items"]
        for one in item["conditions"]
    }
    assert len(stimuli.controls) == 2 and cells(stimuli).keys() == expected.keys()
    for cell, (sentence, word) in cells(stimuli).items():
        assert sentence.replace(" ", "") == "".join(expected[cell]).replace(" ", "")
        assert expected[cell][4].strip().startswith(word)


def test_a_sentence_cut_at_a_comma_into_an_empty_column_is_refused(load):
    rows = "item,sentence,notes\n1,As Ann read the book _fell_.,old\n2,%s\n"
    with pytest.raises(PsyparseError, match=r'sheet.csv:3: the sentence seems to go on in notes: "the book'):
        load(rows % "As Ann read, the book _fell_.")
    assert len(load(rows % "As Ann read the book _fell_,Did it fall?").trials) == 2


@pytest.mark.parametrize(
    ("cell", "sentence"),
    [
        ("As Ann read/the book/_fell_ down.", "As Ann read the book fell down."),
        ("As Ann read / the and/or book / _fell_.", "As Ann read the and/or book fell."),
        ("As he/she read the book _fell_.", "As he/she read the book fell."),
    ],
)
def test_slashes_between_regions(load, cell, sentence):
    assert cells(load(f"item,sentence\n1,{cell}\n")) == {("1", ""): (sentence, "fell")}


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("item,sentence,critical word\n1,As Ann read the book fell.,fell", '--disambiguating "critical word"'),
        ("item,sentence,control\n1,She knows it is so.,She knows that it is so.", '"control" holds sentences too'),
        ("item,a,b,tree\n1,She knows it is so.,He knows it is so.,(S (NP PRP))", '"tree" is only kept'),
        ("item,sentence\n1,As Ann read the book _fell_.\n2,It rained all day.", "No word is marked in: 2."),
    ],
)
def test_what_may_have_been_meant_otherwise_is_noted(tmp_path, text, note):
    (tmp_path / "sheet.csv").write_text(text)
    (found,) = import_stimuli(tmp_path / "sheet.csv", like="rc_attachment").notes
    assert note in found
