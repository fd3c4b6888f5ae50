"""The numbers and claims of lecture 6, on simulated and on published data."""

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit, logit

from helpers import metrics
from helpers.data import simulate_higgs
from helpers.demos.figures_of_merit import score_events
from helpers.demos.figures_of_merit.reliability import share_with_interval
from helpers.demos.figures_of_merit.significance import THRESHOLDS, selected
from tests.lectures.captions import bold_numbers, labelled_line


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
    assert lecture.says("Of these, 12 are in the right order and one is tied")
    gaps = scores[labels == 1][:, None] - scores[labels == -1]
    assert (gaps.size, np.sum(gaps > 0), np.sum(gaps == 0)) == (16, 12, 1)
    assert metrics.roc_auc(labels, scores) == 12.5 / 16
    assert lecture.says("| precision | $1$ | $1$ | $3/5$ | $4/6$ |") and lecture.says("approx 0.82")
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
    assert lecture.says("prevalence of 0.001, the FPR would have to be about 0.001 or less")
    assert metrics.precision_at_prevalence(1, 0.001, 0.001) == pytest.approx(0.5, abs=0.001)


def test_the_search_and_the_formula_agree_on_cost(lecture):
    grid, cost = lecture["grid"], lecture["false_alarms"] + 4 * lecture["misses"]
    assert lecture.says("best threshold is below 0.3") and lecture.says("within 4% of the least")
    assert grid[cost.argmin()] == pytest.approx(0.2, abs=0.07) and cost[20] < 1.04 * cost.min()
    assert lecture.says("0.5 costs at least 40% more") and cost[50] > 1.4 * cost.min()


def test_a_limit_and_expensive_misses_pull_opposite_ways(lecture):
    y, scores, strict = (
        lecture["y"],
        lecture["scores"],
        lecture.cell("try-budget-solution")["strict"],
    )
    assert lecture.says("a threshold above 0.75, and keeps less than a sixth of the signal")
    assert strict > 0.75 and np.mean(scores[y == 1] > strict) < 1 / 6
    assert lecture.says("Expensive misses push it below 0.1")
    assert metrics.best_threshold(y, scores, 1, 20) < 0.1


def test_the_weights_and_the_derivation_of_the_ams(lecture):
    s, b = lecture["all_s"], lecture["all_b"]
    assert lecture.says("one collision in 600") and round((s + b) / s, -2) == 600
    assert "AMS 1.079, simple formula 1.079" in lecture.cell("ams-everything").text
    log_ratio = stats.poisson.logpmf(37, 37) - stats.poisson.logpmf(37, 25)
    assert metrics.ams(12, 25 - 10) == pytest.approx(np.sqrt(2 * log_ratio))


def test_the_simple_formula_is_the_limit_and_trades_one_percent_for_two(lecture):
    assert lecture.says(r"&= N_b\,(z^2 - z^3)")
    for z in (0.1, 0.01):
        assert 2 * ((1 + z) * (z - z**2 / 2) - z) == pytest.approx(z**2 - z**3)
        assert metrics.ams(z * 1e6, 1e6) ** 2 == pytest.approx(1e6 * z**2, rel=z)
    assert lecture.says(r"$\sqrt{0.98} \approx 0.99$, losing 1% of the selected signal")
    assert metrics.ams(990, 979_000) > metrics.ams(1000, 1e6) > metrics.ams(990, 981_000)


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
    assert lecture.says("Four times the collisions about doubles the AMS")
    once = bold_numbers(demo)[-1]
    assert bold_numbers(demo.set(amount=4))[-1] == pytest.approx(2 * once, abs=0.02)
    assert lecture.says("to their height, the curves differ most at high thresholds")
    resampled = demo.set(resample=True).axes[1].lines[1].get_ydata().reshape(8, -1)
    spread = resampled[:, :100].std(axis=0) / resampled[:, :100].mean(axis=0)
    assert spread[80:100].mean() > 3 * spread[20:50].mean()


def test_the_rule_that_selects_30_and_95(lecture):
    y = np.repeat([1, -1], [50, 950])
    predicted = np.repeat([1, -1, 1, -1], [30, 20, 95, 855])
    assert lecture.says("= 0.885$") and metrics.accuracy(y, predicted) == 0.885
    precisions = metrics.precision_at_prevalence(*metrics.tpr_fpr(y, predicted), [0.5, 0.01])
    assert all(lecture.says(rf"| ${100 * precision:.0f}\%$ |") for precision in precisions)


