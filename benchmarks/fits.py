"""Every named fit beside scikit-learn's, on simulated data: tall, wide and in between.

python -m benchmarks.fits [part of a fit's name]

Times are CPU times with one BLAS thread. An iterative peer gets the loosest tolerance at which its
objective is within one part in a million of ours. Memory is the peak that NumPy and Python
allocate, as a multiple of the size of X, at a quarter of the size and at the full size.
"""

import sys
import time
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn import linear_model, svm
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from helpers import solvers
from helpers._arguments import Array
from helpers.losses import Loss, absolute_loss, hinge_loss, logistic_loss, squared_loss
from helpers.penalties import L1, L2, NO_PENALTY, ElasticNet
from helpers.problem import Problem

# Each shape at a quarter of its size, and at its full size.
SHAPES = {
    "tall": [(5000, 50), (20_000, 50)],
    "between": [(1000, 150), (2000, 300)],
    "wide": [(100, 5000), (100, 20_000)],
}
TOLERANCES = 10.0 ** -np.arange(1, 13)
ACCURACY, MOST_RATIO, MOST_GROWTH = 1e-6, 5, 1.1
RUNS, ENOUGH_SECONDS = 5, 1.0
LAM = 1e-3


@dataclass(frozen=True)
class Fit:
    """Two ways to the same weights, intercept first, and the objective that judges them."""

    name: str
    ours: Callable[[], Array]
    theirs: Callable[[float], Array]
    objective: Callable[[Array], float]


