"""From a table of numbers, labels and gaps to the arrays that a learner needs."""

import re
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import is_numeric_dtype

from helpers._printing import say
from helpers._rounding import is_constant
from helpers.data.dataset import Dataset
from helpers.data.dependence import order_of, refuse_hidden_order
from helpers.data.higgs_simulator import HIGGS_FEATURES
from helpers.data.tables.cells import CODE, read_number
from helpers.data.tables.errors import TableError

__all__ = ["table_to_arrays"]

MAX_LABELS = 50
MAX_ENTRIES = 50_000_000
_IDENTIFIER = re.compile(
    r"(?i:(.*[\W_])?(id|uuid|nr\.?|no\.)|id[\W_].*|(event|user|row|customer|patient|student)id|row|index|#|"
    r"unnamed: [\d.]+)|.*[a-z](Id|ID)|(.*[\W_])?No"
)
_AROUND_A_NUMBER = re.compile(r"^(?:[<>~] ?|(?i:kr|chf|eur|usd|gbp|rs)\.? ?)|[^\d/:-]{1,12}$")
_FEW_NUMBERS = 10


def table_to_arrays(
    table: pd.DataFrame | Dataset,
    target: str,
    *,
    features: Sequence[str] | None = None,
    positive: str | float | None = None,
    order_by: str | Literal[False] | None = None,
    quiet: bool = False,
) -> tuple[NDArray[np.float64], NDArray[np.float64], list[str]]:
    """Return X (n, d), y (n,) and the d feature names, and print each decision that was taken.

    - Rows without a target are dropped. A target with two values becomes ±1, with +1 for
      `positive` or else for the later in sorted order. With more, `positive` picks one class.
    - A text column becomes a 0/1 column for each label but the first, such as "sex=male".
    - A gap among numbers is filled with the column's median and flagged in "<name> is missing".
      With the flag, an unpenalised linear fit does not depend on the value that was filled in.
    - Unless `features` names them, identifiers and constant columns are left out.
    - `order_by` names a column of dates, or of people or places, by which to sort the rows. It is
      asked for where that order shows the rows not to be independent. False keeps their order.
    """
    table = table.table if isinstance(table, Dataset) else table
    chosen = [features] if isinstance(features, str) else features
    names = [name for name in table.columns if name != target] if chosen is None else list(chosen)
    if not table.columns.is_unique:
        raise TableError("Two columns of the table have the same name. Rename one.")
    for name in [target, *names, *([order_by] if order_by else [])]:
        if name not in table.columns:
            raise TableError(f"There is no column {name!r}. The columns are {list(table.columns)}.")
        if is_numeric_dtype(table[name]) and np.isinf(table[name].astype(float)).any():
            raise TableError(f"Column {name!r} holds an infinite value.")
    if target in names:
        raise TableError(f"{target!r} is the target, so it cannot also be a feature.")

    notes = []
    known = table[target].notna()
    if not known.any():
        raise TableError(f"The target {target!r} has no values.")
    if not known.all():
        notes.append(f"Dropped {(~known).sum():,} of {len(table):,} rows: {target!r} is missing.")
    table = table[known]
    if order_by:
        table = table.iloc[order_of(table[order_by])]
        notes.append(f"Sorted the rows by {order_by!r}.")
    y = _target(table[target], positive, notes)
    if order_by is None:
        identifiers = [name for name in table if _IDENTIFIER.fullmatch(str(name))]
        refuse_hidden_order(table.drop(columns=target), identifiers, y)
    columns: list[tuple[str, pd.Series]] = []
    for name in names:
        leak = None if chosen else _known_leak(name, table)
        if not chosen and name not in table.attrs.get("text_columns", ()):
            _refuse_numbers_as_text(table[name], "name it in features= if it holds labels")
        if reason := leak or _uninformative(table[name], asked_for=chosen is not None):
            if chosen is not None:
                raise TableError(f"Column {name!r} cannot be a feature: {reason}.")
            notes.append(f"Left out {name!r}: {reason}.")
        else:
            columns += _encode(table[name], notes)
        if len(columns) * len(table) > MAX_ENTRIES:
            raise TableError(f"X would pass {MAX_ENTRIES:,} entries. Choose fewer with features=.")
    if not columns:
        raise TableError(" ".join(["No column is left to use as a feature.", *notes]))
    notes += [
        f"{name!r} alone tells the classes apart. If it is not known in time, leave it out."
        for name, values in columns
        if _separates(values.to_numpy(float), y)
    ]
    if notes and not quiet:
        say("\n".join(notes))
    X = np.column_stack([values.to_numpy(float) for _, values in columns])
    return X, y, [name for name, _ in columns]


