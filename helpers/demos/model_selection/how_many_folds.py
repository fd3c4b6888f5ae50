"""The bias, standard deviation and cost of K-fold cross-validation, measured."""

import numpy as np

from helpers.demos import (
    DATA,
    FIT,
    GUIDE,
    SERIES,
    TEST,
    VALIDATION,
    Choice,
    Integer,
    LiveFigure,
    histogram,
)
from helpers.demos.model_selection._fold_experiment import (
    FOLDS,
    POINTS,
    SAMPLES,
    five_features,
    line_on_the_cosine,
    majority_vote,
)

LEARNERS = {
    "least squares, 5 features": five_features,
    "a line on the cosine": line_on_the_cosine,
    "majority vote on coin tosses": majority_vote,
}
EDGES = np.arange(-0.5, 25) * 2 / 15


def how_many_folds() -> LiveFigure:
    """A thousand cross-validated estimates, each divided by the error that they aim at."""
    ratios = {}
    for name, run in LEARNERS.items():
        experiment = run(np.random.default_rng(0))
        ratios[name] = experiment.estimates / experiment.truth
    cost = (FOLDS - 1) * POINTS

    live = LiveFigure(
        "Left: a histogram of 1000 cross-validated estimates against the true error. Middle: their "
        "bias and standard deviation against the number of folds; for least squares both fall. "
        "Right: the cost grows with the number of folds.",
        columns=3,
        size=(10, 3.6),
        width_ratios=[4, 4, 3],
    )
    left, middle, right = live.axes
    left.axvline(1, **TEST.line, label="true error")
    left.set(xlim=(0, EDGES[-1]), xlabel="estimate / true error", ylabel="samples")
    left.set(title=f"{SAMPLES} simulated samples")
    middle.axhline(0, **GUIDE.line)
    middle.set(ylim=(-5, 60), ylabel="% of the true error")
    right.plot(FOLDS, cost, **DATA.line)
    right.set(ylim=(0, 900), ylabel="cost (rows fitted)")
    for ax in (middle, right):
        ax.set(xlim=(0, 31.5), xticks=[2, 10, 20, 30], xlabel="folds K")

    estimates = live.area(left, **VALIDATION.area, label="estimates")
    (bias_curve,) = middle.plot([], [], **SERIES[0].line, label="bias")
    (spread_curve,) = middle.plot([], [], **SERIES[1].line, label="standard deviation")
    marks = live.line(middle, **FIT.points, markersize=9)
    cost_mark = live.line(right, **FIT.points, markersize=9)
    live.handle(marks, point=1, x="k")
    live.legend()

    def arrange(learner: str) -> None:
        bias_curve.set_data(FOLDS, 100 * (ratios[learner].mean(axis=1) - 1))
        spread_curve.set_data(FOLDS, 100 * ratios[learner].std(axis=1))
        tallest = max(np.histogram(row, EDGES)[0].max() for row in ratios[learner])
        left.set_ylim(0, 1.05 * tallest)

    def update(k: int, learner: str) -> str:
        row = ratios[learner][k - FOLDS[0]]
        bias, spread = 100 * (row.mean() - 1), 100 * row.std()
        estimates.set_xy(histogram(EDGES, np.histogram(row, EDGES)[0]))
        marks.set_data([k, k], [bias, spread])
        cost_mark.set_data([k], [cost[k - FOLDS[0]]])
        name = "leave-one-out" if k == POINTS else f"{k} folds"
        return (
            f"With {name} on {POINTS} points the bias is **{round(bias):+d}%** and the standard "
            f"deviation **{spread:.0f}%**, for **{k}** fits. The bias is measured to about "
            f"±{spread / np.sqrt(SAMPLES):.1f} percentage points."
        )

    live.scenes(arrange, "learner")
    return live.start(
        update,
        k=Integer("number of folds K", 2, POINTS, value=2),
        learner=Choice("learner", list(LEARNERS)),
    )
