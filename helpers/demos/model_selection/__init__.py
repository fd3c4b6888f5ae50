"""The demos of lecture 8, model selection."""

from helpers.demos.model_selection.how_many_folds import how_many_folds
from helpers.demos.model_selection.kernel_width import kernel_width
from helpers.demos.model_selection.quiz import quiz
from helpers.demos.model_selection.split_lottery import split_lottery

__all__ = ["how_many_folds", "kernel_width", "quiz", "split_lottery"]
