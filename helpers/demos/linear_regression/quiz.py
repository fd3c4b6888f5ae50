"""The self-check questions of lecture 2."""

from helpers.demos import Question, Quiz, right, wrong


def quiz() -> Quiz:
    return Quiz(
        Question(
            "You convert the plant's output from MW to kW and fit again. Which score is unchanged?",
            [
                wrong("MSE", "Every residual grows 1,000 times, so the MSE grows a million times."),
                wrong("RMSE", "The RMSE has the unit of the target, so it grows 1,000 times."),
                right("R²", "It is built on a ratio of two squared errors, so the unit cancels."),
                wrong("MAE", "The MAE has the unit of the target, so it grows 1,000 times."),
            ],
        ),
        Question(
            "On next year's data a model has R² = -0.3. What does that tell you?",
            [
                wrong(
                    "The code has a bug, because a square cannot be negative.",
                    "R² is not a square. It is 1 minus a ratio, and that ratio can exceed 1.",
                ),
                right(
                    "The mean of next year's targets would have been a better prediction.",
                    "The model's MSE is 1.3 times the MSE of that constant.",
                ),
                wrong(
                    "The fitted slope is negative.",
                    "That confuses R² with a correlation. The plant's slope is negative, and its "
                    "R² is about 0.9.",
                ),
            ],
        ),
        Question(
            "A point already lies far above both fitted lines. You move it twice as far up. "
            "Which line moves?",
            [
                right(
                    "Only the least-squares line",
                    "A point pulls in proportion to its residual under squared loss. Under "
                    "absolute loss only the side that it lies on matters.",
                ),
                wrong(
                    "Only the line of least absolute error",
                    "It is the opposite: |r| has the same slope for every positive r.",
                ),
                wrong(
                    "Both",
                    "The absolute error does grow, but by the same amount for every line below "
                    "the point, so the same line stays best.",
                ),
            ],
        ),
        Question(
            "You can measure 20 hours, with independent noise of the same size at every "
            "temperature. If the relation is a line, which hours give the most precise slope?",
            [
                wrong(
                    "Twenty hours near the mean temperature",
                    "They fix the height of the line, but they say little about its slope.",
                ),
                wrong(
                    "Any twenty: only their number matters",
                    "The standard error is σ / (√n · sd(x)), so the spread of x matters too.",
                ),
                right(
                    "Ten very cold hours and ten very hot ones",
                    "They make sd(x) largest. But they could not show that the relation is curved.",
                ),
            ],
        ),
        Question(
            "X holds the temperature twice, in °C and in °F, beside a column of ones. "
            "What becomes of least squares?",
            [
                wrong(
                    "No weights minimise the error.",
                    "A minimum always exists: the projection of y on the columns.",
                ),
                wrong(
                    "The error falls, because there is one more feature.",
                    "The new column is 1.8 times one old column plus 32 times another, so it "
                    "allows no new predictions.",
                ),
                right(
                    "Many weight vectors are best, and all give the same predictions.",
                    "Weight can be moved between the dependent columns. XᵀX has no inverse, and "
                    "the SVD picks the shortest solution.",
                ),
            ],
        ),
        Question(
            "Which hypothesis can NOT be fitted by one linear least-squares solve?",
            [
                wrong(
                    "w₀ + w₁·x + w₂·x²",
                    "It is curved in x but linear in the weights: use the columns 1, x and x².",
                ),
                right(
                    "w₀ + w₁·sin(w₂·x)",
                    "w₂ sits inside the sine, so the column sin(w₂·x) is not known before the fit.",
                ),
                wrong(
                    "w₀ + w₁·sin(x) + w₂·ln(x)",
                    "The columns 1, sin(x) and ln(x) can all be computed before the fit.",
                ),
            ],
        ),
    )
