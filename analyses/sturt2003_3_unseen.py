"""Experiment 3: relative clause attachment in networks that never met the ambiguity, with two more controls."""

from dataclasses import replace

import pandas as pd

import psyparse as pp
from psyparse.stats import bounded, paired_t, signed_rank

CASES = 50
PUBLISHED = {"natural": ".64, .19", "no ambiguity": ".67, .10"}  # the base network's low and high


def preference(training: str, scores: pd.DataFrame, unit: str) -> pp.Comparison:
    values = scores.pivot_table("best_probability", "input_id" if unit == "cases" else "network", "reading")
    test, ours = signed_rank(values.low, values.high), f"{bounded(values.low.mean())}, {bounded(values.high.mean())}"
    if unit == "cases":
        return pp.reliably_greater(f"Base network, {training}: low over high", PUBLISHED[training], ours, test, unit)
    ours += f"; low ahead in {test.k} of {test.n}"
    return pp.unpublished(f"Replications, {training}: low, high", ours, test.p, "Wilcoxon, over networks")


def analyse(settings: pp.Settings) -> pp.Findings:
    spec, treebank, scheme = settings.spec("sturt2003"), settings.treebank, settings.treebank.scheme
    if not spec.probabilities:
        raise pp.NotApplicableError(f"It compares probabilities, and {spec.name} gives only ranks.")
    noun, clause, empties = scheme.noun_phrase, (scheme.relative_clause,), spec.empties
    readings = {"low": pp.Reading(noun, 1, clause), "high": pp.Reading(noun, 2, clause)}
    ambiguous = pp.ambiguous(scheme)
    pronoun = pp.anywhere("", *(pp.Reading(noun, None, clause, tag=tag) for tag in scheme.relative_pronouns))
    two_sites = ((ambiguous - pp.by_sites(scheme, 3)) & pronoun).named("a relative pronoun with two sites")
    held_out = pp.hold_out(treebank, two_sites, CASES, seed=settings.seed, empties=empties)

    natural = pp.draw_samples(treebank, settings.networks, settings.seed, exclude=held_out.excluded)
    unseen = pp.replace(natural, ambiguous, pp.unambiguous(scheme), empties=empties)
    low, high = ((ambiguous & pp.anywhere(name, reading)).named(name) for name, reading in readings.items())
    reversal = pp.reverse(natural, low, high, by="reattaching", empties=empties)
    sets = {
        "natural": pp.jobs_for(natural, spec),
        "no ambiguity": pp.jobs_for(unseen, spec),
        "reversed": pp.jobs_for(reversal, spec),
        "untrained": pp.jobs_for(natural, replace(spec, epochs=0)),
    }
    scores = pp.score_sets(sets, held_out.as_items(readings), compute=settings.compute)
    # Cases that are one input to the model count once.
    scores = scores.drop_duplicates(["set", "network", "input_id", "reading"])

    base, others = scores[scores.network == 0], scores[scores.network > 0]
    replaced = len(unseen.changes.query("network == 0 and part == 'train'"))
    comparisons = [pp.close_number("Ambiguous sentences in the base training set", 45, replaced)]
    comparisons += [preference(name, base[base.set == name], "cases") for name in PUBLISHED]
    comparisons += [preference(name, each, "networks") for name, each in others.groupby("set", sort=False)]
    rows = []
    for who, part, unit in (("base network", base, "input_id"), ("replications", others, "network")):
        for (name, reading), each in part.groupby(["set", "reading"], sort=False):
            mean = paired_t(each.groupby(unit).best_probability.mean())
            rows.append((who, name, reading, mean.mean, *mean.interval(), each.probability.mean()))
    columns = ["networks", "training", "reading", "probability", "CI low", "CI high", "all its candidates"]
    means = pd.DataFrame(rows, columns=columns)
    caption = (
        "Mean probability of each reading's best candidate. The 95% intervals are across cases for the base network,"
        " and across networks for the replications."
    )
    counts = pd.concat([unseen.means.assign(training="no ambiguity"), reversal.means.assign(training="reversed")])
    counts = counts[["training", "selection", "before", "after"]]
    text = (
        f"Before any sample was drawn, {CASES} sentences of {treebank.name} were set aside, in each of which a relative"
        f" pronoun has exactly two noun phrases to join. They are {base.input_id.nunique()} distinct inputs to"
        f" {spec.name}. Each network was then trained three times with the same seed: on its natural sample; with"
        " every sentence that has an ambiguous relative clause replaced by one with an unambiguous relative clause; and"
        " with ambiguous relative clauses re-attached until the lowest and the second lowest site had exchanged their"
        f" frequencies. Its starting weights are the untrained control. Any {clause[0]} under a noun phrase counts as a"
        " relative clause. The paper has only the base network, in the first two conditions."
    )
    plot = pp.Plot(
        "preferences", caption, means, "training", "probability", "bars", "reading", "networks", ("CI low", "CI high")
    )
    return pp.Findings(
        "Experiment 3: an ambiguity never met",
        "Sturt, Costa, Lombardo & Frasconi (2003), section 5.3",
        "\n\n".join([text, *natural.notes]),
        tuple(comparisons),
        (pp.Table("preferences", caption, means), pp.Table("counts", "Cases in the average training set.", counts, 1)),
        (plot,),
    )


if __name__ == "__main__":
    pp.run_script(__file__)
