"""The cheapest threshold, found and counted by the student's own functions."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from helpers import metrics
from helpers.demos import DATA, FIT, GUIDE, SIGNAL, Choice, Integer, LiveFigure

__all__ = ["cheapest_cut"]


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
