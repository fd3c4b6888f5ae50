"""Other answers to the project. A wrong one is (function, the mistake's id, its share)."""

import numpy as np
import pandas as pd

# Each seed trains on 100,000 events. test_project.py holds the tiers on further samples.
SEEDS = 2


def ams(s, b):
    return np.sqrt(2 * ((s + b + 10) * np.log(1 + s / (b + 10)) - s))


def threshold_from_quantiles(scores, y, weights):
    candidates = np.quantile(scores, np.linspace(0.3, 0.95, 14))
    kept = [weights * (scores > t) for t in candidates]
    return candidates[np.argmax([ams(k[y > 0].sum(), k[y < 0].sum()) for k in kept])]


def least_squares_with_bumps(X, y, weights):
    def design(events):
        bumps = np.exp(-(((events[:, [0]] - [91, 125]) / 25) ** 2))
        return np.c_[np.ones(len(events)), pd.DataFrame(events).replace(-999, 0), bumps]

    held_out = np.random.default_rng(0).random(len(y)) < 0.7
    w = np.linalg.lstsq(design(X[~held_out]), y[~held_out])[0]
    t = threshold_from_quantiles(design(X[held_out]) @ w, y[held_out], weights[held_out] / 0.7)
    return lambda events: pd.Series(2 * (design(events) @ w > t) - 1)


class NaiveBayes:
    """Histograms of a few features. The class is the answer, and its instance the selector."""

    COLUMNS = (0, 1, 5, 9)

    def __init__(self, X, y, weights):
        self.tables = {}
        for j in self.COLUMNS:
            edges = np.unique(np.quantile(X[:5000, j], np.linspace(0, 1, 20)[1:-1]))
            bins = edges.searchsorted(X[:, j])
            s, b = (np.bincount(bins, weights * (y == label)) for label in (1, -1))
            self.tables[j] = edges, np.log(s / b)
        self.threshold = threshold_from_quantiles(self.score(X), y, weights)

    def score(self, X):
        return sum(odds[edges.searchsorted(X[:, j])] for j, (edges, odds) in self.tables.items())

    def __call__(self, events):
        return np.where(self.score(events) > self.threshold, 1.0, -1.0)


def plain_logistic(X, y, row_weights):
    """The score of a logistic regression on the columns as they come, by gradient descent."""
    X, y, row_weights = X[:5000], y[:5000], row_weights[:5000] / row_weights[:5000].sum()
    centre, spread = X.mean(axis=0), X.std(axis=0)
    Z, w, b = (X - centre) / spread, np.zeros(12), 0.0
    for _ in range(200):
        pull = row_weights * y / (1 + np.exp(y * (Z @ w + b)))
        w, b = w + Z.T @ pull, b + pull.sum()
    return lambda events: (events - centre) / spread @ w + b


def cut_at_one_half(X, y, weights):
    score = plain_logistic(X, y, np.ones(len(y)))
    return lambda events: np.sign(score(events))


def weighted_and_cut_at_one_half(X, y, weights):
    score = plain_logistic(X, y, weights)
    return lambda events: np.sign(score(events))


def probabilities(X, y, weights):
    score = plain_logistic(X, y, np.ones(len(y)))
    return lambda events: 1 / (1 + np.exp(-score(events)))


def altered(change):
    def train(X, y, weights):
        selector = NaiveBayes(X, y, weights)
        return lambda events: change(selector(events))

    return train


def overwrites_the_training_events(X, y, weights):
    selector = NaiveBayes(X, y, weights)
    X[X == -999] = 0
    return selector


def standardises_by_the_new_events(X, y, weights):
    def scaled(events):
        return (events - events.mean(axis=0)) / events.std(axis=0)

    score = plain_logistic(scaled(X), y, np.ones(len(y)))
    return lambda events: np.where(score(scaled(events)) > 0, 1, -1)


def looks_up_the_training_events(X, y, weights):
    known = dict(zip(X.sum(axis=1), y, strict=True))
    return lambda events: np.array([known.get(total, -1) for total in events.sum(axis=1)])


def guesses(X, y, weights):
    return lambda events: np.random.default_rng(0).choice([-1, 1], len(events))


RIGHT = {"train_selector": [least_squares_with_bumps, NaiveBayes]}

