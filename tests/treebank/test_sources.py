import bz2
import gzip
import json
import lzma
import pickle
import re
import shutil
import zipfile

import pytest

from psyparse.errors import PsyparseError
from psyparse.treebank import Treebank, load_treebank, standard_split

TEXT = "( (S (NP (NN café)) (VP (VBD closed))) )\n( (NP (NN mill)) )\n"


def words(treebank):
    return [token.word for each in treebank.sentences for token in each.tree.tokens()]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "bank" / "inner").mkdir(parents=True)
    files = {"a.mrg": TEXT, "inner/b.txt": TEXT, "README": "(S (NN sample))", "notes.txt": "Notes.", "a.mrg~": TEXT}
    for name, text in (files | {".hidden.mrg": TEXT}).items():
        (tmp_path / "bank" / name).write_text(text, "utf-8")
    return tmp_path / "bank"


@pytest.mark.parametrize("packing", ["", "zip", "gztar", "xztar"])
def test_folders_and_archives(folder, packing):
    treebank = load_treebank(shutil.make_archive(folder, packing, folder) if packing else folder)
    assert treebank.files == ("a.mrg", "a.mrg", "inner/b.txt", "inner/b.txt") and treebank.lines == (1, 2, 1, 2)
    assert treebank.skipped == ("README", "a.mrg~", "notes.txt")
    assert treebank.digest == load_treebank(folder).digest


@pytest.mark.parametrize(("ending", "pack"), [("gz", gzip.compress), ("bz2", bz2.compress), ("xz", lzma.compress)])
def test_packed_files_whole_and_cut(tmp_path, ending, pack):
    file = tmp_path / f"a.PSD.{ending}"
    file.write_bytes(pack(TEXT.encode()))
    assert words(load_treebank(tmp_path)) == ["café", "closed", "mill"]
    file.write_bytes(file.read_bytes()[:-12])
    with pytest.raises(PsyparseError, match="cannot be read"):
        load_treebank(file)


def test_a_packed_twin_is_not_counted_twice(folder):
    (folder / "a.mrg.gz").write_bytes(gzip.compress(TEXT.encode()))
    shutil.make_archive(folder / "all", "zip", folder / "inner")
    treebank = load_treebank(folder)
    assert len(treebank) == 4 and "all.zip was not read" in treebank.note_on_set_aside()


def test_globs_and_loops(folder):
    (folder / "inner" / "loop").symlink_to(folder)
    assert len(load_treebank(folder)) == 4
    assert set(load_treebank(f"{folder}/*.mrg").files) == {"a.mrg"}


def test_damaged_archives_give_trees_or_our_error(folder):
    for packing in ("zip", "gztar"):
        archive = folder.parent / shutil.make_archive(folder, packing, folder)
        whole = archive.read_bytes()
        for at in range(
            0, whole.index(b"PK\1\2") if packing == "zip" else len(whole), 3
        ):  # a zip's index has no checksum
            archive.write_bytes(whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :])
            try:
                assert words(load_treebank(archive)) == ["café", "closed", "mill"] * 2, (packing, at)
            except PsyparseError as error:
                assert archive.name in str(error)


def test_a_tar_file_cut_between_its_members(folder):
    archive = folder.parent / shutil.make_archive(folder, "tar", folder)
    whole = archive.read_bytes()
    archive.write_bytes(whole[: whole.index(b"./inner/b.txt")])
    with pytest.raises(PsyparseError, match="cannot be read"):
        load_treebank(archive)


def test_an_archive_is_never_unpacked_to_disk(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("../out.mrg", TEXT)
    assert len(load_treebank(tmp_path / "a.zip")) == 2 and not (tmp_path.parent / "out.mrg").exists()


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_another_encoding_is_an_option_that_the_error_names(tmp_path, encoding):
    (tmp_path / "a.mrg").write_text(TEXT, encoding)
    with pytest.raises(PsyparseError, match=r"(?s)a\.mrg:1: .*--encoding"):
        len(load_treebank(tmp_path))
    assert words(load_treebank(tmp_path, encoding=encoding))[0] == "café"


@pytest.mark.parametrize(
    ("spec", "options", "message"),
    [("wsj", {}, "corpus list"), ("", {}, "empty"), ("starter", {"encoding": "hex"}, "No encoding")],
)
def test_mistakes(spec, options, message):
    with pytest.raises(PsyparseError, match=message):
        load_treebank(spec, **options)


def test_a_treebank_survives_writing_and_pickling(tmp_path):
    part = load_treebank().select(range(40, 0, -2))
    part.write(tmp_path / "part.mrg")
    trees = [each.tree for each in part.sentences]
    assert [each.tree for each in load_treebank(tmp_path).sentences] == trees
    copy = pickle.loads(pickle.dumps(part))
    assert (copy.digest, copy.normalised(True)) == (part.digest, part.normalised(True))
    assert Treebank.from_trees(trees).digest != Treebank.from_trees(trees[::-1]).digest


def test_standard_splits(tmp_path):
    for number in (1, 159, 160):
        (tmp_path / f"wsj_{number:04}.mrg").write_text(TEXT, "utf-8")
    assert [part and len(part) for part in standard_split(load_treebank(tmp_path))] == [4, None, 2]
    for number in (200, 2199, 2200, 2300, 2400):
        (tmp_path / f"wsj_{number:04}.mrg").write_text(TEXT, "utf-8")
    assert [len(part) for part in standard_split(load_treebank(tmp_path))] == [4, 2, 2]
    assert standard_split(load_treebank()) is None


def test_info_and_list(cli, folder):
    (folder / "c.mrg").write_text("(NP (NN salt) (HYPH -) (ZZ water))\n(NP the old mill)\n( (CODE x) )")
    facts = json.loads(cli("corpus", "info", folder, "--json").stdout)
    assert [facts[key] for key in ("files", "sentences", "tokens", "model_tokens")] == [3, 5, 9, 7]
    assert facts["unknown_tags"] == {"ZZ": 1}
    shown = cli("corpus", "info", "--treebank", folder).stdout
    assert "2 (1 malformed), with 3 tokens" in shown and "c.mrg:2: " in shown
    assert re.search(r"starter +here .*model-written", cli("corpus", "list").stdout)


@pytest.mark.parametrize(
    ("name", "sentences", "tokens", "malformed"),
    [
        ("wsj-sample", 3914, 94_084, 0),
        ("cess-esp", 6013, 188_680, 3),
        ("masc", 33_548, 554_818, 0),
        ("craft", 30_830, 793_651, 0),
        ("naturalstories", 485, 11_729, 0),
    ],
)
def test_real_corpora(data, name, sentences, tokens, malformed):
    treebank = load_treebank(data / name if (data / name).is_dir() else name)
    assert (len(treebank), treebank.tokens) == (sentences, tokens)
    assert sum(each.malformed for each in treebank.set_aside) == malformed
    part = treebank.select(range(0, sentences, 20))
    for written, tree in zip(part.sentences, part.normalised(False), strict=True):
        assert "".join(each.word for each in tree.tokens()) == "".join(each.word for each in written.tree.tokens())
