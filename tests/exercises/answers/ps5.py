"""Other answers to ps5. A wrong one is (function, the mistake's id, its share of the points)."""

import math
import random
import statistics

import numpy as np
import pandas as pd
import scipy.linalg
import scipy.special
import scipy.stats

SEEDS = 5


def paired(folds, n):
    return [([i for i in range(n) if i not in set(fold)], fold) for fold in folds]


def powers_by_products(x, degree):
    columns = [np.ones(len(x))]
    for _ in range(degree):
        columns.append(columns[-1] * x)
    return np.array(columns).T


def holdout_by_choice(n, size, rng, replace=False):
    held_out = rng.choice(n, size, replace=replace)
    return np.delete(np.arange(n), held_out), held_out


def holdout_by_python_shuffle(n, size, rng):
    rows = list(range(n))
    random.Random(int(rng.integers(2**62))).shuffle(rows)
    return sorted(rows[:-size]), sorted(rows[-size:])


def holdout_by_random_block(n, size, rng):
    order = np.roll(np.arange(n), rng.integers(n))
    return order[size:], order[:size]


def holdout_by_rejection(low, short):
    def holdout_split(n, size, rng):
        held_out = set()
        while len(held_out) < size:
            held_out.add(int(rng.integers(low, n - short)))
        return paired([list(held_out)], n)[0]

    return holdout_split


def holdout_by_coins(n, size, rng):
    held_out = rng.random(n) < size / n
    return np.flatnonzero(~held_out), np.flatnonzero(held_out)


def kfold_by_labels(n, k, rng):
    fold = rng.permuted(np.arange(n) % k)
    for j in range(k):
        yield np.where(fold != j)[0], np.where(fold == j)[0]


