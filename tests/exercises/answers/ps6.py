"""Other answers to ps6. A wrong one is (function, the mistake's id, its share of the points)."""

from functools import partial

import numpy as np
import scipy.linalg

SEEDS = 2


def ridge_by_svd(X, y, lam):
    U, s, Vt = np.linalg.svd(X - X.mean(0), full_matrices=False)
    w = Vt.T @ (s / (s**2 + len(y) * lam) * (U.T @ (y - y.mean())))
    return w, y.mean() - X.mean(0) @ w


def ridge_with_ones(X, y, lam, free=True):
    A = np.c_[X, np.ones(len(X))]
    penalty = lam * np.diag([1] * X.shape[1] + [not free])
    *w, b = np.linalg.inv(A.T @ A / len(y) + penalty) @ A.T @ y / len(y)
    return w, b


def ridge_by_invented_rows(X, y, lam):
    n, d = X.shape
    A = np.block([[np.ones((n, 1)), X], [np.zeros((d, 1)), np.sqrt(n * lam) * np.eye(d)]])
    solution = scipy.linalg.lstsq(A, np.r_[y, np.zeros(d)])[0]
    return solution[1:], solution[0]


def ridge_by_kernel(X, y, lam):
    Xc = X - X.mean(0)
    w = Xc.T @ np.linalg.solve(Xc @ Xc.T + len(y) * lam * np.eye(len(y)), y - y.mean())
    return w, (y - X @ w).mean()


def ridge_centring_in_place(X, y, lam):
    X, means = np.asarray(X, float), X.mean(0)
    X -= means
    w, b = ridge_by_svd(X, y, lam)
    return w, b - means @ w


def ridge_for_tall_matrices(X, y, lam):
    U, s, Vt = np.linalg.svd(X - X.mean(0))
    w = Vt.T @ (s / (s**2 + len(y) * lam) * (U.T @ y)[: len(s)])
    return w, (y - X @ w).mean()


def norm_asking_for_identity(w, p):
    return np.abs(w).max() if p is np.inf else np.sum(np.abs(w) ** p) ** (1 / p)


def soft(z, t):
    return z - np.clip(z, -t, t)


def hard(z, t):
    return z * (np.abs(z) > t)


def soft_by_masks(z, t, dtype=float):
    u = np.zeros(len(z), dtype)
    u[z > t], u[z < -t] = z[z > t] - t, z[z < -t] + t
    return u


def soft_by_reused_masks(z, t):
    u = z.astype(float)
    u[u > t] -= t
    u[u < -t] += t
    u[np.abs(u) <= t] = 0
    return u


def ista(X, y, lam1, lam2=0, *, steps=10_000, step=None, shrink=soft, tol=1e-6, scaled=True):
    n, d = X.shape
    step = step or 1 / (2 * np.linalg.norm(X, 2) ** 2 / n + 2 * lam2)
    w, b = np.zeros(d), 0.0
    for _ in range(steps):
        r = X @ w + b - y
        new = shrink(w - step * (2 * X.T @ r / n + 2 * lam2 * w), lam1 * (step if scaled else 1))
        moved = np.abs(new - w).max() + abs(r.mean())
        w, b = new, b - r.mean()
        if moved < tol:
            break
    return w, b


def fista(X, y, lam1, lam2=0):
    H, c = 2 * X.T @ X / len(y), 2 * X.T @ y / len(y)
    step = 1 / np.trace(H)
    w = ahead = np.linalg.lstsq(X, y)[0]
    for k in range(600):
        new = soft(ahead - step * (H @ ahead - c), step * lam1) / (1 + 2 * step * lam2)
        w, ahead = new, new + k / (k + 3) * (new - w)
    return w, y.mean()


def coordinate_descent(X, y, lam1, lam2=0):
    G, c, w = X.T @ X / len(y), X.T @ y / len(y), np.zeros(X.shape[1])
    while True:
        before = w.copy()
        for j in range(len(w)):
            rho = c[j] - G[j] @ w + w[j]
            w[j] = (max(rho - lam1 / 2, 0) + min(rho + lam1 / 2, 0)) / (1 + lam2)
        if not np.abs(w - before).max() > 1e-6:
            return w, np.mean(y - X @ w)


def by_subgradient(X, y, lam1, lam2=0):
    H = 2 * X.T @ X / len(y) + 2 * lam2 * np.eye(X.shape[1])
    c, w, step = 2 * X.T @ y / len(y), np.zeros(len(H)), 1 / np.trace(H)
    for k in range(3000):
        w = w - step / (1 + k / 1000) * (H @ w - c + lam1 * np.sign(w))
    return w, y.mean()


def dropping_small_weights(*args):
    w, b = fista(*args)
    return hard(w, 0.01), b


def with_ones_thresholded(X, y, *lams):
    # Mirrored rows have mean 0, so the solver's own intercept stays out of it.
    A = np.c_[X, np.ones(len(X))]
    w, _ = coordinate_descent(np.r_[A, -A], np.r_[y, -y], *lams)
    return w[:-1], w[-1]


