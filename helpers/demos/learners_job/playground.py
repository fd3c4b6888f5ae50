"""Every choice of the learner's job on one panel, judged by cross-validation."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from helpers.data import Dataset, simulate_blobs, simulate_moons, simulate_rings
from helpers.demos import (
    BACKGROUND,
    CLASS_SHADES,
    FIT,
    GUIDE,
    SIGNAL,
    TRAINING,
    VALIDATION,
    Choice,
    Integer,
    LiveFigure,
    LogSlider,
    bars,
    contour_lines,
)
from helpers.features import Scaler, polynomial_features
from helpers.losses import hinge_loss, logistic_loss, quadratic_loss
from helpers.metrics import classify
from helpers.penalties import L1, L2
from helpers.problem import Problem
from helpers.solvers import solve
from helpers.validation import stratified_kfold

Array = NDArray[np.float64]
POINTS, FOLDS, MOST_DEGREE = 100, 5, 5
LOSSES = {loss.name: loss for loss in (logistic_loss, hinge_loss, quadratic_loss)}
PENALTIES = {"L2": L2, "L1": L1}
AXIS = np.linspace(-3.6, 3.6, 61)
RECORDED_LAMS = [10 ** (-half / 2) for half in range(11)]


def data_sets() -> dict[str, Dataset]:
    return {
        "moons": simulate_moons(POINTS, noise=0.4, seed=1),
        "rings": simulate_rings(POINTS, noise=0.3, seed=1),
        "blobs": simulate_blobs(POINTS, noise=1.0, seed=1),
    }


@dataclass(frozen=True, eq=False)
class Design:
    """One data set's monomials of the highest degree. A lower degree takes the first columns."""

    points: Array
    y: Array
    training: list[NDArray[np.intp]]
    """The rows of each fit: first all of them, and then those of each fold."""
    scaled: list[Array]
    """For each fit, all rows standardised by that fit's own rows."""
    grid: Array


def design(data: Dataset) -> Design:
    X, y = data.xy("y")
    monomials = polynomial_features(X, MOST_DEGREE)[:, 1:]
    folds = stratified_kfold(y, FOLDS, np.random.default_rng(0))
    training = [np.arange(len(y)), *(train for train, _ in folds)]
    scalers = [Scaler.fit(monomials[rows]) for rows in training]
    grid = polynomial_features(np.dstack(np.meshgrid(AXIS, AXIS)).reshape(-1, 2), MOST_DEGREE)
    return Design(X, y, training, [s(monomials) for s in scalers], scalers[0](grid[:, 1:]))


def root(values: Array) -> Array:
    """The square root, for an axis. matplotlib also asks it about values just below 0."""
    return np.sqrt(np.abs(values))


def playground() -> LiveFigure:
    """Data, hypothesis, loss, penalty and λ, with the boundary, the weights and the errors."""
    designs = {name: design(data) for name, data in data_sets().items()}
    degree_ends = np.cumsum(np.arange(2, MOST_DEGREE + 2))

    live = LiveFigure(
        "Left: two classes and the fitted boundary. Middle: the weights, grouped by the degree of "
        "their monomial. Right: the training and validation error of each fold. A cubic boundary "
        "follows the gap between two interlocking moons.",
        columns=3,
        size=(10, 3.4),
        width_ratios=[1.15, 1.3, 0.9],
    )
    plane, sizes, errors = live.axes
    (positives,) = plane.plot([], [], **SIGNAL.points, markersize=5, label="y = +1")
    (negatives,) = plane.plot([], [], **BACKGROUND.points, markersize=5, label="y = −1")
    plane.set(xlim=AXIS[[0, -1]], ylim=AXIS[[0, -1]], xlabel="feature x₁", ylabel="feature x₂")
    sizes.set_yscale("symlog", linthresh=0.1)
    sizes.set(xlim=(-0.7, degree_ends[-1] - 0.3), ylim=(-1e3, 1e3), xlabel="degree of the monomial")
    sizes.set_xticks(degree_ends - np.arange(3, MOST_DEGREE + 3) / 2, list("12345"))
    sizes.set_yticks([-100, -10, -1, 0, 1, 10, 100], ["−100", "−10", "−1", "0", "1", "10", "100"])
    sizes.vlines(degree_ends[:-1] - 0.5, -1e3, 1e3, **GUIDE.line, linewidth=1)
    sizes.set_ylabel("weight")
    sizes.minorticks_off()
    fold_numbers = np.arange(1, FOLDS + 1)
    errors.set(xlim=(0.4, FOLDS + 0.6), ylim=(0, 85), xticks=fold_numbers, xlabel="fold")
    # A square-root scale leaves room both for small errors and for those of guessing.
    errors.set_yscale("function", functions=(root, np.square))
    errors.set(ylabel="error rate (%)", yticks=[0, 2, 5, 10, 25, 50, 75])

    shading = live.shading(plane, -3, 3, CLASS_SHADES, bands=8)
    boundary = live.line(plane, **FIT.line, label="boundary")
    weights = live.area(sizes, color=FIT.colour, linewidth=0.8)
    on_training = live.area(errors, **TRAINING.area, label="training")
    on_validation = live.area(errors, **VALIDATION.area, label="validation")
    live.legend()

    def arrange(data: str) -> None:
        chosen = designs[data]
        positives.set_data(chosen.points[chosen.y > 0].T)
        negatives.set_data(chosen.points[chosen.y < 0].T)
        plane.set_title(f"simulated {data}")

    def update(data: str, degree: int, loss: str, penalty: str, lam: float) -> str:
        chosen, d = designs[data], degree_ends[degree - 1]
        fits: list[Array] = []
        rates = []
        for rows, Z in zip(chosen.training, chosen.scaled, strict=True):
            problem = Problem(
                Z[rows, :d], chosen.y[rows], LOSSES[loss], PENALTIES[penalty](lam), intercept=True
            )
            # The problems are convex, so the start changes only how soon the solver arrives.
            fits.append(w := solve(problem, fits[0] if fits else None).w)
            wrong = classify(w[0] + Z[:, :d] @ w[1:]) != chosen.y
            if len(rows) < POINTS:
                held_out = (wrong.sum() - wrong[rows].sum()) / (POINTS - len(rows))
                rates.append([wrong[rows].mean(), held_out])
        w, (training, validation) = fits[0], 100 * np.array(rates).T

        used = int(np.count_nonzero(w[1:]))
        field = (w[0] + chosen.grid[:, :d] @ w[1:]).reshape(len(AXIS), len(AXIS))
        shading.set_data(field)
        shading.set_visible(used > 0)
        boundary.set_data(contour_lines(AXIS, AXIS, field, 0))
        weights.set_xy(bars(np.arange(d), w[1:], 0.7))
        on_training.set_xy(bars(fold_numbers - 0.19, training, 0.36))
        on_validation.set_xy(bars(fold_numbers + 0.19, validation, 0.36))
        remark = f"The fit to all the points uses {used} of its {d} weights."
        if used == 0:
            remark = "The penalty has set every weight to zero, so there is no boundary."
        return (
            f"Cross-validated error **{validation.mean():.1f}%**, training error "
            f"**{training.mean():.1f}%**.\n{remark}"
        )

    live.scenes(arrange, "data")
    return live.start(
        update,
        degree=Integer("degree of the polynomial", 1, MOST_DEGREE, value=3),
        lam=LogSlider("penalty strength λ", 1e-5, 1, value=1e-3, step=0.1, recorded=RECORDED_LAMS),
        data=Choice("data", list(designs)),
        loss=Choice("loss", list(LOSSES)),
        penalty=Choice("penalty", list(PENALTIES)),
    )
