"""The self-check questions of lecture 3."""

from helpers.demos import Question, Quiz, right, wrong


def quiz() -> Quiz:
    return Quiz(
        Question(
            "Your loss rises at every step, and still does with a step a million times smaller. "
            "What should you suspect first?",
            [
                wrong(
                    "The problem is badly conditioned",
                    "That makes descent slow, but a small enough step would still lower the loss.",
                ),
                right(
                    "The gradient is wrong",
                    "Unless the true gradient is zero, a short enough step against it leads down. "
                    "Compare yours with central differences.",
                ),
                wrong(
                    "The loss is not convex",
                    "Descent may then find a poor minimum, but it still goes downhill to it.",
                ),
            ],
        ),
        Question(
            "For f(w) = 5w², which step sizes make gradient descent converge from w = 1?",
            [
                wrong("Those below 0.4", "The curvature is the second derivative, 10 and not 5."),
                wrong(
                    "Only those up to 0.1",
                    "That is 1/L. Somewhat longer steps overshoot, but by less each time.",
                ),
                right("Those below 0.2", "Here L = 10, and |1 - ηL| < 1 needs η < 2/L."),
            ],
        ),
        Question(
            "Two uncorrelated features are standardised. You then multiply one of them by 100. "
            "What happens to the number of steps that descent needs, with step 1/L?",
            [
                right(
                    "It grows in proportion to a κ that is now 10,000",
                    "Curvature goes with the square of a feature's scale. The step must shrink "
                    "to suit the steep direction, and the other direction is then slow.",
                ),
                wrong(
                    "It grows in proportion to a κ that is now 100",
                    "That is the condition number of X. The Hessian holds XᵀX, which squares it.",
                ),
                wrong(
                    "Nothing, since the best predictions are the same",
                    "They are, but the shape of the valley has changed. Newton's method would "
                    "not be slowed by the new units, but descent is.",
                ),
            ],
        ),
        Question(
            "The gap is a falling straight line when plotted on a log axis against k on an "
            "ordinary axis. What is the rate?",
            [
                wrong(
                    "Proportional to 1/k",
                    "A power of k is straight when both axes are logarithmic.",
                ),
                right(
                    "Linear: a constant factor at each step",
                    "With a factor z for each step, the logarithm of the gap changes by ln z at "
                    "each step. So every digit costs the same.",
                ),
                wrong(
                    "Quadratic, as for Newton's method",
                    "Doubling the digits at each step gives a curve that falls ever more steeply.",
                ),
            ],
        ),
        Question(
            "Why is a model with a million weights not trained by Newton's method?",
            [
                wrong(
                    "It works only for least squares",
                    "It takes one step there. Other smooth losses need only a few, if the "
                    "curvature is positive and the start is near the minimum.",
                ),
                wrong(
                    "It needs more steps than descent when d is large",
                    "It usually needs far fewer. The trouble is the cost of each one.",
                ),
                right(
                    "The Hessian is too large",
                    "It has 10¹² entries, which fill 8 terabytes, and each step solves a system "
                    "of that size.",
                ),
            ],
        ),
    )
