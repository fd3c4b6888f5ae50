"""The equations of the interior-point method, and its Newton step.

Once each row is rescaled, the objective is Σ max(low·z, (low + 1)·z) + uᵀQu/2, where z = c + Au and
u stands for the weights. Each term is the largest push·z for a push between low and low + 1. So u
is optimal exactly when some such pushes satisfy

    Qu + Aᵀ·push = 0            the forces balance
    z = slack[0] - slack[1]     the positive and negative parts of z
    slack·room = 0              room holds the distances from a push up and down to its limits.

We relax the last line to slack·room = target, and shrink the target to 0.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from helpers._arguments import Array
from helpers.penalties import ElasticNet
from helpers.problem import Problem
from helpers.solvers.result import Result
from helpers.solvers.safeguards.hessians import Factored
from helpers.solvers.safeguards.svd import orthonormal_basis


class Orthonormal:
    """Coordinates in which correlated or repeated features do no harm."""

    def __init__(self, A: Array, c: Array, low: Array, l1: Array, l2: Array) -> None:
        if l1.any():
            A = np.vstack([A, np.diag(l1)[l1 > 0]])
        U, self.T = orthonormal_basis(np.vstack([A, np.diag(np.sqrt(l2))]) if l2.any() else A)
        self.A, self.Q = np.asfortranarray(U[: len(A)]), U[len(A) :].T @ U[len(A) :]
        self.c, self.low, self.start = c, low, -c @ self.A  # Start from least squares.

    def weights(self, u: Array) -> Array:
        return self.T @ u

    def times(self, u: Array) -> Array:
        return self.A @ u

    def force(self, u: Array, push: Array) -> Array:
        return self.Q @ u + push @ self.A

    def solver(self, stiffness: Array) -> Callable[[Array], Array]:
        """Solves with Q + Aᵀ·diag(stiffness)·A."""
        rows = np.sqrt(stiffness)[:, None] * self.A
        system = self.Q + rows.T @ rows
        system += np.diag(1e-15 * system.diagonal())  # Invertible if the minimum is not unique.
        return partial(np.linalg.solve, system)


class Wide:
    """For many more features than rows. Q and the invented examples are kept as diagonals."""

    def __init__(self, A: Array, c: Array, low: Array, l1: Array, l2: Array) -> None:
        self.scale = np.sqrt(np.einsum("ij,ij->j", A, A) + l1**2 + l2)
        self.A, self.l1, self.Q = A / self.scale, l1 / self.scale, l2 / self.scale**2
        self.c, self.low, self.start = c, low, np.zeros(len(l1))
        self.invented = np.flatnonzero(l1)

    def weights(self, u: Array) -> Array:
        return u / self.scale

    def times(self, u: Array) -> Array:
        return np.append(self.A @ u, (self.l1 * u)[self.invented])

    def force(self, u: Array, push: Array) -> Array:
        return self.Q * u + push[: len(self.A)] @ self.A + self.l1 * self._by_weight(push)

    def solver(self, stiffness: Array) -> Callable[[Array], Array]:
        rows = np.sqrt(stiffness[: len(self.A), None]) * self.A
        return Factored(rows, self.Q + self.l1**2 * self._by_weight(stiffness)).solve

    def _by_weight(self, by_row: Array) -> Array:
        return np.bincount(self.invented, by_row[len(self.A) :], len(self.l1)).astype(float)


def standard_form(problem: Problem) -> Orthonormal | Wide:
    loss, penalty = problem.loss, problem.penalty
    if loss.kink is None or not isinstance(penalty, ElasticNet):
        raise ValueError(
            "interior_point needs the hinge or absolute loss with an L1, L2 or elastic-net "
            f"penalty, but got the {loss.name} loss with {penalty}"
        )
    left, right = loss.slope(loss.kink + np.array([-1.0, 1.0]))
    sizes = (right - left) * problem.weights / problem.n
    l1, l2 = np.zeros((2, problem.d))
    l1[problem.penalised], l2[problem.penalised] = 2 * penalty.lam1, 2 * penalty.lam2
    invented = np.count_nonzero(l1)
    c = np.append(sizes * (problem.c - loss.kink), np.zeros(invented))
    low = np.append(np.full(problem.n, left / (right - left)), np.full(invented, -0.5))
    is_wide = problem.d > max(2 * problem.n, 200) and (penalty.lam1 or penalty.lam2)
    return (Wide if is_wide else Orthonormal)(sizes[:, None] * problem.A, c, low, l1, l2)


@dataclass(frozen=True, eq=False)
class Point:
    """One iterate of the method."""

    form: Orthonormal | Wide
    u: Array
    slack: Array
    room: Array

    @classmethod
    def first(cls, form: Orthonormal | Wide, unit: float) -> Self:
        z = form.c + form.times(form.start)
        slack = np.array([np.maximum(z, 0), np.maximum(-z, 0)]) + unit / len(z)
        return cls(form, form.start, slack, np.full_like(slack, 0.5))

    @cached_property
    def z(self) -> Array:
        return self.form.c + self.form.times(self.u)

    @cached_property
    def imbalance(self) -> Array:
        return self.form.force(self.u, self.form.low + self.room[1])

    @property
    def mean_imbalance(self) -> float:
        return float(np.sqrt(self.imbalance @ self.imbalance / len(self.z)))

    @cached_property
    def gap(self) -> float:
        """Σ (term - push·z), with an allowance for forces that do not balance yet."""
        unused = np.maximum(self.room[0] * self.z, -self.room[1] * self.z)
        return float(unused.sum() + abs(self.imbalance @ self.u))

    def after_newton_step(self) -> "Point":
        """Mehrotra's step: aim at 0 to see how far one gets, then at a target within reach."""
        form, slack, room = self.form, self.slack, self.room
        stiffness = 1 / (slack / room).sum(axis=0)
        solve = form.solver(stiffness)

        def towards(target: Array | float) -> tuple[Array, Array, Array, float]:
            """The Newton direction, and the share of it that keeps slack and room above 0."""
            aim = target / room
            du, d_push = np.zeros_like(self.u), stiffness * (self.z - aim[0] + aim[1])
            for _ in range(2):  # Near the end the system is ill-conditioned, so solve again.
                rest = solve(-self.imbalance - form.force(du, d_push))
                du, d_push = du + rest, d_push + stiffness * form.times(rest)
            d_room = np.array([-d_push, d_push])
            d_slack = aim - slack * (1 + d_room / room)
            fastest_fall = -min((d_slack / slack).min(), (d_room / room).min())
            return du, d_slack, d_room, 0.995 / max(fastest_fall, 0.995)

        _, d_slack, d_room, share = towards(0.0)
        now = np.vdot(slack, room) / slack.size
        reachable = np.vdot(slack + share * d_slack, room + share * d_room) / slack.size
        du, d_slack, d_room, share = towards(
            now * (reachable / now) ** 3 - share * d_slack * d_room
        )
        return Point(form, self.u + share * du, slack + share * d_slack, room + share * d_room)


def with_exact_zeros(result: Result, problem: Problem, allowance: float) -> Result:
    """The iterates only approach 0, so zero each weight that the objective can do without."""
    w, shares = result.w.copy(), problem.weights / problem.n
    z, penalty = problem.c + problem.A @ w, problem.penalty.value(w[problem.penalised])
    each_penalty = problem.penalty.value(w[:, None])
    for j in range(problem.d)[problem.penalised]:
        new_z, new_penalty = z - w[j] * problem.A[:, j], penalty - each_penalty[j]
        if shares @ problem.loss.value(new_z) + new_penalty <= result.value + allowance:
            w[j], z, penalty = 0, new_z, new_penalty
    value = problem.value(w)
    gap = max((result.gap or 0) + value - result.value, 0.0)
    return replace(result, w=w, value=value, gap=gap, path=np.vstack([result.path[:-1], w]))
