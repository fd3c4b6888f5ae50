"""A coloured field behind a panel, several times cheaper to redraw than `imshow` or `contourf`."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.colors import Colormap
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from helpers.demos.framework.geometry import Tracer


class Shading(Artist):
    """Fills its panel with a grid of values, in `bands` colours between `low` and `high`.

    It only ever darkens a pixel, so the static points and lines beneath it stay visible.
    """

    zorder = 0

    def __init__(self, colours: Colormap, low: float, high: float, bands: int) -> None:
        super().__init__()
        if not low < high or not 2 <= bands <= 256:
            raise ValueError("Shading needs low < high, and from 2 to 256 bands.")
        self._low, self._high = low, high
        self._colours = np.asarray(colours(np.linspace(0, 1, bands), bytes=True))
        self._levels: NDArray[np.uint8] | None = None
        self.set_in_layout(False)

    def set_data(self, z: ArrayLike) -> None:
        """`z[i, j]` lies at the i-th y and j-th x of an even grid from one limit to the other."""
        clipped = np.clip(np.asarray(z, dtype=float), self._low, self._high)
        share = np.nan_to_num((clipped - self._low) / (self._high - self._low), nan=1.0)
        self._levels = (share[::-1] * 255).round().astype(np.uint8)

    def draw(self, renderer: Any) -> None:
        if self._levels is None or self.axes is None or not self.get_visible():
            return
        if isinstance(renderer, Tracer):
            renderer.draw_shading(self._levels, self._colours)
            return
        left, bottom, right, top = (round(edge) for edge in self.axes.bbox.extents)
        frame = np.asarray(renderer.buffer_rgba())
        panel = frame[max(len(frame) - top, 0) : len(frame) - bottom, left:right]
        height, width = panel.shape[:2]
        # The grid's outer points lie on the panel's edges, half a cell inside the small image.
        grid = Image.fromarray(self._levels)
        box = (0.5, 0.5, grid.width - 0.5, grid.height - 0.5)
        levels = np.asarray(grid.resize((width, height), Image.Resampling.BILINEAR, box), dtype=int)
        colours = self._colours[levels * len(self._colours) // 256]
        np.minimum(panel, colours, out=panel)
