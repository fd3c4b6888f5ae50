"""The static figures of lecture 10."""

import numpy as np
import pandas as pd
from matplotlib import pyplot

from helpers._arguments import Array
from helpers.demos import BACKGROUND, FIT, GUIDE, SERIES, SIGNAL, show


def draw_masses(masses: Array, y: Array, title: str) -> None:
    """A histogram of the mass for each class."""
    figure, ax = pyplot.subplots(figsize=(9, 3.8))
    bins = range(40, 255, 5)
    for label, role, name in [(1, SIGNAL, "signal"), (-1, BACKGROUND, "background")]:
        ax.hist(masses[y == label], bins, histtype="stepfilled", **role.area, label=name)
    ax.set(xlabel="estimated mass (GeV)", ylabel="events per 5 GeV", title=title)
    ax.legend()
    show(figure, "Mass histograms. Signal peaks near 125 GeV, with background on both sides of it.")


def draw_differences(first: pd.Series, second: pd.Series, title: str) -> None:
    """Two named models' AUCs on shared folds, beside their differences."""
    folds, differences = np.arange(1, len(first) + 1), first - second
    figure, (left, right) = pyplot.subplots(1, 2, figsize=(10, 3.8))
    for scores, role in zip((first, second), SERIES, strict=False):
        left.plot(folds, scores, **role.joined, label=scores.name)
    left.set(xlabel="fold", xticks=folds, ylabel="AUC", title=title)
    right.axhline(0, **GUIDE.line)
    right.plot(folds, differences, **FIT.points, markersize=9)
    reach = 1.2 * differences.abs().max()
    right.set(xlabel="fold", xticks=folds, ylabel="difference in AUC", ylim=(-reach, reach))
    right.set(title=f"{first.name} − {second.name}")
    figure.legend(loc="outside upper center", ncols=2)
    show(figure, "Both AUCs vary from fold to fold, while their difference is small and steady.")
