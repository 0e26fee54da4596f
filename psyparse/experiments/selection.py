"""Ways to pick attachments out of a treebank: by a reading, by the sites that were open, or by a pattern."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from psyparse.errors import PsyparseError
from psyparse.experiments.frequencies import Configuration, Hits, configuration_of
from psyparse.experiments.samples import Draw
from psyparse.experiments.scoring import Matches
from psyparse.grammar.attachments import Attachments, attachments_of
from psyparse.grammar.paths import Kind
from psyparse.stimuli import Ambiguity, Reading
from psyparse.stimuli.problems import choose_from, listed
from psyparse.stimuli.readings import compiled
from psyparse.treebank import Scheme, Treebank

RELATIVE = "relative"
_NO_LETTERS = re.compile(r"-[lr][rsc]b-|[\W_]")  # a treebank spells "(" as -LRB-
Finder = Callable[[Draw, Attachments, bool], np.ndarray]


@dataclass(frozen=True)
class Selection:
    """A set of cases. A case is a word's attachment, or under a pattern over whole trees a sentence.

    Combine selections with `|`, `&` and `-`.
    """

    name: str
    find: Finder  # gives the cases as sorted rows of the draw's table; a sentence stands as its first row
    of_words: bool = True

    def rows(self, treebank: Treebank, empties: bool = False) -> np.ndarray:
        """The cases in a treebank, as rows of its `attachments_of`."""
        return self.find(Draw(treebank, ()), attachments_of(treebank, empties), empties)

    def sentences(self, treebank: Treebank, empties: bool = False) -> np.ndarray:
        """The sentences that hold a case, by index."""
        return np.unique(attachments_of(treebank, empties).sentence[self.rows(treebank, empties)])

    def named(self, name: str) -> Selection:
        """The same cases, as notes and manifests should call them."""
        return replace(self, name=name)

    def require_words(self) -> None:
        """Refuse a selection of whole sentences."""
        if not self.of_words:
            raise PsyparseError(
                f'"{self.name}" picks whole sentences, and names no attachment in them.\n'
                "Write the pattern over incremental trees, with {anchor}, {path} or {foot}."
            )

    def _with(self, other: Selection, word: str, combine: Callable[..., np.ndarray]) -> Selection:
        if self.of_words or other.of_words:
            self.require_words()
            other.require_words()
        name = f"{self.name} {word} {other.name}"
        return Selection(name, lambda *where: combine(self.find(*where), other.find(*where)), self.of_words)

    def __or__(self, other: Selection) -> Selection:
        return self._with(other, "or", np.union1d)

    def __and__(self, other: Selection) -> Selection:
        return self._with(other, "and", np.intersect1d)

    def __sub__(self, other: Selection) -> Selection:
        return self._with(other, "but not", np.setdiff1d)


def by_configuration(name: str, *searches: tuple[Reading, Configuration]) -> Selection:
    """Attachments that a reading matches in its configuration, for any of the pairs."""

    def find(draw: Draw, table: Attachments, empties: bool) -> np.ndarray:
        hits = {reading: Hits(reading, draw, table, empties) for reading in dict(searches)}
        return np.unique(np.concatenate([hits[reading].within(where) for reading, where in searches]))

    return Selection(name, find)


def anywhere(name: str, *readings: Reading) -> Selection:
    """Attachments that any of these readings matches, whatever the left context."""
    return by_configuration(name, *((reading, Configuration()) for reading in readings))


def by_reading(
    name: str, ambiguities: Sequence[Ambiguity], matches: Sequence[Matches], grain: str, condition: str | None = None
) -> Selection:
    """What the frequency search counts for a reading of some items, at one grain."""
    searches = [
        (reading, configuration_of(ambiguity, match, reading, grain))
        for ambiguity, match in zip(ambiguities, matches, strict=True)
        if condition in (None, ambiguity.trial.condition) and (reading := ambiguity.trial.readings.get(name))
    ]
    if not searches:
        known = dict.fromkeys(each for ambiguity in ambiguities for each in ambiguity.trial.readings)
        raise PsyparseError(f'No item has a reading "{name}".\n{choose_from(name, known)}')
    return by_configuration(name, *dict.fromkeys(searches))


def by_sites(scheme: Scheme, sites: int, phrase: str = RELATIVE) -> Selection:
    """A phrase that joins a noun phrase while at least `sites` noun phrases are on the right frontier.

    A relative clause is taken broadly, as any clause under a noun phrase, whatever word it begins with.
    """
    label = scheme.relative_clause if phrase.lower() == RELATIVE else phrase
    label = label.upper() if label.upper() in scheme.phrases else label
    if label not in scheme.tags and scheme.phrases and label not in scheme.phrases:
        choices = choose_from(phrase, [RELATIVE, *scheme.phrases])
        raise PsyparseError(f'"{phrase}" is not a label of the {scheme.name} scheme.\n{choices}')
    noun = scheme.noun_phrase
    search = Reading(noun, path=(label,)), Configuration(sites=((noun, sites),))
    return by_configuration(f"{label} with {sites} or more {noun} sites", search)


def ambiguous(scheme: Scheme, phrase: str = RELATIVE) -> Selection:
    """A phrase that could have joined more than one noun phrase (Sturt et al., 2003, section 5.3.1)."""
    return by_sites(scheme, 2, phrase).named(f"ambiguous {phrase}")


def unambiguous(scheme: Scheme, phrase: str = RELATIVE) -> Selection:
    """A phrase that had one noun phrase to join."""
    return (by_sites(scheme, 1, phrase) - by_sites(scheme, 2, phrase)).named(f"unambiguous {phrase}")


def at_site(site: int, like: Selection, treebank: Treebank, empties: bool = False) -> Selection:
    """Phrases of the kinds that `like` selects, at the lowest node with their anchor's label (site 1), or the next."""
    like.require_words()
    table = attachments_of(treebank, empties)
    paths = [table.paths[at] for at in np.unique(table.path[like.rows(treebank, empties)])]
    anchors = sorted({path.anchor for path in paths if path.kind == Kind.BELOW})
    if len(anchors) > 1:
        raise PsyparseError(
            f'A site is counted among nodes with one label, and "{like.name}" joins {listed(anchors)}.\n'
            "Select phrases that join one of them, or name a reading as the place to go."
        )
    starts = tuple(sorted({path.spine[0] for path in paths}))
    return anywhere(f"{' or '.join(starts)} at site {site}", Reading("".join(anchors), site, starts))


def by_pattern(pattern: str) -> Selection:
    """The words that an incremental pattern matches, or the sentences that any other does, as `search` finds them."""
    if compiled(pattern).incremental:
        return anywhere(pattern, Reading(pattern=pattern))

    def find(draw: Draw, table: Attachments, empties: bool) -> np.ndarray:
        from psyparse.search import search

        found = list(search(pattern, draw.treebank).sentence_indices)
        if draw.added is not None:
            found += [len(draw.treebank) + at for at in search(pattern, draw.added).sentence_indices]
        return table.row_start[found]

    return Selection(pattern, find, of_words=False)


def texts_of(table: Attachments) -> list[str]:
    """Each sentence's `text_of`."""
    words = np.array([text_of(word) for word in table.vocabulary], object)[table.word]
    return ["".join(each) for each in np.split(words, table.row_start[1:-1])]


def text_of(text: str) -> str:
    """What two copies of a sentence share, however they are split, capitalised and punctuated."""
    return _NO_LETTERS.sub("", text.casefold())
