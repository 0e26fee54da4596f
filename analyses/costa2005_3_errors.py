"""Table I: eleven features against the network's error; and path size against frequency."""

import numpy as np
import pandas as pd

import psyparse as pp
from psyparse.stats import bounded, correlation

# Each feature's published mean, and its correlation with the error.
PUBLISHED = {
    "max outdegree": (4.3, 0.18),
    "tree height": (6.6, 0.19),
    "nodes in tree": (27.3, 0.20),
    "path height": (1.5, 0.34),
    "nodes in path": (2.7, 0.33),
    "anchor outdegree": (2.6, 0.21),
    "anchor depth": (4.6, 0.17),
    "root outdegree": (2.9, 0.02),
    "forest size": (126.3, 0.31),
    "word index": (14.7, 0.19),
    "path frequency": (177.9, -0.39),
}
DETECTABLE = 0.14  # the least correlation that is significant in the paper's samples of 200


def analyse(settings: pp.Settings) -> pp.Findings:
    spec = settings.spec("costa2005-whole")
    (decisions,) = settings.decisions(settings.job(spec))
    features, grammar = decisions.features("correct"), decisions.ranker.grammar
    words = decisions.words.loc[features.index]
    error, measure = (1 - words.probability, "1 - p") if spec.probabilities else (words["rank"], "the rank")
    comparisons, rows = [], []
    for name, (mean, rho) in PUBLISHED.items():
        values = pd.Series(grammar.counts) if name == "path frequency" else features[name]
        found = correlation(features[name], error)
        theirs, ours = (f"ρ = {bounded(each)}" for each in (rho, found.r))
        if abs(rho) < DETECTABLE:
            theirs, holds, rule = f"{theirs}, n.s.", abs(found.r) < DETECTABLE, "|ρ| < .14"
        else:
            holds, rule = found.r * np.sign(rho) >= DETECTABLE, "same sign, |ρ| ≥ .14"
        result = f"Table I: error and {name}"
        comparisons.append(pp.judged(result, theirs, ours, holds, rule, of=found.r))
        rows.append(
            {"feature": name, "max": values.max(), "mean": values.mean(), "SD": values.std(), "skew": values.skew()}
            | {"kurtosis": values.kurt() + 3, "ρ": found.r, "p": found.p, "published mean": mean, "published ρ": rho}
        )
    nodes = [sum(1 for _ in path.tree.nodes()) for path in grammar.paths]
    size = correlation(nodes, np.log(grammar.counts), "pearson")
    ours = f"r = {bounded(size.r)}"
    comparisons.append(pp.same_sign("Smaller paths are more frequent", "r = -.33", ours, -size.r, size.p, "Pearson"))

    text = (
        f"One {spec.name} model ({settings.split.description}). Its error on a word is {measure} of the correct"
        f" tree. The paper drew 200 words for each correlation; we take all {len(words):,} test words whose path is in"
        " the grammar, and ask whether the effect reaches .14, which 200 would show. Tags are leaves, heights count"
        " edges, and a path's nodes include its anchor.\n\nPath frequency is summarised, and correlated with path"
        " size, over the grammar's distinct paths. It grows with the training set."
    )
    table = pd.DataFrame(rows)
    both = table.rename(columns={"ρ": "ours", "published ρ": "published"})
    y = "ρ with the error"
    both = both.melt("feature", ["published", "ours"], "source", y)
    by_size = pd.DataFrame({"nodes in path": nodes, "frequency": grammar.counts}).drop_duplicates()
    captions = "Spearman's correlation of each feature with the error.", "Frequency and size of the grammar's paths."
    plots = (
        pp.Plot("correlations", captions[0], both, "feature", y, "bars", "source", reference=0),
        pp.Plot("path_size", captions[1], by_size, "nodes in path", "frequency", "points", log="y"),
    )
    tables = (pp.Table("table_1", "The correct tree's features and their correlation with error (Table I).", table),)
    source = "Costa, Frasconi, Lombardo, Sturt & Soda (2005), sections V-A and V-B"
    return pp.Findings("Structure and error", source, text, tuple(comparisons), tables, plots)


if __name__ == "__main__":
    pp.run_script(__file__)
