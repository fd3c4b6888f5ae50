"""Methods that minimise mean loss + lam·R(w)."""

from helpers.solvers.direct import fit_line, least_absolute_deviations, least_squares

__all__ = ["fit_line", "least_absolute_deviations", "least_squares"]
