"""A simulated spectrometer, whose blur the student's own fits undo, and its figures."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib import pyplot
from matplotlib.axes import Axes
from numpy import ndarray

from helpers.demos import (
    DATA,
    FIT,
    GUIDE,
    TRAINING,
    TRUTH,
    VALIDATION,
    Choice,
    Integer,
    LiveFigure,
    LogSlider,
    bars,
    show,
)
from helpers.features import Scaler

__all__ = [
    "Exposure",
    "draw_directions",
    "draw_fit",
    "draw_repeats",
    "draw_thresholded",
    "draw_validation",
    "find_the_lines",
    "simulate_exposure",
]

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


def _draw_strengths(ax: Axes, lamp: Exposure, w: ndarray, title: str) -> None:
    present = lamp.truth != 0
    ax.bar(lamp.candidates, w, width=1.5, **FIT.area, label="fitted")
    stars = lamp.candidates[present], lamp.truth[present]
    ax.plot(*stars, **TRUTH.points, markersize=10, label="true lines")
    ax.set(xlabel="candidate line (nm)", ylabel="strength")
    ax.set(title=f"{title}\ndistance from the truth: {np.linalg.norm(w - lamp.truth):.1f}")


def draw_fit(lamp: Exposure, w: ndarray, b: float) -> None:
    """The readings and the least-squares curve, beside its weights."""
    figure, (left, right) = pyplot.subplots(1, 2, figsize=(10, 3.8))
    left.plot(lamp.wavelengths, lamp.y, **DATA.points, markersize=3)
    left.plot(lamp.wavelengths, lamp.X @ w + b, **FIT.line)
    left.set(xlabel="wavelength (nm)", ylabel="reading (counts)", title="a simulated exposure")
    _draw_strengths(right, lamp, w, "least squares")
    figure.legend(loc="outside right center")
    show(figure, "The fitted curve follows the readings, but many fitted strengths are negative.")


def draw_validation(
    lamp: Exposure, lams: ndarray, training: ndarray, validation: ndarray, w: ndarray, name: str
) -> None:
    """Both errors against λ, beside the weights w at the least validation error."""
    best = np.argmin(validation)
    figure, (left, right) = pyplot.subplots(1, 2, figsize=(10, 3.8))
    left.semilogx(lams, training, **TRAINING.line, label="first exposure")
    left.plot(lams, validation, **VALIDATION.line, label="second exposure")
    left.plot(lams[best], validation[best], **FIT.points)
    left.set(xlabel="penalty strength λ", ylabel="RMSE (counts)", title="simulated readings")
    left.legend()
    _draw_strengths(right, lamp, w, f"{name}, λ = {lams[best]:.2g}")
    show(figure, f"The validation error of {name} has a minimum, where the weights are smaller.")


def draw_directions(lamp: Exposure, s: ndarray, gains: ndarray, Vt: ndarray) -> None:
    """The gain at each singular value, and the strongest and the weakest direction."""
    figure, (first, *others) = pyplot.subplots(1, 3, figsize=(10, 3.4))
    first.plot(s, 1 / s, **GUIDE.joined, label="least squares")
    first.plot(s, gains, **FIT.joined, markersize=4, label="ridge, λ = 0.1")
    first.set(xlabel="singular value s", ylabel="gain")
    first.legend()
    for ax, j in zip(others, (0, -1), strict=True):
        ax.bar(lamp.candidates, Vt[j], width=1.5, color=DATA.colour)
        ax.set(xlabel="candidate line (nm)", ylabel="entry of vⱼ", ylim=(-0.33, 0.33))
        ax.set(title=f"direction, s = {s[j]:.3g}")
    show(figure, "Ridge cuts the gain at small s. The strongest direction is smooth.")


def draw_thresholded(lamp: Exposure, by_threshold: dict[float, ndarray]) -> None:
    """The least-squares weights after each threshold."""
    figure, axes = pyplot.subplots(1, len(by_threshold), sharey=True, figsize=(10, 3.4))
    for ax, (t, w) in zip(axes, by_threshold.items(), strict=True):
        _draw_strengths(ax, lamp, w, f"thresholded at {t:g} (simulated)")
    show(figure, "Both thresholds keep false lines, and the higher one loses real lines too.")


def draw_repeats(lamp: Exposure, by_lam2: dict[float, ndarray]) -> None:
    """The weights near the triplet. Each λ₂ has an array with one exposure's weights a row."""
    near = (lamp.candidates >= 534) & (lamp.candidates <= 546)
    figure, axes = pyplot.subplots(1, len(by_lam2), sharey=True, figsize=(10, 3.4))
    for ax, (lam2, W) in zip(axes, by_lam2.items(), strict=True):
        ax.plot(lamp.candidates[near], W[:, near].T, color=GUIDE.colour, linewidth=0.7)
        ax.plot(lamp.candidates[near], lamp.truth[near], **TRUTH.points, markersize=11)
        ax.set(xlabel="candidate line (nm)", xticks=[534, 538, 542, 546], title=f"λ₂ = {lam2:g}")
    axes[0].set(ylabel="simulated strength")
    show(figure, "As the L2 penalty grows, the fits draw together, and become lower and wider.")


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
