"""The demos of lecture 9, regularisation."""

from helpers.demos.regularisation.coefficient_paths import coefficient_paths
from helpers.demos.regularisation.filter_directions import filter_directions
from helpers.demos.regularisation.lp_ball import lp_ball
from helpers.demos.regularisation.prior_and_posterior import prior_and_posterior
from helpers.demos.regularisation.quiz import quiz
from helpers.demos.regularisation.tame_the_polynomial import tame_the_polynomial

__all__ = [
    "coefficient_paths",
    "filter_directions",
    "lp_ball",
    "prior_and_posterior",
    "quiz",
    "tame_the_polynomial",
]
