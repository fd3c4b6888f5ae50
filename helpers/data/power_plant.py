"""Hourly output of a combined cycle power plant, with the weather that drives it."""

from pathlib import Path

import numpy as np

from helpers.data._simulation import Seed, check_size, simulated
from helpers.data.dataset import Dataset
from helpers.data.published import load_or_simulate, read_columns, require_numbers

__all__ = ["load_power_plant", "simulate_power_plant"]

COLUMNS = ("AT", "V", "AP", "RH", "PE")
PUBLISHED_ROWS = 9568
FILE_NAMES = (
    "ccpp.csv",
    "Folds5x2_pp.xlsx",
    "CCPP/Folds5x2_pp.xlsx",
    "Folds5x2_pp.csv",
    "data.csv",
)


def load_power_plant(*, quiet: bool = False) -> Dataset:
    """The UCI file when it is present, and otherwise `simulate_power_plant()`."""
    return load_or_simulate(FILE_NAMES, read_power_plant, simulate_power_plant, quiet)


def read_power_plant(path: Path) -> Dataset:
    table = read_columns(path, COLUMNS)
    require_numbers(path, table)
    source = (
        "Tüfekci and Kaya (2014), Combined Cycle Power Plant, UCI Machine Learning Repository, "
        f"CC BY 4.0, read from {path.name}."
    )
    return Dataset(table.astype(float).reset_index(drop=True), False, "UCI power plant", source)


def simulate_power_plant(n: int = PUBLISHED_ROWS, seed: Seed = 0) -> Dataset:
    """Simulate n hours, in random order.

    Columns: air temperature AT (°C), exhaust vacuum V (cm Hg), air pressure AP (mbar), relative
    humidity RH (%) and electrical output PE (MW). As in the real plant, PE bends slightly in AT.
    """
    check_size(n)
    rng = np.random.default_rng(seed)
    winter = rng.random(n) < 0.42
    temperature = np.where(
        winter, 1 + 22.8 * rng.beta(3.5, 3.5, n), 10.8 + 27 * rng.beta(5, 4.6, n)
    )
    warmth = temperature - 19.65
    noise = rng.standard_normal((4, n))

    # The vacuum sits on a low plateau in winter and a high one in summer.
    season = 1 / (1 + np.exp(-(temperature - 20.6) / 3.3))
    vacuum = 39.4 + 31.4 * season + (2.2 + 2.2 * season + 20 * season * (1 - season)) * noise[0]
    pressure = 1013.26 - 0.405 * warmth + (6.3 - 2.7 * season) * noise[1]
    humidity = (
        (76.5 - 1.2 * warmth - 0.05 * warmth**2 + 12.3 * noise[2])
        + 0.55 * (vacuum - 39.4 - 31.4 * season)
        - 0.58 * (pressure - 1013.26 + 0.405 * warmth)
    )
    vacuum, humidity = vacuum.clip(25, 82), humidity.clip(25, 100)
    output = (
        452.81
        - 1.815 * warmth
        + 0.028 * warmth**2
        - 0.288 * (vacuum - 54.3)
        + 0.098 * (pressure - 1013.26)
        - 0.118 * (humidity - 73.3)
        + 4.33 * noise[3]
    )
    values = np.round([temperature, vacuum, pressure, humidity, output], 2)
    source = "Simulated to match the figures of the UCI Combined Cycle Power Plant data."
    return simulated("power plant", source, dict(zip(COLUMNS, values, strict=True)))
