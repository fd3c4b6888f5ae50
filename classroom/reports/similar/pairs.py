"""Weigh each feature by its rarity in the class, and find the pairs that share enough weight.

docs/similar-work.md gives the formulas. The constants were chosen on the simulated classes of ps1
and ps2, and the class of ps5 was kept back to measure them.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from classroom.reports.similar.answers import Question
from classroom.reports.similar.features import Kind, Passage

# What up to this many students have is fully rare, so that a ring cannot make its own work common.
LARGEST_RING = 5
COMMON_SHARE = 1 / 3
# Among fewer answers than this, even what only two of them have may be commonplace.
FULL_CLASS = 36
_SMALL_CLASS_POWER = 0.3
# Many slight likenesses arise by chance in a long assignment, and must not add up.
LEAST_EVIDENCE = 0.1
# A submission is compared in full with its nearest few, which are found by the features that have
# few holders. These two limits keep the work in proportion to the size of the class.
NEIGHBOURS = 12
MOST_HOLDERS = 50
_ROWS_AT_A_TIME = 100

# By kind: the shared weight that is enough to list a pair, the power with which evidence grows,
# and the weight that is added to a passage's own, so that a short one is never wholly shared.
_SCALES = {
    Kind.CODE: (30.0, 0.5, 2.0),
    Kind.COMMENTS: (3.0, 1.0, 30.0),
    Kind.WORDING: (0.75, 1.0, 30.0),
    Kind.WRONG_RESULT: (2.5, 0.5, 0.0),
}


@dataclass(frozen=True)
class Likeness:
    question: Question
    kind: Kind
    evidence: float
    # The rare features that both have.
    features: frozenset[int]
    # How many other students have the rarest of them.
    others: int


@dataclass(frozen=True)
class Pair:
    """Two submissions, by their places in the class."""

    first: int
    second: int
    likenesses: Sequence[Likeness]

    @property
    def evidence(self) -> float:
        return sum(likeness.evidence for likeness in self.likenesses)


@dataclass(frozen=True)
class Profile:
    """A submission's passages, packed into arrays."""

    labels: list[tuple[Question, Kind]]
    features: NDArray[np.int64]
    # For each feature, the place of its passage among the labels.
    passage: NDArray[np.int32]

    @classmethod
    def of(cls, passages: Sequence[Passage]) -> "Profile":
        features = np.fromiter((f for passage in passages for f in passage.features), np.int64)
        sizes = np.array([len(passage.features) for passage in passages], int)
        places = np.repeat(np.arange(len(passages), dtype=np.int32), sizes)
        return cls([(p.question, p.kind) for p in passages], features, places)


def similar_pairs(profiles: Sequence[Profile], enough: float = 1.0) -> list[Pair]:
    """Those with `enough` evidence, the strongest first."""
    if len(profiles) < 2:
        return []
    comparison = _Comparison(profiles)
    pairs = (comparison.pair(a, b, enough) for a, b in sorted(set(comparison.candidates())))
    return sorted(filter(None, pairs), key=lambda pair: -round(pair.evidence, 6))


def rarity(holders: NDArray[np.int64], answering: NDArray[np.int64]) -> NDArray[np.float64]:
    """From 1 for a feature that a ring could account for, down to 0 for a common one."""
    common = np.maximum(COMMON_SHARE * answering, LARGEST_RING + 1)
    return np.clip(np.log(common / holders) / np.log(common / LARGEST_RING), 0, 1) ** 2


class _Comparison:
    """A column is one feature in one question."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        self._profiles = profiles
        keys = [p.features ^ _spread(p, (hash(q) for q, _ in p.labels)) for p in profiles]
        _, columns, self._holders = np.unique(
            np.concatenate(keys), return_inverse=True, return_counts=True
        )
        self._starts = np.cumsum([0, *map(len, keys)])
        self._columns = np.split(columns, self._starts[1:-1])
        attempts = Counter(q for profile in profiles for q in {q for q, _ in profile.labels})
        answering = np.zeros_like(self._holders)
        for profile, own in zip(profiles, self._columns, strict=True):
            answering[own] = _spread(profile, (attempts[q] for q, _ in profile.labels))
        self._weights = rarity(self._holders, answering)
        self._scales = [np.array([_SCALES[kind] for _, kind in p.labels]).T for p in profiles]
        self._trust = [
            np.minimum([attempts[q] / FULL_CLASS for q, _ in p.labels], 1) ** _SMALL_CLASS_POWER
            for p in profiles
        ]
        self._is_held = np.zeros(len(self._holders), bool)

    def candidates(self) -> Iterator[tuple[int, int]]:
        columns = np.concatenate(self._columns)
        is_telling = (self._holders > 1) & (self._holders <= MOST_HOLDERS)
        values = np.sqrt(self._weights * is_telling)[columns]
        shape = len(self._profiles), len(self._holders)
        matrix = sparse.csr_array((values, columns, self._starts), shape)
        matrix.eliminate_zeros()
        holders = matrix.T.tocsr()
        for start in range(0, shape[0], _ROWS_AT_A_TIME):
            shared = matrix[start : start + _ROWS_AT_A_TIME] @ holders
            for a, (low, high) in enumerate(pairwise(shared.indptr), start):
                others, weights = shared.indices[low:high], shared.data[low:high].round(6)
                nearest = others[np.lexsort((others, -weights, others == a))[:NEIGHBOURS]]
                yield from ((min(a, b), max(a, b)) for b in nearest.tolist() if b != a)

    def pair(self, a: int, b: int, enough: float) -> Pair | None:
        """Dead code dilutes only the copy, so the direction with more evidence counts."""
        both_ways = [(a, *self._evidence(a, b)), (b, *self._evidence(b, a))]
        own, evidence, is_shared = max(both_ways, key=lambda way: way[1].sum())
        if evidence.sum() < enough:
            return None
        profile, likenesses = self._profiles[own], []
        for place in np.flatnonzero(evidence):
            chosen = is_shared & (profile.passage == place)
            others = int(self._holders[self._columns[own][chosen]].min()) - 2
            features = frozenset(profile.features[chosen].tolist())
            likenesses.append(Likeness(*profile.labels[place], evidence[place], features, others))
        return Pair(a, b, likenesses)

    def _evidence(self, own: int, other: int) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """That of each of one's passages, and which of one's features are rare and shared."""
        columns, passage = self._columns[own], self._profiles[own].passage
        self._is_held[self._columns[other]] = True
        weights, is_held = self._weights[columns], self._is_held[columns]
        self._is_held[self._columns[other]] = False
        shared, whole = np.bincount(passage, weights * is_held), np.bincount(passage, weights)
        enough, power, slack = self._scales[own]
        evidence = (shared / enough) ** power * (shared / np.maximum(whole + slack, 1e-9)) ** 2
        evidence *= self._trust[own]
        return evidence * (evidence >= LEAST_EVIDENCE), is_held & (weights > 0)


def _spread(profile: Profile, by_passage: Iterable[int]) -> NDArray[np.int64]:
    return np.fromiter(by_passage, np.int64)[profile.passage]
