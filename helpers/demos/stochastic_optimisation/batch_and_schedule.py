"""Two ways to lower the noise floor of SGD: larger batches, and steps that shrink."""

from functools import lru_cache

import numpy as np

from helpers._arguments import Array
from helpers.demos import GUIDE, SERIES, Choice, Integer, LiveFigure, LogSlider, Play
from helpers.demos.shared.descent_panels import Trace, gap_panel, show_gap
from helpers.demos.shared.valley import gaps
from helpers.demos.stochastic_optimisation._regression import START, mapped_regression
from helpers.solvers import inverse_sqrt, inverse_time, least_squares, sgd

N, UPDATES, LARGEST_BATCH, LAST = 200, 200, 64, 50

# The steps of each schedule, as shares of the first.
SHRINKAGE = {
    "constant": np.ones(UPDATES),
    "1 / √(1 + k/10)": inverse_sqrt(1, 0.1)(np.arange(float(UPDATES))),
    "1 / (1 + k/10)": inverse_time(1, 0.1)(np.arange(float(UPDATES))),
}


def batch_and_schedule() -> LiveFigure:
    """A fixed number of updates, with controls for the batch size and the steps."""
    live = LiveFigure(
        "Left: the path of SGD, which ends in a cloud around the minimum. Right: its gap at each "
        "update, which falls and then scatters about the predicted noise floor. Larger batches "
        "and shrinking steps make the cloud smaller and the floor lower.",
        columns=2,
    )
    problem = mapped_regression(live, N)
    right = live.axes[1]
    gap_panel(right, "update number k", UPDATES, (1e-5, 1e2))
    rows = np.random.default_rng(0).integers(N, size=(UPDATES, LARGEST_BATCH))
    best = least_squares(problem.X, problem.y)
    scatter = np.mean([np.sum(problem.gradient(best, row) ** 2) for row in np.arange(N)[:, None]])
    flattest = np.linalg.eigvalsh(problem.hessian(best))[0]
    trace = Trace(live, SERIES[0], "SGD", marker="none", linewidth=1.2)
    floor = live.line(right, **GUIDE.line | {"color": "black"}, label="predicted noise floor")
    live.legend()

    @lru_cache(maxsize=1)
    def run(first: float, batch: int, schedule: str) -> tuple[Array, Array]:
        steps = first * SHRINKAGE[schedule]
        path = sgd(problem, START, steps, rows[:, :batch], keep_path=True).path
        return path, gaps(problem, path)

    def update(first: float, batch: int, k: int, schedule: str) -> str:
        path, gap = run(first, batch, schedule)
        trace.show(path[: k + 1], np.arange(k + 1), gap[: k + 1])
        predicted = first * SHRINKAGE[schedule] * scatter / (4 * batch)
        show_gap(floor, right, np.arange(1, UPDATES + 1), predicted)
        late, expected = gap[-LAST:].mean(), predicted[-LAST:].mean()
        # What would be left of the first gap if the gradients had no noise at all.
        unfinished = gap[0] * np.prod(1 - flattest * first * SHRINKAGE[schedule][:-LAST]) ** 2
        stalled = min(unfinished, late) > 2 * expected
        note = " The steps are **too short** to reach the floor." if stalled else ""
        return (
            f"Over the last {LAST} updates the gap averages **{late:.2g}**, and the predicted "
            f"floor is {expected:.2g}.\n"
            f"Passes over the data up to update {k}: **{k * batch / N:.3g}**.{note}"
        )

    return live.start(
        update,
        first=LogSlider("first step size", 0.01, 0.25, value=0.1),
        batch=Integer("batch size", 1, LARGEST_BATCH, value=1, recorded=(2, 4, 8, 16, 32, 64)),
        k=Play("update number", 0, UPDATES, value=UPDATES, step=2),
        schedule=Choice("schedule", list(SHRINKAGE)),
    )
