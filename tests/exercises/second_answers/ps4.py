"""ps4 in plain loops over the events and the thresholds, where the model answers keep sums."""

from tests.exercises.rewriting import SecondAnswer

ANSWERS = {}

ANSWERS["confusion"] = SecondAnswer(
    """
    def confusion(y, y_pred):
        tp = fp = fn = tn = 0
        for truth, guess in zip(y, y_pred):
            real, kept = truth == 1, guess == 1
            fake, lost = truth == -1, guess == -1
            tp += int(real * kept)
            fp += int(fake * kept)
            fn += int(real * lost)
            tn += int(fake * lost)
        return [tp, fp, fn, tn]
    """,
    {
        "fp-fn-swapped": ("zip(y, y_pred)", "zip(y_pred, y)"),
        "negatives-first": ("[tp, fp, fn, tn]", "[tn, fp, fn, tp]"),
        "right-counts-first": ("[tp, fp, fn, tn]", "[tp, tn, fp, fn]"),
        "matrix-for-counts": ("[tp, fp, fn, tn]", "np.array([[tn, fp], [fn, tp]])"),
        "classes-swapped": (
            "real, kept = truth == 1",
            "fake, lost = truth == 1",
            "fake, lost = truth == -1",
            "real, kept = truth == -1",
        ),
        "zero-one-labels": ("truth == -1, guess == -1", "truth == 0, guess == 0"),
        "zero-one-products": (
            "truth == 1, guess == 1",
            "truth, guess",
            "truth == -1, guess == -1",
            "1 - truth, 1 - guess",
        ),
        "shares-for-counts": ("[tp, fp, fn, tn]", "np.array([tp, fp, fn, tn]) / len(y)"),
    },
)

ANSWERS["precision_recall"] = SecondAnswer(
    """
    def precision_recall(y, y_pred):
        pairs = list(zip(y.tolist(), y_pred.tolist()))
        hits, alarms, misses = pairs.count((1, 1)), pairs.count((-1, 1)), pairs.count((1, -1))
        recall = hits / (hits + misses)
        if hits + alarms == 0:
            return float("nan"), recall
        return hits / (hits + alarms), recall
    """,
    {
        "fp-fn-swapped": ("hits, alarms, misses", "hits, misses, alarms"),
        "accuracy-for-precision": ("hits / (hits + alarms)", "1 - (alarms + misses) / len(y)"),
        "specificity-for-recall": ("hits / (hits + misses)", "1 - alarms / list(y).count(-1)"),
        "zero-one-labels": ("(-1, 1)", "(0, 1)", "(1, -1)", "(1, 0)"),
        "empty-precision-zero": ('float("nan")', "0"),
        "empty-precision-one": ('float("nan")', "1"),
        "empty-recall-nan": ('float("nan"), recall', 'float("nan"), float("nan")'),
        "nan-without-true-positives": ("hits + alarms == 0", "hits == 0"),
        "empty-precision-raises": ("hits + alarms == 0", "len(pairs) == 0"),
    },
)

ANSWERS["roc_curve"] = SecondAnswer(
    """
    def roc_curve(y, scores):
        negatives, positives = list(y).count(-1), list(y).count(1)
        fpr, tpr = [], []
        for t in sorted(set(scores), reverse=True) + [-np.inf]:
            kept = [label for label, score in zip(y, scores) if score > t]
            fpr.append(kept.count(-1) / negatives)
            tpr.append(kept.count(1) / positives)
        return fpr, tpr
    """,
    {
        "close-scores-merged": ("score > t", "score > t + 1e-8"),
        "axes-swapped": ("return fpr, tpr", "return tpr, fpr"),
        "end-point-missing": (" + [-np.inf]", ""),
        "curve-reversed": (
            "sorted(set(scores), reverse=True) + [-np.inf]",
            "[-np.inf] + sorted(set(scores))",
        ),
        "points-unsorted": ("sorted(set(scores), reverse=True)", "list(set(scores))"),
        "lowest-first": (", reverse=True) + [-np.inf]", ") + [np.inf]", "score > t", "score < t"),
        "wrong-totals": (" / negatives", "", " / positives", ""),
        "thresholds-skipped": (
            "sorted(set(scores), reverse=True)",
            "list(np.linspace(max(scores), min(scores), 200))",
        ),
        "ties-split": (
            "sorted(set(scores), reverse=True) + [-np.inf]",
            "range(len(y) + 1)",
            "zip(y, scores) if score > t",
            "sorted(zip(y, scores), key=lambda pair: pair[1])[::-1][:t]",
        ),
    },
)

ANSWERS["roc_auc"] = SecondAnswer(
    """
    def roc_auc(y, scores):
        area, corners = 0, []
        for t in [np.inf, *sorted(set(scores), reverse=True)]:
            kept = y[scores >= t]
            corners.append((sum(kept < 0) / sum(y < 0), sum(kept > 0) / sum(y > 0)))
        for (left, low), (right, high) in zip(corners, corners[1:]):
            area += (right - left) * (low + high) / 2
        return area
    """,
    {
        "close-scores-merged": ("scores >= t", "(scores > t) | np.isclose(scores, t)"),
        "area-above": ("(left, low), (right, high)", "(low, left), (high, right)"),
        "folded-at-half": ("return area", "return max(area, 1 - area)"),
        "widths-ignored": ("(right - left) * ", ""),
        "ties-as-losses": ("(low + high) / 2", "low"),
        "ties-as-wins": ("(low + high) / 2", "high"),
        "end-point-missing": ("np.inf, ", ""),
        "last-point-missing": ("scores >= t", "scores > t"),
        "hard-labels": ("area, corners = 0, []", "area, corners, scores = 0, [], np.sign(scores)"),
        "ties-split": (
            "[np.inf, *sorted(set(scores), reverse=True)]",
            "range(len(y) + 1)",
            "y[scores >= t]",
            "y[np.argsort(scores)[::-1][:t]]",
        ),
    },
)

