"""A study in which every name and sentence holds what some format would run."""

SCRIPT, FORMULA, MATHS, INPUT = "</script><script>alert`1`</script>", "=1+1", "$x$", r"\input{missing}"
TITLE = f"{FORMULA} {SCRIPT} {MATHS} {INPUT} #&%_^~ <!-- \x1b[31m"
WORDS = [FORMULA, "<script>", MATHS, r"\input", "#", "[a,b]", "50%", "</script>", "<!--"]
LOW, HIGH = f"{MATHS}_{INPUT}", "@SUM&#"
CONDITIONS = [FORMULA, f"../<b>{MATHS}"]


def hostile_study():
    def cell(word, adjectives, pronoun):
        words = [word, "aunt", "of", "the", *["old"] * adjectives, "boy", "*who*", "sang", word]
        inner = f"(NP DT {'JJ ' * adjectives}NN (SBAR (WHNP {pronoun}) (S (VP VBD (NP NN)))))"
        tree = f"(NP (PRP$ {word}) NN (PP IN {inner}))"
        return {"sentence": " ".join(words), "tree": tree.replace(" NN)))))", f" (NN {word}))))))")}

    return {
        "title": TITLE,
        "source": SCRIPT,
        "readings": {name: {"anchor": "NP", "site": at, "path": "SBAR"} for at, name in enumerate([LOW, HIGH], 1)},
        "conditions": CONDITIONS,
        "contrasts": {f"{SCRIPT}{INPUT}": {"readings": [LOW, HIGH], "predict": "one > two"}},
        "factors": {"factor": {"one": [CONDITIONS[0]], "two": [CONDITIONS[1]]}},
        "predict": [f"{LOW} > {HIGH}"],
        "human": {
            "measure": "choices",
            "reading": LOW,
            "values": {word: dict.fromkeys(CONDITIONS, at / 10) for at, word in enumerate(WORDS)},
        },
        "items": [
            {
                "id": word,
                "conditions": {name: cell(word, at, tag) for name, tag in zip(CONDITIONS, ["WP", "WDT"], strict=True)},
            }
            for at, word in enumerate(WORDS)
        ],
    }
