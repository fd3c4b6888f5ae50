"""The numbers and claims of lecture 6, on simulated and on published data."""

import numpy as np
import pytest
from scipy import stats

from helpers import metrics
from helpers.data import simulate_higgs
from helpers.demos.figures_of_merit import score_events
from helpers.demos.figures_of_merit.significance import THRESHOLDS, selected
from tests.lectures.captions import bold_numbers


def test_the_events_have_the_mix_of_the_challenge(lecture):
    assert lecture["events"].simulated == (not lecture.published)
    assert lecture.says("85,667 signal and 164,333 background events, so 66% of it is background")
    assert np.mean(lecture["y"] == -1) == pytest.approx(164_333 / 250_000, abs=0.001)


@pytest.mark.parametrize(("n", "prevalence", "scored"), [(60_000, 0.5, 13_333), (3000, 0.1, 584)])
def test_any_table_is_cut_to_that_mix_and_to_20000_events(n, prevalence, scored):
    events = score_events(simulate_higgs(n, prevalence=prevalence))
    assert len(events.y) == pytest.approx(scored, abs=2)
    assert np.mean(events.y == 1) == pytest.approx(0.3427, abs=0.002)


def test_accuracy_beside_the_trivial_rule(lecture):
    y, predicted = lecture["y"], lecture["predicted"]
    assert lecture.says("right about three times in four") and lecture.says("accuracy of 75%")
    assert metrics.accuracy(y, predicted) == pytest.approx(0.75, abs=0.015)
    assert "selecting nothing: 65.7%" in lecture.cell("accuracy").text
    (tpr, fpr), prevalence = metrics.tpr_fpr(y, predicted), np.mean(y == 1)
    assert metrics.accuracy(y, predicted) == pytest.approx(
        prevalence * tpr + (1 - prevalence) * (1 - fpr)
    )


def test_the_eight_events(lecture):
    labels, scores = lecture["few_labels"], lecture["few_scores"]
    assert lecture.says("Of our 16 pairs, 12 are in the right order and one is tied")
    gaps = scores[labels == 1][:, None] - scores[labels == -1]
    assert (gaps.size, np.sum(gaps > 0), np.sum(gaps == 0)) == (16, 12, 1)
    assert metrics.roc_auc(labels, scores) == 12.5 / 16
    assert lecture.says("at precisions $1$, $1$, $3/5$ and $4/6$, so their AP is about 0.82")
    precision, recall = metrics.pr_curve(labels, scores)
    assert precision[np.diff(recall, prepend=0) > 0] == pytest.approx([1, 1, 3 / 5, 4 / 6])
    assert round(metrics.average_precision(labels, scores), 2) == 0.82


def test_the_area_is_the_share_of_ordered_pairs(lecture):
    y = lecture["y"]
    area = metrics.roc_auc(y, lecture["scores"])
    assert lecture.says("Both are near 0.8") and round(area, 1) == 0.8
    assert lecture.cell("try-pairs-solution")["wins"].mean() == pytest.approx(area, abs=0.004)
    assert lecture.says("The decisions give only about 0.7")
    assert round(metrics.roc_auc(y, lecture["predicted"]), 1) == 0.7


def test_the_four_views_agree_with_the_metrics(lecture):
    demo, y, predicted = lecture.demo("moving-threshold"), lecture["y"], lecture["predicted"]
    _, matrix, roc, pr = demo.axes
    counts = [f"{count:,}" for count in metrics.confusion(y, predicted)]
    assert [text.get_text() for text in matrix.texts] == ["TP", "FP", "FN", "TN", *counts]
    assert roc.lines[-1].get_xydata()[0] == pytest.approx(metrics.tpr_fpr(y, predicted)[::-1])
    assert pr.lines[-1].get_xydata()[0] == pytest.approx(
        metrics.precision_recall(y, predicted)[::-1]
    )


def test_raising_the_threshold(lecture):
    demo = lecture.demo("moving-threshold")
    seen = [bold_numbers(demo.set(threshold=t)) for t in (0.5, 0.7, 0.9)]
    assert np.all(np.sign(np.diff(seen, axis=0))[:, 1:] == [-1, -1, 1])
    assert lecture.says("The accuracy ends at the trivial 66%")
    assert bold_numbers(demo.set(threshold=1)) == [65.7, 0, 0] and "0/0" in demo.caption
    assert bold_numbers(demo.set(threshold=0)) == [34.3, 100, 100, 34.3]


