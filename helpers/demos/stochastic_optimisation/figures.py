"""The still figures of lecture 4, which measure rates of convergence."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
from matplotlib.figure import Figure

from helpers._arguments import Array
from helpers.demos import SERIES, show
from helpers.demos.shared.valley import gaps
from helpers.problem import Problem
from helpers.solvers import fit_line

# Numbers of updates, and the gaps after them.
Curve = tuple[Array, Array]


def smoothed_gap(problem: Problem, path: Array) -> Curve:
    """The mean gap over ten stretches of the path, which are equally long on a log axis.

    The first hundredth is left out, because the start still shows there.
    """
    updates = len(path) - 1
    edges = np.geomspace(updates / 100, updates, 11).astype(int)
    stretches = np.split(gaps(problem, path), edges)[1:-1]
    return np.sqrt(edges[:-1] * edges[1:]), np.array([stretch.mean() for stretch in stretches])


def slope_of(curve: Curve) -> float:
    """The power p for which the gap is closest to a constant times kᵖ."""
    updates, gap = curve
    return fit_line(np.log(updates), np.log(gap))[0]


def draw_schedules(curves: dict[str, Curve]) -> None:
    description = "Gaps under three schedules. Only that of 1/√k steps keeps falling steadily."
    _draw_rates(curves, (0, 5, 3), description)


def draw_methods(curves: dict[str, Curve]) -> None:
    description = "Five gaps. Those of SVRG and SAGA fall twice as steeply as the rest."
    _draw_rates(curves, (5, 6, 2, 4, 1), description)


def _draw_rates(curves: dict[str, Curve], as_in_the_race: Sequence[int], description: str) -> None:
    """Each curve on log-log axes. A method keeps its colour, and added curves take the rest."""
    order = dict.fromkeys([*as_in_the_race, *range(len(SERIES))])
    figure = Figure(figsize=(10, 3.6))
    ax = figure.subplots()
    for (name, curve), place in zip(curves.items(), cycle(order)):
        ax.loglog(*curve, **SERIES[place].joined, label=f"{name}: slope {slope_of(curve):+.2f}")
    ax.set(xlabel="update number k", ylabel="gap", title="simulated flat valley, κ = 10⁶")
    figure.legend(loc="outside right center")
    show(figure, description)
