"""Regularisation."""

import numpy as np
from numpy.random import Generator

from classroom.quizzes.declaration import Ask, calculation, wrong_line
from classroom.quizzes.printed_numbers import fraction, shown, table
from classroom.quizzes.questions.small_numbers import (
    different,
    one_of,
    plus,
    signed,
    whole,
)

_PLUS_AND_MINUS = np.array([[-1.0], [-1.0], [1.0], [1.0]])


@calculation(
    "ridge_filter",
    ["share-for-gain", "singular-value-not-squared", "alpha-squared", "numerator-missing",
     "brackets-missing"],
    style=fraction,
)  # fmt: skip
def gain_of_a_direction(rng: Generator) -> Ask:
    """The gain is s / (s² + α). Without a penalty that is 1/s, and it falls as α grows."""
    s, alpha = (
        one_of(rng, 0.5, 0.5, 1.5, 2, 2, 3, 4, 5, 6),
        one_of(rng, 0.25, 0.5, 0.75, 1.5, 2.5, *range(2, 11)),
    )
    n = one_of(rng, 5, 10, 20, 25, 50, 100)
    return Ask(
        f"A data matrix with n = {n} rows has the singular value s = {shown(s)}. In that "
        "direction least squares has the gain 1/s. What gain has ridge regression, with "
        f"λ = {shown(alpha / n)} and α = nλ?",
        np.array([float(s)]),
        float(alpha),
        part=lambda gains: gains[0],
    )


@calculation(
    "soft_threshold",
    ["hard-threshold", "negatives-zeroed", "sign-lost", "overshoots-zero", "negatives-pushed-away",
     "threshold-halved", "thresholded-twice"],
)  # fmt: skip
def soft_thresholding(rng: Generator) -> Ask | None:
    """Move each weight towards 0 by the threshold, but not past it. Then add the four."""
    z, t = different(rng, -9, 9, 4), float(one_of(rng, 2, 3, 4))
    if not (z.min() < -t and z.max() > t and (np.abs(z) < t).any() and z.all()):
        return None
    return Ask(
        f"The weights {shown(z)} are soft-thresholded at {shown(t)}. What is the sum of the new "
        "weights?",
        z,
        t,
        part=np.sum,
    )


@calculation(
    "fit_lasso",
    ["survivors-not-shrunk", "lam-doubled", "lam-halved", "lam-without-n", "ridge-for-lasso",
     "no-negative-weights"],
)  # fmt: skip
def lasso_weight(rng: Generator) -> Ask | None:
    """The feature is standardised, so the least-squares weight is the mean of x · y. The lasso
    moves it towards 0 by λ/2."""
    y, lam = whole(rng, 0, 12, 4), float(one_of(rng, 1, 2, 3, 4))
    slope = np.mean(_PLUS_AND_MINUS[:, 0] * y)
    if slope % 0.5 or abs(slope) <= lam / 2:
        return None
    return Ask(
        f"The lasso fits wx + b to these examples, by minimising MSE + λ|w| with λ = {shown(lam)}. "
        "What is w?" + table({"x": _PLUS_AND_MINUS[:, 0], "y": y}),
        _PLUS_AND_MINUS,
        y,
        lam,
        part=lambda fit: fit[0][0],
    )


@calculation(
    "fit_elastic_net",
    ["lam-doubled", "lam-halved", "penalties-swapped", "lam2-ignored", "lam2-halved",
     "lam2-doubled", "lam1-doubled", "survivors-not-shrunk"],
    style=fraction,
)  # fmt: skip
def elastic_net_weight(rng: Generator) -> Ask | None:
    """Set the slope of the objective to 0. That moves the least-squares weight towards 0 by λ₁/2,
    and then divides it by 1 + λ₂."""
    slope, lam1, lam2 = (
        signed(rng, *range(2, 16)),
        one_of(rng, 1, 2, 4, 6),
        one_of(rng, 0.5, 1, 2, 3, 4),
    )
    if abs(slope) <= lam1 / 2:
        return None
    return Ask(
        f"With one standardised feature, a model's MSE is (w {plus(-slope)})² plus a constant. "
        f"The elastic net adds λ₁|w| + λ₂w², with λ₁ = {lam1} and λ₂ = {lam2}. Which w does it "
        "choose?",
        _PLUS_AND_MINUS,
        slope * _PLUS_AND_MINUS[:, 0] + [1, -1, 1, -1],
        float(lam1),
        float(lam2),
        part=lambda fit: fit[0][0],
    )


@wrong_line(
    "fit_ridge",
    """
    def fit_ridge(X, y, lam):
        n, d = X.shape
        centred = X - X.mean(axis=0)
        penalty_term = n * lam * np.eye(d)
        w = np.linalg.solve(centred.T @ centred + penalty_term, centred.T @ y)
        return w, np.mean(y) - np.mean(X, axis=0) @ w
    """,
    {
        "features-not-centred": ("X - X.mean(axis=0)", "X.astype(float)"),
        "lam-without-n": ("n * lam", "lam"),
        "lam-times-d": ("n * lam", "d * lam"),
        "lam-doubled": ("n * lam", "2 * n * lam"),
        "intercept-is-mean": ("np.mean(X, axis=0)", "np.mean(centred, axis=0)"),
    },
)
def solving_ridge(rng: Generator) -> Ask:
    x, y = np.sort(different(rng, 1, 9, 3)), different(rng, 1, 9, 3)
    lam = one_of(rng, 0.25, 0.5, 1.5)
    return Ask(
        "This function should return the weights w and the intercept b that minimise "
        f"MSE + λ‖w‖². For one feature x = {shown(x)}, y = {shown(y)} and λ = {shown(lam)}, "
        "it gives (w, b) =",
        x[:, None],
        y,
        lam,
        part=lambda fit: [fit[0][0], fit[1]],
    )
