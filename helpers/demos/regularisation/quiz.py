"""The self-check questions of lecture 9."""

from helpers.demos import Question, Quiz, right, wrong


def quiz() -> Quiz:
    return Quiz(
        Question(
            "As λ grows, what happens to the training error of ridge regression?",
            [
                wrong(
                    "It falls and then rises",
                    "The test error often does that. The training error is least with no penalty "
                    "at all.",
                ),
                right(
                    "It never falls",
                    "A stronger penalty gives smaller weights, which fit the training points "
                    "less well.",
                ),
                wrong(
                    "It falls, since there is less overfitting",
                    "Overfitting is what made the training error so low in the first place.",
                ),
            ],
        ),
        Question(
            "With α = 1, which direction loses the largest share of its least-squares weight?",
            [
                wrong(
                    "The one with s = 10",
                    "It keeps 100/101 of its weight, because the data determine it well.",
                ),
                wrong(
                    "The one with s = 1",
                    "It has the largest gain, and keeps exactly half of its weight.",
                ),
                right(
                    "The one with s = 0.1", "It keeps s²/(s² + α) = 0.01/1.01, which is about 1%."
                ),
                wrong(
                    "All lose the same share",
                    "That happens only when all the singular values are equal.",
                ),
            ],
        ),
        Question(
            "What does a ridge fit of degree 15 become when λ is huge?",
            [
                right(
                    "The constant ȳ",
                    "Every penalised weight tends to 0, and the free intercept is left to fit the"
                    " mean.",
                ),
                wrong(
                    "A parabola",
                    "The penalty does not single out the high powers. It shrinks the weights of x"
                    " and x² too.",
                ),
                wrong(
                    "The constant 0", "That would happen only if the intercept were penalised too."
                ),
            ],
        ),
        Question(
            "The noise has σ = 3, and the prior has θ = 0.5. Which α does that give?",
            [
                wrong("6", "That is σ/θ. The exponents of both Gaussians hold variances."),
                right("36", "α = σ²/θ² = 9/0.25. Much noise and small weights call for a large α."),
                wrong("1/36", "That is θ²/σ². More noise needs a stronger penalty, not a weaker."),
            ],
        ),
        Question(
            "Soft thresholding with t = 1 is applied to (3, −0.5, −2). What comes out?",
            [
                wrong(
                    "(3, 0, −2)",
                    "That is hard thresholding. The soft kind also moves 3 and −2 towards 0.",
                ),
                wrong("(2, 0.5, −1)", "The middle entry stops at 0 and does not cross it."),
                wrong("(2, 0, −3)", "A negative entry moves up towards 0, not down."),
                right("(2, 0, −1)", "Each entry moves towards 0 by 1, and stops if it gets there."),
            ],
        ),
        Question(
            "Which exponents p give a convex problem and also hold weights at exactly 0?",
            [
                wrong(
                    "Every p below 2",
                    "Above 1 the slope of the penalty vanishes at 0, so the slightest pull moves "
                    "a weight away.",
                ),
                right("Only p = 1", "Zeros need a corner, so p ≤ 1, and convexity needs p ≥ 1."),
                wrong(
                    "Every p up to 1",
                    "Below 1 the sides of the ball curve inwards, and local minima can appear.",
                ),
            ],
        ),
        Question(
            "The lasso gives a feature a weight of 0. What may you conclude?",
            [
                wrong(
                    "The feature is unrelated to the target",
                    "It may be strongly related, while a correlated feature takes its place.",
                ),
                wrong(
                    "It would be dropped in another sample too",
                    "Among correlated features, the choice can change from sample to sample.",
                ),
                right(
                    "Given the others, it would lower the loss by less than its penalty",
                    "The pull of the data on it is at most λ, and a zero says no more than that.",
                ),
            ],
        ),
    )
