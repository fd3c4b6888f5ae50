"""Stochastic gradient descent: a few examples give a rough gradient for a small part of the cost.

    for step, rows in zip(steps, batches):
        w = w - step * gradient(w, rows)

SVRG and SAGA subtract an estimate of that gradient's noise. Reading one row costs 1/n of a pass.
The caller chooses the rows, so a run is repeatable and two methods can be given the same ones:

    minibatches(n, batch_size, rng, n_passes=10)    reshuffled for every pass
    rng.integers(n, size=(count, length))           drawn with replacement
"""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import ArrayLike

from helpers import _arguments as check
from helpers._arguments import Array, Indices
from helpers.penalties import NO_PENALTY
from helpers.problem import Problem
from helpers.solvers.result import Result
from helpers.solvers.safeguards.starting import require_smooth_loss, starting_point
from helpers.solvers.safeguards.stopping import Iterates, follow

# Maps the numbers k = 0, 1, 2, … of the updates to their step sizes.
Schedule = Callable[[Array], Array]


def inverse_time(first: float, decay: float = 1.0) -> Schedule:
    """The steps first / (1 + decay·k).

    If the curvature of f is at least μ > 0, and each fᵢ is convex with curvature at most L, then
    first = 1/(2L) and decay = μ/(4L) bring the expected ‖w - w*‖² down as O(1/k), for rows that
    are drawn independently. A much faster decay can stall far from the minimum.
    """
    first, decay = check.positive(first, "first"), check.non_negative(decay, "decay")
    return lambda k: first / (1 + decay * k)


def inverse_sqrt(first: float, decay: float = 1.0) -> Schedule:
    """The steps first / √(1 + decay·k), which suit a convex f whose gradients are bounded."""
    first, decay = check.positive(first, "first"), check.non_negative(decay, "decay")
    return lambda k: first / np.sqrt(1 + decay * k)


def minibatches(
    n: int, batch_size: int, rng: np.random.Generator, *, n_passes: int = 1
) -> list[Indices]:
    """For each pass, a random order of 0 … n-1 cut into batches. The last may be shorter."""
    n, batch_size = check.count(n, "n", 1), check.count(batch_size, "batch_size", 1)
    orders = [check.generator(rng).permutation(n) for _ in range(check.count(n_passes, "n_passes"))]
    return [order[i : i + batch_size] for order in orders for i in range(0, n, batch_size)]


def sgd(
    problem: Problem,
    w0: ArrayLike | None,
    steps: ArrayLike | Schedule,
    batches: Iterable[ArrayLike],
    *,
    beta: float = 0.0,
    keep_path: bool = False,
) -> Result:
    """Stochastic gradient descent: w ← w - stepₖ·(the gradient on the rows of batch k).

    `steps` is one number, one number for each batch, or a schedule. `beta` adds heavy-ball
    momentum. A noisy gradient cannot show convergence, so SGD uses every batch unless it diverges.
    """
    start, beta = starting_point(problem, w0), check.non_negative(beta, "beta")
    row_sets = check.row_indices(batches, "batches", problem.n)
    sizes = _step_sizes(steps, len(row_sets))

    def iterates(w: Array) -> Iterates:
        velocity, rows_read = np.zeros_like(w), 0
        yield w, 0.0, np.inf
        for step, rows in zip(sizes, row_sets, strict=True):
            push = -step * problem.gradient(w, rows)
            velocity = beta * velocity + push if beta else push
            w, rows_read = w + velocity, rows_read + len(rows)
            yield w, rows_read / problem.n, np.inf

    return follow(iterates(start), problem, len(row_sets), 0, keep_path)


