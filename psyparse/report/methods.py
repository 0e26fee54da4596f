"""A run's Method section, from its true settings, and the works that it cites."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from psyparse import __version__
from psyparse.models.catalog import ModelSpec
from psyparse.report.overview import replicated
from psyparse.stats.battery import EQUIVALENCE, MIN_F, MIXED, T_TEST, WELCH, WILCOXON
from psyparse.stats.wording import counted

if TYPE_CHECKING:
    from psyparse.experiments.run import RunResult

# Each is listed where the text cites it.
_WORKS = {
    "Baayen et al., 2008": "Baayen, R. H., Davidson, D. J., & Bates, D. M. (2008). Mixed-effects modeling with crossed"
    " random effects for subjects and items. Journal of Memory and Language, 59(4), 390–412.",
    "Clark, 1973": "Clark, H. H. (1973). The language-as-fixed-effect fallacy: A critique of language statistics in"
    " psychological research. Journal of Verbal Learning and Verbal Behavior, 12(4), 335–359.",
    "Costa et al., 2005": "Costa, F., Frasconi, P., Lombardo, V., Sturt, P., & Soda, G. (2005). Ambiguity resolution"
    " analysis in incremental parsing of natural language. IEEE Transactions on Neural Networks, 16(4), 959–971.",
    "Holm, 1979": "Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian Journal of"
    " Statistics, 6(2), 65–70.",
    "Loshchilov & Hutter, 2019": "Loshchilov, I., & Hutter, F. (2019). Decoupled weight decay regularization."
    " International Conference on Learning Representations.",
    "Nadeau & Bengio, 2003": "Nadeau, C., & Bengio, Y. (2003). Inference for the generalization error. Machine"
    " Learning, 52(3), 239–281.",
    "Schuirmann, 1987": "Schuirmann, D. J. (1987). A comparison of the two one-sided tests procedure and the power"
    " approach for assessing the equivalence of average bioavailability. Journal of Pharmacokinetics and"
    " Biopharmaceutics, 15(6), 657–680.",
    "Sturt et al., 2003": "Sturt, P., Costa, F., Lombardo, V., & Frasconi, P. (2003). Learning first-pass structural"
    " attachment preferences with dynamic grammars and recursive neural networks. Cognition, 88(2), 133–169.",
}


def method(result: RunResult) -> list[str]:
    """The paragraphs: the model and its training, the items, and any tests."""
    return [text for part in (_training, _items, _statistics) if (text := " ".join(part(result)))]


def references(result: RunResult, text: str) -> list[str]:
    """The works that a text cites, and the treebank's."""
    return sorted(filter(None, [result.treebank.citation, *(work for key, work in _WORKS.items() if key in text)]))


def _training(result: RunResult) -> Iterator[str]:
    spec, treebank, samples = result.spec, result.treebank, result.draw.samples
    weighted = spec.sees != "frontier"  # the baselines see no more than that

    def size(part: str) -> str:
        sizes = [len(getattr(sample, part)) for sample in samples]
        return " to ".join(f"{each:,}" for each in sorted({min(sizes), max(sizes)}))

    yield (
        f"Attachment preferences were simulated with psyparse {__version__}, in which each word joins the incremental"
        " tree by a connection path from a dynamic grammar, and a model ranks the possible attachments (Sturt et al.,"
        f" 2003). The model was {spec.label}: {spec.description}{f', with {spec.units} units' if weighted else ''}."
    )
    if spec.language_model:
        yield f"The language model was {spec.language_model}."
    aside = f"; {len(treebank.set_aside):,} more set aside" if treebank.set_aside else ""
    yield (
        f"The treebank was {treebank.name} ({treebank.kind}; {len(treebank):,} sentences{aside}), with function tags"
        f" removed, left recursion flattened and empty elements {'kept' if spec.empties else 'dropped'}."
    )
    if result.draw.excluded:
        yield f"Of its sentences, {len(result.draw.excluded):,} were kept out of every sample."
    count = replicated(result)
    who = f"A base network and {counted(count, 'replication network')} each" if count else "One network"
    start = f"{who} took a grammar from a random pool of {size('pool')} sentences (seed {result.seed})"
    if spec.epochs:
        validation = "" if spec.reads_words else f", {size('validation')} for validation"
        yield f"{start}, with {size('train')} for training{validation} and {size('test')} for testing."
        yield from _optimisation(spec)
    else:
        yield f"{start}, of which {size('test')} served for testing."
        yield "The weights kept their random initial values." if weighted else "This model has no weights to train."
    yield from result.draw.notes


