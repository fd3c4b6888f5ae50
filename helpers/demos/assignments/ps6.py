"""A simulated spectrometer, whose blur the student's own ridge and lasso undo."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy import ndarray

from helpers.demos import (
    DATA,
    FIT,
    GUIDE,
    TRUTH,
    Choice,
    Integer,
    LiveFigure,
    LogSlider,
    bars,
)
from helpers.features import Scaler

__all__ = ["Exposure", "find_the_lines", "simulate_exposure"]

TRUE_LINES = {508: 6.0, 522: 3.0, 538: 3.0, 540: 3.0, 542: 3.0, 552: 1.5}  # nm: strength
BLUR = 1.7  # nm. It keeps cond(XᵀX) under the 1,000 that the exercises promise.
BACKGROUND_LEVEL = 50.0
NOISE = 6.0
STREAM = 8  # In this stream, least squares does about as badly on exposure 1 as on average.


@dataclass(frozen=True, eq=False)
class Exposure:
    """Readings y (n,) at `wavelengths` (n,), with y = X·truth + background + noise.

    Column j of X (n, d) is the standardised blurred shape of a line at `candidates[j]`.
    """

    wavelengths: ndarray
    candidates: ndarray
    X: ndarray
    y: ndarray
    truth: ndarray


def simulate_exposure(seed: int) -> Exposure:
    """The same lamp every time. The seed changes only the noise."""
    wavelengths, candidates = np.linspace(490, 570, 161), np.arange(500, 560, 2)
    shapes = np.exp(-(((wavelengths[:, None] - candidates) / BLUR) ** 2) / 2)
    X = Scaler.fit(shapes)(shapes)
    truth = np.array([TRUE_LINES.get(int(candidate), 0.0) for candidate in candidates])
    noise = np.random.default_rng([STREAM, seed]).normal(0, NOISE, len(wavelengths))
    return Exposure(wavelengths, candidates, X, X @ truth + BACKGROUND_LEVEL + noise, truth)


def find_the_lines(fit_ridge: Callable[..., Any], fit_lasso: Callable[..., Any]) -> LiveFigure:
    """The fitted spectrum beside the fitted strengths, for either penalty."""
    lamp, fits = simulate_exposure(0), {"lasso": fit_lasso, "ridge": fit_ridge}
    present = lamp.truth != 0

    @lru_cache
    def solve(penalty: str, lam: float, exposure: int) -> tuple[ndarray, ndarray, float]:
        y = simulate_exposure(exposure).y
        w, b = fits[penalty](lamp.X.copy(), y.copy(), lam)
        return y, np.asarray(w, dtype=float), float(b)

    live = LiveFigure(
        "Left: a simulated spectrum and the fit to it. Right: the fitted strength of each of 30 "
        "candidate lines, with the true strengths marked.",
        columns=2,
    )
    left, right = live.axes
    left.set(xlim=(490, 570), ylim=(15, 110), xlabel="wavelength (nm)", ylabel="reading (counts)")
    right.set(xlim=(497, 561), ylim=(-4, 9), xlabel="candidate line (nm)", ylabel="strength")
    right.axhline(0, **GUIDE.line, linewidth=1)
    readings = live.line(left, **DATA.points, markersize=3, label="simulated readings")
    curve = live.line(left, **FIT.line, label="your fit")
    strengths = live.area(right, **FIT.area)
    stars = live.line(right, **TRUTH.points, markersize=10, label="true lines")
    stars.set_data(lamp.candidates[present], lamp.truth[present])
    live.legend()

    def update(penalty: str, lam: float, exposure: int) -> str:
        y, w, b = solve(penalty, lam, exposure)
        readings.set_data(lamp.wavelengths, y)
        curve.set_data(lamp.wavelengths, lamp.X @ w + b)
        strengths.set_xy(bars(lamp.candidates, w, width=1.5))
        real, false = np.count_nonzero(w[present]), np.count_nonzero(w[~present])
        return (
            f"Real lines kept: **{real} of {present.sum()}**. False lines kept: **{false}**. The "
            f"line at 508 nm, of true strength 6, gets **{w[lamp.truth.argmax()]:.1f}**. The "
            f"distance from the true strengths is {np.linalg.norm(w - lamp.truth):.1f}."
        )

    return live.start(
        update,
        lam=LogSlider("Penalty strength λ", 0.01, 100, 0.1),
        exposure=Integer("Exposure", 1, 20, 1),
        penalty=Choice("Penalty", list(fits)),
    )
