"""What a reader must know first: the settings in a line, the cautions, and the summary for a terminal."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from psyparse.experiments import averages
from psyparse.report.tables import interval, percent, probability
from psyparse.stats.wording import counted, decimal
from psyparse.stimuli.checking import ADDED, PROPOSAL
from psyparse.stimuli.problems import listed
from psyparse.stimuli.trials import Trial

if TYPE_CHECKING:
    from psyparse.experiments.run import RunResult

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def replicated(result: RunResult) -> int:
    """The number of replication networks."""
    return len(result.draw.samples) - 1


def whose(result: RunResult) -> str:
    """What the means in a report are over."""
    count = replicated(result)
    return {0: "the base network", 1: "the replication network"}.get(count, f"the {count} replication networks")


def setting(result: RunResult) -> list[str]:
    """The treebank and its kind, the model, and the size of the study."""
    treebank, stimuli = result.treebank, result.stimuli
    items = counted(len({trial.item for trial in stimuli.trials}), "item")
    return [
        f"treebank {treebank.name} ({treebank.kind}){', with changed experience' if stimuli.experience else ''}",
        f"model {result.spec.label}",
        counted(replicated(result), "replication network"),
        f"{items} in {len(stimuli.conditions)} conditions" if len(stimuli.conditions) > 1 else items,
    ]


def cautions(result: RunResult) -> Iterator[str]:
    """Whatever qualifies the numbers."""
    treebank, trials = result.treebank, result.stimuli.trials
    if treebank.kind.startswith("model-"):
        yield (
            f"The {treebank.name} treebank is {treebank.kind}, so its preferences need not be those of human text."
            " For a paper, use a treebank such as wsj-sample."
        )
    if treebank.set_aside:
        trees = counted(len(treebank.set_aside), "tree")
        yield f"Set aside from {treebank.name}: {trees}. `psyparse corpus info` says why."
    proposals = {
        "tree": [trial for trial in trials if trial.proposed],
        "critical word": [trial for trial in trials if trial.proposed_onset],
    }
    for what, marked in proposals.items():
        if marked:
            yield (
                f"psyparse proposed the {what} of {_among(marked, trials)}, and no person has confirmed it."
                " Check each one marked as proposed before you rely on these numbers."
            )
    yield from _lacking_paths(result)
    yield from (" ".join(note.split()) for note in result.notes if ADDED not in note and PROPOSAL not in note)


def _lacking_paths(result: RunResult) -> Iterator[str]:
    for (condition, reading), rows in result.scores.groupby(["condition", "reading"], sort=False):
        if len(lacking := rows[~rows["in_grammar"]]):
            networks, items = lacking["item"].value_counts(), lacking["item"].unique()
            span = " to ".join(map(str, sorted({networks.min(), networks.max()})))
            who = f"{span} of the {len(result.draw.samples)} networks"
            who = "Every network" if networks.min() == len(result.draw.samples) else who
            where = f"item{'s' * (len(items) > 1)} {listed(items, 6)}"
            where = "every item" if len(items) == rows["item"].nunique() else where
            yield (
                f'{who} lacked a path for "{reading}" in {where}{f" of {condition}" if condition else ""}.'
                " One was added to the forest, so its score is that of an attachment never seen in training."
            )


def _among(some: list[Trial], trials: tuple[Trial, ...]) -> str:
    return "every sentence" if len(some) == len(trials) else f"{len(some)} of {len(trials)} sentences"


def summary(result: RunResult) -> str:
    """A run in a few lines of plain text."""
    inference, graded = result.inference, result.spec.probabilities
    lines = [result.stimuli.title, "; ".join(setting(result)), "", inference.headline, ""]
    lines += [f"  {each.title}: {each.outcome}. {each.sentence}" for each in inference.verdicts]
    lines += ["", f"Mean {'probability' if graded else 'rank'} in {whose(result)}:"]
    for condition, rows in averages.by_reading(inference.means).groupby("condition", sort=False):
        values = map(probability, rows["probability"]) if graded else map(decimal, rows["rank"])
        pairs = ", ".join(f"{name} {value}" for name, value in zip(rows["reading"], values, strict=True))
        lines.append(f"  {condition}: {pairs}" if condition else f"  {pairs}")
    for row in result.garden_path.summary.itertuples() if result.garden_path else ():
        effect = f"{decimal(row.effect)} bits {interval(row.low, row.high)}"
        lines.append(f"Garden-path effect, {row.condition} against {row.control}: {effect}".rstrip())
    if result.human:
        lines.append(result.human.sentence)
    if len(result.accuracy):
        models = averages.by_model(result.accuracy).itertuples()
        lines.append(
            "Held-out words attached correctly: " + ", ".join(f"{it.model} {percent(it.top1)}" for it in models)
        )
    if notes := [f"Note: {each}" for each in cautions(result)]:
        lines += ["", *notes]
    return _CONTROL.sub(" ", "\n".join(lines))
