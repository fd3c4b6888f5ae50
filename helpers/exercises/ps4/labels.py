"""The labels and scores that several exercises share."""

from collections.abc import Iterator

import numpy as np
from numpy import ndarray

from helpers.exercises import Case, Trial

CLOSE = "scores that lie very close together"
CLOSE_SCORES_MERGED = (
    "cannot tell apart scores that lie very close together. Rounding, `np.isclose` and a small "
    "number added to the threshold all blur them: compare the scores exactly."
)


def signs(text: str) -> ndarray:
    """Labels from their signs: "+--" is [1.0, -1.0, -1.0]."""
    return np.array([1.0 if sign == "+" else -1.0 for sign in text])


def has_ties(trial: Trial) -> bool:
    scores = trial.args[1]
    return len(np.unique(scores)) < len(scores)


def has_close_scores(trial: Trial) -> bool:
    return trial.case.description == CLOSE and not trial.raised


def ranking_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case("five events", signs("-++--"), np.array([0.6, 0.8, 0.3, 0.1, 0.7]))
    scores = np.array([2.5, -1.0, 0.4, 3.0, -0.2, -2.0, 1.5, 1.499])
    yield Case("a poor ranking", signs("-+--+-+-"), scores)
    scores = np.array([0.9, -0.3, 0.2, 1.4, -1.1, 0.6, 2.2, -0.8, 0.1, 1.0, -1.9])
    yield Case("eleven events", signs("+-++---+-+-"), scores)
    scores = np.array([-1e6, 1e6, 40_000.0, -70_000.0, 900_000.0, -800_000.0])
    yield Case("very large scores of either sign", signs("-++---"), scores)
    yield Case("integer arrays", signs("+--+-").astype(int), np.array([7, 2, 5, 3, 0]), edge=True)
    yield Case("tied scores", signs("++--+"), np.array([0.9, 0.5, 0.5, 0.1, 0.5]), edge=True)
    # Ties at both ends, with either class first, so that no order within them is right by luck.
    scores = np.array([3.0, 3.0, 3.0, 3.0, 2.0, 2.0, 1.0, 1.0, 1.0])
    yield Case("tied scores", signs("-+++-++--"), scores, edge=True)
    yield Case(CLOSE, signs("---++"), 0.5 + 5e-9 * np.array([1, 3, 0, 4, 2]), edge=True)
