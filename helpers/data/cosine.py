"""Noisy points on a cosine, the running example of overfitting."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from helpers.data._simulation import Seed, check_noise, check_size, simulated
from helpers.data.dataset import Dataset

__all__ = ["simulate_cosine", "true_cosine"]


def true_cosine(x: ArrayLike) -> NDArray[np.float64]:
    """f(x) = cos(1.5πx), the function behind `simulate_cosine`."""
    return np.cos(1.5 * np.pi * np.asarray(x, dtype=float))


def simulate_cosine(n: int = 30, noise: float = 0.1, seed: Seed = 0) -> Dataset:
    """y = cos(1.5πx) + error, with x uniform on [0, 1] and in random order. Columns: x and y.

    `noise` is the error's standard deviation, so the default variance is 0.01. With one seed, a
    larger n keeps the earlier points and adds more, so a slider grows the sample.
    """
    check_size(n)
    check_noise(noise)
    positions, errors = np.random.default_rng(seed).spawn(2)
    x = positions.random(n)
    y = true_cosine(x) + noise * errors.standard_normal(n)
    source = f"Simulated from y = cos(1.5πx) plus noise of standard deviation {noise:g}."
    return simulated("cosine", source, {"x": x, "y": y})
