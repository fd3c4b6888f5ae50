"""Other answers to ps4. A wrong one is (function, the mistake's id, its share of the points)."""

import math
from collections import Counter
from itertools import groupby

import numpy as np
import pandas as pd
import scipy.special
import scipy.stats

SEEDS = 6


def counts_by_counter(y, p):
    seen = Counter(zip(y.tolist(), p.tolist(), strict=True))
    return seen[1, 1], seen[-1, 1], seen[1, -1], seen[-1, -1]


def counts_after_recoding_in_place(y, p):
    y[y < 0], p[p < 0] = 0, 0
    return y @ p, (1 - y) @ p, y @ (1 - p), (1 - y) @ (1 - p)


def precision_recall_with(empty):
    def answer(y, p):
        tp, fp, fn, _ = counts_by_counter(y, p)
        return tp / (tp + fp) if tp + fp or empty == "raise" else empty, tp / (tp + fn)

    return answer


def roc_at(y, scores, thresholds):
    selected = scores > np.asarray(thresholds)[:, None]
    return selected[:, y < 0].mean(axis=1), selected[:, y > 0].mean(axis=1)


def roc_with_repeats(y, scores):
    return roc_at(y, scores, [np.inf, *np.sort(scores)[::-1], -np.inf])


def roc_of_corners(y, scores):
    points = np.array(roc_at(y, scores, [*np.unique(scores)[::-1], -np.inf]))
    dx, dy = np.diff(points)
    turns = np.abs(dx[:-1] * dy[1:] - dx[1:] * dy[:-1]) > 1e-12
    return points[:, np.r_[True, turns, True]].astype(np.float32)


def roc_by_walking(y, scores):
    points = [(0, 0)]
    for _, tie in groupby(sorted(zip(-scores, y, strict=True)), key=lambda pair: pair[0]):
        labels = [label for _, label in tie]
        fpr, tpr = points[-1]
        points.append((fpr + labels.count(-1) / sum(y < 0), tpr + labels.count(1) / sum(y > 0)))
    return zip(*points, strict=True)


def roc_in_order(y, order):
    ranked = y[order]
    return [np.r_[0, np.cumsum(ranked == c)] / np.sum(y == c) for c in (-1, 1)]


def auc_by_ranks(y, scores, method="average"):
    positives, negatives = np.sum(y > 0), np.sum(y < 0)
    ranks = scipy.stats.rankdata(scores, method)[y > 0]
    return (ranks.sum() - positives * (positives + 1) / 2) / (positives * negatives)


def pr_at(y, scores, thresholds):
    hits = [y[scores >= s] > 0 for s in thresholds]
    return [h.mean() for h in hits], [h.sum() / np.sum(y > 0) for h in hits]


def pr_by_loop(y, scores):
    return pr_at(y, scores, sorted(set(scores), reverse=True))


def pr_by_pandas(y, scores):
    totals = pd.Series(y > 0).groupby(scores).agg(["sum", "size"])[::-1].cumsum()
    return totals["sum"] / totals["size"], totals["sum"] / np.sum(y > 0)


def pr_at_first_of_each_tie(y, scores):
    order = np.argsort(-scores)
    tp, first = np.cumsum(y[order] > 0), np.unique(-scores[order], return_index=True)[1]
    return tp[first] / (first + 1), tp[first] / tp[-1]


def ap_by_loop(y, scores):
    total = previous = 0
    for precision, recall in zip(*pr_by_loop(y, scores), strict=True):
        total, previous = total + (recall - previous) * precision, recall
    return total


def ap_by_trapezoids_from_one(y, scores):
    precision, recall = pr_by_loop(y, scores)
    return np.trapezoid([1, *precision], [0, *recall])


def ap_one_event_at_a_time(y, scores):
    hits = y[np.argsort(scores)[::-1]] > 0
    return np.mean(np.arange(1, hits.sum() + 1) / (np.flatnonzero(hits) + 1))


def cheapest_of(candidates, rule=np.greater, pick=np.argmin):
    def answer(y, scores, cost_fp, cost_fn):
        thresholds = np.asarray(candidates(np.unique(scores)))
        kept = rule(scores, thresholds[:, None])
        costs = cost_fp * kept[:, y < 0].sum(axis=1) + cost_fn * (~kept[:, y > 0]).sum(axis=1)
        return thresholds[pick(costs)]

    return answer


def midpoints(distinct):
    return (distinct[1:] + distinct[:-1]) / 2


