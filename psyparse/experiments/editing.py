"""The bookkeeping behind a change to training sets: which sentences hold which cases, and who goes in or out."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from psyparse.experiments.findings import NotApplicableError
from psyparse.experiments.reattachment import reattachments
from psyparse.experiments.samples import Draw, Sample
from psyparse.experiments.selection import Selection, texts_of
from psyparse.grammar.attachments import Attachments
from psyparse.stats.wording import counted
from psyparse.treebank import Tree, Treebank, normalise

PARTS = ("train", "validation")
Counts = tuple[int, ...]  # of cases, for each selection


def tree_at(draw: Draw, sentence: int) -> Tree:
    """The tree that an index of a sample names."""
    past = sentence - len(draw.treebank)
    return (draw.added.sentences[past] if draw.added and past >= 0 else draw.treebank.sentences[sentence]).tree


class Stock:
    """The sentences of a draw and those made from them, each with its cases."""

    def __init__(self, draw: Draw, selections: Sequence[Selection], banned: Sequence[Selection], empties: bool) -> None:
        self.draw, self.selections, self.empties = draw, tuple(selections), empties
        self.table = draw.table(empties)
        self.cases = self._cases(draw, self.table)
        self.tally = [tuple(map(len, each)) for each in self.cases]
        self.texts = texts_of(self.table)
        self.banned = tuple(banned)  # what earlier changes took away, and no new sentence may bring back
        unwanted = (at for each in banned for at in self.table.sentence[each.find(draw, self.table, empties)])
        self.barred = {self.texts[at] for at in (*draw.excluded, *unwanted)}
        self.made: list[Tree] = []
        self._moves: dict[tuple[int, int], int | None] = {}

    def _cases(self, draw: Draw, table: Attachments) -> list[list[list[int]]]:
        """For each sentence and each selection, the positions of its cases."""
        cases: list[list[list[int]]] = [[[] for _ in self.selections] for _ in range(table.sentences)]
        for number, selection in enumerate(self.selections):
            for row in selection.find(draw, table, self.empties).tolist():
                cases[table.sentence[row]][number].append(int(table.position[row]))
        return cases

    def total(self, sentences: Sequence[int]) -> Counts:
        return tuple(sum(self.tally[at][number] for at in sentences) for number in range(len(self.selections)))

    def require(self, *numbers: int) -> None:
        """A selection of nothing is far likelier a slip than a wish for unchanged sets."""
        totals = self.total(range(len(self.draw.treebank)))
        if not any(totals[number] for number in numbers):
            names = " or ".join(f'"{self.selections[number].name}"' for number in numbers)
            raise NotApplicableError(
                f"None of the {len(self.draw.treebank):,} sentences of {self.draw.treebank.name} has a case of {names}."
                "\nCheck the selection, or take a coarser grain or another treebank."
            )

    def moved(self, sentence: int, position: int, source: int, target: int) -> int | None:
        """A new sentence in which this one case has gone from a selection to another, if a tree allows it."""
        if (sentence, position) not in self._moves:
            self._moves[sentence, position] = self._move(sentence, position, source, target)
        return self._moves[sentence, position]

    def _move(self, sentence: int, position: int, source: int, target: int) -> int | None:
        scheme, past = self.draw.treebank.scheme, sentence - self.table.sentences
        old = normalise(self.made[past] if past >= 0 else tree_at(self.draw, sentence), scheme, True)
        # The first tree is the sentence as it stands. The model's view may lack empty elements, so judge in that view.
        trees = [old, *reattachments(old, position, scheme)]
        options = Treebank.from_trees(trees, scheme=scheme)
        table = Attachments.of(options.normalised(self.empties))
        views = [(table.context(row), table.step(row).path.spine) for row in table.row_start[:-1] + position]
        wanted = [count - (at == source) + (at == target) for at, count in enumerate(self.tally[sentence])]
        for tree, view, cases in zip(trees, views, self._cases(Draw(options, ()), table), strict=True):
            if view == views[0] and position in cases[target] and list(map(len, cases)) == wanted:
                self.made.append(tree)
                self.cases.append(cases)
                self.tally.append(tuple(wanted))
                self.texts.append(self.texts[sentence])
                return len(self.cases) - 1
        return None


class Part:
    """One sample's training or validation sentences, while they are changed."""

    def __init__(self, stock: Stock, sample: Sample, name: str, used: set[int]) -> None:
        self.stock, self.sample, self.name, self.used = stock, sample, name, used
        self.sentences = list(getattr(sample, name))
        self.origins = list(self.sentences)
        self.random = np.random.default_rng([sample.seed, PARTS.index(name)])
        # One order serves every dose, so that a larger dose changes what a smaller one did, and more.
        self.order: list[int] = self.random.permutation(len(self.sentences)).tolist()
        self.moves: dict[int, list[int]] = {}
        self.vacant: list[int] = []

    @property
    def total(self) -> Counts:
        return self.stock.total([at for at in self.sentences if at >= 0])

    @cached_property
    def _others(self) -> list[int]:
        """In random order, but with test sentences and their copies last: a small treebank has no others to spare."""
        stock, test = self.stock, self.sample.test
        tested, kept = {stock.texts[at] for at in test}, set(test[: (len(test) + 1) // 2])
        order = self.random.permutation(len(stock.draw.treebank)).tolist()
        allowed = (at for at in order if at not in kept and stock.texts[at] not in stock.barred)
        return sorted(allowed, key=lambda at: stock.texts[at] in tested)

    def spare(self, fits: Callable[[Counts], bool]) -> Iterator[int]:
        """Sentences that may come in: new to training and validation, and no copy of one that was set aside."""
        return (at for at in self._others if at not in self.used and fits(self.stock.tally[at]))

    def places(self, fits: Callable[[Counts], bool]) -> list[int]:
        return [at for at in self.order if self.sentences[at] >= 0 and fits(self.stock.tally[self.sentences[at]])]

    def vacate(self, place: int) -> None:
        self.sentences[place] = -1
        self.vacant.append(place)
        self.moves.pop(place, None)

    def bring(self, sentence: int) -> None:
        self.sentences[self.vacant.pop()] = sentence
        self.used.add(sentence)

    def refill(self, fits: Callable[[Counts], bool], what: str) -> None:
        """Fill every vacant place."""
        needed = len(self.vacant)
        spare = self.spare(fits)
        while self.vacant:
            if (sentence := next(spare, None)) is None:
                remedy = "Train on fewer sentences, change a smaller share, or take a larger treebank."
                raise self.refusal(f"needs {counted(needed, 'new sentence')} {what}", needed - len(self.vacant), remedy)
            self.bring(sentence)

    def refusal(self, need: str, found: int, remedy: str) -> NotApplicableError:
        treebank = self.stock.draw.treebank
        return NotApplicableError(
            f"{self} {need}, and {treebank.name} can give {found:,}: of its {len(treebank):,} sentences, the rest"
            f" do not fit, are in that network's sample, or are test cases.\n{remedy}"
        )

    def __str__(self) -> str:
        return f"Network {self.sample.number}'s {'training' if self.name == 'train' else self.name} set"

    def move(self, source: int, target: int, count: int) -> None:
        """Re-attach up to `count` cases."""
        for place in self.places(lambda tally: tally[source] > 0):
            for position in self.stock.cases[self.sentences[place]][source][::-1]:
                if count <= 0:
                    return
                if (new := self.stock.moved(self.sentences[place], position, source, target)) is not None:
                    self.sentences[place] = new
                    self.moves.setdefault(place, []).append(position)
                    count -= 1

    def balance(self, wanted: Counts, remedy: str) -> None:
        """Swap sentences until the first selections have exactly so many cases. The size holds."""
        tally, tracked = self.stock.tally, range(len(wanted))
        room = np.subtract(wanted, self.total[: len(wanted)])

        def is_plain(counts: Counts) -> bool:
            return not any(counts[: len(wanted)])

        def has_room(counts: Counts) -> bool:
            return not is_plain(counts) and all(counts[at] <= room[at] for at in tracked)

        for place in self.places(lambda counts: not is_plain(counts)):
            counts = tally[self.sentences[place]][: len(wanted)]
            if any(room[at] < 0 < counts[at] for at in tracked):
                room += counts
                self.vacate(place)
        needed, plain = room.copy(), self.places(is_plain)
        for sentence in self.spare(has_room):
            if not self.vacant and not plain:
                raise NotApplicableError(
                    f"{self} needs {sum(wanted):,} cases, and its {len(self.sentences):,} sentences have room for"
                    f" {sum(wanted) - room.sum():,}.\nAsk for fewer cases, or train on more sentences."
                )
            if not self.vacant:
                self.vacate(plain.pop())
            self.bring(sentence)
            room -= tally[sentence][: len(wanted)]
        for at in np.flatnonzero(room).tolist():
            name = self.stock.selections[at].name
            need = f'needs {counted(wanted[at], "case")} of "{name}", {needed[at]:,} of them new'
            raise self.refusal(need, needed[at] - room[at], remedy)
        self.refill(is_plain, "with none of the selected cases")

    def log(self) -> Iterator[tuple[object, ...]]:
        """The rows of `TrainingSets.changes`."""
        for place, (old, new) in enumerate(zip(self.origins, self.sentences, strict=True)):
            if old != new:
                change = "reattached" if place in self.moves else "removed" if new < 0 else "replaced"
                for position in sorted(self.moves.get(place, [-1])):
                    yield self.sample.number, self.name, change, old, new, position
