"""The self-check questions of lecture 8."""

from helpers.demos import Question, Quiz, right, wrong


def quiz() -> Quiz:
    return Quiz(
        Question(
            "Which of these is a hyperparameter?",
            [
                wrong(
                    "The slope of a least-squares line",
                    "The slope is a weight: minimising the training error determines it.",
                ),
                right(
                    "The choice of which features to use",
                    "It is fixed before the fit. The training error cannot choose it, because for "
                    "least squares it never rises when a feature is added.",
                ),
                wrong(
                    "The validation error",
                    "That is a measurement by which hyperparameters are chosen.",
                ),
            ],
        ),
        Question(
            "A model improves with more data, and will be fitted to all of it. On average, how "
            "does 2-fold cross-validation misjudge it?",
            [
                right(
                    "Its estimate of the error is too high",
                    "Each fit sees half of the data, and so sits higher on the learning curve.",
                ),
                wrong(
                    "Its estimate of the error is too low",
                    "One estimate can fall below the truth by chance, but on average less data "
                    "means more error.",
                ),
                wrong(
                    "Not at all, since every point is held out once",
                    "It is a fair estimate for a model fitted to half of the data, which is a "
                    "worse model.",
                ),
            ],
        ),
        Question(
            "Cross-validation has chosen degree 4. Which model do you deliver?",
            [
                wrong(
                    "The fit from the fold with the least error",
                    "That fold probably had the easiest validation points, and its fit saw only "
                    "part of the data.",
                ),
                wrong(
                    "The fit from the last fold",
                    "No fold is special, and each of them leaves some data unused.",
                ),
                right(
                    "Degree 4, fitted again to all the rows",
                    "Cross-validation judges the recipe. The recipe then does best with all the "
                    "data.",
                ),
            ],
        ),
        Question(
            "You try 500 models and report the best cross-validated error. What is wrong?",
            [
                wrong(
                    "Nothing: no model was trained on its validation rows",
                    "The choice among the models was made on those rows, and choosing is a kind "
                    "of training.",
                ),
                right(
                    "It is optimistic, because the winner was partly lucky",
                    "The least of many noisy estimates is too low on average. Use a test set that"
                    " played no part in the choice.",
                ),
                wrong(
                    "It is pessimistic, because each fit saw fewer rows",
                    "That effect exists, but it does not grow with the number of models, and the "
                    "luck of the winner does.",
                ),
            ],
        ),
        Question(
            "Which step may safely be done once, on all the rows, before cross-validation?",
            [
                wrong(
                    "Keeping the features most correlated with the target",
                    "That reads the validation targets, and can make pure noise look predictive.",
                ),
                wrong(
                    "Standardising each column",
                    "The mean and deviation are learnt from data. The leak is usually small, but "
                    "it is a leak.",
                ),
                right(
                    "Taking the logarithm of a column",
                    "Each row is transformed alone, so nothing passes from one row to another.",
                ),
            ],
        ),
        Question(
            "What does the training log-likelihood of a kernel density estimate do as the width "
            "goes to 0?",
            [
                right(
                    "It grows without limit",
                    "Each point sits on top of its own bump, whose height is 1/(width·√(2π)).",
                ),
                wrong(
                    "It falls without limit",
                    "That happens on held-out points, which lie between the narrow bumps.",
                ),
                wrong(
                    "It approaches 0, since a probability is at most 1",
                    "A density is not a probability, and can be as large as you like.",
                ),
            ],
        ),
    )
