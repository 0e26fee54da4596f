"""Experiment 1: accuracy on unrestricted text against the heuristics, and how sparse the data are."""

import psyparse as pp
from psyparse.stats import signed_rank

SEEN = {"correct": (420, 11_011), "all": (4_469, 480_928)}  # test trees also met in training, and all test trees


def analyse(settings: pp.Settings) -> pp.Findings:
    spec = settings.spec("sturt2003")
    draw = pp.draw_samples(settings.treebank, settings.networks, settings.seed)
    networks = pp.train_networks(draw, spec, settings.compute)
    accuracy = pp.accuracy_table(networks)
    own, base = accuracy[accuracy.model == spec.name], networks[0]
    first = accuracy.pivot(index="network", columns="model", values="top1")
    curves = accuracy.explode("curve").astype({"curve": float})
    curves["k"] = curves.groupby(["network", "model"]).cumcount() + 1
    curves = curves.groupby(["model", "k"], sort=False, as_index=False).curve.mean()
    seen = pp.seen_trees(draw.table(spec.empties), base.ranker.grammar, base.sample.train, base.sample.test)
    seen["share"] = 100 * seen.both / seen.test

    def better(winner: str, loser: str) -> pp.Comparison:
        ours = f"{first[winner].mean():.1%} against {first[loser].mean():.1%}"
        test = signed_rank(first[winner], first[loser])
        return pp.reliably_greater(f"{winner} is right more often than {loser}", "higher", ours, test, "networks")

    comparisons = [
        pp.close_share("Correct tree ranked first", 0.80, own.top1.mean(), accuracy=True),
        pp.close_share("Correct tree in the first three", 0.93, own.top3.mean(), accuracy=True),
        *(better(spec.name, heuristic) for heuristic in ("lc-ma", "ma-lc") if spec.epochs),
        better("lc-ma", "ma-lc"),
        pp.close_number("Paths in the grammar", 1675, own.paths.mean()),
        pp.close_number("Candidates in a forest, mean", 56, own.mean_forest.mean()),
        pp.close_number("Candidates in the largest forest", 600, own.max_forest.mean()),
        *(
            pp.close_share(f"Test trees seen in training, {trees} trees", both / test, seen.share[trees] / 100)
            for trees, (both, test) in SEEN.items()
        ),
    ]
    note = pp.forest_note(own.mean_forest.mean(), 56)
    text = (
        f"Each of {len(networks)} {spec.name} models takes its grammar from {len(base.sample.pool):,} random sentences,"
        f" trains on {len(base.sample.train)} of them and is tested on {len(base.sample.test)} others. The paper"
        " reports one network; our figures are means over all, but for the seen trees, which are the base network's."
        " lc-ma puts Late Closure before Minimal Attachment, and ma-lc the reverse."
    )
    summary = accuracy.groupby("model", sort=False)[["top1", "top3"]].agg(["mean", "std"]) * 100
    summary.columns = ["first (%)", "first, SD", "first three (%)", "first three, SD"]
    seen = seen.assign(published=[100 * both / test for both, test in SEEN.values()]).reset_index()
    seen.columns = ["trees", "in training", "in test", "in both", "seen (%)", "published (%)"]
    tables = (
        pp.Table("accuracy", "Accuracy on the test sentences, across networks.", summary.reset_index(), 1),
        pp.Table("seen", "Distinct incremental trees, words aside: the correct ones, and all candidates.", seen, 1),
    )
    y = "correct tree within the first k (%)"
    caption = "How often the correct tree is among the first k (the paper's Figure 7)."
    plot = pp.Plot("top_k", caption, curves.assign(**{y: 100 * curves.pop("curve")}), "k", y, series="model")
    source = "Sturt, Costa, Lombardo & Frasconi (2003), section 5.1"
    text = "\n\n".join([text, note, *draw.notes])
    return pp.Findings("Experiment 1: unrestricted text", source, text, tuple(comparisons), tables, (plot,))


if __name__ == "__main__":
    pp.run_script(__file__)
