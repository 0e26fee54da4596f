"""Plain text as sentences of the user's own words, each with its treebank tokens."""

from __future__ import annotations

import bisect
import itertools
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from psyparse.errors import PsyparseError
from psyparse.parser.limits import MAX_WORDS, Layout
from psyparse.treebank.tokens import tokenise

MAX_CHARACTERS = 5_000_000

_ENDS = re.compile(r"""[.!?…]["'”’)\]]*$""")
_OPENS = re.compile(r"""["'“‘`(\[¿¡]*(\w)""")
_UNSEEN = dict.fromkeys(map(ord, "\ufeff\u200b\u00ad"))  # marks and hyphens that no reader sees


@dataclass(frozen=True)
class Sentence:
    """`words` are what stands between spaces. `owners` gives each token's word."""

    line: int
    words: tuple[str, ...]
    tokens: tuple[str, ...]
    owners: tuple[int, ...]

    @classmethod
    def of(cls, words: list[str], line: int = 1) -> Sentence:
        """Tokenise one sentence."""
        tokens = tokenise(unicodedata.normalize("NFC", " ".join(words)))
        ends = list(itertools.accumulate(len(unicodedata.normalize("NFC", word)) + 1 for word in words))
        owners = (bisect.bisect(ends, token.start) for token in tokens)
        return cls(line, tuple(words), tuple(token.text for token in tokens), tuple(owners))


def split_sentences(text: str, layout: Layout | str = Layout.AUTO, source: str = "text") -> list[Sentence]:
    """Every word of the text, in its sentence. `source` names the text in messages."""
    if layout not in list(Layout):
        raise PsyparseError(f'There is no layout "{layout}".\nChoose one of: {", ".join(Layout)}.')
    if len(text) > MAX_CHARACTERS:
        raise PsyparseError(f"{source} has more than {MAX_CHARACTERS:,} characters.\nSplit it into several files.")
    lines = re.split(r"\r\n|[\n\r]", text.translate(_UNSEEN))
    for number, line in enumerate(lines, 1):
        if (binary := re.search(r"[\0-\b\x0e-\x1b]", line)) or re.search(r"\S *\t\s*\S", line):
            cause = "this is not plain text" if binary else "a tab stands between words, as in a table"
            raise PsyparseError(f"{source}:{number}: {cause}.\nGive the sentences alone, saved as UTF-8 text.")
    sentences = []
    for filled, run in itertools.groupby(enumerate(map(str.split, lines), 1), lambda line: bool(line[1])):
        paragraph = list(run) if filled else []
        if layout == Layout.AUTO:
            _refuse_wrapped(paragraph, source)
        stretches = [[(number, word) for word in words] for number, words in paragraph]
        for stretch in [list(itertools.chain(*stretches))] if layout == Layout.WRAPPED and filled else stretches:
            for part in [stretch] if layout == Layout.LINES else _at_stops(stretch):
                sentences.append(Sentence.of([word for _, word in part], part[0][0]))
                if len(sentences[-1].tokens) > MAX_WORDS:
                    cause = f"a sentence has more than {MAX_WORDS} tokens"
                    raise PsyparseError(f"{source}:{part[0][0]}: {cause}.\nPut each sentence on a line of its own.")
    if not sentences:
        raise PsyparseError(f"{source} has no words.\nGive at least one sentence.")
    return sentences


def _refuse_wrapped(paragraph: list[tuple[int, list[str]]], source: str) -> None:
    """Lines that all lack a full stop are a list of sentences; a mixture may be a wrapped paragraph."""
    ended = [bool(_ENDS.search(words[-1])) for _, words in paragraph]
    for at, ((number, words), (_, following)) in enumerate(itertools.pairwise(paragraph)):
        runs_on = following[0][0].islower() or words[-1][-1] in ",;" or len(" ".join(words)) > 50
        if not ended[at] and runs_on and ended[-1]:
            raise PsyparseError(
                f'{source}:{number}: the sentence seems to run on after "{words[-1]}", into the next line.\n'
                "Give --layout wrapped if it does, or --layout lines if each line is one sentence."
            )


def _at_stops(words: list[tuple[int, str]]) -> Iterator[list[tuple[int, str]]]:
    start = 0
    for at, ((_, word), (_, following)) in enumerate(itertools.pairwise(words), 1):
        opens = _OPENS.match(following)
        if opens and opens[1].isupper() and _ENDS.search(word):
            # The tokeniser keeps an abbreviation's stop with its letters.
            last = tokenise(f"{word} X")[-2].text
            if not any(map(str.isalpha, last)):
                yield words[start:at]
                start = at
    yield words[start:]
