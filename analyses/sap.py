"""Garden paths, attachment and verb biases in the SAP benchmark: the parser's effects against people's."""

from collections.abc import Callable

import pandas as pd

import psyparse as pp
from psyparse.stats import bounded, correlation, paired_t

ON_REQUEST = "it needs the SAP benchmark's items and effects (--data), and trains lexical"
SOURCE = "github.com/caplabnyu/sapbenchmark"
NAMES = {"NPS": "NP/S", "NPZ": "NP/Z", "MVRR": "MV/RR", "high": "high attachment", "low": "low attachment"}
PEOPLE, BITS = "people's effect (ms)", "model's effect (bits)"
# Whether an analysis of "... verb the noun" is the clause, the intransitive, or the reduced relative.
RARER: dict[str, Callable[[list[str]], bool]] = {
    "NPS": lambda frontier: "SBAR" in frontier,
    "NPZ": lambda frontier: frontier == ["S", "NP"],
    "MVRR": lambda frontier: frontier[:2] == ["NP", "VP"],
}


def contrasts(settings: pp.Settings) -> pd.DataFrame:
    """For each item and construction, the hard sentence and its control, each cut after the disambiguating word."""

    def cut(sentence: str, words: int) -> str:
        return " ".join(sentence.replace("\\'", "'").split()[:words])

    rows = [
        (
            it.item,
            it.condition.split("_")[0],
            cut(it.ambiguous, it.disambPositionAmb),
            cut(it.unambiguous, it.disambPositionUnamb),
        )
        for it in pd.read_csv(settings.data_file("items_ClassicGP.csv", SOURCE)).itertuples()
    ]
    for item, part in pd.read_csv(settings.data_file("items_AttachmentAmbiguity.csv", SOURCE)).groupby("item"):
        texts = {it.condition: cut(it.Sentence, it.disambPosition) for it in part.itertuples()}
        rows += [(item, site, texts[f"Attach{site.title()}"], texts["AttachMulti"]) for site in ("high", "low")]
    return pd.DataFrame(rows, columns=["item", "construction", "hard", "control"])


def observed(settings: pp.Settings, level: str, keys: list[str]) -> pd.Series:
    """People's effects, summed over the disambiguating word and the next two."""
    files = (settings.data_file(f"{name}_by_{level}.csv", SOURCE) for name in ("ClassicGP", "AttachmentAmbiguity"))
    effects = pd.concat(map(pd.read_csv, files))
    return (
        effects.assign(construction=effects["coef"].str.removeprefix("GPE_")).groupby(keys)["mean"].sum().rename(PEOPLE)
    )


def verb_biases(settings: pp.Settings, model: pp.Ranker) -> pd.DataFrame:
    """The probability of the rarer reading after the very words that people completed."""
    biases = pd.read_csv(settings.data_file("verbbias.csv", SOURCE))
    kinds, prefixes = biases["coef"].str.removeprefix("GPE_"), biases["Sentence_cloze"].str.strip("+. ")
    parses = pp.parse(pp.split_sentences("\n".join(prefixes), "lines"), model, beam=100, analyses=100)
    shares = [
        sum(share for tree, share in parse.ranked[-1] if RARER[kind]([node.label for node in pp.frontier(tree)]))
        for kind, parse in zip(kinds, parses, strict=True)
    ]
    columns = {"completions": biases["cloze_SZMbias"], "corpus": biases["COCA_SZMbias"], "model": shares}
    return pd.DataFrame(
        {"construction": kinds.map(NAMES), "item": biases["item"], "verb": prefixes.str.split().str[-3]} | columns
    )


def related(result: str, x: pd.Series, y: pd.Series, unit: str) -> pp.Comparison:
    found = correlation(x[y.notna()], y.dropna())
    return pp.unpublished(result, f"Spearman's r = {bounded(found.r)}", found.p, f"over {found.n} {unit}")


def analyse(settings: pp.Settings) -> pp.Findings:
    spec = settings.spec("lexical")
    if reason := pp.cannot_parse(spec):
        raise pp.NotApplicableError(reason)
    items = contrasts(settings).join(observed(settings, "item", ["item", "construction"]), on=["item", "construction"])
    means, model = observed(settings, "construction", ["construction"]), settings.trained(spec)
    hard, control = (
        pp.surprisal(pp.split_sentences("\n".join(items[side]), "lines"), model, beam=100).groupby("sentence").last()
        for side in ("hard", "control")
    )
    measures = [name for name in ("syntactic_surprisal", "reanalysis", "lm_surprisal") if name in hard]
    items = items.drop(columns=["hard", "control"]).join((hard[measures] - control[measures]).reset_index(drop=True))
    items = items.melt(["item", "construction", PEOPLE], var_name="measure", value_name=BITS)
    items["measure"] = items["measure"].str.replace("_", " ")

    rows, comparisons = [], []
    for (measure, kind), part in items.groupby(["measure", "construction"], sort=False):
        effect, by_item = paired_t(part[BITS]), correlation(part[BITS], part[PEOPLE])
        rows.append((measure, NAMES[kind], means[kind], effect.mean, *effect.interval(), by_item.r, by_item.p))
        if measure == "syntactic surprisal":
            ours = f"{effect.mean:+.2f} bits, for people's {means[kind]:.0f} ms"
            comparisons.append(pp.unpublished(f"{NAMES[kind]}: the effect", ours, effect.p, "t, over items"))
            comparisons.append(related(f"{NAMES[kind]}: which items are hard", part[BITS], part[PEOPLE], "items"))
    effects = pd.DataFrame(rows, columns=["measure", "construction", PEOPLE, BITS, "low", "high", "r by item", "p"])

    # Each verb is in two items, so the verb is the unit.
    verbs = verb_biases(settings, model).drop(columns="item").groupby(["construction", "verb"], as_index=False).mean()
    verbs = verbs.sort_values("construction", key=lambda names: names.map(list(NAMES.values()).index), kind="stable")
    for kind, part in verbs.groupby("construction", sort=False):
        for source in ("completions", "corpus"):
            comparisons.append(related(f"{kind}: verb bias against the {source}", part["model"], part[source], "verbs"))
    items = items.assign(construction=items["construction"].map(NAMES))
    by_construction = "Effects by construction, with 95% intervals over items."
    by_verb = "For each verb, the probability of the clause, the intransitive or the reduced relative."
    tables = (
        pp.Table("constructions", f"{by_construction} r is Spearman's, with people's effects.", effects),
        pp.Table("verbs", by_verb, verbs),
    )
    plots = (
        pp.Plot(
            "constructions",
            by_construction,
            effects,
            PEOPLE,
            BITS,
            "points",
            "construction",
            "measure",
            ("low", "high"),
            reference=0,
        ),
        pp.Plot("items", "Effects by item.", items, PEOPLE, BITS, "points", "construction", "measure", reference=0),
        pp.Plot("verbs", by_verb, verbs.dropna(), "completions", "model", "points", "construction"),
    )
    text = (
        f"One {spec.name} model ({settings.split.description}) parses each sentence from its words, with a beam of 100."
        " Its effect is a measure at the disambiguating word, less the same in the control; for attachment, the control"
        " is the sentence that allows both sites. People's effect is the benchmark's estimate, summed over that word"
        " and the next two. The p values are not corrected for their number."
    )
    source = "Data of Huang, Arehalli, Kugemoto, Muxica, Prasad, Linzen & Dillon"
    return pp.Findings("The SAP benchmark", source, text, tuple(comparisons), tables, plots)


if __name__ == "__main__":
    pp.run_script(__file__)
