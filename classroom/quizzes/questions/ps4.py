"""Figures of merit."""

import numpy as np
from numpy.random import Generator

from classroom.quizzes.declaration import Ask, calculation, wrong_line
from classroom.quizzes.printed_numbers import fraction, shown, table
from classroom.quizzes.questions.small_numbers import (
    different,
    labels,
    one_of,
    whole,
    with_signs,
)


@calculation("confusion", ["fp-fn-swapped", "negatives-first", "classes-swapped"])
def confusion_counts(rng: Generator) -> Ask:
    """The second word says what was predicted, and the first whether that was right. So a false
    positive has the label −1 and the prediction +1."""
    counts = rng.permutation(one_of(rng, [1, 2, 3, 4], [1, 2, 3, 5], [0, 2, 3, 4]))
    y, y_pred = rng.permutation(np.repeat([[1.0, 1], [-1, 1], [1, -1], [-1, -1]], counts, 0)).T
    return Ask(
        "What are the counts (TP, FP, FN, TN) of true positives, false positives, false negatives "
        "and true negatives?" + table({"label": with_signs(y), "prediction": with_signs(y_pred)}),
        y,
        y_pred,
    )


@calculation(
    "precision_recall",
    ["fp-fn-swapped", "accuracy-for-precision", "specificity-for-recall"],
    style=fraction,
    choices=3,
)
def precision_or_recall(rng: Generator) -> Ask:
    """Both count the signal events that are selected. Precision divides them by all that are
    selected, and recall by all the signal events."""
    counts = tp, fp, fn, _ = different(rng, 1, 15, 4).astype(int)
    y, y_pred = np.repeat([[1.0, 1], [-1, 1], [1, -1], [-1, -1]], counts, 0).T
    place = rng.integers(2)
    return Ask(
        f"Of {len(y)} events, {tp + fn} are signal. A cut selects {tp + fp} events, and the signal "
        f"makes up {tp} of those. What is the cut's {('precision', 'recall')[place]}?",
        y,
        y_pred,
        part=lambda pair: pair[place],
    )


@calculation(
    "roc_auc",
    ["area-above", "ties-as-losses", "ties-as-wins", "end-point-missing", "last-point-missing",
     "hard-labels"],
    style=fraction,
)  # fmt: skip
def area_under_the_curve(rng: Generator) -> Ask | None:
    """The area is the share of all pairs of a positive and a negative in which the positive has
    the higher score. A tied pair counts ½."""
    y, scores = labels(rng, *one_of(rng, (3, 3), (3, 4), (4, 3))), whole(rng, 1, 9, 7) / 10
    scores = np.sort(scores[: len(y)])[::-1]
    if not 1 <= np.sum(scores[y == 1, None] == scores[y == -1]) <= 2:
        return None
    data = table({"score": scores, "label": with_signs(y)})
    return Ask(f"What is the area under the ROC curve of these scores?{data}", y, scores)


@calculation("precision_at_prevalence", style=fraction)
def precision_in_a_population(rng: Generator) -> Ask:
    """Of 100 people, count the ill who are flagged and the healthy who are flagged. The precision
    is the first count's share of the two."""
    tpr, fpr = one_of(rng, 40, 50, 60, 70, 75, 80, 90), one_of(rng, 5, 10, 15, 20, 25, 30, 40)
    prevalence = one_of(rng, 5, 10, 20, 25, 30, 40, 60, 70, 75, 80)
    return Ask(
        f"A test for an illness has a true positive rate of {tpr}% and a false positive rate of "
        f"{fpr}%. What is its precision in a clinic where {prevalence}% of the patients are ill?",
        tpr / 100,
        fpr / 100,
        prevalence / 100,
    )


@wrong_line(
    "roc_curve",
    """
    def roc_curve(y, scores):
        falling = np.unique(scores)[::-1]
        all_thresholds = np.append(np.inf, falling)
        selected = scores >= all_thresholds[:, None]
        fpr, tpr = (selected[:, y == k].mean(axis=1) for k in (-1, 1))
        return fpr, tpr
    """,
    {
        "points-unsorted": ("np.unique(scores)[::-1]", "np.array(scores)"),
        "end-point-missing": ("np.append(np.inf, falling)", "np.array(falling)"),
        "wrong-totals": ("selected[:, y == k]", "(selected & (y == k))"),
        "axes-swapped": ("return fpr, tpr", "return tpr, fpr"),
    },
)
def tracing_the_curve(rng: Generator) -> Ask:
    y, scores = labels(rng, 2, 2), different(rng, 1, 9, 4)
    return Ask(
        "This function should return the false and then the true positive rates along the whole "
        f"ROC curve. For the labels {shown(y)} and the scores {shown(scores)}, its first "
        "result is",
        y,
        scores,
        part=lambda curve: curve[0],
    )
