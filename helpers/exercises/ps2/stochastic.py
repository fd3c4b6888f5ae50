"""sgd and svrg."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy import ndarray

from helpers import solvers
from helpers.exercises import Case, Exercise, Lesson
from helpers.exercises.framework.metered_array import metered, read_too_often
from helpers.exercises.ps2.gradients import MSE_GRADIENT
from helpers.exercises.ps2.paths import declare_path_mistakes
from helpers.losses import squared_loss
from helpers.problem import Problem

Rows = list[ndarray]
Scaling = Callable[[ndarray, int], ndarray]
Direction = Callable[[ndarray, ndarray, ndarray, int], ndarray]

_X = np.array([[1.0, 2.0], [3.0, 0.0], [-1.0, 1.0], [2.0, 1.0]])
_Y = np.array([4.0, 1.0, 2.0, 0.0])
_W0 = np.array([1.0, -1.0])
_WHOLE = (_X.astype(int), _Y.astype(int), _W0.astype(int))


def _rows(*groups: list[int]) -> Rows:
    return [np.array(group) for group in groups]


def _three_features(rng: np.random.Generator) -> list[ndarray]:
    return [rng.normal(size=shape).round(1) for shape in ((6, 3), 6, 3)]


def _sgd(X: ndarray, y: ndarray, w0: ndarray, steps: ndarray, batches: Rows) -> ndarray:
    return solvers.sgd(Problem(X, y, squared_loss), w0, steps, batches, keep_path=True).path


def _sgd_cases(rng: np.random.Generator) -> Iterator[Case]:
    steps, halves = np.array([0.1, 0.05]), _rows([2, 0], [3, 1])
    yield Case("two batches", _X, _Y, _W0, steps, halves)
    yield Case("batches of different sizes", _X, _Y, _W0, steps, _rows([3, 0, 1], [2]))
    singles = _rows([4], [1], [5], [1])
    yield Case("single rows", *_three_features(rng), np.array([0.2, 0.1, 0.1, 0.05]), singles)
    yield Case("one feature and one batch", _X[:, :1], _Y, _W0[:1], steps[:1], halves[1:])
    yield Case("no steps", _X, _Y, _W0, np.empty(0), [], edge=True)
    yield Case("a start at a perfect fit", _X, _X @ _W0, _W0, steps, halves, edge=True)
    yield Case("a path that blows up", _X, _Y, _W0, np.full(6, 100.0), 3 * halves, edge=True)
    yield Case("an integer w0", _X, _Y, _WHOLE[2], steps, halves, edge=True)
    yield Case("integer arrays", *_WHOLE, steps, halves, edge=True)
    yield Case("a row twice in a batch", _X, _Y, _W0, steps, _rows([2, 0, 2], [3, 1]), edge=True)


SGD = Exercise(
    "sgd", 3, _sgd, _sgd_cases, Lesson(4, "Stochastic gradient descent"), builds_on=[MSE_GRADIENT]
)
declare_path_mistakes(SGD)


@SGD.mistake(
    "one-step-size",
    "uses the first step size for all updates. Update k has its own, `steps[k]`.",
    lesson=Lesson(4, "Step schedules"),
)
def _(X: ndarray, y: ndarray, w0: ndarray, steps: ndarray, batches: Rows) -> ndarray:
    path = [w0]
    for rows in batches:
        gradient = 2 * X[rows].T @ (X[rows] @ path[-1] - y[rows]) / len(rows)
        path.append(path[-1] - steps[0] * gradient)
    return np.array(path)


@SGD.mistake(
    "full-gradient",
    "takes the gradient on all the rows, which is plain gradient descent. Update k reads only "
    "the rows in `batches[k]`.",
)
def _(X: ndarray, y: ndarray, w0: ndarray, steps: ndarray, batches: Rows) -> ndarray:
    path = [w0]
    for step in steps:
        path.append(path[-1] - step * 2 * X.T @ (X @ path[-1] - y) / len(y))
    return np.array(path)


@SGD.mistake(
    "repeats-counted-once",
    "counts a row once when its batch lists it twice, as a mask or a set does. Index with the "
    "batch itself.",
    lesson=Lesson(4, "Batches"),
)
def _(X: ndarray, y: ndarray, w0: ndarray, steps: ndarray, batches: Rows) -> ndarray:
    return _sgd(X, y, w0, steps, [np.unique(rows) for rows in batches])


def _declare_scaling(id: str, message: str, factor: Scaling) -> None:
    """A wrong factor on a batch's gradient gives the path that other step sizes would."""

    @SGD.mistake(id, message, lesson=Lesson(4, "Batches"))
    def _(X: ndarray, y: ndarray, w0: ndarray, steps: ndarray, batches: Rows) -> ndarray:
        sizes = np.array([len(rows) for rows in batches])
        return _sgd(X, y, w0, steps * factor(sizes, len(y)), batches)


