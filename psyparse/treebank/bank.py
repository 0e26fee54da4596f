"""A treebank: its sentences, read when first needed, and what is known of it without reading them."""

from __future__ import annotations

import gc
import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from psyparse.errors import PsyparseError
from psyparse.files import cache_dir, write_atomically
from psyparse.store import key_of, read_arrays, write_arrays
from psyparse.treebank.brackets import Contents, Reader, Sentence, SetAside, unreadable
from psyparse.treebank.normalising import normalise
from psyparse.treebank.scheme import Scheme, load_scheme
from psyparse.treebank.sources import ARCHIVE, Files
from psyparse.treebank.tree import EMPTY, Tree

VERSION = 1  # of reading and normalising: a change to either one's results must raise it
USER_SUPPLIED = "user-supplied"


@contextmanager
def paused_collector() -> Iterator[None]:
    """Trees hold no cycles, and looking for some while millions are made would double the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.freeze()  # and back: this puts them all in the oldest generation, unexamined
            gc.unfreeze()
            gc.enable()


class _Listing(NamedTuple):
    """For each sentence its file, line and number of tokens; and what was left out."""

    files: tuple[str, ...]
    lines: tuple[int, ...]
    lengths: tuple[int, ...]
    set_aside: tuple[SetAside, ...]

    @classmethod
    def of(cls, contents: Contents) -> _Listing:
        files, lines = (
            tuple(each.file for each in contents.sentences),
            tuple(each.line for each in contents.sentences),
        )
        return cls(files, lines, tuple(contents.lengths), tuple(contents.set_aside))


class _Source:
    """What a treebank and all selections from it share. It holds the very bytes that the digest was taken from."""

    def __init__(self, files: Files, scheme: Scheme, encoding: str, given: Contents | None = None) -> None:
        self.files, self.scheme, self.encoding, self.given = files, scheme, encoding, given
        self.normalised: dict[bool, dict[int, Tree]] = {False: {}, True: {}}

    def __reduce__(self) -> tuple[Any, ...]:
        return _Source, (self.files, self.scheme, self.encoding, self.given)

    @cached_property
    def digest(self) -> str:
        contents = self.files.trees.values() if self.given is None else [repr(self.given.lengths).encode()]
        hashes = [hashlib.sha256(content).hexdigest() for content in contents]
        trees = [_written(each.tree) for each in self.given.sentences] if self.given else []
        return key_of("treebank", VERSION, hashes, trees, self.scheme.digest, self.encoding)

    @cached_property
    def contents(self) -> Contents:
        if self.given is not None:
            return self.given
        reader = Reader(self.scheme)
        with paused_collector():
            read = {name: reader.read(self._text(name), name) for name in self.files.trees}
        _set_aside_second_copies(read, self.files.trees)
        whole = Contents([], [], [])
        for part in read.values():
            whole.sentences.extend(part.sentences)
            whole.lengths.extend(part.lengths)
            whole.set_aside.extend(part.set_aside)
        malformed = [each for each in whole.set_aside if each.malformed]
        if len(malformed) > len(whole.sentences):
            verdict = (
                f"{len(malformed):,} of the treebank's {len(malformed) + len(whole.sentences):,} trees cannot be read"
            )
            raise unreadable(malformed[0].file, malformed, verdict)
        if not whole.sentences:
            raise PsyparseError(f"{next(iter(read))}: the treebank has no sentences.\nCheck that it is the right one.")
        return whole

    def _text(self, name: str) -> str:
        try:
            return self.files.trees[name].decode(self.encoding)
        except UnicodeError as error:
            line = self.files.trees[name].count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise PsyparseError(
                f"{name}:{line}: the text is not in {self.encoding}.\nName its encoding with --encoding, such as "
                "latin-1, cp1252 or utf-16, or save it as UTF-8."
            ) from error

    @cached_property
    def listing(self) -> _Listing:
        if self.given is not None or self.files.size < 100_000:
            return _Listing.of(self.contents)
        names = list(self.files.trees)
        entry = cache_dir() / "indexes" / f"{key_of('listing', self.digest, names)}.safetensors"
        with suppress(PsyparseError):
            arrays, header = read_arrays(entry)
            file, lines, lengths = map(tuple, arrays["sentences"].tolist())
            set_aside = tuple(SetAside(*each) for each in header["set_aside"])
            return _Listing(tuple(names[at] for at in file), lines, lengths, set_aside)
        listing = _Listing.of(self.contents)
        number = {name: at for at, name in enumerate(names)}
        table = np.array([[number[name] for name in listing.files], listing.lines, listing.lengths], np.int32)
        with suppress(PsyparseError):  # the cache only saves time here
            write_arrays(entry, {"sentences": table}, {"set_aside": listing.set_aside})
        return listing


def _set_aside_second_copies(read: dict[str, Contents], content: dict[str, bytes]) -> None:
    """Some corpora give their trees twice, the second time with notes added to the words. The plainer file stays."""
    first: dict[tuple[int, ...], str] = {}
    for name in sorted(read, key=lambda name: len(content[name])):
        sentences, lengths, set_aside = read[name]
        if len(lengths) < 20 or (other := first.setdefault(tuple(lengths), name)) == name:
            continue
        pairs = zip(read[other].sentences, sentences, strict=True)
        annotated = (
            plain.word != noted.word and noted.word.startswith(plain.word)
            for one, two in pairs
            for plain, noted in zip(one.tree.tokens(), two.tree.tokens(), strict=True)
        )
        if sum(annotated) > 0.9 * sum(lengths):
            reason = f"the same {len(lengths):,} trees as {other}, with notes on the words"
            read[name] = Contents([], [], [SetAside(name, 1, reason, sum(lengths)), *set_aside])


@dataclass(frozen=True, eq=False, repr=False)
class Treebank:
    """Sentences with their trees. Get one from `load_treebank` or `Treebank.from_trees`."""

    name: str
    _source: _Source
    kind: str = USER_SUPPLIED
    licence: str = ""
    citation: str = ""
    _chosen: tuple[int, ...] | None = field(default=None)

    @classmethod
    def from_files(cls, files: Files, name: str, scheme: Scheme, encoding: str, **about: Any) -> Treebank:
        """The treebank in files that have been read, with its `kind`, `licence` and `citation` if they are known."""
        return cls(name, _Source(files, scheme, encoding), **about)

    @classmethod
    def from_trees(
        cls, trees: Iterable[Tree], name: str = "trees", scheme: str | Path | Scheme | None = None, **about: Any
    ) -> Treebank:
        """A treebank of these trees, as written or normalised; `kind`, `licence` and `citation` may be given too."""
        sentences = [Sentence(tree, name, line) for line, tree in enumerate(trees, 1)]
        lengths = [len(each.tree.tokens()) for each in sentences]
        if 0 in lengths:
            raise PsyparseError(f"{name}: tree {lengths.index(0) + 1} has no words.\nLeave it out.")
        return cls(name, _Source(Files(), load_scheme(scheme), "", Contents(sentences, lengths, [])), **about)

    def __repr__(self) -> str:
        return f"<Treebank {self.name}>"

    def __len__(self) -> int:
        return len(self._source.listing.lines if self._chosen is None else self._chosen)

    def _mine(self, column: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(column if self._chosen is None else [column[at] for at in self._chosen])

    @property
    def scheme(self) -> Scheme:
        """Its annotation scheme."""
        return self._source.scheme

    @cached_property
    def digest(self) -> str:
        """Stands for the content, scheme, encoding and reader, wherever the files lie and whatever their names."""
        return self._source.digest if self._chosen is None else key_of(self._source.digest, self._chosen)

    @cached_property
    def sentences(self) -> tuple[Sentence, ...]:
        """The trees as written, function tags and empty elements kept. Each has at least one token."""
        return self._mine(self._source.contents.sentences)

    @cached_property
    def files(self) -> tuple[str, ...]:
        """Each sentence's file."""
        return self._mine(self._source.listing.files)

    @cached_property
    def lines(self) -> tuple[int, ...]:
        """The line on which each sentence begins."""
        return self._mine(self._source.listing.lines)

    @cached_property
    def lengths(self) -> tuple[int, ...]:
        """Each sentence's number of tokens as written: punctuation counts, empty elements do not."""
        return self._mine(self._source.listing.lengths)

    @property
    def tokens(self) -> int:
        """The number of tokens as written."""
        return sum(self.lengths)

    @property
    def set_aside(self) -> tuple[SetAside, ...]:
        """What the files hold that is not among the sentences."""
        return self._source.listing.set_aside

    @property
    def skipped(self) -> tuple[str, ...]:
        """Files in its folder or archive that were not taken for tree files."""
        return tuple(self._source.files.skipped)

    @property
    def id_lists(self) -> dict[str, list[str]]:
        """The documents of each part of the makers' split, where lists of them came with the files."""
        return self._source.files.id_lists

    def note_on_set_aside(self) -> str:
        """A few lines for the terminal on what was left out; "" if nothing was."""
        unread = [f"{self.name}: the archive {name} was not read." for name in self.skipped if ARCHIVE.search(name)]
        if not self.set_aside:
            return "\n".join(unread[:5])
        named = [each for each in self.set_aside if each.malformed or each.tokens]
        malformed = sum(each.malformed for each in named)
        return "\n".join(
            [
                f"{self.name}: {len(self.set_aside):,} set aside ({malformed:,} malformed), with "
                f"{sum(each.tokens for each in named):,} tokens. `psyparse corpus info` lists them.",
                *(f"  {each}" for each in named[:5]),
                *unread[:5],
            ]
        )

    def normalised(self, empties: bool) -> tuple[Tree, ...]:
        """The sentences' normalised trees."""
        done, sentences = self._source.normalised[empties], self._source.contents.sentences
        chosen = range(len(sentences)) if self._chosen is None else self._chosen
        with paused_collector():
            done.update({at: normalise(sentences[at].tree, self.scheme, empties) for at in chosen if at not in done})
        return tuple(done[at] for at in chosen)

    def select(self, indices: Iterable[int]) -> Treebank:
        """These sentences, in this order."""
        mine = range(len(self)) if self._chosen is None else self._chosen
        return replace(self, _chosen=tuple(mine[at] for at in indices))

    def write(self, path: str | Path) -> None:
        """Write the trees to one file in UTF-8, one a line."""
        if any(not token.word for each in self.sentences for token in each.tree.tokens()):
            raise PsyparseError(
                f"Cannot write {path}: some leaves have a tag but no word.\nGive the trees their words."
            )
        write_atomically(Path(path), "".join(f"( {_written(each.tree)} )\n" for each in self.sentences))

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}


def _written(tree: Tree) -> str:
    if tree.children:
        return f"({tree.label} {' '.join(map(_written, tree.children))})"
    word = tree.word.replace("(", "-LRB-").replace(")", "-RRB-").replace(" ", "_")
    return f"({tree.label} {word or '*' * (tree.label == EMPTY)})"
