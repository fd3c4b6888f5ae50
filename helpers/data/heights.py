"""Standing height by sex and age."""

from pathlib import Path

import numpy as np

from helpers.data._simulation import Seed, check_size, simulated
from helpers.data.dataset import Dataset
from helpers.data.published import load_or_simulate, read_columns, require, require_numbers
from helpers.data.tables.errors import TableError

__all__ = ["load_heights", "simulate_heights"]

FILE_NAMES = ("nhanes_height.csv", "heights.csv", "height.csv", "heights.xlsx", "height.xlsx")
_ALIASES = {"sex": ["gender"], "age_years": ["age"], "height_cm": ["height"]}
_SEXES = {
    "female": "female",
    "f": "female",
    "woman": "female",
    "male": "male",
    "m": "male",
    "man": "male",
}

# Mean height (cm) at each age, joined by straight lines. Growth ends in the late teens.
_AGES = (2, 4, 7, 10, 12, 14, 16, 19, 35, 55, 80)
_FEMALE = (90.5, 105.7, 126.0, 144.8, 156.0, 160.2, 161.8, 163.0, 163.4, 161.9, 158.2)
_MALE = (92.4, 107.4, 126.3, 143.5, 156.5, 168.8, 174.4, 176.4, 177.1, 175.9, 172.6)


def load_heights(*, quiet: bool = False) -> Dataset:
    """A table of sex, age and height when one is present, and otherwise `simulate_heights()`."""
    return load_or_simulate(FILE_NAMES, read_heights, simulate_heights, quiet)


def read_heights(path: Path) -> Dataset:
    everyone = read_columns(path, list(_ALIASES), _ALIASES)
    table = everyone.dropna()
    if table.empty:
        raise TableError(f"{path.name} has no row with all of sex, age and height.")
    require_numbers(path, table[["age_years", "height_cm"]])
    sex = table["sex"].astype(str).str.lower().map(_SEXES)
    age, height = table["age_years"], table["height_cm"]
    require(path, table["sex"], sex.notna(), "female or male")
    require(path, age, age.between(0, 125), "an age in years")
    # Adults measured in inches would pass for small children, were it not for their age.
    shortest = np.where(age < 12, 30, 90)
    require(path, height, (height >= shortest) & (height <= 280), "a height in centimetres")

    label, source = f"height ({path.name})", f"Read from {path.name}"
    if path.name == FILE_NAMES[0]:
        label = "NHANES height"
        source = (
            "US National Center for Health Statistics, National Health and Nutrition Examination "
            f"Survey 2009-2012, read from {path.name}"
        )
    if dropped := len(everyone) - len(table):
        source += f", without the {dropped:,} of {len(everyone):,} rows that are incomplete"
    table = table.assign(sex=sex, height_cm=height.astype(float)).reset_index(drop=True)
    return Dataset(table, False, label, source + ".")


def simulate_heights(n: int = 18_035, seed: Seed = 0) -> Dataset:
    """Simulate n people: sex ("female" or "male"), age_years (2 to 80) and height_cm.

    As in the NHANES survey, about two in five are under 20.
    """
    check_size(n)
    rng = np.random.default_rng(seed)
    male = rng.random(n) < 0.5
    age = np.interp(rng.random(n), (0, 0.24, 0.39, 0.81, 1), (2, 12, 20, 60, 81)).astype(int)
    mean = np.where(male, np.interp(age, _AGES, _MALE), np.interp(age, _AGES, _FEMALE))
    spread = np.interp(age, (2, 12, 16), (4.3, 7.8, 7.3)) * np.where(male, 1.04, 0.96)
    columns = {
        "sex": np.where(male, "male", "female"),
        "age_years": age,
        "height_cm": np.round(mean + spread * rng.standard_normal(n), 1),
    }
    source = "Simulated to match the growth curves of the US survey NHANES, 2009-2012."
    return simulated("height", source, columns)
