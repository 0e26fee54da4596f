"""Changes to what networks learn from. Each takes a `Draw`, and gives another that has been searched to check it.

Validation sentences decide when training stops, so they are changed as the training sentences are. A sample's changes
depend on its own seed alone. Its grammar only gains, so that networks choose among the same candidates as before.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from psyparse.errors import PsyparseError
from psyparse.experiments.editing import PARTS, Counts, Part, Stock
from psyparse.experiments.findings import NotApplicableError
from psyparse.experiments.samples import Draw
from psyparse.experiments.selection import Selection
from psyparse.treebank import Treebank

TOLERANCE = 0.1  # how far rounding to whole cases may take a training set's share from the one asked for
_COLUMNS = ["network", "part", "change", "old", "new", "word"]


@dataclass(frozen=True, repr=False)
class TrainingSets(Draw):
    """A draw after a change. `changes` names sentences by index, -1 for none; `counts` is from searching the sets."""

    changes: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=_COLUMNS), compare=False)
    counts: pd.DataFrame = field(default_factory=pd.DataFrame, compare=False)
    selections: tuple[Selection, ...] = ()
    banned: tuple[Selection, ...] = ()  # taken away altogether, by this change or an earlier one
    empties: bool = False

    @property
    def means(self) -> pd.DataFrame:
        """Each selection's cases in the average training set, before and after."""
        return _means(self.counts)

    def __repr__(self) -> str:
        return f"<TrainingSets of {self.treebank.name}: {len(self.samples)} samples, {len(self.changes)} changes>"


def _stock(draw: Draw, selections: Sequence[Selection], empties: bool) -> Stock:
    return Stock(draw, selections, draw.banned if isinstance(draw, TrainingSets) else (), empties)


def _means(counts: pd.DataFrame) -> pd.DataFrame:
    train = counts[counts["part"] == "train"]
    return train.groupby("selection", sort=False)[["before", "after"]].mean().reset_index()


def _changed(stock: Stock, change: Callable[[Part], None], summary: str, ban: bool = False) -> TrainingSets:
    """Change every part of every sample, then count the result by a new search. `ban` the first selection for good."""
    draw, samples, rows = stock.draw, [], []
    log: list[tuple[object, ...]] = []
    for sample in draw.samples:
        used = {*sample.train, *sample.validation}
        parts = [Part(stock, sample, name, used) for name in PARTS]
        for part in parts:
            change(part)
            log += part.log()
            rows += [(sample.number, part.name, stock.total(part.origins), part.total)]
        train, validation = (tuple(at for at in part.sentences if at >= 0) for part in parts)
        pool = tuple(dict.fromkeys((*sample.pool, *train, *validation)))
        test = tuple(at for at in sample.test if at not in used)
        samples.append(dataclasses.replace(sample, pool=pool, train=train, validation=validation, test=test))
    trees = [*(each.tree for each in (draw.added.sentences if draw.added else ())), *stock.made]
    added = Treebank.from_trees(trees, "reattached", draw.treebank.scheme) if stock.made else draw.added
    result = dataclasses.replace(draw, samples=tuple(samples), added=added)
    found = Stock(result, stock.selections, (), stock.empties) if stock.made else stock
    counts = []
    parts_after = (getattr(sample, name) for sample in samples for name in PARTS)
    for (network, name, before, expected), sentences in zip(rows, parts_after, strict=True):
        if found.total(sentences) != expected:
            raise RuntimeError(f"network {network}: a search finds {found.total(sentences)} cases, not {expected}")
        for selection, *pair in zip(stock.selections, before, expected, strict=True):
            counts.append((network, name, len(sentences), selection.name, *pair))
    changes = pd.DataFrame(log, columns=_COLUMNS)
    table = pd.DataFrame(counts, columns=["network", "part", "sentences", "selection", "before", "after"])
    notes = [*draw.notes, _note(summary, changes, table)]
    if lost := max(len(old.test) - len(new.test) for old, new in zip(draw.samples, samples, strict=True)):
        notes[-1] += f" For want of others, up to {lost:,} of a network's test sentences left its test set for this."
    if isinstance(draw, TrainingSets) and len(draw.changes):
        changes = pd.concat([draw.changes, changes], ignore_index=True)
    kept = draw.treebank, result.samples, added, tuple(notes), draw.excluded
    return TrainingSets(*kept, changes, table, stock.selections, stock.banned + stock.selections[:ban], stock.empties)


