"""Newton's method and gradient descent from the same start, under two smooth losses."""

import numpy as np

from helpers.demos import FIT, SERIES, Choice, LiveFigure, Play, Slider, Toggle
from helpers.demos.shared.descent_panels import Trace, gap_panel, map_panel, shade_loss, size_of
from helpers.losses import Loss, squared_loss
from helpers.problem import Problem
from helpers.solvers import gradient_descent, newton

STEPS = 15
HEADING = np.array([-0.97, 0.26])

rounded_absolute_loss = Loss(
    "rounded absolute",
    value=lambda r: np.hypot(1, r),
    slope=lambda r: r / np.hypot(1, r),
    curvature=lambda r: np.hypot(1, r) ** -3,
    max_curvature=1,
    classification=False,
)


def newton_or_descent() -> LiveFigure:
    """A regression on two correlated features, solved by both methods."""
    rng = np.random.default_rng(0)
    X = rng.standard_normal((60, 2)) @ np.array([[0.55, 0.9], [0.4, -0.1]])
    y = X @ [1.0, 1.0] + rng.standard_normal(60)
    problems = {loss.name: Problem(X, y, loss) for loss in (rounded_absolute_loss, squared_loss)}
    best = {name: newton(problem).w for name, problem in problems.items()}

    live = LiveFigure(
        "Left: two paths over the contours of a loss. Gradient descent moves slowly along the "
        "valley, and Newton's method jumps to the minimum. Right: their gaps on a logarithmic "
        "axis. That of descent falls slowly, and Newton's falls steeply within a few steps.",
        columns=2,
    )
    left, right = live.axes
    map_panel(left, (-3.6, 3.6), (-1.4, 3.8))
    gap_panel(right, "step number k", STEPS, (1e-14, 1e4))
    right.set(title="simulated regression", xticks=range(0, STEPS + 1, 5))
    maps = {name: shade_loss(left, problems[name].values, best[name]) for name in problems}
    descent_trace = Trace(live, FIT, "gradient descent, step 1/L")
    newton_trace = Trace(live, SERIES[2], "Newton's method")
    live.handle(newton_trace.path, point=0, along="distance")
    live.legend()

    def arrange(loss: str) -> None:
        for name, artists in maps.items():
            for artist in artists:
                artist.set_visible(name == loss)

    def update(distance: float, k: int, loss: str, halve: bool) -> str:
        problem, start = problems[loss], best[loss] + distance * HEADING
        slow = gradient_descent(problem, start, None, STEPS, tol=0, keep_path=True)
        fast = newton(problem, start, STEPS, line_search=halve, keep_path=True)
        shown = []
        for trace, run in [(descent_trace, slow), (newton_trace, fast)]:
            path = run.path[: k + 1]
            gap = problem.values(path) - problem.value(best[loss])
            trace.show(path, np.arange(len(path)), gap)
            shown.append(size_of(gap[-1]))
        caption = f"At step {k} the gap is **{shown[0]}** for descent"
        if fast.diverged:
            return (
                f"{caption}. Newton's method **diverges** from this start.\n"
                "The loss is nearly straight out here, so the model's minimum is much too far away."
            )
        steps = "**one step**" if fast.n_steps == 1 else f"**{fast.n_steps} steps**"
        return f"{caption} and **{shown[1]}** for Newton's method.\nNewton finishes in {steps}."

    live.scenes(arrange, "loss")
    return live.start(
        update,
        distance=Slider("distance of the start", 0.5, 4, value=2.5, step=0.1),
        k=Play("step number", 0, STEPS, value=STEPS, interval=400),
        loss=Choice("loss", list(problems)),
        halve=Toggle("halve Newton's step until the loss falls"),
    )
