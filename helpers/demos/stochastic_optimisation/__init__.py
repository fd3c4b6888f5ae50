"""The demos of lecture 4, stochastic optimisation."""

from helpers.demos.stochastic_optimisation.batch_and_schedule import batch_and_schedule
from helpers.demos.stochastic_optimisation.descent_or_sgd import descent_or_sgd
from helpers.demos.stochastic_optimisation.figures import draw_methods, draw_schedules, smoothed_gap
from helpers.demos.stochastic_optimisation.heavy_ball import heavy_ball
from helpers.demos.stochastic_optimisation.quiz import quiz
from helpers.demos.stochastic_optimisation.race import race

__all__ = [
    "batch_and_schedule",
    "descent_or_sgd",
    "draw_methods",
    "draw_schedules",
    "heavy_ball",
    "quiz",
    "race",
    "smoothed_gap",
]
