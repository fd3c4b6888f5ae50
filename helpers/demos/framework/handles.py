"""A handle is a point of a moving line that can be dragged to move controls."""

from dataclasses import dataclass

import numpy as np
from matplotlib.lines import Line2D
from numpy.typing import NDArray


@dataclass(frozen=True)
class Handle:
    line: Line2D
    point: int | None
    # By "x", "y" or "along", the name of the control that such a drag moves.
    moves: dict[str, str]

    def pixel(self) -> NDArray[np.float64] | None:
        """Where it is in the figure; None while the line is hidden or has no such point."""
        points = np.asarray(self.line.get_xydata())
        if self.point is not None:
            points = points[self.point :][:1]
        if not len(points) or not self.line.get_visible() or self.line.axes is None:
            return None
        box = self.line.axes.bbox
        pixels = self.line.get_transform().transform(points)
        middle = pixels[0] if self.point is not None else pixels.clip(box.min, box.max).mean(axis=0)
        return middle if np.isfinite(middle).all() else None
