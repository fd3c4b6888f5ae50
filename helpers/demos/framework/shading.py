"""A coloured field behind a panel, several times cheaper to redraw than `imshow` or `contourf`."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.colors import Colormap
from numpy.typing import ArrayLike
from PIL import Image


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
        palette = np.asarray(colours(np.linspace(0, 1, bands), bytes=True))
        # One 32-bit word a colour makes the look-up a single pass.
        self._palette = palette[np.arange(256) * bands // 256].view(np.uint32).ravel()
        self._levels: Image.Image | None = None
        self.set_in_layout(False)

    def set_data(self, z: ArrayLike) -> None:
        """`z[i, j]` lies at the i-th y and j-th x of an even grid from one limit to the other."""
        clipped = np.clip(np.asarray(z, dtype=float), self._low, self._high)
        share = np.nan_to_num((clipped - self._low) / (self._high - self._low), nan=1.0)
        self._levels = Image.fromarray((share[::-1] * 255).round().astype(np.uint8))

    def draw(self, renderer: Any) -> None:
        if self._levels is None or self.axes is None or not self.get_visible():
            return
        left, bottom, right, top = (round(edge) for edge in self.axes.bbox.extents)
        frame = np.asarray(renderer.buffer_rgba())
        panel = frame[max(len(frame) - top, 0) : len(frame) - bottom, left:right]
        height, width = panel.shape[:2]
        # The grid's outer points lie on the panel's edges, half a cell inside the small image.
        box = (0.5, 0.5, self._levels.width - 0.5, self._levels.height - 0.5)
        levels = self._levels.resize((width, height), Image.Resampling.BILINEAR, box)
        colours = self._palette.take(np.asarray(levels)).view(np.uint8).reshape(panel.shape)
        np.minimum(panel, colours, out=panel)
