"""The figures of problem set 4, and the cheapest threshold by the student's own functions."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from helpers import metrics
from helpers.demos import (
    BACKGROUND,
    DATA,
    FIT,
    GUIDE,
    SERIES,
    SIGNAL,
    TEST,
    TRAINING,
    Choice,
    Integer,
    LiveFigure,
    show,
)

__all__ = ["cheapest_cut", "draw_curves", "draw_scores", "draw_windows"]

SPANS = {"mass": (-100, 0), "transverse mass": (-120, 0), "jet pair": (0, 1600)}


def draw_scores(y: np.ndarray, scores: Mapping[str, np.ndarray], cuts: Mapping[str, float]) -> None:
    """Each proposed score as a histogram of each class, with its cut."""
    figure, axes = plt.subplots(1, len(SPANS), figsize=(10, 3.3))
    for ax, (name, span) in zip(axes, SPANS.items(), strict=True):
        for kind, label, role in [("background", -1, BACKGROUND), ("signal", 1, SIGNAL)]:
            shown = scores[name][y == label].clip(*span)
            ax.hist(shown, 20, range=span, histtype="stepfilled", log=True, label=kind, **role.area)
        ax.axvline(cuts[name], label="proposed cut", **GUIDE.line)
        ax.set(xlabel="score (GeV)", title=name)
    axes[0].set(ylabel="simulated events")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    show(figure, "Histograms of three scores. Signal scores higher, but background outnumbers it.")


def draw_curves(
    y: np.ndarray,
    scores: Mapping[str, np.ndarray],
    roc_curve: Callable[..., Any],
    pr_curve: Callable[..., Any],
) -> None:
    """The ROC and precision-recall curves of each score, by the student's own functions."""
    figure, (roc, pr) = plt.subplots(1, 2, figsize=(10, 4))
    for (name, score), role in zip(scores.items(), SERIES, strict=False):
        fpr, tpr = map(list, roc_curve(y, score))
        precision, recall = map(list, pr_curve(y, score))
        roc.plot(fpr, tpr, label=name, **role.line)
        pr.plot(recall, precision, drawstyle="steps-pre", **role.line)
    roc.plot([0, 1], [0, 1], **GUIDE.line)
    pr.axhline(np.mean(y > 0), **GUIDE.line)
    roc.set(xlabel="false positive rate", ylabel="true positive rate", title="ROC, simulated")
    pr.set(xlabel="recall", ylabel="precision", ylim=(0, 1.02), title="precision and recall")
    figure.legend(loc="outside upper center", ncols=3)
    show(figure, "The mass has the best ROC curve. The jet pair has the worst, but starts precise.")


def draw_windows(widths: np.ndarray, significance: Mapping[str, np.ndarray]) -> None:
    """The AMS of each mass window, on the student's events and then on fresh ones."""
    figure, ax = plt.subplots()
    for (name, values), role in zip(significance.items(), [TRAINING, TEST], strict=True):
        ax.semilogx(widths, values, label=name, **role.line)
    ax.set(xlabel="half-width of the window around 125 GeV (GeV)", ylabel="AMS, simulated")
    figure.legend(loc="outside upper center", ncols=2)
    show(figure, "The small sample has a spike at a tiny width. The large one has one broad peak.")


def cheapest_cut(
    y: np.ndarray,
    scores: Mapping[str, np.ndarray],
    confusion: Callable[..., Any],
    roc_curve: Callable[..., Any],
    best_threshold: Callable[..., Any],
) -> LiveFigure:
    """A false alarm costs 1. As a miss costs more, where on the ROC curve should one work?"""
    positives, negatives = int(np.sum(y > 0)), int(np.sum(y < 0))
    curves = {name: [list(rates) for rates in roc_curve(y, s)] for name, s in scores.items()}
    sweeps = {name: metrics.threshold_sweep(y, s)[1:] for name, s in scores.items()}

    live = LiveFigure(
        "On the left, a ROC curve of simulated events with its cheapest point, and the line of "
        "equal cost through it. On the right, the total cost against the number of events kept.",
        columns=2,
    )
    plane, bill = live.axes
    plane.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.04), title=f"{len(y):,} simulated events")
    plane.set(xlabel="false positive rate", ylabel="true positive rate")
    bill.set(xlim=(-0.02 * len(y), 1.02 * len(y)), ylim=(0, 2), xlabel="events kept")
    bill.set(ylabel="relative cost", title="1 = the cheaper of all and nothing")
    bill.axhline(1, **GUIDE.line)
    curve, costs = (
        live.line(plane, label="your ROC curve", **FIT.line),
        live.line(bill, **DATA.line),
    )
    level = live.line(
        plane, label="equal cost", **DATA.line | {"linestyle": "--", "linewidth": 1.4}
    )
    on_curve = live.line(plane, label="your threshold", markersize=11, **SIGNAL.points)
    on_bill = live.line(bill, markersize=11, **SIGNAL.points)
    live.legend()

    # A right answer may be a slow one.
    @lru_cache(maxsize=256)
    def counts(score: str, miss: int) -> tuple[float, ...]:
        t = float(best_threshold(y, scores[score], 1.0, float(miss)))
        return tuple(map(float, confusion(y, np.where(scores[score] > t, 1.0, -1.0))))

    def update(score: str, miss: int) -> str:
        tp, fp, fn, _ = counts(score, miss)
        fpr, tpr, cost = fp / negatives, tp / positives, fp + miss * fn
        slope, trivial = negatives / (miss * positives), min(negatives, miss * positives)
        curve.set_data(*curves[score])
        level.set_data([-0.1, 1.1], tpr + slope * (np.array([-0.1, 1.1]) - fpr))
        on_curve.set_data([fpr], [tpr])
        every_tp, every_fp = sweeps[score]
        costs.set_data(every_tp + every_fp, (every_fp + miss * (positives - every_tp)) / trivial)
        on_bill.set_data([tp + fp], [cost / trivial])
        return (
            f"Your threshold keeps **{tp + fp:,.0f} events**, with {fp:,.0f} false alarms and "
            f"{fn:,.0f} misses, for a **cost of {cost:,.0f}**. Keeping nothing costs "
            f"{miss * positives:,}, and keeping everything {negatives:,}. The dashed line's slope "
            f"is **{slope:.2f}**."
        )

    return live.start(
        update,
        score=Choice("Score", list(scores)),
        miss=Integer("Cost of a miss", 1, 60, 5),
    )
