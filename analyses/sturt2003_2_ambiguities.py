"""Experiment 2: the seven ambiguities, and how often the training sets resolve them each way."""

from dataclasses import replace

import numpy as np
import pandas as pd

import psyparse as pp
from psyparse.stats import bounded, paired_t, signed_rank

# For each stimulus file: its title, the grain nearest to the paper's search, and for each reading the published mean
# probability of the replications, that of the base network (0 for "below .01"), and the count in 20 training sets.
PUBLISHED = {
    "np_s": ("NP/S", "foot", {"object": (0.64, 0.93, 675), "clause": (0.33, 0.06, 62)}),
    "rc_attachment": ("Relative clause", "frontier", {"low": (0.82, 0.70, 351), "high": (0.18, 0.30, 143)}),
    "pp_to_np": ("PP to NP", "frontier", {"low": (0.85, 0.73, 1544), "high": (0.10, 0.13, 580)}),
    "adverb_attachment": ("Adverb", "foot", {"low": (0.29, 0.23, 350), "high": (0, 0, 30)}),
    "closure": ("Closure", "foot", {"object": (0.78, 0.97, 212), "subject": (0.01, 0, 2)}),
    "pp_attachment": ("PP to NP or VP", "exact", {"np": (0.64, 0.49, 1619), "vp": (0.26, 0.39, 623)}),
    "rc_three_site": (
        "Three sites", "frontier", {"low": (0.75, 0.71, 42), "middle": (0.10, 0.05, 12), "high": (0.14, 0.24, 7)},
    ),
}  # fmt: skip
COARSER = {"pp_attachment": ("foot", [2812, 3248]), "rc_three_site": ("sites", [630, 55, 9])}  # its second searches
GRAINS = (
    "Grain exact fixes the end of the right frontier, the critical word's tag and the tag before it; foot drops the tag"
    " before; frontier drops both; sites asks only for as many possible sites. The paper defines its searches in"
    " drawings. We take the grain that its text describes, or else one that finds about as many cases in the WSJ."
)


def shown(probability: float) -> str:
    return "< .01" if probability < 0.01 else bounded(probability)


def preference(name: str, first: str, second: str, scores: pd.DataFrame, spec: pp.ModelSpec) -> pp.Comparison:
    title, _, published = PUBLISHED[name]
    measure, sign = ("best_probability", 1) if spec.probabilities else ("rank", -1)
    values = scores.pivot(index="network", columns="reading", values=measure)[[first, second]]
    theirs = ", ".join(shown(published[each][0]) for each in values)
    ours = ", ".join(shown(mean) if spec.probabilities else f"rank {mean:.1f}" for mean in values.mean())
    test = signed_rank(sign * (values[first] - values[second]))
    found = pp.reliably_greater(f"{title}: {first} over {second}", theirs, ours, test, "networks")
    if first != "high":
        return found
    result, alike = f"{title}: high and middle do not differ", None if found.replicates is None else not test.p < 0.05
    return replace(found, result=result, replicates=alike, criterion="p ≥ .05 (Wilcoxon, over networks)")


def analyse(settings: pp.Settings) -> pp.Findings:
    spec = settings.spec("sturt2003")
    if not settings.networks:
        raise pp.NotApplicableError("Its figures are means over the replication networks, and --networks is 0.")
    preferences, frequencies, rows, counts, notes = [], [], [], [], {}
    for name, (title, grain, published) in PUBLISHED.items():
        try:
            result = settings.run(name, spec, item="1")
        except pp.NotApplicableError as error:
            notes[f"{title} is left out. {error}"] = reason = error
            preferences.append(pp.Comparison(title, "a preference", "does not fit this treebank", None, ""))
            continue
        notes |= dict.fromkeys(each.replace("item 1", title) for each in result.notes)
        scores, (preferred, *others) = result.scores[result.scores.network > 0], published
        pairs = [(preferred, other) for other in others] + [("high", "middle")] * ("middle" in others)
        preferences += [preference(name, *pair, scores, spec) for pair in pairs]
        found = result.frequencies.set_index(["scope", "grain", "reading"])["count"]
        for at, theirs in filter(None, [(grain, [each[2] for each in published.values()]), COARSER.get(name)]):
            ours, distinct = ([found[scope, at, each] for each in published] for scope in ("replications", "treebank"))
            claim = f"{title}: counts of {' : '.join(published)}, {at} grain"
            frequencies.append(pp.same_order(claim, theirs, ours, sum(distinct)))
        counts.append(result.frequencies.assign(ambiguity=title))
        base = result.scores[result.scores.network == 0].set_index("reading").best_probability
        for reading, (mean, of_base, count) in published.items():
            own = scores[scores.reading == reading]
            low, high = np.clip(paired_t(own.best_probability).interval(), 0, 1) if spec.probabilities else [np.nan] * 2
            rows.append(
                {"ambiguity": title, "reading": reading, "published": mean, "ours": own.best_probability.mean()}
                | {"CI low": low, "CI high": high, "all its paths": own.probability.mean(), "rank": own["rank"].mean()}
                | {"base: published": of_base, "base: ours": base[reading]}
                | {"count: published": count, "count: ours": found["replications", grain, reading]}
            )
    if not rows:
        raise reason
    means, counted, keys = pd.DataFrame(rows), pd.concat(counts), ["ambiguity", "reading"]
    caption = (
        "Each reading's best path: its probability (a published 0 is below .01) with a 95% interval, and its rank, in"
        " the replications; its probability in the base network; and the reading's count in the training sets."
    )
    tables = [pp.Table("preferences", caption, means.dropna(axis="columns", how="all"))]
    scopes = {
        "treebank": f"all of {settings.treebank.name}",
        "replications": f"the {settings.networks} replication training sets together, which may share sentences",
        "base": "the base network's training set",
    }
    for scope, words in scopes.items():
        table = counted[counted.scope == scope].pivot_table("count", keys, "grain", "sum", sort=False)
        tables.append(pp.Table(f"counts_{scope}", f"Counts by grain in {words}.", means[keys].join(table, keys)))
    both = means.melt([*keys, "CI low", "CI high"], ["published", "ours"], "source", "probability")
    both.loc[both.source == "published", ["CI low", "CI high"]] = np.nan
    caption, interval = "Mean probability of each reading's best path, ours with a 95% interval.", ("CI low", "CI high")
    plot = pp.Plot("preferences", caption, both, "reading", "probability", "bars", "source", "ambiguity", interval)
    text = (
        f"The paper's own sentence for each ambiguity (item 1 of its stimulus file) is scored by {settings.networks}"
        f" {spec.name} models. The paper gives the probability of one path, so ours is that of the reading's best"
        " path. One that a grammar lacks is added to the forest. The tests speak of networks trained on this"
        " treebank, not of other treebanks or items, and as in the paper they are not corrected for their number."
    )
    return pp.Findings(
        "Experiment 2: seven ambiguities",
        "Sturt, Costa, Lombardo & Frasconi (2003), section 5.2",
        "\n\n".join([text, GRAINS, *notes]),
        (*preferences, *frequencies),
        tuple(tables),
        (plot,) if spec.probabilities else (),
    )


if __name__ == "__main__":
    pp.run_script(__file__)
