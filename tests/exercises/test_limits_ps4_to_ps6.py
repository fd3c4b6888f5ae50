"""The cases of ps4 to ps6 reach what the texts state, and the hidden ones spring no surprise."""

from functools import cache

import numpy as np
import pytest
from scipy.special import logsumexp

from helpers.exercises.framework.assessment import cases_of
from helpers.exercises.framework.lookup import exercises_of
from tests.exercises.answers import ps4, ps5, ps6
from tests.exercises.harness import ASSIGNMENT_OF, cell_source, grade, hidden_of, model_answer

EXERCISES = {e.name: e for name in ("ps4", "ps5", "ps6") for e in exercises_of(name)}
RANKING = ("roc_curve", "roc_auc", "pr_curve", "average_precision", "best_threshold")
SPARSE = ("fit_lasso", "fit_elastic_net")


@cache
def graded_arguments(name):
    return [case.args for case, _ in cases_of(EXERCISES[name], hidden_of(EXERCISES[name]))]


def least_gap(scores):
    return np.diff(np.unique(scores / 1)).min(initial=np.inf)


def class_sizes(y):
    return np.unique(y, return_counts=True)[1]


def least_deviation(X):
    return X.std(axis=0).min(where=X.std(axis=0) > 0, initial=np.inf)


def widths_away(train, val, width):
    return np.abs(val[:, None] - train).min(axis=1).max() / width


# The exercises, their text, a measure of a case, and the least and most that the text allows.
# None stands for an end that the text leaves open.
RANGES = [
    (RANKING, "at most 200 events", lambda y, *_: len(y), 2, 200),
    (("confusion", "precision_recall"), "at most 200 events", lambda y, _: len(y), None, 200),
    (RANKING, "from −10⁶ to 10⁶", lambda y, scores, *_: scores.min(), -1e6, None),
    (RANKING, "from −10⁶ to 10⁶", lambda y, scores, *_: scores.max(), None, 1e6),
    (RANKING, "only 5·10⁻⁹ apart", lambda y, scores, *_: least_gap(scores), 5e-9, None),
    (RANKING, "both occur in `y`", lambda y, *_: len(set(y)), 2, 2),
    (("best_threshold",), "from 10⁻⁴ to 10¹⁰", lambda y, s, *costs: min(costs), 1e-4, None),
    (("best_threshold",), "from 10⁻⁴ to 10¹⁰", lambda y, s, *costs: max(costs), None, 1e10),
    (("ams",), r"$N_s \ge 0$ and $N_b \ge 0$", max, 0, None),
    (("polynomial_features",), "degree may be 0", lambda x, degree: degree, 0, None),
    (("holdout_split",), "1 ≤ `n_validation`", lambda n, size, rng: size, 1, None),
    (("holdout_split",), "`n_validation` < `n`", lambda n, size, rng: n - size, 1, None),
    (("kfold",), "2 ≤ `k`", lambda n, k, rng: k, 2, None),
    (("kfold",), "`k` ≤ `n`", lambda n, k, rng: n - k, 0, None),
    (("stratified_kfold",), "`k` ≥ 2", lambda y, k, rng: k, 2, None),
    (("stratified_kfold",), "at least `k`", lambda y, k, rng: class_sizes(y).max() - k, 0, None),
    (("stratified_kfold",), "Both classes occur", lambda y, k, rng: len(set(y)), 2, 2),
    (("cross_validate",), r"K \ge 1", lambda *args: len(args[4]), 1, None),
    (("select_degree",), "at most 9", lambda x, y, degrees, _: max(degrees), None, 9),
    (("select_degree",), "degree 9 may meet", lambda x, y, p, _: x.max() ** max(p), None, 5**9),
    (("standardize",), "as small as 10⁻⁵", lambda X, _: least_deviation(X), 1e-5, None),
    (
        ("kde_log_likelihood",),
        "a number, at least 0.01",
        lambda train, val, width: width,
        0.01,
        None,
    ),
    (("kde_log_likelihood",), "100 widths", widths_away, None, 100),
    (("ridge_filter",), "as small as 10⁻¹⁰", lambda s, alpha: alpha, 1e-10, None),
    (("lp_norm",), r"1 \le p \le 10", lambda w, p: p if p < np.inf else 2, 1, 10),
    (("soft_threshold",), r"`t` $\ge 0$", lambda z, t: t, 0, None),
    (SPARSE, r"\ge 0.01", lambda X, y, lam, *_: lam, 0.01, None),
    (SPARSE, r"d \le 30", lambda X, *_: X.shape[1], 1, 30),
    (SPARSE, r"n \le 500", lambda X, *_: len(X), None, 500),
    (SPARSE, "d < n", lambda X, *_: len(X) - X.shape[1], 1, None),
    (SPARSE, "at most 1,000", lambda X, *_: np.linalg.cond(X.T @ X).round(-2), None, 1000),
    (("fit_elastic_net",), r"\lambda_2 \ge 0", lambda *args: args[3], 0, None),
]