def every_cut(distinct):
    return [distinct[0] - 1, *distinct]


def cut_between_sorted_events(y, scores, cost_fp, cost_fn):
    order = np.argsort(scores)
    costs = np.r_[0, np.cumsum(np.where(y[order] > 0, cost_fn, -cost_fp))]
    return np.r_[-np.inf, midpoints(scores[order]), np.inf][costs.argmin()]


def costs_in_the_dtype_of_the_scores(y, scores, cost_fp, cost_fn):
    return cheapest_of(every_cut)(y, scores, *np.array([cost_fp, cost_fn], dtype=scores.dtype))


RIGHT = {
    "confusion": [
        counts_by_counter,
        lambda y, p: np.bincount(2 * (p < 0) + (y < 0), minlength=4),
        lambda y, p: ((1 + a * y) @ (1 + b * p) / 4 for b in (1, -1) for a in (1, -1)),
    ],
    "precision_recall": [
        precision_recall_with(math.nan),
        lambda y, p: np.array([np.mean(y[p > 0] > 0), np.mean(p[y > 0] > 0)]),
    ],
    "roc_curve": [roc_with_repeats, roc_of_corners, roc_by_walking],
    "roc_auc": [
        auc_by_ranks,
        lambda y, s: np.mean(np.heaviside(s[y > 0, None] - s[y < 0], 0.5)),
        lambda y, s: np.trapezoid(*roc_with_repeats(y, s)[::-1]),
    ],
    "pr_curve": [pr_by_loop, pr_by_pandas],
    "average_precision": [
        ap_by_loop,
        lambda y, s: np.mean([np.mean(y[s >= t] > 0) for t in s[y > 0]]),
    ],
    "precision_at_prevalence": [
        lambda tpr, fpr, p: 1 / (1 + fpr / tpr * (1 / p - 1)),
        lambda tpr, fpr, p: scipy.special.expit(scipy.special.logit(p) + math.log(tpr / fpr)),
    ],
    "best_threshold": [
        cheapest_of(every_cut),
        cheapest_of(lambda s: [np.inf, *midpoints(s)[::-1], -np.inf]),
        cheapest_of(lambda s: [*np.nextafter(s, -np.inf), s[-1]]),
        cheapest_of(lambda s: [*(s - 1e-9), np.inf]),
    ],
    "ams": [
        lambda s, b: math.sqrt(2 * ((s + b + 10) * math.log(1 + s / (b + 10)) - s)),
        lambda s, b: (2 * scipy.special.kl_div(s + b + 10, b + 10)) ** 0.5,
        lambda s, b: np.sqrt(2 * (s + b + 10) * (np.log(s + b + 10) - np.log(b + 10)) - 2 * s),
    ],
}

