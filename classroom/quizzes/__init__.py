"""Supervised quizzes with a version for each student. These names are for writing questions."""

from classroom.quizzes.declaration import Ask, calculation, wrong_line
from classroom.quizzes.printed_numbers import exact, fraction, rounded, shown, table

__all__ = ["Ask", "calculation", "exact", "fraction", "rounded", "shown", "table", "wrong_line"]
