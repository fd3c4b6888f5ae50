"""The self-check questions of lecture 5."""

from helpers.demos import Question, Quiz, right, wrong


def quiz() -> Quiz:
    return Quiz(
        Question(
            "An example has the label y = -1 and the score ⟨w, x⟩ = -0.4. What does it cost?",
            [
                wrong(
                    "0/1 loss 1, hinge loss 1.4",
                    "That takes the score for the margin. The margin is y times the score, +0.4.",
                ),
                wrong(
                    "0/1 loss 0, hinge loss 0",
                    "The sign is right, but the hinge loss charges until the margin reaches 1.",
                ),
                right(
                    "0/1 loss 0, hinge loss 0.6",
                    "The margin is +0.4: on the right side, and 0.6 short of 1.",
                ),
            ],
        ),
        Question(
            "Why do we not run gradient descent on the error rate itself?",
            [
                right(
                    "Its gradient is zero wherever it exists.",
                    "A small change of w moves no example across the boundary, so the count stays.",
                ),
                wrong(
                    "Its gradient is too large, so the steps diverge.",
                    "It jumps when an example crosses the boundary, but between jumps it is flat.",
                ),
                wrong(
                    "It takes too long to compute.",
                    "One evaluation costs a matrix product, the same as for any surrogate.",
                ),
            ],
        ),
        Question(
            "A few training labels are badly wrong. Under which loss do they pull hardest?",
            [
                wrong("Hinge", "Its slope is -1 for every mistake, however bad the mistake is."),
                right("Exponential", "Its slope grows by a factor of e for each unit of margin."),
                wrong("Logistic", "Its slope never gets steeper than -1, like that of the hinge."),
                wrong("Sigmoid", "It levels off, so a very bad mistake hardly pulls at all."),
            ],
        ),
        Question(
            "You fit logistic regression with λ = 0 to separable classes. What happens?",
            [
                wrong(
                    "The loss reaches 0 and the weights stop changing.",
                    "The logistic loss is positive at every finite margin, so it never reaches 0.",
                ),
                wrong(
                    "The solver is trapped in a local minimum.",
                    "The objective is convex, so it has no local minimum that is not global.",
                ),
                right(
                    "The weights grow for as long as the solver runs.",
                    "Doubling a w that separates them lowers every loss. No minimum exists.",
                ),
            ],
        ),
        Question(
            "Which example adds most curvature to the logistic objective, for a given ‖x‖?",
            [
                wrong(
                    "One with margin -8",
                    "It adds most to the gradient, but its loss is almost a straight line there.",
                ),
                right("One with margin 0", "The curvature of the loss is greatest there, at 1/4."),
                wrong("One with margin +8", "Its loss is almost flat there, and hardly curves."),
            ],
        ),
        Question(
            "After fitting an SVM you move an example from margin 3 to margin 2 and fit again. "
            "What happens to the boundary?",
            [
                right(
                    "Nothing",
                    "Above a margin of 1 the hinge loss is flat, so the example does not pull.",
                ),
                wrong(
                    "It moves slightly away from the example.",
                    "That is true of logistic regression, whose loss is never quite flat.",
                ),
                wrong(
                    "It stays, but the strip narrows.",
                    "Only the support vectors, with margins of at most 1, and λ set the width.",
                ),
            ],
        ),
        Question(
            "At some x, 90% of the labels are +1. Which score has the least expected hinge loss?",
            [
                wrong("0.8", "That is 0.9 − 0.1, the best score under the quadratic loss."),
                wrong("ln 9", "That is the logarithm of the odds, best under the logistic loss."),
                right("1", "It would be 1 at 60% too, so it tells only which label is likelier."),
            ],
        ),
    )
