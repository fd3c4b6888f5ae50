"""The self-check questions of lecture 7."""

from helpers.demos import Question, Quiz, right, wrong


def quiz() -> Quiz:
    return Quiz(
        Question(
            "Degree 9 has a lower training error than degree 4 on the same points. What does that"
            " show?",
            [
                wrong(
                    "Degree 9 predicts better",
                    "It may or may not. The training error could not be higher in either case.",
                ),
                wrong(
                    "Degree 9 overfits",
                    "To show that, you need its error on points that it has not seen.",
                ),
                right(
                    "Nothing about which predicts better",
                    "Every polynomial of degree 4 is also one of degree 9, so the training error "
                    "could not have risen.",
                ),
            ],
        ),
        Question(
            "The noise variance is 0.01. A fit has a training error of 0.002. What can its test "
            "error be?",
            [
                wrong(
                    "About 0.002",
                    "New targets carry new noise, which nothing in the training sample can "
                    "predict.",
                ),
                right(
                    "0.01 or more",
                    "The test error is the noise variance plus the mean squared distance from the"
                    " truth. A training error this far below 0.01 suggests fitted noise.",
                ),
                wrong(
                    "Anything between 0.002 and 0.01",
                    "Even the true function scores 0.01 on new points, and nothing does better.",
                ),
            ],
        ),
        Question(
            "Training and test error are nearly equal, and both are far above the noise variance."
            " What is most likely to help?",
            [
                right(
                    "Richer features",
                    "A small gap means little variance, so the excess is bias, which needs a "
                    "larger hypothesis space.",
                ),
                wrong(
                    "Ten times as much data",
                    "More data closes the gap between the two errors, and that gap is already "
                    "closed.",
                ),
                wrong(
                    "A lower degree",
                    "A smaller hypothesis space reduces variance, and here the trouble is bias.",
                ),
            ],
        ),
        Question(
            "In the bias-variance decomposition, what varies to produce the variance?",
            [
                wrong(
                    "The input x, along the fitted curve",
                    "The variance is defined at one fixed x. A curve with many bends would have "
                    "none, if every sample gave that same curve.",
                ),
                wrong(
                    "The noise on the new target",
                    "That is the third term, σ², which is the same for every model.",
                ),
                wrong(
                    "The degree", "The degree is held fixed; each degree has a variance of its own."
                ),
                right(
                    "The training sample",
                    "It measures how much the prediction at one x changes when the training "
                    "sample is drawn again.",
                ),
            ],
        ),
        Question(
            "You fit 10 weights to 50 points by least squares. The model has no bias and σ² = 1. "
            "What training error do you expect?",
            [
                wrong(
                    "1.0",
                    "That is the error of the true function. The fit also absorbs 10 of the 50 "
                    "directions of the noise.",
                ),
                right(
                    "0.8",
                    "It is σ²(1 − d/n) = 1 − 10/50, since the residual keeps only n − d "
                    "directions of the noise.",
                ),
                wrong("1.2", "That is σ²(1 + d/n), the error on fresh targets at the same inputs."),
                wrong(
                    "0.2",
                    "That is σ²d/n, the variance of the fitted values, and not what is left in "
                    "the residuals.",
                ),
            ],
        ),
    )
