"""The demos of lecture 7, overfitting."""

from helpers.demos.overfitting.growing_degree import growing_degree
from helpers.demos.overfitting.learning_curves import learning_curves
from helpers.demos.overfitting.many_fits import many_fits
from helpers.demos.overfitting.quiz import quiz

__all__ = ["growing_degree", "learning_curves", "many_fits", "quiz"]