def test_the_rates_change_when_the_events_within_a_class_do(lecture):
    assert lecture.says("The plain FPR would overstate $N_b$ by more than half")
    y, predicted, weights = lecture["y"], lecture["predicted"], lecture["event_weights"]
    background = weights[(y == -1) & (predicted == 1)].sum()
    assert lecture["weighted_fpr"] * lecture["all_b"] == pytest.approx(background)
    assert lecture["plain_fpr"] * lecture["all_b"] > 1.5 * background


def test_the_counts_of_30_and_100(lecture):
    assert lecture.says("reaches 130 in only about 2 experiments of 1,000")
    assert round(1000 * stats.poisson.sf(129, 100)) == 2
    assert lecture.says(f"For 30 and 100 that gives $Z = {metrics.ams(30, 100 - 10):.2f}$")
    assert stats.norm.isf(stats.poisson.sf(129, 100)) == pytest.approx(2.87, abs=0.05)


def test_the_diagram_holds_the_bin_that_the_lecture_computes(lecture):
    y, scores, in_bin = lecture["y"], lecture["scores"], lecture["in_bin"]
    mean_score, share = labelled_line(lecture.demo("reliability"), "our model")[:, 8]
    assert (mean_score, share) == pytest.approx((scores[in_bin].mean(), np.mean(y[in_bin] == 1)))
    assert lecture.says("The share is lower than the score") and 0.03 < mean_score - share < 0.1


def test_scaling_the_weights_spoils_the_calibration_and_not_the_area(lecture):
    demo, y, scores = lecture.demo("reliability"), lecture["y"], lecture["scores"]
    assert lecture.says("on average within 0.03 of the shares") and bold_numbers(demo)[0] < 0.03
    assert lecture.says("The curve becomes flatter than the diagonal") and lecture.says(
        "steeper near 0.5"
    )
    for name, factor in [("multiplied by 3", 3), ("divided by 3", 1 / 3)]:
        gap, area, *_ = bold_numbers(demo.set(weights=name))
        assert gap > 0.08 and area == round(metrics.roc_auc(y, expit(factor * logit(scores))), 2)
        low, high = np.interp([0.35, 0.65], *labelled_line(demo, "our model"))
        assert (high - low < 0.3) == (factor > 1)


def test_a_rarer_signal_lowers_the_diagram_and_dividing_the_odds_repairs_it(lecture):
    y, scores = lecture["y"], lecture["scores"]
    counted = np.where(y == 1, 0.1, 1)
    mean_score, share = labelled_line(lecture.demo("reliability").set(rarer=True), "our model")
    assert lecture.says("the curve falls far below the diagonal") and np.all(
        share < 0.6 * mean_score
    )
    in_bin = lecture["in_bin"]
    assert share[8] == pytest.approx(np.average(y[in_bin] == 1, weights=counted[in_bin]))

    assert lecture.says(r"divide the predicted odds $\hat p / (1 - \hat p)$ by ten")
    repaired = expit(logit(scores) - np.log(10))
    excess = np.bincount((10 * repaired).astype(int), counted * (repaired - (y == 1)))
    assert np.abs(excess).sum() / counted.sum() < 0.01


def test_more_bins_have_longer_bars(lecture):
    assert lecture.says("each holds fewer events, so the bars grow")
    demo, lengths = lecture.demo("reliability"), []
    for bins in ("5", "10", "20"):
        low, high, _ = labelled_line(demo.set(bins=bins), "95% interval")[1].reshape(-1, 3).T
        lengths.append(np.mean(high - low))
    assert np.all(np.diff(lengths) > 0)


@pytest.mark.parametrize(("n", "share"), [(100, 0.8), (1000, 0.05), (400, 0.5)])
def test_a_bar_covers_the_true_share_about_95_times_in_100(n, share):
    signal = np.arange(n + 1.0)
    _, low, high = share_with_interval(signal, n - signal)
    covered = (low <= share) & (share <= high)
    assert stats.binom.pmf(signal, n, share) @ covered == pytest.approx(0.95, abs=0.015)


def test_the_fullest_bin_fits_its_panel(lecture):
    demo = lecture.demo("reliability").set(weights="multiplied by 3", bins="5", rarer=True)
    spread = demo.axes[1]
    assert 50 < spread.patches[0].get_xy()[:, 1].max() < spread.get_ylim()[1]
