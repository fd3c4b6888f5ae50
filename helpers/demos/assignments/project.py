"""The project's figures, and which events the student's selector keeps along each feature."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib import pyplot

from helpers import metrics
from helpers.data import HIGGS_FEATURES, HIGGS_UNDEFINED, higgs_arrays, simulate_higgs
from helpers.demos import BACKGROUND, FIT, GUIDE, SIGNAL, Choice, LiveFigure, histogram, show

__all__ = ["draw_estimates", "draw_features", "what_is_kept"]

EVENTS = 100_000
BINS = 30


def draw_features(X: np.ndarray, y: np.ndarray, weights: np.ndarray) -> None:
    """Each feature's histogram for signal and for background, by event weight."""
    classes = {"signal": (y > 0, SIGNAL), "background": (y < 0, BACKGROUND)}
    figure, axes = pyplot.subplots(4, 3, figsize=(10, 10))
    for ax, feature, column in zip(axes.flat, HIGGS_FEATURES, X.T, strict=True):
        bins, undefined = _edges(column), []
        for name, (rows, role) in classes.items():
            shares = weights[rows] / weights[rows].sum()
            ax.stairs(
                np.histogram(column[rows], bins, weights=shares)[0],
                bins,
                fill=True,
                linewidth=1,
                label=name,
                **role.area,
            )
            undefined.append(shares[column[rows] == HIGGS_UNDEFINED].sum())
        ax.set(xlabel=feature.replace("transverse_", "transverse_\n"))
        if any(undefined):
            ax.set_title("undefined: {:.0%} of signal,\n{:.0%} of background".format(*undefined))
    figure.supylabel("share of the class's simulated events", size="medium")
    figure.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=2)
    show(figure, "Twelve pairs of histograms. The signal's mass peaks inside the background's.")


def draw_estimates(by_size: dict[int, list[float]]) -> None:
    """A row of AMS estimates for each size of sample, with the mean of the largest marked."""
    figure, ax = pyplot.subplots()
    for row, estimates in enumerate(by_size.values()):
        ax.plot(estimates, row + np.linspace(-0.2, 0.2, len(estimates)), **FIT.points, markersize=4)
    ax.axvline(float(np.mean(by_size[max(by_size)])), **GUIDE.line)
    ax.set_yticks(range(len(by_size)), [f"{size:,}" for size in by_size])
    ax.set(xlabel="AMS of your selector", ylabel="simulated rows")
    show(figure, "Rows of AMS estimates. The larger the sample, the less they scatter.")


def what_is_kept(selector: Callable[..., Any]) -> LiveFigure:
    """Where signal and background lie along a feature, and the share of each that is selected."""
    X, y, weights = higgs_arrays(simulate_higgs(EVENTS, seed=2))
    kept = np.asarray(selector(X.copy())) == 1
    classes = {"signal": (y > 0, SIGNAL), "background": (y < 0, BACKGROUND)}
    s, b = (weights[kept & members].sum() for members, _ in classes.values())
    columns = dict(zip(HIGGS_FEATURES, X.T, strict=True))
    edges = {name: _edges(column) for name, column in columns.items()}

    live = LiveFigure(
        "On the left, weighted histograms of one feature for simulated signal and background. On "
        "the right, the share of each class that the selector keeps, along the same feature.",
        columns=2,
    )
    before, after = live.axes
    before.set(ylim=(0, 1.05), ylabel="events (tallest bin = 1)", title="all simulated events")
    after.set(ylim=(-0.03, 1.05), ylabel="share kept", title="what your selector keeps")
    shapes = [live.area(before, label=name, **role.area) for name, (_, role) in classes.items()]
    shares = [live.line(after, markersize=4, **role.joined) for _, role in classes.values()]
    live.legend()

    def arrange(feature: str) -> None:
        for ax in live.axes:
            ax.set(xlim=edges[feature][[0, -1]], xlabel=feature)
            ax.locator_params(axis="x", nbins=5, integer=True)

    def update(feature: str) -> str:
        column, bins = columns[feature], edges[feature]
        for (members, _), shape, share in zip(classes.values(), shapes, shares, strict=True):
            total, selected = (
                np.histogram(column, bins, weights=weights * rows)[0]
                for rows in (members, members & kept)
            )
            shape.set_xy(histogram(bins, total / total.max()))
            with np.errstate(invalid="ignore"):  # An empty bin leaves a gap.
                share.set_data((bins[:-1] + bins[1:]) / 2, selected / total)
        caption = f"Your selector keeps {s:,.0f} signal and {b:,.0f} background events: "
        caption += f"**AMS {metrics.ams(s, b):.2f}**."
        undefined = column == HIGGS_UNDEFINED
        if undefined.any():
            caption += (
                f" This feature is undefined, and not drawn, in {undefined.mean():.0%} of the "
                f"rows, of which it keeps **{kept[undefined].mean():.0%}**."
            )
        return caption

    live.scenes(arrange, "feature")
    return live.start(update, feature=Choice("Feature", HIGGS_FEATURES))


def _edges(column: np.ndarray) -> np.ndarray:
    """One bin for each value of a count. For a measurement, even bins without the far tail."""
    defined = column[column != HIGGS_UNDEFINED]
    if (defined == defined.round()).all():
        return np.arange(defined.min() - 0.5, defined.max() + 1)
    return np.linspace(defined.min(), np.quantile(defined, 0.98), BINS + 1)
