"""Notice rows that are not independent, because they follow each other or belong together."""

import re
import warnings

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import is_numeric_dtype
from pandas.tseries.api import guess_datetime_format

from helpers._arguments import Array
from helpers.data.tables.errors import TableError

_LONGEST_LAG = 60
_LONGEST_DATE = 80  # Characters. Guessing a format takes seconds on a very long cell.


def follow_their_neighbours(y: Array) -> bool:
    """Whether targets are like earlier ones by more than chance. Two sorted classes do not count.

    Several series may take turns in the rows, so the earlier one need not be the row just above.
    """
    if np.count_nonzero(np.diff(y)) < 2:
        return False
    ranks = pd.Series(y).rank().to_numpy() - (len(y) + 1) / 2  # So that no outlier decides.
    lags = range(1, min(_LONGEST_LAG, len(y) // 4 + 1) + 1)
    correlations = np.array([ranks[lag:] @ ranks[:-lag] for lag in lags]) / (ranks @ ranks)
    chance = np.array([3.5 if lag == 1 else 4.5 for lag in lags]) / np.sqrt(len(y))
    return bool((correlations > np.maximum(0.3, chance)).any())


def order_of(column: pd.Series) -> NDArray[np.intp]:
    """The rows from the earliest date to the latest, or else sorted by value."""
    if column.isna().any():
        raise TableError(f"{column.name!r} has gaps, so it cannot order the rows. Drop those rows.")
    if len(readings := _ranks_in_time(column)) > 1:
        raise TableError(
            f"The dates in {column.name!r} could start with the day or with the month. Convert "
            "them first, with pd.to_datetime(..., dayfirst=True) or dayfirst=False."
        )
    return np.argsort(readings[0] if readings else column.to_numpy(), kind="stable")


def refuse_hidden_order(table: pd.DataFrame, identifiers: list[str], y: Array) -> None:
    """Dates and identifiers are no features, so no later step could see what they show."""
    rng, doubtful, identifying = np.random.default_rng(0), [], set(identifiers)
    for name, column in table.items():
        if keys := _ranks_in_time(column):
            if any(key[0] < key[-1] and (np.diff(key) >= 0).all() for key in keys):
                return  # first_look sees this order for itself.
        elif name in identifying and column.dropna().duplicated().any():
            keys = [pd.factorize(column)[0]]
        # Ties are shuffled, or a table that is merely sorted by its target would count.
        orders = (np.lexsort((rng.random(len(y)), k)) for k in keys if (np.diff(k) < 0).any())
        doubtful += [name for order in orders if follow_their_neighbours(y[order])]
    if doubtful:
        raise TableError(
            f"Rows that are close in {doubtful[0]!r} have similar targets, so they are not "
            "independent, and shuffled folds could make a model look better than it is. Pass "
            f"order_by={doubtful[0]!r} here and in_time_order=True to first_look, or "
            "order_by=False to keep the rows as they are."
        )


def _ranks_in_time(column: pd.Series) -> list[Array]:
    """None if these are not dates, and two if the order of such as 01/02/2024 is in doubt."""
    if is_numeric_dtype(column) or (known := column.dropna().astype(str)).empty:
        return []
    # One cell is not enough: "May" could be a month's full name or its short one.
    cells = known.iloc[[0, len(known) // 2, -1]].tolist()
    if not all(len(cell) <= _LONGEST_DATE and re.search(r"\d{4}", cell) for cell in cells):
        return []
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        forms = {guess_datetime_format(c, dayfirst=first) for c in cells for first in (False, True)}
    readings = {}
    for form in (form for form in forms if form and "%Y" in form and not re.match("%Y.?%d", form)):
        form = "ISO8601" if form.startswith("%Y-%m-%d") else form
        times = pd.to_datetime(column.astype(str), format=form, errors="coerce", utc=True)
        if times.count() == len(known):
            ranks = times.rank(na_option="bottom").to_numpy()
            readings[ranks.tobytes()] = ranks
    return list(readings.values())