def test_the_trivial_rule_on_950_and_50(lecture):
    assert lecture.says("the recall is 0, the precision is undefined")
    printed = [line[19:] for line in lecture.cell("trivial").text.splitlines()]
    assert printed == ["0.95", "(nan, 0.0)", "0.5", "0.05"]


def test_precision_collapses_and_the_roc_curve_stays(lecture):
    demo, y = lecture.demo("rare-positives"), lecture["y"]
    assert lecture.says("a precision of about 80% when half of the events are signal")
    assert lecture.says("falls to about 4%, and then to about 0.4%")
    for percent, expected in [(50, 80), (1, 4), (0.1, 0.4)]:
        area, average, precision = bold_numbers(demo.set(percent=percent))
        weights = np.where(y == 1, percent / np.sum(y == 1), (100 - percent) / np.sum(y == -1))
        scored = {"y": y, "scores": lecture["scores"], "weights": weights}
        assert area == round(metrics.roc_auc(**scored), 2)
        assert average == round(metrics.average_precision(**scored), 3)
        assert precision == pytest.approx(expected, rel=0.13)
    assert lecture.says(r"$\pi = 0.001$, the FPR would have to be below 0.001")
    assert metrics.precision_at_prevalence(1, 0.001, 0.001) == pytest.approx(0.5, abs=0.001)


def test_the_search_and_the_formula_agree_on_cost(lecture):
    grid, cost = lecture["grid"], lecture["false_alarms"] + 4 * lecture["misses"]
    assert lecture.says("the search lands close to it")
    assert grid[cost.argmin()] == pytest.approx(0.2, abs=0.07) and cost[20] < 1.04 * cost.min()
    assert lecture.says("it costs at least 40% more") and cost[50] > 1.4 * cost.min()


def test_a_budget_and_dear_misses_pull_opposite_ways(lecture):
    y, scores, strict = (
        lecture["y"],
        lecture["scores"],
        lecture.cell("try-budget-solution")["strict"],
    )
    assert lecture.says("a threshold above 0.75, and keeps less than a sixth of the signal")
    assert strict > 0.75 and np.mean(scores[y == 1] > strict) < 1 / 6
    assert lecture.says("Dear misses push it below 0.1")
    assert metrics.best_threshold(y, scores, 1, 20) < 0.1


def test_the_weights_and_the_derivation_of_the_ams(lecture):
    s, b = lecture["all_s"], lecture["all_b"]
    assert lecture.says("one collision in 600") and round((s + b) / s, -2) == 600
    assert "AMS 1.079, s/√b 1.079" in lecture.cell("ams-everything").text
    log_ratio = stats.poisson.logpmf(37, 37) - stats.poisson.logpmf(37, 25)
    assert metrics.ams(12, 25 - 10) == pytest.approx(np.sqrt(2 * log_ratio))


def test_significance_peaks_near_two(lecture):
    held_out = lecture["held_out"]
    s, b = selected(held_out, held_out.weights)
    curve = metrics.ams(s, b)
    best = curve.argmax()
    assert lecture.says("rises from 1.08 to a broad peak near 2, and then falls")
    assert (round(curve[0], 2), curve[-1]) == (1.08, 0) and 1.85 < curve[best] < 2.1
    assert curve[best - 8 : best + 9].min() > 0.9 * curve[best]
    assert lecture.says("about three times as much data") and round((curve[best] / 1.08) ** 2) == 3
    assert lecture.says("about 99% of the selected collisions are still background")
    assert round(b[best] / (s[best] + b[best]), 2) == 0.99
    decisions = metrics.classify(held_out.scores, THRESHOLDS[best])
    tp, fp, _, _ = metrics.confusion(held_out.y, decisions, weights=held_out.weights)
    assert (s[best], b[best]) == pytest.approx((tp, fp))


def test_more_collisions_and_resampling(lecture):
    demo = lecture.demo("significance")
    assert lecture.says("Four times the collisions doubles the AMS")
    once = bold_numbers(demo)[-1]
    assert bold_numbers(demo.set(amount=4))[-1] == pytest.approx(2 * once, abs=0.02)
    assert lecture.says("for their height, the curves differ most at high thresholds")
    resampled = demo.set(resample=True).axes[1].lines[1].get_ydata().reshape(8, -1)
    spread = resampled[:, :100].std(axis=0) / resampled[:, :100].mean(axis=0)
    assert spread[80:100].mean() > 3 * spread[20:50].mean()
