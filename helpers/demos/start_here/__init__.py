"""The demo and quiz of lecture 0, which prove that the set-up works."""

from helpers.demos.start_here.first_fit import first_fit
from helpers.demos.start_here.quiz import quiz

__all__ = ["first_fit", "quiz"]
