"""The project: find the signal."""

from helpers.exercises.project.samples import selection_case
from helpers.exercises.project.selector import TRAIN_SELECTOR

__all__ = ["EXERCISES", "selection_case"]

EXERCISES = (TRAIN_SELECTOR,)
