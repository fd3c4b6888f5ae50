"""The live figure, the quiz and the course's plot style. Each lecture's demos are a subpackage."""

from helpers.demos.framework.controls import Choice, Integer, LogSlider, Play, Slider, Toggle
from helpers.demos.framework.live import LiveFigure
from helpers.demos.framework.pictures import show
from helpers.demos.framework.quiz import Question, Quiz, right, wrong
from helpers.demos.framework.shapes import band, bars, contour_lines, curves, histogram, segments
from helpers.demos.framework.style import (
    BACKGROUND,
    CLASS_SHADES,
    DATA,
    FIT,
    GUIDE,
    LOSS_SHADES,
    RESIDUAL,
    SERIES,
    SIGNAL,
    TEST,
    TRAINING,
    TRUTH,
    VALIDATION,
    Role,
    use_course_style,
)
from helpers.demos.shared.practice import practice

__all__ = [
    "BACKGROUND",
    "CLASS_SHADES",
    "DATA",
    "FIT",
    "GUIDE",
    "LOSS_SHADES",
    "RESIDUAL",
    "SERIES",
    "SIGNAL",
    "TEST",
    "TRAINING",
    "TRUTH",
    "VALIDATION",
    "Choice",
    "Integer",
    "LiveFigure",
    "LogSlider",
    "Play",
    "Question",
    "Quiz",
    "Role",
    "Slider",
    "Toggle",
    "band",
    "bars",
    "contour_lines",
    "curves",
    "histogram",
    "practice",
    "right",
    "segments",
    "show",
    "use_course_style",
    "wrong",
]