def _note(summary: str, changes: pd.DataFrame, counts: pd.DataFrame) -> str:
    def mean(value: float) -> str:
        return f"{round(value, 1):,g}"

    networks = counts["network"].nunique()
    done = changes[changes["part"] == "train"].drop_duplicates(["network", "old"])["change"].value_counts()
    means = _means(counts).itertuples(index=False)
    cases = ", ".join(f'cases of "{name}" went from {mean(old)} to {mean(new)}' for name, old, new in means)
    sentences = " and ".join(f"{mean(count / networks)} {change}" for change, count in done.items())
    where = "In the training set" if networks == 1 else "In the average training set"
    return (
        f"Experience was changed: {summary}. {where}, {cases} (sentences:"
        f" {sentences or 'none changed'}). The baselines count paths in the grammar, so they do not follow the change."
    )


def _portion(share: float, count: int) -> int:
    if not 0 <= share <= 1:
        raise PsyparseError(f"A share of {share} is impossible.\nGive one from 0 to 1.")
    return int(share * count + 0.5)


def _take_out(part: Part, share: float) -> None:
    places = part.places(lambda tally: tally[0] > 0)
    for place in places[: _portion(share, len(places))]:
        part.vacate(place)


def _some(share: float) -> str:
    return "all" if share == 1 else f"{share * 100:g}% of"


def remove(draw: Draw, selection: Selection, *, share: float = 1, empties: bool = False) -> TrainingSets:
    """Take out the sentences that hold a case, or a share of them. The sets shrink."""
    stock = _stock(draw, [selection], empties)
    stock.require(0)

    def change(part: Part) -> None:
        _take_out(part, share)
        if len(part.vacant) == len(part.sentences):
            raise NotApplicableError(
                f'{part} would be empty: all its {len(part.vacant):,} sentences have "{selection.name}".\n'
                "Select fewer, or replace them."
            )

    return _changed(stock, change, f'{_some(share)} sentences with "{selection.name}" were removed', share == 1)


def replace(
    draw: Draw, selection: Selection, others: Selection | None = None, *, share: float = 1, empties: bool = False
) -> TrainingSets:
    """Swap the sentences that hold a case for ones that hold none, and that hold a case of `others` if it is given."""
    stock = _stock(draw, [selection] if others is None else [selection, others], empties)
    stock.require(0)
    what = f'with "{others.name}" instead' if others else f'without "{selection.name}"'

    def change(part: Part) -> None:
        _take_out(part, share)
        part.refill(lambda tally: not tally[0] and all(tally[1:]), what)

    return _changed(
        stock, change, f'{_some(share)} sentences with "{selection.name}" gave way to sentences {what}', share == 1
    )


