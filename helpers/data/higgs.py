"""The events of the ATLAS Higgs challenge, and their features, labels and weights as arrays."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.data.dataset import Dataset
from helpers.data.higgs_simulator import HIGGS_FEATURES, expected_counts, simulate_higgs
from helpers.data.published import load_or_simulate

__all__ = ["higgs_arrays", "load_higgs"]

COLUMNS = (*HIGGS_FEATURES, "Weight", "Label")
FILE_NAMES = (
    "atlas-higgs-challenge-2014-v2.csv.gz",
    "atlas-higgs-challenge-2014-v2.csv",
    "higgs_atlas_10k.csv.gz",
)


def load_higgs(*, quiet: bool = False) -> Dataset:
    """The ATLAS file when it is present, and otherwise `simulate_higgs()`."""
    return load_or_simulate(FILE_NAMES, read_higgs, simulate_higgs, quiet)


def read_higgs(path: Path) -> Dataset:
    table = pd.read_csv(path)[list(COLUMNS)].sample(frac=1, random_state=0, ignore_index=True)
    return Dataset(table, False, "ATLAS challenge events", f"ATLAS, read from {path.name}.")


def higgs_arrays(
    events: Dataset | pd.DataFrame,
) -> tuple[NDArray[np.float64], NDArray[np.int64], NDArray[np.float64]]:
    """Return X (n, 12) in the order of `HIGGS_FEATURES`, labels y (n,) of ±1, and weights (n,).

    Undefined values stay at -999. The weights sum to 691.9886 over signal and 410,999.85 over
    background, as the approximate median significance needs, so split the table first and call
    this on each part.
    """
    table = events.table if isinstance(events, Dataset) else events
    if missing := [name for name in COLUMNS if name not in table.columns]:
        raise ValueError(f"The events lack these columns: {', '.join(missing)}.")
    if not table["Label"].isin(["s", "b"]).all():
        raise ValueError('Every Label must be "s" (signal) or "b" (background).')
    signal = (table["Label"] == "s").to_numpy(bool)
    if signal.all() or not signal.any():
        raise ValueError("The events need both signal and background. Shuffle before you split.")
    weights = table["Weight"].to_numpy(float)
    if not (np.isfinite(weights) & (weights > 0)).all():
        raise ValueError("Every Weight must be a positive number.")
    X = np.column_stack([table[name].to_numpy(float) for name in HIGGS_FEATURES])
    return X, np.where(signal, 1, -1), expected_counts(weights, signal)
