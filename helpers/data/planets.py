"""The orbits of the eight planets."""

import pandas as pd

from helpers.data.dataset import Dataset

__all__ = ["load_planets"]

_ORBITS = (
    ("Mercury", 0.387, 0.241),
    ("Venus", 0.723, 0.615),
    ("Earth", 1.000, 1.000),
    ("Mars", 1.524, 1.881),
    ("Jupiter", 5.203, 11.86),
    ("Saturn", 9.537, 29.45),
    ("Uranus", 19.19, 84.02),
    ("Neptune", 30.07, 164.8),
)


def load_planets() -> Dataset:
    """Columns: body, distance_au (the orbit's semi-major axis) and period_years."""
    table = pd.DataFrame(_ORBITS, columns=["body", "distance_au", "period_years"])
    source = "The standard semi-major axes and sidereal periods of the planets, rounded."
    return Dataset(table, False, "the eight planets", source)
