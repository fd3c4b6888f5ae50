"""select_degree."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy import ndarray
from numpy.polynomial.polynomial import polyfit, polyval

from helpers import validation
from helpers.exercises import Case, Exercise, Lesson, Trial, Wrong, as_array, as_parts
from helpers.exercises.ps5.cross_validation import CROSS_VALIDATE, Folds, splits_of
from helpers.exercises.ps5.powers import POLYNOMIAL_FEATURES

# At degree 9, single weights are too sensitive to compare. Even the normal equations get the
# fitted values right to 1e-8 of ‖y‖, while a fit to one split's rows moves them by 1e-3 or more.
PREDICTION_TOLERANCE = 1e-5


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    x = np.array([-2.0, -1.5, -1.0, -0.5, 0.0, 0.5, 1.0, 1.5, 2.0])
    even = splits_of([0, 3, 6], [1, 4, 7], [2, 5, 8])
    uneven = splits_of([1, 4, 7], [0, 5], [2, 6, 8], [3])
    y = np.array([9.0, 4.0, 3.0, 1.0, 1.5, 0.5, 3.0, 5.0, 7.0])
    yield Case("a noisy parabola", x, y, [1, 2, 3, 4], even)
    yield Case("a list that leaves out the best degree", x, y, [1, 4], even)
    yield Case("very large targets", x, 1e7 * y, [4, 2], even)
    yield Case("very small targets", x, 1e-5 * y, [4, 2], even)
    y = np.array([-4.0, 1.5, 3.0, 2.5, 0.5, -2.0, -3.5, -1.5, 4.0])
    yield Case("an error that rises before it falls", x, y, [1, 2, 3], even)
    # On these, each wrong criterion below picks its own sequence of degrees.
    y = np.array([-6.0, -2.0, -1.0, 0.0, 3.0, 2.0, 1.0, 3.0, 9.0])
    yield Case("degrees out of order", x, y, [4, 1, 3], even)
    y = np.array([3.0, 2.0, 3.0, 2.0, 4.0, 0.0, 1.0, -2.0, -4.0])
    yield Case("folds of different sizes", x, y, [1, 2, 3, 4], uneven)
    y = np.array([1.0, -1.0, -2.0, -1.0, -4.0, 2.0, 3.0, -1.0, -2.0])
    yield Case("a close contest", x, y, [1, 2, 3, 4], uneven)
    y = np.array([3.0, 1.0, 2.5, 2.0, 3.5, 1.0, 2.0, 3.0, 1.5])
    yield Case("degree 0", x, y, [0, 2], even, edge=True)
    wide, halves = np.linspace(-5, 5, 24), splits_of([*range(0, 24, 2)], [*range(1, 24, 2)])
    yield Case("degree 9 with x out to 5", wide, np.cos(2 * wide + 1), [9], halves, edge=True)
    whole = np.array([17, 8, 5, 2, 1, 1, 4, 10, 15])
    yield Case("integer arrays", np.arange(-4, 5), whole, [1, 2, 4], even, edge=True)


def _residuals(x: ndarray, y: ndarray, degree: int, folds: Folds) -> list[ndarray]:
    X = np.vander(x.astype(float), degree + 1)
    return [y[v] - X[v] @ np.linalg.lstsq(X[t], y[t])[0] for t, v in folds]


def _mses(residuals: list[ndarray]) -> list[float]:
    return [r @ r / len(r) for r in residuals]


def _fits(w: Any, x: ndarray, y: ndarray, degree: int) -> bool:
    difference = polyval(x, as_array(w, (degree + 1,)) - polyfit(x, y, degree))
    return bool(np.linalg.norm(difference) <= PREDICTION_TOLERANCE * np.linalg.norm(y))


def _errors(x: ndarray, y: ndarray, degrees: list[int], folds: Folds) -> dict[int, float]:
    return {p: sum(_mses(_residuals(x, y, p, folds))) / len(folds) for p in degrees}


def _best(x: ndarray, y: ndarray, degrees: list[int], folds: Folds) -> int:
    errors = _errors(x, y, degrees, folds)
    return min(errors, key=errors.__getitem__)


def _judge(result: Any, x: ndarray, y: ndarray, degrees: list[int], folds: Folds) -> None:
    degree, w = as_parts(result, 2)
    best = _best(x, y, degrees, folds)
    if as_array(degree, ()) != best:
        errors = ", ".join(f"{p}: {e:.4g}" for p, e in _errors(x, y, degrees, folds).items())
        raise Wrong(f"Degree {best} has the least cross-validated MSE ({errors}).")
    if not _fits(w, x, y, best):
        raise Wrong("The degree is right, but `w` is not the least-squares fit to all the rows.")


SELECT_DEGREE = Exercise(
    "select_degree",
    3,
    validation.select_degree,
    _cases,
    Lesson(8, "Choosing a hyperparameter"),
    _judge,
    builds_on=[POLYNOMIAL_FEATURES, CROSS_VALIDATE],
)
mistake = SELECT_DEGREE.mistake


def _keeps_a_fold_model(trial: Trial) -> bool:
    x, y, _, folds = trial.args
    best, (degree, w) = _best(*trial.args), as_parts(trial.result, 2)
    return as_array(degree, ()) == best and any(_fits(w, x[t], y[t], best) for t, _ in folds)


def _returns_the_index(trial: Trial) -> bool:
    position = trial.args[2].index(_best(*trial.args))
    return bool(as_array(as_parts(trial.result, 2)[0], ()) == position)


@mistake(
    "training-loss",
    "always picks the highest degree, as the training error would. Compare the degrees by their "
    "error on the validation rows.",
    lesson=Lesson(7, "Training error and test error"),
)
def _(x: ndarray, y: ndarray, degrees: list[int], folds: Folds) -> Any:
    return max(degrees), np.polyfit(x, y, max(degrees))[::-1]


@mistake(
    "no-refit",
    "picks the right degree, but returns the weights from one split. The splits only choose the "
    "degree: fit it again on all the rows.",
    recognise=_keeps_a_fold_model,
)
def _(x: ndarray, y: ndarray, degrees: list[int], folds: Folds) -> Any:
    degree = _best(x, y, degrees, folds)
    train, _ = folds[np.argmin(_mses(_residuals(x, y, degree, folds)))]
    return degree, polyfit(x[train], y[train], degree)


@mistake(
    "fold-weights-averaged",
    "picks the right degree, but averages the weights of the splits. Fit it again on all the rows.",
)
def _(x: ndarray, y: ndarray, degrees: list[int], folds: Folds) -> Any:
    degree = _best(x, y, degrees, folds)
    return degree, np.mean([polyfit(x[t], y[t], degree) for t, _ in folds], axis=0)


@mistake(
    "index-for-degree",
    "returns the position of the winner in `degrees`, which is what `argmin` gives. Look up the "
    "degree at that position.",
    recognise=_returns_the_index,
)
def _(x: ndarray, y: ndarray, degrees: list[int], folds: Folds) -> Any:
    position = degrees.index(_best(x, y, degrees, folds))
    return position, polyfit(x, y, position)


@mistake("highest-first", "lists the weights from the highest power down, as `np.polyfit` does.")
def _(x: ndarray, y: ndarray, degrees: list[int], folds: Folds) -> Any:
    degree = _best(x, y, degrees, folds)
    return degree, np.polyfit(x, y, degree)


@mistake(
    "last-degree-refitted",
    "picks the right degree, but refits the last one that it tried. Is the final fit still "
    "using the loop's variable?",
)
def _(x: ndarray, y: ndarray, degrees: list[int], folds: Folds) -> Any:
    return _best(x, y, degrees, folds), polyfit(x, y, degrees[-1])


@mistake(
    "degree-off-by-one",
    "fits polynomials that stop one power short. Degree p has p + 1 weights, from x⁰ to xᵖ.",
    lesson=Lesson(7, "Polynomials of growing degree"),
)
def _(x: ndarray, y: ndarray, degrees: list[int], folds: Folds) -> Any:
    lower = _best(x, y, [p - 1 for p in degrees], folds)
    return lower + 1, polyfit(x, y, lower)


@mistake(
    "stops-at-first-rise",
    "stops searching as soon as the error rises. It can fall again, so try every degree.",
)
def _(x: ndarray, y: ndarray, degrees: list[int], folds: Folds) -> Any:
    rises = np.diff([*_errors(x, y, degrees, folds).values(), np.inf]) > 0
    degree = degrees[np.argmax(rises)]
    return degree, polyfit(x, y, degree)


@mistake("unlisted-degrees", "also tries degrees that lie between those given. Loop over the list.")
def _(x: ndarray, y: ndarray, degrees: list[int], folds: Folds) -> Any:
    degree = _best(x, y, list(range(min(degrees), max(degrees) + 1)), folds)
    return degree, polyfit(x, y, degree)


def _wrong_criterion(id: str, message: str, score: Callable[[list[ndarray]], Any]) -> None:
    """Declare the mistake of ranking the degrees by another `score` of the splits' residuals."""

    @mistake(id, message)
    def _(x: ndarray, y: ndarray, degrees: list[int], folds: Folds) -> Any:
        degree = min(degrees, key=lambda p: score(_residuals(x, y, p, folds)))
        return degree, polyfit(x, y, degree)


