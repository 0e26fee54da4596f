"""Which child heads each phrase, by the head rules of an annotation scheme."""

from __future__ import annotations

import numpy as np

from psyparse.errors import PsyparseError
from psyparse.search.labels import Labels

_LAST_RESORT = 1 << 20


def head_children(labels: Labels, label: np.ndarray, parent: np.ndarray, previous: np.ndarray) -> np.ndarray:
    """Each node's head child, or -1 for a leaf. Of conjuncts the earlier one is the head, as in Collins (1999)."""
    scheme = labels.scheme
    if not scheme.heads:
        raise PsyparseError(
            f"the pattern has a head relation, but the {scheme.name} scheme has no head rules.\n"
            "Add `heads` to a scheme of your own, or name the child by its label and place."
        )
    choices = {phrase: _choices(rules) for phrase, rules in scheme.heads.items()}
    conjunctions = [*scheme.tag_classes.get("conjunction", []), "CONJP"]
    punctuation = scheme.tag_classes.get("punctuation", [])
    named = {name for each in choices.values() for _, names in each for name in names}
    ids = {name: at for at, name in enumerate({*choices, *named, *conjunctions, *punctuation}, 1)}
    present = np.flatnonzero(np.bincount(label))
    kinds = np.zeros(len(labels.texts), int)
    kinds[present] = [ids.get(labels.basic[at], 0) for at in present.tolist()]
    kind = kinds[label]

    rank = np.full((len(ids) + 1,) * 2, _LAST_RESORT)
    sign = np.ones_like(rank)  # 1: the leftmost of equals wins
    for phrase, ranked in choices.items():
        sign[ids[phrase]] = -1 if scheme.heads[phrase][-1].startswith("right") else 1
        for place, (direction, names) in reversed(list(enumerate(ranked))):
            cells = ids[phrase], [ids[name] for name in names]
            rank[cells], sign[cells] = place, direction

    child = np.flatnonzero(parent >= 0)
    above = parent[child]
    pair = kind[above], kind[child]
    order = rank[pair] * 2 * len(label) + sign[pair] * child
    best = np.full(len(label), np.iinfo(int).max)
    np.minimum.at(best, above, order)
    won = order == best[above]
    head = child[won]
    before = previous[head]
    earlier = np.where(before >= 0, previous[before], -1)
    conjoined = (earlier >= 0) & (rank[pair][won] < _LAST_RESORT)
    conjoined &= np.isin(kind[before], [ids[name] for name in conjunctions])
    conjoined &= ~np.isin(kind[earlier], [ids[name] for name in punctuation])
    heads = np.full(len(label), -1)
    heads[above[won]] = np.where(conjoined, earlier, head)
    return heads


def _choices(rules: list[str]) -> list[tuple[int, list[str]]]:
    """The sets of labels to look for, in order, each with its direction."""
    words = [rule.split() for rule in rules]
    return [(1 if side == "left" else -1, names.split("|")) for side, *wanted in words for names in wanted]
