"""One threshold, seen in the scores, the confusion matrix, the ROC curve and the PR curve."""

import numpy as np

from helpers.demos import BACKGROUND, FIT, GUIDE, SIGNAL, LiveFigure, histogram
from helpers.demos.figures_of_merit import panels
from helpers.demos.figures_of_merit.events import ScoredEvents, score_events
from helpers.metrics import average_precision, classify, confusion, pr_curve, roc_auc, roc_curve

# The centres of the matrix's cells, in the order that `confusion` returns them.
CELLS = {"TP": (0, 0), "FP": (1, 0), "FN": (0, 1), "TN": (1, 1)}
SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2


def moving_threshold(events: ScoredEvents | None = None) -> LiveFigure:
    """Four linked views of the rule score > t."""
    events = events or score_events()
    y, scores = events.y, events.scores
    live = LiveFigure(
        "Four linked panels: histograms of the scores of signal and background with a threshold, "
        "the confusion matrix, the ROC curve and the precision-recall curve. Raising the threshold "
        "moves a dot down the ROC curve and towards higher precision and lower recall.",
        columns=4,
        size=(10, 3.3),
        width_ratios=[1.25, 1, 1, 1],
    )
    spread, matrix, roc, pr = live.axes
    for counts, role, name in zip(
        events.histograms(panels.EDGES), [SIGNAL, BACKGROUND], ["signal", "background"], strict=True
    ):
        spread.fill(*histogram(panels.EDGES, counts).T, **role.area, label=name)
    spread.set(xlim=panels.UNIT, xlabel="score", ylabel="events", title=events.short_label)
    spread.set_ylim(bottom=0)

    matrix.set(xlim=(-0.5, 1.5), ylim=(1.5, -0.5), xlabel="true label", title="confusion matrix")
    matrix.set_xticks([0, 1], ["+1", "−1"])
    matrix.set_yticks([0, 1], ["selected", "rejected"], rotation=90, va="center")
    matrix.plot([0.5, 0.5, np.nan, -0.5, 1.5], [-0.5, 1.5, np.nan, 0.5, 0.5], color="0.8", lw=1)
    matrix.spines[:].set(visible=True, color="0.8")
    for name, (column, row) in CELLS.items():
        matrix.text(column - 0.45, row - 0.44, name, va="top", weight="bold")
    squares = [live.area(matrix, **role.area, linewidth=0) for role in [SIGNAL, BACKGROUND] * 2]
    numbers = [
        live.text(matrix, *centre, transform=matrix.transData, ha="center", va="center")
        for centre in CELLS.values()
    ]

    panels.draw_roc(roc, *roc_curve(y, scores))
    roc.set_title(f"ROC: AUC {roc_auc(y, scores):.2f}")
    pr.plot(*pr_curve(y, scores)[::-1], **FIT.line)
    pr.axhline(float(np.mean(y > 0)), **GUIDE.line)
    panels.label_pr(pr)
    pr.set_title(f"PR: AP {average_precision(y, scores):.2f}")

    cut = live.moving(spread.axvline(0, **panels.THRESHOLD_LINE, label="threshold"))
    on_roc, on_pr = (live.line(ax, **panels.OPERATING_POINT, label="this rule") for ax in (roc, pr))
    live.handle(cut, x="threshold")
    live.handle(on_roc, along="threshold")
    live.legend()

    def update(threshold: float) -> str:
        tp, fp, fn, tn = counts = confusion(y, classify(scores, threshold))
        largest = max(tp + fn, fp + tn)
        for count, centre, square, text in zip(
            counts, CELLS.values(), squares, numbers, strict=True
        ):
            square.set_xy(centre + SQUARE * np.sqrt(count / largest))
            text.set_text(f"{count:,}")
        tpr, fpr = tp / (tp + fn), fp / (fp + tn)
        cut.set_xdata([threshold, threshold])
        on_roc.set_data([fpr], [tpr])
        rates = (
            f"Accuracy **{(tp + tn) / len(y):.1%}**. True positive rate (recall) **{tpr:.1%}**. "
            f"False positive rate **{fpr:.1%}**.\n"
        )
        if tp + fp == 0:
            on_pr.set_data([], [])
            return rates + "Nothing is selected, so precision is 0/0 and the PR panel has no dot."
        on_pr.set_data([tpr], [tp / (tp + fp)])
        return rates + f"Precision **{tp / (tp + fp):.1%}**: {tp:,} of the {tp + fp:,} selected."

    return live.start(update, threshold=panels.threshold_slider(0.5))
