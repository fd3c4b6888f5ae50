"""Seven methods on one least-squares problem, with their costs counted in passes over the data."""

from functools import cache

import numpy as np

from helpers._arguments import Array
from helpers.demos import FIT, SERIES, Choice, LiveFigure, Play
from helpers.demos.shared.descent_panels import gap_panel, show_gap, size_of
from helpers.demos.shared.valley import gaps, simulate_valley
from helpers.solvers import gradient_descent, inverse_sqrt, momentum, saga, sgd, svrg

N, D, PASSES, BATCH = 512, 10, 20, 16
CONDITIONS = (3, 100, 3000)
ROLES = {
    "gradient descent": FIT,
    "momentum": SERIES[2],
    "SGD, fixed step": SERIES[0],
    "SGD, 1/√k steps": SERIES[5],
    f"batches of {BATCH}": SERIES[6],
    "SVRG": SERIES[4],
    "SAGA": SERIES[1],
}


@cache
def results(condition: float) -> dict[str, tuple[Array, Array]]:
    """Each method's passes and gaps. Every step size comes from a formula, and none is tuned."""
    problem = simulate_valley(condition, D, N, noise=0.3)
    epochs = np.random.default_rng(0).integers(N, size=(PASSES, N))
    step = 1 / (3 * problem.row_smoothness)
    beta = (1 - condition**-0.5) ** 2
    runs = [
        gradient_descent(problem, None, None, PASSES, tol=0, keep_path=True),
        momentum(problem, None, None, beta, PASSES, tol=0, keep_path=True),
        sgd(problem, None, step, epochs.reshape(-1, 1), keep_path=True),
        sgd(problem, None, inverse_sqrt(step, 10 / N), epochs.reshape(-1, 1), keep_path=True),
        sgd(problem, None, step, epochs.reshape(-1, BATCH), keep_path=True),
        svrg(problem, None, step, epochs[: PASSES // 2], tol=0, keep_path=True),
        saga(problem, None, step, epochs[: PASSES - 1], tol=0, keep_path=True),
    ]
    curves = {}
    for name, run in zip(ROLES, runs, strict=True):
        whole = run.path_passes % 1 == 0
        curves[name] = run.path_passes[whole], gaps(problem, run.path[whole])
    return curves


def race() -> LiveFigure:
    """The gaps of all the methods, on a logarithmic axis and on two."""
    for condition in CONDITIONS:
        results(condition)
    live = LiveFigure(
        "The gaps of seven methods against passes over the data, with an ordinary horizontal "
        "axis on the left and a logarithmic one on the right. The kinds of SGD lead at first "
        "and then level off. SVRG and SAGA overtake them and keep falling.",
        columns=2,
        size=(10, 4.2),
        sharey=True,
    )
    left, right = live.axes
    for ax in live.axes:
        gap_panel(ax, "passes over the data", PASSES, (1e-12, 1e2))
    left.set(xticks=range(0, PASSES + 1, 5), title=f"{N} simulated examples")
    right.set(xlim=(0.9, PASSES * 1.05), xscale="log", ylabel="", title="the same, on log–log axes")
    right.set_xticks([1, 2, 5, 10, 20], ["1", "2", "5", "10", "20"])
    lines = {
        name: [live.line(ax, **role.joined, markevery=[-1], label=name) for ax in live.axes]
        for name, role in ROLES.items()
    }
    live.legend(columns=4)

    def update(passes: int, condition: float) -> str:
        standing = {}
        for name, (cost, gap) in results(condition).items():
            done = cost <= passes
            standing[name] = gap[done][-1]
            show_gap(lines[name][0], left, cost[done], gap[done])
            # The start costs 0 passes, which a log axis cannot show.
            show_gap(lines[name][1], right, np.where(cost > 0, cost, np.nan)[done], gap[done])
        first, second, *_, last = sorted(standing, key=standing.__getitem__)
        return (
            f"After pass {passes} the leader is **{first}** (gap {size_of(standing[first])}), "
            f"ahead of {second} ({size_of(standing[second])}).\n"
            f"Last is {last} ({size_of(standing[last])})."
        )

    return live.start(
        update,
        passes=Play("passes", 1, PASSES, value=PASSES, interval=400),
        condition=Choice("condition number κ", CONDITIONS, value=100),
    )
