"""Other answers to ps1. A wrong one is (function, the mistake's id, its share of the points)."""

import math
import statistics

import numpy as np
import pandas as pd
import scipy.linalg
import scipy.stats

y_train = np.array([1.0, 2.0, 6.0])


def line_by_centred_solve(x, y):
    centre = x.mean()
    A = np.column_stack([np.ones(len(x)), x - centre])
    level, slope = np.linalg.solve(A.T @ A, A.T @ y)
    return slope, level - slope * centre


def line_with_only_x_centred(x, y):
    dx = x - x.mean()
    slope = dx @ y / (dx @ dx)
    return slope, y.mean() - slope * x.mean()


def line_by_correlation(x, y):
    slope = np.corrcoef(x, y)[0, 1] * y.std() / x.std()
    return slope, y.mean() - slope * x.mean()


def fit_by_svd(X, y):
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    keep = s > 1e-12 * s[0]
    return Vt[keep].T @ (U[:, keep].T @ y / s[keep])


def gravity_by_normal_equations(t, height):
    A = np.column_stack([np.ones(len(t)), t, -(t**2) / 2])
    return (np.linalg.inv(A.T @ A) @ A.T @ height)[2]


def mse_in_place(y, y_pred):
    y = np.asarray(y, dtype=float)
    y -= y_pred
    return np.mean(y**2)


def line_by_textbook_sums(x, y):
    n = len(x)
    slope = (n * sum(x * y) - sum(x) * sum(y)) / (n * sum(x * x) - sum(x) ** 2)
    return slope, (sum(y) - slope * sum(x)) / n


def fit_into_same_dtype(X, y):
    w = np.zeros(X.shape[1], dtype=X.dtype)
    w[:] = np.linalg.lstsq(X, y)[0]
    return w


RIGHT = {
    "mse": [
        lambda y, p: np.linalg.norm(y - p) ** 2 / y.size,
        lambda y, p: statistics.fmean((a - b) ** 2 for a, b in zip(y, p, strict=True)),
    ],
    "rmse": [
        lambda y, p: math.dist(y, p) / math.sqrt(len(y)),
        lambda y, p: (pd.Series(y) - pd.Series(p)).pow(2).mean() ** 0.5,
    ],
    "mae": [
        lambda y, p: np.linalg.norm(y - p, 1) / len(y),
        lambda y, p: sum(max(a, b) - min(a, b) for a, b in zip(y, p, strict=True)) / len(y),
    ],
    "r2": [
        lambda y, p: 1 - np.mean((y - p) ** 2) / np.var(y),
        lambda y, p: 1 - (math.dist(y, p) / np.linalg.norm(y - y.mean())) ** 2,
    ],
    "fit_line": [
        lambda x, y: np.polyfit(x, y, 1),
        lambda x, y: tuple(scipy.stats.linregress(x, y))[:2],
        lambda x, y: statistics.linear_regression(x.tolist(), y.tolist()),
        line_by_centred_solve,
        line_by_correlation,
        line_with_only_x_centred,
    ],
    "add_intercept": [
        lambda X: np.insert(X, 0, 1, axis=1),
        lambda X: [[1, *row] for row in X],
        lambda X: pd.concat([pd.Series(1, range(len(X))), pd.DataFrame(X)], axis=1),
    ],
    "fit_least_squares": [
        lambda X, y: scipy.linalg.lstsq(X, y)[0],
        lambda X, y: scipy.linalg.lstsq(X, y, lapack_driver="gelsy")[0],
        lambda X, y: np.linalg.pinv(X) @ y,
        lambda X, y: scipy.linalg.pinv(X) @ y,
        fit_by_svd,
    ],
    "estimate_gravity": [
        lambda t, h: -np.polynomial.Polynomial.fit(t, h, 2).deriv(2)(0.0),
        lambda t, h: -2 * np.polyfit(t, h, 2)[0],
        gravity_by_normal_equations,
    ],
}

