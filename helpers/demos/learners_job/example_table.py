"""A small simulated table, saved as untidily as real ones are."""

import os
from pathlib import Path

import numpy as np

from helpers.losses import sigmoid

SEEDS = 120
SOILS = {"clay": -1.5, "loam": 1.5, "sand": 0.0}


def write_example_table(folder: str | os.PathLike[str]) -> Path:
    """Write germination.csv, a simulated trial of seeds, into the folder and return its path.

    It has a title, empty rows, semicolons, decimal commas, text columns and missing values.
    An existing file of that name is left alone, and raises FileExistsError.
    """
    rng = np.random.default_rng(1)
    lines = ["Germination trial (simulated)", "", "pot;soil;temperature;water;sprouted"]
    for pot in range(1, SEEDS + 1):
        soil = str(rng.choice(list(SOILS)))
        temperature, water = rng.uniform(8, 26), rng.uniform(5, 40)
        chance = sigmoid(SOILS[soil] + 0.35 * (temperature - 17) + 0.08 * (water - 22))
        cells = [f"P{pot:03}", soil, f"{temperature:.1f}", f"{water:.1f}"]
        cells.append("yes" if rng.random() < chance else "no")
        if pot % 17 == 2:
            cells[3] = "n/a"
        if pot % 50 == 0:
            cells[4] = ""
        lines.append(";".join(cells).replace(".", ","))
        if pot % 40 == 3:
            lines.append(";;;;")
    path = Path(folder) / "germination.csv"
    with path.open("x", encoding="utf-8") as file:
        file.write("\n".join(lines) + "\n")
    return path
