"""kde_log_likelihood."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy import ndarray

from helpers import density
from helpers.exercises import Case, Exercise, Lesson, Trial, as_array

FAR = "a point 100 widths from all others"
_right = density.kde_log_likelihood


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    train = np.array([0.0, 1.0, 3.0])
    yield Case("two validation points", train, np.array([0.5, 2.0]), 0.5)
    yield Case("a wide kernel", np.array([-4.0, 2.5]), np.array([0.0, 1.0, 6.0, -3.0]), 3.0)
    repeated = np.array([0.0, 0.02, 0.02])
    yield Case("a narrow kernel on repeated points", repeated, np.array([0.02, -0.015]), 0.01)
    yield Case("low densities", np.array([0.0, 150.0, 400.0]), np.array([70.0, 480.0]), 40.0)
    yield Case(FAR, train, np.array([0.5, 53.0]), 0.5, edge=True)
    yield Case(FAR, np.array([0.0, 9.0]), np.array([59.0]), 0.5, edge=True)
    yield Case("integer arrays", np.array([0, 1, 5]), np.array([2, 4]), 2, edge=True)


KDE_LOG_LIKELIHOOD = Exercise(
    "kde_log_likelihood", 3, _right, _cases, Lesson(8, "Choosing a kernel width")
)
mistake = KDE_LOG_LIKELIHOOD.mistake


@mistake(
    "kernel-not-normalised",
    "uses bumps of height 1. Each needs an area of 1, or a wider kernel always scores better.",
)
def _(train: ndarray, val: ndarray, width: float) -> Any:
    return np.mean(np.log(np.exp(-(((val[:, None] - train) / width) ** 2) / 2).mean(axis=1)))


@mistake(
    "width-not-in-normaliser",
    "does not divide the bumps by the width, so their area grows with it and a wider kernel "
    "always scores better.",
)
def _(train: ndarray, val: ndarray, width: float) -> Any:
    return _right(train, val, width) + np.log(width)


@mistake("root-two-pi-missing", "leaves out the √(2π) that gives a Gaussian bump an area of 1.")
def _(train: ndarray, val: ndarray, width: float) -> Any:
    return _right(train, val, width) + np.log(2 * np.pi) / 2


@mistake(
    "bumps-summed",
    "adds the bumps without dividing by the number of training points, so the total area is n.",
)
def _(train: ndarray, val: ndarray, width: float) -> Any:
    return _right(train, val, width) + np.log(len(train))


@mistake(
    "divided-by-wrong-count",
    "divides the sum of the bumps by the number of validation points. There is one bump for each "
    "training point.",
)
def _(train: ndarray, val: ndarray, width: float) -> Any:
    return _right(train, val, width) + np.log(len(train) / len(val))


@mistake("sum-for-mean", "adds the log densities of the validation points. Take their mean.")
def _(train: ndarray, val: ndarray, width: float) -> Any:
    return _right(train, val, width) * len(val)


@mistake("width-as-variance", "treats `width` as the kernel's variance. It is its deviation.")
def _(train: ndarray, val: ndarray, width: float) -> Any:
    return _right(train, val, np.sqrt(width))


@mistake(
    "width-relative-to-data",
    "multiplies `width` by the deviation of the training points, as SciPy's `gaussian_kde` does "
    "with its `bw_method`. Here `width` is the kernel's own deviation.",
)
def _(train: ndarray, val: ndarray, width: float) -> Any:
    return _right(train, val, width * np.std(train, ddof=1))


@mistake("half-missing", "leaves the 2 out of the exponent's denominator.")
def _(train: ndarray, val: ndarray, width: float) -> Any:
    return _right(train, val, width / np.sqrt(2)) - np.log(2) / 2


@mistake(
    "sets-swapped",
    "puts the bumps on the validation points and scores the training points. Check which axis "
    "you average first.",
)
def _(train: ndarray, val: ndarray, width: float) -> Any:
    return _right(val, train, width)


@mistake(
    "log-of-mean",
    "averages the densities and then takes one logarithm. Take the logarithm for each validation "
    "point first, so that one badly missed point counts.",
)
def _(train: ndarray, val: ndarray, width: float) -> Any:
    bumps = np.exp(-(((val[:, None] - train) / width) ** 2) / 2)
    return np.log(bumps.mean() / (width * np.sqrt(2 * np.pi)))


@mistake(
    "log-of-each-bump",
    "takes the logarithm of each bump. Average the bumps into a density first.",
)
def _(train: ndarray, val: ndarray, width: float) -> Any:
    return -np.mean(((val[:, None] - train) / width) ** 2) / 2 - np.log(width * np.sqrt(2 * np.pi))


@mistake("log-missing", "returns the mean density. Average the logarithm of the density.")
def _(train: ndarray, val: ndarray, width: float) -> Any:
    return np.exp(-(((val[:, None] - train) / width) ** 2) / 2).mean() / width / np.sqrt(2 * np.pi)


def _underflows(trial: Trial) -> bool:
    # `math.log(0)` raises where `np.log(0)` gives -inf.
    return trial.case.description == FAR and (
        trial.raised == "ValueError" or as_array(trial.result, ()) == -np.inf
    )


@mistake(
    "underflow",
    "takes the logarithm of 0: far from the data every bump underflows. For each validation "
    "point, take its own largest exponent out of the sum before you exponentiate.",
    recognise=_underflows,
)
def _(train: ndarray, val: ndarray, width: float) -> Any:
    bumps = np.exp(-(((val[:, None] - train) / width) ** 2) / 2)
    return np.mean(np.log(bumps.mean(axis=1) / (width * np.sqrt(2 * np.pi))))


@mistake(
    "density-floored",
    "scores a distant point far too high, as if it set a least value for the density or skipped "
    "the point. Such points are what shows that a kernel is too narrow. Stay in logarithms.",
    recognise=lambda trial: bool(
        trial.case.description == FAR and _right(*trial.args) / 2 < as_array(trial.result, ()) < 1e3
    ),
)
def _(train: ndarray, val: ndarray, width: float) -> Any:
    bumps = np.exp(-(((val[:, None] - train) / width) ** 2) / 2)
    return np.mean(np.log(bumps.mean(axis=1) / (width * np.sqrt(2 * np.pi)) + 1e-300))
