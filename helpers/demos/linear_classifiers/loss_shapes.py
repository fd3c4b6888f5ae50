"""Each classification loss against the margin and against the prediction."""

import numpy as np

from helpers import losses
from helpers.demos import DATA, FIT, GUIDE, SERIES, TRUTH, Choice, LiveFigure, Slider, curves

# The loss, a factor to multiply it by, and what sets it apart.
SHAPES = {
    "logistic": (losses.logistic_loss, 1, "Smooth and convex, but under the 0/1 loss near M = 0."),
    "logistic, base 2": (
        losses.logistic_loss,
        1 / np.log(2),
        "Divided by ln 2, the logistic loss bounds the 0/1 loss.",
    ),
    "hinge": (losses.hinge_loss, 1, "A convex upper bound that is 0 once M reaches 1."),
    "perceptron": (losses.perceptron_loss, 1, "Convex, but no upper bound: M = 0 costs nothing."),
    "exponential": (losses.exponential_loss, 1, "A convex upper bound whose slope has no limit."),
    "sigmoid": (losses.sigmoid_loss, 1, "An upper bound that levels off, so it is not convex."),
    "quadratic": (losses.quadratic_loss, 1, "A convex upper bound that rises again above M = 1."),
}


def loss_shapes() -> LiveFigure:
    """One example, whose prediction and label can be changed, under each loss."""
    grid = np.linspace(-3.2, 3.2, 161)
    live = LiveFigure(
        "Left: a loss against the margin, over the step of the 0/1 loss, with its tangent at one "
        "example. Right: the same loss against the prediction, mirrored when the label is -1.",
        columns=2,
        sharey=True,
    )
    left, right = live.axes
    step_x, step_y = np.array([-3.2, 0, 0, 3.2]), [1, 1, 0, 0]
    others = curves(grid, [loss(grid) for loss, factor, _ in SHAPES.values() if factor == 1])
    left.plot(*others, color=GUIDE.colour, linewidth=1, alpha=0.5, label="other losses")
    left.plot(step_x, step_y, **TRUTH.line, label="0/1 loss")
    left.set(xlim=(-3.2, 3.2), ylim=(-0.2, 4.2), xlabel="margin M = y·ŷ", ylabel="loss")
    right.set(xlim=(-3.2, 3.2), xlabel="prediction ŷ")

    step = live.line(right, **TRUTH.line)
    lines = [live.line(ax, **FIT.line, linewidth=3, label="chosen loss") for ax in live.axes]
    tangent = live.line(left, color=SERIES[2].colour, linewidth=1.5, label="tangent")
    marks = [live.line(ax, **DATA.points, markersize=10, label="the example") for ax in live.axes]
    live.handle(marks[1], x="prediction")
    live.legend()

    def update(name: str, label: str, prediction: float) -> str:
        loss, factor, remark = SHAPES[name]
        y = 1 if label == "+1" else -1
        margin = y * prediction + 0.0  # Adding 0 turns -0.0 into 0.0.
        value = factor * float(loss(margin))
        slope = factor * float(loss.slope(np.array(margin))) + 0.0
        for sign, line, mark in zip([1, y], lines, marks, strict=True):
            line.set_data(sign * grid, factor * loss(grid))
            mark.set_data([sign * margin], [value])
        step.set_data(y * step_x, step_y)
        reach = np.array([-1.3, 1.3])
        tangent.set_data(margin + reach, value + slope * reach)
        verdict = "right" if margin > 0 else "wrong"
        where = " (above the panel)" if value > 4.2 else ""
        steepness = "it has a kink" if margin == loss.kink else f"its slope is **{slope:.2f}**"
        return (
            f"The margin is **{margin:.1f}**, so the example counts as {verdict}. The loss is "
            f"**{value:.2f}**{where} and {steepness}.\n{remark}"
        )

    return live.start(
        update,
        name=Choice("loss", list(SHAPES)),
        label=Choice("label y", ["−1", "+1"]),
        prediction=Slider("prediction ŷ", -3, 3, value=1.5, step=0.1),
    )
