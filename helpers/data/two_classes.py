"""Two classes in the plane. Every table has the columns x1, x2 and y, with y = ±1."""

import numpy as np

from helpers.data._simulation import Seed, check_noise, check_size, shuffled_classes, simulated
from helpers.data.dataset import Dataset

__all__ = ["simulate_blobs", "simulate_moons", "simulate_rings"]


def simulate_blobs(
    n: int = 200, noise: float = 0.8, seed: Seed = 0, *, prevalence: float = 0.5
) -> Dataset:
    """Round normal clouds about (1, 1) for y = +1 and (-1, -1) for y = -1. A line is best."""
    rng, y = _labels(n, prevalence, seed)
    return _scatter("blobs", np.array([y, y]), y, noise, rng)


def simulate_rings(
    n: int = 200, noise: float = 0.25, seed: Seed = 0, *, prevalence: float = 0.5
) -> Dataset:
    """A ring of radius 1 (y = +1) inside one of radius 2 (y = -1). Degree 2 separates them."""
    rng, y = _labels(n, prevalence, seed)
    angle = rng.uniform(0, 2 * np.pi, n)
    radius = np.where(y > 0, 1, 2)
    return _scatter("rings", radius * np.array([np.cos(angle), np.sin(angle)]), y, noise, rng)


def simulate_moons(
    n: int = 200, noise: float = 0.3, seed: Seed = 0, *, prevalence: float = 0.5
) -> Dataset:
    """Two interlocking half circles of radius 1.6. Degree 3 separates them."""
    rng, y = _labels(n, prevalence, seed)
    angle = rng.uniform(0, np.pi, n)
    upper_moon = 1.6 * np.array([np.cos(angle) - 0.5, np.sin(angle) - 0.25])
    return _scatter("moons", y * upper_moon, y, noise, rng)


def _labels(n: int, prevalence: float, seed: Seed) -> tuple[np.random.Generator, np.ndarray]:
    check_size(n, smallest=2)
    rng = np.random.default_rng(seed)
    return rng, np.where(shuffled_classes(n, prevalence, rng), 1, -1)


def _scatter(
    name: str, centres: np.ndarray, y: np.ndarray, noise: float, rng: np.random.Generator
) -> Dataset:
    check_noise(noise)
    x1, x2 = centres + noise * rng.standard_normal(centres.shape)
    source = f"Simulated {name} with noise of standard deviation {noise:g}."
    return simulated(name, source, {"x1": x1, "x2": x2, "y": y})
