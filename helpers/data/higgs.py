"""The events of the ATLAS Higgs challenge, and their features, labels and weights as arrays."""

import zlib
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.data.dataset import Dataset
from helpers.data.higgs_simulator import (
    HIGGS_FEATURES,
    HIGGS_UNDEFINED,
    expected_counts,
    simulate_higgs,
)
from helpers.data.published import (
    load_or_simulate,
    read_columns,
    require,
    require_columns,
    require_numbers,
)
from helpers.data.tables.errors import TableError

__all__ = ["higgs_arrays", "load_higgs"]

COLUMNS = (*HIGGS_FEATURES, "Weight", "Label")
PUBLISHED_ROWS = 818_238
FILE_NAMES = (
    "atlas-higgs-challenge-2014-v2.csv.gz",
    "atlas-higgs-challenge-2014-v2.csv",
    "higgs_atlas_10k.csv.gz",
    "higgs_atlas_10k.csv",
)
_SMALL_FILE_BYTES = 5_000_000


def load_higgs(*, quiet: bool = False) -> Dataset:
    """The ATLAS file when it is present, and otherwise `simulate_higgs()`.

    Either way the table has the same columns, is shuffled, and has weights that sum to the expected
    numbers of events. Of the full file, only the challenge's 250,000 training events are kept.
    """
    return load_or_simulate(FILE_NAMES, read_higgs, simulate_higgs, quiet)


def read_higgs(path: Path) -> Dataset:
    return read_and_count(path)[0]


def read_and_count(path: Path) -> tuple[Dataset, int]:
    """The events, and the number of rows in the whole file."""
    if path.suffix == ".csv" and path.stat().st_size < _SMALL_FILE_BYTES:
        table = read_columns(path, COLUMNS, codes=[HIGGS_UNDEFINED])
        _check(path, table)
        rows = len(table)
    else:
        table, rows = _read_in_chunks(path)
    signal = (table["Label"] == "s").to_numpy(bool)
    if signal.all() or not signal.any():
        raise TableError(f"{path.name} must hold both signal and background training events.")
    table = table.assign(Weight=expected_counts(table["Weight"].to_numpy(float), signal))
    source = (
        "ATLAS collaboration (2014), Higgs Boson Machine Learning Challenge, CERN Open Data, CC0: "
        f"events from the official detector simulation, read from {path.name}."
    )
    # Extracts of the file may end in a long run of one class.
    shuffled = table.sample(frac=1, random_state=0, ignore_index=True)
    return Dataset(shuffled, False, "ATLAS challenge events", source), rows


def _read_in_chunks(path: Path) -> tuple[pd.DataFrame, int]:
    """Its 28 million cells are far past the limit of the general reader."""
    kept, rows = [], 0
    try:
        header = list(pd.read_csv(path, nrows=0).columns)
        require_columns(path, header, COLUMNS, header)
        wanted = [name for name in header if name in (*COLUMNS, "KaggleSet")]
        with pd.read_csv(path, usecols=wanted, chunksize=20_000, low_memory=False) as chunks:
            for chunk in chunks:
                chunk.index += 2  # Line numbers.
                _check(path, chunk)
                rows += len(chunk)
                training = chunk[chunk["KaggleSet"] == "t"] if "KaggleSet" in chunk else chunk
                kept.append(training[list(COLUMNS)])
    except TableError:
        raise
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise TableError(f"{path.name} is damaged or incomplete: {error}.") from error
    return pd.concat(kept), rows


def _check(path: Path, table: pd.DataFrame) -> None:
    if table.empty:
        raise TableError(f"{path.name} has no events below its header.")
    require_numbers(path, table[[*HIGGS_FEATURES, "Weight"]])
    require(path, table["Weight"], table["Weight"] > 0, "a positive weight")
    require(path, table["Label"], table["Label"].isin(["s", "b"]), "s or b")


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
