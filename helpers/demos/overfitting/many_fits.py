"""The same inputs with fresh noise, many times over: bias and variance made visible."""

from functools import lru_cache

import numpy as np

from helpers.data import simulate_cosine, true_cosine
from helpers.demos import FIT, GUIDE, RESIDUAL, TEST, Integer, LiveFigure, Slider, curves, segments
from helpers.demos.shared.cosine import (
    DEGREES,
    GRID,
    HIGHEST_DEGREE,
    ON_GRID,
    Array,
    basis,
    draw_cosine,
    error_on_new_data,
    fit_every_degree,
    number,
)

REPEATS, MOST_POINTS = 15, 200
LOWEST, HIGHEST = 1e-5, 1e2


def many_fits() -> LiveFigure:
    """Fifteen fits and the mean of all possible ones, beside the exact bias² and variance."""
    inputs = simulate_cosine(MOST_POINTS).table["x"].to_numpy()
    errors = np.random.default_rng(1).standard_normal((MOST_POINTS, REPEATS))

    live = LiveFigure(
        "Left: 15 polynomials, each fitted to the same inputs with fresh noise, and the mean fit. "
        "Right: against degree, squared bias falls, variance rises, and their sum with the noise "
        "has a minimum between.",
        columns=2,
    )
    left, right = live.axes
    live.moving(draw_cosine(left)).set_zorder(3)  # On top, or the mean fit would hide it.
    right.set(xlim=(-0.5, 15.5), yscale="log", ylim=(LOWEST, HIGHEST), xticks=DEGREES[::3])
    right.set(xlabel="degree", ylabel="mean squared error")
    right.minorticks_off()

    bundle = live.line(left, **FIT.line, linewidth=0.8, alpha=0.55, label="fits")
    mean_fit = live.line(left, **RESIDUAL.line, linewidth=3, label="mean fit")
    rug = live.line(left, color=GUIDE.colour, linewidth=1, snap=False)
    bias_curve = live.line(right, **RESIDUAL.joined, markersize=4, label="bias²")
    variance_curve = live.line(right, **FIT.line | {"linestyle": "--"}, label="variance")
    floor = live.line(right, **GUIDE.line, label="noise")
    total_curve = live.line(right, **TEST.line, label="sum")
    cursor = live.line(right, color=GUIDE.colour, linewidth=1)
    live.handle(cursor, x="degree")
    live.legend(columns=7)

    @lru_cache
    def moments(n: int) -> tuple[Array, Array, Array]:
        """For each degree: the mean fit, and for noise of size 1, the variance and 15 deviations.

        A fit is linear in y, so its mean is the fit to the noiseless cosine. With X = QR the noise
        ε adds R⁻¹Qᵀε to the weights, whose variances sum to the squared entries of R⁻¹.
        """
        x = inputs[:n]
        Q, R = np.linalg.qr(basis(x))
        spread = np.linalg.inv(R).T
        deviations = (Q.T @ errors[:n])[:, :, None] * spread[:, None, :]
        variances = np.square(spread).sum(axis=1).cumsum()
        return fit_every_degree(x, true_cosine(x)), variances, deviations.cumsum(axis=0)

    def update(degree: int, n: int, noise: float) -> str:
        means, unit_variances, deviations = moments(n)
        bias, variance = error_on_new_data(means, 0), noise**2 * unit_variances
        total = bias + variance + noise**2
        fits = (means[degree] + noise * deviations[degree]) @ ON_GRID[::2].T
        bundle.set_data(curves(GRID[::2], fits.clip(-20, 20)))
        mean_fit.set_data(GRID, ON_GRID @ means[degree])
        rug.set_data(segments(inputs[:n], -2, inputs[:n], -1.8))
        bias_curve.set_data(DEGREES, bias)
        variance_curve.set_data(DEGREES, variance)
        total_curve.set_data(DEGREES, total)
        floor.set_data([-1, 16], [noise**2] * 2)
        cursor.set_data([degree] * 2, [LOWEST, HIGHEST])
        bias_text = number(bias[degree]) if bias[degree] >= LOWEST else "almost 0"
        return (
            f"Bias² **{bias_text}** + variance **{number(variance[degree])}** + noise "
            f"{number(noise**2)} = expected test error **{number(total[degree])}**. "
            f"The sum is least at degree {total.argmin()}. Grey ticks mark the inputs."
        )

    return live.start(
        update,
        degree=Integer("degree", 0, HIGHEST_DEGREE, value=12),
        n=Integer(
            "training points", 20, MOST_POINTS, value=30, step=5, recorded=(20, 40, 60, 100, 200)
        ),
        noise=Slider(
            "noise level σ",
            0.02,
            0.5,
            value=0.1,
            step=0.02,
            recorded=(0.02, 0.06, 0.2, 0.3, 0.4, 0.5),
        ),
    )
