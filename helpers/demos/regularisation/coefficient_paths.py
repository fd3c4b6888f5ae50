"""The weights of the diabetes model along the path from no penalty to one that leaves nothing."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from helpers.data import load_diabetes
from helpers.demos import FIT, GUIDE, SERIES, LiveFigure, LogSlider, Slider, bars, curves
from helpers.features import Scaler
from helpers.metrics import r2
from helpers.solvers import regularisation_path

LAMS = np.logspace(-4, 2, 61)
NAMED = ["bmi", "s5", "bp", "s3", "s1", "s2"]


def coefficient_paths() -> LiveFigure:
    """Paths for the penalty λ·(mix·‖w‖₁ + (1 - mix)·‖w‖²), on standardised features and target."""
    diabetes = load_diabetes()
    names = list(diabetes.table.columns.drop("y"))
    X, y = (Scaler.fit(values)(values) for values in diabetes.xy("y"))
    named = [names.index(name) for name in NAMED]
    places = np.arange(len(names))

    live = LiveFigure(
        "Left: ten weights against the strength of the penalty. Under the lasso they reach zero "
        "one after another, and under ridge they shrink together. Right: the weights at the chosen "
        "strength.",
        columns=2,
        sharey=True,
    )
    left, right = live.axes
    left.set(xscale="log", xlim=(LAMS[0] / 1.2, LAMS[-1] * 1.2), ylim=(-0.52, 0.52))
    left.set(xlabel="penalty strength λ", ylabel="standardised weight", title=diabetes.label)
    left.minorticks_off()
    right.axhline(0, color=GUIDE.colour, linewidth=0.8)
    right.set(xlim=(-0.6, 9.6), xlabel="feature")
    right.set_xticks(places, names, rotation=90)

    paths = [
        live.line(left, **role.line, linewidth=1.8, label=name)
        for name, role in zip(NAMED, SERIES, strict=False)
    ]
    others = live.line(left, color=GUIDE.colour, linewidth=1, zorder=1, label="others")
    cursor = live.line(left, color="black", linewidth=1)
    weights = live.area(right, **FIT.area)
    dropped = live.line(right, color="black", linestyle="none", marker="x", label="exactly 0")
    live.handle(cursor, x="lam", point=0)
    live.legend(columns=4)

    @lru_cache
    def path(mix: float) -> NDArray[np.float64]:
        return regularisation_path(X, y, LAMS, mix)[0]

    share = Slider("share of L1 penalty", 0, 1, value=1, step=0.05)
    for mix in share.stops():  # A path takes longer than a frame may.
        path(round(mix, 6))

    def update(lam: float, mix: float) -> str:
        W, row = path(round(mix, 6)), np.abs(np.log(LAMS / lam)).argmin()
        for line, column in zip(paths, named, strict=True):
            line.set_data(LAMS, W[:, column])
        others.set_data(curves(LAMS, np.delete(W, named, axis=1).T))
        cursor.set_data([LAMS[row]] * 2, [-0.42, 1])
        weights.set_xy(bars(places, W[row]))
        zeros = places[W[row] == 0]
        dropped.set_data(zeros, np.zeros(len(zeros)))
        method = {0.0: "Ridge", 1.0: "The lasso"}.get(round(mix, 6), "The elastic net")
        if not W[row].any():
            return f"{method} keeps **no feature**: it predicts the mean for every patient."
        return (
            f"{method} keeps **{len(names) - len(zeros)} of {len(names)}** features. "
            f"On the training data R² is **{r2(y, X @ W[row]):.3f}**."
        )

    return live.start(
        update,
        lam=LogSlider("penalty strength λ", 1e-4, 100, value=0.1, step=0.1),
        mix=share,
    )
