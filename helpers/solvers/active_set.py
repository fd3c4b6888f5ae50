"""The exact minimum of a quadratic plus an L1 penalty, which is the heart of the lasso.

If we knew the sign of each weight, |wⱼ| would be linear and one linear system would give the
answer. So guess the signs, solve, and mend the guess one weight at a time. The objective falls at
each change, so no guess comes twice. Unlike coordinate descent, the method is not slowed by
correlated features, and from a nearby solution it needs only a step or two.
"""

import numpy as np

from helpers._arguments import Array


def minimise_l1_quadratic(gradient: Array, hessian: Array, lam: Array, w0: Array) -> Array:
    """argmin over w of ⟨g, w - w0⟩ + (w - w0)ᵀH(w - w0)/2 + Σ lamⱼ·|wⱼ|; H is positive definite."""
    w, free = w0.copy(), lam == 0
    signs = np.where(free, 0, np.sign(w))
    for _ in range(100 * len(w)):  # A backstop: in exact arithmetic the loop always ends.
        active = np.flatnonzero(free | (signs != 0))
        slope = gradient + hessian @ (w - w0) + lam * signs
        move = np.zeros(len(w))
        move[active] = np.linalg.solve(hessian[active][:, active], -slope[active])

        crossing = np.flatnonzero(signs * (w + move) < 0)
        if crossing.size:  # The guess fails on the way: stop where a weight first reaches 0.
            shares = -w[crossing] / move[crossing]
            dropped = crossing[shares.argmin()]
            w += shares.min() * move
            w[dropped] = signs[dropped] = 0
            continue

        # A weight stays at 0 only while the pull on it is no stronger than its penalty.
        w += move
        pull = -(slope + hessian @ move)
        excess = np.abs(pull) - lam * (1 + 1e-9)
        excess[active] = 0
        added = excess.argmax()
        if not excess[added] > 0:
            break
        signs[added] = np.sign(pull[added])
    return w
