"""Problem set 3: linear classifiers."""

from helpers.exercises.ps3.fitting import FIT_LOGISTIC
from helpers.exercises.ps3.logistic import LOGISTIC_GRADIENT, LOGISTIC_HESSIAN, LOGISTIC_OBJECTIVE
from helpers.exercises.ps3.margins import HINGE_LOSS, MARGINS, ZERO_ONE_LOSS
from helpers.exercises.ps3.probabilities import LOGISTIC_LOSS, SIGMOID
from helpers.exercises.ps3.svm import SVM_OBJECTIVE, SVM_SUBGRADIENT

__all__ = ["EXERCISES"]

EXERCISES = (
    MARGINS,
    ZERO_ONE_LOSS,
    HINGE_LOSS,
    SIGMOID,
    LOGISTIC_LOSS,
    LOGISTIC_OBJECTIVE,
    LOGISTIC_GRADIENT,
    LOGISTIC_HESSIAN,
    FIT_LOGISTIC,
    SVM_OBJECTIVE,
    SVM_SUBGRADIENT,
)
