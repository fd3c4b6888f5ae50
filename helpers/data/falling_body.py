"""Noisy readings of the height of a falling body."""

import numpy as np

from helpers.data._simulation import Seed, check_noise, check_size, simulated
from helpers.data.dataset import Dataset

__all__ = ["GRAVITY", "simulate_falling_body"]

GRAVITY = 9.81


def simulate_falling_body(
    n: int = 30,
    noise: float = 0.5,
    seed: Seed = 0,
    *,
    g: float = GRAVITY,
    h0: float = 50.0,
    v0: float = 0.0,
    duration: float = 3.0,
) -> Dataset:
    """height = h0 + v0·t - g·t²/2 + error, at n evenly spaced times t from 0 to `duration`.

    Columns: t (s) and height (m). The error is normal, with standard deviation `noise` metres.
    """
    check_size(n)
    check_noise(noise)
    if not np.isfinite([g, h0, v0, duration]).all() or duration <= 0:
        raise ValueError("g, h0, v0 and duration must be finite, and duration positive.")
    t = np.linspace(0, duration, n)
    height = h0 + v0 * t - g * t**2 / 2 + noise * np.random.default_rng(seed).standard_normal(n)
    source = f"Simulated free fall with g = {g:g} m/s² and reading errors of {noise:g} m."
    return simulated("falling body", source, {"t": t, "height": height})