def svrg(
    problem: Problem,
    w0: ArrayLike | None,
    step: float,
    epochs: Iterable[ArrayLike],
    *,
    tol: float = 1e-10,
    keep_path: bool = False,
) -> Result:
    """Stochastic variance-reduced gradient: w ← w - step·(∇fᵢ(w) - ∇fᵢ(w̃) + ∇f(w̃)).

    An epoch is an array of rows i, and the snapshot w̃ is w at its start. As w and w̃ near the
    minimum the noise vanishes. So if f is strongly convex, and the rows are drawn at random, a
    small enough fixed step converges. 1/(3·row_smoothness) usually does.

    One step of the result is an epoch. An epoch of N rows costs 1 + N/n passes: ∇fᵢ(w̃) is a
    number times row i, and the pass that computes ∇f(w̃) keeps those numbers.
    """
    start, step = starting_point(problem, w0), check.positive(step, "step")
    require_smooth_loss(problem, "svrg")
    row_sets = check.row_indices(epochs, "epochs", problem.n)
    A, c, weights, slope = problem.A, problem.c, problem.weights, problem.loss.slope

    def iterates(w: Array) -> Iterates:
        passes = 0.0
        yield w, passes, _distance_from_rest(problem, w, step)
        for rows in row_sets:
            snapshot = weights * slope(c + A @ w)
            mean = snapshot @ A / problem.n
            for i in rows.tolist():
                change = weights[i] * slope(c[i] + A[i].dot(w)) - snapshot[i]
                w = _descend(problem, w, change * A[i] + mean, step)
            passes += 1 + len(rows) / problem.n
            yield w, passes, _distance_from_rest(problem, w, step)

    return follow(iterates(start), problem, len(row_sets), tol, keep_path)


def saga(
    problem: Problem,
    w0: ArrayLike | None,
    step: float,
    epochs: Iterable[ArrayLike],
    *,
    tol: float = 1e-10,
    keep_path: bool = False,
) -> Result:
    """SAGA: w ← w - step·(∇fᵢ(w) - gᵢ + mean of g), where gᵢ is the last gradient seen on row i.

    It is SVRG with a snapshot that is refreshed one row at a time, so after one pass to fill the
    table it never needs a full gradient. One step of the result is an epoch, an array of rows.
    """
    start, step = starting_point(problem, w0), check.positive(step, "step")
    require_smooth_loss(problem, "saga")
    row_sets = check.row_indices(epochs, "epochs", problem.n)
    A, c, weights, slope = problem.A, problem.c, problem.weights, problem.loss.slope

    def iterates(w: Array) -> Iterates:
        yield w, 0.0, _distance_from_rest(problem, w, step)
        table = weights * slope(c + A @ w)  # gᵢ = table[i]·A[i]
        mean, passes = table @ A / problem.n, 1.0
        for rows in row_sets:
            for i in rows.tolist():
                fresh = weights[i] * slope(c[i] + A[i].dot(w))
                change, table[i] = (fresh - table[i]) * A[i], fresh
                w = _descend(problem, w, change + mean, step)
                mean += change / problem.n
            passes += len(rows) / problem.n
            yield w, passes, _distance_from_rest(problem, w, step)

    return follow(iterates(start), problem, len(row_sets), tol, keep_path)


def _descend(problem: Problem, w: Array, loss_gradient: Array, step: float) -> Array:
    """One step on loss and penalty together; a penalty with kinks takes its proximal step."""
    new, penalty, penalised = w - step * loss_gradient, problem.penalty, problem.penalised
    if not penalty.smooth:
        return problem.prox(new, step)
    if penalty is not NO_PENALTY:
        new[penalised] -= step * penalty.gradient(w[penalised])
    return new


def _distance_from_rest(problem: Problem, w: Array, step: float) -> Array:
    """How far an exact step would move w, per unit of step. For a smooth f this is ∇f."""
    return (w - _descend(problem, w, problem.loss_gradient(w), step)) / step


def _step_sizes(steps: ArrayLike | Schedule, n_batches: int) -> list[float]:
    if n_batches == 0:
        return []
    sizes = check.numbers(steps(np.arange(float(n_batches))) if callable(steps) else steps, "steps")
    if sizes.shape not in [(), (n_batches,)]:
        raise ValueError(f"there are {n_batches} batches, but steps has shape {sizes.shape}")
    if sizes.min() < 0:
        raise ValueError(f"steps must not be negative, but holds {sizes.min():g}")
    return np.broadcast_to(sizes, n_batches).tolist()
