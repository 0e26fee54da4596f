"""English beside Spanish: do networks and counts put a relative clause low in one language and high in the other?"""

from dataclasses import replace

import numpy as np
import pandas as pd

import psyparse as pp
from psyparse.stats import Estimate, bounded, corrected_mean, paired_t, signed_rank

ON_REQUEST = "it needs the Spanish treebank cess-esp, beside the English one that --treebank names."
# Each language's stimulus file, and the readings that its readers prefer and disprefer.
LANGUAGES = {"English": ("rc_attachment", "low", "high"), "Spanish": ("rc_attachment_es", "high", "low")}


def log_odds(result: pp.RunResult) -> Estimate:
    """Of high against low, with an error that allows for the networks' sharing one treebank."""
    inputs = result.scores.query("network > 0").pivot_table("probability", ["network", "input_id"], "reading")
    overlap = len(result.draw.samples[0].train) / len(result.treebank)
    return corrected_mean(np.log(inputs.high / inputs.low).groupby("network").mean(), overlap=overlap)


def analyse(settings: pp.Settings) -> pp.Findings:
    spec = settings.spec("costa2005")
    if not spec.probabilities or settings.networks < 2:
        raise pp.NotApplicableError("It compares probabilities, over at least two replication networks.")
    try:
        banks = {"English": settings.treebank, "Spanish": pp.load_treebank("cess-esp")}
    except pp.PsyparseError as error:
        raise pp.NotApplicableError(str(error)) from error
    comparisons, rows, counts, odds, notes = [], [], [], [], []
    for language, (name, first, second) in LANGUAGES.items():
        result = replace(settings, treebank=banks[language]).run(name, spec)
        means = result.inference.means.query("network > 0").pivot_table("probability", "network", "reading")
        ours = ", ".join(bounded(means[each].mean()) for each in (first, second))
        claim, test = f"{language} networks: {first} over {second}", signed_rank(means[first], means[second])
        comparisons.append(pp.reliably_greater(claim, "so in readers", ours, test, "networks"))
        for reading in ("low", "high"):
            mean = paired_t(means[reading])
            rows.append((language, reading, mean.mean, *np.clip(mean.interval(), 0, 1)))
        whole = result.frequencies.query("scope == 'treebank'")
        found = whole.pivot_table("count", "grain", "reading", "sum", sort=False)
        more, fewer = found.loc["exact", [first, second]]
        claim, theirs = f"{language} counts: {first} over {second}, exact grain", "so in early counts"
        comparisons.append(replace(pp.same_order(claim, [1, 0], [more, fewer]), published=theirs))
        counts.append(found.assign(**{"high (%)": 100 * found.high / (found.high + found.low)}))
        odds.append(log_odds(result))
        notes += [f"{language}: {note}" for note in result.notes]
    english, spanish = odds
    se = np.hypot(english.se, spanish.se)
    gap = Estimate(spanish.mean - english.mean, se, se**4 / sum(each.se**4 / each.df for each in odds), 2 * english.n)
    claim, ours = "Log-odds of high: greater in Spanish", f"{spanish.mean:.2f} against {english.mean:.2f}"
    comparisons.append(pp.same_sign(claim, "so in readers", ours, gap.mean, gap.p, "Welch's t, corrected for overlap"))

    frame = pd.DataFrame(rows, columns=["language", "reading", "probability", "CI low", "CI high"])
    counted = pd.concat(counts, keys=LANGUAGES, names=["language"]).reset_index()
    caption = "Mean probability of each reading, with a 95% interval across networks."
    tables = (
        pp.Table("networks", caption, frame),
        pp.Table("counts", "Attachments in each whole treebank, at each grain.", counted, 1),
    )
    interval, share = ("CI low", "CI high"), "High attachments in each treebank, as a share of low and high together."
    plots = (
        pp.Plot("networks", caption, frame, "language", "probability", "bars", "reading", interval=interval),
        pp.Plot("counts", share, counted, "grain", "high (%)", "bars", "language", reference=50),
    )
    text = (
        "The tuning hypothesis explains why English readers attach a relative clause low, and Spanish readers high, by"
        f" how often each language does so. The same items in both languages are scored by {settings.networks}"
        f" {spec.name} models of {banks['English'].name} and {settings.networks} of cess-esp.\n\nThe treebanks differ"
        " in genre and annotation as well as language. The counts compared are of the exact grain, where the relative"
        " pronoun follows the noun at once, as in the items. The coarser grains lean low: they take in a clause after"
        " a comma that is attached low, but a comma attached high has already closed the lower site."
    )
    source = "Cuetos & Mitchell (1988) and Mitchell et al. (1995), as Sturt et al. (2003, section 1) report them"
    return pp.Findings("English and Spanish", source, "\n\n".join([text, *notes]), tuple(comparisons), tables, plots)


if __name__ == "__main__":
    pp.run_script(__file__)
