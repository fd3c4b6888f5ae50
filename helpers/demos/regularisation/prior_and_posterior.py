"""Ridge regression on one weight, as the peak of a Gaussian prior times a likelihood."""

import numpy as np

from helpers._arguments import Array
from helpers.demos import FIT, GUIDE, SERIES, TEST, Choice, LiveFigure, Slider

SIGMA, MEASURED_MEAN, TRUE_THETA = 2.0, 2.0, 1.0
WEIGHTS = np.linspace(-3, 6, 181)
THETAS = np.linspace(0.25, 3, 56)


def bell(mean: float, variance: float) -> Array:
    """A Gaussian curve over WEIGHTS, with a height of 1."""
    return np.exp(-((WEIGHTS - mean) ** 2) / (2 * variance))


def relative_error(theta: Array, n: int) -> Array:
    """Ridge's expected squared error in the weight, as a multiple of that of least squares.

    Ridge assumes theta, while the true weights have the standard deviation TRUE_THETA.
    """
    share, variance = n / (n + SIGMA**2 / theta**2), SIGMA**2 / n
    return ((1 - share) ** 2 * TRUE_THETA**2 + share**2 * variance) / variance


def prior_and_posterior() -> LiveFigure:
    """The three curves of Bayes' rule, and what a right or a wrong prior does to the error."""
    live = LiveFigure(
        "Left: the posterior of one weight peaks between the prior, at 0, and the likelihood, at "
        "2. Right: ridge's expected error is least when the prior has the true standard deviation.",
        columns=2,
    )
    left, right = live.axes
    left.set(xlim=WEIGHTS[[0, -1]], ylim=(0, 1.08), xlabel="weight w", ylabel="height (peak = 1)")
    left.set(title="one problem", yticks=[0, 0.5, 1])
    right.axhline(1, **GUIDE.line)
    right.text(2.95, 1.08, "least squares", ha="right")
    right.set(xlim=(0.15, 3.1), ylim=(0, 2.8), xlabel="prior's standard deviation θ")
    right.set(ylabel="relative squared error", title="on average, if the true θ is 1")

    prior = live.line(left, **SERIES[2].line, label="prior")
    likelihood = live.line(left, **SERIES[1].line, label="likelihood")
    posterior = live.line(left, **FIT.line, label="posterior")
    peak = live.line(left, **FIT.points, markersize=9)
    errors = live.line(right, **TEST.line, label="ridge's error")
    chosen = live.line(right, **FIT.points, markersize=9)
    live.legend()

    def update(theta: float, n: int) -> str:
        alpha = SIGMA**2 / theta**2
        w = n * MEASURED_MEAN / (n + alpha)
        error = relative_error(np.array([theta]), n)
        prior.set_data(WEIGHTS, bell(0, theta**2))
        likelihood.set_data(WEIGHTS, bell(MEASURED_MEAN, SIGMA**2 / n))
        posterior.set_data(WEIGHTS, bell(w, SIGMA**2 / (n + alpha)))
        peak.set_data([w], [1])
        errors.set_data(THETAS, relative_error(THETAS, n))
        chosen.set_data([theta], error)
        return (
            f"The posterior peaks at **{w:.2f}**, ridge's weight for α = σ²/θ² = **{alpha:.3g}**.\n"
            f"On average, ridge has **{error[0]:.2f}** times the squared error of least squares."
        )

    return live.start(
        update,
        theta=Slider("prior's standard deviation θ", 0.25, 3, value=1, step=0.25),
        n=Choice("measurements n", [1, 4, 16]),
    )
