"""Problem set 6: regularisation."""

from helpers.exercises.ps6.elementwise import LP_NORM, RIDGE_FILTER, SOFT_THRESHOLD
from helpers.exercises.ps6.ridge import FIT_RIDGE
from helpers.exercises.ps6.sparse_mistakes import FIT_ELASTIC_NET, FIT_LASSO

__all__ = ["EXERCISES"]

EXERCISES = (FIT_RIDGE, RIDGE_FILTER, LP_NORM, SOFT_THRESHOLD, FIT_LASSO, FIT_ELASTIC_NET)
