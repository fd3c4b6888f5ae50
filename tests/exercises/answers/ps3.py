"""Other answers to ps3. A wrong one is (function, the mistake's id, its share of the points)."""

import math

import numpy as np
import pandas as pd
from scipy.special import expit, log_expit, logsumexp

SEEDS = 3


def sigmoid_by_cases(z):
    return [1 / (1 + math.exp(-v)) if v >= 0 else math.exp(v) / (1 + math.exp(v)) for v in z]


def sigmoid_into_same_dtype(z):
    result = np.empty_like(z)
    result[:] = expit(z)
    return result


def hinge_in_place(m):
    m[m > 1] = 1
    return 1 - m


def softplus_beyond(limit):
    return lambda m: np.where(m < -limit, -m, np.log1p(np.exp(-m)))


def objective_with(loss, penalty=lambda w: np.linalg.norm(w) ** 2):
    return lambda w, X, y, lam: np.mean(loss(y * (X @ w))) + lam * penalty(w)


def cross_entropy(w, X, y, lam):
    scores = X @ w
    return np.mean(np.logaddexp(0, scores) - (y + 1) / 2 * scores) + lam * w @ w


def gradient_with(pull, penalty=lambda w: 2 * w):
    return lambda w, X, y, lam: -np.mean(X.T * y * pull(y * (X @ w)), axis=1) + lam * penalty(w)


def gradient(w, X, y, lam):
    return X.T @ (expit(X @ w) - (y > 0)) / len(y) + 2 * lam * w


def hessian_with(weight, penalty=2):
    def hessian(w, X, y, lam):
        curvature = np.einsum("i,ij,ik->jk", weight(y * (X @ w)), X, X) / len(y)
        return curvature + penalty * lam * np.identity(len(w))

    return hessian


def hessian_by_diagonal(w, X, y, lam):
    p = expit(X @ w)
    return X.T @ np.diag(p - p**2) @ X / len(X) + np.diag([2 * lam] * len(w))


def smoothness(X, lam):
    return np.linalg.eigvalsh(X.T @ X / len(X))[-1] / 4 + 2 * lam


def descent(n_steps=100_000, tolerance=0.0, step=None, start=np.zeros):
    def fit(X, y, lam):
        w, size = start(X.shape[1]), step or 1 / smoothness(X, lam)
        for _ in range(n_steps):
            slope = gradient(w, X, y, lam)
            if slope @ slope < tolerance**2:
                break
            w = w - size * slope
        return w

    return fit


def accelerated_descent(X, y, lam):
    w = ahead = np.ones(X.shape[1])
    root = math.sqrt(2 * lam / (L := smoothness(X, lam)))
    while np.linalg.norm(gradient(w, X, y, lam)) > 5e-5:
        w, previous = ahead - gradient(ahead, X, y, lam) / L, w
        ahead = w + (1 - root) / (1 + root) * (w - previous)
    return w


def reweighted_least_squares(X, y, lam, n_steps=12):
    w = np.zeros(X.shape[1])
    for _ in range(n_steps):
        p = expit(X @ w)
        right_side = X.T @ (p * (1 - p) * (X @ w) + (y + 1) / 2 - p) / len(y)
        w = np.linalg.inv(hessian_by_diagonal(w, X, y, lam)) @ right_side
    return w


def subgradient_by_loop(w, X, y, lam):
    total = np.zeros(len(w))
    for x, label in zip(X, y, strict=True):
        total += 2 * lam * w - (label * x if label * np.dot(w, x) <= 1 else 0)
    return total / len(y)


def subgradient_over_active(keep):
    def subgradient(w, X, y, lam):
        active = y * (X @ w) <= 1
        return -X[active].T @ y[active] / keep(active) + 2 * lam * w

    return subgradient


def subgradient_by_stacking(w, X, y, lam):
    pulls = np.vstack([label * x for x, label in zip(X, y, strict=True) if label * x @ w < 1])
    return 2 * lam * w - pulls.sum(axis=0) / len(y)


def hinge(m):
    return np.clip(1 - m, 0, None)


