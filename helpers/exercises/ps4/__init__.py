"""Problem set 4: figures of merit."""

from helpers.exercises.ps4.area import ROC_AUC
from helpers.exercises.ps4.counts import CONFUSION, PRECISION_RECALL
from helpers.exercises.ps4.formulas import AMS, PRECISION_AT_PREVALENCE
from helpers.exercises.ps4.precision import AVERAGE_PRECISION, PR_CURVE
from helpers.exercises.ps4.roc import ROC_CURVE
from helpers.exercises.ps4.threshold import BEST_THRESHOLD

__all__ = ["EXERCISES"]

EXERCISES = (
    CONFUSION,
    PRECISION_RECALL,
    ROC_CURVE,
    ROC_AUC,
    PR_CURVE,
    AVERAGE_PRECISION,
    PRECISION_AT_PREVALENCE,
    BEST_THRESHOLD,
    AMS,
)