_declare_scaling(
    "sum-for-mean",
    "adds up the gradients of a batch's rows. Take their mean.",
    lambda sizes, n: sizes,
)
_declare_scaling(
    "divided-by-all-rows",
    "divides a batch's sum by n, the number of all rows. The mean is over the batch alone.",
    lambda sizes, n: sizes / n,
)
_declare_scaling(
    "short-batch-mis-scaled",
    "divides by the size of the first batch every time. Batches may differ in size.",
    lambda sizes, n: sizes / sizes[:1],
)
_declare_scaling(
    "divided-by-n-twice",
    "divides by the size of the batch twice. The gradient of the MSE is already a mean.",
    lambda sizes, n: 1 / sizes,
)


@SGD.mistake(
    "factor-2-missing",
    "takes steps of half the right length. The gradient of a square has a factor of 2.",
    lesson=Lesson(3, "The gradient of the squared error"),
)
def _(X: ndarray, y: ndarray, w0: ndarray, steps: ndarray, batches: Rows) -> ndarray:
    return _sgd(X, y, w0, steps / 2, batches)


@SGD.mistake(
    "goes-uphill",
    "climbs: either the gradient has the wrong sign, or the update adds it.",
    lesson=Lesson(3, "The gradient of the squared error"),
)
def _(X: ndarray, y: ndarray, w0: ndarray, steps: ndarray, batches: Rows) -> ndarray:
    path = [w0]
    for step, rows in zip(steps, batches, strict=True):
        gradient = 2 * X[rows].T @ (y[rows] - X[rows] @ path[-1]) / len(rows)
        path.append(path[-1] - step * gradient)
    return np.array(path)


def _svrg(X: ndarray, y: ndarray, w0: ndarray, step: float, epochs: Rows) -> ndarray:
    return solvers.svrg(Problem(X, y, squared_loss), w0, step, epochs, tol=0, keep_path=True).path


def _svrg_cases(rng: np.random.Generator) -> Iterator[Case]:
    epochs = _rows([2, 0], [3, 1, 0])
    yield Case("two epochs", _X, _Y, _W0, 0.05, epochs)
    longer = _rows([4, 1, 5, 0], [2, 2, 3], [1, 0, 4, 4, 5, 3, 2])
    yield Case("rows that repeat", *_three_features(rng), 0.1, longer)
    yield Case("one feature and one epoch", _X[:, :1], _Y, _W0[:1], 0.05, epochs[1:])
    yield Case("no steps", _X, _Y, _W0, 0.05, [], edge=True)
    yield Case("a start at a perfect fit", _X, _X @ _W0, _W0, 0.05, epochs, edge=True)
    yield Case("a path that blows up", _X, _Y, _W0, 30.0, 2 * epochs, edge=True)
    yield Case("an integer w0", _X, _Y, _WHOLE[2], 0.05, epochs, edge=True)
    yield Case("integer arrays", *_WHOLE, 0.05, epochs, edge=True)
    # These 90 updates read X about 15 times over, and 180 times with a full gradient in each.
    X, y = metered(rng.normal(size=(30, 2)).round(1), passes=85), rng.normal(size=30).round(1)
    yield Case("a long epoch", X, y, _W0, 0.01, [rng.integers(30, size=90)], edge=True)


SVRG = Exercise(
    "svrg", 3, _svrg, _svrg_cases, Lesson(4, "Variance reduction"), builds_on=[MSE_GRADIENT]
)
declare_path_mistakes(SVRG)


@SVRG.mistake(
    "snapshot-aliased",
    "uses ∇f(w̃) alone in each update, so ∇fᵢ(w) and ∇fᵢ(w̃) cancel. After `snapshot = w` both "
    "names mean one array, and an update in place moves the snapshot too.",
)
def _(X: ndarray, y: ndarray, w0: ndarray, step: float, epochs: Rows) -> ndarray:
    path, w = [w0], w0.astype(float)
    for rows in epochs:
        s = w
        full = 2 * X.T @ (X @ s - y) / len(y)
        for i in rows:
            w -= step * (2 * X[i] * (X[i] @ (w - s)) + full)
        path.append(w.copy())
    return np.array(path)


