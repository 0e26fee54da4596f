"""Hostile input, in a process with capped memory and time: the only outcomes are a result and our own error."""

import gzip
import subprocess
import sys
import zipfile

import pytest

pytest.importorskip("resource")

SCRIPT = """
import os, resource, sys
os.environ["OPENBLAS_NUM_THREADS"] = "1"
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
if sys.platform == "linux":
    resource.setrlimit(resource.RLIMIT_AS, (1500 << 20, 1500 << 20))
from psyparse.errors import PsyparseError
from psyparse.search import search
for pattern, treebank in zip(sys.argv[1::2], sys.argv[2::2]):
    try:
        print(search(pattern, treebank).nodes)
    except PsyparseError as error:
        print("refused", repr(str(error)))
"""


def outcomes(cases):
    arguments = [str(part) for case in cases for part in case]
    done = subprocess.run([sys.executable, "-c", SCRIPT, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_long_and_deep_files(tmp_path):
    units = ["(", ")", "(S ", "(\n", "()", "()\n", "/*\n", " ", "x\n", "( (", ")(", "(a b) x "]
    bodies = [unit * (1_000_000 // len(unit)) for unit in units]
    bodies += ["(S " * 200_000 + "(NN a)" + ")" * 200_000, "#" + ")" * 1_000_000 + " x"]
    for number, body in enumerate(bodies):
        (tmp_path / f"{number}.mrg").write_text("(S (NN a))\n" * 3 + body)
    results = outcomes(("NN", tmp_path / f"{number}.mrg") for number in range(len(bodies)))
    assert len(results) == len(bodies)
    assert all(each in ("2", "3") or each.startswith("refused") for each in results), results


def test_archive_bombs(tmp_path):
    megabytes = b" " * (8 << 20)
    (tmp_path / "a.mrg.gz").write_bytes(gzip.compress(megabytes) * 500)
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("a.mrg", megabytes * 17)
    results = outcomes([("NN", tmp_path / "a.mrg.gz"), ("NN", tmp_path / "a.zip")])
    assert ["past the limit" in each for each in results] == [True, True]


def test_runaway_patterns():
    patterns = ["__=a " + ": (__ " * 30 + ": =a" + ")" * 30, "/(?R)/", "/(" + "abcdefghi|" * 1000 + "){99999}/"]
    assert [each[:7] for each in outcomes((pattern, "starter") for pattern in patterns)] == ["refused"] * 3
