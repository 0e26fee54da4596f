"""Experiment 2's control: the three-site preference, once the rare high attachments in training go to the middle."""

import pandas as pd

import psyparse as pp
from psyparse.stats import bounded, signed_rank

ORDER = ["low", "high", "middle"]
PUBLISHED = {"as drawn": [0.71, 0.24, 0.05], "re-attached": [0.60, 0.28, 0.10]}  # one network, in that order


def shown(values: pd.Series | list[float]) -> str:
    return ", ".join(map(bounded, values))


def compared(before: pd.DataFrame, after: pd.DataFrame) -> list[pp.Comparison]:
    """Both have a row for each network whose training set changed."""
    means, published = after[ORDER].mean(), PUBLISHED["re-attached"]
    kept = int(((before.high > before.middle) == (after.high > after.middle)).sum())
    first, shift = (
        signed_rank(after.low, after.high),
        signed_rank(after.high - after.middle, before.high - before.middle),
    )
    gaps = shown([(each.high - each.middle).mean() for each in (before, after)])
    return [
        pp.reliably_greater("Re-attached: low over high", shown(published[:2]), shown(means[:2]), first, "networks"),
        pp.judged(
            "Re-attached: low, high, middle",
            shown(published),
            shown(means),
            means.is_monotonic_decreasing,
            "same order",
        ),
        pp.judged(
            "Re-attaching keeps the order of high and middle",
            "in its 1 network",
            f"in {kept} of {len(after)}",
            kept > len(after) / 2,
            "in most networks",
        ),
        pp.unpublished("High minus middle: as drawn, re-attached", gaps, shift.p, "Wilcoxon, over networks"),
    ]


def analyse(settings: pp.Settings) -> pp.Findings:
    spec = settings.spec("sturt2003")
    if not spec.probabilities:
        raise pp.NotApplicableError(f"It compares probabilities, and {spec.name} gives only ranks.")
    result = settings.run("rc_three_site", spec, item="1")
    scores, altered = result.scores.assign(set="as drawn"), []
    if result.frequencies.query("reading == 'high' and grain == 'sites' and scope != 'treebank'")["count"].any():
        same = {"treebank": settings.treebank, "model": spec, "networks": settings.networks, "seed": settings.seed}
        sets = pp.sample(result.stimuli, reattach="high", to="middle", grain="sites", **same).draw
        altered = sorted(set(sets.changes.query("part == 'train'").network))
        jobs = [job for job in pp.jobs_for(sets, spec) if job.sample.number in altered]
        again = pp.score_sets({"re-attached": jobs}, result.stimuli, compute=settings.compute)
        scores = pd.concat([scores, again])
    values = scores.pivot(index=["set", "network"], columns="reading", values="best_probability")[ORDER]

    rows = [("published", name, 1, *means) for name, means in PUBLISHED.items()]
    untouched = sorted(set(scores.network) - set(altered))
    for who, numbers in (("with such a case", altered), ("without one", untouched)):
        for name, each in values[values.index.isin(numbers, level="network")].groupby("set"):
            rows.append((who, name, len(each), *each.mean()))
    table = pd.DataFrame(rows, columns=["networks", "training", "n", *ORDER])
    if altered:
        comparisons = compared(values.loc["as drawn"].loc[altered], values.loc["re-attached"])
    else:
        ours = "no training set has a high attachment to move"
        comparisons = [pp.Comparison("Re-attached: low, high, middle", shown(PUBLISHED["re-attached"]), ours, None, "")]
    text = (
        "The paper's base network had met one relative clause attached to the highest of three sites, and ranked that"
        " site above the middle one. It still did so when the clause was moved to the middle site. Here every such"
        " clause is moved, in each network's training and validation sentences, and the network is trained again with"
        f" the same seed. Of {settings.networks + 1} training sets, the base network's among them,"
        f" {len(altered)} had one or more. A sentence that does not allow the move is replaced."
    )
    caption = "Mean probability of each reading's best candidate, for the paper's own sentence."
    return pp.Findings(
        "Experiment 2: the three-site re-attachment control",
        "Sturt, Costa, Lombardo & Frasconi (2003), section 5.2.9",
        text,
        tuple(comparisons),
        (pp.Table("preferences", caption, table),),
    )


if __name__ == "__main__":
    pp.run_script(__file__)