WRONG = {
    "mse": [
        (lambda y, p: (y - p) @ (y - p), "sum-for-mean", 0),
        (lambda y, p: (y - p) ** 2, "wrong-shape", 0),
        (lambda y, p: print(np.mean((y - p) ** 2)), "prints-instead", 0),
        (lambda y, p: np.mean((y_train - p) ** 2), "reads-global", 0),
        (lambda y, p: np.mean(y**2 - p**2), "squared-before-subtracting", 0),
        (lambda y, p: sum((y - p) ^ 2) / len(y), "caret-for-power", 0),
        (mse_in_place, "changes-argument", 0.5),
    ],
    "rmse": [
        (lambda y, p: np.linalg.norm(y - p), "sum-for-mean", 0),
        (lambda y, p: round(np.sqrt(np.mean((y - p) ** 2)), 3), "rounded", 0),
        (lambda y, p: np.sqrt(-np.mean((y - p) ** 2)), "not-finite", 0),
        (lambda y, p: ((y - p) @ (y - p) / len(y)) ** 1 / 2, "halved-for-root", 0),
    ],
    "mae": [
        (lambda y, p: np.abs(y - p).sum() // len(y), "integer-truncation", 0),
        (lambda y, p: np.mean(abs(y) - abs(p)), None, 0),
    ],
    "r2": [
        (lambda y, p: scipy.stats.pearsonr(y, p)[0] ** 2, "squared-correlation", 0),
        (lambda y, p: 100 * (1 - np.mean((y - p) ** 2) / np.var(y)), "constant-factor", 0),
    ],
    "fit_line": [
        (lambda x, y: np.polyfit(x, y, 1)[::-1], "wrong-order", 0),
        (line_by_textbook_sums, "not-centred", 0.5),
        (lambda x, y: np.linalg.lstsq(np.c_[x, np.ones(len(x))], y)[0], "not-centred", 0.5),
    ],
    "add_intercept": [(lambda X: np.c_[X, np.ones(len(X))], "intercept-last", 0)],
    "fit_least_squares": [
        (lambda X, y: np.linalg.pinv(X.T @ X) @ X.T @ y, "normal-equations", 0.5),
        (lambda X, y: np.linalg.lstsq(X.T @ X, X.T @ y)[0], "normal-equations", 0.5),
        (lambda X, y: scipy.linalg.solve(X.T @ X, X.T @ y), "normal-equations", 0.5),
        (lambda X, y: scipy.linalg.inv(X.T @ X) @ (X.T @ y), "explicit-inverse", 0.5),
        (lambda X, y: np.linalg.lstsq(X, y[:, None])[0], "wrong-shape", 0),
        (fit_into_same_dtype, "integer-truncation", 0.5),
    ],
    "estimate_gravity": [
        (lambda t, h: 2 * np.polyfit(t, h, 2)[0], "sign-flipped", 0),
        (lambda t, h: 2 * abs(np.polyfit(t, h, 2)[0]), "sign-discarded", 0.5),
        (lambda t, h: 9.81, None, 0),
    ],
}

SYMMETRIC = "the errors are squared or made absolute, so their sign does not matter"
SHIFT = "the deviations of x add up to 0, so a constant added to y drops out"
EQUIVALENT_MUTANTS = {
    "mse": {"errors = y_pred - y": SYMMETRIC},
    "rmse": {"return np.sqrt(mse(y_pred, y))": SYMMETRIC},
    "mae": {"return np.mean(np.abs(y - y_pred))": SYMMETRIC},
    "r2": {
        "deviations = np.mean(y) - y": SYMMETRIC,
        "return 1 - mse(y_pred, y) / np.mean(deviations ** 2)": SYMMETRIC,
    },
    "fit_line": {
        "dx, dy = (x - np.mean(x), y - np.sum(y))": SHIFT,
        "dx, dy = (x - np.mean(x), y + np.mean(y))": SHIFT,
        "dx, dy = (x - np.mean(x), y)": SHIFT,
    },
}
