"""The still figures of lecture 8."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import ArrayLike

from helpers.demos import FIT, TEST, TRAINING, VALIDATION, Role, show
from helpers.demos.shared.cosine import Array
from helpers.validation import Split


def draw_folds(folds: Sequence[Split]) -> None:
    """A line for each split, which marks each row as training or validation."""
    figure, ax = plt.subplots(figsize=(10, 3.4))
    for k, (train, validation) in enumerate(folds, start=1):
        (trained,) = ax.plot(train, np.full(len(train), k), **TRAINING.points)
        (held,) = ax.plot(validation, np.full(len(validation), k), **VALIDATION.points, ms=12)
    ax.set(xlabel="row", ylabel="split k")
    ax.set(yticks=range(1, len(folds) + 1), ylim=(len(folds) + 0.6, 0.4))
    figure.legend([trained, held], ["training", "validation"], loc="outside upper center", ncols=2)
    show(figure, f"{len(folds)} splits. Each row is for validation in one, and trains in the rest.")


def draw_degree_curve(training: ArrayLike, mean: Array, standard_error: Array) -> None:
    """The training and cross-validated errors of the degrees 0, 1, 2 and so on."""
    degrees, best = np.arange(len(mean)), mean.argmin()
    figure, ax = plt.subplots(figsize=(9, 3.8))
    ax.plot(degrees, training, **TRAINING.joined, label="training")
    label = "cross-validated, ± standard error"
    ax.errorbar(degrees, mean, standard_error, **VALIDATION.joined, label=label)
    ax.plot(best, mean[best], **FIT.points, markersize=10, zorder=3, label="least")
    ax.set(yscale="log", xticks=degrees, xlabel="degree", ylabel="mean squared error")
    ax.set(title="simulated cosine")
    ax.legend()
    show(figure, f"The training error keeps falling. The cross-validated one is least at {best}.")


def draw_nesting() -> None:
    """One outer turn of nested cross-validation, with five outer folds and four inner ones."""
    figure, ax = plt.subplots(figsize=(10, 3.8))

    def block(row: float, start: int, length: int, role: Role, name: str) -> None:
        ax.barh(row, length - 0.04, left=start, height=0.8, **role.area)
        ax.text(start + length / 2 - 0.02, row, name, ha="center", va="center")

    block(0, 0, 4, TRAINING, "all the other rows")
    block(0, 4, 1, TEST, "test")
    for split in range(4):
        for fold in range(4):
            role, name = (VALIDATION, "validate") if fold == split else (TRAINING, "train")
            block(1.4 + split, fold, 1, role, name)
    block(5.8, 0, 4, TRAINING, "train")
    block(7.2, 4, 1, TEST, "test")
    steps = {
        0: "1. Put one outer fold aside.",
        2.9: "2. Choose the degree\n    on the inner folds.",
        5.8: "3. Refit that degree.",
        7.2: "4. Score it. Then repeat with\n    the next outer fold.",
    }
    for row, step in steps.items():
        ax.text(-2.9, row, step, va="center")
    ax.set(xlim=(-2.9, 5), ylim=(7.9, -0.6))
    ax.set_axis_off()
    show(
        figure,
        "A fifth of the rows is put aside for testing. Four inner splits of the rest choose the "
        "degree, which is refitted on that rest and then scored on the test rows.",
    )
