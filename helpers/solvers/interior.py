"""The SVM, and other losses with a kink, as a balance of forces.

At the minimum of the hinge loss, each example pushes on w: with full strength if its margin is
below 1, not at all if it is above 1, and with some share of its strength if it is exactly 1. The
pushes balance the pull of the penalty. Those that push are the support vectors.

"All or nothing" is what makes the problem hard. An interior-point method keeps every push strictly
between its two limits, takes Newton steps on the balance, and lets the pushes approach their limits
little by little. The absolute loss works in the same way, and so does an L1 penalty, which is an
absolute loss on invented examples. `safeguards/interior_steps.py` has the equations.
"""

from dataclasses import replace
from itertools import count

from helpers.problem import Problem
from helpers.solvers.result import Result
from helpers.solvers.safeguards.interior_steps import Point, standard_form, with_exact_zeros
from helpers.solvers.safeguards.starting import starting_point
from helpers.solvers.safeguards.stopping import Iterates, follow


def interior_point(
    problem: Problem, n_steps: int = 100, *, tol: float = 1e-9, keep_path: bool = False
) -> Result:
    """Minimise a hinge or absolute loss with any L1 and L2 penalty, until the relative gap < tol.

    Once the forces balance, the duality gap bounds f(w) - f(w*). It usually takes 10 to 40 steps.
    """
    zeros = starting_point(problem, None)
    form, unit = standard_form(problem), problem.value(zeros)
    if unit == 0:  # No loss is negative, so w = 0 is a minimum. It always is for the perceptron.
        return replace(follow(iter([(zeros, 0, 0.0)]), problem, 0, 1, keep_path), gap=0.0)
    unit = min(unit, problem.value(form.weights(form.start))) + 1e-4 * unit
    gaps = []

    def iterates(point: Point) -> Iterates:
        for k in count():
            gaps.append(point.gap)
            yield form.weights(point.u), k, max(point.gap / unit, point.mean_imbalance)
            point = point.after_newton_step()

    result = follow(iterates(Point.first(form, unit)), problem, n_steps, tol, keep_path)
    result = replace(result, gap=gaps[result.n_steps])
    return result if problem.penalty.smooth else with_exact_zeros(result, problem, 10 * tol * unit)
