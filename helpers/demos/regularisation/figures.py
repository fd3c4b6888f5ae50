"""The static figures of lecture 9."""

from matplotlib import pyplot

from helpers._arguments import Array, Indices
from helpers.demos import FIT, GUIDE, SERIES, VALIDATION, show


def draw_shrinkers(z: Array, l2: Array, soft: Array, hard: Array) -> None:
    """What three rules make of each unpenalised value z."""
    rules = {"L2: a factor": l2, "L1: soft threshold": soft, "hard threshold": hard}
    figure, axes = pyplot.subplots(1, 3, figsize=(10, 3.2), sharey=True)
    for ax, (name, w), role in zip(axes, rules.items(), [SERIES[0], FIT, SERIES[2]], strict=True):
        ax.plot(z, z, **GUIDE.line)
        ax.plot(z, w, color=role.colour)
        ax.set(title=name, xlabel="unpenalised value z")
    axes[0].set(ylabel="penalised value w")
    show(figure, "L2 tilts the line w = z. Both thresholds are 0 near 0; only the hard one jumps.")


def draw_choice_of_lam(
    lams: Array, mean: Array, standard_error: Array, kept: Indices, best: int, simplest: int
) -> None:
    """The cross-validated error against λ. `best` and `simplest` are positions in `lams`."""
    figure, ax = pyplot.subplots(figsize=(10, 3.3))
    low, high = mean - standard_error, mean + standard_error
    ax.fill_between(lams, low, high, **VALIDATION.area, linewidth=0)
    ax.semilogx(lams, mean, **VALIDATION.line, label="10 folds, ± standard error")
    ax.axhline(high[best], **GUIDE.line)
    for name, k, role in [("least error", best, FIT), ("the rule", simplest, SERIES[0])]:
        label = f"{name}: λ = {lams[k]:.2g}, {kept[k]} features"
        ax.plot(lams[k], mean[k], **role.points, markersize=9, label=label)
    ax.set(xlabel="penalty strength λ", ylabel="mean squared error", title="lasso, diabetes data")
    ax.legend()
    show(figure, "The cross-validated error is flat for weak penalties, and rises beyond 0.2.")
