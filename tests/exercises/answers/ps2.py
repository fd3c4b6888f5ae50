"""Other answers to ps2. A wrong one is (function, the mistake's id, its share of the points)."""

import itertools
import random

import numpy as np
import pandas as pd
import scipy.linalg

SEEDS = 5


def gradient(w, X, y):
    return 2 / len(y) * X.T @ (X @ w - y)


def gradient_into_same_dtype(w, X, y):
    result = np.zeros_like(w)
    result[:] = gradient(w, X, y)
    return result


def differences_by_restoring(f, w, eps):
    point, slopes = w.astype(float), []
    for j in range(len(w)):
        point[j] += eps
        above = f(point)
        point[j] -= 2 * eps
        slopes.append((above - f(point)) / 2 / eps)
        point[j] += eps
    return slopes


def differences_on_lists(f, w, eps):
    def moved(j, by):
        return f([value + by * (k == j) for k, value in enumerate(w)])

    return [0.5 * (moved(j, eps) - moved(j, -eps)) / eps for j in range(len(w))]


def differences_with_integer_nudge(f, w, eps):
    slopes = np.zeros(len(w))
    for j in range(len(w)):
        nudge = np.zeros_like(w)
        nudge[j] = eps
        slopes[j] = (f(w + nudge) - f(w - nudge)) / (2 * eps)
    return slopes


def differences_with_scaled_nudge(f, w, eps):
    sizes = eps * np.maximum(1, np.abs(w))
    return np.array([f(w + e) - f(w - e) for e in np.diag(sizes)]) / (2 * sizes)


def walk(w0, move, items):
    return list(itertools.accumulate(items, lambda w, item: w + move(w, item), initial=w0))


def descent_into(make):
    def descent(grad, w0, step, n_steps):
        path = make(w0, n_steps + 1)
        path[0] = w0
        for k in range(n_steps):
            path[k + 1] = path[k] - step * grad(path[k])
        return path

    return descent


def descent_in_place(start, keep):
    def descent(grad, w0, step, n_steps):
        w = start(w0)
        path = [w.copy()]
        for _ in range(n_steps):
            w -= step * grad(w)
            path.append(keep(w))
        return np.array(path)

    return descent


def descent_on_lists(grad, w0, step, n_steps):
    path = [w0.tolist()]
    while len(path) <= n_steps:
        path.append([w - step * g for w, g in zip(path[-1], grad(path[-1]), strict=True)])
    return pd.DataFrame(path)


def descent_that_stops_early(grad, w0, step, n_steps):
    path = [w0]
    while len(path) <= n_steps and np.linalg.norm(grad(path[-1])) > 1e-12:
        path.append(path[-1] - step * grad(path[-1]))
    return path


def descent_that_gives_up(grad, w0, step, n_steps):
    return [w for w in plain_descent(grad, w0, step, n_steps) if np.abs(w).max() < 1e10]


def descent_that_keeps_its_first_array(grad, w0, step, n_steps):
    w = w0.astype(float)
    path = [w]
    for _ in range(n_steps):
        w -= step * grad(w)
        path.append(w.copy())
    return path


def momentum_that_moves_first(grad, w0, step, beta, n_steps):
    path, v = [w0], 0
    for _ in range(n_steps):
        path.append(path[-1] + v)
        v = beta * v - step * grad(path[-1])
    return path


def newton_until_still(grad, hessian, w0, n_steps):
    path = [w0]
    while len(path) <= n_steps and np.linalg.norm(grad(path[-1])) > 1e-8:
        path.append(path[-1] - np.linalg.solve(hessian(path[-1]), grad(path[-1])))
    return path


def momentum_by_two_iterates(grad, w0, step, beta, n_steps):
    path = [w0, w0]
    for _ in range(n_steps):
        path.append(path[-1] - step * grad(path[-1]) + beta * (path[-1] - path[-2]))
    return path[1:]


def momentum_by_buffer(grad, w0, step, beta, n_steps):
    w, buffer = w0, 0
    yield w
    for _ in range(n_steps):
        buffer = beta * buffer + grad(w)
        w = w - step * buffer
        yield w


def momentum_with_integer_velocity(grad, w0, step, beta, n_steps):
    path, v = [w0], np.zeros_like(w0)
    for _ in range(n_steps):
        v *= beta
        v -= step * grad(path[-1])
        path.append(path[-1] + v)
    return path


def newton_by(solve):
    return lambda grad, hessian, w0, n: walk(w0, lambda w, _: -solve(hessian(w), grad(w)), range(n))


def newton_with_line_search(grad, hessian, w0, n_steps):
    def move(w, _):
        step = -np.linalg.solve(hessian(w), grad(w))
        while np.linalg.norm(grad(w + step)) > np.linalg.norm(grad(w)):
            step /= 2
        return step

    return walk(w0, move, range(n_steps))


def cut(order, size):
    return np.split(np.asarray(order), range(size, len(order), size))


