"""A line learned from noisy examples of a known line."""

import numpy as np

from helpers.demos import DATA, FIT, TRUTH, Integer, LiveFigure, Slider
from helpers.solvers import fit_line

MOST_EXAMPLES = 300
RECORDED_SIZES = (3, 4, 5, 6, 10, 12, 16, 20, 25, 32, 40, 50, 64, 80, 100, 128, 160, 200, 300)


def first_fit() -> LiveFigure:
    """Examples of y = 1 + 2x with noise, and the line fitted to them."""
    live = LiveFigure(
        "Simulated examples scattered about a dashed true line, and a solid line fitted to them. "
        "The two lines come together as examples are added or the noise is lowered.",
        size=(10, 3.6),
    )
    (ax,) = live.axes
    ends = np.array([0, 1])
    ax.plot(ends, 1 + 2 * ends, **TRUTH.line, label="true rule, y = 1 + 2x")
    ax.set(xlim=ends, ylim=(-2, 6), xlabel="feature x", ylabel="target y")
    points = live.line(ax, **DATA.points, markersize=5, label="simulated examples")
    line = live.line(ax, **FIT.line, label="learned rule")
    live.legend()

    def update(n: int, noise: float, sample: int) -> str:
        # Drawing them all and keeping n means that a larger sample extends a smaller one.
        rng = np.random.default_rng(sample)
        x = rng.random(MOST_EXAMPLES)[:n]
        y = 1 + 2 * x + noise * rng.standard_normal(MOST_EXAMPLES)[:n]
        slope, intercept = fit_line(x, y)
        points.set_data(x, y)
        line.set_data(ends, intercept + slope * ends)
        return (
            f"From {n} examples the learned slope is **{slope:.2f}** and the intercept "
            f"**{intercept:.2f}**. The true ones are 2 and 1."
        )

    return live.start(
        update,
        n=Integer("number of examples", 3, MOST_EXAMPLES, value=8, recorded=RECORDED_SIZES),
        noise=Slider("noise", 0, 1.5, value=0.8, step=0.05),
        sample=Integer("which sample", 1, 20, value=5, recorded=range(1, 7)),
    )
