"""Time and size of the report for 40 items in 4 conditions, and for ten times the items."""

import itertools
import random
import tempfile
from pathlib import Path
from typing import Any

import yaml

import psyparse
from benchmarks.timing import show, timed
from psyparse.treebank import parse_tree

_NOUNS = ["(NN aunt)", "(NNS friends)", "(NN club) (NN owner)", "(NN bank) (NNS clerks)", "(NNP Texas) (NN mayor)"]
_VERBS = ["(VBD met)", "(VBZ meets)", "(VBP meet)", "(ADVP (RB often)) (VBD met)"]
_OPENINGS = ["", "(ADVP (RB Later))", "(CC But)", "(PP (IN After) (NP (NN lunch))) (, ,)", "(NP (NN Today))"]
_PRONOUNS = {"who": "WP", "that": "WDT"}
_LENGTHS = {"short": "", "long": "(JJ famous) (JJ young)"}


def factorial(items: int) -> dict[str, Any]:
    """The keys of a stimulus file: a 2 by 2 study of relative clauses, with whole trees of some 17 words."""
    shapes = list(itertools.product(_OPENINGS, _VERBS, _NOUNS, _NOUNS))
    entries: list[dict[str, Any]] = []
    for number, (opening, verb, first, second) in enumerate(random.Random(0).sample(shapes, items), 1):
        cells = {}
        for (length, adjectives), (pronoun, tag) in itertools.product(_LENGTHS.items(), _PRONOUNS.items()):
            clause = f"(SBAR (WHNP ({tag} {pronoun})) (S (VP (VBD lived) (PP (IN near) (NP (DT the) (NN river))))))"
            noun = f"(NP (DT the) {first} (PP (IN of) (NP (DT the) {adjectives} {second} {clause})))"
            tree = f"(S {opening} (NP (PRP we)) (VP {verb} {noun}) (. .))"
            words = [f"*{leaf.word}*" if leaf.label == tag else leaf.word for leaf in parse_tree(tree).tokens()]
            cells[f"{length}_{pronoun}"] = {"sentence": " ".join(words), "tree": tree}
        entries.append({"id": number, "conditions": cells})
    names = list(entries[0]["conditions"])
    return {
        "title": "Length and pronoun in relative clause attachment",
        "readings": {name: {"anchor": "NP", "site": at, "path": "SBAR"} for at, name in enumerate(["low", "high"], 1)},
        "predict": ["low > high"],
        "conditions": names,
        "factors": {
            "length": {level: [name for name in names if name.startswith(level)] for level in _LENGTHS},
            "pronoun": {level: [name for name in names if name.endswith(level)] for level in _PRONOUNS},
        },
        "contrasts": {
            "length": {"readings": ["low", "high"], "predict": "long > short"},
            "pronoun": {"readings": ["low", "high"], "predict": "who = that"},
            "interaction": {"readings": ["low", "high"], "predict": "long != short", "by": "who > that"},
        },
        "items": entries,
    }


def measure() -> list[dict[str, Any]]:
    """The report beside the run on cached networks that it shows; then ten times the items beside ten such reports."""
    rows: list[dict[str, Any]] = []
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "study.yaml")
        for items in (4, 40, 400):  # the first fills the cache and imports the libraries
            file.write_text(yaml.safe_dump(factorial(items), sort_keys=False))
            running, result = timed(psyparse.run, file)
            writing, written = timed(psyparse.write_report, result, folder)
            page = written / "index.html"
            task = f"report of {items} items in 4 conditions ({page.stat().st_size / 1e6:.1f} MB)"
            rows.append({"task": task, "peer": "the run", "ours_s": writing, "peer_s": running})
    return [*rows[1:], rows[2] | {"peer": "ten reports of 40 items", "peer_s": 10 * rows[1]["ours_s"]}]


if __name__ == "__main__":
    show(measure())
