"""What a ranker chooses at each word of a test set, in the detail that section V of Costa et al. (2005) needs."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from psyparse.experiments.accuracy import TOP, baselines_for
from psyparse.experiments.features import shapes
from psyparse.grammar.attachments import Attachments
from psyparse.grammar.forests import Forests
from psyparse.grammar.paths import Kind
from psyparse.models.ranker import Ranker
from psyparse.stats import SignedRank, signed_rank

ANCHORS = (1, 2, 3)


@dataclass(frozen=True, eq=False, repr=False)
class Decisions:
    """`words` has a row for each word of `table`.

    `rank` and `probability` are those of the treebank's own candidate, and `anchor_rank` that of its anchor; an anchor
    ranks as its best candidate does. All three are 0 if the grammar lacks the path. `anchor_share` is the share of the
    forest that hangs from that anchor.

    The other columns name a candidate by a number, or by -1 if there is none: `correct`; the ranker's `first` and
    `second`; the one with the most `frequent` path; `first_at_anchor` and `frequent_at_anchor`, among those at the
    correct anchor; and `frequent_at_1` to `frequent_at_3`, among those at so many of the ranker's best anchors.
    """

    ranker: Ranker
    table: Attachments
    words: pd.DataFrame

    @property
    def right(self) -> pd.Series:
        """Whether each word's own attachment ranks first."""
        return self.words["rank"] == 1

    @property
    def curve(self) -> list[float]:
        """`curve[k - 1]` is the share of words whose own attachment ranks k or better."""
        return [self.words["rank"].between(1, k).mean() for k in range(1, TOP + 1)]

    def frequency(self, candidate: str) -> pd.Series:
        """How often the grammar's sentences used the path of one of the candidate columns; 0 where there is none."""
        numbers, grammar = self.words[candidate], self.ranker.grammar
        return (numbers >= 0) * grammar.counts[numbers % len(grammar)]

    def features(self, candidate: str) -> pd.DataFrame:
        """The eleven features of Table I for one of the candidate columns, at the words that have that candidate."""
        words, grammar = self.words[self.words[candidate] >= 0], self.ranker.grammar
        depth, path = np.divmod(words[candidate].to_numpy(), len(grammar))
        own = {"forest size": words.forest_size, "word index": words.position, "path frequency": grammar.counts[path]}
        return shapes(self.table, words.index.to_numpy(), grammar.paths, path, depth).assign(**own)

    def pairs(self, first: str, second: str, where: pd.Series) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The features of two candidates, at the words of `where` that have both."""
        rows = self.words.index[where & (self.words[first] >= 0) & (self.words[second] >= 0)]
        return self.features(first).loc[rows], self.features(second).loc[rows]

    def baselines(self) -> list[Decisions]:
        """The decisions of the other baselines, over the same grammar, so that they number candidates alike."""
        return [decide(ranker, self.table) for ranker in baselines_for(self.ranker)]

    def against(self, other: Decisions) -> SignedRank:
        """Test whether this ranker gets more words right than another. Sentences are the unit."""
        return signed_rank(*(each.right.groupby(each.words.sentence).sum() for each in (self, other)))


def error_reduction(before: float, after: float) -> float:
    """The percentage of errors that go, from one accuracy to another, both in percent."""
    return 100 * (after - before) / (100 - before) if before < 100 else np.nan


def decide(ranker: Ranker, table: Attachments) -> Decisions:
    """Rank every word's forest, given the correct left context."""
    chunks = [_decided(ranker, forests) for forests in ranker.grammar.stream(table, np.arange(len(table)))]
    places = {"sentence": table.sentence, "position": table.position + 1, "tag": np.array(table.labels)[table.foot]}
    return Decisions(ranker, table, pd.DataFrame(places).join(pd.concat(chunks, ignore_index=True)))


def _decided(ranker: Ranker, forests: Forests) -> pd.DataFrame:
    scores, owner = ranker.score(forests), forests.owner
    ranks, by_frequency = forests.ranks(scores), forests.ranks(ranker.grammar.counts[forests.path])
    number = forests.depth.astype(np.int64) * len(ranker.grammar) + forests.path
    anchor_ranks = _anchor_ranks(forests, ranks)

    def correct(values: np.ndarray, lacking: float = 0) -> np.ndarray:
        return np.append(values, lacking)[forests.gold]

    def best(order: np.ndarray, among: np.ndarray) -> np.ndarray:
        leading, chosen = np.full(len(forests), len(order) + 1), np.full(len(forests), -1)
        np.minimum.at(leading, owner[among], order[among])
        found = order == leading[owner]
        chosen[owner[found]] = number[found]
        return chosen

    at_anchor = anchor_ranks == correct(anchor_ranks)[owner]
    columns = {
        "forest_size": forests.sizes,
        "rank": correct(ranks),
        "probability": correct(np.exp(forests.log_probabilities(scores))) if ranker.spec.probabilities else np.nan,
        "anchor_rank": correct(anchor_ranks),
        "anchor_share": np.bincount(owner[at_anchor], minlength=len(forests)) / np.maximum(forests.sizes, 1),
        "correct": correct(number, -1),
        "first": best(ranks, ranks == 1),
        "second": best(ranks, ranks == 2),
        "frequent": best(by_frequency, by_frequency == 1),
        "first_at_anchor": best(ranks, at_anchor),
        "frequent_at_anchor": best(by_frequency, at_anchor),
    }
    return pd.DataFrame(columns | {f"frequent_at_{i}": best(by_frequency, anchor_ranks <= i) for i in ANCHORS})


def _anchor_ranks(forests: Forests, ranks: np.ndarray) -> np.ndarray:
    """For each candidate, the place of its anchor. The place above the root is an anchor of its own."""
    above = np.array([path.kind == Kind.ABOVE for path in forests.paths], bool)
    site = forests.depth - above[forests.path]
    best = pd.Series(ranks).groupby([forests.owner, site]).transform("min")
    return best.groupby(forests.owner).rank(method="dense").to_numpy(np.int64)
