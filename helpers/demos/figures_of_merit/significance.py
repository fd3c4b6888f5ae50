"""The approximate median significance of the selection, against its threshold."""

import numpy as np
from numpy.typing import NDArray

from helpers.demos import (
    FIT,
    GUIDE,
    Integer,
    LiveFigure,
    Toggle,
    curves,
    histogram,
)
from helpers.demos.figures_of_merit import panels
from helpers.demos.figures_of_merit.events import ScoredEvents, score_events
from helpers.metrics import ams

Array = NDArray[np.float64]
THRESHOLDS = np.linspace(0, 1, 101)
RESAMPLES, MOST_DATA, FLOOR = 8, 4, 0.1


def selected(events: ScoredEvents, weights: Array) -> Array:
    """The expected signal and background at each of the THRESHOLDS. Shape (2, 101)."""
    from_the_top = np.array(events.histograms(THRESHOLDS, weights))[:, ::-1].cumsum(axis=1)
    return np.column_stack([from_the_top[:, ::-1], np.zeros(2)])


def significance(events: ScoredEvents | None = None) -> LiveFigure:
    """Expected collisions against the score, and the AMS of every threshold."""
    events = events or score_events()
    expected = selected(events, events.weights)
    # Counting each event a Poisson number of times imitates drawing the sample again.
    repeats = np.random.default_rng(0).poisson(1, (RESAMPLES, len(events.y)))
    resampled = np.stack([selected(events, events.weights * r) for r in repeats], axis=1)
    heights = events.histograms(panels.EDGES, events.weights)

    live = LiveFigure(
        "Left: expected collisions against the score, on a logarithmic axis; background outnumbers "
        "signal in every bin. Right: significance against the threshold. It rises from about 1 to "
        "a broad peak near 2, and falls to 0 when nothing is selected.",
        columns=2,
        size=(10, 3.6),
    )
    left, right = live.axes
    left.set(yscale="log", xlim=panels.UNIT, ylim=(FLOOR, 1e6), xlabel="score", title=events.label)
    left.set_ylabel("expected collisions")
    left.minorticks_off()
    right.axhline(3, **GUIDE.line, label="evidence, Z = 3")
    right.set(xlim=panels.UNIT, ylim=(-0.1, 4.6), xlabel="threshold t", ylabel="AMS")
    piles = panels.score_piles(live, left)
    others = live.line(right, color=FIT.colour, linewidth=0.8, alpha=0.45)
    curve = live.line(right, **FIT.line)
    cut = live.moving(left.axvline(0, **panels.THRESHOLD_LINE, label="threshold"))
    mark = live.line(right, **panels.OPERATING_POINT, label="this rule")
    live.handle(cut, x="threshold")
    live.handle(mark, x="threshold")
    live.legend()

    def update(threshold: float, amount: int, resample: bool) -> str:
        place = np.abs(THRESHOLDS - threshold).argmin()
        for pile, height in zip(piles, heights, strict=True):
            pile.set_xy(histogram(panels.EDGES, np.maximum(amount * height, FLOOR), FLOOR))
        values = ams(*amount * expected)
        curve.set_data(THRESHOLDS, values)
        others.set_data(curves(THRESHOLDS, ams(*amount * resampled)) if resample else ([], []))
        cut.set_xdata([threshold, threshold])
        mark.set_data([threshold], [values[place]])
        s, b = amount * expected[:, place]
        peak = f"The curve peaks at {values.max():.2f}, at t = {THRESHOLDS[values.argmax()]:.2f}."
        if s + b == 0:
            return (
                f"Nothing is selected, so there is no excess to see and the AMS is **0**.\n{peak}"
            )
        return (
            f"The rule expects **{s:,.1f}** signal and **{b:,.0f}** background "
            f"collisions, for an AMS of **{values[place]:.2f}**.\n{peak}"
        )

    return live.start(
        update,
        threshold=panels.threshold_slider(0.5),
        amount=Integer("collisions (× those of 2012)", 1, MOST_DATA, value=1),
        resample=Toggle("show resampled curves"),
    )
