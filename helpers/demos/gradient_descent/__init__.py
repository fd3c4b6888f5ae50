"""The demos of lecture 3, gradient descent, and the problems on which it measures rates."""

from helpers.demos.gradient_descent.figures import (
    draw_gaps,
    draw_nudge_errors,
    draw_rotated_valley,
    draw_tangent_and_parabola,
)
from helpers.demos.gradient_descent.newton_or_descent import newton_or_descent
from helpers.demos.gradient_descent.quiz import quiz
from helpers.demos.gradient_descent.starting_point import starting_point
from helpers.demos.gradient_descent.step_size import step_size
from helpers.demos.shared.valley import gaps, simulate_valley

__all__ = [
    "draw_gaps",
    "draw_nudge_errors",
    "draw_rotated_valley",
    "draw_tangent_and_parabola",
    "gaps",
    "newton_or_descent",
    "quiz",
    "simulate_valley",
    "starting_point",
    "step_size",
]
