"""Marked sentences, and how their words line up with a tree's leaves."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from psyparse.errors import PsyparseError
from psyparse.treebank.tokens import Token, tokenise
from psyparse.treebank.tree import EMPTY, Tree

MAX_WORDS = 200

_ROLES = {"*": "critical", "_": "disambiguating"}
_SIGN = re.compile(r"\\[*_\\]|\*+|_+")
_BRACKETS = {"-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "-lcb-": "{", "-rcb-": "}"}
_PLAIN = str.maketrans(dict.fromkeys('`"“”‘’«»', "'") | {"—": "-", "–": "-", "…": "."})


class Marked(NamedTuple):
    """A sentence without its markers, and the characters at which the marked words begin."""

    text: str
    critical: int | None = None
    disambiguating: int | None = None


def unmark(sentence: str) -> Marked:
    """Take out `*critical*` and `_disambiguating_`. A backslash keeps either sign as text."""
    sentence = " ".join(unicodedata.normalize("NFC", sentence).split())
    places: dict[str, list[int]] = {sign: [] for sign in _ROLES}
    text, done = "", 0
    for match in _SIGN.finditer(sentence):
        text += sentence[done : match.start()]
        sign, done = match.group(), match.end()
        if sign[0] == "\\":
            text += sign[1]
        elif (
            sign[0] == "_" and not len(places["_"]) % 2 and text[-1:].isalnum() and sentence[done : done + 1].isalnum()
        ):
            text += sign  # inside a word
        else:
            places[sign[0]].append(len(text))
    text += sentence[done:]
    for sign, found in places.items():
        if found and (len(found) != 2 or len(text[found[0] : found[1]].split()) != 1):
            raise PsyparseError(
                f"the {sign} signs must stand around one word, the {_ROLES[sign]} word.\n"
                f"Write {sign}word{sign}, and \\{sign} for a {sign} that is part of the sentence."
            )
    starts = [found[0] + text[found[0]].isspace() if found else None for found in places.values()]
    return Marked(text, *starts)


def mark(text: str, critical: Token | None, disambiguating: Token | None) -> str:
    """The inverse of `unmark`: put markers around the tokens, and keep other signs as text."""
    pieces = ["\\" + letter if letter in "*_\\" else letter for letter in text]
    for sign, token in (("*", critical), ("_", disambiguating)):
        if token is not None:
            pieces[token.start] = sign + pieces[token.start]
            pieces[token.end - 1] += sign
    return "".join(pieces)


def align(text: str, leaves: Sequence[str]) -> list[Token]:
    """Split a sentence as a tree's words do; where a leaf has none (""), and past the last, as `tokenise` does."""
    tokens: list[Token] = []
    at = 0
    ahead = {token.start: token for token in tokenise(text)}
    if len(ahead) > MAX_WORDS:
        raise PsyparseError(f"the sentence has more than {MAX_WORDS} words and punctuation marks.\nShorten it.")
    for leaf in leaves:
        at += text[at : at + 1].isspace()
        if at >= len(text):
            raise PsyparseError(
                f"the tree has {len(leaves)} words or tags, but the sentence ends after {len(tokens)}.\n"
                "Shorten the tree, or give the item a tree of its own."
            )
        token = ahead.get(at) or tokenise(text, at)[0]
        if leaf:
            end = token.end if _plain(leaf) == _plain(token.text) else _end_of(leaf, text, at)
            if end is None:
                raise PsyparseError(
                    f'word {len(tokens) + 1} is "{token.text}" in the sentence, but "{leaf}" in the tree.\n'
                    "Make them agree, or give the item a tree of its own."
                )
            token = Token(leaf, at, end)
        tokens.append(token)
        at = token.end
    return tokens + tokenise(text, at)


def _plain(word: str) -> str:
    """One spelling for what treebanks and typists spell in several ways."""
    word = unicodedata.normalize("NFC", word).lower()
    return re.sub(r"(['.-])\1+", r"\1", _BRACKETS.get(word, word).translate(_PLAIN).replace("\\/", "/"))


def _end_of(leaf: str, text: str, at: int) -> int | None:
    """Where a leaf ends that the tokeniser would split otherwise: `well` of `well-known`, or `sin_embargo`."""
    end = at + len(leaf)
    if _plain(text[at:end]).replace("_", " ") != _plain(leaf).replace("_", " "):
        return None
    return end


def word_at(tokens: Sequence[Token], character: int | None) -> int | None:
    """The index of the token in which a marker stands."""
    if character is None:
        return None
    return next(at for at, token in enumerate(tokens) if token.end > character)


def with_words(tree: Tree, words: Iterable[str]) -> Tree:
    """The tree with these words on its leaves, empty elements aside."""

    def fill(node: Tree, rest: Iterator[str]) -> Tree:
        if node.children:
            return Tree(node.label, tuple(fill(child, rest) for child in node.children))
        return node if node.label == EMPTY else Tree(node.label, (), next(rest))

    return fill(tree, iter(words))