RIGHT = {
    "fit_ridge": [ridge_by_svd, ridge_with_ones, ridge_by_invented_rows, ridge_by_kernel],
    "ridge_filter": [
        lambda s, alpha: [value / (value * value + alpha) for value in s],
        lambda s, alpha: 1 / (s + alpha / s),
    ],
    "lp_norm": [
        np.linalg.norm,
        lambda w, p: max(map(abs, w)) if p > 10 else sum(abs(v) ** p for v in w) ** (1 / p),
    ],
    "soft_threshold": [soft, soft_by_masks],
    "fit_lasso": [ista, fista, coordinate_descent],
    "fit_elastic_net": [ista, fista, coordinate_descent],
}

WRONG_SOLVERS = [
    (by_subgradient, "no-exact-zeros", 0),
    (partial(ista, steps=100), "too-few-steps", 0),
    (partial(ista, steps=1000), "too-few-steps", 0),
    (partial(ista, tol=1e-3), "too-few-steps", 0),
    (partial(ista, scaled=False), "threshold-without-step", 0),
    (partial(ista, scaled=False, step=0.01, steps=3000), "threshold-without-step", 0),
    (partial(ista, shrink=hard), "survivors-not-shrunk", 0),
    (partial(ista, shrink=lambda z, t: np.maximum(z - t, 0)), "no-negative-weights", 0),
    (partial(ista, shrink=lambda z, t: np.where(np.abs(z) > t, z - t, 0)), None, 0),
    (partial(ista, step=1.0, steps=300), "diverges", 0),
    (with_ones_thresholded, "intercept-penalised", 0),
    (lambda *args: (fista(*args)[0], 0), "intercept-missing", 0),
    (lambda X, y, *lams: fista(X, y, *(2 * lam for lam in lams)), "lam-doubled", 0),
    (lambda X, y, *lams: fista(X, y, *(lam / len(y) for lam in lams)), "lam-without-n", 0),
    (lambda X, y, *lams: (np.zeros(X.shape[1]), y.mean()), None, 0),
    (lambda *args: fista(*args)[::-1], "wrong-order", 0),
    (lambda *args: fista(*args)[0], "wrong-shape", 0),
]

WRONG = {
    "fit_ridge": [
        (partial(ridge_with_ones, free=False), "intercept-penalised", 0),
        (lambda X, y, lam: ridge_by_svd(X, y, lam / len(y)), "lam-without-n", 0),
        (lambda X, y, lam: ridge_by_svd(X - X.mean(0), y, lam), "intercept-is-mean", 0),
        (lambda X, y, lam: ridge_by_svd(X, y, lam * (1 - 1 / len(y))), None, 0),
        (lambda *args: ridge_by_svd(*args)[::-1], "wrong-order", 0),
        (ridge_centring_in_place, "changes-argument", 0.5),
        (ridge_for_tall_matrices, None, 0.5),
    ],
    "ridge_filter": [
        (lambda s, alpha: 1 - alpha / (s * s + alpha), "share-for-gain", 0),
        (lambda s, alpha: s / (s * s + len(s) * alpha), None, 0),
    ],
    "lp_norm": [
        (lambda w, p: sum(abs(v) ** p for v in w) ** (1 / p), "infinity-not-handled", 0.5),
        (norm_asking_for_identity, "infinity-not-handled", 0.5),
        (lambda w, p: np.linalg.norm(w, p if p > 10 else int(p)), None, 0),
    ],
    "soft_threshold": [
        (lambda z, t: z * (np.abs(z) >= t), "hard-threshold", 0),
        (lambda z, t: z - t if z > t else min(z + t, 0), "written-for-one-number", 0),
        (soft_by_reused_masks, "thresholded-twice", 0),
        (lambda z, t: soft_by_masks(z, t, z.dtype), "integer-truncation", 0.5),
    ],
    "fit_lasso": [
        *WRONG_SOLVERS,
        (ridge_by_svd, "ridge-for-lasso", 0),
        (dropping_small_weights, None, 0.5),
    ],
    "fit_elastic_net": [
        *WRONG_SOLVERS,
        (dropping_small_weights, None, 0.5),
        (lambda X, y, lam1, lam2: fista(X, y, lam2, lam1), "penalties-swapped", 0),
        (lambda X, y, lam1, lam2: fista(X, y, lam1, lam2 / 2), "lam2-halved", 0),
        (lambda X, y, lam1, lam2: fista(X, y, lam1), "lam2-ignored", 0),
    ],
}

SAME_SOLVER = {
    "while moved >= 0.0001 * threshold:": "a move of exactly that size costs one more step",
    "moved = np.abs(previous - w).max()": "only the size of the move counts",
}
EQUIVALENT_MUTANTS = {
    "soft_threshold": {
        "return np.sign(z) * np.maximum(0, np.abs(z) - t)": "a maximum has no order"
    },
    "fit_lasso": SAME_SOLVER,
    "fit_elastic_net": SAME_SOLVER,
}
