"""Problem set 5: overfitting and validation."""

from helpers.exercises.ps5.cross_validation import CROSS_VALIDATE
from helpers.exercises.ps5.degree import SELECT_DEGREE
from helpers.exercises.ps5.density import KDE_LOG_LIKELIHOOD
from helpers.exercises.ps5.fold_mistakes import KFOLD, STRATIFIED_KFOLD
from helpers.exercises.ps5.holdout import HOLDOUT_SPLIT
from helpers.exercises.ps5.powers import POLYNOMIAL_FEATURES
from helpers.exercises.ps5.scaling import STANDARDIZE

__all__ = ["EXERCISES"]

EXERCISES = (
    POLYNOMIAL_FEATURES,
    HOLDOUT_SPLIT,
    KFOLD,
    CROSS_VALIDATE,
    SELECT_DEGREE,
    STRATIFIED_KFOLD,
    STANDARDIZE,
    KDE_LOG_LIKELIHOOD,
)
