"""The two views of a solver: its path over a map of the loss, and its gap on a log axis."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import NullLocator
from numpy.typing import ArrayLike

from helpers._arguments import Array
from helpers.demos import LOSS_SHADES, TRUTH, LiveFigure, Role

# Far enough outside every map that a path which gets there has plainly left.
FAR = 30.0

Limits = tuple[float, float]


def map_panel(ax: Axes, xlim: Limits, ylim: Limits) -> None:
    """Equal scales, so that a gradient is seen to cross the contours at a right angle."""
    ax.set(xlim=xlim, ylim=ylim, xlabel="weight w₁", ylabel="weight w₂", aspect="equal")


def gap_panel(ax: Axes, xlabel: str, end: float, ylim: Limits) -> None:
    ax.set(xlim=(-0.02 * end, 1.02 * end), xlabel=xlabel)
    ax.set(ylim=ylim, ylabel="gap to the least loss", yscale="log")
    ax.yaxis.set_minor_locator(NullLocator())


def grid_over(ax: Axes, points: int = 90) -> Array:
    """Weights that cover the panel evenly. Shape (points, points, 2)."""
    sides = np.linspace(*ax.get_xlim(), points), np.linspace(*ax.get_ylim(), points)
    return np.stack(np.meshgrid(*sides), axis=-1)


def shade_loss(ax: Axes, values: Callable[[Array], Array], best: Array) -> list[Artist]:
    """Contours of a convex loss, evenly spaced if it is quadratic, and a star at its minimum."""
    grid = grid_over(ax)
    height = np.sqrt(np.maximum(values(grid) - values(best), 0))
    shades = ax.contourf(grid[..., 0], grid[..., 1], height, 12, cmap=LOSS_SHADES)
    return [shades, *ax.plot(*best, **TRUTH.points, markersize=13, label="minimum")]


class Trace:
    """One solver's run, drawn on the map and on the gap panel up to some point along it."""

    def __init__(self, live: LiveFigure, role: Role, label: str, **style: Any) -> None:
        on_map, self._gap_panel = live.axes
        style = role.line | {"linewidth": 1.6} | style
        self.path = live.line(on_map, **{"marker": role.marker, "markersize": 4} | style)
        self._head = live.line(on_map, **role.points, markersize=9, markeredgecolor="white")
        self._curve = live.line(self._gap_panel, **style)
        self._tip = live.line(self._gap_panel, **role.points)
        self.path.set_label(label)

    def show(self, path: Array, cost: ArrayLike, gap: Array) -> None:
        """`path` (k, 2) holds the iterates so far, and `cost` and `gap` (k,) go with them."""
        gone = np.flatnonzero(np.abs(path).max(axis=1) > FAR)
        self.path.set_data(path[: gone[0] + 1].T if len(gone) else path.T)
        self._head.set_data(path[-1:].T.clip(-FAR, FAR))
        show_gap(self._curve, self._gap_panel, cost, gap)
        show_gap(self._tip, self._gap_panel, np.asarray(cost)[-1:], gap[-1:])


def show_gap(line: Line2D, ax: Axes, cost: ArrayLike, gap: ArrayLike) -> None:
    """A gap too small for the log axis, such as 0, is drawn along its lower edge."""
    low, high = ax.get_ylim()
    line.set_data(cost, np.clip(gap, low, 1e3 * high))


def size_of(gap: float, least: float = 1e-14) -> str:
    """A gap in words, without digits that are only rounding error."""
    if gap > 1e6:
        return "over a million"
    if gap < least:
        return f"below {least:.0e}"
    return f"{gap:,.0f}" if gap >= 10 else f"{gap:.2g}"
