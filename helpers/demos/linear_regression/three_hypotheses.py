"""Height from sex and age, by a linear function, a polynomial and a tiny neural network."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

from helpers.data import load_heights
from helpers.demos import GUIDE, SERIES, Integer, LiveFigure
from helpers.features import add_intercept, polynomial_features
from helpers.metrics import rmse
from helpers.solvers import least_squares

Array = NDArray[np.float64]
Predictor = Callable[[Array], Array]
AGES = np.arange(2, 101)
MOST_DEGREE, MOST_UNITS = 8, 3


def inputs(sex: Array, age: Array) -> Array:
    """Sex (±1) and age as columns of similar size, which keeps high powers in range."""
    return np.column_stack(np.broadcast_arrays(sex, (age - 40) / 40))


def fit_polynomial(X: Array, y: Array, weight: Array, degree: int) -> Predictor:
    w = least_squares(weight[:, None] * polynomial_features(X, degree), weight * y)
    return lambda X: polynomial_features(X, degree) @ w


def sign_units(X: Array, pairs: Array) -> Array:
    """sign(w11·sex + w12·age) with age in years, for each row (w11, w12) of `pairs` (k, 2)."""
    return np.sign(np.column_stack([X[:, 0], 40 * X[:, 1] + 40]) @ pairs.T)


def best_sign_unit(X: Array, y: Array, weight: Array, others: Array) -> Array:
    """The (w11, w12) whose unit lowers the squared error most beside the columns `others`.

    A sign has no useful derivative, so we try every division that the unit can make: the sexes,
    or the members of one sex below some age against everybody else.
    """
    cuts = np.unique(np.round(40 * X[:, 1] + 40))[:-1] + 0.5
    pairs = np.array([(1, 0), *((cut, side) for cut in cuts for side in (-1, 1))])
    Q = np.linalg.qr(weight[:, None] * others).Q
    candidates = weight[:, None] * sign_units(X, pairs)
    new = candidates - Q @ (Q.T @ candidates)  # What the other columns cannot express.
    return pairs[[np.argmax(((weight * y) @ new) ** 2 / np.sum(new**2, axis=0))]]


def fit_network(X: Array, y: Array, weight: Array, units: int) -> Predictor:
    """One sign unit and `units` sigmoid units, all learned, then a weighted sum."""

    def smooth(X: Array, inner: Array) -> Array:
        return add_intercept(special.expit(add_intercept(X) @ inner.reshape(units, 3).T))

    def hidden(X: Array, inner: Array, pair: Array) -> Array:
        return np.column_stack([smooth(X, inner), sign_units(X, pair)])

    def residuals(inner: Array, pair: Array) -> Array:
        columns = weight[:, None] * hidden(X, inner, pair)
        return columns @ np.linalg.lstsq(columns, weight * y)[0] - weight * y

    # Only the inner weights need a search. The sigmoids start as steps at 8, 14 and 60 years.
    inner = np.array([[8.0, 0, 10], [13, 0.5, 20], [-2, 0, 4]])[:units].ravel()
    for _ in range(2):
        pair = best_sign_unit(X, y, weight, smooth(X, inner))
        inner = optimize.least_squares(residuals, inner, args=(pair,), max_nfev=10).x
    w = least_squares(weight[:, None] * hidden(X, inner, pair), weight * y)
    return lambda X: hidden(X, inner, pair) @ w


def three_hypotheses() -> LiveFigure:
    """The same heights under three hypotheses, side by side."""
    people = load_heights(quiet=True)
    table = people.table.assign(sex=np.where(people.table["sex"] == "male", 1.0, -1.0))
    sex, age, height = table[["sex", "age_years", "height_cm"]].to_numpy().T
    # Weighted by their sizes, the groups' means have the same best fit as all the people.
    groups = table.groupby(["sex", "age_years"])["height_cm"].agg(["mean", "size"]).reset_index()
    group_sex, group_age, mean, size = groups.to_numpy().T
    grouped = inputs(group_sex, group_age), mean, np.sqrt(size)

    def summarise(predict: Predictor) -> tuple[list[Array], float]:
        curves = [predict(inputs(np.array(code), AGES.astype(float))) for code in (-1.0, 1.0)]
        return curves, rmse(height, predict(inputs(sex, age)))

    polynomials = {k: summarise(fit_polynomial(*grouped, k)) for k in range(1, MOST_DEGREE + 1)}
    networks = {k: summarise(fit_network(*grouped, k)) for k in range(1, MOST_UNITS + 1)}

    live = LiveFigure(
        "Mean height against age for each sex, in three panels. Two parallel lines miss the "
        "growth of childhood; a polynomial waves about the adult height and turns away beyond the "
        "data; a network of sign and sigmoid units rises and becomes flat as the data do.",
        columns=3,
        sharey=True,
    )
    sexes = {"female": (-1, SERIES[1]), "male": (1, SERIES[0])}
    lines = []
    for ax, title in zip(live.axes, ["linear", "polynomial", "network"], strict=True):
        ax.axvspan(age.max(), 101, color="0.94")
        ax.set(xlim=(0, 101), ylim=(80, 205), xlabel="age (years)", title=title)
        for code, role in sexes.values():
            rows = group_sex == code
            ax.plot(group_age[rows], mean[rows], **role.points, markersize=3, alpha=0.45)
        lines.append([live.line(ax, **role.line, label=name) for name, (_, role) in sexes.items()])
    live.axes[0].set_ylabel("height (cm)")
    live.axes[0].plot([], [], ".", color=GUIDE.colour, label=f"means, {people.label}")
    live.axes[0].text(90.5, 85, "no data", rotation=90, ha="center", color="0.35")
    probes = [
        live.moving(ax.axvline(0, ymin=0.12, **GUIDE.line, linewidth=1.5)) for ax in live.axes
    ]
    live.handle(probes[1], x="age", point=0)
    live.legend()

    def update(degree: int, units: int, age: int) -> str:
        fits = polynomials[1], polynomials[degree], networks[units]
        for (curves, _), pair, probe in zip(fits, lines, probes, strict=True):
            for curve, line in zip(curves, pair, strict=True):
                line.set_data(AGES, curve)
            probe.set_xdata([age, age])
        errors = [f"**{error:.1f} cm**" for _, error in fits]
        guesses = [f"**{curves[0][age - AGES[0]]:.0f} cm**" for curves, _ in fits]
        return (
            f"RMSE: linear {errors[0]} (3 free weights), polynomial {errors[1]} "
            f"({2 * degree + 1}), network {errors[2]} ({4 * units + 3}).\n"
            f"For a female aged {age} they predict {guesses[0]}, {guesses[1]} and {guesses[2]}."
        )

    return live.start(
        update,
        degree=Integer("degree", 1, MOST_DEGREE, value=3),
        units=Integer("sigmoid units", 1, MOST_UNITS, value=1),
        age=Integer("age (years)", 2, 100, value=30),
    )