RIGHT = {
    "margins": [
        lambda w, X, y: (y[:, None] * X) @ w,
        lambda w, X, y: [label * math.fsum(w * x) for x, label in zip(X, y, strict=True)],
    ],
    "zero_one_loss": [
        lambda m: m <= 0,
        lambda m: np.heaviside(-m, 1),
        lambda m: [0 if value > 0 else 1 for value in m],
    ],
    "hinge_loss": [
        hinge,
        lambda m: (abs(1 - m) + 1 - m) / 2,
        lambda m: pd.Series(m).map(lambda value: max(0, 1 - value)),
    ],
    "sigmoid": [
        expit,
        sigmoid_by_cases,
        lambda z: (1 + np.tanh(z / 2)) / 2,
        lambda z: 1 / (1 + np.exp(-np.clip(z, -30, 30))),
        lambda z: np.where(z > 0, 1 / (1 + np.exp(-z)), np.exp(z) / (1 + np.exp(z))),
    ],
    "logistic_loss": [
        lambda m: -log_expit(m),
        lambda m: np.maximum(-m, 0) + np.log(1 + np.exp(-abs(m))),
        lambda m: logsumexp([0 * m, -m], axis=0),
        softplus_beyond(30),
        softplus_beyond(20),
    ],
    "logistic_objective": [cross_entropy, objective_with(softplus_beyond(30))],
    "logistic_gradient": [
        gradient,
        gradient_with(lambda m: 1 / (1 + np.exp(m))),
        gradient_with(lambda m: 1 - expit(m.clip(-21, 21))),
    ],
    "logistic_hessian": [
        hessian_by_diagonal,
        hessian_with(lambda m: 0.25 / np.cosh(m / 2) ** 2),
        hessian_with(lambda m: expit(m.clip(-21, 21)) * expit(-m.clip(-21, 21))),
    ],
    "fit_logistic": [descent(tolerance=6e-5), accelerated_descent, reweighted_least_squares],
    "svm_objective": [
        objective_with(hinge),
        lambda w, X, y, lam: sum(1 - m for m in y * X.dot(w) if m < 1) / len(y) + lam * sum(w * w),
    ],
    "svm_subgradient": [
        subgradient_by_loop,
        subgradient_over_active(len),
        gradient_with(lambda m: np.heaviside(1 - m, 0.5)),
        gradient_with(lambda m: np.heaviside(1 - m, np.linspace(0.1, 0.9, len(m)))),
    ],
}

