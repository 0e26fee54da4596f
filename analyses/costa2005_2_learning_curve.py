"""The learning curve: accuracy against the size of the training set."""

import numpy as np
import pandas as pd

import psyparse as pp

SIZES = (100, 400, 1_000, 4_000, 10_000, 40_000)


def analyse(settings: pp.Settings) -> pp.Findings:
    spec = settings.spec("costa2005-whole")
    if not spec.epochs:
        raise pp.NotApplicableError(f"{spec.name} is not trained on sentences, so it has no learning curve.")
    most = len(settings.job(spec).sample.train)
    sizes = [size for size in SIZES if size < most] + [most]
    # The largest goes first, so that the others are trained beside it.
    results = settings.decisions(*(settings.job(spec, size) for size in reversed(sizes)))[::-1]
    first = pd.Series([each.curve[0] for each in results], sizes)
    rises = bool(np.all(np.diff(first) > 0)) if len(sizes) > 1 else None
    ours = ", ".join(f"{share:.1%} ({size:,})" for size, share in first.items())
    result = "Error reduction from 10,000 sentences to 40,000"
    if most >= 30_000:
        gain = pp.close_share(result, 0.03, 1 - (1 - first[min(most, 40_000)]) / (1 - first[10_000]))
    else:
        gain = pp.Comparison(result, "3%", f"only {most:,} sentences", None, "needs 30,000 sentences")
    comparisons = pp.Comparison("Accuracy rises with training", "rises", ours, rises, "higher at every step"), gain
    third = [100 * each.curve[2] for each in results]
    frame = pd.DataFrame({"training sentences": sizes, "first (%)": 100 * first.to_numpy(), "first three (%)": third})
    text = (
        f"One {spec.name} model is trained for each size, on nested random parts of the training set"
        f" ({settings.split.description}). The grammar, the validation set and the test set stay the same."
    )
    table = pp.Table("learning_curve", "How often the correct tree ranks first, and in the first three.", frame, 1)
    caption = "How often the correct tree ranks first (the paper's Figure 5)."
    plot = pp.Plot("learning_curve", caption, frame, "training sentences", "first (%)", log="x")
    source = "Costa, Frasconi, Lombardo, Sturt & Soda (2005), section IV-C"
    return pp.Findings("The learning curve", source, text, comparisons, (table,), (plot,))


if __name__ == "__main__":
    pp.run_script(__file__)