WRONG = {
    "confusion": [
        (lambda y, p: counts_by_counter(p, y), "fp-fn-swapped", 0),
        (lambda y, p: counts_by_counter(-y, -p), "classes-swapped", 0),
        (lambda y, p: np.array(counts_by_counter(y, p))[[0, 3, 1, 2]], "right-counts-first", 0),
        (lambda y, p: [counts_by_counter(y, p)[k] for k in (0, 1, 3, 2)], "wrong-order", 0),
        (lambda y, p: np.reshape(counts_by_counter(y, p), (2, 2)), "matrix-for-counts", 0),
        (lambda y, p: np.bincount(2 * (p < 0) + (y < 0)), "wrong-shape", 0),
        (counts_after_recoding_in_place, "changes-argument", 0.5),
    ],
    "precision_recall": [
        (precision_recall_with(0), "empty-precision-zero", 0.5),
        (precision_recall_with(1), "empty-precision-one", 0.5),
        (precision_recall_with("raise"), "empty-precision-raises", 0.5),
        (precision_recall_with(None), "wrong-shape", 0.5),
        (
            lambda y, p: np.sum(y + p == 2) / (np.array([sum(p > 0), sum(y > 0)]) + 1e-12),
            "empty-precision-zero",
            0.5,
        ),
    ],
    "roc_curve": [
        (lambda y, s: roc_of_corners(-y, s), "axes-swapped", 0),
        (lambda y, s: roc_at(y, s, np.unique(s)[::-1]), "end-point-missing", 0),
        (lambda y, s: roc_at(y, s, np.unique(s)), "curve-reversed", 0),
        (lambda y, s: roc_with_repeats(y, -s), "lowest-first", 0),
        (lambda y, s: roc_at(y, s, np.linspace(1, 0, 101)), "thresholds-skipped", 0),
        (lambda y, s: roc_with_repeats(y, s.round(6)), "close-scores-merged", 0.5),
        (lambda y, s: roc_at(y, s, [np.inf, *s, -np.inf]), "points-unsorted", 0),
        (lambda y, s: roc_in_order(y, np.argsort(s)[::-1]), "ties-split", 0.5),
        (lambda y, s: roc_in_order(y, np.lexsort((y, -s))), "ties-split", 0.5),
        (lambda y, s: roc_in_order(y, np.arange(len(y))), None, 0),
        (lambda y, s: ([0, 1], [0, 1]), None, 0),
        (lambda y, s: np.transpose(roc_with_repeats(y, s)), "wrong-shape", 0),
    ],
    "roc_auc": [
        (lambda y, s: np.trapezoid(*roc_with_repeats(y, s)), "area-above", 0),
        (lambda y, s: auc_by_ranks(y, np.sign(s)), "hard-labels", 0),
        (lambda y, s: auc_by_ranks(y, s, "ordinal"), "ties-split", 0.5),
        (
            lambda y, s: np.trapezoid(*roc_in_order(y, np.lexsort((y, -s)))[::-1]),
            "ties-as-losses",
            0.5,
        ),
        (lambda y, s: auc_by_ranks(y, s.round(6)), "close-scores-merged", 0.5),
        (
            lambda y, s: np.trapezoid(*roc_at(y, s, np.unique(s)[::-1])[::-1]),
            "last-point-missing",
            0,
        ),
        (lambda y, s: -auc_by_ranks(y, s), "sign-flipped", 0),
    ],
    "pr_curve": [
        (lambda y, s: pr_at(y, s, np.unique(s)), "curve-reversed", 0),
        (lambda y, s: pr_at(y, s, [np.inf, *np.unique(s)[::-1]]), "end-point-added", 0),
        (lambda y, s: pr_at(y, s, np.sort(s)[::-1]), "ties-split", 0.5),
        (pr_at_first_of_each_tie, None, 0.5),
    ],
    "average_precision": [
        (ap_by_trapezoids_from_one, "trapezoid", 0),
        (ap_one_event_at_a_time, "ties-split", 0.5),
        (lambda y, s: np.mean(pr_by_loop(y, s)[0]), "plain-mean", 0),
        (
            lambda y, s: np.diff(pr_by_loop(y, s)[1]) @ pr_by_loop(y, s)[0][1:],
            "first-step-missing",
            0,
        ),
    ],
    "precision_at_prevalence": [
        (lambda tpr, fpr, p: tpr / (tpr + fpr / p), "negatives-unweighted", 0),
        (
            lambda tpr, fpr, p: p * tpr / (p * tpr + (1 - p) * fpr + 1e-9),
            "epsilon-in-denominator",
            0,
        ),
    ],
    "best_threshold": [
        (cheapest_of(every_cut, rule=np.greater_equal), "threshold-included", 0),
        (lambda y, s, a, b: cheapest_of(every_cut)(y, s, b, a), "costs-swapped", 0),
        (cheapest_of(lambda s: s), "never-selects-everything", 0.5),
        (cheapest_of(lambda s: [0, *s]), "never-selects-everything", 0.5),
        (cheapest_of(lambda s: s - 1e-9), "never-selects-nothing", 0.5),
        (cheapest_of(midpoints), "never-selects-everything", 0.5),
        (cheapest_of(lambda s: [*(s - 1e-6), np.inf]), "close-scores-merged", 0.5),
        (costs_in_the_dtype_of_the_scores, "integer-truncation", 0.5),
        (cut_between_sorted_events, "ties-split", 0.5),
        (cheapest_of(every_cut, pick=np.argmax), None, 0),
        (cheapest_of(lambda s: np.linspace(s[0] - 1, s[-1], 1000)), "thresholds-skipped", 0),
        (lambda y, s, a, b: 0.5, None, 0),
    ],
    "ams": [
        (lambda s, b: math.sqrt(2 * ((s + b) * math.log(1 + s / b) - s)), "ten-missing", 0),
        (
            lambda s, b: np.sqrt(2 * ((s + b + 10) * np.log10(1 + s / (b + 10)) - s)),
            "not-finite",
            0,
        ),
        (lambda s, b: s / math.sqrt(s + b), None, 0),
    ],
}

EQUIVALENT_MUTANTS = {}