def _optimisation(spec: ModelSpec) -> Iterator[str]:
    if spec.optimiser == "sgd":
        how = f"stochastic gradient descent with momentum (learning rate {spec.rate:g}"
    else:
        how = f"AdamW (Loshchilov & Hutter, 2019; learning rate falling linearly from {spec.rate:g}"
    how = f"Training minimised cross-entropy by {how}, weight decay {spec.decay:g}, batch size {spec.batch})"
    epochs = counted(spec.epochs, "epoch")
    if spec.reads_words:
        yield f"{how} for {epochs}, beginning with a short warm-up."
        return
    yield f"{how} for up to {epochs}, with early stopping on the validation sentences."
    if spec.batch > 1:
        yield "Where that left few updates to an epoch, the batch size and the rate were scaled down."
    if spec.modular:
        yield "A copy of that network was then trained further, at half the rate, on each class of tags."
    if spec.share:
        yield f"Each child position's weights were mixed with a matrix common to all, in proportion {spec.share:g}."
    if spec.grain:
        yield f"The gradient of candidates with a probability below {spec.grain:g} was estimated by sampling."


def _items(result: RunResult) -> Iterator[str]:
    stimuli, trials = result.stimuli, result.stimuli.trials
    items = counted(len({trial.item for trial in trials}), "item")
    conditions = f" in {len(stimuli.conditions)} conditions" if len(stimuli.conditions) > 1 else ""
    inputs = counted(len({each.input_id for each in result.ambiguities}), "distinct input")
    yield f"The materials were {items}{conditions}, which made {inputs} to the model."
    if proposed := sum(trial.proposed for trial in trials):
        yield f"The trees of {counted(proposed, 'sentence')} were proposed by psyparse and not checked by a person."
    if proposed := sum(trial.proposed_onset for trial in trials):
        yield f"In {counted(proposed, 'sentence')} psyparse proposed the critical word, where readings first compete."
    yield "The critical word was scored given the tree of the words before it."
    if result.spec.probabilities:
        yield "A reading's probability was the sum over the attachments that it covers."
    else:
        yield "The model gives ranks only, and a reading's rank was that of its best attachment."
    if result.garden_path and len(result.garden_path.effects):
        yield (
            "Each network then parsed on by itself, and the garden-path effect was the disambiguating word's syntactic"
            " surprisal, less that in the control condition."
        )
    if not result.scores["in_grammar"].all():
        yield "Where a network's grammar had no path for a reading, one was added to the candidates."


def _statistics(result: RunResult) -> Iterator[str]:
    tests = result.tests[result.tests["p"].notna()]
    if tests.empty:
        return
    methods = tests["method"].str.removeprefix(EQUIVALENCE)
    ways = {
        "a two-sided Wilcoxon signed-ranks test across networks (normal approximation, with continuity correction)": (
            methods == WILCOXON
        ),
        "a t test by networks": (methods == T_TEST) & (tests["unit"] == "networks"),
        "a t test by items": methods.isin([T_TEST, WELCH]) & (tests["unit"] == "items"),
        "min F′ (Clark, 1973)": methods == MIN_F,
        "a linear mixed model with crossed random effects of items and networks on the contrast (Baayen et al., 2008;"
        " REML, Satterthwaite's degrees of freedom)": methods == MIXED,
    }
    *first, last = (way for way, rows in ways.items() if rows.any())
    yield f"Comparisons were tested by {', '.join(first)}{', and ' if first else ''}{last}."
    yield "The base network was in no test, and items that were one input to the model counted once."
    if tests["corrected_low"].notna().any():
        yield (
            "Since the networks' samples overlap, intervals across networks on the log scale used the corrected"
            " resampled variance (Nadeau & Bengio, 2003)."
        )
    if bounds := " or ".join(f"±{bound:g}" for bound in tests["bound"].dropna().unique()):
        yield f"A predicted null was tested by two one-sided tests (Schuirmann, 1987) against bounds of {bounds}."
    if (family := sum(each.in_family for each in result.inference.hypotheses)) > 1:
        yield f"For each kind of test, p values were corrected over a family of {family} comparisons (Holm, 1979)."
