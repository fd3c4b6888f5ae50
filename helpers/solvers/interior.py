"""An interior-point method for the losses made of two straight lines: hinge and absolute.

Such a loss, and an L1 penalty too, is a sum of terms max(low·t, (low + 1)·t) once each row is
rescaled. Each term is the largest a·t for a between low and low + 1. With t = c + Az, and the L2
penalty written as zᵀQz/2, the point z is optimal exactly when some such a satisfies

    Qz + Aᵀa = 0        the forces balance
    t = u - v           u, v ≥ 0 are the positive and negative parts of t
    u·p = 0, v·q = 0    p, q ≥ 0 are the distances from a up and down to its limits.

The last line is what makes the problem hard. Relax it to u·p = v·q = μ, take Newton steps on all
the equations, and shrink μ to 0 on the way. For the SVM, the a are the dual variables: they are
non-zero only for support vectors. The duality gap Σ (term - a·t) bounds the excess objective.
"""

from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from helpers._arguments import Array
from helpers.penalties import ElasticNet
from helpers.problem import Problem
from helpers.solvers.result import Iterates, Result, follow, norm, starting_point
from helpers.solvers.safe_svd import orthonormal_basis


def interior_point(
    problem: Problem, n_steps: int = 100, *, tol: float = 1e-9, keep_path: bool = False
) -> Result:
    """Minimise a hinge or absolute loss with any L1 and L2 penalty, until the relative gap < tol.

    The number of steps, typically 10 to 20, hardly depends on lam or on the conditioning.
    """
    zeros = starting_point(problem, None)
    form, unit = _standard_form(problem), problem.value(zeros)
    if unit == 0:  # No loss is negative, so w = 0 is a minimum. It always is for the perceptron.
        return replace(follow(iter([(zeros, 0, 0)]), problem, 0, 1, keep_path), gap=0.0)
    z = -form.A.T @ form.c  # Start from least squares.
    unit = min(unit, problem.value(form.T @ z)) + 1e-4 * unit
    gaps = []

    def iterates(z: Array) -> Iterates:
        t = form.c + form.A @ z
        slack = np.array([np.maximum(t, 0), np.maximum(-t, 0)]) + unit / len(t)  # u and v
        room = np.full_like(slack, 0.5)  # p and q
        for k in count():
            t, a = form.c + form.A @ z, form.low + room[1]
            imbalance = form.Q @ z + form.A.T @ a
            gaps.append(np.maximum(room[0] * t, -room[1] * t).sum() + abs(imbalance @ z))
            yield form.T @ z, k, max(gaps[-1] / unit, norm(imbalance) / len(t) ** 0.5)
            z, slack, room = _newton_step(form, z, slack, room, t, imbalance)

    result = follow(iterates(z), problem, n_steps, tol, keep_path)
    result = replace(result, gap=float(gaps[result.n_steps]))
    return result if problem.penalty.smooth else _with_exact_zeros(result, problem, 10 * tol * unit)


@dataclass(frozen=True, eq=False)
class _Form:
    """Σ max(low·t, (low + 1)·t) + zᵀQz/2 with t = c + Az. The weights are w = Tz."""

    A: Array
    c: Array
    low: Array
    Q: Array
    T: Array


def _standard_form(problem: Problem) -> _Form:
    loss, penalty = problem.loss, problem.penalty
    if loss.kink is None or not isinstance(penalty, ElasticNet):
        raise ValueError(
            "interior_point needs the hinge or absolute loss with an L1, L2 or elastic-net "
            f"penalty, but got the {loss.name} loss with {penalty}"
        )
    left, right = loss.slope(loss.kink + np.array([-1.0, 1.0]))
    sizes = (right - left) * problem.weights / problem.n
    A, c = sizes[:, None] * problem.A, sizes * (problem.c - loss.kink)
    low = np.full(problem.n, left / (right - left))
    picks = np.eye(problem.d)[problem.penalised]
    if penalty.lam1:  # lam1·|wⱼ| is one more absolute loss, on an invented example.
        A = np.vstack([A, 2 * penalty.lam1 * picks])
        c, low = np.append(c, np.zeros(len(picks))), np.append(low, np.full(len(picks), -0.5))
    # In orthonormal coordinates z, correlated or repeated features do no harm.
    U, T = orthonormal_basis(np.vstack([A, np.sqrt(2 * penalty.lam2) * picks]))
    return _Form(U[: len(A)], c, low, U[len(A) :].T @ U[len(A) :], T)


def _newton_step(
    form: _Form, z: Array, slack: Array, room: Array, t: Array, imbalance: Array
) -> tuple[Array, Array, Array]:
    """Mehrotra's step: aim at μ = 0 to see how far one gets, then aim at a μ within reach."""
    stiffness = 1 / (slack / room).sum(axis=0)
    system = form.Q + (form.A.T * stiffness) @ form.A
    system += np.diag(1e-15 * system.diagonal())  # Invertible even if the minimum is not unique.

    def towards(target: Array | float) -> tuple[Array, Array, Array, float]:
        """The Newton direction for slack·room = target, and the share of it that keeps both > 0."""
        aim = target / room
        shifted = t - aim[0] + aim[1]
        dz = np.linalg.solve(system, -imbalance - (stiffness * shifted) @ form.A)
        da = stiffness * (shifted + form.A @ dz)
        # The system is ill-conditioned near the end, so solve again for what rounding left over.
        rest = np.linalg.solve(system, -imbalance - form.Q @ dz - da @ form.A)
        dz, da = dz + rest, da + stiffness * (form.A @ rest)
        d_room = np.array([-da, da])
        d_slack = aim - slack * (1 + d_room / room)
        fastest_fall = -min((d_slack / slack).min(), (d_room / room).min())
        return dz, d_slack, d_room, 0.995 / max(fastest_fall, 0.995)

    _, d_slack, d_room, share = towards(0.0)
    mu = np.vdot(slack, room) / slack.size
    reachable = np.vdot(slack + share * d_slack, room + share * d_room) / slack.size
    dz, d_slack, d_room, share = towards(mu * (reachable / mu) ** 3 - share * d_slack * d_room)
    return z + share * dz, slack + share * d_slack, room + share * d_room


def _with_exact_zeros(result: Result, problem: Problem, allowance: float) -> Result:
    """The iterates only approach 0, so zero each weight that the objective can do without."""
    w = result.w
    for j in range(problem.d)[problem.penalised]:
        trial = np.where(np.arange(problem.d) == j, 0, w)
        if problem.value(trial) <= result.value + allowance:
            w = trial
    value = problem.value(w)
    gap = max((result.gap or 0) + value - result.value, 0.0)
    return replace(result, w=w, value=value, gap=gap, path=np.vstack([result.path[:-1], w]))