def simulate(n: int, d: int) -> tuple[Array, Array]:
    """Neighbouring features have correlation 0.5, and ten of them make the noisy target."""
    rng = np.random.default_rng(0)
    causes = rng.normal(size=(n, d + 1))
    X = (causes[:, 1:] + causes[:, :-1]) / np.sqrt(2)
    return X, X[:, :: d // 10] @ rng.normal(size=10) + rng.normal(size=n)


def fits(X: Array, y: Array) -> Iterator[Fit]:
    n, labels, top = len(y), np.sign(y), solvers.lasso_lam_max(X, y)

    def fit(
        ours: Callable[..., Any],
        lams: tuple[float, ...],
        loss: Loss,
        penalty: ElasticNet,
        model: Any,
        note: str = "",
        rows: int = n,
    ) -> Fit:
        data, intercept = (
            (X[:rows], (labels if loss.classification else y)[:rows]),
            model.fit_intercept,
        )

        def theirs(tol: float) -> Array:
            if isinstance(
                model, linear_model.ElasticNet | linear_model.LogisticRegression | svm.LinearSVC
            ):
                model.set_params(tol=tol, max_iter=100_000)
            model.fit(*data)
            return np.append(model.intercept_ if intercept else [], model.coef_)

        return Fit(
            f"`{ours.__name__}`{note}",
            lambda: np.hstack(ours(*data, *lams)[::-1]) if intercept else ours(*data, *lams),
            theirs,
            lambda w: Problem(*data, loss, penalty, intercept=intercept).value(w),
        )

    through_0, C = {"fit_intercept": False}, 1 / (2 * n * LAM)
    if n > X.shape[1]:
        yield line(X[:, :1], y)
    yield fit(
        solvers.least_squares,
        (),
        squared_loss,
        NO_PENALTY,
        linear_model.LinearRegression(**through_0),
    )
    # The peer's linear programme is too slow to be timed on thousands of rows.
    median = linear_model.QuantileRegressor(alpha=0, solver="highs-ipm", **through_0)
    rows = min(n, max(n // 10, 4 * X.shape[1] // 3))
    yield fit(
        solvers.least_absolute_deviations,
        (),
        absolute_loss,
        NO_PENALTY,
        median,
        f", {rows:,} rows",
        rows,
    )
    yield fit(
        solvers.ridge, (LAM,), squared_loss, L2(LAM), linear_model.Ridge(n * LAM, **through_0)
    )
    yield fit(solvers.fit_ridge, (LAM,), squared_loss, L2(LAM), linear_model.Ridge(n * LAM))
    for share in 0.3, 0.03:
        lam, note = share * top, f", {share} of the largest lam"
        yield fit(
            solvers.fit_lasso, (lam,), squared_loss, L1(lam), linear_model.Lasso(lam / 2), note
        )
    lam = 0.1 * top
    net = linear_model.ElasticNet(1.5 * lam, l1_ratio=1 / 3)
    yield fit(solvers.fit_elastic_net, (lam, lam), squared_loss, ElasticNet(lam, lam), net)
    yield path(X, y, top * np.geomspace(1, 0.03, 20))
    logistic = linear_model.LogisticRegression(C=C, **through_0)
    yield fit(solvers.fit_logistic, (LAM,), logistic_loss, L2(LAM), logistic)
    machine = svm.LinearSVC(C=C, loss="hinge", random_state=0, **through_0)
    yield fit(solvers.fit_svm, (LAM,), hinge_loss, L2(LAM), machine)


def line(x: Array, y: Array) -> Fit:
    def theirs(_: float) -> Array:
        model = linear_model.LinearRegression().fit(x, y)
        return np.append(model.intercept_, model.coef_)

    objective = Problem(x, y, squared_loss, intercept=True).value
    return Fit("`fit_line`", lambda: np.flip(solvers.fit_line(x[:, 0], y)), theirs, objective)


def path(X: Array, y: Array, lams: Array) -> Fit:
    """The objective is the mean over the path."""

    def theirs(tol: float) -> Array:
        centred = X - X.mean(axis=0), y - y.mean()
        return linear_model.lasso_path(*centred, alphas=lams / 2, tol=tol, max_iter=100_000)[1].T

    def objective(W: Array) -> float:
        return float(np.mean(np.var(y - W @ X.T, axis=1) + lams * np.abs(W).sum(axis=1)))

    name = f"`regularisation_path`, {len(lams)} lams"
    return Fit(name, lambda: solvers.regularisation_path(X, y, lams)[0], theirs, objective)


def seconds(*calls: Callable[[], Array]) -> Array:
    """The least time of each call. They take turns, so that both meet the same load."""
    runs: list[list[float]] = []
    while len(runs) < RUNS and np.sum(runs) < ENOUGH_SECONDS:
        runs.append([])
        for call in calls:
            start = time.process_time()
            call()
            runs[-1].append(time.process_time() - start)
    return np.min(runs, axis=0)


def peak_bytes(call: Callable[[], Array]) -> int:
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main(wanted: str = "") -> None:
    print(
        "| Data | Fit | ms | scikit-learn, ms | Ratio | Objective | scikit-learn's | Memory / X |"
    )
    print("| --- | --- |" + " ---: |" * 6)
    failures = []
    for shape, sizes in SHAPES.items():
        small, full = (simulate(*size) for size in sizes)
        for quarter, fit in zip(fits(*small), fits(*full), strict=True):
            if wanted not in fit.name:
                continue
            value = fit.objective(fit.ours())
            allowed = ACCURACY * value + 1e-12  # A wide fit with no penalty has the objective 0.
            for tol in TOLERANCES:
                if (peer := fit.objective(fit.theirs(tol))) <= value + allowed:
                    break
            ours, theirs = seconds(fit.ours, partial(fit.theirs, tol))
            memory = (
                peak_bytes(quarter.ours) / small[0].nbytes,
                peak_bytes(fit.ours) / full[0].nbytes,
            )
            print(
                f"| {shape} | {fit.name} | {1000 * ours:.1f} | {1000 * theirs:.1f} "
                f"| {ours / theirs:.2f} | {value:.8g} | {peer:.8g} "
                f"| {memory[0]:.1f}, {memory[1]:.1f} |",
                flush=True,
            )
            grows = memory[1] > MOST_GROWTH * memory[0]
            if ours > MOST_RATIO * theirs or grows or value > peer + allowed:
                failures.append(f"{fit.name} on {shape} data")
    print(f"\nThe run took {time.process_time():.0f} s of CPU.")
    if failures:
        sys.exit(f"Too slow, too large or too inexact: {'; '.join(failures)}.")


if __name__ == "__main__":
    with (
        threadpool_limits(1),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        main(*sys.argv[1:2])
