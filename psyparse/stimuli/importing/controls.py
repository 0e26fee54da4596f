"""Which conditions are the unambiguous controls of which."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Sequence

from psyparse.errors import PsyparseError
from psyparse.stimuli.importing.records import Record
from psyparse.stimuli.importing.sheets import key
from psyparse.stimuli.problems import choose_from
from psyparse.treebank.tokens import tokenise

_CUES = {",", "that", "who", "which", "was", "were", "is", "are"}


def named_controls(given: Sequence[str], conditions: Sequence[str]) -> dict[str, str]:
    """From `CONDITION=CONTROL`, or `CONTROL` for all the others."""

    def known(name: str) -> str:
        found = name if name in conditions else next((one for one in conditions if key(one) == key(name)), None)
        if found is None:
            raise PsyparseError(f'--control: there is no condition "{name}".\n{choose_from(name, conditions)}')
        return found

    controls = {}
    for condition, _, control in (one.rpartition("=") for one in given):
        for name in [known(condition)] if condition else conditions:
            if name != known(control):
                controls[name] = known(control)
    return controls


def evident_controls(records: Sequence[Record], conditions: Sequence[str]) -> dict[str, str]:
    """A control is its partner with a comma, "that" or "who was" put in, in most items; or is called one."""
    items: dict[str, dict[str, list[str]]] = {}
    for record in records:
        text = record.sentence.text
        items.setdefault(record.item, {})[record.condition] = [token.text.lower() for token in tokenise(text)]
    both: Counter[tuple[str, str]] = Counter()
    cued: Counter[tuple[str, str]] = Counter()
    for sentences in items.values():
        for pair in itertools.permutations(sentences, 2):
            both[pair] += 1
            cued[pair] += _adds_cue(sentences[pair[0]], sentences[pair[1]])
    controls = {plain: control for (plain, control), count in cued.items() if 2 * count > both[plain, control]}
    called = [name for name in conditions if key(name) in ("control", "unambiguous", "unambig", "unamb")]
    return controls or (named_controls(called, conditions) if len(called) == 1 else {})


def _adds_cue(plain: list[str], control: list[str]) -> bool:
    """Whether the first difference is an added cue. Later words may differ for other reasons."""
    at = next((at for at, (one, two) in enumerate(zip(plain, control, strict=False)) if one != two), len(plain))
    return at < len(plain) and any(
        set(control[at : at + size]) <= _CUES and control[at + size : at + size + 2] == plain[at : at + 2]
        for size in (1, 2)
    )
