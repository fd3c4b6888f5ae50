"""A table that knows where it came from."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

import numpy as np
import pandas as pd
from numpy.typing import NDArray

__all__ = ["Dataset"]

_PREVIEW_ROWS = 5


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """A table with its origin.

    `label` is short enough for a plot title, and starts with "simulated" when `simulated` is true.
    `source` is one sentence that gives the credit and any file that was read.
    """

    table: pd.DataFrame
    simulated: bool
    label: str
    source: str

    def xy(
        self, target: str, features: Sequence[str] | None = None
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Return new float arrays X (n, d) and y (n,). By default X is every other column."""
        if features is None:
            features = [name for name in self.table.columns if name != target]
        names = [features] if isinstance(features, str) else list(features)
        for name in [*names, target]:
            if name not in self.table.columns:
                known = ", ".join(self.table.columns)
                raise ValueError(f"There is no column {name!r}. The columns are {known}.")
            if not pd.api.types.is_numeric_dtype(self.table[name]):
                raise ValueError(f"Column {name!r} holds text. table_to_arrays turns it into 0/1.")
        X = np.column_stack([self.table[name].to_numpy(float) for name in names])
        return X, self.table[target].to_numpy(float, copy=True)

    def _heading(self) -> str:
        rows, columns = self.table.shape
        return f"{self.label}: {rows:,} rows, {columns} columns"

    def __repr__(self) -> str:
        return f"{self._heading()}\n{self.source}\n{self.table.head(_PREVIEW_ROWS)}"

    def _repr_html_(self) -> str:
        return (
            f"<p><strong>{escape(self._heading())}</strong><br>{escape(self.source)}</p>"
            + self.table.head(_PREVIEW_ROWS).to_html(max_cols=16, border=0)
        )
