"""Checks that name the mistake.

Students use `check`, `ready`, `try_out` and `summary`. The other names are for declaring exercises.
"""

from helpers.exercises.framework.checking import (
    attach_to_running_kernel,
    check,
    hidden_cases,
    ready,
    summary,
    try_out,
)
from helpers.exercises.framework.declaration import Case, Exercise, Lesson
from helpers.exercises.framework.judging import (
    Score,
    Wrong,
    as_array,
    as_list,
    as_parts,
    require_close,
)
from helpers.exercises.framework.trial import Trial

__all__ = [
    "Case",
    "Exercise",
    "Lesson",
    "Score",
    "Trial",
    "Wrong",
    "as_array",
    "as_list",
    "as_parts",
    "check",
    "hidden_cases",
    "ready",
    "require_close",
    "summary",
    "try_out",
]

attach_to_running_kernel()
