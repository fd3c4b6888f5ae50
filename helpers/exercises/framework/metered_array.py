"""A matrix that counts the arithmetic done on it, for an exercise whose point is a saving.

Time would differ from one computer to the next, and this count does not. It errs only in the
student's favour: work on a plain copy, such as `np.asarray` makes, goes uncounted.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers.exercises.framework.trial import Trial

_PRODUCTS = (np.dot, np.einsum, np.inner, np.tensordot)
_TOO_OFTEN = "the data were read too many times"


@dataclass
class _Meter:
    entries_left: int


class MeteredArray(np.ndarray):
    """Its rows, slices and transpose share one meter. Results of arithmetic are plain arrays."""

    _passes: int = 0
    _meter: _Meter | None = None

    def __array_finalize__(self, source: Any) -> None:
        self._meter = getattr(source, "_meter", None)

    def __reduce__(self) -> tuple[Any, ...]:
        return metered, (np.asarray(self), self._passes)

    def __deepcopy__(self, memo: Any) -> Any:
        """Each call of an answer gets such a copy. The case's own array has no meter."""
        copy = np.array(self).view(MeteredArray)
        copy._meter = self._meter or _Meter(self._passes * self.size)
        return copy

    def __getitem__(self, index: Any) -> Any:
        part = super().__getitem__(index)
        if not isinstance(part, np.ndarray):
            self._charge(1)
        return part

    def __array_ufunc__(self, ufunc: np.ufunc, method: Any, *inputs: Any, **options: Any) -> Any:
        if "out" in options:
            options["out"] = tuple(map(_read, options["out"]))
        return getattr(ufunc, method)(*map(_read, inputs), **options)

    def __array_function__(
        self, function: Callable[..., Any], types: Any, args: Any, options: Any
    ) -> Any:
        if function in _PRODUCTS and any(isinstance(arg, MeteredArray) for arg in args):
            return function(*map(_read, args), **options)
        return super().__array_function__(function, types, args, options)

    def dot(self, other: Any, out: Any = None) -> Any:
        return np.dot(_read(self), _read(other), out)

    def _charge(self, entries: int) -> None:
        if meter := self._meter:
            meter.entries_left -= entries
            if meter.entries_left < 0:
                raise RuntimeError(_TOO_OFTEN)


def metered(array: np.ndarray, passes: int) -> MeteredArray:
    """An argument for a case. An answer that reads it more often is stopped by an error."""
    result = array.view(MeteredArray)
    result._passes = passes
    return result


def read_too_often(trial: Trial) -> bool:
    """For a mistake's `recognise`."""
    return trial.outcome.failure is not None and trial.outcome.failure.message == _TOO_OFTEN


def _read(value: Any) -> Any:
    if not isinstance(value, MeteredArray):
        return value
    value._charge(value.size)
    return np.asarray(value)
