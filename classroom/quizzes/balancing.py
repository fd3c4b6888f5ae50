"""How often to print each set of choices, so that no choice looks more right than another.

Left alone, the right number would mostly lie between the wrong ones, and be the roundest. So each
set of choices gets a weight, such that by every cue the right one comes first, second and so on
equally often. Of all such weights we take the most even, which keeps the numbers varied.
"""

import numpy as np
from numpy import ndarray
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

# A balance that cannot be reached must not push all the weight onto a few sets.
_RESTRAINT = 0.003


def places_of_first(cues: ndarray) -> ndarray:
    """From (sets, choices, cues): 1 at the first choice's rank, shared out among tied ranks."""
    below = np.sum(cues < cues[:, :1], axis=1, keepdims=True)
    tied = np.sum(cues == cues[:, :1], axis=1, keepdims=True)
    ranks = np.arange(cues.shape[1])[:, None]
    return ((below <= ranks) & (ranks < below + tied)) / tied


def balanced(places: ndarray, start: ndarray) -> ndarray:
    """The weights nearest to `start`, in relative entropy, under which the places are even."""
    excess = places.reshape(len(places), -1) - 1 / places.shape[1]

    def logarithms(tilt: ndarray) -> ndarray:
        return np.log(start) + excess @ tilt

    def dual(tilt: ndarray) -> tuple[float, ndarray]:
        value = logsumexp(logarithms(tilt)) + _RESTRAINT * tilt @ tilt / 2
        return value, softmax(logarithms(tilt)) @ excess + _RESTRAINT * tilt

    def curvature(tilt: ndarray) -> ndarray:
        covariance = np.cov(excess.T, aweights=softmax(logarithms(tilt)), ddof=0)
        return covariance + _RESTRAINT * np.eye(len(tilt))

    zero = np.zeros(excess.shape[1])
    best = minimize(dual, zero, method="trust-exact", jac=True, hess=curvature, tol=1e-9)
    return softmax(logarithms(best.x))
