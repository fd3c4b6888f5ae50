"""The AMS of fixed methods on many samples, beside the project's tiers.

    python -m benchmarks.project_tiers [--samples 50]

Each sample is a training set and a scoring set of the sizes that grading uses. A method is safe
from luck when its lowest and its highest AMS lie in one tier.
"""

from collections.abc import Callable
from functools import partial
from typing import Annotated

import numpy as np
import typer
from numpy import ndarray
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from helpers import metrics
from helpers.data import HIGGS_UNDEFINED
from helpers.exercises.project import selection_case
from helpers.exercises.project.samples import scoring_events
from helpers.exercises.project.tiers import TIERS, Selection, tier_of

Selector = Callable[[ndarray], ndarray]
Method = Callable[[ndarray, ndarray, ndarray], Selector]

VALIDATION_SHARE = 0.25


def filled(X: ndarray) -> ndarray:
    undefined = X == HIGGS_UNDEFINED
    return np.column_stack([np.where(undefined, 0, X), undefined[:, [0, 4]]])


def with_bump(X: ndarray) -> ndarray:
    return np.column_stack([X, np.exp(-(((X[:, 0] - 125) / 20) ** 2) / 2)])


def with_distance(X: ndarray) -> ndarray:
    return np.column_stack([filled(X), np.abs(X[:, 0] - 125) * (X[:, 0] != HIGGS_UNDEFINED)])


def with_squares(X: ndarray) -> ndarray:
    return np.column_stack([filled(X), filled(X)[:, : X.shape[1]] ** 2])


def logistic(
    X: ndarray,
    y: ndarray,
    weights: ndarray,
    *,
    features: Callable[[ndarray], ndarray] = np.asarray,
    weighting: str = "none",
    tuned: bool = False,
) -> Selector:
    """Logistic regression, cut at probability ½ or where the held-out AMS is highest."""
    held_out = np.arange(len(y)) < tuned * VALIDATION_SHARE * len(y)
    class_totals = np.where(y > 0, weights[y > 0].sum(), weights[y < 0].sum())
    by_name = {"none": np.ones(len(y)), "events": weights, "balanced": weights / class_totals}
    row_weights = by_name[weighting][~held_out]
    model = make_pipeline(StandardScaler(), LogisticRegression(solver="newton-cholesky")).fit(
        features(X[~held_out]),
        y[~held_out],
        logisticregression__sample_weight=row_weights / row_weights.mean(),
    )
    threshold = 0.0
    if tuned:
        scores = model.decision_function(features(X[held_out]))
        thresholds, ams = metrics.ams_curve(
            y[held_out], scores, weights=weights[held_out] / VALIDATION_SHARE
        )
        threshold = thresholds[ams.argmax()]
    return lambda events: model.decision_function(features(events)) > threshold


def fixed(selector: Selector) -> Method:
    return lambda X, y, weights: selector


def _tuned(**options: object) -> Method:
    return partial(logistic, tuned=True, **options)  # type: ignore[arg-type]


METHODS: dict[str, Method] = {
    "select everything": fixed(lambda X: np.ones(len(X), bool)),
    "the 100 events of highest jet-pair mass": fixed(lambda X: X[:, 5] > np.sort(X[:, 5])[-101]),
    "plain logistic, event weights, cut at ½": partial(logistic, weighting="events"),
    "one cut: transverse mass below 50 GeV": fixed(lambda X: X[:, 1] < 50),
    "fixed cuts on mass, transverse mass and the tau's momentum": fixed(
        lambda X: (abs(X[:, 0] - 135) < 25) & (X[:, 1] < 40) & (X[:, 9] > 30)
    ),
    "plain logistic, cut at ½": logistic,
    "plain logistic, balanced weights, cut at ½": partial(logistic, weighting="balanced"),
    "plain logistic, tuned cut": _tuned(),
    "plain logistic, event weights, tuned cut": _tuned(weighting="events"),
    "plain logistic, -999 filled and flagged, tuned cut": _tuned(features=filled),
    "distance from 125 GeV, balanced weights, cut at ½": partial(
        logistic, features=with_distance, weighting="balanced"
    ),
    "bump at 125 GeV, -999 left in, tuned cut": _tuned(features=with_bump),
    "squares of all features, tuned cut": _tuned(features=with_squares),
    "distance from 125 GeV, tuned cut": _tuned(features=with_distance),
    "distance from 125 GeV, balanced weights, tuned cut": _tuned(
        features=with_distance, weighting="balanced"
    ),
}


def measure(seed: int) -> dict[str, float]:
    """The AMS of every method on one sample."""
    X, y, weights = selection_case("", np.random.default_rng(seed), secret="benchmark").args
    events = scoring_events(weights)
    return {
        name: Selection.of(method(X, y, weights)(events.X), events).ams
        for name, method in METHODS.items()
    }


def main(samples: Annotated[int, typer.Option(min=2, help="Samples to draw.")] = 50) -> None:
    """Print a Markdown table of each method's AMS, and the tiers that it reached."""
    results = [measure(seed) for seed in range(samples)]
    bars = ", ".join(str(tier.least_ams) for tier in TIERS[1:])
    print(f"AMS on {samples} simulated samples. Tiers 1, 2 and 3 start at {bars}.\n")
    print("| method | mean | standard deviation | lowest | highest | tiers reached |")
    print("| --- | ---: | ---: | ---: | ---: | --- |")
    for name in METHODS:
        ams = np.array([result[name] for result in results])
        reached = ", ".join(sorted({str(TIERS.index(tier_of(value))) for value in ams}))
        figures = (f"{v:.2f}" for v in (ams.mean(), ams.std(ddof=1), ams.min(), ams.max()))
        print(f"| {name} | {' | '.join(figures)} | {reached} |")


if __name__ == "__main__":
    typer.run(main)