def set_aside(draw: Draw, sentences: Collection[int], *, empties: bool = False) -> TrainingSets:
    """Take these sentences out of every part of every sample, grammar included, and keep them out. The sizes hold."""
    gone = set(sentences)
    these = Selection("a test case", lambda _, table, __: table.row_start[sorted(gone)], of_words=False)
    barred = dataclasses.replace(draw, excluded=tuple(sorted({*draw.excluded, *gone})))

    def kept(part: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(at for at in part if at not in gone)

    result = replace(barred, these, empties=empties)
    samples = tuple(dataclasses.replace(each, pool=kept(each.pool), test=kept(each.test)) for each in result.samples)
    # `these` names sentences by index, so there is nothing to search for in written files.
    return dataclasses.replace(result, samples=samples, notes=draw.notes, selections=())


def _require_a_move(stock: Stock, source: int, target: int) -> None:
    """Where the two are not one phrase at two sites, falling back on replacement would hide the mistake."""
    cases = [(at, word) for at in range(len(stock.draw.treebank)) for word in stock.cases[at][source]][:200]
    if cases and all(stock.moved(*case, source, target) is None for case in cases):
        raise NotApplicableError(
            f'Of {len(cases):,} cases of "{stock.selections[source].name}" that were tried, none can be re-attached as'
            f' "{stock.selections[target].name}".\nRe-attaching moves one phrase between sites. Where two readings'
            " differ in more than the site, replace sentences instead."
        )


def reattach(
    draw: Draw, selection: Selection, to: Selection, *, share: float = 1, empties: bool = False
) -> TrainingSets:
    """Move the selected phrases so that they become cases of `to`. A sentence that does not allow it is replaced."""
    selection.require_words()
    some_are_there = len((selection & to).rows(draw.treebank, empties)) > 0
    stock = _stock(draw, [(selection - to).named(selection.name + ", elsewhere" * some_are_there), to], empties)
    stock.require(0)
    _require_a_move(stock, 0, 1)

    def change(part: Part) -> None:
        had = part.total[0]
        part.move(0, 1, _portion(share, had))
        part.balance((had - _portion(share, had),), "Take a larger treebank, or re-attach a smaller share.")

    return _changed(
        stock, change, f'{_some(share)} cases of "{selection.name}" were re-attached as "{to.name}"', share == 1
    )


def _rebalanced(
    draw: Draw, pair: tuple[Selection, Selection], aim: Callable[[Part], Counts], by: str, empties: bool, summary: str
) -> TrainingSets:
    if by not in ("replacing", "reattaching"):
        raise PsyparseError(f'A ratio cannot be set by "{by}".\nChoose replacing or reattaching.')
    stock = _stock(draw, pair, empties)
    stock.require(0, 1)
    if shared := sum(len(set(first) & set(second)) for first, second in stock.cases):
        raise PsyparseError(
            f'{shared:,} cases count as both "{pair[0].name}" and "{pair[1].name}".\n'
            "Name one condition, or tell the readings apart."
        )
    if by == "reattaching":
        commoner = int(np.argmax(stock.total(range(len(draw.treebank)))))
        _require_a_move(stock, commoner, 1 - commoner)
    remedy = "Ask for a milder ratio or fewer cases, or take a coarser grain or a larger treebank."
    if by == "replacing":
        remedy += " If the readings differ only in site, set the ratio by reattaching."

    def change(part: Part) -> None:
        wanted = aim(part)
        if by == "reattaching":
            surplus = part.total[0] - wanted[0]
            part.move(int(surplus < 0), int(surplus >= 0), abs(surplus))
        part.balance(wanted, remedy)

    return _changed(stock, change, f"{summary}, by {by}")


def set_ratio(
    draw: Draw,
    first: Selection,
    second: Selection,
    share: float,
    *,
    by: str = "replacing",
    cases: int | None = None,
    empties: bool = False,
) -> TrainingSets:
    """Make `share` of the two selections' cases the first's. Their total holds, or becomes `cases` in training."""

    def aim(part: Part) -> Counts:
        total = sum(part.total) if cases is None else round(cases * len(part.sentences) / len(part.sample.train))
        count = _portion(share, total)
        if part.name == "train" and (not total or abs(count / total - share) > TOLERANCE + 1e-9):
            raise NotApplicableError(
                f'{part} has {total} cases of "{first.name}" or "{second.name}", too few to make {share:.0%} of them'
                f' "{first.name}".\nTake a coarser grain, train on more sentences, or ask for a number of cases.'
            )
        return count, total - count

    summary = f'"{first.name}" was made {share * 100:.3g}% of the cases of "{first.name}" and "{second.name}"'
    return _rebalanced(draw, (first, second), aim, by, empties, summary)


def reverse(
    draw: Draw, first: Selection, second: Selection, *, by: str = "replacing", empties: bool = False
) -> TrainingSets:
    """Give each of two selections as many cases as the other had."""
    summary = f'the frequencies of "{first.name}" and "{second.name}" were reversed'
    return _rebalanced(draw, (first, second), lambda part: part.total[::-1], by, empties, summary)
