"""Do the parser's measures predict self-paced reading times in the Natural Stories corpus?"""

import csv

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy.stats import norm

import psyparse as pp
from psyparse.stats import paired_t

ON_REQUEST = "it needs the Natural Stories corpus (--data), and trains lexical and lexical-lm"
SOURCE = "github.com/languageMIT/naturalstories"
MEASURES = ["syntactic_surprisal", "attachment_surprisal", "reanalysis", "entropy", "log_forest_size", "revised"]
SPILLOVER = 2  # earlier words whose values also count
GAIN = "gain in log likelihood per 1,000 words"


def reading_times(settings: pp.Settings) -> pd.DataFrame:
    """A row for each word, in order, with its mean reading time and the baseline's predictors."""
    options = {"sep": "\t", "quoting": csv.QUOTE_NONE, "keep_default_na": False}
    words = pd.read_csv(settings.data_file("processed_wordinfo.tsv", SOURCE), **options)
    words = words.sort_values(["item", "zone"], ignore_index=True)
    counts = pd.read_csv(settings.data_file("freqs-1.tsv", SOURCE), header=None, index_col=0, **options)[3]
    codes = words["item"].astype(str) + "." + words["zone"].astype(str) + ".word"
    return words.assign(
        length=words["word"].str.len(),
        frequency=np.log1p(codes.map(pd.to_numeric(counts))),
        punctuated=~words["word"].str[-1].str.isalnum(),
    )


def held_out(data: pd.DataFrame, predictors: list[str]) -> pd.Series:
    """For each story, the mean log likelihood of its times under a regression fitted to the other stories."""
    lagged = [data.groupby("item")[predictors].shift(lag).astype(float) for lag in range(SPILLOVER + 1)]
    columns = pd.concat([data["meanItemRT"], *lagged], axis=1, ignore_index=True)[data["usable"]]
    story = data["item"][data["usable"]].to_numpy()
    # Each story had its own readers, so it gets its own mean.
    centred = (columns - columns.groupby(story).transform("mean")).to_numpy()
    y, x = centred[:, 0], centred[:, 1:]
    result = {}
    for each in np.unique(story):
        fit = sm.OLS(y[story != each], x[story != each]).fit()
        result[each] = norm.logpdf(y[story == each], fit.predict(x[story == each]), np.sqrt(fit.scale)).mean()
    return pd.Series(result)


def analyse(settings: pp.Settings) -> pp.Findings:
    specs = [settings.spec(name) for name in ("lexical-lm", "lexical")[: 1 if settings.model else 2]]
    if reason := pp.cannot_parse(specs[0]):
        raise pp.NotApplicableError(reason)
    words = reading_times(settings)
    sentences = pp.split_sentences("\n\n".join(words.groupby("item")["word"].agg(" ".join)), "wrapped")
    tables = {spec.name: pp.surprisal(sentences, settings.trained(spec)) for spec in specs}
    first = tables[specs[0].name]
    inner = (first["position"] > 1) & (first["sentence"] == first["sentence"].shift(-1))
    counted = words.groupby("item")["frequency"].rolling(SPILLOVER + 1).sum().notna().to_numpy()
    words = words.join(first.filter(["lm_surprisal"])).assign(usable=inner & counted)
    baselines = {"length and frequency": ["length", "frequency", "punctuated"]}
    if "lm_surprisal" in words:
        baselines["length, frequency and LM surprisal"] = [*baselines["length and frequency"], "lm_surprisal"]

    rows, comparisons = [], []
    for model, table in tables.items():
        data = words.join(table.assign(log_forest_size=np.log(table["forest_size"]))[MEASURES])
        for over, baseline in baselines.items():
            added = {name: [name] for name in [*MEASURES, *table.filter(["lm_surprisal"])] if name not in baseline}
            before = held_out(data, baseline)
            for name, predictors in (added | {"all_six": MEASURES}).items():
                gain = paired_t(1000 * (held_out(data, baseline + predictors) - before))
                rows.append((model, over, name.replace("_", " "), gain.mean, *gain.interval(), gain.p))
            claim = f"{model}: the parser's six measures together, over {over}"
            comparisons.append(pp.unpublished(claim, f"{gain.mean:+.1f} per 1,000 words", gain.p, "t, over stories"))
    gains = pd.DataFrame(rows, columns=["model", "over", "measure", GAIN, "low", "high", "p"])
    caption = "The gain in held-out log likelihood (nats) from each measure, with 95% intervals over stories."
    plot = pp.Plot("gains", caption, gains, "measure", GAIN, "points", "model", "over", ("low", "high"), reference=0)
    text = (
        f"Linear regressions of the mean reading times of {words['usable'].sum():,} words, each story held out in turn."
        " Times and predictors are centred within each story, and the first and last words of sentences are left out."
        " Every predictor enters for the word and for the"
        f" {SPILLOVER} before it. The baseline has length, log frequency and final punctuation. The parsers are trained"
        f" on {settings.split.description}; they and the language model read one sentence at a time."
        " The p values are not corrected for the number of measures."
    )
    source = "Data of Futrell, Gibson, Tily, Blank, Vishnevetsky, Piantadosi & Fedorenko"
    table = pp.Table("gains", caption, gains, 1)
    return pp.Findings("Reading times in Natural Stories", source, text, tuple(comparisons), (table,), (plot,))


if __name__ == "__main__":
    pp.run_script(__file__)
