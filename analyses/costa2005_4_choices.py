"""Tables II to IV: how the network's choices differ from their rivals in shape and in frequency."""

import numpy as np
import pandas as pd

import psyparse as pp
from psyparse.stats import paired_t, signed_rank

# For each table: the rival's column, its heading, the words compared, and the published means (correct tree, rival).
TABLES = {
    "II": ("first", "wrong choice", "the model is wrong", {
        "tree height": (7.38, 7.20), "nodes in tree": (30.91, 30.55), "path height": (2.12, 1.67),
        "nodes in path": (3.35, 2.77),
    }),
    "III": ("second", "second choice", "the model is right", {
        "tree height": (6.02, 6.56), "nodes in tree": (24.08, 25.32), "path height": (1.47, 1.81),
        "nodes in path": (2.56, 3.08), "anchor outdegree": (2.48, 2.72), "root outdegree": (2.80, 2.98),
    }),
    "IV": ("frequent", "most frequent", "the model is right, though another path is more frequent", {
        "max outdegree": (4.38, 4.69), "tree height": (7.74, 7.45), "nodes in tree": (31.01, 30.80),
        "path height": (1.60, 1.43), "nodes in path": (2.87, 2.62), "anchor outdegree": (2.49, 4.77),
        "anchor depth": (6.58, 3.13),
    }),
}  # fmt: skip
DETECTABLE = 0.2  # the least mean difference, in its own SDs, that is significant in the paper's samples of 100


def analyse(settings: pp.Settings) -> pp.Findings:
    spec = settings.spec("costa2005-whole")
    (decisions,) = settings.decisions(settings.job(spec))
    right, spread = decisions.right, decisions.features("correct").std()
    rarer = decisions.frequency("correct") < decisions.frequency("frequent")
    cases = {"II": ~right, "III": right, "IV": right & rarer}
    comparisons, logs = [], {}
    tables: list[pp.Table] = []
    for number, (column, heading, where, published) in TABLES.items():
        correct, rival = decisions.pairs("correct", column, cases[number])
        logs[number] = [np.log(each["path frequency"]) for each in (correct, rival)]
        rows = []
        for name in correct.columns.drop(["forest size", "word index", "path frequency"]):
            ours, theirs = (correct[name].mean(), rival[name].mean()), published.get(name, (np.nan, np.nan))
            test = signed_rank((correct[name] - rival[name]) * (-1 if theirs[0] < theirs[1] else 1))
            if name in published:
                result = f"Table {number}: {name}, correct tree and {heading}"
                texts = (f"{a:.2f}, {b:.2f}" if len(correct) else "none" for a, b in (theirs, ours))
                comparisons.append(pp.reliably_greater(result, *texts, test, "words"))
            rows.append((name, *ours, (ours[0] - ours[1]) / (spread[name] or np.nan), test.p, *theirs))
        headings = [
            "feature",
            "correct",
            heading,
            "difference / SD",
            "p",
            "published: correct",
            f"published: {heading}",
        ]
        caption = f"Means at the {len(correct):,} words where {where} (Table {number})."
        tables.append(pp.Table(f"table_{len(tables) + 2}", caption, pd.DataFrame(rows, columns=headings)))

    hit, miss = (paired_t(*logs[number]) for number in ("III", "II"))
    hits, misses = (", ".join(f"{each.mean():.1f}" for each in logs[number]) for number in ("III", "II"))
    d = miss.statistic / np.sqrt(max(miss.n, 1))
    comparisons += [
        pp.same_sign("Log frequency, right choice and second choice", "9.2, 5.2", hits, hit.mean, hit.p, "paired t"),
        pp.judged(
            "Log frequency, correct tree and wrong choice",
            "7.4, 7.2, n.s.",
            f"{misses} (d = {d:.2f})",
            abs(d) < DETECTABLE,
            "|d| < .2, too small for the paper's 100 pairs to show",
            of=d,
        ),
        pp.close_share("Right choices that are not the most frequent path", 0.10, rarer[right].mean()),
    ]
    tests = {"III": ("right, against the second choice", hit), "II": ("wrong, against its choice", miss)}
    means = [(case, *map(np.mean, logs[number]), t.statistic, t.n, t.p) for number, (case, t) in tests.items()]
    frame = pd.DataFrame(means, columns=["the model is", "correct", "rival", "t", "words", "p"])
    tables.append(pp.Table("log_frequency", "Mean natural log of path frequency, with paired t tests.", frame))
    text = (
        f"One {spec.name} model ({settings.split.description}). The correct tree is set beside a rival at the same"
        " word. The paper drew 100 or 200 pairs, and lists only the significant differences; we test every pair, by"
        " Wilcoxon's test, so much smaller effects are significant here. SD is that of the feature over all correct"
        " trees. Where the most frequent path fits several anchors it takes the lowest; the paper does not say which."
    )
    source = "Costa, Frasconi, Lombardo, Sturt & Soda (2005), sections V-B to V-D"
    return pp.Findings("The network's choices and their rivals", source, text, tuple(comparisons), tuple(tables))


if __name__ == "__main__":
    pp.run_script(__file__)
