"""Figures of merit."""

from helpers.metrics.regression import mae, mse, r2, rmse

__all__ = ["mae", "mse", "r2", "rmse"]
