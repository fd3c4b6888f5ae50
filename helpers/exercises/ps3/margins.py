"""margins, zero_one_loss and hinge_loss."""

from collections.abc import Iterator

import numpy as np
from numpy import ndarray

from helpers import losses
from helpers.exercises import Case, Exercise, Lesson

THE_MARGIN = Lesson(5, "The margin")
SURROGATES = Lesson(5, "Surrogate losses")


def _margin_cases(rng: np.random.Generator) -> Iterator[Case]:
    X, y = np.array([[1.0, 2.0], [3.0, 0.0], [-1.0, 1.0]]), np.array([1.0, -1.0, -1.0])
    yield Case("three examples", np.array([0.5, 0.25]), X, y)
    yield Case("one feature", np.array([-1.5]), np.array([[1.0], [-3.0]]), np.array([-1.0, 1.0]))
    yield Case("four features", rng.normal(size=4).round(1), rng.normal(size=(3, 4)).round(1), y)
    yield Case("a single example", np.array([0.5, 1.5]), X[:1], y[1:2])
    yield Case("integer arrays", np.array([2, -3]), X.astype(int), y.astype(int), edge=True)
    whole = X.astype(int), y.astype(int)
    yield Case("integer data with fractional weights", np.array([0.5, 0.125]), *whole, edge=True)
    yield Case("integer labels", np.array([0.5, 0.125]), X, y.astype(int), edge=True)


MARGINS = Exercise("margins", 1, losses.margins, _margin_cases, THE_MARGIN)


@MARGINS.mistake(
    "labels-left-out",
    "returns the scores ⟨w, x⟩. A margin also takes in the label, so that it is positive exactly "
    "when the example is on its own side.",
)
def _(w: ndarray, X: ndarray, y: ndarray) -> ndarray:
    return X @ w


@MARGINS.mistake(
    "sign-for-score",
    "keeps only the sign of each score. A margin also says how far the example is on that side.",
)
def _(w: ndarray, X: ndarray, y: ndarray) -> ndarray:
    return y * np.sign(X @ w)


@MARGINS.mistake(
    "divided-by-norm",
    "divides by ‖w‖, which gives the distance from the boundary. This margin is not divided.",
)
def _(w: ndarray, X: ndarray, y: ndarray) -> ndarray:
    return y * (X @ w) / np.linalg.norm(w)


@MARGINS.mistake(
    "summed-over-examples", "adds up the margins, as `y @ ...` does. Return one for each example."
)
def _(w: ndarray, X: ndarray, y: ndarray) -> ndarray:
    return y @ X @ w


@MARGINS.mistake(
    "column-broadcast",
    "pairs every label with every score. Shape (n,) times shape (n, 1) gives an (n, n) table, so "
    "keep both flat.",
    lesson=Lesson(0, "The NumPy you need"),
)
def _(w: ndarray, X: ndarray, y: ndarray) -> ndarray:
    return y * (X @ w[:, None])


@MARGINS.variant("column-broadcast")
def _(w: ndarray, X: ndarray, y: ndarray) -> ndarray:
    return y[:, None] * (X @ w)


def _zero_one(m: ndarray) -> ndarray:
    return losses.zero_one_loss(m)


def _zero_one_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case("four margins", np.array([-2.0, 0.5, 3.0, 1.5]))
    yield Case("small margins", np.array([0.01, -0.01, -0.5]))
    yield Case("a single margin", np.array([-0.5]))
    yield Case("a margin of exactly 0", np.array([-1.0, 0.0, 1.0]), edge=True)
    yield Case("tiny margins", np.array([1e-12, -1e-12]), edge=True)
    yield Case("an integer array", np.array([-2, 1, 3]), edge=True)


ZERO_ONE_LOSS = Exercise("zero_one_loss", 1, _zero_one, _zero_one_cases, THE_MARGIN)


@ZERO_ONE_LOSS.mistake(
    "zero-counts-as-right",
    "lets a margin of exactly 0 go free. Then w = 0, which decides nothing, would make no errors.",
)
def _(m: ndarray) -> ndarray:
    return np.where(m < 0, 1.0, 0.0)


@ZERO_ONE_LOSS.mistake(
    "half-at-zero", "charges ½ for a margin of exactly 0, since `np.sign(0)` is 0. It costs 1."
)
def _(m: ndarray) -> ndarray:
    return (1 - np.sign(m)) / 2


@ZERO_ONE_LOSS.mistake(
    "tolerance-at-zero",
    "takes a tiny positive margin for 0. Compare exactly: scaling `w` down makes every margin "
    "tiny, and changes no prediction.",
)
def _(m: ndarray) -> ndarray:
    return np.where(m < 1e-9, 1.0, 0.0)


@ZERO_ONE_LOSS.mistake(
    "right-for-wrong", "marks the examples that are right. A loss charges for the wrong ones."
)
def _(m: ndarray) -> ndarray:
    return np.where(m > 0, 1.0, 0.0)


@ZERO_ONE_LOSS.mistake(
    "averaged", "returns the error rate. Return the loss of each margin, and leave the mean."
)
def _(m: ndarray) -> float:
    return np.sum(m <= 0) / len(m)


def _hinge(m: ndarray) -> ndarray:
    return losses.hinge_loss(m)


def _hinge_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case("four margins", np.array([-1.5, 0.25, 1.0, 3.0]))
    yield Case("margins near 0 and 1", np.array([1.1, 0.9, 0.0, -0.1, 0.5]))
    yield Case("a single margin", np.array([-0.5]))
    yield Case("an integer array", np.array([-2, 0, 3]), edge=True)


HINGE_LOSS = Exercise("hinge_loss", 1, _hinge, _hinge_cases, SURROGATES)


@HINGE_LOSS.mistake(
    "margin-1-left-out",
    "is the perceptron loss, which stops at a margin of 0. The hinge loss charges until the "
    "margin reaches 1.",
)
def _(m: ndarray) -> ndarray:
    return np.maximum(0, -m)


@HINGE_LOSS.mistake(
    "no-floor", "goes negative for margins above 1, which rewards them without limit. Stop at 0."
)
def _(m: ndarray) -> ndarray:
    return 1 - m


@HINGE_LOSS.mistake(
    "only-misclassified",
    "charges nothing for margins between 0 and 1. Those examples are right, but too close to the "
    "boundary.",
)
def _(m: ndarray) -> ndarray:
    return np.where(m <= 0, 1 - m, 0.0)


@HINGE_LOSS.variant("only-misclassified")
def _(m: ndarray) -> ndarray:
    return np.where(m < 0, 1 - m, 0.0)


@HINGE_LOSS.mistake(
    "max-for-maximum",
    "returns only the largest loss. `np.max` reduces an array to one number; it is `np.maximum` "
    "that compares entry by entry.",
    lesson=Lesson(0, "The NumPy you need"),
)
def _(m: ndarray) -> ndarray:
    return np.max(1 - m, 0)


@HINGE_LOSS.mistake(
    "type-from-first-entry",
    "loses the fractions whenever the first loss is 0. `np.vectorize` gives all its results the "
    "type of the first, and `0` is an integer where `0.0` is not.",
    lesson=Lesson(0, "The NumPy you need"),
)
def _(m: ndarray) -> ndarray:
    return np.vectorize(lambda margin: max(0, 1 - margin))(m)


@HINGE_LOSS.mistake("averaged", "returns the mean loss. Return the loss of each margin.")
def _(m: ndarray) -> float:
    return np.mean(np.maximum(0, 1 - m))
