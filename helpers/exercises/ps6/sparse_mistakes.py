"""The known mistakes of fit_lasso and fit_elastic_net.

Two solvers with the same mistake stop at different points, so each is recognised by the problem
that the result does solve.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy import ndarray

from helpers.exercises import Exercise, Trial
from helpers.exercises.ps6.sparse import FIT_ELASTIC_NET, FIT_LASSO, OBJECTIVE_TOLERANCE, Net

__all__ = ["FIT_ELASTIC_NET", "FIT_LASSO"]

BOTH = (FIT_LASSO, FIT_ELASTIC_NET)
Evidence = Callable[[Net, ndarray, float], Any]


def _declare(
    exercises: tuple[Exercise, ...],
    id: str,
    message: str,
    wrong: Callable[[Net], Any],
    evidence: Evidence,
) -> None:
    def recognise(trial: Trial) -> bool:
        net = Net(*trial.args)
        w, b = net.read(trial.result)
        # Where the penalty is close to dropping everything, many unrelated faults give w = 0.
        return bool((w.any() or not trial.hidden) and evidence(net, w, b))

    for exercise in exercises:
        exercise.mistake(id, message, recognise=recognise)(lambda *args: wrong(Net(*args)))


def _solves_instead(other: Net, net: Net, w: ndarray, b: float) -> bool:
    """Whether (w, b) is far closer to solving `other`. It need not have converged fully."""
    return other.excess(w, b) < min(net.excess(w, b) / 100, 1e-3)


def _other_problem(
    exercises: tuple[Exercise, ...], id: str, message: str, *changes: Callable[[Net], Net]
) -> None:
    _declare(
        exercises,
        id,
        message,
        lambda net: changes[0](net).best,
        lambda net, w, b: any(_solves_instead(change(net), net, w, b) for change in changes),
    )


def _scaled(net: Net, factor1: float, factor2: float) -> Net:
    return replace(net, lam1=factor1 * net.lam1, lam2=factor2 * net.lam2)


def _curvature(net: Net) -> float:
    return float(np.linalg.eigvalsh(net.hessian)[-1])


def _shrink(z: ndarray, t: float) -> ndarray:
    return z - np.clip(z, -t, t)


def _descend(net: Net, n_steps: int, step_factor: float) -> tuple[ndarray, float]:
    w, step = np.zeros(net.X.shape[1]), step_factor / _curvature(net)
    for _ in range(n_steps):
        w = _shrink(w + step * net.pull(w), step * net.lam1)
    return w, net.y.mean()


def _by_subgradient(net: Net) -> tuple[ndarray, float]:
    w, b = net.best  # Even from the minimum itself, such steps leave 0 and do not return.
    for _ in range(5):
        w = w + 1e-4 * (net.pull(w + 1e-3) - net.lam1 * np.sign(w))
    return w, b


def _has_right_weights(net: Net, w: ndarray) -> bool:
    return net.excess(w, net.y.mean()) <= OBJECTIVE_TOLERANCE


def _shrunk_mean(net: Net) -> float:
    return float(_shrink(net.y.mean(), net.lam1 / 2)) / (1 + net.lam2)


def _has_settled(net: Net, w: ndarray) -> bool:
    """Whether the pull on every kept weight has the size lam1, as it has once steps stop."""
    return np.allclose(np.abs(net.pull(w)[w != 0]), net.lam1, rtol=1e-3, atol=0)


def _solves_for_larger_lam(net: Net, w: ndarray, b: float) -> bool:
    strongest = np.abs(net.pull(w)).max()  # At a minimum with any weight left, this is lam1.
    if not np.isfinite(strongest):
        return False
    if not w.any():  # Only a threshold that a usual step size would have mended is evidence.
        return strongest < 100 * net.lam1 and _solves_instead(_scaled(net, 100, 1), net, w, b)
    other = replace(net, lam1=strongest)
    return strongest > 2 * net.lam1 and _solves_instead(other, net, w, b)


def _hops_across_zero(net: Net, w: ndarray, b: float) -> bool:
    if not net.dropped.any():
        return bool(w.all() and net.excess(w, b) < 0.01)
    # A subgradient step of the usual size moves a weight by lam1/L, and momentum adds to that.
    reach = max(0.1 * np.abs(w).max(), 4 * net.lam1 / _curvature(net))
    left = np.abs(w[net.dropped])
    return bool(left.all() and left.max() < reach and net.excess(w, b) < 0.5)


_declare(
    BOTH,
    "intercept-missing",
    "has the right weights, but an intercept of 0. `y` is not centred, so `b` carries its level.",
    lambda net: (net.best[0], 0.0),
    lambda net, w, b: abs(b) < 1e-9 and _has_right_weights(net, w),
)
_declare(
    BOTH,
    "intercept-penalised",
    "has the right weights, but an intercept that is pulled towards 0. Keep `b` out of the "
    "penalty, and out of the threshold.",
    lambda net: (net.best[0], _shrunk_mean(net)),
    lambda net, w, b: (
        any(np.isclose(b, _shrunk_mean(_scaled(net, *k))) for k in [(1, 1), (1, 0), (0, 1)])
        and not np.isclose(b, net.y.mean())
        and _has_right_weights(net, w)
    ),
)
_declare(
    BOTH,
    "diverges",
    "ends far above the objective at w = 0, so its steps go uphill. Either the step is longer "
    "than 1/L, where L is the greatest curvature of all the smooth terms, or a sign is wrong.",
    lambda net: _descend(net, 200, 3),
    lambda net, w, b: not net.objective(w, 0) < 1e6 * net.objective(np.zeros_like(w), 0),
)
_declare(
    BOTH,
    "survivors-not-shrunk",
    "does not shrink the weights that it keeps: they feel no L1 penalty. Either the threshold is "
    "hard where it should be soft, or the L1 term is missing.",
    lambda net: _scaled(net, 0, 1).best,
    lambda net, w, b: w.any() and np.abs(net.pull(w)[w != 0]).max() < 0.05 * net.lam1,
)
_other_problem(
    BOTH,
    "lam-doubled",
    "solves the problem for twice the penalty. The loss here has no ½, unlike that of many books "
    "and libraries, so its gradient has a factor of 2.",
    lambda net: _scaled(net, 2, 2),
)
_other_problem(
    BOTH,
    "lam-halved",
    "solves the problem for half the penalty. Is a factor of 2 counted both in the gradient and "
    "in the threshold?",
    lambda net: _scaled(net, 0.5, 0.5),
    lambda net: _scaled(net, 0.5, 1),
)
_other_problem(
    BOTH,
    "lam-without-n",
    "penalises about n times too weakly, as if the loss were a sum. It is a mean.",
    lambda net: _scaled(net, 1 / len(net.y), 1 / len(net.y)),
    lambda net: _scaled(net, 2 / len(net.y), 2 / len(net.y)),
    lambda net: _scaled(net, 2 / len(net.y), 1 / len(net.y)),
)
_other_problem(
    (FIT_LASSO,),
    "ridge-for-lasso",
    "returns the ridge solution. The lasso penalises the sizes of the weights, not their squares.",
    lambda net: replace(net, lam1=0, lam2=net.lam1),
)
_other_problem(
    (FIT_ELASTIC_NET,),
    "penalties-swapped",
    "swaps the penalties. `lam1` goes with ‖w‖₁ and the threshold, and `lam2` with ‖w‖².",
    lambda net: replace(net, lam1=net.lam2, lam2=net.lam1),
)
_other_problem(
    (FIT_ELASTIC_NET,),
    "lam2-ignored",
    "returns the lasso's solution: `lam2` has no effect on it.",
    lambda net: _scaled(net, 1, 0),
)
_other_problem(
    (FIT_ELASTIC_NET,),
    "lam2-halved",
    "solves the problem for lam2/2. Differentiating lam2·‖w‖² brings down a 2.",
    lambda net: _scaled(net, 1, 0.5),
)
_other_problem(
    (FIT_ELASTIC_NET,),
    "lam2-doubled",
    "solves the problem for 2·lam2. Is the L2 term counted twice, or its 2 kept where the loss's "
    "has been cancelled?",
    lambda net: _scaled(net, 1, 2),
)
_other_problem(
    (FIT_ELASTIC_NET,),
    "lam1-doubled",
    "solves the problem for 2·lam1. Both smooth terms have a 2 in their gradient; if you cancel "
    "it, the threshold must be halved too.",
    lambda net: _scaled(net, 2, 1),
)
_declare(
    BOTH,
    "threshold-without-step",
    "solves the problem for a much larger L1 penalty. The usual cause is a threshold that is not "
    "multiplied by the step size: the loss and the penalty must take steps of the same size.",
    lambda net: _scaled(net, _curvature(net), 1).best,
    _solves_for_larger_lam,
)
_declare(
    (FIT_LASSO,),
    "thresholded-once",
    "thresholds the least-squares weights once. That is right only for uncorrelated features: "
    "when one weight shrinks, the others must adapt. Threshold after every step.",
    lambda net: (_shrink(_scaled(net, 0, 0).best[0], net.lam1 / 2), net.y.mean()),
    lambda net, w, b: any(
        np.allclose(w, _shrink(_scaled(net, 0, 0).best[0], t)) for t in (net.lam1 / 2, net.lam1)
    ),
)
_declare(
    BOTH,
    "no-negative-weights",
    "has no negative weight, although the minimum has. Does the threshold let values below -t "
    "through, with their sign?",
    lambda net: (np.maximum(net.best[0], 0), net.y.mean()),
    lambda net, w, b: w.min() >= 0 > net.best[0].min(),
)
_declare(
    BOTH,
    "too-few-steps",
    "is right on easy data, but has not reached the minimum when features are correlated. That "
    "can take thousands of steps of size 1/L. Go on until `w` has really stopped moving.",
    lambda net: _descend(net, 300, 1),
    lambda net, w, b: (
        np.linalg.cond(net.hessian) > 8
        and not _has_settled(net, w)
        and OBJECTIVE_TOLERANCE < net.excess(w, b) < net.excess(0 * w, b)
    ),
)
_declare(
    BOTH,
    "no-exact-zeros",
    "leaves tiny weights where the minimum has exact zeros. That is typical of subgradient "
    "steps, which jump across 0 and almost never land on it. A soft threshold stops there.",
    _by_subgradient,
    _hops_across_zero,
)
