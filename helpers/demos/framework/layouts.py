"""What stands still, drawn wide for a desk or a hall, and narrow for a phone."""

import copy
import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.text import Text
from PIL import Image

from helpers.demos.framework.pictures import data_address

# On a screen 390 px wide, this shows 12-point type at 12 px.
_NARROW_INCHES, _NARROW_POINTS = 5.2, 12
# By the number of panels: the height in inches, and how many panels stand in each row.
_NARROW = {1: (4.0, [1]), 2: (6.0, [1, 1]), 3: (6.0, [1, 2]), 4: (6.0, [2, 2])}


def add_legend(figure: Figure, columns: int, points: float | None = None) -> Legend:
    entries: dict[str, Any] = {}
    for ax in figure.axes:
        handles, labels = ax.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
    legend = figure.legend(
        list(entries.values()),
        list(entries),
        loc="outside upper center",
        ncols=columns,
        borderpad=0.2,
        fontsize=points,
    )
    for handle in legend.findobj():
        handle.set_animated(False)
    for sample in filter(None, legend.legend_handles):
        sample.set_visible(True)
    return legend


def narrow_size(figure: Figure) -> tuple[float, float] | None:
    """None unless the figure is one row of up to four panels, with no twin or colour bar."""
    places = [ax.get_subplotspec() for ax in figure.axes]
    row = [(1, len(places), k, k) for k in range(len(places))]
    is_row = [place and place.get_geometry() for place in places] == row
    if not is_row or len(row) not in _NARROW or figure.get_figwidth() <= _NARROW_INCHES:
        return None
    return _NARROW_INCHES, _NARROW[len(row)][0]


def narrowed(figure: Figure, panels: Sequence[Any]) -> tuple[Figure, Sequence[Any]]:
    """A copy with its panels stacked, and the copies of `panels`."""
    figure, panels = copy.deepcopy((figure, panels))
    renderer = FigureCanvasAgg(figure).get_renderer()
    height, rows = _NARROW[len(figure.axes)]
    figure.set_size_inches(_NARROW_INCHES, height)
    first = figure.axes[0]
    # A map with equal scales cannot stretch sideways, so it gets more of the height.
    heights = [1 if first.get_aspect() == "auto" else 1.5, 1][: len(rows)]
    grid = figure.add_gridspec(len(rows), max(rows), height_ratios=heights)
    places = [grid[r, c] if n > 1 else grid[r, :] for r, n in enumerate(rows) for c in range(n)]
    for ax, place in zip(figure.axes, places, strict=True):
        ax.set_subplotspec(place)
        if ax.get_shared_y_axes().joined(ax, first) and place.is_first_col():
            ax.tick_params(labelleft=True)
            ax.set_ylabel(ax.get_ylabel() or first.get_ylabel())
        ax.tick_params(labelsize=_NARROW_POINTS)
    for text in figure.findobj(Text):
        if not text.get_animated():
            text.set_fontsize(_NARROW_POINTS)
    for columns in range(5, 0, -1) if figure.legends else ():
        figure.legends.pop()
        legend = add_legend(figure, columns, _NARROW_POINTS)
        if legend.get_window_extent(renderer).width <= figure.bbox.width:
            break
    figure.set_layout_engine("constrained")
    return figure, panels


def backdrop(figure: Figure, panels: Sequence[Any], dpi: float) -> dict[str, Any]:
    """The picture, with each panel's left, bottom, width and height as shares of it."""
    canvas: Any = figure.canvas
    usual = figure.dpi
    figure.set_dpi(dpi)
    try:
        canvas.draw()
        return described(panels, Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB"))
    finally:
        figure.set_dpi(usual)


def described(panels: Sequence[Any], picture: Image.Image) -> dict[str, Any]:
    picture.save(webp := io.BytesIO(), "WEBP", lossless=True, method=1, quality=0)
    return {
        "picture": data_address("image/webp", webp.getvalue()),
        "panels": [np.divide(p.bbox.bounds, picture.size * 2).round(5).tolist() for p in panels],
    }
