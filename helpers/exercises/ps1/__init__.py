"""Problem set 1: regression."""

from helpers.exercises.first_check import MSE
from helpers.exercises.ps1.gravity import ESTIMATE_GRAVITY
from helpers.exercises.ps1.least_squares import ADD_INTERCEPT, FIT_LEAST_SQUARES
from helpers.exercises.ps1.line import FIT_LINE
from helpers.exercises.ps1.scores import MAE, R2, RMSE

__all__ = ["EXERCISES"]

EXERCISES = (MSE, RMSE, MAE, R2, FIT_LINE, ADD_INTERCEPT, FIT_LEAST_SQUARES, ESTIMATE_GRAVITY)
