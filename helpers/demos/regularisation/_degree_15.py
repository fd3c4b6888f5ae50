"""The problem that both ridge demos solve: degree 15 on the 30 points of the cosine."""

import numpy as np
from numpy.typing import NDArray

from helpers.data import simulate_cosine
from helpers.demos import LogSlider
from helpers.features import Scaler, polynomial_features

Array = NDArray[np.float64]

POWERS = np.arange(1, 16)
WEAKEST, STRONGEST = 1e-24, 1e3


def sample() -> tuple[Array, Array]:
    """The inputs and the targets."""
    x, y = simulate_cosine().table.to_numpy().T
    return x, y


def scaled_powers(x_train: Array, x: Array) -> Array:
    """x¹ … x¹⁵, each standardised by its mean and deviation on x_train. Shape (len(x), 15)."""
    train, new = (polynomial_features(points, len(POWERS))[:, 1:] for points in (x_train, x))
    return Scaler.fit(train)(new)


def strength_slider() -> LogSlider:
    return LogSlider("penalty strength λ", WEAKEST, STRONGEST, value=1e-4, step=0.25)
