"""Figure 6 and Table VI: the network against frequency and the heuristics, and how far their choices overlap."""

import pandas as pd

import psyparse as pp

# Published overlap in the first choice, and in the first two. None stands for the network.
TABLE_VI = {(None, "lc-ma"): (0.435, 0.783), (None, "ma-lc"): (0.445, 0.615), ("lc-ma", "ma-lc"): (0.91, 0.944)}


def analyse(settings: pp.Settings) -> pp.Findings:
    spec = settings.spec("costa2005-whole")
    # The paper's figure also has the network on reduced trees.
    specs = [spec] if settings.model else [spec, pp.model_spec("costa2005")]
    own, *others = settings.decisions(*map(settings.job, specs))
    baselines = own.baselines()
    rankers = {each.ranker.spec.name: each for each in (own, *others, *baselines)}
    comparisons, rows = [], []
    for baseline in baselines:
        result = f"Figure 6: the model is right more often than {baseline.ranker.spec.name}"
        ours = f"{own.curve[0]:.1%} against {baseline.curve[0]:.1%}"
        comparisons.append(pp.reliably_greater(result, "higher", ours, own.against(baseline), "sentences"))
    fewer = pp.error_reduction(100 * rankers["lc-ma"].curve[0], 100 * own.curve[0]) / 100
    comparisons.append(pp.close_share("Error reduction from lc-ma to the model", 0.66, fewer))
    for (one, other), published in TABLE_VI.items():
        a, b = rankers[one or spec.name].words, rankers[other].words
        for places, theirs in zip((["first"], ["first", "second"]), published, strict=True):
            shared = pd.concat([(a[x] >= 0) & (a[x] == b[y]) for x in places for y in places], axis=1).any(axis=1)
            pair, within = f"{one or 'the model'} and {other}", " or ".join(places)
            comparisons.append(pp.close_share(f"Table VI: {pair} share a {within} choice", theirs, shared.mean()))
            rows.append((pair, within, 100 * shared.mean(), 100 * theirs))
    y = "correct tree within the first k (%)"
    points = [(name, k, 100 * share) for name, each in rankers.items() for k, share in enumerate(each.curve, 1)]
    caption = "How often the correct tree is among the first k (the paper's Figure 6)."
    plot = pp.Plot("top_k", caption, pd.DataFrame(points, columns=["model", "k", y]), "k", y, series="model")
    overlap = pd.DataFrame(rows, columns=["rankers", "choices", "overlap (%)", "published (%)"])
    table = pp.Table("table_6", "Words at which two rankers have a candidate in common (Table VI).", overlap, 1)
    text = (
        f"One {spec.name} model ({settings.split.description}). lc-ma puts Late Closure before Minimal Attachment, and"
        f" ma-lc the reverse; both break ties by frequency.\n\n{pp.forest_note(own.words.forest_size.mean(), 126)}"
    )
    source = "Costa, Frasconi, Lombardo, Sturt & Soda (2005), sections V-C and V-G"
    return pp.Findings("The network and the heuristics", source, text, tuple(comparisons), (table,), (plot,))


if __name__ == "__main__":
    pp.run_script(__file__)
