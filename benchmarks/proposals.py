"""How often the proposed onset and left context are right for the SAP benchmark's items, with no tree given.

    python -m benchmarks.proposals SAP_FOLDER [--treebank wsj-sample] [--model lexical]

The answers are model-labelled. Each is a regular expression over a left context's tags and brackets, and allows what
the Penn Treebank itself varies in.
"""

import argparse
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

import psyparse as pp
from psyparse.stimuli import Trial

SHEETS = {
    "NP/S": ("items_ClassicGP.csv", "np_s", {"where": "condition=NPS_UAMB"}),
    "NP/Z": ("items_ClassicGP.csv", "closure", {"where": "condition=NPZ_UAMB"}),
    "attachment": ("items_AttachmentAmbiguity.csv", "rc_attachment", {"control": "AttachMulti"}),
}
# In the answers, [ ] hold alternatives apart by |, and X stands for the two nouns.
_MODIFIERS = (
    dict.fromkeys((2, 5, 11, 16, 23), "JJ ") | dict.fromkeys((14, 17), "NN ") | dict.fromkeys((12, 24), "[NN|JJ] ")
)
_FRONTED, _AT = "(PP IN (NP DT NN)) , ", "(VP VBD (PP IN X))"
_ATTACHMENT = {
    49: f"{_FRONTED}(NP NNP) {_AT}",
    50: "(NP NNP) (VP VBZ (VP VBN (VP VBG (PP IN X))))",
    51: f"{_FRONTED}(NP NNP) (VP VBD X)",
    52: "(NP NNP) (VP VBD (NP PRP) (PP TO X))",
    53: f"{_FRONTED}(NP NNP) {_AT}",
    54: "(PP IN (NP DT NN NN)) , (NP NNP) (VP VBD X)",
    55: f"(PP IN (NP DT NN NN)) , (NP PRP) {_AT}",
    56: "(PP IN (NP NN)) , (NP PRP) (VP VBD X)",
    57: f"{_FRONTED}(NP NN) (VP VBD X)",
    58: "(NP NNP) (VP VBD X)",
    59: f"{_FRONTED}[(NP PRP DT)|(NP PRP) DT|(NP PRP) RB|(NP PRP) (ADVP [DT|RB])] (VP VBD X)",
    60: "(PP IN (NP DT NN NN)) , (NP NNP) (VP VBD (PP TO X))",
    61: "(NP DT NN) (ADVP RB) (VP VBD (SBAR (WHADVP WRB) (S (VP TO (VP VB (PP TO X))))))",
    62: "(NP DT JJ NNP) (VP VBD X)",
    63: "[(ADVP [RB|IN] (PP IN (NP DT NN)))|(PP [RB|IN|(ADVP RB)] [IN (NP DT NN)|(PP IN (NP DT NN))])]"
    f" , (NP NNP) {_AT}",
    64: "(PP IN (NP DT NN)) (NP NN) (VP MD (VP VB X))",
    65: "(PP IN (NP DT NN)) (NP PRP) (VP VBD X)",
    66: f"(NP NN (PP IN (NP DT NN))) {_AT}",
    67: f"{_FRONTED}(NP NNP) [(ADVP RB) (VP VBD X)|(VP (ADVP RB) VBD X)]",
    68: f"(NP NNP) {_AT}",
    69: f"{_FRONTED}(NP NNP) (VP VBD X)",
    70: "(PP IN (NP PRP$ NN)) , (NP NNP) [(ADVP RB) (VP VBD X)|(VP (ADVP RB) VBD X)]",
    71: f"(NP NN (PP IN (NP DT NN NN))) {_AT}",
    72: "(PP IN (NP DT JJ NN)) , (NP PRP) (VP VBD RB [(ADVP RB) (VP VB X)|(VP (ADVP RB) VB X)])",
}


def answer(construction: str, trial: Trial) -> tuple[int, str]:
    """The right onset, and the right left context."""
    assert trial.disambiguating is not None
    item, control = int(trial.item), trial.condition == "unambiguous"
    if construction == "attachment":
        onset, of = trial.words.index("who"), trial.words.index("of")
        high, low = (
            "NNS" if word.endswith(("ies", "men")) or re.search("[^s]s$", word) else "NN"
            for word in (trial.words[of - 1], trial.words[onset - 1])
        )
        low = f"[{low}|NNP{low[2:]}]" if item == 49 else f"NNP {low}" if item == 56 else low
        return onset, f"(S {_ATTACHMENT[item]})".replace("X", f"(NP DT {high} (PP IN (NP DT {low})))")
    subject = f"(NP DT {_MODIFIERS.get(item, '')}NN)"
    if construction == "NP/S":
        return trial.disambiguating - 2, f"(S {subject} (VP VBD{' (SBAR IN)' * control}))"
    clause = f"(SBAR [IN|(WHADVP WRB)] (S {subject} (VP VBD)))"
    return trial.disambiguating - 2, f"(S {clause} ,)" if control else clause


def agrees(context: str, wanted: str, tags: bool) -> bool:
    """Whether a left context is the answer: in its phrases and their words, and perhaps in every tag too."""
    if not tags:
        context, wanted = (re.sub(r"(?<![(A-Z])[A-Z]+\$?", "w", each) for each in (context, wanted))
    pattern = re.sub(r"[()$]", r"\\\g<0>", wanted).replace("[", "(?:").replace("]", ")")
    return bool(re.fullmatch(pattern, context))


def judged(folder: Path, treebank: pp.Treebank, model: pp.Ranker) -> Iterator[dict[str, object]]:
    """A row for each sentence."""
    for construction, (sheet, like, options) in SHEETS.items():
        with tempfile.TemporaryDirectory() as scratch:
            file = Path(scratch) / "items.yaml"
            pp.import_stimuli(folder / sheet, like=like, **options).write(file)
            written = pp.annotate(file, treebank=treebank, model=model).structures
            trials = pp.load_stimuli(file).trials
        doubted = {each.trial.name for structure in written for each in structure.members if each.doubtful}
        for trial in trials:
            onset, wanted = answer(construction, trial)
            context = str(list(pp.increments(trial.tree))[-1][0]) if trial.tree else ""
            right = [trial.critical == onset and agrees(context, wanted, tags) for tags in (False, True)]
            row = {"construction": construction, "trial": trial.name, "context": context}
            yield row | {
                "onset": trial.critical == onset,
                "phrases": right[0],
                "tags too": right[1],
                "doubtful": trial.name in doubted,
            }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--treebank", default="starter")
    parser.add_argument("--model", default="lexical")
    given = parser.parse_args()
    treebank = pp.load_treebank(given.treebank)
    table = pd.DataFrame(judged(given.folder, treebank, pp.train(treebank, given.model)))
    shares = ["onset", "phrases", "tags too", "doubtful"]
    print(table[~table["tags too"]].to_string(index=False), end="\n\n")
    print(pd.concat([table, table.assign(construction="all")]).groupby("construction")[shares].mean().round(3))


if __name__ == "__main__":
    main()
