"""Methods that minimise mean loss + lam·R(w).

`solve(problem)` picks one that suits the problem. To read the methods in the order of the course,
open direct, descent, second_order, stochastic and proximal. Each file starts with its idea.
active_set, interior, truncated and lp go beyond the lectures. `safeguards/` deals with rounding.
"""

from helpers.solvers.automatic import solve
from helpers.solvers.descent import gradient_descent, momentum, nesterov, numerical_gradient
from helpers.solvers.direct import fit_line, least_squares, ridge, ridge_filter
from helpers.solvers.interior import interior_point
from helpers.solvers.models import (
    fit_elastic_net,
    fit_lasso,
    fit_logistic,
    fit_ridge,
    fit_svm,
    lasso_lam_max,
    least_absolute_deviations,
    regularisation_path,
)
from helpers.solvers.proximal import coordinate_descent, proximal_gradient
from helpers.solvers.result import Result
from helpers.solvers.second_order import newton, proximal_newton
from helpers.solvers.stochastic import inverse_sqrt, inverse_time, minibatches, saga, sgd, svrg

__all__ = [
    "Result",
    "coordinate_descent",
    "fit_elastic_net",
    "fit_lasso",
    "fit_line",
    "fit_logistic",
    "fit_ridge",
    "fit_svm",
    "gradient_descent",
    "interior_point",
    "inverse_sqrt",
    "inverse_time",
    "lasso_lam_max",
    "least_absolute_deviations",
    "least_squares",
    "minibatches",
    "momentum",
    "nesterov",
    "newton",
    "numerical_gradient",
    "proximal_gradient",
    "proximal_newton",
    "regularisation_path",
    "ridge",
    "ridge_filter",
    "saga",
    "sgd",
    "solve",
    "svrg",
]
