"""As positives become rare the ROC curve stays put and the PR curve collapses."""

import numpy as np

from helpers.demos import FIT, GUIDE, LiveFigure, LogSlider, histogram
from helpers.demos.figures_of_merit import panels
from helpers.demos.figures_of_merit.events import ScoredEvents, score_events
from helpers.metrics import classify, precision_at_prevalence, roc_auc, roc_curve, tpr_fpr

POPULATION = 100_000
FLOOR = 0.1


def rare_positives(events: ScoredEvents | None = None) -> LiveFigure:
    """The same classifier, with the two classes reweighted to any prevalence."""
    events = events or score_events()
    fpr, tpr = roc_curve(events.y, events.scores)
    area = roc_auc(events.y, events.scores)
    recall, gains, drawn = tpr[1:], np.diff(tpr), panels.landmarks(len(tpr) - 1)
    shapes = [counts / counts.sum() for counts in events.histograms(panels.EDGES)]

    live = LiveFigure(
        "Score histograms, the ROC curve and the precision-recall curve at an adjustable share of "
        "signal. As signal becomes rare its histogram sinks below the background's, the ROC curve "
        "does not move, and precision falls towards zero.",
        columns=3,
        size=(10, 3.5),
        width_ratios=[1.25, 1, 1],
    )
    spread, roc, pr = live.axes
    spread.set(yscale="log", xlim=panels.UNIT, ylim=(FLOOR, POPULATION / 2), xlabel="score")
    spread.set(ylabel=f"events in {POPULATION:,}", title=events.short_label)
    spread.minorticks_off()
    piles = panels.score_piles(live, spread)
    panels.draw_roc(roc, fpr, tpr)
    roc.set_title("ROC curve")
    balanced = precision_at_prevalence(recall, fpr[1:], 0.5)
    pr.plot(recall, balanced, color=FIT.colour, alpha=0.3, linewidth=1.5, label="PR at 50% signal")
    panels.label_pr(pr)
    pr.set_title("PR curve")

    guessing, curve = live.line(pr, **GUIDE.line), live.line(pr, **FIT.line)
    cut = live.moving(spread.axvline(0, **panels.THRESHOLD_LINE))
    on_roc, on_pr = (live.line(ax, **panels.OPERATING_POINT, label="this rule") for ax in (roc, pr))
    live.handle(cut, x="threshold")
    live.handle(on_roc, along="threshold")
    live.legend()

    def update(percent: float, threshold: float) -> str:
        share = percent / 100
        sizes = POPULATION * share, POPULATION * (1 - share)
        for pile, shape, size in zip(piles, shapes, sizes, strict=True):
            pile.set_xy(histogram(panels.EDGES, np.maximum(size * shape, FLOOR), FLOOR))
        precision = precision_at_prevalence(recall, fpr[1:], share)
        curve.set_data(recall[drawn], precision[drawn])
        guessing.set_data([0, 1], [share, share])
        cut.set_xdata([threshold, threshold])
        found, let_in = tpr_fpr(events.y, classify(events.scores, threshold))
        purity = float(precision_at_prevalence(found, let_in, share))
        on_roc.set_data([let_in], [found])
        on_pr.set_data([found], [purity])
        overall = f"AUC **{area:.2f}**. Average precision **{gains @ precision:.3f}**.\n"
        if found == let_in == 0:
            return overall + "This rule selects nothing, so its precision is 0/0."
        return overall + (
            f"Of {POPULATION:,} events this rule selects {found * sizes[0]:,.0f} signal and "
            f"{let_in * sizes[1]:,.0f} background: a precision of **{purity:.1%}**."
        )

    return live.start(
        update,
        percent=LogSlider("share of signal (%)", 0.1, 50, value=1),
        threshold=panels.threshold_slider(0.5),
    )