def batches_by_shuffle(n, batch_size, rng):
    order = list(range(n))
    rng.shuffle(order)
    while order:
        yield [order.pop() for _ in range(min(batch_size, len(order)))]


def batches_by_drawing(n, batch_size, rng):
    left, batches = np.arange(n), []
    while left.size:
        batches.append(rng.choice(left, min(batch_size, left.size), replace=False))
        left = np.setdiff1d(left, batches[-1])
    return batches


def batches_by_stride(n, batch_size, rng):
    order = np.argsort(np.arange(n) % -(-n // batch_size), kind="stable")
    batches = cut(order, batch_size)
    return [batches[k] for k in rng.permutation(len(batches))]


def sgd_by(direction):
    def sgd(X, y, w0, steps, batches):
        def move(w, k):
            return -steps[k] * direction(w, X[batches[k]], y[batches[k]])

        return walk(w0, move, range(len(batches)))

    return sgd


def sgd_on_consecutive_rows(X, y, w0, steps, batches):
    slices = [np.arange(len(rows)) for rows in batches]
    return sgd_by(gradient)(X, y, w0, steps, slices)


def sgd_with_masks(X, y, w0, steps, batches):
    return sgd_by(gradient)(X, y, w0, steps, [np.isin(range(len(y)), rows) for rows in batches])


def svrg_by(full_rows=lambda epoch: slice(None), order=list, snapshot=np.copy):
    def svrg(X, y, w0, step, epochs):
        w = np.array(w0, dtype=float)
        path = [w.copy()]
        for epoch in epochs:
            s = snapshot(w)
            full = gradient(s, X[full_rows(epoch)], y[full_rows(epoch)])
            for i in order(epoch):
                w -= step * (2 * (X[i] @ w - y[i]) * X[i] - 2 * (X[i] @ s - y[i]) * X[i] + full)
            path.append(w.copy())
        return np.vstack(path)

    return svrg


def svrg_by_offset(X, y, w0, step, epochs):
    def move(s, epoch):
        offset, full = np.zeros(len(s)), gradient(s, X, y)
        for x in X[epoch]:
            offset = offset - step * (2 * np.outer(x, x) @ offset + full)
        return offset

    return walk(w0, move, epochs)


def plain_descent(grad, w0, step, n_steps):
    return walk(w0, lambda w, _: -step * grad(w), range(n_steps))


RIGHT = {
    "mse_gradient": [
        lambda w, X, y: 2 * (X.T @ X @ w - X.T @ y) / X.shape[0],
        lambda w, X, y: np.mean([2 * (x @ w - t) * x for x, t in zip(X, y, strict=True)], axis=0),
        lambda w, X, y: pd.DataFrame(X).mul(2 * (X @ w - y), axis=0).mean(),
    ],
    "numerical_gradient": [differences_by_restoring, differences_on_lists],
    "gradient_descent": [
        descent_into(lambda w0, rows: np.empty((rows, len(w0)))),
        descent_in_place(lambda w0: w0.astype(float), np.copy),
        descent_on_lists,
    ],
    "momentum": [momentum_by_two_iterates, momentum_by_buffer],
    "newton": [
        newton_by(lambda H, g: np.linalg.inv(H) @ g),
        newton_by(lambda H, g: np.linalg.lstsq(H, g)[0]),
        newton_by(lambda H, g: scipy.linalg.cho_solve(scipy.linalg.cho_factor(H), g)),
    ],
    "minibatches": [
        batches_by_shuffle,
        batches_by_drawing,
        lambda n, size, rng: cut(np.argsort(rng.random(n)), size),
        lambda n, size, rng: [np.sort(batch) for batch in cut(rng.permutation(n), size)],
        lambda n, size, rng: cut(random.Random(rng.random()).sample(range(n), n), size),
    ],
    "sgd": [
        sgd_by(gradient),
        sgd_by(
            lambda w, X, y: sum(2 * (x @ w - t) * x for x, t in zip(X, y, strict=True)) / len(y)
        ),
    ],
    "svrg": [svrg_by(), svrg_by_offset],
}

WRONG = {
    "mse_gradient": [
        (lambda w, X, y: np.mean(X.T * (X @ w - y), axis=1), "factor-2-missing", 0),
        (lambda w, X, y: -gradient(w, X, y), "sign-flipped", 0),
        (lambda w, X, y: gradient(w, X, y)[:, None], "wrong-shape", 0),
        (lambda w, X, y: gradient(w, X, y).squeeze(), "wrong-shape", 0),
        (lambda w, X, y: gradient(w, X, y).clip(-10, 10), None, 0),
        (lambda w, X, y: gradient(w, X, y).clip(-1e4, 1e4), None, 0),
        (gradient_into_same_dtype, "integer-truncation", 0.5),
    ],
    "numerical_gradient": [
        (lambda f, w, eps: differences_on_lists(f, w, 1e-5), "eps-ignored", 0),
        (lambda f, w, eps: differences_on_lists(f, w, eps / 2), None, 0),
        (differences_with_integer_nudge, "nudge-truncated", 0.5),
        (differences_with_scaled_nudge, None, 0),
    ],
    "gradient_descent": [
        (descent_in_place(lambda w0: w0.astype(float), np.asarray), "history-overwritten", 0),
        (descent_in_place(np.copy, np.copy), "integer-in-place", 0.5),
        (descent_in_place(lambda w0: np.asarray(w0, float), np.copy), "changes-argument", 0.5),
        (descent_into(lambda w0, rows: np.tile(w0, (rows, 1))), "integer-truncation", 0.5),
        (lambda g, w0, s, n: plain_descent(g, w0, s, n + 1)[1:], "first-iterate-missing", 0),
        (lambda g, w0, s, n: plain_descent(g, w0, s, n) if n else w0, "wrong-shape", 0.5),
        (descent_that_stops_early, "stops-early", 0.5),
        (descent_that_gives_up, "stops-early", 0.5),
        (descent_that_keeps_its_first_array, "start-overwritten", 0),
        (lambda g, w0, s, n: np.zeros((n + 1, len(w0))), None, 0),
    ],
    "momentum": [
        (lambda g, w0, s, b, n: plain_descent(g, w0, s, n), "velocity-reset", 0),
        (lambda g, w0, s, b, n: momentum_by_buffer(g, w0, s * (1 - b), b, n), "damped-momentum", 0),
        (lambda g, w0, s, b, n: momentum_by_buffer(g, w0, s, b or 0.9, n), None, 0),
        (momentum_that_moves_first, "moves-first", 0),
        (momentum_with_integer_velocity, "integer-in-place", 0.5),
    ],
    "newton": [
        (newton_by(lambda H, g: g @ H), "multiplied-by-hessian", 0),
        (newton_by(lambda H, g: H**-1 @ g), "elementwise-inverse", 0),
        (newton_by(lambda H, g: np.linalg.solve(H + 1e-6 * np.eye(len(g)), g)), None, 0),
        (newton_with_line_search, None, 0),
        (newton_until_still, "stops-early", 0.5),
        (lambda g, h, w0, n: newton_by(np.linalg.solve)(g, h, 0 * w0, n), "w0-ignored", 0),
    ],
    "minibatches": [
        (lambda n, size, rng: cut(range(n), size), "not-shuffled", 0),
        (lambda n, size, rng: cut(rng.choice(n, n), size), "with-replacement", 0),
        (
            lambda n, size, rng: [rng.permutation(batch) for batch in cut(range(n), size)],
            "shuffled-after-cutting",
            0,
        ),
        (lambda n, size, rng: cut(np.roll(range(n), 1 + size * rng.integers(9)), size), None, 0),
        (lambda n, size, rng: cut(np.argsort(range(n) + rng.normal(0, 20, n)), size), None, 0),
        (lambda n, size, rng: cut(rng.permutation(n) + 1, size), None, 0),
        (lambda n, size, rng: cut(rng.permutation(n) * 1.0, size), None, 0),
        (batches_by_stride, None, 0),
        (lambda n, size, rng: cut(random.sample(range(n), n), size), "own-generator", 0.5),
        (
            lambda n, size, rng: cut(np.random.default_rng(0).permutation(n), size),
            "own-generator",
            0.5,
        ),
        (lambda n, size, rng: rng.permutation(n).reshape(-1, size), None, 0.5),
        (
            lambda n, size, rng: np.array_split(rng.permutation(n), max(1, n // size)),
            "batches-evened-out",
            0.5,
        ),
    ],
    "sgd": [
        (sgd_by(lambda w, X, y: 2 * X.T @ (X @ w - y)), "sum-for-mean", 0),
        (sgd_by(lambda w, X, y: X.T @ (X @ w - y) / len(y)), "factor-2-missing", 0),
        (sgd_by(lambda w, X, y: gradient(w, X[:1], y[:1])), None, 0),
        (sgd_on_consecutive_rows, None, 0),
        (sgd_with_masks, "repeats-counted-once", 0.5),
    ],
    "svrg": [
        (svrg_by(snapshot=np.asarray), "snapshot-aliased", 0),
        (svrg_by(full_rows=lambda epoch: epoch), "mean-over-the-epoch", 0),
        (svrg_by(order=sorted), None, 0),
        (svrg_by(order=dict.fromkeys), None, 0),
    ],
}

AS_LIST = "a list is accepted wherever np.asarray turns it into the stated shape"
EQUIVALENT_MUTANTS = {
    "numerical_gradient": {
        "return [(f(w + nudge) - f(w - nudge)) / (2 * eps) for nudge in nudges]": AS_LIST
    },
} | {
    solver: {"return path": AS_LIST}
    for solver in ("gradient_descent", "momentum", "newton", "sgd", "svrg")
}
