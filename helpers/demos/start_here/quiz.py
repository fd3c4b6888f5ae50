"""The self-check questions of lecture 0."""

from helpers.demos import Question, Quiz, right, wrong


def quiz() -> Quiz:
    return Quiz(
        Question(
            "X has shape (100, 3) and w has shape (3,). What is the shape of X @ w?",
            [
                wrong("(100, 3)", "That is X * w, which multiplies entries and adds nothing up."),
                right("(100,)", "Each row gives one inner product, so one prediction an example."),
                wrong("(100, 1)", "That would need w to be a column, of shape (3, 1)."),
            ],
        ),
        Question(
            "y has shape (50,) and y_pred has shape (50, 1). What does y - y_pred give?",
            [
                wrong("An error", "An axis of length 1 is repeated to fit, so NumPy allows it."),
                wrong("The 50 residuals", "Only if both have the same shape. Here they do not."),
                right(
                    "A 50 by 50 table",
                    "Broadcasting pairs every target with every prediction, without a warning.",
                ),
            ],
        ),
        Question(
            "Which expression gives the mean of each feature of X?",
            [
                right("X.mean(axis=0)", "Axis 0 runs over the examples, and it is averaged away."),
                wrong("X.mean(axis=1)", "That averages the features away: one number an example."),
                wrong("X.mean()", "That averages every entry of the table into a single number."),
            ],
        ),
        Question(
            "You fit ridge regression to 200 examples with λ = 0.1. Which alpha gives the same "
            "weights in scikit-learn's Ridge?",
            [
                wrong("0.1", "Ridge sums the loss where we average it, so the two must differ."),
                wrong("0.0005", "A summed loss is n times larger, so the penalty must grow too."),
                right("20", "Multiplying our whole objective by n = 200 gives alpha = nλ."),
            ],
        ),
        Question(
            "Your function passes its visible check. What may the hidden cases still test?",
            [
                wrong(
                    "Anything at all",
                    "A hidden case never asks for behaviour that the assignment does not state.",
                ),
                right(
                    "Other inputs, and the edge cases that the exercise states",
                    "So read the text again, and try each stated edge case yourself.",
                ),
                wrong(
                    "Whether the code looks like the model answer",
                    "Checks call your function and judge its results, however it is written.",
                ),
            ],
        ),
    )
