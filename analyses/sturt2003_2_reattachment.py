"""Experiment 2's control: the three-site preference, once the rare high attachments in training go to the middle."""

import numpy as np
import pandas as pd

import psyparse as pp
from psyparse.stats import bounded, signed_rank

ORDER = ["low", "high", "middle"]
ORDERED = "Low, high, middle: as drawn; re-attached"
PUBLISHED = {"as drawn": [0.71, 0.24, 0.05], "re-attached": [0.60, 0.28, 0.10]}  # one network, in that order


def shown(values: pd.Series | list[float]) -> str:
    return ", ".join(map(bounded, values))


def compared(before: pd.DataFrame, after: pd.DataFrame) -> list[pp.Comparison]:
    """Both have a row for each network whose training set changed."""
    means = [each[ORDER].mean() for each in (before, after)]
    gaps = [each.high - each.middle for each in (before, after)]
    first, kept = signed_rank(after.low, after.high), signed_rank(np.sign(gaps[0] * gaps[1]))
    published, ours = ("; ".join(map(shown, each)) for each in (PUBLISHED.values(), means))
    return [
        pp.reliably_greater(
            "Re-attached: low over high", shown(PUBLISHED["re-attached"][:2]), shown(means[1][:2]), first, "networks"
        ),
        pp.judged(ORDERED, published, ours, all(each.is_monotonic_decreasing for each in means), "same order in both"),
        pp.reliably_greater(
            "Re-attaching keeps the order of high and middle",
            "in its 1 network",
            f"in {kept.k} of {kept.n}",
            kept,
            "networks",
        ),
        pp.unpublished(
            "High minus middle: as drawn, re-attached",
            shown([each.mean() for each in gaps]),
            signed_rank(*gaps).p,
            "Wilcoxon, over networks",
        ),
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
        comparisons = [pp.Comparison(ORDERED, "; ".join(map(shown, PUBLISHED.values())), ours, None, "")]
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
