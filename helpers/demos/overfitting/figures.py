"""The still figure of lecture 7."""

from collections.abc import Callable, Mapping

import matplotlib.pyplot as plt
import numpy as np

from helpers.demos import FIT, TRAINING, show
from helpers.demos.shared.cosine import Array, draw_cosine
from helpers.metrics import mse


def draw_fits(x: Array, y: Array, fits: Mapping[int, Callable[[Array], Array]]) -> None:
    """A panel for each degree, with its fit, the points and the cosine."""
    grid = np.linspace(0, 1, 401)
    figure, axes = plt.subplots(1, len(fits), figsize=(10, 3.8), sharey=True, squeeze=False)
    for ax, (degree, h) in zip(axes.flat, fits.items(), strict=True):
        draw_cosine(ax)
        ax.plot(grid, h(grid), **FIT.line, label="fit")
        ax.plot(x, y, **TRAINING.points, markersize=5, label=f"{len(x)} simulated points")
        ax.set(title=f"degree {degree}\nMSE {mse(y, h(x)):.3f}")
        ax.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
        ax.label_outer()
    figure.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=3)
    show(
        figure,
        f"Polynomials of degrees {', '.join(map(str, fits))}, fitted to {len(x)} points on a "
        "cosine. The higher the degree, the closer the curve is to the points, but a very high "
        "degree swings far from the cosine where there are no points.",
    )
