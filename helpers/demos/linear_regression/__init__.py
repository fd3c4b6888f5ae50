"""The demos of lecture 2, linear regression."""

from helpers.demos.linear_regression.fit_by_hand import fit_by_hand

__all__ = ["fit_by_hand"]