ANSWERS["pr_curve"] = SecondAnswer(
    """
    def pr_curve(y, scores):
        precisions, recalls = [], []
        for s in sorted(set(scores), reverse=True):
            precision, recall = precision_recall(y, np.where(scores >= s, 1, -1))
            precisions.append(precision)
            recalls.append(recall)
        return precisions, recalls
    """,
    {
        "close-scores-merged": ("set(scores)", "set(scores := scores.round(6))"),
        "axes-swapped": ("return precisions, recalls", "return recalls, precisions"),
        "curve-reversed": (", reverse=True", ""),
        "lowest-first": (", reverse=True", "", "scores >= s", "scores <= s"),
        "zero-one-labels": (
            "precision_recall(y, np.where(scores >= s, 1, -1))",
            "y[scores >= s].mean(), y[scores >= s].sum() / y.sum()",
        ),
        "stops-at-full-recall": (
            "recalls.append(recall)",
            "recalls.append(recall)\n        if recall == 1:\n            break",
        ),
        "end-point-added": ("= [], []", "= [1], [0]"),
        "strict-comparison": ("scores >= s", "scores > s"),
        "ties-split": ("set(scores)", "scores"),
    },
)

ANSWERS["average_precision"] = SecondAnswer(
    """
    def average_precision(y, scores):
        P, R = pr_curve(y, scores)
        total = R[0] * P[0]
        for k in range(1, len(P)):
            total += (R[k] - R[k - 1]) * P[k]
        return total
    """,
    {
        "close-scores-merged": ("pr_curve(y, scores)", "pr_curve(y, scores.astype(np.float32))"),
        "first-step-missing": ("R[0] * P[0]", "0"),
        "plain-mean": ("R[0] * P[0]", "P[0] / len(P)", "(R[k] - R[k - 1]) * P[k]", "P[k] / len(P)"),
        "earlier-precision": ("* P[k]", "* P[k - 1]"),
        "interpolated": ("* P[0]", "* max(P)", "* P[k]", "* max(P[k:])"),
        "trapezoid": ("* P[k]", "* (P[k] + P[k - 1]) / 2"),
        "ties-split": ("pr_curve(y, scores)", "pr_curve(y, scores.argsort().argsort())"),
    },
)

ANSWERS["precision_at_prevalence"] = SecondAnswer(
    """
    def precision_at_prevalence(tpr, fpr, prevalence):
        before = prevalence / (1 - prevalence)
        odds = before * tpr / fpr
        return odds / (1 + odds)
    """,
    {
        "prevalence-ignored": ("before * ", ""),
        "negatives-unweighted": (" / (1 - prevalence)", ""),
        "prevalence-of-negatives": ("prevalence / (1 - prevalence)", "1 / prevalence - 1"),
        "rejected-negatives": ("/ fpr", "/ (1 - fpr)"),
        "odds-for-share": (" / (1 + odds)", ""),
    },
)

ANSWERS["best_threshold"] = SecondAnswer(
    """
    def best_threshold(y, scores, cost_fp, cost_fn):
        levels = sorted(set(scores))
        between = [(low + high) / 2 for low, high in zip(levels, levels[1:])]
        least = best = np.inf
        for t in [np.inf, *between[::-1], -np.inf]:
            tp, fp, fn, tn = np.bincount(2 * ~(scores > t) + (y < 0), minlength=4)
            cost = fp * cost_fp + fn * cost_fn
            if cost < least:
                least, best = cost, t
        return best
    """,
    {
        "close-scores-merged": ("(low + high) / 2", "round((low + high) / 2, 6)"),
        "cost-for-threshold": ("return best", "return least"),
        "probability-rule": ("return best", "return 1 / (1 + cost_fn / cost_fp)"),
        "threshold-included": ("(low + high) / 2", "high", "scores > t", "scores >= t"),
        "costs-swapped": ("tp, fp, fn, tn", "tp, fn, fp, tn"),
        "costs-ignored": ("fp * cost_fp + fn * cost_fn", "fp + fn"),
        "rates-for-counts": (
            "fp * cost_fp",
            "fp / (fp + tn) * cost_fp",
            "fn * cost_fn",
            "fn / (fn + tp) * cost_fn",
        ),
        "thresholds-skipped": ("between[::-1]", "np.linspace(levels[-1], levels[0], 50)"),
        "never-selects-everything": (", -np.inf]", "]"),
        "never-selects-nothing": ("[np.inf, ", "["),
        "ties-split": (
            "set(scores)",
            "scores",
            "t in [np.inf, *between[::-1], -np.inf]",
            "k, t in enumerate([np.inf, *between[::-1], -np.inf])",
            "scores > t",
            "(-scores).argsort().argsort() < k",
        ),
    },
)

ANSWERS["ams"] = SecondAnswer(
    """
    import math

    def ams(s, b):
        total, expected = s + b + 10, b + 10
        log_ratio = math.log(1 + s / expected)
        return (2 * total * log_ratio - 2 * s) ** 0.5
    """,
    {
        "ten-missing": ("s + b + 10, b + 10", "s + b, b"),
        "ten-only-in-logarithm": ("s + b + 10", "s + b"),
        "small-signal-limit": ("2 * total * log_ratio - 2 * s", "s * s / expected"),
        "root-missing": (" ** 0.5", ""),
        "two-missing": ("2 * total", "total", "2 * s", "s"),
        "bracket-misplaced": ("2 * s", "s"),
        "one-added-twice": ("math.log(", "math.log1p("),
        "base-two": ("s / expected)", "s / expected, 2)"),
    },
)
