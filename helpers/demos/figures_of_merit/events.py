"""The classifier that lecture 6 judges, and its scores on events that it has not seen."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from helpers.data import Dataset, higgs_arrays, load_higgs
from helpers.data.higgs_simulator import CHALLENGE_PREVALENCE
from helpers.features import standardize
from helpers.losses import logistic_loss, sigmoid
from helpers.penalties import L2
from helpers.problem import Problem
from helpers.solvers import solve

Array = NDArray[np.float64]
MOST_EVENTS = 20_000


@dataclass(frozen=True, eq=False)
class ScoredEvents:
    """Labels ±1, scores between 0 and 1, and expected numbers of collisions, each of shape (n,)."""

    y: NDArray[np.int64]
    scores: Array
    weights: Array
    label: str

    @property
    def short_label(self) -> str:
        """The label's first word, "simulated" or "ATLAS", for the title of a narrow panel."""
        return f"{self.label.split()[0]} events"

    def histograms(self, edges: Array, weights: Array | None = None) -> list[Array]:
        """The scores of the signal and of the background, counted between the edges."""
        weights = np.ones(len(self.y)) if weights is None else weights
        return [
            np.histogram(self.scores, edges, weights=weights * (self.y == c))[0] for c in (1, -1)
        ]


def score_events(events: Dataset | None = None) -> ScoredEvents:
    """Fit logistic regression to a third of the events, and give the rest its probabilities.

    At most 20,000 events are used, in the challenge's mix of signal and background, which an
    extract of the published file need not have. By default they come from `load_higgs`.
    """
    events = load_higgs(quiet=True) if events is None else events
    signal = events.table["Label"].to_numpy() == "s"
    classes = {CHALLENGE_PREVALENCE: signal, 1 - CHALLENGE_PREVALENCE: ~signal}
    n = min(MOST_EVENTS, *(rows.sum() / share for share, rows in classes.items()))
    kept = [np.flatnonzero(rows)[: round(n * share)] for share, rows in classes.items()]
    training = np.sort(np.concatenate([rows[: len(rows) // 3] for rows in kept]))
    held_out = np.setdiff1d(np.concatenate(kept), training)

    X_train, y_train, _ = higgs_arrays(events.table.iloc[training])
    X, y, weights = higgs_arrays(events.table.iloc[held_out])
    Z_train, Z = standardize(X_train, X)
    problem = Problem(Z_train, y_train, logistic_loss, L2(1e-4), intercept=True)
    return ScoredEvents(y, sigmoid(problem.predict(solve(problem).w, Z)), weights, events.label)