@pytest.mark.parametrize(
    ("name", "words", "measure", "least", "most"),
    [pytest.param(name, *row, id=f"{name}: {row[0]}") for names, *row in RANGES for name in names],
)
def test_the_cases_reach_each_stated_limit_and_go_no_further(name, words, measure, least, most):
    cells = ["title", f"about_{name}", *["about_fit_lasso"] * (name in SPARSE)]
    assert any(words in cell_source(ASSIGNMENT_OF[EXERCISES[name]], cell) for cell in cells)
    values = [measure(*args) for args in graded_arguments(name)]
    for stated, reached in [(least, min(values)), (most, max(values))]:
        assert stated is None or reached == pytest.approx(stated, rel=1e-6, abs=0)


@pytest.mark.parametrize("name", ["polynomial_features", "lp_norm"])
def test_powers_of_integers_come_near_64_bits_and_fit(name):
    whole = [(x.tolist(), p) for x, p in graded_arguments(name) if x.dtype.kind == "i"]
    assert 2**60 < max(sum(abs(value) ** p for value in x) for x, p in whole) < 2**63


def test_no_stratified_fold_of_the_model_answer_is_empty():
    model, rng = model_answer(EXERCISES["stratified_kfold"]), np.random.default_rng(0)
    for k in range(2, 6):
        for rarer in range(1, k + 1):
            assert all(len(fold) for _, fold in model(np.repeat([-1, 1], [k, rarer]), k, rng))


def cheapest_below(start):
    def best_threshold(y, scores, cost_fp, cost_fn):
        t = ps4.cheapest_of(ps4.every_cut)(y, scores, cost_fp, cost_fn)
        cost = np.where(y > 0, cost_fn * (scores <= t), cost_fp * (scores > t)).sum()
        return t if cost < start else np.inf

    return best_threshold


def counting_labels(y, k, rng):
    np.bincount(y + 1)
    return ps5.stratified_by_lists(y, k, rng)


def kde_with_a_guarded_width(train, val, width):
    sums = logsumexp(-((val[:, None] - train) ** 2) / (2 * width**2 + 1e-8), axis=1)
    return sums.mean() - np.log(len(train) * width * np.sqrt(2 * np.pi))


def ridge_on_scaled_columns(X, y, lam):
    Z, penalty = (X - X.mean(0)) / X.std(0), len(y) * lam * np.diag(1 / X.var(0))
    w = np.linalg.solve(Z.T @ Z + penalty, Z.T @ y) / X.std(0)
    return w, np.mean(y - X @ w)


def after(step):
    return lambda *args: (step(*args), ps6.fista(*args))[1]


# Each is right on small, tidy input.
NEAR_MISSES = [
    ("confusion", lambda y, p: ps4.counts_by_counter(y, p) if p.max() > 0 else None),
    ("roc_curve", lambda y, s: ps4.roc_at(y, s, [1000, *np.unique(s)[::-1], -np.inf])),
    ("roc_curve", lambda y, s: ps4.roc_at(y, s, [*np.unique(s)[::-1], -999])),
    ("roc_curve", lambda y, s: ps4.roc_with_repeats(y, s.astype(np.float32))),
    ("best_threshold", cheapest_below(1e9)),
    ("best_threshold", ps4.cheapest_of(ps4.every_cut, pick=lambda c: c.round(2).argmin())),
    ("best_threshold", ps4.cheapest_of(lambda s: [-999, *s])),
    ("ams", lambda s, b: np.sqrt(2 * s * ((1 + (b + 10) / s) * np.log1p(s / (b + 10)) - 1))),
    ("cross_validate", lambda *args: abs(np.mean(ps5.losses(*args)))),
    ("select_degree", ps5.selector(ps5.by_pinv, start=1e9)),
    ("select_degree", ps5.selector(ps5.by_pinv, average=lambda e: np.mean(e).round(6))),
    ("stratified_kfold", counting_labels),
    ("standardize", ps5.scaler(lambda s: np.where(s < 1e-3, 1, s))),
    ("kde_log_likelihood", kde_with_a_guarded_width),
    ("kde_log_likelihood", lambda *args: np.log(ps5.densities(*args) + 1e-7).mean()),
    ("kde_log_likelihood", ps5.kde_shifted_by_the_least),
    ("fit_ridge", ridge_on_scaled_columns),
    ("ridge_filter", lambda s, alpha: s / (s * s + alpha + 1e-12)),
    ("lp_norm", lambda w, p: np.linalg.norm(w, np.inf if p >= 10 else p)),
    ("soft_threshold", lambda z, t: z * np.maximum(1 - t / np.abs(z), 0)),
    ("fit_lasso", ps6.dropping_small_weights),
    ("fit_lasso", after(lambda X, *_: np.linalg.eigvalsh(np.cov(X.T)))),
    ("fit_elastic_net", after(lambda X, y, lam1, lam2: lam1 / lam2)),
]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "answer"), NEAR_MISSES, ids=[name for name, _ in NEAR_MISSES])
def test_the_visible_check_foretells_what_a_near_miss_loses(name, answer):
    exercise = EXERCISES[name]
    visible = grade(exercise, answer, hidden=False)
    assert visible.points == grade(exercise, answer).points < exercise.points
