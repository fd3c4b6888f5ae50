"""One sample, many hold-out splits, and the different degrees that they choose."""

import numpy as np

from helpers.data import simulate_cosine
from helpers.demos import DATA, FIT, TEST, TRAINING, VALIDATION, Integer, LiveFigure, bars
from helpers.demos.shared.cosine import (
    GRID,
    ON_GRID,
    Array,
    basis,
    draw_cosine,
    error_on_new_data,
    fit_every_degree,
    number,
)

SPLITS = 100
CANDIDATES = np.arange(10)
HELD_OUT = range(2, 21, 2)
LOWEST, HIGHEST = 1e-4, 10


def split_lottery() -> LiveFigure:
    """The degree that one split picks, among the picks of a hundred splits of the same points."""
    x, y = simulate_cosine().table.to_numpy().T
    orders = np.random.default_rng(0).permuted(np.tile(np.arange(len(x)), (SPLITS, 1)), axis=1)

    def judge(held_out: int) -> tuple[Array, Array]:
        """The fit and its validation error, for each split and degree."""
        validation, train = orders[:, :held_out], orders[:, held_out:]
        fits = fit_every_degree(x[train], y[train])[:, CANDIDATES]
        misses = fits @ basis(x[validation]).mT - y[validation][:, None]
        return fits, np.mean(misses**2, axis=-1)

    judged = {held_out: judge(held_out) for held_out in HELD_OUT}

    live = LiveFigure(
        "Left: 30 points split into training and validation, and the winning polynomial. Middle: "
        "validation and test error against degree. Right: how often each degree wins in 100 "
        "splits; the wins are spread over many degrees.",
        columns=3,
        size=(10, 3.6),
    )
    left, middle, right = live.axes
    draw_cosine(left)
    middle.set(yscale="log", ylim=(LOWEST / 1.5, HIGHEST * 1.5), title="this split")
    middle.set(ylabel="mean squared error")
    middle.minorticks_off()
    right.set(ylim=(0, 70), ylabel="wins", title=f"all {SPLITS} splits")
    for ax in (middle, right):
        ax.set(xlim=(-0.6, 9.6), xticks=CANDIDATES, xlabel="degree")

    curve = live.line(left, **FIT.line, label="winner")
    train_points = live.line(left, **TRAINING.points, markersize=5, label="training")
    validation_points = live.line(left, **VALIDATION.points, markersize=7)
    validation_curve = live.line(middle, **VALIDATION.joined, markersize=5, label="validation")
    test_curve = live.line(middle, **TEST.line, label="test (unknown)")
    mark = live.line(middle, **FIT.points, markersize=9)
    all_wins = live.area(right, **DATA.area)
    these_wins = live.area(right, color=FIT.colour)
    live.legend()

    def update(split: int, held_out: int) -> str:
        fits, errors = judged[held_out]
        row, winners = split - 1, errors.argmin(axis=1)
        winner, wins = winners[row], np.bincount(winners, minlength=len(CANDIDATES))
        validation, train = np.split(orders[row], [held_out])
        shown, test = errors[row].clip(LOWEST, HIGHEST), error_on_new_data(fits[row], 0.1)

        train_points.set_data(x[train], y[train])
        validation_points.set_data(x[validation], y[validation])
        curve.set_data(GRID, (ON_GRID @ fits[row, winner]).clip(-20, 20))
        validation_curve.set_data(CANDIDATES, shown)
        test_curve.set_data(CANDIDATES, np.minimum(test, HIGHEST))
        mark.set_data([winner], [shown[winner]])
        all_wins.set_xy(bars(CANDIDATES, wins))
        these_wins.set_xy(bars([winner], [wins[winner]]))
        too_low = np.sum(errors.min(axis=1) < error_on_new_data(fits[range(SPLITS), winners], 0.1))
        return (
            f"This split picks **degree {winner}**, with validation error "
            f"**{number(errors[row, winner])}** and test error **{number(test[winner])}**. "
            f"In {too_low} of the {SPLITS} splits the winner looks better than it is."
        )

    return live.start(
        update,
        split=Integer("split number", 1, SPLITS, value=1),
        held_out=Integer("points held out", HELD_OUT[0], HELD_OUT[-1], value=6, step=2),
    )
