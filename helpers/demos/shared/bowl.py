"""A slanting quadratic valley in two weights, with steepest curvature L = 1."""

import numpy as np

from helpers._arguments import Array
from helpers.problem import Objective

_ANGLE = np.radians(20)
ALONG = np.array([np.cos(_ANGLE), np.sin(_ANGLE)])
ACROSS = np.array([-np.sin(_ANGLE), np.cos(_ANGLE)])
START = -4 * ALONG + 1.2 * ACROSS
LIMITS = (-5.2, 2.8), (-3.4, 2.4)


def bowl_values(w: Array, condition: float) -> Array:
    """½(across² + along²/κ) for w of shape (..., 2). The minimum is 0, at the origin."""
    return ((w @ ACROSS) ** 2 + (w @ ALONG) ** 2 / condition) / 2


def bowl(condition: float) -> Objective:
    hessian = np.outer(ACROSS, ACROSS) + np.outer(ALONG, ALONG) / condition
    return Objective(lambda w: float(bowl_values(w, condition)), hessian.dot)
