"""The self-check questions of lecture 10."""

from helpers.demos import Question, Quiz, right, wrong


def quiz() -> Quiz:
    return Quiz(
        Question(
            "Training error is 31% and cross-validated error is 32%. You need 15%. What do you "
            "try first?",
            [
                wrong(
                    "More examples",
                    "They close the gap between the two errors, and there is hardly any gap.",
                ),
                right(
                    "Better features or a richer hypothesis",
                    "The model cannot even fit the rows that it has seen, so it underfits.",
                ),
                wrong("A larger λ", "That restricts a model which is already too restricted."),
            ],
        ),
        Question(
            "Training error is 0% and cross-validated error is 20%. What do you try first?",
            [
                wrong("A higher degree", "The training rows are fitted perfectly as it is."),
                wrong(
                    "More steps of the solver",
                    "The solver has done its job. The trouble is the problem that it was given.",
                ),
                right("A larger λ", "The gap shows overfitting, which a penalty reduces."),
            ],
        ),
        Question(
            "What separates the soft-margin SVM from logistic regression?",
            [
                right("The loss", "One uses the hinge loss and the other the logistic loss."),
                wrong("The hypothesis", "Both score an example by the linear function ⟨w, x⟩."),
                wrong("The penalty", "As we have defined them, both add λ‖w‖² to the mean loss."),
            ],
        ),
        Question(
            "Two models share five folds. Which standard error tells whether one is ahead?",
            [
                wrong(
                    "The larger of the two models' own",
                    "That includes the luck of each fold, much of which both models share.",
                ),
                wrong(
                    "The sum of the two models' own",
                    "That counts the shared luck twice, where subtracting would remove it.",
                ),
                right(
                    "That of the five differences",
                    "A fold that is hard for both models hardly changes their difference.",
                ),
            ],
        ),
        Question(
            "You have n = 1,000 rows and want λ = 0.01. Which C does LogisticRegression need?",
            [
                wrong("100", "That is 1/λ. C multiplies a summed loss, so n comes into it too."),
                wrong("10", "That is nλ, the alpha of Ridge. C falls when λ rises."),
                right("0.05", "C = 1/(2nλ), which here is 1 divided by 20."),
                wrong("0.1", "That is 1/(nλ). scikit-learn also puts a factor ½ on its penalty."),
            ],
        ),
        Question(
            "The test score disappoints you. You add features until it improves, and report the "
            "new test score. What is wrong?",
            [
                wrong(
                    "Nothing, since no weight was fitted to the test rows.",
                    "Choosing features is fitting too, and the test rows guided the choice.",
                ),
                right(
                    "The reported score is likely to be too good.",
                    "The test set has become a validation set. An honest score needs fresh rows.",
                ),
                wrong(
                    "The reported score is likely to be too bad.",
                    "You kept the changes that happened to suit these rows, so the score rose.",
                ),
            ],
        ),
        Question(
            "Your first model on your own table has a cross-validated AUC of 1.000. What next?",
            [
                right(
                    "Look for a column that reveals the label.",
                    "A column filled in after the outcome was known is a common cause.",
                ),
                wrong(
                    "Use it, since cross-validation rules out mistakes.",
                    "A column that leaks the label does so in every fold alike.",
                ),
                wrong(
                    "Raise λ, because the model has overfitted.",
                    "Overfitting makes held-out scores worse, and this one is too good.",
                ),
            ],
        ),
    )