def _refuse_numbers_as_text(column: pd.Series, otherwise: str) -> None:
    labels = [] if is_numeric_dtype(column) else [*map(str, column.dropna().unique()[:1000])]
    numbers = [label for label in labels if read_number(_AROUND_A_NUMBER.sub("", label))]
    is_code = _IDENTIFIER.fullmatch(str(column.name)) or any(map(CODE.fullmatch, labels))
    if len(numbers) > max(_FEW_NUMBERS, len(labels) / 2) and not is_code:
        word = next((label for label in labels if label not in numbers), numbers[-1])
        raise TableError(
            f"Column {column.name!r} holds numbers as text, such as {numbers[0]!r} and {word!r}. "
            "Write them all in one unit, and read the file with read_table, whose missing= names "
            f"words that mark a gap. Or {otherwise}."
        )


def _known_leak(name: str, table: pd.DataFrame) -> str | None:
    is_weight = name in ("Weight", "KaggleWeight") and not set(HIGGS_FEATURES).isdisjoint(table)
    return "it comes from the simulation, and gives the label away" if is_weight else None


def _separates(x: NDArray[np.float64], y: NDArray[np.float64]) -> bool:
    low, high = x[y == -1], x[y == 1]
    are_classes = len(low) + len(high) == len(y) and min(len(low), len(high)) >= _FEW_NUMBERS
    return are_classes and bool(low.max() < high.min() or high.max() < low.min())


def _labels(column: pd.Series, notes: list[str]) -> pd.Series:
    """The column as text, with labels that differ only in letter case given one spelling."""
    text = column.astype(object).map(str, na_action="ignore")
    spellings: dict[str, str] = {}
    found = text.dropna().unique()
    for label in found:
        spellings.setdefault(label.casefold(), label)
    if len(spellings) < len(found):
        notes.append(f"Merged the labels of {column.name!r} that differ only in letter case.")
    return text.map({label: spellings[label.casefold()] for label in found})


def _target(column: pd.Series, positive: Any, notes: list[str]) -> NDArray[np.float64]:
    numeric = is_numeric_dtype(column)
    if not numeric:
        column = _labels(column, notes)
    values = sorted(column.unique().tolist(), key=None if numeric else str.casefold)
    shown = ", ".join(map(repr, values[:6])) + (", ..." if len(values) > 6 else "")
    if len(values) == 1 or (numeric and is_constant(np.array(values, float))):
        raise TableError(
            f"The target {column.name!r} is always {shown}: there is nothing to learn."
        )
    if positive is None and len(values) > 2:
        if numeric:
            return column.to_numpy(float, copy=True)
        _refuse_numbers_as_text(column, "pass positive= if they are labels")
        raise TableError(
            f"The target {column.name!r} has {len(values):,} labels ({shown}). To tell one of "
            f"them from the rest, pass for example positive={values[0]!r}."
        )
    if positive is None:
        positive = values[-1]
    matches = [v for v in values if v == positive or str(v).casefold() == str(positive).casefold()]
    if not matches:
        raise TableError(f"The target {column.name!r} is never {positive!r}, only {shown}.")
    notes.append(f"y is +1 where {column.name!r} is {matches[0]!r}, and -1 elsewhere.")
    return np.where(column == matches[0], 1.0, -1.0)


def _uninformative(column: pd.Series, asked_for: bool) -> str | None:
    numeric = is_numeric_dtype(column)
    distinct = (column if numeric else _labels(column, [])).nunique()
    if distinct == 0:
        return "it is empty"
    if not numeric and distinct > MAX_LABELS:
        return f"it is text with {distinct:,} different values, and the limit is {MAX_LABELS}"
    if asked_for:
        return None
    if column.notna().all() and (is_constant(column.to_numpy(float)) if numeric else distinct == 1):
        return "it is the same in every row"
    is_named_so = _IDENTIFIER.fullmatch(str(column.name))
    if distinct == len(column) > 2 and (not numeric or is_named_so):
        return "it only identifies the row"
    if numeric and is_named_so and distinct > 2:
        return "its name says that it is an identifier, and no quantity"
    return None


def _encode(column: pd.Series, notes: list[str]) -> list[tuple[str, pd.Series]]:
    name, gaps = column.name, column.isna()
    if is_numeric_dtype(column):
        median = column.astype(float).median()
        encoded = [(str(name), column.astype(float).fillna(median))]
        treatment = f"filled with the median, {median:g}, and flagged"
    else:
        column = _labels(column, notes)
        baseline, *others = sorted(column.dropna().unique(), key=str.casefold)
        encoded = [(f"{name}={label}", column == label) for label in others]
        notes.append(f"Coded {name!r} as 0/1 columns, one for each label but {baseline!r}.")
        treatment = "flagged"
    if gaps.any():
        encoded.append((f"{name} is missing", gaps))
        notes.append(f"{name!r} is missing in {gaps.sum():,} of {len(gaps):,} rows: {treatment}.")
    return encoded
