"""The lasso, solved exactly: guess the sign of each weight, solve, and mend the guess.

If we knew the signs, |wⱼ| would be linear, and one linear system would give the answer. A guess
can be wrong in two ways:

- a weight that was guessed to be 0 feels a pull stronger than its penalty, so we let it move;
- a weight would cross 0 on its way to the answer, so we stop it there.

The objective falls at each change, so no guess comes twice. Unlike coordinate descent, the method
is hardly slowed by correlated features, and a nearby solution saves it most of its steps.
"""

import numpy as np

from helpers._arguments import Array
from helpers.solvers.safeguards.hessians import Hessian, Whole


def minimise_l1_quadratic(
    gradient: Array, hessian: Array | Hessian, lam: Array, w0: Array
) -> Array:
    """argmin over w of ⟨g, w - w0⟩ + (w - w0)ᵀH(w - w0)/2 + Σ lamⱼ·|wⱼ|; H is positive definite."""
    H = Whole(hessian) if isinstance(hessian, np.ndarray) else hessian
    w, slope, signs = w0.copy(), gradient, np.sign(w0) * (lam > 0)
    for attempt in range(100 * len(w)):  # A backstop: in exact arithmetic the loop always ends.
        active = np.flatnonzero((lam == 0) | (signs != 0))
        before = w[active]
        w[active] = _keeping_signs(
            slope[active], H.part(active), lam[active], before, signs[active]
        )
        slope, signs = gradient + H @ (w - w0), np.sign(w) * (lam > 0)

        excess = np.where((w == 0) & (lam > 0), np.abs(slope) - lam * (1 + 1e-9), 0)
        pulled = np.flatnonzero(excess > 0)
        if not pulled.size or (attempt > 0 and (w[active] == before).all()):
            break
        # Release the most strongly pulled, and more at once when many are moving already.
        released = pulled[np.argsort(-excess[pulled])[: 5 + np.count_nonzero(w) // 2]]
        signs[released] = -np.sign(slope[released])
    return w


def _keeping_signs(slope: Array, H: Hessian, lam: Array, w: Array, signs: Array) -> Array:
    """Move to the minimum for these signs. A weight that reaches 0 on the way stays there."""
    w, slope, moving = w.copy(), slope + lam * signs, np.arange(len(w))
    while moving.size:
        move = np.zeros(len(w))
        move[moving] = -H.part(moving).solve(slope[moving])
        crossing = np.flatnonzero(signs * (w + move) < 0)
        if not crossing.size:
            return w + move
        shares = -w[crossing] / move[crossing]  # How far along the move each reaches 0.

        # Going as far as the first lowers the objective. Go further if that lowers it too.
        for share in [*(s for s in (1, 0.5, 0.25) if s > shares.min() > 0), shares.min()]:
            stopped = crossing[shares <= share]
            change = share * move
            change[stopped] = -w[stopped]
            new_slope = slope + H @ change
            if (slope + new_slope) @ change < 0:
                break
        w, slope = w + change, new_slope
        moving = moving[~np.isin(moving, stopped)]
    return w
