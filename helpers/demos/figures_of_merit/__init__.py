"""The demos of lecture 6, figures of merit."""

from helpers.demos.figures_of_merit.events import ScoredEvents, score_events
from helpers.demos.figures_of_merit.moving_threshold import moving_threshold
from helpers.demos.figures_of_merit.quiz import quiz
from helpers.demos.figures_of_merit.rare_positives import rare_positives
from helpers.demos.figures_of_merit.reliability import reliability
from helpers.demos.figures_of_merit.significance import significance

__all__ = [
    "ScoredEvents",
    "moving_threshold",
    "quiz",
    "rare_positives",
    "reliability",
    "score_events",
    "significance",
]
