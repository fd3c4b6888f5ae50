"""The reliability diagram: of the events that score 0.2, is a fifth really signal?"""

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv, expit, logit

from helpers.demos import DATA, FIT, GUIDE, Choice, LiveFigure, Toggle, histogram, segments
from helpers.demos.figures_of_merit import panels
from helpers.demos.figures_of_merit.events import ScoredEvents, score_events
from helpers.metrics import roc_auc

Array = NDArray[np.float64]
FACTORS = {"as fitted": 1, "multiplied by 3": 3, "divided by 3": 1 / 3}
RARER = 10


def share_with_interval(signal: np.ndarray, background: np.ndarray) -> Array:
    """The share of signal in each bin, and the ends of Jeffreys' 95% interval. Shape (3, bins)."""
    share = signal / (signal + background)
    low, high = betaincinv(signal + 0.5, background + 0.5, [[0.025], [0.975]])
    return np.array([share, np.minimum(low, share), np.maximum(high, share)])


def reliability(events: ScoredEvents | None = None) -> LiveFigure:
    """Each bin's share of signal against its mean score, for three scalings of one model."""
    events = events or score_events()
    is_signal, log_odds = events.y > 0, logit(events.scores)
    # Scaling the weights keeps the order of the events, and the area depends on nothing else.
    area = roc_auc(events.y, events.scores)

    live = LiveFigure(
        "Left: the share of signal in each bin of the score, against the bin's mean score. The "
        "fitted model lies near the diagonal. Larger weights flatten the curve, and a rarer signal "
        "lowers it. Right: the share of the events in each bin.",
        columns=2,
        size=(10, 3.6),
    )
    diagram, spread = live.axes
    diagram.plot([0, 1], [0, 1], **GUIDE.line, label="calibrated")
    diagram.set(xlim=panels.UNIT, ylim=panels.UNIT, **panels.TICKS)
    diagram.set(xlabel="mean score in the bin", ylabel="share that is signal")
    spread.set(xlim=panels.UNIT, ylim=(0, 85), xlabel="score", ylabel="events in the bin (%)")
    spread.set_title(events.label)
    points = live.line(diagram, **FIT.joined, linewidth=1.2, label="our model")
    # Snapped to whole pixels, the shortest intervals would vanish.
    intervals = live.line(diagram, color="black", linewidth=1.5, snap=False, label="95% interval")
    sizes = live.area(spread, **DATA.area)
    live.legend()

    def update(weights: str, bins: str, rarer: bool) -> str:
        scores, n_bins = expit(FACTORS[weights] * log_odds), int(bins)
        place = np.minimum((scores * n_bins).astype(int), n_bins - 1)
        signal, background = (np.bincount(place, rows, n_bins) for rows in (is_signal, ~is_signal))
        filled = signal + background > 0
        shares = share_with_interval(signal[filled], background[filled])

        # A rarer signal is the same events counted less, which scales the odds in every bin.
        kept = 1 / RARER if rarer else 1
        share, low, high = kept * shares / (kept * shares + 1 - shares)
        size = kept * signal + background
        total_score = np.bincount(place, scores * np.where(is_signal, kept, 1), n_bins)
        mean_score = total_score[filled] / size[filled]

        points.set_data(mean_score, share)
        intervals.set_data(segments(mean_score, low, mean_score, high))
        sizes.set_xy(histogram(np.linspace(0, 1, n_bins + 1), 100 * size / size.sum()))
        gap = np.average(np.abs(share - mean_score), weights=size[filled])
        return (
            f"Averaged over the events, a bin's score and its share differ by **{gap:.3f}**. "
            f"The AUC is **{area:.2f}**.\nThe highest bin has a mean score of "
            f"**{mean_score[-1]:.2f}**, and **{share[-1]:.0%}** of it is signal. "
            f"Events behind that share: {(signal + background)[filled][-1]:,.0f}."
        )

    return live.start(
        update,
        weights=Choice("the model's weights", list(FACTORS)),
        bins=Choice("bins", ["5", "10", "20"], "10"),
        rarer=Toggle(f"signal {RARER} times rarer"),
    )