_wrong_criterion(
    "one-fold-only",
    "picks the degree that wins on the first split. Average over all the splits.",
    lambda residuals: _mses(residuals)[0],
)
_wrong_criterion(
    "last-fold-only",
    "picks the degree that wins on the last split. Average over all the splits.",
    lambda residuals: _mses(residuals)[-1],
)
_wrong_criterion(
    "best-fold",
    "judges each degree by its luckiest split. Average over all the splits.",
    lambda residuals: min(_mses(residuals)),
)
_wrong_criterion(
    "largest-error",
    "picks the degree with the largest cross-validated MSE. Smaller is better.",
    lambda residuals: -np.mean(_mses(residuals)),
)
_wrong_criterion(
    "predictions-pooled",
    "lets large folds count for more. Take the MSE of each split, and then their plain mean.",
    lambda residuals: np.sum(np.concatenate(residuals) ** 2),
)
_wrong_criterion(
    "rmse-for-mse",
    "averages the RMSE of the splits, which can rank the degrees differently. Average the MSE.",
    lambda residuals: np.mean(np.sqrt(_mses(residuals))),
)
_wrong_criterion(
    "mae-for-mse",
    "ranks the degrees by their absolute errors. Use the squared errors.",
    lambda residuals: np.mean([np.mean(np.abs(r)) for r in residuals]),
)
