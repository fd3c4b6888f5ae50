"""What all simulators share."""

import math
from numbers import Integral, Real

import numpy as np
import pandas as pd

from helpers.data.dataset import Dataset

Seed = int | np.random.Generator

MAX_ROWS = 5_000_000


def check_size(n: int, smallest: int = 1) -> None:
    if not isinstance(n, Integral) or not smallest <= n <= MAX_ROWS:
        raise ValueError(f"n must be a whole number from {smallest} to {MAX_ROWS:,}, not {n!r}.")


def check_noise(noise: float) -> None:
    if not isinstance(noise, Real) or not 0 <= noise < math.inf:
        raise ValueError(f"noise is a standard deviation, so 0 or more, not {noise!r}.")


def shuffled_classes(n: int, prevalence: float, rng: np.random.Generator) -> np.ndarray:
    """A shuffled mask with round(n·prevalence) true entries, and at least one of each kind."""
    if not isinstance(prevalence, Real) or not 0 < prevalence < 1:
        raise ValueError(f"prevalence is a share strictly between 0 and 1, not {prevalence!r}.")
    return rng.permutation(n) < min(max(round(n * prevalence), 1), n - 1)


def simulated(name: str, source: str, columns: dict[str, np.ndarray]) -> Dataset:
    return Dataset(pd.DataFrame(columns), True, f"simulated {name}", source)
