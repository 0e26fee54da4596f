"""Fetching a named treebank from its makers. A download is checked in full before it takes its place."""

from __future__ import annotations

import http.client
import re
import sys
import tempfile
import urllib.request
import zipfile
from pathlib import Path

from psyparse.errors import PsyparseError
from psyparse.treebank.named import CORPORA, Corpus
from psyparse.treebank.sources import read_files

MAX_DOWNLOAD_BYTES = 2 << 30
TIMEOUT_SECONDS = 30


def fetch(name: str, source: str | Path | None = None) -> Path:
    """Download a named treebank unless it is here already, and say where it is.

    `source` stands in for the makers' address: the address or path of the same zip file.
    """
    corpus = CORPORA.get(name.lower())
    if corpus is None:
        raise PsyparseError(f'No treebank is named "{name}".\nThe names are: {", ".join(CORPORA)}.')
    if place := corpus.location():
        return place
    try:
        corpus.home.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=corpus.home.parent, prefix=".", suffix=".part") as scratch:
            _keep(corpus, _archive(corpus, str(source or ""), Path(scratch)), Path(scratch, "trees.zip"))
    except (OSError, ValueError, http.client.HTTPException, PsyparseError) as error:
        cause = str(getattr(error, "reason", error)).partition("\n")[0].rstrip(".")
        origin = corpus.url or f'NLTK\'s package "{corpus.nltk_package}" (www.nltk.org/nltk_data)'
        raise PsyparseError(
            f"Cannot fetch {corpus.name}: {cause}.\nTry again, or get {origin} on another machine and put the zip "
            f"file, or its contents, in the folder {corpus.home}"
        ) from error
    return corpus.home


def _archive(corpus: Corpus, source: str, scratch: Path) -> Path:
    if source and not re.match("https?://", source):
        return Path(source)
    print(f"Fetching {corpus.name}. Licence: {corpus.licence}.", file=sys.stderr)
    if corpus.nltk_package and not source:
        return _through_nltk(corpus.nltk_package, scratch)
    archive = scratch / "download.zip"
    with urllib.request.urlopen(source or corpus.url, timeout=TIMEOUT_SECONDS) as reply, archive.open("wb") as file:
        while block := reply.read(1 << 20):
            file.write(block)
            if file.tell() > MAX_DOWNLOAD_BYTES:
                raise ValueError(f"the download is over {MAX_DOWNLOAD_BYTES >> 30} GB, the limit")
        if reply.length:
            raise ValueError(f"the download was cut off after {file.tell():,} bytes")
    if not zipfile.is_zipfile(archive):
        raise ValueError("the reply is not a whole zip file")
    return archive


def _through_nltk(package: str, scratch: Path) -> Path:
    from nltk.downloader import Downloader, ErrorMessage

    try:
        for message in Downloader(download_dir=str(scratch)).incr_download(package, str(scratch)):
            if isinstance(message, ErrorMessage):
                raise ValueError(message.message)
    except SyntaxError as error:
        raise ValueError("the reply is not an NLTK index") from error
    return scratch / "corpora" / f"{package}.zip"


def _keep(corpus: Corpus, archive: Path, ready: Path) -> None:
    """Repack the tree files alone. Reading them checks each against its checksum in the archive."""
    files = read_files(archive, corpus.only)
    corpus.check(files, archive.name)
    lists = {f"craft-ids-{part}.txt": "\n".join(ids).encode() for part, ids in files.id_lists.items()}
    with zipfile.ZipFile(ready, "w", zipfile.ZIP_DEFLATED) as kept:
        for name, content in (files.trees | lists).items():
            kept.writestr(name.rpartition("/")[2], content)
    corpus.home.mkdir(exist_ok=True)
    ready.replace(corpus.home / ready.name)
