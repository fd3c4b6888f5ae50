"""The term lam·R(w) of the training problem. A penalty carries its own strength lam.

Besides a value and derivatives, each penalty has a proximal step

    prox(z, step) = argmin over u of ‖u - z‖²/2 + step·lam·R(u),

which stands in for a gradient step where R has a kink. Every R here is a sum over the weights,
so its Hessian is diagonal and its proximal step works on one weight at a time.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from helpers import _arguments as check
from helpers._arguments import Array

__all__ = ["L1", "L2", "NO_PENALTY", "ElasticNet", "Lp", "Penalty", "lp_norm", "soft_threshold"]


def lp_norm(w: ArrayLike, p: float) -> float:
    """‖w‖ₚ = (Σ |wⱼ|ᵖ)^(1/p), and max |wⱼ| for p = inf. Below p = 1 it is not a true norm."""
    sizes = np.abs(check.vector(w, "w"))
    largest = float(sizes.max())
    if p == np.inf:
        return largest
    p = check.positive(p, "p")
    # With the largest entry factored out, no power can overflow.
    return largest * float(np.sum((sizes / (largest or 1)) ** p) ** (1 / p))


def soft_threshold(z: ArrayLike, t: ArrayLike) -> Array:
    """Move each z towards 0 by t ≥ 0, stopping at 0. This minimises (u - z)²/2 + t·|u|."""
    z, t = np.asarray(check.unmasked(z, "z"), dtype=float), np.asarray(t, dtype=float)
    if (t < 0).any():
        raise ValueError(f"t must not be negative, but holds {t.min():g}")
    return np.maximum(z - t, 0) + np.minimum(z + t, 0)


@dataclass(frozen=True)
class ElasticNet:
    """lam1·‖w‖₁ + lam2·‖w‖²."""

    lam1: float
    lam2: float

    def __post_init__(self) -> None:
        check.non_negative(self.lam1, "lam1")
        check.non_negative(self.lam2, "lam2")

    @property
    def smooth(self) -> bool:
        """Whether there is a second derivative everywhere."""
        return self.lam1 == 0

    @property
    def max_curvature(self) -> float:
        """The largest second derivative; a kink counts as infinite."""
        return 2 * self.lam2 if self.smooth else np.inf

    def value(self, w: Array) -> Array:
        """The penalty of each weight vector along the last axis."""
        return (self.lam1 * np.abs(w) + self.lam2 * np.square(w)).sum(axis=-1)

    def gradient(self, w: Array) -> Array:
        """lam1·sign(w) + 2·lam2·w, which is a subgradient where a weight is 0."""
        pull = 2.0 * self.lam2 * w
        return pull if self.smooth else pull + self.lam1 * np.sign(w)

    def curvature(self, w: Array) -> Array:
        """The diagonal of the Hessian, away from any kink."""
        return np.full(len(w), 2.0 * self.lam2)

    def prox(self, z: Array, step: float) -> Array:
        """The L1 part subtracts a fixed amount, and the L2 part divides by a fixed factor."""
        return soft_threshold(z, step * self.lam1) / (1 + 2 * step * self.lam2)


def L1(lam: float) -> ElasticNet:
    """lam·‖w‖₁, the lasso's penalty."""
    return ElasticNet(check.non_negative(lam, "lam"), 0.0)


def L2(lam: float) -> ElasticNet:
    """lam·‖w‖², the ridge penalty."""
    return ElasticNet(0.0, check.non_negative(lam, "lam"))


NO_PENALTY = ElasticNet(0.0, 0.0)


@dataclass(frozen=True)
class Lp:
    """lam·Σ |wⱼ|ᵖ for p > 0. It is convex for p ≥ 1, and can set weights to exactly 0 for p ≤ 1."""

    lam: float
    p: float

    def __post_init__(self) -> None:
        check.non_negative(self.lam, "lam")
        check.positive(self.p, "p")

    @property
    def smooth(self) -> bool:
        """Whether there is a second derivative everywhere."""
        return self.p >= 2

    @property
    def max_curvature(self) -> float:
        """The largest second derivative, which is unbounded except for p = 2."""
        return 2 * self.lam if self.p == 2 else np.inf

    def value(self, w: Array) -> Array:
        """The penalty of each weight vector along the last axis."""
        return self.lam * (np.abs(w) ** self.p).sum(axis=-1)

    def gradient(self, w: Array) -> Array:
        """lam·p·sign(w)·|w|ᵖ⁻¹, taken as 0 where a weight is 0."""
        return self.lam * self.p * np.sign(w) * np.where(w == 0, 1.0, np.abs(w)) ** (self.p - 1)

    def curvature(self, w: Array) -> Array:
        """The diagonal of the Hessian: lam·p·(p - 1)·|w|ᵖ⁻²."""
        return self.lam * self.p * (self.p - 1) * np.abs(w) ** (self.p - 2.0)

    def prox(self, z: Array, step: float | Array) -> Array:
        """Each u solves |u| + step·lam·p·|u|ᵖ⁻¹ = |z|, or is 0 if that is better."""
        size, t, p = np.abs(z), np.broadcast_to(step * self.lam, np.shape(z)), self.p
        if p == 1:
            return soft_threshold(z, t)
        threshold = (2 - p) / (2 - 2 * p) * (2 * t * (1 - p)) ** (1 / (2 - p)) if p < 1 else 0
        u = np.where(size > threshold, z, 0.0)
        shrunk = (u != 0) & (t > 0)
        # In terms of ln(u/z) the equation is convex, so Newton's method cannot overshoot from 0.
        log_pull = np.log(t[shrunk] * p) + (p - 2) * np.log(np.abs(u[shrunk]))
        log_share = np.zeros_like(log_pull)
        for _ in range(60):
            excess = np.logaddexp(log_share, log_pull + (p - 1) * log_share)
            log_share -= excess / (p - 1 + (2 - p) * np.exp(log_share - excess))
            if not (excess > 1e-12).any():
                break
        u[shrunk] *= np.exp(log_share)
        return u


Penalty = ElasticNet | Lp