@SVRG.mistake(
    "snapshot-never-refreshed",
    "keeps `w0` as the snapshot for ever, so only the first epoch is right. Each epoch takes a "
    "new snapshot, and the full gradient there.",
)
def _(X: ndarray, y: ndarray, w0: ndarray, step: float, epochs: Rows) -> ndarray:
    path, w, full = [w0], w0, 2 * X.T @ (X @ w0 - y) / len(y)
    for rows in epochs:
        for i in rows:
            w = w - step * (2 * X[i] * (X[i] @ (w - w0)) + full)
        path.append(w)
    return np.array(path)


@SVRG.mistake(
    "every-update-recorded", "returns a row for each update. Return one for each epoch, at its end."
)
def _(X: ndarray, y: ndarray, w0: ndarray, step: float, epochs: Rows) -> ndarray:
    path = [w0]
    for rows in epochs:
        s = path[-1]
        full = 2 * X.T @ (X @ s - y) / len(y)
        for i in rows:
            path.append(path[-1] - step * (2 * X[i] * (X[i] @ (path[-1] - s)) + full))
    return np.array(path)


@SVRG.mistake(
    "mean-over-the-epoch",
    "takes ∇f(w̃) on the epoch's rows alone. It is the gradient on all n rows, whichever of them "
    "the epoch visits.",
)
def _(X: ndarray, y: ndarray, w0: ndarray, step: float, epochs: Rows) -> ndarray:
    path = [w0]
    for rows in epochs:
        path.append(_svrg(X[rows], y[rows], path[-1], step, [np.arange(len(rows))])[-1])
    return np.array(path)


@SVRG.mistake(
    "full-gradient-every-update",
    "finds the right path, but reads all of `X` for every update, so it is as slow as gradient "
    "descent. ∇f(w̃) does not change during an epoch: compute it once, before the inner loop, and "
    "let each update read only its own row.",
    recognise=read_too_often,
)
def _(X: ndarray, y: ndarray, w0: ndarray, step: float, epochs: Rows) -> ndarray:
    path, w = [w0], w0
    for rows in epochs:
        s = w
        for i in rows:
            w = w - step * (2 * X[i] * (X[i] @ (w - s)) + 2 * X.T @ (X @ s - y) / len(y))
        path.append(w)
    return np.array(path)


def _declare_direction(id: str, message: str, direction: Direction) -> None:
    """A wrong way to combine ∇fᵢ(w), ∇fᵢ(w̃) and ∇f(w̃), given n."""

    @SVRG.mistake(id, message)
    def _(X: ndarray, y: ndarray, w0: ndarray, step: float, epochs: Rows) -> ndarray:
        path, w = [w0], w0
        for rows in epochs:
            at_snapshot = 2 * X * (X @ w - y)[:, None]
            full = at_snapshot.mean(axis=0)
            for i in rows:
                w = w - step * direction(2 * X[i] * (X[i] @ w - y[i]), at_snapshot[i], full, len(y))
            path.append(w)
        return np.array(path)


_declare_direction(
    "correction-flipped",
    "has the correction the wrong way round, which doubles the noise. Subtract the row's gradient "
    "at the snapshot, and add the full one.",
    lambda now, then, full, n: now + then - full,
)
_declare_direction(
    "full-gradient-subtracted",
    "subtracts ∇f(w̃), and so climbs on average. Look at the brackets: that term is added.",
    lambda now, then, full, n: now - then - full,
)
_declare_direction(
    "no-correction",
    "follows the path of plain SGD on single rows: the two terms of the snapshot are missing.",
    lambda now, then, full, n: now,
)
_declare_direction(
    "sum-for-mean",
    "sums the rows' gradients for ∇f(w̃). The objective f is their mean.",
    lambda now, then, full, n: now - then + n * full,
)
_declare_direction(
    "row-gradient-divided-by-n",
    "divides the gradients of a single row by n. fᵢ is that row's whole squared error.",
    lambda now, then, full, n: (now - then) / n + full,
)
_declare_direction(
    "factor-2-missing",
    "takes steps of half the right length. The gradient of a square has a factor of 2.",
    lambda now, then, full, n: (now - then + full) / 2,
)
_declare_direction(
    "row-gradient-halved",
    "has the factor of 2 in the full gradient, but not in the gradients of a single row.",
    lambda now, then, full, n: (now - then) / 2 + full,
)
