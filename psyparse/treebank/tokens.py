"""Running text as the Penn Treebank splits it, with each token's place in the text."""

import re
from typing import NamedTuple

_BRACKETS = {"(": "-LRB-", ")": "-RRB-", "[": "-LSB-", "]": "-RSB-", "{": "-LCB-", "}": "-RCB-"}
_SPELLINGS = _BRACKETS | {"“": "``", "”": "''", "‘": "`", "—": "--", "–": "--", "…": "..."}
_CLITIC = r"(?:n['’]t|['’](?:s|re|ve|ll|d|m))(?![\w'’-])"
_TOKEN = re.compile(
    rf"""
      (?:[^\W\d_]\.){{2,}}                                              # U.S.
    | (?-i:Mrs?|Ms|Dr|Prof|St|Jr|Sr|Inc|Corp|Co|Ltd|Mt|Gen|Gov|Sen|Rep|Rev|vs|etc|[A-HJ-Z])\.(?=\s+\w|,)
    | can(?=not\b) | {_CLITIC}
    | \w(?:(?!{_CLITIC})(?:[\w\u0300-\u036f]|[-&/'’](?=\w)|(?<=\d)[.,:](?=\d)))*   # well-known, O'Neill, 3,000
    | \.{{3}} | -{{2,}} | `` | '' | \S
    """,
    re.VERBOSE | re.IGNORECASE,
)


class Token(NamedTuple):
    """A token as a treebank spells it; `start` and `end` give the characters that it stands for."""

    text: str
    start: int
    end: int


def tokenise(text: str, start: int = 0) -> list[Token]:
    """Split one sentence, from `start` on: ``"I didn't."`` gives `` `` I did n't . '' ``."""
    tokens = []
    for match in _TOKEN.finditer(text, start):
        word, at = match.group(), match.start()
        if word in ('"', "'"):
            opens = at == 0 or text[at - 1].isspace() or text[at - 1] in "([{"
            word = ("`" if opens else "'") * (2 if word == '"' else 1)
        tokens.append(Token(_SPELLINGS.get(word, word).replace("’", "'"), at, match.end()))
    return tokens
