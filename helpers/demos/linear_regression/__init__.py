"""The demos of lecture 2, linear regression."""

from helpers.demos.linear_regression.fit_by_hand import fit_by_hand
from helpers.demos.linear_regression.move_an_outlier import move_an_outlier
from helpers.demos.linear_regression.quiz import quiz
from helpers.demos.linear_regression.three_hypotheses import three_hypotheses

__all__ = ["fit_by_hand", "move_an_outlier", "quiz", "three_hypotheses"]
