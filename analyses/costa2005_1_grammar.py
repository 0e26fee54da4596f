"""Growth of the grammar, its Zipf distribution overall and by tag class, and its coverage."""

from functools import partial

import numpy as np
import pandas as pd

import psyparse as pp
from psyparse.stats import bounded

STEP = 100  # sentences
ENOUGH = 10_000  # sentences, after which the paper found new paths under 1% of the time
FEWEST_PATHS = 10  # in a class of tags, for its fit to count


def zipf(name: str, counts: np.ndarray) -> tuple[pd.DataFrame, dict[str, object]]:
    """The points and the fit for path counts in falling order."""
    rank = np.arange(1, len(counts) + 1)
    law = pp.PowerLaw.fit(rank, counts)
    points = pd.DataFrame({"class": name, "rank": rank, "frequency": counts, "fit": law.at(rank)})
    return points, {"class": name, "paths": len(counts), "exponent": -law.exponent, "R²": law.r_squared}


def straight(result: str, fit: float) -> pp.Comparison:
    return pp.judged(result, "Zipfian", f"R² = {bounded(fit)}", fit >= 0.9, "R² ≥ .90 on log-log axes", of=fit)


def analyse(settings: pp.Settings) -> pp.Findings:
    spec = settings.spec("costa2005-whole")
    train, test = pp.attachments_of(settings.split.train, spec.empties), settings.test(spec)
    growth = pp.grammar_growth(train, test, [*range(STEP, train.sentences, STEP), train.sentences], settings.seed)
    heaps = pp.PowerLaw.fit(growth.sentences, growth.paths)
    growth = growth.assign(fit=heaps.at(growth.sentences), **{"test words covered (%)": 100 * growth.coverage})
    grammar = pp.Grammar.of(train)
    classes = np.array([settings.treebank.scheme.tag_class(path.foot) for path in grammar.paths])
    overall, fit = zipf("all", grammar.counts)
    points, rows = zip(*(zipf(name, grammar.counts[classes == name]) for name in np.unique(classes)), strict=True)
    fits = pd.DataFrame([fit, *rows])
    worst = fits[1:].query(f"paths >= {FEWEST_PATHS}")["R²"].min()
    reached = growth[growth.sentences <= ENOUGH].iloc[-1]
    lacking = 1 - reached.coverage
    comparisons = (
        pp.close_number("Exponent of the grammar's growth", 0.434, heaps.exponent, ".3f"),
        straight("Path frequency is a power of rank", fits["R²"][0]),
        pp.close_number(
            "Its exponent, which Zipf's law puts at 1 (the paper gives no fit)", 1, fits.exponent[0], ".2f"
        ),
        straight("A power of rank in every class of tags: the worst fit", worst),
        pp.Comparison(
            f"Words that need a new path after {ENOUGH:,} sentences",
            "under 1%",
            f"{lacking:.1%} after {reached.sentences:,.0f}",
            bool(lacking < 0.01) if reached.sentences == ENOUGH else None,
            f"under 1% of test words; needs {ENOUGH:,} sentences",
        ),
    )
    text = (
        f"The grammar is collected from ever more of the {train.sentences:,} training sentences, in random order"
        f" ({settings.split.description}), and ends with {len(grammar):,} paths. Power laws are fitted by least squares"
        f" on the logarithms; a class of tags needs {FEWEST_PATHS} paths for its fit to count."
    )
    fitted = partial(pp.Plot, kind="points", fit="fit")
    by_rank = partial(fitted, x="rank", y="frequency", log="xy")
    plots = (
        fitted("growth", "Distinct paths, with a power law (the paper's Figure 4a).", growth, "sentences", "paths"),
        pp.Plot("coverage", "Test words whose path is in the grammar.", growth, "sentences", "test words covered (%)"),
        by_rank("zipf", "Path frequency by rank, with a power law (Figure 4b).", overall),
        by_rank("zipf_by_class", "The same, by the class of the path's foot.", pd.concat(points), panels="class"),
    )
    table = pp.Table("zipf", "Fits of frequency = constant / rank ^ exponent, by the class of the path's foot.", fits)
    source = "Costa, Frasconi, Lombardo, Sturt & Soda (2005), section IV-B"
    return pp.Findings("The grammar of connection paths", source, text, comparisons, (table,), plots)


if __name__ == "__main__":
    pp.run_script(__file__)
