"""Gradient descent and SGD from the same start, given the same number of examples to read."""

from functools import lru_cache

import numpy as np

from helpers._arguments import Array
from helpers.demos import FIT, SERIES, LiveFigure, LogSlider, Play, Toggle
from helpers.demos.shared.descent_panels import Trace, gap_panel, size_of
from helpers.demos.shared.valley import gaps
from helpers.demos.stochastic_optimisation._regression import START, mapped_regression
from helpers.losses import Loss, squared_loss
from helpers.problem import Problem
from helpers.solvers import gradient_descent, sgd

N, PASSES = 40, 6

wrong_sign = Loss("sign flipped", squared_loss.value, lambda r: -2 * r, classification=False)


def descent_or_sgd() -> LiveFigure:
    """Both paths against the number of examples read, with a slider for the step of SGD."""
    live = LiveFigure(
        "Left: gradient descent takes a few smooth steps towards the minimum, while SGD gets "
        "near it along a jagged path and then keeps moving about. Right: their gaps against passes "
        "over the data. SGD leads at first, then levels off and is overtaken.",
        columns=2,
    )
    problem = mapped_regression(live, N)
    flipped = Problem(problem.X, problem.y, wrong_sign)
    gap_panel(live.axes[1], "passes over the data", PASSES, (1e-5, 1e2))
    rows = np.random.default_rng(2).integers(N, size=(N * PASSES, 1))
    exact = gradient_descent(problem, START, None, PASSES, tol=0, keep_path=True).path
    exact_gap = gaps(problem, exact)
    noisy_trace = Trace(live, SERIES[0], "SGD", marker="none", linewidth=1.2)
    exact_trace = Trace(live, FIT, "gradient descent, step 1/L", marker=FIT.marker)
    live.legend()

    @lru_cache(maxsize=1)
    def run(step: float, flip: bool) -> tuple[Array, Array]:
        path = sgd(flipped if flip else problem, START, step, rows, keep_path=True).path
        return path, gaps(problem, path)

    def update(step: float, read: int, flip: bool) -> str:
        path, gap = run(step, flip)
        path, so_far, k = path[: read + 1], gap[: read + 1], read // N
        noisy_trace.show(path, np.arange(len(path)) / N, so_far)
        exact_trace.show(exact[: k + 1], np.arange(k + 1), exact_gap[: k + 1])
        caption = (
            f"Updates so far: {k} for descent, with a gap of **{size_of(exact_gap[k])}**, "
            f"and {read} for SGD, with a gap of **{size_of(so_far[-1])}**.\n"
        )
        if flip:
            return caption + "Every update now makes its example worse, and SGD **diverges**."
        if gap.max() > 10 * gap[0]:
            return caption + "The step is **too long**: single examples throw SGD off the map."
        return (
            caption + f"In its last two passes the gap of SGD averages {gap[-2 * N :].mean():.2g}."
        )

    return live.start(
        update,
        step=LogSlider("step size of SGD", 0.003, 1, value=0.06),
        read=Play("examples read", 0, N * PASSES, value=N * PASSES, step=2),
        flip=Toggle("flip the sign of SGD's gradient"),
    )
