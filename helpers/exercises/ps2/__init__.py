"""Problem set 2: optimisation."""

from helpers.exercises.ps2.descent import GRADIENT_DESCENT, MOMENTUM, NEWTON
from helpers.exercises.ps2.gradients import MSE_GRADIENT, NUMERICAL_GRADIENT
from helpers.exercises.ps2.minibatches import MINIBATCHES
from helpers.exercises.ps2.stochastic import SGD, SVRG

__all__ = ["EXERCISES"]

EXERCISES = (
    MSE_GRADIENT,
    NUMERICAL_GRADIENT,
    GRADIENT_DESCENT,
    MOMENTUM,
    NEWTON,
    MINIBATCHES,
    SGD,
    SVRG,
)
