"""The parts that the demos of lecture 6 have in common."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon
from numpy.typing import NDArray

from helpers.demos import BACKGROUND, FIT, GUIDE, SIGNAL, LiveFigure, Slider

Array = NDArray[np.float64]
EDGES = np.linspace(0, 1, 26)
UNIT = (-0.03, 1.03)
TICKS = {"xticks": [0, 0.5, 1], "yticks": [0, 0.5, 1]}
OPERATING_POINT = {"color": "black", "marker": "o", "markersize": 10, "linestyle": "none"}
THRESHOLD_LINE: dict[str, Any] = {"color": "black", "linewidth": 1.8, "zorder": 3}


def threshold_slider(value: float) -> Slider:
    return Slider("threshold t", 0, 1, value=value, step=0.01)


def score_piles(live: LiveFigure, ax: Axes) -> list[Polygon]:
    """Moving histograms of the signal and of the background. The rarer signal lies on top."""
    return [
        live.area(ax, **SIGNAL.area, label="signal", zorder=1.5),
        live.area(ax, **BACKGROUND.area, label="background"),
    ]


def landmarks(length: int) -> NDArray[np.intp]:
    """Enough positions along a curve to draw it, closest together at its jagged start."""
    return np.unique(np.geomspace(1, length, 400).round().astype(np.intp)) - 1


def draw_roc(ax: Axes, fpr: Array, tpr: Array) -> None:
    ax.plot([0, 1], [0, 1], **GUIDE.line, label="guessing")
    ax.plot(fpr, tpr, **FIT.line)
    ax.set(xlim=UNIT, ylim=UNIT, xlabel="false positive rate", ylabel="true positive rate", **TICKS)


def label_pr(ax: Axes) -> None:
    ax.set(xlim=UNIT, ylim=UNIT, xlabel="recall", ylabel="precision", **TICKS)
