"""Whole against reduced trees, and modular networks, with Table VII by tag class."""

import pandas as pd

import psyparse as pp

# Size, and accuracy of: modular networks on 500 sentences, one network, and modular networks. All in percent.
TABLE_VII = {
    "adjective": (7.48, 85.24, 87.00, 89.46),
    "adverb": (4.26, 45.05, 53.46, 59.44),
    "article": (12.45, 83.58, 89.09, 90.99),
    "conjunction": (2.31, 59.55, 70.41, 78.69),
    "noun": (32.97, 91.84, 94.52, 95.74),
    "other": (0.69, 51.69, 68.64, 72.88),
    "possessive": (2.03, 89.75, 97.99, 97.12),
    "preposition": (12.63, 61.78, 64.26, 68.19),
    "punctuation": (11.72, 68.21, 75.29, 80.84),
    "verb": (13.46, 90.87, 94.72, 96.77),
    "all": (100, 80.56, 84.82, 87.52),
}
COLUMNS = ["size", "modular, 500", "reduced", "modular"]
HARD, EASY = ["adverb", "preposition"], ["noun", "verb", "article"]


def analyse(settings: pp.Settings) -> pp.Findings:
    modular, whole, reduced = map(pp.model_spec, ("costa2005-modular", "costa2005-whole", "costa2005"))
    jobs = {"modular": settings.job(modular), "whole": settings.job(whole), "reduced": settings.job(reduced)}
    jobs["modular, 500"] = settings.job(modular, 500)
    if (asked := settings.spec(whole.name)) not in (modular, whole, reduced):
        jobs[asked.name] = settings.job(asked)
    results = dict(zip(jobs, settings.decisions(*jobs.values()), strict=True))
    right = 100 * pd.DataFrame({name: each.right for name, each in results.items()})
    classes = results["whole"].words.tag.map(settings.treebank.scheme.tag_class).rename("class")
    table = right.groupby(classes).mean().assign(size=100 * classes.value_counts(normalize=True))
    table.loc["all"] = right.mean().to_dict() | {"size": 100}
    table = table[["size", "whole", *COLUMNS[1:], *list(jobs)[4:]]]
    table["error reduction"] = list(map(pp.error_reduction, table.reduced, table.modular))
    published = pd.DataFrame.from_dict(TABLE_VII, "index", columns=COLUMNS).rename_axis("class")
    overall = table.loc["all"]

    def gain(result: str, theirs: str, better: str, worse: str) -> pp.Comparison:
        ours, test = f"{overall[better]:.1f}% against {overall[worse]:.1f}%", results[better].against(results[worse])
        return pp.reliably_greater(result, theirs, ours, test, "sentences")

    def order(accuracy: pd.Series) -> str:
        return "; ".join(", ".join(f"{accuracy[name]:.0f}%" for name in names) for names in (HARD, EASY))

    accuracies = {
        "whole trees": (0.817, "whole"),
        "reduced trees": (0.8482, "reduced"),
        "modular networks": (0.8752, "modular"),
        "modular networks on 500 sentences": (0.8056, "modular, 500"),
    }
    single = table.reduced.reindex(HARD + EASY)
    comparisons = (
        *(
            pp.close_share(f"Accuracy, {name}", theirs, overall[column] / 100, accuracy=True)
            for name, (theirs, column) in accuracies.items()
        ),
        gain("Reduced trees beat whole trees", "84.8% against 81.7%", "reduced", "whole"),
        gain("Modular networks beat one network", "87.5% against 84.8%", "modular", "reduced"),
        pp.judged(
            "Table VII: adverbs and prepositions are harder than nouns, verbs and articles",
            order(published.reduced),
            order(single),
            single[HARD].max() < single[EASY].min(),
            "both below all three",
            of=single.sum(skipna=False),
        ),
    )
    trained = [len(jobs[name].sample.train) for name in ("whole", "modular, 500")]
    text = (
        f"One model of each kind is trained on {trained[0]:,} sentences (the paper: 39,832), and the modular one"
        f" also on {trained[1]}; {settings.split.description}. The tests are over test sentences, and leave out how"
        " networks vary from seed to seed. The paper lists the tags of its verb class only; the other classes are"
        f" those of the treebank's scheme. Another model, given with --model, only adds a column."
        f"\n\n{pp.forest_note(results['whole'].words.forest_size.mean(), 126)}"
    )
    caption = "Share of the test words, accuracy, and error reduction from reduced to modular (%)."
    tables = (
        pp.Table("table_7", caption, table.reset_index(), 1),
        pp.Table("table_7_published", "The published Table VII (%), on other forests.", published.reset_index(), 1),
    )
    y = "ranked first (%)"
    bars = table.reset_index().melt("class", ["whole", "reduced", "modular"], "model", y)
    plot = pp.Plot("by_class", "Accuracy by the class of the word's tag.", bars, "class", y, "bars", "model")
    source = "Costa, Frasconi, Lombardo, Sturt & Soda (2005), section VI"
    return pp.Findings("Reduced trees and modular networks", source, text, comparisons, tables, (plot,))


if __name__ == "__main__":
    pp.run_script(__file__)
