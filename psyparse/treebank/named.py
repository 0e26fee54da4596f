"""Treebanks that have names, and `load_treebank`, which takes a name or a place."""

from __future__ import annotations

import codecs
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from psyparse.errors import PsyparseError
from psyparse.files import cache_dir
from psyparse.treebank.bank import Treebank
from psyparse.treebank.scheme import Scheme, load_scheme
from psyparse.treebank.sources import Files, read_files


@dataclass(frozen=True)
class Corpus:
    """A named treebank: what it is, and where it comes from."""

    name: str
    about: str
    kind: str
    licence: str
    citation: str
    only: str  # a regular expression for its files, among the others that come with them
    tree_files: int = 0  # how many there are at least, where that is known
    url: str = ""
    nltk_package: str = ""
    scheme: str = "penn"
    encoding: str = "utf-8"

    @property
    def home(self) -> Path:
        """Where its download is kept, and where a copy may be placed by hand."""
        return cache_dir() / "corpora" / self.name

    def location(self) -> Path | None:
        """Where it is on this machine, if it is."""
        return next((place for place in self._places() if place.is_file() or any(place.glob("[!.]*"))), None)

    def check(self, files: Files, place: str | Path) -> None:
        """Refuse a part of the treebank that would go by the name of the whole."""
        if len(files.trees) < self.tree_files:
            raise PsyparseError(
                f"{place}: {self.name} has {self.tree_files} tree files, but there are {len(files.trees)} here.\n"
                "Remove this copy and fetch it again, or give its path in place of the name."
            )

    def _places(self) -> Iterator[Path]:
        if not self.url and not self.nltk_package:
            yield Path(__file__).with_name(self.name)
        yield from self._under(os.environ.get("NLTK_DATA", "").split(os.pathsep))
        yield self.home
        if self.nltk_package:
            yield from self._under([os.path.expanduser("~/nltk_data")])
            import nltk.data  # takes seconds, so the usual places come first

            yield from self._under(nltk.data.path)

    def _under(self, nltk_folders: list[str]) -> Iterator[Path]:
        for folder in filter(None, nltk_folders if self.nltk_package else []):
            yield Path(folder, "corpora", self.nltk_package)
            yield Path(folder, "corpora", f"{self.nltk_package}.zip")


CORPORA = {
    corpus.name: corpus
    for corpus in [
        Corpus(
            "starter",
            "2,400 English sentences in six genres; comes with psyparse",
            "model-written and model-labelled",
            "MIT",
            "The starter treebank of psyparse.",
            r"\.mrg$",
        ),
        Corpus(
            "wsj-sample",
            "3,914 sentences of the Wall Street Journal, from the Penn Treebank",
            "human text",
            "Copyright 1995 Linguistic Data Consortium; fair use, for non-commercial purposes only",
            "Marcus, Santorini & Marcinkiewicz (1993). Building a large annotated corpus of English: the Penn "
            "Treebank. Computational Linguistics 19, 313-330.",
            r"\.mrg$",
            tree_files=199,
            nltk_package="treebank",
        ),
        Corpus(
            "cess-esp",
            "6,000 Spanish sentences, mostly news",
            "human text",
            "For research, with citation",
            "Martí, Taulé, Màrquez & Bertran (2007). CESS-ECE: a multilingual and multilevel annotated corpus.",
            r"\.tbf$",
            tree_files=609,
            nltk_package="cess_esp",
            scheme="cess-esp",
            encoding="latin-1",
        ),
        Corpus(
            "craft",
            "30,830 English sentences from biomedical articles",
            "human text",
            "CC BY 3.0",
            "The Colorado Richly Annotated Full Text corpus, github.com/UCDenver-ccp/CRAFT, commit 2abe82b.",
            r"\.tree$|craft-ids-(train|dev|test)\.txt$",
            tree_files=97,
            url="https://github.com/UCDenver-ccp/CRAFT/archive/2abe82b.zip",
        ),
        Corpus(
            "gum",
            "English in many written and spoken genres",
            "human text",
            "Annotations CC BY 4.0; texts under their sources' licences, some non-commercial",
            "Zeldes (2017). The GUM corpus: creating multilayer resources in the classroom. Language Resources and "
            "Evaluation 51(3), 581-612.",
            r"^([^/]+/)?(const/)?GUM_[^/]+\.ptb$",
            url="https://github.com/amir-zeldes/gum/archive/dcaa405367b3952ad1080e721528540cd8e84412.zip",
        ),
    ]
}


def load_treebank(
    spec: str | Path | Treebank = "starter", *, scheme: str | Path | Scheme | None = None, encoding: str | None = None
) -> Treebank:
    """A treebank by its name, or from a file, folder, glob or archive. Its trees are parsed when first needed."""
    if isinstance(spec, Treebank):
        return spec
    if not str(spec).strip():
        raise PsyparseError("The treebank's name is empty.\n`psyparse corpus list` shows the names.")
    corpus = CORPORA.get(spec.lower()) if isinstance(spec, str) else None
    if corpus is None:
        name = Path(os.path.abspath(spec)).name
        return Treebank.from_files(read_files(spec), name, load_scheme(scheme), _codec(encoding or "utf-8"))
    place = corpus.location()
    if place is None and Path(spec).exists():
        return load_treebank(Path(spec), scheme=scheme, encoding=encoding)
    if place is None:
        from psyparse.treebank.download import fetch

        place = fetch(corpus.name)
    files = read_files(place, corpus.only)
    corpus.check(files, place)
    about = {"kind": corpus.kind, "licence": corpus.licence, "citation": corpus.citation}
    rules = load_scheme(scheme or corpus.scheme)
    return Treebank.from_files(files, corpus.name, rules, _codec(encoding or corpus.encoding), **about)


def _codec(encoding: str) -> str:
    try:
        "".encode(encoding)
        return codecs.lookup(encoding).name
    except (LookupError, ValueError) as error:
        raise PsyparseError(f'No encoding "{encoding}".\nUsual ones are utf-8, latin-1, cp1252 and utf-16.') from error
