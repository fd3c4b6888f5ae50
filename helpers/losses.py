"""What one prediction ŷ = ⟨w, x⟩ costs.

Every loss is a function ℓ(z) of one number. For regression z is the residual y - ŷ. For
classification z is the margin M = y·ŷ, which is positive when the sign of ŷ is right.
A loss is called like a function, elementwise: `hinge_loss([-1, 0, 2])` is [2, 1, 0].
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from helpers import _arguments as check
from helpers._arguments import Array

__all__ = [
    "Loss",
    "absolute_loss",
    "exponential_loss",
    "hinge_loss",
    "logistic_loss",
    "margins",
    "perceptron_loss",
    "quadratic_loss",
    "sigmoid",
    "sigmoid_loss",
    "squared_loss",
    "zero_one_loss",
]


@dataclass(frozen=True)
class Loss:
    """A loss ℓ with what a solver needs to know about it."""

    name: str
    value: Callable[[Array], Array] = field(repr=False)
    slope: Callable[[Array], Array] = field(repr=False)
    """ℓ′, or one of the one-sided slopes at a kink."""
    curvature: Callable[[Array], Array] | None = field(default=None, repr=False)
    """ℓ″, if ℓ is smooth."""
    max_curvature: float = field(default=np.inf, repr=False)
    """The largest |ℓ″|, which sets the safe step size."""
    kink: float | None = field(default=None, repr=False)
    """Where the two pieces meet, if ℓ is convex and made of two straight lines."""
    classification: bool = field(default=True, repr=False)

    def __call__(self, t: ArrayLike) -> Array:
        t = np.asarray(check.unmasked(t, "the argument of a loss"), dtype=float)
        if np.isnan(t).any():  # The 0/1 loss would otherwise count it as a right answer.
            raise ValueError(f"the argument of the {self.name} loss contains NaN")
        return self.value(t)

    @property
    def smooth(self) -> bool:
        """Whether ℓ has a second derivative everywhere."""
        return self.curvature is not None


def sigmoid(z: ArrayLike) -> Array:
    """1 / (1 + e⁻ᶻ), computed as exp(-ln(1 + e⁻ᶻ)) so that nothing overflows."""
    return np.exp(-np.logaddexp(0, -np.asarray(check.unmasked(z, "z"), dtype=float)))


def _sigmoid_slope(z: Array) -> Array:
    """sigmoid(z)·sigmoid(-z), from one exponential that cannot overflow."""
    small = np.exp(-np.abs(z))
    return small / (1 + small) ** 2


def margins(w: ArrayLike, X: ArrayLike, y: ArrayLike) -> Array:
    """Mᵢ = yᵢ·⟨w, xᵢ⟩, with shape (n,)."""
    X, y = check.examples(X, check.labels(y, "y"))
    return y * (X @ check.coefficients(w, "w", X.shape[1]))


# Regression: functions of the residual r.

squared_loss = Loss(
    "squared",
    value=lambda r: r**2,
    slope=lambda r: 2 * r,
    curvature=lambda r: np.full_like(r, 2, dtype=float),
    max_curvature=2,
    classification=False,
)

absolute_loss = Loss("absolute", value=np.abs, slope=np.sign, kink=0, classification=False)

# Classification: functions of the margin M.

# The loss that we care about. It is flat wherever it has a slope, so descent cannot use it.
zero_one_loss = Loss("0/1", value=lambda m: np.where(m <= 0, 1.0, 0.0), slope=np.zeros_like)

# In natural logarithms, which make it the negative log-likelihood of Pr(y | x) = sigmoid(M).
# Divided by ln 2 it bounds the 0/1 loss from above.
logistic_loss = Loss(
    "logistic",
    value=lambda m: np.logaddexp(0, -m),
    slope=lambda m: -np.exp(-np.logaddexp(0, m)),  # -sigmoid(-M)
    curvature=_sigmoid_slope,
    max_curvature=1 / 4,
)

hinge_loss = Loss(
    "hinge",
    value=lambda m: np.maximum(0, 1 - m),
    slope=lambda m: np.where(m < 1, -1.0, 0.0),
    kink=1,
)

# Its minimum is at w = 0. Taking the slope -1 at the kink makes SGD leave that point, and
# with step 1 that is Rosenblatt's perceptron algorithm.
perceptron_loss = Loss(
    "perceptron",
    value=lambda m: np.maximum(0, -m),
    slope=lambda m: np.where(m <= 0, -1.0, 0.0),
    kink=0,
)

exponential_loss = Loss(
    "exponential",
    value=lambda m: np.exp(-m),
    slope=lambda m: -np.exp(-m),
    curvature=lambda m: np.exp(-m),
)

# 2·sigmoid(-M). It is bounded, so an outlier costs at most 2, but it is not convex.
sigmoid_loss = Loss(
    "sigmoid",
    value=lambda m: 2 * sigmoid(-m),
    slope=lambda m: -2 * _sigmoid_slope(m),
    curvature=lambda m: 2 * _sigmoid_slope(m) * np.tanh(m / 2),
    max_curvature=3**-1.5,
)

# Least squares on the labels: (1 - y·ŷ)² = (y - ŷ)² when y = ±1.
quadratic_loss = Loss(
    "quadratic",
    value=lambda m: (1 - m) ** 2,
    slope=lambda m: 2 * (m - 1),
    curvature=squared_loss.curvature,
    max_curvature=2,
)