WRONG = {
    "margins": [
        (lambda w, X, y: np.dot(X, w), "labels-left-out", 0),
        (lambda w, X, y: -y * (X @ w), "sign-flipped", 0),
        (lambda w, X, y: abs(X @ w), None, 0),
        (lambda w, X, y: (y * (X @ w)).astype(y.dtype), "integer-truncation", 0.5),
    ],
    "zero_one_loss": [
        (lambda m: m < 0, "zero-counts-as-right", 0.5),
        (lambda m: m >= 0, "right-for-wrong", 0),
        (lambda m: (m < 0) | np.isclose(m, 0), "tolerance-at-zero", 0.5),
        (lambda m: 1 if m <= 0 else 0, None, 0),
    ],
    "hinge_loss": [
        (lambda m: (1 - m) * (m < 0), "only-misclassified", 0),
        (lambda m: np.clip(1 - m, 0, 1), None, 0),
        (lambda m: hinge(m) ** 2, None, 0),
        (np.vectorize(lambda m: 0 if m >= 1 else 1 - m), "type-from-first-entry", 0),
        (hinge_in_place, "changes-argument", 0.5),
    ],
    "sigmoid": [
        (lambda z: 1 - np.exp(-z) / (1 + np.exp(-z)), "inf-over-inf", 0.5),
        (lambda z: [1 / (1 + math.exp(-v)) for v in z], "overflow-error", 0.5),
        (lambda z: expit(z.clip(-10, 10)), "probabilities-clipped", 0.5),
        (sigmoid_into_same_dtype, "integer-truncation", 0.5),
    ],
    "logistic_loss": [
        (lambda m: -np.log(expit(m)), "overflow-in-loss", 0.5),
        (lambda m: np.log1p(np.exp(m)) - m, "overflow-in-loss", 0.5),
        (lambda m: np.log1p(np.exp(-m.clip(-700, 700))), "probabilities-clipped", 0.5),
        (lambda m: -np.log(expit(m) + 1e-12), "probabilities-clipped", 0.5),
        (lambda m: np.log2(1 + np.exp(-m)), "base-2-logarithm", 0),
        (softplus_beyond(15), None, 0.5),
    ],
    "logistic_objective": [
        (objective_with(lambda m: -np.log(expit(m))), "overflow-in-loss", 0.5),
        (objective_with(lambda m: -log_expit(m.clip(-500))), "probabilities-clipped", 0.5),
        (objective_with(softplus_beyond(30), lambda w: w @ w / 2), "penalty-halved", 0),
        (objective_with(softplus_beyond(30), lambda w: w[1:] @ w[1:]), None, 0),
    ],
    "logistic_gradient": [
        (gradient_with(lambda m: expit(-m), lambda w: w), "penalty-halved", 0),
        (gradient_with(lambda m: -expit(-m)), "loss-sign-flipped", 0),
        (gradient_with(lambda m: 1 - np.exp(m) / (1 + np.exp(m))), "inf-over-inf", 0.5),
        (gradient_with(lambda m: [1 / (1 + math.exp(v)) for v in m]), "overflow-error", 0.5),
        (lambda *args: -gradient(*args), "sign-flipped", 0),
    ],
    "logistic_hessian": [
        (hessian_with(expit), "weights-p", 0),
        (hessian_with(lambda m: expit(m) * expit(-m), penalty=1), "penalty-halved", 0),
        (hessian_with(lambda m: np.exp(-m) * expit(m) ** 2), "inf-over-inf", 0.5),
        (hessian_with(lambda m: (expit(m) * expit(-m)) ** 2), "weights-squared", 0),
    ],
    "fit_logistic": [
        (descent(1000, step=0.1), "too-few-iterations", 0),
        (descent(500), "too-few-iterations", 0),
        (descent(tolerance=1e-3), "too-few-iterations", 0),
        (descent(300, step=1.0), None, 0),
        (lambda X, y, lam: reweighted_least_squares(X, y, lam, 3), "too-few-iterations", 0),
        (lambda X, y, lam: reweighted_least_squares(X, y, lam / 2), "penalty-halved", 0),
        (lambda X, y, lam: -reweighted_least_squares(X, y, lam), "sign-flipped", 0),
        (lambda X, y, lam: np.linalg.lstsq(X, y)[0], None, 0),
        (lambda X, y, lam: np.full(X.shape[1], 1e200), None, 0),
    ],
    "svm_objective": [
        (objective_with(hinge, np.linalg.norm), "norm-not-squared", 0),
        (objective_with(lambda m: hinge(m).sum()), "sum-for-mean", 0),
        (objective_with(lambda m: hinge(m.mean())), None, 0),
    ],
    "svm_subgradient": [
        (gradient_with(lambda m: m < 0), "only-misclassified", 0),
        (gradient_with(lambda m: m <= 0), "only-misclassified", 0),
        (gradient_with(lambda m: m <= 1, lambda w: w), "penalty-halved", 0),
        (subgradient_over_active(np.sum), "mean-over-active", 0),
        (gradient_with(lambda m: np.heaviside(1 - m, 2)), None, 0.5),
        (gradient_with(lambda m: np.heaviside(1 - m, -0.1)), None, 0.5),
        (gradient_with(lambda m: hinge(m) / (1 - m)), "not-finite", 0.5),
        (subgradient_by_stacking, None, 0.5),
    ],
}

SYMMETRIC = "the function is symmetric in its two arguments"
BY_LABEL = {"return 2 * lam * w - pulls / y @ X / len(y)": "dividing by ±1 is multiplying by it"}
CAP = "Newton's method has converged long before the cap on its steps"
EQUIVALENT_MUTANTS = {
    "zero_one_loss": {"return np.where(1.0, m <= 0, 0.0)": "it always picks the comparison itself"},
    "hinge_loss": {"return np.maximum(1 - m, 0)": SYMMETRIC},
    "logistic_loss": {"return np.logaddexp(-m, 0)": SYMMETRIC},
    "logistic_gradient": BY_LABEL,
    "fit_logistic": {
        "for _ in range(49):": CAP,
        "for _ in range(51):": CAP,
        "if np.linalg.norm(gradient) < -0.99999999:": "further steps stay at the minimum",
        "if np.linalg.norm(gradient) <= 1e-08:": "either test stops far inside the tolerance",
    },
    "svm_subgradient": BY_LABEL
    | {"pulls = margins(w, X, y) <= 1": "at the kink, a full pull is as valid as none"},
}
