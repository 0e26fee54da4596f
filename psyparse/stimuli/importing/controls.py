"""Which conditions are the unambiguous controls of which."""

from __future__ import annotations

import itertools
from collections import Counter, defaultdict
from collections.abc import Sequence

from psyparse.errors import PsyparseError
from psyparse.stimuli.importing.records import Record
from psyparse.stimuli.importing.sheets import key
from psyparse.stimuli.problems import choose_from, listed
from psyparse.treebank.tokens import tokenise

_CUES: dict[tuple[str, ...], str] = {(",",): "a comma", ("that",): '"that"'} | dict.fromkeys(
    itertools.product(("who", "which", "that"), ("was", "were", "is", "are")), '"who was"'
)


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


def evident_controls(records: Sequence[Record], conditions: Sequence[str], one_construction: bool) -> dict[str, str]:
    """A control is its partner with a comma, "that" or "who was" put in, in most items; or is called one."""
    items: dict[str, dict[str, list[str]]] = {}
    for record in records:
        text = record.sentence.text
        items.setdefault(record.item, {})[record.condition] = [token.text.lower() for token in tokenise(text)]
    cues: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for sentences in items.values():
        for plain, control in itertools.permutations(sentences, 2):
            cues[plain, control][_added_cue(sentences[plain], sentences[control])] += 1
    pairs = {pair: cue for pair, counts in cues.items() if (cue := counts.most_common(1)[0][0])}
    if one_construction and len(set(pairs.values())) > 1:
        kinds = listed(f"{control} adds {cue}" for (_, control), cue in pairs.items())
        raise PsyparseError(
            f"--like fits one construction, but the controls point to several: {kinds}.\n"
            "Take one at a time with --where COLUMN=VALUE, or name the controls with --control CONDITION=CONTROL."
        )
    called = [name for name in conditions if key(name) in ("control", "unambiguous", "unambig", "unamb")]
    return dict(list(pairs)) or (named_controls(called, conditions) if len(called) == 1 else {})


def _added_cue(plain: list[str], control: list[str]) -> str:
    """The cue that is the first difference, or "". Later words may differ for other reasons."""
    at = next((at for at, (one, two) in enumerate(zip(plain, control, strict=False)) if one != two), len(plain))
    for end in (at + 1, at + 2):
        if at < len(plain) and control[end : end + 2] == plain[at : at + 2]:
            return _CUES.get(tuple(control[at:end]), "")
    return ""
