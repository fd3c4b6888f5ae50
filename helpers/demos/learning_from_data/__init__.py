"""The demos of lecture 1, learning from data."""

from helpers.demos.learning_from_data.law_or_flexible_fit import law_or_flexible_fit
from helpers.demos.learning_from_data.measure_gravity import measure_gravity
from helpers.demos.learning_from_data.quiz import quiz
from helpers.demos.learning_from_data.when_to_learn import when_to_learn

__all__ = ["law_or_flexible_fit", "measure_gravity", "quiz", "when_to_learn"]
