"""The demos of lecture 3, gradient descent, and the problems on which it measures rates."""

from helpers.demos.gradient_descent.newton_or_descent import newton_or_descent
from helpers.demos.gradient_descent.quiz import quiz
from helpers.demos.gradient_descent.starting_point import starting_point
from helpers.demos.gradient_descent.step_size import step_size
from helpers.demos.shared.valley import gaps, simulate_valley

__all__ = ["gaps", "newton_or_descent", "quiz", "simulate_valley", "starting_point", "step_size"]
