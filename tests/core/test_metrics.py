import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import metrics as reference

from helpers import metrics
from tests.core.cases import rngs

pytestmark = pytest.mark.filterwarnings("error")


@st.composite
def scored(draw):
    """(y, scores, weights), from all scores tied to hardly any, with or without weights."""
    rng, n = draw(rngs), draw(st.integers(2, 40))
    y = np.append([1, -1], rng.choice([1, -1], n - 2))
    scores = np.round((y + rng.normal(0, 2, n)) * draw(st.sampled_from([0, 0.5, 2, 1000])))
    return y, scores, rng.uniform(0.1, 5, n) if draw(st.booleans()) else None


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (metrics.mse, reference.mean_squared_error),
        (metrics.rmse, reference.root_mean_squared_error),
        (metrics.mae, reference.mean_absolute_error),
        (metrics.r2, reference.r2_score),
        (metrics.roc_auc, reference.roc_auc_score),
        (metrics.average_precision, reference.average_precision_score),
    ],
)
@given(scored())
def test_scores_match_scikit_learn(ours, theirs, case):
    y, scores, weights = case
    assert ours(y, scores, weights=weights) == pytest.approx(
        theirs(y, scores, sample_weight=weights)
    )


@given(scored())
def test_label_metrics_match_scikit_learn(case):
    y, scores, weights = case
    pair, ours, theirs = (
        (y, metrics.classify(scores)),
        {"weights": weights},
        {"sample_weight": weights},
    )
    (tn, fp), (fn, tp) = reference.confusion_matrix(*pair, **theirs)
    precision = reference.precision_score(*pair, zero_division=np.nan, **theirs)
    recall = reference.recall_score(*pair, **theirs)
    assert_allclose(metrics.confusion(*pair, **ours), (tp, fp, fn, tn))
    assert_allclose(metrics.precision_recall(*pair, **ours), (precision, recall))
    assert_allclose(metrics.tpr_fpr(*pair, **ours), (recall, fp / (fp + tn)))
    assert_allclose(metrics.accuracy(*pair, **ours), reference.accuracy_score(*pair, **theirs))
    assert_allclose(metrics.error_rate(*pair, **ours), reference.zero_one_loss(*pair, **theirs))


@given(scored())
def test_curves_match_scikit_learn(case):
    y, scores, weights = case
    fpr, tpr, _ = reference.roc_curve(y, scores, sample_weight=weights, drop_intermediate=False)
    assert_allclose(metrics.roc_curve(y, scores, weights=weights), (fpr, tpr), atol=1e-12)
    precision, recall, _ = reference.precision_recall_curve(y, scores, sample_weight=weights)
    expected = precision[-2::-1], recall[-2::-1]
    assert_allclose(metrics.pr_curve(y, scores, weights=weights), expected, atol=1e-12)


@given(scored(), st.integers(0, 50), st.integers(0, 50))
def test_best_threshold_matches_brute_force(case, cost_fp, cost_fn):
    y, scores, weights = case

    def cost(t):
        counts = metrics.confusion(y, metrics.classify(scores, t), weights=weights)
        return cost_fp * counts.fp + cost_fn * counts.fn

    best = metrics.best_threshold(y, scores, cost_fp, cost_fn, weights=weights)
    assert cost(best) == pytest.approx(min(map(cost, [-np.inf, *scores])))


def test_best_threshold_between_adjacent_floats():
    low = np.nextafter(1, 2)
    scores = np.array([low, np.nextafter(low, 2)])
    assert (scores > metrics.best_threshold([-1, 1], scores, 1, 1)).tolist() == [False, True]


@given(scored())
def test_ams_curve_is_the_ams_of_each_selection(case):
    y, scores, weights = case
    weights = np.ones(len(y)) if weights is None else weights
    for t, value in zip(*metrics.ams_curve(y, scores, weights=weights), strict=True):
        s, b, _, _ = metrics.confusion(y, metrics.classify(scores, t), weights=weights)
        assert value == pytest.approx(metrics.ams(s, b))


def test_ams_by_hand_and_in_the_limit():
    assert metrics.ams(10, 0) == pytest.approx(np.sqrt(40 * np.log(2) - 20))
    assert metrics.ams(1, 1e8) == pytest.approx(1e-4, rel=1e-5)
    assert metrics.ams(0, 0) == 0


def test_an_example_of_zero_weight_does_not_count():
    assert metrics.average_precision([-1, 1, -1], [3, 2, 1], weights=[0, 1, 1]) == 1


def test_the_trivial_rule_on_950_and_50():
    y, nothing = np.repeat([-1, 1], [950, 50]), -np.ones(1000)
    assert repr(metrics.confusion(y, nothing)) == "Confusion(tp=0, fp=0, fn=50, tn=950)"
    assert metrics.accuracy(y, nothing) == 0.95
    assert_allclose(metrics.precision_recall(y, nothing), (np.nan, 0))
    assert (metrics.roc_auc(y, nothing), metrics.average_precision(y, nothing)) == (0.5, 0.05)


def test_precision_at_prevalence():
    assert metrics.precision_at_prevalence(0.9, 0.1, 0.01) == pytest.approx(9 / 108)
    assert_allclose(metrics.precision_at_prevalence([0, 1], [0, 1], 0.2), [np.nan, 0.2])
