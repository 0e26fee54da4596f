"""Accuracy on the anchor, accuracy on the path once the anchor is given, and Table V."""

import pandas as pd

import psyparse as pp
from psyparse.stats import signed_rank

TABLE_V = {1: (88.3, 89.5), 2: (77.35, 84.4), 3: (75.9, 83.3)}  # by frequency, and by the network


def analyse(settings: pp.Settings) -> pp.Findings:
    spec = settings.spec("costa2005-whole")
    (decisions,) = settings.decisions(settings.job(spec))
    words = decisions.words
    known, anchor = words.correct >= 0, words.anchor_rank
    right = known & (words.first_at_anchor == words.correct)
    wrong = known & ~right
    chosen, correct, most = map(decisions.frequency, ("first_at_anchor", "correct", "frequent_at_anchor"))
    comparisons = [
        pp.close_share("Correct anchor ranked first", 0.915, (anchor == 1).mean(), accuracy=True),
        pp.close_share("Correct anchor in the first three", 0.984, anchor.between(1, 3).mean(), accuracy=True),
        pp.close_share("Correct anchor by a random candidate", 0.376, words.anchor_share.mean(), accuracy=True),
        pp.close_share("Correct path, given the anchor", 0.895, right.mean(), accuracy=True),
        pp.close_share("Given the anchor, the choice is the most frequent path", 0.914, (chosen == most)[known].mean()),
        pp.close_share("Given the anchor, right choices of a less frequent path", 0.038, (chosen < most)[right].mean()),
        pp.close_share("Given the anchor, errors for a more frequent path", 0.663, (chosen > correct)[wrong].mean()),
    ]
    rows = []
    for i, published in TABLE_V.items():
        within = words[anchor.between(1, i)]
        hits = pd.DataFrame({"frequency": within[f"frequent_at_{i}"] == within.correct, "model": within["rank"] == 1})
        frequency, model = 100 * hits.mean()
        by_sentence = hits.groupby(within.sentence).sum()
        test = signed_rank(by_sentence.model, by_sentence.frequency)
        texts = f"{published[1]}% against {published[0]}%", f"{model:.1f}% against {frequency:.1f}%"
        result = f"Table V: the model beats frequency at its best {'anchor' if i == 1 else f'{i} anchors'}"
        comparisons.append(pp.reliably_greater(result, *texts, test, "sentences"))
        rows.append((i, len(within), frequency, model, pp.error_reduction(frequency, model), *published))
    headings = ["anchors", "words", "frequency", "model", "error reduction", "paper: frequency", "paper: network"]
    caption = "Accuracy (%) among the candidates at the model's best anchors (Table V)."
    text = (
        f"One {spec.name} model ({settings.split.description}). An anchor ranks as its best candidate does, and a word"
        " whose path the grammar lacks counts as wrong. Table V takes the words whose correct anchor is among the"
        " model's best one, two or three: the paper does not say so, but only then can the network's accuracy differ"
        f" from row to row.\n\n{pp.forest_note(words.forest_size.mean(), 126)}"
    )
    table = pp.Table("table_5", caption, pd.DataFrame(rows, columns=headings), 2)
    source = "Costa, Frasconi, Lombardo, Sturt & Soda (2005), sections V-E and V-F"
    return pp.Findings("Anchors and paths", source, text, tuple(comparisons), (table,))


if __name__ == "__main__":
    pp.run_script(__file__)
