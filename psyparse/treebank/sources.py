"""Finding the tree files in a file, folder, glob or archive, and reading their bytes within limits."""

from __future__ import annotations

import bz2
import glob
import gzip
import io
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from psyparse.errors import PsyparseError
from psyparse.treebank.brackets import without_comments

MAX_FILE_BYTES = 128 << 20
MAX_BYTES = 512 << 20
MAX_FILES = 100_000

TREE_SUFFIXES = {".mrg", ".tree", ".trees", ".penn", ".ptb", ".psd", ".tbf", ".parse", ".brackets"}
ARCHIVE_ERRORS = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, tarfile.TarError, zlib.error)
_UNPACK: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
ARCHIVE = re.compile(r"\.(zip|tar|tgz|tar\.(gz|bz2|xz))$", re.IGNORECASE)
# Beside its tagged trees, the Penn Treebank has the same sentences as .prd and .pos files.
_NEVER = re.compile(r"^(readme|licen[cs]e)|(~|\.(bak|orig|prd|pos))$", re.IGNORECASE)
_HIDDEN = re.compile(r"(^|/)(\.[^./]|__MACOSX/)")
_TREE_AHEAD = re.compile(r"(?:\s*+[^\n]++){0,5}?\s*+\(\s*+[^\s()]*+\s*+\(")
_ID_LIST = re.compile(r"craft-ids-(train|dev|test)\.txt$")

Opener = Callable[[], Any]  # gives a binary file


@dataclass
class Files:
    """What a treebank's location holds, under relative names."""

    trees: dict[str, bytes] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)  # files that do not hold trees
    id_lists: dict[str, list[str]] = field(default_factory=dict)  # CRAFT's split
    size: int = 0

    def add(self, name: str, opener: Opener, *, asked_for: bool = False) -> None:
        """Take a file if it was asked for by name, or if its name or its first lines say that it holds trees."""
        if len(self.trees) + len(self.skipped) >= MAX_FILES:
            raise PsyparseError(f"The treebank has over {MAX_FILES:,} files, the limit.\nName a smaller folder.")
        path = PurePosixPath(name)
        unpack = _UNPACK.get(path.suffix.lower())
        plain = path.with_suffix("") if unpack else path
        sure = asked_for or (plain.suffix.lower() in TREE_SUFFIXES and not _NEVER.search(plain.name))
        if not sure and (_NEVER.search(plain.name) or ARCHIVE.search(name)):
            self.skipped.append(name)
            return
        with opener() as raw, unpack(raw) if unpack else raw as stream:
            head = stream.read(8192)
            if listed := _ID_LIST.search(name):
                self.id_lists[listed[1]] = head.decode("latin-1").split()
            # Only the brackets matter here, whatever the encoding is.
            if sure or _TREE_AHEAD.match(without_comments(head.replace(b"\0", b"").decode("latin-1"))):
                self.trees[name] = self._rest(name, head, stream)
            else:
                self.skipped.append(name)

    def _rest(self, name: str, head: bytes, stream: IO[bytes]) -> bytes:
        content = io.BytesIO()
        while head:
            self.size += content.write(head)
            if content.tell() > MAX_FILE_BYTES or self.size > MAX_BYTES:
                raise PsyparseError(
                    f"{name}: past the limit of {MAX_FILE_BYTES >> 20} MB for a file and {MAX_BYTES >> 20} MB for a "
                    "treebank, unpacked.\nSplit the file, or use a part of the treebank."
                )
            head = stream.read(1 << 20)
        return content.getvalue()