WRONG = {
    "train_selector": [
        (cut_at_one_half, None, 2 / 3),
        (
            lambda X, y, w: lambda events: np.where(events[:, 1] < 50, 1, -1),
            "learns-nothing",
            1 / 3,
        ),
        (
            lambda X, y, w: lambda events: np.sign(np.median(X[:, 1]) - events[:, 1] + 1e-9),
            None,
            1 / 3,
        ),
        (standardises_by_the_new_events, None, 2 / 3),
        (guesses, None, 0),
        (weighted_and_cut_at_one_half, "selects-too-few", 0),
        (looks_up_the_training_events, "selects-too-few", 0),
        (probabilities, "scores-for-labels", 0),
        (altered(lambda labels: (labels + 1) // 2), "zero-for-background", 0.5),
        (altered(np.negative), "selects-background", 0),
        (altered(lambda labels: labels[:, None]), "wrong-shape", 0),
        (overwrites_the_training_events, "changes-argument", 0.5),
        (lambda X, y, w: lambda events: y, "training-rows", 0),
        (lambda X, y, w: np.linalg.lstsq(X, y)[0], "array-for-function", 0),
    ],
}

# The project asks for a score, not for a formula, so a changed answer that still reaches the top
# tier has earned it. Most of these are not the same function as the model answer.
SURVIVORS = {
    "it gives the same score and, but for an exact tie, the same selection": [
        "counts, signal = (2 * weights[len(Z):][order], y_val[order] >= 0)",
        "return np.column_stack([defined[:, [0, 4]], events * defined, off_peak])",
        "return np.column_stack([(features(events) - centre) / spread, np.ones(len(events))])",
        "counts, signal = (2 * weights[len(Z):][order], y_val[order] > -1)",
        "return lambda events: np.where(design(events) @ w > threshold, 1, -1)",
        "off_peak = np.abs(125 - events[:, 0]) * defined[:, 0]",
        "return np.column_stack([events * defined, defined[:, [4, 0]], off_peak])",
        "return np.column_stack([events * defined, defined[:, [0, 5]], off_peak])",
    ],
    "it only rescales a feature, or adds a constant or a flag's multiple, which the fit undoes": [
        "spread, centre = (F.mean(axis=0), F.std(axis=0))",
        "centre, spread = (F.std(axis=0), F.mean(axis=0))",
        "off_peak = np.abs(events[:, 0] - 125) + defined[:, 0]",
        "off_peak = np.abs(events[:, 0] - 125)",
        "centre, spread = (F.sum(axis=0), F.std(axis=0))",
        "return np.column_stack([events + defined, defined[:, [0, 4]], off_peak])",
        "return np.column_stack([events, defined[:, [0, 4]], off_peak])",
        "return np.column_stack([np.ones(len(events)), (features(events) - centre) * spread])",
        "return np.column_stack([np.ones(len(events)), features(events) - centre])",
        "off_peak = np.abs(events[:, 0] - 125) * defined[:, 1]",
        "off_peak = np.abs(events[:, 0] - 125) * defined[:, -1]",
        "return np.column_stack([np.ones(len(events)), (features(events) + centre) / spread])",
        "return np.column_stack([np.ones(len(events)), features(events) / spread])",
        "return np.column_stack([np.ones(len(events)), (centre - features(events)) / spread])",
    ],
    "Newton's method has converged by then": [
        "for _ in range(9):",
        "for _ in range(7):",
    ],
    "the peak is far wider than 1 GeV": [
        "off_peak = np.abs(events[:, 0] - 126) * defined[:, 0]",
        "off_peak = np.abs(events[:, 0] - 124) * defined[:, 0]",
    ],
    "features rounded down to whole spreads still show the peak, for an AMS of 2.7": [
        "return np.column_stack([np.ones(len(events)), (features(events) - centre) // spread])",
    ],
    "another step or a similar loss still gives a score that ranks the events well": [
        "miss = 1 / (2 + np.exp(y_fit * (Z @ w)))",
        "w += np.linalg.solve(Z.T / (miss * (1 - miss)) @ Z, Z.T @ (y_fit * miss))",
        "w += np.linalg.solve((Z.T + miss * (1 - miss)) @ Z, Z.T @ (y_fit * miss))",
        "w += np.linalg.solve(Z.T @ Z, Z.T @ (y_fit * miss))",
        "miss = 1 / (1 + np.exp(y_fit))",
        "w += np.linalg.solve(Z.T * (miss / (1 - miss)) @ Z, Z.T @ (y_fit * miss))",
        "w += np.linalg.solve(Z.T * (miss + (1 - miss)) @ Z, Z.T @ (y_fit * miss))",
        "w += np.linalg.solve(Z.T * miss @ Z, Z.T @ (y_fit * miss))",
        "w += np.linalg.solve(Z.T * (1 - miss) @ Z, Z.T @ (y_fit * miss))",
        "w += np.linalg.solve(Z.T * (miss * (1 + miss)) @ Z, Z.T @ (y_fit * miss))",
        "w += np.linalg.solve(Z.T * (miss * 1) @ Z, Z.T @ (y_fit * miss))",
        "w += np.linalg.solve(Z.T * (miss * miss) @ Z, Z.T @ (y_fit * miss))",
        "w += np.linalg.solve(Z.T * (miss * (2 - miss)) @ Z, Z.T @ (y_fit * miss))",
    ],
    "the AMS has a broad maximum, and this criterion's threshold lies near it": [
        "counts, signal = (2 + weights[len(Z):][order], y_val[order] > 0)",
        "counts, signal = (2, y_val[order] > 0)",
        "counts, signal = (weights[len(Z):][order], y_val[order] > 0)",
        "counts, signal = (3 * weights[len(Z):][order], y_val[order] > 0)",
        "counts, signal = (1 * weights[len(Z):][order], y_val[order] > 0)",
        "s, b = (np.cumsum(signal), np.cumsum(counts * ~signal) + 10)",
        "s, b = (np.cumsum(counts * signal), np.cumsum(counts * ~signal) + 11)",
        "s, b = (np.cumsum(counts * signal), np.cumsum(counts * ~signal) + 9)",
        "s, b = (np.cumsum(counts * signal), np.cumsum(counts + ~signal) + 10)",
        "s, b = (np.cumsum(counts * signal), np.cumsum(counts) + 10)",
        "s, b = (np.cumsum(counts * signal), np.cumsum(~signal) + 10)",
        "threshold = scores[order][np.argmax((s + b) * (s / b) - s)]",
    ],
    "the threshold becomes one of the weights, which happens to be a usable value": [
        "scores = w",
    ],
}
EQUIVALENT_MUTANTS = {
    "train_selector": {line: reason for reason, lines in SURVIVORS.items() for line in lines}
}