def kfold_by_bounds(n, k, rng):
    order = np.argsort(rng.random(n))
    return paired([order[j * n // k : (j + 1) * n // k] for j in range(k)], n)


def kfold_by_slices(size_of, pile=False):
    def kfold(n, k, rng):
        order, size = rng.permutation(n), size_of(n, k)
        ends = [n if pile and j == k - 1 else (j + 1) * size for j in range(k)]
        return paired([order[j * size : end] for j, end in enumerate(ends)], n)

    return kfold


def stratified_by_lists(y, k, rng, classes=(1, -1), least=0):
    folds = [[] for _ in range(k)]
    for label in classes:
        rows = np.where(y == label)[0]
        rng.shuffle(rows)
        for fold, piece in zip(folds, np.array_split(rows, k), strict=True):
            fold.extend(piece if len(rows) >= least else [])
    return paired(folds, len(y))


def stratified_by_sorting(y, k, rng):
    order = np.lexsort((rng.random(len(y)), y))
    return paired([order[j::k] for j in range(k)], len(y))


def stratified_by_pandas(y, k, rng):
    shuffled = pd.Series(y).sample(frac=1, random_state=rng)
    fold = shuffled.groupby(shuffled).cumcount() % k
    return [(fold.index[fold != j], fold.index[fold == j]) for j in range(k)]


def stratified_shuffling_only_positives(y, k, rng):
    order = np.append(rng.permutation(np.flatnonzero(y > 0)), np.flatnonzero(y < 0))
    return paired([order[j::k] for j in range(k)], len(y))


def stratified_shuffling_the_labels(y, k, rng):
    rng.shuffle(y)
    return stratified_by_lists(y, k, rng)


def losses(fit, loss, X, y, folds):
    return [loss(y[v], fit(X[t], y[t])(X[v])) for t, v in folds]


def cross_validate_by_masks(fit, loss, X, y, folds):
    total = 0
    for _, rows in folds:
        mask = np.isin(np.arange(len(y)), rows)
        total += loss(y[mask], fit(X[~mask], y[~mask])(X[mask])) / len(folds)
    return total


def cross_validate_into_same_dtype(fit, loss, X, y, folds):
    return np.array(losses(fit, loss, X, y, folds)).astype(y.dtype).mean()


def selector(solve, average=np.mean, refit=True, start=np.inf, patient=True):
    def select_degree(x, y, degrees, folds):
        least, best = start, degrees[0]
        for degree in degrees:
            X = np.vander(x, degree + 1, increasing=True)
            weights = [solve(X[t], y[t]) for t, _ in folds]
            pairs = zip(weights, folds, strict=True)
            error = average([np.mean((X[v] @ w - y[v]) ** 2) for w, (_, v) in pairs])
            if error < least:
                least, best = error, (degree, solve(X, y) if refit else weights[-1])
            elif not patient:
                break
        return best

    return select_degree


def select_from_a_range(x, y, degrees, folds):
    return selector(by_pinv)(x, y, range(min(degrees), max(degrees) + 1), folds)


def select_falling_back_on_the_first(x, y, degrees, folds):
    choice = selector(by_pinv, start=1e9)(x, y, degrees, folds)
    return choice if isinstance(choice, tuple) else selector(by_pinv)(x, y, [choice], folds)


def by_pinv(X, y):
    return np.linalg.pinv(X) @ y


def standardize_by_columns(X_train, X_val, dtype=float):
    Z_train, Z_val = np.array(X_train, dtype), np.array(X_val, dtype)
    for j, column in enumerate(X_train.T.tolist()):
        for Z in (Z_train, Z_val):
            Z[:, j] = (Z[:, j] - statistics.fmean(column)) / (statistics.pstdev(column) or 1)
    return Z_train, Z_val


def scaler(divisor):
    return lambda A, B: [(X - A.mean(0)) / divisor(A.std(0)) for X in (A, B)]


def standardize_in_place(X_train, X_val):
    Z_train, X_val[:] = standardize_by_columns(X_train, X_val)
    return Z_train, X_val


def kde_by_logsumexp(train, val, width):
    logs = scipy.stats.norm.logpdf(val[None], train[:, None], width)
    return scipy.special.logsumexp(logs, axis=0, b=1 / len(train)).mean()


def kde_by_logaddexp(train, val, width):
    sums = [np.logaddexp.reduce(-((v - train) ** 2) / (2 * width**2)) for v in val]
    return statistics.fmean(sums) - math.log(len(train) * width * math.sqrt(math.tau))


def kde_by_scipy(train, val, width):
    return scipy.stats.gaussian_kde(train, width / train.std(ddof=1)).logpdf(val).mean()


def kde_shifted_by_the_least(train, val, width):
    logs = scipy.stats.norm.logpdf(val, train[:, None], width)
    return np.mean(logs.min(0) + np.log(np.exp(logs - logs.min(0)).mean(0)))


def densities(train, val, width):
    return scipy.stats.norm.pdf(val[:, None], train, width).mean(axis=1)


def kde_with_one_shift(train, val, width):
    logs = scipy.stats.norm.logpdf(val[:, None], train, width)
    return logs.max() + np.log(np.exp(logs - logs.max()).mean(axis=1)).mean()


RIGHT = {
    "polynomial_features": [
        lambda x, p: np.vander(x, p + 1, increasing=True),
        lambda x, p: [[value**j for j in range(p + 1)] for value in x.tolist()],
        np.polynomial.polynomial.polyvander,
        powers_by_products,
    ],
    "holdout_split": [holdout_by_choice, holdout_by_python_shuffle, holdout_by_rejection(0, 0)],
    "kfold": [kfold_by_labels, kfold_by_bounds],
    "stratified_kfold": [stratified_by_lists, stratified_by_sorting, stratified_by_pandas],
    "cross_validate": [lambda *args: statistics.fmean(losses(*args)), cross_validate_by_masks],
    "select_degree": [
        selector(by_pinv),
        selector(lambda X, y: scipy.linalg.lstsq(X, y)[0], average=sum),
        selector(lambda X, y: np.linalg.inv(X.T @ X) @ X.T @ y),
    ],
    "standardize": [
        standardize_by_columns,
        scaler(lambda s: s + (s == 0)),
        scaler(lambda s: np.where(np.isclose(s, 0), 1, s)),
    ],
    "kde_log_likelihood": [kde_by_logsumexp, kde_by_logaddexp, kde_by_scipy],
}

WRONG = {
    "polynomial_features": [
        (lambda x, p: np.vander(x, p, increasing=True), "degree-off-by-one", 0),
        (
            lambda x, p: np.column_stack([x**0, x, *(x**j for j in range(2, p + 1))]),
            "always-linear",
            0.5,
        ),
        (lambda x, p: np.abs(x)[:, None] ** np.arange(p + 1), None, 0),
    ],
    "holdout_split": [
        (lambda n, m, rng: (np.arange(m, n), rng.permutation(m)), "not-shuffled", 0),
        (holdout_by_random_block, "not-shuffled", 0),
        (holdout_by_coins, "wrong-size", 0),
        (holdout_by_rejection(0, 1), "unfair-draws", 0.5),
        (holdout_by_rejection(1, 0), "unfair-draws", 0.5),
        (lambda n, m, rng: holdout_by_choice(n, m, rng, replace=True), "with-replacement", 0),
        (lambda n, m, rng: holdout_by_choice(n, m, rng)[::-1], "parts-swapped", 0),
        (lambda n, m, rng: holdout_by_choice(n, m, np.random), "own-generator", 0.5),
        (lambda n, m, rng: holdout_by_choice(n, m, np.random.default_rng(0)), "own-generator", 0.5),
        (lambda n, m, rng: [part + 1 for part in holdout_by_choice(n, m, rng)], None, 0),
    ],
    "kfold": [
        (lambda n, k, rng: paired([range(j, n, k) for j in range(k)], n), "not-shuffled", 0),
        (kfold_by_slices(lambda n, k: n // k), "leftovers-dropped", 0.5),
        (kfold_by_slices(lambda n, k: n // k, pile=True), "leftovers-piled", 0.5),
        (kfold_by_slices(lambda n, k: math.ceil(n / k)), "size-rounded-up", 0.5),
        (lambda n, k, rng: paired(np.split(rng.permutation(n), k), n), None, 0.5),
        (lambda n, k, rng: np.array_split(rng.permutation(n), k), "folds-for-splits", 0),
        (lambda n, k, rng: kfold_by_bounds(n, k, rng)[0], "one-fold-only", 0),
        (
            lambda n, k, rng: [holdout_by_choice(n, n // k, rng) for _ in range(k)],
            "shuffled-for-each-split",
            0,
        ),
        (lambda n, k, rng: kfold_by_bounds(n, k, np.random.default_rng()), "own-generator", 0.5),
    ],
    "stratified_kfold": [
        (lambda y, k, rng: kfold_by_labels(len(y), k, rng), "not-stratified", 0),
        (stratified_shuffling_only_positives, "not-shuffled", 0),
        (stratified_shuffling_the_labels, None, 0),
        (lambda y, k, rng: stratified_by_lists(y, k, rng, classes=(0, 1)), "labels-as-0-1", 0),
        (lambda y, k, rng: stratified_by_lists(y, k, rng, least=k), "small-class-skipped", 0.5),
    ],
    "cross_validate": [
        (lambda *args: np.median(losses(*args)), None, 0),
        (lambda *args: abs(np.mean(losses(*args))), None, 0),
        (lambda *args: np.sum(losses(*args)), "sum-for-mean", 0),
        (cross_validate_into_same_dtype, "integer-truncation", 0.5),
    ],
    "select_degree": [
        (selector(by_pinv, refit=False), "no-refit", 0),
        (selector(by_pinv, average=lambda errors: errors[0]), "one-fold-only", 0),
        (selector(by_pinv, average=np.median), None, 0),
        (selector(by_pinv, average=max), None, 0),
        (selector(by_pinv, patient=False), "stops-at-first-rise", 0),
        (selector(by_pinv, start=1e9), "wrong-shape", 0),
        (select_falling_back_on_the_first, None, 0),
        (select_from_a_range, "unlisted-degrees", 0),
        (lambda *args: selector(by_pinv)(*args)[::-1], "wrong-order", 0),
    ],
    "standardize": [
        (scaler(lambda s: s + 1e-8), "tiny-divisor", 0.5),
        (scaler(lambda s: np.maximum(s, 1e-12)), "tiny-divisor", 0.5),
        (scaler(lambda s: np.where(s < 1e-3, 1, s)), None, 0.5),
        (scaler(lambda s: np.maximum(s, 1)), None, 0),
        (
            lambda A, B: (scipy.stats.zscore(A), scipy.stats.zscore(B)),
            "validation-scaled-by-itself",
            0,
        ),
        (lambda A, B: standardize_by_columns(A, B, A.dtype), "integer-truncation", 0.5),
        (standardize_in_place, "changes-argument", 0.5),
    ],
    "kde_log_likelihood": [
        (lambda *args: statistics.fmean(map(math.log, densities(*args))), "underflow", 0.5),
        (kde_with_one_shift, "underflow", 0.5),
        (kde_shifted_by_the_least, "not-finite", 0.5),
        (lambda *args: np.log(densities(*args) + 1e-12).mean(), "density-floored", 0.5),
        (lambda *args: np.log10(densities(*args)).mean(), "constant-factor", 0),
        (lambda *args: -kde_by_logsumexp(*args), "sign-flipped", 0),
    ],
}

SQUARED = "the difference is squared, so its sign does not matter"
EQUIVALENT_MUTANTS = {
    "select_degree": {"return np.mean((y_pred - y) ** 2)": SQUARED},
    "stratified_kfold": {
        "for label in y:": "each class is dealt many times, and its last deal is as fair as any",
        "rows = np.flatnonzero(y != label)": "the two classes are dealt in the other order",
    },
    "kde_log_likelihood": {"exponents = -((train - val[:, None]) / width) ** 2 / 2": SQUARED},
}
