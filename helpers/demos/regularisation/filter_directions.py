"""What the ridge filter does to each singular direction of the degree-15 design matrix."""

import numpy as np

from helpers.demos import FIT, GUIDE, SERIES, LiveFigure, bars
from helpers.demos.regularisation._degree_15 import POWERS, sample, scaled_powers, strength_slider
from helpers.solvers import ridge_filter

SINGULAR_VALUES = np.logspace(-12, 3, 151)


def filter_directions() -> LiveFigure:
    """The gain s/(s² + α) against 1/s, and the share of each direction that survives."""
    x, _ = sample()
    s = np.linalg.svdvals(scaled_powers(x, x))

    live = LiveFigure(
        "Left: the ridge filter follows 1/s for large singular values and turns down below the "
        "square root of alpha. Right: the first few of the 15 directions are kept almost whole, "
        "and the rest are removed.",
        columns=2,
    )
    left, right = live.axes
    left.loglog(SINGULAR_VALUES, 1 / SINGULAR_VALUES, **SERIES[1].line, label="least squares, 1/s")
    left.loglog(s, 1 / s, **SERIES[1].points, markersize=5)
    left.set(xlim=SINGULAR_VALUES[[0, -1]], ylim=(1e-12, 1e12), xlabel="singular value s")
    left.set(ylabel="gain", xticks=[1e-12, 1e-8, 1e-4, 1], yticks=[1e-12, 1e-6, 1, 1e6, 1e12])
    left.set(title="simulated cosine, degree 15")
    left.minorticks_off()
    right.set(xlim=(0.3, 15.7), xticks=[1, 5, 10, 15], xlabel="direction, largest s first")
    right.set(ylim=(0, 1.05), ylabel="share kept, s²/(s² + α)")

    gain = live.line(left, **FIT.line, label="ridge, s/(s² + α)")
    gains = live.line(left, **FIT.points)
    knee = live.line(left, **GUIDE.line, label="s = √α")
    shares = live.area(right, **FIT.area)
    live.handle(knee, along="lam")
    live.legend()

    def update(lam: float) -> str:
        alpha = len(x) * lam
        filtered = ridge_filter(s, alpha)
        gain.set_data(SINGULAR_VALUES, ridge_filter(SINGULAR_VALUES, alpha))
        gains.set_data(s, filtered)
        knee.set_data([np.sqrt(alpha)] * 2, [1e-12, 1e12])
        shares.set_xy(bars(POWERS, s * filtered))
        return (
            f"With α = nλ = {alpha:.2g}, the shares add up to **{s @ filtered:.1f}** of 15 "
            f"directions.\nThe gain peaks at **{1 / (2 * np.sqrt(alpha)):.2g}**. Least squares "
            f"has gains of up to {1 / s[-1]:.2g}."
        )

    return live.start(update, lam=strength_slider())