def read_files(spec: str | Path, only: str = "") -> Files:
    """The tree files at `spec`, in the order of their names. `only` is a regular expression that names must contain."""
    path = Path(os.path.expanduser(spec))
    files = Files()
    place = str(spec)
    try:
        if path.is_dir():
            root, paths = path, _walk(path)
        elif path.exists():
            root, paths = path.parent, [path]
        else:
            root, paths = _matching(str(path))
        archives = [each for each in paths if ARCHIVE.search(each.name)]
        for each in paths:
            place, name = str(each), each.relative_to(root).as_posix()
            if each not in archives and re.search(only, name):
                files.add(name, partial(open, each, "rb"), asked_for=each == path)
        # An archive beside tree files is most often the one that they were unpacked from.
        if files.trees and path.is_dir():
            files.skipped += [each.relative_to(root).as_posix() for each in archives]
            archives = []
        for each in archives:
            place, prefix = str(each), f"{each.relative_to(root).as_posix()}/" if len(archives) > 1 else ""
            for name, opener in members(each):
                if re.search(only, name):
                    files.add(prefix + name, opener)
    except (*ARCHIVE_ERRORS, lzma.LZMAError) as error:
        cause = getattr(error, "strerror", None) or error
        raise PsyparseError(f"{place}: cannot be read: {cause}.\nCheck it, or get a fresh copy.") from error
    twins = [name for name in files.trees if Path(name).suffix in _UNPACK and name.rpartition(".")[0] in files.trees]
    files.skipped = sorted(files.skipped + twins)
    files.trees = {name: files.trees[name] for name in sorted(files.trees.keys() - twins)}
    if not files.trees:
        raise PsyparseError(
            f"{spec}: no file there holds bracketed trees.\nName a file itself, or give the files the extension .mrg."
        )
    return files


def _walk(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise PsyparseError(f"{error.filename}: cannot be read: {error.strerror}.\nCheck its permissions.")

    paths: list[Path] = []
    visited = set()
    for place, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        if (real := os.path.realpath(place)) in visited:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not _HIDDEN.search(f"{name}/"))
        found = [Path(place, name) for name in sorted(names) if not _HIDDEN.search(name)]
        paths += [each for each in found if each.is_file() or each.suffix in TREE_SUFFIXES]
        if len(paths) > MAX_FILES:
            raise PsyparseError(f"{folder}: over {MAX_FILES:,} files, the limit.\nName a smaller folder.")
    return paths


def _matching(pattern: str) -> tuple[Path, list[Path]]:
    found = [Path(each).absolute() for each in glob.glob(pattern, recursive=True)]
    paths = sorted({path for each in found for path in (_walk(each) if each.is_dir() else [each])})
    if not paths:
        raise PsyparseError(
            f'No treebank "{pattern}": it is no file or folder, and matches none.\n'
            "Check the path; `psyparse corpus list` shows the treebanks that have names."
        )
    return Path(os.path.commonpath([each.parent for each in paths])), paths


def members(archive: Path) -> Iterator[tuple[str, Opener]]:
    """The ordinary files of a zip or tar archive. Each is to be read before the next is asked for."""
    if archive.suffix.lower() == ".zip":
        with zipfile.ZipFile(archive) as zipped:
            for entry in zipped.infolist():
                # zipfile unpacks the other methods in one piece, however large that turns out to be.
                if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise ValueError(f"{entry.filename} is not packed with zip's usual method, deflate")
                if not entry.is_dir() and not _HIDDEN.search(entry.filename):
                    yield entry.filename, partial(zipped.open, entry)
        return
    with tarfile.open(archive) as tarred:
        for count, member in enumerate(tarred):
            if member.offset_data + member.size > 2 * MAX_BYTES or count > 2 * MAX_FILES:
                raise ValueError(f"it unpacks to over {MAX_BYTES >> 19} MB or {2 * MAX_FILES:,} entries, the limit")
            if member.isfile() and not _HIDDEN.search(member.name):
                yield member.name.removeprefix("./"), partial(tarred.extractfile, member)
        # tarfile takes a damaged header for the end, and checksums are tested only at the true end.
        stream: Any = tarred.fileobj
        stream.seek(tarred.offset)
        if set(stream.read(1 << 22)) != {0}:
            raise ValueError("it is damaged or cut off")
