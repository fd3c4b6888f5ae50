"""Figures of merit: for predicted numbers, for predicted labels, and for scores that rank."""

from helpers.metrics.classification import (
    Confusion,
    accuracy,
    ams,
    classify,
    confusion,
    error_rate,
    precision_at_prevalence,
    precision_recall,
    tpr_fpr,
)
from helpers.metrics.ranking import (
    ams_curve,
    average_precision,
    best_threshold,
    pr_curve,
    roc_auc,
    roc_curve,
    threshold_sweep,
)
from helpers.metrics.regression import mae, mse, r2, rmse

__all__ = [
    "Confusion",
    "accuracy",
    "ams",
    "ams_curve",
    "average_precision",
    "best_threshold",
    "classify",
    "confusion",
    "error_rate",
    "mae",
    "mse",
    "pr_curve",
    "precision_at_prevalence",
    "precision_recall",
    "r2",
    "rmse",
    "roc_auc",
    "roc_curve",
    "threshold_sweep",
    "tpr_fpr",
]
